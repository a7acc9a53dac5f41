//! The order of a fight, and what is said as it changes.

use super::action::{Action, Anywhere, FightMove};
use super::markdown::{clipped, mention};
use super::{Private, Public};
use crate::chat::{ButtonStyle, Card, Form, FormInput};
use crate::ids::RequestId;
use crate::limits::discord as most;
use crate::store::characters::CharacterSummary;
use crate::store::panels::{Combatant, CombatantState, Fight, Panel};
use crate::text::{self, Markdown, md};

/// `15`, or `15.8`.
fn place(combatant: &Combatant) -> String {
    let thousandths = combatant.total * 1000 + i64::from(combatant.thousandths);
    let (sign, size) = (if thousandths < 0 { "-" } else { "" }, thousandths.unsigned_abs());
    format!("{sign}{}.{:03}", size / 1000, size % 1000).trim_end_matches('0').trim_end_matches('.').into()
}

pub fn board(panel: &Panel<Fight>, over: bool) -> Public {
    let Fight { round, turn, order } = &panel.state;
    let line = |(index, combatant): (usize, &Combatant)| {
        let Combatant { name, working, state, .. } = combatant;
        let name = text::shorten(name, 40);
        let name =
            if *round > 0 && index == *turn && !over { md!("▶ **{}**", name) } else { Markdown::of(name) };
        let working =
            (!working.is_empty() && order.len() <= 20).then(|| md!(" · {}", text::shorten(working, 50)));
        // An NPC's place can be one of its scores.
        let place =
            Markdown::code(&format!("{:>3}", if combatant.is_npc() { "?".into() } else { place(combatant) }));
        match state {
            CombatantState::Up => md!("{} {}{}", place, name, working),
            CombatantState::Down => md!("{} {} · *down*", place, name),
            CombatantState::Out => md!("{} ~~{}~~ · *down*", place, name),
        }
    };
    let title = match round {
        _ if over => "Initiative: over".into(),
        0 => "Initiative".into(),
        round => md!("Initiative: round {}", round),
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

pub fn turn(round: u32, acting: &Combatant) -> Public {
    let player = acting.member.map(|member| md!(" ({})", mention(member)));
    Public::text(md!("Round {}: **{}**{} acts.", round, acting.name, player))
}

pub fn left(name: &str) -> Private {
    Private::text(md!("**{}** is out of the fight.", name))
}

pub fn over() -> Public {
    Public::text("The fight is over.")
}
