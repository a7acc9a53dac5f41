//! Where each request's dice come from.

use std::sync::Arc;

use crate::dice::{Dice, Fair};
use crate::ids::RequestId;

/// Secret rolls have a generator of their own, so that no public roll depends on them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Public,
    Secret,
    /// For what is rolled before an action, which takes the other two for itself.
    Aside,
}

pub type BoxedDice = Box<dyn Dice + Send>;

impl Dice for BoxedDice {
    fn roll(&mut self, sides: u32) -> u32 {
        (**self).roll(sides)
    }
}

#[derive(Clone)]
pub struct DiceSource(Arc<dyn Fn(RequestId, Stream) -> BoxedDice + Send + Sync>);

impl DiceSource {
    pub fn new(dice: impl Fn(RequestId, Stream) -> BoxedDice + Send + Sync + 'static) -> Self {
        Self(Arc::new(dice))
    }

    pub fn os() -> Self {
        Self::new(|_, _| Box::new(Fair::from_os()))
    }

    /// The same request gets the same dice in every run.
    pub fn seeded(seed: u64) -> Self {
        Self::new(move |request, stream| {
            let seed = match stream {
                Stream::Public => seed,
                Stream::Secret => !seed,
                Stream::Aside => seed ^ (1 << 63),
            };
            Box::new(Fair::seeded(seed, request.0))
        })
    }

    pub fn dice(&self, request: RequestId, stream: Stream) -> BoxedDice {
        (self.0)(request, stream)
    }
}
