//! `/macro`: a member's saved rolls.

use crate::commands::frame::answer::Answer;
use crate::commands::frame::args::{OneOf, Optional, Required, Verbatim};
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::Result;
use crate::commands::frame::labels::value_of;
use crate::commands::frame::options::DICE;
use crate::commands::frame::param::{Choices, Suggestions};
use crate::commands::ops::rolls;
use crate::dice::{Glossary, Macro, Names, Style, Throw};
use crate::refusal::{refusal, refuse};
use crate::store::macros;
use crate::views::Private;
use crate::{dice, limits, text, views};

const NAME: Required<String> =
    Optional::text("name", "A word or a few, which aren't dice", limits::NAME).required();
const TYPED: Required<Verbatim> = DICE.about("It can use sheet values and other macros").required();
const SAVED: Required<String> = Optional::suggested("name", "Which one", Suggestions::Macros).required();
const STYLE: Optional<OneOf<Style>> = Optional::choice("style", "Leave it out to see yours", Choices::Styles);

pub const COMMANDS: &[Command] = &[
    Command {
        path: "macro save",
        about: "Save a roll under a name, to use in any roll",
        example: "/macro save name:sword dice:2d6+3",
        options: &[NAME.param, TYPED.param],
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
        options: &[SAVED.param],
        handler: Handler::Anywhere(delete),
    },
    Command {
        path: "macro style",
        about: "Have your dice read as Avrae, Roll20, Foundry, Rollem or Dice Maiden reads them",
        example: "/macro style style:roll20",
        options: &[STYLE.param],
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

fn save(ctx: &mut Context) -> Result<Answer> {
    let style = macros::style(ctx.db, ctx.me)?;
    let saved = Macro {
        name: ctx.args.require(&NAME)?,
        dice: text::one_line(ctx.args.require(&TYPED)?),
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
    let unusable = match Throw::parse_in(&saved.dice, style, &glossary) {
        Ok(_) => None,
        Err(error) if error.is_unknown_input() => Some(error),
        Err(error) if error.is_unknown_name() => {
            Throw::parse_in(&saved.dice, style, &AnySheet(glossary)).map(|_| Some(error))?
        }
        Err(error) => return Err(error.into()),
    };
    replaced.as_ref().map(|old| macros::remove(ctx.db, ctx.me, &old.name)).transpose()?;
    macros::save(ctx.db, ctx.me, &saved)?;
    Ok(views::macros::saved(&saved, replaced.as_ref(), unusable.as_ref()).into())
}

pub fn page(ctx: &Context, page: usize) -> Result<Private> {
    Ok(views::macros::list(
        &macros::all(ctx.db, ctx.me)?,
        macros::style(ctx.db, ctx.me)?.unwrap_or_default(),
        page,
    ))
}

fn delete(ctx: &mut Context) -> Result<Answer> {
    let (typed, all) = (ctx.args.require(&SAVED)?, macros::all(ctx.db, ctx.me)?);
    let saved = all.iter().find(|saved| dice::is_name(value_of(&typed), &saved.name)).ok_or_else(|| {
        let hint = text::did_you_mean(&typed, all.iter().map(|saved| saved.name.as_str()));
        refusal!("You have no macro called \"{typed}\".{hint} /macro list shows yours.")
    })?;
    macros::remove(ctx.db, ctx.me, &saved.name)?;
    Ok(views::macros::deleted(saved).into())
}

fn style(ctx: &mut Context) -> Result<Answer> {
    let Some(style) = ctx.args.get(&STYLE) else {
        return Ok(views::macros::style(macros::style(ctx.db, ctx.me)?).into());
    };
    rolls::set_style(ctx, style)?;
    Ok(views::macros::style_set(style).into())
}
