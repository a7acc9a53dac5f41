//! `/help`: what a member can do next, and looking anything up.

mod next_steps;
mod reference;
mod search;
mod subjects;

pub use self::reference::reference;
use self::search::Hit;
use self::subjects::{Library, Subject};
use super::frame::answer::Answer;
use super::frame::args::Optional;
use super::frame::context::Context;
use super::frame::definition::{Command, Handler};
use super::frame::failure::{Failure, Result, stale};
use super::frame::param::Suggestions;
use crate::dice::{GameRoll, game_rolls};
use crate::limits::discord::CHOICES;
use crate::rules::Topic;
use crate::rules::procedure::Token;
use crate::store::access::Viewer;
use crate::views::Private;
use crate::views::help::{Link, Listed};
use crate::{text, views};

const TOPIC: Optional<String> =
    Optional::suggested("topic", "A question, a command, or anything in the rules", Suggestions::Help);

pub const COMMANDS: &[Command] = &[Command {
    path: "help",
    about: "See what you can do next, or look up a command or anything in the rules",
    example: "/help topic:dice",
    options: &[TOPIC.param],
    handler: Handler::Anywhere(help),
}];

/// Further results that are offered under the best one.
const SEE_ALSO: usize = 8;

fn help(ctx: &mut Context) -> Result<Answer> {
    let viewer = ctx.viewer_here()?;
    let Some(typed) = ctx.args.get(&TOPIC) else {
        return next_steps::page(ctx, viewer.as_ref()).map(Answer::from);
    };
    let library = Library::open(ctx, viewer.as_ref())?;
    let subjects = library.subjects();
    let hits = search::search(&typed, &subjects);
    let link = |hit: &Hit| -> Link { hit.subject.link() };
    Ok(match &hits[..] {
        [] => return Err(Failure::refused(views::help::nothing(&typed, library.is_at_table()))),
        [best, others @ ..]
            if best.is_named || others.first().is_none_or(|next| best.is_far_ahead_of(next)) =>
        {
            // A guide is about using the bot, so a rule that merely mentions the same words is beside the point.
            let is_guide = matches!(best.subject, Subject::Guide(_));
            let related = others.iter().filter(|hit| hit.is_named || !is_guide).take(SEE_ALSO);
            views::help::see_also(show(ctx, &library, best.subject, 0)?, related.map(link).collect())
        }
        several => {
            views::help::mentions(&typed, several.iter().take(CHOICES).map(link).collect(), several.len())
        }
    }
    .into())
}

pub fn turn(ctx: &Context, token: Token, page: usize) -> Result<Private> {
    let viewer = ctx.viewer_here()?;
    let library = Library::open(ctx, viewer.as_ref())?;
    show(
        ctx,
        &library,
        library.subjects().iter().find(|subject| subject.answers_to(token)).ok_or_else(stale)?,
        page,
    )
}

fn show<'a>(ctx: &Context, library: &Library, subject: &Subject<'a>, page: usize) -> Result<Private> {
    let (token, is_at_table) = (subject.link().token, library.is_at_table());
    Ok(match subject {
        Subject::NextSteps => next_steps::page(ctx, library.viewer)?,
        Subject::Guide(guide) => guide.page(is_at_table),
        Subject::HowToPlay(book) => {
            views::guides::how_to_play(book.title, book.rules.terms(), book.rules.topics())
        }
        Subject::Topic(book, topic) => views::help::topic(book.title, topic, (token, page), is_at_table),
        Subject::List(book, list) => {
            let listed = |&topic: &&'a Topic| Listed {
                name: &topic.name,
                price: topic.listing.map(|listing| listing.price.show(book.rules.terms())),
                token: Subject::Topic(book, topic).link().token,
            };
            views::help::list(
                &list.name,
                &list.members.iter().map(listed).collect::<Vec<_>>(),
                (token, page),
                is_at_table,
            )
        }
        Subject::GameRoll(roll) => views::help::game_roll(roll),
        Subject::GameRolls => {
            let listed = |roll: &'static GameRoll| Listed {
                name: &roll.title,
                price: None,
                token: Subject::GameRoll(roll).link().token,
            };
            views::help::list(
                subject.name(),
                &game_rolls().iter().map(listed).collect::<Vec<_>>(),
                (token, page),
                is_at_table,
            )
        }
        Subject::Commands(words) => reference::page(words).ok_or_else(stale)?,
    })
}

/// The labels that autocomplete offers: those that an abbreviation stands for, then those that hold what was typed.
pub fn suggestions(ctx: &Context, viewer: Option<&Viewer>, typed: &str) -> Result<Vec<String>> {
    let library = Library::open(ctx, viewer)?;
    let subjects = library.subjects();
    let is_called = |subject: &&Subject| {
        subject.other_names().chain(subject.typed_names()).any(|name| text::same(name, typed))
    };
    let (called, others): (Vec<_>, Vec<_>) = subjects.iter().partition(is_called);
    let fitting = text::matching(typed, others.into_iter().map(Subject::label), |label| label);
    Ok(called.into_iter().map(Subject::label).chain(fitting).collect())
}
