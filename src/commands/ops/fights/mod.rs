//! Where an action is played: a fight, or just the few characters whom it concerns.

mod concluding;
mod joining;
mod playing;
mod saving;
pub mod taking_back;

use std::sync::Arc;

pub use self::joining::{Newcomer, USUAL_DICE, labels};
pub use self::playing::Played;
use super::lookup;
use crate::commands::frame::authority::require_gm;
use crate::commands::frame::context::Context;
use crate::commands::frame::failure::Result;
use crate::commands::frame::labels::value_of;
use crate::commands::frame::options::CHARACTER;
use crate::commands::frame::rules_cache::Rulebook;
use crate::ids::CharacterId;
use crate::refusal::{refusal, refuse};
use crate::rules::SeatId;
use crate::rules::fight::{Effort, Seat, Side};
use crate::store::access::Viewer;
use crate::store::characters::{Character, CharacterSummary, Status};
use crate::store::fights::{self, Combatant, Fight};
use crate::store::panels::{self, Panel};
use crate::text;
use crate::views::Public;
use crate::views::fight::FightView;

pub struct Arena<'v> {
    /// `None` for an order of initiative outside any campaign.
    pub viewer: Option<&'v Viewer>,
    pub panel: Panel<Fight>,
    /// Otherwise the panel only holds the cast, and is never stored.
    pub is_fight: bool,
}

/// The characters behind an arena's combatants, and the rules that they fight by.
pub struct Cast {
    rulebook: Option<Arc<Rulebook>>,
    characters: Vec<(SeatId, Character)>,
}

impl Cast {
    pub fn character(&self, seat: SeatId) -> Option<&Character> {
        self.characters.iter().find(|(own, _)| *own == seat).map(|(_, character)| character)
    }
}

impl<'v> Arena<'v> {
    pub fn of(viewer: Option<&'v Viewer>, panel: Panel<Fight>) -> Self {
        Self { viewer, panel, is_fight: true }
    }

    /// This channel's fight.
    pub fn find(ctx: &Context, viewer: Option<&'v Viewer>) -> Result<Option<Self>> {
        let panel = fights::at(ctx.db, viewer.map(|viewer| viewer.campaign.id), ctx.place.channel)?;
        Ok(panel.map(|panel| Self::of(viewer, panel)))
    }

    pub fn here(ctx: &Context, viewer: Option<&'v Viewer>) -> Result<Self> {
        let none =
            || refusal!("There is no fight in this channel. /gm fight or /initiative start begins one.");
        Ok(Self::find(ctx, viewer)?.ok_or_else(none)?)
    }

    /// The fight that a member would mean: this channel's or, for a GM elsewhere, the table's.
    pub fn nearest(ctx: &Context, viewer: &'v Viewer) -> Result<Option<Self>> {
        let home = viewer.campaign.home.filter(|_| viewer.is_gm());
        match (Self::find(ctx, Some(viewer))?, home) {
            (None, Some(home)) => Ok(fights::at(ctx.db, Some(viewer.campaign.id), home)?
                .map(|panel| Self::of(Some(viewer), panel))),
            (here, _) => Ok(here),
        }
    }

    /// The fight that all these characters are in, or else an arena of their own. Each one's seat comes with it.
    pub fn around(
        ctx: &Context,
        viewer: &'v Viewer,
        cast: &[&CharacterSummary],
    ) -> Result<(Self, Vec<SeatId>)> {
        let fight = cast
            .first()
            .map(|first| fights::with(ctx.db, viewer.campaign.id, first.id, ctx.place.channel))
            .transpose()?
            .flatten();
        if let Some(panel) = fight
            && let Some(seats) = cast.iter().map(|one| panel.state.seat_of(one.id)).collect()
        {
            return Ok((Self::of(Some(viewer), panel), seats));
        }
        Ok(Self::apart(ctx, viewer, cast))
    }

    pub fn apart(ctx: &Context, viewer: &'v Viewer, cast: &[&CharacterSummary]) -> (Self, Vec<SeatId>) {
        let mut fight = Fight::default();
        let mut seat = |one: &&CharacterSummary| {
            fight.seat_of(one.id).unwrap_or_else(|| {
                let seat = fight.new_seat();
                let (character, name) = (Some(one.id), one.name.clone());
                fight.order.push(Combatant {
                    seat,
                    character,
                    name,
                    member: one.owner,
                    ..Combatant::default()
                });
                seat
            })
        };
        let seats = cast.iter().map(&mut seat).collect();
        (
            Self { viewer: Some(viewer), panel: ctx.panel(Some(viewer.campaign.id), fight), is_fight: false },
            seats,
        )
    }

    /// Without a campaign, whoever started the fight runs it, and a server manager can step in.
    pub fn ensure_leader(&self, ctx: &Context) -> Result<()> {
        match self.viewer {
            Some(viewer) => require_gm(viewer).map(drop).map_err(Into::into),
            None if self.panel.author == Some(ctx.me) || ctx.request.member.manages_server => Ok(()),
            None => refuse!("Only the member who started this fight can do that."),
        }
    }

    /// The first of those who have the turn.
    pub fn acting(&self) -> Option<&Combatant> {
        self.panel.state.order.get(self.panel.state.turn).filter(|_| self.panel.state.round > 0)
    }

    /// The turn is for its own player, or for whoever runs the fight.
    pub fn ensure_turn(&self, ctx: &Context) -> Result<()> {
        match self.acting() {
            Some(acting) if acting.member == Some(ctx.me) => Ok(()),
            Some(acting) if self.ensure_leader(ctx).is_err() => {
                refuse!(
                    "It is {}'s turn, which only they or the GM can play.",
                    acting.group.as_deref().unwrap_or(&acting.name)
                )
            }
            _ => self.ensure_leader(ctx),
        }
    }

    /// What a typed action takes. Out of turn, only a GM can have someone act, and it costs them nothing.
    pub fn effort(&self, ctx: &Context, seat: SeatId) -> Result<Effort> {
        let Some(acting) = self.acting() else { return Ok(Effort::Single) };
        let group = self.panel.state.combatant(seat).and_then(|one| one.group.as_ref());
        if acting.seat == seat || (group.is_some() && group == acting.group.as_ref()) {
            return Ok(Effort::Turn);
        }
        if self.ensure_leader(ctx).is_err() {
            refuse!(
                "It is {}'s turn. Wait for yours, or ask the GM.",
                acting.group.as_deref().unwrap_or(&acting.name)
            );
        }
        Ok(Effort::Single)
    }

    /// Refuses an action that reaches into a fight from outside it, or out of one.
    pub fn ensure_within(&self, ctx: &Context, cast: &[&CharacterSummary]) -> Result<()> {
        for (one, campaign) in
            cast.iter().filter(|_| !self.is_fight).filter_map(|one| Some((one, self.panel.campaign?)))
        {
            if fights::with(ctx.db, campaign, one.id, ctx.place.channel)?.is_some() {
                refuse!(
                    "{} is in a fight that the other is not in. /initiative join brings someone in.",
                    one.name
                );
            }
        }
        Ok(())
    }

    /// Gives a combatant and their group another place, and leaves the turn with whoever has it.
    pub fn move_to(&mut self, seat: SeatId, total: i64) {
        let (acting, fight) = (self.acting().map(|acting| acting.seat), &mut self.panel.state);
        let group = fight.combatant(seat).and_then(|one| one.group.clone());
        for one in
            fight.order.iter_mut().filter(|one| one.seat == seat || (group.is_some() && one.group == group))
        {
            (one.total, one.thousandths) = (total, 0);
        }
        fight.order.sort_by_key(|one| std::cmp::Reverse(one.rank()));
        fight.turn = fight.order.iter().position(|one| Some(one.seat) == acting).unwrap_or(0);
        fight.last = None;
    }

    /// Loads each combatant's character, and brings its name and its player up to date. An NPC keeps the name that
    /// the table was given.
    pub fn cast(&mut self, ctx: &Context) -> Result<Cast> {
        let mut characters = Vec::new();
        let Some(viewer) = self.viewer else { return Ok(Cast { rulebook: None, characters }) };
        for combatant in &mut self.panel.state.order {
            if let Some(character) = fights::character_of(ctx.db, viewer.campaign.id, combatant)? {
                combatant.member = character.owner;
                if !character.is_npc() {
                    combatant.name.clone_from(&character.name);
                }
                characters.push((combatant.seat, character));
            }
        }
        Ok(Cast { rulebook: Some(ctx.rulebook(&viewer.campaign)?), characters })
    }

    pub fn seats<'a>(&self, cast: &'a Cast) -> Result<Vec<Seat<'a>>>
    where
        'v: 'a,
    {
        let seat = |combatant: &Combatant| -> Result<_> {
            let character = cast.character(combatant.seat);
            let playable = character.filter(|character| character.status != Status::Erased);
            let actor = self.viewer.zip(cast.rulebook.as_ref()).zip(playable);
            let actor =
                actor.map(|((viewer, rulebook), character)| rulebook.actor(&viewer.campaign, character));
            Ok(Seat {
                id: combatant.seat,
                actor: actor.transpose()?.map(|actor| actor.exerted(combatant.exertion.clone())),
                side: if combatant.member.is_some() { Side::Party } else { Side::Foes },
                group: combatant.group.clone(),
                rank: combatant.rank(),
                is_out: self.is_fight && character.is_some_and(|character| character.status != Status::Alive),
            })
        };
        self.panel.state.order.iter().map(seat).collect()
    }

    /// Makes something of the fight as it stands.
    pub fn view<T>(&mut self, ctx: &Context, make: impl FnOnce(FightView) -> T) -> Result<T> {
        let cast = self.cast(ctx)?;
        Ok(make(FightView { panel: &self.panel, seats: &self.seats(&cast)? }))
    }

    /// Stores a change that is no action, and returns the board.
    pub fn save(&mut self, ctx: &Context) -> Result<Public> {
        let board = self.view(ctx, |view| view.board(false))?;
        panels::save(ctx.db, &self.panel)?;
        Ok(board)
    }

    /// The same, for a command, which can't answer by rewriting the board itself.
    pub fn publish(&mut self, ctx: &mut Context) -> Result<()> {
        let board = self.save(ctx)?;
        ctx.redraw((&self.panel).into(), board)
    }
}

/// Brings the board up to date, if the character is on one.
pub fn redraw_for(ctx: &mut Context, viewer: &Viewer, character: CharacterId) -> Result<()> {
    let Some(panel) = fights::with(ctx.db, viewer.campaign.id, character, ctx.place.channel)? else {
        return Ok(());
    };
    let mut arena = Arena::of(Some(viewer), panel);
    let board = arena.view(ctx, |view| view.board(false))?;
    ctx.redraw((&arena.panel).into(), board)
}

/// Counts a fate point that is spent on a check in a fight, in a game that allows one a round.
pub fn ration_fate(ctx: &Context, viewer: &Viewer, character: CharacterId) -> Result<()> {
    let is_rationed = ctx.rulebook(&viewer.campaign)?.game.combat().rations_fate();
    let Some(mut panel) = fights::with(ctx.db, viewer.campaign.id, character, ctx.place.channel)?
        .filter(|panel| is_rationed && panel.state.round > 0)
    else {
        return Ok(());
    };
    let Fight { round, order, .. } = &mut panel.state;
    if order
        .iter_mut()
        .any(|one| one.character == Some(character) && one.exertion.fated.replace(*round) == Some(*round))
    {
        refuse!("Only one {} can be spent in a round.", ctx.rulebook(&viewer.campaign)?.terms().fate);
    }
    Ok(panels::save(ctx.db, &panel)?)
}

/// Someone by the name that the board has for them, or else by their own. A player can name no NPC but those.
pub fn find(ctx: &Context, viewer: &Viewer, typed: &str) -> Result<CharacterSummary> {
    let Some(arena) = Arena::nearest(ctx, viewer)? else { return lookup::find(ctx.db, viewer, typed) };
    let (order, name) = (&arena.panel.state.order, value_of(typed));
    let on_board = || labels(order).into_iter().zip(order);
    let fitting = text::fitting(name, on_board(), |(label, _)| label);
    if !fitting.iter().any(|(label, _)| text::same(label, name))
        && let Some(found) = lookup::search(ctx.db, viewer, typed)?
            .filter(|found| fitting.is_empty() || text::same(&found.name, name))
    {
        return Ok(found);
    }
    let (_, combatant) = text::named("character or foe here", name, on_board(), |(label, _)| label)?;
    let character = fights::character_of(ctx.db, viewer.campaign.id, combatant)?;
    let character = character.ok_or_else(|| {
        refusal!("{} is only a name, with no sheet to fight by. Roll with /roll.", combatant.name)
    })?;
    Ok(CharacterSummary { name: combatant.name.clone(), ..character.listed })
}

/// The character in the `character` option, or the member's own, once it is sure that they may act for them.
pub fn doer(ctx: &Context, viewer: &Viewer) -> Result<CharacterSummary> {
    let character = ctx
        .args
        .get(&CHARACTER)
        .map_or_else(|| lookup::chosen(ctx, viewer), |typed| find(ctx, viewer, &typed))?;
    lookup::playing(viewer, &character)?;
    Ok(character)
}
