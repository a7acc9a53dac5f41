//! What came of a request: assertions on it, and its words as a transcript has them.

use fatekeeper::chat::{Address, Control, Form, Message, Reply, Response, Suggestion};

use super::{NAMES, Seat, member};

/// What came of one request.
#[derive(Clone, Debug)]
pub struct Seen {
    pub response: Response,
    /// What the member was told of letters that failed.
    pub follow_up: Option<Message>,
}

impl Seen {
    pub fn message(&self) -> &Message {
        let (Reply::Public(message) | Reply::Private(message) | Reply::Update(message)) =
            &self.response.reply
        else {
            panic!("not a message: {:?}", self.response.reply);
        };
        message
    }

    pub fn text(&self) -> String {
        match &self.response.reply {
            Reply::Public(message) | Reply::Private(message) | Reply::Update(message) => render(message),
            Reply::Form(form) => form
                .inputs
                .iter()
                .fold(form.title.clone(), |text, i| format!("{text}\n{}: {}", i.label, i.value)),
            other => format!("{other:?}"),
        }
    }

    pub fn form(&self) -> &Form {
        let Reply::Form(form) = &self.response.reply else { panic!("not a form: {}", self.text()) };
        form
    }

    pub fn file(&self) -> &[u8] {
        self.message().file.as_ref().unwrap_or_else(|| panic!("no file: {}", self.text())).parts().1
    }

    pub fn file_text(&self) -> String {
        String::from_utf8_lossy(self.file()).into()
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_slice(self.file()).unwrap()
    }

    pub fn suggestions(self) -> Vec<Suggestion> {
        let Reply::Suggest(rows) = self.response.reply else { panic!("not suggestions: {}", self.text()) };
        rows
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.text().contains(words), "expected {words:?} in\n{}", self.text());
        self
    }

    #[track_caller]
    pub fn omits(self, words: &str) -> Self {
        assert!(!self.text().contains(words), "did not expect {words:?} in\n{}", self.text());
        self
    }

    #[track_caller]
    pub fn public(self) -> Self {
        assert!(matches!(self.response.reply, Reply::Public(_)), "not public: {}", self.text());
        self
    }

    #[track_caller]
    pub fn private(self) -> Self {
        assert!(matches!(self.response.reply, Reply::Private(_)), "not private: {}", self.text());
        self
    }

    /// It changed something.
    #[track_caller]
    pub fn done(self) -> Self {
        assert!(self.response.changed, "nothing changed: {}", self.text());
        self
    }

    /// It was a private message with these words, and nothing changed or was sent.
    #[track_caller]
    pub fn refused(self, words: &str) -> Self {
        assert!(!self.response.changed && self.response.outbox.is_empty(), "not refused: {}", self.text());
        self.private().says("⚠️").says(words)
    }

    /// No letter went to anyone.
    #[track_caller]
    pub fn silent(self) -> Self {
        assert!(self.response.outbox.is_empty(), "sent {:?}", self.response.outbox);
        self
    }

    pub fn dm(&self, to: Seat) -> Option<&Message> {
        self.response
            .outbox
            .iter()
            .find(|letter| letter.to == Address::Member(to.id()))
            .map(|letter| &letter.message)
    }

    /// The first letter to a channel.
    pub fn posted(&self) -> Option<&Message> {
        self.response
            .outbox
            .iter()
            .find(|letter| !matches!(letter.to, Address::Member(_)))
            .map(|letter| &letter.message)
    }

    /// Every message that is put in a channel: a public reply, and letters.
    pub fn in_channel(&self) -> Vec<&Message> {
        let reply = if let Reply::Public(message) = &self.response.reply { Some(message) } else { None };
        let letters = self.response.outbox.iter().filter(|letter| !matches!(letter.to, Address::Member(_)));
        reply.into_iter().chain(letters.map(|letter| &letter.message)).collect()
    }

    /// Each message under a note of who got it, for a transcript. `name` made the request.
    pub(super) fn describe(&self, name: &str) -> String {
        let audience = match self.response.reply {
            Reply::Public(_) => "the table".into(),
            Reply::Update(_) => "in place".into(),
            _ => format!("only {name}"),
        };
        let letters = self.response.outbox.iter().map(|letter| match letter.to {
            Address::Member(member) => (format!("DM to <@{member}>"), render(&letter.message)),
            Address::Channel(channel) => (format!("posted in <#{channel}>"), render(&letter.message)),
            Address::Message(..) => ("rewritten".into(), render(&letter.message)),
        });
        let follow_up = self.follow_up.iter().map(|message| (format!("only {name}"), render(message)));
        let parts = std::iter::once((audience, self.text())).chain(letters).chain(follow_up);
        let text = parts.fold(String::new(), |all, (to, text)| {
            format!("{all}  ({to})\n    {}\n", text.replace('\n', "\n    "))
        });
        NAMES
            .iter()
            .fold(text, |text, name| text.replace(&format!("<@{}>", member(name).id), &format!("@{name}")))
    }
}

/// A message's Markdown and controls as text.
pub fn render(message: &Message) -> String {
    let mut lines = vec![message.text.to_string()];
    if let Some(card) = &message.card {
        lines.extend([format!("== {}", card.title), card.body.to_string()]);
        lines.extend(card.fields.iter().map(|(name, value)| format!("-- {name}\n{value}")));
        lines.push(card.footer.clone());
    }
    lines.extend(message.file.iter().map(|file| format!("(file {})", file.parts().0)));
    lines.extend(message.controls.iter().map(|control| match control {
        Control::Buttons(row) => itertools::join(row.iter().map(|button| format!("[{}]", button.label)), " "),
        Control::Menu(menu) => {
            format!("<{}>", itertools::join(menu.options.iter().map(|option| &option.label), " | "))
        }
    }));
    lines.retain(|line| !line.is_empty());
    lines.join("\n")
}

/// A private warning that changed nothing and told nobody. A GM's download carries a warning too, so a
/// reply with a file doesn't count.
pub fn is_refusal(response: &Response) -> bool {
    let warns = |message: &Message| message.text.starts_with('⚠') && message.file.is_none();
    matches!(&response.reply, Reply::Private(message) if warns(message))
        && !response.changed
        && response.outbox.is_empty()
}

/// How many lines of 40 letters a message's text wraps to.
pub fn phone_lines(message: &Message) -> usize {
    let text = render(&Message { controls: Vec::new(), file: None, ..message.clone() });
    let text = text.replacen("== ", "", 1).replace(['*', '\\'], "").replace("<@1", "@mem");
    let wrapped = |line: &str| {
        let words: Vec<Vec<_>> = line.split(' ').map(|word| word.chars().collect()).collect();
        let widths = words.iter().flat_map(|word| word.chunks(40)).map(<[char]>::len);
        let next = |(lines, used), width| {
            if used + width > 40 { (lines + 1, width + 1) } else { (lines, used + width + 1) }
        };
        widths.fold((1, 0), next).0
    };
    text.lines().map(wrapped).sum()
}
