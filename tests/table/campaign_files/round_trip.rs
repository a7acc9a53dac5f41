//! A campaign that is exported and imported elsewhere is the same campaign.

use std::collections::BTreeSet;

use fatekeeper::chat::Address;
use fatekeeper::ids::ChannelId;
use serde_json::json;

use super::{RAT_CATCHER, SYSTEMS, export, import, import_as, plain_evening, plain_sample, play, sample};
use crate::harness::{Seat, Table, render, scaled};

/// Everything that the GM can put on a screen.
fn screens(gm: Seat) -> Vec<String> {
    let characters = gm.complete("gm status", &[("character", "")]);
    let own = characters
        .iter()
        .flat_map(|name| [format!("/sheet character:{name}"), format!("/ledger character:{name}")]);
    let common = [
        "/gm party",
        "/gm log",
        "/gm inbox",
        "/character list",
        "/history",
        "/history hidden:true",
        "/luck member:@ann",
        "/campaign settings",
    ];
    common.map(String::from).into_iter().chain(own).map(|line| gm.run(&line).text()).collect()
}

#[test]
fn random_campaigns_of_every_game_come_through_whole() {
    let (mut kinds, mut undone) = (BTreeSet::new(), 0);
    for (seed, system) in (0..scaled(5, 10)).zip(SYSTEMS.iter().cycle()) {
        let table = play::campaign(system, seed, 90);
        // In the same database, where an id that was kept would collide.
        let (old, new) = (table.seat("gm"), table.seat("gm").in_server(21));
        let file = old.run("/campaign export");
        new.upload("campaign import", "file", file.file()).says("is here").done();
        let text = |seat: Seat| seat.run("/campaign export").file_text();
        super::assert_same(&text(new), &text(old), &format!("{system} with seed {seed} changed on the way"));
        assert_eq!(screens(new), screens(old), "{system} with seed {seed}");

        let changes = export(old)["changes"].as_array().unwrap().clone();
        kinds.extend(changes.iter().map(|change| change["kind"].to_string()));
        for number in (1..=changes.len()).rev() {
            let [here, there] = [old, new].map(|gm| gm.run(&format!("/gm undo entry:{number}")));
            assert_eq!(here.text().lines().next(), there.text().lines().next(), "{system} with seed {seed}");
            undone += usize::from(there.response.changed);
        }
        assert!(text(new) == text(old), "{system} with seed {seed} was undone differently");
    }
    assert!(
        kinds.len() == 8 && undone > scaled(50, 100),
        "the play was too thin: {kinds:?}, {undone} undone"
    );
}

#[test]
fn play_goes_on_at_another_host() {
    let (file, table) = (sample(), Table::new());
    let [host, gm, ann, cat] = table.seats(["other_gm", "gm", "ann", "cat"]).map(|seat| seat.in_server(21));
    let seen = import(host, &file).private().says("2 characters, 1 NPC, 10 changes, 2 rolls");
    assert_eq!(
        seen.response.outbox.iter().map(|letter| letter.to).collect::<Vec<_>>(),
        [Address::Channel(ChannelId(2_100))]
    );
    assert!(!render(seen.posted().unwrap()).contains("NPC"));
    assert_eq!(export(host), file);

    gm.run("/gm party").refused("Only a GM");
    host.run("/gm inbox").says("Payment").says("Fate request").says("Hidden roll").omits("Takeover");
    host.run("/gm xp character:Anya amount:5").says("hasn't played here yet").silent();
    assert!(ann.run("/sheet").says("Anya").omits("ecret").message().file.is_some());
    assert!(host.run("/gm xp character:Anya amount:5").dm(ann).is_some());
    ann.run("/character list").omits("Guard");
    ann.run("/roll dice:d6").says("roll 2");

    let (made, _) = cat.accept_defaults(cat.run("/character resume"));
    made.says("Cato").says("no. 1 here");
    host.run("/help topic:Rat Catcher").says("knows every drain");
    host.press(host.run("/campaign rules").message(), "Roll back").done();
    host.run("/help topic:Rat Catcher").omits("knows every drain");
}

#[test]
fn a_draft_begun_after_the_move_is_the_latest() {
    let table = Table::new();
    import(table.seat("gm"), &plain_sample()).done();
    table.seat("cat").run("/character create name:Cass").done();
    table.seat("cat").run("/character resume").says("Cass");
}

#[test]
fn only_the_rules_that_can_still_matter_travel() {
    let table = Table::playing("imperium", "open");
    let [gm, cat] = table.seats(["gm", "cat"]);
    let career = |name| RAT_CATCHER.replace("Rat Catcher", name);
    let roll_back = || gm.press(gm.run("/campaign rules").message(), "Roll back").done();
    gm.adopt(&career("Rat Catcher"));
    gm.adopt(&career("Mole Catcher"));
    cat.run("/character create").done();
    roll_back();
    gm.adopt(&career("Bat Catcher"));
    roll_back();
    gm.adopt(&career("Eel Catcher"));
    gm.upload("campaign rules", "file", career("Fly Catcher")).done();

    let file = export(gm);
    let lines: Vec<_> = file["rules"]
        .as_array()
        .unwrap()
        .iter()
        .map(|rules| json!([rules["id"], rules["previous"]]))
        .collect();
    assert_eq!(
        json!([lines, file["rules_in_force"], file["drafts"][0]["rules"]]),
        json!([[[1, null], [2, 1], [3, 1]], 2, 3])
    );
    assert!(!file.to_string().contains("Bat Catcher") && !file.to_string().contains("Fly Catcher"));
    import(gm.in_server(21), &file).done();
    assert_eq!(export(gm.in_server(21)), file);
}

#[test]
fn a_members_own_rolls_leave_no_trace() {
    let [with, without] = [true, false].map(|rolls| {
        let table = Table::new();
        plain_evening(&table);
        for seat in table.seats(["ann", "stranger", "gm"]).into_iter().filter(|_| rolls) {
            seat.run("/roll dice:d20 visibility:me").done();
        }
        table.next_request.set(5_000);
        table.seat("ann").run("/roll dice:d20").done();
        table.seat("gm").run("/campaign export").file().to_vec()
    });
    assert!(with == without);
}

#[test]
fn the_ids_that_a_player_sees_do_not_count_the_npcs() {
    let [few, many] = [1, 9].map(|npcs| {
        let table = Table::playing("aif", "secret");
        table.seat("gm").run(&format!("/gm npc count:{npcs}")).done();
        table.seat("cat").run("/character create name:Cato method:quick").done();
        let elsewhere = Table::new();
        import(elsewhere.seat("gm"), &export(table.seat("gm"))).done();
        let form = elsewhere.seat("cat").run("/character edit");
        form.form().id.clone()
    });
    assert_eq!(few, many);
}

#[test]
fn only_a_gm_exports_and_also_from_a_closed_campaign() {
    let table = Table::playing("avatar", "secret");
    let gm = table.seat("gm");
    for seat in table.seats(["ann", "manager"]) {
        seat.run("/campaign export").refused("Only a GM");
    }
    let file = export(gm);
    gm.run("/campaign archive").done();
    assert_eq!(export(gm), file);
    gm.press(gm.run("/campaign delete").message(), "Delete").done();
    assert_eq!(export(gm), file);
    import(gm, &file).says("**Hive Tertius** is here");
}

#[test]
fn an_import_needs_a_free_channel_and_a_free_name() {
    let table = Table::playing("custom", "open");
    let gm = table.seat("gm");
    let file = export(gm);
    let bytes = file.to_string().into_bytes();
    import(gm, &file).refused("That channel belongs to Hive Tertius");
    import(gm.in_thread(77), &file).refused("That channel belongs to Hive Tertius");
    import(gm.in_dm(), &file).refused("only in a server");
    import_as(gm.in_channel(31), "campaign import", &bytes, "hive tertius").refused("already has a campaign");
    import_as(gm.in_channel(31), "campaign import", &bytes, "Hive Quartus").says("**Hive Quartus** is here");
    import(gm.in_channel(32), &file).says("**Hive Tertius 2** is here");
}
