//! `/gm npc`: characters made at once, which no player can learn of.

use super::answer::{Discreet, Result};
use super::chance::OwnDice;
use super::create::{Identity, enrol, free_name, open_books};
use super::definition::{Command, Handler, Param};
use super::generate::wished_for;
use super::scene::Scene;
use super::suggest::Source;
use super::{Stream, cast, sheet};
use crate::chat::{Card, Tone};
use crate::ids::CharacterId;
use crate::limits;
use crate::refusal::Refusal;
use crate::rules::{Created, Method, Role, Start, Topic};
use crate::store::access::Gm;
use crate::store::characters::Origin;
use crate::text::{self, Plain};
use crate::views::Private;
use crate::views::markdown::bold;

pub const COMMANDS: &[Command] = &[Command {
    path: "gm npc",
    about: "Roll NPCs that only GMs can see",
    example: "/gm npc count:3 name:Guard",
    options: &[
        Param::integer("count", "How many", 1, limits::NPCS_AT_ONCE),
        Param::text("name", "Several are numbered", limits::NAME - 5),
        Param::suggested("species", "Of this species or race", Source::Topics(Role::Species)),
        Param::suggested("class", "Of this class", Source::Topics(Role::Class)),
        Param::suggested("career", "In this career", Source::Topics(Role::Career)),
    ],
    handler: Handler::Gm(npc),
}];

/// The topic of this role that a member typed, in the rules' own spelling.
pub fn named(topics: &[Topic], role: Role, kind: &str, typed: &str) -> Result<String, Refusal> {
    let topics = topics.iter().filter(|topic| topic.role == role);
    text::named(kind, typed, topics, |topic| &topic.name).map(|topic| topic.name.clone())
}

fn npc(scene: &mut Scene, gm: Gm) -> Result<Discreet> {
    let (campaign, rulebook) = (gm.campaign.clone(), scene.rulebook(&gm.campaign)?);
    let count = usize::try_from(scene.args.integer("count").unwrap_or(1)).unwrap_or(1);
    let name = scene.args.text("name").map(|name| cast::legal_name(&name)).transpose()?;
    let kinds = [(Role::Species, "species"), (Role::Class, "class"), (Role::Career, "career")];
    let wish = |(role, kind)| scene.args.text(kind).map(|typed| named(rulebook.topics(), role, kind, &typed));
    let wishes = kinds.into_iter().filter_map(wish).collect::<Result<Vec<_>, _>>()?;
    let mut dice = scene.dice(Stream::Secret);
    Ok(Discreet::aside(move || {
        let start = Start { method: Method::Rolled, options: &campaign.options, fate: campaign.fate };
        let made = (0..count).map(|_| wished_for(&*rulebook.game, &start, &wishes, &mut *dice));
        let made = made.collect::<Result<Vec<_>, _>>()?;
        Ok(Discreet::then(move |scene| {
            scene
                .at_desk(campaign.id, |scene, gm| keep(scene, gm, &made, name.as_deref(), dice))
                .map(Discreet::from)
        }))
    }))
}

fn keep(scene: &Scene, gm: Gm, made: &[Created], name: Option<&str>, mut dice: OwnDice) -> Result<Private> {
    cast::ensure_room(scene.db, &gm, true, made.len())?;
    let (rulebook, books) = (scene.rulebook(&gm.campaign)?, open_books(scene, &gm, None)?);
    let is_free = |name: &str| !matches!(cast::is_taken(scene.db, &gm, name, true, None), Ok(true));
    let mut numbers = 1..10_000;
    let mut kept = Vec::new();
    for (index, created) in made.iter().enumerate() {
        let name = match name {
            Some(name) if made.len() == 1 && is_free(name) => name.into(),
            Some(name) => numbers
                .by_ref()
                .map(|number| format!("{name} {number}"))
                .find(|name| is_free(name))
                .unwrap_or_default(),
            None => free_name(&mut *dice, &is_free),
        };
        let (id, name) = (CharacterId(scene.request.id.derive(index)), cast::legal_name(&name)?);
        let identity = Identity { id, owner: None, name, origin: Origin::Rolled, attempt: 0 };
        let character = identity.embody(&*rulebook.game, &gm.campaign.options, created)?;
        enrol(scene, &gm, &books, &rulebook, (&character, created), &mut *dice)?;
        kept.push(character);
    }
    if let [only] = &kept[..] {
        return sheet::private(scene, &gm, only, 0);
    }
    let mut card = Card::new(text::plural(kept.len(), "NPC"), "").tone(Tone::Secret);
    for character in &kept {
        let values = rulebook.open(&gm.campaign, character)?.values();
        let values = values
            .iter()
            .take(9)
            .map(|(name, value)| format!("{} {}", Plain(name), bold(&value.to_string())));
        let line = format!("{}\n{}", Plain(&character.summary), text::list(values, " · "));
        card = card.field(Plain(&character.name).to_string(), line);
    }
    Ok(Private::new(card.footer("/sheet shows each in full, and /gm undo takes them all back.")))
}
