//! From a parsed rules file to its game, or to every problem with it.
//!
//! Serde stops at the first fault. So each fault is noted and then mended with a value from a sound file, or cut out,
//! and the file is read again. Whatever a mend may itself have caused goes unreported.

use std::any::Any;

use toml::{Table, Value};

use super::fault::{Fault, FaultKind};
use super::reader::Reader;
use super::{FileOrigin, Footprint, Problem, ProblemKind, Report, RulesFile, keys};
use crate::limits;
use crate::limits::rules::PROBLEMS;
use crate::rules::Game;

/// A game's rules, of whichever type.
pub trait AnyRules: Game + Any {
    /// Shares what it can with the built-in rules of its game, and measures the rest.
    fn share_with(&mut self, built_in: &dyn AnyRules) -> Footprint;

    /// [`RulesFile::prepare`].
    fn check(&mut self, report: &mut Report);
}

impl<R: RulesFile> AnyRules for R {
    fn share_with(&mut self, built_in: &dyn AnyRules) -> Footprint {
        let mut footprint = Footprint::default();
        if let Some(built_in) = (built_in as &dyn Any).downcast_ref() {
            self.share(built_in, &mut footprint);
        }
        footprint
    }

    fn check(&mut self, report: &mut Report) {
        self.prepare(report);
    }
}

/// Reads a file as one game's rules. It is all of loading that is compiled for each game.
pub type Read = fn(&Value) -> Result<Box<dyn AnyRules>, Fault>;

pub fn read_as<R: RulesFile>(file: &Value) -> Result<Box<dyn AnyRules>, Fault> {
    Ok(Box::new(R::deserialize(Reader(file))?))
}

/// What loading needs to know of a file, besides its sections.
pub struct Loading<'a> {
    /// The size of its text.
    pub bytes: usize,
    /// Values from these sections stand in for faulty ones, so that every problem is found at once.
    pub sound: &'a Table,
    pub origin: FileOrigin,
    /// What has been spent on it so far, in steps of [`limits::rules::WORK`]. Reading a byte is one.
    pub work: usize,
}

/// Bytes that are read in all the rounds, so that a large file has only its first few faults listed.
const REREAD: usize = 6 * limits::SMALL_FILE;

pub fn load(read: Read, sections: Table, loading: &mut Loading) -> Result<Box<dyn AnyRules>, Vec<Problem>> {
    let mut file = Value::Table(sections);
    let mut report = Report::default();
    let mut mends = Mends::new(loading.sound);
    // A fault takes a few rounds when its mend fails too.
    for _ in 0..(REREAD / loading.bytes.max(1)).clamp(1, PROBLEMS * 4) {
        loading.work += loading.bytes;
        let fault = match read(&file) {
            Ok(mut rules) => {
                let mut found = Report::new(loading.origin);
                rules.check(&mut found);
                // These checks make a sheet, which only sound rules can do. Stored rules passed them as an upload.
                if loading.origin == FileOrigin::Member && found.is_empty() {
                    super::play::check(&*rules, &file, loading.sound, &mut found);
                }
                loading.work += found.work();
                let real = |problem: &Problem| !mends.may_have_caused(problem);
                found.into_problems().into_iter().filter(real).for_each(|problem| report.push(problem));
                return report.finish().map(|()| rules);
            }
            Err(fault) => fault,
        };
        let problem = Problem::new(fault.path.clone(), fault.text.clone());
        if !mends.touch(&problem.path) {
            report.push(problem);
        }
        if report.is_full() || !mends.mend(&mut file, fault) {
            break;
        }
    }
    Err(report.into_problems())
}

/// What has been done to a faulty file so that the rest of it can be read.
struct Mends<'a> {
    sound: &'a Table,
    /// The paths whose values are no longer the file's own, with their keys made plain.
    touched: Vec<Vec<String>>,
    /// The paths that have been given a stand-in. None is given a second.
    replaced: Vec<Vec<String>>,
    /// The entries that were cut out.
    lost: Vec<String>,
}

fn plain(path: &[String]) -> Vec<String> {
    path.iter().map(|key| keys::plain(key)).collect()
}

/// Text in which a name is found only as whole words.
fn words(text: &str) -> String {
    format!(" {} ", text.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), " "))
}

impl<'a> Mends<'a> {
    fn new(sound: &'a Table) -> Self {
        Self { sound, touched: Vec::new(), replaced: Vec::new(), lost: Vec::new() }
    }

    /// Whether a mend lies at, above or below `path`.
    fn touch(&self, path: &[String]) -> bool {
        let path = plain(path);
        self.touched.iter().any(|mended| path.starts_with(mended) || mended.starts_with(&path))
    }

    fn may_have_caused(&self, problem: &Problem) -> bool {
        // A name can be made of entries' names, as `Dance or Sing` is.
        let is_lost = |name: &str| self.lost.iter().any(|lost| words(name).contains(lost));
        problem.kind != ProblemKind::OverLimit
            && (self.touch(&problem.path) || problem.name().is_some_and(is_lost))
    }

    /// Replaces or cuts out the faulty value. Returns false if it could do neither.
    fn mend(&mut self, file: &mut Value, fault: Fault) -> bool {
        let Fault { mut path, kind, .. } = fault;
        while let Some((key, above)) = path.split_last() {
            if let Some(Value::Table(table)) = descend(file, above) {
                if let FaultKind::Unknown { meant } = kind {
                    let absent = meant.filter(|meant| keys::get(table, meant).is_none());
                    self.touched.extend(absent.map(|meant| plain(&[above, &[meant.into()]].concat())));
                    return table.remove(key).is_some();
                }
                self.touched.push(plain(&path));
                let needed = path.len() == 2 || !table.contains_key(key);
                if let Some(value) = self.stand_in(&path, needed) {
                    table.insert(key.clone(), value);
                    self.replaced.push(path);
                    return true;
                }
                if table.remove(key).is_some() {
                    self.lost.extend((path.len() == 2).then(|| words(key)));
                    return true;
                }
            }
            path.pop();
        }
        false
    }

    /// The sound value at `path`. If there is none and one is `needed`, the same field of another entry.
    fn stand_in(&self, path: &[String], needed: bool) -> Option<Value> {
        let follow = |from, path: &[String]| {
            path.iter().try_fold(from, |value: &Value, key| keys::get(value.as_table()?, key)).cloned()
        };
        let (section, rest) =
            path.split_first().filter(|_| !self.replaced.iter().any(|done| done == path))?;
        let section = keys::get(self.sound, section)?;
        follow(section, rest).or_else(|| {
            let field = rest.get(1..).filter(|_| needed)?;
            section.as_table()?.values().find_map(|entry| follow(entry, field))
        })
    }
}

fn descend<'v>(from: &'v mut Value, path: &[String]) -> Option<&'v mut Value> {
    path.iter().try_fold(from, |value, key| match value {
        Value::Array(items) => items.get_mut(keys::place(key)?),
        other => other.get_mut(key),
    })
}
