//! A campaign's page, its settings, and starting one.

use itertools::join;

use super::action::{Action, Anywhere, ForGm, option};
use super::markdown::{author, bold, channel, clipped, day, mention, moment};
use super::{Private, Public};
use crate::chat::{Card, MenuOption, Message, Permission, Tone};
use crate::ids::{ChannelId, MemberId};
use crate::limits::discord as most;
use crate::rules::{FateMode, SYSTEMS, Setting, SettingKind, System};
use crate::store::access::Gm;
use crate::store::campaigns::{Campaign, CampaignState};
use crate::store::takeovers::{Takeover, TakeoverState};
use crate::text::{self, Plain};
use crate::time::Time;

pub const FATE_MODES: [FateMode; 3] = [FateMode::Open, FateMode::Secret, FateMode::None];

pub fn fate_rule(mode: FateMode) -> &'static str {
    match mode {
        FateMode::Open => "Any fate points are held and spent in the open.",
        FateMode::Secret => {
            "Each character has secret fate: only the GM knows how much, and when it is spent."
        }
        FateMode::None => "No fate points are rolled for new characters.",
    }
}

pub fn founded(campaign: &Campaign, gm: MemberId) -> Public {
    let body = format!(
        "{} runs {} here. {}\n\n**Players:** roll a character with `/character create`.\n\
         **GM:** `/campaign settings` has the optional rules, and `/help gm` the rest.",
        mention(gm),
        campaign.system.title,
        fate_rule(campaign.fate),
    );
    Public::new(Card::new(Plain(&campaign.name).to_string(), body).tone(Tone::Done))
}

pub struct Info<'a> {
    pub campaign: &'a Campaign,
    pub gms: Vec<MemberId>,
    pub channels: Vec<ChannelId>,
    pub party: usize,
    pub settings: &'a [Setting],
    pub takeovers: Vec<Takeover>,
}

impl Info<'_> {
    pub fn public(&self) -> Public {
        let Campaign { name, system, fate, state, home, rules, options, created_at, imported_at, .. } =
            self.campaign;
        let imported =
            imported_at.map(|at| format!(" **Imported from a file** {}.", day(at))).unwrap_or_default();
        let house = if rules.is_some() { ", with house rules" } else { "" };
        let state =
            if *state == CampaignState::Active { String::new() } else { format!(" It is **{state}**.") };
        let party = text::plural(self.party, "living character");
        let body = format!(
            "{}{house}. {party}. Begun {}.{imported}{state}\n{}",
            system.title,
            day(*created_at),
            fate_rule(*fate)
        );
        let place =
            |&id: &ChannelId| format!("{}{}", channel(id), if Some(id) == *home { " (home)" } else { "" });
        let defaults = crate::rules::Options::default();
        let changed = self.settings.iter().filter(|setting| options.get(setting) != defaults.get(setting));
        let changed = changed.map(|setting| format!("{}: {}", setting.title, Plain(&options.get(setting))));
        let field = |lines: Vec<String>| clipped(lines, most::FIELD_VALUE);
        Public::new(
            Card::new(Plain(name).to_string(), body)
                .field("GMs", field(self.gms.iter().copied().map(mention).collect()))
                .field("Channels", field(self.channels.iter().map(place).collect()))
                .field("Optional rules", field(changed.collect()))
                .field("Takeovers", field(self.takeovers.iter().rev().copied().map(takeover).collect())),
        )
    }
}

pub fn takeover(claim: Takeover) -> String {
    let outcome = match claim.outcome {
        TakeoverState::Pending => {
            format!("unless a GM refuses, they can take it from {}", moment(claim.due()))
        }
        TakeoverState::Refused => "a GM refused".into(),
        TakeoverState::Taken => "they took it over".into(),
        TakeoverState::Lapsed => "the claim lapsed".into(),
    };
    format!("{} claimed the campaign on {}: {outcome}.", author(claim.claimant), day(claim.asked_at))
}

/// For each reply to a GM while a claim is pending, since a direct message may never have reached them.
pub fn claim_warning(claim: Takeover) -> String {
    format!(
        "⚠️ A server manager ({}) can take this campaign from {}. `/campaign takeover refuse:true` stops that.",
        author(claim.claimant),
        moment(claim.due())
    )
}

pub fn clearing_warning(due: Time) -> String {
    format!(
        "⚠️ A server manager can destroy it from {}. `/campaign restore` keeps it, and `/campaign export` a copy.",
        moment(due)
    )
}

/// `None` if the bot can post its own messages here.
pub fn permission_warning(lacking: &[Permission]) -> Option<String> {
    let names = join(lacking.iter().map(|permission| format!("**{permission}**")), ", ");
    (!lacking.is_empty()).then(|| {
        format!("⚠️ I lack {names} in this channel, so I can't announce or update anything here. Add my role to the channel, with those permissions.")
    })
}

/// A pick from the settings menu: a key, and the new value. A menu posted by format 1 has none where a form asks.
pub type SettingPick = (String, Option<String>);

pub const NAME_KEY: &str = "name";
pub const FATE_KEY: &str = "fate";

pub fn settings(gm: Gm, settings: &[Setting]) -> Private {
    let Campaign { id, name, fate, options, .. } = &gm.campaign;
    let line = |setting: &Setting| {
        let value = options.get(setting);
        let value = if value.is_empty() { "not set".into() } else { text::shorten(&value, 100) };
        format!("{}: {}\n↳ {}", setting.title, bold(&value), Plain(setting.help))
    };
    let fate_line = format!("Fate: **{fate}**\n↳ {}", fate_rule(*fate));
    let body = join(std::iter::once(fate_line).chain(settings.iter().map(line)), "\n");
    let card =
        Card::new(format!("{}: settings", Plain(name)), body).footer("The table is told of each change.");
    let modes = FATE_MODES.into_iter().filter(|mode| mode != fate);
    let modes =
        modes.map(|mode| option(&(FATE_KEY, Some(mode)), format!("Fate: set to {mode}"), fate_rule(mode)));
    let picks = settings.iter().flat_map(|setting| setting_picks(setting, &options.get(setting)));
    let menu = Action::Gm(*id, ForGm::Settings).menu("Change a setting", modes.chain(picks));
    // Discord sends nothing when a menu's row is picked twice, so a cancelled form could not be opened again.
    let typed = settings
        .iter()
        .filter(|setting| matches!(setting.kind, SettingKind::Number { .. } | SettingKind::Names));
    let forms = typed.map(|setting| (setting.key, setting.title)).chain([(NAME_KEY, "Rename the campaign")]);
    let buttons =
        forms.map(|(key, title)| Action::Gm(*id, ForGm::Edit(key.into())).plain(format!("{title}…")));
    Private::new(Message::from(card).menu(menu).buttons(buttons))
}

/// Each pick names the value that it sets, so that picking it twice changes nothing twice.
fn setting_picks(setting: &Setting, current: &str) -> Vec<MenuOption> {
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

/// The offer that `/character create` makes where there is no campaign.
pub fn offer_to_found() -> Private {
    let text =
        "There is no campaign in this channel yet. Ask your GM to run `/campaign create`, or start one now.";
    Private::text(text).buttons([Action::from(Anywhere::Found(None, None)).main("I am the GM")])
}

pub fn ask_system() -> Private {
    let button =
        |system: &System| Action::from(Anywhere::Found(Some(system.id.into()), None)).plain(system.title);
    Private::text("Which game will you play?").buttons(SYSTEMS.map(button))
}

pub fn ask_fate(system: &System) -> Private {
    let rules = join(FATE_MODES.map(|mode| format!("**{mode}:** {}", fate_rule(mode))), "\n");
    let button = |mode: FateMode| {
        Action::from(Anywhere::Found(Some(system.id.into()), Some(mode))).plain(format!("Fate: {mode}"))
    };
    Private::text(format!("How will fate points work? You can change this later.\n{rules}"))
        .buttons(FATE_MODES.map(button))
}
