//! How a sheet is shown: in a few words, on the play card and in full.

use indexmap::IndexMap;
use itertools::{Itertools, join};

use super::index::{ABILITIES, ATTRIBUTES, Kind, Stat};
use super::properties::MARKS;
use super::rules::OnCard;
use super::sheet::{CustomSheet, Rated};
use super::values::Values;
use crate::rules::{Section, Sheet};
use crate::{limits, text};

const CHARACTER: &str = "Character";
/// The most trained scores that a play card shows.
const TRAINED: usize = 12;

impl CustomSheet<'_> {
    pub fn in_a_few_words(&self) -> String {
        let written = self.texts().filter(|(rule, words)| rule.summary && !words.is_empty());
        let written = join(written.map(|(_, words)| text::shorten(words, limits::NAME)).take(2), ", ");
        let first_two = || self.sheet.choices.iter().filter(|(_, picks)| !picks.is_empty()).take(2);
        // A species and a class read as one phrase, but a calling and a keepsake don't.
        let has_role = |name: &str| self.rules.choices.get(name).is_some_and(|choice| choice.role.is_some());
        let separator = if first_two().all(|(name, _)| has_role(name)) { " " } else { ", " };
        let chosen = join(first_two().filter_map(|(_, picks)| picks.first()), separator);
        let level = self.level().filter(|_| !chosen.is_empty()).map(|level| format!(" {level}"));
        let chosen = chosen + &level.unwrap_or_default();
        [written, chosen].into_iter().find(|words| !words.is_empty()).unwrap_or_else(|| {
            let is_leading = |one: &Rated| !self.is(one, Kind::Derived) && self.is_on_card(one);
            let leading = self.ranked().into_iter().filter(is_leading).map(|one| (one.name, one.score));
            let leading = leading.take(3).collect::<Values>().to_string();
            let plain = if self.rules.is_free_form() { "Free-form character" } else { CHARACTER };
            if leading.is_empty() { plain.into() } else { leading }
        })
    }

    fn rule_of(&self, one: &Rated) -> Option<&Stat> {
        one.place.map(|place| self.stat(place))
    }

    fn is(&self, one: &Rated, kind: Kind) -> bool {
        self.rule_of(one).is_some_and(|stat| stat.kind == kind)
    }

    fn shown(&self, one: &Rated) -> String {
        let is_signed = self.rule_of(one).is_some_and(|stat| stat.signed);
        if is_signed { format!("{:+}", one.score) } else { one.score.to_string() }
    }

    fn is_on_card(&self, one: &Rated) -> bool {
        self.rule_of(one).is_none_or(|stat| match stat.card {
            OnCard::All => true,
            OnCard::Trained if stat.kind == Kind::Skill => self.ranks(stat) != 0,
            OnCard::Trained => one.score != 0,
            OnCard::None => false,
        })
    }

    /// The sheet's numbers, then its skills from the trained and the highest down, then what no card shows.
    pub fn ranked(&self) -> Vec<Rated<'_>> {
        let rank = |one: &Rated| {
            let skill = self.rule_of(one).filter(|stat| stat.kind == Kind::Skill);
            let is_minor = self.rule_of(one).is_some_and(|stat| stat.card == OnCard::None);
            (is_minor, skill.map(|stat| (self.ranks(stat) == 0, -one.score)))
        };
        self.numbers().sorted_by_cached_key(rank).collect()
    }

    pub fn card_scores(&self) -> Vec<(String, String)> {
        let mut trained = 0;
        let has_room = |one: &&Rated| {
            let is_capped = self.rule_of(one).is_some_and(|stat| stat.card == OnCard::Trained);
            trained += usize::from(is_capped);
            !is_capped || trained <= TRAINED
        };
        self.ranked()
            .iter()
            .filter(|one| self.is_on_card(one))
            .filter(has_room)
            .map(|one| (one.name.into(), self.shown(one)))
            .collect()
    }

    pub fn sections(&self) -> Vec<Section> {
        let (rules, sheet) = (self.rules, &self.sheet);
        let health = self.damage_track().map(|track| (track.name.clone(), track.show()));
        let chosen = sheet.choices.iter().map(|(name, picks)| (name.clone(), picks.join(", ")));
        let mut facts = IndexMap::from([(CHARACTER, chosen.chain(health).collect_vec())]);
        let unlisted = sheet.texts.iter().filter(|(name, _)| rules.texts.get_exactly(name).is_none());
        let written = self.texts().map(|(rule, words)| (rule.entry.group.as_deref(), rule.name, words));
        for (group, name, words) in written.chain(unlisted.map(|(name, words)| (None, &**name, &**words))) {
            facts.entry(group.unwrap_or(CHARACTER)).or_default().push((name.into(), words.into()));
        }

        let mut grids = IndexMap::<_, Vec<_>>::new();
        let others = if rules.is_free_form() { "Values" } else { ATTRIBUTES };
        for one in self.numbers() {
            let group = self.rule_of(&one).map_or(others, |stat| &stat.group);
            grids.entry(group).or_default().push([one.name.into(), self.shown(&one)]);
        }
        for (name, dice) in self.rolls() {
            let group = rules.index.stat(&name).map_or(others, |stat| &stat.group);
            grids.entry(group).or_default().push([name, dice.to_string()]);
        }

        let mut lists = IndexMap::<_, Vec<_>>::new();
        for name in sheet.abilities.iter().unique() {
            let rule = rules.abilities.get_exactly(name).map(|rule| rule.entry);
            let times = Some(sheet.times(name)).filter(|times| *times > 1).map(|times| format!(" ×{times}"));
            let words = rule.filter(|rule| !rule.text.is_empty()).map(|rule| text::shorten(&rule.text, 200));
            let words = words.map(|words| format!(": {words}"));
            let group = rule.and_then(|rule| rule.group.as_deref()).unwrap_or(ABILITIES);
            lists
                .entry(group)
                .or_default()
                .push(join([Some(name.clone()), times, words].iter().flatten(), ""));
        }
        lists.entry(MARKS).or_default().extend(sheet.marks.iter().cloned());

        let facts = facts.into_iter().map(|(title, facts)| Section::facts(title, facts));
        let grids = grids.into_iter().map(|(title, rows)| Section::grid(title, ["Name", "Score"], rows));
        let lists = lists.into_iter().map(|(title, items)| Section::list(title, items));
        facts.chain(grids).chain(lists).filter(|section| !section.is_empty()).collect()
    }
}
