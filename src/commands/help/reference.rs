//! The commands' own pages in `/help`, and the docs' reference. Both are made from the commands' definitions.

use std::collections::BTreeSet;
use std::fmt::Write;

use itertools::join;

use crate::commands::frame::definition::{Authority, Command};
use crate::commands::frame::param::{Param, ParamKind};
use crate::commands::registry::{self, about_family, all};
use crate::views::Private;
use crate::{text, views};

fn by_name(wanted: impl Fn(&&Command) -> bool) -> Vec<&'static Command> {
    let mut commands: Vec<_> = all().filter(|command| wanted(command)).collect();
    commands.sort_by_key(|command| command.path);
    commands
}

pub fn families() -> BTreeSet<&'static str> {
    all().map(Command::family).collect()
}

/// The page of the command, or of the commands, that start with these words.
pub fn page(words: &str) -> Option<Private> {
    let starts = |command: &&Command| {
        format!("{} ", text::fold(command.path)).starts_with(&format!("{} ", text::fold(words)))
    };
    match by_name(starts)[..] {
        [] => None,
        [command] => {
            let options = command.params().map(|param| (usage(param), param.about));
            Some(views::help::command(command.path, command.about, command.example, options))
        }
        ref several => {
            Some(views::help::family(words, several.iter().map(|command| (command.path, command.about))))
        }
    }
}

/// `name` if it is required, and `[name]` if not.
fn usage(param: &Param) -> String {
    if param.required { param.name.into() } else { format!("[{}]", param.name) }
}

/// The page that lists every command and option, as Markdown.
pub fn reference() -> String {
    let mut page = String::from(
        "# Commands\n\nThis page is made from the commands' own definitions, as `/help` is. Options in brackets \
         can be left out.\nCommands marked GM answer only a GM, in private. They also take `[campaign]`, to name \
         one from a direct message or another channel.\n",
    );
    for family in families() {
        let _ = write!(page, "\n## /{family}\n");
        if registry::find(family).is_none() {
            let _ = write!(page, "\n{}.\n", about_family(family));
        }
        for command in by_name(|command| command.family() == family) {
            let gm = if command.authority() == Authority::Gm { " (GM)" } else { "" };
            let _ = write!(page, "\n**/{}**{gm}: {}. `{}`\n", command.path, command.about, command.example);
            let options = command.options.iter().map(|param| {
                let choices = join(param.choices().iter().map(|(_, value)| format!("`{value}`")), ", ");
                let choices = if matches!(param.kind, ParamKind::OneOf(_)) {
                    format!(" ({choices})")
                } else {
                    String::new()
                };
                format!("- `{}`: {}{choices}\n", usage(param), param.about)
            });
            page.extend((!command.options.is_empty()).then(|| "\n".into()).into_iter().chain(options));
        }
    }
    page
}
