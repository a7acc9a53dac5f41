//! A character in a game that a file defines.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::index::{Kind, LEVEL, Stat};
use super::rules::{Direction, Rules};
use super::scope::{Spent, Worked};
use super::values::Values;
use super::{ABILITY, TRAIT, advancement, check};
use crate::dice::{Dice, Formula, NameKey, Names};
use crate::refusal::{Refusal, refuse};
use crate::rules::procedure::{Step, Transcript};
use crate::rules::{
    Balances, Check, DiceRoll, Gear, Initiative, LoadedSheet, MELEE, Offer, Options, OwnerBalances, Prowess,
    RANGED, SavedSheet, Section, Sheet, SheetChange, SheetContext, Situational, Sum, TestResult, Threshold,
    Tiebreak, Track, TrackId, Weapon, Wielding,
};

/// What an attack must reach where the rules say nothing.
const USUAL_DEFENCE: i64 = 10;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Character {
    /// Attributes, and whatever else has been named.
    pub values: Values,
    /// What is added to derived values, and the ranks of skills.
    pub bonuses: Values,
    pub choices: IndexMap<String, Vec<String>>,
    /// Each as often as it has been taken.
    pub abilities: Vec<String>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub texts: IndexMap<String, String>,
    /// What was picked to be favoured, besides what traits favour.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub favoured: Vec<String>,
    /// The stats that are due an improvement roll.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub marks: Vec<String>,
    /// The balance of the damage track, which the ledger keeps.
    #[serde(skip)]
    pub damage: i64,
}

impl Character {
    /// `ability` is spelt as the rules spell it, if they list it.
    pub fn times(&self, ability: &str) -> i64 {
        self.abilities.iter().filter(|held| *held == ability).map(|_| 1).sum()
    }

    /// Moves a stat's rating. A derived value or a skill goes on following its formula.
    pub fn shift(&mut self, stat: &Stat, by: i64) {
        let is_kept = stat.kind == Kind::Attribute || self.values.get(&stat.key).is_some();
        let held = if is_kept { &mut self.values } else { &mut self.bonuses };
        if is_kept || by != 0 {
            held.set_at(stat.key.clone(), &stat.name, held.get(&stat.key).unwrap_or(0) + by);
        }
    }

    pub fn write(&mut self, name: &str, words: String) {
        if words.is_empty() {
            self.texts.shift_remove(name);
        } else {
            self.texts.insert(name.into(), words);
        }
    }
}

/// A character with its rules.
pub struct CustomSheet<'a> {
    pub rules: &'a Rules,
    /// Changed only through [`CustomSheet::change`].
    pub sheet: Character,
    pub options: &'a Options,
    pub gear: &'a Gear,
    /// Those that the table sees.
    pub tracks: &'a Balances,
    pub worked: Worked,
    pub spent: Spent,
}

/// A number on a sheet, with its place in the index if the rules list it.
#[derive(Clone, Copy)]
pub struct Rated<'s> {
    pub name: &'s str,
    pub score: i64,
    pub place: Option<usize>,
}

impl<'a> CustomSheet<'a> {
    pub fn load(rules: &'a Rules, saved: &SavedSheet, context: SheetContext<'a>) -> Result<Self, Refusal> {
        let LoadedSheet { mut sheet, .. } = LoadedSheet::<_, Character>::load(rules, saved, context)?;
        rules.abilities.respell(&mut sheet.abilities);
        let respelt = |(name, words): (String, String)| {
            (rules.texts.get(&name).map_or(name, |own| own.name.into()), words)
        };
        sheet.texts = sheet.texts.into_iter().map(respelt).collect();
        sheet.damage = context.tracks.of(TrackId::Damage);
        Ok(Self::new(rules, sheet, context))
    }

    pub fn new(rules: &'a Rules, sheet: Character, context: SheetContext<'a>) -> Self {
        let SheetContext { options, gear, tracks } = context;
        Self { rules, sheet, options, gear, tracks, worked: Worked::default(), spent: Spent::default() }
    }

    pub fn context(&self) -> SheetContext<'a> {
        SheetContext { options: self.options, gear: self.gear, tracks: self.tracks }
    }

    /// The character, to be changed. What follows from it is worked out afresh afterwards.
    pub fn change(&mut self) -> &mut Character {
        self.worked = Worked::default();
        &mut self.sheet
    }

    /// Takes these as the sheet's own values. One that names a skill sets that skill.
    pub fn set_values(&mut self, values: &Values) -> Result<(), Refusal> {
        let stats = &self.rules.index.stats;
        let skill = |key: &NameKey| stats.get_index_of(key).filter(|&place| stats[place].kind == Kind::Skill);
        let own = values.keyed().filter(|(key, ..)| skill(key).is_none());
        self.change().values = own.map(|(_, name, value)| (name, value)).collect();
        let rated = values.keyed().filter_map(|(key, _, rating)| Some((skill(key)?, rating)));
        rated.into_iter().try_for_each(|(place, rating)| self.rate(place, rating))
    }

    /// Refuses more ranks than a skill with a formula can have, which is most likely its score typed in their place.
    pub fn allow_rating(&self, place: usize, rating: i64) -> Result<(), Refusal> {
        let stat = self.stat(place);
        if stat.formula.is_some() && rating > self.most(place).max(self.ranks(stat)) {
            let (name, most) = (&stat.name, self.most(place));
            refuse!(
                "{name} is given in ranks, and can have at most {most}, not {rating}. Its score follows from them."
            );
        }
        Ok(())
    }

    /// Sets a stat's score or, for a skill with a formula, its ranks.
    pub fn rate(&mut self, place: usize, rating: i64) -> Result<(), Refusal> {
        self.allow_rating(place, rating)?;
        let (stat, now) = (self.stat(place), self.rating(place).unwrap_or(0));
        self.change().shift(stat, rating - now);
        Ok(())
    }

    /// The sheet's own values, and then those that follow from them.
    pub fn numbers(&self) -> impl Iterator<Item = Rated<'_>> {
        let (stats, own) = (&self.rules.index.stats, &self.sheet.values);
        let kept =
            own.keyed().map(|(key, name, score)| Rated { name, score, place: stats.get_index_of(key) });
        let others = stats.values().enumerate().filter(|(_, stat)| own.get(&stat.key).is_none());
        kept.chain(others.filter_map(|(place, stat)| {
            Some(Rated { name: &stat.name, score: self.score(place)?, place: Some(place) })
        }))
    }

    /// A value, with its name as the sheet spells it.
    pub fn named(&self, name: &str) -> Option<(&str, i64)> {
        let key = NameKey::of(name);
        self.sheet.values.named(&key).or_else(|| {
            let (place, _, stat) = self.rules.index.stats.get_full(&key)?;
            Some((stat.name.as_str(), self.score(place)?))
        })
    }

    /// The value that damage counts against, and its name.
    pub fn full_health(&self) -> Option<(&str, i64)> {
        self.named(self.rules.combat.health.as_ref()?)
    }

    pub fn level(&self) -> Option<usize> {
        self.named(LEVEL).filter(|_| !self.rules.levels.xp.is_empty())?.1.try_into().ok()
    }
}

impl Sheet for CustomSheet<'_> {
    fn save(&self) -> Result<SavedSheet, Refusal> {
        SavedSheet::of(&self.sheet)
    }

    fn summary(&self) -> String {
        self.in_a_few_words()
    }

    fn layout(&self) -> Vec<Section> {
        self.sections()
    }

    fn glance(&self) -> Vec<(String, String)> {
        self.card_scores()
    }

    fn words(&self) -> Vec<(String, String)> {
        let shown = self.texts().filter(|(rule, words)| rule.card && !words.is_empty());
        shown.map(|(rule, words)| (rule.name.into(), words.into())).collect()
    }

    fn story(&self) -> Vec<&str> {
        self.rules.texts.iter().filter_map(|rule| rule.entry.group.as_deref()).collect()
    }

    fn names(&self) -> Option<&dyn Names> {
        Some(self)
    }

    fn rolls(&self) -> Vec<(String, Formula)> {
        let dice = self.rules.index.stats.values().filter(|stat| stat.is_dice);
        dice.filter_map(|stat| Some((stat.name.clone(), stat.base.as_ref()?.settled(self).ok()?))).collect()
    }

    fn features(&self, found: &mut dyn FnMut(&'static str, &str)) {
        self.sheet.abilities.iter().for_each(|name| found(ABILITY, name));
        let picks = self.sheet.choices.values().flatten();
        picks.filter(|pick| self.rules.traits.get(pick).is_some()).for_each(|pick| found(TRAIT, pick));
    }

    fn names_of(&self, stat: &str) -> Vec<SmolStr> {
        let groups = self.rules.index.stat(stat).into_iter().flat_map(Stat::groups);
        [stat]
            .into_iter()
            .chain(groups)
            .chain(self.rules.test_of(stat).map(|test| test.name))
            .map(SmolStr::new)
            .collect()
    }

    fn takes_difficulty(&self) -> bool {
        match self.rules.tests.iter().next() {
            Some(first) => first.takes_difficulty,
            None => check::in_force(self.rules, self.options).roll == Direction::Over,
        }
    }

    fn takes_fate(&self) -> bool {
        self.rules.tests.is_empty() && check::in_force(self.rules, self.options).fate.is_some()
    }

    fn options(&self, stat: Option<&str>) -> Vec<Situational> {
        self.test_options(stat, |_| true)
    }

    fn free_options(&self, stat: &str) -> Vec<Situational> {
        self.test_options(Some(stat), |option| option.costs.is_empty())
    }

    fn check(&self, check: &Check, dice: &mut dyn Dice) -> Result<TestResult, Refusal> {
        if check.off_hand {
            refuse!("This game has no off-hand rule. Give a modifier instead.");
        }
        let Some(score) = check.score.or_else(|| self.score_to_test(check.stat)) else {
            refuse!("The sheet has no {}.", check.stat);
        };
        if self.rules.tests.is_empty() {
            return check::in_force(self.rules, self.options).make(&self.rules.terms, check, score, dice);
        }
        self.named_check(check, score, dice)
    }

    fn mark(&mut self, stat: &str) {
        if self.rules.index.stat(stat).is_some_and(|own| own.kind != Kind::Derived)
            && !self.sheet.marks.iter().any(|marked| marked == stat)
        {
            self.change().marks.push(stat.into());
        }
    }

    /// With the best of the values that it names, or with the sheet's first if it names none.
    fn wield(&self, name: &str, weapon: &Weapon) -> Wielding {
        let named = weapon.skills.iter().filter_map(|skill| self.named(skill));
        let first = || self.numbers().next().map(|first| (first.name, first.score));
        let (stat, score) = named.min_by_key(|(_, score)| -score).or_else(first).unwrap_or(("score", 0));
        let reach = if weapon.is_ranged() { RANGED } else { MELEE };
        let facts: Vec<_> = weapon.traits.iter().chain([reach]).collect();
        let bonus = self.rules.combat.damage_bonus.as_ref();
        let bonus = bonus.and_then(|bonus| bonus.settled(&self.lenient_scope().given(&facts)).ok());
        Wielding {
            stat: stat.into(),
            skill: Sum::of(stat, score).plus_any(weapon.hit, name),
            might: bonus.as_ref().and_then(Formula::as_number).unwrap_or(0),
            might_roll: bonus.filter(Formula::has_dice),
            ..Wielding::default()
        }
    }

    fn prowess(&self) -> Prowess {
        let (rules, combat) = (self.rules, &self.rules.combat);
        let own = combat.defence.as_ref().and_then(|formula| self.scope().number(formula).ok());
        let usual = rules.tests.iter().next().map_or(rules.test.difficulty, |first| first.difficulty);
        Prowess {
            actions: combat.actions,
            guard: own.or(usual).unwrap_or(USUAL_DEFENCE),
            ..Prowess::default()
        }
    }

    fn buy(
        &self,
        _: &mut Transcript,
        item: &str,
        quantity: u32,
        balances: &OwnerBalances,
    ) -> Step<SheetChange> {
        if self.rules.goods.is_empty() {
            refuse!("This game has no price list. Use /gear add and /pay.");
        }
        Ok(self.rules.goods.find("item", item)?.buy(quantity, balances, &self.rules.terms)?)
    }

    fn initiative(&self, dice: &mut dyn Dice, _: &dyn Names) -> Result<Initiative, Refusal> {
        let (formula, values) = (&self.rules.combat.initiative, self.lenient_scope());
        let tiebreak = formula.names().first().and_then(|name| values.value(name)).unwrap_or(0);
        Ok(Initiative {
            sum: Sum::of_dice(DiceRoll::of(formula, dice, &values)?),
            tiebreak: Tiebreak::Score(tiebreak),
        })
    }

    fn secret_fate(&self) -> Formula {
        let own = self.rules.start.fate.as_ref().and_then(|fate| fate.settled(&self.lenient_scope()).ok());
        // This always gives 0.
        own.unwrap_or_else(|| Formula::dice(1, 1, -1))
    }

    fn refresh(&self) -> Option<i64> {
        self.scope().number(self.rules.start.refresh.as_ref()?).ok()
    }

    fn offers(&self, balances: &OwnerBalances) -> Vec<Offer> {
        advancement::offers(self, balances)
    }

    fn advance(&mut self, t: &mut Transcript, offer: &str, balances: &OwnerBalances) -> Step<SheetChange> {
        advancement::take(self, t, offer, balances)
    }

    fn xp_in_use(&self) -> i64 {
        let mut reached = self.rules.levels.xp.iter().take(self.level().unwrap_or(0).saturating_sub(1));
        reached.next_back().copied().unwrap_or(0)
    }

    fn damage_track(&self) -> Option<Track> {
        let ((name, full), combat) = (self.full_health()?, &self.rules.combat);
        // Even if the value starts at 0, nobody is down before they are hurt.
        let hurt = |at: i64| at.min(full - 1);
        let dead = combat.dead_at.map(|at| Threshold::dead(hurt(at)));
        let thresholds = dead.into_iter().chain([Threshold::down(hurt(combat.down_at), "down")]);
        Some(Track::damage(name, full, self.sheet.damage, thresholds))
    }
}
