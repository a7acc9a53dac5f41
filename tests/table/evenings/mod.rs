//! A whole evening of each game, compared word for word with its transcript in `tests/fixtures/evenings`.
//!
//! Ann copies Anya from paper, so that her figures owe nothing to the dice. Bob's character, the NPC and most
//! reasons are full of Markdown, so that the transcripts show how each message escapes it.

mod aif;
mod avatar;
mod custom;
mod d20_40k;
mod imperium;
mod scenes;
mod starters;

use std::cell::RefCell;
use std::collections::HashSet;

use fatekeeper::chat::{ButtonStyle, Suggestion};
use fatekeeper::commands::Stream;

use crate::harness::{Seat, Seen, Table, buttons};

const BORIS: &str = "# Bo*ris* _the_ `Loud` @everyone";
const FOE: &str = "# Gr*im* _one_ `X` @here";
const MARKED: &str = "# a *b* _c_ `d` @everyone";

struct Evening {
    table: Table,
    written: RefCell<String>,
    /// The fields that have been given a value so far.
    corrected: RefCell<HashSet<String>>,
    /// Commands that were refused and should not have been, or the reverse. They are reported together.
    surprises: RefCell<Vec<String>>,
}

impl Evening {
    fn begin(system: &str, fate: &str) -> Self {
        let evening = Self {
            table: Table::new(),
            written: RefCell::default(),
            corrected: RefCell::default(),
            surprises: RefCell::default(),
        };
        evening.scene("The campaign");
        evening
            .gm(&format!("/campaign create name:Hive *Ter_tius* `3` @everyone system:{system} fate:{fate}"));
        evening.ann("/campaign info");
        evening
    }

    fn end(self, name: &str) {
        self.write("");
        let transcript = self.written.take();
        insta::with_settings!({
            snapshot_path => "../../fixtures/evenings",
            prepend_module_to_snapshot => false,
            omit_expression => true,
        }, {
            insta::assert_snapshot!(name, transcript);
        });
        assert_eq!(self.surprises.take(), [""; 0]);
    }

    /// Adds to the transcript, after all that the table has seen so far.
    fn write(&self, text: &str) {
        self.written.borrow_mut().extend([&self.table.transcript(), text]);
    }

    fn scene(&self, title: &str) {
        self.write(&format!("======== {title} ========\n\n"));
    }

    /// Keeps these steps out of the transcript.
    fn unrecorded<T>(&self, steps: impl FnOnce() -> T) -> T {
        self.write("");
        let outcome = steps();
        self.table.clear_transcript();
        outcome
    }

    fn seat(&self, name: &'static str) -> Seat<'_> {
        self.table.seat(name)
    }

    fn expect(&self, name: &'static str, line: &str, refusal: bool) -> Seen {
        let seen = self.seat(name).run(line);
        if seen.text().starts_with("⚠️") != refusal {
            self.surprises.borrow_mut().push(format!("{line}: {}", seen.text()));
        }
        seen
    }

    fn gm(&self, line: &str) -> Seen {
        self.expect("gm", line, false)
    }

    fn ann(&self, line: &str) -> Seen {
        self.expect("ann", line, false)
    }

    fn bob(&self, line: &str) -> Seen {
        self.expect("bob", line, false)
    }

    fn refused(&self, name: &'static str, line: &str) {
        self.expect(name, line, true);
    }

    fn load(&self, faces: &[u32]) {
        self.table.load(Stream::Public, faces);
    }

    /// Anya's check, with these dice.
    fn check(&self, options: &str, faces: &[u32]) -> Seen {
        self.load(faces);
        self.ann(&format!("/check stat:{options}"))
    }

    fn checks(&self, checks: &[(&str, &[u32])]) {
        for (options, faces) in checks {
            self.check(options, faces);
        }
    }

    fn refused_checks(&self, checks: &[&str]) {
        for options in checks {
            self.refused("ann", &format!("/check stat:{options}"));
        }
    }

    /// Rolls each, with a 4 on its one die.
    fn rolls(&self, rolls: &[&str]) {
        for dice in rolls {
            self.load(&[4]);
            self.ann(&format!("/roll dice:{dice}"));
        }
        self.refused("ann", "/roll dice:1d20+Moxie");
    }

    /// Ann changes fields of her own sheet.
    fn edits(&self, edits: &[(&str, &str)]) {
        for (field, value) in edits {
            self.ann(&format!("/character edit field:{field} value:{value}"));
            self.corrected.borrow_mut().insert((*field).into());
        }
    }

    /// The GM changes fields of Anya's sheet.
    fn sets(&self, edits: &[(&str, &str)]) {
        for (field, value) in edits {
            self.gm(&format!("/gm set character:Anya field:{field} value:{value}"));
            self.corrected.borrow_mut().insert((*field).into());
        }
    }

    fn refused_sets(&self, edits: &[(&str, &str)]) {
        for (field, value) in edits {
            self.refused("gm", &format!("/gm set character:Anya field:{field} value:{value}"));
        }
    }

    fn list(&self, heading: &str, rows: &[Suggestion]) {
        self.write(&format!("{heading}\n"));
        for row in rows {
            self.write(&format!("    {}\n", row.label));
        }
        self.write("\n");
    }

    fn complete(&self, name: &'static str, path: &str, option: &str, typed: &str) {
        self.list(
            &format!("{name}> /{path} {option}:{typed}⇥"),
            &self.seat(name).suggestions(path, &[(option, typed)]),
        );
    }

    /// Autocomplete shows 25 rows, so the rest are found by typing each letter.
    fn all_offered(&self, name: &'static str, path: &str, character: &str, option: &str) -> Vec<Suggestion> {
        let typing =
            |typed: &str| self.seat(name).suggestions(path, &[("character", character), (option, typed)]);
        let mut rows = typing("");
        let mut rest: Vec<_> = ('a'..='z').flat_map(|letter| typing(&letter.to_string())).collect();
        rest.retain(|row| rows.iter().all(|first| first.value != row.value));
        rest.sort_by(|a, b| a.value.cmp(&b.value));
        rest.dedup_by(|a, b| a.value == b.value);
        rows.append(&mut rest);
        rows
    }

    fn complete_all(&self, name: &'static str, path: &str, option: &str) {
        let heading = format!("{name}> /{path} {option}:⇥ (after the first 25, in alphabetical order)");
        self.list(&heading, &self.all_offered(name, path, "Anya", option));
    }

    /// Takes every default, and records only the last screen and what it sent.
    fn defaults(&self, name: &'static str, first: impl FnOnce() -> Seen) {
        self.write("");
        let (_, presses) = self.seat(name).accept_defaults(first());
        let all = self.table.transcript();
        let last = all.rfind(&format!("\n{name}> ")).map_or(0, |start| start + 1);
        self.write(&format!("({name} takes {presses} defaults)\n{}", &all[last..]));
    }

    /// Ann copies Anya from paper. Questions that have no answer here, by title, get their default.
    fn enter(&self, answers: &[(&str, &[&str])]) {
        let mut seen = self.ann("/character create name:Anya method:enter");
        for _ in 0..30 {
            let (text, message) = (seen.text(), seen.message());
            if text.contains("[Sheet]") {
                return;
            }
            let seat = self.seat(if text.contains("For a GM") { "gm" } else { "ann" });
            let answer = answers.iter().find(|(title, _)| text.contains(&format!("▶ {title}\n")));
            let form = ["Type it", "Search"].into_iter().find(|label| text.contains(&format!("[{label}]")));
            seen = match (answer, form) {
                (Some((_, values)), Some(label)) => {
                    seat.submit(self.unrecorded(|| seat.press(message, label)).form(), values)
                }
                (Some((_, values)), None) => seat.press(message, values[0]),
                (None, _) => {
                    let main = buttons(message).find(|button| button.style == ButtonStyle::Main);
                    seat.press(message, main.map_or("Approve", |button| &button.label))
                }
            };
            assert!(!seen.text().contains("⚠️"), "{}", seen.text());
        }
        panic!("the paper is never copied: {}", seen.text());
    }

    /// Anya takes the offer with these words, and then every default.
    fn advance(&self, offer: &str) {
        let offers = self.ann("/advance");
        self.defaults("ann", || self.seat("ann").press(offers.message(), offer));
    }

    fn undo(&self) {
        self.seat("gm").undo_latest();
    }

    /// The GM opens the inbox's item of this kind, and presses a button on it.
    fn settle(&self, kind: &str, button: &str) {
        let gm = self.seat("gm");
        gm.press(gm.inbox_item(kind).message(), button).done();
    }

    fn adopt(&self, rules: &str) -> Seen {
        self.seat("gm").adopt(rules)
    }

    /// Runs a command, and reads up to three pages of its reply.
    fn read_pages(&self, name: &'static str, line: &str) {
        let mut seen = self.expect(name, line, false);
        for _ in 0..2 {
            if buttons(seen.message()).any(|button| button.label == "Next ▶") {
                seen = self.seat(name).press(seen.message(), "Next");
            }
        }
    }
}

impl Drop for Evening {
    /// An evening that breaks off shows how far it got.
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.write("");
            eprintln!("{}", self.written.borrow());
        }
    }
}
