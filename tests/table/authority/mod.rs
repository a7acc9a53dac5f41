//! Every command, control and autocomplete, tried by every kind of member, against the table of who may.

mod stage;
mod table;

use std::collections::HashSet;

use fatekeeper::chat::{Arg, Input};
use fatekeeper::commands::{self, Authority, ParamKind};
use fatekeeper::views::action::{Action, decode};

use self::stage::{COLUMNS, NEXT_DOOR, Stage};
use self::table::{COMMANDS, CONTROLS, Row, SUGGESTIONS};
use crate::harness::{all_variants, is_refusal, variant};

fn columns(marks: &str) -> impl Iterator<Item = (&'static str, bool)> {
    assert_eq!(marks.split_whitespace().count(), COLUMNS.len());
    COLUMNS.into_iter().zip(marks.split_whitespace().map(|mark| mark == "Y"))
}

/// The same request, made so that it can reach the campaign from outside its channels.
fn from_afar(input: &Input) -> Option<Input> {
    match input {
        Input::Command { path, args } if commands::find(path)?.authority() == Authority::Gm => {
            let named = ("campaign".into(), Arg::Text("Hive Tertius".into()));
            Some(Input::Command { path: path.clone(), args: args.iter().cloned().chain([named]).collect() })
        }
        Input::Control { id, .. } if !matches!(decode(id)?, Action::Anywhere(_)) => Some(input.clone()),
        _ => None,
    }
}

/// Tries every row, and returns what each one tried.
fn try_all(rows: &[Row]) -> Vec<Input> {
    let mut wrong = Vec::new();
    let tried = rows.iter().map(|&(marks, steps)| {
        let (act, scene) = steps.split_last().unwrap();
        let mut stage = Stage::set(scene);
        let (input, before) = (stage.input(act), stage.state());
        for (name, _) in columns(marks).filter(|(_, may)| !may) {
            let seat = stage.seat(name);
            let afar = from_afar(&input).filter(|_| name != "stranger");
            let elsewhere = afar
                .into_iter()
                .flat_map(|input| [(seat.in_dm(), input.clone()), (seat.in_channel(NEXT_DOOR), input)]);
            for (seat, input) in elsewhere.chain([(seat, input.clone())]) {
                let seen = seat.send(act, input);
                if !is_refusal(&seen.response) {
                    wrong.push(format!("{name} was allowed {steps:?} in {:?}: {}", seat.place, seen.text()));
                }
            }
        }
        if stage.state() != before {
            wrong.push(format!("a refusal of {steps:?} changed something"));
        }
        let mut is_used = false;
        for (name, _) in columns(marks).filter(|&(_, may)| may) {
            let attempt = |stage: &Stage| stage.seat(name).send(act, stage.input(act));
            let mut seen = attempt(&stage);
            // Some things can be done only once, so whoever can't repeat them gets a fresh stage.
            if is_used && !seen.response.changed {
                stage = Stage::set(scene);
                seen = attempt(&stage);
            }
            is_used = seen.response.changed;
            if is_refusal(&seen.response) {
                wrong.push(format!("{name} was refused {steps:?}: {}", seen.text()));
            }
        }
        input
    });
    let tried = tried.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    tried
}

#[test]
fn every_command_is_for_those_that_the_table_names() {
    let path = |input| if let Input::Command { path, .. } = input { path } else { panic!("not a command") };
    let tried: HashSet<_> = try_all(COMMANDS).into_iter().map(path).collect();
    let missing: Vec<_> =
        commands::all().map(|command| command.path).filter(|path| !tried.contains(*path)).collect();
    assert!(missing.is_empty(), "authority/table.rs needs a row for each of {missing:?}");
}

#[test]
fn every_control_is_for_those_that_the_table_names() {
    let id = |input| if let Input::Control { id, .. } = input { id } else { panic!("not a control") };
    let tried: HashSet<_> =
        try_all(CONTROLS).into_iter().map(|input| variant(&decode(&id(input)).unwrap())).collect();
    let missing: Vec<_> = all_variants().filter(|variant| !tried.contains(variant)).collect();
    assert!(missing.is_empty(), "authority/table.rs needs a row for each of {missing:?}");
}

#[test]
fn suggestions_go_to_those_that_the_table_names() {
    let stage = Stage::set(&[]);
    for &(marks, [path, option, value]) in SUGGESTIONS {
        for (name, may) in columns(marks) {
            let rows = stage.seat(name).complete(path, &[(option, "")]);
            assert_eq!(rows.iter().any(|row| row == value), may, "{name} typing /{path} {option}: {rows:?}");
        }
    }
}

#[test]
fn no_option_of_any_command_suggests_what_its_member_may_not_see() {
    let stage = Stage::set(&[
        "gm /gear add item:Lurker's key character:Lurker",
        "gm /condition add name:Lurker's curse character:Lurker",
        "gm /gm track add name:Lurker's rage character:Lurker",
        "gm /gm track add name:Lurker's hold character:party seen_by:gm",
        "gm /gm track add name:Lurker's plot character:campaign seen_by:gm",
    ]);
    for command in commands::all() {
        for param in command.params().filter(|param| matches!(param.kind, ParamKind::Suggested { .. })) {
            for name in COLUMNS.into_iter().filter(|&name| name != "gm") {
                let aimed = [("campaign", "Hive Tertius"), ("character", "Lurker")];
                let aimed = aimed.into_iter().filter(|&(option, _)| option != param.name);
                let options: Vec<_> = aimed.chain([(param.name, "")]).collect();
                let (seat, bare) = (stage.seat(name), &options[options.len() - 1..]);
                let rows = [(seat, &options[..]), (seat, bare), (seat.in_dm(), &options[..])]
                    .map(|(seat, options)| seat.complete(command.path, options))
                    .concat();
                let hidden: &[_] =
                    if name == "stranger" { &["Lurker", "Anya", "Hive Tertius"] } else { &["Lurker"] };
                let leaks = rows.iter().any(|row| hidden.iter().any(|word| row.contains(word)));
                let for_gms = command.authority() == Authority::Gm && param.name != "campaign";
                assert!(
                    !leaks && (rows.is_empty() || !for_gms),
                    "{name}: /{} {}: {rows:?}",
                    command.path,
                    param.name
                );
            }
        }
    }
}
