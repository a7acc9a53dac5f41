//! Taking one of a file's choices: picking from a list, rolling on a table, or picking stats and abilities.

use itertools::Itertools;

use super::growth::Growth;
use super::index::{Among, Kind, Target};
use super::rules::{Choice, Stage, Trait};
use super::topics;
use crate::dice::Formula;
use crate::limits::rules::CHOICES;
use crate::refusal::refuse;
use crate::rules::file::{Named, Source};
use crate::rules::procedure::{Ask, LazyChoice, Step, Transcript};
use crate::text;

fn key(name: &str) -> String {
    format!("choice {}", text::fold(name))
}

/// Picks among stats, abilities and goods.
struct Picking<'p> {
    name: &'p str,
    among: &'p Among,
    pick: Option<&'p Formula>,
    fewest: Option<usize>,
    each: Option<&'p Formula>,
    most: Option<i64>,
}

impl<'r> Growth<'_, 'r> {
    pub fn take(&mut self, t: &mut Transcript, choice: Named<'r, Choice>) -> Step<()> {
        self.keep_to_budget()?;
        if !self.open.scope().meets(choice.needs.as_ref()) {
            return Ok(());
        }
        let (name, choice) = (choice.name, choice.entry);
        let ask = Ask::new(key(name), name).help(&choice.text);
        let ask = if choice.fewest == Some(0) && !t.is_automatic() { ask.suggest_nothing() } else { ask };
        let is_paper = self.stage == Stage::Entered;
        match choice {
            Choice { write, .. } if !write.is_empty() => self.open.write(t, ask, choice),
            Choice { among, .. } if among.is_empty() => self.take_outcomes(t, &ask, name, choice),
            Choice { points: Some(points), .. } if !is_paper => self.share_out(t, &ask, choice, points),
            Choice { array, .. } if !array.is_empty() && !is_paper => self.hand_out(t, name, choice),
            Choice { points, array, .. } if points.is_some() || !array.is_empty() => Ok(()),
            Choice { swap: true, .. } => self.swap(t, &ask, choice),
            Choice { drop: true, .. } => self.give_up(t, &ask, choice),
            Choice { targets: among, pick, fewest, each, most, .. } => {
                let (pick, each) = (pick.as_ref(), each.as_ref());
                self.pick_among(t, &ask, &Picking { name, among, pick, fewest: *fewest, each, most: *most })
            }
        }
    }

    /// The picks that come with a trait.
    pub fn follow_up(&mut self, t: &mut Transcript, gift: Named<Trait>) -> Step<()> {
        if gift.among.is_empty() {
            return Ok(());
        }
        let (name, pick, each) = (gift.name, gift.pick.as_ref(), gift.each.as_ref());
        let ask = Ask::new(format!("trait {}", text::fold(name)), format!("{name}'s picks"));
        let help = each.map_or_else(
            || "Each skill that you pick is favoured.".into(),
            |each| format!("Each gains {each}."),
        );
        let has_stats = gift.targets.listed.iter().any(|target| target.stat().is_some());
        let picking = Picking { name, among: &gift.targets, pick, fewest: None, each, most: None };
        self.pick_among(t, &if has_stats { ask.help(help) } else { ask }, &picking)
    }

    fn count(&self, pick: Option<&Formula>) -> Step<usize> {
        let count = pick.map_or(Ok(1), |pick| self.open.scope().number(pick))?;
        Ok(usize::try_from(count).unwrap_or(0).min(CHOICES))
    }

    fn take_outcomes(&mut self, t: &mut Transcript, ask: &Ask, name: &str, choice: &'r Choice) -> Step<()> {
        let (rules, count, is_paper) =
            (self.rules, self.count(choice.pick.as_ref())?, self.stage == Stage::Entered);
        let held = self.open.sheet.choices.get(name).cloned().unwrap_or_default();
        let mut outcomes = Vec::new();
        if let Some(table) = choice.table.as_ref().filter(|_| !is_paper) {
            for _ in 0..count {
                let outcome = t.roll_on(key(name), name, table)?;
                // The file is this game's book, so nothing in it is marked as a house rule.
                t.mark(Source::Book);
                if outcomes.contains(&outcome) || held.iter().any(|own| own == outcome) {
                    t.remark("already held");
                } else {
                    outcomes.push(outcome);
                }
            }
        } else {
            let detail =
                |name: &&str| rules.traits.get(name).map(|gift| topics::gifts(&gift)).unwrap_or_default();
            let has_needs = !is_paper && rules.traits.iter().any(|gift| gift.needs.is_some());
            let is_open = |name: &&str| {
                let needs = || rules.traits.get(name).and_then(|gift| gift.entry.needs.as_ref());
                held.iter().all(|own| own != name) && (!has_needs || self.open.scope().meets(needs()))
            };
            let offered = choice.outcomes().filter(is_open).map(|name| LazyChoice {
                value: name,
                name,
                detail: &detail,
            });
            // A paper character may have fewer picks than the rules give.
            let fewest = choice.fewest.unwrap_or(count).min(if is_paper { 1 } else { count });
            outcomes.extend(t.choose_many(ask, offered, fewest..=count)?.into_iter().map(|pick| pick.value));
        }
        if outcomes.is_empty() {
            return Ok(());
        }
        let is_change = choice.replaces && !held.is_empty();
        let kept = held.into_iter().filter(|_| !choice.replaces);
        self.open
            .change()
            .choices
            .insert(name.into(), kept.chain(outcomes.iter().map(|&one| one.into())).collect());
        outcomes
            .into_iter()
            .filter_map(|name| rules.traits.get(name))
            .try_for_each(|gift| self.take_trait(t, gift, is_change))
    }

    /// What a list comes to for this character.
    pub fn targets(&self, among: &Among) -> Vec<Target> {
        let favoured = among.favoured.then(|| self.open.favoured()).into_iter().flatten().copied();
        let more = favoured.filter(|target| !among.listed.contains(target)).sorted();
        self.open.spent.add(among.listed.len());
        among.listed.iter().copied().chain(more).collect()
    }

    pub fn choose(
        &self,
        t: &mut Transcript,
        ask: &Ask,
        targets: impl IntoIterator<Item = Target>,
        count: std::ops::RangeInclusive<usize>,
    ) -> Step<Vec<Target>> {
        let (index, detail) = (&self.rules.index, |target: &Target| topics::detail(self.open, *target));
        let offered =
            targets.into_iter().map(|value| LazyChoice { value, name: index.name(value), detail: &detail });
        Ok(t.choose_many(ask, offered, count)?.into_iter().map(|pick| pick.value).collect())
    }

    fn is_open(&self, target: Target, picking: &Picking) -> bool {
        let (open, is_paper) = (&*self.open, self.stage == Stage::Entered);
        match target {
            Target::Stat(_) if picking.each.is_none() => !open.favoured().contains(&target),
            Target::Stat(place) => {
                let most = open.most(place).min(picking.most.unwrap_or(i64::MAX));
                !is_paper && open.rating(place).unwrap_or(0) < most
            }
            Target::Ability(_) => {
                self.rules.abilities.get_exactly(self.rules.index.name(target)).is_some_and(|one| {
                    open.has_room_for(one)
                        && (is_paper || open.unmet(target, &self.rules.sale(&one).needs).is_none())
                })
            }
            Target::Ware(_) => !is_paper,
        }
    }

    fn pick_among(&mut self, t: &mut Transcript, ask: &Ask, picking: &Picking) -> Step<()> {
        let count = self.count(picking.pick)?;
        let fewest =
            if self.stage == Stage::Entered { 0 } else { picking.fewest.unwrap_or(count).min(count) };
        let open = self.targets(picking.among).into_iter().filter(|&target| self.is_open(target, picking));
        let open: Vec<_> = open.collect();
        for target in self.choose(t, ask, open, fewest..=count)? {
            let name = self.rules.index.name(target);
            match (target, picking.each) {
                (Target::Stat(place), Some(each)) => {
                    let gain = self.roll(t, format!("each {}", text::fold(picking.name)), name, each)?;
                    let room = picking.most.zip(self.open.rating(place)).map(|(most, now)| most - now);
                    self.raise(place, gain.min(room.unwrap_or(gain)));
                }
                (Target::Stat(_), None) => self.open.change().favoured.push(name.into()),
                (Target::Ability(_), _) => self.learn(t, name)?,
                (Target::Ware(_), _) => self.carry(&[name.into()]),
            }
        }
        Ok(())
    }

    fn swap(&mut self, t: &mut Transcript, ask: &Ask, choice: &Choice) -> Step<()> {
        let stats = self.targets(&choice.targets).into_iter().filter(|target| target.stat().is_some());
        let picked = self.choose(t, ask, stats, 2..=2)?.into_iter().filter_map(Target::stat);
        let rated = picked.filter_map(|place| Some((self.open.stat(place), self.open.rating(place)?)));
        let Some(((one, first), (other, second))) = rated.collect_tuple() else { return Ok(()) };
        if first == second || [one, other].iter().any(|stat| stat.kind == Kind::Derived) {
            refuse!("{} and {} have nothing to exchange. Go back, or cancel this.", one.name, other.name);
        }
        for (stat, from, to) in [(one, first, second), (other, second, first)] {
            self.open.change().shift(stat, to - from);
            t.note(&stat.name, format!("{from} → {to}"));
        }
        Ok(())
    }

    fn give_up(&mut self, t: &mut Transcript, ask: &Ask, choice: &Choice) -> Step<()> {
        let (index, count) = (&self.rules.index, self.count(choice.pick.as_ref())?);
        let held = self.targets(&choice.targets).into_iter();
        let held: Vec<_> = held.filter(|&target| self.open.sheet.times(index.name(target)) > 0).collect();
        for target in self.choose(t, ask, held, choice.fewest.unwrap_or(count).min(count)..=count)? {
            let abilities = &mut self.open.change().abilities;
            if let Some(place) = abilities.iter().rposition(|own| own == index.name(target)) {
                abilities.remove(place);
            }
        }
        Ok(())
    }
}
