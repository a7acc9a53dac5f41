//! Choosing from a list.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use itertools::join;

use super::question::Fallback;
use super::steps::Value;
use super::transcript::Response;
use super::{Ask, PickOption, Seat, Shape, Step, StepAnswer, Stop, Token, Transcript};
use crate::dice::Dice;
use crate::refusal::{refusal, refuse};
use crate::rules::search::Search;
use crate::rules::{OwnerBalances, Posting, Terms, TrackId};
use crate::{limits, text};

/// The answer that ends a procedure with nothing spent.
pub const NOT_NOW: &str = "Not now";

/// Something that can be picked. The names in one list must differ.
pub trait Choice {
    fn name(&self) -> &str;

    /// Worked out only when the question is shown.
    fn detail(&self) -> String {
        String::new()
    }

    /// Whether the dice may pick it. Whatever needs a GM or typing should say no.
    fn at_random(&self) -> bool {
        true
    }
}

impl Choice for &str {
    fn name(&self) -> &str {
        self
    }
}

impl Choice for String {
    fn name(&self) -> &str {
        self
    }
}

/// Any value, offered under a name.
#[derive(Clone, Debug)]
pub struct Offered<'a, T> {
    pub value: T,
    name: Cow<'a, str>,
    detail: Cow<'a, str>,
    at_random: bool,
}

impl<'a, T> Offered<'a, T> {
    pub fn new(value: T, name: impl Into<Cow<'a, str>>) -> Self {
        Self { value, name: name.into(), detail: "".into(), at_random: true }
    }

    pub fn explained(self, detail: impl Into<Cow<'a, str>>) -> Self {
        Self { detail: detail.into(), ..self }
    }

    pub fn never_at_random(self) -> Self {
        Self { at_random: false, ..self }
    }
}

impl<T> Choice for Offered<'_, T> {
    fn name(&self) -> &str {
        &self.name
    }

    fn detail(&self) -> String {
        self.detail.to_string()
    }

    fn at_random(&self) -> bool {
        self.at_random
    }
}

/// An option in a long list, whose detail is worked out only when the question is shown.
pub struct LazyChoice<'a, T> {
    pub value: T,
    pub name: &'a str,
    pub detail: &'a dyn Fn(&T) -> String,
}

impl<T> Choice for LazyChoice<'_, T> {
    fn name(&self) -> &str {
        self.name
    }

    fn detail(&self) -> String {
        (self.detail)(&self.value)
    }
}

/// One of `items` at random. A list of one draws no die.
pub fn any_of<'a, T>(dice: &mut dyn Dice, items: &'a [T]) -> Option<&'a T> {
    match u32::try_from(items.len()).ok()? {
        0 | 1 => items.first(),
        sides => items.get(usize::try_from(dice.roll(sides)).ok()?.checked_sub(1)?),
    }
}

impl Transcript<'_> {
    /// Picks one. A list of one is taken without asking.
    pub fn choose<T: Choice>(&mut self, ask: &Ask, options: impl IntoIterator<Item = T>) -> Step<T> {
        let chosen = self.choose_many(ask, options, 1..=1)?.pop();
        Ok(chosen.ok_or_else(|| refusal!("These rules leave nothing to choose for {}.", ask.title))?)
    }

    /// Picks `count` different ones, or all that there are.
    pub fn choose_many<T: Choice>(
        &mut self,
        ask: &Ask,
        options: impl IntoIterator<Item = T>,
        count: RangeInclusive<usize>,
    ) -> Step<Vec<T>> {
        self.choose_compatible(ask, options, count, &|_, _| false)
    }

    /// Like [`Transcript::choose_many`], never taking two that `clash`.
    pub fn choose_compatible<T: Choice>(
        &mut self,
        ask: &Ask,
        options: impl IntoIterator<Item = T>,
        count: RangeInclusive<usize>,
        clash: &dyn Fn(&T, &T) -> bool,
    ) -> Step<Vec<T>> {
        let options: Vec<_> = options.into_iter().collect();
        let listed = options.iter().zip(0..).map(|(choice, place)| Listed { choice, place }).collect();
        let places =
            self.pick_places(ask, listed, count, &|one, other| clash(&options[one], &options[other]))?;
        let mut options: Vec<_> = options.into_iter().map(Some).collect();
        Ok(places.into_iter().filter_map(|place| options[place].take()).collect())
    }

    /// The work of choosing, which is compiled once and not for each type of option.
    fn pick_places(
        &mut self,
        ask: &Ask,
        mut options: Vec<Listed>,
        count: RangeInclusive<usize>,
        clash: &dyn Fn(usize, usize) -> bool,
    ) -> Step<Vec<usize>> {
        let mut chosen = Vec::new();
        while chosen.len() < *count.end() && !options.is_empty() {
            let (most, may_stop) = (count.end() - chosen.len(), chosen.len() >= *count.start());
            let picks = self.round(ask, &Round { options: &options, most, may_stop, clash })?;
            if picks.is_empty() {
                break;
            }
            for name in picks {
                let Some(index) = options.iter().position(|option| option.name() == name) else { continue };
                let pick = options.remove(index);
                options.retain(|option| !clash(pick.place, option.place));
                chosen.push(pick);
            }
        }
        if ask.logged && !chosen.is_empty() {
            self.note(&*ask.title, join(chosen.iter().map(Listed::name), ", "));
        }
        Ok(chosen.into_iter().map(|pick| pick.place).collect())
    }

    /// Asks a GM. `request` says in full what they are agreeing to.
    pub fn gm_agrees(&mut self, key: impl Into<Cow<'static, str>>, request: &str) -> Step<bool> {
        let ask = Ask::new(key, "GM's decision").help(request).for_gm().suggest("Approve").unlogged();
        Ok(self.choose(&ask, ["Approve", "Decline"])? == "Approve")
    }

    /// Asks a GM, and ends the procedure if they say no.
    pub fn gm_approves(&mut self, key: impl Into<Cow<'static, str>>, request: &str) -> Step<()> {
        if self.gm_agrees(key, request)? { Ok(()) } else { Err(Stop::Declined(Seat::Gm)) }
    }

    /// Has the player confirm a price in XP, and returns the entry that pays it.
    pub fn pay(&mut self, price: i64, what: &str, balances: &OwnerBalances, terms: &Terms) -> Step<Posting> {
        let (cost, held) = (terms.amount(TrackId::Xp, price), terms.amount(TrackId::Xp, balances.xp));
        if balances.xp < price {
            refuse!("{what} costs {cost}, and the character has {held}.");
        }
        let ask = Ask::new("pay", what).help(format!("This costs {cost} of the character's {held}."));
        match self.choose(&ask.suggest("Buy").unlogged(), ["Buy", NOT_NOW])? {
            "Buy" => Ok(Posting::new(TrackId::Xp, -price, what)),
            _ => Err(Stop::Declined(Seat::Player)),
        }
    }

    /// The names that one answer picks.
    fn round(&mut self, ask: &Ask, round: &Round) -> Step<Vec<String>> {
        if let Some(wish) =
            self.wished(round.options, Listed::name).and_then(|index| round.options.get(index))
        {
            return Ok(vec![wish.name().into()]);
        }
        if let ([only], false) = (round.options, round.may_stop) {
            return Ok(vec![only.name().into()]);
        }
        let (place, saved) = self.recall(&ask.key)?;
        if let Some(Value::Picked(names)) = saved
            && round.allows(&names)
        {
            return Ok(names);
        }
        let picks = match self.response(ask)? {
            Response::Automatic => round.by_default(&ask.default, false, self.dice),
            Response::Given(StepAnswer::Suggested) => round.by_default(&ask.default, true, self.dice),
            Response::Given(StepAnswer::Done) if round.may_stop => Vec::new(),
            Response::Given(StepAnswer::Pick(tokens)) if !tokens.is_empty() => {
                let find =
                    |token: &Token| round.options.iter().find(|option| Token::of(option.name()) == *token);
                let picks: Option<_> = tokens.iter().map(find).collect();
                picks.ok_or_else(|| refusal!("That is no longer on offer. Pick another."))?
            }
            Response::Given(StepAnswer::Typed(typed)) => round.search(ask, &typed.join(","))?,
            Response::Given(_) | Response::Awaited => return Err(round.wait(ask, None, round.options)),
        };
        if let Some(problem) = round.problem(&picks) {
            return Err(round.wait(ask, Some(problem), round.options));
        }
        let names: Vec<String> = picks.into_iter().map(|pick| pick.name().into()).collect();
        self.record(place, ask.key.clone(), Value::Picked(names.clone()));
        Ok(names)
    }
}

/// An option of any type, with its place in the list that was given.
struct Listed<'a> {
    choice: &'a dyn Choice,
    place: usize,
}

impl Listed<'_> {
    fn name(&self) -> &str {
        self.choice.name()
    }
}

/// What is left to pick from.
struct Round<'a> {
    options: &'a [Listed<'a>],
    most: usize,
    may_stop: bool,
    /// Whether the options in these two places can't both be taken.
    clash: &'a dyn Fn(usize, usize) -> bool,
}

impl<'a> Round<'a> {
    fn named(&self, name: &str) -> Option<&'a Listed<'a>> {
        self.options.iter().find(|option| option.name() == name)
    }

    fn allows(&self, names: &[String]) -> bool {
        let picks: Option<Vec<_>> = names.iter().map(|name| self.named(name)).collect();
        picks.is_some_and(|picks| (self.may_stop || !picks.is_empty()) && self.problem(&picks).is_none())
    }

    fn too_many(&self, count: usize) -> Option<String> {
        (count > self.most).then(|| format!("That is {count}, and you can pick {}.", self.most))
    }

    fn problem(&self, picks: &[&Listed]) -> Option<String> {
        if let problem @ Some(_) = self.too_many(picks.len()) {
            return problem;
        }
        picks.iter().enumerate().find_map(|(index, one)| {
            let other = picks
                .iter()
                .take(index)
                .find(|other| other.name() == one.name() || (self.clash)(other.place, one.place))?;
            Some(format!("{} and {} can't both be taken.", other.name(), one.name()))
        })
    }

    fn by_default(&self, default: &Fallback, pressed: bool, dice: &mut dyn Dice) -> Vec<&'a Listed<'a>> {
        let named = match default {
            Fallback::Nothing if self.may_stop => return Vec::new(),
            Fallback::Always(name) => self.named(name),
            Fallback::Preferred(name) if pressed => self.named(name),
            _ => None,
        };
        if let Some(option) = named {
            return vec![option];
        }
        let mut pool: Vec<_> = self.options.iter().filter(|option| option.choice.at_random()).collect();
        if pool.is_empty() && !self.may_stop {
            pool.extend(self.options);
        }
        let mut picks = Vec::new();
        while picks.len() < self.most
            && let Some(&pick) = any_of(dice, &pool)
        {
            pool.retain(|&option| option.place != pick.place && !(self.clash)(pick.place, option.place));
            picks.push(pick);
        }
        picks
    }

    /// The options that were typed. Words that fit several narrow the list down instead.
    fn search(&self, ask: &Ask, typed: &str) -> Step<Vec<&'a Listed<'a>>> {
        let search = Search::new(self.options.iter().map(|option| (option.name(), option)));
        if let Some(option) = search.exact(typed) {
            return Ok(vec![option]);
        }
        let find = |words: &str| {
            let found = search.find(words);
            let words = text::shorten(words, limits::NAME);
            match found[..] {
                [only] => Ok(only),
                [] => {
                    let hint = search.hint(&words);
                    Err(self.wait(
                        ask,
                        Some(format!("Nothing here is called \"{words}\".{hint}")),
                        self.options,
                    ))
                }
                _ => Err(self.wait(ask, Some(format!("{} fit \"{words}\". Which one?", found.len())), found)),
            }
        };
        if let Some(problem) = self.too_many(text::items(typed).count()) {
            return Err(self.wait(ask, Some(problem), self.options));
        }
        let picks = text::items(typed).map(find).collect::<Step<Vec<_>>>()?;
        if picks.is_empty() { Err(self.wait(ask, None, self.options)) } else { Ok(picks) }
    }

    fn wait(
        &self,
        ask: &Ask,
        problem: Option<String>,
        shown: impl IntoIterator<Item = &'a Listed<'a>>,
    ) -> Stop {
        let listed =
            |option: &Listed| PickOption { name: option.name().into(), detail: option.choice.detail() };
        let suggested = match &ask.default {
            Fallback::Always(name) | Fallback::Preferred(name) => self.named(name).map(|_| name.to_string()),
            Fallback::Random | Fallback::Nothing => None,
        };
        let options = shown.into_iter().map(listed).collect();
        ask.wait(problem, Shape::Pick { options, most: self.most, may_stop: self.may_stop, suggested })
    }
}
