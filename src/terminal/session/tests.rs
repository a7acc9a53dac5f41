use tempfile::TempDir;

use super::*;
use crate::commands::{Clock, DiceSource, Setup};
use crate::store::Location;

struct Table {
    session: Session,
    folder: TempDir,
}

impl Table {
    /// An Imperium campaign run by `gm`, in which `ann` has a character.
    fn new() -> Self {
        let setup = Setup {
            database: Location::Memory,
            dice: DiceSource::seeded(1),
            clock: Clock::system(),
            quota: crate::store::Quota::NONE,
        };
        let folder = tempfile::tempdir().unwrap();
        let session = Session::new(App::open(setup).unwrap(), Screen::default(), folder.path().into());
        let mut table = Self { session: session.unwrap(), folder };
        table.play(&["/campaign create Practice imperium fate:secret", "/as ann"]);
        table.play(&["/character create Ann Vey method:quick", "/as gm"]);
        table
    }

    /// What the last line brought about.
    fn play(&mut self, lines: &[&str]) -> String {
        lines.iter().fold(String::new(), |_, line| self.session.enter(line))
    }

    fn prompt(&self) -> String {
        self.session.prompt().unwrap().text
    }

    /// The line as each candidate would leave it.
    fn tab(&self, line: &str) -> Vec<String> {
        let Completion { start, candidates } = self.session.complete(line);
        candidates.iter().map(|candidate| format!("{}{}", &line[..start], candidate.text)).collect()
    }
}

fn headings(shown: &str) -> Vec<&str> {
    shown.lines().filter_map(|line| line.strip_prefix("┌ ")).collect()
}

#[test]
fn the_welcome_can_be_followed() {
    let mut table = Table::new();
    let steps: Vec<_> =
        WELCOME.lines().filter_map(|line| line.strip_prefix("  `")?.strip_suffix('`')).collect();
    table.play(&["/in elsewhere"]);
    let shown = table.play(&steps.join("\n").replace("Practice", "Another").lines().collect::<Vec<_>>());
    assert_eq!(headings(&shown), ["Everyone in #elsewhere"]);
    assert!(shown.contains("[1] "), "{shown}");
}

#[test]
fn every_message_says_who_sees_it() {
    let mut table = Table::new();
    assert_eq!(headings(&table.play(&["/gm xp Ann Vey 100"])), ["Only gm", "A DM to ann"]);
    assert_eq!(headings(&table.play(&["/gm fate award Ann Vey"])), ["Only gm"]);
    assert_eq!(headings(&table.play(&["roll d6"])), ["The table"]);
    assert!(table.session.runtime.block_on(table.session.app.unsent()).unwrap().is_empty());
}

#[test]
fn threads_and_direct_messages_are_places() {
    let mut table = Table::new();
    let shown = table.play(&["/as Ann", "/in table/cellar", "/check WS"]);
    assert_eq!(table.prompt(), "ann #table/cellar> ");
    assert_eq!(headings(&shown), ["Everyone in #table/cellar"]);
    assert!(shown.contains("Ann Vey"), "{shown}");
    let shown = table.play(&["/as gm", "/in DM", "/gm xp Ann Vey 5 tell:table"]);
    assert_eq!(table.prompt(), "gm (DM)> ");
    assert_eq!(headings(&shown), ["A DM to gm", "The table"]);
}

#[test]
fn each_member_keeps_their_own_numbers() {
    let mut table = Table::new();
    table.play(&["/as bob", "/character create Bob", "/as cat", "/character create Cat", "/sheet Nobody"]);
    assert!(table.play(&["/as bob"]).contains("│ Bob\n"));
    let shown = table.play(&["1"]);
    assert_eq!(headings(&shown), ["The table, updated"]);
    assert!(shown.contains("│ Bob\n"), "{shown}");
    assert!(table.play(&["/earlier"]).contains("│ Cat\n"));
    assert_eq!(headings(&table.play(&["1"])), ["Only bob"]);
}

#[test]
fn a_private_message_is_out_of_other_members_reach() {
    let mut table = Table::new();
    table.play(&["/gm fate award Ann Vey reason:a secret", "/gm party", "/as ann"]);
    for line in ["", "/earlier", "/earlier", "/earlier", ""] {
        assert!(!table.play(&[line]).contains("Only gm"));
    }
}

#[test]
fn the_start_of_a_label_wins_over_a_command_without_its_slash() {
    let mut table = Table::new();
    assert_eq!(
        headings(&table.play(&["/as bob", "/character create Bob", "roll the rest"])),
        ["The table, updated"]
    );
}

#[test]
fn a_number_too_many_presses_nothing_older() {
    let mut table = Table::new();
    table.play(&["roll d6", "/character create Doomed", "discard", "discard"]);
    assert!(table.play(&["1"]).starts_with("There is nothing to choose"));
}

#[test]
fn a_panel_is_shown_again_when_a_letter_rewrites_it() {
    let mut table = Table::new();
    let shown = table.play(&["/initiative start", "/initiative add Cultist dice:1d20"]);
    assert!(headings(&shown).contains(&"The table, updated") && shown.contains("Cultist"), "{shown}");
    assert!(table.play(&["/as ann", "join"]).contains("Ann Vey"));
}

#[test]
fn a_form_is_prefilled_and_can_be_kept_changed_or_closed() {
    let mut table = Table::new();
    table.play(&["/as ann", "/character edit"]);
    assert_eq!(table.session.prompt().unwrap().prefill.as_deref(), Some("Ann Vey"));
    assert!(table.play(&["Somebody Else", "/sheet"]).starts_with("The form was closed"));

    table.play(&["/character edit", "", "Tall\\nand grim"]);
    while table.session.filling.is_some() {
        table.play(&[""]);
    }
    let markdown = table.play(&["/character export format:markdown"]);
    let name = markdown.lines().find_map(|line| line.strip_prefix("│ Saved as ")).unwrap();
    let sheet = std::fs::read_to_string(table.folder.path().join(name)).unwrap();
    assert!(sheet.contains("Ann Vey") && sheet.contains("  and grim"), "{sheet}");
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let mut table = Table::new();
    for line in ["/as e\x1b[2Jve", "/roll d6 # \x1b]0;hi\x07", "/\x1b[2J", "/character create \u{9b}2J"] {
        let shown = table.play(&[line]) + &table.prompt();
        assert!(shown.chars().all(|letter| letter == '\n' || !letter.is_control()), "{shown:?}");
    }
}

#[test]
fn tab_completes_commands_options_and_values() {
    let table = Table::new();
    for (line, expected) in [
        ("/camp", "/campaign "),
        ("qu", "quit "),
        ("/gm fate sp", "/gm fate spend "),
        ("/gm xp ch", "/gm xp character:"),
        ("/gm xp character:an", "/gm xp character:Ann Vey "),
        ("/gm xp Ann ", "/gm xp Ann Vey "),
        ("/gm xp character:Ann Vey am", "/gm xp character:Ann Vey amount:"),
        ("/roll d6 visibility:b", "/roll d6 visibility:blind "),
        ("/campaign add-gm member:a", "/campaign add-gm member:ann "),
        ("/as a", "/as ann"),
    ] {
        assert_eq!(table.tab(line), [expected], "{line}");
    }
}

#[test]
fn tab_leaves_seeded_dice_alone() {
    let (mut one, mut other) = (Table::new(), Table::new());
    assert!(!one.tab("/sheet character:").is_empty());
    assert_eq!(one.play(&["roll 10d100"]), other.play(&["roll 10d100"]));
}

#[test]
fn quitting_ends_the_prompts() {
    let mut table = Table::new();
    table.play(&["/quit"]);
    assert_eq!(table.session.prompt(), None);
}
