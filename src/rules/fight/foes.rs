//! Stat blocks. Each is a list of edits to a blank sheet, so a foe is a character like any other.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::refusal::{Refusal, refusal, refuse};
use crate::rules::file::Source;
use crate::rules::paper::{Unlisted, read_gear_list};
use crate::rules::{Created, Editor, Game, Gear, Options, PropertyKind, Sheet, SheetContext, reading};
use crate::{limits, text};

/// An entry of `[foes]`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct StatBlock {
    #[serde(skip_serializing)]
    pub source: Source,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub text: String,
    pub rank: Rank,
    /// Each as `Knife` or `Knife x2`.
    pub gear: Vec<String>,
    /// By the labels that `/gm set` has for them, and applied in this order.
    pub stats: IndexMap<String, Stated>,
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumString,
)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Rank {
    #[default]
    Mook,
    Elite,
    Boss,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(untagged, expecting = "a whole number, a text in quotes, or a list of names")]
pub enum Stated {
    Number(i64),
    Text(String),
    Names(Vec<String>),
}

impl Stated {
    /// Each edit that it takes, as a GM would type it.
    fn edits(&self) -> Vec<String> {
        match self {
            Self::Number(number) => vec![format!("={number}")],
            Self::Text(text) => vec![text.clone()],
            Self::Names(names) => names.iter().map(|name| format!("+{name}")).collect(),
        }
    }

    pub fn show(&self) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            Self::Text(text) => text.clone(),
            Self::Names(names) => names.join(", "),
        }
    }
}

impl StatBlock {
    /// The foe, and whatever of the block the rules no longer have.
    pub fn build(&self, game: &dyn Game, options: &Options) -> Result<(Created, Vec<Refusal>), Refusal> {
        let gear = read_gear_list(game, self.gear.iter().map(String::as_str), Unlisted::Weightless)?;
        let mut sheet = game.load(&game.blank()?, SheetContext::new(options, &gear))?;
        let unfit = edit(&mut *sheet, &self.stats);
        let saved = sheet.save()?;
        drop(sheet);
        Ok((Created { sheet: saved, gear, postings: Vec::new(), needs_approval: false }, unfit))
    }

    /// The shortest block that builds this sheet again, as far as a GM can set it.
    pub fn of(
        game: &dyn Game,
        options: &Options,
        sheet: &dyn Sheet,
        gear: &Gear,
        rank: Rank,
    ) -> Result<Self, Refusal> {
        let (mut copy, mut stats) =
            (game.load(&game.blank()?, SheetContext::new(options, gear))?, IndexMap::new());
        let mut now = copy.properties();
        let wanted = sheet
            .properties()
            .into_iter()
            .filter(|one| one.editor == Editor::Gm || one.kind == PropertyKind::Names);
        for wanted in wanted {
            if now.iter().any(|held| held.key == wanted.key && held.value != wanted.value) {
                let typed = reading::or_none(wanted.value);
                let number = typed
                    .trim_start_matches('=')
                    .parse()
                    .ok()
                    .filter(|_| wanted.kind == PropertyKind::Number);
                if copy.edit(&wanted.key, &typed).is_ok() {
                    stats.insert(wanted.label, number.map_or(Stated::Text(typed), Stated::Number));
                    now = copy.properties();
                }
            }
        }
        Ok(Self {
            rank,
            gear: gear.items().iter().map(ToString::to_string).collect(),
            stats,
            ..Self::default()
        })
    }

    /// Reads `WS 45, T 40`, and `Abilities: Frenzy` for what is no number.
    pub fn read_stats(typed: &str) -> Result<IndexMap<String, Stated>, Refusal> {
        let mut stats = IndexMap::new();
        for item in reading::items(typed).take(limits::rules::BLOCK) {
            let (label, stated) = match (reading::numbered(item), item.split_once([':', '='])) {
                (Some((label, number)), _) if !label.contains(':') => (label, Stated::Number(number)),
                (_, Some((label, words))) => (label.trim(), Stated::Text(words.trim().into())),
                _ => refuse!(
                    "\"{}\" needs a number after it, as in \"WS 45\".",
                    text::shorten(item, limits::NAME)
                ),
            };
            if stats.insert(label.to_owned(), stated).is_some() {
                refuse!("{label} is given twice.");
            }
        }
        Ok(stats)
    }
}

/// Makes every edit that can be made, and returns why each other can't.
pub fn edit(sheet: &mut dyn Sheet, stats: &IndexMap<String, Stated>) -> Vec<Refusal> {
    let (properties, mut unfit) = (sheet.properties(), Vec::new());
    for (label, stated) in stats {
        let exact = properties.iter().find(|property| text::same(&property.label, label));
        match exact.map_or_else(|| text::named("field of a sheet", label, &properties, |one| &one.label), Ok)
        {
            Ok(property) => {
                let refused =
                    stated.edits().into_iter().filter_map(|typed| sheet.edit(&property.key, &typed).err());
                unfit.extend(refused.map(|why| refusal!("{label}: {why}")));
            }
            Err(refusal) => unfit.push(refusal),
        }
    }
    unfit
}

/// Reads `6 Cultist, Cult Magus` as names and counts.
pub fn read_foes(typed: &str) -> Result<Vec<(&str, u32)>, Refusal> {
    let foes: Vec<_> = reading::items(typed).map(reading::counted).collect();
    let total: u64 = foes.iter().map(|&(_, count)| u64::from(count)).sum();
    if foes.is_empty() || foes.iter().any(|&(_, count)| count == 0) || total >= limits::GROUP as u64 {
        refuse!("Name from 1 to {} foes, as in \"4 Cultist, Cult Magus\".", limits::GROUP - 1);
    }
    Ok(foes)
}
