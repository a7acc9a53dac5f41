//! Messages, forms and suggestions as Discord's JSON. Everything borrows, and is serialised in one pass.

use serde::Serialize;

use crate::chat::{self, Attachment, ButtonStyle, Card, Control, Form, Message, Suggestion, Tone};
use crate::limits;

const SUPPRESS_EMBEDS: u32 = 1 << 2;
const EPHEMERAL: u32 = 1 << 6;

/// The first answer to an interaction.
#[derive(Serialize)]
pub struct Callback<'a> {
    r#type: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    data: Option<Data<'a>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Data<'a> {
    Message(Body<'a>),
    Placeholder { flags: u32 },
    Choices { choices: Vec<Named<'a>> },
    Form { custom_id: &'a str, title: &'a str, components: Vec<Row<'a>> },
}

impl<'a> Callback<'a> {
    pub fn message(body: Body<'a>) -> Self {
        Self { r#type: 4, data: Some(Data::Message(body)) }
    }

    /// "Thinking…", for the member alone. There is no public kind, since that would show the command's options.
    pub fn placeholder() -> Self {
        Self { r#type: 5, data: Some(Data::Placeholder { flags: EPHEMERAL }) }
    }

    pub fn deferred_update() -> Self {
        Self { r#type: 6, data: None }
    }

    pub fn update(message: &'a Message) -> Self {
        Self { r#type: 7, data: Some(Data::Message(Body::edit(message))) }
    }

    pub fn suggest(rows: &'a [Suggestion]) -> Self {
        let choices = rows.iter().map(|row| Named { name: &row.label, value: &row.value }).collect();
        Self { r#type: 8, data: Some(Data::Choices { choices }) }
    }

    /// Inputs sit in action rows, since serenity loses the values of inputs that sit in labels.
    pub fn form(form: &'a Form) -> Self {
        let inputs = form.inputs.iter().enumerate().map(|(place, input)| Component::Input {
            r#type: 4,
            custom_id: place.to_string(),
            style: if input.paragraph { 2 } else { 1 },
            label: &input.label,
            placeholder: &input.placeholder,
            value: &input.value,
            required: false,
            max_length: limits::LONG_TEXT,
        });
        let components = inputs.map(|input| Row::of(vec![input])).collect();
        Self { r#type: 9, data: Some(Data::Form { custom_id: &form.id, title: &form.title, components }) }
    }
}

/// A message. Every part is always present, so that an edit leaves nothing of the old one behind.
#[derive(Serialize)]
pub struct Body<'a> {
    content: &'a str,
    embeds: Vec<Embed<'a>>,
    components: Vec<Row<'a>>,
    attachments: Vec<File<'a>>,
    allowed_mentions: Mentions,
    flags: u32,
    #[serde(flatten)]
    once: Option<Once>,
}

/// Nothing in the text pings, except these members.
#[derive(Default, Serialize)]
struct Mentions {
    parse: [(); 0],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    users: Vec<String>,
}

#[derive(Serialize)]
struct Once {
    nonce: String,
    enforce_nonce: bool,
}

impl<'a> Body<'a> {
    pub fn public(message: &'a Message) -> Self {
        let file = message.file.as_ref();
        Self {
            content: &message.text,
            embeds: message.card.iter().map(|card| Embed::new(card, file)).collect(),
            components: message.controls.iter().map(Row::new).collect(),
            attachments: file.iter().map(|file| File { id: 0, filename: file.parts().0 }).collect(),
            allowed_mentions: Mentions {
                parse: [],
                users: message.notify.iter().map(ToString::to_string).collect(),
            },
            // The flag that stops link previews would hide a card too.
            flags: if message.card.is_some() { 0 } else { SUPPRESS_EMBEDS },
            once: None,
        }
    }

    pub fn private(message: &'a Message) -> Self {
        let body = Self::public(message);
        Self { flags: body.flags | EPHEMERAL, ..body }
    }

    /// An edit can't change who sees a message.
    pub fn edit(message: &'a Message) -> Self {
        Self { allowed_mentions: Mentions::default(), ..Self::public(message) }
    }

    /// For a few minutes, Discord answers a second post with the same nonce by returning the first.
    pub fn once(self, nonce: u64) -> Self {
        Self { once: Some(Once { nonce: nonce.to_string(), enforce_nonce: true }), ..self }
    }
}

/// A choice, or a card's field.
#[derive(Serialize)]
pub struct Named<'a> {
    pub name: &'a str,
    pub value: &'a str,
}

#[derive(Serialize)]
struct File<'a> {
    id: u8,
    filename: &'a str,
}

#[derive(Serialize)]
struct Embed<'a> {
    #[serde(skip_serializing_if = "str::is_empty")]
    title: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    description: &'a str,
    color: u32,
    fields: Vec<Named<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    footer: Option<Footer<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    image: Option<Image>,
    #[serde(skip_serializing_if = "Option::is_none")]
    thumbnail: Option<Image>,
}

#[derive(Serialize)]
struct Footer<'a> {
    text: &'a str,
}

#[derive(Serialize)]
struct Image {
    url: String,
}

impl<'a> Embed<'a> {
    fn new(card: &'a Card, file: Option<&Attachment>) -> Self {
        let attached = |name| Some(Image { url: format!("attachment://{name}") });
        let (image, thumbnail) = match file {
            Some(Attachment::Picture { name, .. }) => (attached(name), None),
            Some(Attachment::Portrait { name, .. }) => (None, attached(name)),
            Some(Attachment::Download { .. }) | None => (None, None),
        };
        Self {
            title: &card.title,
            description: &card.body,
            color: match card.tone {
                Tone::Plain => 0x5B_6B_8C,
                Tone::Waiting => 0xE0_A1_2F,
                Tone::Done => 0x3B_A5_5D,
                Tone::Failed => 0xD8_3C_3E,
                Tone::Secret => 0x8E_44_AD,
                Tone::Game([red, green, blue]) => u32::from_be_bytes([0, red, green, blue]),
            },
            fields: card.fields.iter().map(|(name, value)| Named { name, value }).collect(),
            footer: (!card.footer.is_empty()).then_some(Footer { text: &card.footer }),
            image,
            thumbnail,
        }
    }
}

#[derive(Serialize)]
struct Row<'a> {
    r#type: u8,
    components: Vec<Component<'a>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Component<'a> {
    Button {
        r#type: u8,
        custom_id: &'a str,
        label: &'a str,
        style: u8,
    },
    Menu {
        r#type: u8,
        custom_id: &'a str,
        #[serde(skip_serializing_if = "str::is_empty")]
        placeholder: &'a str,
        options: Vec<MenuOption<'a>>,
        min_values: usize,
        max_values: usize,
    },
    Input {
        r#type: u8,
        custom_id: String,
        style: u8,
        label: &'a str,
        #[serde(skip_serializing_if = "str::is_empty")]
        placeholder: &'a str,
        #[serde(skip_serializing_if = "str::is_empty")]
        value: &'a str,
        required: bool,
        max_length: usize,
    },
}

#[derive(Serialize)]
struct MenuOption<'a> {
    label: &'a str,
    value: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    description: &'a str,
}

impl<'a> Row<'a> {
    fn of(components: Vec<Component<'a>>) -> Self {
        Self { r#type: 1, components }
    }

    fn new(control: &'a Control) -> Self {
        Self::of(match control {
            Control::Buttons(buttons) => buttons.iter().map(Component::button).collect(),
            Control::Menu(menu) => vec![Component::menu(menu)],
        })
    }
}

impl<'a> Component<'a> {
    fn button(button: &'a chat::Button) -> Self {
        let style = match button.style {
            ButtonStyle::Main => 1,
            ButtonStyle::Plain => 2,
            ButtonStyle::Danger => 4,
        };
        Self::Button { r#type: 2, custom_id: &button.id, label: &button.label, style }
    }

    fn menu(menu: &'a chat::Menu) -> Self {
        let option = |row: &'a chat::MenuOption| MenuOption {
            label: &row.label,
            value: &row.value,
            description: &row.detail,
        };
        Self::Menu {
            r#type: 3,
            custom_id: &menu.id,
            placeholder: &menu.placeholder,
            options: menu.options.iter().map(option).collect(),
            min_values: 1,
            max_values: menu.most,
        }
    }
}
