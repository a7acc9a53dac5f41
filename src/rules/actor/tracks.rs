//! A character's tracks, as the rules may see and move them.

use super::Actor;
use crate::limits;
use crate::refusal::{Refusal, refuse};
use crate::rules::file::Named;
use crate::rules::{
    Audience, Balances, Counter, Counters, DeclaredTrack, Reading, Reset, Threshold, Track, TrackId,
};

/// What a manoeuvre's `costs` call open fate points.
pub const FATE: &str = "Fate";

impl Actor<'_> {
    pub fn tracks(&self) -> &Balances {
        &self.tracks
    }

    pub fn lost(&self, track: TrackId) -> i64 {
        self.tracks.of(track)
    }

    /// Moves a track that the table sees, as far as it can go, and returns how far that was.
    pub fn shift(&mut self, track: TrackId, amount: i64) -> i64 {
        let before = self.tracks.of(track);
        let after = before.saturating_add(amount).clamp(0, limits::FIGURE);
        if after != before {
            self.tracks.set(track, after);
            if !matches!(track, TrackId::Fired(_)) {
                self.refresh();
            }
        }
        after - before
    }

    /// Takes one open fate point.
    pub fn spend_fate(&mut self) -> Result<(), Refusal> {
        if self.shift(TrackId::Fate, -1) == 0 {
            refuse!("There is no {} left to spend.", self.game().terms().fate);
        }
        Ok(())
    }

    /// Hit points or stamina as they now stand, in a game that has them.
    pub fn vitality(&self) -> Option<Track> {
        self.unhurt().map(|track| Track { lost: self.lost(TrackId::Damage), ..track.clone() })
    }

    /// Hit points or stamina with nothing lost. Unlike [`Actor::vitality`], it makes no copy.
    pub fn unhurt(&self) -> Option<&Track> {
        self.fighting().vitality.as_ref()
    }

    /// The hit points or stamina that are left.
    pub fn life_left(&self) -> Option<i64> {
        self.unhurt().map(|track| track.most - self.lost(TrackId::Damage))
    }

    /// The gravest threshold that their hit points or stamina have reached.
    pub fn threshold(&self) -> Option<&Threshold> {
        self.unhurt()?.reached_with(self.life_left()?)
    }

    /// One of the rules' tracks. Until `balances` has an entry for it, it is at its start.
    pub fn declared(&self, rule: Named<DeclaredTrack>, balances: &Balances) -> Reading {
        rule.read(self, balances)
    }

    /// The rules' tracks and then the members', as far as the audience of these balances sees them.
    pub fn readings(&self, counters: &Counters, balances: &Balances) -> Vec<Reading> {
        let declared = self.common().tracks.iter().filter(|rule| rule.seen_by <= balances.audience());
        let declared = declared.map(|rule| self.declared(rule, balances));
        declared
            .filter(|one| one.counter.most != Some(0) || one.value != 0)
            .chain(counters.readings(balances))
            .collect()
    }

    /// What a manoeuvre's cost is taken from: open fate, or one of the rules' tracks.
    pub fn payable(&self, track: &str) -> Option<Reading> {
        if track != FATE {
            return self.common().tracks.get(track).map(|rule| self.declared(rule, &self.tracks));
        }
        let (id, name) = (TrackId::Fate, self.game().terms().fate_label());
        let counter =
            Counter { id, name, start: 0, most: None, reset: Reset::Never, by_gm: true, is_boxed: false };
        Some(Reading { counter, value: self.lost(id), mark: None, is_unopened: false })
    }

    /// Open fate as a track whose start is the character's refresh, if they have less than that.
    pub fn fate_refresh(&self) -> Option<Counter> {
        let (start, held) = (self.sheet().refresh()?, self.payable(FATE)?);
        (held.value < start).then_some(Counter { start, ..held.counter })
    }

    /// Refuses a price that the track is too low to pay. A hidden track never refuses, since that would reveal it.
    pub fn ensure_payable(&self, track: &str, amount: i64) -> Result<(), Refusal> {
        let seen =
            self.payable(track).filter(|held| held.counter.audience() == Audience::Table && amount < 0);
        seen.map_or(Ok(()), |held| held.allow(amount).map(drop))
    }

    /// Adds to open fate or to one of the rules' tracks. Returns the track as it then stands, if the table sees it.
    pub fn pay(&mut self, track: &str, amount: i64) -> Option<Reading> {
        let before = self.payable(track)?;
        if before.counter.audience() != Audience::Table {
            self.unseen.push((before.counter.id, amount));
            return None;
        }
        self.tracks.set(before.counter.id, before.value + before.clamp(amount));
        self.payable(track)
    }
}
