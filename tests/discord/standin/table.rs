//! The real binary, with a folder of its own, pointed at the stand-in.

use std::ops::Deref;
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::Arc;

use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, AsyncRead, BufReader};
use tokio::process::{Child, Command};
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio::time::timeout;

use super::world::{Discord, PATIENCE, TOKEN};

/// A prelude that gives the bot 256 MiB of memory, as `prlimit --data=256M` does.
pub const MEMORY_CAP: &str = "ulimit -d 262144 || exit";

/// A stand-in and its bot. Dropping it fails the test if the bot broke a rule of Discord's, or panicked.
pub struct Table {
    discord: Discord,
    pub folder: TempDir,
    /// The environment of each run from now on. A later entry wins.
    pub env: Vec<(&'static str, String)>,
    bot: Option<Process>,
    /// Every run's output.
    log: Arc<watch::Sender<String>>,
}

pub struct Process {
    child: Child,
    output: Arc<watch::Sender<String>>,
    readers: JoinSet<()>,
}

#[derive(Debug)]
pub struct Exit {
    pub success: bool,
    pub output: String,
}

impl Deref for Table {
    type Target = Discord;

    fn deref(&self) -> &Discord {
        &self.discord
    }
}

impl Table {
    pub async fn start() -> Self {
        let mut table = Self::without_bot().await;
        table.start_bot().await;
        table
    }

    pub async fn without_bot() -> Self {
        let (discord, folder) = (Discord::start().await, TempDir::new().unwrap());
        let env = vec![
            ("DISCORD_TOKEN", TOKEN.into()),
            ("DISCORD_API_BASE", format!("http://{}", discord.address)),
            ("FATEKEEPER_DB", folder.path().join("bot.db").display().to_string()),
            ("HOME", folder.path().display().to_string()),
            ("RUST_LOG", "fatekeeper=debug".into()),
        ];
        Self { discord, folder, env, bot: None, log: Arc::default() }
    }

    pub fn database(&self) -> PathBuf {
        self.folder.path().join("bot.db")
    }

    pub async fn start_bot(&mut self) {
        self.start_bot_after(":").await;
    }

    /// Starts the bot from a shell that has run `prelude`, and waits until members can use it.
    pub async fn start_bot_after(&mut self, prelude: &str) {
        let (identifies, registrations) =
            self.read(|world| (world.gateway.identifies, world.registrations.len()));
        let mut bot = self.spawn_after(prelude, &[]);
        let up = self.discord.until("the bot to start", |world| {
            (world.gateway.identifies - identifies) as u64 >= world.gateway.shards
                && world.registrations.len() > registrations
        });
        tokio::select! {
            () = up => {}
            exit = bot.exit() => panic!("the bot ended: {exit:?}"),
        }
        self.bot = Some(bot);
    }

    /// Asks the bot to stop, and asserts that it ends well.
    pub async fn stop_bot(&mut self) {
        self.bot().signal("TERM").await;
        let exit = self.bot().exit().await;
        assert!(exit.success, "{}", exit.output);
    }

    /// Kills the bot as `kill -9` does, and starts it again.
    pub async fn crash_and_restart(&mut self) {
        self.bot().kill().await;
        self.start_bot().await;
    }

    pub fn bot(&mut self) -> &mut Process {
        self.bot.as_mut().expect("a bot")
    }

    /// Runs the binary beside the table's own bot: a subcommand, or with no arguments another bot.
    pub fn spawn(&self, args: &[&str]) -> Process {
        self.spawn_after(":", args)
    }

    /// Asserts that `fatekeeper verify` finds nothing wrong.
    pub async fn verify(&self) {
        let exit = self.spawn(&["verify"]).exit().await;
        assert!(exit.success, "{}", exit.output);
    }

    pub fn log(&self) -> String {
        self.log.borrow().clone()
    }

    pub async fn logs(&self, words: &str) {
        self.logs_times(words, 1).await;
    }

    pub async fn logs_times(&self, words: &str, times: usize) {
        let enough = |log: &String| log.matches(words).count() >= times;
        let found = timeout(PATIENCE, self.log.subscribe().wait_for(enough)).await.is_ok();
        assert!(found, "the log never said {words:?} {times} times");
    }

    fn spawn_after(&self, prelude: &str, args: &[&str]) -> Process {
        let mut child = Command::new("/bin/sh")
            .args(["-c", &format!(r#"{prelude}; exec "$0" "$@""#), env!("CARGO_BIN_EXE_fatekeeper")])
            .args(args)
            .env_clear()
            .envs(self.env.iter().cloned())
            .current_dir(self.folder.path())
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .kill_on_drop(true)
            .spawn()
            .unwrap();
        let (output, mut readers) = (Arc::default(), JoinSet::new());
        let logs = [Arc::clone(&output), Arc::clone(&self.log)];
        readers.spawn(copy(child.stdout.take().unwrap(), logs.clone()));
        readers.spawn(copy(child.stderr.take().unwrap(), logs));
        Process { child, output, readers }
    }
}

impl Drop for Table {
    fn drop(&mut self) {
        let (log, violations) = (self.log(), self.read(|world| world.violations.clone()));
        if std::thread::panicking() {
            let lines: Vec<_> = log.lines().collect();
            let tail = lines[lines.len().saturating_sub(40)..].join("\n");
            eprintln!("violations: {violations:?}\nthe log ended:\n{tail}");
        } else {
            assert!(violations.is_empty(), "{violations:#?}");
            for words in ["panicked", TOKEN, "interaction-token-"] {
                assert!(!log.contains(words), "the log holds {words:?}:\n{log}");
            }
        }
    }
}

impl Process {
    fn id(&self) -> u32 {
        self.child.id().expect("a running process")
    }

    /// `kill -9`.
    pub async fn kill(&mut self) {
        self.child.kill().await.unwrap();
    }

    /// Sends a signal such as `TERM`.
    pub async fn signal(&self, name: &str) {
        let sent =
            Command::new("/bin/sh").args(["-c", &format!("kill -{name} {}", self.id())]).status().await;
        assert!(sent.unwrap().success());
    }

    pub async fn exit(&mut self) -> Exit {
        let status = timeout(PATIENCE, self.child.wait()).await.expect("the process to end").unwrap();
        while self.readers.join_next().await.is_some() {}
        Exit { success: status.success(), output: self.output.borrow().clone() }
    }
}

impl Exit {
    /// Asserts that it failed, and said this.
    #[track_caller]
    pub fn failed_saying(&self, words: &str) {
        assert!(!self.success && self.output.contains(words), "expected a failure with {words:?}: {self:?}");
    }
}

async fn copy(pipe: impl AsyncRead + Unpin, logs: [Arc<watch::Sender<String>>; 2]) {
    let mut lines = BufReader::new(pipe).lines();
    while let Ok(Some(line)) = lines.next_line().await {
        for log in &logs {
            log.send_modify(|log| log.extend([&line, "\n"]));
        }
    }
}
