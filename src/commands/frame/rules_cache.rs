//! Each campaign's rules, read once and kept for as long as they are in use.

use std::cell::RefCell;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use indexmap::IndexMap;
use itertools::join;

use super::failure::{Failure, Result};
use crate::ids::{CampaignId, RulesId};
use crate::rules::file::Problem;
use crate::rules::{Game, Sheet, SheetContext, System, Terms, Topic};
use crate::store;
use crate::store::campaigns::Campaign;
use crate::store::characters::Character;
use crate::store::{Db, house_rules};

/// How many sets of rules stay loaded, and how many bytes of text they may have been loaded from.
const CAPACITY: usize = 256;

const CAPACITY_BYTES: usize = 6 << 20;

pub struct Rulebook {
    pub game: Arc<dyn Game>,
    topics: OnceLock<Vec<Topic>>,
    edition: Edition,
    /// Of its text, which stands for the memory that it takes.
    bytes: usize,
}

impl Rulebook {
    pub fn terms(&self) -> &Terms {
        self.game.terms()
    }

    pub fn topics(&self) -> &[Topic] {
        self.topics.get_or_init(|| self.game.topics())
    }

    /// A stored sheet that doesn't open is our fault. The parser's words could quote it, so the log gets its id.
    pub fn sheet<'a>(
        &'a self,
        campaign: &'a Campaign,
        character: &'a Character,
    ) -> Result<Box<dyn Sheet + 'a>> {
        let opened = self.game.load(
            &character.sheet,
            SheetContext { options: &campaign.options, gear: &character.gear, tracks: &character.tracks },
        );
        opened.map_err(|_| {
            Failure::Fault(format!(
                "the sheet of character {} in campaign {} can't be read",
                character.id, campaign.id
            ))
        })
    }
}

type Edition = (&'static str, Option<RulesId>);

/// Rules that a request needs and the library doesn't hold.
#[derive(Clone)]
pub struct Unloaded {
    system: &'static System,
    /// `None` for the built-in rules.
    house_rules: Option<(RulesId, String)>,
}

/// The most recently used come last.
#[derive(Default)]
pub struct RulesCache(Mutex<IndexMap<Edition, Arc<Rulebook>>>);

impl RulesCache {
    /// It may have to load them, so it is not for the database's thread.
    pub fn built_in(&self, system: &'static System) -> Result<Arc<Rulebook>> {
        self.load(Unloaded { system, house_rules: None })
    }

    pub fn load(&self, Unloaded { system, house_rules }: Unloaded) -> Result<Arc<Rulebook>> {
        let edition = (system.id, house_rules.as_ref().map(|(id, _)| *id));
        if let Some(loaded) = self.cached(edition) {
            return Ok(loaded);
        }
        let (game, bytes) =
            house_rules.map_or_else(|| (system.built_in(), 0), |(_, text)| (system.read(&text), text.len()));
        let game = game.map_err(|problems| unreadable(system, &problems))?;
        let rulebook = Arc::new(Rulebook { game, topics: OnceLock::new(), edition, bytes });
        if edition.1.is_some() {
            // House rules can make this slow too.
            rulebook.topics();
        }
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        all.insert(edition, rulebook.clone());
        let mut evicted = Vec::new();
        while all.len() > CAPACITY || all.values().map(|book| book.bytes).sum::<usize>() > CAPACITY_BYTES {
            evicted.extend(all.shift_remove_index(0));
        }
        // They are freed once the lock is.
        drop(all);
        Ok(rulebook)
    }

    fn cached(&self, edition: Edition) -> Option<Arc<Rulebook>> {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (place, last) = (all.get_index_of(&edition)?, all.len() - 1);
        all.move_index(place, last);
        Some(all[last].clone())
    }
}

/// One request's way to the library. It holds what the request has used, so that none of it is evicted meanwhile.
#[derive(Clone, Default)]
pub struct HeldRules {
    held: RefCell<Vec<Arc<Rulebook>>>,
    defers_loading: bool,
    wanted: RefCell<Option<Unloaded>>,
}

impl HeldRules {
    /// While this is on, rules that aren't loaded are noted as wanted, and asking for them fails.
    pub fn defer_loading(&mut self, on: bool) {
        self.defers_loading = on;
    }

    pub fn take_wanted(&self) -> Option<Unloaded> {
        self.wanted.take()
    }

    pub fn hold(&self, rulebook: Arc<Rulebook>) {
        self.held.borrow_mut().push(rulebook);
    }

    /// A campaign's house rules, or with `None` the game's built-in ones.
    pub fn get(
        &self,
        rules_cache: &RulesCache,
        db: &Db,
        system: &'static System,
        rules: Option<(CampaignId, RulesId)>,
    ) -> Result<Arc<Rulebook>> {
        let edition = (system.id, rules.map(|(_, id)| id));
        if let Some(held) = self.held.borrow().iter().find(|held| held.edition == edition) {
            return Ok(held.clone());
        }
        let rulebook = if let Some(cached) = rules_cache.cached(edition) {
            cached
        } else {
            let text = rules.map(|(campaign, id)| house_rules::text(db, campaign, id).map(|text| (id, text)));
            let unloaded = Unloaded { system, house_rules: text.transpose()? };
            if self.defers_loading {
                self.wanted.replace(Some(unloaded));
                return Err(store::Error::Halted.into());
            }
            rules_cache.load(unloaded)?
        };
        self.hold(rulebook.clone());
        Ok(rulebook)
    }
}

fn unreadable(system: &System, problems: &[Problem]) -> Failure {
    Failure::Fault(format!("stored {} rules don't load: {}", system.id, join(problems, "; ")))
}
