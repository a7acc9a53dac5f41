//! The commands' definitions: what Discord will accept of them, and the page that is made from them.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use fatekeeper::chat::{Arg, Input};
use fatekeeper::commands::{ParamKind, about_family, all, reference};

use crate::harness::{Table, parse};

#[test]
fn every_command_fits_discords_limits() {
    let mut sizes = HashMap::new();
    for command in all() {
        let required: Vec<_> = command.params().map(|param| param.required).collect();
        assert!(required.is_sorted_by(|one, next| one >= next), "/{}", command.path);
        assert!(required.len() <= 25 && command.path.split(' ').count() <= 3, "/{}", command.path);
        let mut size = command.path.len() + command.about.len();
        for about in
            command.params().map(|param| param.about).chain([command.about, about_family(command.family())])
        {
            assert!((1..=100).contains(&about.chars().count()), "/{}: {about}", command.path);
        }
        for param in command.params() {
            size += param.name.len() + param.about.len();
            size += param.choices().iter().map(|(label, value)| label.len() + value.len()).sum::<usize>();
        }
        *sizes.entry(command.family()).or_insert(0) += size;
    }
    assert!(sizes.values().all(|&size| size < 7_800), "{sizes:?}");

    // Discord takes 25 subcommands or groups under one name, and each of those needs a description.
    let mut below: HashMap<_, HashSet<_>> = HashMap::new();
    for command in all() {
        for (end, _) in command.path.match_indices(' ') {
            let (words, rest) = command.path.split_at(end);
            assert!((1..=100).contains(&about_family(words).chars().count()), "/{words} has no description");
            below.entry(words).or_default().extend(rest.split_whitespace().next());
        }
    }
    assert!(below.values().all(|names| names.len() <= 25), "{below:?}");
}

/// `UPDATE_DOCS=1 cargo test` rewrites the page.
#[test]
fn the_command_reference_is_current() {
    let page = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/commands.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&page, reference()).unwrap();
    }
    assert_eq!(std::fs::read_to_string(page).unwrap().replace('\r', ""), reference());
}

#[test]
fn help_explains_every_command_and_all_that_it_suggests() {
    let table = Table::playing("imperium", "open");
    let ann = table.seat("ann");
    for command in all() {
        ann.run(&format!("/help topic:/{}", command.path)).private().says(command.example);
    }
    ann.run("/help topic:explicator").says("Psychic Resistance").says("Imperium");
    ann.run("/help topic:careers").says("1 to 15 of");
    ann.run("/help topic:Pineapple").refused("I have nothing on");
    for topic in ann.complete("help", &[("topic", "psy")]) {
        ann.run(&format!("/help topic:{topic}")).omits("⚠️").omits("Pages with");
    }
    ann.in_dm().run("/help topic:Reglactin").says("AIF");
}

/// Discord sends a row's label in place of its value after a paste, a change of channel or more typing.
#[test]
fn every_suggestions_label_works_as_its_value() {
    let stage = || {
        let table = Table::playing("imperium", "secret");
        let gm = table.seat("gm");
        let lines = [
            "/character create name:Kes method:quick",
            "/gm npc name:Boris",
            "/gm status character:Boris (player) status:dead",
            "/gm set character:Kes field:Injuries value:A limp",
            "/gm set character:Kes field:Psychic powers value:Fire Bolt",
            "/gear add item:Autogun",
            "/condition add name:Prone",
            "/track add name:Grenades start:3",
            "/gm track add name:Corruption character:Kes seen_by:gm",
            "/gm npc name:Cultist 1",
            "/macro save name:sword dice:1d8",
            "/initiative start",
            "/initiative join",
        ];
        for line in lines {
            gm.run(line).done();
        }
        table
    };
    let (table, mut tried, mut unlike) = (stage(), 0, Vec::new());
    // One table gets the labels and the other the values. Both serve until a command changes them.
    let mut twins = [stage(), stage()];
    for command in all().filter(|command| !command.path.ends_with("import")) {
        for param in command.params().filter(|param| matches!(param.kind, ParamKind::Suggested { .. })) {
            let with = |typed: &str| {
                let Input::Command { mut args, .. } = parse(&command.example.replace("Velspere", "Kes"))
                else {
                    panic!("not a command")
                };
                args.retain(|(name, _)| name != param.name);
                args.push((param.name.into(), Arg::Text(typed.into())));
                args
            };
            let path = command.path;
            let typing = Input::Complete {
                path: path.into(),
                args: with(if param.name == "dice" { "1d20+" } else { "" }),
                focused: param.name.into(),
            };
            let rows = table.seat("gm").send("…", typing).suggestions();
            for row in rows.iter().filter(|row| row.label != row.value).take(2) {
                assert_ne!(param.name, "dice", "a member types on after {row:?}");
                let [by_label, by_value] =
                    [(&twins[0], &row.label), (&twins[1], &row.value)].map(|(twin, typed)| {
                        twin.seat("gm")
                            .send(typed, Input::Command { path: path.into(), args: with(typed) })
                            .response
                    });
                if by_label.changed || by_value.changed {
                    twins = [stage(), stage()];
                }
                if by_label != by_value {
                    unlike.push(format!("/{path} {}:{}\n{by_label:?}\n{by_value:?}", param.name, row.label));
                }
                tried += 1;
            }
        }
    }
    assert!(unlike.is_empty(), "{}", unlike.join("\n"));
    assert!(tried > 30, "{tried}");
}
