//! The career class, and the career from its table.

use itertools::join;

use super::Recruit;
use crate::rules::file::Named;
use crate::rules::games::imperium::rules::{Career, Class, REROLLS, Rules};
use crate::rules::procedure::{Ask, Step, Transcript};

impl<'r> Recruit<'r> {
    pub(super) fn career(&self, t: &mut Transcript) -> Step<Named<'r, Career>> {
        let (rules, species) = (self.rules, self.species.name);
        // Only an NPC can be wished into a career, and so start in an advanced one.
        if let Some(career) =
            t.wish(rules.careers.iter(), |&career| rules.shut_out_of(career, &self.sheet).is_none())
        {
            t.wish([career.class.as_str()], |_| true);
            t.note("Career", career.name);
            return Ok(career);
        }
        let (mut open, mut closed) = (Vec::new(), Vec::new());
        for class in rules.classes.iter() {
            match rules.shut_out_of_class(class, &self.sheet) {
                None => open.push(class),
                Some(reason) => closed.push(reason),
            }
        }
        if !closed.is_empty() {
            t.note("Closed", join(&closed, "; "));
        }
        if self.by_points() {
            let careers = open.iter().flat_map(|class| rules.basic_careers(class.name));
            let ask = Ask::new("chosen career", "Career")
                .help("Your career gives your abilities and equipment, and says what you can improve.");
            return t.choose(&ask, careers.filter(|career| !career.bars(species)));
        }
        let mut help = "Your class is your walk of life. Your career is then rolled on its table.";
        loop {
            let wished = t.wish(open.iter().copied(), |_| true);
            let class = t.choose(
                &Ask::new("class", "Career class").help(help),
                wished.map_or_else(|| open.clone(), |class| vec![class]),
            )?;
            open.retain(|other| other.name != class.name);
            if let Some(career) = roll(t, rules, class, species, wished.is_none() && !open.is_empty())? {
                return Ok(career);
            }
            help = "That life didn't work out. Pick another class, and roll on its table instead.";
        }
    }
}

/// Rolls a career for a character who has paid to join this class, and so can't be forced out of it.
pub fn roll_in_class<'r>(
    t: &mut Transcript,
    rules: &'r Rules,
    class: Named<'r, Class>,
    species: &str,
) -> Step<Named<'r, Career>> {
    roll(t, rules, class, species, false)?.map_or_else(|| choose_in_class(t, rules, class, species), Ok)
}

/// `None` is a forced change of class.
fn roll<'r>(
    t: &mut Transcript,
    rules: &'r Rules,
    class: Named<'r, Class>,
    species: &str,
    may_leave: bool,
) -> Step<Option<Named<'r, Career>>> {
    if let Some(table) = &class.entry.table {
        for _ in 0..REROLLS {
            match rules.careers.get(t.roll_on("career", "Career", table)?) {
                Some(career) if career.bars(species) => {
                    t.remark(format!("takes no {species}, so roll again"));
                }
                None if !may_leave => t.remark("roll again"),
                result => return Ok(result),
            }
        }
    }
    choose_in_class(t, rules, class, species).map(Some)
}

fn choose_in_class<'r>(
    t: &mut Transcript,
    rules: &'r Rules,
    class: Named<Class>,
    species: &str,
) -> Step<Named<'r, Career>> {
    let ask =
        Ask::new("chosen career", "Career").help("The dice found no career that takes you, so pick one.");
    t.choose(&ask, rules.basic_careers(class.name).filter(|career| !career.bars(species)))
}
