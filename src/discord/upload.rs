//! Fetches the files that members attach to commands, holding only so many bytes of them at once.

use std::time::Duration;

use reqwest::Url;
use serenity::all::Attachment;
use tokio::sync::{Semaphore, SemaphorePermit};
use tracing::warn;

use super::failure::HttpFailure;
use super::rest::Rest;
use crate::chat::{Arg, Args, Input, Request, Upload};
use crate::commands::{self, ParamKind};
use crate::limits;
use crate::refusal::{Refusal, refusal, refuse};

const HOSTS: [&str; 2] = ["cdn.discordapp.com", "media.discordapp.net"];
const TIMEOUT: Duration = Duration::from_secs(30);
/// Bytes of all members' uploads that are held at once.
const ROOM: u32 = 32 << 20;

/// Where an option's file is. It has no `Debug`, because the address is signed.
pub struct Link {
    option: String,
    file: Box<Attachment>,
    /// The most bytes that the option takes.
    most: usize,
}

/// Room for uploads, given in the order of asking. A member's requests run one at a time, so nobody has more than
/// one place in the queue.
pub struct Uploads(Semaphore);

/// A request's share of the room. It must be kept until the request has been dropped.
pub type Share<'a> = Option<SemaphorePermit<'a>>;

impl Uploads {
    pub fn new() -> Self {
        Self(Semaphore::new(ROOM as usize))
    }

    /// Adds each file to the request's options.
    pub async fn fetch(
        &self,
        rest: &Rest,
        links: &[Link],
        request: &mut Request,
    ) -> Result<Share<'_>, Refusal> {
        let Input::Command { args, .. } = &mut request.input else { return Ok(None) };
        if let Some(link) = links.iter().find(|link| link.declared() > link.most) {
            return Err(link.too_large());
        }
        // Discord can serve a picture at another size than it declared.
        let fetched = match self.fetch_within(rest, links, Link::declared).await? {
            Ok(fetched) => Ok(fetched),
            Err(_) => self.fetch_within(rest, links, |link| link.most).await?,
        };
        let (files, share) = fetched.map_err(Link::too_large)?;
        args.extend(files);
        Ok(share)
    }

    /// The inner error is a link whose file has more bytes than its allowance.
    async fn fetch_within<'l>(
        &self,
        rest: &Rest,
        links: &'l [Link],
        allowance: fn(&Link) -> usize,
    ) -> Result<Result<(Args, Share<'_>), &'l Link>, Refusal> {
        // All at once, since two requests that each held a part could wait for each other.
        let wanted = u32::try_from(links.iter().map(allowance).sum::<usize>()).unwrap_or(ROOM).min(ROOM);
        let share = self.0.acquire_many(wanted).await.ok();
        let mut files = Args::new();
        for link in links {
            let Some(bytes) = link.fetch(rest, allowance(link)).await? else { return Ok(Err(link)) };
            files.push((link.option.clone(), Arg::File(Upload { name: link.file.filename.clone(), bytes })));
        }
        Ok(Ok((files, share)))
    }
}

impl Link {
    pub fn new(path: &str, option: String, file: Attachment) -> Self {
        let param =
            commands::find(path).and_then(|command| command.params().find(|param| param.name == option));
        let most = match param.map(|param| &param.kind) {
            Some(&ParamKind::File { most }) => most,
            _ => limits::SMALL_FILE,
        };
        Self { option, file: Box::new(file), most }
    }

    fn declared(&self) -> usize {
        usize::try_from(self.file.size).unwrap_or(usize::MAX)
    }

    /// `None` as soon as the file proves to have more than `allowance` bytes.
    async fn fetch(&self, rest: &Rest, allowance: usize) -> Result<Option<Vec<u8>>, Refusal> {
        let Some(url) = Url::parse(&self.file.url).ok().filter(|url| trusted(url, rest.stand_in.as_ref()))
        else {
            refuse!(
                "That file is not stored by Discord, so I won't fetch it. Attach it to the command again."
            );
        };
        let request = rest.client.get(url).timeout(TIMEOUT);
        let mut response = request.send().await.map_err(|error| lost(&error.into()))?;
        if !response.status().is_success() {
            return Err(lost(&HttpFailure::Uncertain(format!("HTTP {}", response.status()))));
        }
        let mut bytes = Vec::with_capacity(allowance);
        while let Some(chunk) = response.chunk().await.map_err(|error| lost(&error.into()))? {
            if bytes.len() + chunk.len() > allowance {
                return Ok(None);
            }
            bytes.extend_from_slice(&chunk);
        }
        Ok(Some(bytes))
    }

    fn too_large(&self) -> Refusal {
        match self.most {
            most if most >= 1 << 20 => refusal!("That file is too large: the limit is {} MiB.", most >> 20),
            most => refusal!("That file is too large: the limit is {} KiB.", most >> 10),
        }
    }
}

fn trusted(url: &Url, stand_in: Option<&Url>) -> bool {
    match stand_in {
        Some(stand_in) => url.origin() == stand_in.origin(),
        None => url.scheme() == "https" && url.domain().is_some_and(|host| HOSTS.contains(&host)),
    }
}

fn lost(failure: &HttpFailure) -> Refusal {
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
