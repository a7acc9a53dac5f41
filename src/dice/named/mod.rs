//! Named tests: inputs, steps that roll dice or work out values, a total, and outcomes in words.
//!
//! ```
//! use fatekeeper::dice::{NamedTest, NoNames, Scripted};
//!
//! let test: NamedTest = toml::from_str(r#"
//!     inputs.stat = 0
//!     total = "2d6 + stat"
//!     outcomes = [{ name = "Hit", when = "total >= 7", success = true }, { name = "Miss" }]
//! "#)?;
//! let roll = test.roll(&vec![("stat".into(), 2)], &NoNames, &mut Scripted::new([1, 4]))?;
//! assert_eq!(roll.outcome.map(|outcome| outcome.name).as_deref(), Some("Hit"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod check;
mod input;
mod roll;
mod wording;

use indexmap::IndexMap;
use serde::Deserialize;

pub use self::check::Mistake;
pub use self::input::{Given, Input, InputFault};
pub use self::roll::{Judgement, RolledStep, TestRoll};
pub(super) use self::roll::{Known, Scope};
pub use self::wording::Wording;
pub(super) use self::wording::agreeing;
use super::Formula;

/// The name of a test's total, in its formulas.
pub(super) const TOTAL: &str = "total";

/// A kind of roll with outcomes. Its formulas can use its inputs, its earlier steps and its caller's names.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct NamedTest {
    pub inputs: IndexMap<String, Input>,
    pub refusals: Vec<Objection>,
    /// Rolled or worked out in order.
    pub steps: IndexMap<String, Formula>,
    /// The last step, if it is left out.
    pub total: Option<Formula>,
    /// Where this doesn't hold there is no outcome, as when no difficulty was given.
    pub judged_when: Option<Formula>,
    /// The first that holds is the outcome.
    pub outcomes: Vec<Band>,
    /// Each that holds is told beside the outcome.
    pub notes: Vec<Note>,
}

/// Inputs that make no sense together.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Objection {
    pub when: Formula,
    pub says: Wording,
}

/// One of the ways that a test can come out.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Band {
    pub name: String,
    /// The last outcome has none.
    pub when: Option<Formula>,
    #[serde(default)]
    pub success: bool,
    /// Told after the name.
    pub says: Option<Wording>,
}

/// Something that can happen with any outcome, such as a complication.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Note {
    pub name: String,
    pub when: Option<Formula>,
    /// Told in place of the name.
    pub says: Option<Wording>,
}

impl NamedTest {
    /// The steps in order, and then the total.
    pub(super) fn each_step(&self) -> impl Iterator<Item = (&str, &Formula)> {
        let steps = self.steps.iter().map(|(name, formula)| (name.as_str(), formula));
        steps.chain(self.total.iter().map(|total| (TOTAL, total)))
    }

    /// The conditions that are tried once every step is done.
    pub(super) fn conditions(&self) -> impl Iterator<Item = &Formula> {
        let outcomes = self.outcomes.iter().map(|band| &band.when);
        [&self.judged_when]
            .into_iter()
            .chain(outcomes)
            .chain(self.notes.iter().map(|note| &note.when))
            .flatten()
    }

    /// Every formula in it.
    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        let outcomes = self.outcomes.iter().map(|band| &band.says);
        let wordings = outcomes.chain(self.notes.iter().map(|note| &note.says)).flatten();
        let wordings = wordings.chain(self.refusals.iter().map(|objection| &objection.says));
        (self.inputs.values().filter_map(|input| input.default.as_ref()))
            .chain(self.refusals.iter().map(|objection| &objection.when))
            .chain(self.each_step().map(|(_, formula)| formula))
            .chain(self.conditions())
            .chain(wordings.flat_map(Wording::formulas))
    }

    /// The number of terms in all its formulas.
    pub fn size(&self) -> usize {
        self.formulas().map(Formula::size).sum()
    }
}
