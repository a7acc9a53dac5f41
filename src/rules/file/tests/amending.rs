//! What an upload does to the rules in force.

use super::*;
use crate::rules::procedure::rehearsal::trials;

#[test]
fn a_download_uploaded_again_changes_nothing() {
    for (system, file) in files() {
        let whole = download(system, file);
        assert!(whole.contains("\nformat = 2\n") && whole.contains("\nwhole = true"), "{system:?}");
        let written = if file.is_empty() { system.text } else { file };
        assert!(written.lines().all(|line| whole.contains(line)), "{system:?}");
        let again = amended(system, file, &whole);
        assert_eq!((changes(&again), download(system, &again.house_rules)), (vec![], whole));
    }
}

#[test]
fn every_built_in_file_is_a_patch_that_changes_nothing() {
    for (system, file) in files() {
        assert_eq!(
            changes(&amended(system, file, &download(system, file).replace("whole = true", ""))),
            [""; 0],
            "{system:?}"
        );
    }
}

#[test]
fn a_file_with_any_line_ending_or_byte_order_mark_reads_as_a_clean_one() {
    for (system, file) in files().filter(|(system, _)| trials(system.id == CUSTOM.id, true)) {
        let clean = download(system, file);
        let saved = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
        let wide: Vec<_> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for upload in [&*saved, &*text::decode(&wide).unwrap(), &saved.replace('\n', "")] {
            assert_eq!(download(system, &amended(system, file, upload).house_rules), clean);
        }
    }
}

#[test]
fn case_and_dashes_do_not_count() {
    let upload = "[CHOICES.omen]\nRows = { '1–50' = 'None yet', '51 — 85' = 'Moth-followed', '86-100' = 'Fog-touched' }\n\
                  [Abilities.'sure-footing']\nPRICE = 90\n[test]\nroll = 'Under'";
    let amended = amended(&CUSTOM, LANTERN, upload);
    assert_eq!(
        changes(&amended),
        ["Changed abilities › Sure Footing › price: 150 → 90", "Changed test › roll: under → Under"]
    );
}

#[test]
fn a_patch_adds_merges_and_removes_and_keeps_comments() {
    let upload = "start.xp = 50 # a head start\n\
                  abilities.Ciphers.remove = true\n\
                  [attributes.Brawn]\nleast = 30 # not in braces\n\
                  # Ours.\n[choices.Town]\nfrom = ['Ley', 'Marsh']\n";
    let amended = amended(&CUSTOM, LANTERN, upload);
    let expected = [
        "Added start › xp: 50",
        "Added attributes › Brawn › least: 30",
        "Added choices › Town",
        "Removed abilities › Ciphers",
        "Took Ciphers out of traits › Night Clerk › abilities",
    ];
    assert_eq!(changes(&amended), expected);
    for kept in [
        "# A d100 roll-under game.",
        "xp = 50 # a head start",
        "# Ours.\n[choices.Town]\nfrom = ['Ley', 'Marsh']\n\n[traits]",
    ] {
        assert!(download(&CUSTOM, &amended.house_rules).contains(kept), "{}", amended.house_rules);
    }
    assert!(read(&CUSTOM, &amended.house_rules).topics().iter().any(|topic| topic.name == "Town"));
}

#[test]
fn a_whole_file_drops_what_it_leaves_out() {
    let upload = download(&CUSTOM, LANTERN).replace("[advancement]\nprice = 100\nstep = \"d6\"\n", "");
    assert_eq!(
        changes(&amended(&CUSTOM, LANTERN, &upload)),
        ["Removed advancement › price", "Removed advancement › step"]
    );
}

#[test]
fn a_removal_spares_a_namesake_in_another_section() {
    let namesake = amended(
        &CUSTOM,
        LANTERN,
        "abilities.'Pass Rider' = {}\ntraits.Fog-touched.abilities = ['Fog Sight', 'Pass Rider']",
    );
    let expected =
        ["Removed abilities › Pass Rider", "Took Pass Rider out of traits › Fog-touched › abilities"];
    assert_eq!(
        changes(&amended(&CUSTOM, &namesake.house_rules, "abilities.'Pass Rider'.remove = true")),
        expected
    );
}

#[test]
fn a_removal_that_breaks_another_entry_says_so() {
    let found = problems(&CUSTOM, LANTERN, "derived.Vigour.remove = true");
    let cause = "This still names \"Vigour\", which your file removes. Replace this too.";
    assert_eq!(
        found,
        [format!("traits.\"Pass Rider\".add.Vigour: {cause}"), format!("combat.health: {cause}")]
    );
}
