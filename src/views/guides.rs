//! The bot's own short guides: how each thing is done, in any game.

use super::Private;
use super::action::{Action, Anywhere, Shortcut};
use super::help::{self, Link};
use crate::chat::{Button, Card, Menu, Message, Tone};
use crate::rules::procedure::Token;
use crate::rules::{Terms, Topic};
use crate::text::{Markdown, md};

pub const HOW_TO_PLAY: &str = "How to play";

pub struct Guide {
    pub title: &'static str,
    /// What a member might call it, or ask about.
    pub other_names: &'static [&'static str],
    /// Markdown.
    pub text: &'static str,
    shortcuts: &'static [Shortcut],
    is_for_gms: bool,
}

impl Guide {
    const fn new(title: &'static str, other_names: &'static [&'static str], text: &'static str) -> Self {
        Self { title, other_names, text, shortcuts: &[], is_for_gms: false }
    }

    const fn with(self, shortcuts: &'static [Shortcut]) -> Self {
        Self { shortcuts, ..self }
    }

    const fn for_gms(self) -> Self {
        Self { is_for_gms: true, ..self }
    }

    pub fn page(&self, is_at_table: bool) -> Private {
        let buttons = self.shortcuts.iter().chain([&Shortcut::Help]).filter(|_| is_at_table);
        Private::new(Card::new(self.title, self.text)).buttons(buttons.map(|shortcut| shortcut.button()))
    }
}

pub(super) fn menu(with_gms: bool) -> Menu {
    let guides = GUIDES.iter().filter(|guide| with_gms || !guide.is_for_gms);
    help::menu(
        "Learn about…",
        guides.map(|guide| Link { token: Token::of(guide.title), label: guide.title.into() }),
    )
}

pub(super) fn how_to_play_button() -> Button {
    Action::from(Anywhere::Read(Token::of(HOW_TO_PLAY))).plain(HOW_TO_PLAY)
}

/// A game whose file says nothing of it has its rule for tests instead.
pub fn how_to_play(game: &str, terms: &Terms, topics: &[Topic]) -> Private {
    let tests = || topics.iter().find(|topic| topic.name == "Tests").map(|topic| &topic.text);
    let own = Some(&terms.how_to_play).filter(|own| !own.is_empty()).or_else(tests);
    let lines = own.into_iter().flat_map(|own| own.lines()).map(|line| match line.split_once(": ") {
        Some((heading, rest)) if heading.len() < 20 => md!("**{}:** {}", heading, rest),
        _ => Markdown::of(line),
    });
    let card = Card::new(md!("How to play: {}", game), Markdown::lines_of(lines).shortened(2_000))
        .footer("/sheet has a button for nearly everything, and /help says what to do next.")
        .tone(Tone::Game(terms.colour.0));
    Private::new(Message::from(card).buttons([Shortcut::Help.button()]).menu(menu(false)))
}

pub static GUIDES: &[Guide] = &[
    Guide::new(
        "Making a character",
        &["create character", "new character", "roll character", "character creation", "chargen", "join", "reroll"],
        "Press **Make a character**, or type `/character create`. One message shows each die and asks one thing at a \
         time. The blue button takes the default, and **Roll the rest for me** finishes at once.\n\n\
         **Back** works until a die has been rolled. Dice stand, but you can discard the character and begin again.\n\n\
         `method:enter` copies a paper sheet.",
    ),
    Guide::new(
        "Your sheet",
        &["character sheet", "my stats", "inventory", "rename", "change name", "portrait", "picture", "print", "pdf"],
        "`/sheet` opens a card to play from. Its buttons lead to your abilities, gear and story.\n\n\
         `/character edit` changes your name, description and portrait. `/character export format:pdf` prints the sheet.",
    )
    .with(&[Shortcut::Sheet]),
    Guide::new(
        "Making a check",
        &["skill check", "make test", "use skill", "use ability", "roll stat", "modifier", "bonus", "opposed"],
        "When the GM asks, press **Roll** on their message. Otherwise pick from the **Check** menu on your sheet, or \
         type `/check stat:`. Both take one of your abilities too.\n\n\
         What always applies is added for you, and the result names each source. `using:` adds a bonus that depends on \
         the situation, and `modifier:` anything else.",
    )
    .with(&[Shortcut::Sheet]),
    Guide::new(
        "Dice",
        &["roll dice", "roll d20", "dice notation", "syntax", "advantage", "disadvantage", "exploding", "keep highest"],
        NOTATION,
    ),
    Guide::new(
        "Fighting",
        &["fight", "attack", "shoot", "hit", "combat", "my turn", "end turn", "reload", "change weapon", "switch weapon", "run away", "retreat", "escape"],
        "On your turn a card pings you. Pick a target from **Attack**, and the bot rolls the hit, the defence and the \
         wound. That ends your turn.\n\n\
         The card's buttons change weapon, reload, aim and so on, so press those first. **More…** has the rest. \
         You needn't do anything to defend.\n\n\
         To run away, say so and press **End turn**. The GM decides if you escape. Outside a fight, `/attack` is a \
         single blow.",
    ),
    Guide::new(
        "Getting hurt",
        &["heal", "recover", "health", "hp", "hit points", "take damage", "sleep"],
        "A fight applies its own wounds. `/damage` enters any other, and `/heal` mends some. `/rest` is a night's \
         sleep.\n\nYour sheet shows how you stand. A wound that would kill you waits for a decision first, and fate \
         may turn it.",
    )
    .with(&[Shortcut::Sheet]),
    Guide::new(
        "Dying and leaving",
        &["die", "died", "death", "dead", "killed", "retire", "delete character", "remove character", "leave", "quit"],
        "A wound that would kill you waits for a decision, and fate may turn it. If it stands, the sheet is kept, and \
         `/character create` makes your next character.\n\n\
         `/character retire` takes a living one out of play. `/mydata erase` deletes all of yours for good.",
    ),
    Guide::new(
        "Spending XP",
        &["xp", "exp", "level up", "level", "improve", "advance", "promotion", "learn", "raise stat", "upgrade"],
        "The GM awards XP in private, usually when a session ends. **Advances** shows what you have, what is within reach, \
         and why the rest is not. Most games spend XP, and in those with levels it only adds up.\n\n\
         The table sees what you gain, but never your XP. `/ledger` lists every award.",
    )
    .with(&[Shortcut::Advance]),
    Guide::new(
        "Buying and selling",
        &["buy", "sell", "money", "cash", "gold", "purchase", "store", "lend", "spend money"],
        "**Shop** lists what is for sale. Pick something to see its figures, then press **Buy**. Your money is on your \
         sheet, and only you and the GMs see it.\n\n\
         To sell, pick the thing on your sheet's **Gear** page, or type `/gear sell`. A GM approves the sale.\n\n\
         `/pay` spends money on anything else, or lends it to a friend.",
    )
    .with(&[Shortcut::Shop]),
    Guide::new(
        "Giving and taking",
        &["give", "give item", "trade", "hand over", "pass item", "loot", "treasure", "pick up", "drop"],
        "To hand something over, pick it on your sheet's **Gear** page, or type `/gear give`.\n\n\
         When the GM posts loot, **Take** gets you one thing, and **Split** shares the money among the party.\n\n\
         `/gear add` and `/gear remove` note whatever else you find or lose.",
    )
    .with(&[Shortcut::Sheet]),
    Guide::new(
        "Calling on fate",
        &["spend fate", "use fate", "spend fate point", "secret fate", "luck"],
        "Where a point can change a roll, the result has a button for it. `/fate spend` spends one on anything else.\n\n\
         If the campaign's fate is secret, only the GM knows what you have. `/fate spend` then asks them, and only the \
         story will tell you the answer.",
    ),
    Guide::new(
        "The journal",
        &["notes", "write note", "take notes", "diary", "clue", "handout", "last session", "happened", "last time", "summary"],
        "The journal keeps notes and the GM's handouts. A note can be for the table, for you and the GMs, or for you \
         alone. **Search** finds any word in them.\n\n\
         A handout for you alone comes by direct message, and **Show the table** shares it.\n\n\
         **Recap** tells what happened in a session, from all that you know.",
    )
    .with(&[Shortcut::Journal, Shortcut::Recap]),
    Guide::new(
        "Who sees what",
        &["privacy", "private", "secret", "hidden", "secret roll", "private roll", "roll secretly", "blind", "other players see"],
        "**Everyone** sees your sheet, gear, wounds and rolls.\n**You and the GMs** see your XP and money.\n\
         **Only you** see a note or a roll that is for `me`.\n**Only the GMs** see secret fate, hidden tracks and NPCs.\n\n\
         `visibility:` hides a roll or a check. `/mydata` exports or erases all that the bot holds about you.",
    ),
    Guide::new(
        "Play by post",
        &["pbp", "ping", "mute", "stop pinging", "notify", "remind", "reminder", "waiting", "absent"],
        "You are pinged once when it is your turn, or when the GM asks you to roll. `/notifications` turns that off.\n\n\
         **Nudge** pings whoever the table is waiting for, after ten minutes and then twice a day at most. A GM can set \
         a reminder in `/campaign settings`, and can act for anyone who is away.",
    ),
    Guide::new(
        "Mistakes",
        &["undo", "wrong", "fix", "take back", "oops", "correct"],
        "A GM can undo nearly anything, so ask yours. Each action in a fight has an **Undo** button, `/gm undo` takes \
         back an award or a purchase, and `/gm set` corrects a sheet.\n\nNobody can take back a roll and try again.",
    ),
    Guide::new(
        "Setting up a campaign",
        &["start campaign", "new campaign", "new game", "session zero", "house rules", "invite"],
        "`/campaign create` makes you the GM of this channel. Its welcome card has all that the players need.\n\n\
         `/campaign settings` has the optional rules, and `/campaign rules` takes house rules.\n\n\
         A mistyped command is posted as plain text, so type secrets in a direct message with the bot.",
    )
    .for_gms(),
    Guide::new(
        "Running an evening",
        &["game master", "dm", "run game", "start fight", "end fight", "encounter", "award xp", "give xp", "end session", "npc", "kick player", "remove player"],
        "`/gm request` asks for a check, and `/gm handout` gives a clue.\n\n\
         `/gm fight` sets up a whole fight from stat blocks, and with `preview:true` says how deadly it would be. \
         **End** stops one. `/gm npc` makes someone who lasts.\n\n\
         `/gm xp` awards XP in private. `/gm session` does that for the evening, and posts the recap.\n\n\
         When a player leaves, `/gm status` retires their character.",
    )
    .for_gms(),
    Guide::new(
        "Keeping secrets",
        &["hidden track", "clock", "killing blow", "fudge"],
        "`/gm fate spend` spends a secret point, and nobody is told. When one of your attacks would kill, you alone are \
         asked first, and a point turns it into a lesser wound.\n\n\
         `/gm track add seen_by:gm` counts anything, even from the character's own player.",
    )
    .for_gms(),
];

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
`p 1d20` a private roll · `blades 2` `coc 55` other games, which `/help topic:game rolls` lists
`/macro style` reads dice as Avrae, Roll20, Foundry, Rollem or Dice Maiden does";
