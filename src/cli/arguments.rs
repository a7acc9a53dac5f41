//! The subcommands and their options. Their comments are the text of `--help`.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use itertools::join;

use crate::dice::{self, Fair, Glossary, Style, Throw};
use crate::rules::{SYSTEMS, System};

const SETTINGS: &str = "\
With no command, fatekeeper runs the bot. Settings come from the environment, or from .env in this folder:
  DISCORD_TOKEN          The bot's token; the only required setting
  FATEKEEPER_DB          The database file [default: in your data directory]
  FATEKEEPER_MEMBER_MIB  What one member may store [default: 256]
  FATEKEEPER_SERVER_MIB  What one server may store [default: 1024]
  DISCORD_GUILD_ID       Register the commands in this server only
  DISCORD_API_BASE       An origin that stands in for Discord, for tests
  FATEKEEPER_SEED        With DISCORD_API_BASE only: a seed for the dice
  RUST_LOG               What is logged [default: warn,fatekeeper=info]";

#[derive(Parser)]
#[command(version, about, after_help = SETTINGS)]
pub struct Arguments {
    #[command(subcommand)]
    pub job: Option<Job>,
}

#[derive(Subcommand)]
pub enum Job {
    /// Try the bot's commands in this terminal, with no token
    Play(Play),
    /// Make characters, with every choice left to the dice
    Generate(Generate),
    /// Roll dice
    Roll(Roll),
    /// Work out a roll's exact odds
    Odds(Odds),
    /// See how deadly a fight would be for a party of quick characters
    Fight(Fight),
    /// Check a file of house rules, and list what it changes
    CheckRules(CheckRules),
    /// Check the token, the Discord application, the database and the disk, and change nothing
    Doctor,
    /// Copy the database, even while the bot runs
    Backup {
        /// The file to write
        path: PathBuf,
    },
    /// Check the database's integrity and every ledger
    Verify,
    /// Destroy every campaign of one server, while the bot is stopped
    PurgeServer {
        /// The server's id
        #[arg(value_name = "ID")]
        server: u64,
        /// Do it. Without this, the campaigns are only listed
        #[arg(long)]
        yes: bool,
    },
}

#[derive(Args)]
pub struct Play {
    #[command(flatten)]
    pub seeding: Seeding,
    /// Keep the table in this database, and carry on from what it holds
    #[arg(long, value_name = "FILE")]
    pub keep: Option<PathBuf>,
}

#[derive(Args)]
pub struct Generate {
    #[arg(long, value_name = "GAME", value_parser = System::find, help = games("The game"))]
    pub system: &'static System,
    /// How many characters
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = count)]
    pub count: u64,
    #[command(flatten)]
    pub seeding: Seeding,
    /// Print each character's export on one line
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Fight {
    #[arg(long, value_name = "GAME", value_parser = System::find, help = games("The game"))]
    pub system: &'static System,
    /// How many characters
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u32).range(1..=20))]
    pub party: u32,
    /// Stat blocks, as in "4 Cultist, Cult Magus"
    #[arg(long)]
    pub foes: String,
    /// How many fights to play
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    pub times: u32,
    #[command(flatten)]
    pub seeding: Seeding,
    /// Print the chances as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Roll {
    #[command(flatten)]
    pub expression: Expression,
    /// How many times
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = count)]
    pub times: u64,
    #[command(flatten)]
    pub seeding: Seeding,
    /// Print one JSON object each time
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Odds {
    #[command(flatten)]
    pub expression: Expression,
    /// Print the whole distribution as JSON
    #[arg(long)]
    pub json: bool,
    /// Also write a chart, as PNG
    #[arg(long, value_name = "FILE")]
    pub chart: Option<PathBuf>,
}

#[derive(Args)]
pub struct CheckRules {
    /// The rules, as TOML
    pub file: PathBuf,
    #[arg(long, value_name = "GAME", value_parser = System::find, help = games("The game, if not in the file"))]
    pub system: Option<&'static System>,
}

#[derive(Args)]
pub struct Seeding {
    /// Roll the same dice on every run with this number
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

#[derive(Args)]
pub struct Expression {
    /// Dice, such as 4d6kh3 or 1d20 + 5. Quote any with < > ( ) * ! # or ;
    #[arg(value_name = "EXPR", required = true)]
    words: Vec<String>,
    /// Whose notation it is, where they disagree
    #[arg(long, value_name = "STYLE", default_value_t, value_parser = styles())]
    style: Style,
}

impl Arguments {
    /// Reads the command line. The program ends here if it is wrong, or asks for help.
    pub fn read() -> Self {
        let words: Vec<_> = std::env::args_os().collect();
        let takes_dice = words.get(1).is_some_and(|job| job == "roll" || job == "odds");
        // Clap would read `-1d4` as an option, and `allow_hyphen_values` would make it read `--times` as dice. A leading
        // space gets the dice past it.
        let hide_minus = |word: OsString| match word.to_str() {
            Some(dice) if takes_dice && dice.starts_with('-') && !dice.starts_with("--") && dice != "-h" => {
                format!(" {dice}").into()
            }
            _ => word,
        };
        Self::parse_from(words.into_iter().map(hide_minus))
    }
}

impl Seeding {
    pub fn dice(&self) -> Fair {
        self.seed.map_or_else(Fair::from_os, |seed| Fair::seeded(seed, 0))
    }
}

impl Expression {
    pub fn parse(&self) -> Result<Throw, dice::Error> {
        let parse = |typed: &str| Throw::parse_in(typed, Some(self.style), &Glossary::default());
        // A terminal has nobody to hide a roll from, so "secret" can only be a label.
        parse(&join(self.words.iter().map(|word| word.trim()), " ")).or_else(|error| {
            error.secrecy().and_then(|secrecy| secrecy.labelled.as_deref()).map(parse).unwrap_or(Err(error))
        })
    }
}

fn count(typed: &str) -> Result<u64, &'static str> {
    typed.parse().ok().filter(|&count| count > 0).ok_or("give a whole number, 1 or more, in digits alone")
}

fn styles() -> impl TypedValueParser<Value = Style> {
    PossibleValuesParser::new(Style::ALL.map(<&str>::from)).try_map(|name| name.parse::<Style>())
}

fn games(about: &str) -> String {
    format!("{about}: {}", join(SYSTEMS.map(|system| system.id), ", "))
}
