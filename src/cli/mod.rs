//! The command line: runs the bot, or does one job and ends.

mod arguments;
mod database;
mod doctor;
mod fight;
mod log;
mod odds;
mod play;
mod roll;
mod rules;
mod serve;
mod settings;

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use self::arguments::{Arguments, Job};
use self::settings::Settings;
use crate::ids::ServerId;
use crate::refusal::Refusal;
use crate::terminal::Screen;
use crate::views::chart;
use crate::{dice, discord, store};

/// Why a job failed, in words for whoever ran it.
#[derive(Debug, thiserror::Error)]
enum Error {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("{}", .0.plain())]
    Dice(#[from] dice::Error),
    #[error(transparent)]
    Chart(#[from] chart::Error),
    #[error(transparent)]
    Store(#[from] store::Error),
    #[error(transparent)]
    Discord(#[from] discord::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
}

pub fn main() -> ExitCode {
    let job = Arguments::read().job;
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout());
    let done = run(job, &mut out);
    match done.and(out.flush().map_err(Error::from)) {
        Ok(()) => ExitCode::SUCCESS,
        // A reader such as `head` has had all that it wants.
        Err(Error::Io(error)) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            let _ = write!(io::stderr(), "{}", Screen::default().plain(&error.to_string()));
            ExitCode::FAILURE
        }
    }
}

fn run(job: Option<Job>, out: &mut impl Write) -> Result<(), Error> {
    match job {
        None => serve::run(&Settings::load()?),
        Some(Job::Play(play)) => play::run(play, out),
        Some(Job::Generate(generate)) => rules::generate(&generate, out),
        Some(Job::Roll(roll)) => roll::run(&roll, out),
        Some(Job::Odds(odds)) => odds::run(&odds, out),
        Some(Job::Fight(fight)) => fight::run(&fight, out),
        Some(Job::CheckRules(check)) => rules::check(&check, out),
        Some(Job::Backup { path }) => database::backup(&Settings::load()?.database()?, &path, out),
        Some(Job::Doctor) => doctor::run(&Settings::load()?, out),
        Some(Job::PurgeServer { server, yes }) => {
            database::purge_server(&Settings::load()?.database()?, ServerId(server), yes, out)
        }
        Some(Job::Verify) => database::verify(&Settings::load()?.database()?, out),
    }
}

fn json_line(out: &mut impl Write, value: &impl serde::Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    out.write_all(b"\n")
}
