//! What the tests share: the built-in rules, scripted creations, and a character with a ledger.

mod advancement;
mod age;
mod bulk;
mod creation;
mod data;
mod house_rules;
mod other_methods;
mod sheet;

use std::sync::{Arc, LazyLock};

use itertools::join;

use super::SYSTEM;
use super::character::Character;
use super::rules::Rules;
use super::stats::Stat;
use crate::dice::Scripted;
use crate::rules::procedure::rehearsal::{play, script};
use crate::rules::procedure::{Question, Shape, Step, Stop, Transcript, rehearsal};
use crate::rules::{
    Created, FateMode, Game, Gear, Method, Offer, Options, OwnerBalances, Posting, SavedSheet, Setting,
    Sheet, SheetChange, SheetContext, Start, TrackId,
};
use crate::text;

static RULES: LazyLock<Arc<Rules>> = LazyLock::new(|| rehearsal::as_written(&SYSTEM));

/// Nine pairs of D10s that leave every characteristic at its base.
const AVERAGE: [u32; 18] = [5, 6, 5, 6, 5, 6, 5, 6, 5, 6, 5, 6, 5, 6, 5, 6, 5, 6];

/// The face that gives this result on a class's table.
fn face(class: &str, result: &str) -> u32 {
    let table = RULES.classes.get(class).unwrap().entry.table.as_ref().unwrap();
    table.rows.iter().find(|row| row.result == result).unwrap().span.low.try_into().unwrap()
}

#[derive(Clone)]
struct Campaign {
    game: Arc<dyn Game>,
    options: Options,
    method: Method,
    fate: FateMode,
}

fn campaign() -> Campaign {
    let game = SYSTEM.built_in().unwrap_or_else(|problems| panic!("{}", join(problems, "\n")));
    Campaign { game, options: Options::default(), method: Method::Rolled, fate: FateMode::Open }
}

impl Campaign {
    fn with(mut self, setting: &Setting) -> Self {
        self.options.set(setting, "on").unwrap();
        self
    }

    fn by(self, method: Method) -> Self {
        Self { method, ..self }
    }

    fn amended(self, patch: &str) -> Self {
        Self { game: rehearsal::amended(&SYSTEM, patch), ..self }
    }

    fn create(&self, t: &mut Transcript) -> Step<Created> {
        self.game.create(t, &Start { method: self.method, options: &self.options, fate: self.fate })
    }

    /// A creation that finishes, and its log.
    fn play(&self, answers: &[&str], faces: &[&[u32]]) -> (Hero, String) {
        let (created, log) = play(answers, &faces.concat(), |t| self.create(t));
        (self.adopt(created), log)
    }

    /// A creation that stops at a question, and its log.
    fn until(&self, answers: &[&str], faces: &[&[u32]]) -> (Question, String) {
        waiting(answers, &faces.concat(), |t| self.create(t))
    }

    fn adopt(&self, created: Created) -> Hero {
        let Created { sheet, gear, postings, needs_approval } = created;
        Hero { campaign: self.clone(), saved: sheet, gear, ledger: postings, needs_approval }
    }

    /// An average human in this career, with no abilities, advances, gear or XP.
    fn novice(&self, career: &str) -> Hero {
        let characteristics = vec![50; 9].into();
        let mut sheet =
            Character { species: "Human".into(), age: 20, characteristics, ..Character::default() };
        sheet.take_up(RULES.careers.get(career).unwrap());
        let sheet = SavedSheet::of(&sheet).unwrap();
        self.adopt(Created { sheet, gear: Gear::default(), postings: Vec::new(), needs_approval: false })
    }
}

fn waiting<T>(
    answers: &[&str],
    faces: &[u32],
    procedure: impl Fn(&mut Transcript) -> Step<T>,
) -> (Question, String) {
    let mut dice = Scripted::new(faces.to_vec());
    let progress = script(answers, &mut dice, procedure);
    let log = join(&progress.log, "\n");
    assert!(dice.is_spent(), "the faces don't match the dice rolled:\n{log}");
    match progress.outcome {
        Err(Stop::Waiting(question)) => (*question, log),
        other => panic!("nothing is asked: {:?}\n{log}", other.err()),
    }
}

fn offered(question: &Question) -> Vec<&str> {
    let Shape::Pick { options, .. } = &question.shape else { panic!("{question:?} is not a pick") };
    options.iter().map(|option| option.name.as_str()).collect()
}

#[track_caller]
fn assert_has(log: &str, words: &str) {
    assert!(log.contains(words), "no \"{words}\" in:\n{log}");
}

#[derive(Clone)]
struct Hero {
    campaign: Campaign,
    saved: SavedSheet,
    gear: Gear,
    ledger: Vec<Posting>,
    needs_approval: bool,
}

impl Hero {
    fn sheet(&self) -> Character {
        self.saved.read().unwrap()
    }

    fn score(&self, stat: Stat) -> i64 {
        self.sheet().characteristics[stat]
    }

    fn carried(&self) -> String {
        join(self.gear.items(), ", ")
    }

    fn open(&self) -> Box<dyn Sheet + '_> {
        self.campaign.game.load(&self.saved, SheetContext::new(&self.campaign.options, &self.gear)).unwrap()
    }

    fn balances(&self) -> OwnerBalances {
        let amounts =
            |account| self.ledger.iter().filter(move |one| one.track == account).map(|one| one.amount);
        OwnerBalances {
            xp: amounts(TrackId::Xp).sum(),
            money: amounts(TrackId::Money).sum(),
            fate: amounts(TrackId::Fate).sum(),
            awards: amounts(TrackId::Xp).filter(|amount| *amount > 0).map(i64::signum).sum(),
        }
    }

    fn awarded(mut self, xp: i64) -> Self {
        self.ledger.push(Posting::new(TrackId::Xp, xp, "An evening"));
        self
    }

    fn set(self, field: &str, value: &str) -> Self {
        let mut sheet = self.open();
        sheet.set(field, value).unwrap();
        let saved = sheet.save().unwrap();
        drop(sheet);
        Self { saved, ..self }
    }

    fn offer(&self, id: &str) -> Option<Offer> {
        self.open().offers(&self.balances()).into_iter().find(|offer| offer.id == id)
    }

    fn blocked(&self, id: &str) -> Option<String> {
        self.offer(id).unwrap_or_else(|| panic!("{id} is not on offer")).blocked
    }

    fn take(&self, t: &mut Transcript, id: &str) -> Step<(SheetChange, SavedSheet)> {
        let mut sheet = self.open();
        let change = sheet.advance(t, id, &self.balances())?;
        Ok((change, sheet.save()?))
    }

    /// Takes an offer to its end, and returns what is announced.
    fn advance(&mut self, id: &str, answers: &[&str], faces: &[u32]) -> String {
        let ((change, saved), _) = play(answers, faces, |t| self.take(t, id));
        self.apply(change, saved)
    }

    fn enforce(&mut self, career: &str) -> String {
        let mut sheet = self.open();
        let (change, saved) = (sheet.enforce_career(career).unwrap(), sheet.save().unwrap());
        drop(sheet);
        self.apply(change, saved)
    }

    fn apply(&mut self, change: SheetChange, saved: SavedSheet) -> String {
        self.saved = saved;
        self.ledger.extend(change.postings);
        for item in change.gear {
            self.gear.add(item).unwrap();
        }
        change.summary
    }
}

/// The book's sample character.
fn velspere() -> (Hero, String) {
    let details = "Male|6'|Low Imperial Gothic|Imperial Conservative";
    campaign().play(
        &[
            "Human",
            "Male",
            "Scholar",
            "Stubber",
            "23",
            "Willpower",
            "Right",
            "Add details",
            details,
            "Finish",
        ],
        &[
            &[6, 7, 4, 5, 7, 6, 5, 6, 7, 7, 6, 6, 4, 8, 5, 5, 8, 7],
            &[face("Scholar", "Inquisition – Explicator")],
            &[30, 80],
            &[1, 53],
            &[6],
            &[7, 7, 7, 7, 7, 6],
            &[1],
        ],
    )
}

#[test]
fn the_schema_is_current() {
    crate::rules::file::schema::assert_current::<super::rules::Rules>("imperium", &["imperium"]);
}
