//! Random text, from well-formed to nonsense, against the invariants.

use proptest::prelude::*;
use proptest::sample::select;

use super::{invariants, one_of, seeded};
use crate::dice::tree::Roll;
use crate::dice::{Style, Throw};

const VALUES: &str = "1d20|4d6|d%|4dF|50d100|(1d4)d6|2d(1d3)|1d1|0d6|{1d6,1d8,3}|(2d6,1d4/2)|max(1d6,2)|abs(4dF)|3|0|1.5|\
    999999999999|WS|Huge|attack|stats|both|ping|sneak|shoot|brutal|{3d6+1}|{2d6+1d8}|[[1d4]]|2w6|3dc|d66";
const MODIFIERS: &str = "|||kh|k3|km2|d1|dh2|k>2|!|!!|!p|xo|e5|x4|r|rr2|ro<3|mi2|ma3|t4|f1|>>3|>3|=2| s|sd| adv|[fire]|\
    r<2|r3|ra6|x2>5|i| adv1|rol1|aro|even|cf1|df1|ds6|sf1|ms3|c5| b|--1|++2|!=3| fire| drop lowest";
const JOINTS: &str = "+|-|*|/|//|%|**|+| - |; |>=| <= ";
const NOISE: &str = "(|)|{|}|[|]|,|#| # | ! | |d|x|9|100#|6 |p |s#|```|@everyone|**|\\|\n|🎲|é|\u{202E}|−|≤|.|dis|floor(|/r |/gr |[[|]]| blind| with |＋|\u{200B}|(aim) ";

fn likely_roll() -> impl Strategy<Value = String> {
    let term = (one_of(JOINTS), one_of(VALUES), one_of(MODIFIERS), one_of(MODIFIERS));
    let terms = prop::collection::vec(term.prop_map(|term| <[&str; 4]>::from(term).concat()), 1..3);
    let label = one_of("||| dex save| # @everyone **`x`** 🎲");
    (one_of("0|0|p 0|3#0|100#0"), terms, label)
        .prop_map(|(start, terms, label)| start.to_owned() + &terms.concat() + label)
}

fn soup() -> impl Strategy<Value = String> {
    let piece = prop_oneof![one_of(VALUES), one_of(MODIFIERS), one_of(JOINTS), one_of(NOISE)];
    (prop::collection::vec(piece, 0..8), select(vec![1, 1, 1, 40, 300]))
        .prop_map(|(pieces, times)| pieces.concat().repeat(times))
}

/// A game roll's name or short form, with inputs that may or may not be its own.
fn likely_game_roll() -> impl Strategy<Value = String> {
    let start = one_of(
        "blades 2|fitd|cthulhu|4cod|2.5hsk|+ms|sw8|wng 4d6|3 3wh4+|mm|2#pbta|p vtm3h1|dndstats|ol5|cs",
    );
    let input = one_of(
        " 3| 0|-1| +WS| Huge| 999999999999|*| bonus| 2e|h2| vs | (1d4)| (S+1)| adv| blind| é|;| # x|!soak|,| attack",
    );
    (start, prop::collection::vec(input, 0..4))
        .prop_map(|(start, inputs)| start.to_owned() + &inputs.concat())
}

/// A formula's words and signs in any order.
fn likely_formula() -> impl Strategy<Value = String> {
    let value = one_of(
        "WS|Huge|2|1d6|(S)d6kh(DEX)|not S|if S then 1|if(S,1d4,2)|lookup(S,3:1,1d4)|tens(Huge)|has(x)|count(S>1)|(",
    );
    let joint = one_of("+|-|/|*| and | or |>=| = | else |)|,");
    let more = prop::collection::vec(
        (joint, value.clone()).prop_map(|(joint, value)| [joint, value].concat()),
        0..4,
    );
    (value, more).prop_map(|(first, more)| first.to_owned() + &more.concat())
}

/// A roll in the pieces that words may come between.
fn pieces() -> impl Strategy<Value = Vec<&'static str>> {
    let term = (
        one_of("1d20|4d6|2d8|d%|3|WS|attack|(1d4+1)|{1d6,1d8}"),
        one_of("|||kh1|r1|r<3|e6|t3|dl1|min2|i1|adv1|drop lowest|>2f1"),
    );
    let joint = one_of("+|+|-|*|/|;");
    let more = prop::collection::vec((joint, term.clone()), 0..3);
    let end = one_of("|||adv|dis|>= 10|<12|<= WS|= 7");
    (term, more, end).prop_map(|(first, more, end)| {
        let more = more.into_iter().flat_map(|(joint, term)| [joint, term.0, term.1]);
        [first.0, first.1].into_iter().chain(more).chain([end]).filter(|piece| !piece.is_empty()).collect()
    })
}

const WORDS: &str = "|||fire|will power|to hit,|vs. the orc|(aim)|x-ray|adventure|2nd try|DC15|goblin 2|🎲|Épée|攻撃|I attack";

/// The odds of each of a throw's rolls.
fn odds_of(throw: &Throw) -> Vec<impl PartialEq> {
    let alone = |roll: &Roll| Throw { rolls: [roll.clone()].into(), ..Throw::default() };
    throw.rolls.iter().map(|roll| (roll.times, alone(roll).odds().map(|odds| odds.rows().to_vec()))).collect()
}

proptest! {
    #![proptest_config(seeded(2_000))]

    #[test]
    fn words_among_a_roll_leave_its_odds_or_stop_it(
        pieces in pieces(),
        words in prop::collection::vec(one_of(WORDS), 9),
        style in select(&Style::ALL[..]),
    ) {
        let names = invariants::glossary();
        let worded = pieces.iter().zip(words).flat_map(|(piece, words)| [piece, " ", words, " "]).collect::<String>();
        let [plain, with_words] = [pieces.join(" "), worded.clone()].map(|typed| Throw::parse_in(&typed, Some(style), &names));
        if let (Ok(plain), Ok(with_words)) = (plain, with_words) {
            prop_assert!(odds_of(&plain) == odds_of(&with_words), "{worded} is {with_words}, and not {plain}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(1_000))]

    #[test]
    fn notation_keeps_the_invariants(typed in likely_roll()) {
        invariants::check(&typed);
    }

    #[test]
    fn game_rolls_and_formulas_keep_the_invariants(typed in prop_oneof![likely_game_roll(), likely_formula()]) {
        invariants::check(&typed);
    }

    #[test]
    fn nonsense_keeps_the_invariants(typed in prop_oneof![4 => soup(), 1 => any::<String>()]) {
        invariants::check(&typed);
    }
}
