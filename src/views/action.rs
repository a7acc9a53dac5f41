//! What a button, menu or form does. It travels in the control's id, so it works after any restart.
//!
//! The variants' names are in buttons that are already posted, so one that is renamed keeps its old name for serde.
//!
//! Members' clients can read it, so it holds nothing secret. The variant that it is under decides who may use it.

use serde::{Deserialize, Serialize};
use strum::VariantNames;

use super::request::RequestMove;
use super::sheet::SheetView;
use crate::chat::{Button, ButtonStyle, Menu, MenuOption};
use crate::dice;
use crate::ids::{
    CampaignId, ChangeNumber, CharacterId, InboxItemId, MemberId, OutboxId, RequestId, RulesId,
};
use crate::rules::procedure::Token;
use crate::rules::{Defence, FateMode, SeatId, Shelf, TrackId};
use crate::store::journal::notes::{NoteKind, SeenBy};
use crate::store::rolls::Visibility;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Action {
    #[serde(rename = "a")]
    Anywhere(Anywhere),
    /// For members of the campaign's server.
    #[serde(rename = "t")]
    Table(CampaignId, AtTable),
    /// For whoever is a GM of the campaign when they press it.
    #[serde(rename = "g")]
    Gm(CampaignId, ForGm),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, VariantNames, strum::IntoStaticStr)]
pub enum Anywhere {
    /// Rolls this text, for this member only.
    Roll(MemberId, Visibility, String),
    /// The same in the open, for text that was read in another style.
    Styled(MemberId, dice::Style, String),
    /// One of the meanings that ambiguous dice could have.
    Meant(RequestId, usize),
    Again(Option<CampaignId>, RequestId),
    Reveal(Option<CampaignId>, RequestId),
    Fight(RequestId, FightMove),
    /// The steps of starting a campaign from `/character create`: the game is picked, then the fate mode.
    Found(Option<String>, Option<FateMode>),
    /// A page of one of the subjects of `/help`, in place.
    Help(Token, usize),
    /// The same as a new private message.
    Read(Token),
    /// A menu of subjects.
    Subjects,
    /// Does what a command does when it is given no options.
    Run(Shortcut),
    /// Shows the table a handout. It is here because its holder may press it in a direct message.
    Share(CampaignId, RequestId),
    Macros(usize),
    Erase,
    /// A server manager destroys the deleted campaigns whose notice has run.
    Clear,
    Dismiss,
}

/// A command that a button can stand for. Its string is the command's path.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Shortcut {
    Help,
    Sheet,
    Advance,
    Shop,
    Recap,
    #[strum(serialize = "note list")]
    Journal,
    #[strum(serialize = "character resume")]
    Resume,
    #[strum(serialize = "gm inbox")]
    Inbox,
    #[strum(serialize = "gm party")]
    Party,
    #[strum(serialize = "gm session")]
    Session,
    #[strum(serialize = "campaign settings")]
    Settings,
}

impl Shortcut {
    pub fn button(self) -> Button {
        let label = match self {
            Self::Help => "What now?",
            Self::Sheet => "My sheet",
            Self::Advance => "Advances",
            Self::Shop => "Shop",
            Self::Recap => "Recap",
            Self::Journal => "Journal",
            Self::Resume => "Finish your character",
            Self::Inbox => "Inbox",
            Self::Party => "The party",
            Self::Session => "End the session",
            Self::Settings => "Settings",
        };
        Action::from(Anywhere::Run(self)).plain(label)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum JournalMove {
    /// A page of the journal, or of one kind of thing in it.
    List(Option<NoteKind>, usize),
    /// A page of what these words find.
    Find(String, usize),
    /// The menu of notes.
    Pick,
    /// Opens the form for a search, and sends it.
    AskWords,
    Words,
    /// Opens the form for a new note, and sends it.
    AskNew(SeenBy),
    New(SeenBy),
    /// Opens the form to edit a note, and sends it.
    AskEdit(RequestId),
    Edit(RequestId),
    AskDelete(RequestId),
    Delete(RequestId),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ShopMove {
    Shelf(Shelf, usize),
    /// The menu of goods.
    Pick,
    /// With how many the buyer had, so that a second press buys nothing.
    Buy(CharacterId, Token, u32),
}

/// Something done to one thing that a character carries. Each move has how many they had, for the same reason.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ItemMove {
    /// The menu of their gear.
    Pick,
    /// The menu of who could have it.
    Give(Token, u32),
    Sell(Token, u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum FightMove {
    Join,
    /// The form that asks a member with no character for a name and dice.
    JoinAs,
    Next(u32),
    End,
    /// The same, from a turn's card.
    Finish,
}

/// A control of a turn's card.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum TurnMove {
    /// The two menus, whose options are moves themselves.
    Attack,
    More,
    /// With no target, a group spreads its attacks.
    Hit(Option<SeatId>),
    End,
    /// Opens a foe's options for the GM.
    Open,
    /// Opens a private copy of the card.
    Recall,
    Show(TurnPage),
    /// Picks a way of attacking, or the plain one again.
    Way(Option<Token>),
    Range(Token),
    /// Starts or stops using something.
    Use(Token, bool),
    Do(Token, Option<SeatId>),
    Reload,
    Draw(Token),
    Defend(Defence),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum TurnPage {
    Main,
    Weapons,
    Powers,
    Ranges,
    /// Whom this manoeuvre could be done to.
    #[serde(rename = "On")]
    Targets(Token),
}

/// A control of the GM's own board.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum BoardMove {
    Open,
    Refresh,
    /// The menu of combatants, which opens the form for one's place.
    Pick,
    Place(SeatId),
    Range,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum LootMove {
    /// This item, or else the one that was picked from the menu.
    Take(Option<Token>),
    Split,
    /// A GM takes away whatever is left.
    Withdraw,
}

/// A GM's word on a wound that would kill or maim.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Verdict {
    Stand,
    /// It costs a secret fate point.
    Spend,
    Spare,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, VariantNames, strum::IntoStaticStr)]
pub enum AtTable {
    /// Begins a character, unless the member has one half made.
    Create,
    Draft(RequestId, u32, Move),
    Discard(RequestId),
    Resume(RequestId),
    /// A page of a sheet, as a new private message or in place.
    Sheet(CharacterId, usize, bool),
    Ledger(CharacterId, Option<TrackId>, usize),
    Characters(usize),
    Offers(CharacterId, usize),
    /// The menu of offers. The number tells a message's menus apart.
    Advance(CharacterId, usize),
    Profile(CharacterId),
    Field(CharacterId, Token),
    Retire(CharacterId),
    History(bool, usize),
    Answer(RequestId),
    Request(RequestId, RequestMove),
    /// A page of one view of a sheet, as a new private message or in place.
    View(CharacterId, SheetView, usize, bool),
    /// The play card's menu of checks.
    Check(CharacterId),
    /// Spends an open fate point on this roll, or does this that the rules allow after it.
    Fate(RequestId, Option<Token>),
    /// A page of how a character was rolled.
    Log(RequestId, usize),
    /// With the fight's revision.
    #[serde(rename = "T")]
    Turn(RequestId, u32, TurnMove),
    /// Spends an open fate point on the miss in this step.
    TurnMiss(RequestId),
    /// Spends one on the wound that would kill or maim.
    Cheat(CharacterId),
    Loot(RequestId, LootMove),
    Journal(JournalMove),
    /// A page of a session's recap, as a new private message or in place.
    Recap(usize, usize, bool),
    Shop(ShopMove),
    Item(CharacterId, ItemMove),
    /// Notifies whoever this fight or request waits for.
    Nudge(RequestId),
}

/// Something done to a draft's open question.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Move {
    Pick(Token),
    Menu,
    Page(usize),
    OpenForm,
    Submit,
    Suggested,
    Done,
    Focus,
    Nudge(i64),
    Back,
    Rest,
    Discard,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, VariantNames, strum::IntoStaticStr)]
pub enum ForGm {
    Settings,
    /// Opens the form for the setting with this key.
    Edit(String),
    /// The form for the setting with this key.
    Setting(String),
    Party(bool, usize),
    Log(usize),
    Undo(ChangeNumber),
    /// Undoes the failed purchase that this request made. A player's request can't know its number.
    Retry(RequestId),
    Session(RequestId, u32, SessionMove),
    /// A page of the inbox, as a new private message or in place.
    Inbox(usize, bool),
    /// The inbox's menu.
    Open,
    Decide(RequestId, u32, Move),
    #[serde(rename = "Petition")]
    Item(InboxItemId, Ruling),
    ClearRolls,
    /// Sends an undelivered message again, or drops it.
    #[serde(rename = "Letter")]
    Undelivered(OutboxId, bool),
    RefuseTakeover,
    Appoint(MemberId),
    StepDown,
    /// Hands an NPC to a member.
    Give(CharacterId, MemberId),
    /// With the preview's request, so that it is published once, and its length, so that it is what was seen.
    Epitaph(CharacterId, RequestId, usize),
    Adopt(RulesId),
    RollBack(RulesId),
    Delete,
    Purge,
    /// Undoes the action that this request began.
    TakeBack(RequestId),
    /// Undoes a fight's latest action, at this revision.
    Back(RequestId, u32),
    Board(RequestId, BoardMove),
    /// Answers the question of this number about an attack that waits.
    Rule(RequestId, u32, Verdict),
    /// Decides on the held wounds that have this mark or, without a verdict, asks.
    Wound(CharacterId, Option<(Verdict, u32)>),
    /// Takes back the end of a session.
    Reopen(RequestId),
    /// Offers the gear of the foes who fell in the fight that this step ended.
    Loot(RequestId),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum SessionMove {
    Toggle,
    OpenForm,
    Submit,
    Confirm,
    /// Awards, and leaves the session open.
    AwardOnly,
    Cancel,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ruling {
    Approve,
    Spend,
    Dismiss,
}

/// A line of a GM's inbox.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Waiting {
    Takeover,
    Draft(RequestId),
    #[serde(rename = "Petition")]
    Item(InboxItemId),
    #[serde(rename = "Letter")]
    Undelivered(OutboxId),
}

/// A control's id, or the value of a menu's option.
pub fn encode(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

pub fn decode<T: serde::de::DeserializeOwned>(encoded: &str) -> Option<T> {
    serde_json::from_str(encoded).ok()
}

impl From<Anywhere> for Action {
    fn from(action: Anywhere) -> Self {
        Self::Anywhere(action)
    }
}

impl Action {
    pub fn id(&self) -> String {
        encode(self)
    }

    pub fn button(&self, label: impl Into<String>, style: ButtonStyle) -> Button {
        Button { id: self.id(), label: label.into(), style }
    }

    pub fn plain(&self, label: impl Into<String>) -> Button {
        self.button(label, ButtonStyle::Plain)
    }

    pub fn main(&self, label: impl Into<String>) -> Button {
        self.button(label, ButtonStyle::Main)
    }

    /// A menu from which one option is picked.
    pub fn menu(&self, placeholder: &str, options: impl IntoIterator<Item = MenuOption>) -> Menu {
        Menu {
            id: self.id(),
            placeholder: placeholder.into(),
            options: options.into_iter().collect(),
            most: 1,
        }
    }

    /// The buttons of a question that is asked before something drastic.
    pub fn confirm(&self, label: &str) -> [Button; 2] {
        [self.button(label, ButtonStyle::Danger), Self::from(Anywhere::Dismiss).plain("Cancel")]
    }
}

pub fn option(value: &impl Serialize, label: impl Into<String>, detail: impl Into<String>) -> MenuOption {
    MenuOption { value: encode(value), label: label.into(), detail: detail.into() }
}
