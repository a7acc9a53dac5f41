//! The host's settings, from the environment and from `.env`. No error here quotes a secret.

use std::collections::HashMap;
use std::path::PathBuf;
use std::{env, fs, io};

use directories::ProjectDirs;

use crate::ids::ServerId;
use crate::refusal::{Refusal, refusal, refuse};
use crate::store::Quota;
use crate::{terminal, text};

/// It is read from the current folder alone, because one in a parent folder may hold another bot's token.
const FILE: &str = ".env";

/// It has no `Debug`, so that the token can't be logged.
#[derive(Default)]
pub struct Settings {
    in_file: HashMap<String, String>,
}

impl Settings {
    pub fn load() -> Result<Self, Refusal> {
        match fs::read(FILE) {
            Ok(bytes) => Ok(Self { in_file: parse(&bytes)? }),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Self::default()),
            Err(error) => refuse!("{FILE} can't be read: {error}."),
        }
    }

    /// The environment's value, or else the file's. An empty value counts as unset.
    pub fn get(&self, name: &str) -> Result<Option<String>, Refusal> {
        let exported = env::var_os(name).map(std::ffi::OsString::into_string).transpose();
        let exported = exported.map_err(|_| refusal!("{name} is not UTF-8 text. Set it again."))?;
        let values = exported.iter().chain(self.in_file.get(name));
        Ok(values.map(|value| value.trim()).find(|value| !value.is_empty()).map(String::from))
    }

    pub fn database(&self) -> Result<PathBuf, Refusal> {
        let usual = || Some(ProjectDirs::from("", "", "fatekeeper")?.data_dir().join("fatekeeper.db"));
        let path = self.get("FATEKEEPER_DB")?.map(|path| terminal::typed_path(&path)).or_else(usual);
        let path = path.and_then(|path| std::path::absolute(path).ok());
        path.ok_or_else(|| {
            refusal!("There is no folder for the database. Set FATEKEEPER_DB to a file's full path.")
        })
    }

    pub fn guild(&self) -> Result<Option<ServerId>, Refusal> {
        let Some(id) = self.get("DISCORD_GUILD_ID")? else { return Ok(None) };
        match id.parse() {
            Ok(id @ 1..) => Ok(Some(ServerId(id))),
            _ => refuse!(
                "DISCORD_GUILD_ID must be a server's id, in digits. Turn on Developer Mode in Discord's \
                 settings, right-click the server and choose Copy Server ID."
            ),
        }
    }

    pub fn quota(&self) -> Result<Quota, Refusal> {
        let mib = |name, usual| match self.get(name)?.map(|typed| typed.parse()) {
            None => Ok(usual),
            Some(Ok(mib @ 1..)) => Ok(mib),
            Some(_) => Err(refusal!("{name} must be a whole number of MiB, 1 or more, in digits alone.")),
        };
        let usual = Quota::default();
        Ok(Quota {
            member: mib("FATEKEEPER_MEMBER_MIB", usual.member)?,
            server: mib("FATEKEEPER_SERVER_MIB", usual.server)?,
        })
    }

    pub fn api_base(&self) -> Result<Option<String>, Refusal> {
        self.get("DISCORD_API_BASE")
    }

    pub fn seed(&self) -> Result<Option<u64>, Refusal> {
        let Some(seed) = self.get("FATEKEEPER_SEED")? else { return Ok(None) };
        if self.api_base()?.is_none() {
            refuse!(
                "FATEKEEPER_SEED would make every roll predictable, so it works only with DISCORD_API_BASE. \
                 Remove it to play on Discord."
            );
        }
        seed.parse().map(Some).map_err(|_| refusal!("FATEKEEPER_SEED must be a whole number, 0 or more."))
    }
}

fn parse(bytes: &[u8]) -> Result<HashMap<String, String>, Refusal> {
    let Some(text) = text::decode(bytes) else {
        refuse!("{FILE} is not UTF-8 text. Save it again as UTF-8.")
    };
    let mut settings = HashMap::new();
    // A line at a time, because dotenvy's own error quotes the line and doesn't number it.
    for (number, line) in (1..).zip(text.lines()) {
        for setting in dotenvy::from_read_iter(line.trim().as_bytes()) {
            let Ok((name, value)) = setting else {
                refuse!(
                    "{FILE}:{number}: This line can't be read. Write NAME=value, and put a value with spaces \
                     or backslashes in single quotes."
                )
            };
            settings.extend((!value.is_empty()).then_some((name, value)));
        }
    }
    Ok(settings)
}
