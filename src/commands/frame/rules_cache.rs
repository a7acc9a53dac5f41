//! Each campaign's rules, read once and kept for as long as they are in use.

use std::cell::RefCell;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use hashlink::LinkedHashMap;
use itertools::join;

use super::failure::{Failure, Result};
use crate::ids::{CampaignId, RulesId};
use crate::rules::file::Problem;
use crate::rules::{Actor, Game, Sheet, SheetContext, System, Terms, Topic};
use crate::store;
use crate::store::campaigns::Campaign;
use crate::store::characters::Character;
use crate::store::{Db, house_rules};

/// The memory that the loaded rules may take beyond the built-in ones, by their own estimate.
const RULES_BYTES: usize = 80 << 20;
/// What any set of rules takes, on top of what its footprint counts.
const LEAST_BYTES: usize = 2 << 10;
/// Rules that differ by more than this may be slow to list the topics of, so that is done as they are loaded.
const SMALL_BYTES: usize = 64 << 10;
/// Topics are not shared, and one game's take up to this much.
const TOPICS_BYTES: usize = 512 << 10;
/// How many of the smaller sets of rules have their topics kept.
const TOPIC_LISTS: usize = 32;

type Topics = Arc<[Topic]>;

/// One set of rules, as a request uses it.
pub struct Rulebook {
    pub game: Arc<dyn Game>,
    edition: Edition,
    topics: OnceLock<Topics>,
    recent_topics: Arc<Lru<Topics>>,
}

impl Rulebook {
    pub fn terms(&self) -> &Terms {
        self.game.terms()
    }

    pub fn topics(&self) -> &[Topic] {
        self.topics.get_or_init(|| {
            self.recent_topics.get(self.edition).unwrap_or_else(|| {
                let topics = Topics::from(self.game.all_topics());
                self.recent_topics.insert(self.edition, topics.clone(), 1);
                topics
            })
        })
    }

    /// A stored sheet that doesn't open is our fault. The parser's words could quote it, so the log gets its id.
    pub fn sheet<'a>(
        &'a self,
        campaign: &'a Campaign,
        character: &'a Character,
    ) -> Result<Box<dyn Sheet + 'a>> {
        let loaded = self.game.load(
            &character.sheet,
            SheetContext { options: &campaign.options, gear: &character.gear, tracks: &character.tracks },
        );
        loaded.map_err(|_| {
            Failure::Fault(format!(
                "the sheet of character {} in campaign {} can't be read",
                character.id, campaign.id
            ))
        })
    }

    /// The character in play.
    pub fn actor<'a>(&'a self, campaign: &'a Campaign, character: &'a Character) -> Result<Actor<'a>> {
        let Character { gear, stance, tracks, .. } = character;
        let actor =
            Actor::new(&*self.game, self.sheet(campaign, character)?, gear, stance.clone(), tracks.clone());
        Ok(actor.as_npc(character.is_npc()))
    }
}

type Edition = (&'static str, Option<RulesId>);

/// Rules that a request needs and the cache doesn't hold.
#[derive(Clone)]
pub struct Unloaded {
    system: &'static System,
    /// `None` for the built-in rules.
    house_rules: Option<(RulesId, String)>,
}

#[derive(Clone)]
struct Loaded {
    game: Arc<dyn Game>,
    /// Only for rules that aren't small.
    topics: Option<Topics>,
}

pub struct RulesCache {
    rules: Lru<Loaded>,
    topics: Arc<Lru<Topics>>,
}

impl Default for RulesCache {
    fn default() -> Self {
        Self { rules: Lru::new(RULES_BYTES), topics: Arc::new(Lru::new(TOPIC_LISTS)) }
    }
}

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
        let read = match house_rules {
            None => system.built_in().map(|game| (game, 0)),
            Some((id, stored)) => system.read(&stored).map(|rules| {
                if !rules.set_aside().is_empty() {
                    tracing::warn!(
                        "some of the house rules {id} no longer fit {}, and are set aside",
                        system.id
                    );
                }
                (rules.game, LEAST_BYTES + rules.footprint.bytes())
            }),
        };
        let (game, bytes) = read.map_err(|problems| unreadable(system, &problems))?;
        let topics = (bytes > SMALL_BYTES).then(|| game.all_topics().into());
        let bytes = if topics.is_some() { 2 * bytes + TOPICS_BYTES } else { bytes };
        let loaded = Loaded { game, topics };
        self.rules.insert(edition, loaded.clone(), bytes);
        Ok(self.rulebook(edition, loaded))
    }

    fn cached(&self, edition: Edition) -> Option<Arc<Rulebook>> {
        self.rules.get(edition).map(|loaded| self.rulebook(edition, loaded))
    }

    fn rulebook(&self, edition: Edition, Loaded { game, topics }: Loaded) -> Arc<Rulebook> {
        let topics = topics.map(OnceLock::from).unwrap_or_default();
        Arc::new(Rulebook { game, edition, topics, recent_topics: self.topics.clone() })
    }
}

/// The values that were used last, as many as their weights fit in `capacity`.
struct Lru<V> {
    capacity: usize,
    kept: Mutex<Kept<V>>,
}

struct Kept<V> {
    /// Each with its weight. The most recently used come last.
    values: LinkedHashMap<Edition, (V, usize)>,
    weight: usize,
}

impl<V: Clone> Lru<V> {
    fn new(capacity: usize) -> Self {
        Self { capacity, kept: Mutex::new(Kept { values: LinkedHashMap::new(), weight: 0 }) }
    }

    fn get(&self, edition: Edition) -> Option<V> {
        let mut kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        kept.values.to_back(&edition).map(|(value, _)| value.clone())
    }

    fn insert(&self, edition: Edition, value: V, weight: usize) {
        // Declared first, so that they are freed after the lock is.
        let mut evicted = Vec::new();
        let mut kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        kept.weight += weight;
        kept.weight -= kept.values.insert(edition, (value, weight)).map_or(0, |(_, weight)| weight);
        while kept.weight > self.capacity
            && let Some((_, (value, weight))) = kept.values.pop_front()
        {
            kept.weight -= weight;
            evicted.push(value);
        }
    }
}

/// One request's way to the cache. It holds what the request has used, so that none of it is evicted meanwhile.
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

pub fn unreadable(system: &System, problems: &[Problem]) -> Failure {
    Failure::Fault(format!("stored {} rules don't load: {}", system.id, join(problems, "; ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_was_used_longest_ago_makes_room() {
        let (recent, edition) = (Lru::new(10), |id| ("imperium", Some(RulesId(id))));
        for (id, weight) in [(1, 4), (2, 4), (2, 4)] {
            recent.insert(edition(id), id, weight);
        }
        assert_eq!(recent.get(edition(1)), Some(1));
        recent.insert(edition(3), 3, 6);
        assert_eq!([1, 2, 3].map(|id| recent.get(edition(id))), [Some(1), None, Some(3)]);
    }
}
