//! A character's figures in play, each in a few plain words.

use itertools::join;

use crate::rules::fight::State;
use crate::rules::{ActiveCondition, Actor, Armed, Duration, Figure, Occasion, Situational, TrackId};
use crate::text;

/// `BS 52 · 2d6+2 · 17/20`: what a plain attack with it rolls and does, and what is left in it.
pub fn weapon(actor: &Actor, armed: &Armed) -> String {
    let (facts, wielding): (Vec<_>, _) = (armed.facts().collect(), &armed.wielding);
    let occasion =
        Occasion { stats: &[&wielding.stat], facts: &facts, ..Occasion::of(Figure::Tests | Figure::Attack) };
    let skill = wielding.skill.total() + actor.figure(occasion);
    let skill = if actor.sheet().is_added_as_it_is() {
        format!("{skill:+}")
    } else {
        format!("{} {skill}", wielding.stat)
    };
    let bonus = wielding.might + actor.figure(occasion.about(Figure::Damage));
    let own = wielding.might_roll.iter().map(ToString::to_string);
    let more_dice =
        (wielding.might_dice > 0).then(|| format!("{}d6", wielding.might_dice)).into_iter().chain(own);
    let more_dice =
        join(more_dice.map(|dice| if dice.starts_with('-') { dice } else { format!("+{dice}") }), "");
    let settled =
        armed.weapon.damage.settled(actor).ok().filter(|_| armed.weapon.damage.as_plain().is_none());
    let formula = settled.as_ref().unwrap_or(&armed.weapon.damage);
    let signed = |number: i64| if number == 0 { String::new() } else { format!("{number:+}") };
    let damage = match formula.as_plain() {
        Some(plain) if plain.count == 0 => format!("{}{more_dice}", plain.plus + bonus),
        Some(plain) => format!("{}d{}{more_dice}{}", plain.count, plain.sides, signed(plain.plus + bonus)),
        None => format!("{formula}{more_dice}{}", signed(bonus)),
    };
    let shots = actor
        .shots_left(armed)
        .zip(armed.weapon.magazine)
        .map(|(left, magazine)| format!("{left}/{magazine}"));
    join([skill, damage].into_iter().chain(shots), " · ")
}

/// `Head 3, Body 3`, or `3` where it is the same all over.
pub fn armour(actor: &Actor) -> String {
    let locations = actor
        .common()
        .locations
        .names()
        .enumerate()
        .map(|(place, name)| (name, actor.armour_at(Some(place))));
    let covered: Vec<_> = locations.filter(|&(_, stops)| stops > 0).collect();
    let commonest = covered
        .iter()
        .map(|&(_, stops)| stops)
        .max_by_key(|&stops| covered.iter().filter(|(_, other)| *other == stops).count());
    let (everywhere, hide) = (actor.common().locations.len(), actor.figure(Figure::Armour));
    let worn = match commonest {
        None => Some(actor.armour_at(None)).filter(|&stops| stops > 0).map(|stops| stops.to_string()),
        Some(usual) if covered.len() == everywhere && covered.iter().all(|&(_, stops)| stops == usual) => {
            Some(usual.to_string())
        }
        Some(_) => {
            let runs = covered
                .iter()
                .map(|&(name, stops)| (name.trim_start_matches("Right ").trim_start_matches("Left "), stops));
            let merged = itertools::Itertools::dedup_with_count(runs);
            Some(join(
                merged.map(|(count, (name, stops))| {
                    format!("{}{} {stops}", name.to_lowercase(), if count > 1 { "s" } else { "" })
                }),
                ", ",
            ))
        }
    };
    join(worn.into_iter().chain((hide > 0).then(|| format!("{hide:+} all over"))), ", ")
}

/// `left arm: injury`, for each location that is hurt.
pub fn wounds(actor: &Actor) -> impl Iterator<Item = String> {
    actor.common().locations.iter().filter_map(|location| {
        let amount = Some(actor.lost(TrackId::wound(location.name))).filter(|&amount| amount > 0)?;
        Some(format!("{}: {}", location.name.to_lowercase(), actor.combat().injury(&location, amount)?))
    })
}

/// `Mortal wound ×2`, or `Stunned to round 3`.
pub fn condition(held: &ActiveCondition) -> String {
    let count = if held.count > 1 { format!(" ×{}", held.count) } else { String::new() };
    let lasts = match held.lasts {
        Some(Duration::Until(moment)) => format!(" to round {}", moment.round),
        Some(Duration::Rounds(rounds)) => format!(" for {}", text::plural(rounds, "round")),
        None => String::new(),
    };
    format!("{}{count}{lasts}", held.name)
}

/// Those that the rules know of, and then whatever a member has `written` on the sheet.
pub fn conditions(actor: &Actor, written: &str) -> String {
    let written = Some(written.to_owned()).filter(|words| !words.is_empty());
    join(actor.conditions().iter().map(condition).chain(written), ", ")
}

/// Whether the word beside their hit points says as much, as `dying` does.
fn is_said(actor: &Actor, held: &ActiveCondition) -> bool {
    actor
        .vitality()
        .is_some_and(|track| track.reached().is_some_and(|at| at.name.eq_ignore_ascii_case(&held.name)))
}

/// All that is wrong with someone, with its numbers.
pub fn harm(actor: &Actor) -> String {
    let life = actor
        .vitality()
        .filter(|track| track.lost > 0)
        .map(|track| format!("{} {}", track.name, track.show()));
    let is_alive = State::of(actor) != State::Dead;
    let conditions = actor
        .conditions()
        .iter()
        .filter(|held| is_alive && !(held.is_implied && actor.exertion.is_waiting) && !is_said(actor, held))
        .map(condition);
    join(life.into_iter().chain(wounds(actor)).chain(conditions), ", ")
}

/// `+20 when moving unheard`.
pub fn situation(usable: &Situational) -> String {
    format!("{}when {}", usable.amount.map(|amount| format!("{amount:+} ")).unwrap_or_default(), usable.when)
}
