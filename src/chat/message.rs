//! Messages and forms. Discord formats only the parts that are [`Markdown`].

use serde::{Deserialize, Serialize};

use crate::ids::MemberId;
use crate::limits::discord as most;
use crate::text::Markdown;
use crate::{limits, text};

/// Discord refuses a longer list of members to ping.
const MOST_NOTIFIED: usize = 100;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Message {
    pub text: Markdown,
    pub card: Option<Box<Card>>,
    pub controls: Vec<Control>,
    /// The only members whom a mention in it pings.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notify: Vec<MemberId>,
    /// The outbox keeps only a handout's picture, and that by its name.
    #[serde(skip)]
    pub file: Option<Attachment>,
}

/// An embed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Card {
    pub title: Markdown,
    pub body: Markdown,
    pub fields: Vec<(Markdown, Markdown)>,
    pub footer: String,
    pub tone: Tone,
}

/// The colour of a card's edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tone {
    #[default]
    Plain,
    Waiting,
    Done,
    Failed,
    /// For GMs' eyes.
    Secret,
    /// A game's own red, green and blue.
    Game([u8; 3]),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Attachment {
    Download {
        name: String,
        bytes: Vec<u8>,
    },
    /// Shown across the card.
    Picture {
        name: String,
        bytes: Vec<u8>,
    },
    /// Shown in the card's corner.
    Portrait {
        name: String,
        bytes: Vec<u8>,
    },
}

impl Attachment {
    pub fn portrait(jpeg: Vec<u8>) -> Self {
        Self::Portrait { name: "portrait.jpg".into(), bytes: jpeg }
    }
    pub fn parts(&self) -> (&str, &[u8]) {
        let (Self::Download { name, bytes } | Self::Picture { name, bytes } | Self::Portrait { name, bytes }) =
            self;
        (name, bytes)
    }
}

/// One row of controls. Their text is plain.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Control {
    Buttons(Vec<Button>),
    Menu(Menu),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Button {
    pub id: String,
    pub label: String,
    pub style: ButtonStyle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ButtonStyle {
    Main,
    Plain,
    Danger,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Menu {
    pub id: String,
    pub placeholder: String,
    pub options: Vec<MenuOption>,
    /// From one to this many can be picked.
    pub most: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MenuOption {
    pub label: String,
    pub value: String,
    pub detail: String,
}

/// A modal. Its text is plain, and any input may be left empty.
#[derive(Clone, Debug, PartialEq)]
pub struct Form {
    pub id: String,
    pub title: String,
    pub inputs: Vec<FormInput>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct FormInput {
    pub label: String,
    pub placeholder: String,
    pub value: String,
    pub paragraph: bool,
}

fn cut(words: &mut String, most: usize) {
    if let std::borrow::Cow::Owned(shorter) = text::shorten(words, most) {
        *words = shorter;
    }
}

impl Message {
    pub fn text(text: impl Into<Markdown>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// Adds rows of buttons, as many as they need.
    pub fn buttons(mut self, buttons: impl IntoIterator<Item = Button>) -> Self {
        let buttons: Vec<_> = buttons.into_iter().collect();
        self.controls.extend(buttons.chunks(most::BUTTONS_IN_ROW).map(|row| Control::Buttons(row.into())));
        self
    }

    /// Adds a menu, unless it has nothing to pick.
    pub fn menu(mut self, menu: Menu) -> Self {
        self.controls.extend((!menu.options.is_empty()).then_some(Control::Menu(menu)));
        self
    }

    pub fn has_button(&self, label: &str) -> bool {
        self.controls
            .iter()
            .any(|row| matches!(row, Control::Buttons(row) if row.iter().any(|one| one.label == label)))
    }

    /// The last guard against Discord's limits. Views page whatever must not be cut.
    pub fn fitted(mut self) -> Self {
        self.text = self.text.shortened(most::CONTENT);
        if let Some(card) = &mut self.card {
            card.fit();
        }
        self.controls.truncate(most::ROWS);
        self.notify.truncate(MOST_NOTIFIED);
        for control in &mut self.controls {
            match control {
                Control::Buttons(row) => {
                    for button in row {
                        cut(&mut button.label, most::BUTTON_LABEL);
                    }
                }
                Control::Menu(menu) => menu.fit(),
            }
        }
        self
    }
}

impl From<Card> for Message {
    fn from(card: Card) -> Self {
        Self { card: Some(Box::new(card)), ..Self::default() }
    }
}

impl Card {
    pub fn new(title: impl Into<Markdown>, body: impl Into<Markdown>) -> Self {
        Self { title: title.into(), body: body.into(), ..Self::default() }
    }

    pub fn tone(self, tone: Tone) -> Self {
        Self { tone, ..self }
    }

    pub fn footer(self, footer: impl Into<String>) -> Self {
        Self { footer: footer.into(), ..self }
    }

    /// Adds a field, unless its value is empty.
    pub fn field(mut self, name: impl Into<Markdown>, value: impl Into<Markdown>) -> Self {
        self.fields.extend(Some((name.into(), value.into())).filter(|(_, value)| !value.is_empty()));
        self
    }

    fn fit(&mut self) {
        cut(&mut self.footer, most::FOOTER);
        let mut room = most::EMBEDS - text::width(&self.footer);
        let mut take = |words: &mut Markdown, most: usize| {
            *words = std::mem::take(words).shortened(most.min(room));
            room = room.saturating_sub(text::width(words));
            !words.is_empty()
        };
        take(&mut self.title, most::TITLE);

        take(&mut self.body, most::DESCRIPTION);
        self.fields.truncate(most::FIELDS);
        self.fields.retain_mut(|(name, value)| take(name, most::TITLE) && take(value, most::FIELD_VALUE));
    }
}

impl Menu {
    fn fit(&mut self) {
        cut(&mut self.placeholder, most::CHOICE_TEXT);
        self.options.truncate(most::CHOICES);
        self.most = self.most.min(self.options.len()).max(1);
        for option in &mut self.options {
            cut(&mut option.label, most::CHOICE_TEXT);
            cut(&mut option.detail, most::CHOICE_TEXT);
        }
    }
}

impl FormInput {
    pub fn line(label: impl Into<String>, value: impl Into<String>) -> Self {
        Self { label: label.into(), placeholder: String::new(), value: value.into(), paragraph: false }
    }
}

impl Form {
    pub fn fitted(mut self) -> Self {
        cut(&mut self.title, most::FORM_LABEL);
        for input in &mut self.inputs {
            cut(&mut input.label, most::FORM_LABEL);
            cut(&mut input.placeholder, most::CHOICE_TEXT);
            cut(&mut input.value, limits::LONG_TEXT);
        }
        self
    }
}
