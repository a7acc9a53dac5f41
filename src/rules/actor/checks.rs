//! A character's tests, with every modifier that bears on them.

use enumset::EnumSet;
use indexmap::IndexMap;
use smallvec::SmallVec;
use smol_str::SmolStr;

use super::{Actor, Scene};
use crate::dice::{Dice, Middling};
use crate::refusal::{Refusal, refusal, refuse};
use crate::rules::{
    Armed, Check, DiceRoll, Feature, Figure, Initiative, Manoeuvre, Modifier, Occasion, Opponent, Sum,
    TestResult, reading,
};
use crate::{limits, text};

/// A test, with what the character's features have to say about it.
#[derive(Clone, Debug)]
pub struct Checked {
    pub result: TestResult,
    /// What no number can express, each under its feature's name.
    pub notes: Vec<(SmolStr, String)>,
    /// The dice that a success brought, and what each counts.
    pub rolls: Vec<(DiceRoll, String)>,
}

/// Something that a character can be `using`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Situational {
    pub label: String,
    /// `None` where it only brings a note.
    pub amount: Option<i64>,
    pub when: String,
}

/// What a member's words for a test came to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Subject {
    /// What the test is called: the stat, or the feature that was named.
    pub title: String,
    /// One of the sheet's stats.
    pub stat: String,
    pub using: Vec<String>,
}

impl<'a> Actor<'a> {
    /// The features that can be tested by name, each with its stat.
    pub fn testable(&self) -> impl Iterator<Item = (&Feature<'a>, &'a str)> {
        self.own_features().iter().filter_map(|feature| Some((feature, feature.test()?)))
    }

    /// Finds the stat or the feature that was typed.
    pub fn subject(&self, typed: &str) -> Result<Subject, Refusal> {
        let stats = self.sheet().stats();
        let plain = |stat: &String| Subject { title: stat.clone(), stat: stat.clone(), using: Vec::new() };
        if let Some(stat) = stats.iter().find(|stat| text::same(stat, typed)) {
            return Ok(plain(stat));
        }
        let own = || self.testable().map(|(feature, _)| feature.name.as_str());
        if !own().any(|name| text::same(name, typed)) {
            self.explain_missing(typed)?;
        }
        let names: indexmap::IndexSet<_> = stats.iter().map(String::as_str).chain(own()).collect();
        let title = text::named("stat to test", typed, names, |name| name)?;
        let Some((feature, test)) = self.testable().find(|(feature, _)| feature.name == title) else {
            return Ok(plain(&title.into()));
        };
        let stat = stats.iter().find(|stat| text::same(stat, test));
        let stat = stat.ok_or_else(|| refusal!("{title} is tested with {test}, which this sheet lacks."))?;
        Ok(Subject { title: title.into(), stat: stat.clone(), using: vec![feature.name.to_string()] })
    }

    /// Refuses the exact name of a feature that the character lacks, or that has no test.
    fn explain_missing(&self, typed: &str) -> Result<(), Refusal> {
        if let Some(own) = self.own_features().iter().find(|own| text::same(&own.name, typed)) {
            refuse!("{} has no test of its own. {}", own.name, own.rule.text());
        }
        let is_theirs =
            |name: &str| self.carried(name) > 0 || self.own_features().iter().any(|own| own.is(name));
        let listed = self.game().feature(typed).filter(|listed| !is_theirs(&listed.name));
        let Some(listed) = listed else { return Ok(()) };
        let instead = listed.test().map(|stat| format!(" Test {stat} without it.")).unwrap_or_default();
        refuse!("This character doesn't have {}.{instead}", listed.name)
    }

    /// Does `work` with the scene of a test of this subject.
    fn in_test<T>(&self, subject: &Subject, figures: EnumSet<Figure>, work: impl FnOnce(Scene) -> T) -> T {
        let names = self.sheet().names_of(&subject.stat);
        let stats: SmallVec<[_; 6]> =
            names.iter().map(SmolStr::as_str).chain(subject.using.iter().map(String::as_str)).collect();
        let figures =
            stats.iter().take(names.len()).filter_map(|name| name.parse::<Figure>().ok()).chain(figures);
        let figures = figures.chain([Figure::Tests]).collect();
        work(Occasion { figures, stats: &stats, facts: &stats, using: &subject.using, distance: None }.into())
    }

    /// What could be used in a test of this subject. With no subject, it covers every test.
    pub fn usable(&self, subject: Option<&Subject>) -> Vec<Situational> {
        match subject {
            Some(subject) => self.in_test(subject, EnumSet::new(), |scene| {
                let mut all = self.usable_where(&[], |one| {
                    one.bears_on(&scene.occasion) && one.suits(&scene.occasion, |name| self.is(name))
                });
                all.extend(self.sheet().options(Some(&subject.stat)));
                all.retain(|one| !subject.using.contains(&one.label));
                all
            }),
            None => [self.usable_where(&[], |_| true), self.sheet().options(None)].concat(),
        }
    }

    /// What could be used in an attack with this weapon.
    pub fn usable_with(&self, armed: &Armed) -> Vec<Situational> {
        let (facts, stats): (Vec<_>, _) = (armed.facts().collect(), [armed.wielding.stat.as_str()]);
        let figures =
            Figure::Tests | Figure::Attack | Figure::Damage | Figure::DamageTimes | Figure::Piercing;
        let occasion = Occasion { stats: &stats, facts: &facts, distance: Some(0), ..Occasion::of(figures) };
        let own: Vec<_> = armed.feature.effects.iter().map(|one| (armed.name(), one)).collect();
        let mut all = self.usable_where(&own, |one| {
            one.add.is_some() && one.bears_on(&occasion) && one.suits(&occasion, |name| self.is(name))
        });
        all.extend(self.sheet().free_options(&armed.wielding.stat));
        all
    }

    /// What could be used in this manoeuvre.
    pub fn usable_for(&self, manoeuvre: &Manoeuvre) -> Vec<Situational> {
        let waiver = manoeuvre.waived_by.iter().map(|label| Situational {
            label: label.clone(),
            amount: None,
            when: "no Difficulty".into(),
        });
        waiver
            .chain(manoeuvre.test.iter().flat_map(|stat| {
                let (options, free) = (self.sheet().options(Some(stat)), self.sheet().free_options(stat));
                let usable = self.usable(Some(&Subject::plain(stat))).into_iter();
                usable.filter(move |one| !options.contains(one) || free.contains(one))
            }))
            .collect()
    }

    fn usable_where(&self, more: &[(&str, &Modifier)], fits: impl Fn(&Modifier) -> bool) -> Vec<Situational> {
        let own = self.build.modifiers.iter().map(|held| (held.label.as_str(), held.modifier));
        let passing = self
            .conditions
            .iter()
            .flat_map(|held| held.effects().iter().map(|one| (held.name.as_str(), one)));
        let mut all = IndexMap::new();
        for (label, modifier) in own
            .chain(passing)
            .chain(more.iter().copied())
            .filter(|(_, one)| one.is_situational() && fits(one))
        {
            let label = modifier.called.as_deref().unwrap_or(label);
            let amount = modifier.add.as_ref().and_then(|add| add.roll(&mut Middling, self).ok());
            all.entry(label).or_insert_with(|| Situational {
                label: label.into(),
                amount: amount.map(|rolled| rolled.total()),
                when: modifier.when.clone(),
            });
        }
        all.into_values().collect()
    }

    /// Reads a list of what is being used, each of which must be among the `usable`.
    pub fn read_using(
        &self,
        typed: &str,
        usable: &[Situational],
        what: &str,
    ) -> Result<Vec<String>, Refusal> {
        let mut using = Vec::new();
        for item in reading::items(typed).take(limits::USING + 1) {
            if !usable.iter().any(|one| text::same(&one.label, item)) {
                if let Some(own) = self.features().iter().find(|own| text::same(&own.name, item)) {
                    let is_constant =
                        !own.effects.is_empty() && !own.effects.iter().any(Modifier::is_situational);
                    let why =
                        if is_constant { "counts by itself wherever it can" } else { "adds nothing to" };
                    let what = if is_constant { "" } else { what };
                    refuse!("{}. {}", format!("{} {why} {what}", own.name).trim_end(), own.rule.text());
                }
                self.explain_missing(item)?;
            }
            if usable.is_empty() {
                refuse!("This character has nothing to use in {what}. Give a modifier instead.");
            }
            let label = &text::named("thing to use here", item, usable, |one| &one.label)?.label;
            using.extend((!using.contains(label)).then(|| label.clone()));
        }
        if using.len() > limits::USING {
            refuse!("One roll can use at most {} things.", limits::USING);
        }
        Ok(using)
    }

    pub fn condition_names(&self) -> SmallVec<[&str; 4]> {
        self.conditions.iter().map(|held| held.name.as_str()).collect()
    }

    /// The other side of an opposed test, with the modifiers that need no picking.
    pub fn opposing<'o>(
        &self,
        name: &'o str,
        stat: &'o str,
        score: i64,
        dice: &mut dyn Dice,
    ) -> Opponent<'o> {
        let subject = Subject::plain(stat);
        let effects = self.in_test(&subject, EnumSet::new(), |scene| self.modifiers(&scene, dice));
        Opponent { name, stat, score, effects }
    }

    /// Makes the game's own test. `check` names no stat, and has no effects yet.
    pub fn check(&self, subject: &Subject, check: Check, dice: &mut dyn Dice) -> Result<Checked, Refusal> {
        self.check_in(subject, check, Scene::default(), dice)
    }

    /// Like [`Actor::check`], with the further figures, the opponent and the passing effects of a scene.
    pub fn check_in(
        &self,
        subject: &Subject,
        check: Check,
        more: Scene,
        dice: &mut dyn Dice,
    ) -> Result<Checked, Refusal> {
        self.in_test(subject, more.occasion.figures, |scene| {
            let scene = Scene { occasion: scene.occasion, ..more };
            let effects = self.modifiers(&scene, dice).and(&check.effects);
            let conditions = &self.condition_names();
            let result = self.sheet().check(
                &Check { stat: &subject.stat, using: &subject.using, conditions, effects, ..check },
                dice,
            )?;
            let (mut labels, mut rolls) = (Vec::new(), Vec::new());
            self.each_applying(&scene, |label, modifier| match (&modifier.add, &modifier.rolls) {
                (_, Some(formula)) if result.passed() != Some(false) => {
                    rolls.extend(
                        DiceRoll::of(formula, dice, self).ok().map(|roll| (roll, modifier.of.clone())),
                    );
                }
                (None, None) => labels.push(label),
                _ => {}
            });
            let is_figureless =
                |feature: &&Feature| feature.name == subject.title && feature.effects.is_empty();
            let by_label = |label: &str| self.build.modifiers.iter().find(|held| held.label == label);
            let wordy = labels.into_iter().filter_map(|label| self.features().get(by_label(label)?.feature));
            let notes = self.own_features().iter().filter(is_figureless).chain(wordy);
            let notes: IndexMap<_, _> =
                notes.map(|one| (one.name.clone(), one.rule.text().into_owned())).collect();
            Ok(Checked {
                result,
                notes: notes.into_iter().filter(|(_, text)| !text.is_empty()).collect(),
                rolls,
            })
        })
    }

    /// A test that the rules call for. A game that rolls under takes the difficulty as a penalty.
    pub fn forced_test(
        &self,
        subject: &Subject,
        (difficulty, modifier): (Option<i64>, i64),
        scene: Scene,
        dice: &mut dyn Dice,
    ) -> Result<Checked, Refusal> {
        let check = if self.sheet().takes_difficulty() {
            Check { difficulty, ..Check::default() }
        } else {
            Check {
                effects: Sum::default().plus_any(-difficulty.unwrap_or(0), "Difficulty"),
                ..Check::default()
            }
        };
        self.check_in(subject, Check { modifier, ..check }, scene, dice)
    }

    pub fn initiative(&self, dice: &mut dyn Dice) -> Result<Initiative, Refusal> {
        let mut rolled = self.sheet().initiative(dice, self)?;
        let scene = Occasion { stats: self.combat().initiative_stats(), ..Occasion::of(Figure::TurnOrder) };
        rolled.sum = rolled.sum.and(&self.modifiers(&scene.into(), dice));
        Ok(rolled)
    }
}

impl Subject {
    pub fn plain(stat: &str) -> Self {
        Self { title: stat.into(), stat: stat.into(), using: Vec::new() }
    }
}
