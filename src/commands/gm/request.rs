//! `/gm request`: a check that is asked of the party, or of some of it.

use crate::commands::frame::answer::{Answer, PrivateAnswer};
use crate::commands::frame::args::{OneOf, Optional};
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::{Result, stale};
use crate::commands::frame::labels::value_of;
use crate::commands::frame::options::REASON;
use crate::commands::frame::param::Suggestions;
use crate::commands::frame::sending::Placement;
use crate::commands::ops::checks::{DIFFICULTY, MODIFIER, NewCheck, PendingCheck, Ruled, STAT};
use crate::commands::ops::waiting;
use crate::commands::ops::{checks, lookup, rolls};
use crate::dice::{Dice, Middling};
use crate::ids::{CharacterId, RequestId};
use crate::refusal::{Refusal, refusal, refuse};
use crate::rules::names::PARTY;
use crate::rules::procedure::Token;
use crate::rules::{Actor, Check, Situational, Subject};
use crate::store::access::{Gm, Viewer};
use crate::store::characters::CharacterSummary;
use crate::store::outbox::OnFailure;
use crate::store::panels::{Panel, RequestedCheck, UnfatedRoll};
use crate::store::rolls::{CheckRequest, Roll, Visibility};
use crate::store::waits;
use crate::store::{characters, panels};
use crate::views::request::{RequestMove, RequestView};
use crate::views::roll::RollView;
use crate::views::{Public, action};
use crate::{limits, store, text, views};

const WHO: Optional<String> = Optional::suggested(
    "who",
    "Characters, with commas between. The party, unless you say",
    Suggestions::Party,
);
const SEEN_BY: Optional<OneOf<Visibility>> =
    Optional::one_of("visibility", "Who sees the results", &["everyone", "gm", "blind"]);
const WHY: Optional<String> = REASON.about("What it is for. It is posted to the table");
const HERE: Optional<bool> =
    Optional::flag("here", "Post it here, even if this is not the home channel or a thread of it");

pub const COMMANDS: &[Command] = &[Command {
    path: "gm request",
    about: "Post a button that each player presses to make a check",
    example: "/gm request stat:I visibility:blind",
    options: &[STAT.param, WHO.param, MODIFIER.param, DIFFICULTY.param, SEEN_BY.param, WHY.param, HERE.param],
    handler: Handler::Gm(request),
}];

fn request(ctx: &mut Context, gm: Gm) -> Result<PrivateAnswer> {
    let (args, asked, rulebook) = (ctx.args, asked(ctx, gm)?, ctx.rulebook(&gm.campaign)?);
    let (stat, difficulty) = (checks::for_group(ctx, &gm, &asked)?, args.get(&DIFFICULTY));
    let mut has_choices = false;
    for character in asked.iter().take(limits::GROUP) {
        has_choices |= checks::with_actor(ctx, &gm, character, |actor| {
            ensure_usable(actor, &stat, difficulty)?;
            Ok(usable(actor, &stat).is_ok_and(|usable| !usable.is_empty()))
        })?;
    }
    let call = RequestedCheck {
        title: rulebook.game.stat_in_words(&stat).map(String::from),
        stat,
        modifier: args.get(&MODIFIER).unwrap_or(0),
        difficulty,
        visibility: args.get(&SEEN_BY).unwrap_or(Visibility::Everyone),
        reason: args.reason(),
        asked: asked.iter().map(|character| (character.id, None)).collect(),
        passes: Vec::new(),
        has_choices,
        unfated: Vec::new(),
    };

    let here = ctx.place.server.filter(|_| args.is_set(&HERE)).map(|_| ctx.place.channel);
    let place = here.or(ctx.table_channel(&gm)?).ok_or_else(|| {
        refusal!("The campaign has no home channel to post in. Run /campaign link home:true in one.")
    })?;
    let panel = Panel { channel: place, ..ctx.panel(Some(gm.campaign.id), call) };
    panels::save(ctx.db, &panel)?;
    waiting::begin(ctx, &gm.campaign, panel.id)?;
    let view =
        RequestView { campaign: gm.campaign.id, panel: &panel, party: &asked, terms: rulebook.terms() };
    ctx.redraw(Placement { on_failure: OnFailure::Sender, ..(&panel).into() }, view.first())?;
    Ok(views::request::posted(place).into())
}

/// Those in the `who` option, in the party's order.
fn asked(ctx: &Context, gm: Gm) -> Result<Vec<CharacterSummary>> {
    let mut party = lookup::party(ctx, gm)?;
    let Some(typed) = ctx.args.get(&WHO).filter(|typed| !text::same(value_of(typed), PARTY)) else {
        return Ok(party);
    };
    // A name can have a comma of its own.
    let is_one_name = party.iter().any(|character| text::same(&character.name, &typed));
    let names = if is_one_name { vec![typed.as_str()] } else { text::items(&typed).collect() };
    let mut picked = Vec::new();
    for name in names {
        let CharacterSummary { id, name, .. } = lookup::find(ctx.db, &gm, name)?;
        if !party.iter().any(|character| character.id == id) {
            refuse!("{name} is not one of the living party. Roll for them with /check.");
        }
        picked.push(id);
    }
    if picked.is_empty() {
        refuse!("Name the characters to ask, or leave out who to ask the party.");
    }
    party.retain(|character| picked.contains(&character.id));
    Ok(party)
}

/// A difficulty that the game has no use for is the GM's to correct now, not each player's to meet.
fn ensure_usable(actor: &Actor, name: &str, difficulty: Option<i64>) -> Result<(), Refusal> {
    let (Ok(Subject { stat, .. }), Some(_)) = (&checks::share_of(actor, name), difficulty) else {
        return Ok(());
    };
    let try_with =
        |difficulty| actor.sheet().check(&Check { stat, difficulty, ..Check::default() }, &mut Middling);
    if try_with(None).is_ok() {
        try_with(difficulty)?;
    }
    Ok(())
}

fn usable(actor: &Actor, stat: &str) -> Result<Vec<Situational>, Refusal> {
    Ok(actor.usable(Some(&checks::share_of(actor, stat)?)))
}

/// A player presses Roll, once for each of their characters that was asked.
pub fn answer(ctx: &mut Context, viewer: &Viewer, id: RequestId) -> Result<Answer> {
    let mut call = Call::load(ctx, viewer, id)?;
    let character = call.next_of_own()?;
    let roll = call.roll_one(ctx, &character, Vec::new())?;
    let redrawn = call.save(ctx)?;
    if roll.visibility == Visibility::Everyone {
        return Ok(Answer::Redraw(redrawn));
    }
    ctx.redraw((&call.panel).into(), redrawn)?;
    rolls::reply(ctx, Some(viewer), &roll)
}

/// Any other control of a request.
pub fn pressed(ctx: &mut Context, viewer: &Viewer, id: RequestId, step: RequestMove) -> Result<Answer> {
    let call = Call::load(ctx, viewer, id)?;
    match step {
        RequestMove::Choose => call.offer(ctx),
        RequestMove::Using(character) => call.roll_using(ctx, character),
        RequestMove::Rest => call.roll_the_rest(ctx),
        RequestMove::Fate(sequel) => call.spend_fate(ctx, sequel),
    }
}

/// A request that has been posted, as one member finds it.
struct Call<'a> {
    viewer: &'a Viewer,
    panel: Panel<RequestedCheck>,
    party: Vec<CharacterSummary>,
}

impl<'a> Call<'a> {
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
        checks::with_actor(ctx, self.viewer, character, |actor| usable(actor, &self.panel.state.stat))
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
        let (NewCheck { roll, checked }, call) = (made, &mut self.panel.state);
        let roll = rolls::keep(ctx, Some(self.viewer), Some(character), call.visibility, roll, place)?;
        rolls::pass_to_gms(ctx, self.viewer, &roll)?;
        if call.visibility != Visibility::Everyone {
            call.show(character.id, "has rolled".into());
            return Ok(roll);
        }
        let passed = checked.result.passed();
        call.show(character.id, views::check::on_one_line(&checked));
        call.passes.extend(passed);
        call.unfated.extend(roll.takes_fate().then_some(UnfatedRoll {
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
