//! Writes a tree as notation or, given the record of a roll, as working.

use std::fmt::Write;

use crate::dice::modifier::{Faces, Score};
use crate::dice::ratio::Ratio;
use crate::dice::record::{Die, DieStatus, Lists};
use crate::dice::tree::{Expr, Members, Operator, Order, Pool, Sides};
use crate::text::Plain;

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Plain,
    Markdown,
}

pub struct RollWriter<'a> {
    pub out: String,
    pub format: Format,
    /// The dice still to be shown. Without them, only notation is written.
    pub lists: Option<Lists<'a>>,
    /// The most dice to show of one pool.
    pub most: usize,
    /// Once more bytes than this are written, the text will be thrown away, and need not be finished.
    pub room: usize,
    pub order: Order,
    /// Whether modifiers are left out, as they are in a game roll, where the marks on the faces say enough.
    pub terse: bool,
}

impl<'a> RollWriter<'a> {
    pub fn new(format: Format, lists: Option<Lists<'a>>, capacity: usize) -> Self {
        Self {
            out: String::with_capacity(capacity),
            format,
            lists,
            most: usize::MAX,
            room: usize::MAX,
            order: Order::AsRolled,
            terse: false,
        }
    }

    #[inline]
    pub fn put(&mut self, text: &str) {
        self.out.push_str(text);
    }

    /// Markdown that plain text goes without.
    #[inline]
    pub fn mark(&mut self, markdown: &str) {
        if self.format == Format::Markdown {
            self.put(markdown);
        }
    }

    #[inline]
    pub fn number(&mut self, number: i64) {
        match u8::try_from(number) {
            // Most faces have a digit or two, which are quicker pushed than copied.
            Ok(small @ 0..100) => {
                if small >= 10 {
                    self.out.push(char::from(b'0' + small / 10));
                }
                self.out.push(char::from(b'0' + small % 10));
            }
            _ => self.put(itoa::Buffer::new().format(number)),
        }
    }

    /// Text that a member wrote.
    pub fn quoted(&mut self, text: &str) {
        match self.format {
            Format::Plain => self.put(text),
            Format::Markdown => _ = write!(self.out, "{}", Plain(text)),
        }
    }

    pub fn is_full(&self) -> bool {
        self.out.len() > self.room
    }

    /// Most terms are plain numbers, which aren't worth a call.
    #[inline]
    pub fn expr(&mut self, expr: &Expr) {
        if let Expr::Number(number) = expr { self.number(*number) } else { self.compound(expr) }
    }

    fn compound(&mut self, expr: &Expr) {
        if self.is_full() {
            return;
        }
        match expr {
            Expr::Number(number) => self.number(*number),
            Expr::Decimal(_, written) => self.put(written),
            Expr::Name(name, _) => {
                self.quoted(name);
                self.list(None);
            }
            Expr::Pool(pool) => {
                self.members(&pool.members);
                if !self.terse {
                    self.modifiers(pool);
                }
                self.list(Some(pool));
            }
            Expr::Negative(inner) => {
                self.put("-");
                self.expr(inner);
            }
            Expr::Bracket(inner) => self.enclosed("(", std::slice::from_ref(inner), ")"),
            Expr::Tagged(inner, tag) => {
                self.expr(inner);
                self.gap();
                self.put("[");
                self.quoted(tag);
                self.put("]");
            }
            Expr::Chain(terms) => {
                for (index, (operator, term)) in terms.iter().enumerate() {
                    if index > 0 {
                        self.operator(*operator);
                        // Some styles read `--` as an operator of its own.
                        if self.out.ends_with('-') && starts_negative(term) {
                            self.put(" ");
                        }
                    }
                    self.expr(term);
                }
            }
            Expr::Call(function, arguments) => {
                self.put(function.name());
                self.enclosed("(", arguments, ")");
            }
            // These never get here: a formula is shown as it was written, or else once it is settled.
            Expr::Choice(_) | Expr::Query(_) | Expr::Deferred(_) => self.put("…"),
            Expr::Game(call) => _ = write!(self.out, "{call}"),
        }
    }

    /// A space, which working has and notation doesn't.
    fn gap(&mut self) {
        if self.lists.is_some() {
            self.put(" ");
        }
    }

    fn operator(&mut self, operator: Operator) {
        self.gap();
        self.put(match operator {
            Operator::Add => "+",
            Operator::Subtract => "-",
            Operator::Multiply if self.format == Format::Plain && self.lists.is_none() => "*",
            Operator::Multiply => "×",
            Operator::Divide => "/",
            Operator::DivideDown => "//",
            Operator::Remainder => "%",
            Operator::Power => "^",
            Operator::Compare(comparison) if self.lists.is_some() => comparison.symbol(),
            // The spaces keep `1d6! >= 4` from reading as the condition of the explosion.
            Operator::Compare(comparison) => return self.out.extend([" ", comparison.symbol(), " "]),
            Operator::And if self.lists.is_some() => "and",
            Operator::And => " and ",
            Operator::Or if self.lists.is_some() => "or",
            Operator::Or => " or ",
        });
        self.gap();
    }

    fn enclosed(&mut self, open: &str, members: &[Expr], close: &str) {
        self.put(open);
        for (index, member) in members.iter().enumerate() {
            if index > 0 {
                self.put(",");
                self.gap();
            }
            self.expr(member);
        }
        self.put(close);
    }

    pub fn members(&mut self, members: &Members) {
        match members {
            // Without its comma, a group of one would be taken die by die.
            Members::Group(members) => {
                self.enclosed("{", members, if members.len() == 1 { ",}" } else { "}" });
            }
            Members::Dice { count, sides } => {
                self.expr(count);
                self.put("d");
                match sides {
                    Sides::Numbered(sides) => self.expr(sides),
                    Sides::Fudge => self.put("F"),
                    Sides::Coin => self.put("C"),
                }
            }
        }
    }

    /// The record's next list: a pool's dice, or a name's value.
    fn list(&mut self, pool: Option<&Pool>) {
        let Some(list) = self.lists.as_mut().and_then(Iterator::next) else { return };
        self.put(" (");
        // A lone kept d20 is an attack or a save, where the table looks for a natural 1 or 20.
        let is_d20 = pool.and_then(Pool::faces) == Some(Faces { lowest: 1, sides: 20 });
        let naturals = is_d20 && list.iter().filter(|die| die.status == DieStatus::Kept).count() == 1;
        let judged = pool.filter(|pool| !(pool.counts.is_empty() && pool.highlights.is_empty()));
        if self.order == Order::AsRolled {
            self.dice(list, judged, naturals);
        } else {
            let mut dice: Vec<_> = list.split_inclusive(Die::is_final).collect();
            dice.sort_by_key(|history| history.last().map(|die| die.value));
            if self.order == Order::Descending {
                dice.reverse();
            }
            self.dice(&dice.concat(), judged, naturals);
        }
        if let Some(pool) = judged {
            self.highlighted(list, pool);
        }
        self.put(")");
    }

    /// `; 2 criticals; 1 botch`
    fn highlighted(&mut self, list: &[Die], pool: &Pool) {
        for (critical, one, several) in [(true, "critical", "criticals"), (false, "botch", "botches")] {
            let highlights =
                || pool.highlights.iter().filter(move |highlight| highlight.critical == critical);
            let meets = |die: &&Die| {
                die.status == DieStatus::Kept && highlights().any(|highlight| highlight.when.holds(die.value))
            };
            let count = list.iter().filter(meets).count();
            if count > 0 {
                _ = write!(self.out, "; {count} {}", if count == 1 { one } else { several });
            }
        }
    }

    fn dice(&mut self, list: &[Die], judged: Option<&Pool>, naturals: bool) {
        let (shown, hidden) = list.split_at(list.len().min(self.most));
        let mut rest = shown;
        while let Some(die) = rest.split_off_first() {
            match judged {
                Some(pool) if die.status == DieStatus::Kept => self.judged_die(die, pool, naturals),
                _ if die.status == DieStatus::Kept && !(die.exploded || naturals) => self.ratio(die.value),
                _ => self.die(die, naturals && is_natural(die)),
            }
            match die.status {
                DieStatus::Kept | DieStatus::Dropped | DieStatus::Penalty => {
                    if !(rest.is_empty() && hidden.is_empty()) {
                        self.put(", ");
                    }
                }
                DieStatus::Rerolled | DieStatus::Changed => self.put("→"),
                DieStatus::Raised => self.put("↑"),
                DieStatus::Lowered => self.put("↓"),
                DieStatus::Compounded => self.put(if die.exploded { "+" } else { "=" }),
            }
        }
        if !hidden.is_empty() {
            _ = write!(self.out, "… {} more", hidden.iter().filter(|die| die.is_final()).count());
        }
    }

    /// A kept die, in bold if it is highlighted, with a mark for each time that it is counted.
    #[inline(never)]
    fn judged_die(&mut self, die: &Die, pool: &Pool, naturals: bool) {
        let highlighted = pool.highlights.iter().any(|highlight| highlight.when.holds(die.value));
        self.die(die, highlighted || (naturals && is_natural(die)));
        for count in pool.counts.iter().filter(|count| count.when.holds(die.value)) {
            self.verdict(count.score == Score::Success);
        }
    }

    #[inline]
    fn die(&mut self, die: &Die, bold: bool) {
        let emphasis = match (die.status, self.format) {
            (DieStatus::Dropped | DieStatus::Rerolled, Format::Markdown) => Some("~~"),
            (DieStatus::Dropped, Format::Plain) => Some("~"),
            (DieStatus::Kept, Format::Markdown) if bold => Some("**"),
            _ => None,
        };
        if let Some(emphasis) = emphasis {
            self.put(emphasis);
        }
        self.ratio(die.value);
        if die.exploded {
            self.put("!");
        }
        if let Some(emphasis) = emphasis {
            self.put(emphasis);
        }
    }

    /// A tick for a success, or a cross.
    pub fn verdict(&mut self, success: bool) {
        self.put(if success { "✓" } else { "✗" });
    }

    #[inline]
    fn ratio(&mut self, value: Ratio) {
        let (top, bottom) = value.parts();
        self.number(top);
        if !value.is_whole() {
            self.put("/");
            self.number(bottom);
        }
    }
}

fn is_natural(die: &Die) -> bool {
    matches!(die.value.floor(), 1 | 20)
}

fn starts_negative(expr: &Expr) -> bool {
    match expr {
        Expr::Chain(terms) => terms.first().is_some_and(|(_, first)| starts_negative(first)),
        _ => matches!(expr, Expr::Negative(_)),
    }
}
