//! A folder to run the binary in, and assertions on what it prints.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

/// No output may hold it.
pub const TOKEN: &str = "a-token-to-keep-secret";
/// A script for `fatekeeper play`.
pub const EVENING: &str = "\
# Ann joins, and earns some XP.
/campaign create name:Practice system:imperium fate:secret

/as ann
/character create name:Ann Vey method:quick
/as gm
/gm xp character:Ann Vey amount:123 reason:held the door
";

/// An empty folder that is also the user's home, and an empty environment.
pub struct Host(TempDir);

/// How a run ended, and what it printed.
pub struct Ran {
    status: i32,
    out: String,
    errors: String,
}

impl Host {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn folder(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.path().join(name).exists()
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fatekeeper"));
        command.args(line.split_whitespace()).current_dir(&self.0).env_clear().env("HOME", self.0.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        finish(&mut self.command(line), "")
    }

    pub fn play(&self, options: &str, script: &str) -> String {
        finish(&mut self.command(&format!("play {options}")), script).output()
    }
}

/// Runs a command to its end, with `input` on its standard input.
pub fn finish(command: &mut Command, input: &str) -> Ran {
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let ran = child.wait_with_output().unwrap();
    let [out, errors] = [ran.stdout, ran.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran { status: ran.status.code().unwrap(), out, errors }
}

impl Ran {
    #[track_caller]
    pub fn output(self) -> String {
        assert_eq!((self.status, self.errors.as_str()), (0, ""));
        self.out
    }

    #[track_caller]
    pub fn json(self) -> Vec<Value> {
        self.output().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    #[track_caller]
    pub fn fails_with(self, words: &str) -> String {
        assert!(matches!(self.status, 1 | 2) && self.out.is_empty(), "{}: {}", self.status, self.out);
        assert!(self.errors.contains(words), "{}", self.errors);
        assert!(!self.errors.contains(TOKEN), "{}", self.errors);
        self.errors
    }
}
