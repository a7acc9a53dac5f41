use itertools::join;

use super::*;
use crate::terminal::Roster;

/// The line's command and options, or its refusal.
fn read(line: &str) -> String {
    let mut roster = Roster::default();
    match parse(line, &mut roster) {
        Ok(Input::Command { path, args }) => {
            let shown = args.iter().map(|(name, arg)| match arg {
                Arg::Member(member) => format!("{name}=@{}", roster.member_name(member.id)),
                Arg::Text(text) => format!("{name}={text}"),
                Arg::File(file) => format!("{name}={} of {} bytes", file.name, file.bytes.len()),
                other => format!("{name}={other:?}"),
            });
            format!("{path}: {}", join(shown, " | "))
        }
        Ok(other) => panic!("{other:?}"),
        Err(Refusal(text)) => text,
    }
}

#[test]
fn values_hold_spaces_colons_and_quotes() {
    for (line, expected) in [
        (
            "/gm xp character:Ann Vey amount:100 reason:held the door",
            "gm xp: character=Ann Vey | amount=Integer(100) | reason=held the door",
        ),
        (
            "  GM  Xp  Amount: −5   character: O'Neil  reason:note: at 10:30 tell:TABLE",
            "gm xp: amount=Integer(-5) | character=O'Neil | reason=note: at 10:30 | tell=table",
        ),
        (
            "/gm xp character:\"Ann amount:1\" amount:+2 reason:“tell: all”",
            "gm xp: character=Ann amount:1 | amount=Integer(2) | reason=tell: all",
        ),
        ("/character create name:\"Red\" Tom", "character create: name=\"Red\" Tom"),
        ("/character create name:'Ard Boy method:quick", "character create: name='Ard Boy | method=quick"),
        ("/sheet character: show:yes", "sheet: show=Flag(true)"),
    ] {
        assert_eq!(read(line), expected);
    }
}

#[test]
fn required_options_or_the_first_go_by_position() {
    for (line, expected) in [
        ("/roll 2d6 + 1 attack: sword", "roll: dice=2d6 + 1 attack: sword"),
        ("roll 1d20 visibility:gm", "roll: dice=1d20 | visibility=gm"),
        ("/character create quick", "character create: method=quick"),
        ("/character create \"quick\"", "character create: name=quick"),
        ("/help careers", "help: topic=careers"),
        ("/gm xp Ann Vey 100 reason:luck", "gm xp: character=Ann Vey | amount=Integer(100) | reason=luck"),
        ("/gm xp 100 character:Ann", "gm xp: amount=Integer(100) | character=Ann"),
        (
            "/campaign create The Long Night imperium",
            "campaign create: name=The Long Night | system=imperium",
        ),
    ] {
        assert_eq!(read(line), expected);
    }
}

#[test]
fn a_slip_names_its_cause_and_the_nearest_match() {
    for (line, expected) in [
        ("/rol 1d6", "There is no command /rol. Did you mean /roll?"),
        ("/gm fate spnd", "There is no command /gm fate spnd. Did you mean /gm fate spend?"),
        ("/xp Ann 5", "There is no command /xp. Did you mean /gm xp?"),
        ("2d6", "There is no command /2d6. Did you mean /roll 2d6?"),
        ("/zzz", "There is no command /zzz. /help lists the commands."),
        ("/fate", "After /fate comes one of: "),
        ("/gm xp character:Ann amout:5", "/gm xp has no option amout. Did you mean amount?"),
        ("/roll 1d20 vis:me", "/roll has no option vis. Did you mean visibility?"),
        ("/sheet who:Ann", "/sheet has no option who. Its options are: character"),
        ("/gm xp Ann", "/gm xp needs amount: "),
        ("/gm xp Ann lots", "amount takes a whole number"),
        ("/gm xp Ann amount:1 amount:2", "amount is given twice."),
        ("/roll 1d6 dice:1d8", "/roll has no place for 1d6."),
        ("/roll 1d6 visibility:blnd", "visibility can't be blnd. Did you mean blind?"),
        ("/sheet show:maybe", "show takes true or false, not maybe."),
        ("/character import no-such-file.json", "no-such-file.json can't be read"),
    ] {
        assert!(read(line).starts_with(expected), "{line}: {}", read(line));
    }
}

#[test]
fn members_go_by_name_and_files_by_path() {
    assert!(read("/campaign add-gm @Bob").ends_with("=@Bob"));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my hero.json");
    std::fs::write(&path, "{}").unwrap();
    let line = format!("/character import file:{}", path.display());
    assert_eq!(read(&line), "character import: file=my hero.json of 2 bytes");
}

#[test]
fn every_example_is_read_as_its_own_command() {
    let takes_file =
        |command: &Command| command.params().any(|param| matches!(param.kind, ParamKind::File { .. }));
    for command in commands::all().filter(|command| !takes_file(command)) {
        let read = read(command.example);
        assert!(read.starts_with(&format!("{}: ", command.path)), "{}: {read}", command.example);
    }
}
