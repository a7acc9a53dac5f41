//! The accounts that rules can see, and each game's words for them. The secret pool is not among them.

use itertools::join;
use serde::{Deserialize, Serialize};

use crate::refusal::{Refusal, refusal, refuse};
use crate::rules::reading;
use crate::{limits, text};

/// An account that a character's owner may read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Account {
    Xp,
    /// Counted in the smallest coin.
    Money,
    /// Open fate points.
    Fate,
}

/// Where a campaign's starting fate points go.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::Display,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum FateMode {
    #[default]
    Open,
    Secret,
    None,
}

/// A character's balances as its owner knows them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct OwnerBalances {
    pub xp: i64,
    pub money: i64,
    pub fate: i64,
    /// How many awards of XP stand, for rules that allow one try after each.
    pub awards: i64,
}

impl OwnerBalances {
    pub fn balance(&self, account: Account) -> i64 {
        match account {
            Account::Xp => self.xp,
            Account::Money => self.money,
            Account::Fate => self.fate,
        }
    }

    /// The entries that start a ledger with these balances.
    pub fn opening(&self, reason: &str) -> Vec<Posting> {
        let accounts = [Account::Xp, Account::Money, Account::Fate].into_iter();
        let postings = accounts.map(|account| Posting::new(account, self.balance(account), reason));
        postings.filter(|posting| posting.amount > 0).collect()
    }
}

/// A ledger entry that the rules call for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Posting {
    pub account: Account,
    pub amount: i64,
    pub reason: String,
}

impl Posting {
    pub fn new(account: Account, amount: i64, reason: impl Into<String>) -> Self {
        Self { account, amount, reason: reason.into() }
    }
}

/// A game's words for its accounts: the `[terms]` of its rules file.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Terms {
    /// As it follows a number other than 1.
    pub xp: String,
    xp_singular: Option<String>,
    /// One open point, in the singular.
    pub fate: String,
    fate_plural: Option<String>,
    pub coins: Currency,
    /// The unit that gear is weighed in.
    pub weight: String,
}

impl Default for Terms {
    fn default() -> Self {
        let coin = Coin { one: "coin".into(), many: "coins".into(), worth: 1 };
        Self {
            xp: "XP".into(),
            xp_singular: None,
            fate: "fate point".into(),
            fate_plural: None,
            coins: Currency(vec![coin]),
            weight: "kg".into(),
        }
    }
}

impl Terms {
    /// `fate points`, `Bennies`: the file's own word, or else the regular English plural.
    pub fn fate_plural(&self) -> String {
        self.fate_plural.clone().unwrap_or_else(|| {
            let one = &self.fate;
            match one.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u'])) {
                Some(stem) => format!("{stem}ies"),
                None if ["s", "x", "z", "ch", "sh"].iter().any(|end| one.ends_with(end)) => {
                    format!("{one}es")
                }
                None => format!("{one}s"),
            }
        })
    }

    /// The plural as a label or a heading: `Fate points`.
    pub fn fate_label(&self) -> String {
        text::capitalised(&self.fate_plural())
    }

    /// `100 XP`, `61 sestertii`, `2 fate points`.
    pub fn amount(&self, account: Account, amount: i64) -> String {
        let one = amount.unsigned_abs() == 1;
        match account {
            Account::Xp => {
                format!("{amount} {}", self.xp_singular.as_ref().filter(|_| one).unwrap_or(&self.xp))
            }
            Account::Money => self.coins.show(amount),
            Account::Fate if one => format!("{amount} {}", self.fate),
            Account::Fate => format!("{amount} {}", self.fate_plural()),
        }
    }

    /// Reads a balance, such as `1,500`, `150 XP` or `12 crowns`. An empty box is 0.
    pub fn read(&self, account: Account, typed: &str) -> Result<i64, Refusal> {
        match (account, typed.trim().to_lowercase()) {
            (_, typed) if typed.is_empty() => Ok(0),
            (Account::Xp, typed) => {
                let mut words = [&self.xp].into_iter().chain(&self.xp_singular);
                let digits =
                    words.find_map(|word| typed.strip_suffix(&word.to_lowercase())).unwrap_or(&typed);
                reading::number(&format!("The {}", self.xp), digits, 0..=limits::AMOUNT)
            }
            (Account::Fate, typed) => {
                reading::number(&format!("The number of {}", self.fate_plural()), &typed, 0..=limits::FIGURE)
            }
            (Account::Money, typed) => match self.coins.read(&typed)? {
                ..0 => refuse!("A debt can't be entered. Write 0, and note it in the background."),
                money => Ok(money),
            },
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Coin {
    pub one: String,
    pub many: String,
    /// In the smallest coin.
    pub worth: i64,
}

/// Coins from the largest, in which bare amounts are read, down to one worth 1.
#[derive(Clone, Debug, Deserialize)]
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
    fn a_term_has_its_regular_plural_unless_the_file_gives_one() {
        for (file, account, one, three) in [
            ("fate = 'Benny'", Account::Fate, "1 Benny", "3 Bennies"),
            ("fate = 'ploy'", Account::Fate, "1 ploy", "3 ploys"),
            ("fate = 'wish'", Account::Fate, "1 wish", "3 wishes"),
            (
                "fate = 'twist of fate'\nfate_plural = 'twists of fate'",
                Account::Fate,
                "1 twist of fate",
                "3 twists of fate",
            ),
            ("xp = 'marks'\nxp_singular = 'mark'", Account::Xp, "1 mark", "3 marks"),
        ] {
            let terms: Terms = toml::from_str(file).unwrap();
            assert_eq!([1, 3].map(|amount| terms.amount(account, amount)), [one, three]);
        }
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
