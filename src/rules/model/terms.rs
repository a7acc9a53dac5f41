//! A game's words for its tracks.

use serde::Deserialize;

use super::currency::{Coin, Currency};
use super::track_id::TrackId;
use crate::refusal::{Refusal, refuse};
use crate::rules::reading;
use crate::{limits, text};

/// The `[terms]` of its rules file.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Terms {
    /// As it follows a number other than 1.
    pub xp: String,
    xp_singular: Option<String>,
    /// What `/gm session` starts each character from.
    pub usual_award: i64,
    /// One open point, in the singular.
    pub fate: String,
    fate_plural: Option<String>,
    pub coins: Currency,
    /// The unit that gear is weighed in.
    pub weight: String,
    /// The unit that ranges are given in.
    pub distance: String,
    /// The edge of the game's cards, and the ink of its printed sheet.
    pub colour: Colour,
    /// A sign that stands before a character's name on a card.
    pub emblem: Option<char>,
    /// A full pip and an empty one, for drawing short tracks.
    pub pips: [char; 2],
    /// A few lines that get a new player through their first evening.
    pub how_to_play: String,
    /// For a topic of `/help`, the abbreviations and other words that should find it.
    pub other_names: indexmap::IndexMap<String, Vec<String>>,
}

/// Red, green and blue. A file writes it as `"#8B1A1A"`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(try_from = "String")]
pub struct Colour(pub [u8; 3]);

impl TryFrom<String> for Colour {
    type Error = &'static str;

    fn try_from(written: String) -> Result<Self, Self::Error> {
        let digits = Some(written.trim().trim_start_matches('#')).filter(|digits| digits.len() == 6);
        let number = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
        let [_, red, green, blue] =
            number.ok_or("write a colour as six hex digits, such as \"#8B1A1A\"")?.to_be_bytes();
        Ok(Self([red, green, blue]))
    }
}

impl Default for Terms {
    fn default() -> Self {
        let coin = Coin { one: "coin".into(), many: "coins".into(), worth: 1 };
        Self {
            xp: "XP".into(),
            xp_singular: None,
            usual_award: 100,
            fate: "fate point".into(),
            fate_plural: None,
            coins: Currency::of_one(coin),
            weight: "kg".into(),
            distance: "m".into(),
            colour: Colour([0x2A, 0x7F, 0x86]),
            emblem: None,
            pips: ['●', '○'],
            how_to_play: String::new(),
            other_names: indexmap::IndexMap::new(),
        }
    }
}

impl Terms {
    /// `fate points`, `Bennies`: the file's own word, or else the regular English plural.
    pub fn fate_plural(&self) -> String {
        self.fate_plural.clone().unwrap_or_else(|| text::pluralised(&self.fate))
    }

    /// The plural as a label or a heading: `Fate points`.
    pub fn fate_label(&self) -> String {
        text::capitalised(&self.fate_plural())
    }

    /// `100 XP`, `61 sestertii`, `2 fate points`.
    pub fn amount(&self, track: TrackId, amount: i64) -> String {
        let one = amount.unsigned_abs() == 1;
        match track {
            TrackId::Xp => {
                format!("{amount} {}", self.xp_singular.as_ref().filter(|_| one).unwrap_or(&self.xp))
            }
            TrackId::Money => self.coins.show(amount),
            TrackId::Fate if one => format!("{amount} {}", self.fate),
            TrackId::Fate => format!("{amount} {}", self.fate_plural()),
            TrackId::SecretFate => format!("{amount} secret fate point{}", if one { "" } else { "s" }),
            TrackId::Damage | TrackId::Wound(_) => format!("{amount} damage"),
            TrackId::Fired(_) => format!("{} fired", text::plural(amount, "shot")),
            TrackId::Declared(..) | TrackId::Counter(..) => amount.to_string(),
        }
    }

    /// `+100 XP`.
    pub fn signed(&self, track: TrackId, change: i64) -> String {
        format!("{}{}", if change < 0 { "−" } else { "+" }, self.amount(track, change.saturating_abs()))
    }

    /// A track's name as a label.
    pub fn label(&self, track: TrackId) -> String {
        match track {
            TrackId::Xp => text::capitalised(&self.xp),
            TrackId::Money => "Money".into(),
            TrackId::Fate => self.fate_label(),
            TrackId::SecretFate => "Secret fate".into(),
            TrackId::Damage | TrackId::Wound(_) => "Damage".into(),
            TrackId::Fired(_) => "Shots fired".into(),
            TrackId::Declared(..) | TrackId::Counter(..) => "Track".into(),
        }
    }

    /// Reads a balance, such as `1,500`, `150 XP` or `12 crowns`. An empty box is 0.
    pub fn read(&self, track: TrackId, typed: &str) -> Result<i64, Refusal> {
        match (track, typed.trim().to_lowercase()) {
            (_, typed) if typed.is_empty() => Ok(0),
            (TrackId::Xp, typed) => {
                let mut words = [&self.xp].into_iter().chain(&self.xp_singular);
                let digits =
                    words.find_map(|word| typed.strip_suffix(&word.to_lowercase())).unwrap_or(&typed);
                reading::number(&format!("The {}", self.xp), digits, 0..=limits::AMOUNT)
            }

            (TrackId::Fate | TrackId::SecretFate, typed) => {
                reading::number(&format!("The number of {}", self.fate_plural()), &typed, 0..=limits::FIGURE)
            }
            (TrackId::Money, typed) => match self.coins.read(&typed)? {
                ..0 => refuse!("A debt can't be entered. Write 0, and note it in the background."),
                money => Ok(money),
            },
            (_, typed) => reading::number(&self.label(track), &typed, 0..=limits::FIGURE),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_term_has_its_regular_plural_unless_the_file_gives_one() {
        for (file, track, one, three) in [
            ("fate = 'Benny'", TrackId::Fate, "1 Benny", "3 Bennies"),
            ("fate = 'ploy'", TrackId::Fate, "1 ploy", "3 ploys"),
            ("fate = 'wish'", TrackId::Fate, "1 wish", "3 wishes"),
            (
                "fate = 'twist of fate'\nfate_plural = 'twists of fate'",
                TrackId::Fate,
                "1 twist of fate",
                "3 twists of fate",
            ),
            ("xp = 'marks'\nxp_singular = 'mark'", TrackId::Xp, "1 mark", "3 marks"),
        ] {
            let terms: Terms = toml::from_str(file).unwrap();
            assert_eq!([1, 3].map(|amount| terms.amount(track, amount)), [one, three]);
        }
    }
}
