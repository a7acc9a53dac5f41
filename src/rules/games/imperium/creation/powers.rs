//! A psyker's starting powers, and the GM's veto.

use super::Recruit;
use super::chooser::Chooser;
use crate::rules::file::{Eligible, Named};
use crate::rules::games::imperium::rules::Power;
use crate::rules::games::imperium::settings::PSYCHIC_VETO;
use crate::rules::games::imperium::stats::Stat;
use crate::rules::procedure::{Ask, Step, Transcript};

const FURTHER: &str = "Further powers";

type Powers<'r> = Vec<Named<'r, Power>>;

impl Recruit<'_> {
    pub(super) fn powers(&mut self, t: &mut Transcript) -> Step<()> {
        let rules = self.rules;
        let disciplines = rules.disciplines_of(&self.sheet.abilities);
        if disciplines.is_empty() {
            return Ok(());
        }
        let due =
            disciplines.len() + rules.creation.further_powers(self.sheet.characteristics[Stat::Willpower]);
        let mut pool: Powers =
            rules.powers.iter().filter(|power| disciplines.contains(&&*power.discipline)).collect();
        let mut kept = Powers::new();
        loop {
            let mut fresh = pick(t, &disciplines, due, &kept, &mut pool)?;
            let vetoed = if self.start.options.on(&PSYCHIC_VETO) { veto(t, &fresh)? } else { Vec::new() };
            fresh.retain(|power| vetoed.iter().all(|struck| struck.name != power.name));
            kept.extend(fresh);
            if vetoed.is_empty() {
                self.sheet.powers = kept.into_iter().map(|power| power.name.into()).collect();
                return Ok(());
            }
        }
    }
}

/// Takes from `pool` one power of each discipline that has none yet, then any, until `due` are held.
fn pick<'r>(
    t: &mut Transcript,
    disciplines: &[&str],
    due: usize,
    kept: &Powers,
    pool: &mut Powers<'r>,
) -> Step<Powers<'r>> {
    let has_one =
        |powers: &Powers, discipline: &str| powers.iter().any(|power| power.discipline == discipline);
    let bare = disciplines.iter().copied().filter(|one| !has_one(kept, one) && has_one(pool, one));
    let mut rounds: Vec<_> = bare.map(|discipline| (discipline, 1)).collect();
    match due.saturating_sub(kept.len() + rounds.len()) {
        0 => {}
        further => rounds.push((FURTHER, further)),
    }
    let titles: Vec<_> = rounds.iter().map(|(title, _)| *title).collect();
    let chooser = Chooser::new(t, "power", "Psychic powers", &titles)?;
    let help = "You know one power of each of your disciplines, and more for a high Willpower. \
                The lower its Difficulty, the surer a power is.";
    let mut fresh = Powers::new();
    for (title, count) in rounds {
        let open = pool.iter().filter(|power| title == FURTHER || power.discipline == title);
        let open = open.map(|&power| Eligible { entry: power, suits: !power.forbidden });
        fresh.extend(
            chooser.pick(t, (title, help), open.collect(), count..=count)?.into_iter().map(|one| one.entry),
        );
        pool.retain(|power| fresh.iter().all(|taken| taken.name != power.name));
    }
    Ok(fresh)
}

fn veto<'r>(t: &mut Transcript, chosen: &Powers<'r>) -> Step<Powers<'r>> {
    let ask = Ask::new("veto", "Vetoed").help(
        "Pick any starting psychic powers that you won't allow, or none. The player then picks others.",
    );
    t.choose_many(&ask.for_gm().suggest_nothing(), chosen.iter().copied(), 0..=chosen.len())
}
