//! `/help`: the questions that a new player would ask, and what it says to do next.

use fatekeeper::rules::SYSTEMS;
use fatekeeper::views::guides::GUIDES;

use crate::fights::scene::{Scene, imperium};
use crate::harness::{Seen, Table, phone_lines};

/// Each with the title of the page that it must open.
const IMPERIUM: [(&str, &str); 72] = [
    ("Nv", "Nerve"),
    ("Sg", "Sagacity"),
    ("ws", "Weapon Skill"),
    ("What does BS mean?", "Ballistic Skill"),
    ("what is I", "Initiative"),
    ("what does T stand for", "Toughness"),
    ("Wp", "Willpower"),
    ("Ld", "Leadership"),
    ("Enc", "Encumbrance"),
    ("matched", "Tests"),
    ("what happens on doubles?", "Tests"),
    ("critical hit", "Close combat"),
    ("how does parry work", "Defence"),
    ("defense", "Defence"),
    ("who goes first?", "Order of a fight"),
    ("how much can I carry", "Encumbrance"),
    ("hit locations", "Hit location"),
    ("how do I become a psyker?", "Powers"),
    ("magic", "Powers"),
    ("sanity", "Insanity"),
    ("how do I change career", "Changing career"),
    ("what are fate points", "Fate points"),
    ("weapons", "Weapons"),
    ("guns", "Ranged weapons"),
    ("bolter", "Boltgun"),
    ("game rolls", "Game rolls"),
    ("coc", "Call of Cthulhu"),
    ("how do I roll for call of cthulhu", "Call of Cthulhu"),
    ("ironsworn", "Ironsworn"),
    ("how do I run away", "Fighting"),
    ("delete my character", "Dying and leaving"),
    ("i died", "Dying and leaving"),
    ("how do I end the fight", "Running an evening"),
    ("price list", "Price list"),
    ("armor", "Armour"),
    ("ammo", "Ammunition"),
    ("careers", "Careers"),
    ("what races are there?", "Species"),
    ("abilities", "Abilities"),
    ("mutations", "Mutations"),
    ("stats", "Characteristics"),
    ("conditions", "Conditions"),
    ("las gun", "Lasgun"),
    ("lasguns", "Lasgun"),
    ("how much is an autogun", "Autogun"),
    ("silent move", "Silent Move"),
    ("what does Dodge Blow do?", "Dodge Blow"),
    ("Explicater", "Inquisition – Explicator"),
    ("ambidexterous", "Ambidextrous"),
    ("bleeding", "Bleeding"),
    ("how do I make a character?", "Making a character"),
    ("how do I play", "How to play: Imperium"),
    ("what can I do?", "Hive Tertius: what now?"),
    ("where is my character sheet", "Your sheet"),
    ("how do I change my name", "Your sheet"),
    ("how do I roll a skill check", "Making a check"),
    ("how do I roll dice", "Dice"),
    ("how do I attack?", "Fighting"),
    ("how do I reload", "Fighting"),
    ("how do I heal", "Getting hurt"),
    ("how do I heal a broken arm", "Getting hurt"),
    ("what happens when I die", "Dying and leaving"),
    ("how do I level up?", "Spending XP"),
    ("how do I spend XP", "Spending XP"),
    ("how do I buy things", "Buying and selling"),
    ("can I sell my gun", "Buying and selling"),
    ("how do I give an item to someone", "Giving and taking"),
    ("how do I take notes", "The journal"),
    ("what happened last session?", "The journal"),
    ("can I roll in secret", "Who sees what"),
    ("stop pinging me", "Play by post"),
    ("I made a mistake", "Mistakes"),
];

const OTHER_GAMES: [(&str, &str, &str); 10] = [
    ("d20-40k", "AC", "Defense"),
    ("d20-40k", "what is a DC", "Checks"),
    ("d20-40k", "DR", "Damage reduction"),
    ("d20-40k", "feats", "Feats"),
    ("d20-40k", "hp", "Hit points"),
    ("avatar", "AGL", "Agility"),
    ("avatar", "strike rank", "Initiative"),
    ("avatar", "weapons", "Weapons"),
    ("aif", "what does 2D mean", "Dice pooling"),
    ("aif", "occupations", "Occupations"),
];

fn title(seen: &Seen) -> String {
    seen.message().card.as_ref().map_or_else(|| seen.text(), |card| card.title.to_string())
}

#[test]
fn each_question_opens_its_topic() {
    let questions = IMPERIUM.map(|(asked, title)| ("imperium", asked, title));
    let mut wrong = Vec::new();
    for same_game in [&questions[..], &OTHER_GAMES].concat().chunk_by(|one, next| one.0 == next.0) {
        let table = Table::playing(same_game[0].0, "open");
        for (_, asked, expected) in same_game {
            let found = title(&table.seat("ann").run(&format!("/help topic:{asked}")).private());
            wrong.extend((found != *expected).then(|| format!("{asked}: {found}, and not {expected}")));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn it_says_so_when_it_has_nothing() {
    let table = Table::playing("imperium", "open");
    let ann = table.seat("ann");
    for asked in ["zq", "pineapple", "Nx", "what is the airspeed of a laden swallow in combat", "???"] {
        ann.run(&format!("/help topic:{asked}")).refused("I have nothing on").omits("Did you mean");
    }
    ann.run("/help topic:Sg").omits("Disguise").omits("Lasgun");
    ann.run("/help topic:matched").omits("Manacles");
    assert_eq!(ann.complete("help", &[("topic", "Sg")])[0], "Sagacity (Characteristic)");
}

#[test]
fn only_a_gm_finds_stat_blocks() {
    let table = Table::playing("imperium", "open");
    let [gm, ann] = table.seats(["gm", "ann"]);
    let list = gm.run("/help topic:stat blocks").says("Cultist");
    gm.press(list.message(), "Cultist").says("Stat block");
    ann.press(list.message(), "Cultist").refused("out of date");
    ann.run("/help topic:Cult Magus").omits("Stat block");
    ann.run("/help topic:enemies").omits("Cultist");
}

#[test]
fn every_guide_and_every_games_introduction_fits_a_phone() {
    let table = Table::new();
    for guide in GUIDES.iter().filter(|guide| guide.title != "Dice") {
        let seen = table.seat("ann").run(&format!("/help topic:{}", guide.title));
        assert!(title(&seen) == guide.title && phone_lines(seen.message()) <= 16, "{}", seen.text());
    }
    for (channel, system) in (50..).zip(SYSTEMS) {
        let gm = table.seat("gm").in_channel(channel);
        let welcome = gm.run(&format!("/campaign create name:{} system:{0}", system.id));
        let page = gm.press(welcome.message(), "How to play").private().says(system.title);
        assert!((5..=24).contains(&phone_lines(page.message())), "{}", page.text());
        let game = system.built_in().unwrap();
        let topics = game.all_topics();
        let is_known = |name: &String| topics.iter().any(|topic| topic.name == *name);
        assert_eq!(game.terms().other_names.keys().find(|name| !is_known(name)), None, "{}", system.id);
    }
}

#[test]
fn it_starts_from_what_the_member_can_do_next() {
    let table = imperium("secret");
    let [gm, ann, bob, cat] = table.seats(["gm", "ann", "bob", "cat"]);
    cat.in_channel(60).run("/help").private().says("No campaign").says("[I am the GM]");
    cat.in_dm().run("/help").omits("[I am the GM]");
    let offer = cat.run("/help").says("no character yet");
    cat.press(offer.message(), "Make a character").public().says("character no. 1");
    cat.press(offer.message(), "Make a character").public().says("character no. 1");
    cat.press(cat.run("/help").says("half made").omits("no character").message(), "Finish your character")
        .public();

    ann.run("/help").says("You play **Anya**").omits("an advance").omits("/gm");
    gm.run("/gm xp character:Anya amount:100");
    ann.press(ann.run("/help").says("an advance").message(), "Advances").says("100 XP");
    bob.run("/help").omits("an advance");

    gm.run("/help").says("/gm fight").omits("inbox");
    bob.run("/fate spend");
    let desk = gm.run("/help").says("in your inbox");
    gm.press(desk.message(), "Inbox").says("Fate request");
    ann.press(desk.message(), "Inbox").refused("Only a GM");

    gm.run("/gm request stat:WS who:Boris");
    bob.run("/help").says("The GM is waiting");
    Scene::begin(&table, "Cultist");
    bob.run("/help").omits("your turn**");
    let card = ann.press(ann.run("/help").says("It is your turn").message(), "Take my turn").private();
    ann.press(card.message(), "Cultist").public().done();
}
