//! A campaign's rules in force: its stored changes over today's built-in rules.
//!
//! The changes were checked against the built-in rules of their day. Those that no longer fit are set aside, as few
//! as can be, so that the campaign always opens.

use std::sync::Arc;

use itertools::Itertools;
use toml::Table;
use toml_edit::DocumentMut;

use super::house_rules::{BuiltInFile, HouseRules};
use super::load::{AnyRules, Loading};
use super::patch::{self, Removed};
use super::syntax::{self, File};
use super::{FileOrigin, Footprint, Problem, ProblemKind, gm_only, keys};
use crate::limits::rules::{PROBLEMS, WORK};
use crate::rules::{Game, System};
use crate::text;

/// The work of finding the changes that don't fit, after which all are set aside.
const SEARCH_WORK: usize = 3 * WORK;

pub struct InForce {
    pub game: Arc<dyn Game>,
    pub footprint: Footprint,
    /// Without the changes that were set aside.
    house_rules: HouseRules,
}

impl InForce {
    /// What was wrong with each change that is not in force.
    pub fn set_aside(&self) -> &[String] {
        &self.house_rules.set_aside
    }
}

pub fn read(system: &System, stored: &str) -> Result<InForce, Vec<Problem>> {
    fit(system, HouseRules::parse(stored)?, stored.len(), FileOrigin::Stored)
}

/// Loads house rules whose text has so many `bytes`, without the changes that don't fit.
fn fit(
    system: &System,
    mut rules: HouseRules,
    bytes: usize,
    origin: FileOrigin,
) -> Result<InForce, Vec<Problem>> {
    let built_in = system.built_in_file()?;
    let bytes = bytes + if rules.whole { 0 } else { system.text.len() };
    let loading = Loading { bytes, sound: &built_in.sections, origin, work: 0 };
    let mut search = Search { system, built_in, loading };
    let (mut set_aside, mut gave_up) = (std::mem::take(&mut rules.set_aside), false);
    let mut game = loop {
        let problems = match search.load(&rules) {
            Ok(game) => break game,
            Err(problems) if gave_up || problems.iter().any(|one| one.kind == ProblemKind::OverLimit) => {
                return Err(problems);
            }
            Err(problems) => problems,
        };
        if let Some(causes) = search.narrow(&mut rules, &problems) {
            set_aside.extend(causes.into_iter().map(ToString::to_string));
        } else {
            set_aside.extend(problems.first().map(|first| format!("All the house rules. {first}")));
            (rules, gave_up) = (HouseRules::default(), true);
        }
    };
    rules.set_aside = set_aside.into_iter().unique().take(PROBLEMS).collect();
    let footprint = game.share_with(&*system.built_in_rules()?);
    Ok(InForce { game: Arc::<dyn AnyRules>::from(game), footprint, house_rules: rules })
}

/// The stored changes, without those that are set aside.
pub fn house_rules(system: &System, stored: &str) -> Result<HouseRules, Vec<Problem>> {
    if stored.is_empty() {
        return Ok(HouseRules::default());
    }
    Ok(read(system, stored)?.house_rules)
}

/// Holds house rules from a member's file to the limits of an upload. Returns them as they are to be stored.
pub fn admit(system: &System, stored: &str) -> Result<(String, Arc<dyn Game>), Vec<Problem>> {
    syntax::check_size(stored)?;
    let text = File::parse_stored(system.id, stored)?.text;
    let rules = HouseRules::parse(&text)?;
    let whole = rules.document(system.built_in_file()?).to_string();
    syntax::check_size(&whole)?;
    File::parse(&whole)?;
    let in_force = fit(system, rules, stored.len(), FileOrigin::Member)?;
    Ok((in_force.house_rules.to_string(), in_force.game))
}

/// The whole rules in force, with the header that makes an edited copy replace them all.
pub fn download(system: &System, stored: &str) -> Result<String, Vec<Problem>> {
    let (document, set_aside) = whole(system, stored)?;
    let note = |cause: &String| {
        let cause = text::one_line(cause).replace(char::is_control, " ");
        format!("# Set aside, because it no longer fits the built-in rules: {cause}\n")
    };
    Ok(set_aside.iter().map(note).chain([document.to_string()]).collect())
}

/// Like [`download`], without what only GMs see. Nor does it say why a change was set aside, which may quote anything.
pub fn download_for_players(system: &System, stored: &str) -> Result<String, Vec<Problem>> {
    let (mut document, _) = whole(system, stored)?;
    gm_only::strip(&mut document);
    Ok(format!("# The players' copy. It leaves out what only GMs see.\n{document}"))
}

fn whole(system: &System, stored: &str) -> Result<(DocumentMut, Vec<String>), Vec<Problem>> {
    let rules = house_rules(system, stored)?;
    let mut document = rules.document(system.built_in_file()?);
    syntax::write_header(&mut document, system.id);
    Ok((document, rules.set_aside))
}

/// The search for the changes that don't fit.
struct Search<'a> {
    system: &'a System,
    built_in: &'a BuiltInFile,
    loading: Loading<'a>,
}

impl Search<'_> {
    fn load(&mut self, rules: &HouseRules) -> Result<Box<dyn AnyRules>, Vec<Problem>> {
        self.system.load(rules.sections(self.built_in)?, &mut self.loading)
    }

    fn is_spent(&self) -> bool {
        self.loading.work > SEARCH_WORK
    }

    /// Takes the least drastic step against `problems`, and returns those that cost the GM a change.
    fn narrow<'p>(&mut self, rules: &mut HouseRules, problems: &'p [Problem]) -> Option<Vec<&'p Problem>> {
        if self.is_spent() {
            return None;
        }
        let mut without = rules.clone();
        // A second problem in one field must not cost the rest of its entry.
        let by_field = problems.iter().unique_by(|one| one.path.get(..3).unwrap_or(&one.path));
        let in_changes: Vec<_> = by_field.filter(|one| without.drop_change(&one.path)).collect();
        if let Some(unlisted) = self.unlisted(rules, problems) {
            *rules = unlisted;
            // A built-in list may name what the GM has removed. Taking it out is what they asked for.
            return Some(in_changes.into_iter().filter(|one| one.name().is_some()).collect());
        }
        if !in_changes.is_empty() {
            *rules = without;
            return Some(in_changes);
        }
        let problem = problems.first()?;
        let cause = self.cause_of(problem, rules)?;
        rules.drop_change(&cause).then(|| vec![problem])
    }

    /// The rules without the names that `problems` are about, if any list holds one.
    fn unlisted(&self, rules: &HouseRules, problems: &[Problem]) -> Option<HouseRules> {
        let names = problems.iter().filter_map(Problem::name);
        let names: Vec<_> = names.map(|name| Removed { section: String::new(), name: name.into() }).collect();
        let mut document = rules.document(self.built_in);
        let is_faulty = |list: &[String]| problems.iter().any(|one| keys::overlap(&one.path, list));
        if patch::unlist(&mut document, &Table::new(), &names, &is_faulty).is_empty() {
            return None;
        }
        let sections = syntax::sections(document.clone()).ok()?;
        Some(self.built_in.house_rules(self.system.id, document, &sections, rules.whole))
    }

    /// The first change that, with those before it, brings about a problem in an entry that the GM never touched.
    fn cause_of(&mut self, problem: &Problem, rules: &HouseRules) -> Option<Vec<String>> {
        let paths = rules.changed_paths();
        let harmless = (1..paths.len()).collect_vec().partition_point(|&kept| {
            let mut fewer = rules.clone();
            paths.iter().skip(kept).rev().for_each(|path| _ = fewer.drop_change(path));
            !self.is_spent() && !self.load(&fewer).is_err_and(|problems| problems.contains(problem))
        });
        paths.into_iter().nth(harmless).filter(|_| !self.is_spent())
    }
}
