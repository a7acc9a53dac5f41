//! A form, filled in one input at a time.

use crate::chat::{Form, FormInput, Input};
use crate::ids::MessageId;
use crate::text;

/// What to type for an empty value, since an empty line keeps the value that is there.
pub const CLEAR: &str = "\"\"";

pub struct Filling {
    form: Form,
    values: Vec<String>,
    /// The message whose control opened the form.
    pub origin: Option<MessageId>,
}

impl Filling {
    pub fn new(form: Form, origin: Option<MessageId>) -> Self {
        Self { form, values: Vec::new(), origin }
    }

    /// The input to ask for next, until the form is full.
    pub fn due(&self) -> Option<&FormInput> {
        self.form.inputs.get(self.values.len())
    }

    pub fn answer(&mut self, line: &str) {
        let Some(input) = self.due() else { return };
        let value = match line {
            CLEAR => String::new(),
            _ if line.is_empty() || line == prefill(input) => input.value.clone(),
            _ if input.paragraph => line.replace("\\n", "\n"),
            _ => line.into(),
        };
        self.values.push(value);
    }

    pub fn submit(self) -> Input {
        Input::Control { id: self.form.id, values: self.values }
    }
}

/// An input's value as one line to edit.
pub fn prefill(input: &FormInput) -> String {
    text::one_line(&input.value.replace('\n', "\\n"))
}
