//! Starting gear, got in any of the book's three ways (step 6).

use itertools::join;

use super::character::Character;
use super::force::{Mass, Might};
use super::rules::Rules;
use super::settings::{CREDITS, GEAR};
use crate::limits;
use crate::rules::file::{Named, Ware};
use crate::rules::paper::{Unlisted, read_gear};
use crate::rules::procedure::{Ask, LazyChoice, Step, TextBox, Transcript};
use crate::rules::reading::or_none;
use crate::rules::{Gear, Item, Options, Posting, TrackId};

const FINISH: &str = "Finish shopping";
const KIT: &str = "Standard kit";
const HOW_TO_LIST: &str = "Put commas between things. Anything that isn't on the price list needs its weight: Grenade x3, Banjo 2 kg.";

pub fn equip(
    rules: &Rules,
    t: &mut Transcript,
    options: &Options,
    character: &Character,
) -> Step<(Gear, Vec<Posting>)> {
    let might = Might::of(rules, character);
    t.note("Force", format!("{} N", might.newtons()));
    t.remark(format!("carries {} freely", might.capacity()));
    let (gear, postings) = match options.get(&GEAR).as_str() {
        "given" => {
            (list(rules, t, &Ask::new("given_gear", "Gear to give").for_gm(), might, None)?, Vec::new())
        }
        "listed" => (list_for_approval(rules, t, might)?, Vec::new()),
        _ => shop(rules, t, might, options.number(&CREDITS))?,
    };
    t.note("Gear", in_words(&gear));
    t.note("Load", might.describe(Mass::of(&gear)));
    Ok((gear, postings))
}

fn in_words(gear: &Gear) -> String {
    or_none(join(gear.items(), ", "))
}

/// As much of the standard kit, in order, as can be paid for and carried freely.
fn kit(rules: &Rules, might: Might, mut credits: i64) -> Vec<Named<'_, Ware>> {
    let mut load = Mass::kilograms(0.0);
    let mut fits = |ware: &Named<Ware>| {
        let laden = load.and(Mass::kilograms(ware.weight));
        let fits = ware.price <= credits && laden <= might.capacity();
        if fits {
            (load, credits) = (laden, credits - ware.price);
        }
        fits
    };
    rules.play.kit.iter().filter_map(|name| rules.goods.get(name)).filter(|ware| fits(ware)).collect()
}

fn shop(rules: &Rules, t: &mut Transcript, might: Might, credits: i64) -> Step<(Gear, Vec<Posting>)> {
    let show = |amount| rules.terms.coins.show(amount);
    let (mut gear, mut left) = (Gear::default(), credits);
    for _ in 0..limits::ITEMS / 2 {
        let load = Mass::of(&gear);
        let kit = if gear.items().is_empty() { kit(rules, might, left) } else { Vec::new() };
        let default = if kit.is_empty() { FINISH } else { KIT };
        let of_kit = |kit: &Vec<Named<Ware>>| {
            let price = show(kit.iter().map(|ware| ware.price).sum());
            format!("{price}: {}", join(kit.iter().map(|ware| ware.name), ", "))
        };
        let of_one = |basket: &Vec<Named<Ware>>| {
            let shown = |ware: &Named<Ware>| {
                ware.source.flag(format_args!("{}, {} kg. {}", show(ware.price), ware.weight, ware.text))
            };
            basket.iter().map(shown).collect()
        };
        let mut shelf = vec![LazyChoice {
            value: Vec::new(),
            name: FINISH,
            detail: &|_| "Keep the rest. /gear buy works in play".into(),
        }];
        shelf.extend((!kit.is_empty()).then_some(LazyChoice { value: kit, name: KIT, detail: &of_kit }));
        let within_reach =
            |ware: &Named<Ware>| ware.price <= left && load.and(Mass::kilograms(ware.weight)) <= might.most;
        shelf.extend(rules.goods.iter().filter(within_reach).map(|ware| LazyChoice {
            value: vec![ware],
            name: ware.name,
            detail: &of_one,
        }));
        let help = format!(
            "Pick one thing at a time, from what you can pay for and lift. You have {}. Gear so far: {}. Load: {}.",
            show(left),
            in_words(&gear),
            might.describe(load)
        );
        let basket =
            t.choose(&Ask::new("shop", "Buy gear").help(help).suggest(default).unlogged(), shelf)?.value;
        if basket.is_empty() {
            break;
        }
        for ware in basket {
            left -= ware.price;
            gear.add(ware.item())?;
        }
    }
    let payments =
        gear.items().iter().filter_map(|item| Some(rules.goods.get(&item.name)?.payment(item.quantity)));
    let postings = std::iter::once(Posting::new(TrackId::Money, credits, "Starting credits")).chain(payments);
    let postings = postings.filter(|posting| posting.amount != 0).collect();
    Ok((gear, postings))
}

fn list_for_approval(rules: &Rules, t: &mut Transcript, might: Might) -> Step<Gear> {
    let mut declined = None;
    loop {
        let title = if declined.is_some() {
            "The GM said no: list your gear again"
        } else {
            "List your gear for the GM"
        };
        let gear = list(rules, t, &Ask::new("listed_gear", title), might, declined.as_ref())?;
        let request = format!(
            "May the character start with this? {}. Load: {}.",
            in_words(&gear),
            might.describe(Mass::of(&gear))
        );
        if gear.items().is_empty() || t.gm_agrees("gear_approval", &request)? {
            return Ok(gear);
        }
        declined = Some(gear);
    }
}

/// A form that starts with the `earlier` list, or else with the standard kit.
fn list(rules: &Rules, t: &mut Transcript, ask: &Ask, might: Might, earlier: Option<&Gear>) -> Step<Gear> {
    let kit = join(kit(rules, might, i64::MAX).iter().map(|ware| ware.name), ", ");
    let retyped = |item: &Item| match rules.goods.get(&item.name) {
        Some(_) => item.to_string(),
        None => format!("{item} {} kg", item.weight),
    };
    let start = earlier.map_or_else(|| kit.clone(), |gear| join(gear.items().iter().map(retyped), ", "));
    let help = format!(
        "{HOW_TO_LIST} This character carries {} freely, and {} at most.",
        might.capacity(),
        might.most
    );
    t.write(&ask.clone().help(help), [TextBox::paragraph("Gear", kit).filled(start)], |[typed]| {
        let gear = read_gear(rules, typed, Unlisted::Refused(&rules.goods.names().collect::<Vec<_>>()))?;
        might.bear(Mass::of(&gear)).map(|()| gear)
    })
}
