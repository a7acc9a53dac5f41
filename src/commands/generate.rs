//! Characters that the command line makes, which belong to no campaign.

use itertools::join;

use super::ops::new_characters::Identity;
use crate::chat::Message;
use crate::dice::Dice;
use crate::ids::{CampaignId, CharacterId};
use crate::refusal::{Refusal, refusal};
use crate::rules::procedure::wish::wished_for;
use crate::rules::{
    Actor, Audience, Balances, FateMode, Game, Method, Options, Posting, SheetContext, Start, System,
    invent_name,
};
use crate::secret::Secret;
use crate::store::characters::{Character, Origin};
use crate::store::ledger::Entry;
use crate::time::Clock;
use crate::views::export::CharacterFile;
use crate::views::sheet::TableView;

/// A character that belongs to no campaign.
pub struct Generated {
    system: &'static System,
    game: std::sync::Arc<dyn Game>,
    character: Character,
    postings: Vec<Posting>,
}

pub fn generate(system: &'static System, dice: &mut dyn Dice) -> Result<Generated, Refusal> {
    let game = system.built_in().map_err(|problems| refusal!("{}", join(problems, " ")))?;
    let options = Options::default();
    let created = wished_for(
        &*game,
        &Start { method: Method::Rolled, options: &options, fate: FateMode::Open },
        &[],
        dice,
    )?;
    let identity = Identity {
        id: CharacterId(0),
        owner: None,
        name: invent_name(dice),
        origin: Origin::Rolled,
        attempt: 0,
    };
    let character = identity.into_character(&*game, &options, &created)?;
    Ok(Generated { system, game, character, postings: created.postings })
}

impl Generated {
    fn balances(&self) -> Balances {
        Balances::after(&self.postings, Audience::Owner)
    }

    /// The sheet.
    pub fn message(&self) -> Result<Message, Refusal> {
        let character = &self.character;
        let (options, tracks) = (Options::default(), Balances::after(&self.postings, Audience::Table));
        let sheet = self.game.load(&character.sheet, SheetContext::new(&options, &character.gear))?;
        let actor = Actor::new(&*self.game, sheet, &character.gear, character.stance.clone(), tracks);
        let (campaign, mode, terms) = (CampaignId(0), FateMode::Open, self.game.terms());
        let view = TableView { campaign, mode, terms, character, actor, started: 0, portrait: None };
        Ok(view.standalone(&self.balances()).into_message())
    }

    /// What `/character export` would give, on one line.
    pub fn json(&self) -> Result<String, Refusal> {
        let (at, mut sums) = (Clock::system().now().midnight(), Balances::default());
        let entry = |Posting { track, amount, reason }| Entry {
            number: None,
            track,
            amount,
            balance: sums.add(track, amount),
            reason,
            other: None,
            by: None,
            at,
        };
        let entries = Secret::new(self.postings.iter().cloned().map(entry).collect::<Vec<_>>());
        let file =
            CharacterFile::new(self.system, self.character.clone(), Secret::new(self.balances()), entries);
        serde_json::to_string(&file).map_err(|error| refusal!("The character could not be written: {error}."))
    }
}
