//! What every roll shares: reading its dice, who sees it, and storing it.

use super::lookup;
use crate::commands::frame::answer::Answer;
use crate::commands::frame::authority::no_campaign;
use crate::commands::frame::context::Context;
use crate::commands::frame::dice_source;
use crate::commands::frame::dice_source::Stream;
use crate::commands::frame::failure::Result;
use crate::commands::frame::options::{CHARACTER, VISIBILITY};
use crate::commands::frame::rules_cache::Rulebook;
use crate::dice::{Glossary, Luck, Macro, NoNames, Secrecy, Style, Tally, Throw};
use crate::ids::RequestId;
use crate::rules::Sheet;
use crate::store::access::Viewer;
use crate::store::characters::{CharacterSummary, Status};
use crate::store::inbox_items::InboxKind;
use crate::store::rolls::{Recipe, Roll, Room, Visibility};
use crate::store::{inbox_items, macros, rolls};
use crate::text::Markdown;
use crate::views::roll::RollView;
use crate::{limits, text};

/// The dice, with the word that could have hidden them meaning nothing.
pub fn as_label(secrecy: &Secrecy) -> &str {
    secrecy.labelled.as_ref().unwrap_or(&secrecy.without)
}

/// The member's macros, and a character's values.
pub fn glossary(
    ctx: &Context,
    viewer: Option<&Viewer>,
    character: Option<&CharacterSummary>,
) -> Result<Glossary> {
    let Some(viewer) = viewer else { return Ok(Glossary::new([], macros::all(ctx.db, ctx.me)?)) };
    let rulebook = ctx.rulebook(&viewer.campaign)?;
    let character = character.map(|character| lookup::load(ctx.db, viewer, character.id)).transpose()?;
    let sheet =
        character.as_ref().map(|character| rulebook.sheet(&viewer.campaign, character)).transpose()?;
    glossary_of(ctx, &rulebook, sheet.as_deref())
}

/// The same, for a caller that has the sheet open.
pub fn glossary_of(ctx: &Context, rulebook: &Rulebook, sheet: Option<&dyn Sheet>) -> Result<Glossary> {
    let macros = macros::all(ctx.db, ctx.me)?;
    let (values, rolls) = sheet.map(|sheet| (sheet.values(), sheet.rolls())).unwrap_or_default();
    let rolls = rolls.into_iter().map(|(name, formula)| Macro {
        name,
        dice: formula.to_string(),
        style: Style::Fatekeeper,
    });
    Ok(Glossary::new(values, rolls.chain(macros)).with_usual_sides(rulebook.game.usual_sides()))
}

/// Has the member's dice read in this style from now on.
pub fn set_style(ctx: &Context, style: Style) -> Result<()> {
    ctx.shared.styled.note(ctx.me);
    Ok(macros::set_style(ctx.db, ctx.me, style)?)
}

/// What a member's dice are read against.
#[derive(Clone, Copy)]
pub struct DiceReader<'a> {
    pub viewer: Option<&'a Viewer>,
    pub character: Option<&'a CharacterSummary>,
    /// For dice that were read once before. Others are read in the member's own.
    pub style: Option<Style>,
    /// Nobody else will see them, so a word such as `secret` after them needs no question.
    pub is_private: bool,
}

pub struct ParsedDice {
    pub throw: Throw,
    /// Ours, unless another made a difference.
    pub style: Style,
    /// It may name a value on an NPC's sheet.
    pub has_npc_figures: bool,
}

impl DiceReader<'_> {
    /// Looks up the style, the sheet and the macros only if the dice need them.
    pub fn of(self, ctx: &Context, typed: &str) -> Result<ParsedDice> {
        if let Some(throw) = Throw::parse(typed, &NoNames).ok().filter(|throw| !throw.depends_on_style()) {
            return Ok(ParsedDice { throw, style: Style::Fatekeeper, has_npc_figures: false });
        }
        let style = self.style.map_or_else(|| macros::style(ctx.db, ctx.me), |style| Ok(Some(style)))?;
        if let Ok(throw) = Throw::parse_in(typed, style, &NoNames) {
            return Ok(ParsedDice { throw, style: style.unwrap_or_default(), has_npc_figures: false });
        }
        let glossary = glossary(ctx, self.viewer, self.character)?;
        let throw = Throw::parse_in(typed, style, &glossary).or_else(|error| match error.secrecy() {
            Some(secrecy) if self.is_private || self.style.is_some() => {
                Throw::parse_in(as_label(secrecy), style, &glossary)
            }
            _ => Err(error),
        })?;
        // A game roll needs names only to know that none hides it.
        let is_nameless = || {
            throw.has_game_roll()
                && Throw::parse_in(typed, style, &Glossary::default()).as_ref() == Ok(&throw)
        };
        let has_npc_figures = self.character.is_some_and(CharacterSummary::is_npc) && !is_nameless();
        Ok(ParsedDice { throw, style: style.unwrap_or_default(), has_npc_figures })
    }
}

/// The character in the `character` option or, if the member has one alive, their own.
pub fn roller(ctx: &Context, viewer: Option<&Viewer>) -> Result<Option<CharacterSummary>> {
    match (viewer, ctx.args.get(&CHARACTER)) {
        (None, None) => Ok(None),
        (None, Some(_)) => Err(no_campaign().into()),
        (Some(viewer), None) => Ok(lookup::active(ctx.db, viewer)?.filter(|own| own.status == Status::Alive)),
        (Some(viewer), Some(typed)) => {
            let character = lookup::find(ctx.db, viewer, &typed)?;
            lookup::playing(viewer, &character)?;
            Ok(Some(character))
        }
    }
}

/// The visibility that was asked for. A roll that would name an NPC is hidden unless the GM says otherwise.
pub fn visibility(ctx: &Context, names_npc: bool) -> Visibility {
    ctx.args.get(&VISIBILITY).unwrap_or(if names_npc { Visibility::Gm } else { Visibility::Everyone })
}

/// The request's dice for a roll of this visibility. A blind roll's are the secret ones.
pub fn faces_for(ctx: &Context, visibility: Visibility) -> dice_source::BoxedDice {
    ctx.dice(if visibility == Visibility::Blind { Stream::Secret } else { Stream::Public })
}

/// The same, counting what they draw.
pub fn dice_for(ctx: &Context, visibility: Visibility) -> Tally<dice_source::BoxedDice> {
    Tally::new(faces_for(ctx, visibility))
}

/// A roll or a check that has been made and not yet shown.
pub struct NewRoll {
    pub recipe: Recipe,
    pub summary: String,
    pub text: Markdown,
    /// All that the table may learn, if it used an NPC's figures.
    pub brief: Option<String>,
    pub luck: Luck,
}

/// Stores a roll, sends it to the GMs if it is for them, and answers the roller.
pub fn record(
    ctx: &mut Context,
    viewer: Option<&Viewer>,
    character: Option<&CharacterSummary>,
    visibility: Visibility,
    made: NewRoll,
) -> Result<Answer> {
    let roll = keep(ctx, viewer, character, visibility, made, 0)?;
    viewer.map(|viewer| pass_to_gms(ctx, viewer, &roll)).transpose()?;
    reply(ctx, viewer, &roll)
}

/// Stores an attack or a manoeuvre that the table has seen, for the history and for luck.
pub fn record_action(
    ctx: &mut Context,
    viewer: &Viewer,
    character: Option<&CharacterSummary>,
    summary: &str,
    luck: Luck,
) -> Result<()> {
    // What it did is in the ledger. Its report would name others, whom an erasure couldn't take out again.
    let text = Markdown::of(summary);
    let recipe = Recipe::Action(text::shorten(summary, limits::NAME).into());
    let made = NewRoll { recipe, summary: summary.into(), text, brief: None, luck };
    keep(ctx, Some(viewer), character, Visibility::Everyone, made, 0).map(drop)
}

/// Only stores a roll. `place` tells apart those of one request.
pub fn keep(
    ctx: &Context,
    viewer: Option<&Viewer>,
    character: Option<&CharacterSummary>,
    visibility: Visibility,
    made: NewRoll,
    place: usize,
) -> Result<Roll> {
    let shown = viewer.filter(|_| visibility == Visibility::Everyone).map(|viewer| &viewer.campaign);
    let room = shown.map_or(Room::Table, |campaign| Room::of(campaign, ctx.place));
    let roll = Roll {
        id: if place == 0 { ctx.request.id } else { RequestId(ctx.request.id.derive(place)) },
        campaign: viewer.map(|viewer| viewer.campaign.id),
        room,
        number: shown.map(|campaign| rolls::next_number(ctx.db, campaign.id, room)).transpose()?,
        name: character.map(|character| character.name.clone()),
        brief: made.brief.map(|brief| text::shorten(&brief, limits::REASON).into()),
        member: ctx.me,
        character: character.map(|character| character.id),
        visibility,
        revealed: false,
        at: ctx.now,
        luck: made.luck,
        recipe: made.recipe,
        summary: text::shorten(&made.summary, limits::REASON).into(),
        text: made.text,
    };
    rolls::insert(ctx.db, &roll)?;
    Ok(roll)
}

/// Sends the GMs a roll, if it is for them.
pub fn pass_to_gms(ctx: &mut Context, viewer: &Viewer, roll: &Roll) -> Result<()> {
    let copy = RollView { roll }.for_gm(&viewer.campaign.name);
    let Some(copy) = copy else { return Ok(()) };
    ctx.tell_gms(viewer.campaign.id, &copy)?;
    if !viewer.is_gm() {
        inbox_items::insert(ctx.db, viewer.campaign.id, ctx.me, ctx.now, &InboxKind::Roll(roll.id))?;
    }
    Ok(())
}

/// What the roller is shown.
pub fn reply(ctx: &Context, viewer: Option<&Viewer>, roll: &Roll) -> Result<Answer> {
    let rulebook =
        viewer.filter(|_| roll.takes_fate()).map(|viewer| ctx.rulebook(&viewer.campaign)).transpose()?;
    let (view, terms) = (RollView { roll }, rulebook.as_ref().map(|rulebook| rulebook.terms()));
    let hidden = || view.for_roller(viewer.is_some_and(Viewer::is_gm), terms).into();
    Ok(view.public(terms).map_or_else(hidden, Answer::Public))
}
