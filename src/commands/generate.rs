//! Characters that the dice make whole: a GM's NPCs, and those of the command line.

use itertools::join;

use super::ops::new_characters::Identity;
use crate::chat::Message;
use crate::dice::Dice;
use crate::ids::{CampaignId, CharacterId};
use crate::refusal::{Refusal, refusal};
use crate::rules::procedure::wish::wished_for;
use crate::rules::{
    Account, FateMode, Game, Method, Options, Posting, SheetContext, Start, System, invent_name,
};
use crate::store::characters::{Character, Origin};
use crate::store::ledger::{Balances, Entry};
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
    let character = identity.embody(&*game, &options, &created)?;
    Ok(Generated { system, game, character, postings: created.postings })
}

impl Generated {
    fn balance(&self, account: Account, after: usize) -> i64 {
        self.postings
            .iter()
            .take(after)
            .filter(|posting| posting.account == account)
            .map(|posting| posting.amount)
            .sum()
    }

    fn balances(&self) -> Balances {
        let [xp, money, fate] =
            [Account::Xp, Account::Money, Account::Fate].map(|account| self.balance(account, usize::MAX));
        Balances::Owner { xp, money, fate }
    }

    /// The sheet.
    pub fn message(&self) -> Result<Message, Refusal> {
        let character = &self.character;
        let layout = self
            .game
            .open(&character.sheet, SheetContext { options: &Options::default(), gear: &character.gear })?
            .layout();
        let (mode, terms, open_fate) =
            (FateMode::Open, self.game.terms(), self.balance(Account::Fate, usize::MAX));
        let view = TableView {
            campaign: CampaignId(0),
            mode,
            terms,
            character,
            layout,
            open_fate,
            started: 0,
            portrait: None,
        };
        Ok(view.private(self.balances(), 0).into_message())
    }

    /// What `/character export` would give, on one line.
    pub fn json(&self) -> Result<String, Refusal> {
        let at = Clock::system().now().midnight();
        let entry = |(index, Posting { account, amount, reason }): (usize, &Posting)| Entry {
            number: None,
            pool: (*account).into(),
            amount: *amount,
            balance: self.balance(*account, index + 1),
            reason: reason.clone(),
            other: None,
            by: None,
            at,
        };
        let entries = self.postings.iter().enumerate().map(entry).collect::<Vec<_>>();
        let file = CharacterFile::new(self.system, self.character.clone(), self.balances(), entries);
        serde_json::to_string(&file).map_err(|error| refusal!("The character could not be written: {error}."))
    }
}
