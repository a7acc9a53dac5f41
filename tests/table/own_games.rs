//! Games that a GM writes, played at the table.

use fatekeeper::commands::Stream;

use crate::harness::Table;

const GAME: &str = r#"
system = "custom"
whole = true

[attributes]
Might = { dice = 12 }

[derived]
Health = { formula = "50" }

[skills]
Melee = { base = 2, formula = "base + ranks * 10", most = 3 }

[choices]
Career = { role = "career", from = ["Guard", "Rogue"], replaces = true }

[traits]
Guard = { add = { Melee = 1 }, gear = ["Sword"] }
Rogue = { add = { Melee = 1 }, gear = ["Sword"] }

[advances."Change career"]
choices = ["Career"]

[goods]
Sword = { price = 15, weapon = { damage = "1d8", skills = "Melee" } }

[conditions.Poisoned]
text = "Roll twice and keep the lower."

[tracks]
Luck = { start = 3 }

[tests.Check]
difficulty = 10
steps.die = "if has(Advantage) then 2d20kh1 else if has(Poisoned) then 2d20kl1 else 1d20"
total = "die + score"
options.Advantage.text = "keep the higher"
options.Push = { add = 5, costs = { Luck = -1 } }
outcomes = [{ name = "Hit", when = "total >= difficulty", success = true, damage = "weapon + total // 10" }, { name = "Miss" }]

[combat]
health = "Health"
"#;

fn playing() -> Table {
    let table = Table::new();
    let gm = table.seat("gm");
    gm.run("/campaign create name:Ours system:custom fate:open").done();
    gm.adopt(GAME);
    for (member, name) in [("ann", "Anya"), ("bob", "Boris")] {
        table.seat(member).run(&format!("/character create name:{name} method:quick")).done();
    }
    table
}

#[test]
fn an_attack_uses_free_options_and_its_damage_can_follow_the_roll() {
    let table = playing();
    let ann = table.seat("ann");
    ann.run("/attack target:Boris using:Push").refused("Push");
    table.load(Stream::Public, &[3, 19]);
    ann.run("/attack target:Boris using:Advantage").says("for 31 against 10").says(") + 3 = ");
}

#[test]
fn a_test_can_ask_for_a_condition() {
    let table = playing();
    let ann = table.seat("ann");
    ann.run("/condition add name:Poisoned").done();
    table.load(Stream::Public, &[19, 3]);
    ann.run("/check stat:Melee difficulty:20").says("Miss").says("15");
}

#[test]
fn a_score_is_not_taken_for_ranks() {
    let table = playing();
    let gm = table.seat("gm");
    gm.run("/gm set character:Anya field:Melee value:40").refused("ranks");
    gm.run("/gm set character:Anya field:Values value:Melee 40").refused("given in ranks");
    gm.upload("campaign rules", "file", "[foes.Thug]\nstats = { Melee = 30 }")
        .says("ranks")
        .omits("[Use these rules]");
    gm.upload("campaign rules", "file", "[attributes.Might]\nprice = 'ranks * 100'")
        .says("Only skills have ranks");
}

#[test]
fn a_change_of_career_brings_no_starting_gifts() {
    let table = playing();
    let ann = table.seat("ann");
    let before = ann.export("Anya");
    ann.accept_defaults(ann.press(ann.run("/advance").message(), "Change career"));
    let after = ann.export("Anya");
    assert_ne!(after["sheet"]["choices"], before["sheet"]["choices"]);
    assert_eq!([&after["gear"], &after["sheet"]["bonuses"]], [&before["gear"], &before["sheet"]["bonuses"]]);
}

#[test]
fn a_gms_check_away_from_the_table_leaves_no_mark_on_the_sheet() {
    let table = Table::playing("brp", "open");
    let (gm, ann) = (table.seat("gm"), table.seat("ann"));
    let before = ann.export("Anya");
    table.load(Stream::Public, &[2]);
    gm.in_private_thread(32).run("/check stat:Spot character:Anya").says("✅");
    assert_eq!(ann.export("Anya"), before);
    table.load(Stream::Public, &[2]);
    gm.run("/check stat:Spot character:Anya").says("✅");
    assert_eq!(ann.export("Anya")["sheet"]["marks"][0], "Spot");
}
