//! A sheet as Markdown, with tables as GitHub and most editors draw them.

use itertools::join;

use super::Printable;
use crate::rules::{Body, Section};
use crate::text::{self, Plain};

pub fn write(sheet: &Printable) -> String {
    let title = [format!("# {}", line(&sheet.name)), line(&sheet.subtitle)];
    let footer = (!sheet.footer.is_empty()).then(|| format!("---\n\n{}", line(&sheet.footer)));
    let parts = title.into_iter().chain(sheet.filled_sections().map(section)).chain(footer);
    join(parts.filter(|part| !part.is_empty()), "\n\n") + "\n"
}

fn section(section: &Section) -> String {
    let body = match &section.body {
        Body::Facts(facts) => join(facts.iter().map(|(label, value)| fact(label, value)), "\n"),
        Body::List(items) => join(items.iter().map(|item| fact("", item)), "\n"),
        Body::Grid(rows) => grid(rows),
    };
    format!("## {}\n\n{body}", line(&section.title))
}

fn fact(label: &str, value: &str) -> String {
    let label = Some(line(label)).filter(|label| !label.is_empty()).map(|label| format!("**{label}:** "));
    let lines: Vec<_> = value.lines().map(line).collect();
    let paragraphs = lines.split(String::is_empty).filter(|lines| !lines.is_empty());
    // Two spaces end a line, and an indent keeps the next one within its item.
    format!("- {}{}", label.unwrap_or_default(), join(paragraphs.map(|lines| lines.join("  \n  ")), "\n\n  "))
}

fn grid(rows: &[Vec<String>]) -> String {
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let mut lines = rows.iter().map(|row| {
        let cells = (0..columns).map(|column| row.get(column).map(|cell| inline(cell)).unwrap_or_default());
        format!("| {} |", join(cells, " | "))
    });
    let headings = lines.next().into_iter().chain([format!("|{}", "---|".repeat(columns))]);
    join(headings.chain(lines), "\n")
}

/// A file's Markdown has more syntax than Discord's: entities, and hashes that close a heading.
fn inline(words: &str) -> String {
    let plain = Plain(&text::one_line(words)).to_string().replace('&', "\\&");
    plain.replace(" #", " \\#")
}

/// Text at the start of a line, where it could also begin a list or underline a heading.
fn line(words: &str) -> String {
    let mut plain = inline(words);
    let rest = plain.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let numbered = rest.starts_with(['.', ')']) && rest.chars().nth(1).is_none_or(char::is_whitespace);
    if numbered || plain.starts_with(['+', '=']) {
        plain.insert(plain.len() - rest.len(), '\\');
    }
    plain
}
