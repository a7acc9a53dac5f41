//! Fetches the files that members attach to commands.

use std::time::Duration;

use reqwest::Url;
use serenity::all::Attachment;
use tracing::warn;

use super::rest::{Failure, Rest};
use crate::chat::{Arg, Input, Request, Upload};
use crate::commands::{self, Kind};
use crate::limits;
use crate::refusal::{Refusal, refusal, refuse};

const HOSTS: [&str; 2] = ["cdn.discordapp.com", "media.discordapp.net"];
const TIMEOUT: Duration = Duration::from_secs(30);

/// Where an option's file is. It has no `Debug`, because the address is signed.
pub struct Link {
    option: String,
    file: Box<Attachment>,
    /// The most bytes that the option takes.
    most: usize,
}

/// Adds each file to the request's options.
pub async fn fetch_all(rest: &Rest, links: Vec<Link>, request: &mut Request) -> Result<(), Refusal> {
    let Input::Command { args, .. } = &mut request.input else { return Ok(()) };
    for link in links {
        let bytes = link.fetch(rest).await?;
        args.push((link.option, Arg::File(Upload { name: link.file.filename, bytes })));
    }
    Ok(())
}

impl Link {
    pub fn new(path: &str, option: String, file: Attachment) -> Self {
        let param =
            commands::find(path).and_then(|command| command.params().find(|param| param.name == option));
        let most = match param.map(|param| &param.kind) {
            Some(&Kind::File { most }) => most,
            _ => limits::SMALL_FILE,
        };
        Self { option, file: Box::new(file), most }
    }

    async fn fetch(&self, rest: &Rest) -> Result<Vec<u8>, Refusal> {
        self.admit(usize::try_from(self.file.size).unwrap_or(usize::MAX))?;
        let Some(url) = Url::parse(&self.file.url).ok().filter(|url| trusted(url, rest.stand_in.as_ref()))
        else {
            refuse!(
                "That file is not stored by Discord, so I won't fetch it. Attach it to the command again."
            );
        };
        let request = rest.client.get(url).timeout(TIMEOUT);
        let mut response = request.send().await.map_err(|error| lost(&error.into()))?;
        if !response.status().is_success() {
            return Err(lost(&Failure::Uncertain(format!("HTTP {}", response.status()))));
        }
        let mut bytes = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(|error| lost(&error.into()))? {
            self.admit(bytes.len() + chunk.len())?;
            bytes.extend_from_slice(&chunk);
        }
        Ok(bytes)
    }

    fn admit(&self, size: usize) -> Result<(), Refusal> {
        match self.most {
            most if size <= most => Ok(()),
            most if most >= 1 << 20 => refuse!("That file is too large: the limit is {} MiB.", most >> 20),
            most => refuse!("That file is too large: the limit is {} KiB.", most >> 10),
        }
    }
}

fn trusted(url: &Url, stand_in: Option<&Url>) -> bool {
    match stand_in {
        Some(stand_in) => url.origin() == stand_in.origin(),
        None => url.scheme() == "https" && url.domain().is_some_and(|host| HOSTS.contains(&host)),
    }
}

fn lost(failure: &Failure) -> Refusal {
    warn!(%failure, "could not fetch an upload");
    refusal!("I couldn't fetch that file from Discord, so nothing has changed. Attach it and try again.")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_come_only_from_discord_or_what_stands_in_for_it() {
        let stand_in = Url::parse("http://127.0.0.1:8080").unwrap();
        for (url, live, stood_in) in [
            ("https://cdn.discordapp.com/attachments/1/2/a.json?ex=1", true, false),
            ("https://media.discordapp.net/a.png", true, false),
            ("http://cdn.discordapp.com/a.json", false, false),
            ("https://cdn.discordapp.com.example/a.json", false, false),
            ("https://cdn.discordapp.com@files.example/a.json", false, false),
            ("http://127.0.0.1:8080/cdn/1", false, true),
            ("http://127.0.0.1:8081/cdn/1", false, false),
        ] {
            let url = Url::parse(url).unwrap();
            assert_eq!((trusted(&url, None), trusted(&url, Some(&stand_in))), (live, stood_in), "{url}");
        }
    }
}
