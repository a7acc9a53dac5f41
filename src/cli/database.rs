//! `fatekeeper backup` and `fatekeeper verify`.

use std::io::Write;
use std::path::Path;

use super::Error;
use crate::refusal::refuse;
use crate::store::{self, Verified};
use crate::text::{self, plural};

pub fn backup(database: &Path, to: &Path, out: &mut impl Write) -> Result<(), Error> {
    store::backup(database, to)?;
    Ok(writeln!(out, "Copied {} to {}.", database.display(), to.display())?)
}

pub fn verify(database: &Path, out: &mut impl Write) -> Result<(), Error> {
    let Verified { problems, campaigns, characters, entries } = store::verify(database)?;
    let database = database.display();
    if !problems.is_empty() {
        refuse!("{database} has {}:\n  {}", plural(problems.len(), "problem"), text::list(&problems, "\n  "));
    }
    let (campaigns, characters) = (plural(campaigns, "campaign"), plural(characters, "character"));
    Ok(writeln!(out, "{database} is sound: {campaigns}, {characters}, {}.", plural(entries, "ledger line"))?)
}
