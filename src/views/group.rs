//! Panels about several characters at once: a fight, a requested check, an evening's awards.

use itertools::join;

use super::action::{Action, Anywhere, AtTable, FightMove, ForGm, SessionMove, option};
use super::markdown::{because, bold, clipped};
use super::{Private, Public};
use crate::chat::{ButtonStyle, Card, Form, FormInput, Menu, Message, Tone};
use crate::ids::{CampaignId, CharacterId};
use crate::limits::discord as most;
use crate::rules::{Account, Terms};
use crate::store::access::Gm;
use crate::store::characters::CharacterSummary;
use crate::store::panels::{Combatant, CombatantState, Fight, Panel, RequestedCheck, SessionAwards};
use crate::store::rolls::Visibility;
use crate::text::{self, Plain};

fn find(party: &[CharacterSummary], id: CharacterId) -> Option<&CharacterSummary> {
    party.iter().find(|character| character.id == id)
}

/// `15`, or `15.8`.
pub fn place(combatant: &Combatant) -> String {
    let thousandths = combatant.total * 1000 + i64::from(combatant.thousandths);
    let (sign, size) = (if thousandths < 0 { "-" } else { "" }, thousandths.unsigned_abs());
    format!("{sign}{}.{:03}", size / 1000, size % 1000).trim_end_matches('0').trim_end_matches('.').into()
}

pub fn fight(panel: &Panel<Fight>, over: bool) -> Public {
    let Fight { round, turn, order } = &panel.state;
    let line = |(index, combatant): (usize, &Combatant)| {
        let Combatant { name, working, footing, .. } = combatant;
        let acting = *round > 0 && index == *turn && !over;
        let name = text::shorten(name, 40);
        let name = if acting { format!("▶ {}", bold(&name)) } else { Plain(&name).to_string() };
        let working = if working.is_empty() || order.len() > 20 {
            String::new()
        } else {
            format!(" · {}", Plain(&text::shorten(working, 50)))
        };
        // An NPC's place can be one of its scores.
        let place = if combatant.is_npc() { "?".into() } else { place(combatant) };
        match footing {
            CombatantState::Up => format!("`{place:>3}` {name}{working}"),
            CombatantState::Down => format!("`{place:>3}` {name} · *down*"),
            CombatantState::Out => format!("`{place:>3}` ~~{name}~~ · *down*"),
        }
    };
    let title = match round {
        _ if over => "Initiative: over".into(),
        0 => "Initiative".into(),
        round => format!("Initiative: round {round}"),
    };
    let body = clipped(order.iter().enumerate().map(line), most::DESCRIPTION);
    let card =
        Card::new(title, if order.is_empty() && !over { "Nobody has joined yet.".into() } else { body });
    let action = |step| Action::from(Anywhere::Fight(panel.id, step));
    let buttons = [
        action(FightMove::Join).main("Join"),
        action(FightMove::Next(panel.revision)).plain(if *round == 0 { "Begin" } else { "Next turn" }),
        action(FightMove::End).button("End", ButtonStyle::Danger),
    ];
    Public::new(card).buttons(buttons.into_iter().filter(|_| !over))
}

pub fn call(campaign: CampaignId, panel: &Panel<RequestedCheck>, party: &[CharacterSummary]) -> Public {
    let RequestedCheck { stat, modifier, difficulty, visibility, reason, asked, title, passes } =
        &panel.state;
    let asked: Vec<_> = asked.iter().filter_map(|(id, result)| Some((find(party, *id)?, result))).collect();
    let line = |(character, result): &(&CharacterSummary, &Option<String>)| match result {
        Some(result) => format!("{} {}", bold(&character.name), Plain(result)),
        None => format!("… {} has yet to roll", Plain(&character.name)),
    };
    let modifier = match modifier {
        0 => String::new(),
        1.. => format!(", with a bonus of {modifier}"),
        _ => format!(", with a penalty of {}", modifier.unsigned_abs()),
    };
    // Beside a hidden result, the number to reach is the GM's business.
    let open = *visibility == Visibility::Everyone;
    let against = difficulty.filter(|_| open).map(|target| format!(" against {target}")).unwrap_or_default();
    let title =
        format!("The GM asks for a test of {}{against}{modifier}", Plain(title.as_ref().unwrap_or(stat)));
    let reason = (!reason.is_empty()).then(|| format!("*{}*", Plain(reason)));
    let waiting = asked.iter().any(|(_, result)| result.is_none());
    let card = Card::new(title, clipped(reason.into_iter().chain(asked.iter().map(line)), most::DESCRIPTION))
        .tone(match (passes.contains(&true), passes.contains(&false)) {
            _ if waiting => Tone::Waiting,
            (true, false) => Tone::Done,
            (false, true) => Tone::Failed,
            _ => Tone::Plain,
        })
        .footer(match visibility {
            Visibility::Everyone => "",
            Visibility::Blind => "Only the GMs see the results.",
            Visibility::Me | Visibility::Gm => "Each result goes to its player and the GMs.",
        });
    Public::new(card)
        .buttons(waiting.then(|| Action::Table(campaign, AtTable::Answer(panel.id)).main("Roll")))
}

/// The preview of an evening's awards.
pub fn session(gm: Gm, terms: &Terms, panel: &Panel<SessionAwards>, party: &[CharacterSummary]) -> Private {
    let SessionAwards { reason, awards, .. } = &panel.state;
    let award = |character: &CharacterSummary| {
        awards.iter().find(|(id, _)| *id == character.id).map(|&(_, amount)| amount)
    };
    let present = party.iter().filter_map(|character| {
        Some(format!("{} +{}", bold(&character.name), Plain(&terms.amount(Account::Xp, award(character)?))))
    });
    let absent = party.iter().filter(|character| award(character).is_none());
    let card = Card::new(
        format!("Awards{}", because(&text::shorten(reason, 100))),
        clipped(present, most::DESCRIPTION),
    )
    .field("Left out", clipped(absent.map(|character| Plain(&character.name).to_string()), most::FIELD_VALUE))
    .footer("Nothing is awarded until you confirm. Each player learns only their own amount.")
    .tone(Tone::Secret);
    let action = |step| Action::Gm(gm.campaign.id, ForGm::Session(panel.id, panel.revision, step));
    let options = party.iter().map(|character| {
        option(
            &character.id,
            &character.name,
            if award(character).is_some() { "Leave out" } else { "Include" },
        )
    });
    let menu =
        Menu { most: most::CHOICES, ..action(SessionMove::Toggle).menu("Leave out or include", options) };
    let confirm = (!awards.is_empty()).then(|| action(SessionMove::Confirm).main("Confirm"));
    let others =
        [action(SessionMove::OpenForm).plain("Change amounts"), action(SessionMove::Cancel).plain("Cancel")];
    Private::new(Message::from(card).menu(menu).buttons(confirm.into_iter().chain(others)))
}

/// The awards as lines to edit, or what the GM last typed if that could not be read.
pub fn session_form(gm: Gm, panel: &Panel<SessionAwards>, party: &[CharacterSummary]) -> Form {
    let lines = panel
        .state
        .awards
        .iter()
        .filter_map(|&(id, amount)| Some(format!("{}: {amount}", find(party, id)?.name)));
    let input = FormInput {
        label: "A line each. Delete one to leave them out".into(),
        placeholder: "Name: 100".into(),
        value: panel.state.unread.clone().unwrap_or_else(|| join(lines, "\n")),
        paragraph: true,
    };
    let id = Action::Gm(gm.campaign.id, ForGm::Session(panel.id, panel.revision, SessionMove::Submit)).id();
    Form { id, title: "This evening's awards".into(), inputs: vec![input] }
}
