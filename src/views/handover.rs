//! Who runs a campaign: new GMs, leaving ones, and a server manager's claim.

use super::action::{Action, ForGm};
use super::markdown::{author, bold, day, mention, moment};
use super::{DirectMessage, Private, Public};
use crate::chat::Button;
use crate::ids::MemberId;
use crate::store::access::Gm;
use crate::store::campaigns::Campaign;
use crate::store::takeovers::{Takeover, TakeoverState};
use crate::text::{Markdown, md};

/// `with_secrets` are the member's own characters that have any.
pub fn ask_to_appoint(gm: Gm, member: MemberId, with_secrets: &[String]) -> Private {
    let question = md!(
        "Make {} a GM? They will see every secret, and can change every sheet and ledger.",
        mention(member)
    );
    let names = Markdown::join(with_secrets.iter().take(5).map(bold), ", ");
    let warning = (!names.is_empty()).then(|| {
        md!("⚠️ That member plays {}, and as a GM will see their own secret fate and hidden tracks.", names)
    });
    Private::text(question)
        .noting(warning)
        .buttons(Action::Gm(gm.campaign.id, ForGm::Appoint(member)).confirm("Make them a GM"))
}

pub fn appointed(campaign: &Campaign, member: MemberId) -> Public {
    Public::text(md!("{} is now a GM of **{}**.", mention(member), campaign.name))
}

pub fn ask_to_step_down(gm: Gm) -> Private {
    Private::text(md!("Step down as a GM of **{}**? Only another GM can bring you back.", gm.campaign.name))
        .buttons(Action::Gm(gm.campaign.id, ForGm::StepDown).confirm("Step down"))
}

pub fn dismissed(campaign: &Campaign, member: MemberId) -> Public {
    Public::text(md!("{} is no longer a GM of **{}**.", mention(member), campaign.name))
}

pub(super) fn claim(claim: Takeover) -> Markdown {
    let outcome = match claim.outcome {
        TakeoverState::Pending => md!("unless a GM refuses, they can take it from {}", moment(claim.due())),
        TakeoverState::Refused => "a GM refused".into(),
        TakeoverState::Taken => "they took it over".into(),
        TakeoverState::Lapsed => "the claim lapsed".into(),
    };
    md!("{} claimed the campaign on {}: {}.", author(claim.claimant), day(claim.asked_at), outcome)
}

pub(super) fn refuse_button(campaign: &Campaign) -> Button {
    Action::Gm(campaign.id, ForGm::RefuseTakeover).main("Refuse")
}

pub fn claimed(campaign: &Campaign, takeover: Takeover) -> Public {
    Public::text(md!(
        "**{}**: {}\n-# A GM refuses with `/campaign takeover refuse:true`. Otherwise run the command again in the \
         week after that time.",
        campaign.name,
        claim(takeover)
    ))
}

pub fn claimed_from_you(campaign: &Campaign, takeover: Takeover) -> DirectMessage {
    let text = md!(
        "**{}**: {}\nThey would replace you, and see every secret, their own characters' fate included.",
        campaign.name,
        claim(takeover)
    );
    DirectMessage::text(text).buttons([refuse_button(campaign)])
}

/// For each reply to a GM while a claim is pending, since a direct message may never have reached them.
pub fn claim_warning(claim: Takeover) -> Markdown {
    md!(
        "⚠️ A server manager ({}) can take this campaign from {}. `/campaign takeover refuse:true` stops that.",
        author(claim.claimant),
        moment(claim.due())
    )
}

pub fn too_soon(last: Takeover) -> Private {
    Private::text(md!("{} A new claim can be made from {}.", claim(last), moment(last.lapses())))
}

pub fn taken_over(campaign: &Campaign, by: MemberId, is_a_player: bool) -> Public {
    let warning = "⚠️ They play here too, and can now see any secret fate of their own characters.";
    Public::text(md!("{} has taken over **{}** as its GM.", mention(by), campaign.name))
        .noting(is_a_player.then(|| warning.into()))
}

pub fn refused(campaign: &Campaign) -> Public {
    Public::text(md!("A GM has refused the claim on **{}**.", campaign.name))
}
