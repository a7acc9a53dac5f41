//! The buttons, menus and forms that a member can use.

use fatekeeper::chat::{Button, Control, Form, Input, Menu, Message, Reply};
use fatekeeper::views::action::{Action, Anywhere, AtTable, ForGm, decode};
use strum::VariantNames;

pub fn buttons(message: &Message) -> impl Iterator<Item = &Button> {
    message
        .controls
        .iter()
        .flat_map(|control| if let Control::Buttons(row) = control { &row[..] } else { &[] })
}

pub fn menus(message: &Message) -> impl Iterator<Item = &Menu> {
    message
        .controls
        .iter()
        .filter_map(|control| if let Control::Menu(menu) = control { Some(menu) } else { None })
}

pub fn has_button(message: &Message, label: &str) -> bool {
    buttons(message).any(|button| button.label == label)
}

/// A button, one option of a menu, or a form.
#[derive(Clone, Debug)]
pub struct Widget {
    pub label: String,
    pub id: String,
    pub values: Vec<String>,
    pub form: Option<Form>,
}

impl Widget {
    pub fn button(label: &str, id: String) -> Self {
        Self { label: label.into(), id, values: Vec::new(), form: None }
    }

    pub fn on(message: &Message) -> Vec<Self> {
        let options = menus(message).flat_map(|menu| {
            menu.options.iter().map(|option| Self {
                values: vec![option.value.clone()],
                ..Self::button(&option.label, menu.id.clone())
            })
        });
        options.chain(buttons(message).map(|button| Self::button(&button.label, button.id.clone()))).collect()
    }

    pub fn in_reply(reply: &Reply) -> Vec<Self> {
        match reply {
            Reply::Public(message) | Reply::Private(message) | Reply::Update(message) => Self::on(message),
            Reply::Form(form) => vec![Self {
                values: form.inputs.iter().map(|input| input.value.clone()).collect(),
                form: Some(form.clone()),
                ..Self::button(&form.title, form.id.clone())
            }],
            Reply::Suggest(_) | Reply::Repeated => Vec::new(),
        }
    }

    pub fn action(&self) -> Action {
        decode(&self.id).unwrap()
    }

    pub fn input(&self) -> Input {
        Input::Control { id: self.id.clone(), values: self.values.clone() }
    }
}

/// A kind of control: the name of its action's enum, and of the variant.
pub type Variant = (&'static str, &'static str);

pub fn variant(action: &Action) -> Variant {
    match action {
        Action::Anywhere(action) => ("Anywhere", action.into()),
        Action::Table(_, action) => ("AtTable", action.into()),
        Action::Gm(_, action) => ("ForGm", action.into()),
    }
}

pub fn all_variants() -> impl Iterator<Item = Variant> {
    [("Anywhere", Anywhere::VARIANTS), ("AtTable", AtTable::VARIANTS), ("ForGm", ForGm::VARIANTS)]
        .into_iter()
        .flat_map(|(family, names)| names.iter().map(move |&name| (family, name)))
}
