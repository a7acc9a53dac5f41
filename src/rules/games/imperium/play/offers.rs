//! What XP can buy now, and why the rest is out of reach.

use super::{ImperiumSheet, advances, awakening, birthday, careers};
use crate::limits::REASON;
use crate::refusal::refuse;
use crate::rules::file::Named;
use crate::rules::games::imperium::character::holds;
use crate::rules::games::imperium::rules::{Career, Class, Grant, Power};
use crate::rules::games::imperium::stats::Stat;
use crate::rules::procedure::{Step, Transcript};
use crate::rules::{Offer, OwnerBalances, SheetChange};
use crate::text;

pub enum Advance<'a> {
    Characteristic(Stat),
    CareerAbility(&'a Grant),
    OtherAbility,
    Power { name: &'a str, price: i64 },
    Retry(&'a str),
    Awakening,
    Exit(Named<'a, Career>),
    Break,
    Class(Named<'a, Class>),
    Birthday,
}

type Listed<'a> = (Advance<'a>, Offer);

pub fn take(
    loaded: &mut ImperiumSheet,
    t: &mut Transcript,
    id: &str,
    balances: &OwnerBalances,
) -> Step<SheetChange> {
    let Some((advance, offer)) = all(loaded, balances).into_iter().find(|(_, offer)| offer.id == id) else {
        refuse!("That is no longer on offer. /advance lists what is.");
    };
    if let Some(reason) = offer.blocked {
        refuse!("{} is out of reach: {reason}.", offer.title);
    }
    let mut change = match advance {
        Advance::Characteristic(stat) => advances::characteristic(loaded, t, stat, balances),
        Advance::CareerAbility(grant) => advances::career_ability(loaded, t, grant, balances),
        Advance::OtherAbility => advances::other_ability(loaded, t, balances),
        Advance::Power { name, price } => advances::power(loaded, t, name, price, balances),
        Advance::Retry(name) => advances::study(loaded, t, name, balances),
        Advance::Awakening => awakening::awaken(loaded, t),
        Advance::Exit(career) => careers::take_exit(loaded, t, career, balances),
        Advance::Break => careers::break_career(loaded, t, balances),
        Advance::Class(class) => careers::change_class(loaded, t, class, balances),
        Advance::Birthday => birthday::celebrate(loaded, t),
    }?;
    change.postings.retain(|posting| posting.amount != 0);
    Ok(change)
}

pub fn all<'a>(loaded: &ImperiumSheet<'a>, balances: &OwnerBalances) -> Vec<Listed<'a>> {
    let mut listed = characteristics(loaded);
    listed.extend(abilities(loaded));
    listed.extend(powers(loaded, balances));
    listed.extend(changes_of_career(loaded));
    listed.push((Advance::Birthday, Offer::new("GM only", "birthday", birthday::title(loaded)).for_gm()));
    // Want of XP is the last reason given, since earning more wouldn't cure the others.
    let priced = |(advance, offer): Listed<'a>| match price(loaded, &advance) {
        Some(price) => (advance, offer.costing(price, balances, &loaded.rules.terms)),
        None => (advance, offer),
    };
    listed.into_iter().map(priced).collect()
}

fn price(loaded: &ImperiumSheet, advance: &Advance) -> Option<i64> {
    let costs = &loaded.rules.costs;
    Some(match advance {
        Advance::Characteristic(_) => costs.characteristic,
        Advance::CareerAbility(_) => costs.career_ability,
        Advance::OtherAbility => costs.other_ability,
        Advance::Power { price, .. } => *price,
        Advance::Retry(_) => 0,
        Advance::Exit(_) => costs.career_exit,
        Advance::Break => costs.breaking_career,
        Advance::Class(_) => costs.changing_class,
        Advance::Awakening | Advance::Birthday => return None,
    })
}

fn characteristics<'a>(loaded: &ImperiumSheet<'a>) -> Vec<Listed<'a>> {
    let ImperiumSheet { rules, sheet, .. } = loaded;
    let offer = |stat: Stat| {
        let (score, taken, allowed) = (sheet.score_in_words(stat), sheet.advances[stat], sheet.scheme[stat]);
        let (left, blocked) = match sheet.advances_left(stat) {
            0 if allowed <= 0 => (String::new(), Some("not in this career's scheme".into())),
            0 => (String::new(), Some(format!("{taken} taken, and this career allows {allowed}"))),
            left => (format!(" ({left} left)"), None),
        };
        let title = format!("{} {score} + {}{left}", stat.name(), rules.play.advance);
        (
            Advance::Characteristic(stat),
            Offer::new("Characteristics", stat.short(), title).blocked_by(blocked),
        )
    };
    Stat::ALL.map(offer).into()
}

/// The career's abilities that can be bought at the career's price.
pub fn on_the_syllabus<'a>(loaded: &ImperiumSheet<'a>) -> impl Iterator<Item = &'a Grant> {
    let ImperiumSheet { rules, sheet, .. } = loaded;
    let taught = careers::current(loaded).into_iter().flat_map(|career| career.entry.teaches(&sheet.species));
    let wanted = taught.filter(|grant| grant.repeatable || grant.count_in(&sheet.abilities) == 0);
    wanted.filter(|grant| !rules.catalogue.open_in(grant, &sheet.abilities).is_empty())
}

fn abilities<'a>(loaded: &ImperiumSheet<'a>) -> Vec<Listed<'a>> {
    let lacking = careers::lacking(loaded);
    let taught: indexmap::IndexMap<_, _> =
        on_the_syllabus(loaded).map(|grant| (&grant.label, grant)).collect();
    let offer = |(label, grant): (&String, &'a Grant)| {
        let kind = if grant.is_choice() { ", of your choice" } else { "" };
        let needed = if lacking.contains(label) { " (needed for an exit)" } else { "" };
        let offer = Offer::new("Abilities", format!("ability:{label}"), format!("{label}{kind}{needed}"));
        (Advance::CareerAbility(grant), offer)
    };
    let other =
        Offer::new("Abilities", "other ability", "An ability from outside the career (a GM approves)");
    let learnt_all = !loaded.rules.catalogue.all().any(|ability| ability.is_open_to(&loaded.sheet.abilities));
    let other = other.blocked_by(learnt_all.then(|| "there is none left to learn".into()));
    taught.into_iter().map(offer).chain([(Advance::OtherAbility, other)]).collect()
}

fn powers<'a>(loaded: &ImperiumSheet<'a>, balances: &OwnerBalances) -> Vec<Listed<'a>> {
    const GROUP: &str = "Psychic powers";
    let ImperiumSheet { rules, sheet, .. } = loaded;
    let disciplines = rules.disciplines_of(&sheet.abilities);
    let open = rules.powers.iter().filter(|power| disciplines.contains(&&*power.discipline));
    let offer = |power: Named<'a, Power>| {
        let name = power.name;
        let Some(&awards) = sheet.studying.get(name) else {
            let title = format!("{name} ({}; takes a Willpower test)", power.rating());
            let price = power.price(&rules.costs);
            return (Advance::Power { name, price }, Offer::new(GROUP, format!("power:{name}"), title));
        };
        let tried = balances.awards <= awards;
        let wait = tried.then(|| format!("one try after each award of {}", rules.terms.xp));
        let title = format!("{name}: try the Willpower test again");
        (Advance::Retry(name), Offer::new(GROUP, format!("retry:{name}"), title).blocked_by(wait))
    };
    let awakening = awakening::is_open(loaded)
        .then(|| (Advance::Awakening, Offer::new(GROUP, "awaken", "Become a psyker (free, if a GM agrees)")));
    open.filter(|power| !holds(&sheet.powers, power.name)).map(offer).chain(awakening).collect()
}

fn changes_of_career<'a>(loaded: &ImperiumSheet<'a>) -> Vec<Listed<'a>> {
    const GROUP: &str = "Careers";
    let ImperiumSheet { rules, sheet, .. } = loaded;
    let lacking = careers::lacking(loaded);
    let unfinished = (!lacking.is_empty())
        .then(|| format!("first learn {}", text::shorten(&lacking.join(", "), 4 * REASON)));
    let exits = careers::exits(loaded).into_iter().map(|exit| {
        let offer = Offer::new(GROUP, format!("exit:{}", exit.name), format!("Career exit: {}", exit.name));
        (Advance::Exit(exit), offer.blocked_by(rules.shut_out_of(exit, sheet)).blocked_by(unfinished.clone()))
    });
    let nowhere = careers::breaks(loaded).is_empty().then(|| "no other career of this class is open".into());
    let title = format!("Break career: choose another basic {} career", sheet.class);
    let breaking = (Advance::Break, Offer::new(GROUP, "break", title).blocked_by(nowhere));
    let classes = rules.classes.iter().filter(|class| class.name != sheet.class).map(|class| {
        let title = format!("Change class: roll on the {} table", class.name);
        let offer = Offer::new(GROUP, format!("class:{}", class.name), title);
        (Advance::Class(class), offer.blocked_by(rules.shut_out_of_class(class, sheet)))
    });
    exits.chain([breaking]).chain(classes).collect()
}
