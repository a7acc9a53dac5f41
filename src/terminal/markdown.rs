//! Discord's Markdown as lines of styled letters.

use super::Roster;
use crate::ids::{ChannelId, MemberId};
use crate::text::split_link;

/// A set of text attributes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ink(u16);

impl Ink {
    pub const PLAIN: Self = Self(0);
    pub const BOLD: Self = Self(1);
    pub const DIM: Self = Self(1 << 1);
    pub const ITALIC: Self = Self(1 << 2);
    pub const UNDERLINED: Self = Self(1 << 3);
    pub const STRUCK: Self = Self(1 << 4);
    pub const RED: Self = Self(1 << 5);
    pub const GREEN: Self = Self(1 << 6);
    pub const YELLOW: Self = Self(1 << 7);
    pub const MAGENTA: Self = Self(1 << 8);
    pub const CYAN: Self = Self(1 << 9);

    pub const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// The escape sequence that switches to exactly these attributes.
    pub fn escape(self) -> String {
        let codes = [";1", ";2", ";3", ";4", ";9", ";31", ";32", ";33", ";35", ";36"].into_iter().enumerate();
        let set: String = codes.filter(|(bit, _)| self.0 >> bit & 1 == 1).map(|(_, code)| code).collect();
        format!("\x1b[0{set}m")
    }
}

/// One line of text. Nothing in it can act on a terminal.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Line {
    letters: Vec<(char, Ink)>,
    /// The column where its rows after the first begin, if it is wrapped.
    pub hang: usize,
}

impl Line {
    pub fn of(text: &str, ink: Ink) -> Self {
        Self::default().and(text, ink)
    }

    pub fn and(mut self, text: &str, ink: Ink) -> Self {
        self.push(text, ink);
        self
    }

    pub fn push(&mut self, text: &str, ink: Ink) {
        let letters = text.chars().map(|letter| if letter.is_whitespace() { ' ' } else { letter });
        let reorders = |letter: char| matches!(letter, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
        self.letters.extend(letters.filter(|&c| !c.is_control() && !reorders(c)).map(|letter| (letter, ink)));
    }

    pub fn append(&mut self, other: &Self) {
        self.letters.extend(&other.letters);
    }

    pub fn text(&self) -> String {
        self.letters.iter().map(|&(letter, _)| letter).collect()
    }

    pub fn letters(&self) -> &[(char, Ink)] {
        &self.letters
    }
}

const SPANS: [(&str, Ink); 7] = [
    ("***", Ink::BOLD.and(Ink::ITALIC)),
    ("**", Ink::BOLD),
    ("__", Ink::UNDERLINED),
    ("~~", Ink::STRUCK),
    ("||", Ink::DIM),
    ("*", Ink::ITALIC),
    ("_", Ink::ITALIC),
];

/// What may open a line, what stands for it, and the ink of the rest.
const BLOCKS: [(&str, &str, Ink); 5] = [
    ("-# ", "", Ink::DIM),
    ("# ", "", Ink::BOLD),
    ("## ", "", Ink::BOLD),
    ("### ", "", Ink::BOLD),
    ("> ", "> ", Ink::PLAIN),
];

pub fn read(markdown: &str, ink: Ink, roster: &Roster) -> Vec<Line> {
    let (mut lines, mut fenced) = (Vec::new(), false);
    for text in markdown.lines() {
        if fenced {
            let code = text.strip_suffix("```");
            fenced = code.is_none();
            lines.extend((code != Some("")).then(|| Line::of(code.unwrap_or(text), ink)));
        } else if text.strip_prefix("```").is_some_and(|language| !language.contains('`')) {
            fenced = true;
        } else {
            let block =
                BLOCKS.iter().find_map(|&(mark, shown, ink)| Some((shown, text.strip_prefix(mark)?, ink)));
            let (shown, text, more) = block.unwrap_or(("", text, Ink::PLAIN));
            let mut line = Line::of(shown, Ink::DIM);
            inline(&mut line, text, ink.and(more), roster);
            lines.push(line);
        }
    }
    lines
}

fn inline(line: &mut Line, mut text: &str, ink: Ink, roster: &Roster) {
    let mut in_word = false;
    while let Some((letter, after)) = first_letter(text) {
        text = if let Some((escaped, rest)) = escape(text).or_else(|| link(text)) {
            line.push(escaped, ink);
            rest
        } else if let Some((code, rest)) = code(text) {
            line.push(code, ink.and(Ink::CYAN));
            rest
        } else if let Some((name, rest)) = tag(text, roster) {
            line.push(&name, ink);
            rest
        } else if let Some((inside, more, rest)) = span(text).filter(|_| !(in_word && letter == "_")) {
            // A dropped die must look dropped without colour, and on terminals that can't strike through.
            let mark = if more == Ink::STRUCK { "~" } else { "" };
            line.push(mark, Ink::DIM);
            inline(line, inside, ink.and(more), roster);
            line.push(mark, Ink::DIM);
            rest
        } else {
            line.push(letter, ink);
            after
        };
        in_word = letter.starts_with(char::is_alphanumeric);
    }
}

fn first_letter(text: &str) -> Option<(&str, &str)> {
    text.split_at_checked(text.chars().next()?.len_utf8())
}

fn escape(text: &str) -> Option<(&str, &str)> {
    first_letter(text.strip_prefix('\\')?)
        .filter(|(letter, _)| letter.starts_with(|c: char| c.is_ascii_punctuation()))
}

/// A web address, bare or in angle brackets. Nothing in it is markup.
fn link(text: &str) -> Option<(&str, &str)> {
    let Some(bracketed) = text.strip_prefix('<') else { return split_link(text) };
    split_link(bracketed).and_then(|(link, rest)| Some((link, rest.strip_prefix('>')?)))
}

fn code(text: &str) -> Option<(&str, &str)> {
    let (ticks, rest) =
        text.split_at_checked(text.find(|letter| letter != '`').filter(|&ticks| ticks > 0)?)?;
    rest.split_once(ticks)
}

/// A mention as a name, or a time as its date in UTC.
fn tag<'a>(text: &'a str, roster: &Roster) -> Option<(String, &'a str)> {
    let (inside, rest) = text.strip_prefix('<')?.split_once('>')?;
    let shown = match first_letter(inside)? {
        ("@", id) => format!("@{}", roster.member_name(MemberId(id.parse().ok()?))),
        ("#", id) => format!("#{}", roster.channel_name(ChannelId(id.parse().ok()?))),
        ("t", time) => {
            let seconds = time.strip_prefix(':')?.split(':').next()?.parse().ok()?;
            jiff::Timestamp::from_second(seconds).ok()?.strftime("%-d %b %Y").to_string()
        }
        _ => return None,
    };
    Some((shown, rest))
}

/// The inside of the emphasis that opens `text`, its ink, and what follows it.
fn span(text: &str) -> Option<(&str, Ink, &str)> {
    SPANS.into_iter().find_map(|(mark, ink)| {
        let body = text.strip_prefix(mark).filter(|body| mark != "*" || !body.starts_with(' '))?;
        let mut rest = body;
        loop {
            let nested = rest.strip_prefix("**").filter(|_| mark == "*");
            if let Some(after) = rest.strip_prefix(mark).filter(|_| nested.is_none()) {
                return body
                    .strip_suffix(rest)
                    .filter(|inside| !inside.is_empty())
                    .map(|inside| (inside, ink, after));
            }
            rest = nested
                .or_else(|| Some(escape(rest).or_else(|| code(rest)).or_else(|| first_letter(rest))?.1))?;
        }
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::text::Plain;

    fn shown(markdown: &str) -> String {
        let lines = read(markdown, Ink::PLAIN, &Roster::default());
        itertools::join(lines.iter().map(Line::text), "\n")
    }

    #[test]
    fn markup_gives_way_to_what_it_means() {
        for (markdown, expected) in [
            ("**17** = [6, ~~1~~] *a **b** c* `2*3*4`", "17 = [6, ~1~] a b c 2*3*4"),
            ("2 * 3 * 4, move_silently_now, **open", "2 * 3 * 4, move_silently_now, **open"),
            ("https://a.org/_b_/ <https://a.org/_b_>", "https://a.org/_b_/ https://a.org/_b_"),
            ("-# small\n## Big\n> said", "small\nBig\n> said"),
            ("```text\nWS  **35**\n```\nafter", "WS  **35**\nafter"),
            ("<@598> <t:1798848000:R> <b>", "@gm 2 Jan 2027 <b>"),
            ("a\x1b[2J\x07\u{9b}b\u{202e}\tc", "a[2Jb c"),
        ] {
            assert_eq!(shown(markdown), expected);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: prop::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn escaped_text_shows_as_it_was_typed(typed in r"[-*_~`|<>@#\\ aé1:t]{1,30}") {
            prop_assert_eq!(shown(&Plain(&typed).to_string()), typed.as_str());
            prop_assert_eq!(shown(&format!("**{}**", Plain(&typed))), typed);
        }
    }
}
