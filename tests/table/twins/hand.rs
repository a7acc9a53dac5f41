//! A seeded hand that makes choices, and the controls that it can reach for.

use fatekeeper::chat::{Form, Input, Message, Reply, Response};
use fatekeeper::dice::{Dice, Fair};
use fatekeeper::views::action::{Action, Anywhere, AtTable, ForGm, decode};
use strum::VariantNames;

use crate::harness::{buttons, menus};

pub struct Hand(Fair);

impl Hand {
    pub fn seeded(seed: u64) -> Self {
        Self(Fair::seeded(seed, 0))
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.0.roll(count.try_into().unwrap()) as usize - 1
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn any<T: Clone>(&mut self, items: &[T]) -> Option<T> {
        (!items.is_empty()).then(|| items[self.below(items.len())].clone())
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        self.any(items).unwrap()
    }
}

/// A button, one option of a menu, or a form.
#[derive(Clone, Debug)]
pub struct Knob {
    pub label: String,
    pub id: String,
    pub values: Vec<String>,
    pub form: Option<Form>,
}

impl Knob {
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

/// An action's enum, and its variant.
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

/// A private warning that changed nothing and told nobody. A GM's download has a warning, but isn't one.
pub fn is_refusal(response: &Response) -> bool {
    let warns = |message: &Message| message.text.starts_with('⚠') && message.file.is_none();
    matches!(&response.reply, Reply::Private(message) if warns(message))
        && !response.changed
        && response.outbox.is_empty()
}
