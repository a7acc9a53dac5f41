//! Tracks: any number, seen by the table, by its owner or by the GMs alone.

use fatekeeper::commands::Stream;

use crate::harness::{Table, render};

fn table() -> Table {
    Table::playing("imperium", "secret")
}

#[test]
fn a_player_counts_something_where_the_table_sees_it() {
    let table = table();
    let [gm, ann, bob] = table.seats(["gm", "ann", "bob"]);
    ann.run("/track add name:Grenades start:3 most:3").public().says("3 of 3");
    ann.run("/track change name:Grenades amount:-1 reason:The door").public().says("−1").says("2 of 3");
    bob.run("/track list character:Anya").private().says("2 of 3").says("The door");
    bob.run("/track change name:Grenades amount:-1 character:Anya").refused("Anya");
    gm.run("/gm undo entry:4").done();
    ann.run("/sheet").says("Grenades").says("3 of 3");
    ann.run("/track remove name:Grenades").public();
    ann.run("/track list").omits("Grenades");
}

#[test]
fn a_number_past_a_bound_is_refused_and_dice_stop_at_it() {
    let table = table();
    let ann = table.seat("ann");
    ann.run("/track add name:Grenades start:4 most:3").refused("from 0 to 3");
    ann.run("/track add name:Grenades start:2 most:3").done();
    ann.run("/track add name:grenades").refused("already");
    ann.run("/track change name:Grenades amount:2").refused("can't go above 3");
    ann.run("/track change name:Grenades amount:-3").refused("can't go below 0");
    ann.run("/track change name:Grenades amount:0").refused("changes nothing");
    ann.run("/track change name:Grenadse amount:1").refused("Grenades");
    table.load(Stream::Public, &[6]);
    ann.run("/track change name:Grenades amount:-1d6").says("0 of 3").says("stopped at its bound");
}

#[test]
fn a_change_to_the_party_is_made_to_all_or_to_none() {
    let table = table();
    let gm = table.seat("gm");
    gm.run("/gm track add name:Heat character:party most:4").done();
    gm.run("/gm track change name:Heat character:Boris amount:4").done();
    gm.run("/gm track change name:Heat character:party amount:1").refused("can't go above 4");
    gm.run("/gm track list character:Anya").says("0 of 4");
    table.seat("ann").run("/track remove name:Heat").refused("A GM added");
}

#[test]
fn an_owners_track_is_kept_from_the_other_players() {
    let table = table();
    let [gm, ann, bob] = table.seats(["gm", "ann", "bob"]);
    let added = gm.run("/gm track add name:Debt character:Anya start:7 seen_by:owner");
    assert!(added.posted().is_none() && added.dm(ann).is_some());
    ann.run("/track change name:Debt amount:2").private().silent().says("9");
    bob.run("/track list character:Anya").omits("Debt");
    bob.run("/sheet character:Anya").omits("Debt");
}

#[test]
fn a_reveal_shows_where_a_track_stands_and_not_how_it_got_there() {
    let table = table();
    let [gm, ann] = table.seats(["gm", "ann"]);
    gm.run("/gm track add name:Corruption character:Anya most:10 seen_by:gm").silent();
    gm.run("/gm track change name:Corruption character:Anya amount:3 reason:The idol")
        .silent()
        .says("3 of 10");
    ann.run("/track list").omits("Corruption");

    let revealed = gm.run("/gm track reveal name:Corruption character:Anya").private();
    assert!(render(revealed.posted().unwrap()).contains("3 of 10"));
    ann.run("/track list").says("3 of 10").omits("idol");
    assert!(!ann.export("Anya").to_string().contains("idol"));
    gm.run("/gm track reveal name:Corruption character:Anya").refused("already");

    gm.undo_when_asked().done();
    ann.run("/track list").omits("Corruption");
    gm.run("/gm track list").says("3 of 10 (hidden)");
}

#[test]
fn the_campaign_has_clocks_of_its_own() {
    let table = table();
    let [gm, ann] = table.seats(["gm", "ann"]);
    gm.run("/gm track add name:Alarm character:campaign most:6").done();
    gm.run("/gm track add name:Doom character:campaign most:8 seen_by:gm").silent();
    gm.run("/gm track change name:Alarm character:campaign amount:2").done();
    ann.run("/track list").says("2 of 6").omits("Doom");
    ann.run("/character list").omits("The campaign");
}

#[test]
fn a_rest_and_a_session_each_reset_their_own_tracks() {
    let table = table();
    let [gm, ann] = table.seats(["gm", "ann"]);
    for (name, options) in [
        ("Vigour", "start:3 most:3 reset:rest"),
        ("Luck", "start:4 most:4 reset:session"),
        ("Dread", "start:5 most:5 reset:rest seen_by:gm"),
    ] {
        gm.run(&format!("/gm track add name:{name} character:Anya {options}")).done();
        gm.run(&format!("/gm track change name:{name} character:Anya amount:-2")).done();
    }
    ann.run("/rest").public().says("Vigour is back at 3").omits("Dread").omits("Luck");
    gm.run("/gm track list character:Anya").says("3 of 3").says("2 of 4").says("5 of 5");
    gm.press(gm.run("/gm session").message(), "Confirm").done();
    ann.run("/track list").says("4 of 4");
}

#[test]
fn a_tests_costs_and_rolls_show_a_player_nothing_of_a_hidden_track() {
    let rules = "[tracks.Taint]\nmost = 6\nseen_by = 'gm'\ntest = 'Skill'\n\
                 [tests.Resistance.options.Pact]\nadd = 20\ncosts = { Taint = 2 }\n";
    let seen = [0, 5].map(|taint| {
        let table = Table::playing("brp", "secret");
        let [gm, ann] = table.seats(["gm", "ann"]);
        gm.adopt(rules);
        gm.run(&format!("/gm track change character:Anya name:Taint amount:+{}", taint + 1)).done();
        gm.run("/gm track change character:Anya name:Taint amount:0/1").private();
        let lines =
            ["/check stat:POW using:Pact", "/ledger", "/sheet view:full", "/track list", "/history", "/luck"];
        let shown = lines.map(|line| ann.run(line).text()).join("\n");
        let copy = ann.run("/campaign rules").file_text();
        assert!(shown.contains("20 Pact"), "{shown}");
        assert!(!shown.contains("Taint") && !copy.contains("Taint"), "{shown}");
        assert!(!ann.run("/help topic:Resistance").text().contains("Taint"));
        (shown, gm.run("/gm track list character:Anya").text())
    });
    assert_eq!(seen[0].0, seen[1].0);
    assert!(seen[1].1.contains("6 of 6") && seen[0].1 != seen[1].1, "{}", seen[1].1);
}

#[test]
fn a_gm_is_pointed_to_their_own_command_for_an_npc() {
    let table = Table::playing("imperium", "open");
    let [gm, ann] = table.seats(["gm", "ann"]);
    gm.run("/gm npc name:Lurker");
    gm.run("/track add name:Rage character:Lurker").refused("use /gm track");
    ann.run("/track add name:Rage character:Lurker").refused("no character");
}
