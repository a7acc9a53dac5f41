//! Age: chosen or rolled, and what the optional rule for its extremes takes away.

use super::Recruit;
use crate::dice::Formula;
use crate::rules::games::imperium::character::SCORES;
use crate::rules::games::imperium::play::{AGEING, GROWING, decades_past};
use crate::rules::games::imperium::settings::{EXTREMES_OF_AGE, RANDOM_AGE};
use crate::rules::games::imperium::stats::{Profile, Stat};
use crate::rules::model::typed::adjust;
use crate::rules::paper::fill;
use crate::rules::procedure::{Ask, Offered, Step, TextBox, Transcript};

impl Recruit<'_> {
    /// Settles the age, and returns how many abilities it costs.
    pub(super) fn age(&mut self, t: &mut Transcript) -> Step<i64> {
        loop {
            self.sheet.age = self.settle_age(t)?;
            let extreme = self.years_short() > 0 || self.decades_old() > 0;
            if !(extreme && self.has_extremes()) {
                return Ok(0);
            }
            if self.gm_allows_age(t)? {
                return self.toll(t);
            }
            t.note("GM", "asks for another age");
        }
    }

    fn has_extremes(&self) -> bool {
        self.start.options.on(&EXTREMES_OF_AGE)
    }

    fn years_short(&self) -> i64 {
        (self.rules.age.adult - self.sheet.age).max(0)
    }

    fn decades_old(&self) -> i64 {
        decades_past(self.sheet.old_age(self.start.options), self.sheet.age)
    }

    fn settle_age(&self, t: &mut Transcript) -> Step<i64> {
        let (adult, count) = (self.rules.age.adult, self.species.age_dice);
        if self.start.options.on(&RANDOM_AGE) {
            let rolled = [6, 10].map(|sides| {
                Offered::new(Some(sides), format!("Roll {count}D{sides}"))
                    .explained(format!("About {} years", count * (sides + 1) / 2))
            });
            let ways = rolled.into_iter().chain([Offered::new(None, "Choose my age").never_at_random()]);
            let ask = Ask::new("age by", "Age").help("Roll for your age, or choose it.").unlogged();
            if let Some(sides) = t.choose(&ask, ways)?.value {
                return self.roll_age(t, &Formula::dice(count, sides, 0));
            }
        }
        let (youngest, help) = if self.has_extremes() {
            let old = self.sheet.old_age(self.start.options) + 10;
            (
                1,
                format!(
                    "Under {adult}, or from {old}, costs characteristics and abilities, and a GM must agree."
                ),
            )
        } else {
            (adult, "Most adventurers start between 16 and 35. Age changes no rule here.".into())
        };
        // Taken from the scores, so that it varies between characters and yet is the same at every press.
        let suggested = adult + self.sheet.characteristics.total() % (3 * i64::from(count));
        t.number(&Ask::new("age", "Age").help(help), youngest..=*SCORES.end(), Some(suggested))
    }

    fn roll_age(&self, t: &mut Transcript, dice: &Formula) -> Step<i64> {
        let adult = self.rules.age.adult;
        let mut age = t.roll("age roll", "Age", dice)?;
        while age < adult {
            if self.has_extremes() {
                let help =
                    format!("At {age} you would be a child, weaker and less skilled until you are {adult}.");
                let ask = Ask::new("stay young", "Age").help(help).suggest("Roll again and add").unlogged();
                if t.choose(&ask, ["Roll again and add", "Stay this young"])? == "Stay this young" {
                    break;
                }
            }
            age += t.roll("age roll", "More years", dice)?;
            t.remark(format!("making {age}"));
        }
        Ok(age)
    }

    fn gm_allows_age(&mut self, t: &mut Transcript) -> Step<bool> {
        let request = format!(
            "This {} {} would be {} years old, which needs your agreement.",
            self.sheet.species, self.sheet.career, self.sheet.age
        );
        if self.years_short() > 0 {
            return t.gm_agrees("young", &request);
        }
        let amend = Offered::new(None, "Approve with changes")
            .explained("Move the start of old age, or add a disorder");
        let answers = [Offered::new(Some(true), "Approve"), amend, Offered::new(Some(false), "Decline")];
        let ask = Ask::new("old", "GM's decision").help(request).for_gm().suggest("Approve").unlogged();
        if let Some(agreed) = t.choose(&ask, answers)?.value {
            return Ok(agreed);
        }
        let usual = self.sheet.old_age(self.start.options);
        let inputs = [
            TextBox::line("Old age starts at", "70").filled(usual.to_string()),
            TextBox::line("Disorder, if any", "A weak heart"),
        ];
        let ask = Ask::new("old age", "Old age").help("Rank and comfort can put off old age.").for_gm();
        self.sheet = t.write(&ask, inputs, |[old_age, disorders]| {
            let mut sheet = self.sheet.clone();
            sheet.old_age = Some(adjust(usual, old_age, SCORES)?).filter(|&moved| moved != usual);
            fill(self.rules, &sheet, [("disorders", disorders)])
        })?;
        if let Some(old_age) = self.sheet.old_age {
            t.note("Old age starts at", old_age.to_string());
        }
        for disorder in &self.sheet.disorders {
            t.note("Disorder", disorder);
        }
        Ok(true)
    }

    fn toll(&mut self, t: &mut Transcript) -> Step<i64> {
        let (years, decades) = (self.years_short(), self.decades_old());
        self.weaken(t, "Youth", &GROWING, years);
        self.weaken(t, "Old age", &AGEING, decades);
        let sagacity = self.sheet.characteristics[Stat::Sagacity];
        let mut forgone = years;
        for _ in 0..decades {
            let failed =
                t.roll("memory", &format!("Sagacity {sagacity}"), &Formula::dice(1, 100, 0))? > sagacity;
            t.remark(if failed { "failed: one ability fewer" } else { "passed" });
            forgone += i64::from(failed);
        }
        Ok(forgone)
    }

    fn weaken(&mut self, t: &mut Transcript, label: &str, stats: &[Stat], times: i64) {
        let loss = times * self.rules.age.penalty;
        if loss > 0 {
            for &stat in stats {
                self.sheet.shift(stat, -loss);
            }
            t.note(label, stats.iter().map(|&stat| (stat, -loss)).collect::<Profile>().show_signed());
        }
    }
}
