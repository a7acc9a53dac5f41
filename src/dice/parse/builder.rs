//! A pool while its modifiers are read: what each does to it, in the member's style.

use super::Parser;
use super::lexicon::{Argument, Lexeme, Modifier};
use crate::dice::condition::Comparison::{AtLeast, AtMost, Exactly};
use crate::dice::condition::{Comparison, Condition};
use crate::dice::modifier::{Counting, Explosion, Extras, Faces, Highlight, PoolStep, Score, Selection};
use crate::dice::style::Habit;
use crate::dice::tree::{Expr, Members, Operator, Pool, dice_count};
use crate::dice::{Error, ErrorKind, Limit, Misfit};
use crate::limits;

/// The modifiers whose bare number is that face alone in Avrae, Roll20 and Foundry.
const EXACT_ELSEWHERE: [&str; 11] = ["r", "ro", "rr", "!", "!!", "!p", "e", "x", "xo", "cs", "f"];

pub struct PoolBuilder {
    pub pool: Box<Pool>,
    /// Dice added for advantage, less those for disadvantage.
    edge: i64,
    /// A target to take the total's distance from, and whether low is good.
    margin: Option<(Expr, bool)>,
}

impl PoolBuilder {
    pub fn of(pool: Box<Pool>) -> Self {
        Self { pool, edge: 0, margin: None }
    }
}

impl Parser<'_> {
    /// Adds the modifier that runs from `start` to the cursor.
    pub(super) fn add_modifier(
        &mut self,
        builder: &mut PoolBuilder,
        mut modifier: Modifier,
        start: usize,
    ) -> Result<(), Error> {
        match (modifier.meaning, modifier.argument) {
            (Lexeme::Margin, Argument::Computed(comparison)) if builder.margin.is_none() => {
                builder.margin = Some((self.value()?, comparison.wants_low()));
                return Ok(());
            }
            (_, Argument::Computed(comparison)) => {
                modifier.argument = Argument::Explicit(comparison.to(self.fixed(Self::value)?));
            }
            _ => {}
        }
        self.apply(builder, modifier).map_err(|kind| self.cursor.error(start, kind))
    }

    fn apply(&mut self, builder: &mut PoolBuilder, modifier: Modifier) -> Result<(), ErrorKind> {
        let (pool, argument) = (&mut *builder.pool, modifier.argument);
        if pool.steps.len() + pool.counts.len() + pool.highlights.len() >= limits::dice::MODIFIERS {
            return Err(ErrorKind::Limit(Limit::Modifiers));
        }
        match (modifier.meaning, argument) {
            (Lexeme::Edge { advantage }, _) => {
                builder.edge += if advantage { argument.number() } else { -argument.number() }
            }
            (Lexeme::Cap, _) => pool.extras.cap = Some(argument.dice()),
            (Lexeme::RerollExtras, _) => pool.extras.rerolled = true,
            (Lexeme::Margin, Argument::Bare(target)) if builder.margin.is_none() => {
                builder.margin = Some((Expr::Number(target), false));
            }
            (Lexeme::Margin, Argument::Explicit(Condition::Compared(comparison, target @ 0..)))
                if builder.margin.is_none() =>
            {
                builder.margin = Some((Expr::Number(target), comparison.wants_low()));
            }
            (Lexeme::Margin, _) => return Err(Misfit::Unfixed.into()),
            _ => match self.step(pool, modifier)? {
                Some(step) => self.push(pool, step)?,
                None => self.judge(pool, modifier)?,
            },
        }
        Ok(())
    }

    /// The step that a modifier is, if it is one.
    fn step(&mut self, pool: &mut Pool, modifier: Modifier) -> Result<Option<PoolStep>, ErrorKind> {
        let argument = modifier.argument;
        Ok(Some(match modifier.meaning {
            Lexeme::Select(selection) => PoolStep::Select(selection, argument.dice()),
            Lexeme::RerollRanks(selection) => PoolStep::RerollRanks(selection, argument.dice()),
            Lexeme::Choose { keep } => match argument {
                Argument::Explicit(when) => PoolStep::Filter { keep, when: self.as_meant(when) },
                Argument::Bare(face) if keep && self.has(Habit::KeepsFaces) => {
                    PoolStep::Filter { keep, when: Exactly.to(face) }
                }
                _ => PoolStep::Select(
                    if keep { Selection::KeepHighest } else { Selection::DropLowest },
                    argument.dice(),
                ),
            },
            Lexeme::Purge => PoolStep::Filter { keep: false, when: self.condition(pool, modifier, Exactly) },
            Lexeme::Explode(explosion) => self.explosion(pool, modifier, explosion),
            Lexeme::ExplodeOne => {
                pool.extras.cap = Some(1);
                PoolStep::Explode(Explosion::Once, Some(self.condition(pool, modifier, Exactly)))
            }
            Lexeme::Reroll { once, bare } => {
                if self.cap_follows(modifier, &["r", "rr"]).is_some() {
                    return Err(Misfit::CappedReroll.into());
                }
                let once = once && !(modifier.is_named(&["r"]) && self.has(Habit::RerollsRepeat));
                PoolStep::Reroll { once, when: self.condition(pool, modifier, bare) }
            }
            Lexeme::Implode => PoolStep::Implode(self.condition(pool, modifier, AtMost)),
            Lexeme::Negate => PoolStep::Negate(self.condition(pool, modifier, Exactly)),
            Lexeme::RollOver => PoolStep::RollOver,
            Lexeme::Raise => PoolStep::Raise(argument.number()),
            Lexeme::Lower => PoolStep::Lower(argument.number()),
            Lexeme::Shift => PoolStep::Shift(argument.number()),
            _ => return Ok(None),
        }))
    }

    fn explosion(&mut self, pool: &mut Pool, modifier: Modifier, explosion: Explosion) -> PoolStep {
        if let Some(when) = self.cap_follows(modifier, &["x", "xo"]) {
            pool.extras.cap = Some(modifier.argument.dice());
            return PoolStep::Explode(explosion, Some(when));
        }
        let once = modifier.is_named(&["e"]) && self.has(Habit::ExplodesOnce);
        let when =
            (!matches!(modifier.argument, Argument::None)).then(|| self.condition(pool, modifier, AtLeast));
        PoolStep::Explode(if once { Explosion::Once } else { explosion }, when)
    }

    /// Reads the condition of Foundry's `x2>=9`, whose first number is a cap.
    fn cap_follows(&mut self, modifier: Modifier, names: &[&str]) -> Option<Condition> {
        let mut ahead = self.cursor;
        let when = ahead
            .condition()
            .filter(|_| matches!(modifier.argument, Argument::Bare(_)) && modifier.is_named(names))?;
        self.has(Habit::CapsExplosions).then_some(when).inspect(|_| self.cursor = ahead)
    }

    /// A modifier's condition. In our own style a number alone is compared by `bare`, and no number means the bottom face.
    fn condition(&mut self, pool: &Pool, modifier: Modifier, bare: Comparison) -> Condition {
        match modifier.argument {
            Argument::Explicit(when) => self.as_meant(when),
            Argument::Bare(number) => {
                // Nothing lies beyond the last face, so the styles agree on it.
                let last = |faces: Faces| if bare == AtMost { faces.lowest } else { faces.highest() };
                let differs = bare != Exactly && pool.plain_faces().map(last) != Some(number);
                let exact = differs && modifier.is_named(&EXACT_ELSEWHERE) && self.has(Habit::ExactNumbers);
                if exact { Exactly } else { bare }.to(number)
            }
            _ => AtMost.to(pool.faces().map_or(1, |faces| faces.lowest)),
        }
    }

    /// A condition that was written out, as the member's style reads its sign.
    pub(super) fn as_meant(&mut self, when: Condition) -> Condition {
        match when {
            Condition::Compared(comparison, number) => self.comparison_as_meant(comparison).to(number),
            _ => when,
        }
    }

    pub(super) fn comparison_as_meant(&mut self, comparison: Comparison) -> Comparison {
        if comparison.is_strict() && self.has(Habit::InclusiveSigns) {
            comparison.inclusive()
        } else {
            comparison
        }
    }

    fn push(&mut self, pool: &mut Pool, step: PoolStep) -> Result<(), ErrorKind> {
        match step {
            PoolStep::Select(..) | PoolStep::Filter { .. } | PoolStep::Raise(_) | PoolStep::Lower(_) => {}
            PoolStep::Shift(_) | PoolStep::Negate(_) if pool.is_group() => return Err(Misfit::Group.into()),
            _ if pool.is_group() => return Err(ErrorKind::GroupRolledAgain),
            _ => {}
        }
        if let Some(&last) = pool.steps.last()
            && are_alike(last, step)
            && self.has(Habit::RepeatsJoin)
        {
            pool.steps.pop();
            pool.steps.push(joined(last, step, pool.faces()).ok_or(Misfit::Joined)?);
            return Ok(());
        }
        let explosions = || pool.steps.iter().filter(|step| step.is_explosion());
        let may_follow = |earlier: &PoolStep| {
            matches!(earlier, PoolStep::Explode(Explosion::Once, _)) && explosions().count() == 1
        };
        if step.is_explosion() && !explosions().all(may_follow) {
            return Err(ErrorKind::SecondExplosion);
        }
        // This is what catches `1d6 d20`, which would otherwise drop twenty dice.
        if pool.size().is_some_and(|size| size > 0 && step.narrow(0..size).is_empty()) {
            return Err(ErrorKind::NothingKept);
        }
        // Only the first dice implode, wherever it is written.
        let is_later = |other: &PoolStep| matches!(step, PoolStep::Implode(_)) && other.is_explosion();
        match pool.steps.iter().position(is_later) {
            Some(at) => pool.steps.insert(at, step),
            None => pool.steps.push(step),
        }
        Ok(())
    }

    /// Adds a modifier that counts dice or points them out.
    fn judge(&mut self, pool: &mut Pool, modifier: Modifier) -> Result<(), ErrorKind> {
        self.check_loose_count(modifier)?;
        let success = pool.counts.iter().find(|count| count.score == Score::Success).map(|count| count.when);
        let is_coin = pool.faces() == Some(Faces::COIN);
        let (score, when) = match modifier.meaning {
            Lexeme::Count(score, bare)
                if !is_coin && modifier.is_named(&["cs", "cf"]) && self.has(Habit::HighlightsCriticals) =>
            {
                let when = self.condition(pool, modifier, bare);
                pool.highlights.push(Highlight { critical: score == Score::Success, when });
                return Ok(());
            }
            // On coins, `c1` calls heads.
            Lexeme::Highlight { critical: true } if is_coin => {
                (Score::Success, self.condition(pool, modifier, Exactly))
            }
            Lexeme::Highlight { critical } => {
                let when = self.condition(pool, modifier, if critical { AtLeast } else { AtMost });
                pool.highlights.push(Highlight { critical, when });
                return Ok(());
            }
            Lexeme::Count(score, bare) => (score, self.condition(pool, modifier, bare)),
            Lexeme::Parity(when) => (Score::Success, when),
            Lexeme::Double => (Score::Success, doubled(success, modifier.argument).ok_or(Misfit::Double)?),
            Lexeme::Deduct => {
                let when = self.condition(pool, modifier, Exactly);
                let values = pool.plain_faces().map_or(i64::MIN..=i64::MAX, Faces::range);
                success.filter(|success| !success.overlaps(when, &values)).ok_or(Misfit::Deduction)?;
                (Score::Deduction, when)
            }
            _ => return Ok(()),
        };
        pool.counts.push(Counting { score, when });
        Ok(())
    }

    /// The pool with all its modifiers. A pool with a doubt isn't `checked`, since it will be read again once the
    /// member has answered.
    pub(super) fn finish(&mut self, builder: PoolBuilder, checked: bool) -> Result<Expr, ErrorKind> {
        let PoolBuilder { mut pool, edge, margin } = builder;
        if pool.steps.len() > 1 {
            self.arrange(&mut pool);
        }
        if edge != 0 {
            add_edge_dice(&mut pool, edge)?;
        }
        if !pool.counts.is_empty() {
            // A penalty comes off a sum, and leaves a count alone.
            pool.steps.retain(|step| !matches!(step, PoolStep::Implode(_)));
        }
        // Keeping and dropping fit any dice.
        let is_plain = pool.steps.iter().all(PoolStep::is_selection)
            && pool.counts.is_empty()
            && pool.highlights.is_empty();
        if checked && !(is_plain && pool.extras == Extras::default()) {
            check_together(&pool)?;
            pool.faces().map(|faces| faces.check(&pool)).transpose()?;
        }
        Ok(match margin {
            None => Expr::Pool(pool),
            Some((target, true)) => Expr::of_two(target, Operator::Subtract, Expr::Pool(pool)).bracketed(),
            Some((target, false)) => Expr::of_two(Expr::Pool(pool), Operator::Subtract, target).bracketed(),
        })
    }

    /// Puts steps in the order that the member's style applies them.
    fn arrange(&mut self, pool: &mut Pool) {
        let rolls = |step: &PoolStep| step.is_reroll() || step.is_explosion();
        if pool.steps.iter().skip_while(|step| !step.is_selection()).any(rolls) && self.has(Habit::KeepsLast)
        {
            pool.steps.sort_by_key(PoolStep::is_selection);
        }
        let both =
            pool.steps.iter().any(PoolStep::is_reroll) && pool.steps.iter().any(PoolStep::is_explosion);
        if both && self.has(Habit::RerollsExtraDice) {
            pool.steps.sort_by_key(|step| !step.is_reroll());
            pool.extras.rerolled = true;
        }
    }
}

/// Whether two steps in a row are of one kind, so that a style which joins them gives another result than applying
/// one after the other.
fn are_alike(one: PoolStep, next: PoolStep) -> bool {
    use Selection::{DropHighest, DropLowest};
    let keeps = |step| match step {
        PoolStep::Select(selection, _) => Some(!matches!(selection, DropHighest | DropLowest)),
        PoolStep::Filter { keep, .. } => Some(keep),
        _ => None,
    };
    match (one, next) {
        (PoolStep::Reroll { once, .. }, PoolStep::Reroll { once: next, .. }) => once == next,
        (PoolStep::Explode(one, _), PoolStep::Explode(next, _)) => one == next,
        (PoolStep::RerollRanks(..), PoolStep::RerollRanks(..) | PoolStep::Reroll { once: true, .. })
        | (PoolStep::Reroll { once: true, .. }, PoolStep::RerollRanks(..)) => true,
        (PoolStep::Filter { keep: false, .. }, PoolStep::Filter { keep: false, .. })
        | (PoolStep::Select(DropHighest, _), PoolStep::Select(DropLowest, _))
        | (PoolStep::Select(DropLowest, _), PoolStep::Select(DropHighest, _)) => false,
        _ => keeps(one).is_some() && keeps(one) == keeps(next),
    }
}

/// The one step that acts on the dice of either, if there is one.
fn joined(one: PoolStep, next: PoolStep, faces: Option<Faces>) -> Option<PoolStep> {
    Some(match (one, next) {
        (PoolStep::Reroll { once, when }, PoolStep::Reroll { when: next, .. }) => {
            PoolStep::Reroll { once, when: when.or(next, faces)? }
        }
        (PoolStep::Filter { keep, when }, PoolStep::Filter { when: next, .. }) => {
            PoolStep::Filter { keep, when: when.or(next, faces)? }
        }
        (PoolStep::Explode(explosion, when), PoolStep::Explode(_, next)) => {
            let trigger = |when: Option<Condition>| when.or_else(|| Some(faces?.trigger(None)));
            PoolStep::Explode(explosion, Some(trigger(when)?.or(trigger(next)?, faces)?))
        }
        _ => return None,
    })
}

/// The successes that count a second time: those from the number on, or all of them.
fn doubled(success: Option<Condition>, argument: Argument) -> Option<Condition> {
    match (success?, argument) {
        (all, Argument::None) => Some(all),
        (all @ Condition::Compared(comparison, _), Argument::Bare(number)) if all.holds(number.into()) => {
            Some(comparison.inclusive().to(number))
        }
        _ => None,
    }
}

/// Adds dice, and drops as many before anything else happens to them.
fn add_edge_dice(pool: &mut Pool, edge: i64) -> Result<(), ErrorKind> {
    let Members::Dice { count: Expr::Number(count @ 1..), .. } = &mut pool.members else {
        return Err(Misfit::Edge.into());
    };
    let extra = dice_count(edge.abs())?;
    *count += edge.abs();
    pool.steps.insert(
        0,
        PoolStep::Select(if edge > 0 { Selection::DropLowest } else { Selection::DropHighest }, extra),
    );
    Ok(())
}

/// Refuses modifiers that have no meaning together.
fn check_together(pool: &Pool) -> Result<(), Misfit> {
    let count = |wanted: fn(&PoolStep) -> bool| pool.steps.iter().filter(|step| wanted(step)).count();
    let explodes_once = || count(PoolStep::is_explosion) == 1;
    let rerolls_first = || {
        pool.steps.iter().position(PoolStep::is_reroll) < pool.steps.iter().position(PoolStep::is_explosion)
    };
    if pool.extras.cap.is_some() && !(explodes_once() && count(PoolStep::adds_dice) == 1) {
        return Err(Misfit::Cap);
    }
    if pool.extras.rerolled && !(explodes_once() && count(PoolStep::is_reroll) == 1 && rerolls_first()) {
        return Err(Misfit::RerolledExtras);
    }
    let is_alone =
        || pool.steps.len() == 1 && pool.counts.is_empty() && pool.size().is_some_and(|size| size > 1);
    if count(|step| matches!(step, PoolStep::RollOver)) > 0 && !is_alone() {
        return Err(Misfit::RollOver);
    }
    if !pool.counts.is_empty() && count(|step| matches!(step, PoolStep::Negate(_))) > 0 {
        return Err(Misfit::Subtraction);
    }
    Ok(())
}
