//! Finding the modifiers that apply, and stacking them.

use smallvec::SmallVec;
use smol_str::SmolStr;

use super::Actor;
use crate::dice::{Dice, Middling};
use crate::rules::{DiceRoll, Feature, Figure, Modifier, Occasion, Sum, Term, TermValue};

/// A modifier of one of a character's features.
#[derive(Clone)]
pub(super) struct OwnModifier<'a> {
    /// The feature's place in the list.
    pub feature: usize,
    /// What a result names it as, and `using:` too.
    pub label: SmolStr,
    pub modifier: &'a Modifier,
}

/// A weapon's own effects are left out, since they count only in an attack with it.
pub(super) fn of_features<'a>(features: &[Feature<'a>]) -> Vec<OwnModifier<'a>> {
    let worn = features.iter().enumerate().filter(|(_, feature)| feature.rule.weapon().is_none());
    let each = worn.flat_map(|(place, feature)| {
        feature.effects.iter().map(move |modifier| {
            let label = modifier.called.as_ref().map_or_else(|| feature.name.clone(), SmolStr::new);
            OwnModifier { feature: place, label, modifier }
        })
    });
    each.collect()
}

/// An occasion, with who else is there and what counts only this once.
#[derive(Clone, Copy, Default)]
pub struct Scene<'s> {
    pub occasion: Occasion<'s>,
    /// The features of whoever is opposite.
    pub opponent: &'s [Feature<'s>],
    /// The effects of the weapon, the manoeuvre and the range, each under its name.
    pub passing: &'s [(&'s str, &'s [Modifier])],
}

impl<'s> From<Occasion<'s>> for Scene<'s> {
    fn from(occasion: Occasion<'s>) -> Self {
        Self { occasion, ..Self::default() }
    }
}

impl From<Figure> for Scene<'_> {
    fn from(figure: Figure) -> Self {
        Occasion::of(figure).into()
    }
}

impl Scene<'_> {
    /// The same scene, for other figures.
    pub fn about(self, figures: impl Into<enumset::EnumSet<Figure>>) -> Self {
        Self { occasion: self.occasion.about(figures), ..self }
    }
}

impl Actor<'_> {
    /// Calls `visit` with each modifier that applies, under its label.
    pub(super) fn each_applying<'m>(
        &'m self,
        scene: &Scene<'m>,
        mut visit: impl FnMut(&'m str, &'m Modifier),
    ) {
        let Scene { occasion, opponent, passing } = scene;
        let mut consider = |label: &'m str, modifier: &'m Modifier| {
            let is_met =
                || opponent.iter().any(|feature| modifier.against.iter().any(|name| feature.is(name)));
            if modifier.bears_on(occasion)
                && (!modifier.is_situational()
                    || occasion.using.iter().any(|used| used.eq_ignore_ascii_case(label)))
                && modifier.suits(occasion, |condition| self.is(condition))
                && (modifier.against.is_empty() || is_met())
                && self.meets(&modifier.needs)
            {
                visit(label, modifier);
            }
        };
        for (name, effects) in *passing {
            effects.iter().for_each(|one| consider(one.called.as_deref().unwrap_or(name), one));
        }
        // Most figures are changed by nothing that a character has.
        if !occasion.stats.is_empty() || !self.build.figures.is_disjoint(occasion.figures) {
            self.build.modifiers.iter().for_each(|held| consider(&held.label, held.modifier));
        }
        for condition in &self.conditions {
            for _ in 0..condition.count {
                condition.effects().iter().for_each(|one| consider(&condition.name, one));
            }
        }
    }

    /// The modifiers that apply, each under its name.
    pub fn modifiers(&self, scene: &Scene, dice: &mut dyn Dice) -> Sum {
        let mut sum = Sum::default();
        let mut kinds = SmallVec::<[(&str, bool, usize); 2]>::new();
        self.each_applying(scene, |label, modifier| {
            let Some(add) = &modifier.add else { return };
            let term = match add.as_number() {
                Some(amount) => Term::new(amount, label),
                None => match DiceRoll::of(add, dice, self) {
                    Ok(roll) if add.has_dice() => Term { value: TermValue::Dice(roll), source: label.into() },
                    // One that names a value which the sheet lacks is shown to have come to nothing.
                    rolled => Term::new(rolled.map_or(0, |roll| roll.total()), label),
                },
            };
            let Some(kind) = &modifier.kind else { return sum.terms.push(term) };
            let is_bonus = term.total() >= 0;
            let rival =
                kinds.iter().find(|&&(other, sign, _)| sign == is_bonus && other.eq_ignore_ascii_case(kind));
            match rival.and_then(|&(.., place)| sum.terms.get_mut(place)) {
                Some(rival) if term.total().abs() > rival.total().abs() => *rival = term,
                Some(_) => {}
                None => {
                    kinds.push((kind, is_bonus, sum.terms.len()));
                    sum.terms.push(term);
                }
            }
        });
        sum
    }

    /// The total of the modifiers that apply, for a figure that is not rolled.
    pub fn figure<'s>(&self, scene: impl Into<Scene<'s>>) -> i64 {
        self.modifiers(&scene.into(), &mut Middling).total()
    }
}
