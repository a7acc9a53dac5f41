//! One expression of sums, products and plain dice, as rules files write them.

use std::fmt::{self, Display, Write};
use std::ops::RangeInclusive;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Dice, Names};
use crate::{limits, text};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("That isn't dice notation. Write something like 2d10+3.")]
    Notation,
    #[error("Nothing is called {0}. Check the spelling.")]
    UnknownName(String),
    #[error("The total can't be worked out. Use smaller numbers, and don't divide by zero.")]
    Arithmetic,
}

#[derive(Clone, Debug, PartialEq)]
enum Node {
    Number(i64),
    Name(String),
    Pool(u32, u32),
    Bracket(Box<Node>),
    Binary(Box<Node>, &'static str, Box<Node>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Formula {
    source: String,
    root: Node,
}

#[derive(Clone, Debug, Default)]
pub struct Rolled {
    total: i64,
    drawn: usize,
    working: String,
}

impl Rolled {
    pub fn total(&self) -> i64 {
        self.total
    }

    pub fn drawn(&self) -> usize {
        self.drawn
    }

    pub fn plain(&self) -> String {
        self.working.clone()
    }
}

fn apply(left: i64, operator: &str, right: i64) -> Option<i64> {
    match operator {
        "+" => left.checked_add(right),
        "-" => left.checked_sub(right),
        "*" | "×" => left.checked_mul(right),
        _ => left.checked_div_euclid(right),
    }
}

fn parse(rest: &mut &str, level: usize) -> Option<Node> {
    *rest = rest.trim_start();
    if let Some(operators) = [&["+", "-"][..], &["*", "×", "//", "/"]].get(level) {
        let mut node = parse(rest, level + 1)?;
        while let Some(operator) = operators.iter().find(|operator| rest.trim_start().starts_with(**operator))
        {
            *rest = rest.trim_start().strip_prefix(operator)?;
            node = Node::Binary(node.into(), operator, parse(rest, level + 1)?.into());
        }
        return Some(node);
    }
    if let Some(inside) = rest.strip_prefix('(') {
        *rest = inside;
        let node = parse(rest, 0)?;
        *rest = rest.trim_start().strip_prefix(')')?;
        return Some(Node::Bracket(node.into()));
    }
    let end = rest.char_indices().skip(1).find(|(_, c)| !c.is_alphanumeric() && *c != '_');
    let (word, after) = rest.split_at(end.map_or(rest.len(), |(at, _)| at));
    *rest = after;
    let pool = |(count, sides): (&str, &str)| {
        Some(Node::Pool(if count.is_empty() { 1 } else { count.parse().ok()? }, sides.parse().ok()?))
    };
    let name = || word.starts_with(char::is_alphabetic).then(|| Node::Name(word.into()));
    word.parse().ok().map(Node::Number).or_else(|| word.split_once(['d', 'D']).and_then(pool)).or_else(name)
}

impl Node {
    fn roll(&self, dice: &mut dyn Dice, names: &dyn Names, out: &mut Rolled) -> Result<i64, Error> {
        let (value, _) = match self {
            Self::Number(value) => (*value, write!(out.working, "{value}")),
            Self::Name(name) => {
                let value = names.value(name).ok_or_else(|| Error::UnknownName(name.clone()))?;
                (value, write!(out.working, "{name} ({value})"))
            }
            Self::Pool(count, sides) => {
                out.drawn += *count as usize;
                if out.drawn > limits::dice::DRAWN {
                    return Err(Error::Arithmetic);
                }
                let faces: Vec<_> = (0..*count).map(|_| i64::from(dice.roll(*sides))).collect();
                (faces.iter().sum(), write!(out.working, "{count}d{sides} ({})", text::list(&faces, ", ")))
            }
            Self::Bracket(inside) => {
                out.working.push('(');
                (inside.roll(dice, names, out)?, out.working.write_char(')'))
            }
            Self::Binary(left, operator, right) => {
                let left = left.roll(dice, names, out)?;
                let written = write!(out.working, " {operator} ");
                (apply(left, operator, right.roll(dice, names, out)?).ok_or(Error::Arithmetic)?, written)
            }
        };
        Ok(value)
    }

    fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::Bracket(inside) => inside.leaves(),
            Self::Binary(left, _, right) => [left.leaves(), right.leaves()].concat(),
            _ => vec![self],
        }
    }

    fn range(&self) -> Option<[i64; 2]> {
        match self {
            Self::Number(value) => Some([*value; 2]),
            Self::Name(_) => None,
            Self::Pool(count, sides) => {
                Some([i64::from(*count), i64::from(*count).checked_mul(i64::from(*sides))?])
            }
            Self::Bracket(inside) => inside.range(),
            Self::Binary(left, operator, right) => {
                let ([a, b], [c, d]) = (left.range()?, right.range()?);
                let ends = [(a, c), (a, d), (b, c), (b, d)].map(|(left, right)| apply(left, operator, right));
                Some([ends.into_iter().min()??, ends.into_iter().max()??])
            }
        }
    }
}

impl Formula {
    pub fn dice(count: u32, sides: u32, plus: i64) -> Self {
        let pool = Node::Pool(count, sides);
        if plus == 0 {
            return Self { source: format!("{count}d{sides}"), root: pool };
        }
        let root = Node::Binary(
            pool.into(),
            if plus < 0 { "-" } else { "+" },
            Node::Number(plus.saturating_abs()).into(),
        );
        Self { source: format!("{count}d{sides}{plus:+}"), root }
    }

    pub fn roll(&self, dice: &mut dyn Dice, names: &dyn Names) -> Result<Rolled, Error> {
        let mut rolled = Rolled::default();
        rolled.total = self.root.roll(dice, names, &mut rolled)?;
        Ok(rolled)
    }

    pub fn names(&self) -> Vec<&str> {
        let leaves = self.root.leaves().into_iter();
        leaves
            .filter_map(|leaf| if let Node::Name(name) = leaf { Some(name.as_str()) } else { None })
            .collect()
    }

    pub fn has_dice(&self) -> bool {
        self.root.leaves().iter().any(|leaf| matches!(leaf, Node::Pool(..)))
    }

    pub fn range(&self) -> Option<RangeInclusive<i64>> {
        self.root.range().map(|[least, most]| least..=most)
    }
}

impl FromStr for Formula {
    type Err = Error;

    fn from_str(source: &str) -> Result<Self, Error> {
        let mut rest = source;
        let root = (source.len() <= limits::dice::LENGTH).then(|| parse(&mut rest, 0)).flatten();
        let root = root.filter(|_| rest.trim().is_empty()).ok_or(Error::Notation)?;
        Ok(Self { source: source.trim().into(), root })
    }
}

impl Display for Formula {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(&self.source)
    }
}

impl Serialize for Formula {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.source)
    }
}

impl<'de> Deserialize<'de> for Formula {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "a whole number, or dice in quotes such as \"2d10+3\"")]
        enum Written {
            Number(i64),
            Text(String),
        }
        match Written::deserialize(deserializer)? {
            Written::Number(number) => number.to_string().parse(),
            Written::Text(text) => text.parse(),
        }
        .map_err(de::Error::custom)
    }
}
