//! How every evening begins: a campaign in play, another next door, and controls of every kind to hand.

use fatekeeper::dice::Style;
use fatekeeper::ids::{CampaignId, CharacterId, RequestId};
use fatekeeper::rules::procedure::Token;
use fatekeeper::store::rolls::Visibility;
use fatekeeper::views::action::{Action, Anywhere, AtTable};

use super::{Evening, Found};
use crate::harness::{Widget, member, parse};
use crate::twins::Secret;
use crate::twins::backstage::Backstage;
use crate::twins::typist::SIDE_ROOM;
use crate::twins::worlds::BACK_ROOMS;

const OPENING: [(&str, &str); 19] = [
    ("bob", "/character create name:Boris method:quick"),
    ("gm", "/gm xp character:party amount:3000"),
    ("gm", "/gm money character:party amount:500"),
    ("gm", "/gm track add name:Grit character:party"),
    ("gm", "/gm track add name:Corruption character:party most:10 seen_by:gm"),
    ("gm", "/gm loot items:2 Rope, Lantern money:40"),
    ("gm", "/gm handout text:The hatch is warm to:Boris"),
    ("bob", "/note add text:The hatch is shut"),
    ("bob", "/recap show:true"),
    ("bob", "/gear list"),
    ("bob", "/shop"),
    ("gm", "/initiative start"),
    ("ann", "/roll dice:1d100 visibility:blind"),
    ("bob", "/roll dice:1d20 secret"),
    ("ann", "/character export"),
    ("bob", "/character export"),
    ("bob", "/character edit"),
    ("bob", "/character edit field:Injuries"),
    ("bob", "/character retire"),
];

impl Evening<'_> {
    pub(super) fn set_the_scene(&mut self, system: &str, fate: &str) {
        let next_door = self.worlds.seat("other_gm").in_channel(SIDE_ROOM.0).into();
        self.open("gm", &format!("/campaign create name:Hive Tertius system:{system} fate:{fate}"));
        self.worlds
            .share(next_door, false, |seat, _| seat.run("/campaign create name:Next Door system:custom"));
        let anya = CharacterId(self.open("ann", "/character create name:Anya method:quick").derive(0));
        let draft = self.open("cat", "/character create");
        for (name, line) in OPENING {
            self.open(name, line);
        }
        if let Some(stat) = self.worlds.seat("gm").complete("gm request", &[("stat", "")]).first() {
            let visibility = self.picker.pick(&["everyone", "gm", "blind"]);
            self.open("gm", &format!("/gm request stat:{stat} visibility:{visibility}"));
        }
        let foes = self.worlds.seat("gm").complete("gm fight", &[("foes", "")]);
        if let Some(foe) = self.picker.any(&foes).filter(|_| self.picker.one_in(2)) {
            let (gm, line) = (self.worlds.seat("gm").into(), format!("/gm fight foes:2 {foe}"));
            let [seen, _] = self.worlds.send(gm, false, &parse(&line));
            self.remember(gm, false, &seen);
        }
        match self.worlds.secret {
            Secret::BackRoom => {
                _ = self.worlds.run("gm", &format!("/campaign link channel:#{}", BACK_ROOMS[0]));
            }
            Secret::NpcStory => Backstage { worlds: &self.worlds, picker: &mut self.picker }.make_a_foe(),
            _ => {}
        }
        self.new_changes();
        // An evening is too short for these to come up often: most wait for a list to grow a second page.
        let topic = self.worlds.seat("bob").complete("help", &[("topic", "(")]).pop().unwrap_or_default();
        let at_table = |action| Action::Table(CampaignId(1), action);
        for (name, action) in [
            ("stranger", Anywhere::Found(None, None).into()),
            ("bob", Anywhere::Macros(1).into()),
            ("bob", Anywhere::Styled(member("bob").id, Style::Roll20, "2d6ro<2".into()).into()),
            ("bob", Anywhere::Roll(member("bob").id, Visibility::Everyone, "2d6".into()).into()),
            ("cat", Anywhere::Erase.into()),
            ("manager", Anywhere::Clear.into()),
            ("bob", Anywhere::Help(Token::of(&topic), 0).into()),
            ("bob", at_table(AtTable::Characters(1))),
            ("bob", at_table(AtTable::Ledger(anya, None, 0))),
            ("ann", at_table(AtTable::Offers(anya, 1))),
            ("cat", at_table(AtTable::Resume(draft))),
            ("bob", at_table(AtTable::Sheet(anya, 1, true))),
            ("bob", at_table(AtTable::Cheat(anya))),
            ("bob", at_table(AtTable::Nudge(draft))),
            ("bob", at_table(AtTable::TurnMiss(draft))),
        ] {
            let (widget, by) = (Widget::button("Next", action.id()), self.somewhere(name));
            self.keep(Found { widget, by, in_public: false, stolen: false });
        }
    }

    fn open(&mut self, name: &'static str, line: &str) -> RequestId {
        let seen = self.worlds.run(name, line);
        self.download(name, "character export", &seen);
        self.remember(self.worlds.seat(name).into(), false, &seen[0]);
        RequestId(self.worlds.last.get())
    }
}
