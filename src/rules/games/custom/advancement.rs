//! What `/advance` offers: levels, raises, abilities, the file's own advances, and whatever a GM agrees to.

use itertools::join;

use super::growth::Growth;
use super::index::{ABILITIES, Kind, LEVEL, Sale, Target};
use super::properties::spelt;
use super::rules::{Advance, Improvement, SCORE, Stage};
use super::scope::{Scope, amounts};
use super::sheet::CustomSheet;
use super::values;
use crate::dice::Formula;
use crate::limits;
use crate::refusal::{refusal, refuse};
use crate::rules::describe::in_words;
use crate::rules::file::Named;
use crate::rules::procedure::{Ask, Step, TextBox, Transcript};
use crate::rules::{FATE, Offer, OwnerBalances, Posting, Sheet, SheetChange, TrackId};
use crate::text::{self, Key};

const RAISE: &str = "raise ";
const LEARN: &str = "learn ";
const TAKE: &str = "take ";
const NEXT_LEVEL: &str = "level";
const REQUEST: &str = "request";

/// The terms of a sale as they stand for one character.
struct Quote {
    price: Option<i64>,
    postings: Vec<Posting>,
    /// What it does to tracks, in words.
    moves: Vec<String>,
    blocked: Option<String>,
}

impl Quote {
    /// `None` if a formula can't be worked out for this sheet.
    fn new(open: &CustomSheet, sale: &Sale, scope: Scope, reason: &str) -> Option<Self> {
        let price = sale.price.as_ref().map(|price| scope.number(price)).transpose().ok()?;
        let unmet = sale.needs.iter().find(|needs| !scope.meets(Some(needs)));
        let blocked = unmet.map(|needs| format!("needs {}", in_words(needs)));
        let mut quote =
            Self { price: price.map(|price| price.max(0)), postings: Vec::new(), moves: Vec::new(), blocked };
        for (name, amount) in amounts(&sale.costs, |cost| scope.number(cost)).ok()? {
            let reading = open
                .rules
                .tracks
                .get(&name)
                .filter(|_| name != FATE)
                .map(|track| track.read(open, open.tracks));
            let (id, held) = reading
                .as_ref()
                .map_or((TrackId::Fate, open.tracks.of(TrackId::Fate)), |one| (one.counter.id, one.value));
            if held + amount < 0 {
                quote.blocked.get_or_insert_with(|| format!("needs {name} {}", -amount));
            }
            quote.postings.push(Posting::new(id, reading.map_or(amount, |one| one.clamp(amount)), reason));
            quote.moves.push(format!("{name} {amount:+}"));
        }
        Some(quote)
    }

    fn offer(self, offer: Offer, open: &CustomSheet, balances: &OwnerBalances) -> Offer {
        let offer = offer.blocked_by(self.blocked);
        match self.price {
            Some(price) => offer.costing(price, balances, &open.rules.terms),
            None => offer,
        }
    }

    /// Has the price confirmed, and returns the change that pays it.
    fn accept(
        self,
        t: &mut Transcript,
        open: &CustomSheet,
        what: &str,
        balances: &OwnerBalances,
    ) -> Step<SheetChange> {
        if let Some(reason) = self.blocked {
            refuse!("{what} is out of reach: {reason}.");
        }
        let payment = self.price.map(|price| t.pay(price, what, balances, &open.rules.terms)).transpose()?;
        if !self.moves.is_empty() {
            t.note("Tracks", self.moves.join(", "));
        }
        // What is free leaves no entry in the ledger.
        let postings =
            payment.into_iter().chain(self.postings).filter(|posting| posting.amount != 0).collect();
        Ok(SheetChange { postings, ..SheetChange::default() })
    }
}

fn raise_quote(open: &CustomSheet, place: usize) -> Option<Quote> {
    let stat = open.stat(place);
    let rating = open.rating(place).filter(|_| stat.sale.price.is_some() || !stat.sale.costs.is_empty())?;
    let reason = format!("Raise {}", stat.name);
    let quote = open.about(Target::Stat(place), |scope| Quote::new(open, &stat.sale, scope, &reason))?;
    let most = open.most(place);
    let bar = (rating >= most).then(|| format!("{most} is the most")).or_else(|| {
        let peers =
            open.rules.index.stats.values().enumerate().filter(|(_, other)| other.group == stat.group);
        let at = |wanted| peers.clone().filter(|&(other, _)| open.rating(other) == Some(wanted)).count();
        (stat.columns && rating > 0 && at(rating) < at(rating + 1) + 2)
            .then(|| format!("needs another at {rating} first"))
    });
    // Free raises would have no end, so a price of nothing takes a stat off the list.
    (quote.price > Some(0) || !quote.postings.is_empty())
        .then(|| Quote { blocked: bar.or(quote.blocked), ..quote })
}

fn ability_quote(open: &CustomSheet, place: usize) -> Option<Quote> {
    let target = Target::Ability(place);
    let ability = open.rules.abilities.get_exactly(open.rules.index.name(target))?;
    let sale = open.rules.sale(&ability);
    let is_for_sale =
        (sale.price.is_some() || !sale.costs.is_empty()) && !ability.automatic && open.has_room_for(ability);
    is_for_sale.then(|| open.about(target, |scope| Quote::new(open, &sale, scope, ability.name)))?
}

fn advance_quote(open: &CustomSheet, advance: Named<Advance>) -> Option<Quote> {
    let quote = Quote::new(open, &Sale::from(advance.entry), open.scope(), advance.name)?;
    let unmarked = (advance.improves.is_some() && open.sheet.marks.is_empty())
        .then(|| "needs an experience check".into());
    Some(Quote { blocked: quote.blocked.or(unmarked), ..quote })
}

/// The next level, and why it is out of reach if it is.
fn next_level(open: &CustomSheet, balances: &OwnerBalances) -> Option<(usize, Option<String>)> {
    let level = open.level()?;
    let short = open.rules.levels.xp.get(level.checked_sub(1)?)? - balances.xp;
    Some((level + 1, (short > 0).then(|| format!("needs {short} more {}", open.rules.terms.xp))))
}

pub fn offers(open: &CustomSheet, balances: &OwnerBalances) -> Vec<Offer> {
    let rules = open.rules;
    let level = next_level(open, balances)
        .map(|(level, short)| Offer::new("Levels", NEXT_LEVEL, format!("{LEVEL} {level}")).blocked_by(short));
    let own = rules.advances.iter().filter_map(|advance| {
        let offer = Offer::new("Advances", format!("{TAKE}{}", advance.name), advance.name);
        Some(advance_quote(open, advance)?.offer(offer, open, balances))
    });
    let raises = rules.index.stats.values().enumerate().filter_map(|(place, stat)| {
        let (quote, name) = (raise_quote(open, place)?, &stat.name);
        let step = stat.step.as_ref().map_or_else(|| "1".into(), Formula::to_string);
        let rank = if stat.formula.is_some() { ", rank" } else { "" };
        let title = format!("{name}{rank} {} + {step}", open.rating(place)?);
        Some(quote.offer(Offer::new(stat.group.clone(), format!("{RAISE}{name}"), title), open, balances))
    });
    let abilities = rules.abilities.iter().enumerate().filter_map(|(place, ability)| {
        let (quote, name) = (ability_quote(open, place)?, ability.name);
        let title = if open.sheet.times(name) > 0 { format!("{name}, again") } else { name.into() };
        let group = ability.group.clone().unwrap_or_else(|| ABILITIES.into());
        Some(quote.offer(Offer::new(group, format!("{LEARN}{name}"), title), open, balances))
    });
    let request =
        rules.advancement.requests.then(|| Offer::new("Anything else", REQUEST, "A request to the GM"));
    level.into_iter().chain(own).chain(raises).chain(abilities).chain(request).collect()
}

pub fn take(
    open: &mut CustomSheet,
    t: &mut Transcript,
    offer: &str,
    balances: &OwnerBalances,
) -> Step<SheetChange> {
    let (rules, gone) = (open.rules, || refusal!("That is no longer on offer."));
    let mut growth = Growth::new(open, Stage::Advances);
    let change = if let Some(name) = offer.strip_prefix(RAISE) {
        let place = rules.index.place(name).ok_or_else(gone)?;
        let (quote, stat) = (raise_quote(growth.open, place).ok_or_else(gone)?, growth.open.stat(place));
        let paid = quote.accept(t, growth.open, &format!("Raise {}", stat.name), balances)?;
        let gain =
            stat.step.as_ref().map_or(Ok(1), |step| growth.roll(t, "step".into(), &stat.name, step))?;
        SheetChange { summary: growth.improve(place, gain), ..paid }
    } else if let Some(name) = offer.strip_prefix(LEARN) {
        let place = rules.index.abilities.get_index_of(name).ok_or_else(gone)?;
        let paid =
            ability_quote(growth.open, place).ok_or_else(gone)?.accept(t, growth.open, name, balances)?;
        growth.learn(t, name)?;
        SheetChange { summary: format!("Gains {name}"), ..paid }
    } else if let Some(advance) = offer.strip_prefix(TAKE).and_then(|name| rules.advances.get(name)) {
        let paid = advance_quote(growth.open, advance).ok_or_else(gone)?.accept(
            t,
            growth.open,
            advance.name,
            balances,
        )?;
        growth.advance(t, advance)?;
        SheetChange { summary: advance.name.into(), ..paid }
    } else if let (NEXT_LEVEL, Some((level, None))) = (offer, next_level(growth.open, balances)) {
        growth.raise(rules.index.place(LEVEL).ok_or_else(gone)?, 1);
        growth.take_named(t, &rules.levels.choices)?;
        growth.add(t, &format!("{LEVEL} {level}"), &rules.levels.add)?;
        SheetChange::new(format!("Reaches level {level}"))
    } else if offer == REQUEST && rules.advancement.requests {
        growth.request(t, balances)?
    } else {
        return Err(gone().into());
    };
    growth.catch_up(t)?;
    Ok(SheetChange { gear: growth.gear, ..change })
}

impl<'r> Growth<'_, 'r> {
    /// Raises a stat, and returns `Climb 40 → 45`.
    fn improve(&mut self, place: usize, gain: i64) -> String {
        let before = self.open.score(place).unwrap_or(0);
        self.raise(place, gain.max(0));
        format!("{} {before} → {}", self.open.stat(place).name, self.open.score(place).unwrap_or(0))
    }

    fn take_named(&mut self, t: &mut Transcript, choices: &[String]) -> Step<()> {
        let rules = self.rules;
        choices.iter().filter_map(|name| rules.choices.get(name)).try_for_each(|choice| self.take(t, choice))
    }

    fn advance(&mut self, t: &mut Transcript, advance: Named<'r, Advance>) -> Step<()> {
        if advance.approved {
            let request = [advance.name, &advance.text].into_iter().filter(|words| !words.is_empty());
            t.gm_approves("approval", &join(request, ". "))?;
        }
        self.take_named(t, &advance.choices)?;
        advance.abilities.iter().try_for_each(|name| self.learn(t, name))?;
        self.add(t, advance.name, &advance.add)?;
        self.carry(&advance.gear);
        advance.entry.improves.as_ref().map_or(Ok(()), |rule| self.roll_for_marks(t, rule))
    }

    fn roll_for_marks(&mut self, t: &mut Transcript, rule: &Improvement) -> Step<()> {
        for name in std::mem::take(&mut self.open.change().marks) {
            let place =
                self.rules.index.place(&name).filter(|&place| self.open.stat(place).kind != Kind::Derived);
            let Some((place, score)) = place.and_then(|place| Some((place, self.open.score(place)?))) else {
                continue;
            };
            let numbers = [(SCORE, score)];
            let above = rule
                .above
                .as_ref()
                .map_or(Ok(score), |above| self.open.scope().with(&numbers).number(above))?;
            if self.roll(t, "improvement".into(), &name, &rule.roll)? > above {
                t.remark(format!("above {above}"));
                let gain = self.roll(t, "gain".into(), &name, &rule.by)?;
                let change = self.improve(place, gain);
                t.remark(change);
            } else {
                t.remark(format!("not above {above}"));
            }
        }
        Ok(())
    }

    fn request(&mut self, t: &mut Transcript, balances: &OwnerBalances) -> Step<SheetChange> {
        let (open, terms) = (&*self.open, &self.rules.terms);
        let inputs = [
            TextBox::line("What do you want?", "Riding lessons"),
            TextBox::line(format!("Price in {}", terms.xp), balances.xp.clamp(0, 50).to_string()),
            TextBox::line("New values, if any change", values::EXAMPLE),
        ];
        let help = "If the GM agrees, the price is paid and the values are set. If no value changes, what you \
                    asked for is added to your abilities.";
        let spare = balances.xp - Sheet::xp_in_use(open);
        let (wish, price, changed) =
            t.write(&Ask::new(REQUEST, "Ask the GM").help(help), inputs, |[wish, price, typed]| {
                let (wish, price) = (spelt(wish, &open.rules.abilities), terms.read(TrackId::Xp, price)?);
                let (key, mut changed) = (Key::of(&wish), open.sheet.values.clone());
                if !(1..=limits::NAME).contains(&wish.chars().count()) {
                    refuse!("Say what you want in 1 to {} characters.", limits::NAME);
                }
                if typed.is_empty() && open.sheet.abilities.iter().any(|held| Key::of(held) == key) {
                    refuse!("The character has {wish} already.");
                }
                if price > spare.max(0) {
                    refuse!("That is more {} than the character has.", terms.xp);
                }
                values::amend(&mut changed, typed).map(|()| (wish, price, changed))
            })?;
        let moves = open.sheet.values.changes_to(&changed);
        let what = if moves.is_empty() { wish.clone() } else { format!("{wish} ({moves})") };
        t.gm_approves("approval", &format!("{what}, for {}.", terms.amount(TrackId::Xp, price)))?;
        self.open.set_values(&changed)?;
        if moves.is_empty() {
            self.learn(t, &wish)?;
        }
        let change = SheetChange::new(if moves.is_empty() {
            format!("Gains {}", text::one_line(&wish))
        } else {
            what
        });
        Ok(if price == 0 { change } else { change.with(Posting::new(TrackId::Xp, -price, wish)) })
    }
}
