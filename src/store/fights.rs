//! A fight as it is stored, with the steps that led to it and the question that it may be waiting on.

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::characters::{self, Character};
use super::panels::{self, Panel, PanelState};
use super::{Db, Result};
use crate::ids::{CampaignId, ChannelId, CharacterId, MemberId, RequestId};
use crate::rules::SeatId;
use crate::rules::fight::{AttackOrder, Exertion, NearMiss, Play, Range, Ruling};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Fight {
    /// Zero until the first turn.
    pub round: u32,
    /// Whose turn it is.
    pub turn: usize,
    pub order: Vec<Combatant>,
    /// How many seats have been given out.
    pub seats: u32,
    /// The GM's default.
    pub range: Option<Range>,
    /// What has been picked on the turn's card.
    pub picked: AttackOrder,
    /// The latest step, unless the order has been changed by hand since.
    pub last: Option<RequestId>,
    /// Any other may be in a private channel, and so must make no difference outside it.
    pub is_at_table: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Combatant {
    pub seat: SeatId,
    /// `None` for someone who is only a name.
    pub character: Option<CharacterId>,
    /// What the table knows them as.
    pub name: String,
    /// Who plays them. `None` for a GM's.
    pub member: Option<MemberId>,
    pub total: i64,
    /// What the total had after its point, as a table breaks ties with `15.8`.
    pub thousandths: u16,
    pub tiebreak: i64,
    /// The dice, which are left out for a GM's.
    pub working: String,
    /// The stat block that they were made from, for this fight alone.
    pub block: Option<SmolStr>,
    /// Those of one group take one turn together.
    pub group: Option<SmolStr>,
    pub exertion: Exertion,
}

impl Combatant {
    /// The highest acts first.
    pub fn rank(&self) -> (i64, u16, i64) {
        (self.total, self.thousandths, self.tiebreak)
    }

    pub fn is_npc(&self) -> bool {
        self.character.is_some() && self.member.is_none()
    }
}

impl Fight {
    pub fn combatant(&self, seat: SeatId) -> Option<&Combatant> {
        self.order.iter().find(|combatant| combatant.seat == seat)
    }

    pub fn seat_of(&self, character: CharacterId) -> Option<SeatId> {
        self.order
            .iter()
            .find(|combatant| combatant.character == Some(character))
            .map(|combatant| combatant.seat)
    }

    /// Puts someone in their place, leaving the turn with whoever has it.
    pub fn insert(&mut self, newcomer: Combatant) {
        let place = self.order.partition_point(|other| other.rank() >= newcomer.rank());
        self.turn += usize::from(self.round > 0 && place <= self.turn && !self.order.is_empty());
        self.order.insert(place, newcomer);
        self.last = None;
    }

    pub fn new_seat(&mut self) -> SeatId {
        self.seats += 1;
        SeatId(self.seats)
    }

    /// Takes out those that `leaves`, keeping the turn with whoever has it or, if they leave, the next.
    pub fn remove(&mut self, leaves: impl Fn(&Combatant) -> bool) {
        self.turn -= self.order.iter().take(self.turn).filter(|combatant| leaves(combatant)).count();
        self.order.retain(|combatant| !leaves(combatant));
        if self.turn >= self.order.len() {
            self.turn = 0;
            self.round += u32::from(self.round > 0);
        }
        self.last = None;
    }
}

/// One action, kept so that it can be taken back. It has the id of the request that began it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Step {
    /// `None` outside a fight.
    pub fight: Option<RequestId>,
    pub before: Fight,
    /// The fight's revision after it.
    pub revision: u32,
    pub ended_the_fight: bool,
    pub miss: Option<NearMiss>,
}

/// A GM's attack that waits for their ruling. Played again with the same dice, it comes to the same wound.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pending {
    /// The fight and its revision or, outside one, just who takes part.
    pub fight: Option<(RequestId, u32)>,
    pub cast: Vec<CharacterId>,
    pub play: Play,
    pub rulings: Vec<Ruling>,
    /// Those who owe a secret fate point for one of the rulings.
    pub spenders: Vec<CharacterId>,
    /// Whom the open question is about.
    pub victim: Option<CharacterId>,
    /// A hash of how everyone stood when it was asked. The rulings hold only while they still do.
    pub asked_amid: Option<u32>,
    pub open_faces: Vec<u32>,
    pub hidden_faces: Vec<u32>,
}

impl PanelState for Fight {
    const KIND: &str = "fight";
}

impl PanelState for Step {
    const KIND: &str = "step";
}

impl PanelState for Pending {
    const KIND: &str = "ruling";
}

/// A channel has one fight at a time, which belongs to the campaign played there, if any.
pub fn at(db: &Db, campaign: Option<CampaignId>, channel: ChannelId) -> Result<Option<Panel<Fight>>> {
    Ok(panels::in_channel(db, campaign, channel)?.pop().map(seated))
}

pub fn get(db: &Db, campaign: CampaignId, id: RequestId) -> Result<Option<Panel<Fight>>> {
    Ok(panels::get(db, campaign, id)?.map(seated))
}

/// The fight that a character is in: at the table, or in the channel `here`.
pub fn with(
    db: &Db,
    campaign: CampaignId,
    character: CharacterId,
    here: ChannelId,
) -> Result<Option<Panel<Fight>>> {
    let sql = "SELECT id FROM panels INDEXED BY fights_by_campaign
               WHERE campaign = ?1 AND kind = 'fight' AND (channel = ?3 OR state ->> 'is_at_table')
                   AND EXISTS (SELECT 1 FROM json_each(state, '$.order') WHERE value ->> 'character' = ?2)
               ORDER BY channel = ?3 DESC, id DESC";
    db.one(sql, (campaign, character, here), |row| row.get(0))?.map_or(Ok(None), |id| get(db, campaign, id))
}

/// A fight of format 1 has no seats yet.
fn seated(mut panel: Panel<Fight>) -> Panel<Fight> {
    let Fight { order, seats, .. } = &mut panel.state;
    for combatant in order.iter_mut().filter(|combatant| combatant.seat == SeatId(0)) {
        *seats += 1;
        combatant.seat = SeatId(*seats);
    }
    panel
}

/// The character behind a combatant. Of an NPC, the table may learn only what a fight's views show.
pub fn character_of(db: &Db, campaign: CampaignId, combatant: &Combatant) -> Result<Option<Character>> {
    Ok(combatant.character.map(|id| characters::whole(db, campaign, id)).transpose()?.flatten())
}

/// Once a fight is over, its actions can still be undone on the sheets, but there is no turn to go back to.
pub fn forget_steps(db: &Db, fight: &Panel<Fight>) -> Result<()> {
    let sql = "DELETE FROM panels WHERE channel = ? AND kind IN ('step', 'ruling') AND campaign IS ?";
    db.run(sql, (fight.channel, fight.campaign)).map(drop)
}

pub(super) fn of_member(db: &Db, member: MemberId) -> Result<Vec<RequestId>> {
    let sql = "SELECT id FROM panels WHERE kind = 'fight'
               AND EXISTS (SELECT 1 FROM json_each(state, '$.order') WHERE value ->> 'member' = ?)";
    db.column(sql, [member])
}

/// Takes all that a member plays out of a fight.
pub(super) fn withdraw(db: &Db, fight: RequestId, member: MemberId) -> Result<()> {
    let Some(mut fight) = panels::anywhere::<Fight>(db, fight)? else { return Ok(()) };
    fight.state.remove(|combatant| combatant.member == Some(member));
    panels::save(db, &fight)
}
