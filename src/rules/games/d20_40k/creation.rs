//! Making a character, in the book's order, except that the talent follows the skills that it may depend on.

use super::character::{Character, Details, Held, Lineage};
use super::perks::{self, Gain};
use super::rules::{Class, Race, Rules};
use super::settings::{BACKGROUNDS, RACES, STARTING_LEVEL, allowed};
use super::stats::Bonus;
use super::{credit, levels, scores, skills};
use crate::limits;
use crate::refusal::refusal;
use crate::rules::file::{Eligible, Named};
use crate::rules::procedure::{Ask, Offered, Step, TextBox, Transcript};
use crate::rules::{Created, Options, Posting, SavedSheet, Start, TrackId, reading};

/// The age that is suggested where the background allows it.
const USUAL_AGE: i64 = 21;

pub fn create(t: &mut Transcript, rules: &Rules, start: &Start) -> Step<Created> {
    let options = start.options;
    let ask =
        Ask::new("class", "Class").help("Each class rests on one ability. Later levels can be in another.");
    let class = t.choose(&ask, rules.classes.iter())?;
    t.mark(class.source);
    let race = choose_race(t, rules, options)?;

    let mut character = Character::born(rules, race);
    character.scores = scores::generate(t, rules, start, class, race)?;
    if let Some(rolls) = character.hit_rolls_in(class.name) {
        rolls.push(class.hit_die.into());
    }
    character.refresh(rules);

    t.heading("Level 1");
    let youngest = background(t, rules, options, &mut character, &race, &class)?;
    skills::spend(t, rules, &mut character, &class)?;
    skills::note_ranks(t, &Bonus::default(), &character);
    perks::gain(t, rules, &mut character, &class, Gain::Talent)?;
    feats(t, rules, &mut character, &race, &class)?;
    for &sides in &race.hit_dice {
        character.race.hit_rolls.push(levels::hit_roll(t, options, sides)?);
    }
    t.note("Hit points", character.hit_points().to_string());

    let level = options.number(&STARTING_LEVEL).min(rules.levels.top);
    if level > 1 {
        t.heading("Further levels");
        let ranks = character.ranks.clone();
        for _ in 1..level {
            levels::gain_level(t, rules, options, &mut character)?;
        }
        skills::note_ranks(t, &ranks, &character);
    }
    let xp = Posting::new(TrackId::Xp, character.xp_for(rules, level), format!("Starting at level {level}"));
    let mut postings = vec![xp, levels::action_points(t, rules, &character)];

    t.heading("Credit and gear");
    let (gear, spending) = credit::outfit(t, rules, &character)?;
    postings.extend(spending);
    postings.retain(|posting| posting.amount != 0);

    character.details = details(t, youngest)?;
    Ok(Created { sheet: SavedSheet::of(&character)?, gear, postings, needs_approval: false })
}

pub fn choose_race<'r>(t: &mut Transcript, rules: &'r Rules, options: &Options) -> Step<Named<'r, Race>> {
    let races = allowed(t, options, &RACES, &rules.races, |_| true)?;
    let usual = races.first().map_or("", |race| race.name);
    let ask = Ask::new("race", "Race")
        .help("A race changes scores, size and speed. Humans are the simplest to play.");
    let race = t.choose(&ask.prefer(usual), races)?;
    t.mark(race.source);
    Ok(race)
}

impl Character {
    /// A character with only what its race, and every race, starts with.
    pub fn born(rules: &Rules, race: Named<Race>) -> Self {
        let held = |names: &[String]| names.iter().map(|name| Held::new(name)).collect();
        Self {
            race: Lineage::of(race, rules, Vec::new()),
            talents: held(&race.talents),
            feats: held(&rules.levels.free_feats),
            ..Self::default()
        }
    }
}

/// Returns the youngest age that the background allows.
fn background(
    t: &mut Transcript,
    rules: &Rules,
    options: &Options,
    character: &mut Character,
    race: &Race,
    class: &Class,
) -> Step<i64> {
    let open = allowed(t, options, &BACKGROUNDS, &rules.backgrounds, |entry| entry.needs.met_by(character))?;
    let suits = |name| race.backgrounds.is_empty() || race.backgrounds.iter().any(|suited| suited == name);
    let mut open: Vec<_> =
        open.into_iter().map(|entry| Eligible { entry, suits: suits(entry.name) }).collect();
    open.sort_by_key(|background| !background.suits);
    let help =
        "What did you do before? A background gives class skills, Credit to buy gear with, and maybe a feat.";
    let Some(Eligible { entry: background, .. }) =
        t.choose_many(&Ask::new("background", "Background").help(help), open, 1..=1)?.pop()
    else {
        t.note("Background", "none is open");
        return Ok(0);
    };
    t.mark(background.source);
    character.background.name = background.name.into();

    let skills = background.skills.iter().map(|skill| {
        let already = class.skills.contains(skill) || character.always_class_skill(skill);
        Offered::new(skill, skill).explained(if already {
            "Already a class skill: +1"
        } else {
            "Becomes a class skill"
        })
    });
    let help = "These stay class skills for good, so they are cheap to learn whatever your class.";
    let ask = Ask::new("background skills", "Background skills").help(help);
    let picked = t.choose_many(&ask, skills, background.picks..=background.picks)?;
    character.set_background_skills(rules, picked.into_iter().map(|skill| skill.value.clone()).collect());
    character.refresh(rules);
    if !background.feats.is_empty() {
        perks::gain(t, rules, character, class, Gain::Background(&background.feats))?;
    }
    Ok(background.age)
}

/// One at a time, since one feat can open another.
fn feats(
    t: &mut Transcript,
    rules: &Rules,
    character: &mut Character,
    race: &Race,
    class: &Class,
) -> Step<()> {
    for index in 0..race.feats {
        let racial = index == 0 && !race.first_feat.is_empty();
        perks::gain(
            t,
            rules,
            character,
            class,
            if racial { Gain::Racial(&race.first_feat) } else { Gain::Feat },
        )?;
    }
    Ok(())
}

pub fn details(t: &mut Transcript, youngest: i64) -> Step<Details> {
    let (youngest, usual) = (youngest.max(1), youngest.max(USUAL_AGE).to_string());
    let inputs = [
        TextBox::line(format!("Age ({youngest} or more)"), &usual).filled(&usual),
        TextBox::paragraph("Looks", "Wiry, with a burn across one cheek"),
        TextBox::line("Allegiances", "The Emperor, my regiment"),
        TextBox::paragraph("Beliefs about the Imperium", "Harsh, but better than what lies outside"),
        TextBox::paragraph("Past", "The only survivor of a lost convoy"),
    ];
    let help = "Who is this character? All but the age can be left empty, and changed with /character edit.";
    t.write(&Ask::new("details", "Details").help(help), inputs, |[age, looks, allegiances, beliefs, past]| {
        let age = reading::number("Age", age, youngest..=limits::FIGURE);
        Ok(Details {
            age: age
                .map_err(|_| refusal!("Age is a whole number of years, and at least {youngest} here."))?,
            looks: reading::words("Looks", looks, limits::LONG_TEXT)?,
            allegiances: reading::words("Allegiances", allegiances, limits::LONG_TEXT)?,
            beliefs: reading::words("Beliefs", beliefs, limits::LONG_TEXT)?,
            past: reading::words("Past", past, limits::LONG_TEXT)?,
            languages: String::new(),
        })
    })
}
