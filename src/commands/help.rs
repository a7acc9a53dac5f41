//! `/help`, and the docs' command reference. Both are made from the commands' definitions.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::sync::Arc;

use itertools::join;

use super::frame::answer::Answer;
use super::frame::args::Optional;
use super::frame::context::Context;
use super::frame::definition::{Authority, Command, Handler};
use super::frame::failure::{Result, stale};
use super::frame::param::{Param, ParamKind, Suggestions};
use super::frame::rules_cache::Rulebook;
use super::registry;
use super::registry::{about_family, all};
use crate::refusal::refuse;
use crate::rules::procedure::Token;
use crate::rules::{Role, SYSTEMS, Topic};
use crate::store::access::Viewer;
use crate::views::Private;
use crate::views::help::{label, topic};
use crate::{text, views};

const TOPIC: Optional<String> =
    Optional::suggested("topic", "A command, dice, or anything in the rules", Suggestions::Help);

pub const COMMANDS: &[Command] = &[Command {
    path: "help",
    about: "Learn a command or the dice, or look up a career, species or table",
    example: "/help topic:dice",
    options: &[TOPIC.param],
    handler: Handler::Anywhere(help),
}];

const DICE: &str = "dice";

fn by_name(wanted: impl Fn(&&Command) -> bool) -> Vec<&'static Command> {
    let mut commands: Vec<_> = all().filter(|command| wanted(command)).collect();
    commands.sort_by_key(|command| command.path);
    commands
}

fn families() -> BTreeSet<&'static str> {
    all().map(Command::family).collect()
}

/// The rules that a look-up searches: this campaign's, or else every game's.
fn searched(ctx: &Context, viewer: Option<&Viewer>) -> Result<Vec<(&'static str, Arc<Rulebook>)>> {
    match viewer.map(|viewer| &viewer.campaign) {
        Some(campaign) => Ok(vec![(campaign.system.title, ctx.rulebook(campaign)?)]),
        None => SYSTEMS.iter().map(|system| Ok((system.title, ctx.built_in(system)?))).collect(),
    }
}

/// Stat blocks are for a campaign's GMs, whose foes they are.
fn topics<'a>(
    rulebooks: &'a [(&'static str, Arc<Rulebook>)],
    viewer: Option<&Viewer>,
) -> impl Iterator<Item = (&'static str, &'a Topic)> + Clone + use<'a> {
    let sees_foes = viewer.is_some_and(Viewer::is_gm);
    let all = rulebooks
        .iter()
        .flat_map(|(game, rulebook)| rulebook.topics().iter().map(move |topic| (*game, topic)));
    all.filter(move |(_, topic)| sees_foes || topic.role != Role::Foe)
}

/// Everything that `/help` knows of.
pub fn subjects(ctx: &Context, viewer: Option<&Viewer>) -> Result<Vec<String>> {
    let paths = all().map(|command| command.path).filter(|path| path.contains(' '));
    let commands = std::iter::once(DICE).chain(families()).chain(paths).map(String::from);
    Ok(commands.chain(topics(&searched(ctx, viewer)?, viewer).map(|(_, topic)| label(topic))).collect())
}

fn help(ctx: &mut Context) -> Result<Answer> {
    let Some(typed) = ctx.args.get(&TOPIC) else { return Ok(views::help::overview().into()) };
    if let Some(page) = about_commands(text::fold(&typed).trim_start_matches('/')) {
        return Ok(page.into());
    }
    let viewer = ctx.viewer_here()?;
    let rulebooks = searched(ctx, viewer.as_ref())?;
    let all = topics(&rulebooks, viewer.as_ref());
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
        (None, several) => Ok(views::help::which_topic(several.iter().map(|&(_, topic)| topic)).into()),
    }
}

pub fn turn(ctx: &Context, token: Token, page: usize) -> Result<Private> {
    let viewer = ctx.viewer_here()?;
    let rulebooks = searched(ctx, viewer.as_ref())?;
    let (game, found) = topics(&rulebooks, viewer.as_ref())
        .find(|(_, topic)| Token::of(&label(topic)) == token)
        .ok_or_else(stale)?;
    Ok(topic(game, found, page))
}

fn about_commands(words: &str) -> Option<Private> {
    if words == DICE {
        return Some(views::help::dice());
    }
    let starts =
        |command: &&Command| format!("{} ", text::fold(command.path)).starts_with(&format!("{words} "));
    match by_name(starts)[..] {
        [] => None,
        [command] => {
            let options = command.params().map(|param| (usage(param), param.about));
            Some(views::help::command(command.path, command.about, command.example, options))
        }
        ref several => {
            Some(views::help::family(words, several.iter().map(|command| (command.path, command.about))))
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
