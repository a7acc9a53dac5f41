//! Laying messages out as text for a terminal.

use std::io::IsTerminal;

use super::Roster;
use super::board::{Audience, Post};
use super::markdown::{self, Ink, Line};
use crate::chat::{Button, ButtonStyle, Control, Menu, Message};

/// How wide a row of choices grows where the width is unknown.
const USUAL_WIDTH: usize = 100;
/// So few lines are not worth leaving out.
const FEW_LINES: usize = 4;
const GUTTER: &str = "│ ";

/// What the text will be shown on. The default is plain and unwrapped.
#[derive(Clone, Copy, Debug, Default)]
pub struct Screen {
    pub colour: bool,
    pub width: Option<usize>,
}

/// How much of a post to show.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Showing {
    /// What is new in it. Its choices are numbered if they are the ones that the member can type.
    News {
        numbered: bool,
    },
    Whole,
    /// Its start and its numbered choices.
    Reminder,
}

/// Whether `stream` is a terminal whose user has not declined colour.
pub fn takes_colour(stream: &impl IsTerminal) -> bool {
    let declined = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    stream.is_terminal() && !declined && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
}

impl Screen {
    pub fn stdout() -> Self {
        Self { colour: takes_colour(&std::io::stdout()), width: None }
    }

    /// A message's words, with no frame and no controls.
    pub fn message(self, message: &Message, roster: &Roster) -> String {
        self.draw(&Line::default(), &words(message, roster))
    }

    /// Plain text, with nothing left in it that could act on a terminal.
    pub fn plain(self, text: &str) -> String {
        self.inked(text, Ink::PLAIN)
    }

    pub(super) fn inked(self, text: &str, ink: Ink) -> String {
        self.draw(&Line::default(), &text.lines().map(|line| Line::of(line, ink)).collect::<Vec<_>>())
    }

    pub(super) fn markdown(self, text: &str, roster: &Roster) -> String {
        self.draw(&Line::default(), &markdown::read(text, Ink::PLAIN, roster))
    }

    /// A post in a frame that says who sees it. `note` tells what became of its file.
    pub(super) fn post(self, post: &Post, showing: Showing, note: Option<&str>, roster: &Roster) -> String {
        let mut lines = words(&post.message, roster);
        let (mut heading, ink) = heading(post, roster);
        match (showing, &post.before) {
            (Showing::Reminder, _) => {
                heading.push_str(", earlier");
                if lines.len() > FEW_LINES {
                    lines.splice(1.., [Line::of("… (Enter shows the rest)", Ink::DIM)]);
                }
            }
            (Showing::News { numbered }, Some(before)) => {
                heading.push_str(", updated");
                // Only a message with numbered choices can be shown again whole.
                if numbered && !post.message.controls.is_empty() {
                    abridge(&mut lines, &words(before, roster));
                }
            }
            _ => {}
        }
        lines.extend(note.map(|note| Line::of(note, Ink::CYAN)));
        if !post.message.controls.is_empty() {
            lines.push(Line::default());
        }
        let mut numbers =
            (1..).map(|number| (showing != Showing::News { numbered: false }).then_some(number));
        for control in &post.message.controls {
            lines.extend(match control {
                Control::Buttons(row) => self.buttons(row, &mut numbers),
                Control::Menu(menu) => {
                    menu_title(menu, &lines).into_iter().chain(self.menu(menu, &mut numbers)).collect()
                }
            });
        }
        let top = self.draw(&Line::of("┌ ", ink), &[Line::of(&heading, ink.and(Ink::BOLD))]);
        top + &self.draw(&Line::of(GUTTER, ink), &lines)
    }

    fn buttons(self, row: &[Button], numbers: impl Iterator<Item = Option<usize>>) -> Vec<Line> {
        let cell = |(button, number): (&Button, _)| {
            let ink = match button.style {
                ButtonStyle::Main => Ink::BOLD,
                ButtonStyle::Plain => Ink::PLAIN,
                ButtonStyle::Danger => Ink::RED,
            };
            choice(number, &button.label, ink)
        };
        self.flow(&row.iter().zip(numbers).map(cell).collect::<Vec<_>>(), 0)
    }

    fn menu(self, menu: &Menu, numbers: impl Iterator<Item = Option<usize>>) -> Vec<Line> {
        let options = menu.options.iter().zip(numbers);
        let mut cells: Vec<_> =
            options.map(|(option, number)| choice(number, &option.label, Ink::PLAIN)).collect();
        let widest = cells.iter().map(|cell| cell.letters().len()).max().unwrap_or(0);
        if menu.options.iter().all(|option| option.detail.is_empty()) {
            cells = self.flow(&cells, widest);
        } else {
            for (cell, option) in cells.iter_mut().zip(&menu.options) {
                pad(cell, widest + 2);
                cell.hang = widest + 2;
                cell.push(&option.detail, Ink::DIM);
            }
        }
        cells
    }

    /// Sets cells side by side, each at least `column` wide, in as many lines as they need.
    fn flow(self, cells: &[Line], column: usize) -> Vec<Line> {
        let room = self.width.unwrap_or(USUAL_WIDTH).saturating_sub(GUTTER.len());
        let mut lines: Vec<Line> = Vec::new();
        for cell in cells {
            let mut cell = cell.clone();
            let width = cell.letters().len().max(column);
            pad(&mut cell, width + 2);
            match lines.last_mut().filter(|line| line.letters().len() + width <= room) {
                Some(line) => line.append(&cell),
                None => lines.push(cell),
            }
        }
        lines
    }

    fn draw(self, gutter: &Line, lines: &[Line]) -> String {
        // Two columns are spare for emoji, which are twice as wide as they count.
        let room =
            self.width.map_or(usize::MAX, |width| width.saturating_sub(gutter.letters().len() + 2).max(20));
        let mut text = String::new();
        for row in lines.iter().flat_map(|line| wrapped(line, room)) {
            let mut current = Ink::PLAIN;
            for &(letter, ink) in trimmed(&[gutter.letters(), &row].concat()) {
                if self.colour && ink != current {
                    text.push_str(&ink.escape());
                    current = ink;
                }
                text.push(letter);
            }
            if current != Ink::PLAIN {
                text.push_str(&Ink::PLAIN.escape());
            }
            text.push('\n');
        }
        text
    }
}

fn heading(post: &Post, roster: &Roster) -> (String, Ink) {
    match post.audience {
        Audience::Only(member) if post.place.server.is_none() => {
            (format!("A DM to {}", roster.member_name(member)), Ink::MAGENTA)
        }
        Audience::Only(member) => (format!("Only {}", roster.member_name(member)), Ink::YELLOW),
        _ if post.place.channel == Roster::first_channel() => ("The table".into(), Ink::GREEN),
        _ => (format!("Everyone in #{}", roster.channel_name(post.place.channel)), Ink::GREEN),
    }
}

fn words(message: &Message, roster: &Roster) -> Vec<Line> {
    let read = |text, ink| markdown::read(text, ink, roster);
    let mut lines = read(&message.text, Ink::PLAIN);
    let Some(card) = &message.card else { return lines };
    lines.extend(read(&card.title, Ink::BOLD.and(Ink::UNDERLINED)));
    lines.extend(read(&card.body, Ink::PLAIN));
    for (name, value) in &card.fields {
        lines.push(Line::default());
        lines.extend(read(name, Ink::BOLD));
        lines.extend(read(value, Ink::PLAIN));
    }
    lines.extend(card.footer.lines().map(|line| Line::of(line, Ink::DIM)));
    lines
}

/// Leaves out the lines after the title that have not changed, so that new dice stand out.
fn abridge(lines: &mut Vec<Line>, before: &[Line]) {
    let same = lines.iter().zip(before).take_while(|(now, before)| now == before).count();
    if same > FEW_LINES && same < lines.len() {
        let note = format!("… {} lines as before (Enter shows them)", same - 1);
        lines.splice(1..same, [Line::of(&note, Ink::DIM)]);
    }
}

/// A menu's placeholder, unless the message has just asked that, and how many it takes.
fn menu_title(menu: &Menu, above: &[Line]) -> Option<Line> {
    let asks =
        |line: &Line| line.text().trim_start_matches(|c: char| !c.is_alphanumeric()) == menu.placeholder;
    if menu.most > 1 {
        let several = format!(" (up to {}, such as 1 2)", menu.most);
        return Some(Line::of(&menu.placeholder, Ink::ITALIC).and(&several, Ink::DIM));
    }
    (!above.iter().any(asks)).then(|| Line::of(&menu.placeholder, Ink::ITALIC))
}

fn choice(number: Option<usize>, label: &str, ink: Ink) -> Line {
    match number {
        Some(number) => Line::of(&format!("[{number}] "), Ink::CYAN).and(label, ink),
        None => Line::of(&format!("[{label}]"), Ink::DIM),
    }
}

fn pad(line: &mut Line, width: usize) {
    line.push(&" ".repeat(width.saturating_sub(line.letters().len())), Ink::PLAIN);
}

fn trimmed(mut letters: &[(char, Ink)]) -> &[(char, Ink)] {
    while let [rest @ .., (' ', _)] = letters {
        letters = rest;
    }
    letters
}

/// Breaks a line into rows of at most `room` letters, at a space where there is one.
fn wrapped(line: &Line, room: usize) -> Vec<Vec<(char, Ink)>> {
    let (mut rows, mut row) = (Vec::new(), trimmed(line.letters()).to_vec());
    let hang = if line.hang < room / 2 { line.hang } else { 0 };
    while row.len() > room {
        let space = row.iter().take(room + 1).rposition(|&(letter, _)| letter == ' ');
        let after = row.split_off(space.filter(|&space| space >= hang).map_or(room, |space| space + 1));
        rows.push(std::mem::replace(&mut row, [vec![(' ', Ink::PLAIN); hang], after].concat()));
    }
    rows.push(row);
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_lines_break_at_spaces_and_keep_their_ink() {
        let screen = Screen { colour: true, width: Some(22) };
        let shown = screen.markdown("The door holds **for one more** round", &Roster::default());
        assert_eq!(shown, "The door holds \x1b[0;1mfor\x1b[0m\n\x1b[0;1mone more\x1b[0m round\n");
    }

    #[test]
    fn a_wrapped_detail_stays_in_its_column() {
        let mut line = Line::of("[1] Ogryn  Huge, tough and slow of thought", Ink::PLAIN);
        line.hang = 11;
        let shown = Screen { colour: false, width: Some(30) }.draw(&Line::default(), &[line]);
        assert_eq!(shown, "[1] Ogryn  Huge, tough and\n           slow of thought\n");
    }

    #[test]
    fn a_word_wider_than_the_screen_is_cut() {
        let shown = Screen { colour: false, width: Some(0) }.plain(&"x".repeat(45));
        assert_eq!(shown.lines().map(str::len).collect::<Vec<_>>(), [20, 20, 5]);
    }
}
