//! Which commands Discord has, and where.

use itertools::join;
use serde::Deserialize;
use serenity::all::{ApplicationId, CommandType};

use super::tree::{Node, Reach, tree};
use crate::discord::application::Application;
use crate::discord::failure::HttpFailure;
use crate::discord::finding::{Finding, Verdict};
use crate::discord::rest::{Created, Rest};
use crate::discord::route::{Route, SERVERS_LISTED};
use crate::ids::ServerId;
use crate::text::plural;

const SERVERS: &str = "Servers";
const COMMANDS: &str = "Commands";

/// A place for commands is one server, or with `None` all of them.
pub struct Survey {
    home: Option<ServerId>,
    servers: Result<Vec<ServerId>, HttpFailure>,
    at_home: Vec<Outline>,
    /// The other places that have commands, where members see each one twice.
    pub(super) strays: Vec<Option<ServerId>>,
}

/// The names of a command or an option, and of everything in it.
#[derive(Deserialize, PartialEq)]
struct Outline {
    name: String,
    #[serde(default)]
    options: Vec<Outline>,
}

impl From<&Node> for Outline {
    fn from(node: &Node) -> Self {
        Self { name: node.name.into(), options: node.options.iter().map(Self::from).collect() }
    }
}

impl Survey {
    /// For a checkup, which has no gateway to name the servers.
    pub async fn list_servers(rest: &Rest) -> Result<Vec<ServerId>, HttpFailure> {
        let servers: Vec<Created> = rest.get(Route::Servers).await?;
        Ok(servers.iter().map(|server| ServerId(server.id.get())).collect())
    }

    pub async fn take(
        rest: &Rest,
        application: ApplicationId,
        home: Option<ServerId>,
        servers: Result<Vec<ServerId>, HttpFailure>,
    ) -> Result<Self, HttpFailure> {
        let at_home = slash_commands(rest, application, home).await?;
        let mut strays = Vec::new();
        for place in servers
            .iter()
            .flatten()
            .take(SERVERS_LISTED)
            .copied()
            .map(Some)
            .chain([None])
            .filter(|&place| place != home)
        {
            if !slash_commands(rest, application, place).await?.is_empty() {
                strays.push(place);
            }
        }
        Ok(Self { home, servers, at_home, strays })
    }

    fn servers(&self, application: &Application) -> Finding {
        let servers = match &self.servers {
            Ok(servers) => servers,
            Err(failure) => return Verdict::Note.on(SERVERS, unlisted(failure)),
        };
        let (count, link) = (servers.len(), application.invite_link());
        let is_absent = |home: &ServerId| !servers.contains(home) && self.at_home.is_empty();
        let (verdict, text) = match (self.home.filter(is_absent), count) {
            (Some(home), _) => (
                Verdict::Fault,
                format!(
                    "The bot is not in {home}, which DISCORD_GUILD_ID names. Correct that, or open {link}"
                ),
            ),
            (None, 0) => (Verdict::Note, format!("The bot is in no server yet. Open {link}")),
            (None, SERVERS_LISTED..) => (Verdict::Ok, format!("The bot is in {count} servers or more")),
            (None, _) => (Verdict::Ok, format!("The bot is in {}", plural(count, "server"))),
        };
        verdict.on(SERVERS, text)
    }

    fn commands(&self) -> Finding {
        let ours: Vec<_> = tree(Reach::OneServer).iter().map(Outline::from).collect();
        let (count, home) = (ours.len(), describe(self.home));
        let (problem, fix) = if self.at_home.is_empty() {
            (format!("None are registered {home}"), "registers them")
        } else if self.at_home.len() != count || !ours.iter().all(|command| self.at_home.contains(command)) {
            (format!("Those registered {home} are from another version or another program"), "replaces them")
        } else if !self.strays.is_empty() {
            let places = join(self.strays.iter().copied().map(describe), " and ");
            (format!("An earlier setting left copies {places}"), "removes them")
        } else {
            return Verdict::Ok.on(COMMANDS, format!("All {count} are registered {home}"));
        };
        Verdict::Fault.on(COMMANDS, format!("{problem}. Start or restart the bot, which {fix}"))
    }
}

pub fn findings(survey: &Result<Survey, HttpFailure>, application: &Application) -> Vec<Finding> {
    match survey {
        Ok(survey) => vec![survey.servers(application), survey.commands()],
        Err(failure) => vec![Verdict::Fault.on(COMMANDS, unlisted(failure))],
    }
}

fn unlisted(failure: &HttpFailure) -> String {
    format!("Discord did not list them ({failure}). Check again later")
}

pub fn describe(place: Option<ServerId>) -> String {
    place.map_or_else(|| "globally".into(), |server| format!("in server {server}"))
}

/// A server that has not admitted the application has none.
async fn slash_commands(
    rest: &Rest,
    application: ApplicationId,
    place: Option<ServerId>,
) -> Result<Vec<Outline>, HttpFailure> {
    #[derive(Deserialize)]
    struct Command {
        r#type: CommandType,
        #[serde(flatten)]
        outline: Outline,
    }

    let commands: Vec<Command> = match rest.get(Route::Commands(application, place)).await {
        Err(HttpFailure::Refused { status: 403 | 404, .. }) if place.is_some() => Vec::new(),
        listed => listed?,
    };
    Ok(commands.into_iter().filter(|it| it.r#type == CommandType::ChatInput).map(|it| it.outline).collect())
}
