//! Applies an uploaded file to a campaign's rules.

use std::sync::Arc;

use super::load::{AnyRules, Loading};
use super::locate::locate;
use super::patch::{self, Removed};
use super::syntax::{self, File, check_size, editable};
use super::{Amendment, FileOrigin, Problem, Report, changes, format_1, in_force, rehearse, source};
use crate::rules::{Game, System};
use crate::text;

/// Rules that have passed every check, and are not yet in force.
pub struct Amended {
    /// All that differs from the built-in rules, to be stored and read by [`System::read`].
    pub house_rules: String,
    pub game: Arc<dyn Game>,
    /// What differs from the rules in force. Empty when the upload changes no value.
    pub changes: Vec<Amendment>,
}

pub fn amend(system: &System, stored: &str, upload: &str) -> Result<Amended, Vec<Problem>> {
    check_size(upload)?;
    let (upload, built_in) = (File::parse_for(system.id, upload)?, system.built_in_file()?);
    let before = in_force::house_rules(system, stored)?;
    let old = before.sections(built_in)?;
    let mut report = Report::default();
    let (mut rules, removed) = if !upload.whole {
        let mut rules = before.document(built_in);
        let removed = patch::apply(&mut rules, editable(&upload.text)?, Some(&mut report));
        (rules, removed)
    } else if upload.format == Some(1) {
        (format_1::upgrade(system, &upload)?, Vec::new())
    } else {
        (editable(&upload.text)?, Vec::new())
    };
    syntax::write_header(&mut rules, system.id);
    let amended = File::parse(&rules.to_string()).map(|new| new.sections).and_then(|mut new| {
        let patch = (!upload.whole).then_some(&upload.sections);
        source::mark_house(rules.as_item_mut(), &old, &mut new, patch);
        let mut changes = changes::between(&old, &new);
        let unlisted = patch::unlist(&mut rules, &old, &removed, &|_| true);
        let text = rules.to_string();
        check_size(&text)?;
        if !unlisted.is_empty() {
            new = File::parse(&text)?.sections;
            changes.extend(unlisted);
        }
        let mut loading = Loading { bytes: text.len(), sound: &old, origin: FileOrigin::Member, work: 0 };
        let game: Arc<dyn AnyRules> = system.load(new.clone(), &mut loading)?.into();
        rehearse::rehearse(&*game)?;
        let wrote_whole = upload.whole || before.whole;
        let house_rules = built_in.house_rules(system.id, editable(&text)?, &new, wrote_whole).to_string();
        check_size(&house_rules)?;
        Ok(Amended { house_rules, game, changes })
    });
    for problem in amended.as_ref().err().into_iter().flatten() {
        report.push(blame(problem.clone(), &removed));
    }
    report.finish().map_err(|problems| locate(&upload.text, problems))?;
    amended
}

/// Explains a problem that a removal caused elsewhere.
fn blame(mut problem: Problem, removed: &[Removed]) -> Problem {
    let named = |entry: &&Removed| problem.name().is_some_and(|name| text::same(name, &entry.name));
    if let Some(entry) = removed.iter().find(named) {
        problem.text =
            format!("This still names \"{}\", which your file removes. Replace this too.", entry.name);
    }
    problem
}
