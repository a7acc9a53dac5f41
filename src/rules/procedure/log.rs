//! The public account of a procedure: every choice, die and table row.

use std::fmt;

use super::Transcript;
use crate::rules::file::Source;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LogLine {
    Heading(String),
    Entry {
        label: String,
        /// The dice, or nothing for a choice.
        working: String,
        result: String,
        remark: String,
        house: bool,
    },
}

impl fmt::Display for LogLine {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (label, working, result, remark) = match self {
            Self::Heading(title) => return write!(out, "# {title}"),
            Self::Entry { label, working, result, remark, .. } => (label, working, result, remark),
        };
        let arrow = if working.is_empty() { "" } else { " → " };
        let comma = if remark.is_empty() { "" } else { ", " };
        write!(out, "{label}: {working}{arrow}{result}{comma}{remark}")
    }
}

impl Transcript<'_> {
    pub fn heading(&mut self, title: impl Into<String>) {
        self.log.push(LogLine::Heading(title.into()));
    }

    /// Records something that took neither a choice nor a die.
    pub fn note(&mut self, label: impl Into<String>, result: impl Into<String>) {
        self.entry(label.into(), String::new(), result.into());
    }

    /// Adds a few words to the last line, such as `wasted`.
    pub fn remark(&mut self, words: impl Into<String>) {
        if let Some(LogLine::Entry { remark, .. }) = self.log.last_mut() {
            *remark = words.into();
        }
    }

    /// Says where the figures of the last line are from, so that house rules are marked.
    pub fn mark(&mut self, source: Source) {
        if let Some(LogLine::Entry { house, .. }) = self.log.last_mut() {
            *house = source == Source::House;
        }
    }

    pub(super) fn entry(&mut self, label: String, working: String, result: String) {
        self.log.push(LogLine::Entry { label, working, result, remark: String::new(), house: false });
    }
}
