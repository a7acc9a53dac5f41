//! Dice Maiden's short names for game rolls, none of which may be taken for a label.
//!
//! They are listed again here so that a roll with a label needn't load the game rolls.

use super::cursor::{Cursor, is_among};

/// Those that are no word of English, and so count with or without numbers, as in `cpr` and `vtm7h2`.
const SHORT: [&str; 25] = [
    "bnw", "cod", "codr", "cpd", "cpr", "tbe", "wfrp", "dheart", "dheartgm", "dndstats", "ess", "essd",
    "fitd", "gb", "gbs", "hsh", "hsk", "hsn", "mnm", "tdh", "vtm", "wng", "wod", "wwc", "yz",
];
/// Those that are a game's roll only with a number, as in `sw8` and `3wh4`.
const NUMBERED: [&str; 18] = [
    "alien", "aliens", "cd", "conan", "dd", "dp", "ed", "ex", "lf", "ms", "ol", "sil", "snm", "sp", "sr",
    "sw", "wh", "ww",
];
/// Those that can be a whole roll, and could as well be a word in a label.
const ALONE: [&str; 11] = ["a5e", "cd", "conan", "cs", "dh", "dp", "mm", "ms", "sil", "wit", "d6s"];
/// Words that make a game's roll of dice with so many sides, when they are all that follows them.
const AFTER_DICE: [(&str, u32); 7] =
    [("alien", 6), ("c", 10), ("fudge", 3), ("mm", 6), ("plot", 6), ("wit", 10), ("ww", 6)];

/// Whether `word` is a game's roll wherever it stands.
pub fn is_game(word: &str) -> bool {
    let mut cursor = Cursor::new(word);
    let counted = cursor.number().is_some();
    let stem = cursor.take_while(char::is_alphabetic);
    is_among(stem, &SHORT) || ((counted || cursor.number().is_some()) && is_among(stem, &NUMBERED))
}

/// Whether `word` is a game's roll when it stands where a value is due.
pub fn is_game_alone(word: &str) -> bool {
    // The D6 System and D6 Legend are spelt like dice: `d6s4`, `8d6l`.
    let uncounted = word.trim_start_matches(|digit: char| digit.is_ascii_digit());
    is_game(word)
        || is_among(uncounted, &["d6l"])
        || is_among(word.trim_end_matches(|digit: char| digit.is_ascii_digit()), &ALONE)
}

/// Whether `word` makes a game's roll when it is the only word after dice with so many sides.
pub fn is_game_after(word: &str, sides: u32) -> bool {
    AFTER_DICE.iter().any(|(name, wanted)| sides == *wanted && word.eq_ignore_ascii_case(name))
}
