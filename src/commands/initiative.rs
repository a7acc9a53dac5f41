//! `/initiative`: one message that keeps the order of a fight, with or without a campaign.

use super::answer::{Answer, Outcome, Result};
use super::authority::require_gm;
use super::definition::{Command, Handler, Param};
use super::dispatch::stale;
use super::scene::Scene;
use super::suggest::Source;
use super::{Stream, cast, roll};
use crate::chat::{Form, FormInput};
use crate::ids::{RequestId, ServerId};
use crate::limits;
use crate::refusal::{refusal, refuse};
use crate::rules::Initiative;
use crate::store::access::Viewer;
use crate::store::characters::{self, Listed};
use crate::store::panels::{self, Combatant, Fight, Panel};
use crate::text;
use crate::views::action::{Action, Anywhere, FightMove};
use crate::views::markdown::{bold, mention};
use crate::views::{Private, Public, group};

const USUAL_DICE: &str = "1d20";
const DICE: Param = Param::dice("A roll or a number, in place of the sheet's own");

pub const COMMANDS: &[Command] = &[
    Command {
        path: "initiative start",
        about: "Start a fight in this channel, or show the one under way",
        example: "/initiative start",
        options: &[],
        handler: Handler::Server(start),
    },
    Command {
        path: "initiative join",
        about: "Join the fight, by the game's own rule",
        example: "/initiative join",
        options: &[
            Param::OWN_CHARACTER,
            DICE,
            Param::text("name", "What to call you, if you have no character", limits::NAME),
        ],
        handler: Handler::Server(join),
    },
    Command {
        path: "initiative add",
        about: "As the GM, add an NPC or anyone else to the fight",
        example: "/initiative add name:Cultist dice:1d20+2",
        options: &[
            Param::suggested("name", "A character, an NPC or any name", Source::Characters).required(),
            DICE,
        ],
        handler: Handler::Server(add),
    },
    Command {
        path: "initiative next",
        about: "End a turn and call the next",
        example: "/initiative next",
        options: &[],
        handler: Handler::Server(next),
    },
    Command {
        path: "initiative remove",
        about: "As the GM, take someone out of the fight",
        example: "/initiative remove name:Cultist",
        options: &[Param::suggested("name", "Who leaves", Source::Combatants).required()],
        handler: Handler::Server(remove),
    },
    Command {
        path: "initiative end",
        about: "As the GM, end the fight",
        example: "/initiative end",
        options: &[],
        handler: Handler::Server(end),
    },
];

/// This channel's fight, and the member's view of its campaign.
struct Fray {
    viewer: Option<Viewer>,
    panel: Panel<Fight>,
}

impl Fray {
    fn find(scene: &Scene) -> Result<(Option<Viewer>, Option<Panel<Fight>>)> {
        let viewer = scene.live_viewer()?;
        let panel =
            panels::fight(scene.db, viewer.as_ref().map(|viewer| viewer.campaign.id), scene.place.channel)?;
        Ok((viewer, panel))
    }

    fn here(scene: &Scene) -> Result<Self> {
        let (viewer, panel) = Self::find(scene)?;
        Ok(Self {
            viewer,
            panel: panel.ok_or_else(|| {
                refusal!("There is no fight in this channel. /initiative start begins one.")
            })?,
        })
    }

    /// Without a campaign, whoever started the fight runs it, and a server manager can step in.
    fn ensure_leader(&self, scene: &Scene) -> Result<()> {
        match &self.viewer {
            Some(viewer) => require_gm(viewer).map(drop).map_err(Into::into),
            None if self.panel.author == Some(scene.me) || scene.request.member.manages_server => Ok(()),
            None => refuse!("Only the member who started this fight can do that."),
        }
    }

    fn roll(&self, scene: &Scene, character: Option<&Listed>, typed: Option<&str>) -> Result<Initiative> {
        let (mut dice, known) = (scene.dice(Stream::Open), self.viewer.as_ref().zip(character));
        if let (Some((viewer, character)), None) = (known, typed) {
            let (rulebook, character) =
                (scene.rulebook(&viewer.campaign)?, cast::load(scene.db, viewer, character.id)?);
            return Ok(rulebook.open(&viewer.campaign, &character)?.initiative(&mut *dice)?);
        }
        let throw = roll::parse(scene, known, typed.unwrap_or(USUAL_DICE))??;
        let [total] = throw.roll(&mut *dice)?.totals()[..] else {
            refuse!("Initiative takes one roll, such as 1d20+2.")
        };
        Ok(Initiative { total, tiebreak: dice.roll(6).into(), working: throw.notation() })
    }

    /// Puts someone in their place in the order, leaving the turn with whoever has it.
    fn enter(
        &mut self,
        name: &str,
        member: Option<crate::ids::MemberId>,
        rolled: Initiative,
    ) -> Result<String> {
        let Fight { round, turn, order } = &mut self.panel.state;
        if order.iter().any(|combatant| text::same(&combatant.name, name)) {
            refuse!(
                "{name} is in the fight already, and that roll stands. Another of the same kind needs its \
                 own name."
            );
        }
        if order.len() >= limits::GROUP {
            refuse!("A fight holds at most {}. Make room with /initiative remove.", limits::GROUP);
        }
        let Initiative { total, tiebreak, working } = rolled;
        let place = order.partition_point(|other| (other.total, other.tiebreak) >= (total, tiebreak));
        *turn += usize::from(*round > 0 && place <= *turn && !order.is_empty());
        let working = if member.is_some() { working } else { String::new() };
        order.insert(place, Combatant { name: name.into(), member, total, tiebreak, working });
        Ok(format!("{} joins the fight at **{total}**.", bold(name)))
    }

    fn join(
        &mut self,
        scene: &Scene,
        character: Option<&Listed>,
        name: Option<&str>,
        dice: Option<&str>,
    ) -> Result<String> {
        let rolled = self.roll(scene, character, dice)?;
        if let Some(character) = character {
            return self.enter(&character.name, character.owner, rolled);
        }
        if self.panel.state.order.iter().any(|combatant| combatant.member == Some(scene.me)) {
            refuse!("You are in the fight already, and that roll stands.");
        }
        let name = name.ok_or_else(|| {
            refusal!("You have no character here, so give a name: /initiative join name:Kes dice:1d20+2.")
        })?;
        self.enter(&cast::legal_name(name)?, Some(scene.me), rolled)
    }

    /// Passes the turn on, which the leader or whoever has it may do.
    fn pass(&mut self, scene: &Scene) -> Result<String> {
        let Fight { round, turn, order } = &self.panel.state;
        if *round == 0 || order.get(*turn).is_none_or(|acting| acting.member != Some(scene.me)) {
            self.ensure_leader(scene)?;
        }
        let Fight { round, turn, order } = &mut self.panel.state;
        (*round, *turn) = if *round > 0 && *turn + 1 < order.len() {
            (*round, *turn + 1)
        } else {
            (round.saturating_add(1), 0)
        };
        let acting = order
            .get(*turn)
            .ok_or_else(|| refusal!("Nobody has joined yet. Press Join, or use /initiative add."))?;
        self.panel.revision += 1;
        let player = acting.member.map(|member| format!(" ({})", mention(member))).unwrap_or_default();
        Ok(format!("Round {round}: {}{player} acts.", bold(&acting.name)))
    }

    fn save(&self, scene: &Scene) -> Result<Public> {
        panels::save(scene.db, &self.panel)?;
        Ok(group::fight(&self.panel, false))
    }

    fn close(&self, scene: &Scene) -> Result<Public> {
        self.ensure_leader(scene)?;
        panels::remove(scene.db, &self.panel)?;
        Ok(group::fight(&self.panel, true))
    }

    /// For a command, which can't answer by rewriting the panel itself.
    fn publish(&self, scene: &mut Scene) -> Result<()> {
        scene.redraw((&self.panel).into(), self.save(scene)?)
    }
}

fn start(scene: &mut Scene, _: ServerId) -> Outcome {
    let (viewer, under_way) = Fray::find(scene)?;
    let panel = under_way
        .unwrap_or_else(|| scene.panel(viewer.as_ref().map(|viewer| viewer.campaign.id), Fight::default()));
    let fray = Fray { viewer, panel };
    Ok(Answer::Panel(fray.panel.id, fray.save(scene)?))
}

fn join(scene: &mut Scene, _: ServerId) -> Outcome {
    let mut fray = Fray::here(scene)?;
    let character = roll::roller(scene, fray.viewer.as_ref())?;
    let done =
        fray.join(scene, character.as_ref(), scene.args.text("name").as_deref(), scene.args.raw("dice"))?;
    fray.publish(scene)?;
    Ok(Private::text(done).into())
}

fn add(scene: &mut Scene, _: ServerId) -> Outcome {
    let (mut fray, typed) = (Fray::here(scene)?, scene.args.required("name")?);
    fray.ensure_leader(scene)?;
    let known = fray
        .viewer
        .as_ref()
        .map(|viewer| characters::list(scene.db, viewer))
        .transpose()?
        .unwrap_or_default();
    let character = known.iter().find(|known| text::same(&known.name, &typed) || cast::label(known) == typed);
    let dice = scene.args.raw("dice");
    if character.is_none() && dice.is_none() && fray.viewer.is_some() {
        refuse!(
            "No character or NPC is called \"{typed}\". To add them anyway, give a number or a roll in the \
             dice option."
        );
    }
    let name = character.map_or_else(|| cast::legal_name(&typed), |character| Ok(character.name.clone()))?;
    let rolled = fray.roll(scene, character, dice)?;
    let done = fray.enter(&name, character.and_then(|character| character.owner), rolled)?;
    fray.publish(scene)?;
    Ok(Private::text(done).into())
}

fn next(scene: &mut Scene, _: ServerId) -> Outcome {
    let mut fray = Fray::here(scene)?;
    let call = fray.pass(scene)?;
    fray.publish(scene)?;
    Ok(Answer::Public(Public::text(call)))
}

fn remove(scene: &mut Scene, _: ServerId) -> Outcome {
    let (mut fray, typed) = (Fray::here(scene)?, scene.args.required("name")?);
    fray.ensure_leader(scene)?;
    let order = &fray.panel.state.order;
    let name = text::named("fighter here", &typed, order, |combatant| &combatant.name)?.name.clone();
    fray.panel.state.remove(|combatant| combatant.name == name);
    fray.panel.revision += 1;
    fray.publish(scene)?;
    Ok(Private::text(format!("{} is out of the fight.", bold(&name))).into())
}

fn end(scene: &mut Scene, _: ServerId) -> Outcome {
    let fray = Fray::here(scene)?;
    scene.redraw((&fray.panel).into(), fray.close(scene)?)?;
    Ok(Answer::Public(Public::text("The fight is over.")))
}

pub fn pressed(scene: &mut Scene, id: RequestId, step: FightMove) -> Outcome {
    let mut fray = Fray::here(scene)?;
    if fray.panel.id != id {
        return Err(stale().into());
    }
    match step {
        FightMove::End => return fray.close(scene).map(Answer::Redraw),
        FightMove::Next(revision) if revision != fray.panel.revision => return Err(stale().into()),
        FightMove::Next(_) => fray.pass(scene)?,
        FightMove::Join => {
            let Some(character) = roll::roller(scene, fray.viewer.as_ref())? else {
                return Ok(Answer::Form(join_form(id)));
            };
            fray.join(scene, Some(&character), None, None)?
        }
        FightMove::JoinAs => {
            let dice = scene.values.get(1).map(String::as_str).filter(|dice| !dice.trim().is_empty());
            fray.join(scene, None, Some(scene.value()), dice)?
        }
    };
    fray.save(scene).map(Answer::Redraw)
}

fn join_form(id: RequestId) -> Form {
    let input = |label: &str, value: &str| FormInput {
        label: label.into(),
        placeholder: String::new(),
        value: value.into(),
        paragraph: false,
    };
    let id = Action::from(Anywhere::Fight(id, FightMove::JoinAs)).id();
    Form { id, title: "Join the fight".into(), inputs: vec![input("Name", ""), input("Roll", USUAL_DICE)] }
}
