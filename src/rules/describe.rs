//! Effects, weapons and manoeuvres in a few plain words, and the topics that every game has.

use itertools::join;

use super::file::Source;
use super::{
    Aim, Armour, Audience, Common, Ending, Feature, Figure, Game, Impairment, Manoeuvre, Modifier, Reset,
    Role, Section, Terms, Topic, Weapon,
};
use crate::dice::Formula;
use crate::{limits, text};

/// The title of the section of a topic that says what the bot does with it.
pub const IN_PLAY: &str = "In play";

/// A formula as a player reads it: `has(Soldier)` is `Soldier`, and `Heal_bonus` is `Heal bonus`.
pub fn in_words(formula: &Formula) -> String {
    let plain = |words: String, thing: &str| words.replace(&format!("has({thing})"), thing);
    let words = formula.things().into_iter().fold(formula.to_string(), plain);
    words.replace('_', " ").replace(">=", "≥").replace("<=", "≤")
}

/// `1 round`, or `d6 rounds`.
fn rounds(count: &Formula) -> String {
    count.as_number().map_or_else(|| format!("{count} rounds"), |count| text::plural(count, "round"))
}

/// `+20`, or `+ 1d4`.
fn signed(amount: &Formula) -> String {
    match (amount.as_number(), in_words(amount)) {
        (Some(number), _) => format!("{number:+}"),
        (None, negative) if negative.starts_with('-') => negative,
        (None, formula) => format!("+ {formula}"),
    }
}

fn at(difficulty: Option<i64>) -> String {
    difficulty.map(|difficulty| format!(" at Difficulty {difficulty}")).unwrap_or_default()
}

fn listed(parts: impl IntoIterator<Item = Option<String>>) -> String {
    join(parts.into_iter().flatten().filter(|part| !part.is_empty()), ", ")
}

fn unless_empty<'a>(before: &str, names: impl Iterator<Item = &'a str>, between: &str) -> Option<String> {
    Some(join(names, between)).filter(|names| !names.is_empty()).map(|names| format!("{before}{names}"))
}

/// `+10 to WS, blade only`.
pub fn effect(modifier: &Modifier) -> String {
    let Modifier { to, add, when, called, kind, only, unless, against, within, needs, rolls, of } = modifier;
    let target = |name| if text::same(name, Figure::Exposure.name()) { "attacks against them" } else { name };
    let targets = join(to.names.iter().map(target), " and ");
    let what = match (add, rolls) {
        (Some(add), _) => format!("{} to {targets}", signed(add)),
        (None, Some(rolls)) => format!("{} {of}", in_words(rolls)),
        (None, None) => format!("bears on {targets}"),
    };
    listed([
        Some(what),
        modifier.is_situational().then(|| format!("when {when}")),
        called.as_ref().map(|called| format!("using {called}")),
        unless_empty("only ", only.iter(), " and "),
        unless_empty("not ", unless.iter(), " or "),
        unless_empty("against ", against.iter(), " or "),
        within.map(|distance| format!("within {distance}")),
        Some(join(needs.iter().map(|(value, least)| format!("needs {value} {least}")), ", ")),
        kind.as_ref().map(|kind| format!("best {kind} only")),
    ])
}

/// `range 100 yd, 20 shots`: the figures that are not its damage or its bonus to hit.
pub fn weapon(weapon: &Weapon, terms: &Terms) -> String {
    let usual = Weapon::default();
    let differs = |own: i64, usual: i64, words: String| (own != usual).then_some(words);
    listed([
        weapon.parry.map(|parry| format!("parry {parry:+}")),
        weapon.range.map(|range| format!("range {range} {}", terms.distance)),
        weapon.magazine.map(|shots| text::plural(shots, "shot")),
        differs(weapon.reload, usual.reload, format!("reload {}", weapon.reload)),
        differs(weapon.actions, usual.actions, text::plural(weapon.actions, "action")),
        differs(weapon.piercing, 0, format!("piercing {}", weapon.piercing)),
        differs(weapon.threat, usual.threat, format!("threat {}–20", 21 - weapon.threat)),
        differs(weapon.critical, usual.critical, format!("critical ×{}", weapon.critical)),
        differs(weapon.area, 0, format!("catches {} more", weapon.area)),
        weapon.inflicts.as_ref().map(|condition| format!("leaves {condition}")),
        unless_empty("", weapon.traits.iter(), ", "),
    ])
}

/// `stops 3 on Body`.
pub fn armour(armour: &Armour) -> String {
    format!("stops {}{}", armour.stops, unless_empty(" on ", armour.covers.iter(), ", ").unwrap_or_default())
}

/// `2 actions, test Wp at Difficulty 10, D10 damage`.
///
/// It names no track that only GMs see.
pub fn manoeuvre(manoeuvre: &Manoeuvre, common: Common) -> String {
    let Manoeuvre { test, difficulty, resist, resist_difficulty, costs, fumble, .. } = manoeuvre;
    let tracks = |before: &str, tracks: &indexmap::IndexMap<String, i64>| {
        let seen = tracks
            .iter()
            .filter(|(track, _)| common.tracks.get(track).is_none_or(|rule| rule.seen_by != Audience::Gm));
        Some(join(seen.map(|(track, amount)| format!("{before}{amount:+} {track}")), ", "))
    };
    listed([
        (manoeuvre.cost() > 0).then(|| text::plural(manoeuvre.cost(), "action")),
        unless_empty("needs a weapon that is ", manoeuvre.only.iter(), " and "),
        manoeuvre.uses.as_ref().map(|item| format!("uses up a {item}")),
        manoeuvre.shots.map(|shots| text::plural(shots, "shot")),
        manoeuvre.hits_every.map(|margin| format!("another hit for each {margin} of margin")),
        manoeuvre.pool.map(|dice| format!("attacks with {dice}D")),
        (manoeuvre.aim == Aim::Allies).then(|| "for all allies".into()),
        (manoeuvre.area > 0).then(|| format!("catches {} more", manoeuvre.area)),
        test.as_ref().map(|stat| format!("test {stat}")),
        difficulty.as_ref().map(|difficulty| format!("Difficulty {}", in_words(difficulty))),
        resist.as_ref().map(|stat| format!("resisted with {stat}{}", at(*resist_difficulty))),
        Some(join(manoeuvre.effects.iter().map(effect), "; ")),
        manoeuvre.damage.as_ref().map(|damage| format!("{} damage", in_words(damage))),
        manoeuvre.heals.as_ref().map(|amount| format!("heals {}", in_words(amount))),
        (manoeuvre.margin > 0).then(|| format!("on winning by {}", manoeuvre.margin)),
        manoeuvre.gives.as_ref().map(|condition| format!("gives {condition}")),
        manoeuvre.takes.as_ref().map(|condition| format!("leaves you {condition}")),
        manoeuvre.rounds.as_ref().map(|count| format!("for {}", rounds(count))),
        unless_empty("ends ", manoeuvre.ends.iter(), " and "),
        tracks("", costs),
        tracks("on a fumble ", fumble),
    ])
}

/// All that the bot does with a feature, each part under a label.
pub fn figures(feature: &Feature, game: &dyn Game) -> Vec<(&'static str, String)> {
    let terms = game.terms();
    let arm = |own: &Weapon| {
        let needs = unless_empty("needs ", own.needs.iter(), " and ");
        let skills = unless_empty("used with ", own.skills.iter(), " or ");
        let hit = (own.hit != 0).then(|| format!("{:+} to hit", own.hit));
        listed([
            Some(format!("damage {}", in_words(&own.damage))),
            hit,
            Some(weapon(own, terms)),
            needs,
            skills,
        ])
    };
    let all = [
        ("Test", feature.rule.test().map(String::from)),
        ("Effects", Some(join(feature.effects.iter().map(effect), "; "))),
        ("As a weapon", feature.rule.weapon().map(arm)),
        ("As armour", feature.rule.armour().map(armour)),
        ("To use", feature.rule.action().map(|action| manoeuvre(action, game.common()))),
    ];
    all.into_iter()
        .filter_map(|(label, words)| Some((label, words.filter(|words| !words.is_empty())?)))
        .collect()
}

impl dyn Game + '_ {
    /// Everything that can be looked up: the game's own topics with their effects, then those that every game has.
    pub fn all_topics(&self) -> Vec<Topic> {
        let (common, catalogs) = (self.common(), self.catalogs());
        let in_play = |feature: &Feature| Section::facts(IN_PLAY, figures(feature, self));
        let with_effects = |topic: Topic| match catalogs
            .iter()
            .filter(|one| one.kind == topic.kind)
            .find_map(|one| one.get(&topic.name))
        {
            Some(feature) => topic.with(in_play(&feature)),
            None => topic,
        };
        let mut topics: Vec<_> = self.topics().into_iter().map(with_effects).collect();
        for feature in common.catalogs().into_iter().flat_map(super::Catalog::all) {
            let topic =
                Topic::new(feature.kind, feature.name.as_str(), feature.rule.source(), feature.rule.text());
            let condition = common
                .conditions
                .get(&feature.name)
                .filter(|_| feature.kind == super::model::common::CONDITION);
            let rules = condition.map(|rule| condition_facts(&rule)).unwrap_or_default();
            topics.push(topic.with(in_play(&feature)).with(Section::facts("Condition", rules)));
        }
        topics.extend(common.tracks.iter().filter(|track| track.seen_by != Audience::Gm).map(|track| {
            let reset = match track.reset {
                Reset::Never => "",
                Reset::Session => "each session",
                Reset::Rest => "with a rest",
            };
            let marks = track.at_least.iter().map(|(words, at)| format!("{words} from {at}"));
            let marks =
                marks.chain(track.at_most.iter().map(|(words, at)| format!("{words} at {at} or less")));
            let facts = [
                ("Starts at", join(&track.start, "")),
                ("Most", join(&track.most, "")),
                ("Resets", reset.into()),
                ("Test", join(&track.test, "")),
            ];
            Topic::new("Track", track.name, track.source, &track.text)
                .with(Section::facts("Figures", facts.into_iter().chain([("Thresholds", join(marks, "; "))])))
        }));
        topics.extend(common.foes.iter().map(|block| {
            let stats = block.stats.iter().map(|(label, stated)| (label.clone(), stated.show()));
            Topic::new(
                "Stat block",
                block.name,
                block.source,
                format!("{} ({})", block.text, block.rank).trim_start(),
            )
            .role(Role::Foe)
            .with(Section::facts("Figures", stats))
            .with(Section::list("Gear", &block.gear))
        }));
        topics.push(Topic::new("Rule", "Fighting with weapons", Source::House, WEAPONS));
        let other_names = &self.terms().other_names;
        let named = |topic: Topic| {
            let names = other_names.get(&topic.name).into_iter().flatten().take(limits::rules::EFFECTS * 3);
            topic.also_called(names)
        };
        topics.into_iter().map(named).collect()
    }
}

const WEAPONS: &str = "A character fights with any item in their gear that the rules give figures for, and starts a \
    fight with their best. A GM gives figures to a new one with a house rule, such as weapon = { damage = \"2d6\", \
    range = 30 } in its entry.";

fn condition_facts(rule: &super::ConditionRule) -> Vec<(&'static str, String)> {
    let leaves = rule.leaves.map_or("", |left| match left {
        Impairment::Unready => "unable to get out of the way",
        Impairment::Idle => "without a turn",
        Impairment::Helpless => "without a turn or a defence",
        Impairment::Down => "out of the fight",
    });
    let until = match rule.until {
        Ending::Calm => "the fight ends",
        Ending::Rest => "a rest",
        Ending::Attack => "the next attack",
        Ending::Power => "the next power",
        Ending::Action => "the next thing done",
        Ending::Healed => "healed",
        Ending::Wounded => "wounded again, or healed",
        Ending::Never => "a cure is found",
    };
    let each_turn = rule.each_turn.as_ref().map(|upkeep| {
        listed([
            upkeep.test.as_ref().map(|stat| format!("test {stat}{}", at(upkeep.difficulty))),
            upkeep.ends.then(|| "a pass ends it".into()),
            upkeep
                .drain
                .as_ref()
                .map(|drain| format!("{}lose {drain}", if upkeep.test.is_some() { "or " } else { "" })),
        ])
    });
    vec![
        ("Leaves you", leaves.into()),
        ("Lasts", rule.rounds.as_ref().map_or_else(|| format!("until {until}"), rounds)),
        ("Each turn", each_turn.unwrap_or_default()),
    ]
}
