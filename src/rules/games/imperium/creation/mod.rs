//! Making a character, in the book's order.

mod abilities;
mod age;
mod career;
mod chooser;
mod entered;
mod finishing;
mod powers;
mod species;

pub use career::roll_in_class;

use super::character::{Character, Hand};
use super::rules::{Career, Rules, Species};
use super::settings;
use super::stats::Stat;
use crate::refusal::refuse;
use crate::rules::file::Named;
use crate::rules::procedure::{Ask, Offered, Step, Transcript};
use crate::rules::{Created, FateMode, Gear, Method, Posting, SavedSheet, Start, TrackId};

pub fn create(t: &mut Transcript, rules: &Rules, start: &Start) -> Step<Created> {
    if start.method == Method::Points && !start.options.on(&settings::POINTS) {
        refuse!(
            "Points-based creation is an optional rule, and it is off here. A GM can turn it on in \
             /campaign settings, or you can leave out method: and roll."
        );
    }
    let species = species::choose(t, rules, start.method)?;
    let sheet = Character {
        species: species.name.into(),
        languages: rules.creation.language.clone(),
        ..Character::default()
    };
    let mut recruit = Recruit { rules, start, species, sheet, gear: Gear::default(), postings: Vec::new() };
    match start.method {
        Method::Rolled | Method::Points => recruit.generate(t)?,
        Method::Entered => recruit.copy_from_paper(t)?,
    }
    let Recruit { sheet, gear, mut postings, .. } = recruit;
    postings.retain(|posting| posting.amount != 0);
    let needs_approval = start.method == Method::Points;
    Ok(Created { sheet: SavedSheet::of(&sheet)?, gear, postings, needs_approval })
}

/// A character in the making.
struct Recruit<'r> {
    rules: &'r Rules,
    start: &'r Start<'r>,
    species: Named<'r, Species>,
    sheet: Character,
    gear: Gear,
    postings: Vec<Posting>,
}

impl Recruit<'_> {
    fn generate(&mut self, t: &mut Transcript) -> Step<()> {
        self.sex(t)?;
        self.characteristics(t)?;
        let inborn = self.mutations(t)?;

        t.heading("Career");
        let career = self.career(t)?;
        self.sheet.take_up(career);
        // Age can cost abilities, so under that option it is settled before them.
        let extremes = self.start.options.on(&settings::EXTREMES_OF_AGE);
        let forgone = if extremes { self.age(t)? } else { 0 };
        let taught = self.training(t, career, inborn)?;
        self.further_abilities(t, forgone, &taught)?;

        t.heading("Finishing");
        if !extremes {
            self.age(t)?;
        }
        self.free_advance(t)?;
        self.handedness(t)?;
        self.powers(t)?;
        self.money(t, career)?;
        self.finishing_touches(t)?;
        self.fate(t)
    }

    fn by_points(&self) -> bool {
        self.start.method == Method::Points
    }

    fn free_advance(&mut self, t: &mut Transcript) -> Step<()> {
        let Self { rules, sheet, .. } = self;
        let open = Stat::ALL.into_iter().filter(|&stat| sheet.advances_left(stat) > 0).map(|stat| {
            Offered::new(stat, stat.name()).explained(format!(
                "Now {}: {}",
                sheet.score_in_words(stat),
                stat.governs()
            ))
        });
        let ask = Ask::new("free advance", "Free advance")
            .help("Every character starts with an edge. Pick one of your career's characteristics to raise.");
        if let Some(chosen) = t.choose_many(&ask.unlogged(), open, 1..=1)?.pop() {
            let outcome = super::play::take_advance(t, rules, sheet, chosen.value, "Free advance")?;
            t.note("Raised", outcome);
        }
        Ok(())
    }

    fn handedness(&mut self, t: &mut Transcript) -> Step<()> {
        if self.sheet.is_ambidextrous() {
            t.note("Handedness", "Ambidextrous");
            return Ok(());
        }
        let help = format!("Tests made with the other hand are at {}.", self.rules.play.off_hand);
        let hands = [Offered::new(Hand::Right, "Right"), Offered::new(Hand::Left, "Left")];
        self.sheet.hand = t.choose(&Ask::new("hand", "Handedness").help(help).prefer("Right"), hands)?.value;
        Ok(())
    }

    fn money(&mut self, t: &mut Transcript, career: Named<Career>) -> Step<()> {
        let coins = &self.rules.terms.coins;
        let class = self.rules.classes.find("class", &career.class)?;
        let mut money = t.roll("money", "Money", &class.money)? * coins.unit();
        if let Some(bonus) = &career.money {
            money += t.roll("career money", "Career's bonus", bonus)? * coins.unit();
        }
        t.note("Purse", coins.show(money));
        self.postings.push(Posting::new(TrackId::Money, money, "Starting money"));
        Ok(())
    }

    fn fate(&mut self, t: &mut Transcript) -> Step<()> {
        if self.fate_is_open(t) {
            let points = t.roll("fate", &self.rules.terms.fate_label(), &self.species.fate)?;
            self.postings.push(Posting::new(TrackId::Fate, points, "Starting fate"));
        }
        Ok(())
    }

    /// If fate is not open, this also tells the player why they see no points.
    fn fate_is_open(&self, t: &mut Transcript) -> bool {
        let label = self.rules.terms.fate_label();
        match self.start.fate {
            FateMode::Open => return true,
            FateMode::Secret => t.note(label, "the GM keeps them secret"),
            FateMode::None => t.note(label, "this campaign has none, so death is final"),
        }
        false
    }
}
