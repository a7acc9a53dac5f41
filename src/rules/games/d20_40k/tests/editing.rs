//! Corrections by hand, and sheets that outlive their rules.

use itertools::join;

use super::*;
use crate::dice::Fair;
use crate::rules::procedure::rehearsal::quick;
use crate::rules::{Check, Editor, OwnerBalances, SavedSheet};

fn veteran(table: &Table) -> Created {
    let training =
        "Spot 5, Craft (writing) 2|Toughness x2, Armour Proficiency (light), Educated: art + history|Robust";
    table.paper(["Gretchin", "8 14 12 10 10 10", "Tough 3", training, "Flak Shirt, Studded"])
}

#[test]
fn every_field_takes_back_its_own_value() {
    let table = Table::new();
    let created = veteran(&table);
    let mut sheet = table.open(&created);
    let before = sheet.save().unwrap();
    for field in sheet.properties() {
        sheet.set(&field.label, &field.value).unwrap_or_else(|refusal| panic!("{field:?}: {refusal}"));
        assert_eq!(sheet.save().unwrap(), before, "{field:?}");
    }
    let owned = sheet.properties().into_iter().filter(|field| field.editor == Editor::Owner);
    let owned = join(owned.map(|field| field.label), ", ");
    assert_eq!(owned, "Armour worn, Age, Looks, Allegiances, Beliefs, Past, Languages");
}

#[test]
fn an_edit_carries_through_to_what_is_derived() {
    let table = Table::new();
    let created = veteran(&table);
    let mut sheet = table.open(&created);
    for (field, value, name, expected) in [
        ("Age", "+1", "HP", 34),
        ("CON", "14", "HP", 37),
        ("Classes", "Tough 2", "HP", 28),
        ("Feats", "-Toughness ×2, +iron will", "HP", 22),
        ("Talents", "none", "HP", 20),
        ("Hit points left", "=-1", "HP", -1),
        ("Will", "+1", "Will", 3),
        ("WIS", "12", "Will", 4),
        ("Spot ranks", "-2", "Spot", 4),
        ("Skill bonuses", "spot -1", "Spot", 3),
        ("Background skills", "Spot", "Spot", 4),
        ("Starting background", "celebrity", "Leadership", 1),
        ("Race", "human", "Speed", 30),
        ("Armour worn", "studded", "DR", 5),
        ("Armour worn", "None", "DR", 0),
        ("Armour worn", "best", "DR", 7),
    ] {
        sheet.set(field, value).unwrap();
        assert_eq!(sheet.values().value(name), Some(expected), "{field} {value}");
    }
    assert!(
        sheet.set("Armour worn", "Terminator").unwrap_err().0.contains("Flak Shirt, Studded, best, none")
    );
    assert!(sheet.set("Feats", "+Dodgy").unwrap_err().0.contains("Did you mean Dodge?"));
}

#[test]
fn house_rules_reach_existing_characters() {
    let created = veteran(&Table::new());
    let table = Table::amended("[feats.Toughness]\nbonus = { \"hit points\" = 5 }");
    assert_values(&*table.open(&created), &[("HP", 38)]);
}

#[test]
fn a_sheet_keeps_its_numbers_when_its_parts_are_removed() {
    let before = Table::new();
    let created = veteran(&before);
    let removed = ["races.Gretchin", "classes.Tough", "feats.Toughness", "feats.Educated"];
    let table = Table::amended(&removed.map(|entry| format!("[{entry}]\nremove = true\n")).concat());
    let mut sheet = table.open(&created);
    assert_eq!(sheet.values(), before.open(&created).values());
    for field in sheet.properties() {
        sheet.set(&field.label, &field.value).unwrap();
    }
    let (change, _) = quick(1, |t| sheet.advance(t, "level", &OwnerBalances::default()));
    assert!(change.summary.starts_with("Level 4: Tough 3, "), "{}", change.summary);

    let table = Table::amended("[skills.\"Craft (writing)\"]\nremove = true");
    assert_shows(&*table.open(&created), &["Craft (writing) (2 ranks)"]);
}

#[test]
fn an_imported_sheet_with_odd_numbers_still_works() {
    let table = Table::new();
    for odd in [-1_000_000, -1, 0, 1_000_000] {
        for classes in ["", &format!(r#"{{"name": "Tough", "hit_rolls": [{odd}, {odd}]}}, {{"name": "?"}}"#)]
        {
            let json = format!(
                r#"{{"race": {{"name": "?", "level_adjustment": {odd}, "speed": {odd}}}, "classes": [{classes}],
                "scores": {{"CON": {odd}, "INT": {odd}, "WIS": {odd}}}, "ranks": {{"Hide": {odd}}}, "damage": {odd},
                "talents": [{{"name": "Faith"}}, {{"name": "Robust"}}], "adjustments": {{"Base attack": {odd}}}}}"#
            );
            let created =
                Created { sheet: serde_json::from_str::<SavedSheet>(&json).unwrap(), ..veteran(&table) };
            let mut sheet = table.open(&created);
            let check = Check { stat: "Hide", modifier: i64::MAX, spend_fate: true, ..Check::default() };
            assert!(sheet.check(&check, &mut Fair::seeded(1, 0)).is_ok());
            let extremes = [(-crate::limits::FIGURE, false), (crate::limits::FIGURE, false)];
            assert_eq!(
                crate::rules::procedure::rehearsal::blows(
                    &*table.game,
                    &created.sheet,
                    &created.gear,
                    &extremes
                )
                .len(),
                2
            );
            assert!(shown(&*sheet).len() > 10 && sheet.properties().len() > 10 && sheet.xp_in_use() >= 0);
            assert_eq!(sheet.offers(&OwnerBalances::default()).len(), 1);
            quick(1, |t| sheet.advance(t, "level", &OwnerBalances::default()));
        }
    }
}
