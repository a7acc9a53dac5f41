//! Everything that can be done under a set of rules. The fuzz target includes this file too.

use crate::dice::{Fair, Glossary};
use crate::rules::fight::{Blow, quick_forecast};
use crate::rules::procedure::{Controller, Steps, Transcript, Turn, any_of, run};
use crate::rules::{Check, FateMode, Game, Method, Options, OwnerBalances, SettingKind, SheetContext, Start};

/// Refusals are allowed: only a panic or an endless loop fails.
pub fn play(game: &dyn Game, dice: &mut Fair) {
    let mut options = Options::default();
    for setting in game.settings().iter().filter(|setting| matches!(setting.kind, SettingKind::Toggle)) {
        options.set(setting, any_of(dice, &["on", "off"]).unwrap()).unwrap();
    }
    let unattended = || Turn { controller: Controller::Npc { wishes: Vec::new() }, ..Turn::default() };
    let balances = OwnerBalances { xp: 100_000, money: 100_000, fate: 3, awards: 1 };
    for method in [Method::Rolled, Method::Points, Method::Entered] {
        let create =
            |t: &mut Transcript| game.create(t, &Start { method, options: &options, fate: FateMode::Open });
        run(Steps::default(), Turn::default(), dice, create);
        let Ok(created) = run(Steps::automatic(), unattended(), dice, create).outcome else { continue };
        let open = |saved: &_| game.load(saved, SheetContext::new(&options, &created.gear)).unwrap();
        let mut saved = created.sheet.clone();
        for _ in 0..4 {
            let mut sheet = open(&saved);
            let _ = (
                sheet.summary(),
                sheet.layout(),
                sheet.properties(),
                sheet.initiative(dice, &Glossary::new(sheet.values(), [])),
                sheet.xp_in_use(),
            );
            if let Some(stat) = any_of(dice, &sheet.stats()) {
                let _ = sheet.check(&Check { stat, ..Check::default() }, dice);
            }
            let offers: Vec<_> =
                sheet.offers(&balances).into_iter().filter(|offer| offer.blocked.is_none()).collect();
            let Some(offer) = any_of(dice, &offers) else { break };
            if run(Steps::automatic(), unattended(), dice, |t| sheet.advance(t, &offer.id, &balances))
                .outcome
                .is_ok()
            {
                saved = sheet.save().unwrap();
            }
        }
        let actor = created.actor(game, &options).unwrap();
        let _ = (game.combat().wound(&actor, &Blow::of(7)), actor.initiative(dice), actor.usable(None));
    }
    if let Some(foe) = any_of(dice, &game.common().foes.names().collect::<Vec<_>>()) {
        let _ = quick_forecast(game, 1, foe, 1, 0);
    }
    assert!(!game.all_topics().is_empty());
}
