//! What to offer a member who may be typing a game roll.

use itertools::Itertools;

use super::{EXTRA, GameRoll, game_rolls};
use crate::dice::{Formula, Input, Names, Throw};
use crate::limits::discord::CHOICES;
use crate::text;

/// Rolls to offer for `typed`: the same with one more input if it is a game roll, and then the examples of game rolls
/// with a name like it.
pub fn game_suggestions(typed: &str, names: &dyn Names) -> Vec<String> {
    let typed = typed.trim_start();
    let is_die = matches!(typed.as_bytes(), [b'd' | b'D', b'0'..=b'9' | b'%', ..]);
    if is_die || typed.starts_with(|first: char| !first.is_alphabetic()) || typed.contains(['#', ';']) {
        return Vec::new();
    }
    let examples =
        alike(typed.trim_end()).into_iter().map(|roll| format!("{} # {}", roll.example, roll.title));
    // A macro or a sheet value may hide a roll's name.
    let is_game = |text: &String| game_in(text, names).is_some();
    more_inputs(typed, names).into_iter().chain(examples).filter(is_game).take(CHOICES).collect()
}

fn game_in(typed: &str, names: &dyn Names) -> Option<&'static GameRoll> {
    Some(Throw::parse(typed, names).ok()?.rolls.first()?.expr.as_game()?.roll)
}

/// The rolls with a name that starts as `typed` does, and then those that mention it.
fn alike(typed: &str) -> Vec<&'static GameRoll> {
    let key = text::unaccented(&typed.replace('-', " "));
    let starts = |name: &String| name.replace('-', " ").starts_with(&key);
    let by_name = game_rolls().iter().filter(|roll| starts(&roll.name) || roll.also.iter().any(starts));
    let (word, is_word) = (format!(" {key}"), key.len() > 2);
    let mentions = |text: &str| text::unaccented(&format!(". {text}")).contains(&word);
    // Games are named with capitals, which tells them from the other words about a roll.
    let names_it = |about: &str| is_word && about.contains(&format!(" {}", text::capitalised(&key)));
    let by_text = game_rolls().iter().filter(|roll| mentions(&roll.title) || names_it(&roll.about));
    by_name.chain(by_text).unique_by(|roll| &roll.name).collect()
}

/// `typed` with its last word completed to each input that it can still take, or with one added.
fn more_inputs(typed: &str, names: &dyn Names) -> Vec<String> {
    let before = typed.trim_end_matches(|letter: char| letter.is_alphabetic() || letter == '-');
    let mut offers = Vec::new();
    for (start, word) in [typed.split_at(before.len()), (typed, "")].into_iter().dedup() {
        let Some(roll) = game_in(start, names) else { continue };
        let inputs = roll.test.inputs.iter().filter(|(name, _)| *name != EXTRA);
        let each = inputs.flat_map(|(name, input)| ways_to_give(name, input));
        let fitting = each.filter(|way| way.starts_with(&word.to_lowercase()));
        offers.extend(fitting.map(|way| format!("{} {way}", start.trim_end())));
    }
    offers
}

fn ways_to_give(name: &str, input: &Input) -> Vec<String> {
    if !input.words.is_empty() {
        return input.words.keys().cloned().collect();
    }
    let usual = input.default.as_ref().and_then(Formula::as_number).filter(|usual| *usual > 0);
    let sample = input.alone.or(usual).unwrap_or_else(|| input.least.unwrap_or(0).max(1));
    vec![if input.signed { "+1".into() } else { input.stating(name, sample) }]
}
