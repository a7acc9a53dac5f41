//! A message's buttons and menu options as one numbered list, and picking from it.

use itertools::join;

use super::line::unquoted;
use crate::chat::{Button, Control, Input, Menu, MenuOption};
use crate::refusal::{Refusal, refuse};
use crate::text;

#[derive(Clone, Copy)]
pub enum Choice<'a> {
    Button(&'a Button),
    Option(&'a Menu, &'a MenuOption),
}

impl<'a> Choice<'a> {
    pub fn label(self) -> &'a str {
        match self {
            Self::Button(button) => &button.label,
            Self::Option(_, option) => &option.label,
        }
    }
}

/// The choices in the order that they are numbered, from 1.
pub struct Choices<'a>(Vec<Choice<'a>>);

impl<'a> Choices<'a> {
    pub fn of(controls: &'a [Control]) -> Self {
        let row = |control: &'a Control| -> Vec<_> {
            match control {
                Control::Buttons(buttons) => buttons.iter().map(Choice::Button).collect(),
                Control::Menu(menu) => {
                    menu.options.iter().map(|option| Choice::Option(menu, option)).collect()
                }
            }
        };
        Self(controls.iter().flat_map(row).collect())
    }

    pub fn labels(&self) -> impl Iterator<Item = &'a str> {
        self.0.iter().map(|choice| choice.label())
    }

    /// Whether `typed` is a whole label, or two or more of its first words. This keeps `roll the rest` from being read
    /// as a `/roll`.
    pub fn has(&self, typed: &str) -> bool {
        let typed = text::fold(typed);
        self.labels()
            .map(text::fold)
            .any(|label| label == typed || (typed.contains(' ') && label.starts_with(&format!("{typed} "))))
    }

    /// The input for a typed number or label, or for several of one menu. `None` when it names no choice.
    pub fn pick(&self, typed: &str) -> Result<Option<Input>, Refusal> {
        let items: Vec<_> = if typed.chars().all(|c| c.is_ascii_digit() || matches!(c, ' ' | ',')) {
            typed.split([' ', ',']).filter(|number| !number.is_empty()).collect()
        } else if self.has(unquoted(typed)) {
            vec![typed]
        } else {
            text::items(typed).collect()
        };
        let picked: Option<Vec<_>> =
            items.into_iter().map(|item| self.find(item)).collect::<Result<_, _>>()?;
        let (id, values) = match picked.unwrap_or_default().as_slice() {
            [] => return Ok(None),
            [Choice::Button(button)] => (&button.id, Vec::new()),
            all @ [Choice::Option(menu, _), ..] => (&menu.id, values(menu, all)?),
            [Choice::Button(_), ..] => refuse!("Press one button at a time."),
        };
        Ok(Some(Input::Control { id: id.clone(), values }))
    }

    fn find(&self, typed: &str) -> Result<Option<Choice<'a>>, Refusal> {
        if typed.bytes().all(|byte| byte.is_ascii_digit()) {
            let choice = typed.parse::<usize>().ok().and_then(|number| self.0.get(number.checked_sub(1)?));
            return match (choice, self.0.len()) {
                (Some(&choice), _) => Ok(Some(choice)),
                (None, 0) => {
                    refuse!("There is nothing to choose just now. /earlier goes back to older buttons.")
                }
                (None, 1) => refuse!("The only choice is 1."),
                (None, last) => refuse!("The choices run from 1 to {last}."),
            };
        }
        let typed = unquoted(typed);
        let numbered = || (1..).zip(self.0.iter().copied());
        // An exact match comes first, because the looser one ignores dashes and so can't tell `1` from `-1`.
        let mut found: Vec<(usize, _)> = numbered().filter(|(_, choice)| choice.label() == typed).collect();
        if found.is_empty() {
            found.extend(numbered().filter(|(_, choice)| text::same(choice.label(), typed)));
        }
        if found.is_empty() && typed.chars().any(char::is_alphabetic) {
            // From the start of a word only, so that a stray `card` doesn't press Discard.
            let spaced = |words| format!(" {}", text::fold(words));
            found.extend(numbered().filter(|(_, choice)| spaced(choice.label()).contains(&spaced(typed))));
        }
        if found.len() > 1 {
            let fits = found.iter().map(|(number, choice)| format!("[{number}] {}", choice.label()));
            refuse!("That fits several: {}. Type the number.", join(fits, ", "));
        }
        Ok(found.pop().map(|(_, choice)| choice))
    }
}

fn values(menu: &Menu, picked: &[Choice]) -> Result<Vec<String>, Refusal> {
    let mut values = Vec::new();
    for choice in picked {
        match choice {
            Choice::Option(of, option) if of.id == menu.id => {
                values.extend((!values.contains(&option.value)).then(|| option.value.clone()));
            }
            _ => refuse!("Several choices at once must all come from one menu."),
        }
    }
    if values.len() > menu.most {
        refuse!("This menu takes at most {}.", text::plural(menu.most, "choice"));
    }
    Ok(values)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chat::ButtonStyle;

    fn picked(typed: &str) -> String {
        let option =
            |label: &str| MenuOption { label: label.into(), value: label.into(), detail: String::new() };
        let options = ["Swim", "Sword, long", "Cook", "1"].map(option).into();
        let controls = [
            Control::Menu(Menu { id: "skills".into(), placeholder: String::new(), options, most: 2 }),
            Control::Buttons(vec![Button {
                id: "back".into(),
                label: "Go back".into(),
                style: ButtonStyle::Plain,
            }]),
        ];
        match Choices::of(&controls).pick(typed) {
            Ok(Some(Input::Control { id, values })) => format!("{id}={}", values.join("+")),
            Ok(_) => "nothing".into(),
            Err(Refusal(text)) => text,
        }
    }

    #[test]
    fn choices_are_picked_by_number_or_label() {
        for (typed, expected) in [
            ("5", "back="),
            ("BACK", "back="),
            ("3, 1 3", "skills=Cook+Swim"),
            ("cook, swim", "skills=Cook+Swim"),
            ("sword, long", "skills=Sword, long"),
            ("\"1\"", "skills=1"),
            ("sw", "That fits several: [1] Swim, [2] Sword, long. Type the number."),
            ("1 2 3", "This menu takes at most 2 choices."),
            ("1 5", "Several choices at once must all come from one menu."),
            ("5 1", "Press one button at a time."),
            ("0", "The choices run from 1 to 5."),
            ("99999999999999999999999", "The choices run from 1 to 5."),
            ("dance", "nothing"),
            ("ack", "nothing"),
            ("-", "nothing"),
        ] {
            assert_eq!(picked(typed), expected, "{typed}");
        }
    }
}
