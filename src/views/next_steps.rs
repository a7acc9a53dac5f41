//! The first page of `/help`: what this member can do now, with a button for each.

use itertools::Itertools;

use super::action::{Action, Anywhere, AtTable, Shortcut, TurnMove};
use super::{Private, campaign, guides, nudge};
use crate::chat::{Button, ButtonStyle, Card, Message};
use crate::ids::{MessageId, RequestId};
use crate::store::access::Viewer;
use crate::store::campaigns::Campaign;
use crate::store::waits::Wait;
use crate::text::{Markdown, md};

const FOOTER: &str = "/help topic: takes a question, a command or anything in the rules.";

pub enum NextStep {
    Turn {
        fight: RequestId,
        revision: u32,
    },
    /// For the request that this message shows.
    Roll(Wait, Option<MessageId>),
    MakeCharacter {
        is_first: bool,
    },
    FinishCharacter,
    PickCharacter,
    Advance,
    /// As the character of this name.
    Play(String),
    Inbox,
    GatherParty,
    Run,
    Archived,
}

impl NextStep {
    fn words(&self) -> Markdown {
        match self {
            Self::Turn { .. } => "⚔️ **It is your turn** in the fight.".into(),
            Self::Roll(wait, message) => md!("🎲 **The GM is waiting** for {}.", nudge::link("your roll", *wait, *message)),
            Self::MakeCharacter { is_first: true } => {
                "You have no character yet. Making one takes a few minutes, and the bot asks one thing at a time.".into()
            }
            Self::MakeCharacter { is_first: false } => "You have nobody in play. You can make a new character.".into(),
            Self::FinishCharacter => "You have a character half made.".into(),
            Self::PickCharacter => "You have several characters. Pick the one to play with `/character use`.".into(),
            Self::Advance => "⭐ You have earned **an advance**.".into(),
            Self::Play(name) => md!(
                "You play **{}**. Your sheet's **Check** menu makes a test, and `/roll` rolls anything else. \
                 In a fight you are pinged on your turn.",
                name
            ),
            Self::Inbox => "📥 **Something waits** in your inbox.".into(),
            Self::GatherParty => {
                "You are the GM, and nobody has a character yet. Players press **Make a character** on the welcome \
                 card, or type `/help`. Meanwhile you can look through the optional rules."
                    .into()
            }
            Self::Run => "You are the GM. Only you see the replies to these:\n\
                 `/gm request` asks for a check\n`/gm fight` starts a fight\n`/gm handout` gives a clue\n\
                 `/gm loot` leaves things to take\n`/gm track` counts anything\n`/gm undo` mends a mistake"
                .into(),
            Self::Archived => "This campaign is archived. It can be read, and a GM can reopen it with `/campaign restore`.".into(),
        }
    }

    fn buttons(&self, campaign: &Campaign) -> Vec<Button> {
        let shortcuts: &[_] = match *self {
            Self::Turn { fight, revision } => {
                return vec![
                    Action::Table(campaign.id, AtTable::Turn(fight, revision, TurnMove::Recall))
                        .plain("Take my turn"),
                ];
            }
            Self::MakeCharacter { .. } => return vec![campaign::create_button(campaign)],
            Self::Roll(..) | Self::PickCharacter => &[],
            Self::FinishCharacter => &[Shortcut::Resume],
            Self::Advance => &[Shortcut::Advance],
            Self::Play(_) => &[Shortcut::Sheet, Shortcut::Shop, Shortcut::Journal, Shortcut::Recap],
            Self::Inbox => &[Shortcut::Inbox],
            Self::GatherParty => &[Shortcut::Settings],
            Self::Run => &[Shortcut::Party, Shortcut::Session, Shortcut::Journal, Shortcut::Recap],
            Self::Archived => &[Shortcut::Journal, Shortcut::Recap],
        };
        shortcuts.iter().map(|shortcut| shortcut.button()).collect()
    }
}

/// The most pressing step comes first.
pub fn page(viewer: &Viewer, steps: &[NextStep]) -> Private {
    let campaign = &viewer.campaign;
    let body = Markdown::join(steps.iter().map(NextStep::words), "\n\n");
    let card = Card::new(md!("{}: what now?", campaign.name), body).footer(FOOTER);
    let buttons = steps.iter().flat_map(|step| step.buttons(campaign)).chain([guides::how_to_play_button()]);
    let mut buttons = buttons.unique_by(|button| button.id.clone()).collect_vec();
    buttons.iter_mut().take(1).for_each(|first| first.style = ButtonStyle::Main);
    Private::new(Message::from(card).buttons(buttons).menu(guides::menu(viewer.is_gm())))
}

pub fn without_campaign(is_in_server: bool) -> Private {
    let (start, found) = if is_in_server {
        let found = Action::from(Anywhere::Found(None, None)).main("I am the GM");
        ("No campaign is played in this channel. Go to your group's channel, or start one here.", Some(found))
    } else {
        ("A campaign is played in a server's channel. A GM can also use `/gm` here, in private.", None)
    };
    let body = md!(
        "{}\n\nDice work anywhere: try `/roll dice:2d6+3`, or `/odds` for their chances.",
        Markdown::from(start)
    );
    Private::new(
        Message::from(Card::new("Fatekeeper", body).footer(FOOTER)).buttons(found).menu(guides::menu(true)),
    )
}
