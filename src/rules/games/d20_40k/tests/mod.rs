//! The game is tested as the rest of the bot sees it, through [`Game`] and [`Sheet`].

mod bulk;
mod creation;
mod data;
mod editing;
mod play;
mod worked;

use std::sync::Arc;

use super::SYSTEM;
use crate::dice::{Names, Scripted};
use crate::rules::procedure::rehearsal::{self, DEFAULT};
use crate::rules::procedure::{Question, Shape, Step, Stop, Transcript};
use crate::rules::{Body, Created, Game, Method, Options, Setting, Sheet, SheetContext, TrackId};

/// A campaign's rules and settings.
struct Table {
    game: Arc<dyn Game>,
    options: Options,
}

impl Table {
    fn new() -> Self {
        Self { game: SYSTEM.built_in().unwrap(), options: Options::default() }
    }

    fn with(mut self, setting: &Setting, value: &str) -> Self {
        self.options.set(setting, value).unwrap();
        self
    }

    fn amended(patch: &str) -> Self {
        Self { game: rehearsal::amended(&SYSTEM, patch), options: Options::default() }
    }

    fn creation(&self, method: Method) -> impl Fn(&mut Transcript) -> Step<Created> {
        rehearsal::creation(&*self.game, &self.options, method)
    }

    /// Where a creation stops after these answers.
    fn stop(&self, method: Method, answers: &[&str], faces: &[u32]) -> Stop {
        let dice = &mut Scripted::new(faces.to_vec());
        rehearsal::script(answers, dice, self.creation(method)).outcome.unwrap_err()
    }

    fn question(&self, method: Method, answers: &[&str], faces: &[u32]) -> Question {
        waiting(self.stop(method, answers, faces))
    }

    /// A paper character with no background, from its race, scores, classes, `ranks|feats|talents` and gear.
    fn paper(&self, [race, scores, classes, training, gear]: [&str; 5]) -> Created {
        let answers = [race, scores, classes, training, &format!("|||{gear}"), DEFAULT];
        rehearsal::play(&answers, &[], self.creation(Method::Entered)).0
    }

    fn open<'a>(&'a self, created: &'a Created) -> Box<dyn Sheet + 'a> {
        self.game.load(&created.sheet, SheetContext::new(&self.options, &created.gear)).unwrap()
    }
}

fn waiting(stop: Stop) -> Question {
    match stop {
        Stop::Waiting(question) => *question,
        stop => panic!("no question at {stop:?}"),
    }
}

fn offered(question: &Question) -> Vec<&str> {
    let Shape::Pick { options, .. } = &question.shape else { panic!("not a pick: {question:?}") };
    options.iter().map(|option| option.name.as_str()).collect()
}

fn balance(created: &Created, account: TrackId) -> i64 {
    created.postings.iter().filter(|posting| posting.track == account).map(|posting| posting.amount).sum()
}

#[track_caller]
fn assert_values(sheet: &dyn Sheet, expected: &[(&str, i64)]) {
    let values = sheet.values();
    let found: Vec<_> = expected.iter().map(|&(name, _)| (name, values.value(name).unwrap())).collect();
    assert_eq!(found, expected);
}

/// The sheet's facts and lists, one a line.
fn shown(sheet: &dyn Sheet) -> Vec<String> {
    let lines = |body| match body {
        Body::Facts(facts) => facts.iter().map(|(name, value)| format!("{name}: {value}")).collect(),
        Body::List(items) => items,
        Body::Grid(rows) => rows.iter().map(|row| row.join(" ")).collect(),
    };
    sheet.layout().into_iter().flat_map(|section| lines(section.body)).collect()
}

#[track_caller]
fn assert_shows(sheet: &dyn Sheet, expected: &[&str]) {
    let shown = shown(sheet);
    for line in expected {
        assert!(shown.iter().any(|shown| shown == line), "no {line:?} in {shown:#?}");
    }
}

#[test]
fn the_schema_is_current() {
    crate::rules::file::schema::assert_current::<super::rules::Rules>("d20-40k", &["d20-40k"]);
}
