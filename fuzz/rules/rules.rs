//! Any text as an upload of house rules. What is accepted must load again, and play.
//!
//! From the repository's root, where a slow or large input counts as a crash:
//!
//! ```text
//! mkdir -p fuzz/rules/corpus
//! RUSTC_BOOTSTRAP=1 cargo fuzz run --fuzz-dir fuzz/rules -s none rules fuzz/rules/corpus fuzz/rules/seeds \
//!     tests/fixtures/rules -- -dict=fuzz/rules/rules.dict -max_len=8192 \
//!     -timeout=5 -rss_limit_mb=256 -max_total_time=600
//! ```

#![no_main]
#![allow(dead_code, unused_imports, reason = "whole modules are included for the parts that the rules use")]

#[path = "../../src/dice/mod.rs"]
mod dice;
#[path = "../../src/limits.rs"]
mod limits;
#[path = "../../src/rules/file/tests/playing.rs"]
mod playing;
#[path = "../../src/refusal.rs"]
mod refusal;
#[path = "../../src/rules/mod.rs"]
mod rules;
#[path = "../../src/secret.rs"]
mod secret;
#[path = "../../src/text.rs"]
mod text;

use rules::System;

libfuzzer_sys::fuzz_target!(|upload: &str| {
    let system = System::named_in(upload).unwrap_or(&rules::games::custom::SYSTEM);
    match system.amend("", upload) {
        Ok(amended) => {
            let stored = system.read(&amended.house_rules).expect("rules that were accepted load again");
            assert!(stored.set_aside().is_empty());
            assert_eq!(stored.game.topics(), amended.game.topics());
            playing::play(&*stored.game, &mut dice::Fair::seeded(0, 0));
        }
        Err(problems) => assert!((1..=limits::rules::PROBLEMS).contains(&problems.len())),
    }
});
