//! The words for a test in any game: its working, and its verdict.

use std::fmt;

use itertools::join;

use super::roll::RESULT;
use crate::dice::Rolled;
use crate::rules::{
    Against, Attempt, Checked, Decider, DiceRoll, Initiative, NamedRoll, Reading, RollUnder, Sum, TableRoll,
    Term, TermValue, Terms, TestOutcome, TestResult, TieRule, Tiebreak,
};
use crate::text::{self, Markdown, md};

/// The most that one feature's text takes beside a roll, and on a line that several rolls share a card with.
const NOTE: usize = 400;
const SHORT_NOTE: usize = 120;

/// What was tested, and what for.
#[derive(Clone, Copy)]
pub struct Heading<'a> {
    pub title: &'a str,
    pub label: &'a str,
}

impl fmt::Display for Heading<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { title, label } = self;
        if label.is_empty() { out.write_str(title) } else { write!(out, "{title} ({label})") }
    }
}

/// The verdict, then the working, then whatever the character's features bring.
pub fn in_full(heading: Heading, checked: &Checked) -> Markdown {
    let Checked { result, notes, .. } = checked;
    let first = md!("{}**{}** · {}\n{}", mark(result), verdict(result), heading.to_string(), working(result));
    let brought = brought(checked).map(Markdown::of);
    let notes = notes.iter().map(|(name, note)| md!("*{}:* {}", name.as_str(), shortened(note, NOTE)));
    Markdown::lines_of([first].into_iter().chain(brought).chain(notes)).shortened(RESULT)
}

/// A result that a fate point has changed, with the number of the roll that it replaces.
pub fn with_fate(result: &Markdown, fate: &str, first: Option<u32>) -> Markdown {
    let first = first.map_or_else(|| "the roll".into(), |number| format!("roll {number}"));
    md!("{}\n1 {} spent on {}.", result, fate, first)
}

/// A result that something done afterwards has changed.
pub fn after_roll(result: &Markdown, sequel: &str, first: Option<u32>) -> Markdown {
    md!(
        "{}\n-# {}, after {}.",
        result,
        sequel,
        first.map_or_else(|| "the roll".into(), |number| format!("roll {number}"))
    )
}

/// What a test did to a track.
pub fn paid(terms: &Terms, amount: i64, now: &Reading) -> String {
    format!("{} {}: {}", now.counter.name, super::track::signed(amount), super::track::show(terms, now))
}

pub fn not_paid(track: &str, amount: i64) -> String {
    format!("{track} {} is not applied, as the roll is hidden.", super::track::signed(amount))
}

/// A result, and then what came of it.
pub fn followed_by(result: &Markdown, lines: &[String]) -> Markdown {
    let more = Markdown::lines_of(lines.iter().map(Markdown::of)).shortened(SHORT_NOTE * 2);
    if lines.is_empty() { result.clone() } else { md!("{}\n{}", result, more) }
}

pub fn marked(stat: &str) -> String {
    format!("{stat} gains an experience check.")
}

pub fn table_summary(roll: &TableRoll) -> String {
    format!("{}: {}", roll.table, shortened(&roll.result, SHORT_NOTE))
}

/// The row first, then the dice.
pub fn table_roll(roll: &TableRoll) -> Markdown {
    let added = (roll.added != 0)
        .then(|| format!(" {} {}", if roll.added < 0 { '−' } else { '+' }, roll.added.unsigned_abs()));
    let working = text::shorten(&roll.rolled.plain(), NOTE).into_owned();
    let total = roll.rolled.total() + roll.added;
    let total = (added.is_some() || !working.ends_with(&format!("({total})"))).then(|| format!(" = {total}"));
    md!("**{}** · {}\n{}{}{}", shortened(&roll.result, NOTE), roll.table, working, added, total)
}

pub fn summary(heading: Heading, result: &TestResult) -> String {
    format!("{}: {}{}", heading.title, verdict(result), Heading { title: "", ..heading })
}

fn shortened(note: &str, most: usize) -> String {
    text::shorten(&text::one_line(note), most).into()
}

/// `4 rounds, on d6 (4)`, for each roll that a success brought.
fn brought(checked: &Checked) -> impl Iterator<Item = String> {
    let noted = checked.result.aftermath.iter().flat_map(|aftermath| &aftermath.notes);
    let rolled =
        checked.rolls.iter().map(|(roll, counts)| format!("{} {counts}, on {}", roll.total(), dice(roll)));
    noted.map(|note| shortened(note, NOTE)).chain(rolled)
}

pub fn on_one_line(checked: &Checked) -> String {
    let Checked { result, notes, .. } = checked;
    let first = [format!("{}{}", mark(result), verdict(result)), working(result)];
    let notes = notes.iter().map(|(name, note)| format!("{name}: {}", shortened(note, SHORT_NOTE)));
    join(first.into_iter().chain(brought(checked)).chain(notes), " · ")
}

/// How it went, without a score or a margin from which one follows.
pub fn in_brief(heading: Heading, opponent: Option<&str>, result: &TestResult) -> String {
    let (success, failure) = if opponent.is_some() { CONTEST } else { TEST };
    let outcome = match &result.outcome {
        TestOutcome::Graded(graded) => graded.name.clone(),
        TestOutcome::Passed(_) => success.into(),
        TestOutcome::Failed(_) => failure.into(),
        TestOutcome::Tied(_) => "A tie".into(),
        TestOutcome::Total { .. } => result.attempt.result().to_string(),
    };
    let against = opponent.map(|name| format!(" against {name}")).unwrap_or_default();
    format!("{}{against}: {}{outcome}{}", heading.title, mark(result), Heading { title: "", ..heading })
}

fn mark(result: &TestResult) -> &'static str {
    result.passed().map_or("", |passed| if passed { "✅ " } else { "❌ " })
}

/// Every term and every die: `WS 52 − 20 off hand = 32, rolled d100 (44)`.
pub fn working(result: &TestResult) -> String {
    let own = attempt(&result.attempt);
    match (&result.attempt, &result.against) {
        (_, Against::Nothing) => own,
        (_, Against::Number { number, name, grade }) => {
            let grade = grade.as_ref().map(|grade| format!(" ({grade})")).unwrap_or_default();
            format!("{own} against {}{grade}", format!("{name} {number}").trim_start())
        }
        // Each side passes or fails in its own right.
        (Attempt::Under(ours), Against::Opponent { name, attempt: other @ Attempt::Under(theirs) }) => {
            format!("{own}: {}. {name}'s {}: {}", own_verdict(ours), attempt(other), own_verdict(theirs))
        }
        (_, Against::Opponent { name, attempt: other }) => {
            format!("{own} against {name}'s {}", attempt(other))
        }
    }
}

/// `Failure by 12, matched (doubles)`, or just the total when there was nothing to beat.
pub fn verdict(result: &TestResult) -> String {
    let is_contest = matches!(result.against, Against::Opponent { .. });
    let words = match (is_contest, &result.attack) {
        (true, _) => CONTEST,
        (false, Some(_)) => ATTACK,
        (false, None) => TEST,
    };
    let outcome = match &result.outcome {
        TestOutcome::Total { enough_for: None } => result.attempt.result().to_string(),
        TestOutcome::Total { enough_for: Some(grade) } => {
            format!("{}, enough for {grade}", result.attempt.result())
        }
        TestOutcome::Graded(graded) if graded.says.is_empty() => graded.name.clone(),
        TestOutcome::Graded(graded) => format!("{}: {}", graded.name, shortened(&graded.says, NOTE)),
        TestOutcome::Passed(by) => decided(words, true, *by),
        TestOutcome::Failed(by) => decided(words, false, *by),
        TestOutcome::Tied(TieRule::Stands) => "A tie".into(),
        TestOutcome::Tied(TieRule::Uncertain) => "A tie: uncertain".into(),
        TestOutcome::Tied(TieRule::HalfDamage) => "A tie: half damage".into(),
        TestOutcome::Tied(TieRule::RollAgain) => "A tie: roll again".into(),
        TestOutcome::Tied(TieRule::AnotherDie(sides)) => {
            format!("A tie, unless the GM has both add another d{sides}")
        }
    };
    let matched =
        if let (Attempt::Under(under), false) = (&result.attempt, is_contest) { matched(under) } else { "" };
    let damage = result
        .attack
        .as_ref()
        .and_then(|attack| attack.damage.as_ref())
        .filter(|_| result.passed() != Some(false));
    format!("{outcome}{matched}{}", damage.map(|damage| format!(". Damage {damage}")).unwrap_or_default())
}

pub fn initiative(Initiative { sum, tiebreak }: &Initiative) -> String {
    match tiebreak {
        Tiebreak::Score(_) => terms(sum),
        Tiebreak::Roll(roll) => format!("{}, {} for ties", terms(sum), dice(roll)),
    }
}

/// What passing and failing are called.
type Words = (&'static str, &'static str);

const TEST: Words = ("Success", "Failure");
const ATTACK: Words = ("Hit", "Miss");
const CONTEST: Words = ("Wins", "Loses");

fn decided(words: Words, passed: bool, by: Decider) -> String {
    let word = if passed { words.0 } else { words.1 };
    match by {
        Decider::Margin(0) => format!("{word}, exactly"),
        Decider::Margin(margin) => format!("{word} by {margin}"),
        Decider::Natural(face) if passed && words == ATTACK => {
            format!("{word}: a natural {face}, which threatens a critical")
        }
        Decider::Natural(face) => format!("{word}: a natural {face}"),
        Decider::Double(face) => format!("{word} on a double {face}"),
        Decider::OpponentsDouble(face) => format!("{word} against a double {face}"),
        Decider::Critical if words == CONTEST => format!("{word} outright"),
        Decider::Critical => if passed { "Critical success" } else { "Fumble" }.into(),
        Decider::Automatic => "Automatic success".into(),
        Decider::Modifiers => format!("{word} the tie, on modifiers"),
        Decider::Equalled => format!("{word}: the total had to be beaten"),
    }
}

fn own_verdict(under: &RollUnder) -> String {
    let margin = under.margin();
    decided(TEST, margin >= 0, Decider::Margin(margin.unsigned_abs())) + matched(under)
}

fn matched(under: &RollUnder) -> &'static str {
    if under.is_matched { ", matched (doubles)" } else { "" }
}

pub fn attempt(attempt: &Attempt) -> String {
    match attempt {
        Attempt::Over(sum) => totalled(sum),
        Attempt::Named(roll) => named(roll),
        Attempt::Under(RollUnder { target, roll, is_strict, .. }) => {
            let is_several = matches!(roll, DiceRoll::All { faces, .. } if faces.len() > 1);
            let total = if is_several { format!(" = {}", roll.total()) } else { String::new() };
            let rule = if *is_strict { ", which must be less" } else { "" };
            format!("{}, rolled {}{total}{rule}", totalled(target), dice(roll))
        }
    }
}

/// `Spot 55 (Difficult), chance 28, rolled 1d100 (44)`.
fn named(NamedRoll { score, steps, rolls, total }: &NamedRoll) -> String {
    let steps = steps.iter().map(|(name, value)| format!("{name} {value}"));
    let rolled = join(rolls.iter().map(Rolled::plain), " and ");
    let rolled = match &rolls[..] {
        [] => None,
        [only] if only.total() == *total && rolled.ends_with(&format!("({total})")) => {
            Some(format!("rolled {rolled}"))
        }
        [only] if only.total() == *total => Some(format!("rolled {rolled} = {total}")),
        _ => Some(format!("rolled {rolled}, for {total}")),
    };
    join([totalled(score)].into_iter().chain(steps).chain(rolled), ", ")
}

pub fn totalled(sum: &Sum) -> String {
    let counted = sum.terms.iter().filter(|term| !matches!(term.value, TermValue::Nothing));
    if counted.count() > 1 { format!("{} = {}", terms(sum), sum.total()) } else { terms(sum) }
}

fn terms(sum: &Sum) -> String {
    let term = |(place, Term { value, source }): (usize, &Term)| {
        let words = match (place, value) {
            (0, TermValue::Number(score)) => format!("{source} {score}"),
            (0, TermValue::Dice(roll)) => dice(roll),
            (_, TermValue::Number(amount)) => {
                format!("{} {} {source}", if *amount < 0 { '−' } else { '+' }, amount.unsigned_abs())
            }
            (_, TermValue::Dice(roll)) => format!("+ {} {source}", dice(roll)),
            (_, TermValue::Nothing) => format!("({source})"),
        };
        words.trim_end().to_owned()
    };
    join(sum.terms.iter().enumerate().map(term), " ")
}

pub fn dice(roll: &DiceRoll) -> String {
    let (keep, sides, faces) = match roll {
        DiceRoll::All { sides, faces } => ("", sides, faces),
        DiceRoll::Best { sides, faces } => ("best of ", sides, faces),
        DiceRoll::Formula(rolled) => return rolled.plain(),
    };
    match &faces[..] {
        [] => "no dice".into(),
        [face] => format!("d{sides} ({face})"),
        _ => format!("{keep}{}d{sides} ({})", faces.len(), join(faces, ", ")),
    }
}
