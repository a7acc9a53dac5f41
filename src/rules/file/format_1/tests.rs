use std::process::Command;

use super::*;
use crate::rules::SYSTEMS;
use crate::rules::file::Source;
use crate::rules::file::tests::{amended, changes, download, look_up, read};
use crate::rules::games::{avatar, imperium};

/// Imperium with one career added, and Avatar as it was built in.
const IMPERIUM: &str = include_str!("../../../../tests/fixtures/format-1/rules.toml");
const AVATAR: &str = include_str!("../../../../tests/fixtures/format-1/rules-avatar.toml");

fn edited(file: &str, edits: &[(&str, &str)]) -> String {
    edits.iter().fold(file.into(), |file, (old, new)| {
        assert!(file.contains(old), "{old}");
        file.replacen(old, new, 1)
    })
}

/// What the file changes in today's rules. That is the same whether it was stored or is uploaded.
fn changed_by(system: &System, file: &str) -> (Vec<String>, String) {
    let (stored, uploaded) = (upgrade_format_1(system, file).unwrap(), amended(system, "", file));
    assert_eq!(stored, uploaded.house_rules);
    (changes(&uploaded), stored)
}

#[test]
fn only_what_the_gm_changed_is_kept() {
    let (changes, stored) = changed_by(&imperium::SYSTEM, IMPERIUM);
    assert_eq!(changes, ["Added careers › Rat Catcher"]);
    assert!(stored.len() < 400, "{stored}");
    assert_eq!(changed_by(&avatar::SYSTEM, AVATAR), (vec![], "format = 2\n".into()));
}

#[test]
fn a_changed_entry_keeps_the_change_and_gains_its_new_keys() {
    let file = edited(
        AVATAR,
        &[("Fighting with a bow.", "Shooting."), ("Sword = { price = 120,", "Sword = { price = 99,")],
    );
    let (changes, stored) = changed_by(&avatar::SYSTEM, &file);
    assert_eq!(changes.len(), 2, "{changes:?}");
    let whole = download(&avatar::SYSTEM, &stored);
    assert!(whole.contains("kit = [\"Bow\", \"Quiver of arrows\"]") && whole.contains("Shooting."));
    assert!(look_up(&*read(&avatar::SYSTEM, &stored), "Sword").1.contains("9 crowns 9 pennies"));
}

#[test]
fn what_the_gm_removed_stays_out_of_lists_that_are_newer() {
    let file = edited(AVATAR, &[("Dagger = { price = 20, weight = 0.5 }\n", "")]);
    let (changes, stored) = changed_by(&avatar::SYSTEM, &file);
    assert!(changes.contains(&"Removed goods › Dagger".into()), "{changes:?}");
    let game = read(&avatar::SYSTEM, &stored);
    assert!(game.item("Dagger").is_none() && game.item("Sickle").is_some());
}

#[test]
fn an_entry_of_the_gms_stands_against_a_newer_namesake() {
    let file = edited(AVATAR, &[("Lute = {", "Staff = { price = 7 }\nLute = {")]);
    let game = read(&avatar::SYSTEM, &changed_by(&avatar::SYSTEM, &file).1);
    assert!(look_up(&*game, "Staff").1.contains("7 pennies\nWeight: 0 kg"));
}

#[test]
fn a_changed_section_does_not_gain_the_books_name() {
    let file = edited(IMPERIUM, &[("changing_class = 200", "changing_class = 50")]);
    let game = read(&imperium::SYSTEM, &changed_by(&imperium::SYSTEM, &file).1);
    assert_eq!(["Experience", "Tests"].map(|rule| look_up(&*game, rule).0), [Source::House, Source::Book]);
}

#[test]
fn a_gms_own_game_stays_as_it_was_written() {
    let file = "system = 'custom'\nformat = 1\nwhole = true\n# Ours.\n[attributes]\nGrit = { dice = 'd6' }\n";
    let stored = upgrade_format_1(System::find("custom").unwrap(), file).unwrap();
    assert!(stored.ends_with("# Ours.\n[attributes]\nGrit = { dice = 'd6' }\n"), "{stored}");
}

/// Also shows that each of the first release's files, unchanged, is no house rule at all.
#[test]
#[ignore = "it needs the repository's history"]
fn the_fingerprints_are_those_of_the_first_release() {
    fn list(table: &Table, path: &str, level: usize, all: &mut IndexMap<u32, u32>) {
        for (key, value) in table {
            let (path, keys) = (below(path, key), value.as_table().filter(|_| level < 3));
            let fingerprint = if keys.is_some() { HAS_KEYS } else { hash_value(value) };
            assert!(all.insert(hash(path.bytes()), fingerprint).is_none(), "{path}");
            if let Some(keys) = keys {
                list(keys, &path, level + 1, all);
            }
        }
    }
    let (mut all, mut files) = (IndexMap::new(), Vec::new());
    for system in
        SYSTEMS.into_iter().filter(|system| ["imperium", "avatar", "d20-40k", "aif"].contains(&system.id))
    {
        let shown = Command::new("git").args(["show", &format!("2015eb1:data/{}.toml", system.id)]).output();
        let text = String::from_utf8(shown.unwrap().stdout).unwrap();
        list(&File::parse(&text).unwrap().sections, system.id, 1, &mut all);
        files.push((system, text));
    }
    let bytes: Vec<_> = all.into_iter().flat_map(<[u32; 2]>::from).flat_map(u32::to_le_bytes).collect();
    assert!(bytes == FINGERPRINTS);
    for (system, text) in files {
        assert_eq!(upgrade_format_1(system, &text).unwrap(), "format = 2\n", "{system:?}");
    }
}
