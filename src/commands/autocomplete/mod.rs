//! Autocomplete. It sees exactly what the command itself would.

mod in_play;

use itertools::{Itertools, join};

use super::campaign::handover;
use super::character::create;
use super::frame::answer::Answer;
use super::frame::args::Verbatim;
use super::frame::authority::require_gm;
use super::frame::context::Context;
use super::frame::definition::{Command, Handler};
use super::frame::failure::Result;
use super::frame::labels::{campaign_labels, explained, row, value_of};
use super::frame::param::{ParamKind, Suggestions};
use super::help;
use super::ops::checks::AGAINST;
use super::ops::{fights, lookup, properties, rolls, tracks};
use crate::chat::Suggestion;
use crate::commands::ops::checks;
use crate::dice::{Names, game_suggestions};
use crate::limits::discord as most;
use crate::rules::names;
use crate::secret::Secret;
use crate::store::access::{Gm, Viewer};
use crate::store::changes::ChangeKind;
use crate::store::characters::{CharacterSummary, Status};
use crate::store::{campaigns, changes, characters, drafts, macros};
use crate::{store, text, views};

pub fn complete(ctx: &Context, command: &Command, focused: &str) -> Result<Answer> {
    let Some(ParamKind::Suggested { source, .. }) =
        command.params().find(|param| param.name == focused).map(|param| param.kind)
    else {
        return Ok(Answer::Suggest(Secret::new(Vec::new())));
    };
    let typed = text::shorten(ctx.args.named::<Verbatim>(focused).unwrap_or_default(), most::CHOICE_TEXT);
    let viewer = match command.handler {
        _ if source == Suggestions::RunCampaigns => None,
        Handler::Gm(_) | Handler::GmAnyState(_) => {
            let viewer = ctx.gm_campaign(false)?;
            require_gm(&viewer)?;
            Some(viewer)
        }
        _ => ctx.viewer_here()?,
    };
    let matching = |rows| text::matching(&typed, rows, |row: &Suggestion| &row.label);
    let rows = match (source, &viewer) {
        (Suggestions::Dice, _) => Secret::new(dice(ctx, viewer.as_ref(), &typed)?),
        (Suggestions::Help, _) => {
            Secret::new(help::suggestions(ctx, viewer.as_ref(), &typed)?.into_iter().map(row).collect())
        }
        (Suggestions::Using | Suggestions::Foes, Some(viewer)) => {
            Secret::new(last_item(&typed, source, in_play::rows(ctx, command, viewer, source)?))
        }
        (Suggestions::Targets, Some(viewer)) => {
            let on_board = in_play::rows(ctx, command, viewer, source)?;
            let others = at_table(ctx, viewer, Suggestions::Characters)?.into_iter();
            let all = on_board
                .into_iter()
                .chain(others)
                .unique_by(|row| text::fold(lookup::unmarked(&row.value).0));
            Secret::new(matching(all.collect()))
        }
        (
            Suggestions::Weapons
            | Suggestions::Ranges
            | Suggestions::Locations
            | Suggestions::Manoeuvres(_)
            | Suggestions::Conditions
            | Suggestions::HeldConditions
            | Suggestions::Tracks,
            Some(viewer),
        ) => Secret::new(matching(in_play::rows(ctx, command, viewer, source)?)),
        (Suggestions::Changes, Some(viewer)) => standing_changes(ctx, require_gm(viewer)?)?.map(matching),
        _ => Secret::new(matching(rows(ctx, viewer.as_ref(), source)?)),
    };
    let is_usable = |row: &Suggestion| (1..=most::CHOICE_TEXT).contains(&text::width(&row.value));
    let fitted = |Suggestion { label, value }| {
        let label = text::shorten(&label, most::CHOICE_TEXT);
        // A cut that reaches the value would leave a label that finds nothing.
        let is_whole = source == Suggestions::Changes || value_of(&label) == value_of(&value);
        Suggestion { label: if is_whole { label.into() } else { value.clone() }, value }
    };
    Ok(Answer::Suggest(
        rows.map(|rows| rows.into_iter().filter(is_usable).take(most::CHOICES).map(fitted).collect()),
    ))
}

fn standing_changes(ctx: &Context, gm: Gm) -> Result<Secret<Vec<Suggestion>>> {
    let (rulebook, latest) = (ctx.rulebook(&gm.campaign)?, changes::latest(ctx.db, gm, 0, most::CHOICES)?);
    let standing = latest
        .iter()
        .filter(|change| change.undone_by.is_none() && change.header.kind != ChangeKind::Erasure);
    Ok(standing.map(|change| views::changes::suggestion(rulebook.terms(), change)).collect())
}

fn rows(ctx: &Context, viewer: Option<&Viewer>, source: Suggestions) -> Result<Vec<Suggestion>> {
    let db = ctx.db;
    let campaign_rows =
        |campaigns| campaign_labels(campaigns).into_iter().map(|(label, _)| row(label)).collect();
    Ok(match (source, viewer) {
        (Suggestions::RunCampaigns, _) => campaign_rows(campaigns::run_by(db, ctx.me, ctx.place.server)?),
        (Suggestions::ServerCampaigns, _) => campaign_rows(handover::claimable(ctx)?),

        (Suggestions::Macros, _) => {
            macros::all(db, ctx.me)?.into_iter().map(|saved| explained(saved.name, &saved.dice)).collect()
        }
        (Suggestions::Combatants, _) => {
            let campaign = ctx.live_viewer()?.map(|viewer| viewer.campaign.id);
            let order = store::fights::at(db, campaign, ctx.place.channel)?
                .into_iter()
                .flat_map(|fight| fight.state.order);
            fights::labels(&order.collect::<Vec<_>>()).into_iter().map(row).collect()
        }
        (_, Some(viewer)) => at_table(ctx, viewer, source)?,
        (_, None) => Vec::new(),
    })
}

fn at_table(ctx: &Context, viewer: &Viewer, source: Suggestions) -> Result<Vec<Suggestion>> {
    let (db, campaign) = (ctx.db, &viewer.campaign);
    let rulebook = || ctx.rulebook(campaign);
    Ok(match source {
        Suggestions::Characters | Suggestions::Own | Suggestions::Party => {
            let mut all = characters::list(db, viewer)?;
            all.retain(|character| source != Suggestions::Own || viewer.owned(character).is_some());
            all.sort_by_key(|character| character.status != Status::Alive);
            let party = (source == Suggestions::Party)
                .then(|| explained(names::PARTY, "every living player character"));
            let status = |character: &CharacterSummary| {
                if character.status == Status::Alive { "" } else { character.status.into() }
            };
            party
                .into_iter()
                .chain(
                    lookup::labels(&all)
                        .into_iter()
                        .zip(&all)
                        .map(|(label, character)| explained(label, status(character))),
                )
                .collect()
        }
        Suggestions::Holders => {
            let mut rows = at_table(ctx, viewer, Suggestions::Party)?;
            rows.insert(rows.len().min(1), explained(tracks::CAMPAIGN, "a clock that belongs to nobody"));
            rows
        }
        Suggestions::Drafts => {
            let own = drafts::owned_by(db, campaign.id, ctx.me)?;
            own.iter().rev().filter_map(create::label).map(row).collect()
        }
        Suggestions::Stats => {
            // A GM asking the party has no character of their own, so anyone's sheet gives the names.
            let anyone = || characters::party(db, campaign.id).map(|mut party| party.pop());
            let Some(character) =
                lookup::chosen(ctx, viewer).map_or_else(|_| anyone(), |own| Ok(Some(own)))?
            else {
                return Ok(Vec::new());
            };
            let (rulebook, character) = (rulebook()?, lookup::load(db, viewer, character.id)?);
            let actor = rulebook.actor(campaign, &character)?;
            checks::names(&actor).into_iter().unique().map(row).collect()
        }
        Suggestions::Opposing => {
            let opponent = lookup::load(
                db,
                viewer,
                lookup::find(db, viewer, &ctx.args.require(&AGAINST.required())?)?.id,
            )?;
            rulebook()?.sheet(campaign, &opponent)?.values().into_iter().map(|(name, _)| row(name)).collect()
        }
        Suggestions::Properties(editor) => {
            let editable = properties::editable(ctx, campaign, &lookup::load_chosen(ctx, viewer)?, editor)?;
            editable
                .into_iter()
                .map(|property| explained(property.label, &text::one_line(&property.value)))
                .collect()
        }
        Suggestions::Gear => {
            lookup::load_chosen(ctx, viewer)?.gear.items().iter().map(|item| row(&item.name)).collect()
        }
        Suggestions::Topics(role) => {
            let rulebook = rulebook()?;
            rulebook
                .topics()
                .iter()
                .filter(|topic| topic.role == role)
                .map(|topic| row(&topic.name))
                .collect()
        }
        _ => Vec::new(),
    })
}

/// Completes the last item of a list, and keeps those before it and any count that it starts with.
fn last_item(typed: &str, source: Suggestions, rows: Vec<Suggestion>) -> Vec<Suggestion> {
    let is_lead = |letter: char| letter == ' ' || (source == Suggestions::Foes && letter.is_ascii_digit());
    let word = typed.rsplit(',').next().unwrap_or_default().trim_start_matches(is_lead);
    let start = typed.strip_suffix(word).unwrap_or_default();
    let gap = if start.is_empty() || start.ends_with(' ') { "" } else { " " };
    // A member goes on typing after these, so a label holds nothing but the list.
    text::matching(word, rows, |row| &row.label)
        .into_iter()
        .map(|found| row(format!("{start}{gap}{}", found.value)))
        .collect()
}

/// What was typed comes first, so that Enter rolls exactly that. Then its last word, completed, and game rolls.
fn dice(ctx: &Context, viewer: Option<&Viewer>, typed: &str) -> Result<Vec<Suggestion>> {
    if typed.ends_with('…') {
        return Ok(Vec::new());
    }
    let character = viewer.and_then(|viewer| lookup::chosen(ctx, viewer).ok());
    let glossary = rolls::glossary(ctx, viewer, character.as_ref())?;
    let (start, word) =
        typed.split_at(typed.trim_end_matches(|letter: char| letter.is_alphabetic() || letter == '_').len());
    let value_due = start.trim_end().chars().last().is_none_or(|last| "+-*/(<>=,;{".contains(last));
    let rulebook =
        viewer.filter(|_| start.is_empty()).map(|viewer| ctx.rulebook(&viewer.campaign)).transpose()?;
    let tables = rulebook.iter().flat_map(|rulebook| rulebook.game.tables()).map(String::from);
    let macros = glossary.macros().map(|saved| saved.name.replace(' ', "_")).chain(tables);
    let values = glossary.values().filter(|_| !start.is_empty()).filter_map(|(name, _)| {
        let spelled =
            join(name.split(|letter: char| !letter.is_alphanumeric()).filter(|part| !part.is_empty()), "_");
        glossary.value(&spelled).map(|_| spelled)
    });
    let names =
        text::matching(&word.replace('_', " "), macros.chain(values).filter(|_| value_due), |name| name);
    // A member goes on typing after these, so a label holds nothing but the dice.
    let completed = names.into_iter().map(|name| format!("{start}{name}"));
    let completed = completed.chain(game_suggestions(typed, &glossary)).unique().map(row);
    Ok((!typed.trim().is_empty())
        .then(|| row(typed))
        .into_iter()
        .chain(completed.filter(|row| row.value != typed))
        .collect())
}
