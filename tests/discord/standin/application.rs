//! The application as the Developer Portal has it, and its registered commands.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::contract::{self, list};
use super::rest::Refusal;
use super::world::{APPLICATION, SERVER, World};

const ENTRY_POINT: u64 = 4;

pub struct Application {
    /// They start as the guide leaves them.
    pub settings: Value,
    /// Those that the bot is in.
    pub servers: Vec<u64>,
    /// By server, with `None` for the global ones.
    pub commands: HashMap<Option<u64>, Vec<Value>>,
    /// Whatever the settings say.
    pub refuses_user_install: bool,
}

impl Default for Application {
    fn default() -> Self {
        let install = |scopes: &[&str], permissions: u64| json!({"oauth2_install_params": {"scopes": scopes, "permissions": permissions.to_string()}});
        let settings = json!({
            "id": APPLICATION.to_string(), "name": "Keeper", "bot_public": true, "bot_require_code_grant": false,
            "interactions_endpoint_url": null,
            "integration_types_config": {
                "0": install(&["applications.commands", "bot"], super::permission::ALL),
                "1": install(&["applications.commands"], 0),
            },
        });
        Self { settings, servers: vec![SERVER], commands: HashMap::new(), refuses_user_install: false }
    }
}

impl Application {
    /// Discord then adds a command of its own.
    pub fn enable_activities(&mut self) {
        let launch =
            json!({"name": "launch", "description": "Launch an activity", "type": ENTRY_POINT, "handler": 2});
        self.commands.entry(None).or_default().push(launch);
    }

    /// How many commands of this name a member of the server is offered.
    pub fn offers(&self, server: u64, name: &str) -> usize {
        let commands =
            [None, Some(server)].into_iter().filter_map(|place| self.commands.get(&place)).flatten();
        commands.filter(|command| command["name"] == name).count()
    }

    pub(super) fn list(&self, place: Option<u64>) -> Result<&[Value], Refusal> {
        if place.is_some_and(|server| !self.servers.contains(&server)) {
            return Err(Refusal::new(403, 50_001));
        }
        Ok(self.commands.get(&place).map_or(&[], Vec::as_slice))
    }
}

impl World {
    pub(super) fn register(&mut self, place: Option<u64>, body: Value) -> Result<Value, Refusal> {
        let mut commands = list(&body).to_vec();
        self.uphold(contract::commands(&commands))?;
        let launches = |command: &Value| command["type"] == ENTRY_POINT;
        if self.application.list(place)?.iter().any(launches) && !commands.iter().any(launches) {
            return Err(Refusal::new(400, 50_240));
        }
        let allowed = self.application.settings["integration_types_config"].get("1").is_some();
        let is_user_installable = |command: &Value| list(&command["integration_types"]).contains(&json!(1));
        if (self.application.refuses_user_install || !allowed) && commands.iter().any(is_user_installable) {
            return Err(Refusal::invalid("0.integration_types.1", &body));
        }
        for command in commands.iter_mut().filter(|command| command["type"].is_null()) {
            command["type"] = json!(1);
        }
        if !commands.iter().all(launches) {
            self.registrations.push((place, commands.clone()));
        }
        self.application.commands.insert(place, commands);
        Ok(body)
    }
}
