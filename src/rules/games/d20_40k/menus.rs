//! The line that describes each entry in a menu.

use itertools::join;

use super::rules::{Armour, Background, Class, Perk, Race, Times, USUAL_SPEED, Weapon};
use super::stats::signed;
use super::topics::{sentences, when};
use crate::rules::file::{Describe, Source};
use crate::text;

impl Describe for Race {
    fn source(&self) -> Source {
        self.source
    }

    fn detail(&self) -> String {
        let slow = when(self.level_adjustment > 0, "Levels come later");
        sentences([
            self.house.mark("scores", signed(&self.scores)),
            self.house.mark("speed", when(self.speed != USUAL_SPEED, format_args!("{} ft", self.speed))),
            self.house.mark("level_adjustment", slow),
            self.text.clone(),
        ])
    }
}

impl Describe for Class {
    fn source(&self) -> Source {
        self.source
    }

    fn detail(&self) -> String {
        let ability = join(self.priorities.first(), "");
        let die = self.house.mark("hit_die", format_args!("d{} hit points", self.hit_die));
        let points = self.house.mark("skill_points", format_args!("{} skill points", self.skill_points));
        sentences([format!("{ability}, {die}, {points}"), self.text.clone()])
    }
}

impl Describe for Background {
    fn source(&self) -> Source {
        self.source
    }

    fn detail(&self) -> String {
        let gains = self.house.mark("picks", text::plural(self.picks, "skill"))
            + &when(!self.feats.is_empty(), " and a feat");
        sentences([self.text.clone(), self.house.mark("bonus", &self.bonus), gains])
    }
}

impl Describe for Perk {
    fn source(&self) -> Source {
        self.source
    }

    fn detail(&self) -> String {
        let chosen = self.choose.as_ref().filter(|choose| choose.bonus != 0).map(|choose| {
            let what = if choose.weapon { "chosen weapon" } else { "chosen skill" };
            self.house
                .mark("choose", format_args!("{:+} with {}", choose.bonus, text::plural(choose.count, what)))
        });
        let times = match self.times {
            Some(Times::ClassLevel) => " for each level in this class",
            Some(Times::Wisdom) => " for each point of your Wisdom modifier",
            None => "",
        };
        let amounts =
            (!self.bonus.is_empty()).then(|| self.house.mark("bonus", &self.bonus)).into_iter().chain(chosen);
        sentences([
            join(amounts, ", ") + &self.house.mark("times", times),
            self.house.mark("text", self.text.trim_end_matches('.')),
        ])
    }
}

impl Describe for Weapon {
    fn detail(&self) -> String {
        let reach = self.range.map_or_else(|| "melee".into(), |feet| format!("range {feet} ft"));
        format!("Damage {}, {reach}.", self.damage)
    }
}

impl Describe for Armour {
    fn detail(&self) -> String {
        let check = when(self.check != 0, format_args!("{} on agile skills", self.check));
        let stops = self.house.mark("reduction", format_args!("Stops {} damage", self.reduction));
        sentences([self.house.mark("kind", &self.kind), stops, self.house.mark("check", check)])
    }
}
