//! What is timed. A case is a few steps, of which the one marked `*` counts.
//!
//! `gm`, `ann` and a `newcomer` sit at the campaign's table; a `host` and a `guest` are new to a server without one.
//! `{n}` is a new number in each sample, and an upload is the last file that was downloaded.

use fatekeeper::commands::{self, ParamKind};

use crate::seat::{self, Seat, fresh_id};
use crate::standin::{Discord, Reply};

/// Groups of cases, each with whether it is an everyday one. Those that add to a campaign come late, since the
/// small database's one campaign takes every sample.
pub const GROUPS: [(&[&str], bool); 6] =
    [(TYPING, true), (LOOKING, true), (FILES, false), (PLAYING, true), (FIGHTING, true), (KEEPING, false)];

const TYPING: &[&str] = &[
    "*ann types /sheet character:a",
    "*ann types /check character:a",
    "*gm types /gm xp character:a",
    "*gm types /gm party campaign:hi",
    "*ann types /campaign takeover campaign:hi",
    "*ann types /check stat:w",
    "*ann types /check stat:WS against:Bram against_stat:w",
    "*ann types /character edit field:in",
    "*gm types /gm set character:Anya field:w",
    "*gm types /gm career career:mer",
    "*gm types /gm npc species:h",
    "*gm types /gm npc class:c",
    "*ann types /gear buy item:kn",
    "*ann types /gear remove item:kn",
    "*ann types /help topic:ro",
    "*ann types /roll dice:d100<=w",
    "*ann types /macro delete name:s",
    "*gm types /gm undo entry:held",
    "*ann types /check stat:WS using:a",
    "*ann types /attack target:b",
    "*ann types /attack character:a",
    "*ann types /attack weapon:k",
    "*ann types /attack range:l",
    "*ann types /attack mode:c",
    "*ann types /attack using:a",
    "*ann types /cast power:f",
    "*ann types /cast using:a",
    "*ann types /act action:a",
    "*ann types /act using:a",
    "*ann types /damage location:h",
    "*ann types /condition add name:p",
    "*ann types /condition remove name:p",
    "*ann types /track change name:i",
    "*gm types /gm track change character:a",
    "*gm types /gm track change character:Anya name:i",
    "*gm types /gm fight foes:4 cu",
    "*gm types /gm npc like:cu",
    "*gm types /gm request who:a",
    "*ann types /gear give item:kn",
];

/// What a character may well have none of. Looking for them is the same work.
const MAY_BE_EMPTY: [&str; 5] = ["using:", "power:", "weapon:", "mode:", "/condition remove"];

const LOOKING: &[&str] = &[
    "*ann /sheet",
    "*ann /sheet view:full",
    "*ann /ledger",
    "ann /ledger; *ann presses Next",
    "*ann /fate show",
    "*ann /gear list",
    "*ann /advance",
    "*ann /character list",
    "*ann /campaign info",
    "*ann /history",
    "*ann /luck",
    "*ann /macro list",
    "*ann /help",
    "*ann /help topic:Mercenary",
    "*ann /help topic:how do I heal my wounds",
    "*ann /shop",
    "*ann /note list",
    "*ann /note find words:hatch",
    "*ann /recap",
    "*ann /notifications",
    "*gm /gm party",
    "*gm /gm log",
    "*gm /gm inbox",
    "*ann /track list",
    "*gm /gm track list",
];

const FILES: &[&str] = &[
    "*ann /odds dice:4d6kh3",
    "*ann /character export",
    "*ann /character export format:markdown",
    "*ann /character export format:pdf",
    "*ann /mydata export",
    "*gm /gm fate reveal character:Anya",
    "*gm /gm fight foes:4 Cultist preview:true",
    "*gm /campaign rules",
    "*gm /campaign export",
    "gm /campaign export; *host /campaign import file:campaign.json",
    "gm /campaign export; host /campaign import file:campaign.json; host /campaign delete; host presses Delete; \
     host /campaign purge; *host presses Destroy",
];

const PLAYING: &[&str] = &[
    "*ann /roll dice:4d6kh3",
    "*ann /roll dice:d100<=WS",
    "*ann /roll dice:sword visibility:gm",
    "ann /roll dice:2d6; *ann presses Roll again",
    "*ann /check stat:WS",
    "*gm /check stat:WS character:party",
    "*gm /gm xp character:Anya amount:5 tell:nobody",
    "*gm /gm xp character:Anya amount:5",
    "*gm /gm xp character:party amount:5 tell:table",
    "*gm /gm money character:Anya amount:5",
    "*gm /gm fate award character:Anya",
    "*gm /gm fate spend character:Anya",
    "gm /gm xp character:Anya amount:5; *gm /gm undo",
    "*gm /gm session",
    "*gm /gm request stat:I",
    "*ann /fate spend open:true",
    "*ann /fate spend reason:A long fall",
    "*ann /pay amount:1",
    "*ann /gear add item:Knife",
    "*ann /gear buy item:Knife",
    "ann /gear add item:Rope; *ann /gear remove item:Rope",
    "ann /gear add item:Rope; *ann /gear give item:Rope to:Bram",
    "*ann /gear sell item:Knife",
    "*ann /note add text:The hatch by pump {n} was warm to the touch",
    "*gm /gm handout text:Meet me below pump {n}",
    "gm /gm session; *gm presses Confirm",
    "*ann /character use character:Anya",
    "*ann /character edit field:Injuries value:Cut {n}",
    "*gm /initiative start; gm /initiative end",
    "gm /initiative start; *ann /initiative join; gm /initiative end",
    "gm /initiative start; *gm /initiative add name:Cultist dice:1d20; gm /initiative end",
    "gm /initiative start; ann /initiative join; *gm /initiative next; gm /initiative end",
    "gm /initiative start; ann /initiative join; *gm /initiative remove name:Anya; gm /initiative end",
    "gm /initiative start; ann /initiative join; *gm types /initiative remove name:a; gm /initiative end",
    "gm /initiative start; *gm /initiative end",
];

/// Each leaves the characters as it found them, so that nobody dies or runs out of ammunition over the samples.
const FIGHTING: &[&str] = &[
    "ann /gear add item:Autogun; *ann /attack target:Bram weapon:Autogun; gm presses Undo; ann /gear remove item:Autogun",
    "gm /gm set character:Anya field:Psychic powers value:+Sense Minds; *ann /cast power:Sense Minds; \
     gm /gm set character:Anya field:Psychic powers value:-Sense Minds",
    "*ann /act action:Aim; gm presses Undo",
    "*ann /damage amount:1d2 location:Body ignore_armour:true; gm presses Undo",
    "ann /damage amount:1 location:Body ignore_armour:true; *ann /heal amount:1 location:Body",
    "*ann /condition add name:Prone; ann /condition remove name:Prone",
    "ann /condition add name:Prone; *ann /condition remove name:Prone",
    "ann /damage amount:1 location:Body ignore_armour:true; *ann /rest",
    "*gm /gm fight foes:4 Cultist; gm /initiative end",
    "*gm /gm loot items:2 Lasgun, Rope money:40",
    "*ann /track add name:Grenades start:3; ann /track remove name:Grenades",
    "ann /track add name:Grenades start:3; *ann /track change name:Grenades amount:-1; ann /track remove name:Grenades",
    "ann /track add name:Grenades start:3; *ann /track remove name:Grenades",
    "*gm /gm track add name:Taint character:party seen_by:gm; gm /gm track remove name:Taint character:party",
    "gm /gm track add name:Taint character:Anya seen_by:gm; *gm /gm track change name:Taint character:Anya amount:1d3; \
     gm /gm track remove name:Taint character:Anya",
    "gm /gm track add name:Taint character:Anya seen_by:gm; *gm /gm track reveal name:Taint character:Anya; \
     gm /gm track remove name:Taint character:Anya",
    "gm /gm track add name:Taint character:Anya seen_by:gm; *gm /gm track remove name:Taint character:Anya",
];

const KEEPING: &[&str] = &[
    "host /campaign create name:New system:d20-40k; guest /character create method:quick; \
     *guest /damage amount:1 ignore_armour:true",
    "host /campaign create name:New system:d20-40k; guest /character create method:quick; \
     guest /damage amount:1 ignore_armour:true; *guest /heal amount:1",
    "*newcomer /macro save name:axe dice:1d12+2",
    "newcomer /macro save name:axe dice:1d12+2; *newcomer /macro delete name:axe",
    "*newcomer /macro style",
    "gm /gm xp character:Anya amount:5; gm /gm party; *gm /gm undo; gm presses Undo #",
    "*gm /gm set character:Anya field:WS value:+1; gm /gm undo",
    "*gm /gm career character:Anya career:Imperial Navy – Rating; gm /gm undo",
    "*gm /gm status character:Anya status:dead; gm /gm undo",
    "*gm /gm give character:Anya member:{n}; gm /gm undo",
    "*gm /gm fate roll character:Anya",
    "*host /campaign create name:New system:imperium",
    "*gm /campaign settings",
    "*gm /campaign link channel:{n}; gm /campaign unlink channel:{n}",
    "gm /campaign link channel:{n}; *gm /campaign unlink channel:{n}",
    "*gm /campaign add-gm member:{n}",
    "gm /campaign add-gm member:{n}; *gm presses Make them a GM; gm /campaign remove-gm member:{n}",
    "gm /campaign add-gm member:{n}; gm presses Make them a GM; *gm /campaign remove-gm member:{n}",
    "host /campaign create name:New system:imperium; *guest /campaign takeover",
    "*gm /campaign archive; gm /campaign restore",
    "gm /campaign archive; *gm /campaign restore",
    "*gm /campaign delete",
    "gm /campaign delete; gm presses Delete; *gm /campaign purge; gm /campaign restore",
    "host /campaign create name:New system:aif; host /campaign delete; host presses Delete; *guest /campaign clear",
    "*ann /character retire",
    "*newcomer /character create",
    "newcomer /character create; *newcomer presses Human",
    "newcomer /character create name:Kit; *newcomer /character resume",
    "newcomer /character create name:Kit; *newcomer types /character resume draft:k",
    "*newcomer /character create name:Kit {n} method:quick",
    "ann /character export; *newcomer /character import file:anya.json name:Kit {n}",
    "*gm /gm npc name:Guard {n}",
    "*ann /mydata erase",
    "newcomer /character create name:Kit {n} method:quick; newcomer /mydata erase; *newcomer presses Erase",
];

pub struct Step {
    pub timed: bool,
    pub who: &'static str,
    pub what: &'static str,
}

pub fn steps(case: &'static str) -> Vec<Step> {
    let step = |step: &'static str| {
        let (who, what) = step.trim_start_matches('*').split_once(' ').unwrap();
        Step { timed: step.starts_with('*'), who, what }
    };
    case.split("; ").map(step).collect()
}

/// Fails if a command, or a source of suggestions, is never timed.
pub fn ensure_complete() {
    let cases = GROUPS.iter().flat_map(|(cases, _)| cases.iter());
    let timed: Vec<_> =
        cases.flat_map(|case| steps(case)).filter(|step| step.timed).map(|step| step.what).collect();
    let source = |kind| if let ParamKind::Suggested { source, .. } = kind { Some(source) } else { None };
    let run: Vec<_> =
        timed.iter().filter(|what| what.starts_with('/')).map(|line| seat::parse(line).0.path).collect();
    let typed = timed.iter().filter_map(|what| seat::parse(what.strip_prefix("types ")?).1.pop());
    let typed: Vec<_> = typed.filter_map(|(param, _)| source(param.kind)).collect();
    for command in commands::all() {
        // A nudge has to wait ten minutes. It draws the turn's card, as a turn does.
        assert!(run.contains(&command.path) || command.path == "nudge", "/{} is not timed", command.path);
        for source in command.params().filter_map(|param| source(param.kind)) {
            assert!(typed.contains(&source), "suggestions of {source:?} are not timed");
        }
    }
}

/// One pass through a case.
pub struct Sitting<'a> {
    discord: &'a Discord,
    seats: [(&'static str, Seat<'a>); 5],
    number: String,
    last: Reply,
}

impl<'a> Sitting<'a> {
    pub fn at(discord: &'a Discord, campaign: u64) -> Self {
        let (gm, host) = (Seat::gm(discord, campaign), Seat::stranger(discord));
        let seats = [
            ("gm", gm),
            ("ann", Seat::player(discord, campaign, 1)),
            ("newcomer", gm.newcomer()),
            ("host", host),
            ("guest", host.newcomer()),
        ];
        Self { discord, seats, number: fresh_id().to_string(), last: Reply::default() }
    }

    pub async fn take(&mut self, step: &Step) -> &Reply {
        let (_, seat) = self.seats.into_iter().find(|(name, _)| *name == step.who).unwrap();
        let what = step.what.replace("{n}", &self.number);
        self.last = match what.split_once(' ') {
            Some(("types", line)) if MAY_BE_EMPTY.iter().any(|option| line.contains(option)) => {
                seat.refusable().complete(line).await
            }
            Some(("types", line)) => seat.complete(line).await,
            Some(("presses", label)) => seat.press(&self.last, label).await,
            _ => seat.run(&what).await,
        };
        if !self.last.file.is_empty() {
            *self.discord.upload.lock().unwrap() = self.last.file.clone();
        }
        &self.last
    }
}
