//! A draft's open question, with its controls and every die so far.

use itertools::join;

use super::action::{Action, Move, option};
use super::draft::{house_note, lead, log_lines, title, without_open_heading};
use super::markdown::{bold, pack};
use super::paging::{paged, pager};
use super::{Private, Public};
use crate::chat::{Attachment, Button, ButtonStyle, Card, Form, FormInput, Menu, Message, Tone};
use crate::limits::discord as most;
use crate::rules::Method;
use crate::rules::procedure::{
    FEW_SLOTS, LogLine, NOT_NOW, PickOption, Question, Seat, Shape, Spread, TextBox, Token,
};
use crate::store::drafts::{Draft, Plan};
use crate::text;
use crate::text::{Markdown, md};

/// What a card keeps for its title, its footer and a word on a shortened log.
const FRAME: usize = most::TITLE + 100;

/// A draft at its open question.
pub struct Prompt<'a> {
    pub draft: &'a Draft,
    pub log: &'a [LogLine],
    pub question: &'a Question,
    /// Of the question's options.
    pub page: usize,
    /// False where only the player is looking at a GM's question.
    pub answerable: bool,
    /// Makes the action for a move, which differs between the player's message and a GM's inbox.
    pub action: &'a dyn Fn(Move) -> Action,
}

impl Prompt<'_> {
    /// A creation happens in the open.
    pub fn creation(&self) -> Option<Public> {
        matches!(self.draft.plan, Plan::Create { .. }).then(|| Public::new(self.message()))
    }

    /// An advance's questions can name the character's XP.
    pub fn private(&self) -> Private {
        Private::new(self.message())
    }

    /// The form behind "Type it" and "Search".
    pub fn form(&self) -> Form {
        let search = [TextBox::line("A name, or part of one", "")];
        let inputs = match &self.question.shape {
            Shape::Write { inputs, .. } => inputs,
            Shape::Allot(spread) => std::slice::from_ref(&spread.input),
            Shape::Pick { .. } => &search,
        };
        let inputs = inputs.iter().cloned().map(|TextBox { label, example, value, long }| FormInput {
            label,
            placeholder: example,
            value,
            paragraph: long,
        });
        Form {
            id: (self.action)(Move::Submit).id(),
            title: self.question.title.clone(),
            inputs: inputs.collect(),
        }
    }

    fn message(&self) -> Message {
        let for_gm = self.question.seat == Seat::Gm;
        let tone = if for_gm { Tone::Waiting } else { Tone::Plain };
        let heading = md!("{} {}", if for_gm { "⏳ For a GM:" } else { "▶" }, self.question.title);
        let names = std::iter::once(heading).chain(std::iter::repeat("…".into()));
        let fields = names.zip(pack(self.explanation(), "\n", most::FIELD_VALUE)).collect();
        let card = Card::new(Markdown::of(title(self.draft)), lead(self.draft)).tone(tone);
        let message = logged_above(Card { fields, ..card }, self.log);
        let message = match &self.question.shape {
            _ if !self.answerable => message,
            Shape::Pick { options, most, may_stop, suggested } => {
                self.pick(message, options, *most, *may_stop, suggested.as_deref())
            }
            Shape::Write { inputs, acceptable } => self.write(message, inputs, *acceptable),
            Shape::Allot(spread) => self.allot(message, spread),
        };
        let creating = self.draft.character().is_none();
        let back = self.draft.steps.can_go_back().then(|| self.plain(Move::Back, "Back"));
        let rolled = matches!(self.draft.plan, Plan::Create { method, .. } if method != Method::Entered);
        let rest = (rolled && !for_gm).then(|| self.plain(Move::Rest, "Roll the rest for me"));
        let discard = (self.action)(Move::Discard)
            .button(if creating { "Discard" } else { "Cancel" }, ButtonStyle::Danger);
        let declinable = match &self.question.shape {
            Shape::Pick { options, .. } => options.iter().any(|option| option.name == NOT_NOW),
            Shape::Write { .. } | Shape::Allot(_) => false,
        };
        message.buttons(back.into_iter().chain(rest).chain((!declinable).then_some(discard)))
    }

    fn explanation(&self) -> Vec<Markdown> {
        let Question { help, problem, shape, .. } = self.question;
        let mut lines: Vec<_> = problem.iter().map(|problem| md!("⚠️ **{}**", problem)).collect();
        lines.extend(help.lines().map(Markdown::of));
        match shape {
            Shape::Pick { most: most @ 2.., may_stop, .. } => {
                lines.push(md!("Pick {}{}.", may_stop.then_some("up to "), most));
            }
            Shape::Allot(Spread { slots, start, focus, left, suggested, .. }) => {
                let is_crowded = start.iter().filter(|&&score| score != 0).count() > 2 * FEW_SLOTS;
                let usual = |index: usize| start.get(index).copied().filter(|_| is_crowded).unwrap_or(0);
                let shown = slots.iter().enumerate();
                let shown = shown.filter(|(index, slot)| {
                    slots.len() <= FEW_SLOTS || slot.1 != usual(*index) || index == focus
                });
                let slot = |(index, (name, value, _)): (usize, &(String, i64, String))| {
                    let line = md!("{} **{}**", name, value.to_string());
                    if index == *focus { md!("__{}__", line) } else { line }
                };
                lines.extend(pack(shown.map(slot), " · ", most::FIELD_VALUE));
                lines.extend([bold(left), md!("Suggested: {}", suggested)]);
            }
            Shape::Pick { .. } | Shape::Write { .. } => {}
        }
        let prompt = if matches!(shape, Shape::Pick { .. }) { "Pick one." } else { "Answer below." };
        if lines.is_empty() { vec![prompt.into()] } else { lines }
    }

    fn plain(&self, step: Move, label: impl Into<String>) -> Button {
        (self.action)(step).plain(label)
    }

    fn pick(
        &self,
        message: Message,
        options: &[PickOption],
        count: usize,
        may_stop: bool,
        default: Option<&str>,
    ) -> Message {
        let by_chance = default.is_none() && !may_stop;
        let chance = by_chance.then(|| (self.action)(Move::Suggested).main("Pick for me"));
        let style = |main: bool| if main { ButtonStyle::Main } else { ButtonStyle::Plain };
        let done = may_stop.then(|| (self.action)(Move::Done).button("Done", style(default.is_none())));
        let simple = count == 1 && options.len() <= most::BUTTONS_IN_ROW;
        if simple && options.iter().all(|option| option.detail.is_empty()) {
            let button = |PickOption { name, .. }: &PickOption| {
                (self.action)(Move::Pick(Token::of(name))).button(name, style(default == Some(name)))
            };
            return message.buttons(options.iter().map(button).chain(chance).chain(done));
        }
        let (shown, page, more) = paged(options, self.page, most::CHOICES);
        let listed = shown.iter().map(|PickOption { name, detail }| option(&Token::of(name), name, detail));
        let menu = Menu { most: count, ..(self.action)(Move::Menu).menu(&self.question.title, listed) };
        let default = default.map(|name| (self.action)(Move::Suggested).main(format!("Default: {name}")));
        let search = (options.len() > most::CHOICES).then(|| self.plain(Move::OpenForm, "Search"));
        let pages = pager(page, more, |page| (self.action)(Move::Page(page)));
        message.menu(menu).buttons(default.into_iter().chain(chance).chain(done).chain(search).chain(pages))
    }

    fn write(&self, message: Message, inputs: &[TextBox], acceptable: bool) -> Message {
        if !acceptable {
            return message.buttons([(self.action)(Move::OpenForm).main("Type it")]);
        }
        let values = join(inputs.iter().map(|input| &input.value).filter(|value| !value.is_empty()), ", ");
        let label = match inputs {
            _ if values.is_empty() => "Skip".into(),
            [_] => format!("Use {}", text::shorten(&values, 40)),
            _ => "Keep as it is".into(),
        };
        message.buttons([(self.action)(Move::Suggested).main(label), self.plain(Move::OpenForm, "Type it")])
    }

    fn allot(&self, message: Message, spread: &Spread) -> Message {
        let slots: Vec<_> = spread.slots.iter().enumerate().collect();
        let (shown, page, more) = paged(&slots, self.page, most::CHOICES);
        let listed =
            shown.iter().map(|(index, (name, value, range))| option(index, format!("{name} {value}"), range));
        let focus = spread.slots.get(spread.focus).map_or("", |(name, ..)| name);
        let mut steps = vec![-spread.stride, -1, 1, spread.stride];
        steps.dedup();
        let nudges = steps.into_iter().map(|step| self.plain(Move::Nudge(step), format!("{step:+}")));
        let done = spread.legal.then(|| self.plain(Move::Done, "Done"));
        let choices = [
            (self.action)(Move::Suggested).main("Use the suggestion"),
            self.plain(Move::OpenForm, "Type it"),
        ];
        message
            .menu((self.action)(Move::Focus).menu(&format!("Changing {focus}"), listed))
            .buttons(nudges)
            .buttons(
                choices
                    .into_iter()
                    .chain(done)
                    .chain(pager(page, more, |page| (self.action)(Move::Page(page)))),
            )
    }
}

/// Adds the log to a card's body, in the room that its fields leave.
fn logged_above(card: Card, log: &[LogLine]) -> Message {
    let log = without_open_heading(log);
    let fields: usize = card.fields.iter().map(|(name, value)| text::width(name) + text::width(value)).sum();
    let mut room = most::DESCRIPTION
        .min(most::EMBEDS.saturating_sub(fields))
        .saturating_sub(FRAME + text::width(&card.body));
    let lines: Vec<_> = log_lines(log).collect();
    let fits =
        |line: &&Markdown| room.checked_sub(text::width(line) + 1).inspect(|&left| room = left).is_some();
    let hidden = lines.len() - lines.iter().rev().take_while(fits).count();
    let notice = (hidden > 0).then(|| md!("*…{} earlier lines are in the attached file.*", hidden));
    let body = std::iter::once(card.body.clone()).chain(notice).chain(lines.into_iter().skip(hidden));
    let card = Card { body: Markdown::join(body, "\n").trimmed(), ..card };
    let file = (hidden > 0)
        .then(|| Attachment::Download { name: "rolls.txt".into(), bytes: join(log, "\n").into() });
    Message { file, ..card.footer(house_note(log)).into() }
}
