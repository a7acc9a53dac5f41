//! Notes and handouts: one at a time, and as a list.

use itertools::join;

use super::action::{Action, Anywhere, AtTable, JournalMove, Shortcut, option};
use super::markdown::{day, mention};
use super::paging::pager;
use super::{DirectMessage, Private, Public};
use crate::chat::{Attachment, Button, ButtonStyle, Card, Form, FormInput, Message, Tone};
use crate::ids::CampaignId;
use crate::limits::discord as most;
use crate::store::access::Viewer;
use crate::store::campaigns::Campaign;
use crate::store::journal::notes::{self, KeptNote, Note, NoteKind, SeenBy};
use crate::text::{self, Markdown, md};

pub const PAGE: usize = 6;
/// The letters of a note's text that a list shows.
const EXCERPT: usize = 70;
const PARCHMENT: Tone = Tone::Game([0xC9, 0xA6, 0x6B]);

fn action(campaign: CampaignId, step: JournalMove) -> Action {
    Action::Table(campaign, AtTable::Journal(step))
}

fn sign(note: &Note) -> &'static str {
    match (note.kind, note.seen_by) {
        (NoteKind::Handout, _) => "📜",
        (NoteKind::Note, SeenBy::Table) => "📝",
        (NoteKind::Note, SeenBy::Me | SeenBy::Gm) => "🔒",
    }
}

fn title(note: &Note) -> &str {
    match note.kind {
        _ if !note.title.is_empty() => &note.title,
        NoteKind::Note => "Note",
        NoteKind::Handout => "Handout",
    }
}

/// What a member may do with a note that they see.
#[derive(Clone, Copy)]
pub struct Rights {
    pub edit: bool,
    pub delete: bool,
    pub share: bool,
}

impl Rights {
    /// A note's words are its author's. A GM can only take one away.
    pub fn of(viewer: &Viewer, note: &Note) -> Self {
        let is_handout = note.kind == NoteKind::Handout;
        let edit = if is_handout { viewer.is_gm() } else { note.author == Some(viewer.member()) };
        Self {
            edit,
            delete: edit || viewer.is_gm(),
            share: note.seen_by != SeenBy::Table && (edit || is_handout),
        }
    }
}

/// A note that has been opened.
pub struct OpenNote {
    pub kept: KeptNote,
    pub picture: Option<Vec<u8>>,
}

impl OpenNote {
    fn message(&self) -> Message {
        let KeptNote { id, at, note, holder_name, .. } = &self.kept;
        let readers = match (note.seen_by, holder_name) {
            (SeenBy::Table, _) => "For the table".into(),
            (SeenBy::Me, _) => "For you alone. Not even the GMs see it".into(),
            (SeenBy::Gm, Some(holder)) => format!("For {holder} and the GMs"),
            (SeenBy::Gm, None) if note.author.is_some() => "For its writer and the GMs".into(),
            (SeenBy::Gm, None) => "For the GMs".into(),
        };
        let by = md!("\n-# {}{}", note.author.map(|author| md!("{} · ", mention(author))), day(*at));
        // Escaping can double a text, and the card must not lose its end.
        let (text, room) = (Markdown::of(&note.text), most::DESCRIPTION - text::width(&by));
        let whole = (text::width(&text) > room && self.picture.is_none())
            .then(|| Attachment::Download { name: "note.txt".into(), bytes: note.text.clone().into() });
        let card = Card::new(md!("{} {}", sign(note), title(note)), md!("{}{}", text.shortened(room), by));
        let card =
            card.footer(readers).tone(if note.kind == NoteKind::Handout { PARCHMENT } else { Tone::Plain });
        let picture =
            self.picture.clone().map(|bytes| Attachment::Picture { name: notes::picture_name(*id), bytes });
        Message { file: picture.or(whole), ..card.into() }
    }

    fn share_button(&self) -> Button {
        Action::from(Anywhere::Share(self.kept.campaign, self.kept.id)).main("Show the table")
    }

    /// `None` unless it is the table's.
    pub fn public(&self) -> Option<Public> {
        let shown_by = self.kept.holder_name.as_ref().map(|holder| md!("**{}** shows the others:", holder));
        (self.kept.note.seen_by == SeenBy::Table)
            .then(|| Public::new(self.message()).noting(shown_by).buttons([Shortcut::Journal.button()]))
    }

    pub fn for_holder(&self, campaign: &Campaign) -> DirectMessage {
        DirectMessage::new(self.message())
            .noting([md!("-# {}", campaign.name)])
            .buttons([self.share_button()])
    }

    /// `None` unless it is for them.
    pub fn for_gms(&self, campaign: &Campaign) -> Option<DirectMessage> {
        (self.kept.note.seen_by == SeenBy::Gm)
            .then(|| DirectMessage::new(self.message()).noting([md!("-# {}", campaign.name)]))
    }

    pub fn private(&self, rights: Rights) -> Private {
        let KeptNote { id, campaign, .. } = self.kept;
        let buttons = [
            rights.share.then(|| self.share_button()),
            rights.edit.then(|| action(campaign, JournalMove::AskEdit(id)).plain("Edit")),
            rights
                .delete
                .then(|| action(campaign, JournalMove::AskDelete(id)).button("Delete", ButtonStyle::Danger)),
            Some(action(campaign, JournalMove::List(None, 0)).plain("◀ Journal")),
        ];
        Private::new(self.message()).buttons(buttons.into_iter().flatten())
    }

    pub fn ask_to_delete(&self) -> Private {
        let delete = action(self.kept.campaign, JournalMove::Delete(self.kept.id));
        Private::new(self.message())
            .noting(["Delete this for good?".into()])
            .buttons(delete.confirm("Delete it"))
    }

    pub fn edit_form(&self) -> Form {
        let KeptNote { id, campaign, note, .. } = &self.kept;
        form(&action(*campaign, JournalMove::Edit(*id)), "Edit", [&note.title, &note.text])
    }
}

pub fn new_form(campaign: CampaignId, seen_by: SeenBy) -> Form {
    let heading = match seen_by {
        SeenBy::Table => "A note for the table",
        SeenBy::Me => "A note for you alone",
        SeenBy::Gm => "A note for you and the GMs",
    };
    form(&action(campaign, JournalMove::New(seen_by)), heading, ["", ""])
}

fn form(action: &Action, heading: &str, [title, text]: [&str; 2]) -> Form {
    let text = FormInput { paragraph: true, ..FormInput::line("Text", text) };
    Form {
        id: action.id(),
        title: heading.into(),
        inputs: vec![FormInput::line("Title, if you like", title), text],
    }
}

pub fn search_form(campaign: CampaignId) -> Form {
    let id = action(campaign, JournalMove::Words).id();
    Form { id, title: "Search the journal".into(), inputs: vec![FormInput::line("Words", "")] }
}

pub fn kept_from_the_table() -> Markdown {
    "-# This channel may be private, so the note is not the table's yet.".into()
}

pub fn shared() -> Private {
    Private::text("The table has it now, and so does the journal.")
}

pub fn deleted() -> Markdown {
    "Deleted. Any copy that was posted stays until you delete that too.".into()
}

/// A page of the journal. `notes` holds one more than a page if another follows.
pub fn list(campaign: CampaignId, notes: &[KeptNote], only: Option<NoteKind>, page: usize) -> Private {
    let (heading, other, label) = match only {
        Some(NoteKind::Handout) => ("Handouts", None, "Everything"),
        _ => ("Journal", Some(NoteKind::Handout), "Handouts"),
    };
    let pages = pager(page, notes.len() > PAGE, |page| action(campaign, JournalMove::List(only, page)));
    let views = [
        action(campaign, JournalMove::AskWords).plain("Search"),
        action(campaign, JournalMove::List(other, 0)).plain(label),
        Shortcut::Recap.button(),
    ];
    let writing =
        [(SeenBy::Table, "Note for the table"), (SeenBy::Me, "To myself"), (SeenBy::Gm, "To the GMs")]
            .map(|(seen_by, label)| action(campaign, JournalMove::AskNew(seen_by)).plain(label));
    listed(campaign, (heading.into(), "There is nothing here yet."), notes, &[])
        .buttons(pages.into_iter().chain(views))
        .buttons(writing)
}

/// A page of what some words find.
pub fn found(campaign: CampaignId, notes: &[KeptNote], words: &[String], page: usize) -> Private {
    let query = join(words, " ");
    let mut pages =
        pager(page, notes.len() > PAGE, |page| action(campaign, JournalMove::Find(query.clone(), page)));
    pages.retain(|button| text::width(&button.id) <= most::CUSTOM_ID);
    let others = [
        action(campaign, JournalMove::AskWords).plain("Search again"),
        action(campaign, JournalMove::List(None, 0)).plain("◀ Journal"),
    ];
    let heading = md!("Journal: {}", text::shorten(&query, 60));
    listed(campaign, (heading, "Nothing that you can see has all of those words."), notes, words)
        .buttons(pages.into_iter().chain(others))
}

fn listed(
    campaign: CampaignId,
    (heading, if_empty): (Markdown, &'static str),
    notes: &[KeptNote],
    words: &[String],
) -> Private {
    let shown = notes.iter().take(PAGE);
    let line = |KeptNote { note, at, .. }: &KeptNote| {
        let heading = md!("{} **{}** · {}", sign(note), text::shorten(title(note), 40), day(*at));
        md!("{}\n{}", heading, excerpt(&note.text, words)).trimmed()
    };
    let choice = |kept: &KeptNote| {
        option(&kept.id, format!("{} {}", sign(&kept.note), title(&kept.note)), excerpt(&kept.note.text, &[]))
    };
    let body = if notes.is_empty() { if_empty.into() } else { Markdown::lines_of(shown.clone().map(line)) };
    let menu = action(campaign, JournalMove::Pick).menu("Open…", shown.map(choice));
    Private::new(Message::from(Card::new(heading, body)).menu(menu))
}

/// A little of a text, from just before the first of these words.
fn excerpt(text: &str, words: &[String]) -> String {
    // Enough of a word to find it whatever its ending.
    let stems: Vec<String> = words.iter().map(|word| word.chars().take(4).collect()).collect();
    let is_wanted =
        |word: &str| text::words(word).iter().any(|word| stems.iter().any(|stem| word.starts_with(stem)));
    let found = if words.is_empty() { None } else { text.split_whitespace().position(is_wanted) };
    let skipped = found.unwrap_or(0).saturating_sub(3);
    let rest = join(text.split_whitespace().skip(skipped).take(EXCERPT), " ");
    format!("{}{}", if skipped > 0 { "…" } else { "" }, text::shorten(&rest, EXCERPT))
}
