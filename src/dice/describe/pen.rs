//! Writes a tree as notation or, given the record of a roll, as working.

use std::fmt::Write;

use crate::dice::modifier::Faces;
use crate::dice::ratio::Ratio;
use crate::dice::roll::{Die, Fate, Lists};
use crate::dice::tree::{Expr, Members, Operator, Order, Pool, Sides};
use crate::text::Plain;

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Plain,
    Markdown,
}

pub struct Pen<'a> {
    pub out: String,
    pub style: Style,
    /// The dice still to be shown. Without them, only notation is written.
    pub lists: Option<Lists<'a>>,
    /// The most dice to show of one pool.
    pub most: usize,
    pub order: Order,
}

impl<'a> Pen<'a> {
    pub fn new(style: Style, lists: Option<Lists<'a>>, capacity: usize) -> Self {
        Self { out: String::with_capacity(capacity), style, lists, most: usize::MAX, order: Order::AsRolled }
    }

    #[inline]
    pub fn put(&mut self, text: &str) {
        self.out.push_str(text);
    }

    /// Markdown that plain text goes without.
    #[inline]
    pub fn mark(&mut self, markdown: &str) {
        if self.style == Style::Markdown {
            self.put(markdown);
        }
    }

    #[inline]
    pub fn number(&mut self, number: i64) {
        match u8::try_from(number) {
            Ok(digit @ 0..=9) => self.out.push(char::from(b'0' + digit)),
            _ => self.put(itoa::Buffer::new().format(number)),
        }
    }

    /// Text that a member wrote.
    pub fn quoted(&mut self, text: &str) {
        match self.style {
            Style::Plain => self.put(text),
            Style::Markdown => _ = write!(self.out, "{}", Plain(text)),
        }
    }

    pub fn expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Number(number) => self.number(*number),
            Expr::Decimal(_, written) => self.put(written),
            Expr::Name(name, _) => {
                self.quoted(name);
                self.list(None);
            }
            Expr::Pool(pool) => {
                self.members(&pool.members);
                self.modifiers(pool);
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
                    }
                    self.expr(term);
                }
            }
            Expr::Call(function, arguments) => {
                self.put(function.name());
                self.enclosed("(", arguments, ")");
            }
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
            Operator::Multiply if self.style == Style::Plain && self.lists.is_none() => "*",
            Operator::Multiply => "×",
            Operator::Divide => "/",
            Operator::DivideDown => "//",
            Operator::Remainder => "%",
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
            Members::Group(members) => self.enclosed("{", members, "}"),
            Members::Dice { count, sides } => {
                self.expr(count);
                self.put("d");
                match sides {
                    Sides::Numbered(sides) => self.expr(sides),
                    Sides::Fudge => self.put("F"),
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
        let naturals = is_d20 && list.iter().filter(|die| die.fate == Fate::Kept).count() == 1;
        let counted = pool.filter(|pool| !pool.counts.is_empty());
        if self.order == Order::AsRolled {
            self.dice(list, counted, naturals);
        } else {
            let mut dice: Vec<_> = list.split_inclusive(Die::is_final).collect();
            dice.sort_by_key(|history| history.last().map(|die| die.value));
            if self.order == Order::Descending {
                dice.reverse();
            }
            self.dice(&dice.concat(), counted, naturals);
        }
        self.put(")");
    }

    fn dice(&mut self, list: &[Die], counted: Option<&Pool>, naturals: bool) {
        let (shown, hidden) = list.split_at(list.len().min(self.most));
        let mut rest = shown;
        while let Some(die) = rest.split_off_first() {
            self.die(die, naturals);
            match die.fate {
                Fate::Kept | Fate::Dropped => {
                    if let Some(pool) = counted.filter(|_| die.fate == Fate::Kept) {
                        self.verdict(pool.successes(die.value));
                    }
                    if !(rest.is_empty() && hidden.is_empty()) {
                        self.put(", ");
                    }
                }
                Fate::Rerolled => self.put("→"),
                Fate::Raised => self.put("↑"),
                Fate::Lowered => self.put("↓"),
                Fate::Compounded => self.put(if die.exploded { "+" } else { "=" }),
            }
        }
        if !hidden.is_empty() {
            _ = write!(self.out, "… {} more", hidden.iter().filter(|die| die.is_final()).count());
        }
    }

    #[inline]
    fn die(&mut self, die: &Die, naturals: bool) {
        let emphasis = match (die.fate, self.style) {
            (Fate::Dropped | Fate::Rerolled, Style::Markdown) => Some("~~"),
            (Fate::Dropped, Style::Plain) => Some("~"),
            (Fate::Kept, Style::Markdown) if naturals && matches!(die.value.floor(), 1 | 20) => Some("**"),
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

    /// A tick for a success, a cross for a failure, or nothing.
    pub fn verdict(&mut self, successes: i64) {
        if successes != 0 {
            self.put(if successes > 0 { "✓" } else { "✗" });
        }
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
