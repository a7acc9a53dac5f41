//! Names for characters that were given none.

use super::procedure::any_of;
use crate::dice::Dice;
use crate::refusal::{Refusal, refuse};
use crate::{limits, text};

const GIVEN_START: [&str; 24] = [
    "Al", "Bren", "Cas", "Dar", "Ed", "Fen", "Gal", "Hal", "Is", "Jor", "Kes", "Lor", "Mar", "Nev", "Or",
    "Per", "Quil", "Ros", "Sev", "Tam", "Ul", "Ver", "Wil", "Yor",
];
const GIVEN_END: [&str; 12] = ["a", "an", "ek", "en", "ia", "ic", "in", "is", "o", "ric", "us", "wyn"];
const FAMILY_START: [&str; 20] = [
    "Ash", "Bel", "Cor", "Dray", "Esk", "Fal", "Grim", "Harl", "Kal", "Lock", "Mor", "Nar", "Ost", "Pell",
    "Rav", "Stal", "Thorn", "Vas", "Wex", "Zel",
];
const FAMILY_END: [&str; 10] = ["den", "ford", "gar", "holt", "ley", "mar", "nov", "rick", "sen", "ward"];

pub fn invent_name(dice: &mut dyn Dice) -> String {
    let parts: [&[&str]; 5] = [&GIVEN_START, &GIVEN_END, &[" "], &FAMILY_START, &FAMILY_END];
    parts.into_iter().filter_map(|syllables| any_of(dice, syllables).copied()).collect()
}

pub const PARTY: &str = "party";

pub const NPC_MARK: &str = "(NPC)";

/// Tidies a name, or refuses one that no character may have.
pub fn legal_name(typed: &str) -> Result<String, Refusal> {
    let name = text::one_line(typed);
    let key = text::fold(&name);
    if !key.chars().any(|letter| letter.is_alphanumeric() || u32::from(letter) > 0x2100)
        || name.chars().count() > limits::NAME
    {
        refuse!("A name needs a letter, and can have up to {} characters.", limits::NAME);
    }
    if key == PARTY || key.ends_with(&text::fold(NPC_MARK)) {
        refuse!("Commands use \"{PARTY}\" and \"{NPC_MARK}\" for themselves. Pick another name.");
    }
    Ok(name)
}
