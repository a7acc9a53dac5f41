//! Writing, reading and searching notes and handouts.

use fatekeeper::chat::Attachment;

use crate::harness::{Seat, Seen, Table, file_arg, png, render, text_arg};

/// The map is transparent, and wider than a picture is kept.
pub fn hand_out_a_map(gm: Seat, to: Option<&str>) -> Seen {
    let texts = [("text", "The way down"), ("title", "A map")].into_iter().chain(to.map(|to| ("to", to)));
    let picture = ("picture", file_arg(png(2_000, 100)));
    gm.run_with("gm handout", texts.map(|(name, text)| (name, text_arg(text))).chain([picture]))
}

#[test]
fn each_note_is_read_only_by_those_it_is_for() {
    let table = Table::playing("imperium", "open");
    let [gm, ann, bob] = table.seats(["gm", "ann", "bob"]);
    ann.run("/note add text:The hatch is warm").public().done();
    ann.run("/note add text:The hatch is mine seen_by:me").private().silent();
    let confided = ann.run("/note add text:The hatch scares me seen_by:gm").private();
    assert!(render(confided.dm(gm).unwrap()).contains("scares") && confided.posted().is_none());
    gm.run("/note add text:The hatch is a trap seen_by:gm").private().silent();
    for (reader, seen) in [(ann, "warm mine scares"), (gm, "warm scares trap"), (bob, "warm")] {
        for line in ["/note list", "/note find words:hatch", "/recap"] {
            let text = reader.run(line).private().text();
            let found = ["warm", "mine", "scares", "trap"].into_iter().filter(|word| text.contains(word));
            assert_eq!(itertools::join(found, " "), seen, "{} {line}", reader.name);
        }
    }
    ann.run("/recap show:true").public().says("warm").omits("mine").omits("scares");
}

#[test]
fn a_note_typed_away_from_the_table_waits_to_be_shown() {
    let table = Table::playing("imperium", "open");
    let [gm, ann] = table.seats(["gm", "ann"]);
    let den = gm.in_private_thread(32);
    let kept = den.run("/note add text:The priest lies").private().silent().says("not the table's yet");
    ann.run("/note list").omits("priest");
    assert!(render(den.press(kept.message(), "Show the table").posted().unwrap()).contains("priest"));
    den.press(kept.message(), "Show the table").refused("has that already");
    ann.run("/note list").says("priest");
}

#[test]
fn search_finds_stems_and_starts_and_takes_any_text_as_words() {
    let table = Table::playing("imperium", "open");
    let ann = table.seat("ann");
    ann.run(
        "/note add title:Père Ubu text:Two cultists were running past the well. It was POISONED, 毒の井戸.",
    );
    table.seat("other_gm").in_channel(40).run("/campaign create name:Next Door system:custom");
    ann.in_channel(40).run("/note add text:A cultist next door");
    for words in ["cultist", "runs", "poison", "pere", "CULT well", "井戸", "\"well\" (run*"] {
        ann.run(&format!("/note find words:{words}")).says("Père Ubu").omits("next door");
    }
    for words in ["cultist dragon", "cu", "well OR dragon", "words:well"] {
        ann.run_with("note find", [("words", text_arg(words))]).says("Nothing that you can see");
    }
    ann.run("/note find words:*").refused("letters or digits");
    (1..=8).for_each(|nth| _ = ann.run(&format!("/note add text:Well number {nth}")));
    let first = ann.run("/note find words:well").says("number 8").omits("number 2");
    ann.press(first.message(), "Next").says("number 2").says("past the well");
}

#[test]
fn a_writer_edits_and_deletes_and_a_gm_only_deletes() {
    let table = Table::playing("imperium", "open");
    let [gm, ann, bob] = table.seats(["gm", "ann", "bob"]);
    let form = ann.press(ann.run("/note list").message(), "Note for the table");
    ann.submit(form.form(), &["Pumps", " "]).refused("no text");
    ann.submit(form.form(), &["Pumps", "@everyone **run**\r\nnow"])
        .public()
        .says("\\@everyone \\*\\*run\\*\\*\nnow");
    let open = |seat: Seat| seat.press(seat.run("/note list").message(), "Pumps");
    open(bob).omits("[Edit]").omits("[Delete]");
    let form = ann.press(open(ann).message(), "Edit");
    gm.submit(form.form(), &["Pumps", "Mine now"]).refused("Only its writer");
    ann.submit(form.form(), &["Pumps", "Walk instead"]).done();
    bob.run("/note find words:run").omits("Pumps");
    bob.run("/note find words:walk").says("Pumps");
    let question = gm.press(open(gm).omits("[Edit]").message(), "Delete");
    bob.press(question.message(), "Delete it").refused("Only its writer");
    gm.press(question.message(), "Delete it").done();
    gm.press(question.message(), "Delete it").refused("has been deleted");
    bob.run("/note find words:walk").omits("Pumps");
}

#[test]
fn a_handout_for_one_is_theirs_until_they_share_it() {
    let table = Table::playing("imperium", "open");
    let [gm, ann, bob] = table.seats(["gm", "ann", "bob"]);
    gm.run("/gm npc name:Lurker");
    gm.run("/gm handout text:Psst to:Lurker").refused("has no player");
    let given = hand_out_a_map(gm, Some("Anya")).private().done();
    assert!(given.posted().is_none() && given.dm(bob).is_none());
    let letter = given.dm(ann).unwrap();
    let Some(Attachment::Picture { bytes, .. }) = &letter.file else { panic!("no picture") };
    let picture = image::load_from_memory(bytes).unwrap().into_rgb8();
    assert_eq!((picture.dimensions(), picture[(0, 0)].0), ((1_600, 80), [255; 3]));

    bob.run("/note list").omits("A map");
    bob.press(letter, "Show the table").refused("not for you");
    ann.run("/recap").says("Only **Anya** saw a picture, **A map**");
    let shared = ann.in_dm().press(letter, "Show the table").private().done();
    assert_eq!(shared.posted().unwrap().file, letter.file);
    assert_eq!(bob.press(bob.run("/note list").message(), "A map").file(), bytes);
    bob.run("/recap").says("**Anya** showed the others a picture, **A map**");
}

#[test]
fn a_handout_goes_with_its_character_and_not_with_a_former_gm() {
    let table = Table::playing("imperium", "open");
    let [gm, ann, cat, dan] = table.seats(["gm", "ann", "cat", "dan"]);
    gm.appoint("dan");
    dan.run("/gm handout text:You are the heir to:Anya").done();
    gm.run("/campaign remove-gm member:@dan").done();
    gm.run("/gm give character:Anya member:@cat").done();
    for (reader, sees) in [(gm, true), (cat, true), (ann, false), (dan, false)] {
        assert_eq!(reader.run("/note list").text().contains("heir"), sees, "{}", reader.name);
    }
}
