//! Twin worlds with loaded dice, for the secrets of fights and tracks that random play would seldom meet.

use fatekeeper::commands::Stream;

use super::Secret;
use super::worlds::Worlds;
use crate::fights::scene::{HEAD, KNOWN_FIGURES, MISS, Scene};
use crate::harness::{Seen, render};

const LOOK_UPS: [&str; 11] = [
    "/sheet character:Anya",
    "/ledger character:Anya",
    "/ledger character:Anya account:damage",
    "/character export character:Anya",
    "/character export character:Anya format:markdown",
    "/character list",
    "/track list character:Anya",
    "/fate show",
    "/history",
    "/luck member:@gm",
    "/mydata export",
];

fn campaign(system: &str) -> Worlds {
    let worlds = Worlds::new(Secret::NpcStory, 7);
    worlds.run("gm", &format!("/campaign create name:Hive Tertius system:{system} fate:secret"));
    worlds.run("ann", "/character create name:Anya method:quick");
    worlds.run("bob", "/character create name:Boris method:quick");
    for line in KNOWN_FIGURES.iter().filter(|_| system == "imperium") {
        worlds.run("gm", line);
    }
    worlds
}

fn look_everywhere(worlds: &Worlds) {
    for name in ["ann", "bob"] {
        for line in LOOK_UPS {
            worlds.run(name, line);
        }
    }
}

/// Something that the GM does in the first world alone.
fn in_secret(worlds: &Worlds, line: &str) {
    worlds.hide(worlds.seat("gm"), |gm| gm.run(line)).done();
}

fn load(worlds: &Worlds, stream: Stream, faces: &[u32]) {
    worlds.tables.iter().for_each(|table| table.load(stream, faces));
}

fn begin(worlds: &Worlds, foes: &str) -> Scene {
    let (mut scene, [seen, _]) = (Scene::default(), worlds.run("gm", &format!("/gm fight foes:{foes}")));
    scene.note(seen);
    scene
}

fn press(worlds: &Worlds, scene: &mut Scene, name: &'static str, label: &str) -> Seen {
    let [seen, _] = worlds.share(worlds.seat(name).into(), true, |seat, _| seat.press(&scene.card, label));
    scene.note(seen.done())
}

#[test]
fn a_softened_killing_blow_is_the_lesser_wound_rolled_honestly() {
    for ruling in ["Spend a fate point", "Spare them"] {
        let worlds = campaign("imperium");
        let mut scene = begin(&worlds, "Cultist");
        press(&worlds, &mut scene, "ann", "End turn");
        press(&worlds, &mut scene, "bob", "End turn");

        let ([fated, honest], id) = (&worlds.tables, worlds.last.get() + 500);
        worlds.tables.iter().for_each(|table| table.next_request.set(id));
        fated.load(Stream::Secret, &[HEAD, 6, 6]);
        let asked = worlds.hide(fated.seat("gm"), |gm| gm.press(&scene.card, "Anya")).says("would kill");
        fated.load(Stream::Secret, &[5, 6, 1, 2, MISS]);
        let softened = fated.seat("gm").press(asked.message(), ruling);
        honest.load(Stream::Secret, &[HEAD, 1, 2, MISS]);
        let rolled = honest.seat("gm").press(&scene.card, "Anya");

        let sent = |seen: &Seen| {
            seen.response.outbox.iter().map(|one| (one.to, one.message.clone())).collect::<Vec<_>>()
        };
        assert_eq!(sent(&softened), sent(&rolled));
        assert_eq!(softened.in_channel(), rolled.in_channel());
        scene.note(rolled);
        assert!(scene.news.text.contains("An injury to the head."), "{}", scene.news.text);
        look_everywhere(&worlds);

        for name in ["ann", "gm"] {
            worlds.share(worlds.seat(name).into(), true, |seat, _| seat.press(&scene.news, "Undo"));
        }
        look_everywhere(&worlds);
    }
}

#[test]
fn nobody_can_tell_whether_a_point_was_spent_on_a_held_wound() {
    let worlds = campaign("imperium");
    let [held, _] = worlds.run("ann", "/damage amount:40 location:Head");
    let gm = worlds.seat("gm").into();
    let asked = worlds.share(gm, true, |gm, _| gm.press(held.message(), "GM decides"));
    let rulings = ["Spend a fate point", "Spare them"];
    let [spent, _] = worlds.share(gm, false, |gm, world| gm.press(asked[world].message(), rulings[world]));
    assert!(render(spent.posted().unwrap()).contains("pulls through"));
    look_everywhere(&worlds);
}

#[test]
fn imperiums_foes_show_their_outcomes_and_none_of_their_figures() {
    let worlds = campaign("imperium");
    let mut scene = begin(&worlds, "Cultist");
    for field in ["BS", "WS", "T", "Nv"] {
        in_secret(&worlds, &format!("/gm set character:Cultist field:{field} value:+12"));
    }
    in_secret(&worlds, "/gear add item:Flak vest character:Cultist");

    load(&worlds, Stream::Public, &[HEAD, 1, 1, MISS]);
    press(&worlds, &mut scene, "ann", "Cultist").says("is hurt");
    press(&worlds, &mut scene, "bob", "End turn");
    load(&worlds, Stream::Secret, &[MISS, HEAD, 1, 1]);
    press(&worlds, &mut scene, "gm", "Anya");
    assert!(scene.news.text.contains("A graze to the head."), "{}", scene.news.text);
    worlds.run("ann", "/initiative start");
    worlds.run("gm", "/initiative end");
    look_everywhere(&worlds);
}

#[test]
fn d20s_foes_show_their_outcomes_and_none_of_their_figures() {
    let worlds = campaign("d20-40k");
    let mut scene = begin(&worlds, "Ganger");
    for field in ["DEX", "CON", "STR"] {
        in_secret(&worlds, &format!("/gm set character:Ganger field:{field} value:+4"));
    }
    for _ in 0..3 {
        let name = scene.awaited(&worlds.tables[0]).unwrap().name;
        load(&worlds, if name == "gm" { Stream::Secret } else { Stream::Public }, &[2]);
        press(&worlds, &mut scene, name, if name == "gm" { "Anya" } else { "Ganger" });
        assert!(scene.news.text.contains("misses"), "{}", scene.news.text);
    }
    worlds.run("gm", "/initiative end");
    look_everywhere(&worlds);
}

#[test]
fn hidden_tracks_leave_no_trace_even_for_a_player_who_picks_the_same_name() {
    let worlds = campaign("imperium");
    for line in [
        "/gm track add name:Corruption character:party start:1 most:10 seen_by:gm reset:rest",
        "/gm track change name:Corruption character:Anya amount:1d3 reason:The idol",
        "/gm track add name:Doom character:campaign most:6 seen_by:gm reset:session",
        "/gm track change name:Doom character:campaign amount:2",
    ] {
        in_secret(&worlds, line);
    }
    let pry = || {
        look_everywhere(&worlds);
        for path in ["track change", "track remove"] {
            let [first, second] =
                worlds.tables.each_ref().map(|one| one.seat("ann").complete(path, &[("name", "")]));
            assert_eq!(first, second);
        }
        for line in ["change name:Corruptoin amount:1", "remove name:Doom", "list character:campaign"] {
            worlds.run("ann", &format!("/track {line}"));
        }
    };
    pry();
    let [unknown, _] = worlds.run("ann", "/track change name:Corruption amount:1");
    unknown.refused("no track");

    worlds.run("ann", "/track add name:Corruption start:5 most:6");
    for name in ["ann", "gm"] {
        let [seen, _] = worlds.run(name, "/track change name:Corruption amount:-1 character:Anya");
        seen.public().says(" of 6");
    }
    pry();
    for (name, line) in [
        ("ann", "/rest"),
        ("gm", "/gm session"),
        ("gm", "/gm track add name:Alarm character:campaign most:4"),
        ("gm", "/sheet character:Anya show:true"),
        ("ann", "/track remove name:Corruption"),
    ] {
        worlds.run(name, line);
    }
    pry();
    worlds.seat("gm").run("/gm track list character:Anya").says("1 of 10 (hidden)");
}
