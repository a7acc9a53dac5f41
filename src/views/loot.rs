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
use crate::store::panels::{Loot, Panel, Share};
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
    let share = |share: &Share| match share {
        Share::Item(taker, item) => (Some(*taker), item.name.clone()),
        Share::Money(money) => (None, terms.coins.show(*money)),
    };
    let taken = taken.iter().filter(|taking| !taking.is_back).map(|taking| share(&taking.share));
    let by_taker = taken.into_group_map().into_iter().sorted_by_key(|(taker, _)| *taker);
    let taken = by_taker.map(|(taker, things)| {
        let name = taker
            .map_or("Split", |id| party.iter().find(|one| one.id == id).map_or("Someone", |one| &one.name));
        md!("**{}**: {}", name, things.join(", ")).shortened(300)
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
    let split = (*money > 0).then(|| action(LootMove::Split).plain("Split"));
    let withdraw =
        (*money > 0 || !gear.items().is_empty()).then(|| action(LootMove::Withdraw).plain("GM: withdraw"));
    Public::new(message.buttons(split.into_iter().chain(withdraw)))
}

/// `slips` are things that the rules don't list, each with the hint of a listed name that is spelt much like it.
pub fn posted(place: ChannelId, slips: &[(String, String)]) -> Private {
    let slip = |(name, hint): &(String, String)| {
        md!("-# The rules don't list {}, so it has no figures.{}", name, hint)
    };
    Private::text(md!("The loot is posted in {}.", channel(place))).noting(slips.iter().map(slip))
}
