//! For each game, house rules and a sheet with every list as long as the plan says.

use serde_json::{Value, json};

use crate::plan::Plan;

pub struct Builder {
    pub system: &'static str,
    /// An upload that amends the built-in rules.
    pub rules: fn(&Plan) -> Value,
    /// Keys that replace those of a quick character's sheet.
    pub sheet: fn(&Plan) -> Value,
}

pub const BUILDERS: [Builder; 5] = [
    Builder { system: "custom", rules: custom, sheet: custom_sheet },
    Builder { system: "imperium", rules: imperium, sheet: imperium_sheet },
    Builder { system: "d20-40k", rules: d20, sheet: d20_sheet },
    Builder { system: "avatar", rules: avatar, sheet: avatar_sheet },
    Builder { system: "aif", rules: aif, sheet: aif_sheet },
];

/// The kind of name that gear has in every game.
pub const GOODS: char = 'g';
/// Leaves room in a section for the built-in entries.
const MANY: usize = 850;

fn numbered(names: Vec<String>) -> Value {
    names.into_iter().map(|name| (name, json!(1))).collect()
}

/// A sheet's names, which the rules may have dropped.
fn held(plan: &Plan, kind: char, size: &'static str) -> Vec<String> {
    plan.mentions(if plan.is_on("held but unlisted") { 'u' } else { kind }, plan.size(size, 1_000))
}

fn custom(plan: &Plan) -> Value {
    let (attributes, abilities) = (plan.size("attributes", 150), plan.size("abilities", 200));
    let sum = || {
        let last = plan.mention('a', attributes - 1).replace(' ', "");
        let terms = plan.size("names in a formula", 500).min(900 / (last.chars().count() + 1));
        vec![last; terms].join("+")
    };
    let (outcomes, skills) = (plan.size("outcomes", 200), plan.size("skills", 150));
    let needs = || {
        vec![format!("has({})", plan.mention('b', 0)); plan.size("terms of a need", 40).max(1)].join(" + ")
            + " >= 0"
    };
    let mut choices = json!(plan.section('c', plan.size("choices", 20), |_| json!({
        "from": plan.mentions('t', outcomes),
        "pick": plan.size("picks", 20).min(outcomes),
    })));
    for index in 0..plan.size("steps of points", 19) {
        let points = plan.size("points", 5_000);
        choices[plan.name('p', index)] =
            json!({ "among": "Skills", "points": points, "cost": "1 + score // 50" });
    }
    json!({
        "skills": plan.section('s', skills, |_| json!({ "base": sum(), "price": "ranks + favoured + 1", "needs": needs() })),
        "texts": plan.section('x', plan.size("texts", 50), |_| json!({ "most": sum(), "card": true })),
        "tests": plan.section('q', 1, |_| json!({
            "steps": plan.section('w', plan.size("steps", 20), |_| json!(sum())),
            "total": plan.dice(),
            "outcomes": [{ "name": "Hit", "when": needs(), "success": true }, { "name": "Miss" }],
            "options": plan.section('o', plan.size("options", 10), |_| json!({ "needs": needs(), "add": 1 })),
        })),
        "advances": plan.section('v', plan.size("advances", 50), |_| json!({ "price": sum(), "needs": needs() })),
        "attributes": plan.section('a', attributes, |index| json!({
            "dice": if index < 50 { plan.dice() } else { "10".into() },
            "price": vec!["score"; plan.size("terms of a price", 150)].join("+"),
        })),
        "derived": plan.section('e', plan.size("derived", 150), |_| json!({ "formula": sum() })),
        "choices": choices,
        "abilities": plan.section('b', abilities, |_| json!({ "price": 1, "needs": needs(), "text": plan.text() })),
        "traits": plan.section('t', outcomes, |_| json!({
            "add": numbered(plan.mentions('a', plan.size("additions", 15).min(attributes))),
            "abilities": plan.mentions('b', plan.size("abilities of a trait", 200).min(abilities)),
            "gear": plan.mentions(GOODS, plan.size("gear of a trait", 200)),
            "favours": plan.mentions('s', plan.size("favours", 150).min(skills)),
        })),
        "combat": { "initiative": sum(), "health": plan.name('e', 0) },
    })
}

fn custom_sheet(plan: &Plan) -> Value {
    json!({
        "values": numbered(plan.mentions('a', plan.size("values held", 1_000))),
        "bonuses": numbered(held(plan, 'e', "bonuses held")),
        "abilities": held(plan, 'b', "abilities held"),
        "damage": 1,
    })
}

fn imperium(plan: &Plan) -> Value {
    let (abilities, careers) = (plan.size("abilities", MANY), plan.size("careers", MANY));
    let (goods, species) = (plan.size("goods", MANY), plan.size("species", 94));
    let either =
        |index| format!("{} or {}", plan.mention('b', index), plan.mention('b', (index + 1) % abilities));
    let taught = || {
        let listed = plan.mentions('b', plan.size("taught", 50).min(abilities));
        if plan.is_on("either") { (0..listed.len()).map(either).collect() } else { listed }
    };
    let statline =
        json!({ "WS": 50, "BS": 50, "S": 50, "T": 50, "I": 50, "Wp": 990, "Sg": 50, "Nv": 50, "Ld": 50 });
    // Sends every new character to the careers that are added here.
    let closed = json!({ "needs_all": { "Ld": 999 } });
    json!({
        "creation": { "psychic_willpower": -i64::try_from(plan.size("starting powers", 1_000)).unwrap_or(0) * 10 },
        "classes": { "Military": closed, "Freelancer": closed, "Scholar": closed },
        "disciplines": plan.section('i', plan.size("disciplines", 35), |_| json!({ "text": plan.text() })),
        "abilities": plan.section('b', abilities, |index| json!({
            "psychic": index == 0 || plan.is_on("psychic"),
            "kinds": (0..plan.size("kinds", 40)).map(|kind| kind.to_string()).collect::<Vec<_>>(),
            "also": (0..plan.size("spellings", 5)).map(|also| plan.name('o', index * 5 + also)).collect::<Vec<_>>(),
        })),
        "powers": plan.section('p', plan.size("powers", MANY), |_| json!({ "discipline": "Telepathy", "text": plan.text() })),
        "goods": plan.section(GOODS, goods, |_| json!({ "price": 1 })),
        "kits": { "Lot": { "from": plan.mentions(GOODS, plan.size("goods of a kit", MANY).min(goods)), "picks": 3 } },
        "species": plan.section('s', species, |_| json!({ "statline": statline, "column": "Human", "fate": plan.dice() })),
        "questions": plan.section('n', plan.size("questions", MANY), |_| json!({ "text": "?" })),
        "careers": plan.section('c', careers, |index| json!({
            "class": "Citizen",
            "share": if index < 50 { 1_000 } else { 0 },
            "scheme": { "WS": 1 },
            "exits": plan.mentions('c', plan.size("exits", MANY).min(careers)),
            "barred": plan.mentions('s', plan.size("barred", 94).min(species)),
            "abilities": taught(),
            "chances": { "100": ["Psyker – Telepathy"] },
            "routes": plan.section('r', if index == 0 { plan.size("routes", MANY) } else { 0 }, |_| json!({ "from": taught(), "pick": 50 })),
            "equipment": vec!["Lot"; plan.size("kits", 15)],
            "money": plan.dice(),
        })),
    })
}

fn imperium_sheet(plan: &Plan) -> Value {
    let mut abilities = vec!["Psyker – Telepathy".to_owned()];
    abilities.extend(held(plan, 'b', "abilities held").into_iter().skip(1).map(|name| name + " – 0"));
    json!({
        "class": "Citizen",
        "career": plan.name('c', 0),
        "abilities": abilities,
        "powers": held(plan, 'p', "powers held"),
        "added_exits": held(plan, 'c', "exits added"),
        "barred_exits": held(plan, 'u', "exits barred"),
    })
}

fn d20(plan: &Plan) -> Value {
    let (skills, feats) = (plan.size("skills", MANY), plan.size("feats", MANY));
    let skill = |name: String| format!("K ({name})");
    let listed = || {
        let named = plan.mentions('s', plan.size("skills listed", MANY).min(skills));
        if plan.is_on("whole family") {
            vec!["K".into()]
        } else {
            named.into_iter().map(skill).collect::<Vec<_>>()
        }
    };
    let bonus = || {
        numbered(plan.mentions('s', plan.size("bonuses", MANY).min(skills)).into_iter().map(skill).collect())
    };
    let column = vec![1; 10];
    json!({
        "skills": (0..skills).map(|index| (skill(plan.name('s', index)), json!({ "ability": "INT", "trained": true, "hampered": true }))).collect::<Value>(),
        "races": plan.section('r', plan.size("races", MANY), |_| json!({ "feats": plan.size("starting feats", 30) })),
        "feats": plan.section('f', feats, |index| {
            let needs = vec![format!("{}INT 1", "STR 99 or ".repeat(plan.size("alternatives", 300))); plan.size("needs", 10)];
            let mut feat = json!({ "bonus": bonus(), "repeatable": true, "needs": if index < 200 { needs } else { Vec::new() } });
            if index < plan.size("feats with a choice", MANY) {
                feat["choose"] = json!({ "usable": true, "count": 5, "from": listed() });
            }
            feat
        }),
        "classes": plan.section('c', plan.size("classes", 300), |_| json!({
            "hit_die": 6, "skill_points": 100, "attack": column, "fortitude": column, "reflex": column, "will": column,
            "defense": column, "leadership": column, "skills": listed(), "suggested_skills": listed(),
            "suggested_picks": plan.mentions('f', plan.size("feats listed", MANY).min(feats)),
        })),
        "backgrounds": plan.section('b', plan.size("backgrounds", MANY), |_| json!({ "picks": 30, "skills": listed() })),
        "weapons": plan.section(GOODS, plan.size("weapons", MANY), |_| json!({
            "damage": plan.dice(), "dc": 1, "feats": plan.mentions('f', plan.size("feats of a weapon", MANY).min(feats)),
        })),
    })
}

fn d20_sheet(plan: &Plan) -> Value {
    let feats =
        held(plan, 'f', "feats held").into_iter().map(|name| json!({ "name": name, "bonus": { "Will": 1 } }));
    let classes =
        held(plan, 'c', "classes held").into_iter().map(|name| json!({ "name": name, "hit_rolls": [1] }));
    json!({
        "feats": feats.collect::<Value>(),
        "classes": classes.collect::<Value>(),
        "ranks": numbered(held(plan, 's', "ranks held").into_iter().map(|name| format!("K ({name})")).collect()),
        "background": { "honed": held(plan, 's', "skills honed") },
    })
}

fn avatar(plan: &Plan) -> Value {
    let (traits, species) = (plan.size("traits", MANY), plan.size("species", MANY));
    let opposed = |kind| {
        plan.section(
            kind,
            traits,
            |index| json!({ "opposes": plan.mentions(kind, plan.size("opposites", MANY).min(index)) }),
        )
    };
    let factors = |kind| plan.mentions(kind, plan.size("factors", MANY).min(traits));
    let rungs = |result: &dyn Fn() -> Value| {
        (0..plan.size("rungs", 1_000)).map(|from| (from.to_string(), result())).collect::<Value>()
    };
    let chosen = plan.size("traits chosen", 25);
    json!({
        "attributes": { "ranks": (0..31).map(|_| plan.dice()).collect::<Vec<_>>() },
        "traits": { "demeanours": chosen, "affinities": chosen, "aversions": chosen, "most_in_play": 25 },
        "start": { "skill_points": plan.size("skill points", 1_000) },
        "species": plan.section('s', species, |_| json!({ "price": 0 })),
        "races": plan.section('r', plan.size("races", MANY), |_| json!({ "species": plan.mention('s', species - 1) })),
        "purchases": plan.section('p', plan.size("purchases", MANY), |_| json!({ "price": 0, "group": plan.name('o', 0) })),
        "skills": plan.section('k', plan.size("skills", 161), |_| json!({
            "attributes": vec!["PHS"; plan.size("attributes of a skill", 100)],
            "demeanours": factors('e'),
            "concepts": factors('c'),
        })),
        "demeanours": opposed('e'),
        "concepts": opposed('c'),
        "governing_attribute": { "rows": rungs(&|| json!(1)) },
        "initiative": { "rows": rungs(&|| json!(plan.dice())) },
        "training": { "rows": { "1": format!("min(5, {}d6)", plan.size("training dice", 9_000)) } },
        "goods": plan.section(GOODS, plan.size("goods", MANY), |_| json!({ "price": 1 })),
    })
}

fn avatar_sheet(plan: &Plan) -> Value {
    json!({
        "demeanours": held(plan, 'e', "traits held"),
        "affinities": held(plan, 'c', "traits held"),
        "aversions": held(plan, 'u', "traits held"),
        "training": numbered(held(plan, 'k', "skills held")),
        "advantages": held(plan, 'p', "advantages held"),
    })
}

fn aif(plan: &Plan) -> Value {
    let (bonuses, goods) = (plan.size("bonuses", 78), plan.size("goods", MANY));
    let targets = || plan.mentions('b', plan.size("targets", 12).min(bonuses));
    let gain = || json!({ "to": targets(), "split": plan.is_on("split"), "dice": plan.dice(), "roll": { "0-6": 5 } });
    let gain = || if plan.is_on("intricate dice") { gain() } else { json!({ "to": targets(), "plus": 5 }) };
    json!({
        "stages": { "skill": 7 },
        "play": { "most_combat_dice": 10, "kit": plan.mentions(GOODS, goods.min(100)) },
        "attributes": { "will_power": plan.dice(), "awareness": plan.dice() },
        "bonuses": plan.section('b', bonuses, |_| json!({ "text": plan.text() })),
        "tests": plan.section('t', plan.size("tests", 79), |_| json!({ "style": "combat", "adds": targets() })),
        "goods": plan.section(GOODS, goods, |_| json!({ "price": 0, "text": plan.text() })),
        "occupations": plan.section('o', plan.size("occupations", MANY), |_| json!({
            "stamina": plan.dice(),
            "most_stages": 200,
            "abilities": plan.mentions('a', plan.size("abilities", 12)),
            "gains": (0..plan.size("gains", 12)).map(|_| gain()).collect::<Value>(),
        })),
    })
}

fn aif_sheet(plan: &Plan) -> Value {
    let stages = held(plan, 'o', "stages held").into_iter().map(|name| json!({ "occupation": name }));
    json!({
        "bonuses": numbered(held(plan, 'b', "bonuses held")),
        "abilities": held(plan, 'a', "abilities held"),
        "stages": stages.collect::<Value>(),
    })
}
