//! Spending XP, row by row.

use itertools::join;

use super::*;
use crate::rules::games::imperium::rules::FORCED_CHANGE;
use crate::rules::games::imperium::settings::APPROVE_BREAKS;
use crate::rules::procedure::Seat;

fn novice(career: &str) -> Hero {
    campaign().novice(career)
}

#[test]
fn a_characteristic_costs_100_and_gains_a_d10() {
    let mut hero = novice("Farmer").awarded(150);
    assert_eq!(hero.advance("S", &["Buy"], &[7]), "S 50 → 57");
    assert_eq!((hero.balances().xp, hero.sheet().advances.show()), (50, "S 1".into()));
    assert_eq!(hero.blocked("S").unwrap(), "needs 50 more XP");
    assert_eq!(hero.blocked("Ld").unwrap(), "not in this career's scheme");
}

#[test]
fn nothing_is_rolled_for_a_player_who_backs_out_or_cannot_pay() {
    let stop = |hero: Hero, answers: &[&str]| {
        let mut dice = Scripted::new([]);
        let stop = script(answers, &mut dice, |t| hero.take(t, "S")).outcome.unwrap_err();
        assert!(dice.is_spent());
        stop
    };
    assert_eq!(stop(novice("Farmer").awarded(100), &["Not now"]), Stop::Declined(Seat::Player));
    assert!(matches!(stop(novice("Farmer").awarded(99), &[]), Stop::Refused(_)));
}

#[test]
fn a_scheme_caps_the_advances_ever_taken() {
    let mut hero = novice("Mercenary").awarded(1000);
    for career in ["Mercenary Captain", "Pit Fighter"] {
        hero.advance("WS", &["Buy"], &[5]);
        hero.advance("WS", &["Buy"], &[5]);
        assert!(hero.blocked("WS").is_some());
        hero.enforce(career);
    }
    assert_eq!(hero.blocked("WS").unwrap(), "4 taken, and this career allows 3");
    assert_eq!(hero.score(Stat::WeaponSkill), 70);
}

#[test]
fn career_abilities_cost_100_and_percentage_ones_are_not_needed_for_an_exit() {
    let mut hero = novice("Farmer").set("Abilities", "Animal Care, Survival").awarded(200);
    assert_eq!(hero.blocked("exit:Overseer").unwrap(), "first learn Identify Plant");
    assert_eq!(hero.advance("ability:Identify Plant", &["Buy"], &[]), "Learnt Identify Plant");
    assert_eq!((hero.blocked("exit:Overseer"), hero.balances().xp), (None, 100));
    assert_eq!(hero.offer("ability:Brewing").unwrap().price, Some(100));
    assert_eq!(hero.offer("ability:Identify Plant"), None);
}

#[test]
fn a_choice_is_taught_once_unless_it_is_repeatable() {
    let mut bodyguard = novice("Bodyguard").awarded(100);
    assert_eq!(bodyguard.advance("ability:Driver", &["Grav", "Buy"], &[]), "Learnt Driver – Grav");
    assert_eq!(bodyguard.offer("ability:Driver"), None);
    let pilgrim = novice("Pilgrim").set("Abilities", "Speak Additional Dialect – Hive Cant");
    assert!(pilgrim.offer("ability:Speak Additional Dialect").is_some());
}

#[test]
fn a_student_completes_by_either_route() {
    let blocked = |abilities| {
        novice("Academic – Student").set("Abilities", abilities).awarded(100).blocked("exit:Physician")
    };
    assert_eq!(blocked("Literacy – Basic, Art, Law, Chemistry, Linguistics, Xenology, Numismatics"), None);
    assert_eq!(
        blocked("Literacy – Basic, History, Strategist, Theology, Arcane Language – High Imperial Gothic"),
        None
    );
    assert_eq!(blocked("Literacy – Basic, Art, Law").unwrap(), "first learn 4 more of its electives");
}

#[test]
fn another_ability_costs_200_once_the_gm_agrees() {
    let mut hero = novice("Farmer").awarded(200);
    let asked = ["Speak Alien Language – Ork", "Buy"];
    assert_eq!(waiting(&asked, &[], |t| hero.take(t, "other ability")).0.seat, Seat::Gm);
    let declined =
        script(&[asked[0], "Buy", "Decline"], &mut Scripted::new([]), |t| hero.take(t, "other ability"));
    assert_eq!(declined.outcome.unwrap_err(), Stop::Declined(Seat::Gm));
    hero.advance("other ability", &[asked[0], "Buy", "Approve"], &[]);
    assert_eq!((hero.balances().xp, hero.sheet().abilities), (0, vec![asked[0].into()]));
}

#[test]
fn a_power_is_priced_by_its_difficulty() {
    let hero = novice("Farmer").set("Abilities", "Shaman – Telekinesis");
    let price = |power: &str| hero.offer(&format!("power:{power}")).and_then(|offer| offer.price);
    assert_eq!(["Nudge", "Levitate", "Hurl", "Kindle"].map(price), [Some(50), Some(300), Some(500), None]);
}

#[test]
fn a_power_that_was_paid_for_is_tried_again_free_after_each_award() {
    let mut hero = novice("Farmer").set("Abilities", "Psyker – Telekinesis").awarded(100);
    hero.advance("power:Shove", &["Buy"], &[51]);
    assert_eq!((hero.balances().xp, hero.sheet().powers.len(), hero.offer("power:Shove")), (0, 0, None));
    for (face, learnt) in [(100, 0), (50, 1)] {
        assert_eq!(hero.blocked("retry:Shove").unwrap(), "one try after each award of XP");
        hero = hero.awarded(1);
        hero.advance("retry:Shove", &[], &[face]);
        assert_eq!(hero.sheet().powers.len(), learnt);
    }
    assert_eq!((hero.balances().xp, hero.offer("retry:Shove")), (2, None));
}

#[test]
fn an_imported_character_tries_a_power_again_after_its_first_award() {
    let mut hero =
        novice("Farmer").set("Abilities", "Psyker – Telekinesis").awarded(40).awarded(30).awarded(30);
    hero.advance("power:Shove", &["Buy"], &[51]);
    let saved = {
        let mut sheet = hero.open();
        sheet.begin_new_ledger();
        sheet.save().unwrap()
    };
    let imported = Hero { ledger: Vec::new(), saved, ..hero };
    assert!(imported.blocked("retry:Shove").is_some());
    assert_eq!(imported.awarded(10).blocked("retry:Shove"), None);
}

#[test]
fn missing_equipment_is_put_to_the_gm() {
    let mut hero = novice("Farmer").set("Abilities", "Animal Care, Survival, Identify Plant").awarded(100);
    hero.gear.add(hero.campaign.game.item("rope").unwrap()).unwrap();
    let (question, _) = waiting(&["Buy"], &[], |t| hero.take(t, "exit:Overseer"));
    assert_eq!(question.seat, Seat::Gm);
    assert_has(&question.help, "without its Knife, Rations.");
    assert_eq!(hero.advance("exit:Overseer", &["Buy", "Approve"], &[]), "Farmer → Overseer");
}

#[test]
fn the_gm_adds_and_bars_exits_for_this_career_only() {
    let mut hero = novice("Farmer").set("Exits", "+spy, -Trader");
    assert_eq!((hero.offer("exit:Spy").is_some(), hero.offer("exit:Trader")), (true, None));
    hero.enforce("Artisan");
    assert_eq!((hero.offer("exit:Spy"), hero.offer("exit:Trader").is_some()), (None, true));
}

#[test]
fn a_career_is_broken_at_any_time_for_a_basic_one_of_its_class() {
    let mut hero = novice("Farmer").set("Species", "Ogryn").awarded(100);
    let (question, _) = waiting(&[], &[], |t| hero.take(t, "break"));
    let open = |career| offered(&question).contains(&career);
    assert_eq!(
        ["Miner", "Farmer", "Trader", "Overseer", "Pirate"].map(open),
        [true, false, false, false, false]
    );
    let strict = campaign().with(&APPROVE_BREAKS).novice("Farmer").awarded(100);
    assert_eq!(waiting(&["Miner", "Buy"], &[], |t| strict.take(t, "break")).0.seat, Seat::Gm);
    assert_eq!(hero.advance("break", &["Miner", "Buy"], &[]), "Farmer → Miner");
    assert_eq!((hero.balances().xp, hero.sheet().abilities.len(), hero.carried()), (0, 0, String::new()));
}

#[test]
fn changing_class_costs_200_and_is_rolled() {
    let mut hero = novice("Farmer").awarded(200);
    let faces = [face("Scholar", FORCED_CHANGE), face("Scholar", "Physician")];
    assert_eq!(hero.advance("class:Scholar", &["Buy"], &faces), "Farmer → Physician");
    assert_eq!((hero.balances().xp, hero.sheet().class), (0, "Scholar".into()));
}

#[test]
fn only_an_enforced_change_ignores_requirements_and_bars() {
    let mut hero =
        novice("Hitman").set("Species", "Mutant").set("Sg", "49").set("Exits", "+Enforcer").awarded(900);
    assert_eq!(hero.blocked("class:Military").unwrap(), "Military takes no Mutant");
    assert_eq!(hero.blocked("exit:Enforcer").unwrap(), "Military takes no Mutant");
    assert_eq!(hero.blocked("class:Scholar").unwrap(), "Scholar needs Wp 50 and Sg 50");
    hero.gear.add(hero.campaign.game.item("Knife").unwrap()).unwrap();
    assert_eq!(
        hero.enforce("imperial navy rating"),
        "Hitman → Imperial Navy Rating, issued with Bludgeon, Respirator"
    );
    assert_eq!((hero.balances().xp, hero.sheet().scheme.show()), (900, "WS 1, BS 1, S 2, T 2, I 1".into()));
}

#[test]
fn velspere_goes_through_three_careers_and_his_ledger_adds_up() {
    let mut hero = velspere().0.awarded(110).awarded(130);
    hero.advance("Wp", &["Buy"], &[4]);
    assert_eq!(hero.blocked("Wp").unwrap(), "2 taken, and this career allows 2");
    hero.advance("exit:Intelligence Analyst", &["Buy"], &[]);

    hero = hero.awarded(100).awarded(90).awarded(120).awarded(100);
    assert_eq!(hero.blocked("exit:Spy").unwrap(), "first learn Literacy – Basic, Use Vox");
    hero.advance("ability:Literacy – Basic", &["Buy"], &[]);
    hero.advance("ability:Use Vox", &["Buy"], &[]);
    hero.advance("Sg", &["Buy"], &[9]);
    let (bought, _) = play(&[], &[], |t| hero.open().buy(t, "data-slate", 1, &hero.balances()));
    hero.apply(bought, hero.saved.clone());
    hero.advance("exit:Spy", &["Buy", "Approve"], &[]);

    hero = hero.awarded(60);
    hero.advance("Wp", &["Buy"], &[2]);
    let sheet = hero.sheet();
    assert_eq!(sheet.past_careers, ["Inquisition – Explicator", "Intelligence Analyst"]);
    assert_eq!([sheet.class, sheet.career, sheet.advances.show()], ["Freelancer", "Spy", "Wp 3, Sg 1"]);
    assert_eq!(sheet.characteristics.numbers(), [52, 48, 52, 50, 53, 63, 60, 49, 54]);
    assert_eq!(sheet.abilities.len(), 17);
    assert_eq!(hero.balances(), OwnerBalances { xp: 710 - 700, money: 6100 - 2500, fate: 2, awards: 7 });
}

#[test]
fn entry_scores_count_only_when_the_class_changes() {
    let mut hero = novice("Farmer").set("WS", "43").set("Wp", "40").awarded(300);
    hero.enforce("Imperial Navy Rating");
    let abilities = join(
        RULES.careers.get("Imperial Navy Rating").unwrap().abilities.iter().map(|grant| &grant.options[0]),
        ", ",
    );
    let mut hero = hero.set("Abilities", &abilities).set("Exits", "Imperial Navy Officer, Physician");
    assert_eq!([hero.blocked("break"), hero.blocked("exit:Imperial Navy Officer")], [None, None]);
    assert_eq!(hero.blocked("exit:Physician").unwrap(), "Scholar needs Wp 50 and Sg 50");
    assert!(
        hero.advance("break", &["Imperial Guard – Trooper", "Buy"], &[])
            .starts_with("Imperial Navy Rating → Imperial Guard – Trooper")
    );
    hero.enforce("Farmer");
    assert_eq!(hero.blocked("class:Military").unwrap(), "Military needs WS 50 and BS 50");
}

#[test]
fn a_species_forced_into_a_class_that_bars_it_can_move_within_it() {
    let mut mutant = novice("Farmer").set("Species", "Mutant").awarded(100);
    mutant.enforce("Imperial Navy Rating");
    assert_eq!(mutant.blocked("break"), None);
}

#[test]
fn anyone_can_become_a_psyker_once_if_a_gm_agrees() {
    let mut hero = novice("Farmer").set("Wp", "40");
    let asked = |answers: &[&str]| {
        script(answers, &mut Scripted::new([]), |t| hero.take(t, "awaken")).outcome.unwrap_err()
    };
    let Stop::Waiting(powers) = asked(&["Daemonology"]) else { panic!("no powers are offered") };
    assert!(offered(&powers).contains(&"Banishment") && !offered(&powers).contains(&"Summoning"));
    assert_eq!(asked(&["Pyromancy", "Fire Bolt", "Decline"]), Stop::Declined(Seat::Gm));

    let told = hero.advance("awaken", &["Pyromancy", "Fire Bolt", "Approve"], &[]);
    assert_eq!(told, "Became a psyker of Pyromancy, with Fire Bolt");
    assert_eq!((hero.sheet().powers, hero.balances().xp), (vec!["Fire Bolt".to_owned()], 0));
    assert!(hero.offer("awaken").is_none() && hero.offer("power:Kindle").is_some());
}

#[test]
fn a_strong_will_awakens_with_more_powers() {
    let willpower = RULES.creation.psychic_willpower + RULES.creation.willpower_per_power;
    let mut hero = novice("Farmer").set("Wp", &willpower.to_string());
    hero.advance("awaken", &["Telepathy", "Terrify, Dominate", "Approve"], &[]);
    assert_eq!(hero.sheet().powers, ["Terrify", "Dominate"]);
}
