//! Rolls as each audience sees them, the history, luck and odds.

use super::action::{Action, Anywhere, AtTable};
use super::markdown::{ago, bold, mention, moment};
use super::paging::pager;
use super::{DirectMessage, Private, Public};
use crate::chat::{Attachment, Button, Card, Message};
use crate::dice::{GameOdds, Luck, Odds, Style, percent};
use crate::ids::MemberId;
use crate::limits::discord as most;
use crate::rules::Terms;
use crate::rules::procedure::Token;
use crate::store::access::{Gm, Viewer};
use crate::store::rolls::{Roll, Room, Visibility};
use crate::text::{self, Inline, Markdown, md};

/// What a result may take of a message, leaving room for a name and a line of small print.
pub const RESULT: usize = 1_700;
pub const HISTORY_PAGE: usize = 15;

/// A public roll outside any campaign, which is not stored. It can be rolled again if its dice fit in a button.
pub fn passing(member: MemberId, dice: &str, style: Style, result: Markdown) -> Public {
    let again = match style {
        Style::Fatekeeper => Anywhere::Roll(member, Visibility::Everyone, dice.into()),
        _ => Anywhere::Styled(member, style, dice.into()),
    };
    let button = Action::from(again).plain("Roll again");
    Public::text(result).buttons((text::width(&button.id) <= most::CUSTOM_ID).then_some(button))
}

/// The label of each button that can change a roll, and which of the rules' sequels it is.
pub(super) fn fate_labels(terms: &Terms, sequels: &[String]) -> Vec<(String, Option<Token>)> {
    if sequels.is_empty() {
        return vec![(format!("Spend 1 {}", terms.fate), None)];
    }
    sequels.iter().map(|name| (name.clone(), Some(Token::of(name)))).collect()
}

/// A stored roll.
#[derive(Clone, Copy)]
pub struct RollView<'a> {
    pub roll: &'a Roll,
}

impl RollView<'_> {
    fn roller(self) -> Markdown {
        self.roll.name.as_deref().map_or_else(|| mention(self.roll.member), bold)
    }

    /// `3`, or `3 here` in a room that numbers its own.
    fn number(self) -> Option<String> {
        let room = if self.roll.room == Room::Table { "" } else { " here" };
        self.roll.number.map(|number| format!("{number}{room}"))
    }

    fn headed(self, result: impl Inline) -> Markdown {
        md!("{}{}\n{}", self.roller(), self.number().map(|number| md!(" · roll {}", number)), result)
    }

    fn result(self) -> Markdown {
        self.headed(&self.roll.text)
    }

    /// The result without any NPC's figures.
    fn result_for_the_table(self) -> Markdown {
        self.roll.brief.as_ref().map_or_else(|| self.result(), |brief| self.headed(brief))
    }

    fn again(self) -> Option<Button> {
        let button = || Action::from(Anywhere::Again(self.roll.campaign, self.roll.id)).plain("Roll again");
        self.roll.recipe.is_repeatable().then(button)
    }

    fn fate(self, terms: Option<&Terms>) -> Vec<Button> {
        let Some((campaign, terms)) = self.roll.campaign.zip(terms).filter(|_| self.roll.takes_fate()) else {
            return Vec::new();
        };
        let button =
            |(label, sequel)| Action::Table(campaign, AtTable::Fate(self.roll.id, sequel)).plain(label);
        fate_labels(terms, self.roll.sequels()).into_iter().map(button).collect()
    }

    pub fn reveal_button(self) -> Button {
        Action::from(Anywhere::Reveal(self.roll.campaign, self.roll.id)).plain("Reveal")
    }

    /// `None` for a hidden roll.
    pub fn public(self, terms: Option<&Terms>) -> Option<Public> {
        let buttons = self.again().into_iter().chain(self.fate(terms));
        (self.roll.visibility == Visibility::Everyone)
            .then(|| Public::text(self.result_for_the_table()).buttons(buttons))
    }

    /// For a player whose roll the table sees on a GM's request.
    pub fn on_the_request(self) -> Private {
        Private::text(md!("{}\n-# The table sees it on the GM's request.", self.result_for_the_table()))
    }

    /// A hidden roll that a GM made in a player's place.
    pub fn for_its_player(self, campaign: &str) -> DirectMessage {
        let text =
            md!("{}\n-# A GM rolled for you in {}", self.result_for_the_table(), text::shorten(campaign, 40));
        DirectMessage::text(text)
    }

    /// What the roller is shown of a hidden roll.
    pub fn for_roller(self, is_gm: bool, terms: Option<&Terms>) -> Private {
        if !self.roll.is_seen_by(self.roll.member, is_gm) {
            return Private::text("Rolled blind. Only the GMs see the result.").buttons(self.again());
        }
        let readers = match self.roll.visibility {
            Visibility::Everyone | Visibility::Me => "you",
            Visibility::Gm | Visibility::Blind => "you and the GMs",
        };
        let text = md!("{}\n-# Only {} can see this.", self.result(), readers);
        Private::text(text)
            .buttons([self.reveal_button()].into_iter().chain(self.again()).chain(self.fate(terms)))
    }

    /// `None` for a roll that a member made only for themselves.
    pub fn for_gm(self, campaign: &str) -> Option<DirectMessage> {
        let kind = match self.roll.visibility {
            Visibility::Gm => "A roll for the GMs",
            Visibility::Blind => "A blind roll",
            Visibility::Everyone | Visibility::Me => return None,
        };
        let text = md!("{}\n-# {} in {}", self.result(), kind, text::shorten(campaign, 40));
        Some(DirectMessage::text(text).buttons([self.reveal_button()]))
    }

    /// `None` until it has been revealed. A player's count shows how many rolls this one could have been picked from.
    pub fn revealed(self, hidden_that_day: Option<u32>) -> Option<Public> {
        let count = hidden_that_day
            .map(|count| md!("; its roller made {} that day", text::plural(count, "hidden roll")));
        let text =
            md!("{}\n-# Revealed. Rolled {}{}.", self.result_for_the_table(), moment(self.roll.at), count);
        self.roll.revealed.then(|| Public::text(text))
    }

    fn history_line(self, gm: Option<Gm>) -> Markdown {
        let mark = self
            .number()
            .map_or_else(|| <&str>::from(self.roll.visibility).into(), |number| format!("#{number}"));
        let revealed = self.roll.revealed.then_some(" (revealed)");
        let summary = text::shorten(
            self.roll.brief.as_ref().filter(|_| gm.is_none()).unwrap_or(&self.roll.summary),
            60,
        );
        md!("{} {} {}{} · {}", Markdown::code(&mark), self.roller(), summary, revealed, ago(self.roll.at))
    }

    pub fn inbox_line(self, _: Gm) -> String {
        format!("{}: {}", self.roll.name.as_deref().unwrap_or("A member"), self.roll.summary)
    }
}

/// `rolls` holds one more than a page if another follows.
pub fn history(viewer: &Viewer, rolls: &[Roll], hidden: bool, page: usize) -> Private {
    let lines = Markdown::lines_of(
        rolls.iter().take(HISTORY_PAGE).map(|roll| RollView { roll }.history_line(viewer.gm())),
    );
    let title = if hidden { "Hidden rolls that you may see" } else { "Public rolls" };
    let card = Card::new(title, if rolls.is_empty() { "None yet.".into() } else { lines });
    let to = |hidden, page| Action::Table(viewer.campaign.id, AtTable::History(hidden, page));
    let other = to(!hidden, 0).plain(if hidden { "Show public rolls" } else { "Show hidden rolls" });
    Private::new(card)
        .buttons(pager(page, rolls.len() > HISTORY_PAGE, |page| to(hidden, page)).into_iter().chain([other]))
}

pub fn luck(member: MemberId, rolls: usize, luck: Luck) -> Public {
    let (who, score) = (mention(member), luck.score());
    if luck.dice == 0 {
        return Public::text(md!("{} has rolled no dice in public in this campaign yet.", who));
    }
    let way = if score < 0.0 { "low" } else { "high" };
    let verdict = match score.abs() {
        _ if luck.dice < 10 => "That is too few dice to say anything about luck.".into(),
        ..1.0 => format!(
            "They ran a touch {way}, as fair dice do: about two players in three land this near the middle."
        ),
        1.0..2.0 => {
            format!("They ran somewhat {way}. With fair dice about one player in three strays that far.")
        }
        2.0..3.0 => {
            format!("They ran clearly {way}. With fair dice about one player in twenty strays that far.")
        }
        _ => format!("They ran remarkably {way}. With fair dice about one player in 370 strays that far."),
    };
    let dice = if luck.dice == 1 { "1 die".into() } else { format!("{} dice", luck.dice) };
    let body = md!(
        "{} drew {} in their last {}.\n{}\nTop faces: **{}**. Bottom faces: **{}**. Fair dice average {:.1} of each.",
        who,
        dice,
        text::plural(rolls, "public roll"),
        verdict,
        luck.highest,
        luck.lowest,
        luck.expected,
    );
    Public::new(Card::new("Luck", body).footer("High isn't always good: some games roll under."))
}

pub fn odds(odds: &Odds, chart: Option<Vec<u8>>) -> Public {
    let game = odds.game();
    let success = odds.chance().or_else(|| game?.success());
    let success = success.map(|chance| md!("Chance of success: **{}**", percent(chance)));
    let chances = game.into_iter().flat_map(|game| {
        let outcomes = game.outcomes.iter().map(|one| md!("{}: **{}**", one.name, percent(one.chance)));
        outcomes.chain(game.notes.iter().map(|one| md!("*{}: {}*", one.name, percent(one.chance))))
    });
    let totals = (!game.is_some_and(GameOdds::is_judged)).then(|| {
        md!(
            "Mean **{:.2}** · median {} · range {}\nNine rolls in ten land from {} to {}.",
            odds.mean(),
            odds.percentile(0.5),
            odds.range(),
            odds.percentile(0.05),
            odds.percentile(0.95),
        )
    });
    let body = Markdown::lines_of(success.into_iter().chain(chances).chain(totals));
    let card = Card::new(md!("Odds of {}", text::shorten(odds.notation(), 100)), body);
    let file = chart.map(|bytes| Attachment::Picture { name: "odds.png".into(), bytes });
    Public::new(Message { file, ..card.footer(odds.method()).into() })
}
