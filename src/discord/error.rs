//! What ends the bot, in words for its host.

use super::failure::HttpFailure;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "Discord refused the token. In https://discord.com/developers/applications open your application, \
         choose Bot, then Reset Token, and put the new token in DISCORD_TOKEN"
    )]
    Token,
    #[error("DISCORD_API_BASE must be an origin such as http://127.0.0.1:8080")]
    ApiBase,
    #[error("could not reach Discord ({0}). Check this machine's connection, then try again")]
    Unreachable(String),
    #[error("Discord refused the commands ({0}). Upgrade Fatekeeper, and report this if it goes on")]
    Commands(String),
    #[error(
        "Discord closed the connection with code {0}: the bot now needs a different number of shards. Start it \
         again, and it will ask Discord how many"
    )]
    Shards(u16),
    #[error(
        "Discord closed the connection with code {0}: it no longer accepts the way this version connects. \
         Upgrade Fatekeeper"
    )]
    Outdated(u16),
    #[error("the operating system refused something that the bot needs: {0}")]
    System(std::io::Error),
}

impl Error {
    /// What a gateway close code means, if trying again can't help.
    pub(super) fn from_close(code: u16) -> Option<Self> {
        match code {
            4004 => Some(Self::Token),
            4010 | 4011 => Some(Self::Shards(code)),
            4012..=4014 => Some(Self::Outdated(code)),
            _ => None,
        }
    }
}

impl From<HttpFailure> for Error {
    fn from(failure: HttpFailure) -> Self {
        match failure {
            HttpFailure::Refused { status: 401, .. } => Self::Token,
            other => Self::Unreachable(other.to_string()),
        }
    }
}
