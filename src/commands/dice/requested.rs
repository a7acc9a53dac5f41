//! Answering a check that a GM has asked of the party.

use crate::commands::frame::answer::Answer;
use crate::commands::frame::context::Context;
use crate::commands::frame::failure::{Result, stale};
use crate::commands::ops::checks::{NewCheck, PendingCheck, Ruled};
use crate::commands::ops::{checks, rolls};
use crate::dice::Dice;
use crate::ids::{CharacterId, RequestId};
use crate::refusal::{Refusal, refusal, refuse};
use crate::rules::Situational;
use crate::rules::procedure::Token;
use crate::store::access::Viewer;
use crate::store::characters::CharacterSummary;
use crate::store::panels::{Panel, RequestedCheck, UnfatedRoll};
use crate::store::rolls::{CheckRequest, Roll, Visibility};
use crate::store::{characters, panels, waits};
use crate::views::request::{RequestMove, RequestView};
use crate::views::roll::RollView;
use crate::views::{Public, action};
use crate::{limits, store, views};

/// A player presses Roll, once for each of their characters that was asked.
pub fn answer(ctx: &mut Context, viewer: &Viewer, id: RequestId) -> Result<Answer> {
    let mut posted = Posted::load(ctx, viewer, id)?;
    let character = posted.next_of_own()?;
    let roll = posted.roll_one(ctx, &character, Vec::new())?;
    let redrawn = posted.save(ctx)?;
    if roll.visibility == Visibility::Everyone {
        return Ok(Answer::Redraw(redrawn));
    }
    ctx.redraw((&posted.panel).into(), redrawn)?;
    rolls::reply(ctx, Some(viewer), &roll)
}

/// Any other control of a request.
pub fn pressed(ctx: &mut Context, viewer: &Viewer, id: RequestId, step: RequestMove) -> Result<Answer> {
    let posted = Posted::load(ctx, viewer, id)?;
    match step {
        RequestMove::Choose => posted.offer(ctx),
        RequestMove::Using(character) => posted.roll_using(ctx, character),
        RequestMove::Rest => posted.roll_the_rest(ctx),
        RequestMove::Fate(sequel) => posted.spend_fate(ctx, sequel),
    }
}

/// A request that has been posted, as one member finds it.
struct Posted<'a> {
    viewer: &'a Viewer,
    panel: Panel<RequestedCheck>,
    party: Vec<CharacterSummary>,
}

impl<'a> Posted<'a> {
    fn load(ctx: &Context, viewer: &'a Viewer, id: RequestId) -> Result<Self> {
        let panel = panels::get(ctx.db, viewer.campaign.id, id)?.ok_or_else(stale)?;
        Ok(Self { viewer, panel, party: characters::party(ctx.db, viewer.campaign.id)? })
    }

    /// Returns the panel as it now stands.
    fn save(&self, ctx: &Context) -> Result<Public> {
        panels::save(ctx.db, &self.panel)?;
        if self.awaited().next().is_none() {
            waits::end(ctx.db, self.panel.id)?;
        }
        let (campaign, rulebook) = (self.viewer.campaign.id, ctx.rulebook(&self.viewer.campaign)?);
        Ok(RequestView { campaign, panel: &self.panel, party: &self.party, terms: rulebook.terms() }
            .redrawn())
    }

    fn awaited(&self) -> impl Iterator<Item = &CharacterSummary> {
        let is_awaited = |id| self.panel.state.asked.contains(&(id, None));
        self.party.iter().filter(move |character| is_awaited(character.id))
    }

    /// The viewer's own among these, and of several the one that they are playing.
    fn own<'c>(&self, among: impl Iterator<Item = &'c CharacterSummary>) -> Option<CharacterSummary> {
        let own = among.filter(|character| character.owner == Some(self.viewer.member()));
        own.min_by_key(|character| Some(character.id) != self.viewer.active).cloned()
    }

    fn next_of_own(&self) -> Result<CharacterSummary, Refusal> {
        self.own(self.awaited()).ok_or_else(none_left)
    }

    fn usable(&self, ctx: &Context, character: &CharacterSummary) -> Result<Vec<Situational>> {
        checks::with_actor(ctx, self.viewer, character, |actor| {
            checks::usable_in_group(actor, &self.panel.state.stat)
        })
    }

    fn make(
        &self,
        ctx: &Context,
        character: &CharacterSummary,
        using: Vec<String>,
        dice: &mut dyn Dice,
    ) -> Result<Ruled> {
        let RequestedCheck { ref stat, modifier, difficulty, visibility, .. } = self.panel.state;
        let stat = stat.clone();
        let request =
            CheckRequest { stat, modifier, difficulty, using, requested: true, ..CheckRequest::default() };
        PendingCheck { viewer: self.viewer, character, request, visibility }.make_in_group(ctx, dice)
    }

    /// Stores a result, and puts on the panel what the table may see of it.
    fn enter(
        &mut self,
        ctx: &mut Context,
        character: &CharacterSummary,
        made: NewCheck,
        place: usize,
    ) -> Result<Roll> {
        let (NewCheck { roll, checked }, posted) = (made, &mut self.panel.state);
        let roll = rolls::keep(ctx, Some(self.viewer), Some(character), posted.visibility, roll, place)?;
        rolls::pass_to_gms(ctx, self.viewer, &roll)?;
        if posted.visibility != Visibility::Everyone {
            posted.show(character.id, "has rolled".into());
            return Ok(roll);
        }
        let passed = checked.result.passed();
        posted.show(character.id, views::check::on_one_line(&checked));
        posted.passes.extend(passed);
        posted.unfated.extend(roll.takes_fate().then_some(UnfatedRoll {
            character: character.id,
            roll: roll.id,
            passed,
            sequels: roll.sequels().to_vec(),
        }));
        Ok(roll)
    }

    fn roll_one(
        &mut self,
        ctx: &mut Context,
        character: &CharacterSummary,
        using: Vec<String>,
    ) -> Result<Roll> {
        let made =
            self.make(ctx, character, using, &mut rolls::faces_for(ctx, self.panel.state.visibility))??;
        self.enter(ctx, character, made, 0)
    }

    fn offer(&self, ctx: &Context) -> Result<Answer> {
        let character = self.next_of_own()?;
        let usable = self.usable(ctx, &character)?;
        if usable.is_empty() {
            refuse!(
                "{} has nothing to pick for this test. Press Roll: what always applies is counted.",
                character.name
            );
        }
        Ok(views::request::choices(self.viewer.campaign.id, self.panel.id, &character, &usable).into())
    }

    fn roll_using(mut self, ctx: &mut Context, id: CharacterId) -> Result<Answer> {
        let character =
            self.own(self.awaited().filter(|character| character.id == id)).ok_or_else(none_left)?;
        let picked: Vec<Token> = ctx.values.iter().filter_map(|value| action::decode(value)).collect();
        let labels = self.usable(ctx, &character)?.into_iter().map(|one| one.label);
        let using: Vec<_> = labels.filter(|label| picked.contains(&Token::of(label))).collect();
        if using.len() != ctx.values.len() {
            return Err(stale().into());
        }
        let roll = self.roll_one(ctx, &character, using)?;
        let redrawn = self.save(ctx)?;
        ctx.redraw((&self.panel).into(), redrawn)?;
        let (view, rulebook) = (RollView { roll: &roll }, ctx.rulebook(&self.viewer.campaign)?);
        Ok(Answer::Refresh(if roll.visibility == Visibility::Everyone {
            view.on_the_request()
        } else {
            view.for_roller(self.viewer.is_gm(), Some(rulebook.terms()))
        }))
    }

    fn roll_the_rest(mut self, ctx: &mut Context) -> Result<Answer> {
        let viewer = self.viewer;
        let gm = viewer
            .gm()
            .ok_or_else(|| refusal!("Only a GM can roll for the rest. Press Roll for your own."))?;
        let rest: Vec<_> = self.awaited().take(limits::GROUP).cloned().collect();
        if rest.is_empty() {
            refuse!("Everyone who was asked has rolled.");
        }
        let visibility = self.panel.state.visibility;
        let (mut dice, mut rows) = (rolls::faces_for(ctx, visibility), Vec::new());
        for (place, character) in rest.iter().enumerate() {
            let made = self.make(ctx, character, Vec::new(), &mut dice)?;
            rows.push((character, made.as_ref().map(|made| made.checked.clone()).map_err(Refusal::clone)));
            match made {
                Ok(made) => {
                    let roll = self.enter(ctx, character, made, place)?;
                    let player =
                        character.owner.filter(|&owner| visibility == Visibility::Gm && owner != ctx.me);
                    let copy = || RollView { roll: &roll }.for_its_player(&viewer.campaign.name);
                    player.map(|player| ctx.tell(viewer, player, copy())).transpose()?;
                }
                Err(cause) => self.panel.state.show(character.id, views::request::unable(&cause)),
            }
        }
        let redrawn = self.save(ctx)?;
        if visibility == Visibility::Everyone {
            return Ok(Answer::Redraw(redrawn));
        }
        ctx.redraw((&self.panel).into(), redrawn)?;
        let heading =
            views::check::Heading { title: &self.panel.state.stat, label: &self.panel.state.reason };
        Ok(views::request::party_table(gm, heading, &rows, rows.len()).into())
    }

    fn spend_fate(mut self, ctx: &mut Context, sequel: Option<Token>) -> Result<Answer> {
        let (unfated, rulebook) = (&self.panel.state.unfated, ctx.rulebook(&self.viewer.campaign)?);
        let could =
            self.party.iter().filter(|character| unfated.iter().any(|one| one.character == character.id));
        let Some(character) = self.own(could) else {
            refuse!(
                "You have no roll here on which to spend one of your {}.",
                rulebook.terms().fate_plural()
            );
        };
        let first = self.panel.state.take_back(character.id).ok_or_else(stale)?;
        let first = store::rolls::get(ctx.db, Some(self.viewer.campaign.id), first)?.ok_or_else(stale)?;
        let made = checks::spend_fate(ctx, self.viewer, &character, &first, sequel)?;
        self.enter(ctx, &character, made, 0)?;
        Ok(Answer::Redraw(self.save(ctx)?))
    }
}

fn none_left() -> Refusal {
    refusal!("You have no character left to roll for this request. /check makes a roll of your own.")
}
