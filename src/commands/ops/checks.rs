//! Rolling a game's own test from a sheet, and spending fate on it.

use indexmap::IndexSet;

use super::aftermath::{self, Bill};
use super::changes::ChangeWriter;
use super::rolls::{NewRoll, faces_for};
use super::{fights, lookup};
use crate::commands::frame::args::{Optional, Required};
use crate::commands::frame::context::Context;
use crate::commands::frame::failure::{Result, stale};
use crate::commands::frame::labels::value_of;
use crate::commands::frame::param::Suggestions;
use crate::dice::{Dice, Middling, Replay, Tally};
use crate::refusal::{Refusal, refusal, refuse};
use crate::rules::procedure::Token;
use crate::rules::{
    Actor, Check, Checked, Decider, Feature, Posting, Scene, Situational, Subject, Sum, TestOutcome, TrackId,
};
use crate::store::access::Viewer;
use crate::store::changes::{ChangeKind, Told};
use crate::store::characters::CharacterSummary;
use crate::store::rolls::{self, CheckRequest, Recipe, Roll, Visibility};
use crate::views::check::Heading;
use crate::{limits, text, views};

pub const STAT: Required<String> =
    Optional::suggested("stat", "What to test: a stat, an ability, a skill or a power", Suggestions::Stats)
        .required();
pub const USING: Optional<String> =
    Optional::suggested("using", "Abilities or gear that help here, with commas between", Suggestions::Using);
pub const MODIFIER: Optional<i64> =
    Optional::integer("modifier", "A bonus, or a penalty such as -20", -limits::FIGURE, limits::FIGURE);
pub const DIFFICULTY: Optional<i64> = Optional::integer(
    "difficulty",
    "The total to reach, in games that have one",
    -limits::FIGURE,
    limits::FIGURE,
);
pub const AGAINST: Optional<String> =
    Optional::suggested("against", "The other character in an opposed test", Suggestions::Characters);

/// Calls `work` with a character as they now stand.
pub fn with_actor<T>(
    ctx: &Context,
    viewer: &Viewer,
    character: &CharacterSummary,
    work: impl FnOnce(&Actor) -> Result<T, Refusal>,
) -> Result<T> {
    let (rulebook, character) =
        (ctx.rulebook(&viewer.campaign)?, lookup::load(ctx.db, viewer, character.id)?);
    let actor = rulebook.actor(&viewer.campaign, &character)?;
    Ok(work(&actor)?)
}

/// All that a character can test by name.
pub fn names(actor: &Actor) -> Vec<String> {
    let features = actor.testable().map(|(feature, _)| feature.name.to_string());
    actor.sheet().stats().into_iter().chain(features).collect()
}

/// The test that a GM typed for a group, in the rules' own spelling. It can be an ability that none of them has.
pub fn for_group(ctx: &Context, viewer: &Viewer, group: &[CharacterSummary]) -> Result<String> {
    let (typed, rulebook) = (ctx.args.require(&STAT)?, ctx.rulebook(&viewer.campaign)?);
    let (typed, mut all) = (value_of(&typed), IndexSet::new());
    for character in group.iter().take(limits::GROUP) {
        all.extend(with_actor(ctx, viewer, character, |actor| Ok(names(actor)))?);
    }
    if !all.iter().any(|name| text::same(name, typed)) {
        let listed = rulebook.game.feature(typed).filter(|listed| listed.test().is_some());
        all.extend(listed.map(|listed| listed.name.to_string()));
    }
    Ok(text::named("stat to test", typed, all, |name| name)?)
}

/// What one of a group tests: the ability that was named or, if they lack it, its plain stat.
pub fn share_of(actor: &Actor, name: &str) -> Result<Subject, Refusal> {
    let listed = actor.game().feature(name).filter(|_| !names(actor).iter().any(|own| own == name));
    actor.subject(listed.as_ref().and_then(Feature::test).unwrap_or(name))
}

/// What one of a group could use in their share of it.
pub fn usable_in_group(actor: &Actor, name: &str) -> Result<Vec<Situational>, Refusal> {
    Ok(actor.usable(Some(&share_of(actor, name)?)))
}

/// What the rules make of a check. Their refusal of one character needn't stop the rest of a group.
pub type Ruled = Result<NewCheck, Refusal>;

/// A check that has been made and not yet shown.
pub struct NewCheck {
    pub roll: NewRoll,
    pub checked: Checked,
}

/// One character's check, before its dice are drawn.
pub struct PendingCheck<'a> {
    pub viewer: &'a Viewer,
    pub character: &'a CharacterSummary,
    pub request: CheckRequest,
    pub visibility: Visibility,
}

impl PendingCheck<'_> {
    /// Rolls it, and pays its fate point if it takes one.
    pub fn make(self, ctx: &mut Context) -> Result<NewCheck> {
        let mut dice = faces_for(ctx, self.visibility);
        self.make_after(ctx, Vec::new(), &mut dice)
    }

    /// The same, with dice that first show these faces.
    fn make_after(self, ctx: &mut Context, faces: Vec<u32>, dice: &mut dyn Dice) -> Result<NewCheck> {
        let Self { viewer, character, request: CheckRequest { spend_fate, .. }, .. } = self;
        let owned = lookup::playing(viewer, character)?;
        let made = self.roll_and_pay(ctx, faces, dice)??;
        if spend_fate {
            fights::ration_fate(ctx, viewer, character.id)?;
            let (rulebook, told) = (ctx.rulebook(&viewer.campaign)?, Told::about(character));
            let writer = ChangeWriter::begin(ctx, viewer, ChangeKind::Account, told, "")?;
            writer.post(rulebook.terms(), owned, &Posting::new(TrackId::Fate, -1, "Spent on a roll"))?;
        }
        Ok(made)
    }

    /// Rolls it for one of a group, who share the request's dice and spend no fate.
    pub fn make_in_group(self, ctx: &Context, dice: &mut dyn Dice) -> Result<Ruled> {
        lookup::playing(self.viewer, self.character)?;
        match with_actor(ctx, self.viewer, self.character, |actor| Ok(share_of(actor, &self.request.stat)))? {
            Ok(share) => {
                let request = CheckRequest { stat: share.title, spend_fate: false, ..self.request };
                Self { request, ..self }.roll_and_pay(ctx, Vec::new(), dice)
            }
            Err(cause) => Ok(Err(cause)),
        }
    }

    fn roll_and_pay(self, ctx: &Context, faces: Vec<u32>, dice: &mut dyn Dice) -> Result<Ruled> {
        let (viewer, whose) = (self.viewer, (self.character, self.visibility));
        let mut made = match self.roll(ctx, faces, dice)? {
            Ok(made) => made,
            refused => return Ok(refused),
        };
        let prices = made.checked.result.aftermath.as_ref().map(|aftermath| aftermath.prices.clone());
        let bill = Bill { prices: prices.unwrap_or_default(), ..Bill::default() };
        Ok(aftermath::settle(ctx, viewer, whose, &mut made, bill)?.map(|()| made))
    }

    /// Changes nothing. Only the dice that follow `faces` count towards luck.
    fn roll(self, ctx: &Context, faces: Vec<u32>, dice: &mut dyn Dice) -> Result<Ruled> {
        let (campaign, rulebook) = (&self.viewer.campaign, ctx.rulebook(&self.viewer.campaign)?);
        let load = |id| lookup::load(ctx.db, self.viewer, id);
        let own = load(self.character.id)?;
        let other = self.request.against.as_ref().map(|(id, _)| load(*id)).transpose()?;
        let actor = rulebook.actor(campaign, &own)?;
        let rival = other.as_ref().map(|other| rulebook.actor(campaign, other)).transpose()?;
        Ok(self.between(&actor, rival.as_ref().zip(other.as_ref().map(|other| &other.listed)), faces, dice))
    }

    fn between(
        self,
        actor: &Actor,
        opposite: Option<(&Actor, &CharacterSummary)>,
        faces: Vec<u32>,
        dice: &mut dyn Dice,
    ) -> Ruled {
        let (Self { character, mut request, visibility, .. }, (rival, other)) = (self, opposite.unzip());
        let mut subject = actor.subject(&request.stat)?;
        request.stat.clone_from(&subject.title);
        request.using = used(actor, &subject, &request.using)?;
        subject.using.extend(request.using.iter().cloned());
        let score = rival.zip(request.against.as_mut()).map(|(rival, (_, stat))| -> Result<_, Refusal> {
            let usual = actor.sheet().opposed_by(&subject.stat).unwrap_or(&subject.stat);
            let typed = if stat.is_empty() { usual } else { stat.as_str() };
            let found = text::named("score to oppose with", typed, rival.sheet().values(), |(name, _)| name)?;
            stat.clone_from(&found.0);
            Ok(found)
        });
        let score = score.transpose()?;

        let mut fresh = Tally::new(dice);
        let mut dice = Replay::new(faces, &mut fresh);
        let against = opposite
            .zip(score.as_ref())
            .map(|((rival, other), (stat, score))| rival.opposing(&other.name, stat, *score, &mut dice));
        let CheckRequest { modifier, difficulty, off_hand, spend_fate, .. } = request;
        let effects = request.taken.iter().fold(Sum::default(), |sum, (name, add)| sum.plus_any(*add, name));
        let check =
            Check { effects, modifier, difficulty, off_hand, spend_fate, against, ..Check::default() };
        let scene = Scene { opponent: rival.map(Actor::features).unwrap_or_default(), ..Scene::default() };
        let checked = actor.check_in(&subject, check, scene, &mut dice)?;
        let faces = dice.into_faces();

        // A button would tell the table that an NPC has fate, and a blind roller can't judge whether to spend it.
        let may_choose = !spend_fate && !character.is_npc() && visibility != Visibility::Blind;
        request.faces = if may_choose && could_change(actor, &checked) { faces } else { Vec::new() };
        request.sequels.clear();
        let heading = Heading { title: &subject.title, label: &request.label };
        let has_npc = character.is_npc() || other.is_some_and(CharacterSummary::is_npc);
        let roll = NewRoll {
            summary: views::check::summary(heading, &checked.result),
            text: views::check::in_full(heading, &checked),
            brief: has_npc
                .then(|| views::check::in_brief(heading, other.map(|other| &*other.name), &checked.result)),
            luck: fresh.luck(),
            recipe: Recipe::Check(request),
        };
        Ok(NewCheck { roll, checked })
    }
}

/// The labels of what is being used, from the labels themselves or from a member's words.
fn used(actor: &Actor, subject: &Subject, given: &[String]) -> Result<Vec<String>, Refusal> {
    if given.is_empty() {
        return Ok(Vec::new());
    }
    let usable = actor.usable(Some(subject));
    if given.len() <= limits::USING && given.iter().all(|label| usable.iter().any(|one| one.label == *label))
    {
        return Ok(given.to_vec());
    }
    actor.read_using(&given.join(", "), &usable, &format!("a test of {}", subject.title))
}

fn could_change(actor: &Actor, Checked { result, rolls, .. }: &Checked) -> bool {
    if let Some(aftermath) = &result.aftermath {
        return rolls.is_empty() && !aftermath.sequels.is_empty();
    }
    let is_settled = matches!(
        result.outcome,
        TestOutcome::Passed(by) | TestOutcome::Failed(by)
            if matches!(by, Decider::Natural(_) | Decider::Critical | Decider::Automatic)
    );
    // Fate's own dice must come next, so none may have been drawn since the test's.
    !is_settled && rolls.is_empty() && actor.sheet().takes_fate() && actor.lost(TrackId::Fate) > 0
}

/// Makes a stored check again with the same dice, and a fate point or one of the rules' sequels. It can be done once.
pub fn spend_fate(
    ctx: &mut Context,
    viewer: &Viewer,
    character: &CharacterSummary,
    roll: &Roll,
    sequel: Option<Token>,
) -> Result<NewCheck> {
    let Recipe::Check(stored) = &roll.recipe else { return Err(stale().into()) };
    lookup::playing(viewer, character)?;
    let (rulebook, mut request) = (ctx.rulebook(&viewer.campaign)?, stored.clone());
    let (fate, mut faces) = (&rulebook.terms().fate, std::mem::take(&mut request.faces));
    let open = std::mem::take(&mut request.sequels);
    match (faces.is_empty(), sequel) {
        (true, None) => refuse!("That roll has had its {fate}. Nothing more was spent."),
        (true, Some(_)) => {
            refuse!("That roll has been changed already. Use the buttons on its latest result.")
        }
        (false, _) => {}
    }
    let attempt = |request| PendingCheck { viewer, character, request, visibility: roll.visibility };
    let again = attempt(request.clone()).roll(ctx, faces.clone(), &mut Middling)?;
    let Some(again) = again.ok().filter(|again| roll.text.starts_with(&*again.roll.text)) else {
        refuse!(
            "A sheet has changed since that roll, so it would no longer come out the same. No {fate} was spent."
        );
    };
    let mut dice = faces_for(ctx, roll.visibility);
    let made = if let Some(first) = again.checked.result.aftermath {
        let chosen = first
            .sequels
            .into_iter()
            .find(|one| sequel == Some(Token::of(&one.name)) && open.contains(&one.name));
        let chosen =
            chosen.ok_or_else(|| refusal!("That can't be done after this roll. Nothing was spent."))?;
        if chosen.rerolls {
            faces.truncate(faces.len().saturating_sub(first.own_dice));
        }
        let mut next = request.clone();
        next.taken.push((chosen.name.clone(), chosen.add));
        let mut made = attempt(next).roll(ctx, faces, &mut dice)??;
        let bill = Bill { prices: chosen.prices, refund: first.costs };
        aftermath::settle(ctx, viewer, (character, roll.visibility), &mut made, bill)??;
        made.roll.text = views::check::after_roll(&made.roll.text, &chosen.name, roll.number);
        made
    } else {
        let mut made = attempt(CheckRequest { spend_fate: true, ..request.clone() })
            .make_after(ctx, faces, &mut dice)?;
        made.roll.text = views::check::with_fate(&made.roll.text, fate, roll.number);
        made
    };
    rolls::set_recipe(ctx.db, roll.id, &Recipe::Check(request))?;
    Ok(made)
}
