//! The fight under way in a channel: joining it, and passing the turn.

use super::lookup;
use super::rolls::DiceReader;
use crate::commands::frame::authority::require_gm;
use crate::commands::frame::context::Context;
use crate::commands::frame::dice_source::Stream;
use crate::commands::frame::failure::Result;
use crate::commands::frame::options::DICE;
use crate::ids::MemberId;
use crate::refusal::{refusal, refuse};
use crate::rules::{Health, names};
use crate::store::access::Viewer;
use crate::store::characters::{CharacterSummary, Status};
use crate::store::panels::{Combatant, CombatantState, Fight, Panel};
use crate::store::{macros, panels};
use crate::views::{Private, Public};
use crate::{limits, text, views};

pub const USUAL_DICE: &str = "1d20";

/// This channel's fight, and the member's view of its campaign.
pub struct ActiveFight {
    pub viewer: Option<Viewer>,
    pub panel: Panel<Fight>,
}

/// What a roll of initiative gives a [`Combatant`].
struct Place {
    total: i64,
    thousandths: u16,
    tiebreak: i64,
    working: String,
}

impl ActiveFight {
    pub fn find(ctx: &Context) -> Result<(Option<Viewer>, Option<Panel<Fight>>)> {
        let viewer = ctx.live_viewer()?;
        let mut panel =
            panels::fight(ctx.db, viewer.as_ref().map(|viewer| viewer.campaign.id), ctx.place.channel)?;
        if let Some((viewer, panel)) = viewer.as_ref().zip(panel.as_mut()) {
            panel.state.order.iter_mut().try_for_each(|combatant| refresh(ctx, viewer, combatant))?;
        }
        Ok((viewer, panel))
    }

    pub fn here(ctx: &Context) -> Result<Self> {
        let (viewer, panel) = Self::find(ctx)?;
        Ok(Self {
            viewer,
            panel: panel.ok_or_else(|| {
                refusal!("There is no fight in this channel. /initiative start begins one.")
            })?,
        })
    }

    /// Without a campaign, whoever started the fight runs it, and a server manager can step in.
    pub fn ensure_leader(&self, ctx: &Context) -> Result<()> {
        match &self.viewer {
            Some(viewer) => require_gm(viewer).map(drop).map_err(Into::into),
            None if self.panel.author == Some(ctx.me) || ctx.request.member.manages_server => Ok(()),
            None => refuse!("Only the member who started this fight can do that."),
        }
    }

    /// Someone's roll for their place, by the sheet or by the dice that were typed.
    fn roll(
        &self,
        ctx: &Context,
        character: Option<&CharacterSummary>,
        typed: Option<&str>,
    ) -> Result<Place> {
        let (mut dice, viewer) = (ctx.dice(Stream::Public), self.viewer.as_ref());
        if let (Some((viewer, character)), None) = (viewer.zip(character), typed) {
            let (rulebook, character) =
                (ctx.rulebook(&viewer.campaign)?, lookup::load(ctx.db, viewer, character.id)?);
            let rolled = rulebook.sheet(&viewer.campaign, &character)?.initiative(&mut *dice)?;
            return Ok(Place {
                total: rolled.total(),
                thousandths: 0,
                tiebreak: rolled.tiebreak(),
                working: views::check::initiative(&rolled),
            });
        }
        // A form can't be asked about, so its dice are read in our style if the member has none.
        let style = ctx
            .args
            .get(&DICE)
            .is_none()
            .then(|| macros::style(ctx.db, ctx.me))
            .transpose()?
            .map(Option::unwrap_or_default);
        let throw = DiceReader { viewer, character, style, is_private: false }
            .of(ctx, typed.unwrap_or(USUAL_DICE))?
            .throw;
        let outcome = throw.roll(&mut *dice)?;
        let [result] = outcome.results() else { refuse!("Initiative takes one roll, such as 1d20+2.") };
        Ok(Place {
            total: result.total,
            thousandths: outcome.thousandths(),
            tiebreak: dice.roll(6).into(),
            working: throw.notation(),
        })
    }

    /// Rolls for someone and puts them in their place, leaving the turn with whoever has it.
    pub fn enter(
        &mut self,
        ctx: &Context,
        name: &str,
        character: Option<&CharacterSummary>,
        member: Option<MemberId>,
        dice: Option<&str>,
    ) -> Result<Private> {
        let Place { total, thousandths, tiebreak, working } = self.roll(ctx, character, dice)?;
        let (character, working) =
            (character.map(|character| character.id), if member.is_some() { working } else { String::new() });
        let mut newcomer = Combatant {
            character,
            name: name.into(),
            member,
            total,
            thousandths,
            tiebreak,
            working,
            state: CombatantState::Up,
        };
        self.viewer.as_ref().map(|viewer| refresh(ctx, viewer, &mut newcomer)).transpose()?;
        let Fight { round, turn, order } = &mut self.panel.state;
        let is_them = |other: &Combatant| {
            other.character == character && (character.is_some() || text::same(&other.name, name))
        };
        if order.iter().any(is_them) {
            refuse!(
                "{name} is in the fight already, and that roll stands. Another of the same kind needs its own name."
            );
        }
        if order.len() >= limits::GROUP {
            refuse!("A fight holds at most {}. Make room with /initiative remove.", limits::GROUP);
        }
        let place = order.partition_point(|other| other.rank() >= newcomer.rank());
        *turn += usize::from(*round > 0 && place <= *turn && !order.is_empty());
        let done = views::fight::joined(&newcomer);
        order.insert(place, newcomer);
        Ok(done)
    }

    pub fn join(
        &mut self,
        ctx: &Context,
        character: Option<&CharacterSummary>,
        name: Option<&str>,
        dice: Option<&str>,
    ) -> Result<Private> {
        if let Some(character) = character {
            return self.enter(ctx, &character.name, Some(character), character.owner, dice);
        }
        if self.panel.state.order.iter().any(|combatant| combatant.member == Some(ctx.me)) {
            refuse!("You are in the fight already, and that roll stands.");
        }
        let name = name.ok_or_else(|| {
            refusal!("You have no character here, so give a name: /initiative join name:Kes dice:1d20+2.")
        })?;
        self.enter(ctx, &names::legal_name(name)?, None, Some(ctx.me), dice)
    }

    /// Passes the turn on, which the leader or whoever has it may do.
    pub fn pass(&mut self, ctx: &Context) -> Result<Public> {
        let Fight { round, turn, order } = &self.panel.state;
        if *round == 0 || order.get(*turn).is_none_or(|acting| acting.member != Some(ctx.me)) {
            self.ensure_leader(ctx)?;
        }
        let Fight { round, turn, order } = &mut self.panel.state;
        if order.is_empty() {
            refuse!("Nobody has joined yet. Press Join, or use /initiative add.");
        }
        let can_act =
            || order.iter().enumerate().filter(|(_, combatant)| combatant.state != CombatantState::Out);
        let this_round = can_act().find(|&(place, _)| *round > 0 && place > *turn);
        let (place, acting) = this_round
            .or_else(|| can_act().next())
            .ok_or_else(|| refusal!("Everyone is down. /initiative end ends the fight."))?;
        (*round, *turn) = (round.saturating_add(this_round.is_none().into()), place);
        self.panel.revision += 1;
        Ok(views::fight::turn(*round, acting))
    }

    pub fn save(&self, ctx: &Context) -> Result<Public> {
        panels::save(ctx.db, &self.panel)?;
        Ok(views::fight::board(&self.panel, false))
    }

    pub fn close(&self, ctx: &Context) -> Result<Public> {
        self.ensure_leader(ctx)?;
        panels::remove(ctx.db, &self.panel)?;
        Ok(views::fight::board(&self.panel, true))
    }

    /// For a command, which can't answer by rewriting the panel itself.
    pub fn publish(&self, ctx: &mut Context) -> Result<()> {
        ctx.redraw((&self.panel).into(), self.save(ctx)?)
    }
}

/// Brings a combatant up to date with their character. An NPC keeps the name that the table was given.
fn refresh(ctx: &Context, viewer: &Viewer, combatant: &mut Combatant) -> Result<()> {
    let Some(character) = panels::character_of(ctx.db, viewer.campaign.id, combatant)? else {
        return Ok(());
    };
    combatant.member = character.owner;
    if !character.is_npc() {
        combatant.name.clone_from(&character.name);
    }
    combatant.state = match character.status {
        Status::Alive => {
            match ctx.rulebook(&viewer.campaign)?.sheet(&viewer.campaign, &character)?.health() {
                Health::Able => CombatantState::Up,
                Health::Down => CombatantState::Down,
                Health::Dead => CombatantState::Out,
            }
        }
        Status::Dead | Status::Retired | Status::Erased => CombatantState::Out,
    };
    Ok(())
}

/// For each combatant, the text that finds it. Two can share a name, and are then told apart by their places.
pub fn labels(order: &[Combatant]) -> Vec<String> {
    let label = |(place, combatant): (usize, &Combatant)| match order
        .iter()
        .filter(|other| text::same(&other.name, &combatant.name))
        .count()
    {
        1 => combatant.name.clone(),
        _ => format!("{} #{place}", combatant.name),
    };
    (1..).zip(order).map(label).collect()
}
