//! A member's saved rolls, and the style that their dice are read in.

use super::Private;
use super::action::Anywhere;
use super::paging::{paged, pager};
use crate::chat::Card;
use crate::dice::{self, Macro, Style};
use crate::text::{self, Markdown, md};

const PAGE: usize = 10;

/// `unusable` is why it won't roll in this campaign.
pub fn saved(saved: &Macro, replaced: Option<&Macro>, unusable: Option<&dice::Error>) -> Private {
    let was = replaced.map(|old| md!(" It was {}.", text::shorten(&old.dice, 300)));
    Private::text(md!("Saved. **{}** now rolls {}.{}", saved.name, text::shorten(&saved.dice, 300), was))
        .noting(unusable.map(|error| md!("⚠️ It won't roll here: {}", error.to_string())))
}

pub fn list(all: &[Macro], own: Style, page: usize) -> Private {
    if all.is_empty() {
        return Private::text("You have no macros. Save one with `/macro save name:sword dice:2d6+3`.");
    }
    let (shown, page, more) = paged(all, page, PAGE);
    let line = |saved: &Macro| {
        let style = (saved.style != own).then(|| md!(" · *as {} reads it*", saved.style.title()));
        md!("**{}** {}{}", saved.name, text::shorten(&saved.dice, 110), style)
    };
    let card = Card::new("Your macros", Markdown::lines_of(shown.iter().map(line)));
    Private::new(card).buttons(pager(page, more, |page| Anywhere::Macros(page).into()))
}

pub fn deleted(saved: &Macro) -> Private {
    Private::text(md!("Deleted **{}**, which rolled {}", saved.name, saved.dice))
}

pub fn style(style: Option<Style>) -> Private {
    let said = match style {
        Some(style) => md!("Your dice are read as **{}** reads them.", style.title()),
        None => "You have no style yet. I will ask the first time that it matters.".into(),
    };
    Private::text(md!("{}\n-# The style option sets it.", said))
}

pub fn style_set(style: Style) -> Private {
    Private::text(md!(
        "Your dice are now read as **{}** reads them. Saved macros keep their meaning.",
        style.title()
    ))
}
