//! The manual: its Markdown is whole, its links lead somewhere, and its examples work.

use std::fs;
use std::path::{Path, PathBuf};

use fatekeeper::commands;
use fatekeeper::rules::SYSTEMS;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::harness::Table;

#[derive(Default)]
struct Page {
    path: PathBuf,
    anchors: Vec<String>,
    links: Vec<String>,
    /// Each block's language and its text. `toml part` marks what is not a whole file.
    blocks: Vec<(String, String)>,
    /// Code within a sentence.
    spans: Vec<String>,
    /// Rows that don't fit their table, and marks that Markdown left as they were.
    garbled: Vec<String>,
}

impl Page {
    fn read(path: PathBuf) -> Self {
        let text = fs::read_to_string(&path).unwrap().replace('\r', "");
        let (mut page, mut words, mut columns) = (Self { path, ..Self::default() }, String::new(), 0);
        let mut language = None;
        for (event, place) in Parser::new_ext(&text, Options::ENABLE_TABLES).into_offset_iter() {
            let source = &text[place];
            match event {
                Event::Start(Tag::Table(alignments)) => columns = alignments.len(),
                Event::Start(Tag::TableRow)
                    if source.replace("\\|", "").matches('|').count() != columns + 1 =>
                {
                    page.garbled.push(source.into());
                }
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.into_string());
                }
                Event::Start(Tag::Heading { .. }) => words.clear(),
                Event::End(TagEnd::Heading(_)) => page.anchors.push(anchor(&words)),
                Event::Start(Tag::CodeBlock(kind)) => {
                    words.clear();
                    language = Some(if let CodeBlockKind::Fenced(name) = kind {
                        name.into_string()
                    } else {
                        String::new()
                    });
                }
                Event::End(TagEnd::CodeBlock) => page.blocks.push((language.take().unwrap(), words.clone())),
                Event::Code(code) => {
                    words.push_str(&code);
                    page.spans.push(code.into_string());
                }
                Event::Text(_)
                    if language.is_none()
                        && (source.contains('`') || source.starts_with("| ") || source.contains("](")) =>
                {
                    page.garbled.push(source.into());
                }
                Event::Text(text) => words.push_str(&text),
                _ => {}
            }
        }
        page
    }

    /// The game that its examples are in.
    fn system(&self) -> &'static str {
        let own = SYSTEMS.iter().find(|system| self.path.file_stem().unwrap() == system.id);
        own.map_or(if self.path.ends_with("recipes.md") { "custom" } else { "imperium" }, |system| system.id)
    }
}

/// As GitHub makes one from a heading.
fn anchor(heading: &str) -> String {
    heading
        .to_lowercase()
        .replace(' ', "-")
        .replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), "")
}

fn pages() -> Vec<Page> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files =
        ["", "docs", "docs/games"].into_iter().flat_map(|folder| fs::read_dir(root.join(folder)).unwrap());
    let paths = files.map(|file| file.unwrap().path().canonicalize().unwrap());
    paths.filter(|path| path.extension().is_some_and(|ending| ending == "md")).map(Page::read).collect()
}

/// Fails with each fault that `find` gives, under its page's name.
fn assert_no_faults(mut find: impl FnMut(&Page) -> Vec<String>) {
    let named = |page: &Page| {
        find(page).iter().map(|fault| format!("{}: {fault}", page.path.display())).collect::<Vec<_>>()
    };
    let faults: Vec<_> = pages().iter().flat_map(named).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn no_table_or_mark_is_garbled() {
    assert_no_faults(|page| page.garbled.clone());
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let all = pages();
    assert_no_faults(|page| {
        let is_broken = |link: &&String| {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() {
                Ok(page.path.clone())
            } else {
                page.path.with_file_name(file).canonicalize()
            };
            let has_heading = |target| {
                all.iter().any(|other| other.path == target && other.anchors.iter().any(|one| one == heading))
            };
            !target.is_ok_and(|target| heading.is_empty() || has_heading(target))
        };
        page.links.iter().filter(|link| !link.contains("://")).filter(is_broken).cloned().collect()
    });
}

#[test]
fn every_command_and_option_that_is_named_exists() {
    assert_no_faults(|page| {
        let is_wrong = |span: &&String| {
            let Some(typed) = span.strip_prefix('/') else { return false };
            let is_family = |command: &&commands::Command| command.path.starts_with(&format!("{typed} "));
            let is_named =
                |command: &&commands::Command| format!("{typed} ").starts_with(&format!("{} ", command.path));
            let Some(command) = commands::all().find(is_named) else {
                // The terminal's own commands, other bots' commands and paths are one word.
                return typed.contains(' ')
                    && commands::all().any(|command| typed.split(' ').next() == Some(command.family()))
                    && commands::all().find(is_family).is_none();
            };
            let options = typed.split(' ').filter_map(|word| Some(word.split_once(':')?.0));
            let mut options = options
                .filter(|name| name.bytes().all(|letter| letter.is_ascii_lowercase() || letter == b'_'));
            options.any(|name| command.params().all(|param| param.name != name))
        };
        page.spans.iter().filter(is_wrong).cloned().collect()
    });
}

#[test]
fn every_command_on_a_line_of_its_own_works() {
    assert_no_faults(|page| {
        let blocks = page.blocks.iter().filter(|(language, _)| language.is_empty());
        let lines: Vec<_> =
            blocks.flat_map(|(_, text)| text.lines()).filter(|line| line.starts_with('/')).collect();
        let table = Table::new();
        let (gm, mut seat) = (table.seat("gm"), table.seat("gm"));
        if lines.first().is_some_and(|first| !first.starts_with("/campaign create")) {
            gm.run(&format!("/campaign create name:Hive Tertius system:{}", page.system())).done();
        }
        let mut faults = Vec::new();
        for (nth, line) in lines.into_iter().enumerate() {
            if let Some(name) = line.strip_prefix("/as ") {
                seat = table.seat(if name == "gm" { "gm" } else { "ann" });
                continue;
            }
            let is_founding = line.starts_with("/campaign create");
            if nth == 0 && !is_founding {
                bring_velspere(&table);
            }
            let said = seat.run(line).text();
            faults.extend(said.starts_with('⚠').then(|| format!("{line}: {said}")));
            if is_founding {
                bring_velspere(&table);
            }
        }
        faults
    });
}

/// The character whom the examples name.
fn bring_velspere(table: &Table) {
    table.seat("gm").run("/character create name:Velspere method:quick").done();
    table.seat("gm").run("/gm set character:Velspere field:Abilities value:+Silent Move");
}

#[test]
fn every_rules_file_is_accepted() {
    assert_no_faults(|page| {
        let table = Table::new();
        let gm = table.seat("gm");
        gm.run(&format!("/campaign create name:Hive Tertius system:{}", page.system())).done();
        let files = page.blocks.iter().filter(|(language, _)| language == "toml");
        let answers = files.map(|(_, file)| gm.upload("campaign rules", "file", file.clone()).text());
        answers.filter(|said| !said.contains("[Use these rules]")).collect()
    });
}
