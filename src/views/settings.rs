//! A campaign's settings, and the news that one has changed.

use std::borrow::Cow;

use super::action::{Action, ForGm, option};
use super::campaign::{FATE_MODES, fate_rule};
use super::{Private, Public};
use crate::chat::{Card, Form, FormInput, MenuOption, Message};
use crate::rules::{FateMode, Setting, SettingKind};
use crate::store::access::Gm;
use crate::store::campaigns::Campaign;
use crate::text::{self, Markdown, md};

/// A pick from the settings menu: a key, and the new value. A menu posted by format 1 has none where a form asks.
pub type SettingPick = (String, Option<String>);

pub const NAME_KEY: &str = "name";
pub const FATE_KEY: &str = "fate";

pub fn panel(gm: Gm, settings: &[Setting]) -> Private {
    let Campaign { id, name, fate, options, .. } = &gm.campaign;
    let line = |setting: &Setting| {
        md!("{}: **{}**\n↳ {}", setting.title, shown(&options.get(setting), 100), setting.help)
    };
    let fate_line = md!("Fate: **{}**\n↳ {}", fate.to_string(), fate_rule(*fate));
    let body = Markdown::lines_of(std::iter::once(fate_line).chain(settings.iter().map(line)));
    let card = Card::new(md!("{}: settings", name), body).footer("The table is told of each change.");

    let modes = FATE_MODES.into_iter().filter(|mode| mode != fate);
    let modes =
        modes.map(|mode| option(&(FATE_KEY, Some(mode)), format!("Fate: set to {mode}"), fate_rule(mode)));
    let choices = settings.iter().flat_map(|setting| picks(setting, &options.get(setting)));
    let menu = Action::Gm(*id, ForGm::Settings).menu("Change a setting", modes.chain(choices));
    // Discord sends nothing when a menu's row is picked twice, so a cancelled form could not be opened again.
    let typed = settings
        .iter()
        .filter(|setting| matches!(setting.kind, SettingKind::Number { .. } | SettingKind::Names));
    let forms = typed.map(|setting| (setting.key, setting.title)).chain([(NAME_KEY, "Rename the campaign")]);
    let buttons =
        forms.map(|(key, title)| Action::Gm(*id, ForGm::Edit(key.into())).plain(format!("{title}…")));
    Private::new(Message::from(card).menu(menu).buttons(buttons))
}

fn shown(value: &str, most: usize) -> Cow<'_, str> {
    if value.is_empty() { "not set".into() } else { text::shorten(value, most) }
}

/// Each pick names the value that it sets, so that picking it twice changes nothing twice.
fn picks(setting: &Setting, current: &str) -> Vec<MenuOption> {
    let values = match setting.kind {
        SettingKind::Toggle => &["off", "on"],
        SettingKind::OneOf(values) => values,
        SettingKind::Number { .. } | SettingKind::Names => &[],
    };
    let pick = |value| {
        option(&(setting.key, Some(value)), format!("{}: set to {value}", setting.title), setting.help)
    };
    values.iter().filter(|&&value| value != current).map(pick).collect()
}

/// With no setting, it asks for the campaign's name.
pub fn form(gm: Gm, setting: Option<&Setting>) -> Form {
    let (key, input) = match setting {
        Some(setting) => {
            let input = FormInput::line(setting.title, gm.campaign.options.get(setting));
            (setting.key, FormInput { placeholder: setting.help.into(), ..input })
        }
        None => (NAME_KEY, FormInput::line("Name", &gm.campaign.name)),
    };
    let id = Action::Gm(gm.campaign.id, ForGm::Setting(key.into())).id();
    Form { id, title: "Campaign settings".into(), inputs: vec![input] }
}

fn news(what: &Markdown) -> Public {
    Public::text(md!("The GM has changed a setting: {}", what))
}

pub fn fate_changed(mode: FateMode) -> Public {
    news(&md!("fate is now **{}**. {} No points have moved.", mode.to_string(), fate_rule(mode)))
}

pub fn renamed(name: &str) -> Public {
    news(&md!("the campaign is now called **{}**.", name))
}

pub fn changed(setting: &Setting, value: &str) -> Public {
    news(&md!("{} is now **{}**.\n-# {}", setting.title, shown(value, 500), setting.help))
}

pub fn no_secret_points_yet() -> Markdown {
    "Characters made before now got no secret points. `/gm fate roll character:party` rolls them.".into()
}
