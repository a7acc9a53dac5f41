//! Every die that a roll drew, kept for its description.

use smallvec::SmallVec;

use super::ratio::Ratio;
use super::tree::Expr;

/// What a roll showed: a list for each pool and each name, in the order written.
#[derive(Clone, Debug, Default)]
pub struct Record {
    pub dice: Vec<Die>,
    pub lengths: SmallVec<[usize; 4]>,
}

/// A face that was shown, or a group member's value.
#[derive(Clone, Copy, Debug)]
pub struct Die {
    pub value: Ratio,
    pub status: DieStatus,
    pub exploded: bool,
}

/// A die ends up kept, dropped or as a penalty. An entry with any other status is a step on the way to the next one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DieStatus {
    Kept,
    Dropped,
    /// Taken off the total, and no part of the pool.
    Penalty,
    Rerolled,
    /// Shifted or negated.
    Changed,
    Raised,
    Lowered,
    /// Part of a compounded die.
    Compounded,
}

impl Die {
    #[inline]
    pub fn showing(value: impl Into<Ratio>) -> Self {
        Self { value: value.into(), status: DieStatus::Kept, exploded: false }
    }

    pub fn is_final(&self) -> bool {
        matches!(self.status, DieStatus::Kept | DieStatus::Dropped | DieStatus::Penalty)
    }
}

impl Record {
    pub fn lists(&self) -> Lists<'_> {
        Lists { dice: &self.dice, lengths: &self.lengths }
    }

    /// What `expr` kept when it made this record, in rising order. A group's dice are its members.
    pub fn kept(&self, expr: &Expr) -> SmallVec<[i64; 8]> {
        let own = self.lists().last().filter(|_| matches!(expr.untagged(), Expr::Pool(_)));
        let kept = own.unwrap_or(&self.dice).iter().filter(|die| die.status == DieStatus::Kept);
        let mut faces: SmallVec<_> = kept.map(|die| die.value.floor()).collect();
        faces.sort_unstable();
        faces
    }

    /// The number of entries in all its lists.
    pub fn size(&self) -> usize {
        self.dice.len()
    }
}

/// A record's lists, one at a time.
pub struct Lists<'a> {
    dice: &'a [Die],
    lengths: &'a [usize],
}

impl<'a> Iterator for Lists<'a> {
    type Item = &'a [Die];

    fn next(&mut self) -> Option<Self::Item> {
        self.dice.split_off(..*self.lengths.split_off_first()?)
    }
}
