//! What the subcommands share: seeds, refusals and pipes.

use crate::host::Host;

#[test]
fn a_seed_repeats_the_dice() {
    let host = Host::new();
    for line in ["roll d1000 --times 5", "generate --system imperium --count 2"] {
        let run = |seed: &str| host.run(&format!("{line} {seed}")).output();
        assert_eq!(run("--seed 1"), run("--seed 1"));
        assert_ne!(run("--seed 1"), run("--seed 2"));
        assert_ne!(run(""), run(""));
    }
}

#[test]
fn bad_arguments_are_refused() {
    let host = Host::new();
    for (line, words) in [
        ("rol d6", "'roll'"),
        ("roll", "<EXPR>"),
        ("roll 4d6kk3", "^"),
        ("roll 9999999d6", "10,000"),
        ("roll d6 --times 0", "1 or more"),
        ("odds d6;d8", "one roll at a time"),
        ("odds d6 --chart nowhere/d6.png", "nowhere/d6.png"),
        ("generate --system chess", "imperium"),
        ("play --seed many", "--seed"),
        ("check-rules missing.toml", "missing.toml can't be read"),
    ] {
        host.run(line).fails_with(words);
    }
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let host = Host::new();
    for line in ["roll d6 --times 99999999999 --json", "generate --system imperium --count 99999999999"] {
        let mut child = host.command(line).spawn().unwrap();
        drop(child.stdout.take());
        let ran = child.wait_with_output().unwrap();
        assert!(ran.status.success() && ran.stderr.is_empty(), "{ran:?}");
    }
}
