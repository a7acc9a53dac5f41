//! The questions that a GM is asked about a wound that would kill or maim.

use super::FightView;
use crate::chat::{Button, ButtonStyle, Card, Tone};
use crate::rules::fight::{Grave, Question};
use crate::store::access::Gm;
use crate::store::characters::CharacterSummary;
use crate::store::fights::Pending;
use crate::store::panels::Panel;
use crate::text::{self, Markdown, md};
use crate::views::Private;
use crate::views::action::{Action, ForGm, Verdict};
use crate::views::markdown::clipped;

fn verb(grave: &Grave) -> &'static str {
    if *grave == Grave::Death { "kill" } else { "maim" }
}

fn card(name: &str, grave: &Grave, body: Markdown, points: i64, what_the_table_knows: &str) -> Card {
    let footer = format!("{} left. {what_the_table_knows}", text::plural(points.max(0), "secret fate point"));
    Card::new(md!("This would {} {}", verb(grave), name), body).footer(footer).tone(Tone::Secret)
}

/// A GM can always spare someone for nothing, so nobody can tell from a survival that a point was spent.
fn verdicts(points: i64, action: impl Fn(Verdict) -> Action) -> impl Iterator<Item = Button> {
    let spend = (points > 0).then(|| action(Verdict::Spend).main("Spend a fate point"));
    let stand = action(Verdict::Stand).button("Let it stand", ButtonStyle::Danger);
    [stand].into_iter().chain(spend).chain([action(Verdict::Spare).plain("Spare them for nothing")])
}

impl FightView<'_, '_> {
    pub fn question(self, gm: Gm, pending: &Panel<Pending>, question: &Question, points: i64) -> Private {
        // The wound that is asked about comes last, and must not be what is cut.
        let lines = self.narrate(&question.events);
        let body = clipped(lines.iter().skip(lines.len().saturating_sub(6)).cloned(), 3_000);
        let note =
            "The table has seen nothing yet. Spared, they take a lesser wound as if it had been rolled.";
        let action = |verdict| Action::Gm(gm.campaign.id, ForGm::Rule(pending.id, pending.revision, verdict));
        Private::new(card(self.name(question.victim), &question.grave, body, points, note))
            .buttons(verdicts(points, action))
    }
}

pub fn held_question(
    gm: Gm,
    victim: &CharacterSummary,
    (grave, mark): (&Grave, u32),
    points: i64,
) -> Private {
    let body =
        "They are down until you decide. Spared, they keep the worst wound that can be survived.".into();
    let action = |verdict| Action::Gm(gm.campaign.id, ForGm::Wound(victim.id, Some((verdict, mark))));
    Private::new(card(&victim.name, grave, body, points, "The table won't learn whether one was spent."))
        .buttons(verdicts(points, action))
}

pub fn spent(spender: &CharacterSummary, left: i64) -> Markdown {
    md!("-# {} has spent a secret fate point, and has {} left.", spender.name, left)
}

pub fn awaits_ruling(victim: &CharacterSummary, grave: &Grave) -> Markdown {
    md!("A wound would {} **{}**, who is down until a GM decides.", verb(grave), victim.name)
}
