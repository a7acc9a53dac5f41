//! A campaign's page, its channels, and starting one.

use super::action::{Action, Anywhere, AtTable};
use super::handover::claim;
use super::markdown::{channel, clipped, day, mention};
use super::{DirectMessage, Private, Public};
use crate::chat::{Button, Card, Permission, Tone};
use crate::ids::{ChannelId, MemberId};
use crate::limits::discord as most;
use crate::rules::{FateMode, Options, SYSTEMS, Setting, System};
use crate::store::campaigns::{Campaign, CampaignState};
use crate::store::takeovers::Takeover;
use crate::text::{self, Markdown, md};

pub(super) const FATE_MODES: [FateMode; 3] = [FateMode::Open, FateMode::Secret, FateMode::None];

pub(super) fn fate_rule(mode: FateMode) -> &'static str {
    match mode {
        FateMode::Open => "Any fate points are held and spent in the open.",
        FateMode::Secret => {
            "Each character has secret fate: only the GM knows how much, and when it is spent."
        }
        FateMode::None => "No fate points are rolled for new characters.",
    }
}

pub fn founded(campaign: &Campaign, gm: MemberId) -> Public {
    let body = md!(
        "{} runs {} here. {}\n\n**Players:** press **Make a character**. After that, `/sheet` has a button for \
         nearly everything.\n**GM:** `/help` always says what you can do next.",
        mention(gm),
        campaign.system.title,
        fate_rule(campaign.fate),
    );
    let card = Card::new(md!("Welcome to {}", campaign.name), body).tone(Tone::Done);
    Public::new(card).buttons([create_button(campaign), super::guides::how_to_play_button()])
}

pub(super) fn create_button(campaign: &Campaign) -> Button {
    Action::Table(campaign.id, AtTable::Create).main("Make a character")
}

pub struct CampaignPage<'a> {
    pub campaign: &'a Campaign,
    pub gms: Vec<MemberId>,
    pub channels: Vec<ChannelId>,
    pub party: usize,
    pub settings: &'a [Setting],
    pub takeovers: Vec<Takeover>,
}

impl CampaignPage<'_> {
    pub fn public(&self) -> Public {
        let Campaign { name, system, fate, state, home, rules, options, created_at, imported_at, .. } =
            self.campaign;
        let body = md!(
            "{}{}. {}. Begun {}.{}{}\n{}",
            system.title,
            rules.map(|_| ", with house rules"),
            text::plural(self.party, "living character"),
            day(*created_at),
            imported_at.map(|at| md!(" **Imported from a file** {}.", day(at))),
            (*state != CampaignState::Active).then(|| md!(" It is **{}**.", state.to_string())),
            fate_rule(*fate)
        );
        let place = |&id: &ChannelId| md!("{}{}", channel(id), (Some(id) == *home).then_some(" (home)"));
        let defaults = Options::default();
        let changed = self.settings.iter().filter(|setting| options.get(setting) != defaults.get(setting));
        let changed = changed.map(|setting| md!("{}: {}", setting.title, options.get(setting)));
        let field = |lines: Vec<Markdown>| clipped(lines, most::FIELD_VALUE);
        Public::new(
            Card::new(Markdown::of(name), body)
                .field("GMs", field(self.gms.iter().copied().map(mention).collect()))
                .field("Channels", field(self.channels.iter().map(place).collect()))
                .field("Optional rules", field(changed.collect()))
                .field("Takeovers", field(self.takeovers.iter().rev().copied().map(claim).collect())),
        )
    }
}

pub fn linked(campaign: &Campaign, linked: ChannelId, is_home: bool) -> Private {
    let rolls = if is_home {
        "Rolls made here show in everyone's `/history`."
    } else {
        "Rolls made there show only there."
    };
    Private::text(md!(
        "{} belongs to **{}**. Announcements go to {}. {}",
        channel(linked),
        campaign.name,
        campaign.home.map_or_else(|| "nowhere yet".into(), channel),
        Markdown::from(rolls)
    ))
}

pub fn unlinked(campaign: &Campaign, freed: ChannelId, by: MemberId) -> DirectMessage {
    DirectMessage::text(md!(
        "{} freed {} from **{}**. The campaign is whole, and `/campaign link` gives it another channel.",
        mention(by),
        channel(freed),
        campaign.name
    ))
}

/// `None` if the bot can post its own messages here.
pub fn permission_warning(lacking: &[Permission]) -> Option<Markdown> {
    let names =
        || Markdown::join(lacking.iter().map(|permission| md!("**{}**", permission.to_string())), ", ");
    (!lacking.is_empty()).then(|| {
        md!(
            "⚠️ I lack {} in this channel, so I can't announce or update anything here. Add my role to the channel, \
             with those permissions.",
            names()
        )
    })
}

pub fn no_home() -> Markdown {
    "The table was not told, as the campaign has no home channel. `/campaign link home:true` sets one.".into()
}

pub fn not_here_yet(member: MemberId) -> Markdown {
    md!("{} hasn't played here yet, and so got no message.", mention(member))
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
    let rules =
        Markdown::lines_of(FATE_MODES.map(|mode| md!("**{}:** {}", mode.to_string(), fate_rule(mode))));
    let button = |mode: FateMode| {
        Action::from(Anywhere::Found(Some(system.id.into()), Some(mode))).plain(format!("Fate: {mode}"))
    };
    Private::text(md!("How will fate points work? You can change this later.\n{}", rules))
        .buttons(FATE_MODES.map(button))
}

pub fn now_gm(name: &str) -> Private {
    Private::text(md!("You are the GM of **{}**. `/campaign settings` can rename it.", name))
}
