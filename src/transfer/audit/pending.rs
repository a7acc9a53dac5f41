//! What was still under way or waiting for a GM when a campaign was exported.

use super::characters;
use crate::limits;
use crate::limits::import as most;
use crate::refusal::{Refusal, refuse};
use crate::rules::Game;
use crate::rules::names::legal_name;
use crate::rules::procedure::Steps;
use crate::store::archive::{DraftRecord, InboxRecord};
use crate::store::drafts::Plan;
use crate::store::inbox_items::InboxKind;
use crate::transfer::guard;

pub fn draft(draft: &mut DraftRecord) -> Result<(), Refusal> {
    match &mut draft.plan {
        Plan::Create { name, attempt, .. } => {
            *name = name.as_deref().map(legal_name).transpose()?;
            guard::figure("its attempt", *attempt)?;
        }
        Plan::Advance { offer, title, .. } => {
            guard::text("its offer", offer, limits::LONG_TEXT)?;
            guard::fit_line(title, most::SUMMARY);
        }
    }
    draft.waiting.iter_mut().for_each(|question| guard::fit_line(question, limits::LONG_TEXT));
    draft.steps = guard::json(draft.steps.get(), limits::STEPS)?;
    guard::typed::<Steps>(&draft.steps).map(drop)
}

pub fn inbox_item(game: &dyn Game, record: &mut InboxRecord) -> Result<(), Refusal> {
    match &mut record.kind {
        InboxKind::Payment { from, to, amount, .. }
            if from == to || !(1..=limits::AMOUNT).contains(amount) =>
        {
            refuse!("A payment goes to another character, and is from 1 to {}.", limits::AMOUNT)
        }
        InboxKind::Fate { reason, .. } | InboxKind::Payment { reason, .. } => {
            guard::fit_line(reason, limits::REASON);
        }
        InboxKind::Roll(_) | InboxKind::Wound { .. } => {}
        InboxKind::Sale { money: Some(money), .. } if !(0..=limits::AMOUNT).contains(money) => {
            refuse!("A sale fetches from 0 to {}.", limits::AMOUNT)
        }
        InboxKind::Gear { item, .. } | InboxKind::Sale { item, .. } => *item = guard::item(item.clone())?,
        InboxKind::Import(imported) => {
            guard::imported(imported)?;
            characters::opens(game, &imported.sheet)?;
        }
    }
    Ok(())
}
