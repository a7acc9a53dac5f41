//! Making one of a file's named tests, alone or against an opponent.

use std::cmp::Ordering;

use super::index::Stat;
use super::rules::{Costs, DIFFICULTY, Opposition, Outcome, Rules, SCORE, TestOption, TestRule};
use super::scope::{Scope, amounts};
use super::sheet::{Character, CustomSheet};
use crate::dice::{Dice, Formula, Names, TestRoll};
use crate::refusal::{Refusal, refusal, refuse};
use crate::rules::file::Named;
use crate::rules::{
    Aftermath, Against, Attempt, Check, Graded, NamedRoll, Opponent, Sequel, SheetContext, Situational, Sum,
    Term, TestOutcome, TestResult,
};
use crate::{limits, text};

/// What a test calls all that was added to the stat. `score` includes it.
pub const MODIFIER: &str = "modifier";

/// One side's roll of a test.
struct Side<'r> {
    test: Named<'r, TestRule>,
    score: Sum,
    roll: TestRoll,
}

impl<'r> Side<'r> {
    fn place(&self) -> Option<usize> {
        self.roll.outcome.as_ref().map(|judged| judged.index)
    }

    fn outcome(&self) -> Option<&'r Outcome> {
        self.test.entry.outcomes.get(self.place()?)
    }

    fn attempt(&self) -> Attempt {
        let (score, total) = (self.score.clone(), self.roll.total);
        let chances = self.roll.steps.iter().filter(|step| step.dice.is_none() && step.name != "total");
        let chances =
            chances.filter(|step| step.value != score.total()).map(|step| (step.name.clone(), step.value));
        let rolls = self.roll.steps.iter().filter_map(|step| step.dice.clone()).collect();
        Attempt::Named(Box::new(NamedRoll { steps: chances.collect(), score, rolls, total }))
    }

    fn graded(&self) -> TestOutcome {
        let Some((judged, rule)) = self.roll.outcome.as_ref().zip(self.outcome()) else {
            return TestOutcome::Total { enough_for: None };
        };
        TestOutcome::Graded(Box::new(Graded {
            name: judged.name.clone(),
            says: judged.says.clone().unwrap_or_default(),
            passed: self.test.outcomes.iter().any(|one| one.success).then_some(judged.success),
            is_fumble: rule.fumble,
            degree: self.test.degree(self.place()),
        }))
    }

    /// The better outcome wins, and of two like successes the higher total.
    fn against(&self, other: &Self) -> TestOutcome {
        let [ours, theirs] = [self, other].map(|side| (side.test.degree(side.place()), side.roll.total));
        let are_judged = self.outcome().is_some() && other.outcome().is_some();
        let order =
            if are_judged && (ours.0, theirs.0) == (0, 0) { Ordering::Equal } else { ours.cmp(&theirs) };
        let (name, passed) = match order {
            Ordering::Greater => ("Wins", Some(true)),
            Ordering::Less => ("Loses", Some(false)),
            Ordering::Equal => ("A tie", None),
        };
        let says = self
            .outcome()
            .zip(other.outcome())
            .map(|(own, other)| format!("{} against {}", own.name, other.name));
        let says = says.unwrap_or_default().to_lowercase();
        TestOutcome::Graded(Box::new(Graded {
            name: name.into(),
            says,
            passed,
            is_fumble: false,
            degree: ours.0,
        }))
    }
}

impl<'r> CustomSheet<'r> {
    /// The test for whatever no other is for.
    pub fn general_test(&self) -> Option<Named<'r, TestRule>> {
        self.rules.general_tests().next()
    }

    pub fn score_to_test(&self, name: &str) -> Option<i64> {
        self.value(name).or_else(|| self.scope().number(self.rules.tests.get(name)?.score.as_ref()?).ok())
    }

    /// What is true of a test of this stat: its groups.
    fn facts_of(&self, stat: &str) -> Vec<&'r str> {
        self.rules.index.stat(stat).into_iter().flat_map(Stat::groups).collect()
    }

    /// What can be used in a test of this stat. With no stat, it covers every test.
    pub fn test_options(&self, stat: Option<&str>, suits: fn(&TestOption) -> bool) -> Vec<Situational> {
        let tests: Vec<_> = stat.map_or_else(
            || self.rules.tests.iter().collect(),
            |stat| Vec::from_iter(self.rules.test_of(stat)),
        );
        let facts = stat.map(|stat| self.facts_of(stat)).unwrap_or_default();
        let numbers = [(SCORE, stat.and_then(|stat| self.score_to_test(stat)).unwrap_or(0))];
        let scope = self.scope().with(&numbers).given(&facts);
        let all = tests.into_iter().flat_map(|test| test.entry.options.iter());
        all.filter(|option| suits(option) && scope.meets(option.needs.as_ref()))
            .map(|option| Situational {
                label: option.name.into(),
                amount: option.add.as_ref().and_then(|add| scope.number(add).ok()),
                when: option.text.clone(),
            })
            .collect()
    }

    fn roll_side(
        test: Named<'r, TestRule>,
        sum: Sum,
        scope: Scope,
        dice: &mut dyn Dice,
    ) -> Result<Side<'r>, Refusal> {
        Ok(Side { test, score: sum, roll: test.roll.roll(&Vec::new(), &scope, dice)? })
    }

    /// An opponent's roll knows only their score.
    fn roll_opponent(
        &self,
        test: Named<'r, TestRule>,
        other: &Opponent,
        dice: &mut dyn Dice,
    ) -> Result<Side<'r>, Refusal> {
        let (sum, test) = (other.sum(), self.rules.test_of(other.stat).unwrap_or(test));
        let blank = Self::new(self.rules, Character::default(), SheetContext::new(self.options, self.gear));
        let numbers = [
            (SCORE, sum.total()),
            (MODIFIER, other.effects.total()),
            (DIFFICULTY, test.difficulty.unwrap_or(0)),
        ];
        Self::roll_side(test, sum, blank.lenient_scope().with(&numbers), dice)
    }

    pub fn named_check(&self, check: &Check, score: i64, dice: &mut dyn Dice) -> Result<TestResult, Refusal> {
        let stat = check.stat;
        let test = self.rules.test_of(stat).ok_or_else(|| refusal!("This game has no test of {stat}."))?;
        if check.spend_fate {
            refuse!(
                "In this game {} are spent after the roll, or with /fate spend.",
                self.rules.terms.fate_plural()
            );
        }
        if check.difficulty.is_some() && (!test.takes_difficulty || check.against.is_some()) {
            refuse!("This test has no difficulty to reach. Give a modifier instead.");
        }
        let options: Vec<_> = check.using.iter().filter_map(|label| test.entry.options.get(label)).collect();
        let passing = options.iter().map(|one| one.name).chain(check.conditions.iter().copied());
        let facts: Vec<_> = self.facts_of(stat).into_iter().chain(passing).collect();
        let (plain, mut sum) = ([(SCORE, score)], Sum::of(stat, score));
        for option in &options {
            let add = option.add.as_ref().map(|add| self.scope().with(&plain).given(&facts).number(add));
            sum.terms.push(Term::new(add.transpose()?.unwrap_or(0), option.name));
        }
        let sum = sum.modified(check);

        // The opponent rolls first, so that their dice stand whatever is done with this side's afterwards.
        let opposition = test.opposition();
        let rolls = check.against.as_ref().filter(|_| opposition != Opposition::Score);
        let theirs = rolls.map(|other| self.roll_opponent(test, other, dice)).transpose()?;
        let difficulty = match (&check.against, &theirs) {
            (_, Some(theirs)) if opposition == Opposition::Total => Some(theirs.roll.total),
            (Some(other), None) => Some(other.sum().total()),
            _ => check.difficulty.or(test.difficulty).filter(|_| test.takes_difficulty),
        };
        if difficulty.is_none() && test.rolls_with_difficulty() {
            refuse!("A test of {stat} needs something to go against. Give a difficulty, or an opponent.");
        }
        let numbers =
            [(SCORE, sum.total()), (MODIFIER, sum.total() - score), (DIFFICULTY, difficulty.unwrap_or(0))];
        let names = self.scope().with(&numbers).given(&facts);
        let mut own = Self::roll_side(test, sum, names, dice)?;
        if difficulty.is_none() && test.takes_difficulty {
            own.roll.outcome = None;
        }

        let (against, outcome) = match (check.against.as_ref().zip(theirs), difficulty) {
            (Some((other, theirs)), _) => {
                let outcome =
                    if opposition == Opposition::Outcome { own.against(&theirs) } else { own.graded() };
                (other.making(theirs.attempt()), outcome)
            }
            (None, difficulty) => (difficulty.map_or(Against::Nothing, Against::number), own.graded()),
        };
        let mut result = TestResult::new(own.attempt(), against, outcome);
        let costs = options.iter().map(|option| &option.entry.costs);
        let aftermath = aftermath(&own, names, costs, result.passed(), dice)?;
        result.aftermath =
            Some(Box::new(Aftermath { own_dice: own.roll.drawn() + aftermath.own_dice, ..aftermath }));
        Ok(result)
    }
}

/// What a roll costs and marks, and what can still be done about it.
fn aftermath<'r>(
    own: &Side<'r>,
    scope: Scope,
    option_costs: impl Iterator<Item = &'r Costs>,
    passed: Option<bool>,
    dice: &mut dyn Dice,
) -> Result<Aftermath, Refusal> {
    let (names, test) = (own.roll.names(&scope), own.test.entry);
    let holds = |formula: &Formula| formula.holds(&names).unwrap_or(false);
    let mut aftermath = Aftermath {
        notes: own.roll.notes.clone(),
        marks: passed == Some(true) && test.marks.as_ref().is_some_and(holds),
        ..Aftermath::default()
    };
    for costs in option_costs {
        aftermath.prices.extend(amounts(costs, |cost| cost.work_out(&names))?);
    }
    for costs in [&test.costs].into_iter().chain(own.outcome().map(|outcome| &outcome.costs)) {
        let rolled = |cost: &Formula| {
            let rolled = cost.roll(dice, &names)?;
            aftermath.own_dice += rolled.drawn();
            Ok(rolled.total())
        };
        aftermath.costs.extend(amounts(costs, rolled)?);
    }
    for after in test.after.iter().filter(|after| after.when.as_ref().is_none_or(holds)) {
        aftermath.sequels.push(Sequel {
            name: after.name.into(),
            add: after
                .add
                .as_ref()
                .map_or(Ok(0), |add| add.work_out(&names))?
                .clamp(-limits::FIGURE, limits::FIGURE),
            rerolls: after.reroll,
            repeats: after.repeats,
            prices: amounts(&after.costs, |cost| cost.work_out(&names))?,
        });
    }
    Ok(aftermath)
}

impl Rules {
    /// The tests that don't say what they are for. After the first, one that a track names is left out.
    pub fn general_tests(&self) -> impl Iterator<Item = Named<'_, TestRule>> {
        let is_a_tracks = |name| {
            self.tracks.iter().any(|track| track.test.as_deref().is_some_and(|own| text::same(own, name)))
        };
        let unspecific = self.tests.iter().filter(|test| test.covers.is_empty() && test.score.is_none());
        unspecific
            .enumerate()
            .filter(move |(place, test)| *place == 0 || !is_a_tracks(test.name))
            .map(|(_, test)| test)
    }

    /// A value that the rules don't list has their first test.
    pub fn test_of(&self, name: &str) -> Option<Named<'_, TestRule>> {
        if self.tests.is_empty() {
            return None;
        }
        if let Some(stat) = self.index.stat(name) {
            return self.tests.get_exactly(stat.test.as_ref()?);
        }
        let own = self.tests.get(name).filter(|test| test.score.is_some());
        let of_track = || self.tests.get(self.tracks.get(name)?.entry.test.as_ref()?);
        own.or_else(of_track).or_else(|| self.tests.iter().next())
    }
}
