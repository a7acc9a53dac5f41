//! The labels of autocomplete's rows, which Discord can send back in place of their values.

use crate::chat::Suggestion;
use crate::store::campaigns::Campaign;
use crate::text;

pub fn row(value: impl Into<String>) -> Suggestion {
    let value = value.into();
    Suggestion { label: value.clone(), value }
}

/// Parts a row's value from what is said about it.
pub const DETAIL: &str = " · ";

/// Discord sends a row's label in place of its value after a paste, a change of channel or more typing. So
/// whatever reads an option with such rows passes it through [`value_of`].
pub fn explained(value: impl Into<String>, detail: &str) -> Suggestion {
    let value = value.into();
    Suggestion {
        label: if detail.is_empty() { value.clone() } else { format!("{value}{DETAIL}{detail}") },
        value,
    }
}

pub fn value_of(label: &str) -> &str {
    label.split_once(DETAIL).map_or(label, |(value, _)| value)
}

/// Each campaign with the text that names it. Campaigns in different servers can share a name.
pub fn campaign_labels(campaigns: Vec<Campaign>) -> Vec<(String, Campaign)> {
    let names: Vec<_> = campaigns.iter().map(|campaign| text::fold(&campaign.name)).collect();
    let label = |(campaign, key): (Campaign, &String)| match names.iter().filter(|name| *name == key).count()
    {
        1 => (campaign.name.clone(), campaign),
        _ => (format!("{} #{}", campaign.name, campaign.id), campaign),
    };
    campaigns.into_iter().zip(&names).map(label).collect()
}
