//! Dice that could mean more than one thing: asking their member which, then running the command as they meant it.

use crate::chat::{Arg, Input};
use crate::commands::frame::answer::Answer;
use crate::commands::frame::args::Verbatim;
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::Command;
use crate::commands::frame::failure::{Failure, Result, stale};
use crate::commands::frame::options::{DICE, VISIBILITY};
use crate::commands::ops::rolls;
use crate::commands::ops::rolls::as_label;
use crate::dice::Secrecy;
use crate::ids::RequestId;
use crate::store::panels;
use crate::store::panels::{Ambiguity, Meaning};
use crate::store::rolls::Visibility;
use crate::{dice, views};

/// Only a command's own `dice` option can be asked about.
pub fn ask(ctx: &mut Context, command: &Command, error: &dice::Error) -> Result<Answer> {
    if ctx.args.get(&DICE).is_none() {
        return Err(Failure::misread(error));
    }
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

    let names = || ctx.args.0.iter().map(|(name, _)| name);
    let texts =
        names().filter_map(|name| Some((name.clone(), ctx.args.named::<Verbatim>(name)?.into()))).collect();
    let flags = names().filter(|name| ctx.args.named::<bool>(name) == Some(true)).cloned().collect();
    let panel = ctx.panel(None, Ambiguity { path: command.path.into(), texts, flags, meanings });
    panels::save(ctx.db, &panel)?;
    panels::forget_ambiguities(ctx.db, ctx.me)?;
    Ok(views::ambiguity::question(panel.id, command.path, error, &labels).into())
}

/// The ways to take a word such as `blind` after the dice.
fn audiences(command: &Command, secrecy: &Secrecy, has_gm: bool) -> Vec<(String, Meaning)> {
    let can_hide = command.params().any(|param| param.name == VISIBILITY.param.name);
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

/// The command as its member has now said that they meant it.
pub fn resolve(ctx: &Context, id: RequestId, index: usize) -> Result<Input> {
    let panel = panels::ambiguity(ctx.db, ctx.me, id)?.ok_or_else(stale)?;
    panels::remove(ctx.db, &panel)?;
    let Ambiguity { path, texts, flags, meanings } = panel.state;
    let Meaning { dice, visibility, style } = meanings.into_iter().nth(index).ok_or_else(stale)?;
    style.map(|style| rolls::set_style(ctx, style)).transpose()?;

    // An option is read from its first mention, so these go in front.
    let visibility =
        visibility.map(|visibility| (VISIBILITY.param.name.into(), <&str>::from(visibility).into()));
    let texts = dice.map(|dice| (DICE.param.name.into(), dice)).into_iter().chain(visibility).chain(texts);
    let texts = texts.map(|(name, text)| (name, Arg::Text(text)));
    let args = texts.chain(flags.into_iter().map(|name| (name, Arg::Flag(true)))).collect();
    Ok(Input::Command { path, args })
}
