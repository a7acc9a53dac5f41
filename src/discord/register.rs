//! Tells Discord about the commands, from their one definition.

use std::time::Duration;

use serde::Serialize;
use serenity::all::{ApplicationId, ChannelType, CommandOptionType, Permissions};
use tokio::time::sleep;
use tracing::{info, warn};

use super::Error;
use super::rest::{Created, Failure, Rest};
use super::route::Route;
use super::wire::Named;
use crate::commands::{self, Command, Kind, Param};
use crate::ids::ServerId;

/// What the bot's own messages need. Replies to commands need nothing.
const PERMISSIONS: Permissions = Permissions::VIEW_CHANNEL
    .union(Permissions::SEND_MESSAGES)
    .union(Permissions::SEND_MESSAGES_IN_THREADS)
    .union(Permissions::EMBED_LINKS)
    .union(Permissions::ATTACH_FILES);

/// The channels that can be named. A thread is not among them: its option would not say whose channel holds it,
/// so one campaign could capture a thread of another's.
const CHANNELS: &[ChannelType] =
    &[ChannelType::Text, ChannelType::Voice, ChannelType::News, ChannelType::Forum];

const RETRY: Duration = Duration::from_secs(15);

/// Checks the token, and logs the invite link.
pub async fn introduce(rest: &Rest) -> Result<ApplicationId, Error> {
    let Created { id } = rest.get(Route::Application).await?;
    info!(
        "invite the bot with \
         https://discord.com/oauth2/authorize?client_id={id}&scope=bot+applications.commands&permissions={}",
        PERMISSIONS.bits()
    );
    Ok(ApplicationId::new(id.get()))
}

/// Replaces the registered commands. It keeps trying while Discord is down or the bot waits to be invited.
pub async fn commands(
    rest: &Rest,
    application: ApplicationId,
    server: Option<ServerId>,
) -> Result<(), Error> {
    let mut reach = if server.is_some() { Reach::OneServer } else { Reach::Anywhere };
    loop {
        let tree = tree(reach);
        match rest.send(Route::Commands(application, server), &tree, None).await {
            Ok(()) => {
                info!("registered {} commands", tree.len());
                return Ok(());
            }
            Err(Failure::Refused { status: 400, .. }) if reach == Reach::Anywhere => {
                warn!(
                    "Discord refused user install, so /roll works only where the bot is. To enable it, open the \
                     application in the Developer Portal, choose Installation, tick User Install and restart"
                );
                reach = Reach::Servers;
                continue;
            }
            Err(failure @ Failure::Refused { status: 400, .. }) => {
                return Err(Error::Commands(failure.to_string()));
            }
            Err(Failure::Refused { status: 401, .. }) => return Err(Error::Token),
            Err(Failure::Refused { status: 403 | 404, .. }) if reach == Reach::OneServer => warn!(
                "the bot is not in the server that DISCORD_GUILD_ID names; open the invite link, and the \
                 commands will follow"
            ),
            Err(failure) => warn!(%failure, "could not register the commands yet"),
        }
        sleep(RETRY).await;
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Reach {
    OneServer,
    /// Servers that have the bot, and direct messages with it.
    Servers,
    /// Also wherever a member who installed the app goes.
    Anywhere,
}

/// A command, a group, a subcommand or an option.
#[derive(Default, Serialize)]
struct Node {
    name: &'static str,
    description: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    r#type: Option<CommandOptionType>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    options: Vec<Node>,
    #[serde(flatten)]
    scope: Option<Scope>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    required: bool,
    #[serde(flatten)]
    values: Option<Values>,
}

#[derive(Serialize)]
struct Scope {
    contexts: &'static [u8],
    integration_types: &'static [u8],
}

#[derive(Serialize)]
#[serde(untagged)]
enum Values {
    Text { max_length: usize, autocomplete: bool },
    OneOf { choices: Vec<Named<'static>> },
    Range { min_value: i64, max_value: i64 },
    Channels { channel_types: &'static [ChannelType] },
}

fn tree(reach: Reach) -> Vec<Node> {
    let mut roots = Vec::new();
    for command in commands::all() {
        insert(&mut roots, command, 0);
    }
    for root in &mut roots {
        root.r#type = None;
        root.scope = Scope::of(root.name, reach);
    }
    roots
}

/// Files a command under the word of its path that begins at `start`.
fn insert(siblings: &mut Vec<Node>, command: &'static Command, start: usize) {
    let (_, words) = command.path.split_at(start);
    let Some((name, below)) = words.split_once(' ') else {
        let options = command.params().map(option).collect();
        let r#type = Some(CommandOptionType::SubCommand);
        siblings.push(Node { name: words, description: command.about, r#type, options, ..Node::default() });
        return;
    };
    if siblings.iter().all(|node| node.name != name) {
        let description = commands::about_family(command.path.split_at(start + name.len()).0);
        let r#type = Some(CommandOptionType::SubCommandGroup);
        siblings.push(Node { name, description, r#type, ..Node::default() });
    }
    if let Some(family) = siblings.iter_mut().find(|node| node.name == name) {
        insert(&mut family.options, command, command.path.len() - below.len());
    }
}

fn option(param: &'static Param) -> Node {
    use CommandOptionType as Type;

    let text = |max_length, autocomplete| (Type::String, Some(Values::Text { max_length, autocomplete }));
    let (kind, values) = match param.kind {
        Kind::Text { most } => text(most, false),
        Kind::Suggested { most, .. } => text(most, true),
        Kind::OneOf(..) => {
            let choices = param.choices().into_iter().map(|(name, value)| Named { name, value }).collect();
            (Type::String, Some(Values::OneOf { choices }))
        }
        Kind::Integer { least, most } => {
            (Type::Integer, Some(Values::Range { min_value: least, max_value: most }))
        }
        Kind::Flag => (Type::Boolean, None),
        Kind::Member => (Type::User, None),
        Kind::Channel => (Type::Channel, Some(Values::Channels { channel_types: CHANNELS })),
        Kind::File { .. } => (Type::Attachment, None),
    };
    let (name, description, required) = (param.name, param.about, param.required);
    Node { name, description, r#type: Some(kind), required, values, ..Node::default() }
}

impl Scope {
    const SERVER: u8 = 0;
    const DIRECT_WITH_BOT: u8 = 1;
    const OTHER_DIRECT: u8 = 2;
    const SERVER_INSTALL: u8 = 0;
    const USER_INSTALL: u8 = 1;

    /// Discord scopes a whole family at once, so it goes wherever any of its commands does.
    fn of(family: &str, reach: Reach) -> Option<Self> {
        let members = || commands::all().filter(|command| command.path.split(' ').next() == Some(family));
        let installed = &[Self::SERVER_INSTALL];
        Some(match reach {
            Reach::OneServer => return None,
            Reach::Anywhere if members().any(Command::travels) => Self {
                contexts: &[Self::SERVER, Self::DIRECT_WITH_BOT, Self::OTHER_DIRECT],
                integration_types: &[Self::SERVER_INSTALL, Self::USER_INSTALL],
            },
            _ if members().all(Command::needs_server) => {
                Self { contexts: &[Self::SERVER], integration_types: installed }
            }
            _ => Self { contexts: &[Self::SERVER, Self::DIRECT_WITH_BOT], integration_types: installed },
        })
    }
}
