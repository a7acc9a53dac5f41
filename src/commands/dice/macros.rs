//! `/macro`: a member's saved rolls.

use itertools::join;

use crate::chat::Card;
use crate::commands::frame::answer::{Answer, Outcome};
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::Result;
use crate::commands::frame::labels::value_of;
use crate::commands::frame::param::{Choices, Param, ParamKind, Suggestions};
use crate::commands::ops::rolls;
use crate::dice::{Glossary, Macro, Names, Style, Throw};
use crate::refusal::{refusal, refuse};
use crate::store::macros;
use crate::text::Plain;
use crate::views::Private;
use crate::views::action::{Anywhere, paged, pager};
use crate::views::markdown::bold;
use crate::{dice, limits, text};

const PAGE: usize = 10;

pub const COMMANDS: &[Command] = &[
    Command {
        path: "macro save",
        about: "Save a roll under a name, to use in any roll",
        example: "/macro save name:sword dice:2d6+3",
        options: &[
            Param::text("name", "A word or a few, which aren't dice", limits::NAME).required(),
            Param::dice("It can use sheet values and other macros").required(),
        ],
        handler: Handler::Anywhere(save),
    },
    Command {
        path: "macro list",
        about: "List your saved rolls",
        example: "/macro list",
        options: &[],
        handler: Handler::Anywhere(|ctx| page(ctx, 0).map(Answer::from)),
    },
    Command {
        path: "macro delete",
        about: "Delete a saved roll",
        example: "/macro delete name:sword",
        options: &[Param::suggested("name", "Which one", Suggestions::Macros).required()],
        handler: Handler::Anywhere(delete),
    },
    Command {
        path: "macro style",
        about: "Have your dice read as Avrae, Roll20, Foundry, Rollem or Dice Maiden reads them",
        example: "/macro style style:roll20",
        options: &[Param::new("style", "Leave it out to see yours", ParamKind::OneOf(Choices::Styles))],
        handler: Handler::Anywhere(style),
    },
];

/// A macro follows its member to other campaigns, so any name that isn't a macro might be on a sheet there.
struct AnySheet(Glossary);

impl Names for AnySheet {
    fn value(&self, name: &str) -> Option<i64> {
        self.0.value(name).or(Some(1))
    }

    fn saved(&self, name: &str) -> Option<&dice::Macro> {
        self.0.saved(name)
    }

    fn spelling(&self, typed: &str) -> Option<&str> {
        self.0.spelling(typed)
    }

    fn usual_sides(&self) -> Option<u32> {
        self.0.usual_sides()
    }
}

fn save(ctx: &mut Context) -> Outcome {
    let style = macros::style(ctx.db, ctx.me)?;
    let saved = Macro {
        name: ctx.args.required("name")?,
        dice: ctx.args.required("dice")?,
        style: style.unwrap_or_default(),
    };
    if !dice::is_macro_name(&saved.name) {
        refuse!(
            "\"{}\" would be read as dice, or not as a name. Use a few plain words, such as \"sword\".",
            saved.name
        );
    }
    let viewer = ctx.viewer_here()?;
    let character = rolls::roller(ctx, viewer.as_ref())?;
    let mut glossary = rolls::glossary(ctx, viewer.as_ref(), character.as_ref())?;
    let replaced = glossary.save(saved.clone());
    if glossary.macros().len() > limits::MACROS {
        refuse!("You have {} macros, which is the limit. Make room with /macro delete.", limits::MACROS);
    }
    let caution = match Throw::parse_in(&saved.dice, style, &glossary) {
        Ok(_) => String::new(),
        Err(error) if error.is_unknown_name() => {
            Throw::parse_in(&saved.dice, style, &AnySheet(glossary))?;
            format!("\n⚠️ It won't roll here: {}", Plain(&error.to_string()))
        }
        Err(error) => return Err(error.into()),
    };
    let was = replaced
        .as_ref()
        .map(|old| format!(" It was {}.", Plain(&text::shorten(&old.dice, 300))))
        .unwrap_or_default();
    replaced.map(|old| macros::remove(ctx.db, ctx.me, &old.name)).transpose()?;
    macros::save(ctx.db, ctx.me, &saved)?;
    Ok(Private::text(format!(
        "Saved. {} now rolls {}.{was}{caution}",
        bold(&saved.name),
        Plain(&text::shorten(&saved.dice, 300))
    ))
    .into())
}

pub fn page(ctx: &Context, page: usize) -> Result<Private> {
    let all = macros::all(ctx.db, ctx.me)?;
    if all.is_empty() {
        return Ok(Private::text("You have no macros. Save one with `/macro save name:sword dice:2d6+3`."));
    }
    let (shown, page, more) = paged(&all, page, PAGE);
    let own = macros::style(ctx.db, ctx.me)?.unwrap_or_default();
    let line = |saved: &Macro| {
        let style = if saved.style == own {
            String::new()
        } else {
            format!(" · *as {} reads it*", saved.style.title())
        };
        format!("{} {}{style}", bold(&saved.name), Plain(&text::shorten(&saved.dice, 110)))
    };
    let card = Card::new("Your macros", join(shown.iter().map(line), "\n"));
    Ok(Private::new(card).buttons(pager(page, more, |page| Anywhere::Macros(page).into())))
}

fn delete(ctx: &mut Context) -> Outcome {
    let (typed, all) = (ctx.args.required("name")?, macros::all(ctx.db, ctx.me)?);
    let saved = all.iter().find(|saved| dice::is_name(value_of(&typed), &saved.name)).ok_or_else(|| {
        let hint = text::did_you_mean(&typed, all.iter().map(|saved| saved.name.as_str()));
        refusal!("You have no macro called \"{typed}\".{hint} /macro list shows yours.")
    })?;
    macros::remove(ctx.db, ctx.me, &saved.name)?;
    Ok(Private::text(format!("Deleted {}, which rolled {}", bold(&saved.name), Plain(&saved.dice))).into())
}

fn style(ctx: &mut Context) -> Outcome {
    let Some(style) = ctx.args.choice::<Style>("style") else {
        let said = match macros::style(ctx.db, ctx.me)? {
            Some(style) => format!("Your dice are read as **{}** reads them.", style.title()),
            None => "You have no style yet. I will ask the first time that it matters.".into(),
        };
        return Ok(Private::text(said).noting("-# The style option sets it.").into());
    };
    macros::set_style(ctx.db, ctx.me, style)?;
    let done = format!(
        "Your dice are now read as **{}** reads them. Saved macros keep their meaning.",
        style.title()
    );
    Ok(Private::text(done).into())
}
