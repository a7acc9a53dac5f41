//! `fatekeeper backup`, `verify` and `purge-server`.

use std::io::Write;
use std::path::Path;

use itertools::join;

use super::Error;
use crate::ids::ServerId;
use crate::refusal::refuse;
use crate::store::{self, Location, Removal, Store, Verified, campaigns};
use crate::text::{self, plural};

pub fn backup(database: &Path, to: &Path, out: &mut impl Write) -> Result<(), Error> {
    store::backup(database, to)?;
    Ok(writeln!(out, "Copied {} to {}.", database.display(), to.display())?)
}

pub fn verify(database: &Path, out: &mut impl Write) -> Result<(), Error> {
    let Verified { problems, campaigns, characters, entries } = store::verify(database)?;
    let database = database.display();
    if !problems.is_empty() {
        refuse!("{database} has {}:\n  {}", plural(problems.len(), "problem"), join(&problems, "\n  "));
    }
    let (campaigns, characters) = (plural(campaigns, "campaign"), plural(characters, "character"));
    Ok(writeln!(out, "{database} is sound: {campaigns}, {characters}, {}.", plural(entries, "ledger line"))?)
}

pub fn purge_server(
    database: &Path,
    server: ServerId,
    confirmed: bool,
    out: &mut impl Write,
) -> Result<(), Error> {
    if !database.exists() {
        refuse!("There is no database at {}. Set FATEKEEPER_DB to the bot's.", database.display());
    }
    let (store, found) =
        Store::open(&Location::File(database.into()), |db| campaigns::in_server(db, server))?;
    let purge = |campaign| {
        store.run_blocking(move |db| campaigns::condemn(db, campaign))?;
        Removal::Campaign(campaign).finish(&store)
    };
    let purged = found.iter().filter(|_| confirmed).try_for_each(|campaign| purge(campaign.id));
    super::serve::runtime()?.block_on(store.close());
    purged?;
    let names = join(found.iter().map(|campaign| text::one_line(&campaign.name)), "\n  ");
    let count = plural(found.len(), "campaign");
    match (found.is_empty(), confirmed) {
        (true, _) => refuse!("Server {server} has no campaigns in {}.", database.display()),
        (false, true) => Ok(writeln!(out, "Destroyed {count} of server {server}:\n  {names}")?),
        (false, false) => {
            Ok(writeln!(out, "Server {server} has {count}:\n  {names}\nAdd --yes to destroy them for good.")?)
        }
    }
}
