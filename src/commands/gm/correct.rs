//! What a GM does to a sheet: `/gm set`, `career`, `status` and `give`. Each leaves a record, and can be undone.

use crate::commands::frame::answer::PrivateAnswer;
use crate::commands::frame::context::Context;
use crate::commands::frame::definition::{Command, Handler};
use crate::commands::frame::failure::{Result, stale};
use crate::commands::frame::param::{Param, ParamKind, Suggestions};
use crate::commands::ops::changes::openly;
use crate::commands::ops::changes::{ChangeWriter, header, with_sheet};
use crate::commands::ops::notify::publish;
use crate::commands::ops::roster::set_status;
use crate::commands::ops::{changes, lookup, properties, roster, sheets};
use crate::ids::{CharacterId, MemberId};
use crate::limits;
use crate::refusal::refuse;
use crate::rules::{Editor, Role};
use crate::store::access::Gm;
use crate::store::changes::Told;
use crate::store::characters::{Character, Status};
use crate::store::{access, drafts};
use crate::text::Plain;
use crate::views::Private;
use crate::views::action::{Action, ForGm};
use crate::views::markdown::{bold, mention};

const REASON: Param = Param::reason("Why. It is posted to the table, unless this is an NPC");

pub const COMMANDS: &[Command] = &[
    Command {
        path: "gm set",
        about: "Correct anything on a sheet. The table is told",
        example: "/gm set character:Velspere field:WS value:57",
        options: &[
            Param::TARGET,
            Param::suggested("field", "What to change", Suggestions::Fields(Editor::Gm)).required(),
            Param::text(
                "value",
                "The table sees it. +5 or -5 moves a number; +Name or -Name edits a list",
                limits::LONG_TEXT,
            )
            .required(),
            REASON,
        ],
        handler: Handler::Gm(set),
    },
    Command {
        path: "gm career",
        about: "Force a change of career, at no cost",
        example: "/gm career character:Velspere career:Imperial Navy – Rating",
        options: &[
            Param::TARGET,
            Param::suggested("career", "The new career", Suggestions::Topics(Role::Career)).required(),
        ],
        handler: Handler::Gm(career),
    },
    Command {
        path: "gm status",
        about: "Mark a character dead, retired or alive. The table is told",
        example: "/gm status character:Velspere status:dead reason:Fell into the ravine",
        options: &[
            Param::TARGET,
            Param::one_of("status", "It can be changed back", &["alive", "dead", "retired"]).required(),
            REASON,
        ],
        handler: Handler::Gm(status),
    },
    Command {
        path: "gm give",
        about: "Give a character or an NPC to a member",
        example: "/gm give character:Velspere member:@bob",
        options: &[Param::TARGET, Param::new("member", "Its new player", ParamKind::Member).required()],
        handler: Handler::Gm(give),
    },
];

fn target(ctx: &Context, gm: Gm) -> Result<Character> {
    lookup::load(ctx.db, &gm, lookup::target(ctx, gm)?.id)
}

fn set(ctx: &mut Context, gm: Gm) -> Result<PrivateAnswer> {
    let character = target(ctx, gm)?;
    let fields = properties::fields(&*ctx.rulebook(&gm.campaign)?, &gm.campaign, &character, Editor::Gm)?;
    let field = properties::find_field(fields, &ctx.args.required("field")?)?;
    let (after, mut summary) =
        properties::amend(ctx, &gm, &character, &field, ctx.args.raw("value").unwrap_or_default())?;
    summary.extend(ctx.args.text("reason").map(|reason| format!(" ({reason})")));
    let writer = changes::edit(ctx, &gm, openly(&character), &summary, &character, &after)?;
    let news = format!("The GM corrected {}: {}", bold(&character.name), Plain(&summary));
    publish(ctx, &gm, &writer, &character, news).map(PrivateAnswer::from)
}

fn career(ctx: &mut Context, gm: Gm) -> Result<PrivateAnswer> {
    let (rulebook, character) = (ctx.rulebook(&gm.campaign)?, target(ctx, gm)?);
    let typed = ctx.args.required("career")?;
    let mut sheet = rulebook.open(&gm.campaign, &character)?;
    let change = sheet
        .enforce_career(&lookup::named(rulebook.topics(), Role::Career, "career", &typed).unwrap_or(typed))?;
    let news = format!("By the GM's order, {}: {}", bold(&character.name), Plain(&change.summary));
    let writer = ChangeWriter::begin(
        ctx,
        &gm,
        &header(ctx, crate::store::changes::ChangeKind::Advance, openly(&character), &change.summary),
    )?;
    writer.apply(
        rulebook.terms(),
        gm.owned(&character),
        &character,
        with_sheet(&character, &*sheet)?,
        change,
    )?;
    publish(ctx, &gm, &writer, &character, news).map(PrivateAnswer::from)
}

fn status(ctx: &mut Context, gm: Gm) -> Result<PrivateAnswer> {
    let (character, status) = (target(ctx, gm)?, ctx.args.choice("status").unwrap_or(Status::Alive));
    let done = set_status(ctx, &gm, &character, status, &ctx.args.reason())?;
    let hint = "-# `/gm fate reveal` shows the table their hidden history, as an epitaph.";
    Ok(if status == Status::Dead && !character.is_npc() { done.noting(hint) } else { done }.into())
}

fn give(ctx: &mut Context, gm: Gm) -> Result<PrivateAnswer> {
    let (character, member) = (target(ctx, gm)?, ctx.args.person("member")?.id);
    if !character.is_npc() {
        return hand_over(ctx, gm, &character, member).map(PrivateAnswer::from);
    }
    given(ctx, gm, &character, member)?;
    let question = format!(
        "Give {} to {}? The whole table can then read this sheet, and its player its XP and money. The reasons in its \
         ledger so far stay with the GMs.",
        bold(&character.name),
        mention(member)
    );
    let preview = sheets::preview(ctx, gm, &character)?;
    Ok(preview
        .noting(&question)
        .buttons(Action::Gm(gm.campaign.id, ForGm::Give(character.id, member)).confirm("Give"))
        .into())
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
    let writer = changes::edit(ctx, &gm, Told::Table, "given to a new player", character, &after)?;
    publish(ctx, &gm, &writer, &after, format!("{} is now played by {}.", bold(&after.name), mention(member)))
}
