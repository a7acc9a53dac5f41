//! Doing a manoeuvre: a power, first aid, aiming and the like.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use smol_str::SmolStr;

use super::attack::Effort;
use super::battle::{Battle, Flow, Seat, actor_in};
use super::clash::Damage;
use super::events::{Event, State, Trial};
use super::wounds::Blow;
use crate::dice::{Formula, Middling};
use crate::refusal::{Refusal, refusal, refuse};
use crate::rules::{
    ActiveCondition, Actor, Aim, Armed, DiceRoll, Ending, FATE, Feature, Figure, Health, Manoeuvre, Occasion,
    Scene, SeatId, Subject, Sum,
};

/// A manoeuvre, as someone asks to do it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Deed {
    pub name: SmolStr,
    pub target: Option<SeatId>,
    pub modifier: i64,
    pub using: Vec<String>,
}

impl<'a> Actor<'a> {
    /// Every manoeuvre that they have, whether or not it can be done now.
    pub fn manoeuvres(&self) -> impl Iterator<Item = (&Feature<'a>, &'a Manoeuvre)> {
        self.features().iter().filter_map(|feature| Some((feature, feature.rule.action()?)))
    }

    /// Their manoeuvre of this name. It is refused if they can't do it now, with this weapon in hand.
    pub fn manoeuvre(&self, name: &str, armed: Option<&Armed>) -> Result<(&str, &'a Manoeuvre), Refusal> {
        let found = self.manoeuvres().find(|(feature, _)| feature.name == name);
        let (feature, manoeuvre) = found.ok_or_else(|| refusal!("This character doesn't have {name}."))?;
        let facts: SmallVec<[_; 8]> = armed.into_iter().flat_map(Armed::facts).collect();
        if !manoeuvre.only.are_all_in(&facts) {
            refuse!(
                "{name} needs a weapon in hand that is {}.",
                itertools::join(manoeuvre.only.iter(), " and ")
            );
        }
        if let Some((value, least)) = manoeuvre.needs.iter().find(|&need| !self.meets([need])) {
            refuse!("{name} needs {value} {least}.");
        }
        if let Some(item) = manoeuvre.uses.as_ref().filter(|item| self.carried(item) == 0) {
            refuse!("{name} uses up a {item}, and the gear has none.");
        }
        let forbids = |held: &&ActiveCondition| held.rule.is_some_and(|rule| rule.forbids.has(name));
        let is_in_force = |taken: &&String| {
            self.is(taken)
                && self
                    .common()
                    .conditions
                    .get(taken)
                    .is_some_and(|rule| rule.until == Ending::Attack && !rule.stacks)
        };
        if let Some(taken) = manoeuvre.takes.as_ref().filter(is_in_force).filter(|_| !manoeuvre.is_attack()) {
            refuse!("This character is {taken} already, and more of it adds nothing.");
        }
        if let Some(condition) = self.conditions().iter().find(forbids) {
            refuse!("{} rules out {name}.", condition.name);
        }
        for (track, &amount) in &manoeuvre.costs {
            self.ensure_payable(track, amount)?;
        }
        Ok((&feature.name, manoeuvre))
    }

    /// Whether the manoeuvre only treats wounds and conditions, and they have none for it to treat.
    ///
    /// It goes by what the table sees of anyone, so a refusal tells nothing of a foe's figures.
    fn has_no_use_for(&self, manoeuvre: &Manoeuvre) -> bool {
        let Manoeuvre { heals, ends, gives, takes, damage, special, .. } = manoeuvre;
        let treats = heals.is_some() || (manoeuvre.aim == Aim::Ally && !ends.is_empty());
        let does_more = gives.as_deref().is_some_and(|given| Some(given) != self.combat().stable())
            || takes.is_some()
            || damage.is_some()
            || special.is_some();
        // With no hit points on the sheet, only the table knows who is hurt.
        let is_unhurt = self.unhurt().is_some() && State::of(self) == State::Unhurt;
        treats && !does_more && is_unhurt && !ends.iter().any(|condition| self.is(condition))
    }
}

impl Battle<'_, '_> {
    pub(super) fn ensure_able(&self, who: SeatId) -> Result<(), Refusal> {
        self.actor(who)?;
        if !self.seat(who).is_some_and(Seat::can_act) {
            refuse!("That character is in no state to act.");
        }
        Ok(())
    }

    /// Takes actions from the turn. Any that it has no room for come off the next.
    pub(super) fn spend(&mut self, who: SeatId, actions: i64, effort: Effort) -> Result<(), Refusal> {
        self.ensure_able(who)?;
        let actor = self.actor_mut(who)?;
        if effort == Effort::Turn {
            if actions > 0 && actor.actions_left() == 0 {
                refuse!("There are no actions left in this turn.");
            }
            actor.exertion.spent += actions;
        }
        Ok(())
    }

    pub fn perform(&mut self, who: SeatId, deed: &Deed, effort: Effort) -> Flow {
        let actor = self.actor(who)?.clone();
        let (name, manoeuvre) = actor.manoeuvre(&deed.name, actor.in_hand())?;
        if manoeuvre.is_attack() {
            refuse!("{name} is a way of attacking. Give it as the mode of /attack.");
        }
        let targets = self.targets(who, name, manoeuvre, deed.target)?;
        if let [patient] = targets[..]
            && self.actor(patient)?.has_no_use_for(manoeuvre)
        {
            refuse!("That character is unhurt, so {name} has nothing to mend.");
        }
        self.spend(who, manoeuvre.cost(), effort)?;
        if manoeuvre.costs.get(FATE).is_some_and(|&amount| amount < 0) {
            self.ration_fate(who)?;
        }
        let named = deed.target.filter(|_| matches!(manoeuvre.aim, Aim::Ally | Aim::Foe));
        self.events.push(Event::Did { who, what: name.into(), to: named });
        let doer = self.actor_mut(who)?;
        doer.used_up.extend(manoeuvre.uses.as_deref().map(SmolStr::new));
        doer.exertion.pool = manoeuvre.pool.or(doer.exertion.pool);

        let trial =
            manoeuvre.test.as_ref().map(|stat| self.make_test(who, deed, manoeuvre, stat)).transpose()?;
        let result = trial.as_ref().and_then(|trial| trial.result.as_ref());
        let (margin, is_fumble) = result.map_or((0, false), |result| (result.margin(), result.is_fumble()));
        let passed = trial.as_ref().is_none_or(|trial| trial.passed);
        self.events.extend(trial.map(|trial| Event::Test(trial.into())));
        let endings: &[_] =
            if manoeuvre.is_power() { &[Ending::Action, Ending::Power] } else { &[Ending::Action] };
        self.actor_mut(who)?.shed_at(endings);
        for (track, &amount) in manoeuvre.costs.iter().chain(manoeuvre.fumble.iter().filter(|_| is_fumble)) {
            let now = self.actor_mut(who)?.pay(track, amount);
            self.events.extend(now.map(|track| Event::Paid { who, amount, track: track.into() }));
        }
        if !passed {
            return Ok(());
        }

        let rounds = manoeuvre.rounds.as_ref().map(|formula| self.roll_rounds(formula)).transpose()?;
        if let Some(condition) = &manoeuvre.takes {
            self.give(who, condition, rounds)?;
        }
        for target in targets {
            self.affect([who, target], name, manoeuvre, rounds, margin)?;
        }
        self.tell_the_rest(&actor, who, name, manoeuvre, rounds)
    }

    fn targets(
        &self,
        who: SeatId,
        name: &str,
        manoeuvre: &Manoeuvre,
        named: Option<SeatId>,
    ) -> Result<SmallVec<[SeatId; 4]>, Refusal> {
        match (manoeuvre.aim, named) {
            (Aim::Oneself, _) | (Aim::Ally, None) => Ok([who].into_iter().collect()),
            (Aim::Allies, _) => Ok(self.around(who, i64::MAX).into_iter().skip(1).collect()),
            (Aim::Ally, Some(ally)) if self.actor(ally)?.health() == Health::Dead => {
                refuse!("{name} can't help the dead.")
            }
            (Aim::Ally, Some(ally)) => Ok([ally].into_iter().collect()),
            (Aim::Foe, Some(foe)) if !self.seat(foe).is_some_and(Seat::is_standing) => {
                refuse!("That target is down already.")
            }
            (Aim::Foe, Some(foe)) => self.actor(foe).map(|_| self.around(foe, manoeuvre.area)),
            (Aim::Foe, None) if manoeuvre.difficulty.as_ref().is_some_and(|one| !one.names().is_empty()) => {
                refuse!("{name} needs a target, since its Difficulty is theirs.")
            }
            // Aimed at something that has no sheet, it is rolled for the GM to apply.
            (Aim::Foe, None) => Ok(SmallVec::new()),
        }
    }

    /// Rolls the doer's own test.
    fn make_test(
        &mut self,
        who: SeatId,
        deed: &Deed,
        manoeuvre: &Manoeuvre,
        stat: &str,
    ) -> Result<Trial, Refusal> {
        let (actor, target) =
            (actor_in(&self.seats, who)?, actor_in(&self.seats, deed.target.unwrap_or(who))?);
        let passing = [(deed.name.as_str(), &manoeuvre.effects[..])];
        let figures = manoeuvre.is_power().then_some(Figure::Powers).into_iter().collect();
        let occasion = Occasion { figures, using: &deed.using, ..Occasion::default() };
        let scene = Scene { occasion, opponent: target.features(), passing: &passing };

        let is_waived = manoeuvre.waived_by.as_ref().is_some_and(|waiver| deed.using.contains(waiver));
        let formula = manoeuvre.difficulty.as_ref().filter(|_| !is_waived);
        let listed = formula.map(|formula| formula.roll(&mut Middling, target)).transpose()?;
        let difficulty = listed.map(|listed| listed.total() + actor.figure(scene.about(Figure::Difficulty)));
        let is_veiled = target.is_npc && formula.is_some_and(|formula| !formula.names().is_empty());

        let using = deed.using.iter().cloned().chain([deed.name.to_string()]).collect();
        let subject = Subject { using, ..Subject::plain(stat) };
        let checked = actor.forced_test(&subject, (difficulty, deed.modifier), scene, self.dice.of(actor))?;
        Ok(Trial { is_veiled, is_seen: true, ..Trial::new(who, "", checked.result) })
    }

    /// Whether the target passes the test that spares them, if the manoeuvre allows one.
    pub(super) fn resists(
        &mut self,
        who: SeatId,
        name: &str,
        manoeuvre: &Manoeuvre,
    ) -> Result<bool, Refusal> {
        let Some(stat) = &manoeuvre.resist else { return Ok(false) };
        let scene = if manoeuvre.is_power() { Figure::Resistance.into() } else { Scene::default() };
        let passed = self.test_with(who, &format!("Resisting {name}"), |actor, dice| {
            actor.forced_test(&Subject::plain(stat), (manoeuvre.resist_difficulty, 0), scene, dice)
        })?;
        if let Some(Event::Test(trial)) = self.events.last_mut() {
            trial.is_seen = true;
        }
        Ok(passed)
    }

    /// Does to one target all that the manoeuvre does, unless they resist it.
    fn affect(
        &mut self,
        [who, to]: [SeatId; 2],
        name: &str,
        manoeuvre: &Manoeuvre,
        rounds: Option<u32>,
        margin: i64,
    ) -> Flow {
        if manoeuvre.is_power() && self.actor(to)?.figure(Figure::PowerImmunity) > 0 {
            self.events.push(Event::Unaffected { who: to });
            return Ok(());
        }
        if self.resists(to, name, manoeuvre)? {
            return Ok(());
        }
        if let Some(formula) = &manoeuvre.damage {
            let facts: SmallVec<[_; 4]> = manoeuvre.deals.iter().collect();
            self.deal(Some(who), to, Blow { facts: &facts, ..Blow::default() }, &|seats, dice| {
                Ok(Damage::of(Sum::of_dice(DiceRoll::settled(formula, dice, actor_in(seats, who)?)?)))
            })?;
        }
        self.watching(to, |battle| {
            if let Some(formula) = &manoeuvre.heals {
                let healer = actor_in(&battle.seats, who)?;
                let dice = battle.dice.of(healer);
                let sum = Sum::of_dice(DiceRoll::settled(formula, dice, healer)?)
                    .and(&healer.modifiers(&Figure::Healing.into(), dice));
                let shown = (!healer.is_npc && formula.as_number().is_none()).then(|| sum.clone());
                battle.mend(to, sum.total().max(0), None, shown)?;
            }
            let over = battle.actor_mut(to)?.shed(|held| manoeuvre.ends.has(&held.name));
            battle.note_ended(to, over);
            if let Some(condition) = manoeuvre
                .gives
                .as_ref()
                .filter(|_| battle.actor(to).is_ok_and(|one| one.health() != Health::Dead))
            {
                battle.give(to, condition, rounds)?;
            }
            Ok(())
        })?;
        let combat = self.actor(who)?.combat();
        manoeuvre.special.map_or(Ok(()), |special| combat.special(self, special, [who, to], margin))
    }

    /// Notes whatever the bot can't apply.
    fn tell_the_rest(
        &mut self,
        actor: &Actor,
        who: SeatId,
        name: &str,
        manoeuvre: &Manoeuvre,
        rounds: Option<u32>,
    ) -> Flow {
        let since = || self.events.iter().rev().take_while(|event| !matches!(event, Event::Did { .. }));
        let did_anything = since().any(|event| !matches!(event, Event::Test(_) | Event::Paid { .. }));
        let resistances = || {
            since()
                .filter_map(|event| if let Event::Test(trial) = event { Some(trial) } else { None })
                .filter(|trial| trial.who != who)
        };
        if resistances().next().is_some() && resistances().all(|trial| trial.passed) && !did_anything {
            return Ok(());
        }
        if !did_anything {
            let feature = actor.features().iter().find(|feature| feature.name == name);
            self.events.extend(feature.map(|feature| Event::Note { who, text: feature.rule.text().into() }));
            self.events.extend(rounds.map(|rounds| Event::Lasts { rounds }));
        }
        let unaimed = manoeuvre.damage.iter().filter(|_| !did_anything).map(|formula| (formula, "damage"));
        for (formula, of) in
            manoeuvre.effects.iter().filter_map(|one| Some((one.rolls.as_ref()?, &*one.of))).chain(unaimed)
        {
            self.roll_for_the_gm(actor, who, formula, of)?;
        }
        Ok(())
    }

    /// Rolls for something that a GM must apply, such as how far a foe is thrown.
    fn roll_for_the_gm(&mut self, actor: &Actor, who: SeatId, formula: &Formula, of: &str) -> Flow {
        let roll = DiceRoll::settled(formula, self.dice.of(actor), actor)?;
        // The table sees no note of a foe's, and would read their values off this roll.
        self.events.push(if actor.is_npc && !formula.names().is_empty() {
            Event::Note { who, text: format!("{} {of}", roll.total()) }
        } else {
            Event::Rolled { roll, of: of.into() }
        });
        Ok(())
    }
}
