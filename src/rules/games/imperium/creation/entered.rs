//! Copying a character from paper. No rule of random creation is forced on it.

use std::ops::RangeInclusive;

use itertools::join;

use super::Recruit;
use crate::rules::games::imperium::character::{ADVANCES, Hand, SCORES};
use crate::rules::games::imperium::stats::Stat;
use crate::rules::paper::{Unlisted, fill, read_gear};
use crate::rules::procedure::{Ask, Slot, Step, TextBox, Transcript};
use crate::rules::{Posting, TrackId, reading};
use crate::{limits, text};

impl Recruit<'_> {
    pub(super) fn copy_from_paper(&mut self, t: &mut Transcript) -> Step<()> {
        let slots = |range: RangeInclusive<i64>| Stat::ALL.map(|stat| Slot::new(stat.short(), range.clone()));
        let ask = Ask::new("scores", "Characteristics")
            .help("Type the nine scores as they stand, advances included.");
        self.sheet.characteristics =
            t.copy_scores(&ask, &slots(SCORES), self.species.statline.numbers())?.into();

        let ask =
            Ask::new("chosen career", "Career").help("Pick the current career, or search for it by name.");
        self.sheet.take_up(t.choose(&ask, self.rules.careers.iter())?);
        let ask = Ask::new("advances", "Advances taken")
            .help("How many advances has each characteristic had in all, the free one included?");
        self.sheet.advances = t.scores(&ask, &slots(ADVANCES), (&[0; 9], true), |_| Ok(()))?.into();

        self.copy_lists(t)?;
        self.copy_figures(t)?;
        self.details(t)
    }

    fn copy_lists(&mut self, t: &mut Transcript) -> Step<()> {
        let rules = self.rules;
        let first = |name: Option<&str>| reading::or_none(name.unwrap_or_default());
        let inputs = [
            TextBox::paragraph("Abilities", join(rules.catalogue.all().take(2).map(|one| &one.name), ", ")),
            TextBox::paragraph("Equipment", "Knife, Lho-sticks x2"),
            TextBox::line("Psychic powers", first(rules.powers.names().next())),
            TextBox::line("Mutations", first(rules.mutations.names().next())),
            TextBox::line("Earlier careers, oldest first", first(rules.careers.names().next())),
        ];
        let ask = Ask::new("lists", "Abilities and equipment")
            .help("Put commas between names. Any box can stay empty.");
        (self.sheet, self.gear) =
            t.write(&ask, inputs, |[abilities, equipment, powers, mutations, careers]| {
                let boxes = [
                    ("abilities", abilities),
                    ("powers", powers),
                    ("mutations", mutations),
                    ("past_careers", careers),
                ];
                Ok((fill(rules, &self.sheet, boxes)?, read_gear(rules, equipment, Unlisted::Weightless)?))
            })?;
        if !self.sheet.abilities.is_empty() {
            t.note("Abilities", self.sheet.abilities.join(", "));
        }
        let unlisted =
            self.gear.items().iter().filter(|one| one.weight <= 0.0 && rules.goods.get(&one.name).is_none());
        let unlisted = join(unlisted.map(|one| &one.name), ", ");
        if !unlisted.is_empty() {
            t.note("Not on the price list, so weightless", text::shorten(&unlisted, limits::REASON));
        }
        Ok(())
    }

    /// XP and money stay out of the log, which is public.
    fn copy_figures(&mut self, t: &mut Transcript) -> Step<()> {
        let (terms, handed) = (&self.rules.terms, !self.sheet.is_ambidextrous());
        let inputs = [
            TextBox::line("Age", "23"),
            TextBox::line("Handedness", "Right").filled("Right"),
            TextBox::line(format!("Unspent {}", terms.xp), "100").filled("0"),
            TextBox::line("Money", "61").filled("0"),
        ];
        let ask = Ask::new("figures", "Age and balances")
            .help("Only you and the GMs will see the XP and the money.");
        let (xp, money);
        (self.sheet.age, self.sheet.hand, xp, money) = t.write(&ask, inputs, |[age, hand, xp, money]| {
            Ok((
                reading::number("Age", age, SCORES)?,
                if handed { Hand::read(hand)? } else { Hand::default() },
                terms.read(TrackId::Xp, xp)?,
                terms.read(TrackId::Money, money)?,
            ))
        })?;
        t.note("Age", self.sheet.age.to_string());
        self.postings.push(Posting::new(TrackId::Xp, xp, "Brought from paper"));
        self.postings.push(Posting::new(TrackId::Money, money, "Brought from paper"));
        if self.fate_is_open(t) {
            let ask = Ask::new("fate held", self.rules.terms.fate_label())
                .help("How many does the character have left?");
            let points = t.number(&ask, 0..=100, None)?;
            self.postings.push(Posting::new(TrackId::Fate, points, "Brought from paper"));
        }
        Ok(())
    }
}
