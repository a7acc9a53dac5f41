//! Ability scores: bought or rolled, then changed by race.

use std::ops::RangeInclusive;

use itertools::join;
use strum::VariantArray;

use super::rules::{Class, Race, Rules, ScoreRules};
use super::settings::{BOUGHT, ROLLED, SCORES};
use super::stats::{Ability, Scores, figure, signed};
use crate::refusal::refuse;
use crate::rules::file::Named;
use crate::rules::procedure::{Allotment, Ask, Offered, Slot, Step, Transcript};
use crate::rules::{Method, Start};

pub fn generate(
    t: &mut Transcript,
    rules: &Rules,
    start: &Start,
    class: Named<Class>,
    race: Named<Race>,
) -> Step<Scores> {
    let changes = signed(&race.scores);
    let afterwards =
        if changes.is_empty() { changes.clone() } else { format!(" {} then has {changes}.", race.name) };
    let order = join(class.priorities.iter().take(3), ", then ");
    let governs = join(Ability::VARIANTS.iter().map(|ability| ability.governs()), "\n");
    let advice = format!("{} relies on {order}.{afterwards}\n{governs}", class.name);
    let values = if is_bought(t, &rules.scores, start)? {
        buy(t, &rules.scores, &class, &advice)?
    } else {
        roll(t, &rules.scores, &class, &advice)?
    };
    let mut scores = in_order(values);
    for (ability, score) in &mut scores {
        if let Some(change) = race.scores.get(ability) {
            *score = (*score + change).max(rules.scores.least.min(*score));
        }
    }
    if !changes.is_empty() {
        let altered = scores.iter().filter(|(ability, _)| race.scores.contains_key(ability));
        t.note(race.name, join(altered.map(|(ability, score)| format!("{ability} {score}")), ", "));
        t.mark(race.source);
    }
    Ok(scores)
}

pub fn slots(range: &RangeInclusive<i64>) -> Vec<Slot<'static>> {
    Ability::VARIANTS.iter().map(|ability| Slot::new(ability.name(), range.clone())).collect()
}

/// Six numbers, from Strength to Charisma.
pub fn in_order(values: Vec<i64>) -> Scores {
    Ability::VARIANTS.iter().copied().zip(values).collect()
}

/// Gives the first of `ranked` to the ability that the class needs most, and so on.
fn suited(class: &Class, ranked: &[i64]) -> Vec<i64> {
    let scores: Scores = class.priorities.iter().copied().zip(ranked.iter().copied()).collect();
    scores.into_values().collect()
}

fn is_bought(t: &mut Transcript, rules: &ScoreRules, start: &Start) -> Step<bool> {
    match (start.options.get(&SCORES).as_str(), start.method) {
        (ROLLED, Method::Points) => {
            refuse!(
                "This campaign rolls its ability scores. Use the guided method, or ask a GM to allow point buy."
            )
        }
        (ROLLED, _) => Ok(false),
        (BOUGHT, _) | (_, Method::Points) => Ok(true),
        _ => {
            let ask = Ask::new("score method", "Score method")
                .help("How do you want to get your six ability scores?");
            let methods = [
                Offered::new(true, "Point buy")
                    .explained(format!("Share out {} points. The book's advice.", rules.budget)),
                Offered::new(false, "Roll")
                    .explained(format!("Roll {} six times, and keep what comes.", rules.dice)),
            ];
            Ok(t.choose(&ask.prefer("Point buy").unlogged(), methods)?.value)
        }
    }
}

impl ScoreRules {
    /// `None` for a score that can't be bought.
    fn cost(&self, score: i64) -> Option<i64> {
        self.costs.get(usize::try_from(score - self.base).ok()?).copied()
    }

    /// `9 costs 1, 10 costs 2`, and so on.
    pub fn prices(&self) -> String {
        let prices = (self.base..).zip(&self.costs).skip(1);
        join(prices.map(|(score, cost)| format!("{score} costs {cost}")), ", ")
    }

    /// The suggested scores, best first, cut down or topped up to fit the budget.
    fn affordable(&self) -> [i64; 6] {
        let (mut ranked, mut left) = ([self.base; 6], self.budget);
        for aims in [self.suggested, [i64::MAX; 6]] {
            for _ in &self.costs {
                for (score, aim) in ranked.iter_mut().zip(aims) {
                    let step = self.cost(*score + 1).zip(self.cost(*score)).map(|(next, now)| next - now);
                    if let Some(step) = step.filter(|&step| *score < aim && step <= left) {
                        *score += 1;
                        left -= step;
                    }
                }
            }
        }
        ranked
    }
}

fn buy(t: &mut Transcript, rules: &ScoreRules, class: &Class, advice: &str) -> Step<Vec<i64>> {
    let help = format!(
        "Spend {} points. Scores start at {}; {}. {advice}",
        rules.budget,
        rules.base,
        rules.prices()
    );
    let allotment = Allotment {
        slots: &slots(&(rules.base..=rules.base + figure(rules.costs.len()) - 1)),
        unit: "point",
        budget: rules.budget,
        cost: &|_, score| rules.cost(score).unwrap_or_default(),
        exact: false,
        start: &[rules.base; 6],
        suggested: &suited(class, &rules.affordable()),
        shuffles: 4,
        stride: 3,
    };
    t.allot(&Ask::new("buy scores", "Ability scores").help(help), &allotment)
}

fn roll(t: &mut Transcript, rules: &ScoreRules, class: &Class, advice: &str) -> Step<Vec<i64>> {
    let best_first = |mut values: Vec<i64>| {
        values.sort_unstable_by(|one, other| other.cmp(one));
        values
    };
    let rolls = (1..=6).map(|number| t.roll("score", &format!("Roll {number}"), &rules.dice));
    let rolled = best_first(rolls.collect::<Step<_>>()?);
    let shown = join(&rolled, " ");
    let ask = Ask::new("assign scores", "Ability scores")
        .help(format!("Give each ability one of {shown}. {advice}"));
    t.scores(&ask, &slots(&(i64::MIN..=i64::MAX)), (&suited(class, &rolled), true), |given| {
        if best_first(given.to_vec()) != rolled {
            refuse!("Use each of your rolls once: {shown}.");
        }
        Ok(())
    })
}
