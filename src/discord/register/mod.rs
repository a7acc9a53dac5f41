//! Tells Discord about the commands, and takes back any that an earlier setting left elsewhere.

mod survey;
mod tree;

use std::time::Duration;

use serde::Serialize;
use serde_json::Value;
use serenity::all::ApplicationId;
use tokio::time::sleep;
use tracing::{info, warn};

pub use self::survey::{Survey, findings};
use self::tree::{Node, Reach, tree};
use super::Error;
use super::application::{Application, ENABLE_USER_INSTALL};
use super::failure::{HttpFailure, code};
use super::rest::Rest;
use super::route::Route;
use crate::ids::ServerId;

const RETRY: Duration = Duration::from_secs(15);
/// The type of the command that launches an application's Activity.
const ENTRY_POINT: u8 = 4;

#[derive(Serialize)]
#[serde(untagged)]
enum Registered {
    Ours(Node),
    /// One that Discord added, and won't let the bot remove.
    Theirs(Value),
}

/// Replaces the commands of the server `home`, or else the global ones. It keeps trying while Discord is down or
/// the bot waits to be invited.
pub async fn commands(rest: &Rest, application: &Application, home: Option<ServerId>) -> Result<(), Error> {
    let mut reach = match home {
        Some(_) => Reach::OneServer,
        None if application.may_allow_user_install() => Reach::Anywhere,
        None => Reach::Servers,
    };
    loop {
        let tree: Vec<_> = tree(reach).into_iter().map(Registered::Ours).collect();
        let count = tree.len();
        match replace(rest, application.id, home, tree).await {
            Ok(()) => {
                info!("registered {count} commands");
                return Ok(());
            }
            Err(HttpFailure::Refused { fields, .. })
                if reach == Reach::Anywhere
                    && (fields.mention("integration_types") || fields.mention("contexts")) =>
            {
                warn!(
                    "Discord refused user install, so /roll works only where the bot is. {ENABLE_USER_INSTALL}"
                );
                reach = Reach::Servers;
                continue;
            }
            Err(failure @ HttpFailure::Refused { status: 400, .. }) => {
                return Err(Error::Commands(failure.to_string()));
            }
            Err(HttpFailure::Refused { status: 401, .. }) => return Err(Error::Token),
            Err(HttpFailure::Refused { status: 403 | 404, .. }) if reach == Reach::OneServer => warn!(
                "the bot is not in the server that DISCORD_GUILD_ID names; open the invite link, and the \
                 commands will follow"
            ),
            Err(failure) => warn!(%failure, "could not register the commands yet"),
        }
        sleep(RETRY).await;
    }
}

/// Removes the commands that the survey found where none belong. Any that can't be removed stay in it.
pub async fn clear_strays(rest: &Rest, application: ApplicationId, survey: &mut Survey) {
    for place in std::mem::take(&mut survey.strays) {
        match replace(rest, application, place, Vec::new()).await {
            Ok(()) => info!("removed the commands left {}", survey::describe(place)),
            Err(failure) => {
                warn!(%failure, "could not remove the commands left {}", survey::describe(place));
                survey.strays.push(place);
            }
        }
    }
}

async fn replace(
    rest: &Rest,
    application: ApplicationId,
    place: Option<ServerId>,
    mut commands: Vec<Registered>,
) -> Result<(), HttpFailure> {
    let route = Route::SetCommands(application, place);
    match rest.send(route, &commands, None).await {
        Err(HttpFailure::Refused { code: code::REMOVES_ENTRY_POINT, .. }) => {
            warn!(
                "the application has an Entry Point command, which Discord adds when Activities are enabled and \
                 won't let the bot remove (code 50240). It is kept. Fatekeeper has no Activity, so you can turn \
                 Activities off in the Developer Portal"
            );
            let present: Vec<Value> = rest.get(Route::Commands(application, place)).await?;
            commands.extend(
                present.into_iter().filter(|command| command["type"] == ENTRY_POINT).map(Registered::Theirs),
            );
            rest.send(route, &commands, None).await
        }
        sent => sent,
    }
}
