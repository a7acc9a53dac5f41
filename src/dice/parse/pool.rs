//! Dice and groups, and the run of modifiers that follows them.

use super::Parser;
use super::builder::PoolBuilder;
use super::cursor::Cursor;
use super::doubt::{Doubt, DoubtKind};
use super::lexicon::{self, Argument, Lexeme, Modifier};
use crate::dice::modifier::{Faces, PoolStep};
use crate::dice::style::Habit;
use crate::dice::tree::{Expr, Function, Members, Pool, Sides, dice_count};
use crate::dice::{Error, ErrorKind, Misfit};

impl<'a> Parser<'a> {
    /// From the letter for a die on. The dice, with their count, began at `start`.
    pub(super) fn dice(&mut self, mut count: Expr, start: usize) -> Result<Expr, Error> {
        if let Expr::Number(count) = count {
            dice_count(count).map_err(|kind| self.cursor.error(start, kind))?;
        } else if count.has_fractions() && self.has(Habit::RoundsCounts) {
            let inner = if let Expr::Bracket(inner) = count { *inner } else { count };
            count = Expr::Call(Function::Round, vec![inner]).bracketed();
        }
        self.current.most_dice =
            self.current.most_dice.max(if let Expr::Number(count) = count { count } else { i64::MAX });
        let letter = self.cursor;
        self.wrote_d |= letter.byte() == b'd';
        self.cursor.skip_letter();
        let from = self.cursor.at;
        let sides = if let Some(sides) = self.cursor.number() {
            // Roll20 needs `0d0` to put a number among dice.
            if sides == 0 && count == Expr::Number(0) {
                return Ok(count);
            }
            Faces::numbered(sides).map_err(|kind| self.cursor.error(from, kind))?;
            self.doubt_digits(&count, sides, start, letter.at);
            Sides::Numbered(Expr::Number(sides))
        } else if self.cursor.eat("%") {
            if let Some(tens) = self.tens_dice(&count)? {
                return Ok(tens);
            }
            Sides::Numbered(Expr::Number(100))
        } else if self.cursor.eat("f") {
            Sides::Fudge
        } else if letter.at_coin() && self.cursor.eat("c") {
            Sides::Coin
        } else if self.cursor.at_bracket()
            && let Ok([sides]) = <[Expr; 1]>::try_from(self.list()?)
        {
            Sides::Numbered(sides.bracketed())
        } else if let Some(names) = self.names.filter(|_| self.cursor.at_word_end()) {
            let sides = names.usual_sides().ok_or_else(|| self.cursor.error(from, ErrorKind::BareDice))?;
            Sides::Numbered(Expr::Number(sides.into()))
        } else {
            return Err(self
                .misplaced_game(start)
                .unwrap_or_else(|| self.cursor.error(from, ErrorKind::NoSides)));
        };
        self.pool(Pool::of(Members::Dice { count, sides }).into(), start)
    }

    /// Reads the modifiers of a pool that began at `start`.
    pub(super) fn pool(&mut self, pool: Box<Pool>, start: usize) -> Result<Expr, Error> {
        if self.names.is_none()
            && let Some(deferred) = self.deferred(&pool.members)?
        {
            return Ok(deferred);
        }
        let mut builder = PoolBuilder::of(pool);
        // A doubt stands only if no modifier follows: `5d10>7f1` can't be a test, nor `4d6x6kh3` a product.
        let (mut tag, mut doubt) = (None, None);
        while !self.cursor.is_done() {
            let (before, word) = (self.cursor, self.cursor.after_space());
            if let Some(shift) = self.double_sign(&builder.pool) {
                doubt = self.each_or_total(word, shift);
                self.add_modifier(&mut builder, shift, word.at)?;
            } else if matches!(word.byte(), b'+' | b'-' | b'*' | b'/') || self.ends_pool(&builder.pool, word)
            {
                break;
            } else if let Some(modifier) = self.modifier() {
                if let Lexeme::Show(order) = modifier.meaning {
                    self.current.flags.order = order.unwrap_or(self.current.flags.order);
                } else {
                    self.add_modifier(&mut builder, modifier, word.at)?;
                    doubt = self.explode_or_multiply(before, modifier);
                }
            } else if tag.is_none() && word.byte() == b'[' && !word.at_bracket() {
                tag = self.tag()?;
            } else if doubt.is_some() || !self.count_instead_of_test(&mut builder.pool, start, &mut doubt)? {
                break;
            }
        }
        let checked = doubt.is_none();
        self.doubts.extend(doubt);
        let value = self.finish(builder, checked).map_err(|kind| self.cursor.error(start, kind))?;
        Ok(match tag {
            Some(tag) => Expr::Tagged(value.into(), tag),
            None => value,
        })
    }

    /// Reads a modifier that is attached, or is in a word of nothing else.
    fn modifier(&mut self) -> Option<Modifier<'a>> {
        let mut ahead = self.cursor;
        if ahead.skip_space() {
            let Some((first, end)) = lexicon::modifier_word(ahead) else {
                return lexicon::phrase(&mut self.cursor);
            };
            // `1d20 I attack`
            let is_word =
                end.at == ahead.at + 1 && first.is_named(&["i", "b"]) && end.after_space().at_name();
            let is_label = is_word && lexicon::modifier_word(end.after_space()).is_none();
            if first.is_only_attached() || is_label {
                return None;
            }
        } else if ahead.byte() == b',' && self.brackets == 0 {
            return lexicon::phrase(&mut self.cursor);
        }
        lexicon::modifier(&mut ahead).inspect(|_| self.cursor = ahead)
    }

    /// Whether what comes at `word` looks like a modifier, and is something else.
    fn ends_pool(&mut self, pool: &Pool, word: Cursor) -> bool {
        match word.byte() {
            b'!' => {
                word.at > self.cursor.at || (word.ahead(1).byte() == b'=' && self.has(Habit::TestsInequality))
            }
            b'x' => self.multiplies(pool, word.ahead(1)),
            _ => false,
        }
    }

    /// Whether the `x` before `after` can only multiply, as in `1d6x10` or `1d6 x 2`.
    fn multiplies(&mut self, pool: &Pool, mut after: Cursor) -> bool {
        let Some(number) = after.number() else {
            return matches!(after.after_space().byte(), b'0'..=b'9' | b'(');
        };
        if pool.is_group() || after.at_fraction() {
            return true;
        }
        let faces = pool.faces();
        let is_face = faces.is_none_or(|faces| faces.range().contains(&number));
        if (after.condition().is_some() && self.has(Habit::CapsExplosions))
            || (is_face && self.has(Habit::XExplodes))
        {
            return false;
        }
        !is_face
            || faces.is_some_and(|faces| faces.lowest == number)
            || pool.steps.iter().any(PoolStep::is_explosion)
    }

    /// The doubt over the modifier that follows `before`, if it is an `x` with a bare number.
    fn explode_or_multiply(&mut self, before: Cursor, modifier: Modifier) -> Option<Doubt> {
        let doubtful = matches!(modifier.argument, Argument::Bare(_)) && modifier.is_named(&["x"]);
        (doubtful && !self.has(Habit::XExplodes)).then(|| Doubt {
            question: DoubtKind::ExplodeOrMultiply,
            place: before.after_space().at..self.cursor.at,
            answers: ["!>=", "*"].map(|symbol| vec![(before.at..before.after_space().at + 1, symbol.into())]),
        })
    }

    /// Reads `++2` or `--2`, where it could be meant for each die.
    fn double_sign(&mut self, pool: &Pool) -> Option<Modifier<'a>> {
        let mut ahead = self.cursor.after_space();
        let direction = match ahead.rest().as_bytes() {
            [b'+', b'+', ..] => 1,
            [b'-', b'-', ..] => -1,
            _ => return None,
        };
        ahead = ahead.ahead(2).after_space();
        let by = ahead.number().filter(|_| ahead.at_word_end() && !ahead.after_space().at_scaling())?;
        let is_plain = self.names.is_some() && !pool.is_group() && pool.counts.is_empty();
        let differs =
            || direction < 0 || pool.size() != Some(1) || !pool.steps.iter().all(PoolStep::keeps_to_one_die);
        (is_plain && (self.has(Habit::PerDieOperators) || differs())).then(|| {
            self.cursor = ahead;
            Modifier { name: "", meaning: Lexeme::Shift, argument: Argument::Bare(direction * by) }
        })
    }

    /// The doubt over the double sign that runs from `start` to the cursor.
    fn each_or_total(&mut self, start: Cursor, shift: Modifier) -> Option<Doubt> {
        let (place, by) = (start.at..self.cursor.at, shift.argument.number());
        (!self.has(Habit::PerDieOperators)).then(|| Doubt {
            question: DoubtKind::EachOrTotal,
            answers: [format!(" each{by:+}"), format!("+{}", by.abs())]
                .map(|written| vec![(place.clone(), written)]),
            place,
        })
    }

    /// Rollem's `>>4+1` counts 5s and up, where ours would add one to the count.
    pub(super) fn check_loose_count(&mut self, modifier: Modifier) -> Result<(), ErrorKind> {
        let next = self.cursor.after_space();
        let goes_on = || next.at_sign() || next.at_scaling();
        if modifier.is_named(&[">>", "<<"]) && goes_on() && self.has(Habit::PerDieOperators) {
            return Err(Misfit::PerDie.into());
        }
        Ok(())
    }
}
