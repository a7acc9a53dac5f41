//! From a rules file's text to its game.

use std::sync::Arc;

use super::{Pack, Problem, Report};
use crate::rules::Game;

pub fn read<P: Pack>(text: &str) -> Result<Arc<dyn Game>, Vec<Problem>> {
    let unreadable = |error: toml::de::Error| vec![Problem { path: Vec::new(), text: error.to_string() }];
    let mut pack: P = toml::from_str(text).map_err(unreadable)?;
    let mut report = Report::default();
    pack.prepare(&mut report);
    report.finish()?;
    Ok(Arc::new(pack))
}
