//! The real binary, run as a host or a player would run it. No test gives it a token without a stand-in's
//! address, so it never tries the real Discord.
#![allow(clippy::unwrap_used, clippy::panic)]

mod manual;

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

const TOKEN: &str = "a-token-to-keep-secret";
const EVENING: &str = "\
# Ann joins, and earns some XP.
/campaign create name:Practice system:imperium fate:secret

/as ann
/character create name:Ann Vey method:quick
/as gm
/gm xp character:Ann Vey amount:123 reason:held the door
";

/// An empty folder that is also the user's home, and an empty environment.
struct Host(TempDir);

struct Ran {
    status: i32,
    out: String,
    errors: String,
}

impl Host {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }

    fn has(&self, name: &str) -> bool {
        self.0.path().join(name).exists()
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fatekeeper"));
        command.args(line.split_whitespace()).current_dir(&self.0).env_clear().env("HOME", self.0.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn run(&self, line: &str) -> Ran {
        finish(&mut self.command(line), "")
    }

    fn play(&self, options: &str, script: &str) -> String {
        finish(&mut self.command(&format!("play {options}")), script).output()
    }
}

fn finish(command: &mut Command, input: &str) -> Ran {
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let ran = child.wait_with_output().unwrap();
    let [out, errors] = [ran.stdout, ran.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran { status: ran.status.code().unwrap(), out, errors }
}

impl Ran {
    #[track_caller]
    fn output(self) -> String {
        assert_eq!((self.status, self.errors.as_str()), (0, ""));
        self.out
    }

    #[track_caller]
    fn json(self) -> Vec<Value> {
        self.output().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    fn fails_with(self, words: &str) -> String {
        assert!(matches!(self.status, 1 | 2) && self.out.is_empty(), "{}: {}", self.status, self.out);
        assert!(self.errors.contains(words), "{}", self.errors);
        assert!(!self.errors.contains(TOKEN), "{}", self.errors);
        self.errors
    }
}

/// A stand-in on 127.0.0.1 that refuses every token. Returns its origin.
fn refusing_discord() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            BufReader::new(&stream).lines().map_while(Result::ok).find(String::is_empty);
            let _ = stream
                .write_all(b"HTTP/1.1 401 Unauthorized\r\ncontent-length: 2\r\nconnection: close\r\n\r\n{}");
        }
    });
    origin
}

#[test]
fn with_no_token_it_says_how_to_get_one_and_creates_nothing() {
    let host = Host::new();
    host.run("").fails_with("Reset Token");
    host.write(".env", include_str!("../../.env.example"));
    finish(host.command("").env("DISCORD_TOKEN", " "), "").fails_with("fatekeeper play");
    assert_eq!(fs::read_dir(&host.0).unwrap().count(), 1);
}

#[test]
fn the_bot_starts_from_an_env_file_as_notepad_saves_it() {
    let settings = format!("\u{feff}DISCORD_TOKEN = {TOKEN}\r\n# Mine\r\nFATEKEEPER_DB='my games/bot.db' ");
    let utf_16: Vec<_> = settings.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [settings.into_bytes(), utf_16] {
        let host = Host::new();
        host.write(".env", bytes);
        let mut bot = host.command("");
        bot.env("DISCORD_API_BASE", refusing_discord()).env("DISCORD_TOKEN", "").env("RUST_LOG", "trace");
        let log = finish(&mut bot, "").fails_with("Discord refused the token");
        assert!(log.contains("bot.db") && host.has("my games/bot.db"), "{log}");
        assert!(!log.contains("reqwest") && !log.contains("hyper"), "{log}");
    }
}

#[test]
fn the_database_defaults_to_the_data_directory() {
    let host = Host::new();
    let mut bot = host.command("");
    bot.env("DISCORD_API_BASE", refusing_discord()).env("DISCORD_TOKEN", TOKEN);
    finish(&mut bot, "").fails_with("fatekeeper.db");
    assert!(host.run("verify").output().contains(host.0.path().to_str().unwrap()));
}

#[test]
fn a_wrong_setting_is_named() {
    let host = Host::new();
    for (settings, words) in [
        (format!("# Mine\nDISCORD_TOKEN {TOKEN}").as_str(), ".env:2: "),
        ("FATEKEEPER_SEED=1", "only with DISCORD_API_BASE"),
        ("FATEKEEPER_SEED=one\nDISCORD_API_BASE=http://127.0.0.1", "FATEKEEPER_SEED must be"),
        ("DISCORD_GUILD_ID=Tavern", "DISCORD_GUILD_ID must be"),
        ("RUST_LOG=fatekeeper=loud", "RUST_LOG can't be read"),
    ] {
        host.write(".env", settings);
        host.run("").fails_with(words);
    }
}

#[test]
fn roll_takes_loose_words_and_a_leading_minus() {
    let host = Host::new();
    let rolls = host.run("roll -2d1 + 10 -3 --times 2 --json").json();
    assert_eq!(rolls.iter().map(|roll| &roll["totals"]).collect::<Vec<_>>(), [&json!([5]); 2]);
    assert_eq!(host.run("roll 1d1+4*10").output(), "1d1 (1) + 4 × 10 = 41\n");
}

#[test]
fn roll_and_odds_take_a_style() {
    let host = Host::new();
    for (line, notation) in [
        ("roll 2d6ro<2", "2d6ro<2"),
        ("roll 2d6ro<2 --style roll20", "2d6ro2"),
        ("odds --style dice-maiden -d20", "2d20kl1"),
        ("roll W20 secret door", "1d20"),
    ] {
        assert_eq!(host.run(&format!("{line} --json")).json()[0]["notation"], notation, "{line}");
    }
}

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

#[test]
fn odds_come_as_json_a_histogram_or_a_chart() {
    let host = Host::new();
    let odds = &host.run("odds 2d2 --json").json()[0];
    assert_eq!(odds["mean"], 3.0);
    assert_eq!(odds["distribution"], json!([[2, 0.25], [3, 0.5], [4, 0.25]]));

    let histogram = host.run("odds 2d2>=3 --chart odds.png").output();
    let bars = [format!("2 25% 100% {}", "░".repeat(20)), format!("3 50% 75% {}", "█".repeat(40))];
    let squeezed = histogram.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(squeezed.contains("success: 75%") && squeezed.contains(&bars.join(" ")), "{histogram}");
    assert!(fs::read(host.0.path().join("odds.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn a_long_histogram_fits_a_screen() {
    let host = Host::new();
    for (dice, words) in
        [("d100", "96 to 100"), ("100d100", " to "), ("d6!", " or more"), ("-d6!", " or less")]
    {
        let histogram = host.run(&format!("odds {dice}")).output();
        assert!(histogram.lines().count() < 50 && histogram.contains(words), "{histogram}");
    }
}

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
    assert_eq!(fs::read_dir(&host.0).unwrap().count(), 0);
}

#[test]
fn a_kept_table_can_be_verified_backed_up_and_played_on() {
    let host = Host::new();
    host.play("--keep table.db", EVENING);
    host.write(".env", "FATEKEEPER_DB=table.db");
    assert!(host.run("verify").output().contains("is sound: 1 campaign, 1 character"));
    host.run("backup copy.db").output();
    host.run("backup copy.db").fails_with("copy.db");
    let later = host.play("--keep copy.db", "/gm xp Ann Vey 7 reason:came back\n/as ann\n/ledger");
    assert!(later.contains("┌ A DM to ann") && later.contains("held the door"), "{later}");
}

#[test]
fn a_host_purges_one_server() {
    let host = Host::new();
    host.write(".env", "FATEKEEPER_DB=table.db");
    host.run("purge-server 21 --yes").fails_with("no database");
    host.write("table.db", include_bytes!("../fixtures/format-1/table.sqlite"));
    assert!(host.run("purge-server 21").output().contains("has 1 campaign"));
    assert!(host.run("verify").output().contains("is sound: 5 campaigns"));
    assert!(host.run("purge-server 21 --yes").output().contains("Destroyed 1 campaign"));
    assert!(host.run("verify").output().contains("is sound: 4 campaigns"));
    host.run("purge-server 21 --yes").fails_with("no campaigns");
}

#[test]
fn a_quota_is_a_number_of_mib() {
    let host = Host::new();
    host.write(".env", "FATEKEEPER_SERVER_MIB=2GB");
    host.run("").fails_with("FATEKEEPER_SERVER_MIB must be a whole number of MiB");
}

#[cfg(unix)]
#[test]
fn a_backup_that_is_killed_part_way_leaves_nothing_under_its_name() {
    let host = Host::new();
    host.play("--keep table.db", EVENING);
    // The signal for a file past its limit kills the process as it writes.
    let mut backup = Command::new("sh");
    backup.args([
        "-c",
        "ulimit -c 0; ulimit -f 100; exec \"$0\" backup copy.db",
        env!("CARGO_BIN_EXE_fatekeeper"),
    ]);
    assert_eq!(backup.env("FATEKEEPER_DB", "table.db").current_dir(&host.0).status().unwrap().code(), None);
    assert!(!host.has("copy.db"));
}

/// It mounts a small disk of its own, which takes a Linux that allows user namespaces.
#[test]
fn the_bot_leaves_room_on_its_disk_and_starts_on_one_that_is_full() {
    const STEPS: &str = r#"
        play() { "$0" play --keep disk/table.db; }
        play < evening.txt > /dev/null
        printf '/campaign delete\n1\n/campaign import file:long.json\n/campaign restore\n' | play
        cat /dev/zero > disk/filler
        printf '/gm xp Ann Vey 7\n/as ann\n/ledger\n' | play
        rm disk/filler
        FATEKEEPER_DB=disk/table.db "$0" verify"#;
    let host = Host::new();
    let on_small_disk = |steps: &str| {
        let script = format!("mkdir -p disk && mount -t tmpfs -o size=18m none disk || exit\n{steps}");
        let mut shell = Command::new("unshare");
        shell
            .args(["-rm", "sh", "-c", &script, env!("CARGO_BIN_EXE_fatekeeper")])
            .current_dir(&host.0)
            .output()
    };
    if !on_small_disk("").is_ok_and(|mounted| mounted.status.success()) {
        return eprintln!("skipped: no disk can be mounted here");
    }
    let mut long: Value =
        serde_json::from_str(include_str!("../fixtures/format-1/campaign-aif.json")).unwrap();
    let entries =
        vec![json!({ "character": 1, "account": "xp", "amount": 0, "reason": "long ".repeat(40) }); 1_000];
    let at = long["created_at"].clone();
    let award = |number| json!({ "number": number, "kind": "account", "author": 1, "at": at, "told": "nobody", "entries": entries });
    let changes = long["changes"].as_array_mut().unwrap();
    changes.extend((changes.len() + 1..).take(30).map(award));
    host.write("long.json", long.to_string());
    host.write("evening.txt", EVENING);

    let ran = on_small_disk(STEPS).unwrap();
    let seen = String::from_utf8_lossy(&ran.stdout);
    for words in [
        "disk is full, so nothing changed",
        "is restored",
        "nothing was changed",
        "held the door",
        "is sound: 1 campaign",
    ] {
        assert!(seen.contains(words), "no {words:?} in {seen}\n{}", String::from_utf8_lossy(&ran.stderr));
    }
}

#[test]
fn a_missing_or_foreign_database_is_an_error() {
    let host = Host::new();
    host.write(".env", "FATEKEEPER_DB=notes.db");
    host.run("verify").fails_with("notes.db");
    host.run("backup copy.db").fails_with("notes.db");
    assert!(!host.has("notes.db") && !host.has("copy.db"));
    host.write("notes.db", "These are the GM's notes, and no database at all.");
    host.run("verify").fails_with("database");
    host.run("play --keep notes.db").fails_with("database");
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
