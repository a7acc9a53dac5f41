//! The campaign that each row of the table is tried in, and the reading of a row's steps.

use fatekeeper::chat::Input;
use fatekeeper::commands::Stream;
use fatekeeper::dice::Style;
use fatekeeper::ids::{CampaignId, CharacterId, RequestId};
use fatekeeper::rules::procedure::Token;
use fatekeeper::store::rolls::Visibility;
use fatekeeper::views::action::{Action, Anywhere, AtTable, ForGm};

use crate::harness::{Seat, Table, Widget, command, file_arg, member, parse, text_arg};

pub const COLUMNS: [&str; 7] = ["ann", "bob", "gm", "dan", "other_gm", "manager", "stranger"];
pub const NEXT_DOOR: u64 = 40;
const CAMPAIGN: CampaignId = CampaignId(1);

pub struct Stage {
    pub table: Table,
    /// Every control so far, the latest last.
    widgets: Vec<Widget>,
    /// The last request that set the scene. Whatever it made has an id that derives from it.
    latest: RequestId,
}

impl Stage {
    pub fn set(mut steps: &[&str]) -> Self {
        let game = steps.first().and_then(|step| step.strip_prefix("game "));
        steps = &steps[usize::from(game.is_some())..];
        let game = game.unwrap_or("imperium");
        let (game, fate) = game.split_once(' ').unwrap_or((game, "secret"));
        let table = Table::playing(game, fate);
        table.closed_dms.borrow_mut().insert(member("bob").id);
        table
            .seat("other_gm")
            .in_channel(NEXT_DOOR)
            .run("/campaign create name:Next Door system:custom")
            .done();
        let mut stage = Self { table, widgets: Vec::new(), latest: RequestId(0) };
        let usual = [
            "gm /campaign add-gm member:@dan",
            "gm [Make them a GM]",
            "gm /gm npc name:Lurker",
            "gm /gm money character:Anya amount:500",
            "gm /gm xp character:Anya amount:1000",
        ];
        for step in usual.iter().chain(steps).chain(&["gm /campaign remove-gm member:@dan"]) {
            stage.take(step);
        }
        stage
    }

    fn take(&mut self, step: &str) {
        let (name, act) = step.split_once(' ').unwrap();
        if let Some(days) = act.strip_prefix("waits ") {
            return self.table.wait_days(days.parse().unwrap());
        }
        if let Some(face) = act.strip_prefix("rolls ") {
            return self.table.load(Stream::Public, &[face.parse().unwrap()]);
        }
        let input = self.input(act);
        if !act.contains("remove-gm") {
            self.latest = RequestId(self.table.next_request.get());
        }
        let seen = self.seat(COLUMNS.into_iter().find(|known| *known == name).unwrap()).send(act, input);
        assert!(
            seen.response.changed || !act.contains("remove-gm") || name == "dan",
            "{step}: {}",
            seen.text()
        );
        self.widgets.extend(seen.response.outbox.iter().flat_map(|letter| Widget::on(&letter.message)));
        self.widgets.extend(Widget::in_reply(&seen.response.reply));
    }

    pub fn seat(&self, name: &'static str) -> Seat<'_> {
        let seat = self.table.seat(name);
        if name == "stranger" { seat.in_server(77) } else { seat }
    }

    pub fn input(&self, act: &str) -> Input {
        let Some(control) = act.strip_prefix('[').and_then(|act| act.strip_suffix(']')) else {
            return self.command(act);
        };
        let (label, typed) =
            control.split_once('=').map_or((control, None), |(label, typed)| (label, Some(typed)));
        let shown = self.widgets.iter().rev().find(|widget| widget.label.contains(label)).cloned();
        let mut widget = shown.unwrap_or_else(|| Widget::button(label, self.distant(label).id()));
        if let Some(typed) = typed {
            widget.values[0] = typed.into();
        }
        widget.input()
    }

    /// Makes a control that no short scene would show, such as the button for a long list's second page.
    fn distant(&self, label: &str) -> Action {
        let (at_table, character) =
            (|action| Action::Table(CAMPAIGN, action), CharacterId(self.latest.derive(0)));
        match label {
            "Roll for Ann" => Anywhere::Roll(member("ann").id, Visibility::Everyone, "1d6".into()).into(),
            "Roll as in Avrae" => Anywhere::Styled(member("ann").id, Style::Avrae, "1d6".into()).into(),
            "More help" => {
                let topic = self.seat("ann").complete("help", &[("topic", "career")]).pop().unwrap();
                Anywhere::Help(Token::of(&topic), 0).into()
            }
            "More macros" => Anywhere::Macros(1).into(),
            "More characters" => at_table(AtTable::Characters(1)),
            "More of the log" => Action::Gm(CAMPAIGN, ForGm::Log(1)),
            "Roll for the latest request" => at_table(AtTable::Answer(self.latest)),
            "Resume the draft" => at_table(AtTable::Resume(self.latest)),
            "The latest character's sheet" => at_table(AtTable::Sheet(character, 0, true)),
            "The latest character's ledger" => at_table(AtTable::Ledger(character, None, 0)),
            "The latest character's offers" => at_table(AtTable::Offers(character, 0)),
            _ => panic!("no control says {label} after\n{}", self.table.transcript()),
        }
    }

    /// A line as it is typed. One that ends in `file:rules`, `file:character` or `file:campaign` uploads one.
    fn command(&self, line: &str) -> Input {
        let Some((line, file)) = line.split_once(" file:") else { return parse(line) };
        let bytes: Vec<u8> = match file {
            "rules" => b"[terms]\nweight = \"stone\"".into(),
            "character" => self.seat("bob").run("/character export").file().into(),
            _ => self.seat("gm").run("/campaign export").file().into(),
        };
        let (path, name) =
            line[1..].split_once(" name:").map_or((&line[1..], None), |(path, name)| (path, Some(name)));
        command(
            path,
            name.map(|name| ("name", text_arg(name))).into_iter().chain([("file", file_arg(bytes))]),
        )
    }

    /// All that the GM can read of the campaign, to show that a refusal left it alone.
    pub fn state(&self) -> Vec<String> {
        let lines = [
            "/campaign info",
            "/gm log",
            "/gm inbox",
            "/gm party",
            "/gm track list",
            "/history",
            "/history hidden:true",
            "/note list",
            "/recap",
        ];
        lines.map(|line| self.seat("gm").run(line).text()).into()
    }
}
