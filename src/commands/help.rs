//! `/help`, and the docs' command reference. Both are made from the commands' definitions.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::sync::Arc;

use itertools::join;

use super::frame::answer::{Answer, Outcome};
use super::frame::context::Context;
use super::frame::definition::{Authority, Command, Handler};
use super::frame::failure::{Result, stale};
use super::frame::param::{Param, ParamKind, Suggestions};
use super::frame::rules_cache::Rulebook;
use super::registry;
use super::registry::{about_family, all};
use crate::chat::Card;
use crate::refusal::refuse;
use crate::rules::procedure::Token;
use crate::rules::{SYSTEMS, Topic};
use crate::store::access::Viewer;
use crate::text::Plain;
use crate::views::Private;
use crate::views::help::{label, topic};
use crate::views::markdown::clipped;
use crate::{limits, text};

pub const COMMANDS: &[Command] = &[Command {
    path: "help",
    about: "Learn a command or the dice, or look up a career, species or table",
    example: "/help topic:dice",
    options: &[Param::suggested("topic", "A command, dice, or anything in the rules", Suggestions::Help)],
    handler: Handler::Anywhere(help),
}];

const DICE: &str = "dice";

const OVERVIEW: &str = "\
**Start:** a GM runs `/campaign create`. Each player then runs `/character create`.
**Play:** `/roll dice:2d6+3`, `/check`, `/sheet`, `/fate spend`, `/gear`, `/initiative`.
**Grow:** `/ledger` shows your XP, and `/advance` spends it.
**GM:** `/gm xp`, `/gm fate spend`, `/gm party`, `/gm inbox`, `/gm undo`. Only you see the replies.

Your XP and money are seen only by you and the GMs. Secret fate is seen only by the GMs.
`/help topic:` takes a command, `dice`, or a career, species, table or anything else in the rules.";

const NOTATION: &str = "\
`d20` `3d6` `d%` `4dF` dice, with `+ - * / //` and brackets
`4d6kh3` `2d20kl1` `4d6d1` keep or drop · `1d20+5 adv` or `dis`
`3d6!` explode · `3d6!!` compound · `3d6!p` penetrate
`2d6r1` reroll once · `2d6rr<3` until it passes · `2d6mi2` clamp
`6d10t7` count successes · `6d10t7f1` less failures
`d100<=45` `2d6+1>=8` test the total, and see the margin
`6#4d6kh3` repeat · `1d20; 2d6` several rolls · `{1d6,1d8}kh1` groups
`2d6[fire]` a tag · `1d20+5 # stealth` a label
`d100<=WS` `1d20+DEX` sheet values · `sword+2` a macro
`p 1d20` a private roll
`/macro style` reads dice as Avrae, Roll20, Foundry, Rollem or Dice Maiden does";

fn by_name(wanted: impl Fn(&&Command) -> bool) -> Vec<&'static Command> {
    let mut commands: Vec<_> = all().filter(|command| wanted(command)).collect();
    commands.sort_by_key(|command| command.path);
    commands
}

fn families() -> BTreeSet<&'static str> {
    all().map(Command::family).collect()
}

/// The rules that a look-up searches: this campaign's, or else every game's.
fn shelf(ctx: &Context, viewer: Option<&Viewer>) -> Result<Vec<(&'static str, Arc<Rulebook>)>> {
    match viewer.map(|viewer| &viewer.campaign) {
        Some(campaign) => Ok(vec![(campaign.system.title, ctx.rulebook(campaign)?)]),
        None => SYSTEMS.iter().map(|system| Ok((system.title, ctx.built_in(system)?))).collect(),
    }
}

fn topics<'a>(
    shelf: &'a [(&'static str, Arc<Rulebook>)],
) -> impl Iterator<Item = (&'static str, &'a Topic)> + Clone {
    shelf.iter().flat_map(|(game, rulebook)| rulebook.topics().iter().map(move |topic| (*game, topic)))
}

/// Everything that `/help` knows of.
pub fn subjects(ctx: &Context, viewer: Option<&Viewer>) -> Result<Vec<String>> {
    let paths = all().map(|command| command.path).filter(|path| path.contains(' '));
    let commands = std::iter::once(DICE).chain(families()).chain(paths).map(String::from);
    Ok(commands.chain(topics(&shelf(ctx, viewer)?).map(|(_, topic)| label(topic))).collect())
}

fn help(ctx: &mut Context) -> Outcome {
    let Some(typed) = ctx.args.text("topic") else {
        return Ok(Private::new(Card::new("Fatekeeper", OVERVIEW)).into());
    };
    if let Some(card) = about_commands(text::fold(&typed).trim_start_matches('/')) {
        return Ok(Private::new(card).into());
    }
    let shelf = shelf(ctx, ctx.viewer_here()?.as_ref())?;
    let all = topics(&shelf);
    let exact =
        all.clone().find(|(_, topic)| text::same(&topic.name, &typed) || text::same(&label(topic), &typed));
    let singular = text::fold(&typed).replace("ies", "y");
    let kind = |(_, topic): &(_, &Topic)| {
        let kind = text::fold(topic.kind).replace("ies", "y");
        ["", "s", "es"]
            .iter()
            .any(|ending| format!("{kind}{ending}").ends_with(&singular) && singular.len() > 3)
    };
    let of_kind: Vec<_> = all.clone().filter(kind).collect();
    let near = if of_kind.is_empty() {
        text::matching(&typed, all.clone(), |(_, topic)| &topic.name)
    } else {
        of_kind
    };
    match (exact, &near[..]) {
        (Some((game, found)), _) | (None, &[(game, found)]) => Ok(topic(game, found, 0).into()),
        (None, []) => {
            let names = all.map(|(_, topic)| topic.name.as_str()).chain(families());
            refuse!(
                "I have nothing on \"{typed}\".{} Start typing in topic: to see what I have.",
                text::did_you_mean(&typed, names)
            )
        }
        (None, several) => {
            let names = clipped(
                several.iter().map(|(_, topic)| Plain(&label(topic)).to_string()),
                limits::discord::DESCRIPTION,
            );
            Ok(Private::new(Card::new("Which one?", names).footer("Give one of these as the topic.")).into())
        }
    }
}

pub fn turn(ctx: &mut Context, token: Token, page: usize) -> Outcome {
    let shelf = shelf(ctx, ctx.viewer_here()?.as_ref())?;
    let (game, found) =
        topics(&shelf).find(|(_, topic)| Token::of(&label(topic)) == token).ok_or_else(stale)?;
    Ok(Answer::Refresh(topic(game, found, page)))
}

fn about_commands(words: &str) -> Option<Card> {
    if words == DICE {
        return Some(Card::new("Dice", NOTATION).footer("/odds shows the chances of any roll."));
    }
    let starts =
        |command: &&Command| format!("{} ", text::fold(command.path)).starts_with(&format!("{words} "));
    match by_name(starts)[..] {
        [] => None,
        [command] => {
            let options = command.params().map(|param| format!("`{}` {}", usage(param), Plain(param.about)));
            let body = format!("{}.\n`{}`\n\n{}", command.about, command.example, join(options, "\n"));
            Some(Card::new(format!("/{}", command.path), body.trim()))
        }
        ref several => {
            let lines = several.iter().map(|command| format!("`/{}` {}", command.path, command.about));
            Some(
                Card::new(format!("/{words}"), join(lines, "\n"))
                    .footer("/help with a whole command shows its options."),
            )
        }
    }
}

/// `name` if it is required, and `[name]` if not.
fn usage(param: &Param) -> String {
    if param.required { param.name.into() } else { format!("[{}]", param.name) }
}

/// The page that lists every command and option, as Markdown.
pub fn reference() -> String {
    let mut page = String::from(
        "# Commands\n\nThis page is made from the commands' own definitions, as `/help` is. Options in brackets \
         can be left out.\nCommands marked GM answer only a GM, in private. They also take `[campaign]`, to name \
         one from a direct message or another channel.\n",
    );
    for family in families() {
        let _ = write!(page, "\n## /{family}\n");
        if registry::find(family).is_none() {
            let _ = write!(page, "\n{}.\n", about_family(family));
        }
        for command in by_name(|command| command.family() == family) {
            let gm = if command.authority() == Authority::Gm { " (GM)" } else { "" };
            let _ = write!(page, "\n**/{}**{gm}: {}. `{}`\n", command.path, command.about, command.example);
            let options = command.options.iter().map(|param| {
                let choices = join(param.choices().iter().map(|(_, value)| format!("`{value}`")), ", ");
                let choices = if matches!(param.kind, ParamKind::OneOf(_)) {
                    format!(" ({choices})")
                } else {
                    String::new()
                };
                format!("- `{}`: {}{choices}\n", usage(param), param.about)
            });
            page.extend((!command.options.is_empty()).then(|| "\n".into()).into_iter().chain(options));
        }
    }
    page
}
