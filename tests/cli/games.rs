//! `generate`, `fight`, `check-rules` and `play`.

use std::fs;

use crate::host::{EVENING, Host, finish};

#[test]
fn generate_prints_one_export_a_line() {
    let host = Host::new();
    for system in fatekeeper::rules::SYSTEMS.map(|system| system.id) {
        let characters = host.run(&format!("generate --system {system} --count 3 --json")).json();
        assert_eq!(characters.len(), 3);
        assert!(characters.iter().all(|export| export["system"] == system && export["format"] == 2));
    }
}

#[test]
fn fight_forecasts_the_same_chances_for_the_same_seed() {
    let host = Host::new();
    let forecast = |foes: &str| {
        let mut command = host.command("fight --system imperium --party 4 --times 60 --seed 1 --json --foes");
        finish(command.arg(foes), "")
    };
    let (few, many) = (forecast("1 Cultist").json(), forecast("12 cultists, Cult Magus").json());
    assert_eq!(few, forecast("Cultist").json());
    assert!(few[0]["party_wins"].as_f64().unwrap() > 0.9 && many[0]["party_wins"].as_f64().unwrap() < 0.2);
    assert!(
        few[0]["any_death"].as_f64() < many[0]["any_death"].as_f64()
            && few[0]["rounds"].as_f64().unwrap() >= 1.0
    );
    forecast("4 Cultsit").fails_with("Cultist");
    forecast("500 Cultist").fails_with("from 1 to 39 foes");
    assert!(host.run("fight --system aif --foes nobody").fails_with("no stat block").contains("nobody"));
}

#[test]
fn play_gives_the_same_transcript_for_the_same_seed() {
    let host = Host::new();
    let transcript = host.play("--seed 7", EVENING);
    assert_eq!(transcript, host.play("--seed 7", &format!("\u{feff}{}", EVENING.replace('\n', "\r\n"))));
    assert_ne!(transcript, host.play("--seed 8", EVENING));
    assert!(transcript.starts_with("gm #table> /campaign create"), "{transcript}");
    assert!(transcript.contains("┌ A DM to ann") && !transcript.contains('\x1b'), "{transcript}");
}

#[test]
fn play_leaves_the_real_database_alone() {
    let host = Host::new();
    finish(host.command("play").env("FATEKEEPER_DB", "real.db"), EVENING).output();
    assert_eq!(fs::read_dir(host.folder()).unwrap().count(), 0);
}

#[test]
fn check_rules_lists_the_changes_or_each_problem_with_its_line() {
    let host = Host::new();
    host.write("good.toml", "system = \"imperium\"\n[careers.Pirate]\nexits = [\"Smuggler\"]\n");
    let changes = host.run("check-rules good.toml").output();
    assert!(changes.starts_with("good.toml is good") && changes.contains("Pirate › exits"), "{changes}");

    host.write(
        "bad.toml",
        "[careers.Pirate]\nexits = [\"Smugler\"]\n\n[careers.Seaman]\nexits = [\"Pirat\"]\n",
    );
    host.run("check-rules bad.toml").fails_with("doesn't name its game");
    let problems = host.run("check-rules bad.toml --system imperium").fails_with("Did you mean Smuggler?");
    let mut places: Vec<_> = problems.lines().filter_map(|line| line.split(' ').next()).collect();
    places.sort_unstable();
    assert_eq!(places, ["bad.toml:2:", "bad.toml:5:"]);

    host.write("huge.toml", vec![b'#'; 2 << 20]);
    host.run("check-rules huge.toml").fails_with("too large");
}
