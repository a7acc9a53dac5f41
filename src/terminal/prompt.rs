//! Where a session's lines come from: a line editor, or a script.

use std::io::{self, BufRead, Write};

use rustyline::completion::{self, Completer};
use rustyline::error::ReadlineError;
use rustyline::highlight::Highlighter;
use rustyline::hint::Hinter;
use rustyline::history::DefaultHistory;
use rustyline::validate::Validator;
use rustyline::{CompletionType, Config, Context, Editor, Helper};

use super::form::CLEAR;
use super::{Candidate, Completion, Prompt, Session};

/// Plays at the keyboard until `/quit` or Ctrl-D.
pub fn converse(session: &mut Session, out: &mut impl Write) -> io::Result<()> {
    let config =
        Config::builder().completion_type(CompletionType::List).completion_show_all_if_ambiguous(true);
    let mut editor = Editor::<_, DefaultHistory>::with_config(config.build()).map_err(io::Error::other)?;
    editor.set_helper(Some(EditorHelper(session)));
    let mut line = None::<String>;
    loop {
        let width = editor.dimensions().map(|(columns, _)| columns.into());
        let Some(EditorHelper(session)) = editor.helper_mut() else { return Ok(()) };
        session.screen.width = width;
        let shown = match line {
            Some(line) => session.enter(&line),
            None => session.welcome() + &session.catch_up(),
        };
        let Some(Prompt { text, prefill }) = print(session, &shown, out)? else { return Ok(()) };
        out.flush()?;
        line =
            Some(match editor.readline_with_initial(&text, (prefill.as_deref().unwrap_or_default(), "")) {
                Ok(line) if line.is_empty() && prefill.is_some() => CLEAR.into(),
                Ok(line) if prefill.is_some() => line,
                Ok(line) => editor.add_history_entry(&line).map(|_| line).map_err(io::Error::other)?,
                Err(ReadlineError::Interrupted) => "/cancel".into(),
                Err(ReadlineError::Eof) => return Ok(()),
                Err(error) => return Err(io::Error::other(error)),
            });
    }
}

/// Plays a script, and writes a transcript in which each line follows its prompt.
pub fn read_script(session: &mut Session, script: impl BufRead, out: &mut impl Write) -> io::Result<()> {
    let unsent = session.catch_up();
    let mut next = print(session, &unsent, out)?;
    let mut lines = script.lines();
    while let Some(Prompt { text, prefill }) = &next {
        out.flush()?;
        let Some(line) = lines.next().transpose()? else { break };
        let line = line.trim_start_matches('\u{feff}').trim();
        if line.starts_with('#') || (line.is_empty() && prefill.is_none()) {
            continue;
        }
        let echo = prefill.as_deref().filter(|_| line.is_empty()).unwrap_or(line);
        write!(out, "{}", session.screen.plain(&format!("{text}{echo}")))?;
        let shown = session.enter(line);
        next = print(session, &shown, out)?;
    }
    Ok(())
}

/// Prints what a line brought about, with a gap after it except inside a form, and returns the next prompt.
fn print(session: &Session, shown: &str, out: &mut impl Write) -> io::Result<Option<Prompt>> {
    let prompt = session.prompt();
    let in_form = prompt.as_ref().is_some_and(|prompt| prompt.prefill.is_some());
    write!(out, "{shown}{}", if shown.is_empty() || in_form { "" } else { "\n" })?;
    Ok(prompt)
}

/// The session as the line editor holds it.
struct EditorHelper<'a>(&'a mut Session);

impl Completer for EditorHelper<'_> {
    type Candidate = Candidate;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context<'_>,
    ) -> rustyline::Result<(usize, Vec<Candidate>)> {
        let Completion { start, candidates } = self.0.complete(line.get(..cursor).unwrap_or(line));
        Ok((start, candidates))
    }
}

impl completion::Candidate for Candidate {
    fn display(&self) -> &str {
        &self.label
    }

    fn replacement(&self) -> &str {
        &self.text
    }
}

impl Hinter for EditorHelper<'_> {
    type Hint = String;
}

impl Highlighter for EditorHelper<'_> {}
impl Validator for EditorHelper<'_> {}
impl Helper for EditorHelper<'_> {}
