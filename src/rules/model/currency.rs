//! Money in a game's coins.

use itertools::join;
use serde::Deserialize;

use crate::limits;
use crate::refusal::{Refusal, refusal, refuse};

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Coin {
    pub one: String,
    pub many: String,
    /// In the smallest coin.
    pub worth: i64,
}

/// Coins from the largest, in which bare amounts are read, down to one worth 1.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(try_from = "Vec<Coin>")]
pub struct Currency(Vec<Coin>);

impl TryFrom<Vec<Coin>> for Currency {
    type Error = &'static str;

    fn try_from(coins: Vec<Coin>) -> Result<Self, Self::Error> {
        let ordered = coins.is_sorted_by(|larger, smaller| larger.worth > smaller.worth);
        let whole = coins.last().is_some_and(|smallest| smallest.worth == 1);
        (ordered && whole).then_some(Self(coins)).ok_or("list the coins from the largest down to one worth 1")
    }
}

impl Currency {
    pub(super) fn of_one(coin: Coin) -> Self {
        Self(vec![coin])
    }

    /// The worth of the largest coin.
    pub fn unit(&self) -> i64 {
        self.0.first().map_or(1, |coin| coin.worth)
    }

    /// `61 sestertii 5 denarii`.
    pub fn show(&self, amount: i64) -> String {
        let mut left = amount.unsigned_abs();
        let counts = self.0.iter().enumerate().filter_map(|(index, coin)| {
            let worth = coin.worth.unsigned_abs();
            let count = left / worth;
            left %= worth;
            let name = if count == 1 { &coin.one } else { &coin.many };
            (count > 0 || (amount == 0 && index == 0)).then(|| format!("{count} {name}"))
        });
        format!("{}{}", if amount < 0 { "-" } else { "" }, join(counts, " "))
    }

    /// Reads `12`, `12.50`, `-3`, `12s 50d` or `1,200 sestertii and 5 denarii`.
    pub fn read(&self, typed: &str) -> Result<i64, Refusal> {
        let typed = typed.trim().to_lowercase();
        let unsigned = typed.trim_start_matches(['-', '−', '–']);
        let mut rest = unsigned.trim_start_matches('+').trim_start();
        let numeric = |c: char| c.is_ascii_digit() || matches!(c, '.' | ',');
        let mut total = 0_i64;
        let mut first = true;
        while first || !rest.is_empty() {
            let (number, after) = rest.split_at(rest.find(|c| !numeric(c)).unwrap_or(rest.len()));
            let (word, after) =
                after.split_at(after.find(|c: char| c.is_ascii_digit()).unwrap_or(after.len()));
            let word = word.trim().trim_end_matches(" and").trim_end_matches([',', '.']);
            // A second bare number could be either coin, or the rest of "1 200".
            let named = !word.is_empty() || (first && after.is_empty());
            let coin = self.coin(word).filter(|_| named).ok_or_else(|| self.unreadable())?;
            total = total.saturating_add(self.worth_of(number, coin)?);
            (rest, first) = (after, false);
        }
        if total > limits::AMOUNT {
            refuse!("One entry can be at most {}.", self.show(limits::AMOUNT));
        }
        Ok(if unsigned.len() < typed.len() { -total } else { total })
    }

    fn coin(&self, word: &str) -> Option<&Coin> {
        let named = |name: &String| name.to_lowercase().starts_with(word);
        self.0.iter().find(|coin| named(&coin.one) || named(&coin.many))
    }

    fn worth_of(&self, number: &str, coin: &Coin) -> Result<i64, Refusal> {
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        if whole.split(',').skip(1).any(|group| group.len() != 3) {
            refuse!("A comma in {number} is unclear. Write decimals with a point, such as 12.50.");
        }
        let digits = format!("{}{fraction}", whole.replace(',', ""));
        let scaled = digits.parse::<i64>().map_err(|_| self.unreadable())?.saturating_mul(coin.worth);
        let scale = u32::try_from(fraction.len()).ok().and_then(|places| 10_i64.checked_pow(places));
        // Three places read as thousands in much of the world.
        let exact = scale.filter(|scale| scaled % scale == 0 && fraction.len() != 3);
        exact.map(|scale| scaled / scale).ok_or_else(|| refusal!("{number} is not a whole number of coins."))
    }

    fn unreadable(&self) -> Refusal {
        let example = self.0.iter().map(|coin| coin.worth).sum::<i64>().saturating_mul(5);
        refusal!("That isn't an amount of money. Write a number, or coins such as {}.", self.show(example))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn imperial() -> Currency {
        let coin = |one: &str, many: &str, worth| Coin { one: one.into(), many: many.into(), worth };
        Currency(vec![coin("sestertius", "sestertii", 100), coin("denarius", "denarii", 1)])
    }

    #[test]
    fn money_reads_as_people_type_it() {
        for (typed, amount) in [
            ("12", 1200),
            ("12.5", 1250),
            ("+.05", 5),
            ("-3", -300),
            ("12s 50d", 1250),
            ("1,200 Sestertii and 1 denarius", 120_001),
            ("2 sestertii, 5 denarii", 205),
            ("40d", 40),
        ] {
            assert_eq!(imperial().read(typed), Ok(amount), "{typed}");
        }
    }

    #[test]
    fn unclear_money_is_refused() {
        for typed in ["", "s", "12,5", "1.200", "1 200", "0.5d", "3 gold", "1.2.3", "99999999999", "12s 5"] {
            assert!(imperial().read(typed).is_err(), "{typed}");
        }
    }

    #[test]
    fn money_shows_in_its_coins() {
        let shown = [0, 1, 100, -6105].map(|amount| imperial().show(amount));
        assert_eq!(shown, ["0 sestertii", "1 denarius", "1 sestertius", "-61 sestertii 5 denarii"]);
    }
}
