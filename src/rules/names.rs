//! Names for characters that were given none.

use super::engine::any_of;
use crate::dice::Dice;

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
