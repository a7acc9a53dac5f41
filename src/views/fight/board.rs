//! The order of a fight, as the table sees it and as a GM does.

use itertools::join;

use super::FightView;
use crate::chat::{ButtonStyle, Card, Form, FormInput, Message, Tone};
use crate::dice::percent;
use crate::ids::{ChannelId, RequestId};
use crate::limits::discord as most;
use crate::rules::SeatId;
use crate::rules::fight::{Forecast, Seat, State};
use crate::rules::procedure::Token;
use crate::store::access::Gm;
use crate::store::characters::CharacterSummary;
use crate::store::fights::{Combatant, Fight};
use crate::text::{self, Markdown, md};
use crate::views::action::{Action, Anywhere, BoardMove, FightMove, ForGm, option};
use crate::views::markdown::{channel, clipped};
use crate::views::{Private, Public, figures};

/// `15`, or `15.8`.
fn place(combatant: &Combatant) -> String {
    let thousandths = combatant.total * 1000 + i64::from(combatant.thousandths);
    let (sign, size) = (if thousandths < 0 { "-" } else { "" }, thousandths.unsigned_abs());
    format!("{sign}{}.{:03}", size / 1000, size % 1000).trim_end_matches('0').trim_end_matches('.').into()
}

/// How someone stands, as far as the table may know: a foe has only a word for it.
pub(super) fn standing(seat: &Seat) -> String {
    let state = seat.state();
    let Some(actor) = seat.actor.as_ref().filter(|_| state != State::Dead) else {
        return if state == State::Dead { state.to_string() } else { String::new() };
    };
    let life = actor
        .vitality()
        .filter(|track| !actor.is_npc && track.lost > 0)
        .map(|track| format!("{}/{}", track.left(), track.most));
    let word =
        (state >= State::BadlyHurt || (state != State::Unhurt && life.is_none())).then(|| state.to_string());
    // Those that a foe's wounds imply would say how bad those are.
    let shown = actor
        .conditions()
        .iter()
        .filter(|held| !(held.is_implied && (actor.is_npc || actor.exertion.is_waiting)));
    let shown = shown.filter(|_| !(actor.is_npc && state == State::Down));
    join(life.into_iter().chain(word).chain(shown.map(figures::condition)), ", ")
}

impl FightView<'_, '_> {
    fn lines(self, is_over: bool, describe: impl Fn(&Combatant, &Seat) -> (String, String)) -> Markdown {
        let line = |(combatant, seat): (&Combatant, &Seat)| {
            let (name, (place, about)) = (text::shorten(&combatant.name, 40), describe(combatant, seat));
            let name = match seat.state() {
                State::Dead | State::Down => md!("~~{}~~", name),
                _ if !is_over && self.acting().iter().any(|acting| acting.id == seat.id) => {
                    md!("▶ **{}**", name)
                }
                _ => Markdown::of(name),
            };
            let about = (!about.is_empty()).then(|| md!(" · {}", text::shorten(&about, 200)));
            md!("{} {}{}", Markdown::code(&format!("{place:>3}")), name, about)
        };
        clipped(self.panel.state.order.iter().zip(self.seats).map(line), most::DESCRIPTION)
    }

    fn title(self, is_over: bool) -> Markdown {
        match self.panel.state.round {
            _ if is_over => "Initiative: over".into(),
            0 => "Initiative".into(),
            round => md!("Initiative: round {}", round),
        }
    }

    pub fn board(self, is_over: bool) -> Public {
        let Fight { round, order, .. } = &self.panel.state;
        let body = self.lines(is_over, |combatant, seat| {
            let working = (*round == 0 && order.len() <= 20)
                .then(|| text::shorten(&combatant.working, 50).into_owned());
            let about = [standing(seat)].into_iter().chain(working).filter(|words| !words.is_empty());
            // An NPC's place can be one of its scores.
            (if combatant.is_npc() { "?".into() } else { place(combatant) }, join(about, " · "))
        });
        let body = if order.is_empty() && !is_over { "Nobody has joined yet.".into() } else { body };
        let card = Card::new(self.title(is_over), body).tone(self.tone());
        let action = |step| Action::from(Anywhere::Fight(self.panel.id, step));
        let for_gm = self.panel.campaign.into_iter().flat_map(|campaign| {
            let back = Action::Gm(campaign, ForGm::Back(self.panel.id, self.panel.revision)).plain("Back");
            let view = Action::Gm(campaign, ForGm::Board(self.panel.id, BoardMove::Open)).plain("GM view");
            (*round > 0).then_some(back).into_iter().chain([view])
        });
        let next = action(FightMove::Next(self.panel.revision)).plain(if *round == 0 {
            "Begin"
        } else {
            "Next turn"
        });
        let buttons = [action(FightMove::Join).main("Join"), next].into_iter().chain(for_gm);
        let buttons = buttons.chain([action(FightMove::End).button("End", ButtonStyle::Danger)]);
        Public::new(card).buttons(buttons.filter(|_| !is_over))
    }

    /// With every number.
    pub fn for_gm(self, gm: Gm) -> Private {
        let body = self.lines(false, |combatant, seat| {
            (place(combatant), seat.actor.as_ref().map(figures::harm).unwrap_or_default())
        });
        let action = |step| Action::Gm(gm.campaign.id, ForGm::Board(self.panel.id, step));
        let places = self
            .panel
            .state
            .order
            .iter()
            .map(|one| option(&one.seat, &one.name, format!("Now at {}", place(one))));
        let bands = self
            .seats
            .iter()
            .find_map(|seat| seat.actor.as_ref())
            .into_iter()
            .flat_map(|actor| actor.common().ranges.iter());
        let bands = bands.map(|band| option(&Token::of(band.name), band.name, &band.text));
        let card = Card::new(self.title(false), body)
            .footer("/sheet shows a foe. /damage, /heal and /condition change one.");
        let message = Message::from(card.tone(Tone::Secret))
            .menu(action(BoardMove::Pick).menu("Change a place in the order…", places))
            .menu(action(BoardMove::Range).menu("Set the usual range…", bands));
        Private::new(message.buttons([action(BoardMove::Refresh).plain("Refresh")]))
    }

    pub fn place_form(self, gm: Gm, seat: SeatId) -> Option<Form> {
        let (combatant, id) = (
            self.panel.state.combatant(seat)?,
            Action::Gm(gm.campaign.id, ForGm::Board(self.panel.id, BoardMove::Place(seat))).id(),
        );
        Some(Form {
            id,
            title: combatant.name.clone(),
            inputs: vec![FormInput::line("Initiative", combatant.total.to_string())],
        })
    }
}

pub fn join_form(fight: RequestId, usual_dice: &str) -> Form {
    let id = Action::from(Anywhere::Fight(fight, FightMove::JoinAs)).id();
    Form {
        id,
        title: "Join the fight".into(),
        inputs: vec![FormInput::line("Name", ""), FormInput::line("Roll", usual_dice)],
    }
}

pub fn joined(combatant: &Combatant) -> Private {
    Private::text(md!("**{}** joins the fight at **{}**.", combatant.name, place(combatant)))
}

/// For a GM whose words found an NPC of a longer name.
pub fn matched(npc: &CharacterSummary) -> Markdown {
    md!("-# That is your NPC **{}**. For someone else, remove them and use another name.", npc.name)
}

pub fn left(name: &str) -> Private {
    Private::text(md!("**{}** is out of the fight.", name))
}

pub fn posted(place: ChannelId, is_new: bool) -> Markdown {
    md!("{} in {}.", if is_new { "The fight is on" } else { "They have joined the fight" }, channel(place))
}

pub fn forecast((party, foes): (usize, usize), forecast: Forecast) -> Private {
    let chances = forecast.chances();
    let verdict = match (chances.party_wins, chances.any_death) {
        (..0.25, _) => "Hopeless",
        (..0.6, _) => "Desperate",
        (..0.9, _) | (_, 0.3..) => "Dangerous",
        (..0.99, _) => "A fair fight",
        _ => "A walkover",
    };
    let body = md!(
        "The party wins **{}** of the time.\nSomeone takes a fatal wound in **{}**.\nIt lasts about **{:.1}** rounds.",
        percent(chances.party_wins),
        percent(chances.any_death),
        chances.rounds,
    );
    let method =
        format!("{} fights with plain attacks, and no powers or fate. Nothing has started.", forecast.fights);
    Private::new(
        Card::new(md!("{}: {} against {}", verdict, party, foes), body).footer(method).tone(Tone::Secret),
    )
}
