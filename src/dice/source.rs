//! Where faces come from: a fair generator, or a script.

use std::collections::VecDeque;

use rand::rngs::ChaCha12Rng;
use rand::{Rng, SeedableRng};

/// A source of dice.
pub trait Dice {
    /// A face from 1 to `sides`.
    fn roll(&mut self, sides: u32) -> u32;
}

impl<D: Dice + ?Sized> Dice for &mut D {
    fn roll(&mut self, sides: u32) -> u32 {
        (**self).roll(sides)
    }
}

/// Unbiased dice from a cryptographic generator, so that past faces say nothing of the next.
pub struct Fair(ChaCha12Rng);

impl Fair {
    /// Dice that nobody can predict.
    pub fn from_os() -> Self {
        Self(ChaCha12Rng::from_rng(&mut rand::rng()))
    }

    /// Dice that repeat. The streams of one seed are independent of each other.
    pub fn seeded(seed: u64, stream: u64) -> Self {
        let mut generator = ChaCha12Rng::seed_from_u64(seed);
        generator.set_stream(stream);
        Self(generator)
    }
}

impl Dice for Fair {
    /// Lemire's method: scale a random word, and reject the few words that would favour some faces.
    fn roll(&mut self, sides: u32) -> u32 {
        loop {
            let scaled = u64::from(self.0.next_u32()) * u64::from(sides);
            #[expect(clippy::cast_possible_truncation, reason = "the two halves of the product")]
            let (face, rest) = ((scaled >> 32) as u32, scaled as u32);
            if rest >= sides || rest >= sides.wrapping_neg() % sides {
                return face + 1;
            }
        }
    }
}

/// Dice that always show their middle face, for an estimate.
pub struct Middling;

impl Dice for Middling {
    fn roll(&mut self, sides: u32) -> u32 {
        sides / 2 + 1
    }
}

/// Dice that first show the faces of an earlier roll, then fresh ones, and that remember all they have shown.
pub struct Replay<D> {
    faces: Vec<u32>,
    shown: usize,
    fresh: D,
}

impl<D> Replay<D> {
    pub fn new(faces: Vec<u32>, fresh: D) -> Self {
        Self { faces, shown: 0, fresh }
    }

    /// The faces that it has shown.
    pub fn into_faces(mut self) -> Vec<u32> {
        self.faces.truncate(self.shown);
        self.faces
    }
}

impl<D: Dice> Dice for Replay<D> {
    fn roll(&mut self, sides: u32) -> u32 {
        let face =
            self.faces.get(self.shown).copied().filter(|face| (1..=sides).contains(face)).unwrap_or_else(
                || {
                    self.faces.truncate(self.shown);
                    let face = self.fresh.roll(sides);
                    self.faces.push(face);
                    face
                },
            );
        self.shown += 1;
        face
    }
}

/// Dice that show the faces they were given, in order.
#[derive(Clone, Debug)]
pub struct Scripted {
    faces: VecDeque<u32>,
    strayed: bool,
}

impl Scripted {
    pub fn new(faces: impl IntoIterator<Item = u32>) -> Self {
        Self { faces: faces.into_iter().collect(), strayed: false }
    }

    /// Whether exactly the scripted faces were drawn, each from a die that has it.
    pub fn is_spent(&self) -> bool {
        self.faces.is_empty() && !self.strayed
    }
}

impl Dice for Scripted {
    /// Shows 1 where the script has run out or doesn't fit the die.
    fn roll(&mut self, sides: u32) -> u32 {
        let face = self.faces.pop_front().filter(|face| (1..=sides).contains(face));
        self.strayed |= face.is_none();
        face.unwrap_or(1)
    }
}
