//! `fatekeeper doctor`, and the checks of this machine that the bot also logs when it starts.

use std::io::Write;
use std::path::Path;

use super::settings::Settings;
use super::{Error, serve};
use crate::discord::{self, Finding, Verdict};
use crate::refusal::refuse;
use crate::store::inspect::{self, State};
use crate::store::{self, Verified};
use crate::text::{self, plural};

const MIB: u64 = 1 << 20;
/// With less free space than this, one import could fill the disk.
const LEAST_FREE: u64 = 100 * MIB;

const NO_TOKEN: &str =
    "DISCORD_TOKEN is not set, so Discord was not asked. Run fatekeeper for the steps to get one";

/// How much of the database is read.
#[derive(Clone, Copy)]
pub enum Depth {
    /// Its schema, which takes no time at any size.
    Glance,
    Whole,
}

pub fn run(settings: &Settings, out: &mut impl Write) -> Result<(), Error> {
    let mut findings = match settings.seed().and_then(|_| serve::connection(settings)) {
        Ok(Some(connection)) => serve::runtime()?.block_on(discord::check(&connection)),
        Ok(None) => vec![Verdict::Fault.on("Token", NO_TOKEN)],
        Err(refusal) => vec![Verdict::Fault.on("Settings", refusal.to_string())],
    };
    findings.extend(machine(&settings.database()?, Depth::Whole));
    for Finding { verdict, subject, text } in &findings {
        writeln!(out, "{verdict:<6}{subject:<16}{}", sentence(text))?;
    }
    out.flush()?;
    match findings.iter().filter(|finding| finding.verdict == Verdict::Fault).count() {
        0 => Ok(writeln!(out, "No faults.")?),
        faults => refuse!("{} found. Nothing was changed.", plural(faults, "fault")),
    }
}

/// A finding with a capital and a full stop. The stop is left off after a link, which it would be copied with.
fn sentence(text: &str) -> String {
    let text = text::one_line(text);
    let stop = if text.rsplit(' ').next().and_then(text::split_link).is_some() { "" } else { "." };
    text::capitalised(text.trim_end_matches('.')) + stop
}

/// The findings about the database and about the disk that holds it.
pub fn machine(database: &Path, depth: Depth) -> [Finding; 2] {
    // The bot makes whatever folders are missing.
    let folder = database.ancestors().skip(1).find(|folder| folder.exists()).unwrap_or(database);
    let (verdict, text) = examine(database, folder, depth).unwrap_or_else(|error| {
        (Verdict::Fault, format!("{error}. FATEKEEPER_DB is {}", database.display()))
    });
    [verdict.on("Database", text), disk(database, folder)]
}

fn examine(database: &Path, folder: &Path, depth: Depth) -> store::Result<(Verdict, String)> {
    const FIX: &str = "Run as the bot's user, or point FATEKEEPER_DB at a place that this user can write to";
    let path = database.display();
    if database.is_dir() {
        return Ok((Verdict::Fault, format!("{path} is a folder. Add a file's name to FATEKEEPER_DB")));
    } else if !can_write_in(folder) {
        return Ok((Verdict::Fault, format!("No file can be made in {}. {FIX}", folder.display())));
    } else if !database.exists() {
        return Ok((Verdict::Ok, format!("{path} doesn't exist yet. The bot creates it when it starts")));
    }
    Ok(match (inspect::state(database)?, depth) {
        (State::ReadOnly, _) => (Verdict::Fault, format!("{path} is read-only. {FIX}")),
        (State::Behind, _) => (Verdict::Ok, format!("{path} will be brought up to date when the bot starts")),
        (State::Current, Depth::Glance) => (Verdict::Ok, format!("{path} is up to date")),
        (State::Current, Depth::Whole) => match store::verify(database)? {
            Verified { problems, campaigns, .. } if problems.is_empty() => (
                Verdict::Ok,
                format!("{path} is up to date and sound, with {}", plural(campaigns, "campaign")),
            ),
            Verified { problems, .. } => {
                let problems = plural(problems.len(), "problem");
                (
                    Verdict::Fault,
                    format!("{path} has {problems}. See fatekeeper verify, and restore a backup"),
                )
            }
        },
    })
}

#[cfg(unix)]
fn can_write_in(folder: &Path) -> bool {
    folder.is_dir() && rustix::fs::access(folder, rustix::fs::Access::WRITE_OK).is_ok()
}

#[cfg(not(unix))]
fn can_write_in(folder: &Path) -> bool {
    folder.is_dir()
}

fn disk(database: &Path, folder: &Path) -> Finding {
    let (verdict, text) = match fs4::available_space(folder) {
        Ok(free) => room(free, database.metadata().map_or(0, |file| file.len())),
        Err(error) => (Verdict::Note, format!("The free space in {} is unknown: {error}", folder.display())),
    };
    verdict.on("Disk", text)
}

fn room(free: u64, database: u64) -> (Verdict, String) {
    const FIX: &str = "Free some space, or move the database and set FATEKEEPER_DB";
    let amount = if free < 10 << 30 { format!("{} MiB", free / MIB) } else { format!("{} GiB", free >> 30) };
    if free < LEAST_FREE {
        (Verdict::Fault, format!("Only {amount} is free, and on a full disk nothing can be saved. {FIX}"))
    } else if free - LEAST_FREE < database {
        (Verdict::Note, format!("{amount} is free, too little for a backup or an upgrade's copy. {FIX}"))
    } else {
        (Verdict::Ok, format!("{amount} is free"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_disk_needs_room_to_work_and_room_for_a_copy() {
        let verdicts = [(99, 0), (500, 450), (500, 400)].map(|(free, used)| room(free * MIB, used * MIB).0);
        assert_eq!(verdicts, [Verdict::Fault, Verdict::Note, Verdict::Ok]);
    }
}
