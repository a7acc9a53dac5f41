//! Random text, from well-formed to nonsense, against the invariants.

use proptest::prelude::*;
use proptest::sample::select;

use super::{invariants, one_of, seeded};

const VALUES: &str = "1d20|4d6|d%|4dF|50d100|(1d4)d6|2d(1d3)|1d1|0d6|{1d6,1d8,3}|(2d6,1d4/2)|max(1d6,2)|abs(4dF)|3|0|1.5|\
    999999999999|WS|Huge|attack|stats|both|ping|sneak";
const MODIFIERS: &str =
    "|||kh|k3|km2|d1|dh2|k>2|!|!!|!p|xo|e5|x4|r|rr2|ro<3|mi2|ma3|t4|f1|>>3|>3|=2| s|sd| adv|[fire]";
const JOINTS: &str = "+|-|*|/|//|%|+| - |; |>=| <= ";
const NOISE: &str =
    "(|)|{|}|[|]|,|#| # | ! | |d|x|9|100#|6 |p |s#|```|@everyone|**|\\|\n|🎲|é|\u{202E}|−|≤|.|dis|floor(";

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

proptest! {
    #![proptest_config(seeded(2_000))]

    #[test]
    fn notation_keeps_the_invariants(typed in likely_roll()) {
        invariants::check(&typed);
    }

    #[test]
    fn nonsense_keeps_the_invariants(typed in prop_oneof![4 => soup(), 1 => any::<String>()]) {
        invariants::check(&typed);
    }
}
