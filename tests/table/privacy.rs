//! `/mydata`: taking one's data away, and having it erased.

use fatekeeper::commands::DiceSource;

use crate::harness::{Database, Table};

#[test]
fn an_export_holds_what_its_member_may_see() {
    let table = Table::playing("imperium", "secret");
    let [gm, ann] = table.seats(["gm", "ann"]);
    gm.run("/gm xp character:Anya amount:10 reason:Hers");
    gm.run("/gm xp character:Boris amount:10 reason:His");
    gm.run("/gm fate spend character:Anya reason:Unseen");
    ann.run("/roll 1d1+4000 visibility:blind");
    ann.run("/macro save name:axe dice:2d6+2");
    let file = ann.in_dm().run("/mydata export").private().file_text();
    assert!(["Hers", "1d1+4000", "2d6+2"].iter().all(|own| file.contains(own)), "{file}");
    assert!(["His\"", "Unseen", "secret_fate", "4001"].iter().all(|hidden| !file.contains(hidden)), "{file}");
}

#[test]
fn erasing_leaves_no_id_or_word_in_the_file_and_every_ledger_whole() {
    let database = Database::new();
    let table = database.open_with(DiceSource::seeded(1));
    let [gm, ann, bob] = table.seats(["gm", "ann", "bob"]);
    gm.run("/campaign create name:Hive system:imperium fate:secret");
    bob.run("/character create name:Boris method:quick");
    ann.run("/character create name:Zqname method:quick");
    gm.appoint("ann");
    for line in [
        "/gm xp character:Zqname amount:70 reason:Zqreason",
        "/gm undo",
        "/gm xp character:party amount:50",
        "/gm set character:Boris field:WS value:60",
        "/character edit field:Background value:Zqstory",
        "/gear add item:Zqitem",
        "/pay amount:1 to:Boris reason:Zqloan",
        "/fate spend reason:Zqplea",
        "/roll d6 # Zqlabel",
        "/macro save name:Zqmacro dice:d6",
        "/character create name:Zqdraft",
        "/gm request stat:WS",
        "/macro style style:avrae",
        "/roll 1d6 Zqdoubt blind",
    ] {
        ann.run(line).done();
    }
    gm.run("/gm set character:Zqname field:Name value:Zqrenamed");
    bob.run("/check stat:WS against:Zqrenamed").done();
    ann.run("/initiative start");
    ann.run("/initiative join").done();
    gm.run("/mydata erase").omits("only GM");
    let money = bob.balance("Boris", "money");

    ann.erase();
    gm.run("/mydata erase").refused("only GM of Hive");
    assert_eq!((bob.balance("Boris", "xp"), bob.balance("Boris", "money")), (50, money));
    bob.run("/initiative join").done();
    bob.run("/ledger").says("a former member");
    gm.run("/gm undo entry:5").done();
    let id = ann.id();

    database.assert_sound();
    assert!(!database.holds("zq"), "a word is left in the file");
    let db = database.connect();
    let sql = "SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c
               WHERE c.name IN ('member', 'owner', 'author', 'claimant', 'approver', 'founder') AND t.type = 'table'";
    let mut columns = db.prepare(sql).unwrap();
    for found in columns.query_map([], |row| <(String, String)>::try_from(row)).unwrap() {
        let (table, column) = found.unwrap();
        assert_eq!(database.count(&format!("{table} WHERE {column} = {id}")), 0, "{table}.{column}");
    }
}

#[test]
fn the_difficulty_of_a_blind_request_stays_the_gms() {
    let table = Table::playing("d20-40k", "open");
    let [gm, ann] = table.seats(["gm", "ann"]);
    let request = gm.run("/gm request stat:Spot difficulty:7654 visibility:blind");
    ann.press(request.posted().unwrap(), "Roll").omits("7654").omits("Roll again");
    assert!(!ann.run("/mydata export").file_text().contains("7654"));
}
