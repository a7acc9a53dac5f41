//! The chance of each number of hits among like trials.

use super::real;
use super::table::FAINT;

/// The chance of each number of hits in `trials`, where a hit and a miss are as likely as `hit` is to `miss`.
pub fn binomial(trials: usize, hit: f64, miss: f64) -> Vec<f64> {
    if hit <= 0.0 || miss <= 0.0 {
        let certain = if hit <= 0.0 { 0 } else { trials };
        return (0..=trials).map(|hits| f64::from(hits == certain)).collect();
    }
    // Working outwards from the likeliest number avoids both factorials and underflow.
    let rise = |hits: usize| real(trials - hits) / real(hits + 1) * (hit / miss);
    let likeliest = (0..trials).find(|hits| rise(*hits) < 1.0).unwrap_or(trials);
    let step = |chance: &mut f64, ratio: f64| {
        *chance = (*chance * ratio).max(FAINT);
        Some(*chance)
    };
    let mut chances = Vec::with_capacity(trials + 1);
    chances.extend((0..likeliest).rev().map(|hits| rise(hits).recip()).scan(1.0, step));
    chances.reverse();
    chances.push(1.0);
    chances.extend((likeliest..trials).map(rise).scan(1.0, step));
    let sum: f64 = chances.iter().sum();
    chances.into_iter().map(|chance| chance / sum).collect()
}

/// [`binomial`] for several numbers of trials. It is quickest when each number is the last one again, or one more.
pub struct Binomials {
    hit: f64,
    miss: f64,
    latest: Vec<f64>,
}

impl Binomials {
    /// `hit` and `miss` must both be possible.
    pub fn new(hit: f64, miss: f64) -> Self {
        Self { hit: hit / (hit + miss), miss: miss / (hit + miss), latest: Vec::new() }
    }

    pub fn of(&mut self, trials: usize) -> &[f64] {
        if trials > 0 && self.latest.len() == trials {
            self.add_trial();
        } else if self.latest.len() != trials + 1 {
            self.latest = binomial(trials, self.hit, self.miss);
        }
        &self.latest
    }

    /// Pascal's rule: a number of hits comes from as many and a miss, or from one fewer and a hit.
    fn add_trial(&mut self) {
        self.latest.push(0.0);
        let mut one_fewer = 0.0;
        for chance in &mut self.latest {
            (one_fewer, *chance) = (*chance, (*chance * self.miss + one_fewer * self.hit).max(FAINT));
        }
    }
}
