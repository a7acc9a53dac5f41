//! The bot's application in Discord's Developer Portal, and what is amiss with its settings.

use std::collections::HashMap;

use itertools::join;
use serde::Deserialize;
use serenity::all::{ApplicationId, Permissions};

use super::finding::{Finding, Verdict};

/// What the bot's own messages need. Replies to commands need nothing.
const PERMISSIONS: Permissions = Permissions::VIEW_CHANNEL
    .union(Permissions::SEND_MESSAGES)
    .union(Permissions::SEND_MESSAGES_IN_THREADS)
    .union(Permissions::EMBED_LINKS)
    .union(Permissions::ATTACH_FILES);
const SCOPES: [&str; 2] = ["bot", "applications.commands"];

const SERVER_INSTALL: &str = "0";
const USER_INSTALL: &str = "1";

pub const TOKEN: &str = "Token";
pub const ENABLE_USER_INSTALL: &str = "To let members roll anywhere, choose Installation in the Developer \
                                       Portal, tick User Install and restart the bot";

#[derive(Deserialize)]
pub struct Application {
    pub id: ApplicationId,
    /// `None` if they can't be read, which must not keep the bot from starting.
    #[serde(flatten)]
    settings: Option<Settings>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Settings {
    name: String,
    bot_public: bool,
    bot_require_code_grant: bool,
    interactions_endpoint_url: Option<String>,
    custom_install_url: Option<String>,
    /// What older applications have in place of a server install's defaults.
    install_params: Option<Defaults>,
    integration_types_config: Option<HashMap<String, Option<Install>>>,
}

#[derive(Deserialize)]
struct Install {
    oauth2_install_params: Option<Defaults>,
}

/// What the Add App button asks for.
#[derive(Deserialize)]
struct Defaults {
    scopes: Vec<String>,
    permissions: Permissions,
}

impl Application {
    pub fn invite_link(&self) -> String {
        let (id, scopes, permissions) = (self.id, SCOPES.join("+"), PERMISSIONS.bits());
        format!(
            "https://discord.com/oauth2/authorize?client_id={id}&scope={scopes}&permissions={permissions}"
        )
    }

    pub fn may_allow_user_install(&self) -> bool {
        self.settings.as_ref().and_then(|settings| settings.allows(USER_INSTALL)) != Some(false)
    }

    pub fn findings(&self) -> Vec<Finding> {
        let Some(settings) = &self.settings else {
            let text = "Discord accepts it, but this version can't read the application's settings";
            return vec![Verdict::Note.on(TOKEN, text)];
        };
        let token =
            Verdict::Ok.on(TOKEN, format!("Discord accepts it, for the application \"{}\"", settings.name));
        let checks = [Settings::endpoint, Settings::server_install, Settings::add_app];
        [token]
            .into_iter()
            .chain(checks.map(|check| check(settings)))
            .chain(settings.user_install())
            .collect()
    }
}

impl Settings {
    /// `None` if Discord doesn't say.
    fn allows(&self, install: &str) -> Option<bool> {
        self.integration_types_config.as_ref().map(|installs| installs.contains_key(install))
    }

    /// The URL can hold a secret, so it isn't quoted.
    fn endpoint(&self) -> Finding {
        const SUBJECT: &str = "Endpoint";
        if self.interactions_endpoint_url.as_ref().is_none_or(String::is_empty) {
            return Verdict::Ok
                .on(SUBJECT, "No Interactions Endpoint URL is set, so commands come to the bot");
        }
        Verdict::Fault.on(
            SUBJECT,
            "An Interactions Endpoint URL is set, so Discord sends every command there and the bot hears \
             nothing. Choose General Information in the Developer Portal, and empty it",
        )
    }

    fn server_install(&self) -> Finding {
        let (verdict, text) = if self.allows(SERVER_INSTALL) == Some(false) {
            (
                Verdict::Fault,
                "No server can add the bot. Choose Installation in the Developer Portal, and tick Guild Install",
            )
        } else if self.bot_require_code_grant {
            (
                Verdict::Fault,
                "The invite link won't work. Choose Bot in the Developer Portal, and turn off Requires OAuth2 \
                 Code Grant",
            )
        } else if self.bot_public {
            (
                Verdict::Ok,
                "Anyone can add the bot to a server. To keep it to yours, set Install Link to None under \
                 Installation, then turn off Public Bot under Bot",
            )
        } else {
            (Verdict::Ok, "Only the application's owner can add the bot to a server")
        };
        verdict.on("Server install", text)
    }

    fn add_app(&self) -> Finding {
        const SUBJECT: &str = "Add App";
        const FIX: &str = "Choose Installation in the Developer Portal, and under Default Install Settings give \
                           Guild Install";
        if self.custom_install_url.as_ref().is_some_and(|url| !url.is_empty()) {
            return Verdict::Ok.on(SUBJECT, "The button opens a link of your own");
        }
        let install =
            self.integration_types_config.as_ref().and_then(|installs| installs.get(SERVER_INSTALL));
        let defaults = install.and_then(|install| install.as_ref()?.oauth2_install_params.as_ref());
        let Some(Defaults { scopes, permissions }) = defaults.or(self.install_params.as_ref()) else {
            return Verdict::Ok.on(SUBJECT, "There is no such button, so servers use the invite link");
        };
        let names = |permissions: Permissions| join(permissions.get_permission_names(), ", ");
        if !scopes.iter().any(|scope| scope == "bot") {
            let text = format!(
                "The button adds the commands without the bot, so announcements fail in those servers. {FIX} the \
                 scope bot, and the permissions {}",
                names(PERMISSIONS)
            );
            Verdict::Fault.on(SUBJECT, text)
        } else if permissions.administrator() || permissions.contains(PERMISSIONS) {
            Verdict::Ok.on(SUBJECT, "The button asks for the scopes and permissions that the bot needs")
        } else {
            let lacking = names(PERMISSIONS - *permissions);
            Verdict::Note
                .on(SUBJECT, format!("The button asks for too little. {FIX} the permissions {lacking}"))
        }
    }

    fn user_install(&self) -> Option<Finding> {
        const SUBJECT: &str = "User install";
        Some(if self.allows(USER_INSTALL)? {
            Verdict::Ok.on(SUBJECT, "Members can add the app to their own accounts")
        } else {
            Verdict::Note.on(
                SUBJECT,
                format!("It is off, so /roll works only where the bot is. {ENABLE_USER_INSTALL}"),
            )
        })
    }
}
