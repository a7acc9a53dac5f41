//! The database fills up, locks, rots, is shared, and is backed up.

use std::fs;

use crate::campaign::{self, balance, entries, export};
use crate::standin::SERVER;

#[tokio::test]
async fn a_full_disk_loses_nothing_that_was_acknowledged_and_dice_still_roll() {
    let (mut table, gm, ann) = campaign::ready().await;
    let before = balance(&gm, "Vel", "xp").await;
    table.stop_bot().await;
    // In blocks of 512 bytes. With the signal ignored, a write past the limit fails as it would on a full disk.
    let blocks = fs::metadata(table.database()).unwrap().len() / 512 + 200;
    table.start_bot_after(&format!("trap '' XFSZ; ulimit -f {blocks}")).await;

    let mut acknowledged = 0;
    let apology = loop {
        let answer = gm.run("/gm xp character:Vel amount:1 reason:squeezed in tell:nobody").await.private();
        if !answer.text().contains("squeezed in") {
            break answer;
        }
        acknowledged += 1;
        assert!(acknowledged < 5_000, "the disk never filled");
    };
    assert!(acknowledged > 0, "{}", apology.text());
    table.logs("disk").await;
    ann.at(SERVER, 999).run("/roll dice:1d6").await.public();
    ann.run("/sheet").await.says("Vel");

    table.crash_and_restart().await;
    assert_eq!(balance(&gm, "Vel", "xp").await, before + acknowledged);
    table.verify().await;
}

#[tokio::test]
async fn a_locked_database_gets_an_apology_and_changes_nothing() {
    let (table, gm, ann) = campaign::ready().await;
    let lock = rusqlite::Connection::open(table.database()).unwrap();
    lock.execute_batch("BEGIN IMMEDIATE").unwrap();
    let award = gm.send("/gm xp character:Vel amount:1 reason:shut out");
    ann.at(SERVER, 999).run("/roll dice:1d6").await.public();
    assert!(!award.answer().await.private().text().contains("shut out"));
    table.logs("locked").await;

    drop(lock);
    gm.run("/gm xp character:Vel amount:1 reason:let in").await;
    let export = export(&gm, "Vel").await;
    assert_eq!((entries(&export, "shut out"), entries(&export, "let in")), (0, 1));
}

#[tokio::test]
async fn a_corrupt_database_is_refused_and_left_as_it_is() {
    let (mut table, ..) = campaign::ready().await;
    table.stop_bot().await;
    let mut rotten = fs::read(table.database()).unwrap();
    rotten[100..].fill(0xA5);
    for bytes in [rotten, b"These are my campaign notes, and not a database at all.".repeat(20)] {
        fs::write(table.database(), &bytes).unwrap();
        for args in [&[][..], &["verify"]] {
            table.spawn(args).exit().await.failed_saying("backup");
        }
        assert!(fs::read(table.database()).unwrap() == bytes);
    }
}

#[tokio::test]
async fn a_second_instance_is_refused_before_it_reaches_discord() {
    let (table, _, ann) = campaign::ready().await;
    table.spawn(&[]).exit().await.failed_saying("already");
    assert_eq!(table.read(|world| world.gateway.identifies), 1);
    ann.run("/sheet").await.says("Vel");
}

#[tokio::test]
async fn a_backup_taken_in_mid_play_restores() {
    let (mut table, gm, _) = campaign::ready().await;
    let award =
        async |reason| gm.run(&format!("/gm xp character:Vel amount:1 reason:{reason} tell:nobody")).await;
    award("before").await;
    let mut backup = table.spawn(&["backup", "copy.db"]);
    let playing = async {
        loop {
            award("during").await.says("during");
        }
    };
    tokio::select! {
        exit = backup.exit() => assert!(exit.success, "{exit:?}"),
        () = playing => {}
    }
    award("after").await;

    // The steps of docs/hosting.md, after a crash that left a write-ahead log behind.
    table.bot().kill().await;
    for file in ["bot.db", "bot.db-wal", "bot.db-shm"] {
        fs::rename(table.folder.path().join(file), table.folder.path().join(format!("old-{file}"))).unwrap();
    }
    fs::copy(table.folder.path().join("copy.db"), table.database()).unwrap();
    table.verify().await;
    table.start_bot().await;
    let export = export(&gm, "Vel").await;
    assert_eq!((entries(&export, "before"), entries(&export, "after")), (1, 0));
}
