//! `/help`: the overview, the commands, the dice, and look-ups in a game's rules.

use super::Private;
use super::action::{Action, Anywhere, pager};
use super::markdown::{clipped, page_of};
use crate::chat::Card;
use crate::limits;
use crate::rules::Topic;
use crate::rules::file::Source;
use crate::rules::procedure::Token;
use crate::text::{Markdown, md};

const OVERVIEW: &str = "\
**Start:** a GM runs `/campaign create`. Each player then runs `/character create`.
**Play:** `/roll dice:2d6+3`, `/check`, `/sheet`, `/attack`, `/cast`, `/track`, `/fate spend`, `/gear`, `/rest`.
**Grow:** `/ledger` shows your XP, and `/advance` spends it.
**GM:** `/gm fight`, `/gm track`, `/gm xp`, `/gm fate spend`, `/gm party`, `/gm inbox`, `/gm undo`. Only you see the replies.

Your XP and money are seen only by you and the GMs. Secret fate is seen only by the GMs.
`/help topic:` takes a command, `dice`, or a career, species, table or anything else in the rules.";

const NOTATION: &str = "\
`d20` `3d6` `d%` `4dF` dice, with `+ - * / //` and brackets
`4d6kh3` `2d20kl1` `4d6d1` keep or drop · `1d20+5 adv` or `dis`
`3d6!` explode · `3d6!!` compound · `3d6!p` penetrate
`2d6r1` reroll once · `2d6rr<3` until it passes · `2d6mi2` clamp
`6d10t7` count successes · `6d10t7f1` less failures
`d100<=45` `2d6+1>=8` test the total, and see the margin
`6#4d6kh3` repeat · `1d20; 2d6` several rolls · `{1d6,1d8}kh1` groups
`2d6[fire]` a tag · `1d20+5 # stealth` a label
`d100<=WS` `1d20+DEX` sheet values · `sword+2` a macro
`p 1d20` a private roll
`/macro style` reads dice as Avrae, Roll20, Foundry, Rollem or Dice Maiden does";

/// `Trooper (Career)`, which tells apart topics that share a name.
pub fn label(topic: &Topic) -> String {
    format!("{} ({})", topic.name, topic.kind)
}

pub fn topic(game: &str, topic: &Topic, page: usize) -> Private {
    let source = match topic.source {
        Source::Book => "figures from the book, unless marked house",
        Source::Srd => "figures from the SRD, unless marked house",
        Source::House => "a house rule",
    };
    let card = Card::new(Markdown::of(&topic.name), Markdown::of(&topic.text).shortened(1_200));
    let (card, more) =
        page_of(card.footer(format!("{game} · {} · {source}", topic.kind)), &topic.sections, page);
    Private::new(card)
        .buttons(pager(page, more, |page| Action::from(Anywhere::Help(Token::of(&label(topic)), page))))
}

pub fn which_topic<'a>(topics: impl Iterator<Item = &'a Topic>) -> Private {
    let names = clipped(topics.map(|topic| Markdown::of(label(topic))), limits::discord::DESCRIPTION);
    Private::new(Card::new("Which one?", names).footer("Give one of these as the topic."))
}

pub fn overview() -> Private {
    Private::new(Card::new("Fatekeeper", OVERVIEW))
}

pub fn dice() -> Private {
    Private::new(Card::new("Dice", NOTATION).footer("/odds shows the chances of any roll."))
}

/// Each option comes as it is typed, with what it is for.
pub fn command(
    path: &str,
    about: &str,
    example: &str,
    options: impl Iterator<Item = (String, &'static str)>,
) -> Private {
    let options =
        Markdown::lines_of(options.map(|(usage, about)| md!("{} {}", Markdown::code(&usage), about)));
    Private::new(Card::new(
        md!("/{}", path),
        md!("{}.\n{}\n\n{}", about, Markdown::code(example), options).trimmed(),
    ))
}

/// The commands that start with `words`: each one's path, and what it does.
pub fn family(words: &str, commands: impl Iterator<Item = (&'static str, &'static str)>) -> Private {
    let lines = Markdown::lines_of(commands.map(|(path, about)| md!("`/{}` {}", path, about)));
    Private::new(Card::new(md!("/{}", words), lines).footer("/help with a whole command shows its options."))
}
