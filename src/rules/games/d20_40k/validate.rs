//! Checking a rules file. Names in references are respelled as their entries have them, so that the rest of
//! the game compares them exactly.

use indexmap::IndexMap;
use strum::VariantArray;

use super::credit::KIT;
use super::rules::{Perk, Rules, Times};
use super::skills::family;
use super::stats::{Ability, Bonus, Stat, figure};
use crate::dice::{Formula, NoNames};
use crate::rules::file::{Entries, Report, RulesFile};
use crate::text::Key;
use crate::{limits, text};

/// The highest level, and the most of anything that a creation repeats.
pub const MOST: usize = 30;
/// The largest score, hit die, or number of ranks or skill points.
pub const LARGEST: i64 = 100;
// These keep a creation and a sheet quick, and are several times what the built-in rules have.
const SKILLS: usize = 250;
const CLASSES: usize = 100;
const PERKS: usize = 500;
const PERKS_WITH_A_CHOICE: usize = 30;
const STARTING_FEATS: usize = 10;
/// What one bonus is to, one entry needs, or one weapon or armour is used with.
pub const SHORT_LIST: usize = 20;

impl RulesFile for Rules {
    fn prepare(&mut self, report: &mut Report) {
        let sizes = [
            ("skills", self.skills.len(), SKILLS),
            ("classes", self.classes.len(), CLASSES),
            ("talents", self.talents.len(), PERKS),
            ("feats", self.feats.len(), PERKS),
        ];
        if sizes.into_iter().any(|(section, size, most)| report.exceeds(&[section], size, most, section)) {
            return;
        }
        self.ware_names =
            Entries::of_names(self.weapons.names().chain(self.armour.names()).chain(self.goods.names()));
        let (mut subjects, mut families) = (IndexMap::<_, Vec<_>>::new(), IndexMap::<_, Vec<_>>::new());
        for name in self.skills.names().chain(self.weapons.names()).chain(self.armour.names()) {
            for spelling in [name].into_iter().chain(family(name).map(|(_, field)| field)) {
                subjects.entry(Key::of(spelling)).or_default().push(name.into());
            }
        }
        for (skill, (name, _)) in self.skills.names().filter_map(|skill| Some((skill, family(skill)?))) {
            families.entry(Key::of(name)).or_default().push(skill.to_owned());
        }
        (self.subjects, self.families) = (subjects.into(), families.clone().into());
        let (feats, talents) = (self.feats.names(), self.talents.names());
        let mut check = Checker {
            skills: self.skills.index(),
            families,
            feats: self.feats.index(),
            talents: self.talents.index(),
            perks: Entries::of_names(feats.chain(talents)),
            targets: Entries::of_names(
                Stat::VARIANTS.iter().map(|stat| stat.name()).chain(self.skills.names()),
            ),
            arms: Entries::of_names(self.weapons.names().chain(self.armour.names())),
            report,
        };
        check.sections(self);
        check.scores(self);
        check.levels(self);
        check.credit(self);
        check.races(self);
        check.classes(self);
        check.backgrounds(self);
        check.perks("talents", &mut self.talents);
        check.perks("feats", &mut self.feats);
        check.wares(self);
        for skill in self.skills.iter() {
            if let Some(name) = &skill.against {
                report.refers(&["skills", skill.name, "against"], "skill", name, &self.skills);
            }
        }
    }
}

/// Things that share a menu or a bonus table must not share a name.
fn distinct<T>(report: &mut Report, section: &str, entries: &Entries<T>, others: &[&Entries<()>]) {
    for name in entries.names().filter(|name| others.iter().any(|other| other.get(name).is_some())) {
        report.add(&[section, name], format_args!("Something else is called {name}. Rename one."));
    }
}

struct Checker<'a> {
    report: &'a mut Report,
    skills: Entries<()>,
    families: IndexMap<Key, Vec<String>>,
    feats: Entries<()>,
    talents: Entries<()>,
    perks: Entries<()>,
    /// What a bonus can be to.
    targets: Entries<()>,
    arms: Entries<()>,
}

impl Checker<'_> {
    fn sections(&mut self, rules: &mut Rules) {
        let needed =
            [("races", rules.races.len()), ("classes", rules.classes.len()), ("skills", rules.skills.len())];
        for (section, _) in needed.into_iter().filter(|&(_, entries)| entries == 0) {
            self.report.add(&[section], "A character needs at least one of these.");
        }
        let stats = Stat::VARIANTS.iter().map(|stat| stat.name());
        let fixed = Entries::of_names(
            stats.chain(Ability::VARIANTS.iter().map(|ability| ability.name())).chain([KIT]),
        );
        let (weapons, goods) = (rules.weapons.index(), rules.goods.index());
        distinct(self.report, "skills", &rules.skills, &[&fixed]);
        distinct(self.report, "talents", &rules.talents, &[&self.feats]);
        distinct(self.report, "weapons", &rules.weapons, &[&fixed, &self.skills, &goods]);
        distinct(self.report, "armour", &rules.armour, &[&fixed, &weapons, &goods]);
        distinct(self.report, "goods", &rules.goods, &[&fixed]);
        for (name, size) in rules.sizes.iter_mut() {
            self.bonus(&["sizes", name, "bonus"], &mut size.bonus);
        }
    }

    fn scores(&mut self, rules: &Rules) {
        let scores = &rules.scores;
        self.report.within(&["scores", "budget"], scores.budget, 0..=limits::FIGURE);
        self.report.within(&["scores", "base"], scores.base, 1..=LARGEST);
        self.report.within(&["scores", "least"], scores.least, 1..=LARGEST);
        self.rising_from_zero(&["scores", "costs"], &scores.costs);
        self.dice(&["scores", "dice"], &scores.dice);
    }

    fn levels(&mut self, rules: &mut Rules) {
        let levels = &mut *rules.levels;
        self.report.within(&["levels", "top"], levels.top, 1..=figure(MOST));
        self.report.within(&["levels", "feat_every"], levels.feat_every, 1..=limits::FIGURE);
        self.report.within(&["levels", "score_every"], levels.score_every, 1..=limits::FIGURE);
        self.rising_from_zero(&["levels", "xp"], &levels.xp);
        let adjustment = rules.races.iter().map(|race| race.level_adjustment).max().unwrap_or_default();
        self.rows(&["levels", "xp"], &levels.xp, levels.top + adjustment);
        self.feat_list(&["levels", "free_feats"], &mut levels.free_feats);
        self.report.exceeds(&["levels", "free_feats"], levels.free_feats.len(), SHORT_LIST, "feats");
        self.feat_list(&["levels", "suggested_feats"], &mut levels.suggested_feats);
        let action = &rules.action_points;
        self.report.within(&["action_points", "each_level"], action.each_level, 0..=limits::FIGURE);
        self.report.within(&["action_points", "die"], action.die.into(), 1..=LARGEST);
        self.at_most(&["action_points", "dice_from"], action.dice_from.len());
        self.dice(&["action_points", "secret"], &action.secret);
        self.report.within(&["combat", "dead_at"], rules.combat.dead_at, -limits::FIGURE..=0);
    }

    fn credit(&mut self, rules: &mut Rules) {
        let credit = &mut *rules.credit;
        self.dice(&["credit", "dice"], &credit.dice);
        for loss in &credit.losses {
            self.dice(&["credit", "losses"], &loss.lose);
        }
        self.report.within(&["credit", "doubling"], credit.doubling, 0..=LARGEST);
        self.at_most(&["credit", "purchases"], credit.purchases);
        self.at_most(&["credit", "kit_goods"], credit.kit_goods.len());
        self.skill_list(&["credit", "earned_by"], &mut credit.earned_by);
        self.report.respell(&["credit", "kit_goods"], "item", &mut credit.kit_goods, &rules.goods);
        self.report.respell(&["credit", "kit_weapons"], "weapon", &mut credit.kit_weapons, &rules.weapons);
        self.report.respell(&["credit", "kit_armour"], "armour", &mut credit.kit_armour, &rules.armour);
    }

    fn races(&mut self, rules: &mut Rules) {
        for (name, race) in rules.races.iter_mut() {
            let at = |key| ["races", name, key];
            self.report.refers(&at("size"), "size", &race.size, &rules.sizes);
            self.report.within(&at("level_adjustment"), race.level_adjustment, 0..=figure(MOST));
            self.report.within(&at("skill_points"), race.skill_points, -LARGEST..=LARGEST);
            self.at_most(&at("feats"), race.feats);
            self.report.exceeds(&at("feats"), race.feats, STARTING_FEATS, "starting feats");
            self.report.exceeds(&at("talents"), race.talents.len(), SHORT_LIST, "talents");
            self.at_most(&at("hit_dice"), race.hit_dice.len());
            for &sides in &race.hit_dice {
                self.report.within(&at("hit_dice"), sides.into(), 1..=LARGEST);
            }
            for &change in race.scores.values() {
                self.report.within(&at("scores"), change, -LARGEST..=LARGEST);
            }
            self.bonus(&at("bonus"), &mut race.bonus);
            self.feat_list(&at("first_feat"), &mut race.first_feat);
            self.skill_list(&at("class_skills"), &mut race.class_skills);
            self.report.respell(&at("talents"), "talent", &mut race.talents, &self.talents);
            self.report.respell(&at("proficient"), "weapon or armour", &mut race.proficient, &self.arms);
            self.report.respell(&at("backgrounds"), "background", &mut race.backgrounds, &rules.backgrounds);
            if let Some(feats) = &mut race.suggested_feats {
                self.feat_list(&at("suggested_feats"), feats);
            }
            if let Some(weapons) = &mut race.kit_weapons {
                self.report.respell(&at("kit_weapons"), "weapon", weapons, &rules.weapons);
            }
            if let Some(armour) = &mut race.kit_armour {
                self.report.respell(&at("kit_armour"), "armour", armour, &rules.armour);
            }
        }
    }

    fn classes(&mut self, rules: &mut Rules) {
        for (name, class) in rules.classes.iter_mut() {
            let at = |key| ["classes", name, key];
            self.report.within(&at("hit_die"), class.hit_die.into(), 1..=LARGEST);
            self.report.within(&at("skill_points"), class.skill_points, 0..=LARGEST);
            for (key, _, column) in class.columns() {
                self.rows(&at(key), column, rules.levels.top);
            }
            self.skill_list(&at("skills"), &mut class.skills);
            self.skill_list(&at("suggested_skills"), &mut class.suggested_skills);
            self.feat_list(&at("bonus_feats"), &mut class.bonus_feats);
            self.report.respell(&at("talents"), "talent", &mut class.talents, &self.talents);
            self.report.respell(
                &at("suggested_picks"),
                "feat or talent",
                &mut class.suggested_picks,
                &self.perks,
            );
            let grows = |name: &&String| {
                let perk = rules.talents.get_exactly(name).or_else(|| rules.feats.get_exactly(name));
                perk.is_some_and(|perk| perk.times == Some(Times::ClassLevel))
            };
            class.perks_by_level =
                class.talents.iter().chain(&class.bonus_feats).filter(grows).cloned().collect();
            // Abilities that the file leaves out come last.
            let listed = class.priorities.iter().chain(Ability::VARIANTS);
            class.priorities = listed.fold(Vec::new(), |mut order, ability| {
                order.extend(Some(*ability).filter(|ability| !order.contains(ability)));
                order
            });
        }
    }

    fn backgrounds(&mut self, rules: &mut Rules) {
        for (name, background) in rules.backgrounds.iter_mut() {
            let at = |key| ["backgrounds", name, key];
            background.needs.resolve(self.report, &at("needs"), &self.perks, &self.skills);
            self.report.within(&at("age"), background.age, 0..=limits::FIGURE);
            self.at_most(&at("picks"), background.picks);
            self.bonus(&at("bonus"), &mut background.bonus);
            self.skill_list(&at("skills"), &mut background.skills);
            self.feat_list(&at("feats"), &mut background.feats);
        }
    }

    fn perks(&mut self, section: &str, perks: &mut Entries<Perk>) {
        let choices = perks.iter().filter(|perk| perk.choose.is_some()).count();
        self.report.exceeds(&[section], choices, PERKS_WITH_A_CHOICE, "entries with `choose`");
        for (name, perk) in perks.iter_mut() {
            perk.needs.resolve(self.report, &[section, name, "needs"], &self.perks, &self.skills);
            self.bonus(&[section, name, "bonus"], &mut perk.bonus);
            if let Some(subjects) = &mut perk.choose {
                self.report.within(&[section, name, "choose", "count"], figure(subjects.count), 1..=5);
                let path = [section, name, "choose", "from"];
                if subjects.weapon {
                    self.report.respell(&path, "weapon", &mut subjects.from, &self.arms);
                } else {
                    self.skill_list(&path, &mut subjects.from);
                }
            }
        }
    }

    fn wares(&mut self, rules: &mut Rules) {
        for (name, armour) in rules.armour.iter_mut() {
            self.feat_list(&["armour", name, "feats"], &mut armour.feats);
            self.report.exceeds(&["armour", name, "feats"], armour.feats.len(), SHORT_LIST, "feats");
            self.weight(&["armour", name, "weight"], armour.weight);
        }
        for (name, weapon) in rules.weapons.iter_mut() {
            self.feat_list(&["weapons", name, "feats"], &mut weapon.feats);
            self.report.exceeds(&["weapons", name, "feats"], weapon.feats.len(), SHORT_LIST, "feats");
            self.report.formula(&["weapons", name, "damage"], &weapon.damage, &NoNames);
            self.weight(&["weapons", name, "weight"], weapon.weight);
            let figures = weapon.weapon.get_or_insert_default();
            (figures.damage, figures.range) = (weapon.damage.clone(), weapon.range);
        }
        for goods in rules.goods.iter() {
            self.weight(&["goods", goods.name, "weight"], goods.weight);
        }
    }

    fn at_most(&mut self, path: &[&str], count: usize) {
        self.report.within(path, count, 0..=MOST);
    }

    fn weight(&mut self, path: &[&str], weight: f64) {
        self.report.within(path, weight, 0.0..=100_000.0);
    }

    fn rising_from_zero(&mut self, path: &[&str], numbers: &[i64]) {
        if numbers.first() != Some(&0) || !numbers.is_sorted() {
            self.report.add(path, "These must start at 0 and never fall.");
        }
    }

    fn rows(&mut self, path: &[&str], column: &[i64], needed: i64) {
        if figure(column.len()) < needed {
            let listed = text::plural(column.len(), "level");
            self.report.add(path, format_args!("This lists {listed}, and a character can need {needed}."));
        }
    }

    /// A roll that can't fail, go below zero or use up the dice of a creation.
    fn dice(&mut self, path: &[&str], formula: &Formula) {
        if !self.report.is_plain(path, formula, MOST, &(0..=LARGEST)) {
            let rule = format!("at most {MOST} plain dice that total from 0 to {LARGEST}");
            self.report.add(path, format_args!("{formula} won't do here. Use {rule}."));
        }
    }

    fn bonus(&mut self, path: &[&str], bonus: &mut Bonus) {
        self.report.exceeds(path, bonus.iter().count(), SHORT_LIST, "bonuses");
        let respelled = bonus.iter().filter_map(|(name, amount)| {
            self.report.refers(path, "skill or stat", name, &self.targets);
            Some((self.targets.get(name)?.name.to_owned(), amount))
        });
        *bonus = respelled.collect();
    }

    fn feat_list(&mut self, path: &[&str], names: &mut Vec<String>) {
        self.report.respell(path, "feat", names, &self.feats);
    }

    /// Also replaces each family, such as `Knowledge`, with its members.
    fn skill_list(&mut self, path: &[&str], names: &mut Vec<String>) {
        for written in std::mem::take(names) {
            match self.families.get(&Key::of(&written)) {
                Some(members) if !self.report.is_full() => {
                    self.report.spend(path, 5 * members.len());
                    names.extend(members.iter().cloned());
                }
                _ => names.push(written),
            }
        }
        self.report.respell(path, "skill", names, &self.skills);
    }
}
