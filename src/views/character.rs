//! What happens to a character: edits, wounds, a change of status or of player.

use super::action::{Action, AtTable, ForGm};
use super::markdown::{because, mention};
use super::paging::NEXT_PAGE;
use super::{Private, Public};
use crate::chat::{Card, Form, FormInput, Tone};
use crate::ids::{CampaignId, MemberId};
use crate::rules::{Property, PropertyKind};
use crate::store::access::Gm;
use crate::store::characters::{CharacterSummary, Status};
use crate::text::{self, Markdown, md};

/// One line of news, as a message.
pub fn news(line: Markdown) -> Public {
    Public::text(line)
}

pub fn chosen(character: &CharacterSummary) -> Private {
    Private::text(md!("Your commands in this campaign now use **{}**.", character.name))
}

pub fn ask_to_retire(campaign: CampaignId, character: &CharacterSummary) -> Private {
    Private::text(md!(
        "Retire **{}**? The sheet and ledger stay, and a GM can bring them back.",
        character.name
    ))
    .buttons(Action::Table(campaign, AtTable::Retire(character.id)).confirm("Retire"))
}

pub fn status_changed(character: &CharacterSummary, reason: &str) -> Markdown {
    let status = if character.status == Status::Alive { "back in play" } else { character.status.into() };
    md!("**{}** is {}{}", character.name, status, because(reason))
}

pub fn epitaph_hint() -> Markdown {
    "-# `/gm fate reveal` shows the table their hidden history, as an epitaph.".into()
}

pub fn form(action: &Action, character: &CharacterSummary, properties: Vec<Property>) -> Form {
    let input = |Property { key, label, value, .. }| FormInput {
        paragraph: key != "name",
        ..FormInput::line(label, value)
    };
    Form {
        id: action.id(),
        title: character.name.clone(),
        inputs: properties.into_iter().map(input).collect(),
    }
}

/// `WS 52 → 57`, or for a long text only what was typed.
pub fn edit_summary(before: &Property, now: &str, typed: &str) -> String {
    let shown = |value: &str| match before.kind {
        _ if value.is_empty() => "none".into(),
        PropertyKind::Number => value.trim_start_matches('=').into(),
        PropertyKind::Text | PropertyKind::Names => text::one_line(value),
    };
    let (old, new) = (shown(&before.value), shown(now));
    match old.len() + new.len() {
        ..=120 => format!("{} {old} → {new}", before.label),
        _ => format!("{}: {}", before.label, text::shorten(&shown(typed), 120)),
    }
}

pub fn edited(character: &CharacterSummary, summary: &str) -> Public {
    Public::text(md!("**{}**: {}", character.name, summary))
}

pub fn renamed(before: &CharacterSummary, after: &CharacterSummary) -> Public {
    Public::text(md!("**{}** is now called **{}**.", before.name, after.name))
}

pub fn corrected(character: &CharacterSummary, summary: &str) -> Markdown {
    md!("The GM corrected **{}**: {}", character.name, summary)
}

pub fn ordered(character: &CharacterSummary, summary: &str) -> Markdown {
    md!("By the GM's order, **{}**: {}", character.name, summary)
}

pub fn by_order() -> Markdown {
    "By the GM's order:".into()
}

pub fn portrait_changed(character: &CharacterSummary, has_one: bool) -> Private {
    Private::text(md!("**{}** has {} portrait.", character.name, if has_one { "a new" } else { "no" }))
}

/// `sheet` is the NPC's as its new player would see it.
pub fn ask_to_give(gm: Gm, npc: &CharacterSummary, member: MemberId, sheet: Private) -> Private {
    let rest = sheet.0.has_button(NEXT_PAGE).then(|| "-# `/sheet` shows its other pages.".into());
    let question = md!(
        "Give **{}** to {}? The whole table can then read this sheet, and its player its XP and money. The reasons in \
         its ledger so far stay with the GMs.",
        npc.name,
        mention(member)
    );
    sheet
        .without_controls()
        .noting(rest)
        .noting([question])
        .buttons(Action::Gm(gm.campaign.id, ForGm::Give(npc.id, member)).confirm("Give"))
}

pub fn given(character: &CharacterSummary, member: MemberId) -> Markdown {
    md!("**{}** is now played by {}.", character.name, mention(member))
}

/// Several new NPCs, each with its values.
pub fn npcs(_: Gm, npcs: &[(&CharacterSummary, Vec<(String, i64)>)]) -> Private {
    let mut card = Card::new(Markdown::of(text::plural(npcs.len(), "NPC")), "").tone(Tone::Secret);
    for (npc, values) in npcs {
        let values = values.iter().take(9).map(|(name, value)| md!("{} **{}**", name, value.to_string()));
        card = card.field(Markdown::of(&npc.name), md!("{}\n{}", npc.summary, Markdown::join(values, " · ")));
    }
    Private::new(card.footer("/sheet shows each in full, and /gm undo takes them all back."))
}
