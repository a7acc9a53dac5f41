//! `backup`, `verify` and `purge-server`, and a disk that fills up.

use std::process::Command;

use serde_json::{Value, json};

use crate::host::{EVENING, Host};

#[test]
fn a_kept_table_can_be_verified_backed_up_and_played_on() {
    let host = Host::new();
    host.play("--keep table.db", EVENING);
    host.write(".env", "FATEKEEPER_DB=table.db");
    assert!(host.run("verify").output().contains("is sound: 1 campaign, 1 character"));
    host.run("backup copy.db").output();
    host.run("backup copy.db").fails_with("copy.db");
    let later = host.play("--keep copy.db", "/gm xp Ann Vey 7 reason:came back\n/as ann\n/ledger");
    assert!(later.contains("┌ A DM to ann") && later.contains("held the door"), "{later}");
}

#[test]
fn a_host_purges_one_server() {
    let host = Host::new();
    host.write(".env", "FATEKEEPER_DB=table.db");
    host.run("purge-server 21 --yes").fails_with("no database");
    host.write("table.db", include_bytes!("../fixtures/format-1/table.sqlite"));
    assert!(host.run("purge-server 21").output().contains("has 1 campaign"));
    assert!(host.run("verify").output().contains("is sound: 5 campaigns"));
    assert!(host.run("purge-server 21 --yes").output().contains("Destroyed 1 campaign"));
    assert!(host.run("verify").output().contains("is sound: 4 campaigns"));
    host.run("purge-server 21 --yes").fails_with("no campaigns");
}

#[cfg(unix)]
#[test]
fn a_backup_that_is_killed_part_way_leaves_nothing_under_its_name() {
    let host = Host::new();
    host.play("--keep table.db", EVENING);
    // The signal for a file past its limit kills the process as it writes.
    let mut backup = Command::new("sh");
    backup.args([
        "-c",
        "ulimit -c 0; ulimit -f 100; exec \"$0\" backup copy.db",
        env!("CARGO_BIN_EXE_fatekeeper"),
    ]);
    assert_eq!(
        backup.env("FATEKEEPER_DB", "table.db").current_dir(host.folder()).status().unwrap().code(),
        None
    );
    assert!(!host.has("copy.db"));
}

/// It mounts a small disk of its own, which takes a Linux that allows user namespaces.
#[test]
fn the_bot_leaves_room_on_its_disk_and_starts_on_one_that_is_full() {
    const STEPS: &str = r#"
        play() { "$0" play --keep disk/table.db; }
        play < evening.txt > /dev/null
        printf '/campaign delete\n1\n/campaign import file:long.json\n/campaign restore\n' | play
        cat /dev/zero > disk/filler
        printf '/gm xp Ann Vey 7\n/as ann\n/ledger\n' | play
        rm disk/filler
        FATEKEEPER_DB=disk/table.db "$0" verify"#;
    let host = Host::new();
    let on_small_disk = |steps: &str| {
        let script = format!("mkdir -p disk && mount -t tmpfs -o size=18m none disk || exit\n{steps}");
        let mut shell = Command::new("unshare");
        shell
            .args(["-rm", "sh", "-c", &script, env!("CARGO_BIN_EXE_fatekeeper")])
            .current_dir(host.folder())
            .output()
    };
    if !on_small_disk("").is_ok_and(|mounted| mounted.status.success()) {
        return eprintln!("skipped: no disk can be mounted here");
    }
    let mut long: Value =
        serde_json::from_str(include_str!("../fixtures/format-1/campaign-aif.json")).unwrap();
    let entries =
        vec![json!({ "character": 1, "account": "xp", "amount": 0, "reason": "long ".repeat(40) }); 1_000];
    let at = long["created_at"].clone();
    let award = |number| json!({ "number": number, "kind": "account", "author": 1, "at": at, "told": "nobody", "entries": entries });
    let changes = long["changes"].as_array_mut().unwrap();
    changes.extend((changes.len() + 1..).take(30).map(award));
    host.write("long.json", long.to_string());
    host.write("evening.txt", EVENING);

    let ran = on_small_disk(STEPS).unwrap();
    let seen = String::from_utf8_lossy(&ran.stdout);
    assert_eq!(seen.matches("disk is full, so nothing changed").count(), 2, "{seen}");
    for words in ["is restored", "held the door", "is sound: 1 campaign"] {
        assert!(seen.contains(words), "no {words:?} in {seen}\n{}", String::from_utf8_lossy(&ran.stderr));
    }
}

#[test]
fn a_missing_or_foreign_database_is_an_error() {
    let host = Host::new();
    host.write(".env", "FATEKEEPER_DB=notes.db");
    host.run("verify").fails_with("notes.db");
    host.run("backup copy.db").fails_with("notes.db");
    assert!(!host.has("notes.db") && !host.has("copy.db"));
    host.write("notes.db", "These are the GM's notes, and no database at all.");
    host.run("verify").fails_with("database");
    host.run("play --keep notes.db").fails_with("database");
}
