//! Each game, from creation through an advance, with the same private XP and secret fate.

use fatekeeper::chat::Reply;
use fatekeeper::commands::Stream;
use fatekeeper::rules::SYSTEMS;

use crate::harness::{LANTERN_ROAD, Picker, Seat, Seen, Table, buttons, menus};

/// Takes the offer with these words, and then every default.
fn advance(seat: Seat, offer: &str) -> Seen {
    seat.accept_defaults(seat.press(seat.run("/advance").message(), offer)).0
}

#[test]
fn every_game_is_played_through_the_same_commands() {
    for system in SYSTEMS {
        let table = Table::playing(system.id, "secret");
        let [gm, cat] = table.seats(["gm", "cat"]);
        cat.accept_defaults(cat.run("/character create name:Kes")).0.says("[Sheet]");
        let fate = if ["blades", "brp"].contains(&system.id) { 0..=0 } else { 1..=4 };
        assert!(fate.contains(&gm.balance("Kes", "secret_fate")), "{}", system.id);
        gm.run("/gm npc count:20").done();
        for format in ["markdown", "pdf"] {
            assert!(cat.run(&format!("/character export format:{format}")).file().len() > 50);
        }
        for stat in cat.complete("check", &[("stat", "")]).iter().take(3) {
            cat.run(&format!("/check stat:{stat}")).public();
        }
        gm.run("/initiative start");
        cat.run("/initiative join").done();
        gm.run("/campaign settings").says("Lock advances");
    }
}

#[test]
fn a_gm_pressing_anything_in_any_method_always_reaches_an_end() {
    for (system, method) in
        SYSTEMS.into_iter().flat_map(|system| ["guided", "points", "enter"].map(|method| (system, method)))
    {
        let table = Table::playing(system.id, "open");
        let (gm, mut picker) = (table.seat("gm"), Picker::seeded(3));
        let mut seen = gm.run(&format!("/character create method:{method}"));
        for presses in 0.. {
            let labels = buttons(seen.message())
                .map(|button| &button.label)
                .chain(menus(seen.message()).map(|menu| &menu.options[0].label));
            let labels: Vec<_> =
                labels.filter(|label| !["Discard", "Decline"].contains(&label.as_str())).cloned().collect();
            if labels.is_empty() || labels.iter().any(|label| label == "Sheet") {
                break;
            }
            assert!(presses < 1_500, "{} by {method} is stuck at\n{}", system.id, seen.text());
            seen = gm.press(seen.message(), &picker.pick(&labels));
            if let Reply::Form(form) = &seen.response.reply {
                seen = gm.submit(
                    form,
                    &form.inputs.iter().map(|input| input.placeholder.as_str()).collect::<Vec<_>>(),
                );
            }
        }
        assert!(seen.text().contains("[Sheet]") || method == "points", "{}", seen.text());
    }
}

#[test]
fn imperium_runs_through_three_careers_with_the_ledger_adding_up() {
    let table = Table::playing("imperium", "secret");
    let [gm, ann] = table.seats(["gm", "ann"]);
    gm.run("/gm xp character:Anya amount:1000");
    gm.run("/gm career character:Anya career:Imperial Guard – Trooper");
    gm.run("/gm set character:Anya field:Abilities value:Dodge Blow, Quickload, Strike to Injure");
    ann.run("/advance").says("Secret Language – Battle");
    advance(ann, "Secret Language – Battle");
    advance(ann, "Career exit: Mercenary");
    advance(ann, "Change class: roll on the Citizen table");
    let file = ann.export("Anya");
    assert_eq!((&file["sheet"]["class"], &file["balances"]["xp"]), (&"Citizen".into(), &600.into()));
    let xp = file["ledger"].as_array().unwrap().iter().filter(|entry| entry["account"] == "xp");
    assert_eq!(
        xp.map(|entry| entry["amount"].as_i64().unwrap()).collect::<Vec<_>>(),
        [1000, -100, -100, -200]
    );
    ann.run("/sheet view:full").says("Trooper → Mercenary →");
}

#[test]
fn avatar_keeps_its_creation_points_open_and_opposes_tests() {
    let table = Table::playing("avatar", "secret");
    let [gm, ann] = table.seats(["gm", "ann"]);
    let file = ann.export("Anya");
    let first = file["ledger"].as_array().unwrap().iter().find(|entry| entry["account"] == "fate").unwrap();
    assert_eq!(first["amount"], 3);
    let open = ann.balance("Anya", "fate");
    ann.run("/fate spend").private().says("open:true");
    ann.run("/fate spend open:true").public();
    assert_eq!(ann.balance("Anya", "fate"), open - 1);

    gm.run("/gm set character:Anya field:STR value:12");
    gm.run("/gm set character:Boris field:END value:9");
    table.load(Stream::Public, &[8]);
    ann.run("/check stat:STR difficulty:20").says("✅");
    table.load(Stream::Public, &[1, 20]);
    ann.run("/check stat:STR against:Boris against_stat:END").says("❌");

    gm.run("/gm xp character:Anya amount:1000");
    let offers = ann.run("/advance");
    let offer = menus(offers.message()).next().unwrap().options[0].label.clone();
    assert!(advance(ann, &offer).posted().is_some() && ann.balance("Anya", "xp") < 1000);
}

#[test]
fn d20_levels_rest_on_xp_and_action_points_add_a_die() {
    let table = Table::playing("d20-40k", "none");
    let [gm, ann] = table.seats(["gm", "ann"]);
    let (xp, points) = (ann.balance("Anya", "xp"), ann.balance("Anya", "fate"));
    assert_eq!(points, 5);
    ann.run("/check stat:Fortitude fate:true difficulty:15").public().says("d6").omits("Roll again");
    ann.run("/roll 1d20+DEX").public();
    ann.run("/damage amount:3 ignore_armour:true").public().done();
    ann.run("/heal amount:3").public().done();

    gm.run("/gm xp character:Anya amount:3000");
    assert!(advance(ann, "evel").posted().is_some());
    assert_eq!((ann.balance("Anya", "xp"), ann.balance("Anya", "fate")), (xp + 3000, 10));
    gm.run("/gm undo").refused("rests on");
    gm.run("/gm xp character:Anya amount:-3000").refused("rests on");
    gm.run("/gm undo entry:7").done();
    gm.run("/gm undo entry:6").done();
    assert_eq!((ann.balance("Anya", "xp"), ann.balance("Anya", "fate")), (xp, 4));
}

#[test]
fn aif_gains_a_stage_as_skill_is_awarded_and_the_referee_can_dictate_it() {
    let table = Table::playing("aif", "open");
    let [gm, ann, cat] = table.seats(["gm", "ann", "cat"]);
    let skill = ann.balance("Anya", "xp");
    ann.run("/advance").says("needs 10 more skill");
    assert!(gm.run("/gm xp character:Anya amount:10").dm(ann).unwrap().text.contains("10 skill"));
    assert!(advance(ann, "tage").posted().is_some());
    assert_eq!(ann.balance("Anya", "xp"), skill + 10);

    let settings = gm.run("/campaign settings");
    gm.press(settings.message(), "Dictated occupations").done();
    let waiting = cat.run("/character create name:Kes method:quick").says("For a GM");
    gm.accept_defaults(waiting).0.says("[Sheet]");
    cat.run("/sheet").says("Kes");
}

#[test]
fn a_group_with_no_rules_file_has_private_xp_and_secret_fate_at_once() {
    let table = Table::new();
    let [gm, ann] = table.seats(["gm", "ann"]);
    gm.run("/campaign create name:Ours system:custom fate:secret");
    let form = ann.press(ann.run("/character create name:Anya").message(), "Type it");
    ann.submit(form.form(), &["Strength 12, Luck 3"]).says("[Sheet]");
    table.load(Stream::Public, &[4]);
    ann.run("/roll d6+Luck").says("**7**");
    gm.run("/gm fate spend character:Anya").silent().done();

    gm.adopt(LANTERN_ROAD);
    ann.run("/sheet").says("Luck");
    table.seat("bob").run("/character create method:quick").says("[Sheet]");
}

#[test]
fn an_attack_on_a_character_meets_its_defence() {
    let table = Table::playing("d20-40k", "open");
    table.seat("ann").run("/check stat:Melee against:Boris").public().says("Defense");
}
