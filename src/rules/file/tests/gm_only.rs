//! What players are shown of a rules file and of changes to it.

use super::*;
use crate::rules::file::is_for_gms;
use crate::rules::games::imperium::SYSTEM;
use crate::rules::procedure::rehearsal::trials;

const OPEN: &str = "[tracks.Luck]\nmost = 3\n";
const SECRET: &str =
    "# The traitor's clock.\n[Tracks.Doom]\nSeen_By = 'gm'\n[FOES.Traitor]\ngear = ['Knife']\n";

#[test]
fn the_players_copy_is_the_same_whatever_is_hidden() {
    for system in
        SYSTEMS.into_iter().filter(|system| trials(["aif", "brp", "custom"].contains(&system.id), true))
    {
        let open = amended(system, "", OPEN).house_rules;
        let secret = amended(system, &open, &SECRET.replace("'Knife'", "")).house_rules;
        let whole = download(system, &secret);
        assert!(whole.contains("Doom") && whole.contains("Traitor"));
        let copy = system.download_for_players(&secret).unwrap();
        assert_eq!(copy, system.download_for_players(&open).unwrap(), "{system:?}");
        let game = amended(system, "", &copy).game;
        assert!(game.common().foes.is_empty() && game.common().tracks.get("Luck").is_some(), "{system:?}");
    }
}

#[test]
fn a_cost_never_names_a_hidden_track_to_the_players() {
    let pays =
        "[manoeuvres.Pray]\naction = { costs = { doom = 1, Luck = 1 } }\n[play]\nperils = { Doom = 2 }\n";
    let upload = amended(&SYSTEM, &amended(&SYSTEM, "", OPEN).house_rules, &[SECRET, pays].concat());
    let copy = SYSTEM.download_for_players(&upload.house_rules).unwrap().to_lowercase();
    assert!(copy.contains("luck = 1") && !copy.contains("doom ="));
    let mut told = changes(&upload);
    told.retain(|line| !is_for_gms(line));
    assert_eq!(told, ["Changed play › source: book → house", "Added manoeuvres › Pray"]);
}

#[test]
fn a_change_is_for_gms_by_its_section_and_not_by_its_words() {
    let secret = [
        "Removed Foes › Cultist",
        "Changed tracks › Doom › most: 3 → 4",
        "Took Run out of Luck out of foes › Ork › gear",
    ];
    let open = [
        "Added goods › foes",
        "Changed costs › easy_power: 1 → 2",
        "Took tracks out of careers › Scout › abilities",
    ];
    assert_eq!((secret.map(is_for_gms), open.map(is_for_gms)), ([true; 3], [false; 3]));
}
