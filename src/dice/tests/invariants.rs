//! What must hold for any text at all. The property tests and the fuzzer both check this.

use crate::dice::{Error, ErrorKind, Fair, Formula, Glossary, Macro, NoNames, Style, Throw, is_private};
use crate::{limits, text};

/// The work allowed for odds: enough to reach every algorithm, and little enough to be quick.
const WORK: usize = 400_000;

pub fn glossary() -> Glossary {
    let values = [("WS", 45), ("S", 4), ("DEX", 3), ("Move Silently", 7), ("Huge", i64::MIN)];
    let macros = [
        ("attack", "1d20+5"),
        ("Fire Bolt", "2d10"),
        ("stats", "2#3d6"),
        ("shoot", "1d100<=WS"),
        ("both", "attack; 2d6 # sword"),
        ("sneak", "p 1d20"),
        ("ping", "pong+1"),
        ("pong", "ping"),
        ("slip", "4d6kk3"),
        ("save", "1d20>=15"),
    ];
    let saved =
        |(name, dice): (&str, &str)| Macro { name: name.into(), dice: dice.into(), style: Style::Fatekeeper };
    let mut glossary = Glossary::new(values.map(|(name, value)| (name.into(), value)), macros.map(saved));
    glossary.save(Macro { name: "brutal".into(), dice: "2d6r<2".into(), style: Style::Roll20 });
    glossary
}

pub fn check(typed: &str) {
    let names = glossary();
    let parsed = Style::ALL.map(|style| Throw::parse_in(typed, Some(style), &names));
    for (at, (style, result)) in Style::ALL.into_iter().zip(&parsed).enumerate() {
        if let Ok(nameless) = Throw::parse_in(typed, Some(style), &NoNames) {
            assert_eq!(Ok(&nameless), result.as_ref(), "names changed a roll that uses none");
        }
        match result {
            Ok(throw) if !throw.depends_on_style() => assert!(parsed.iter().all(|other| other == result)),
            _ => {}
        }
        match result {
            _ if parsed.iter().take(at).any(|earlier| earlier == result) => {}
            Ok(throw) => check_throw(typed, throw, &names),
            Err(error) => check_error(error),
        }
    }
    match Throw::parse_in(typed, None, &names) {
        Ok(throw) => assert!(parsed.contains(&Ok(throw))),
        Err(error) => check_error(&error),
    }
    if let Ok(formula) = typed.parse::<Formula>()
        && let Ok(rolled) = formula.roll(&mut Fair::seeded(1, 0), &names)
    {
        assert!(!rolled.plain().is_empty());
        assert!(formula.range().is_none_or(|range| range.contains(&rolled.total())));
    }
}

fn check_error(error: &Error) {
    let markdown = error.markdown();
    assert!(text::width(&markdown) <= limits::discord::CONTENT);
    assert!(matches!(markdown.replace("\\`", "").matches('`').count(), 0 | 6), "{markdown}");
    let styled = error.style_readings().iter().map(|reading| &reading.label);
    let labels: Vec<_> = error.readings().iter().map(|reading| &reading.label).chain(styled).collect();
    for (at, label) in labels.iter().enumerate() {
        assert!(
            (1..=limits::discord::BUTTON_LABEL).contains(&text::width(label))
                && !labels[..at].contains(label),
            "{labels:?}"
        );
    }
}

fn check_throw(typed: &str, throw: &Throw, names: &Glossary) {
    assert!(throw.is_private() || !is_private(typed));
    let is_marked = !typed.is_ascii() || typed.contains(['#', '!', '\\', '[', '(']);
    assert!(is_marked || !throw.label().is_some_and(|label| label.split(' ').any(|word| word == "blind")));
    let canonical = throw.to_string();
    match Throw::parse(&canonical, names) {
        Ok(again) => assert_eq!(again.to_string(), canonical),
        // Writing everything out can pass a limit, or remove the word that kept dice and a test apart.
        Err(error) => assert!(
            matches!(error.kind(), ErrorKind::Limit(_) | ErrorKind::Ambiguous(_)),
            "{canonical}: {error}"
        ),
    }
    let outcome = match throw.roll(&mut Fair::seeded(1, 0)) {
        Ok(outcome) => outcome,
        Err(error) => return check_error(&error),
    };
    let totals = outcome.totals();
    assert!(outcome.drawn() <= limits::dice::DRAWN && totals.len() <= limits::dice::REPEATS);
    for width in [limits::discord::CONTENT, 17 * totals.len()] {
        let markdown = outcome.markdown(width);
        assert!(text::width(&markdown) <= width, "{markdown}");
        assert!(totals.iter().all(|total| markdown.contains(&total.to_string())), "{markdown}");
        assert!(!markdown.replace("\\@", "").contains('@'), "{markdown}");
    }
    if let Ok(odds) = throw.odds_within(WORK, usize::MAX) {
        let mass: f64 = odds.rows().iter().map(|row| row.chance).sum();
        assert!((mass - 1.0).abs() < 1e-11, "the chances add up to {mass}");
        assert!(odds.chance().is_none_or(|chance| (0.0..=1.0).contains(&chance)));
        assert!(totals.iter().all(|total| odds.rows().iter().any(|row| row.total == *total)), "{totals:?}");
    }
}
