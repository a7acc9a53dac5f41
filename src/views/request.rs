//! A check that the GM has asked of the party.

use super::action::{Action, AtTable};
use super::markdown::{channel, clipped};
use super::{Private, Public};
use crate::chat::{Card, Tone};
use crate::ids::{CampaignId, ChannelId};
use crate::limits::discord as most;
use crate::store::characters::CharacterSummary;
use crate::store::panels::{Panel, RequestedCheck};
use crate::store::rolls::Visibility;
use crate::text::md;

pub fn panel(campaign: CampaignId, panel: &Panel<RequestedCheck>, party: &[CharacterSummary]) -> Public {
    let RequestedCheck { stat, modifier, difficulty, visibility, reason, asked, title, passes } =
        &panel.state;
    let find = |id| party.iter().find(|character| character.id == id);
    let asked: Vec<_> = asked.iter().filter_map(|(id, result)| Some((find(*id)?, result))).collect();
    let line = |(character, result): &(&CharacterSummary, &Option<String>)| {
        if let Some(result) = result {
            md!("**{}** {}", character.name, result)
        } else {
            md!("… {} has yet to roll", character.name)
        }
    };
    let modifier = (*modifier != 0).then(|| {
        md!(", with a {} of {}", if *modifier > 0 { "bonus" } else { "penalty" }, modifier.unsigned_abs())
    });
    // Beside a hidden result, the number to reach is the GM's business.
    let against =
        difficulty.filter(|_| *visibility == Visibility::Everyone).map(|target| md!(" against {}", target));
    let title = md!("The GM asks for a test of {}{}{}", title.as_ref().unwrap_or(stat), against, modifier);
    let reason = (!reason.is_empty()).then(|| md!("*{}*", reason));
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

pub fn posted(place: ChannelId) -> Private {
    Private::text(md!("The request is posted in {}.", channel(place)))
}
