//! What an upload of house rules would change, or what is wrong with it.

use itertools::join;

use super::Private;
use super::markdown::clipped;
use crate::chat::Attachment;
use crate::chat::Card;
use crate::chat::Message;
use crate::limits;
use crate::rules::file::Problem;
use crate::text;
use crate::text::Plain;

/// A card of lines. If they don't all fit, they also come as a file.
pub fn listing(title: &str, lines: &str) -> Message {
    let body = clipped(
        lines.lines().map(|line| format!("• {}", Plain(&text::shorten(line, 500)))),
        limits::discord::DESCRIPTION,
    );
    let whole = body.lines().filter(|line| line.starts_with('•')).count() == lines.lines().count();
    let file = (!whole).then(|| Attachment::Download { name: "all.txt".into(), bytes: lines.into() });
    Message { file, ..Card::new(title, body).into() }
}

pub fn rejected(problems: &[Problem]) -> Private {
    let title = format!("⚠️ The rules have {}, so nothing changed", text::plural(problems.len(), "problem"));
    let lines = join(problems.iter().map(|problem| text::one_line(&problem.to_string())), "\n");
    Private::new(listing(&title, &lines))
}
