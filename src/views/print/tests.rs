use itertools::join;

use super::marks::{MarkKind, PrintedRow};
use super::pages::{MARGIN, PAGE, lay_out};
use super::typeface::Fonts;
use super::*;
use crate::rules::procedure::rehearsal::quick;
use crate::rules::{FateMode, Game, Method, Options, SYSTEMS, SheetContext, Start};

fn sheet(name: &str, sections: Vec<Section>) -> Printable {
    let (subtitle, footer) = ("Human Pilot".into(), "The Long Dark".into());
    Printable { name: name.into(), subtitle, accent: None, sections, footer }
}

fn awkward() -> Printable {
    let word = "W".repeat(80);
    let story =
        "She left Škoda Deep at nineteen, owing money to everyone who had ever been kind to her. ".repeat(7);
    let ledger = (1..=60).map(|n| {
        [
            format!("2027-01-{:02}", n % 28 + 1),
            format!("+{n}"),
            format!("entry{n} {}", "for a reason ".repeat(n % 16)),
        ]
    });
    sheet(
        "Zoë Đặng-Þórsdóttir de la Peña y Łukasiewicz, Третья of Her Name, the Unready",
        vec![
            Section::facts(
                "Character",
                [("Alphabets", "Ελένη, שרה כהן, ليلى, 李雷, 🎲 e\u{301}\0".into()), (&*word, word.clone())],
            ),
            Section::grid(
                "Scores",
                ["WS", "BS", "S", "T", "Ld"],
                [["52", "41", "38", "40", "7"].map(String::from)],
            ),
            Section::list("Abilities", (1..=90).map(|n| format!("ability{n}"))),
            Section::list(&word, [&word, ") Tj ET \\ (", ""]),
            Section::facts("Story", [("Background", [&*story; 6].join("\n\n")), ("", story)]),
            Section::grid("Ledger", ["When", "XP", "Why"], ledger),
        ],
    )
}

fn rolled(game: &dyn Game, seed: u64) -> Printable {
    let options = Options::default();
    let start = Start { method: Method::Rolled, options: &options, fate: FateMode::Open };
    let (created, _) = quick(seed, |t| game.create(t, &start));
    let open = game.load(&created.sheet, SheetContext::new(&options, &created.gear)).unwrap();
    let sections = [open.layout(), vec![Section::list("Gear", created.gear.items())]].concat();
    Printable { subtitle: open.summary(), ..sheet("Ésa Thornward", sections) }
}

fn samples() -> Vec<Printable> {
    let games = SYSTEMS.into_iter().map(|system| system.built_in().unwrap());
    games.map(|game| rolled(&*game, 3)).chain([awkward(), sheet(&"W".repeat(80), Vec::new())]).collect()
}

/// Each line of text, with its left, top, right and bottom.
fn lines<'p>(page: &'p PrintedRow, fonts: &Fonts) -> Vec<(&'p str, [f32; 4])> {
    let texts = page.marks.iter().filter_map(|mark| match &mark.kind {
        MarkKind::Text(line, style) if !line.is_empty() => Some((
            line.as_str(),
            [mark.x, mark.y - style.size * 0.8, mark.x + fonts.width(*style, line), mark.y],
        )),
        _ => None,
    });
    texts.collect()
}

#[test]
fn text_stays_inside_the_margins_and_never_overlaps() {
    let fonts = Fonts::load().unwrap();
    for page in samples().iter().flat_map(|sheet| lay_out(sheet, &fonts)) {
        let lines = lines(&page, &fonts);
        for (index, &(line, [left, top, right, bottom])) in lines.iter().enumerate() {
            assert!(
                left > MARGIN - 0.1 && right < PAGE[0] - MARGIN + 0.1 && bottom < PAGE[1] - 30.0,
                "{line}"
            );
            for (other, edges) in &lines[..index] {
                let apart = right <= edges[0] || edges[2] <= left || bottom <= edges[1] || edges[3] <= top;
                assert!(apart, "{line} overlaps {other}");
            }
        }
    }
}

#[test]
fn page_breaks_lose_nothing_and_repeat_the_headings() {
    let fonts = Fonts::load().unwrap();
    let pages = lay_out(&awkward(), &fonts);
    let printed = |page| join(lines(page, &fonts).into_iter().map(|(line, _)| line), " ");
    let all = join(pages.iter().map(printed), " ");
    let words = |prefix: &str| {
        all.split(' ').filter(|word| word.starts_with(prefix)).map(String::from).collect::<Vec<_>>()
    };
    assert_eq!(words("ability"), (1..=90).map(|n| format!("ability{n}")).collect::<Vec<_>>());
    assert_eq!(words("entry"), (1..=60).map(|n| format!("entry{n}")).collect::<Vec<_>>());
    assert_eq!(words("Škoda").len(), 49);
    assert!(all.contains("��, � é"));
    let last = printed(pages.last().unwrap());
    assert!(last.contains("LEDGER (continued) When XP Why"), "{last}");
    assert!(last.ends_with(&format!("Page {0} of {0}", pages.len())));
}

#[test]
fn headings_take_the_games_colour_and_a_pale_one_is_darkened() {
    let fonts = Fonts::load().unwrap();
    let heading = |accent| {
        let sheet = Printable { accent: Some(accent), ..sheet("Ann", vec![Section::list("Gear", ["Rope"])]) };
        lay_out(&sheet, &fonts)[0].marks.iter().find_map(|mark| match &mark.kind {
            MarkKind::Text(line, style) if line == "GEAR" => Some(style.colour),
            _ => None,
        })
    };
    assert_eq!(heading([0x10, 0x40, 0x90]), Some([0x10, 0x40, 0x90]));
    assert_eq!(heading([0xff; 3]), Some([117; 3]));
}

#[test]
fn the_same_sheet_gives_the_same_pdf() {
    for sheet in samples() {
        let pdf = sheet.pdf().unwrap();
        assert!(pdf.starts_with(b"%PDF-") && pdf == sheet.pdf().unwrap());
    }
    assert!(Printable::default().pdf().is_ok());
}

#[test]
fn markdown_shows_each_kind_of_section() {
    let sections = vec![
        Section::facts("Story", [("Age", "31".into()), ("Background", "One\r\nTwo\n\n\nThree".into())]),
        Section::list("Empty", [""; 0]),
        Section::list("Gear", ["Rope"]),
        Section::grid("Scores", ["WS", "BS"], [["52".into(), "+4".into()]]),
    ];
    let expected = "# Ann\n\nHuman Pilot\n\n## Story\n\n- **Age:** 31\n- **Background:** One  \n  Two\n\n  Three\n\n\
                    ## Gear\n\n- Rope\n\n## Scores\n\n| WS | BS |\n|---|---|\n| 52 | +4 |\n\n---\n\nThe Long Dark\n";
    assert_eq!(sheet("Ann", sections).markdown(), expected);
}

#[test]
fn a_members_text_is_not_markdown() {
    let typed = "a\n===\n    1. b\n+ c\n<script>&amp;\n![x](y)";
    let sections = vec![Section::list("L", [typed]), Section::grid("G", ["H"], [["a|b\nc".into()]])];
    let markdown = sheet("*Ann*\n# B #", sections).markdown();
    assert!(markdown.starts_with("# \\*Ann\\* \\# B \\#\n"), "{markdown}");
    assert!(
        markdown.contains("- a  \n  \\===  \n  1\\. b  \n  \\+ c  \n  \\<script>\\&amp;  \n  !\\[x](y)\n")
    );
    assert!(markdown.contains("| a\\|b c |"));
}
