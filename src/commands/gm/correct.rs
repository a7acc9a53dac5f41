//! What a GM does to a sheet: `/gm set`, `career`, `status` and `give`. Each leaves a record, and can be undone.

use crate::chat::Member;
use crate::commands::frame::answer::PrivateAnswer;
use crate::commands::frame::args::{OneOf, Optional, Required, Verbatim};
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::{Result, stale};
use crate::commands::frame::options::{REASON, TARGET, person};
use crate::commands::frame::param::{ParamKind, Suggestions};
use crate::commands::ops::changes::{ChangeWriter, record_edit, with_sheet};
use crate::commands::ops::{lookup, milestones, notify, properties, roster, sheets};
use crate::ids::{CharacterId, MemberId};
use crate::refusal::refuse;
use crate::rules::{Editor, Role};
use crate::store::access::Gm;
use crate::store::changes::{ChangeKind, Told};
use crate::store::characters::{Character, Status};
use crate::store::{access, drafts};
use crate::views::Private;
use crate::views::sheet::SheetView;
use crate::{limits, views};

const FIELD: Required<String> =
    Optional::suggested("field", "What to change", Suggestions::Properties(Editor::Gm)).required();
const VALUE: Required<Verbatim> = Optional::verbatim(
    "value",
    "The table sees it. +5 or -5 moves a number; +Name or -Name edits a list",
    ParamKind::Text { most: limits::LONG_TEXT },
)
.required();
const WHY: Optional<String> = REASON.about("Why. It is posted to the table, unless this is an NPC");
const CAREER: Required<String> =
    Optional::suggested("career", "The new career", Suggestions::Topics(Role::Career)).required();
const STATUS: Required<OneOf<Status>> =
    Optional::one_of("status", "It can be changed back", &["alive", "dead", "retired"]).required();
const PLAYER: Required<Member> = Optional::member("member", "Its new player").required();

pub const COMMANDS: &[Command] = &[
    Command {
        path: "gm set",
        about: "Correct anything on a sheet. The table is told",
        example: "/gm set character:Velspere field:WS value:57",
        options: &[TARGET.param, FIELD.param, VALUE.param, WHY.param],
        handler: Handler::Gm(set),
    },
    Command {
        path: "gm career",
        about: "Force a change of career, at no cost",
        example: "/gm career character:Velspere career:Imperial Navy – Rating",
        options: &[TARGET.param, CAREER.param],
        handler: Handler::Gm(career),
    },
    Command {
        path: "gm status",
        about: "Mark a character dead, retired or alive. The table is told",
        example: "/gm status character:Velspere status:dead reason:Fell into the ravine",
        options: &[TARGET.param, STATUS.param, WHY.param],
        handler: Handler::Gm(status),
    },
    Command {
        path: "gm give",
        about: "Give a character or an NPC to a member",
        example: "/gm give character:Velspere member:@bob",
        options: &[TARGET.param, PLAYER.param],
        handler: Handler::Gm(give),
    },
];

fn target(ctx: &Context, gm: Gm) -> Result<Character> {
    lookup::load(ctx.db, &gm, lookup::target(ctx, gm)?.id)
}

fn set(ctx: &mut Context, gm: Gm) -> Result<PrivateAnswer> {
    let character = target(ctx, gm)?;
    let property = properties::find(
        properties::editable(ctx, &gm.campaign, &character, Editor::Gm)?,
        &ctx.args.require(&FIELD)?,
    )?;
    let (after, mut summary) = properties::amend(ctx, &gm, &character, &property, ctx.args.require(&VALUE)?)?;
    summary.extend(ctx.args.get(&WHY).map(|reason| format!(" ({reason})")));
    let writer = record_edit(ctx, &gm, Told::about(&character), &summary, &character, &after)?;
    notify::publish(ctx, &gm, &writer, &character, views::character::corrected(&character, &summary))
        .map(PrivateAnswer::from)
}

fn career(ctx: &mut Context, gm: Gm) -> Result<PrivateAnswer> {
    let (rulebook, character) = (ctx.rulebook(&gm.campaign)?, target(ctx, gm)?);
    let typed = ctx.args.require(&CAREER)?;
    let mut sheet = rulebook.sheet(&gm.campaign, &character)?;
    let change = sheet
        .enforce_career(&lookup::topic(rulebook.topics(), Role::Career, "career", &typed).unwrap_or(typed))?;
    let (after, line) =
        (with_sheet(&character, &*sheet)?, views::character::ordered(&character, &change.summary));
    let card =
        milestones::card(ctx, (&gm.campaign, &rulebook), [&character, &after], (&change.summary, &[]))?;
    let card = card.map(|card| card.noting([views::character::by_order()]));
    let writer =
        ChangeWriter::begin(ctx, &gm, ChangeKind::Advance, Told::about(&character), &change.summary)?;
    writer.apply(rulebook.terms(), gm.owned(&character), &character, after, change)?;
    notify::publish_as(ctx, &gm, &writer, &character, line, card).map(PrivateAnswer::from)
}

fn status(ctx: &mut Context, gm: Gm) -> Result<PrivateAnswer> {
    let (character, status) = (target(ctx, gm)?, ctx.args.require(&STATUS)?);
    let done = roster::set_status(ctx, &gm, &character, status, &ctx.args.reason())?;
    Ok(done
        .noting((status == Status::Dead && !character.is_npc()).then(views::character::epitaph_hint))
        .into())
}

fn give(ctx: &mut Context, gm: Gm) -> Result<PrivateAnswer> {
    let (character, member) = (target(ctx, gm)?, person(ctx.args.require(&PLAYER)?)?);
    if !character.is_npc() {
        return hand_over(ctx, gm, &character, member).map(PrivateAnswer::from);
    }
    given(ctx, gm, &character, member)?;
    let sheet = sheets::private_view(ctx, &gm.as_owner(), &character, SheetView::Full, 0)?;
    Ok(views::character::ask_to_give(gm, &character, member, sheet).into())
}

pub fn give_npc(ctx: &mut Context, gm: Gm, id: CharacterId, member: MemberId) -> Result<Private> {
    let character = lookup::load(ctx.db, &gm, id)?;
    if character.is_npc() { hand_over(ctx, gm, &character, member) } else { Err(stale().into()) }
}

/// The character as this member's, if it can be.
fn given(ctx: &Context, gm: Gm, character: &Character, member: MemberId) -> Result<Character> {
    if character.owner == Some(member) {
        refuse!("{} is theirs already.", character.name);
    }
    let mut after = character.clone();
    after.owner = Some(member);
    roster::ensure_place(ctx.db, &gm, character, &after)?;
    Ok(after)
}

fn hand_over(ctx: &mut Context, gm: Gm, character: &Character, member: MemberId) -> Result<Private> {
    let after = given(ctx, gm, character, member)?;
    access::enrol(ctx.db, gm.campaign.id, member)?;
    drafts::remove_advances(ctx.db, gm.campaign.id, character.id)?;
    let writer = record_edit(ctx, &gm, Told::Table, "given to a new player", character, &after)?;
    notify::publish(ctx, &gm, &writer, &after, views::character::given(&after, member))
}
