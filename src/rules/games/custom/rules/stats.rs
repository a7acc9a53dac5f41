//! The numbers and the words of a sheet, and the groups that they stand in.

use indexmap::IndexMap;
use serde::Deserialize;

use crate::dice::Formula;

/// What is added to each of these tracks, so a price is negative. `Fate` is the open fate points.
pub type Costs = IndexMap<String, Formula>;

/// A number that is rolled or assigned at creation, and then kept.
#[derive(Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Attribute {
    pub text: String,
    pub group: Option<String>,
    /// What it starts at. It can name the attributes above it.
    pub dice: Option<Formula>,
    pub least: Option<i64>,
    pub most: Option<Formula>,
    /// Of a raise, in XP.
    pub price: Option<Formula>,
    /// What a raise adds.
    pub step: Option<Formula>,
    /// What must be true before a raise.
    pub needs: Option<Formula>,
}

/// A number, or dice, that follows from the rest of the sheet.
#[derive(Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Derived {
    #[serde(default)]
    pub text: String,
    pub group: Option<String>,
    pub formula: Formula,
}

/// A base that follows from the sheet, and the ranks that have been put into it.
#[derive(Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Skill {
    pub text: String,
    pub group: Option<String>,
    /// Its score without training. 0 by default.
    pub base: Option<Formula>,
    /// Its score, from `base` and `ranks`. Without this they are added.
    pub formula: Option<Formula>,
    /// The highest score or, with a `formula`, the most ranks.
    pub most: Option<Formula>,
    /// Of a raise, in XP.
    pub price: Option<Formula>,
    /// What a raise adds.
    pub step: Option<Formula>,
    /// What must be true before a raise.
    pub needs: Option<Formula>,
}

/// What the members of a group share, unless one says otherwise.
#[derive(Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Group {
    pub text: String,
    /// A skill's score, from `base` and `ranks`.
    pub formula: Option<Formula>,
    pub least: Option<i64>,
    pub most: Option<Formula>,
    /// Of a raise or an ability, in XP.
    pub price: Option<Formula>,
    pub step: Option<Formula>,
    /// What must be true before a raise or an ability is bought, besides its own needs.
    pub needs: Option<Formula>,
    /// What a purchase adds to tracks.
    pub costs: Costs,
    /// No raise may leave more members at one score than at the score below it.
    pub columns: bool,
    /// Which members the play card shows.
    pub card: Option<OnCard>,
    /// Scores are shown with their sign, as in +2.
    pub signed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum OnCard {
    All,
    /// Skills with ranks, and other numbers that aren't 0.
    Trained,
    None,
}

/// A player's own words, such as an aspect or a bond.
#[derive(Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[expect(clippy::struct_field_names, reason = "every entry of a file calls its description text")]
pub struct Text {
    /// What to write in it.
    pub text: String,
    /// The heading that it stands under.
    pub group: Option<String>,
    /// A quick character takes one of these.
    pub examples: Vec<String>,
    /// How many entries it holds, with semicolons between them. At 0 it is not on the sheet.
    pub most: Option<Formula>,
    /// The play card shows it, unless it is empty.
    pub card: bool,
    /// It describes the character in lists, after their name.
    pub summary: bool,
    /// Only a GM can change it after creation.
    pub locked: bool,
}
