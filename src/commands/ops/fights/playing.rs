//! Playing one action: in private first, so that a GM can rule on a killing blow before anything shows.

use super::concluding::Finished;
use super::{Arena, Cast};
use crate::commands::frame::answer::Answer;
use crate::commands::frame::context::Context;
use crate::commands::frame::dice_source::Stream;
use crate::commands::frame::failure::{Result, stale};
use crate::commands::ops::notify;
use crate::dice::{Replay, Tally};
use crate::ids::{ChannelId, CharacterId};
use crate::rules::fight::{Battle, Clock, Halt, Play, Question, Streams, winner};
use crate::rules::{FateMode, TrackId};
use crate::store::fights::Pending;
use crate::store::panels::{self, Panel};
use crate::store::{access, ledger};
use crate::text::{self, Markdown};
use crate::views;
use crate::views::action::{self};
use crate::views::fight::FightView;
use crate::views::{Private, Public};

/// What came of an action that has been stored, or that waits for a ruling.
pub struct Played {
    /// What the table is told. There is none of what concerns only NPCs outside a fight.
    pub(super) news: Option<Public>,
    /// The same with every figure, for a GM. It is the question, if there is one.
    pub(super) details: Option<Private>,
    /// A foe acted, or was acted on by the GM, so the caller's own reply has to be private.
    pub(super) is_backstage: bool,
    pub(super) board: Option<Public>,
    pub(super) turn: Option<Public>,
}

impl Played {
    /// Adds the dice that were typed, which `is_veiled` keeps from the table.
    pub fn with_dice(self, dice: Option<Markdown>, is_veiled: bool) -> Self {
        let news = self.news.map(|news| news.noting(dice.clone().filter(|_| !is_veiled)));
        Self { news, details: self.details.map(|details| details.noting(dice)), ..self }
    }

    pub fn noting(self, lines: Vec<Markdown>) -> Self {
        let news = self.news.map(|news| news.noting(lines.clone()));
        Self { news, details: self.details.map(|details| details.noting(lines)), ..self }
    }
}

impl Arena<'_> {
    /// Plays an action and answers the member who asked for it.
    pub fn play(&mut self, ctx: &mut Context, play: Play) -> Result<Answer> {
        let played = self.resolve(ctx, play)?;
        self.answer(ctx, played)
    }

    pub fn resolve(&mut self, ctx: &mut Context, play: Play) -> Result<Played> {
        self.resolve_paid(ctx, play, None)
    }

    /// The same, at the price of one of this character's secret fate points.
    pub fn resolve_paid(
        &mut self,
        ctx: &mut Context,
        play: Play,
        spender: Option<CharacterId>,
    ) -> Result<Played> {
        let fight = self.is_fight.then_some((self.panel.id, self.panel.revision));
        let cast = self
            .panel
            .state
            .order
            .iter()
            .filter(|_| !self.is_fight)
            .filter_map(|one| one.character)
            .collect();
        // Asking again for what waits on a ruling gets the same dice.
        let waiting = self
            .viewer
            .filter(|viewer| viewer.is_gm())
            .map(|viewer| panels::in_channel(ctx.db, Some(viewer.campaign.id), self.panel.channel));
        let is_same = |other: &Panel<Pending>| {
            (&other.state.fight, &other.state.cast, &other.state.play) == (&fight, &cast, &play)
        };
        let waiting = waiting.transpose()?.into_iter().flatten().find(is_same);
        let pending = waiting.unwrap_or_else(|| {
            let ((rulings, open_faces, hidden_faces), spenders) =
                (Default::default(), spender.into_iter().collect());
            let state = Pending {
                fight,
                cast,
                play,
                rulings,
                spenders,
                victim: None,
                asked_amid: None,
                open_faces,
                hidden_faces,
            };
            Panel { channel: self.panel.channel, ..ctx.panel(self.panel.campaign, state) }
        });
        self.resume(ctx, pending)
    }

    /// Plays an action with the dice and the rulings that it has had so far.
    pub fn resume(&mut self, ctx: &mut Context, mut pending: Panel<Pending>) -> Result<Played> {
        let cast = self.cast(ctx)?;
        // The same dice may now come to another wound, or to someone else's, so the GM is asked afresh.
        if pending.state.asked_amid.is_some_and(|then| then != self.fingerprint(&cast)) {
            (pending.state.rulings, pending.state.spenders) = Default::default();
            pending.revision += 1;
        }
        let Pending { play, rulings, open_faces, hidden_faces, .. } = &pending.state;
        let mut open = Tally::new(Replay::new(open_faces.clone(), ctx.dice(Stream::Public)));
        let mut hidden = Replay::new(hidden_faces.clone(), ctx.dice(Stream::Secret));
        let clock = Clock { round: self.panel.state.round, turn: self.panel.state.turn };
        let seats = self.seats(&cast)?;
        let winner_before = winner(&seats);
        let mut battle = Battle::new(seats, clock, Streams { open: &mut open, hidden: &mut hidden });
        // Where fate is open the player decides, and so the wound is held in public.
        let is_asked =
            self.viewer.is_some_and(|viewer| viewer.is_gm() && viewer.campaign.fate != FateMode::Open);
        battle.rulings = is_asked.then(|| rulings.iter().copied().collect());

        match battle.play(play) {
            Ok(has_passed) => {
                let outcome = battle.finish();
                let outdates_card =
                    has_passed || play.is_of_a_turn() || winner(&outcome.seats) != winner_before;
                self.conclude(
                    ctx,
                    &cast,
                    &Finished { pending, outcome, has_passed, outdates_card, luck: open.luck() },
                )
            }
            Err(Halt::Refused(refusal)) => Err(refusal.into()),
            Err(Halt::Ask(question)) => {
                let seats = battle.finish().seats;
                (pending.state.open_faces, pending.state.hidden_faces) =
                    (open.into_inner().into_faces(), hidden.into_faces());
                pending.state.victim = cast.character(question.victim).map(|victim| victim.id);
                pending.state.asked_amid = Some(self.fingerprint(&cast));
                panels::save(ctx.db, &pending)?;
                let details = Some(self.ask(
                    ctx,
                    &cast,
                    &FightView { panel: &self.panel, seats: &seats },
                    &pending,
                    &question,
                )?);
                Ok(Played { news: None, details, is_backstage: true, board: None, turn: None })
            }
        }
    }

    /// A hash of all that an action's outcome depends on, besides its dice.
    fn fingerprint(&self, cast: &Cast) -> u32 {
        let characters = cast
            .characters
            .iter()
            .map(|(_, one)| (&one.sheet, &one.gear, &one.tracks, &one.stance, one.status));
        let rules =
            self.viewer.map(|viewer| (viewer.campaign.rules, &viewer.campaign.options, viewer.campaign.fate));
        text::hash(&action::encode(&(characters.collect::<Vec<_>>(), &self.panel.state.order, rules)))
    }

    fn ask(
        &self,
        ctx: &Context,
        cast: &Cast,
        view: &FightView,
        pending: &Panel<Pending>,
        question: &Question,
    ) -> Result<Private> {
        let gm = self.viewer.and_then(access::Viewer::gm).ok_or_else(stale)?;
        let victim = cast.character(question.victim).ok_or_else(stale)?;
        let owed = pending.state.spenders.iter().filter(|&&id| id == victim.id).count();
        let held = ledger::balance(ctx.db, gm, victim, TrackId::SecretFate)?;
        let left = held.map(|held| held - i64::try_from(owed).unwrap_or(0));
        Ok(left.map(|left| view.question(gm, pending, question, left)).into())
    }

    /// The news is the reply if it can be. Otherwise it is posted, and the reply is private.
    pub fn answer(&self, ctx: &mut Context, mut played: Played) -> Result<Answer> {
        let is_here = !self.is_fight || self.panel.channel == ctx.place.channel;
        if played.is_backstage || !is_here {
            return self.answer_privately(ctx, played).map(Answer::from);
        }
        let Some(reply) = played.news.take().or_else(|| played.turn.take()) else {
            return self.answer_privately(ctx, played).map(Answer::from);
        };
        self.post(ctx, &mut played)?;
        match self.viewer.filter(|_| !self.is_fight) {
            Some(viewer) => notify::answer_at_table(ctx, viewer, reply),
            None => Ok(Answer::Public(reply)),
        }
    }

    pub fn answer_privately(&self, ctx: &mut Context, mut played: Played) -> Result<Private> {
        let reply = played.details.take().or_else(|| played.news.clone().map(Private::from));
        self.post(ctx, &mut played)?;
        Ok(reply.unwrap_or_else(views::fight::done))
    }

    /// For a press on the board, which is answered by drawing it again.
    pub fn answer_with_board(&self, ctx: &mut Context, mut played: Played) -> Result<Answer> {
        let board = played.board.take().ok_or_else(stale)?;
        self.post(ctx, &mut played)?;
        Ok(Answer::Redraw(board))
    }

    fn post(&self, ctx: &mut Context, played: &mut Played) -> Result<()> {
        let channel: Option<ChannelId> = match self.viewer.filter(|_| !self.is_fight) {
            Some(viewer) => ctx.table_channel(viewer)?,
            None => Some(self.panel.channel),
        };
        if let Some(board) = played.board.take() {
            ctx.redraw((&self.panel).into(), board)?;
        }
        let mut messages = [played.news.take(), played.turn.take()].into_iter().flatten();
        messages.try_for_each(|message| {
            channel.map_or(Ok(()), |channel| ctx.post_in(self.viewer, channel, message))
        })
    }
}
