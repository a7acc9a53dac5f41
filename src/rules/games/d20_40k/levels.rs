//! Gaining a level. XP is never spent: a level opens when the total reaches its threshold.

use strum::VariantArray;

use super::character::Character;
use super::perks::{self, Gain};
use super::rules::{Class, Rules};
use super::settings::AVERAGE_HIT_POINTS;
use super::stats::{Ability, Stat};
use super::{D20Sheet, skills};
use crate::dice::Formula;
use crate::rules::file::Source;
use crate::rules::procedure::{Ask, Offered, Step, Transcript};
use crate::rules::{Offer, Options, OwnerBalances, Posting, SheetChange, TrackId};

impl Character {
    /// The XP at which this character reaches a level. A level adjustment counts as levels.
    pub fn xp_for(&self, rules: &Rules, level: i64) -> i64 {
        rules.levels.threshold(level + self.race.level_adjustment)
    }
}

impl D20Sheet<'_> {
    pub(super) fn next_level(&self, balances: &OwnerBalances) -> Offer {
        let (rules, level) = (self.rules, self.sheet.level() + 1);
        let opens = self.sheet.xp_for(rules, level);
        let top = (level > rules.levels.top).then(|| format!("level {} is the highest", rules.levels.top));
        let short = (balances.xp < opens).then(|| {
            format!("opens at {}: needs {} more", rules.terms.amount(TrackId::Xp, opens), opens - balances.xp)
        });
        Offer::new("Levels", "level", format!("Level {level}")).blocked_by(top).blocked_by(short)
    }

    pub(super) fn level_up(&mut self, t: &mut Transcript) -> Step<SheetChange> {
        let character = &mut self.sheet;
        let (credit, ranks) = (character.bonus(Stat::Credit.name()), character.ranks.clone());
        gain_level(t, self.rules, self.options, character)?;
        skills::note_ranks(t, &ranks, character);
        let windfall = character.bonus(Stat::Credit.name()) - credit;
        let mut change =
            SheetChange::new(format!("Level {}: {}", character.level(), character.class_levels()));
        change.postings.push(action_points(t, self.rules, character));
        change.postings.extend((windfall > 0).then(|| Posting::new(TrackId::Money, windfall, "A new feat")));
        change.postings.retain(|posting| posting.amount != 0);
        Ok(change)
    }
}

/// The action points of the level that the character has just reached.
pub fn action_points(t: &mut Transcript, rules: &Rules, character: &Character) -> Posting {
    let points = rules.action_points.gained_at(character.level());
    t.note("Gains", rules.terms.amount(TrackId::Fate, points));
    Posting::new(TrackId::Fate, points, format!("Level {}", character.level()))
}

/// Every level after the first. The hit die comes last, so that all the choices can still be taken back.
pub fn gain_level(
    t: &mut Transcript,
    rules: &Rules,
    options: &Options,
    character: &mut Character,
) -> Step<()> {
    let level = character.level() + 1;
    let main = character.classes.iter().max_by_key(|class| class.level()).map(|class| class.name.clone());
    let help = format!(
        "Which class is level {level} in? So far: {}. Bonuses from all add up.",
        character.class_levels()
    );
    let ask = Ask::new("level class", format!("Level {level}")).help(help).suggest(main.unwrap_or_default());
    let class = t.choose(&ask, rules.classes.iter())?;
    // The level counts from here on, for prerequisites and caps, before its die is rolled.
    if let Some(rolls) = character.hit_rolls_in(class.name) {
        rolls.push(0);
    }
    if level % rules.levels.score_every == 0 {
        raise_score(t, character, &class)?;
    }
    character.refresh(rules);
    skills::spend(t, rules, character, &class)?;
    if level % rules.levels.feat_every == 0 {
        perks::gain(t, rules, character, &class, Gain::Feat)?;
    }
    let odd = character.level_in(class.name) % 2 == 1;
    perks::gain(t, rules, character, &class, if odd { Gain::Talent } else { Gain::BonusFeat })?;
    let roll = hit_roll(t, options, class.hit_die)?;
    if let Some(last) = character.hit_rolls_in(class.name).and_then(|rolls| rolls.last_mut()) {
        *last = roll;
    }
    t.remark(format!("{} hit points", character.hit_points()));
    Ok(())
}

fn raise_score(t: &mut Transcript, character: &mut Character, class: &Class) -> Step<()> {
    let options = Ability::VARIANTS.iter().map(|&ability| {
        Offered::new(ability, ability.name()).explained(format!(
            "Now {}. {}",
            character.score(ability),
            ability.governs()
        ))
    });
    let ask = Ask::new("raise", "Ability increase")
        .help("Add 1 to one score. Its modifier rises at each even number.");
    let best = class.priorities.first().map_or("", |ability| ability.name());
    let ability = t.choose(&ask.suggest(best), options)?.value;
    let score = character.score(ability) + 1;
    character.scores.insert(ability, score);
    t.remark(format!("now {score}"));
    t.mark(Source::House);
    Ok(())
}

/// House: the book offers average hit points without giving the figure.
pub fn average(sides: u32) -> i64 {
    i64::from(sides / 2 + 1)
}

pub fn hit_roll(t: &mut Transcript, options: &Options, sides: u32) -> Step<i64> {
    if !options.on(&AVERAGE_HIT_POINTS) {
        return t.roll("hit die", "Hit die", &Formula::dice(1, sides, 0));
    }
    t.note("Hit die", format!("{} (average)", average(sides)));
    t.mark(Source::House);
    Ok(average(sides))
}
