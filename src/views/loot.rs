//! A pile of loot.

use itertools::Itertools;

use super::action::{Action, AtTable, LootMove, option};
use super::markdown::{channel, clipped};
use super::{Private, Public};
use crate::chat::{Card, Message, Tone};
use crate::ids::{CampaignId, ChannelId};
use crate::rules::procedure::Token;
use crate::rules::{Game, Item, describe};
use crate::store::characters::CharacterSummary;
use crate::store::panels::{Loot, Panel};
use crate::text::{Markdown, md};

pub fn pile(
    campaign: CampaignId,
    game: &dyn Game,
    panel: &Panel<Loot>,
    party: &[CharacterSummary],
) -> Public {
    let (Loot { gear, money, taken }, terms) = (&panel.state, game.terms());
    let coins = (*money > 0).then(|| terms.coins.show(*money));
    let left = gear.items().iter().map(ToString::to_string).chain(coins).map(Markdown::of);
    let left = Some(clipped(left, 2_000)).filter(|left| !left.is_empty());
    let by_taker =
        taken.iter().into_group_map_by(|(taker, _)| *taker).into_iter().sorted_by_key(|(taker, _)| *taker);
    let taken = by_taker.map(|(taker, things)| {
        let name = taker
            .map_or("Split", |id| party.iter().find(|one| one.id == id).map_or("Someone", |one| &one.name));
        md!("**{}**: {}", name, things.iter().map(|(_, thing)| thing).join(", ")).shortened(300)
    });
    let card = Card::new("Loot", left.unwrap_or_else(|| "Nothing is left.".into()));
    let card = card.field("Taken", clipped(taken, 1_000)).tone(Tone::Game(terms.colour.0));

    let action = |step| Action::Table(campaign, AtTable::Loot(panel.id, step));
    let figures =
        |item: &Item| game.feature(&item.name).and_then(|feature| describe::figures(&feature, game).pop());
    let choice = |item: &Item| {
        option(
            &Token::of(&item.name),
            item.to_string(),
            figures(item).map(|(_, words)| words).unwrap_or_default(),
        )
    };
    let message = match gear.items() {
        [only] => {
            Message::from(card).buttons([action(LootMove::Take(Some(Token::of(&only.name)))).main("Take")])
        }
        several => Message::from(card)
            .menu(action(LootMove::Take(None)).menu("Take one…", several.iter().map(choice))),
    };
    Public::new(message.buttons((*money > 0).then(|| action(LootMove::Split).plain("Split"))))
}

pub fn posted(place: ChannelId) -> Private {
    Private::text(md!("The loot is posted in {}.", channel(place)))
}
