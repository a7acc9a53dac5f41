//! The sheet as the table sees it.

use itertools::join;

use super::encumbrance::Load;
use super::{ImperiumSheet, careers};
use crate::rules::games::imperium::stats::Stat;
use crate::rules::{Section, marked};

pub fn sections(loaded: &ImperiumSheet) -> Vec<Section> {
    let ImperiumSheet { rules, sheet, .. } = loaded;
    let count = |number: i64| if number == 0 { "-".into() } else { number.to_string() };
    let scores = Stat::ALL.map(|stat| {
        [
            stat.short().into(),
            sheet.score_in_words(stat),
            count(sheet.scheme[stat]),
            count(sheet.advances[stat]),
        ]
    });
    let hand = if sheet.is_ambidextrous() { "Ambidextrous".into() } else { sheet.hand.to_string() };
    let profile = [
        ("Species", marked(&sheet.species, rules.species.get(&sheet.species).map(|species| species.source))),
        ("Sex", sheet.sex.clone()),
        ("Age", sheet.age.to_string()),
        ("Height", sheet.height.clone()),
        ("Handedness", hand),
        ("Speaks", sheet.languages.clone()),
        ("Alignment", sheet.alignment.clone()),
        ("Disorders", sheet.disorders.join(", ")),
        ("Encumbrance", Load::of(loaded).show(&rules.terms.weight)),
    ];
    let mut abilities: Vec<_> = sheet.abilities.iter().collect();
    abilities.sort_unstable();
    let abilities = abilities.chunk_by(|one, other| one == other).filter_map(|same| match same {
        [once] => Some((*once).clone()),
        repeats => Some(format!("{} ×{}", repeats.first()?, repeats.len())),
    });
    let mutations = sheet.mutations.iter().map(|name| {
        let effect = rules.mutations.get(name).map(|mutation| &*mutation.entry.text);
        (name, effect.filter(|effect| !effect.is_empty()).unwrap_or("as the GM rules").into())
    });
    let powers = sheet.powers.iter().map(|name| match rules.powers.get(name) {
        Some(power) => format!("{name} ({})", power.rating()),
        None => name.clone(),
    });
    let studying = sheet.studying.keys().map(|name| format!("{name} (not yet mastered)"));
    let sections = [
        Section::facts("Profile", profile),
        Section::grid("Characteristics", ["", "Score", "Scheme", "Taken"], scores),
        career(loaded),
        Section::list("Abilities", abilities),
        Section::facts("Mutations", mutations),
        Section::list("Psychic powers", powers.chain(studying)),
        Section::facts("Background questions", sheet.background.clone()),
    ];
    sections.into_iter().filter(|section| !section.is_empty()).collect()
}

fn career(loaded: &ImperiumSheet) -> Section {
    let sheet = &loaded.sheet;
    let facts = [
        ("Class", sheet.class.clone()),
        ("Career", marked(&sheet.career, careers::current(loaded).map(|career| career.source))),
        ("Path", join(sheet.past_careers.iter().chain([&sheet.career]), " → ")),
        ("Exits", join(careers::exits(loaded).iter().map(|exit| exit.name), ", ")),
        ("Still to learn", careers::lacking(loaded).join(", ")),
        ("Still to collect", careers::to_collect(loaded)),
    ];
    Section::facts("Career", facts)
}
