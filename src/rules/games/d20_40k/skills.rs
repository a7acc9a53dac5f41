//! Spending skill points.

use std::collections::HashSet;

use indexmap::IndexMap;
use itertools::join;

use super::character::Character;
use super::rules::{Class, Rules};
use super::stats::{Ability, Bonus};
use crate::rules::procedure::{Allotment, Ask, Slot, Step, Transcript};
use crate::text::{self, Key};

/// `Knowledge (art)` is of the family `Knowledge`, in the field `art`.
pub fn family(skill: &str) -> Option<(&str, &str)> {
    skill.strip_suffix(')')?.split_once(" (")
}

/// The skills with each family written once: `Climb, Craft (chemical, writing), Knowledge (any)`.
pub fn in_brief<'a>(rules: &Rules, skills: impl IntoIterator<Item = &'a str>) -> String {
    let mut families = IndexMap::<_, Vec<_>>::new();
    for skill in skills {
        let (name, field) = family(skill).map_or((skill, None), |(name, field)| (name, Some(field)));
        families.entry(name).or_default().extend(field);
    }
    let shown = families.into_iter().map(|(name, fields)| match fields.len() {
        0 => name.to_owned(),
        count
            if count > 1
                && rules.families.get(&Key::of(name)).is_some_and(|members| members.len() == count) =>
        {
            format!("{name} (any)")
        }
        _ => format!("{name} ({})", fields.join(", ")),
    });
    join(shown, ", ")
}

impl Character {
    /// The most ranks in a class skill. Any other has half as many.
    fn rank_cap(&self) -> i64 {
        self.level() + 3
    }
}

/// One skill as this level can raise it.
struct Course<'r> {
    name: &'r str,
    held: i64,
    most: i64,
    /// Points for each rank.
    price: i64,
}

/// Spends the points of the level just gained in `class`.
pub fn spend(t: &mut Transcript, rules: &Rules, character: &mut Character, class: &Class) -> Step<()> {
    let level = character.level();
    let each_level =
        (class.skill_points + character.modifier(Ability::Int) + character.race.skill_points).max(1);
    let budget = if level == 1 { each_level * 4 } else { each_level };
    let courses = courses(rules, character, class);
    let slots: Vec<_> =
        courses.iter().map(|course| Slot::new(course.name, course.held..=course.most)).collect();
    let start: Vec<_> = courses.iter().map(|course| course.held).collect();
    let (suggested, left) = suggestion(&courses, budget, character, class);
    let cheap = in_brief(rules, courses.iter().filter(|course| course.price == 1).map(|course| course.name));
    let help = format!(
        "Spend {}. Each rank adds 1 to a skill. A class skill costs 1 a rank, up to {} ranks; any other costs 2, up \
         to {}. To type them, give each skill's new total.\nClass skills: {cheap}.",
        text::plural(budget, "point"),
        character.rank_cap(),
        character.rank_cap() / 2,
    );
    let allotment = Allotment {
        slots: &slots,
        unit: "skill point",
        budget,
        cost: &|index, ranks| courses.get(index).map_or(0, |course| (ranks - course.held) * course.price),
        // Points can't be saved, but there may be more of them than the skills have room for.
        exact: left == 0,
        start: &start,
        suggested: &suggested,
        shuffles: 0,
        stride: if level == 1 { 4 } else { 2 },
    };
    let ranks = t.allot(&Ask::new("skills", "Skills").help(help).unlogged(), &allotment)?;
    for (course, ranks) in courses.iter().zip(ranks).filter(|(course, ranks)| *ranks != course.held) {
        character.ranks.add(course.name, ranks - course.held);
    }
    Ok(())
}

/// Logs the ranks that have changed. It is apart from [`spend`] so that many levels can share one line.
pub fn note_ranks(t: &mut Transcript, before: &Bonus, character: &Character) {
    let raised = character.ranks.iter().filter(|&(skill, ranks)| ranks != before.to(skill));
    let raised = join(raised.map(|(skill, ranks)| format!("{skill} {ranks}")), ", ");
    if !raised.is_empty() {
        t.note("Skill ranks", raised);
    }
}

/// The price follows the class that the level is in; the cap follows any class that the character has.
fn courses<'r>(rules: &'r Rules, character: &Character, class: &Class) -> Vec<Course<'r>> {
    let cap = character.rank_cap();
    let classes = character.classes.iter().filter_map(|training| rules.classes.get(&training.name));
    let taught: HashSet<_> = classes.flat_map(|class| &class.entry.skills).map(String::as_str).collect();
    let course = |name: &'r str| {
        let now = class.skills.iter().any(|skill| skill == name) || character.always_class_skill(name);
        let ever = now || taught.contains(name);
        let held = character.ranks.to(name);
        Course {
            name,
            held,
            most: held.max(if ever { cap } else { cap / 2 }),
            price: if now { 1 } else { 2 },
        }
    };
    // Class skills fill the first page of the menu, ahead of the many untaken fields of Knowledge and Craft.
    let mut courses: Vec<_> = rules.skills.names().map(course).collect();
    courses.sort_by_cached_key(|course| (course.price, course.held == 0 && family(course.name).is_some()));
    courses
}

/// Fills the class's best skill, the background's, then the class's others. Also returns the points left.
fn suggestion(courses: &[Course], budget: i64, character: &Character, class: &Class) -> (Vec<i64>, i64) {
    let wanted = &class.suggested_skills;
    let favoured: Vec<_> =
        wanted.iter().take(1).chain(&character.background.class_skills).chain(wanted).collect();
    let mut ranks: Vec<_> = courses.iter().map(|course| course.held).collect();
    let mut queue: Vec<_> = courses.iter().zip(&mut ranks).collect();
    queue.sort_by_cached_key(|(course, _)| {
        let place = favoured.iter().position(|&name| name == course.name);
        (course.price, place.unwrap_or(usize::MAX), course.held == 0)
    });
    let mut left = budget;
    for (course, ranks) in queue {
        let bought = (course.most - course.held).min(left / course.price);
        *ranks += bought;
        left -= bought * course.price;
    }
    (ranks, left)
}
