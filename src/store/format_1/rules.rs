//! Turns the whole rules files that the first release stored into changes over the built-in rules.

use rusqlite::Transaction;
use rusqlite_migration::HookResult;

use crate::ids::RulesId;
use crate::rules::System;
use crate::rules::file::upgrade_format_1;

pub(in crate::store) fn upgrade_database(db: &Transaction) -> HookResult {
    type Row = (RulesId, String);
    let sql = "SELECT rules.id, system FROM rules JOIN campaigns ON campaigns.id = campaign";
    for (id, system) in
        db.prepare(sql)?.query_map([], |row| Row::try_from(row))?.collect::<Result<Vec<_>, _>>()?
    {
        let whole: String = db.query_row("SELECT text FROM rules WHERE id = ?", [id], |row| row.get(0))?;
        // One campaign's damaged row must not keep the bot from starting.
        if let Some(changes) =
            System::find(&system).ok().and_then(|system| upgrade_format_1(system, &whole).ok())
        {
            db.execute("UPDATE rules SET text = ? WHERE id = ?", (changes, id))?;
        } else {
            tracing::warn!("the house rules {id} can't be read, so they were left as they are");
        }
    }
    Ok(())
}
