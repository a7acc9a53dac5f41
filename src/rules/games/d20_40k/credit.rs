//! Credit: a bonus that is rolled against a purchase DC, and worn down by dear purchases.

use super::D20Sheet;
use super::character::Character;
use super::rules::{Armour, Credit, Goods, Rules, Weapon};
use super::stats::Stat;
use crate::dice::{Dice, Formula, NoNames};
use crate::refusal::{Refusal, refusal, refuse};
use crate::rules::file::{Describe, Named, Source};
use crate::rules::procedure::{Ask, Choice, Step, Transcript};
use crate::rules::{Gear, Item, OwnerBalances, Posting, SheetChange, TrackId, search};
use crate::{limits, text};

/// The choice that buys the suggested kit.
pub const KIT: &str = "Suggested kit";

/// SRD: how far a thing's sale value lies below its purchase DC.
pub const SALE_DISCOUNT: i64 = 3;

/// Anything that can be bought.
#[derive(Clone, Copy)]
pub struct Ware<'r> {
    name: &'r str,
    source: Source,
    pub dc: i64,
    weight: f64,
    kind: Kind<'r>,
}

#[derive(Clone, Copy)]
enum Kind<'r> {
    Weapon(&'r Weapon),
    Armour(&'r Armour),
    Goods,
}

impl<'r> From<Named<'r, Weapon>> for Ware<'r> {
    fn from(Named { name, entry }: Named<'r, Weapon>) -> Self {
        Self { name, source: entry.source, dc: entry.dc, weight: entry.weight, kind: Kind::Weapon(entry) }
    }
}

impl<'r> From<Named<'r, Armour>> for Ware<'r> {
    fn from(Named { name, entry }: Named<'r, Armour>) -> Self {
        Self { name, source: entry.source, dc: entry.dc, weight: entry.weight, kind: Kind::Armour(entry) }
    }
}

impl<'r> From<Named<'r, Goods>> for Ware<'r> {
    fn from(Named { name, entry }: Named<'r, Goods>) -> Self {
        Self { name, source: entry.source, dc: entry.dc, weight: entry.weight, kind: Kind::Goods }
    }
}

impl<'r> Ware<'r> {
    pub fn weapon(self) -> Option<Named<'r, Weapon>> {
        if let Kind::Weapon(entry) = self.kind { Some(Named { name: self.name, entry }) } else { None }
    }

    pub fn armour(self) -> Option<Named<'r, Armour>> {
        if let Kind::Armour(entry) = self.kind { Some(Named { name: self.name, entry }) } else { None }
    }

    pub fn item(self) -> Item {
        Item::new(self.name, self.weight)
    }

    /// Whether the character gets the full good of it.
    fn suits(self, character: &Character) -> bool {
        match self.kind {
            Kind::Weapon(weapon) => character.proficient(self.name, &weapon.feats),
            Kind::Armour(entry) => character.protection(Named { name: self.name, entry }) == entry.reduction,
            Kind::Goods => true,
        }
    }
}

impl Rules {
    fn wares(&self) -> impl Iterator<Item = Ware<'_>> {
        let goods = self.goods.iter().map(Ware::from);
        self.weapons.iter().map(Ware::from).chain(self.armour.iter().map(Ware::from)).chain(goods)
    }

    pub fn ware(&self, name: &str) -> Option<Ware<'_>> {
        let name = self.ware_names.get(name)?.name;
        let goods = || self.goods.get_exactly(name).map(Ware::from);
        let armour = || self.armour.get_exactly(name).map(Ware::from);
        self.weapons.get_exactly(name).map(Ware::from).or_else(armour).or_else(goods)
    }

    fn on_sale(&self, name: &str) -> Result<Ware<'_>, Refusal> {
        self.ware(name).ok_or_else(|| {
            let hint = search::hint(name, self.wares().map(|ware| ware.name));
            refusal!("\"{}\" is not on the price list.{hint}", text::shorten(name, limits::NAME))
        })
    }
}

impl Credit {
    fn dc_of_many(&self, dc: i64, quantity: u32) -> i64 {
        dc + self.doubling * i64::from(u64::from(quantity).next_power_of_two().ilog2())
    }

    /// A sale gains what a purchase at its value would lose.
    pub fn gain(&self, dc: i64, quantity: u32, credit: i64, dice: &mut dyn Dice) -> Result<i64, Refusal> {
        let (gamble, dear) = self.loss(self.dc_of_many(dc, quantity) - SALE_DISCOUNT, credit);
        let rolled = gamble.map(|formula| formula.roll(dice, &NoNames)).transpose()?;
        Ok(rolled.map_or(0, |rolled| rolled.total().max(0)) + dear)
    }

    /// Whether a roll of 20 would buy it.
    fn in_reach(&self, dc: i64, credit: i64) -> bool {
        dc <= credit + 20 && (credit > 0 || dc < self.broke)
    }

    /// The Credit that a purchase costs: a roll for a DC above the buyer's, and 1 more if it is dear.
    fn loss(&self, dc: i64, credit: i64) -> (Option<&Formula>, i64) {
        let band = self.losses.iter().filter(|loss| dc - credit >= loss.above).max_by_key(|loss| loss.above);
        (band.map(|loss| &loss.lose), i64::from(dc >= self.dear))
    }

    fn roll_loss(&self, t: &mut Transcript, dc: i64, credit: i64) -> Step<i64> {
        let (gamble, dear) = self.loss(dc, credit);
        let rolled = gamble.map(|dice| t.roll("credit lost", "Credit lost", dice)).transpose()?;
        Ok((rolled.unwrap_or_default() + dear).min(credit))
    }

    fn loss_in_words(&self, dc: i64, credit: i64) -> String {
        match self.loss(dc, credit) {
            (None, 0) => "free".into(),
            (None, dear) => format!("costs {dear}"),
            (Some(lose), 0) => format!("costs {lose}"),
            (Some(lose), dear) => format!("costs {lose}+{dear}"),
        }
    }
}

impl D20Sheet<'_> {
    /// The die, the DC and the loss would each bound the buyer's Credit, so the summary has none of them.
    pub(super) fn credit_check(
        &self,
        t: &mut Transcript,
        name: &str,
        quantity: u32,
        balances: &OwnerBalances,
    ) -> Step<SheetChange> {
        let (rules, credit) = (&self.rules.credit, balances.money);
        let ware = self.rules.on_sale(name)?;
        let item = ware.item().times(quantity.max(1));
        let dc = rules.dc_of_many(ware.dc, item.quantity);
        if !rules.in_reach(dc, credit) {
            let least = (dc - 20).max(1);
            refuse!(
                "{item} has a purchase DC of {dc}. That takes at least {least} Credit, and the character has {credit}."
            );
        }
        let face = t.roll("credit check", "Credit check", &Formula::dice(1, 20, 0))?;
        t.remark(format!("plus {credit} Credit, against DC {dc}"));
        if face + credit < dc {
            return Ok(SheetChange {
                missed: Some(ware.name.into()),
                ..SheetChange::new(format!("Could not get {item}"))
            });
        }
        let lost = rules.roll_loss(t, dc, credit)?;
        let reason = format!("{item} (DC {dc}, {})", rules.loss_in_words(dc, credit));
        let postings = (lost > 0).then(|| Posting::new(TrackId::Money, -lost, reason)).into_iter().collect();
        Ok(SheetChange { summary: format!("Bought {item}"), postings, gear: vec![item], missed: None })
    }
}

/// Rolls starting Credit and spends it. There is time to shop around, so every check takes 20.
pub fn outfit(t: &mut Transcript, rules: &Rules, character: &Character) -> Step<(Gear, Vec<Posting>)> {
    let earns = rules.credit.earned_by.iter().any(|skill| character.ranks.to(skill) > 0);
    let bonus = character.bonus(Stat::Credit.name()) + i64::from(earns);
    let rolled = t.roll("credit", "Credit roll", &rules.credit.dice)?;
    let credit = (rolled + bonus).max(0);
    t.note("Credit", format!("{credit}, with {bonus:+} from background, feats and profession"));
    let postings = vec![Posting::new(TrackId::Money, credit, "Starting Credit")];
    let mut shop = Shop { rules, character, credit, gear: Gear::default(), postings };
    for round in 0..rules.credit.purchases {
        let help = format!(
            "You have {} Credit. Anything with a DC up to that is free, unless the DC is {} or more. The rest lowers \
             your Credit, so buy cheap things first. Pick one thing at a time, then finish.",
            shop.credit, rules.credit.dear,
        );
        let ask = Ask::new("gear", "Starting gear").help(help).unlogged();
        let ask = if round == 0 { ask.suggest(KIT) } else { ask.suggest_nothing() };
        let wares = rules.wares().filter(|ware| rules.credit.in_reach(ware.dc, shop.credit)).map(Some);
        let shelves =
            (round == 0).then_some(None).into_iter().chain(wares).map(|ware| Shelf { shop: &shop, ware });
        match t.choose_many(&ask, shelves, 0..=1)?.pop().map(|shelf| shelf.ware) {
            Some(Some(ware)) => shop.buy(t, ware)?,
            Some(None) => shop.buy_kit(t)?,
            None => break,
        }
    }
    Ok((shop.gear, shop.postings))
}

struct Shop<'r> {
    rules: &'r Rules,
    character: &'r Character,
    credit: i64,
    gear: Gear,
    postings: Vec<Posting>,
}

impl Shop<'_> {
    fn buy(&mut self, t: &mut Transcript, ware: Ware) -> Step<()> {
        let lost = self.rules.credit.roll_loss(t, ware.dc, self.credit)?;
        self.credit -= lost;
        self.gear.add(ware.item())?;
        self.postings.push(Posting::new(TrackId::Money, -lost, ware.name));
        t.note("Bought", format!("{} (DC {})", ware.name, ware.dc));
        t.mark(ware.source);
        if lost > 0 {
            t.remark(format!("Credit {}", self.credit));
        }
        Ok(())
    }

    /// The kit leaves out whatever would take a gamble with dice, so that it can't ruin a poor character.
    fn buy_kit(&mut self, t: &mut Transcript) -> Step<()> {
        let (rules, credit) = (self.rules, &self.rules.credit);
        let staples = rules.staples(&self.character.race.name);
        for alternatives in credit.kit_goods.chunks(1).chain([staples.weapons, staples.armour]) {
            let sound = |ware: &Ware| {
                let gamble = credit.loss(ware.dc, self.credit).0.is_some_and(Formula::has_dice);
                credit.in_reach(ware.dc, self.credit) && ware.suits(self.character) && !gamble
            };
            if let Some(ware) = alternatives.iter().filter_map(|name| rules.ware(name)).find(sound) {
                self.buy(t, ware)?;
            }
        }
        Ok(())
    }
}

/// A ware as this buyer sees it, or the kit.
struct Shelf<'s, 'r> {
    shop: &'s Shop<'r>,
    ware: Option<Ware<'r>>,
}

impl Choice for Shelf<'_, '_> {
    fn name(&self) -> &str {
        self.ware.map_or(KIT, |ware| ware.name)
    }

    fn detail(&self) -> String {
        let Some(ware) = self.ware else {
            return "Basic supplies, and a weapon and armour that you can use and afford.".into();
        };
        let cost = self.shop.rules.credit.loss_in_words(ware.dc, self.shop.credit);
        let warning = if ware.suits(self.shop.character) { "" } else { "You lack its feat. " };
        let figures = match ware.kind {
            Kind::Weapon(weapon) => weapon.detail(),
            Kind::Armour(armour) => armour.detail(),
            Kind::Goods => String::new(),
        };
        ware.source.flag(format_args!("DC {}, {cost}. {warning}{figures}", ware.dc))
    }
}
