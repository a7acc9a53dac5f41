//! Sharing out among attributes and skills: points to spend, or an array of scores to hand out.

use itertools::{Itertools, join};

use super::growth::Growth;
use super::index::{Kind, Target};
use super::rules::{Choice, SCORE};
use crate::dice::{Dice, Fair, Formula};
use crate::limits::rules::{POINTS, SPAN};
use crate::refusal::refuse;
use crate::rules::procedure::{Allotment, Ask, Slot, Step, Transcript, any_of};
use crate::text;

/// What each stat would cost at each rating.
struct Prices {
    /// The running total of the choice's `cost` at each rating from `lowest` up. Empty where each costs 1.
    totals: Vec<i64>,
    lowest: i64,
    /// For each slot, where it starts and how many times over it costs.
    slots: Vec<(i64, i64)>,
}

impl Prices {
    fn of(&self, slot: usize, rating: i64) -> i64 {
        let total = |rating: i64| {
            let place = usize::try_from(rating - self.lowest).ok();
            place.and_then(|place| self.totals.get(place)).copied().unwrap_or(rating)
        };
        self.slots.get(slot).map_or(0, |&(start, times)| (total(rating) - total(start)) * times)
    }

    /// A legal spread, made by raising one slot at random after another until nothing more can be afforded.
    fn spread(&self, slots: &[Slot], mut left: i64, stride: i64, dice: &mut dyn Dice) -> Vec<i64> {
        let mut ratings: Vec<_> = self.slots.iter().map(|&(start, _)| start).collect();
        let mut open: Vec<_> = (0..slots.len()).collect();
        while left > 0
            && let Some(&slot) = any_of(dice, &open)
        {
            let now = ratings[slot];
            let price = |rating| self.of(slot, rating) - self.of(slot, now);
            let furthest = (now + stride).min(*slots[slot].range.end());
            match (now + 1..=furthest).rev().find(|&rating| price(rating) <= left) {
                Some(rating) => (left, ratings[slot]) = (left - price(rating), rating),
                None => open.retain(|&other| other != slot),
            }
        }
        ratings
    }
}

impl Growth<'_, '_> {
    fn places(&self, choice: &Choice) -> Vec<usize> {
        self.targets(&choice.targets).into_iter().filter_map(Target::stat).collect()
    }

    /// Gives an attribute its first score, on top of what earlier steps added to it. A skill gains the score instead.
    fn assign(&mut self, place: usize, score: i64) {
        let is_replaced = self.open.stat(place).kind == Kind::Attribute && !self.unassigned.contains(&place);
        self.unassigned.retain(|&other| other != place);
        self.raise(place, if is_replaced { score - self.open.score(place).unwrap_or(0) } else { score });
    }

    /// Asks who gets each score, from the highest down.
    pub fn hand_out(&mut self, t: &mut Transcript, name: &str, choice: &Choice) -> Step<()> {
        let key = format!("array {}", text::fold(name));
        let scores = choice.array.iter().map(|score| self.roll(t, key.clone(), name, score));
        let scores: Vec<_> = scores.collect::<Step<Vec<_>>>()?.into_iter().sorted().rev().collect();
        let help = format!("{} The scores are {}.", choice.text, join(&scores, ", "));
        let mut left: Vec<_> = self.places(choice).into_iter().map(Target::Stat).collect();
        for (count, &score) in scores.iter().dedup_with_count() {
            let ask = Ask::new(format!("{key} score"), format!("{name} at {score}")).help(help.trim_start());
            let picked = if left.len() <= count {
                t.note(
                    format!("{name} at {score}"),
                    join(left.iter().map(|&one| self.rules.index.name(one)), ", "),
                );
                left.clone()
            } else {
                self.choose(t, &ask, left.iter().copied(), count..=count)?
            };
            left.retain(|target| !picked.contains(target));
            picked.into_iter().filter_map(Target::stat).for_each(|place| self.assign(place, score));
        }
        Ok(())
    }

    pub fn share_out(
        &mut self,
        t: &mut Transcript,
        ask: &Ask,
        choice: &Choice,
        points: &Formula,
    ) -> Step<()> {
        let (places, budget) = (self.places(choice), self.roll(t, "points".into(), "Points", points)?);
        if budget > POINTS {
            refuse!("{points} came to {budget} points, and the limit is {POINTS}.");
        }
        let assigned = |place| choice.start.filter(|_| self.open.stat(place).kind == Kind::Attribute);
        let assigned: Vec<_> = places.iter().map(|&place| assigned(place)).collect();
        let start = places.iter().zip(&assigned);
        let start: Vec<_> =
            start.map(|(&place, given)| given.or_else(|| self.open.rating(place)).unwrap_or(0)).collect();
        let slot = |(&place, &start): (&usize, &i64)| {
            let (rule, open) = (self.open.stat(place), &*self.open);
            let least =
                choice.least.map_or(start, |least| open.within(place, least).clamp(start - SPAN, start));
            let most = open.most(place).min(choice.most.unwrap_or(i64::MAX)).clamp(start, start + SPAN);
            Slot::new(rule.name.as_str(), least..=most)
        };
        let slots: Vec<_> = places.iter().zip(&start).map(slot).collect();
        if slots.is_empty() || (budget <= 0 && choice.least.is_none()) {
            return Ok(());
        }
        let prices = self.prices(choice, &slots, &start)?;
        let widest = slots.iter().map(|slot| slot.range.end() - slot.range.start()).max().unwrap_or(0);
        let stride = if widest > 25 && budget > 25 { 10 } else { 1 };
        // A suggestion that is shown must be the same each time that it is.
        let suggested = if t.is_automatic() {
            prices.spread(&slots, budget, stride, t.chance())
        } else {
            prices.spread(
                &slots,
                budget,
                stride,
                &mut Fair::seeded(start.iter().sum::<i64>().unsigned_abs(), 0),
            )
        };
        self.open.spent.add(slots.len() + usize::try_from(budget).unwrap_or(0));
        let allotment = Allotment {
            slots: &slots,
            unit: "point",
            budget: budget.max(0),
            cost: &|slot, rating| prices.of(slot, rating),
            exact: false,
            start: &start,
            suggested: &suggested,
            shuffles: 0,
            stride,
        };
        for (slot, rating) in t.allot(ask, &allotment)?.into_iter().enumerate() {
            let (place, rule) = (places[slot], self.open.stat(places[slot]));
            match assigned[slot] {
                Some(_) => self.assign(place, rating),
                None if rating != start[slot] => self.open.change().shift(rule, rating - start[slot]),
                None => {}
            }
        }
        Ok(())
    }

    fn prices(&self, choice: &Choice, slots: &[Slot], start: &[i64]) -> Step<Prices> {
        let times = |slot: &Slot| choice.dearer.get(&*slot.name).copied().unwrap_or(1);
        let lowest = slots.iter().map(|slot| *slot.range.start()).min().unwrap_or(0);
        let highest = slots.iter().map(|slot| *slot.range.end()).max().unwrap_or(0);
        let mut totals = Vec::new();
        if let Some(cost) = &choice.cost {
            for rating in lowest..=highest {
                self.open.spent.add(1);
                self.keep_to_budget()?;
                // A step that cost nothing would have no end.
                let step = self.open.scope().with(&[(SCORE, rating)]).number(cost)?.max(1);
                totals.push(totals.last().map_or(0, |total| total + step));
            }
        }
        Ok(Prices { totals, lowest, slots: start.iter().copied().zip(slots.iter().map(times)).collect() })
    }
}
