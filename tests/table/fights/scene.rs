//! A fight as it shows in the channel, and a party whose figures are known.

use fatekeeper::chat::Message;

use crate::harness::{Seat, Seen, Table, menus};

/// Makes Anya act before Boris, and both before a Cultist. She holds a Stubber, and 7 damage to her head is fatal.
pub const KNOWN_FIGURES: [&str; 9] = [
    "/gm set character:Anya field:I value:90",
    "/gm set character:Boris field:I value:80",
    "/gm set character:Anya field:BS value:50",
    "/gm set character:Anya field:Wp value:50",
    "/gm set character:Anya field:T value:20",
    "/gear add item:Stubber character:Anya",
    "/gear add item:Clip of 15 Limax bullets character:Anya",
    "/act action:Change weapon weapon:Stubber character:Anya",
    "/gm fate award character:Anya amount:2",
];

/// Faces of Imperium's D100. The digits of a hit, swapped, say where it lands.
pub const HEAD: u32 = 19;
pub const MISS: u32 = 98;

pub fn imperium(fate: &str) -> Table {
    let table = Table::playing("imperium", fate);
    for line in KNOWN_FIGURES {
        table.seat("gm").run(line).omits("⚠️");
    }
    table
}

/// The latest of each kind of message.
#[derive(Clone, Default)]
pub struct Scene {
    pub board: Message,
    pub card: Message,
    pub news: Message,
}

impl Scene {
    pub fn begin(table: &Table, foes: &str) -> Self {
        let mut scene = Self::default();
        scene.note(table.seat("gm").run(&format!("/gm fight foes:{foes}")).private().done());
        scene
    }

    pub fn note(&mut self, seen: Seen) -> Seen {
        for message in seen.in_channel() {
            let kept = if message.text.starts_with("**Round") {
                &mut self.card
            } else if message.card.as_ref().is_some_and(|card| card.title.starts_with("Initiative")) {
                &mut self.board
            } else {
                &mut self.news
            };
            kept.clone_from(message);
        }
        seen
    }

    /// Presses something on the turn's card.
    pub fn press(&mut self, seat: Seat, label: &str) -> Seen {
        self.note(seat.press(&self.card, label))
    }

    /// Ends turns until the GM is awaited.
    pub fn skip_to_the_foes(&mut self, table: &Table) {
        for name in ["ann", "bob"] {
            self.press(table.seat(name), "End turn").done();
        }
    }

    pub fn heading(&self) -> &str {
        self.card.text.lines().next().unwrap()
    }

    pub fn round(&self) -> u32 {
        self.heading().trim_start_matches("**Round ").split('*').next().unwrap().parse().unwrap()
    }

    /// Whoever the card mentions.
    pub fn awaited<'t>(&self, table: &'t Table) -> Option<Seat<'t>> {
        let seats = table.seats(["gm", "ann", "bob", "cat", "dan"]);
        seats.into_iter().find(|seat| self.heading().contains(&format!("<@{}>", seat.id())))
    }

    pub fn targets(&self) -> Vec<String> {
        let attack = menus(&self.card).filter(|menu| menu.placeholder.starts_with("Attack"));
        attack.flat_map(|menu| &menu.options).map(|option| option.label.clone()).collect()
    }
}
