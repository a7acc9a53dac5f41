//! The manual's examples for the command line, and the evening in the README.

use crate::host::{Host, finish};

const README: &str = include_str!("../../README.md");
const COMMAND_LINE: &str = include_str!("../../docs/command-line.md");

#[test]
fn the_readmes_evening_is_what_the_bot_prints() {
    let evening = README.split("```text\n").nth(1).unwrap().split("```").next().unwrap();
    let seed = README.split("play --seed ").nth(1).unwrap().split('`').next().unwrap();
    let typed = evening.lines().filter_map(|line| line.split_once(" #table> "));
    let (mut script, mut last) = (String::new(), "gm");
    for (member, line) in typed {
        if std::mem::replace(&mut last, member) != member {
            script.extend(["/as ", member, "\n"]);
        }
        script.extend([line, "\n"]);
    }
    let printed = Host::new().play(&format!("--seed {seed}"), &script);
    let mut rest = printed.lines();
    for line in evening.lines().filter(|line| !line.ends_with('…')) {
        assert!(rest.any(|other| other == line), "{line}\nis not next in\n{printed}");
    }
}

#[test]
fn the_command_lines_examples_run() {
    let examples = COMMAND_LINE.lines().filter_map(|line| line.strip_prefix("    fatekeeper "));
    let (host, mut ran) = (Host::new(), 0);
    for example in examples.filter(|example| !example.contains(" < ")) {
        // Every other piece was in quotes.
        let pieces = example.split(['\'', '"']).enumerate();
        let words =
            pieces.flat_map(
                |(nth, piece)| if nth % 2 == 1 { vec![piece] } else { piece.split_whitespace().collect() },
            );
        // Ten thousand fights take too long without optimisation.
        let few = example.starts_with("fight").then_some("--times=20");
        assert!(!finish(host.command("").args(words).args(few), "").output().is_empty(), "{example}");
        ran += 1;
    }
    assert!(ran >= 3);
}
