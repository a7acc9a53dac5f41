//! Turns serenity's interactions into requests. A field that is read here must be kept in [`super::salvage`].

use serenity::all::{
    self as model, ActionRowComponent, ApplicationId, AuthorizingIntegrationOwner,
    AuthorizingIntegrationOwners, ChannelType, CommandData, CommandDataOptionValue as Value,
    CommandInteraction, ComponentInteraction, ComponentInteractionDataKind, GuildId, Interaction,
    InteractionId, ModalInteraction, PartialChannel, Permissions, User,
};

use super::route::Hook;
use super::upload::Link;
use crate::chat::{Arg, Input, Member, NamedChannel, Permission, Place, Request};
use crate::ids::{ChannelId, MemberId, RequestId, ServerId};

/// An interaction, whose uploads have yet to be fetched.
pub struct Incoming {
    pub request: Request,
    pub uploads: Vec<Link>,
    pub hook: Hook,
    pub source: RequestOrigin,
}

/// What the member used, which decides how Discord lets the bot answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RequestOrigin {
    /// A command, or a form that a command opened.
    Command,
    /// A message's button or menu, or a form that one of those opened.
    Message,
    /// An option that is still being typed.
    Typing,
}

impl Incoming {
    /// Returns `None` for the kinds of interaction that the gateway never sends.
    pub fn new(interaction: Interaction) -> Option<Self> {
        match interaction {
            Interaction::Command(it) => Some(Self::command(it, RequestOrigin::Command)),
            Interaction::Autocomplete(it) => Some(Self::command(it, RequestOrigin::Typing)),
            Interaction::Component(it) => Some(Self::component(it)),
            Interaction::Modal(it) => Some(Self::form(it)),
            _ => None,
        }
    }

    fn command(it: CommandInteraction, source: RequestOrigin) -> Self {
        let hook = hook(it.id, it.application_id, it.token);
        let member = member(&it.user, it.member.and_then(|member| member.permissions));
        let server = it.guild_id.filter(|_| has_joined(&it.authorizing_integration_owners));
        let place = place(server, it.channel_id, it.channel.as_ref());
        let (input, uploads) = options(it.data, source);
        let bot_lacks = lacking(it.app_permissions, place);
        Self { request: Request { id: hook.id, member, place, input, bot_lacks }, uploads, hook, source }
    }

    fn component(it: ComponentInteraction) -> Self {
        let values = match it.data.kind {
            ComponentInteractionDataKind::StringSelect { values } => values,
            _ => Vec::new(),
        };
        let server = it.guild_id.filter(|_| has_joined(&it.authorizing_integration_owners));
        Self::control(
            hook(it.id, it.application_id, it.token),
            member(&it.user, it.member.and_then(|member| member.permissions)),
            place(server, it.channel_id, it.channel.as_ref()),
            Input::Control { id: it.data.custom_id, values },
            RequestOrigin::Message,
            it.app_permissions,
        )
    }

    /// serenity doesn't say how a form's app was installed, but a form only follows a command or a control
    /// that was accepted in the same place.
    fn form(it: ModalInteraction) -> Self {
        let inputs = it.data.components.into_iter().flat_map(|row| row.components);
        let values = inputs.filter_map(|input| match input {
            ActionRowComponent::InputText(input) => Some(input.value.unwrap_or_default()),
            _ => None,
        });
        Self::control(
            hook(it.id, it.application_id, it.token),
            member(&it.user, it.member.and_then(|member| member.permissions)),
            place(it.guild_id, it.channel_id, it.channel.as_ref()),
            Input::Control { id: it.data.custom_id, values: values.collect() },
            if it.message.is_some() { RequestOrigin::Message } else { RequestOrigin::Command },
            it.app_permissions,
        )
    }

    fn control(
        hook: Hook,
        member: Member,
        place: Place,
        input: Input,
        source: RequestOrigin,
        granted: Option<Permissions>,
    ) -> Self {
        let bot_lacks = lacking(granted, place);
        Self {
            request: Request { id: hook.id, member, place, input, bot_lacks },
            uploads: Vec::new(),
            hook,
            source,
        }
    }
}

fn hook(id: InteractionId, application: ApplicationId, token: String) -> Hook {
    Hook { id: RequestId(id.get()), application, token }
}

fn member(user: &User, permissions: Option<Permissions>) -> Member {
    let manages = Permissions::MANAGE_GUILD | Permissions::ADMINISTRATOR;
    let manages_server = permissions.is_some_and(|held| held.intersects(manages));
    Member { id: MemberId(user.id.get()), manages_server, is_bot: user.bot }
}

/// A member who installed the app for themselves can use it in servers that never added the bot.
fn has_joined(owners: &AuthorizingIntegrationOwners) -> bool {
    owners.0.is_empty()
        || owners.0.iter().any(|owner| matches!(owner, AuthorizingIntegrationOwner::GuildInstall(_)))
}

fn place(server: Option<GuildId>, id: model::ChannelId, channel: Option<&PartialChannel>) -> Place {
    // An ordinary channel's parent is its category.
    let thread = channel.filter(|channel| {
        matches!(
            channel.kind,
            ChannelType::NewsThread | ChannelType::PublicThread | ChannelType::PrivateThread
        )
    });
    Place {
        server: server.map(|server| ServerId(server.get())),
        channel: ChannelId(id.get()),
        parent: thread.and_then(|thread| thread.parent_id).map(|parent| ChannelId(parent.get())),
        is_private_thread: thread.is_some_and(|thread| thread.kind == ChannelType::PrivateThread),
    }
}

fn lacking(granted: Option<Permissions>, place: Place) -> Vec<Permission> {
    let Some(granted) = granted.filter(|granted| place.server.is_some() && !granted.administrator()) else {
        return Vec::new();
    };
    let send = match place.parent {
        Some(_) => (Permissions::SEND_MESSAGES_IN_THREADS, Permission::SendMessagesInThreads),
        None => (Permissions::SEND_MESSAGES, Permission::SendMessages),
    };
    let needed = [
        (Permissions::VIEW_CHANNEL, Permission::ViewChannel),
        send,
        (Permissions::EMBED_LINKS, Permission::EmbedLinks),
        (Permissions::ATTACH_FILES, Permission::AttachFiles),
    ];
    needed.into_iter().filter(|(bit, _)| !granted.contains(*bit)).map(|(_, name)| name).collect()
}

fn named_channel(id: model::ChannelId, channel: Option<&PartialChannel>) -> NamedChannel {
    const MEDIA: ChannelType = ChannelType::Unknown(16);
    let held = channel.and_then(|channel| channel.permissions).unwrap_or_default();
    let in_thread = channel.is_some_and(|channel| channel.thread_metadata.is_some());
    let writes = if in_thread { held.send_messages_in_threads() } else { held.send_messages() };
    NamedChannel {
        id: ChannelId(id.get()),
        is_forum: channel.is_some_and(|channel| matches!(channel.kind, ChannelType::Forum | MEDIA)),
        is_writable: held.administrator() || (held.view_channel() && writes),
    }
}

fn options(data: CommandData, source: RequestOrigin) -> (Input, Vec<Link>) {
    let CommandData { name: mut path, mut options, mut resolved, .. } = data;
    let (mut args, mut uploads, mut focused) = (Vec::new(), Vec::new(), String::new());
    while let Some(option) = options.pop() {
        let arg = match option.value {
            Value::SubCommandGroup(inner) | Value::SubCommand(inner) => {
                path.extend([" ", &option.name]);
                options = inner;
                continue;
            }
            Value::Attachment(id) => {
                // Nothing is uploaded until the command is sent.
                let file = resolved.attachments.remove(&id).filter(|_| source != RequestOrigin::Typing);
                uploads.extend(file.map(|file| Link::new(&path, option.name, file)));
                continue;
            }
            Value::Autocomplete { value, .. } => {
                focused.clone_from(&option.name);
                Arg::Text(value)
            }
            Value::String(text) => Arg::Text(text),
            Value::Integer(number) => Arg::Integer(number),
            Value::Boolean(flag) => Arg::Flag(flag),
            Value::Channel(id) => Arg::Channel(named_channel(id, resolved.channels.get(&id))),
            Value::User(id) => {
                let Some(user) = resolved.users.get(&id) else { continue };
                Arg::Member(member(user, resolved.members.get(&id).and_then(|member| member.permissions)))
            }
            _ => continue,
        };
        args.push((option.name, arg));
    }
    args.reverse();
    let input = match source {
        RequestOrigin::Typing => Input::Complete { path, args, focused },
        RequestOrigin::Command | RequestOrigin::Message => Input::Command { path, args },
    };
    (input, uploads)
}
