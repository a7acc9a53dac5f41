//! `/campaign`: starting a campaign and looking after it.

pub mod channels;
pub mod clearing;
pub mod closing;
pub mod create;
pub mod files;
pub mod handover;
pub mod house_rules;
pub mod settings;
