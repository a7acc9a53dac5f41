//! Discord's limits, which every response in these tests is held to.

use std::collections::HashSet;

use fatekeeper::chat::{Control, Message, Reply, Response};

fn within(what: &str, text: &str, range: std::ops::RangeInclusive<usize>) {
    // No text has more UTF-16 units than bytes, so most need no counting.
    let fits = range.contains(&text.len()) || range.contains(&text.encode_utf16().count());
    assert!(fits, "{what} is not within {range:?}: {text}");
}

pub fn check(response: &Response) {
    response.outbox.iter().for_each(|letter| message(&letter.message));
    match &response.reply {
        Reply::Public(reply) | Reply::Private(reply) | Reply::Update(reply) => message(reply),
        Reply::Form(form) => {
            within("a form's id", &form.id, 1..=100);
            within("a form's title", &form.title, 1..=45);
            assert!((1..=5).contains(&form.inputs.len()));
            form.inputs.iter().for_each(|input| within("an input's label", &input.label, 1..=45));
        }
        Reply::Suggest(rows) => {
            assert!(rows.len() <= 25);
            rows.iter()
                .flat_map(|row| [&row.label, &row.value])
                .for_each(|text| within("a row", text, 1..=100));
        }
        Reply::Repeated => {}
    }
}

fn message(message: &Message) {
    assert!(!message.text.is_empty() || message.card.is_some() || message.file.is_some(), "an empty message");
    within("the text", &message.text, 0..=2_000);
    if let Some(card) = &message.card {
        let fields = card.fields.iter().flat_map(|(name, value)| [&**name, value]);
        within(
            "a card",
            &[&*card.title, &card.body, &card.footer].into_iter().chain(fields).collect::<String>(),
            1..=6_000,
        );
        within("a card's title", &card.title, 0..=256);
        within("a card's body", &card.body, 0..=4_096);
        assert!(card.fields.len() <= 25, "{} fields", card.fields.len());
        for (name, value) in &card.fields {
            within("a field's name", name, 0..=256);
            within("a field", value, 1..=1_024);
        }
    }
    assert!(message.controls.len() <= 5);
    let mut ids = HashSet::new();
    let mut id = |id: &String| {
        within("a control's id", id, 1..=100);
        assert!(ids.insert(id.clone()), "{id} is used twice");
    };
    for control in &message.controls {
        match control {
            Control::Buttons(row) => {
                assert!((1..=5).contains(&row.len()));
                for button in row {
                    id(&button.id);
                    within("a button's label", &button.label, 1..=80);
                }
            }
            Control::Menu(menu) => {
                id(&menu.id);
                within("a menu's placeholder", &menu.placeholder, 0..=150);
                menu.options.iter().for_each(|option| within("an option's detail", &option.detail, 0..=100));
                let values: HashSet<_> = menu.options.iter().map(|option| &option.value).collect();
                assert!(values.len() == menu.options.len() && (menu.most..=25).contains(&values.len()));
                let texts = menu.options.iter().flat_map(|option| [&option.label, &option.value]);
                texts.for_each(|text| within("an option", text, 1..=100));
            }
        }
    }
}
