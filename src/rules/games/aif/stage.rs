//! One stage: its occupation, bonuses and stamina (steps 4 and 5).

use indexmap::IndexMap;
use itertools::join;

use super::attribute::Attribute;
use super::character::{Character, STAMINA, Stage};
use super::gain::{Gain, roll_amount};
use super::rules::{Occupation, Rules};
use super::settings::is_dictated;
use crate::rules::Options;
use crate::rules::file::{Named, Source};
use crate::rules::procedure::{Allotment, Ask, Choice, Offered, Slot, Step, Transcript};
use crate::text;

/// Why someone with the stages `held` can't take one more of this occupation.
pub fn bar(occupation: Named<Occupation>, character: &Character, held: &[&str]) -> Option<String> {
    let taken = || held.iter().filter(|held| **held == occupation.name).count();
    if character.attribute(Attribute::Intelligence).max(0) < occupation.intelligence {
        return Some(format!("{} needs intelligence {}.", occupation.name, occupation.intelligence));
    }
    let cap = occupation.most_stages.filter(|most| taken() >= *most)?;
    Some(format!("{} goes no further than {}.", occupation.name, text::plural(cap, "stage")))
}

struct Opening<'r>(&'r Rules, Named<'r, Occupation>);

impl Choice for Opening<'_> {
    fn name(&self) -> &str {
        self.1.name
    }

    fn detail(&self) -> String {
        let Self(rules, occupation) = self;
        let stamina = occupation.stamina.as_ref().map(|dice| format!("{STAMINA} {dice}"));
        let gains = occupation.gains.iter().map(|gain| rules.describe(gain));
        occupation
            .source
            .flag(join(stamina.into_iter().chain(gains).chain(occupation.abilities.clone()), ", "))
    }
}

/// The occupation of the stage after those `held`.
pub fn pick<'r>(
    rules: &'r Rules,
    t: &mut Transcript,
    options: &Options,
    character: &Character,
    held: &[&str],
) -> Step<Named<'r, Occupation>> {
    let number = held.len() + 1;
    let ask = Ask::new("occupation", format!("Stage {number}"));
    let ask = if is_dictated(options, number) {
        ask.for_gm().help("This campaign's referee dictates the occupation. Pick one for the character.")
    } else {
        ask.help(
            "Pick the occupation of this stage. Its stamina and bonuses add to what you have, and you can take \
             the same one again. Those beyond your intelligence are left out.",
        )
    };
    let open = rules.occupations.iter().filter(|occupation| bar(*occupation, character, held).is_none());
    let Opening(_, occupation) = t.choose(&ask, open.map(|occupation| Opening(rules, occupation)))?;
    t.mark(occupation.source);
    Ok(occupation)
}

/// Adds a stage in `occupation` to the character.
pub fn serve(
    rules: &Rules,
    t: &mut Transcript,
    character: &mut Character,
    occupation: Named<Occupation>,
) -> Step<()> {
    // The choices come before the dice, while they can still be taken back.
    let mut gains: Vec<_> = occupation.gains.iter().collect();
    gains.extend(pick_option(rules, t, &occupation)?);
    // A fixed amount is shared out before anything is rolled.
    gains.sort_by_key(|gain| !(gain.split && gain.roll.is_none()));
    let aimed = gains.into_iter().map(|gain| Ok((gain, aim(rules, t, gain)?))).collect::<Step<Vec<_>>>()?;
    if occupation.perfects_a_stage {
        perfect_a_stage(rules, t, character, occupation.name)?;
    }

    let mut shortfall = IndexMap::<String, i64>::new();
    let mut unrolled: IndexMap<_, _> =
        rules.stages.gains.iter().map(|(attribute, &amount)| (attribute.name(), amount)).collect();
    for (gain, target) in aimed {
        let label = target.map_or_else(|| gain.targets(), String::from);
        let (table, (_, best)) = (gain.table(occupation.source), gain.ends());
        let amount = table.as_ref().map_or(Ok(best), |table| roll_amount(t, "bonus", &label, table))?;
        let shares = match target {
            Some(target) => vec![(target, amount)],
            None => split(t, gain, amount, gain.source.unwrap_or(occupation.source))?,
        };
        if let Some((largest, _)) = shares.iter().max_by_key(|(_, share)| *share) {
            *shortfall.entry((*largest).into()).or_default() += best - amount;
        }
        for (name, share) in shares {
            if table.is_none() && target.is_some() {
                *unrolled.entry(name).or_default() += share;
            } else {
                character.gain(name, share);
            }
        }
    }
    if let Some(dice) = &occupation.stamina {
        let rolled = t.roll("stamina", STAMINA, dice)?;
        if dice.has_dice() {
            character.gain(STAMINA, rolled);
        } else {
            unrolled.insert(STAMINA, rolled);
        }
        shortfall.insert(STAMINA.into(), occupation.best_stamina - rolled);
    }

    for (name, &amount) in &unrolled {
        character.gain(name, amount);
    }
    character.learn(&occupation.abilities);
    let others = unrolled.iter().map(|(name, &amount)| format!("{name} {}", rules.signed(name, amount)));
    t.note("Gains", join(others.chain(occupation.abilities.iter().cloned()), ", "));
    shortfall.retain(|_, short| *short > 0);
    character.stages.push(Stage { occupation: occupation.name.into(), shortfall });
    Ok(())
}

fn meaning<'r>(rules: &'r Rules, name: &str) -> &'r str {
    rules.bonuses.get(name).map_or("", |bonus| &bonus.entry.text)
}

fn pick_option<'r>(rules: &Rules, t: &mut Transcript, occupation: &'r Occupation) -> Step<Option<&'r Gain>> {
    let options = occupation.options.iter().map(|gain| {
        let detail = gain.to.first().map_or("", |name| meaning(rules, name));
        Offered::new(gain, rules.describe(gain)).explained(detail)
    });
    let ask =
        Ask::new("option", "Speciality").help("This occupation gives one of these at each stage.").unlogged();
    Ok(t.choose_many(&ask, options, 1..=1)?.pop().map(|option| option.value))
}

/// The one thing that a gain goes to, or none if it is to be split.
fn aim<'r>(rules: &Rules, t: &mut Transcript, gain: &'r Gain) -> Step<Option<&'r str>> {
    if gain.split {
        return Ok(None);
    }
    let help = format!("This stage gives {}. Pick which.", rules.describe(gain));
    let targets =
        gain.to.iter().map(|name| Offered::new(name.as_str(), name).explained(meaning(rules, name)));
    Ok(Some(t.choose(&Ask::new("target", "Bonus").help(help).unlogged(), targets)?.value))
}

fn split<'r>(t: &mut Transcript, gain: &'r Gain, amount: i64, source: Source) -> Step<Vec<(&'r str, i64)>> {
    let slots: Vec<_> = gain.to.iter().map(|name| Slot::new(name, 0..=amount)).collect();
    let ways = i64::try_from(slots.len()).unwrap_or(1).max(1);
    let even: Vec<_> = (0..ways).map(|index| amount / ways + i64::from(index < amount % ways)).collect();
    let allotment = Allotment {
        slots: &slots,
        unit: "point",
        budget: amount,
        cost: &|_, points| points,
        exact: true,
        start: &vec![0; slots.len()],
        suggested: &even,
        shuffles: slots.len(),
        stride: 2,
    };
    let help =
        format!("Share {} among these bonuses. Each adds to its own test.", text::plural(amount, "point"));
    let shares = t.allot(&Ask::new("split", "Shared bonus").help(help), &allotment)?;
    t.mark(source);
    Ok(gain.to.iter().map(String::as_str).zip(shares).collect())
}

/// The Leader's gift: one stage of another occupation counts as if every roll had been its best.
fn perfect_a_stage(rules: &Rules, t: &mut Transcript, character: &mut Character, leader: &str) -> Step<()> {
    let in_words = |shortfall: &IndexMap<String, i64>| {
        join(shortfall.iter().map(|(name, &short)| format!("{name} {}", rules.signed(name, short))), ", ")
    };
    let flawed = (1..).zip(&mut character.stages).filter_map(|(number, stage): (usize, _)| {
        if stage.shortfall.is_empty() || stage.occupation == leader {
            return None;
        }
        let (name, detail) = (format!("Stage {number}: {}", stage.occupation), in_words(&stage.shortfall));
        Some(Offered::new(stage, name).explained(detail))
    });
    let ask = Ask::new("perfected", "Perfected")
        .help("Pick an earlier stage to count as the best that it could have rolled.");
    let Some(chosen) = t.choose_many(&ask, flawed, 1..=1)?.pop() else { return Ok(()) };
    let shortfall = std::mem::take(&mut chosen.value.shortfall);
    t.remark(in_words(&shortfall));
    for (name, short) in shortfall {
        character.gain(&name, short);
    }
    Ok(())
}
