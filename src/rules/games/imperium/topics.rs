//! Everything that `/help` can look up.

use itertools::join;

use super::rules::{Age, Career, Chances, Class, Grant, Rules, Species};
use super::stats::Stat;
use crate::rules::file::{House, Named, Source, inverted};
use crate::rules::{Audience, Role, Section, Topic, TrackId, marked};
use crate::text;

const RULE: &str = "Rule";

pub fn all(rules: &Rules) -> Vec<Topic> {
    let mut topics = Vec::from(tests_and_loads(rules));
    topics.extend(fighting(rules));
    topics.push(powers(rules));
    topics.extend(starting_out(rules));
    topics.extend(advancement(rules));
    topics.extend(Stat::ALL.map(|stat| {
        let ours = [Stat::Willpower, Stat::Sagacity, Stat::Nerve, Stat::Leadership].contains(&stat);
        let reading = if ours { " (a house reading)" } else { "" };
        let text = format!("{} on the sheet. It governs {}{reading}.", stat.short(), stat.governs());
        Topic::new("Characteristic", stat.name(), Source::Book, text).also_called([stat.short()])
    }));
    topics.extend(rules.species.iter().map(|one| species(rules, one)));
    topics.extend(rules.classes.iter().map(|one| class(rules, one)));
    let ways_in = inverted(&rules.careers, |career| &career.exits);
    topics.extend(rules.careers.iter().map(|one| career(one, &ways_in(one.name))));
    topics.extend(rules.abilities.iter().map(|ability| {
        let kinds =
            if ability.psychic { join(rules.disciplines.names(), ", ") } else { ability.kinds.join(", ") };
        let repeatable = if ability.repeatable { "yes" } else { "" };
        let facts =
            [("Kinds", kinds), ("Also spelt", ability.also.join(", ")), ("Repeatable", repeatable.into())];
        detailed(Topic::new("Ability", ability.name, ability.source, &ability.text), facts)
            .also_called(&ability.entry.also)
    }));
    topics.extend(rules.mutations.iter().map(|mutation| {
        let facts = [
            ("Changes", mutation.modifiers.show_signed()),
            ("Abilities", labels(&mutation.abilities)),
            ("Clashes with", mutation.clashes.join(", ")),
        ];
        detailed(Topic::new("Mutation", mutation.name, mutation.source, &mutation.text), facts)
    }));
    topics.extend(psychic(rules));
    topics.extend(goods(rules));
    topics.extend(tables(rules));
    topics
}

fn detailed<L: Into<String>>(topic: Topic, facts: impl IntoIterator<Item = (L, String)>) -> Topic {
    topic.with(Section::facts("Figures", facts))
}

fn labels(grants: &[Grant]) -> String {
    let label =
        |grant: &Grant| format!("{}{}", grant.label, if grant.is_choice() { " (a choice)" } else { "" });
    join(grants.iter().map(label), ", ")
}

fn chances(house: &House, chances: &Chances) -> impl Iterator<Item = (String, String)> {
    chances
        .iter()
        .map(|(percent, grants)| (house.mark("chances", format_args!("{}% each", percent.0)), labels(grants)))
}

fn species(rules: &Rules, species: Named<Species>) -> Topic {
    let barred = rules.classes.names().filter(|class| rules.class_bars(class, species.name));
    let degrees = species.mutations.iter().map(|degree| format!("{}: {}", degree.name, degree.entry));
    let fate = rules.terms.fate_label();
    let facts = [
        ("Base", species.statline.show()),
        ("Abilities", labels(&species.abilities)),
        ("Mutations", join(degrees, "; ")),
        ("Barred from", join(barred, ", ")),
        (&fate, species.fate.to_string()),
        ("Carries", format!("Strength × {}", species.carries)),
        ("Age dice", species.age_dice.to_string()),
    ];
    detailed(Topic::new("Species", species.name, species.source, &species.text).role(Role::Species), facts)
}

fn class(rules: &Rules, class: Named<Class>) -> Topic {
    let barred = rules.species.names().filter(|species| rules.class_bars(class.name, species));
    let advanced = rules.careers.iter().filter(|career| career.advanced && career.class == class.name);
    let facts = [
        ("Needs", class.requirement()),
        ("Barred", join(barred, ", ")),
        ("Starting money", class.money.to_string()),
        ("Advanced careers", join(advanced.map(|career| career.name), ", ")),
    ];
    let topic =
        detailed(Topic::new("Career class", class.name, class.source, &class.text).role(Role::Class), facts);
    class.table.iter().fold(topic, |topic, table| topic.with(table.section("Basic careers")))
}

fn career(career: Named<Career>, entered_from: &[&str]) -> Topic {
    let trappings = career.trappings.iter().map(|trapping| match trapping.entry.to_string() {
        number if trapping.name.contains('#') => trapping.name.replacen('#', &number, 1),
        number if number == "1" => trapping.name.into(),
        number => format!("{} ({number})", trapping.name),
    });
    let house = &career.house;
    let before = [
        (house.mark("class", "Class"), career.class.clone()),
        (house.mark("barred", "Barred"), career.barred.join(", ")),
        (house.mark("scheme", "Advance scheme"), career.scheme.show()),
        (house.mark("abilities", "Abilities"), labels(&career.abilities)),
    ];
    let after = [
        (house.mark("equipment", "Equipment"), career.equipment.join(", ")),
        (house.mark("trappings", "Trappings"), join(trappings, ", ")),
        (house.mark("money", "Extra money"), join(&career.money, "")),
        (house.mark("exits", "Exits"), career.exits.join(", ")),
        (house.mark("exits", "Entered from"), join(entered_from, ", ")),
    ];
    let facts = before.into_iter().chain(chances(house, &career.chances)).chain(after);
    let kind = if career.advanced { "Advanced career" } else { "Basic career" };
    let topic =
        detailed(Topic::new(kind, career.name, career.source, &career.text).role(Role::Career), facts);
    career.routes.iter().fold(topic, |topic, route| {
        let house = &route.house;
        let facts = [
            (house.mark("barred", "Barred"), route.barred.join(", ")),
            (house.mark("abilities", "Abilities"), labels(&route.abilities)),
            (house.mark("from", format_args!("Electives, {} of", route.pick)), labels(&route.from)),
        ];
        topic.with(Section::facts(route.name, facts.into_iter().chain(chances(house, &route.chances))))
    })
}

fn psychic(rules: &Rules) -> impl Iterator<Item = Topic> {
    let disciplines = rules.disciplines.iter().map(|discipline| {
        let powers = rules.powers.iter().filter(|power| power.discipline == discipline.name);
        let topic = Topic::new("Discipline", discipline.name, discipline.source, &discipline.text);
        detailed(topic, [("Powers", join(powers.map(|power| marked(power.name, Some(power.source))), ", "))])
    });
    disciplines.chain(rules.powers.iter().map(|power| {
        let price = rules.terms.amount(TrackId::Xp, power.price(&rules.costs));
        let topic = Topic::new("Psychic power", power.name, power.source, &power.text);
        detailed(topic, [("Discipline", power.rating()), ("To learn", price)])
    }))
}

fn goods(rules: &Rules) -> impl Iterator<Item = Topic> {
    let goods = rules.goods.iter().map(|goods| {
        let facts = [
            ("price", "Price", rules.terms.coins.show(goods.price)),
            ("availability", "Availability", format!("{} {}", goods.availability, goods.kind)),
            ("weight", "Encumbrance", goods.weight.to_string()),
            ("ammunition", "Ammunition", goods.ammunition.clone().unwrap_or_default()),
        ];
        let topic = Topic::new("Equipment", goods.name, goods.source, goods.house.mark("text", &goods.text));
        topic.listed(goods.listing()).with(goods.house.facts("Figures", facts))
    });
    goods.chain(rules.kits.iter().map(|kit| {
        let text = format!("{} from: {}.", text::plural(kit.picks, "pick"), kit.from.join(", "));
        Topic::new("Choice of equipment", kit.name, kit.source, text)
    }))
}

fn tables(rules: &Rules) -> Vec<Topic> {
    let mut topics = Vec::new();
    if let Some(tables) = &*rules.species_tables {
        let topic = Topic::new("Table", "Random species", Source::Book, "For NPCs and undecided players.");
        topics
            .push(topic.with(tables.first.section("First roll")).with(tables.second.section("Second roll")));
    }
    for chart in rules.ability_tables.iter() {
        topics.extend(chart.entry.filled().map(|(species, table)| {
            let name = format!("{} abilities – {species}", chart.name);
            let text = "A new character's random abilities. A duplicate is wasted.";
            Topic::new("Table", name, chart.source, text).with(table.section("Abilities"))
        }));
    }
    topics.extend(rules.tables.iter().map(|table| {
        let text = "Rolled for a new mutant. A result that clashes is rolled again.";
        Topic::new("Table", format!("{} table", table.name), table.source, text)
            .with(table.section(table.name))
    }));
    topics
}

fn tests_and_loads(rules: &Rules) -> [Topic; 4] {
    let tests = format!(
        "Roll a D100 at or under the characteristic. The off hand is at {}, unless you are Ambidextrous. \
         House readings: doubles are matched, and the better margin wins an opposed test.",
        rules.play.off_hand
    );
    let order = "The highest Initiative acts first, and a D6 settles a tie.";
    let fate = "One turns a death or a maiming into a narrow escape, as the GM tells it. Only a great deed \
                earns another. A campaign may keep them secret, or have none.";
    let loads = format!(
        "You carry twice your Strength freely, or four times if your species is brawny. Each further load \
         of that size is {} to Initiative and a quarter off movement. Over four loads you can't move.",
        rules.play.encumbrance
    );
    [
        Topic::new(RULE, "Tests", rules.play.source, tests),
        Topic::new(RULE, "Order of a fight", Source::Book, order),
        Topic::new(RULE, rules.terms.fate_label(), Source::Book, fate),
        Topic::new(RULE, "Encumbrance", rules.play.source, loads),
    ]
}

fn fighting(rules: &Rules) -> [Topic; 6] {
    let play = &rules.play;
    let melee = format!(
        "A round gives two actions. Test WS with your weapon's modifier. The parry penalty of the defender's \
         weapon lowers the attacker's chance. A charge is a run and a free attack at +10. Bare hands do D3. \
         A matched success doubles the damage, before armour. House rules: each full 10 Strength over {} is \
         +1 damage, and a weapon that you lack the training for is at {}.",
        play.mighty_over, play.untrained
    );
    let defence = format!(
        "A defender parries with the weapon in hand, and rolls nothing. With Dodge Blow they can test Initiative \
         instead, once a round. The bot takes the better, unless they choose. Neither stops a shot. A parry \
         between a power weapon and another destroys the other {}% of the time (book).",
        play.power_parry
    );
    let shooting = "Test BS. A single shot is one action. Out to twice a gun's long range the chance is \
                    halved, and nothing further off can be hit. The nearer ranges, and the figures of Burst \
                    and Full auto, are house rules.";
    let location = "Swap the digits of the attack roll, so that 36 is 63, or else roll a D100.";
    let parts = rules.locations.iter().map(|part| (part.roll.to_string(), part.name.into()));
    let wounds = "Take armour off the damage, and compare what is left with the tens of Toughness: 5 for T 52. \
                  A wound where there is one already is at least a level worse than that.";
    let levels = [
        ("Up to the tens", "A graze"),
        ("Over that", "An injury, with a penalty by location. A critical one bleeds"),
        ("Over twice that", "Crippling: you bleed, and are out of the fight"),
        ("Over three times", "A limb is lost. To the head or body, it kills"),
    ];
    let blood = "Blood is twice the tens of Toughness. Bleeding and bare hands take it. At half you faint, and with \
                 none you die. A night's rest mends grazes and 2 Blood, and each week a level of every wound.";
    [
        Topic::new(RULE, "Close combat", Source::Book, melee),
        Topic::new(RULE, "Defence", Source::House, defence),
        Topic::new(RULE, "Shooting", Source::Book, shooting),
        Topic::new(RULE, "Hit location", Source::Book, location)
            .with(Section::facts("Where it lands", parts)),
        Topic::new(RULE, "Wounds", Source::House, wounds)
            .with(Section::facts("Levels", levels.map(|(damage, level)| (damage, level.into())))),
        Topic::new(RULE, "Blood and healing", Source::House, blood),
    ]
}

fn powers(rules: &Rules) -> Topic {
    let perils = join(
        rules.play.perils.iter().filter_map(|(track, amount)| {
            let track = rules.tracks.get(track).filter(|track| track.seen_by != Audience::Gm)?;
            Some(format!("{amount:+} {}", track.name))
        }),
        ", ",
    );
    let text = "To play a psyker, make any character, then pick Become a psyker in /advance. It is free, and a GM \
                must agree. You choose a discipline, and start with as many of its powers as a new Psyker does. \
                /advance then sells the rest. /cast uses one: a Willpower test, less its Difficulty.";
    let facts = [
        ("Takes", text::plural(rules.play.power_actions, "action")),
        ("A matched failure", perils),
        ("Disciplines", join(rules.disciplines.names(), ", ")),
    ];
    detailed(Topic::new(RULE, "Powers", Source::House, text), facts)
}

fn starting_out(rules: &Rules) -> [Topic; 5] {
    let Rules { creation, age: Age { adult, penalty, .. }, .. } = rules;
    let scores = format!("Each is the species' base + {}.", creation.characteristic);
    let age = format!(
        "With extremes of age on, each year under {adult} costs {penalty} WS, BS, S and T and one ability, \
         and each birthday gives an advance in all four. Each full ten years of old age costs {penalty} of \
         those and of I, and one ability unless a Sagacity test is passed. A score counts as at least 1 \
         (house), and gains first make up what it lost below that."
    );
    let powers = format!(
        "A new Psyker or Shaman has one power of each discipline, and one more for each full {} Willpower \
         over {}. House rules: a power bought later takes a Willpower test, which if failed is tried \
         again free after each award, and using a power is a Willpower test less its Difficulty. /help powers \
         says how to become a psyker.",
        creation.willpower_per_power, creation.psychic_willpower
    );
    let shopping = "A new character buys only these Common goods. In play /shop also sells weapons, \
                    armour and Scarce goods, and a GM hands out Rare ones. /pay lends money, if a GM agrees.";
    let common = rules.goods.iter().filter(|goods| goods.is_sold_at_creation());
    let common = common.map(|goods| (goods.name, rules.terms.coins.show(goods.price)));
    let background = "Optional. /character edit answers them at any time.";
    let questions = rules.questions.iter().map(|question| (question.name, question.text.clone()));
    [
        Topic::new(RULE, "Rolling characteristics", Source::House, scores),
        Topic::new(RULE, "Age", rules.age.source, age),
        Topic::new(RULE, "Psychic powers", creation.source, powers),
        Topic::new(RULE, "Shopping", Source::House, shopping).with(Section::facts("Common goods", common)),
        Topic::new(RULE, "Background questions", Source::House, background)
            .with(Section::facts("Questions", questions)),
    ]
}

fn advancement(rules: &Rules) -> [Topic; 2] {
    let experience = format!(
        "An evening earns about 100: 60 to 90 for doing little, 110 to 130 for doing much. /advance spends \
         it. An advance adds {}, and a career's scheme caps how many you have ever taken.",
        rules.play.advance
    );
    let prices = rules.costs.listed().map(|(_, what, price)| (what, rules.terms.amount(TrackId::Xp, price)));
    let careers = "Take an exit once you have all the career's abilities, percentage ones aside; break off \
                   for any basic career of your class; pay to roll in another class; or be forced by the \
                   GM. Advances taken stay, and new abilities must be bought.";
    [
        Topic::new(RULE, "Experience", rules.costs.source, experience).with(Section::facts("Prices", prices)),
        Topic::new(RULE, "Changing career", Source::Book, careers),
    ]
}
