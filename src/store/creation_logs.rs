//! How each finished character was rolled, kept under its draft's id for anyone at the table to read.

use serde::{Deserialize, Serialize};

use super::drafts::Draft;
use super::panels::{self, Panel, PanelState};
use super::{Db, Result};
use crate::ids::{CampaignId, RequestId};
use crate::rules::procedure::LogLine;

pub struct CreationLog {
    /// What the character was called when it was made.
    pub name: String,
    pub lines: Vec<LogLine>,
}

#[derive(Serialize, Deserialize)]
struct StoredLog {
    name: String,
    lines: Vec<StoredLine>,
}

impl PanelState for StoredLog {
    const KIND: &str = "log";
}

/// A [`LogLine`] without its fields' names, which would be half of a log's size.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum StoredLine {
    Heading(String),
    Entry(String, String, String, String, bool),
}

impl From<LogLine> for StoredLine {
    fn from(line: LogLine) -> Self {
        match line {
            LogLine::Heading(title) => Self::Heading(title),
            LogLine::Entry { label, working, result, remark, house } => {
                Self::Entry(label, working, result, remark, house)
            }
        }
    }
}

impl From<StoredLine> for LogLine {
    fn from(line: StoredLine) -> Self {
        match line {
            StoredLine::Heading(title) => Self::Heading(title),
            StoredLine::Entry(label, working, result, remark, house) => {
                Self::Entry { label, working, result, remark, house }
            }
        }
    }
}

/// The player is its author, so it goes when they erase their data.
pub fn save(db: &Db, campaign: CampaignId, draft: &Draft, log: CreationLog) -> Result<()> {
    let panel = Panel {
        id: draft.id,
        campaign: Some(campaign),
        author: Some(draft.owner),
        channel: draft.channel,
        message: None,
        revision: 0,
        state: StoredLog { name: log.name, lines: log.lines.into_iter().map(StoredLine::from).collect() },
    };
    panels::save(db, &panel)
}

pub fn get(db: &Db, campaign: CampaignId, draft: RequestId) -> Result<Option<CreationLog>> {
    Ok(panels::get(db, campaign, draft)?.map(|Panel { state: StoredLog { name, lines }, .. }| CreationLog {
        name,
        lines: lines.into_iter().map(LogLine::from).collect(),
    }))
}
