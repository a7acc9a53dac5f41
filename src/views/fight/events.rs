//! The words for what happens in a fight. Each event says only what it holds, so what it holds decides who may read it.

use itertools::join;

use super::FightView;
use crate::rules::fight::{Damage, Event, Grave, State, Strike, StrikeOutcome, Trial};
use crate::rules::{AWAITING_FATE, Actor, SeatId};
use crate::text::{self, Markdown, md};
use crate::views::markdown::bold;
use crate::views::{check, track};

impl FightView<'_, '_> {
    /// The result of each thing first, and its working under it in small print.
    pub(super) fn narrate(self, events: &[Event]) -> Vec<Markdown> {
        // A run of misses with nothing to show is one line.
        let is_bare_miss = |event: &Event| match event {
            Event::Strike(strike)
                if strike.outcome == StrikeOutcome::Miss
                    && strike.attempt.is_none()
                    && strike.defence.is_none() =>
            {
                Some((strike.attacker, strike.target))
            }
            _ => None,
        };
        // As on the board, a foe who is down is only that.
        let is_felled = |foe: SeatId| {
            let falls = |event: &Event| matches!(*event, Event::Became { who, state: State::Down | State::Dead } if who == foe);
            self.actor(foe).is_some_and(|actor| actor.is_npc) && events.iter().any(falls)
        };
        // A wound that is held may have taken nothing yet, and is no harmless one.
        let is_held = |victim: SeatId| {
            events.iter().any(|event| matches!(event, Event::Gained { who, condition, .. } if *who == victim && condition == AWAITING_FATE))
        };
        let is_noise = |event: &Event| match *event {
            Event::Gained { who, .. } => is_felled(who),
            Event::Wounded { who, grade: None, life, .. } => {
                life.is_none_or(|[before, after]| before == after) && is_held(who)
            }
            _ => false,
        };
        let events: Vec<_> = events.iter().filter(|event| !is_noise(event)).collect();
        let runs = events
            .chunk_by(|one, next| is_bare_miss(one).is_some() && is_bare_miss(one) == is_bare_miss(next));
        let lines = runs.filter_map(|run| {
            let line = self.line(run.first()?)?;
            Some(if run.len() > 1 { md!("{} ×{}", line, run.len()) } else { line })
        });
        lines.collect()
    }

    fn who(self, seat: SeatId) -> Markdown {
        bold(text::shorten(self.name(seat), 40))
    }

    fn line(self, event: &Event) -> Option<Markdown> {
        Some(match event {
            Event::Strike(strike) => self.strike(strike),
            Event::Damage { damage, .. } => md!("-# Damage {}", working(damage)),
            Event::Wounded { who, location, grade, stopped, life, grave } => {
                let stopped =
                    stopped.filter(|&stopped| stopped > 0).map(|stopped| format!("Armour stops {stopped}. "));
                let place = location.as_ref().map(|location| format!(" to the {}", location.to_lowercase()));
                let life = life.filter(|[before, after]| before != after).map(|life| self.life(*who, life));
                let severity = grade
                    .as_ref()
                    .map(|grade| format!("{}{}.", text::capitalised(grade), place.unwrap_or_default()));
                let words =
                    Some(join(severity.into_iter().chain(life), " ")).filter(|words| !words.is_empty());
                let warning = grave
                    .as_ref()
                    .filter(|_| !grade.as_ref().is_some_and(|grade| grade.contains("maim")))
                    .map(|grave| if *grave == Grave::Death { " It is fatal." } else { " It maims." });
                md!(
                    "↳ {}: {}{}{}",
                    self.who(*who),
                    stopped,
                    words.unwrap_or_else(|| "No harm done.".into()),
                    warning
                )
            }
            Event::Healed { who, roll, amount, life } => {
                let words = match (life, amount) {
                    (Some(life), _) => self.life(*who, *life),
                    (None, 0) => "Nothing to mend.".into(),
                    (None, amount) => format!("{} mended.", text::plural(*amount, "level")),
                };
                md!(
                    "{}: {}{}",
                    self.who(*who),
                    words,
                    roll.as_ref().map(|roll| md!("\n-# {}", check::totalled(roll)))
                )
            }
            Event::Became { who, state: State::Dead } => md!("💀 {} is dead.", self.who(*who)),
            Event::Became { who, state: State::Down } => md!("🔻 {} is down.", self.who(*who)),
            // A player character's wound has said as much.
            Event::Became { who, state } => self
                .actor(*who)
                .filter(|actor| actor.is_npc)
                .map(|_| md!("{} is {}.", self.who(*who), state.to_string()))?,
            Event::Test(trial) => self.trial(trial),
            Event::Did { who, what, to } => {
                md!(
                    "{} uses **{}**{}",
                    self.who(*who),
                    what.as_str(),
                    to.filter(|to| to != who).map(|to| md!(" on {}", self.who(to)))
                )
            }
            Event::Lasts { rounds } => md!("It lasts {}.", text::plural(*rounds, "round")),
            Event::Rolled { roll, of } => md!("**{}** {}\n-# {}", roll.total(), of, check::dice(roll)),
            Event::Note { text, .. } => md!("*{}*", text::shorten(text, 400)),
            Event::Unaffected { who } => md!("{} is unaffected.", self.who(*who)),
            Event::Gained { who, condition, .. } if condition == AWAITING_FATE => {
                md!("⏳ {} is at death's door. The GM decides.", self.who(*who))
            }
            Event::Gained { who, condition, rounds } => {
                md!(
                    "{}: {}{}",
                    self.who(*who),
                    condition.as_str(),
                    rounds.map(|rounds| format!(", for {}", text::plural(rounds, "round")))
                )
            }
            Event::Shed { who, condition } => {
                md!("-# {}: {} ends.", text::shorten(self.name(*who), 40), condition.as_str())
            }
            Event::Paid { who, amount, track } => {
                md!(
                    "{} · {} {:+}: {}",
                    self.who(*who),
                    track.counter.name,
                    amount,
                    track::show(self.terms()?, track)
                )
            }
            Event::Drew { who, weapon } => md!("{} takes up: {}", self.who(*who), weapon.as_str()),
            Event::Reloaded { who, weapon } => md!("{} reloads the {}.", self.who(*who), weapon.as_str()),
            Event::Broke { who, weapon } => md!("⚡ {}'s {} is destroyed.", self.who(*who), weapon.as_str()),
            Event::Fated { who, gain, is_hit } => {
                let outcome = if *is_hit { "and the miss is a hit" } else { "and still misses" };
                md!(
                    "{} spends 1 {}, {}.\n-# {}",
                    self.who(*who),
                    self.terms()?.fate,
                    outcome,
                    check::totalled(gain)
                )
            }
            Event::Spared { who, by_open_fate: true } => {
                md!("✨ {} spends 1 {}, and pulls through.", self.who(*who), self.terms()?.fate)
            }
            Event::Spared { who, .. } => md!("{} pulls through.", self.who(*who)),
        })
    }

    /// `Hit points 9 → 4 of 9.`
    fn life(self, who: SeatId, [before, after]: [i64; 2]) -> String {
        let Some(track) = self.actor(who).and_then(Actor::unhurt) else { return String::new() };
        format!("{} {before} → {}.", track.name, track.losing(track.most - after).show())
    }

    fn strike(self, strike: &Strike) -> Markdown {
        let Strike { weapon, way, attempt, needed, confirmation, defence, location, outcome, .. } = strike;
        let (attacker, target) = (self.who(strike.attacker), self.who(strike.target));
        // A player character's wound says where it is.
        let place = location.as_ref().filter(|_| {
            self.actor(strike.target).is_some_and(|one| one.is_npc || !one.combat().wounds_by_location())
        });
        let how = md!(
            "{} ({}{})",
            place.map(|place| format!(" in the {}", place.to_lowercase())),
            weapon.as_str(),
            way.as_ref().map(|way| format!(", {way}"))
        );
        let result = match (outcome, defence.as_ref().filter(|defence| defence.worked)) {
            (StrikeOutcome::Miss, Some(defence)) => md!("{} {} {}'s attack", target, defence.verb, attacker),
            (StrikeOutcome::Miss, None) => md!("{} misses {}", attacker, target),
            (StrikeOutcome::Glancing, _) => md!("{} nicks {}{}", attacker, target, how),
            (StrikeOutcome::Hits(1), _) => md!("🎯 {} hits {}{}", attacker, target, how),
            (StrikeOutcome::Hits(hits), _) => md!("🎯 {} hits {} {} times{}", attacker, target, hits, how),
            (StrikeOutcome::Critical, _) => md!("💥 **Critical!** {} hits {}{}", attacker, target, how),
        };
        let own = attempt.as_ref().map(|own| {
            format!(
                "{}{}",
                check::attempt(own),
                needed.map(|needed| format!(" against {needed}")).unwrap_or_default()
            )
        });
        let verdict = if *outcome == StrikeOutcome::Critical { "confirms" } else { "doesn't confirm" };
        let second = confirmation.as_ref().map(|second| format!("{} {verdict} the threat", second.result()));
        let theirs = defence
            .as_ref()
            .and_then(|defence| defence.attempt.as_ref())
            .map(|theirs| format!("Defence: {}", check::attempt(theirs)));
        let working = join([own, second, theirs].into_iter().flatten(), " · ");
        md!("{}{}", result, (!working.is_empty()).then(|| md!("\n-# {}", text::shorten(&working, 300))))
    }

    fn trial(self, Trial { who, cause, passed, result, .. }: &Trial) -> Markdown {
        let verdict = result
            .as_ref()
            .map_or_else(|| if *passed { "Success" } else { "Failure" }.into(), check::verdict);
        let working =
            result.as_ref().map(|result| md!("\n-# {}", text::shorten(&check::working(result), 300)));
        let about = (!cause.is_empty()).then(|| md!("{} · {}: ", self.who(*who), cause.as_str()));
        md!("{} {}{}{}", if *passed { "✅" } else { "❌" }, about, verdict, working)
    }
}

fn working(damage: &Damage) -> String {
    let times = (damage.times != 1).then(|| format!(", ×{}", damage.times));
    let scaled = join(times.into_iter().chain(damage.is_halved.then(|| ", halved".into())), "");
    let whole = check::totalled(&damage.sum);
    let is_summed = damage.sum.terms.len() > 1;
    let words =
        if scaled.is_empty() && is_summed { whole } else { format!("{whole}{scaled} = {}", damage.total()) };
    text::shorten(words.trim_start(), 300).into()
}
