//! Abilities, their kinds, and the ways in which a career or a table can name them.

use std::sync::Arc;

use indexmap::IndexMap;
use itertools::join;
use serde::Deserialize;

use super::Note;
use crate::refusal::{Refusal, refuse};
use crate::rules::file::{Entries, Named, Report, SharedMap, SharedValue, Source, share_fields};
use crate::rules::games::imperium::character::holds;
use crate::rules::procedure::Choice;
use crate::rules::{Armour, Manoeuvre, Modifier, Weapon, playable};
use crate::{limits, text};

#[derive(Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[expect(clippy::struct_excessive_bools, reason = "each is a key of the rules file")]
pub struct Ability {
    #[serde(default)]
    pub source: Source,
    #[serde(default)]
    pub text: String,
    /// Each is an ability of its own: `Driver – Ground`.
    #[serde(default)]
    pub kinds: Vec<String>,
    /// A kind that isn't listed may be typed in.
    #[serde(default)]
    pub any_kind: bool,
    /// Its kinds are the disciplines.
    #[serde(default)]
    pub psychic: bool,
    /// It can be taken again: in another kind, if it has kinds.
    #[serde(default)]
    pub repeatable: bool,
    /// Other spellings.
    #[serde(default)]
    pub also: Vec<String>,
    /// Only foes have it, so no character is offered it.
    #[serde(default)]
    pub foes_only: bool,
    pub test: Option<String>,
    #[serde(default)]
    pub effects: Vec<Modifier>,
    pub action: Option<Box<Manoeuvre>>,
    pub weapon: Option<Box<Weapon>>,
    pub armour: Option<Armour>,
}

playable!(Ability: text, source, test, effects, action, weapon, armour);

/// An ability as a sheet holds it: one with no kinds, or one kind.
#[derive(Clone, Debug, PartialEq)]
pub struct Learnable {
    source: Source,
    pub name: String,
    pub text: String,
    pub repeatable: bool,
    pub discipline: Option<String>,
    foes_only: bool,
}

impl Learnable {
    pub fn is_open_to(&self, held: &[String]) -> bool {
        self.repeatable || !holds(held, &self.name)
    }
}

impl Choice for &Learnable {
    fn name(&self) -> &str {
        &self.name
    }

    fn detail(&self) -> String {
        self.source.flag(&self.text)
    }
}

/// One ability, or a choice of one: `Swim`, `Driver – Ground`, `Driver`, `Dance or Sing`.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(from = "String")]
pub struct Grant {
    pub label: String,
    /// Filled in by [`Catalogue::resolve`].
    pub options: Arc<[String]>,
    /// A career that teaches it teaches as many as the character will pay for.
    pub repeatable: bool,
}

impl From<String> for Grant {
    fn from(label: String) -> Self {
        Self { label, options: Arc::default(), repeatable: false }
    }
}

impl Grant {
    pub fn is_choice(&self) -> bool {
        self.options.len() > 1
    }

    /// How many of the abilities `held` answer to it, counting kinds that were typed in.
    pub fn count_in(&self, held: &[String]) -> usize {
        let of_its_family =
            |name: &str| name.split_once(DASH).is_some_and(|(family, _)| family == self.label);
        held.iter().filter(|name| holds(&self.options, name) || of_its_family(name)).count()
    }
}

const DASH: &str = " – ";
const KINDS: usize = 40;
const SPELLINGS: usize = 5;
/// In one "this or that".
const ALTERNATIVES: usize = 5;
/// Ways of naming an ability, in all.
const NAMES: usize = 3_000;

/// Every ability that can be held, and every way of naming one.
#[derive(Debug, Default)]
pub struct Catalogue {
    learnable: Entries<Learnable>,
    /// By folded spelling.
    grants: SharedMap<String, Grant>,
    /// The folded spellings of abilities that take any kind, each with its proper name.
    open: SharedValue<Vec<(String, String)>>,
}

share_fields!(Catalogue { shared: [learnable, grants, open], own: [] });

impl Catalogue {
    pub fn new(
        abilities: &Entries<Ability>,
        disciplines: &Entries<Note>,
        report: &mut Report,
    ) -> Option<Self> {
        let (mut catalogue, mut learnable, mut grants) = (Self::default(), IndexMap::new(), IndexMap::new());
        let kinds = |ability: &Ability| if ability.psychic { disciplines.len() } else { ability.kinds.len() };
        let spellings = abilities.iter().map(|one| (kinds(&one) + 1) * (one.also.len() + 1)).sum();
        if report.exceeds(&["abilities"], spellings, NAMES, "abilities, with each kind and spelling") {
            return None;
        }
        for ability in abilities.iter() {
            let kinds: Vec<_> = if ability.psychic {
                disciplines.iter().map(|discipline| (discipline.name, &*discipline.entry.text)).collect()
            } else {
                ability.kinds.iter().map(|kind| (&**kind, &*ability.entry.text)).collect()
            };
            if let Err(refusal) = catalogue.add(ability, &kinds, &mut learnable, &mut grants) {
                report.add(&["abilities", ability.name], refusal);
            }
        }
        match learnable.try_into() {
            Ok(learnable) => catalogue.learnable = learnable,
            Err(problem) => report.add(&["abilities"], problem),
        }
        catalogue.grants = grants.into();
        Some(catalogue)
    }

    /// Each of `kinds` is a name and what it does.
    fn add(
        &mut self,
        ability: Named<Ability>,
        kinds: &[(&str, &str)],
        all: &mut IndexMap<String, Learnable>,
        grants: &mut IndexMap<String, Grant>,
    ) -> Result<(), Refusal> {
        if kinds.len() > KINDS || ability.also.len() > SPELLINGS {
            refuse!("An ability can have at most {KINDS} kinds and {SPELLINGS} other spellings.");
        }
        let plain = kinds.is_empty() && !ability.psychic;
        let by_kind =
            kinds.iter().map(|&(kind, text)| (format!("{}{DASH}{kind}", ability.name), Some(kind), text));
        let mut options = Vec::new();
        for (name, kind, text) in
            by_kind.chain(plain.then(|| (ability.name.into(), None, &*ability.entry.text)))
        {
            if name.chars().count() > limits::NAME || name.contains([',', ';']) {
                refuse!("{name} must be at most {} characters, with no comma.", limits::NAME);
            }
            let learnable = Learnable {
                source: ability.source,
                name: name.clone(),
                text: text.into(),
                repeatable: ability.repeatable && plain,
                discipline: kind.filter(|_| ability.psychic).map(String::from),
                foes_only: ability.foes_only,
            };
            if all.insert(name.clone(), learnable).is_some() {
                refuse!("{name} is listed twice.");
            }
            options.push(name);
        }
        let whole =
            Grant { label: ability.name.into(), options: options.into(), repeatable: ability.repeatable };
        for spelling in std::iter::once(ability.name).chain(ability.also.iter().map(String::as_str)) {
            for ((kind, _), name) in kinds.iter().zip(&*whole.options) {
                let grant = Grant { options: [name.clone()].into(), ..Grant::from(name.clone()) };
                grants.insert(text::fold(&format!("{spelling} {kind}")), grant);
            }
            grants.insert(text::fold(spelling), whole.clone());
            if ability.any_kind && !ability.psychic {
                self.open.push((text::fold(spelling) + " ", ability.name.into()));
            }
        }
        Ok(())
    }

    /// By the name that a sheet holds.
    pub fn get(&self, name: &str) -> Option<&Learnable> {
        self.learnable.get(name).map(|one| one.entry)
    }

    pub fn respell(&self, names: &mut [String]) {
        self.learnable.respell(names);
    }

    pub fn all(&self) -> impl Iterator<Item = &Learnable> {
        self.learnable.iter().map(|one| one.entry).filter(|one| !one.foes_only)
    }

    /// Those of a grant's abilities that could be added to the ones `held`.
    pub fn open_in(&self, grant: &Grant, held: &[String]) -> Vec<&Learnable> {
        grant.options.iter().filter_map(|name| self.get(name)).filter(|one| one.is_open_to(held)).collect()
    }

    /// Gives a grant its proper spelling and its options, or reports it under `path`.
    pub fn resolve(&self, grant: &mut Grant, path: &[&str], report: &mut Report) {
        if report.is_full() {
            return;
        }
        let folded = text::fold(&grant.label);
        let name = folded.strip_suffix(" player's choice").unwrap_or(&folded);
        let either = || {
            let parts: Vec<_> =
                name.splitn(ALTERNATIVES, " or ").map(|part| self.grants.get(part)).collect::<Option<_>>()?;
            let options: indexmap::IndexSet<_> =
                parts.iter().flat_map(|part| part.options.iter().cloned()).collect();
            let label = join(parts.iter().map(|part| &part.label), " or ");
            Some(Grant { label, options: options.into_iter().collect(), repeatable: false })
        };
        match self.grants.get(name).cloned().or_else(either) {
            Some(resolved) => {
                report.spend(path, 2 * resolved.options.len());
                *grant = resolved;
            }
            None => report.refers(path, "ability", &grant.label, &self.learnable),
        }
    }

    /// The proper spelling of one ability that a member typed.
    pub fn spell(&self, typed: &str) -> Result<String, Refusal> {
        let folded = text::fold(typed);
        if let Some(grant) = self.grants.get(&folded) {
            match &grant.options[..] {
                [only] => return Ok(only.clone()),
                kinds => refuse!("{} needs its kind: {}.", grant.label, join(kinds, ", ")),
            }
        }
        let typed_kind = self.open.iter().find_map(|(spelling, family)| {
            let words = folded.strip_prefix(spelling)?.split(' ').count();
            let typed: Vec<_> = typed.split([' ', '-', '–', '—']).filter(|word| !word.is_empty()).collect();
            let kind = typed.get(typed.len().checked_sub(words)?..)?.join(" ");
            Some(format!("{family}{DASH}{}", text::one_line(&kind)))
        });
        typed_kind.map_or_else(|| Ok(self.learnable.find("ability", typed)?.name.into()), Ok)
    }
}
