//! Imperium. A blank sheet has 50 in everything, so each 5 damage is a level of wound, and Blood is 10.

use super::*;
use crate::rules::{Defence, Health};

const LEG: Option<usize> = Some(0);
const BODY: Option<usize> = Some(2);
const ARM: Option<usize> = Some(3);
const HEAD: Option<usize> = Some(5);

fn one(stats: &str, gear: &str) -> Actor<'static> {
    fighter(game("imperium"), stats, gear)
}

/// Against someone with nothing to parry with.
fn armed(stats: &str, gear: &str) -> Fight {
    duel(one(stats, gear), one("", ""))
}

fn shots(fight: &mut Fight) -> Option<i64> {
    let actor = fight.actor(A);
    actor.shots_left(actor.in_hand().unwrap())
}

#[test]
fn the_order_is_by_initiative_and_a_die_breaks_ties() {
    let seats = Fight::of([one("I = 40", ""), one("I = 60", "")], [one("I = 40", "")]).seats;
    let (mut open, mut hidden) = (Scripted::new([2, 1]), Scripted::new([5]));
    let mut battle = Battle::new(seats, Clock::default(), Streams { open: &mut open, hidden: &mut hidden });
    battle.roll_initiative().unwrap();
    let order: Vec<_> = battle.seats.iter().map(|seat| (seat.id, seat.rank.0)).collect();
    assert_eq!(order, [(B, 60), (C, 40), (A, 40)]);
}

#[test]
fn a_turn_is_two_actions() {
    let mut fight = armed("", "Knife");
    assert_eq!(fight.trying(&attack(A, B), &[51, 70], &[]), "51/50 miss; 70/50 miss");
    assert_eq!(fight.play(&act(A, "Aim", None), &[], &[]), "Aim; A +Aiming");
    assert_eq!(fight.clock.turn, 0);
    assert_eq!(fight.play(&attack(A, B), &[61], &[]), "61/60 miss");
    assert_eq!((fight.clock.turn, fight.conditions(A)), (1, String::new()));
}

#[test]
fn a_charge_is_a_free_attack_at_ten_more_and_needs_room() {
    let mut fight = armed("", "Knife");
    assert_eq!(fight.play(&attack(A, B).by("Charge"), &[90, 90], &[]), "90/60 miss; 90/50 miss");
    fight.play(&Play::EndTurn, &[], &[]);
    assert_eq!(
        fight.play(&attack(A, B).by("Charge"), &[], &[]),
        "refused: They are toe to toe already, with no room for a charge."
    );
}

#[test]
fn a_parry_lowers_the_chance_by_the_weapons_penalty() {
    let mut fight = duel(one("", "Knife"), one("", "Sword"));
    assert_eq!(fight.trying(&strike(A, B), &[26], &[]), "26/50 parries miss");
    assert_eq!(fight.trying(&strike(A, B), &[25, 1], &[]), "25/50 hit Body; damage 1; B: a graze; B hurt");
    fight.play(&Play::Defend(Doer::One(B, Effort::Single), Defence::None), &[], &[]);
    assert_eq!(fight.play(&strike(A, B), &[50, 1], &[]), "50/50 hit Right leg; damage 1; B: a graze; B hurt");
    let trained = duel(one("", "Knife"), one("Abilities = ['Parry']", "Sword"));
    assert_eq!(trained.trying(&strike(A, B), &[16], &[]), "16/50 parries miss");
}

#[test]
fn a_power_weapon_destroys_another_in_one_parry_of_four() {
    let mut fight = duel(one("", "Knife"), one("Abilities = ['Specialist Weapon – Power']", "Power Sword"));
    assert_eq!(fight.trying(&strike(A, B), &[40], &[26]), "40/50 parries miss");
    assert_eq!(fight.play(&strike(A, B), &[40], &[25]), "40/50 parries miss; A loses Knife");
    assert_eq!(fight.actor(A).in_hand().unwrap().name(), "Unarmed");
}

#[test]
fn a_dodge_is_an_initiative_test_once_a_round() {
    let fight = duel(one("", "Knife"), one("I = 40, Abilities = ['Dodge Blow']", ""));
    let twice = "30/50 dodges 40/40 miss; 30/50 hit Right leg; damage 1; B: a graze; B hurt";
    assert_eq!(fight.trying(&attack(A, B), &[30, 30, 1], &[40]), twice);
    assert_eq!(
        fight.trying(&strike(A, B), &[30, 1], &[41]),
        "30/50 dodges 41/40 hit Right leg; damage 1; B: a graze; B hurt"
    );
}

#[test]
fn range_lowers_the_chance_and_extreme_range_halves_what_is_left() {
    let fight = armed("", "Autogun");
    let at = |distance| fight.trying(&strike(A, B).over(distance), &[98], &[]);
    assert_eq!([25, 26, 100].map(at), ["98/50 miss", "98/40 miss", "98/30 miss"]);
    assert!(fight.trying(&strike(A, B).over(201), &[], &[]).starts_with("refused: The Autogun reaches 200 "));

    let far = fight.with(A, "Aiming");
    assert_eq!(far.trying(&strike(A, B).at("Extreme"), &[98], &[]), "98/20 miss");
}

#[test]
fn cover_counts_against_shots_alone() {
    assert_eq!(armed("", "Autogun").with(B, "In cover").play(&strike(A, B), &[98], &[]), "98/30 miss");
    assert_eq!(armed("", "Knife").with(B, "In cover").play(&strike(A, B), &[98], &[]), "98/50 miss");
}

#[test]
fn a_burst_and_full_auto_land_more_shots_by_the_margin() {
    let mut fight = duel(one("", "Autogun"), one("", "Carapace armour"));
    let stopped = "damage 4; B: stops 4";
    assert_eq!(
        fight.play(&strike(A, B).by("Burst"), &[20, 1, 1, 1, 1], &[]),
        format!("20/40 2 hits Right leg; {stopped}; {stopped}")
    );
    assert_eq!(shots(&mut fight), Some(17));
    let told = fight.play(&attack(A, B).by("Full auto"), &[30, 1, 1, 1, 1, 1, 1], &[]);
    assert_eq!(told, format!("30/60 3 hits Right leg; {stopped}; {stopped}; {stopped}"));
    assert_eq!(shots(&mut fight), Some(7));
    assert_eq!(
        armed("", "Stubber").play(&strike(A, B).by("Burst"), &[], &[]),
        "refused: Burst needs a weapon in hand that is semi-auto."
    );
}

#[test]
fn an_empty_gun_is_reloaded_from_the_gear() {
    let mut fight = armed("", "Autogun, Clip of 20 Longus bullets").having(A, TrackId::fired("Autogun"), 19);
    assert_eq!(fight.play(&attack(A, B), &[98], &[]), "98/50 miss");
    fight.play(&Play::EndTurn, &[], &[]);
    assert_eq!(
        fight.play(&attack(A, B), &[], &[]),
        "refused: The Autogun has 0 shots left, and that takes 1. Reload it first."
    );
    assert_eq!(fight.play(&Play::Reload(Doer::Acting), &[], &[]), "reloads Autogun");
    assert_eq!((shots(&mut fight), fight.clock.turn), (Some(20), 1));
    let mut fight = fight.having(A, TrackId::fired("Autogun"), 20);
    let again = fight.play(&Play::Reload(Doer::One(A, Effort::Single)), &[], &[]);
    assert_eq!(again, "refused: There is no Clip of 20 Longus bullets left in the gear.");
}

#[test]
fn the_location_is_the_roll_with_its_digits_swapped() {
    let fight = armed("WS = 100", "Knife");
    let places = [
        (1, "Right leg"),
        (21, "Left leg"),
        (2, "Left leg"),
        (12, "Body"),
        (6, "Body"),
        (36, "Right arm"),
        (67, "Left arm"),
        (9, "Left arm"),
        (19, "Head"),
    ];
    for (face, place) in places {
        assert_eq!(
            fight.trying(&strike(A, B), &[face, 1], &[]),
            format!("{face}/100 hit {place}; damage 1; B: a graze; B hurt")
        );
    }
    assert_eq!(
        fight.trying(&strike(A, B), &[100, 1], &[]),
        "100/100 critical Head; damage 2; B: a graze; B hurt"
    );
}

#[test]
fn a_matched_hit_doubles_the_damage_before_armour() {
    let fight = duel(one("S = 70", "Knife"), one("", "Flak vest"));
    let told = "33/50 critical Body; damage 12; B: stops 3 an injury; B +Bleeding; B badly hurt";
    assert_eq!(fight.trying(&strike(A, B), &[33, 4], &[]), told);
    assert_eq!(fight.trying(&strike(A, B), &[55], &[]), "55/50 miss");
}

#[test]
fn armour_counts_where_it_is_worn_less_any_piercing() {
    let fight = duel(one("", "Boltgun"), one("", "Flak vest"));
    assert_eq!(fight.trying(&harm(B, 3, BODY), &[], &[]), "B: stops 3");
    assert_eq!(fight.trying(&harm(B, 3, HEAD), &[], &[]), "B: a graze; B hurt");
    assert_eq!(
        fight.trying(&strike(A, B), &[3, 1, 1], &[]),
        "3/50 hit Body; damage 6; B: stops 1 a graze; B hurt"
    );
}

#[test]
fn each_tens_of_toughness_is_a_level_of_wound() {
    let fight = armed("", "");
    let told = [5, 6, 11, 16].map(|points| fight.trying(&harm(B, points, BODY), &[], &[]));
    let crippled = "B: a crippling wound; B +Bleeding; B down";
    assert_eq!(
        told,
        ["B: a graze; B hurt", "B: an injury; B badly hurt", crippled, "B: a mortal wound Death; B dead"]
    );
    assert_eq!(fight.trying(&harm(B, 1, None), &[], &[91]), "B: a graze; B hurt");
}

#[test]
fn a_second_wound_to_one_place_is_a_level_worse_and_an_injury_hampers() {
    let mut fight = armed("", "Knife");
    fight.play(&harm(A, 1, ARM), &[], &[]);
    assert_eq!(fight.play(&harm(A, 1, ARM), &[], &[]), "A: an injury; A badly hurt");
    assert_eq!(fight.play(&strike(A, B), &[98], &[]), "98/40 miss");
    fight.play(&harm(A, 6, LEG), &[], &[]);
    assert_eq!(fight.play(&attack(A, B).by("Charge"), &[], &[]), "refused: Limping rules out Charge.");
}

#[test]
fn a_maiming_outlasts_the_wound() {
    let mut fight = armed("", "");
    let told = fight.play(&harm(B, 16, ARM), &[], &[]);
    assert_eq!(told, "B: a maiming Maiming(\"Maimed right arm\"); B +Maimed right arm; B +Bleeding; B down");
    fight.play(&Play::Rest { days: 28 }, &[], &[]);
    assert_eq!((fight.actor(B).health(), fight.conditions(B)), (Health::Able, "Maimed right arm".into()));
}

#[test]
fn bare_hands_injure_only_on_a_critical() {
    let fight = armed("", "");
    assert_eq!(
        fight.trying(&strike(A, B), &[3, 3], &[]),
        "3/50 hit Body; damage 3; B: a battering 10 to 8; B hurt"
    );
    assert_eq!(
        fight.trying(&strike(A, B), &[33, 2], &[]),
        "33/50 critical Body; damage 4; B: a graze; B hurt"
    );
}

#[test]
fn bleeding_takes_blood_in_each_turn_until_first_aid_stops_it() {
    let fight = armed("", "").with(B, "Bleeding");
    assert_eq!(fight.trying(&Play::EndTurn, &[], &[50]), "Bleeding 50/50 passed");
    assert_eq!(fight.trying(&Play::EndTurn, &[], &[51]), "Bleeding 51/50 failed; B: 10 to 9; B hurt");
    assert_eq!(
        fight.trying(&act(A, "First aid", Some(B)), &[50], &[]),
        "First aid; 50/50 passed; B -Bleeding"
    );
    let faint = fight.having(B, TrackId::Damage, 4);
    assert_eq!(faint.trying(&Play::EndTurn, &[], &[51]), "Bleeding 51/50 failed; B: 6 to 5; B down");
}

#[test]
fn healing_goes_to_the_worst_wound_and_rest_mends_a_level_a_week() {
    let (body, head) = (TrackId::wound("Body"), TrackId::wound("Head"));
    let hurt = armed("", "").having(B, body, 3).having(B, head, 1).having(B, TrackId::Damage, 3);
    let after = |play| {
        let mut fight = hurt.clone();
        fight.play(&play, &[], &[]);
        [body, head, TrackId::Damage].map(|track| fight.actor(B).lost(track))
    };
    assert_eq!([heal(B, 1), heal(B, 5)].map(after), [[2, 1, 3], [0, 0, 2]]);
    assert_eq!([1, 7].map(|days| after(Play::Rest { days })), [[3, 0, 1], [2, 0, 0]]);
}

fn psyker(power: &str, foe: &str) -> Fight {
    duel(one(&format!("'Psychic powers' = ['{power}']"), ""), one(foe, ""))
}

#[test]
fn a_power_is_a_willpower_test_less_its_difficulty() {
    let (fight, bolt) = (psyker("Fire Bolt", ""), act(A, "Fire Bolt", Some(B)));
    assert_eq!(
        fight.trying(&bolt, &[40, 30, 7], &[]),
        "Fire Bolt; 40/40 passed; damage 7; B: an injury; B badly hurt"
    );
    assert_eq!(fight.trying(&bolt, &[41], &[]), "Fire Bolt; 41/40 failed");
    assert_eq!(fight.trying(&bolt, &[55], &[]), "Fire Bolt; 55/40 failed; Insanity +1");
}

#[test]
fn a_power_can_be_resisted() {
    let (fight, terrify) = (psyker("Terrify", "Nv = 30"), act(A, "Terrify", Some(B)));
    assert_eq!(
        fight.trying(&terrify, &[10, 2], &[30]),
        "Terrify; 10/40 passed; Resisting Terrify 30/30 passed"
    );
    assert_eq!(
        fight.trying(&terrify, &[10, 2], &[31]),
        "Terrify; 10/40 passed; Resisting Terrify 31/30 failed; B +Fleeing for 2"
    );
}

#[test]
fn banishment_wounds_a_daemon_by_the_margin_and_hides_its_willpower() {
    let (mut fight, banish) =
        (psyker("Banishment", "Wp = 40, Abilities = ['Daemon']"), act(A, "Banishment", Some(B)));
    assert_eq!(fight.trying(&banish, &[22], &[]), "Banishment; 22/30 passed; B +Banished; B down");
    assert_eq!(
        fight.play(&banish, &[19], &[3, 3, 30]),
        "Banishment; 19/30 passed; B: an injury; B badly hurt"
    );
    assert_eq!(notation::of(&fight.seen(false)), "Banishment; passed; B badly hurt");
    let host = psyker("Banishment", "Wp = 20, Abilities = ['Daemonhost']");
    assert_eq!(host.trying(&banish, &[12], &[]), "Banishment; 12/10 failed");
}

#[test]
fn abilities_change_an_attack() {
    let mighty =
        duel(one("Abilities = ['Strike Mighty Blow', 'Strike to Injure']", "Knife"), one("", "Flak vest"));
    assert_eq!(
        mighty.trying(&strike(A, B), &[3, 2], &[]),
        "3/50 hit Body; damage 3; B: stops 1 a graze; B hurt"
    );
    let marksman = armed("Abilities = ['Marksman']", "Autogun");
    assert_eq!(marksman.with(A, "Aiming").trying(&attack(A, B), &[98, 98], &[]), "98/70 miss; 98/50 miss");
    let gunfighter = armed("Abilities = ['Gunfighter']", "Stubber");
    assert_eq!(
        gunfighter.trying(&attack(A, B).by("Gunfighter"), &[98; 3], &[]),
        "98/40 miss; 98/40 miss; 98/40 miss"
    );
    let stunner = armed("Abilities = ['Strike to Stun']", "Knife");
    let told = "3/50 hit Body; Resisting Strike to Stun 51/50 failed; B +Stunned for 1";
    assert_eq!(stunner.trying(&strike(A, B).by("Strike to Stun"), &[3], &[51]), told);
}

#[test]
fn a_specialist_weapon_needs_its_ability() {
    assert_eq!(armed("", "Chainsword").play(&strike(A, B), &[98], &[]), "98/40 miss");
    assert_eq!(
        armed("Abilities = ['Specialist Weapon – Chain']", "Chainsword").play(&strike(A, B), &[98], &[]),
        "98/60 miss"
    );
}

#[test]
fn a_miss_cannot_be_turned_by_fate() {
    let mut fight = armed("", "Knife").having(A, TrackId::Fate, 1);
    fight.play(&strike(A, B), &[51], &[]);
    assert_eq!(fight.near_miss, None);
}
