//! Dice that could mean more than one thing: asking their member which, then running the command as they meant it.

use crate::chat::{Arg, Input};
use crate::commands::dispatch;
use crate::commands::frame::answer::Outcome;
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::Command;
use crate::commands::frame::failure::{Failure, stale};
use crate::commands::ops::rolls::{VISIBILITY, as_label};
use crate::commands::registry::find;
use crate::dice;
use crate::dice::Secrecy;
use crate::ids::RequestId;
use crate::store::panels::{Ambiguity, Meaning};
use crate::store::rolls::Visibility;
use crate::store::{macros, panels};
use crate::views::Private;
use crate::views::action::{Action, Anywhere};
use crate::views::markdown::bold;

const DICE: &str = "dice";

/// Only a command's own `dice` option can be asked about. Anything else is refused with the same words.
pub fn ask(ctx: &mut Context, error: &dice::Error) -> Outcome {
    let Input::Command { path, args } = &ctx.request.input else { return Err(Failure::misread(error)) };
    let command =
        find(path).filter(|_| ctx.args.raw(DICE).is_some()).ok_or_else(|| Failure::misread(error))?;
    let by_text = error.readings().iter().map(|reading| {
        (reading.label.clone(), Meaning { dice: Some(reading.text.clone()), ..Meaning::default() })
    });
    // Styles that agree on this roll differ on others, so each has a button of its own.
    let by_style = error.style_readings().iter().flat_map(|reading| {
        reading.styles.iter().map(|&style| {
            (
                format!("{}: {}", style.title(), reading.label),
                Meaning { style: Some(style), ..Meaning::default() },
            )
        })
    });
    let has_gm = ctx.live_viewer()?.is_some();
    let by_audience = error.secrecy().into_iter().flat_map(|secrecy| audiences(command, secrecy, has_gm));
    let (labels, meanings): (Vec<_>, _) = by_text.chain(by_style).chain(by_audience).unzip();

    let names = || args.iter().map(|(name, _)| name);
    let texts = names().filter_map(|name| Some((name.clone(), ctx.args.raw(name)?.into()))).collect();
    let flags = names().filter(|name| ctx.args.is_set(name)).cloned().collect();
    let panel = ctx.panel(None, Ambiguity { path: path.clone(), texts, flags, meanings });
    panels::save(ctx.db, &panel)?;
    panels::forget_doubts(ctx.db, ctx.me)?;

    let buttons = labels
        .iter()
        .enumerate()
        .map(|(index, label)| Action::from(Anywhere::Meant(panel.id, index)).plain(label));
    let question = match error.secrecy() {
        Some(secrecy) if labels.len() > 1 => format!("You wrote {}, so nothing is rolled yet. Who should see it?", bold(&secrecy.word)),
        Some(secrecy) => format!("{} can't hide anything in `/{path}`, so nothing is done yet.", bold(&secrecy.word)),
        None if error.style_readings().is_empty() => error.markdown(),
        None => "Dice bots read that in different ways. Which are you used to?\n-# Your answer is kept. `/macro style` changes it.".into(),
    };
    Ok(Private::text(format!("❓ {question}")).buttons(buttons).into())
}

/// The ways to take a word such as `blind` after the dice.
fn audiences(command: &Command, secrecy: &Secrecy, has_gm: bool) -> Vec<(String, Meaning)> {
    let can_hide = command.params().any(|param| param.name == VISIBILITY.name);
    let hidden = [
        ("Only me", Visibility::Me),
        ("Me and the GMs", Visibility::Gm),
        ("Blind: only the GMs", Visibility::Blind),
    ];
    let hidden =
        hidden.into_iter().filter(|&(_, visibility)| can_hide && (has_gm || visibility == Visibility::Me));
    let hidden = hidden.map(|(label, visibility)| {
        (
            label.into(),
            Meaning { dice: Some(secrecy.without.clone()), visibility: Some(visibility), style: None },
        )
    });
    let label = if secrecy.labelled.is_some() {
        format!("In the open: \"{}\" is a label", secrecy.word)
    } else {
        "In the open".into()
    };
    let open = Meaning { dice: Some(as_label(secrecy).into()), ..Meaning::default() };
    hidden.chain([(label, open)]).collect()
}

pub fn answer(ctx: &mut Context, id: RequestId, index: usize) -> Outcome {
    let panel = panels::doubt(ctx.db, ctx.me, id)?.ok_or_else(stale)?;
    panels::remove(ctx.db, &panel)?;
    let Ambiguity { path, texts, flags, meanings } = panel.state;
    let Meaning { dice, visibility, style } = meanings.into_iter().nth(index).ok_or_else(stale)?;
    style.map(|style| macros::set_style(ctx.db, ctx.me, style)).transpose()?;

    // An option is read from its first mention, so these go in front.
    let visibility = visibility.map(|visibility| (VISIBILITY.name.into(), <&str>::from(visibility).into()));
    let texts = dice.map(|dice| (DICE.into(), dice)).into_iter().chain(visibility).chain(texts);
    let texts = texts.map(|(name, text)| (name, Arg::Text(text)));
    let args = texts.chain(flags.into_iter().map(|name| (name, Arg::Flag(true)))).collect();
    ctx.rerun(Input::Command { path, args }, |ctx| match dispatch::request(ctx) {
        // One answer can raise the next question, and the style that it picked must stand.
        Err(Failure::Unclear(error)) => ask(ctx, &error),
        outcome => outcome,
    })
}
