//! `fatekeeper generate` and `fatekeeper check-rules`.

use std::io::Write;
use std::path::Path;

use itertools::join;

use super::Error;
use super::arguments::{CheckRules, Generate};
use crate::refusal::{Refusal, refuse};
use crate::rules::System;
use crate::rules::file::Problem;
use crate::terminal::{self, Roster, Screen};
use crate::{commands, limits, text};

pub fn generate(asked: &Generate, out: &mut impl Write) -> Result<(), Error> {
    let (screen, roster, mut dice) = (Screen::stdout(), Roster::default(), asked.seeding.dice());
    for made in 0..asked.count {
        let character = commands::generate(asked.system, &mut dice)?;
        if asked.json {
            writeln!(out, "{}", character.json()?)?;
        } else {
            let gap = if made == 0 { "" } else { "\n────────\n\n" };
            write!(out, "{gap}{}", screen.message(&character.message()?, &roster))?;
        }
    }
    Ok(())
}

/// Checks a file as an upload to a campaign that has no house rules yet.
pub fn check(asked: &CheckRules, out: &mut impl Write) -> Result<(), Error> {
    let file = asked.file.display();
    let bytes = terminal::read_file(&asked.file, limits::SMALL_FILE)?;
    let Some(rules) = text::decode(&bytes) else {
        refuse!("{file}: This is not UTF-8 text. Save it as UTF-8.")
    };
    let listed = |problems: Vec<Problem>| {
        Refusal(join(problems.into_iter().map(|problem| located(&asked.file, problem)), "\n"))
    };
    let system = asked.system.map_or_else(|| System::named_in(&rules), Ok).map_err(listed)?;
    let changes = system.amend("", &rules).map_err(listed)?.changes;

    let count = text::plural(changes.len(), "change");
    let heading = format!("{file} is good: {count} to the built-in rules of {}.", system.title);
    let lines = [heading].into_iter().chain(changes.iter().map(|change| format!("  {change}")));
    Ok(write!(out, "{}", Screen::default().plain(&join(lines, "\n")))?)
}

/// `FILE:LINE: text`, which editors can jump to.
fn located(file: &Path, mut problem: Problem) -> String {
    let line = problem.line.take().map(|line| format!(":{line}")).unwrap_or_default();
    format!("{}{line}: {problem}", file.display())
}
