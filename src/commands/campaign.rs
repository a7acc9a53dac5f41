//! `/campaign`: starting one, its channels, and putting it away.

use super::answer::{Answer, Discreet, Outcome, Result};
use super::definition::{Choices, Command, Handler, Kind, Param};
use super::dispatch::stale;
use super::scene::Scene;
use super::settings;
use crate::ids::{ChannelId, ServerId};
use crate::limits;
use crate::refusal::{refusal, refuse};
use crate::rules::{FateMode, System};
use crate::store::access::{self, Gm, Viewer};
use crate::store::campaigns::{self, Campaign, State};
use crate::store::{characters, takeovers};
use crate::text;
use crate::views::action::{Action, ForGm};
use crate::views::campaign::{Info, ask_fate, ask_system, founded};
use crate::views::markdown::{bold, channel, mention};
use crate::views::{Private, Public};

const CHANNEL: Param =
    Param::new("channel", "This one, unless you pick another, such as a forum", Kind::Channel);

pub const COMMANDS: &[Command] = &[
    Command {
        path: "campaign create",
        about: "Start a campaign in this channel, with you as its GM",
        example: "/campaign create name:Hive Tertius system:imperium fate:secret",
        options: &[
            Param::text("name", "What the campaign is called", limits::NAME).required(),
            Param::new("system", "The game", Kind::OneOf(Choices::Systems)).required(),
            Param::one_of(
                "fate",
                "Whether players know their fate points. Open by default",
                &["open", "secret", "none"],
            ),
        ],
        handler: Handler::Server(create),
    },
    Command {
        path: "campaign info",
        about: "See the campaign's game, GMs, channels and optional rules",
        example: "/campaign info",
        options: &[Param::SHOW],
        handler: Handler::Table(info),
    },
    Command {
        path: "campaign link",
        about: "Add a channel, thread or forum to a campaign",
        example: "/campaign link campaign:Hive Tertius",
        options: &[CHANNEL, Param::new("home", "Send announcements to this channel", Kind::Flag)],
        handler: Handler::Custody(link),
    },
    Command {
        path: "campaign unlink",
        about: "Free a channel from its campaign. A server manager can too",
        example: "/campaign unlink",
        options: &[CHANNEL],
        handler: Handler::Server(unlink),
    },
    Command {
        path: "campaign archive",
        about: "Close a campaign, leaving it to be read",
        example: "/campaign archive",
        options: &[],
        handler: Handler::Gm(archive),
    },
    Command {
        path: "campaign delete",
        about: "Delete a campaign. It can be restored until it is purged",
        example: "/campaign delete",
        options: &[],
        handler: Handler::Custody(ask_to_delete),
    },
    Command {
        path: "campaign restore",
        about: "Reopen an archived or deleted campaign",
        example: "/campaign restore campaign:Hive Tertius",
        options: &[],
        handler: Handler::Custody(restore),
    },
    Command {
        path: "campaign purge",
        about: "Destroy a deleted campaign for good",
        example: "/campaign purge campaign:Hive Tertius",
        options: &[],
        handler: Handler::Custody(ask_to_purge),
    },
];

fn create(scene: &mut Scene, server: ServerId) -> Outcome {
    let system = System::find(&scene.args.required("system")?)?;
    let fate = scene.args.choice("fate").unwrap_or_default();
    let name = scene.args.required("name")?;
    Ok(Answer::Public(found(scene, server, &name, system, fate)?))
}

fn found(
    scene: &Scene,
    server: ServerId,
    name: &str,
    system: &'static System,
    fate: FateMode,
) -> Result<Public> {
    ensure_room(scene, server)?;
    if is_name_taken(scene, server, name)? {
        refuse!("This server already has a campaign called {name}. Pick another name.");
    }
    let mut campaign = campaigns::create(scene.db, server, scene.me, name, (system, fate), scene.now)?;
    move_in(scene, &mut campaign)?;
    Ok(founded(&campaign, scene.me))
}

/// Checks that this channel is free and that the server can take one more campaign.
pub fn ensure_room(scene: &Scene, server: ServerId) -> Result<()> {
    ensure_vacant(scene)?;
    if campaigns::in_server(scene.db, server)?.len() >= limits::CAMPAIGNS {
        refuse!(
            "A server holds at most {} campaigns. A GM can make room with /campaign delete and purge.",
            limits::CAMPAIGNS
        );
    }
    Ok(())
}

fn occupied(by: &Campaign) -> crate::refusal::Refusal {
    refusal!(
        "That channel belongs to {}. Use another, or have its GM or a server manager run /campaign unlink.",
        by.name
    )
}

pub fn ensure_vacant(scene: &Scene) -> Result<()> {
    campaigns::at(scene.db, scene.place)?.map_or(Ok(()), |other| Err(occupied(&other).into()))
}

pub fn is_name_taken(scene: &Scene, server: ServerId, name: &str) -> Result<bool> {
    let others = campaigns::in_server(scene.db, server)?;
    Ok(others.iter().any(|other| other.state != State::Deleted && text::same(&other.name, name)))
}

/// `name`, numbered if the server has it already.
pub fn free_name(scene: &Scene, server: ServerId, name: &str) -> Result<String> {
    let others = campaigns::in_server(scene.db, server)?;
    let numbered = (2..).map(|number| format!("{} {number}", text::shorten(name, limits::NAME - 4)));
    let mut names = std::iter::once(name.to_owned()).chain(numbered);
    Ok(names.find(|name| !others.iter().any(|other| text::same(&other.name, name))).unwrap_or_default())
}

/// Opens a campaign with this channel as its home.
pub fn move_in(scene: &Scene, campaign: &mut Campaign) -> Result<()> {
    add_channel(scene, campaign, scene.place.channel)?;
    (campaign.state, campaign.home) = (State::Active, Some(scene.place.channel));
    Ok(campaigns::save(scene.db, campaign)?)
}

fn add_channel(scene: &Scene, campaign: &Campaign, channel: ChannelId) -> Result<()> {
    scene.shared.note_link(channel);
    Ok(campaigns::link(scene.db, campaign.id, channel)?)
}

/// The buttons that `/character create` offers where there is no campaign.
pub fn found_by_steps(scene: &mut Scene, system: Option<&str>, fate: Option<FateMode>) -> Outcome {
    let server = scene.server()?;
    ensure_vacant(scene)?;
    let Some(system) = system.map(System::find).transpose()? else {
        return Ok(Answer::Refresh(ask_system()));
    };
    let Some(fate) = fate else { return Ok(Answer::Refresh(ask_fate(system))) };
    let name = free_name(scene, server, &format!("Our {} campaign", system.title))?;
    let news = found(scene, server, &name, system, fate)?;
    scene.announce(&scene.viewer_here()?.ok_or_else(stale)?, news)?;
    Ok(Answer::Refresh(Private::text(format!(
        "You are the GM of {}. `/campaign settings` can rename it.",
        bold(&name)
    ))))
}

fn info(scene: &mut Scene, viewer: &Viewer) -> Outcome {
    let (db, campaign) = (scene.db, &viewer.campaign);
    let info = Info {
        campaign,
        gms: access::gms(db, campaign.id)?,
        channels: campaigns::channels(db, campaign.id)?,
        party: characters::party(db, campaign.id)?.len(),
        settings: &settings::all(&*scene.rulebook(campaign)?),
        takeovers: takeovers::as_of(db, campaign.id, scene.now)?,
    };
    Ok(Answer::shown_if(scene.args.is_set("show"), info.public()))
}

fn link(scene: &mut Scene, gm: Gm) -> Result<Discreet> {
    let (server, mut campaign) = (scene.server()?, gm.campaign.clone());
    if campaign.state == State::Deleted {
        refuse!("{} is deleted. /campaign restore brings it back in this channel.", campaign.name);
    }
    let target = scene.args.channel("channel").unwrap_or(scene.place.channel);
    let here = target == scene.place.channel;
    // The bot posts only where a GM has been able to run a command.
    let home = scene.args.flag("home").unwrap_or(here && campaign.home.is_none());
    if home && !here {
        refuse!("To make a channel the home, run /campaign link home:true in that channel.");
    }
    let holder = if here {
        campaigns::at(scene.db, scene.place)?
    } else {
        campaigns::of_channel(scene.db, server, target)?
    };
    match holder {
        Some(other) if other.id != campaign.id => return Err(occupied(&other).into()),
        Some(_) if !home => refuse!("That channel belongs to {} already.", campaign.name),
        Some(_) => {}
        None => add_channel(scene, &campaign, target)?,
    }
    if home {
        campaign.home = Some(target);
        campaigns::save(scene.db, &campaign)?;
    }
    let announcements = campaign.home.map_or_else(|| "nowhere yet".into(), channel);
    let done = format!(
        "{} belongs to {}. Announcements go to {announcements}.",
        channel(target),
        bold(&campaign.name)
    );
    Ok(Private::text(done).into())
}

fn unlink(scene: &mut Scene, server: ServerId) -> Outcome {
    let target = scene.args.channel("channel").unwrap_or(scene.place.channel);
    let Some(campaign) = campaigns::of_channel(scene.db, server, target)? else {
        refuse!(
            "That channel is not linked itself. For a thread or a forum post, name its parent in the channel option."
        );
    };
    let viewer = Viewer::arrive(scene.db, campaign, scene.me)?;
    if !viewer.is_gm() && !scene.request.member.manages_server {
        refuse!("Only a GM of {} or a server manager can free its channel.", viewer.campaign.name);
    }
    campaigns::unlink(scene.db, viewer.campaign.id, target)?;
    let done = format!(
        "{} freed {} from {}. The campaign is whole, and `/campaign link` gives it another channel.",
        mention(scene.me),
        channel(target),
        bold(&viewer.campaign.name)
    );
    scene.tell_gms(viewer.campaign.id, &Private::text(&done))?;
    Ok(Private::text(done).into())
}

fn set_state(scene: &mut Scene, gm: Gm, state: State, news: &str) -> Result<Private> {
    let news = Public::text(format!("{} {news}", bold(&gm.campaign.name)));
    scene.announce(&gm, news.clone())?;
    campaigns::save(scene.db, &Campaign { state, ..gm.campaign.clone() })?;
    Ok(news.into())
}

fn archive(scene: &mut Scene, gm: Gm) -> Result<Discreet> {
    let news = "is archived: sheets and ledgers can be read, but nothing changes until a GM runs `/campaign restore`.";
    set_state(scene, gm, State::Archived, news).map(Discreet::from)
}

fn restore(scene: &mut Scene, gm: Gm) -> Result<Discreet> {
    let mut campaign = gm.campaign.clone();
    match campaign.state {
        State::Archived => set_state(scene, gm, State::Active, "is open again.").map(Discreet::from),
        State::Deleted => {
            ensure_vacant(scene)?;
            if is_name_taken(scene, scene.server()?, &campaign.name)? {
                campaign.name = free_name(scene, campaign.server, &campaign.name)?;
            }
            move_in(scene, &mut campaign)?;
            let news = Public::text(format!("{} is restored, in this channel.", bold(&campaign.name)));
            scene.post(&gm, scene.place.channel, news.clone())?;
            Ok(Private::from(news).into())
        }
        State::Active | State::Importing => {
            refuse!("{} is open already. Name another with the campaign option.", campaign.name)
        }
    }
}

fn ask_to_delete(_: &mut Scene, gm: Gm) -> Result<Discreet> {
    let name = bold(&gm.campaign.name);
    if gm.campaign.state == State::Deleted {
        refuse!("{} is deleted already. /campaign purge destroys it for good.", gm.campaign.name);
    }
    let question = format!(
        "Delete {name}? Its channels are freed. `/campaign restore` brings it back until a GM purges it."
    );
    Ok(Private::text(question).buttons(Action::Gm(gm.campaign.id, ForGm::Delete).confirm("Delete")).into())
}

pub fn delete(scene: &mut Scene, gm: Gm) -> Result<Private> {
    if gm.campaign.state == State::Deleted {
        return Err(stale().into());
    }
    let done =
        set_state(scene, gm, State::Deleted, "is deleted. A GM can bring it back with `/campaign restore`.")?;
    let (db, campaign) = (scene.db, gm.campaign.id);
    campaigns::channels(db, campaign)?
        .into_iter()
        .try_for_each(|channel| campaigns::unlink(db, campaign, channel))?;
    Ok(done)
}

fn ensure_deleted(campaign: &Campaign) -> Result<()> {
    if campaign.state != State::Deleted {
        refuse!(
            "Only a deleted campaign can be purged, and {} is not. Run /campaign delete first.",
            campaign.name
        );
    }
    Ok(())
}

fn ask_to_purge(_: &mut Scene, gm: Gm) -> Result<Discreet> {
    ensure_deleted(&gm.campaign)?;
    let name = bold(&gm.campaign.name);
    let question = format!(
        "Destroy {name}, with every sheet and ledger? **This can't be undone.** `/campaign export` keeps a copy."
    );
    Ok(Private::text(question)
        .buttons(Action::Gm(gm.campaign.id, ForGm::Purge).confirm("Destroy for good"))
        .into())
}

pub fn purge(scene: &mut Scene, gm: Gm) -> Result<Private> {
    ensure_deleted(&gm.campaign)?;
    campaigns::purge(scene.db, gm.campaign.id)?;
    Ok(Private::text(format!("{} is gone for good.", bold(&gm.campaign.name))))
}
