//! `/roll`, and the buttons on any roll: rolling it again, and revealing it.

use itertools::join;

use crate::chat::{Input, Request};
use crate::commands::frame::answer::Answer;
use crate::commands::frame::args::{Args, Required, Verbatim};
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::dice_source::Stream;
use crate::commands::frame::failure::{Result, stale};
use crate::commands::frame::options::{DICE, OWN_CHARACTER, VISIBILITY};
use crate::commands::frame::shared::Shared;
use crate::commands::ops::rolls::{DiceReader, NewRoll, ParsedDice, dice_for, record, roller, visibility};
use crate::commands::ops::{checks, lookup, tables};
use crate::dice::{Dice, NoNames, Style, Throw};
use crate::ids::{CampaignId, MemberId, RequestId};
use crate::refusal::refuse;
use crate::store::access::Viewer;
use crate::store::characters::CharacterSummary;
use crate::store::rolls::{Recipe, Roll, Room, Visibility};
use crate::store::{access, inbox_items, rolls};
use crate::views::action::{Action, Anywhere};
use crate::views::roll::{RESULT, RollView, passing};
use crate::views::{Private, action};

const TYPED: Required<Verbatim> = DICE
    .about("Dice, a game's roll or a macro, then a label. The table sees it, unless you hide it")
    .required();

const ROLL: Command = Command {
    path: "roll",
    about: "Roll dice, such as 1d20+5, 4d6kh3, d100<=WS or blades 3",
    example: "/roll dice:2d6+3 # sword",
    options: &[
        TYPED.param,
        VISIBILITY.param,
        OWN_CHARACTER.about("Whose roll it is. Yours, unless you name one").param,
    ],
    handler: Handler::Anywhere(roll),
};

pub const COMMANDS: &[Command] = &[ROLL];

/// Answers the commonest request of all, a public roll of plain dice outside any campaign, without the database.
pub fn without_database(request: &Request, shared: &Shared) -> Option<Result<Answer>> {
    let me = request.member.id;
    let pressed;
    let (typed, style) = match &request.input {
        Input::Command { path, args } if path == ROLL.path && args.len() == 1 => {
            (Args(args).get(&DICE)?, None)
        }
        Input::Control { id, .. } => match action::decode(id)? {
            Action::Anywhere(Anywhere::Roll(member, Visibility::Everyone, dice)) if member == me => {
                pressed = dice;
                (pressed.as_str(), Some(Style::Fatekeeper))
            }
            _ => return None,
        },
        _ => return None,
    };
    if shared.may_have_campaign(request.place) {
        return None;
    }
    let throw = Throw::parse_in(typed, style, &NoNames).ok().filter(|throw| !throw.is_private())?;
    if style.is_none() && throw.depends_on_style() && shared.styled.may_have(&me) {
        return None;
    }
    Some(unrecorded(
        me,
        (typed, Style::Fatekeeper),
        &throw,
        &mut *shared.dice.dice(request.id, Stream::Public),
    ))
}

fn unrecorded(
    member: MemberId,
    (typed, style): (&str, Style),
    throw: &Throw,
    dice: &mut dyn Dice,
) -> Result<Answer> {
    Ok(Answer::Public(passing(member, typed, style, throw.roll(dice)?.markdown(RESULT))))
}

fn roll(ctx: &mut Context) -> Result<Answer> {
    let viewer = ctx.live_viewer()?;
    let character = roller(ctx, viewer.as_ref())?;
    let visibility = visibility(ctx, character.as_ref().is_some_and(CharacterSummary::is_npc));
    throw(ctx, viewer.as_ref(), character.as_ref(), (ctx.args.require(&TYPED)?, None), visibility)
}

fn ensure_roller(ctx: &Context, member: MemberId) -> Result<()> {
    if member != ctx.me {
        refuse!("That is someone else's roll, so nothing was rolled. Make your own with /roll or /check.");
    }
    Ok(())
}

/// A button that holds its own dice.
pub fn pressed(
    ctx: &mut Context,
    member: MemberId,
    visibility: Visibility,
    typed: &str,
    style: Style,
) -> Result<Answer> {
    ensure_roller(ctx, member)?;
    let viewer = ctx.live_viewer()?;
    let character = roller(ctx, viewer.as_ref())?;
    throw(ctx, viewer.as_ref(), character.as_ref(), (typed, Some(style)), visibility)
}

fn throw(
    ctx: &mut Context,
    viewer: Option<&Viewer>,
    character: Option<&CharacterSummary>,
    (typed, style): (&str, Option<Style>),
    asked: Visibility,
) -> Result<Answer> {
    if let Some(made) = tables::roll(ctx, viewer, character, typed, asked)? {
        return record(ctx, viewer, character, asked, made);
    }
    let ParsedDice { throw, style, has_npc_figures } =
        DiceReader { viewer, character, style, is_private: asked != Visibility::Everyone }.of(ctx, typed)?;
    let visibility = if throw.is_private() && asked == Visibility::Everyone { Visibility::Me } else { asked };
    let mut dice = dice_for(ctx, visibility);
    match (viewer, visibility) {
        (None, Visibility::Everyone) => return unrecorded(ctx.me, (typed, style), &throw, &mut dice),
        (None, Visibility::Gm | Visibility::Blind) => {
            refuse!(
                "There is no campaign here, and so no GM to see that roll. Nothing was rolled. Use \
                 visibility:me instead."
            )
        }
        _ => {}
    }
    let outcome = throw.roll(&mut dice)?;
    let label = throw.label().map(|label| format!(" ({label})")).unwrap_or_default();
    let each = |marked: bool| {
        let results = outcome.judged().map(|(result, game)| {
            match (result.test, game.and_then(|game| game.outcome.as_ref())) {
                (_, Some(outcome)) => format!("{} ({})", result.total, outcome.name),
                (Some(test), _) if marked => {
                    format!("{} {}", result.total, if test.passed { "✅" } else { "❌" })
                }
                _ => result.total.to_string(),
            }
        });
        join(results, ", ")
    };
    let summary = format!("{} on {}{label}", each(false), throw.notation());
    let made = NewRoll {
        recipe: Recipe::dice(typed, style),
        summary,
        brief: has_npc_figures.then(|| format!("{}{label}", each(true))),
        text: outcome.markdown(RESULT),
        luck: dice.luck(),
    };
    record(ctx, viewer, character, visibility, made)
}

/// Calls `work` with a stored roll and, if it was made in a campaign, the member's view of that.
fn with_roll(
    ctx: &mut Context,
    campaign: Option<CampaignId>,
    id: RequestId,
    work: impl FnOnce(&mut Context, Option<&Viewer>, Roll) -> Result<Answer>,
) -> Result<Answer> {
    let found = |ctx: &mut Context, viewer: Option<&Viewer>| {
        let roll = rolls::get(ctx.db, campaign, id)?;
        // To anyone who doesn't know of a hidden roll, it isn't there.
        let known =
            |roll: &Roll| roll.member == ctx.me || roll.is_seen_by(ctx.me, viewer.is_some_and(Viewer::is_gm));
        let roll = roll.filter(known).ok_or_else(stale)?;
        work(ctx, viewer, roll)
    };
    match campaign {
        Some(campaign) => ctx.in_campaign(campaign, |ctx, viewer| found(ctx, Some(viewer))),
        None => found(ctx, None),
    }
}

/// The same roll, as private as the first.
pub fn again(ctx: &mut Context, campaign: Option<CampaignId>, id: RequestId) -> Result<Answer> {
    with_roll(ctx, campaign, id, |ctx, viewer, roll| {
        ensure_roller(ctx, roll.member)?;
        let character = viewer.zip(roll.character).map(|(viewer, id)| -> Result<_> {
            let character = lookup::summary(ctx.db, viewer, id)?;
            lookup::playing(viewer, &character)?;
            Ok(character)
        });
        match (roll.recipe, viewer, character.transpose()?) {
            (Recipe::Dice(typed), _, character) => {
                throw(ctx, viewer, character.as_ref(), (&typed, Some(Style::Fatekeeper)), roll.visibility)
            }
            (Recipe::Styled(style, typed), _, character) => {
                throw(ctx, viewer, character.as_ref(), (&typed, Some(style)), roll.visibility)
            }
            (Recipe::Check(request), Some(viewer), Some(character)) if request.is_repeatable() => {
                let attempt = checks::PendingCheck {
                    viewer,
                    character: &character,
                    request,
                    visibility: roll.visibility,
                };
                let made = attempt.make(ctx)?;
                record(ctx, Some(viewer), Some(&character), roll.visibility, made.roll)
            }
            (Recipe::Check(_) | Recipe::Action(_), ..) => Err(stale().into()),
        }
    })
}

pub fn reveal(ctx: &mut Context, campaign: Option<CampaignId>, id: RequestId) -> Result<Answer> {
    with_roll(ctx, campaign, id, |ctx, viewer, mut roll| {
        if roll.revealed || roll.visibility == Visibility::Everyone {
            refuse!("That roll is public already.");
        }
        if !roll.is_seen_by(ctx.me, viewer.is_some_and(Viewer::is_gm)) {
            refuse!("Only a GM can reveal a blind roll.");
        }
        // Someone else's roll reached this GM in private, away from the table.
        let announcer = viewer.filter(|_| roll.member != ctx.me);
        let room = viewer
            .filter(|_| announcer.is_none())
            .map_or(Room::Table, |viewer| Room::of(&viewer.campaign, ctx.place));
        rolls::reveal(ctx.db, &mut roll, room)?;
        campaign.map(|campaign| inbox_items::remove_roll(ctx.db, campaign, roll.member, id)).transpose()?;
        // How often a GM rolls in secret is one of their secrets.
        let by_gm =
            campaign.map(|campaign| access::is_gm(ctx.db, campaign, roll.member)).transpose()? == Some(true);
        let count =
            (!by_gm && roll.brief.is_none()).then(|| rolls::hidden_that_day(ctx.db, &roll)).transpose()?;
        let news = RollView { roll: &roll }.revealed(count).ok_or_else(stale)?;
        let Some(viewer) = announcer else { return Ok(Answer::Public(news)) };
        ctx.announce(viewer, news.clone())?;
        Ok(Answer::Refresh(Private::from(news)))
    })
}
