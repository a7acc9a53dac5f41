//! Who ever receives what is typed into each free-text option. The options come from the commands' definitions,
//! so a new one must either reach nobody else or be given a row here.

use std::collections::{BTreeMap, BTreeSet};

use fatekeeper::chat::{Address, Arg, Input, Reply};
use fatekeeper::commands::{self, Authority, Command, Param, ParamKind};

use crate::harness::{HOME, Seat, Seen, Table, buttons, file_arg, parse, render};

const MARKER: &str = "Zqx";
const PRIVATE_THREAD: u64 = 32;
/// Options that decide who hears. Each of their values is tried.
const SWITCHES: [&str; 4] = ["pool", "seen_by", "tell", "visibility"];
/// It stands among the switches for who sees the track that a command changes, though it is no option.
const TRACK: &str = "track";
/// Options that take dice, whose label is free text.
const DICE: [&str; 2] = ["amount", "dice"];

/// Who reads an option besides its typist: first when it is typed at the table, then when in a private thread. The
/// GM types the GM's commands, and Ann types the others about her own Anya. `table` includes Ann and the GM.
const EXPECTED: &str = "\
campaign create name | table | -
campaign import name | table | other player
character create name | table | table
character edit value | table | table
character import name | table | table
check for visibility:blind | GM | GM
check for visibility:everyone | table | -
check for visibility:gm | GM | GM
condition add name | table | table
damage amount | table | table
fate spend reason | table | GM
gear add item | table | table
gm fate award reason pool:open tell:player | owner | owner
gm fate award reason pool:open tell:table | table | table
gm fate award reason pool:secret tell:player | owner | owner
gm fate award reason pool:secret tell:table | table | table
gm fate spend reason pool:open tell:player | owner | owner
gm fate spend reason pool:open tell:table | table | table
gm fate spend reason pool:secret tell:player | owner | owner
gm fate spend reason pool:secret tell:table | table | table
gm handout text | table | table
gm handout title | table | table
gm loot items | table | table
gm money reason tell:player | owner | owner
gm money reason tell:table | table | table
gm request reason visibility:blind | table | table
gm request reason visibility:everyone | table | table
gm request reason visibility:gm | table | table
gm session reason | owner, other player | owner, other player
gm session title | table | table
gm set reason | table | table
gm set value | table | table
gm status reason | table | table
gm track add name seen_by:owner | owner, other player | owner, other player
gm track add name seen_by:table | table | table
gm track change amount track:owner tell:player | owner | owner
gm track change amount track:table tell:player | owner | owner
gm track change amount track:table tell:table | table | table
gm track change reason track:gm tell:player | owner | owner
gm track change reason track:gm tell:table | table | table
gm track change reason track:owner tell:player | owner | owner
gm track change reason track:owner tell:table | table | table
gm track change reason track:table tell:player | owner | owner
gm track change reason track:table tell:table | table | table
gm xp reason tell:player | owner, other player | owner, other player
gm xp reason tell:table | table | table
heal amount | table | table
initiative add name | table | -
initiative join dice | table | -
note add text seen_by:gm | GM | GM
note add text seen_by:table | table | table
note add title seen_by:gm | GM | GM
note add title seen_by:table | table | table
pay reason | GM, other player | GM, other player
roll dice visibility:blind | GM | GM
roll dice visibility:everyone | table | -
roll dice visibility:gm | GM | GM
track add name | table | table
track change amount track:table | table | table
track change reason track:owner | GM | GM
track change reason track:table | table | table
";

struct Probe {
    command: &'static Command,
    param: &'static Param,
    switches: Vec<(&'static str, &'static str)>,
}

fn probes() -> Vec<Probe> {
    let mut probes = Vec::new();
    for command in commands::all() {
        let mut settings = if command.path.ends_with("track change") {
            ["table", "owner", "gm"].map(|audience| vec![(TRACK, audience)]).into()
        } else {
            vec![Vec::new()]
        };
        for switch in command.params().filter(|param| SWITCHES.contains(&param.name)) {
            let with = |earlier: &Vec<_>| {
                switch
                    .choices()
                    .into_iter()
                    .map(|(_, value)| [&earlier[..], &[(switch.name, value)]].concat())
                    .collect::<Vec<_>>()
            };
            settings = settings.iter().flat_map(with).collect();
        }
        for param in command.params() {
            // An option that must name something is refused with the marker in it, so one setting is enough to try.
            let tries = match param.kind {
                ParamKind::Text { .. } => settings.len(),
                ParamKind::Suggested { .. } if DICE.contains(&param.name) => settings.len(),
                ParamKind::Suggested { .. } => 1,
                _ => 0,
            };
            probes.extend(settings.iter().take(tries).map(|switches| Probe {
                command,
                param,
                switches: switches.clone(),
            }));
        }
    }
    probes
}

impl Probe {
    fn typist(&self) -> &'static str {
        let for_gm = self.command.authority() == Authority::Gm || self.command.about.starts_with("As the GM");
        if for_gm { "gm" } else { "ann" }
    }

    /// The command's own example, with the marker in the one option.
    fn input(&self, table: &Table) -> Input {
        let path = self.command.path;
        let mut args = match path.strip_suffix(" import") {
            Some(kind) => {
                let line =
                    if kind == "campaign" { "/campaign export" } else { "/character export character:Boris" };
                vec![("file".into(), file_arg(table.seat("gm").run(line).file()))]
            }
            None => match parse(&self.command.example.replace("Velspere", "Anya")) {
                Input::Command { args, .. } => args,
                _ => panic!("not a command"),
            },
        };
        let marked = if DICE.contains(&self.param.name) { format!("1d6[{MARKER}]") } else { MARKER.into() };
        let fixed = match path {
            "character create" => Some(("method", "quick")),
            "gm set" if self.param.name == "value" => Some(("field", "Injuries")),
            "pay" => Some(("to", "Boris")),
            "attack" | "cast" => Some(("target", "Boris")),
            _ => None,
        };
        let switches = self.switches.iter().copied().filter(|&(name, _)| name != TRACK);
        for (name, value) in switches.chain(fixed).chain([(self.param.name, marked.as_str())]) {
            args.retain(|(given, _)| given != name);
            args.push((name.into(), Arg::Text(value.into())));
        }
        Input::Command { path: path.into(), args }
    }

    /// The step that gives the example something to act on, since an example that is refused reaches nobody.
    fn preparation(&self) -> Option<String> {
        let seen_by =
            self.switches.iter().find(|&&(name, _)| name == TRACK).map_or("table", |&(_, seen_by)| seen_by);
        let track = |name| format!("/gm track add name:{name} character:Anya start:3 seen_by:{seen_by}");
        Some(match self.command.path {
            "track change" => track("Grenades"),
            "gm track change" => track("Corruption"),
            "cast" => "/gm set character:Anya field:Psychic powers value:Fire Bolt".into(),
            "gear give" | "gear sell" => "/gear add item:Knife character:Anya".into(),
            "heal" => "/damage amount:1 ignore_armour:true character:Anya".into(),
            _ => return None,
        })
    }

    /// Types the marker, and says who can read it. A table at which nothing was stored is left in `spare` for the next
    /// probe.
    fn readers(&self, in_private: bool, spare: &mut Option<Table>) -> String {
        let table = spare.take().unwrap_or_else(campaign);
        let founds = ["campaign create", "campaign import"].contains(&self.command.path);
        let channel = if founds { 50 } else { HOME.0 };
        let seat = |name| table.seat(name).in_channel(channel);
        let typist = if in_private {
            seat(self.typist()).in_private_thread(PRIVATE_THREAD)
        } else {
            seat(self.typist())
        };
        let mut setup: Vec<_> =
            self.preparation().iter().map(|line| table.seat("gm").run(line).done()).collect();
        if self.command.family() == "initiative" {
            setup.push(typist.run("/initiative start"));
        }
        let mut typed = vec![typist.send("…", self.input(&table))];
        let confirm = buttons(typed[0].message()).find(|button| button.label == "Confirm");
        typed.extend(confirm.cloned().map(|button| typist.press(typed[0].message(), &button.label)));
        let is_stored = typed.iter().any(|seen| seen.response.changed);
        let approvals = if is_stored { approve_all(table.seat("gm")) } else { Vec::new() };

        let reads = |name: &'static str| {
            let reader = seat(name);
            let delivered = |seen: &Seen, is_open: bool| {
                let reply = (is_open && matches!(seen.response.reply, Reply::Public(_))).then(|| seen.text());
                let letters = seen.response.outbox.iter().filter(|letter| match letter.to {
                    Address::Member(member) => member == reader.id(),
                    Address::Channel(channel) | Address::Message(channel, _) => channel.0 != PRIVATE_THREAD,
                });
                letters.map(|letter| render(&letter.message)).chain(reply).collect::<String>()
            };
            let mut heard = typed.iter().chain(&approvals).map(|seen| delivered(seen, !in_private));
            name != self.typist()
                && (heard.any(|text| text.contains(MARKER)) || (is_stored && can_find(reader)))
        };
        let readers: Vec<_> = if reads("cat") {
            vec!["table"]
        } else {
            let others = [("gm", "GM"), ("ann", "owner"), ("bob", "other player")].into_iter();
            others.filter(|(name, _)| reads(name)).map(|(_, role)| role).collect()
        };
        if setup.is_empty() && !is_stored {
            *spare = Some(table);
        }
        if readers.is_empty() { "-".into() } else { readers.join(", ") }
    }
}

/// Anya has a point of each kind of fate to spend.
fn campaign() -> Table {
    let table = Table::playing("imperium", "open");
    table.seat("gm").run("/gm fate award character:Anya pool:secret").done();
    table.seat("gm").run("/gm fate award character:Anya").done();
    table
}

fn approve_all(gm: Seat) -> Vec<Seen> {
    let inbox = gm.run("/gm inbox");
    let waiting =
        ["Payment", "Import"].into_iter().filter(|kind| inbox.text().contains(&format!("**{kind}**")));
    waiting.map(|kind| gm.press(gm.press(inbox.message(), kind).message(), "Approve")).collect()
}

/// Whether the marker is in anything that this member can ask for.
fn can_find(reader: Seat) -> bool {
    let general = [
        "/history",
        "/history hidden:true",
        "/character list",
        "/campaign info",
        "/mydata export",
        "/initiative start",
        "/campaign export",
        "/gm inbox",
        "/gm track list",
        "/note list",
        "/recap",
    ];
    let of_each = ["Anya", "Boris"].into_iter().flat_map(|name| {
        ["sheet", "ledger", "character export", "track list"].map(|path| format!("/{path} character:{name}"))
    });
    general.map(String::from).into_iter().chain(of_each).any(|line| {
        let seen = reader.run(&line);
        let file =
            seen.message().file.as_ref().map(|file| String::from_utf8_lossy(file.parts().1).into_owned());
        seen.text().contains(MARKER) || file.is_some_and(|file| file.contains(MARKER))
    })
}

#[test]
fn each_option_reaches_only_its_audience_and_says_so_if_that_is_the_table() {
    let (mut rows, mut unsaid) = (BTreeMap::new(), BTreeSet::new());
    let mut spare = None;
    for probe in probes() {
        let readers = [false, true].map(|in_private| probe.readers(in_private, &mut spare));
        let (path, Param { name, about, .. }) = (probe.command.path, probe.param);
        let is_chosen = probe.switches.contains(&("tell", "table"));
        let follows_its_track =
            probe.switches.contains(&(TRACK, "table")) && about.contains("sees the track");
        if readers[0] == "table" && !(is_chosen || follows_its_track || about.contains("table")) {
            unsaid.insert(format!("/{path} {name} is published, but says: {about}"));
        }
        if readers != ["-", "-"] {
            let switches = probe.switches.iter().map(|(name, value)| format!(" {name}:{value}"));
            rows.insert(format!("{path} {name}{}", itertools::join(switches, "")), readers.join(" | "));
        }
    }
    let found = itertools::join(rows.iter().map(|(option, readers)| format!("{option} | {readers}\n")), "");
    assert!(found == EXPECTED && unsaid.is_empty(), "{unsaid:#?}\nthe audiences are now:\n{found}");
}
