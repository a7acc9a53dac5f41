//! Joining a fight.

use smol_str::SmolStr;

use super::Arena;
use crate::commands::frame::context::Context;
use crate::commands::frame::failure::Result;
use crate::commands::frame::options::DICE;
use crate::commands::ops::lookup;
use crate::commands::ops::rolls::DiceReader;
use crate::dice::Dice;
use crate::ids::MemberId;
use crate::refusal::{refusal, refuse};
use crate::rules::fight::Exertion;
use crate::rules::names;
use crate::store::characters::CharacterSummary;
use crate::store::fights::Combatant;
use crate::store::macros;
use crate::{limits, text, views};

pub const USUAL_DICE: &str = "1d20";

#[derive(Clone, Default)]
pub struct Newcomer<'a> {
    pub name: &'a str,
    pub character: Option<&'a CharacterSummary>,
    pub member: Option<MemberId>,
    /// In place of the sheet's own roll.
    pub dice: Option<&'a str>,
    /// The stat block that they come from, and the group whose turn they share.
    pub block: Option<(SmolStr, SmolStr)>,
}

impl<'a> Newcomer<'a> {
    pub fn of(character: &'a CharacterSummary) -> Self {
        Self { name: &character.name, character: Some(character), member: character.owner, ..Self::default() }
    }
}

impl Arena<'_> {
    /// A combatant with nothing but their place, by the sheet or by the dice that were typed.
    fn roll(&self, ctx: &Context, newcomer: &Newcomer, dice: &mut dyn Dice) -> Result<Combatant> {
        let (viewer, &Newcomer { character, dice: typed, .. }) = (self.viewer, newcomer);
        let group = newcomer.block.as_ref().map(|(_, group)| group);
        if let Some(fellow) =
            self.panel.state.order.iter().find(|other| group.is_some() && other.group.as_ref() == group)
        {
            return Ok(fellow.clone());
        }
        if let (Some((viewer, character)), None) = (viewer.zip(character), typed) {
            let (rulebook, character) =
                (ctx.rulebook(&viewer.campaign)?, lookup::load(ctx.db, viewer, character.id)?);
            let rolled = rulebook.actor(&viewer.campaign, &character)?.initiative(dice)?;
            let (total, tiebreak, working) =
                (rolled.total(), rolled.tiebreak(), views::check::initiative(&rolled));
            return Ok(Combatant { total, tiebreak, working, ..Combatant::default() });
        }
        // A form can't be asked about, so its dice are read in our style if the member has none.
        let style = ctx.args.get(&DICE).is_none().then(|| macros::style(ctx.db, ctx.me)).transpose()?;
        let reader =
            DiceReader { viewer, character, style: style.map(Option::unwrap_or_default), is_private: false };
        let throw = reader.of(ctx, typed.unwrap_or(USUAL_DICE))?.throw;
        let outcome = throw.roll(dice)?;
        let [result] = outcome.results() else { refuse!("Initiative takes one roll, such as 1d20+2.") };
        let (total, thousandths) = (result.total, outcome.thousandths());
        Ok(Combatant {
            total,
            thousandths,
            tiebreak: dice.roll(6).into(),
            working: throw.notation(),
            ..Combatant::default()
        })
    }

    /// Rolls for someone and puts them in their place.
    pub fn enter(&mut self, ctx: &Context, newcomer: &Newcomer, dice: &mut dyn Dice) -> Result<Combatant> {
        let (name, character) = (newcomer.name, newcomer.character.map(|character| character.id));
        let is_them = |other: &Combatant| {
            other.character == character && (character.is_some() || text::same(&other.name, name))
        };
        if self.panel.state.order.iter().any(is_them) {
            refuse!(
                "{name} is in the fight already, and that roll stands. Another of the same kind needs its own name."
            );
        }
        if self.panel.state.order.len() >= limits::GROUP {
            refuse!("A fight holds at most {}. Make room with /initiative remove.", limits::GROUP);
        }
        let place = self.roll(ctx, newcomer, dice)?;
        let (block, group) = newcomer.block.clone().unzip();
        let combatant = Combatant {
            seat: self.panel.state.new_seat(),
            character,
            name: name.into(),
            member: newcomer.member,
            working: if newcomer.member.is_some() { place.working.clone() } else { String::new() },
            block,
            group,
            exertion: Exertion { is_waiting: true, ..Exertion::default() },
            ..place
        };
        self.panel.state.insert(combatant.clone());
        Ok(combatant)
    }

    /// A member joins with their character or, having none, under a name.
    pub fn join(
        &mut self,
        ctx: &Context,
        character: Option<&CharacterSummary>,
        (name, typed): (Option<&str>, Option<&str>),
        dice: &mut dyn Dice,
    ) -> Result<Combatant> {
        if let Some(character) = character {
            return self.enter(ctx, &Newcomer { dice: typed, ..Newcomer::of(character) }, dice);
        }
        if self.panel.state.order.iter().any(|combatant| combatant.member == Some(ctx.me)) {
            refuse!("You are in the fight already, and that roll stands.");
        }
        let name = name.ok_or_else(|| {
            refusal!("You have no character here, so give a name: /initiative join name:Kes dice:1d20+2.")
        })?;
        let name = names::legal_name(name)?;
        self.enter(
            ctx,
            &Newcomer { name: &name, member: Some(ctx.me), dice: typed, ..Newcomer::default() },
            dice,
        )
    }
}

/// For each combatant, the text that finds it. Two can share a name, and are then told apart by their places.
pub fn labels(order: &[Combatant]) -> Vec<String> {
    let is_shared =
        |one: &Combatant| order.iter().filter(|other| text::same(&other.name, &one.name)).count() > 1;
    let label = |(place, one): (usize, &Combatant)| {
        if is_shared(one) { format!("{} #{place}", one.name) } else { one.name.clone() }
    };
    (1..).zip(order).map(label).collect()
}
