//! The commands as Discord's JSON, from their one definition.

use serde::Serialize;
use serenity::all::{ChannelType, CommandOptionType};

use crate::commands::{self, Command, Param, ParamKind};
use crate::discord::wire::Named;

/// The channels that can be named. A thread is not among them: its option would not say whose channel holds it,
/// so one campaign could capture a thread of another's.
const CHANNELS: &[ChannelType] =
    &[ChannelType::Text, ChannelType::Voice, ChannelType::News, ChannelType::Forum];

#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    OneServer,
    /// Servers that have the bot, and direct messages with it.
    Servers,
    /// Also wherever a member who installed the app goes.
    Anywhere,
}

/// A command, a group, a subcommand or an option.
#[derive(Default, Serialize)]
pub struct Node {
    pub name: &'static str,
    description: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    r#type: Option<CommandOptionType>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<Node>,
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

pub fn tree(reach: Reach) -> Vec<Node> {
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
        ParamKind::Text { most } => text(most, false),
        ParamKind::Suggested { most, .. } => text(most, true),
        ParamKind::OneOf(..) => {
            let choices = param.choices().into_iter().map(|(name, value)| Named { name, value }).collect();
            (Type::String, Some(Values::OneOf { choices }))
        }
        ParamKind::Integer { least, most } => {
            (Type::Integer, Some(Values::Range { min_value: least, max_value: most }))
        }
        ParamKind::Flag => (Type::Boolean, None),
        ParamKind::Member => (Type::User, None),
        ParamKind::Channel => (Type::Channel, Some(Values::Channels { channel_types: CHANNELS })),
        ParamKind::File { .. } => (Type::Attachment, None),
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
            Reach::Anywhere if members().any(Command::is_user_installable) => Self {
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
