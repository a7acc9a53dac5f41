//! What a comparison is held against: each die, each member of a group, or the total.

use super::Parser;
use super::cursor::Cursor;
use super::doubt::{Doubt, DoubtKind};
use super::lexicon::{self, Lexeme};
use crate::dice::condition::{Comparison, Condition};
use crate::dice::modifier::{Counting, PoolStep, Score};
use crate::dice::style::Habit;
use crate::dice::tree::{Expr, Members, Operator, Pool, Test};
use crate::dice::{Error, ErrorKind, Misfit};
use crate::limits;

/// The work of giving one die a pool of its own.
const COPYING: usize = 8;

impl Parser<'_> {
    /// Reads a comparison straight after a pool that began at `start`, if it may be meant for each die. Inside
    /// brackets, where no test can stand, it must be.
    pub(super) fn count_instead_of_test(
        &mut self,
        pool: &mut Pool,
        start: usize,
        doubt: &mut Option<Doubt>,
    ) -> Result<bool, Error> {
        let mut end = self.cursor.after_space();
        let counts_already = || pool.counts.iter().any(|count| count.score == Score::Success);
        let Some(comparison) = { end }.comparison().filter(|_| !counts_already()) else {
            return Ok(false);
        };
        let several = pool.keeps_several();
        let Some(when @ Condition::Compared(_, number)) = end.condition().filter(|_| end.byte() != b'd')
        else {
            let counts = several && at_computed_target(end) && self.has(Habit::ComparesEachDie);
            return if counts { self.count_each(pool).map(|()| true) } else { Ok(false) };
        };
        let could_count = several && (self.brackets > 0 || self.can_show(pool, number)?);
        // Roll20 has only `<`, `>` and `=`, so the others are left to be tests wherever they look like one.
        let counts = lexicon::modifier(&mut { end }).is_some()
            || ((could_count || comparison.is_strict()) && self.has(Habit::ComparesEachDie));
        if !counts && (!(could_count || self.brackets > 0) || self.has(Habit::ComparesTotals)) {
            return Ok(false);
        }
        if !counts && self.brackets == 0 {
            // Where `>` is inclusive, people write `5d6>6` to count sixes.
            let hopeless = pool.faces().is_some_and(|faces| !when.can_hold(&faces.range()));
            let when = if hopeless { comparison.inclusive().to(number) } else { when };
            let gap = if self.cursor.since(start).ends_with(char::is_alphabetic) { " " } else { "" };
            *doubt = Some(self.count_or_total(start, end, format!("{gap}cs{when}")));
        }
        self.count_each(pool).map(|()| true)
    }

    /// Reads a comparison and its number, and counts the members of `pool` that meet it.
    fn count_each(&mut self, pool: &mut Pool) -> Result<(), Error> {
        self.cursor.skip_space();
        let when = match self.cursor.condition() {
            Some(when) => when,
            None => self.cursor.comparison().ok_or(ErrorKind::MissingValue)?.to(self.fixed(Self::value)?),
        };
        pool.counts.push(Counting { score: Score::Success, when: self.as_meant(when) });
        Ok(())
    }

    /// The doubt over the comparison that runs from the cursor to `end`, after a value that began at `start`.
    fn count_or_total(&self, start: usize, end: Cursor, counting: String) -> Doubt {
        let from = self.cursor.at;
        let total = vec![(start..start, "(".into()), (from..from, ")".into())];
        let place = self.cursor.after_space().at..end.at;
        Doubt { question: DoubtKind::CountOrTotal, place, answers: [vec![(from..end.at, counting)], total] }
    }

    /// Whether one of the pool's members might come to `number`.
    fn can_show(&mut self, pool: &Pool, number: i64) -> Result<bool, Error> {
        let Members::Group(members) = &pool.members else {
            return Ok(pool.faces().is_none_or(|faces| faces.range().contains(&number)));
        };
        for member in members {
            if self.bounds(member)?.is_none_or(|(least, most)| (least..=most).contains(&number.into())) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Reads what follows braces around a single roll, `inner`, which began at `start`.
    ///
    /// Before Foundry's `cs` the braces make a group of one. Before any other modifier they hold the roll's dice one
    /// by one, as in Roll20.
    pub(super) fn braced(&mut self, inner: Expr, start: usize) -> Result<Expr, Error> {
        let mut end = self.cursor;
        let modifier = lexicon::modifier(&mut end);
        if modifier.is_some_and(|modifier| modifier.is_named(&["cs", "cf"])) {
            return self.pool(Pool::of(Members::Group(vec![inner])).into(), start);
        }
        let dice = self.dice_of(&inner)?;
        if let Some(modifier) = modifier {
            let is_shifted = |pool: &Pool| matches!(pool.steps.last(), Some(PoolStep::Shift(_)));
            let dice = dice.filter(|pool| matches!(modifier.meaning, Lexeme::Count(..)) || !is_shifted(pool));
            return self.pool(dice.ok_or_else(|| end.error(start, Misfit::Braces.into()))?.into(), start);
        }
        end.skip_space();
        let (computed, when) = (at_computed_target(end), end.condition().filter(|_| end.byte() != b'd'));
        let Some(mut dice) = dice.filter(|dice| dice.keeps_several() && (computed || when.is_some())) else {
            return Ok(inner.bracketed());
        };
        if lexicon::modifier(&mut { end }).is_some() || self.has(Habit::ComparesEachDie) {
            self.count_each(&mut dice)?;
            return self.pool(dice.into(), start);
        }
        if let Some(when) = when.filter(|_| self.brackets == 0 && !self.has(Habit::ComparesTotals)) {
            self.doubts.push(self.count_or_total(start, end, format!("t{when}")));
        }
        Ok(inner.bracketed())
    }

    /// [`one_by_one`], with its work counted.
    fn dice_of(&mut self, sum: &Expr) -> Result<Option<Pool>, Error> {
        let dice = one_by_one(sum);
        self.spend(dice.as_ref().filter(|dice| dice.is_group()).and_then(Pool::size).unwrap_or(0) * COPYING)?;
        Ok(dice)
    }

    /// Reads a comparison with `sum` that Roll20 makes die by die, as in `3d6+1>3`.
    fn counted_sum(&mut self, sum: &Expr, start: usize) -> Result<Option<Expr>, Error> {
        let mut end = self.cursor.after_space();
        let is_strict =
            matches!(end.condition(), Some(Condition::Compared(comparison, _)) if comparison.is_strict());
        let is_sum = is_strict && end.byte() != b'd' && matches!(sum, Expr::Chain(_));
        let dice = if is_sum { self.dice_of(sum)? } else { None };
        let dice = dice.filter(|dice| !dice.is_group() && dice.keeps_several());
        let Some(mut dice) = dice.filter(|_| self.has(Habit::ComparesEachDie)) else { return Ok(None) };
        self.count_each(&mut dice)?;
        self.pool(dice.into(), start).map(Some)
    }

    /// Reads the test of a roll whose sum began at `start`, if it has one.
    pub(super) fn test(&mut self, sum: &mut Expr, start: usize) -> Result<Option<Box<Test>>, Error> {
        let mut ahead = self.cursor.after_space();
        let Some(comparison) = ahead.comparison() else { return Ok(None) };
        if let Some(counted) = self.counted_sum(sum, start)? {
            *sum = self.trailed(counted, start)?;
            return Ok(None);
        }
        self.cursor = ahead;
        self.current.tested = Some(comparison);
        Ok(Some(Box::new(Test { comparison: self.comparison_as_meant(comparison), target: self.sum()? })))
    }

    /// A sum inside brackets, with any comparison that the member's style makes worth 1 or 0 there.
    pub(super) fn member(&mut self) -> Result<Expr, Error> {
        if self.names.is_none() {
            return self.condition_or_sum();
        }
        let start = self.cursor.at;
        let sum = self.sum()?;
        let mut ahead = self.cursor.after_space();
        let Some(comparison) = ahead.comparison() else { return Ok(sum) };
        if let Some(counted) = self.counted_sum(&sum, start)? {
            return Ok(counted);
        }
        if comparison == Comparison::Not
            || !(self.has(Habit::ComparesTotals) || self.has(Habit::ComparesEachDie))
        {
            return Ok(sum);
        }
        self.cursor = ahead;
        let when = self.comparison_as_meant(comparison).to(self.fixed(Self::sum)?);
        let can_meet = |die: &Pool| die.faces().is_some_and(|faces| when.can_hold(&faces.range()));
        let mut pool = match sum {
            Expr::Pool(die) if die.size() == Some(1) && !die.has_modifiers() && can_meet(&die) => die,
            sum => Pool::of(Members::Group(vec![sum])).into(),
        };
        pool.counts.push(Counting { score: Score::Success, when });
        Ok(Expr::Pool(pool))
    }
}

/// Whether `<` or `>` comes next, with a bracket or a name straight after it.
fn at_computed_target(mut cursor: Cursor) -> bool {
    cursor.comparison().is_some_and(Comparison::is_strict) && (cursor.at_bracket() || cursor.at_name())
}

/// The dice of a sum as one pool: one kind of dice with the numbers added to each, or several kinds as a group.
fn one_by_one(sum: &Expr) -> Option<Pool> {
    let single = [(Operator::Add, sum)];
    let terms: Vec<_> = match sum {
        Expr::Chain(terms) => terms.iter().map(|(operator, term)| (*operator, term)).collect(),
        _ => single.into(),
    };
    let (mut pools, mut shift) = (Vec::new(), 0_i64);
    for (operator, term) in terms {
        match (operator, term.untagged()) {
            (Operator::Add, Expr::Pool(pool)) if !pool.is_group() && pool.counts.is_empty() => {
                pools.push(&**pool);
            }
            (Operator::Add, Expr::Number(number) | Expr::Name(_, Some(number))) => {
                shift = shift.checked_add(*number)?;
            }
            (Operator::Subtract, Expr::Number(number) | Expr::Name(_, Some(number))) => {
                shift = shift.checked_sub(*number)?;
            }
            _ => return None,
        }
    }
    if let [pool] = pools.as_slice() {
        let mut pool = (*pool).clone();
        pool.steps.extend((shift != 0).then_some(PoolStep::Shift(shift)));
        return (shift.unsigned_abs() <= limits::dice::TOTAL.unsigned_abs()).then_some(pool);
    }
    let mut members = Vec::new();
    for pool in pools {
        let (count, mut die) = (pool.size()?, pool.clone());
        let is_plain = die.steps.iter().all(PoolStep::keeps_to_one_die) && die.faces().is_some();
        let Members::Dice { count: one, .. } = &mut die.members else { return None };
        *one = Expr::Number(1);
        if !is_plain || members.len() + count > limits::dice::MIXED {
            return None;
        }
        members.extend(std::iter::repeat_n(Expr::Pool(die.into()), count));
    }
    (shift == 0 && !members.is_empty()).then(|| Pool::of(Members::Group(members)))
}
