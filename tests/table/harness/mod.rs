//! A table to play at: the app, a clock that can be wound on, and dice that can be loaded.
//!
//! In these tests a *letter* is any message that goes through the outbox: a direct message, an announcement or a
//! redrawn panel. Every response is checked against Discord's limits, and a fault fails the test.

mod controls;
mod files;
mod limits;
mod picker;
mod seat;
mod seen;

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, Mutex};

use fatekeeper::chat::{Address, Delivery, Message, Place, Reply, Request};
use fatekeeper::commands::{App, Clock, DiceSource, Quota, Setup, Stream};
use fatekeeper::dice::Scripted;
use fatekeeper::ids::{ChannelId, MemberId, MessageId, ServerId};
use fatekeeper::store::Location;
use fatekeeper::time::Time;
use tokio::runtime::{Builder, Runtime};

pub use self::controls::{Variant, Widget, all_variants, buttons, has_button, menus, variant};
pub use self::files::{Database, LANTERN_ROAD, fixture, png};
pub use self::picker::Picker;
pub use self::seat::{NAMES, Seat, command, file_arg, member, parse, text_arg};
pub use self::seen::{Seen, is_refusal, phone_lines, render};

pub const SERVER: ServerId = ServerId(20);
pub const HOME: ChannelId = ChannelId(30);
/// Where every table's clock starts.
pub const FIRST_EVENING: Time = Time(1_800_000_000);
const SEED: u64 = 7;

/// `full` with the feature `thorough`, and otherwise `quick`.
pub const fn scaled<T: Copy>(quick: T, full: T) -> T {
    if cfg!(feature = "thorough") { full } else { quick }
}

/// The faces that each stream gives next, in place of fair dice.
#[derive(Default)]
struct Loaded {
    public: Option<Vec<u32>>,
    secret: Option<Vec<u32>>,
}

impl Loaded {
    fn of(&mut self, stream: Stream) -> &mut Option<Vec<u32>> {
        match stream {
            Stream::Public | Stream::Aside => &mut self.public,
            Stream::Secret => &mut self.secret,
        }
    }
}

/// One step of a transcript. It is put into words only if the transcript is read.
struct Exchange {
    name: &'static str,
    said: String,
    seen: Seen,
}

pub struct Table {
    pub app: App,
    runtime: Runtime,
    now: Arc<AtomicI64>,
    loaded: Arc<Mutex<Loaded>>,
    pub next_request: Cell<u64>,
    pub closed_dms: RefCell<HashSet<MemberId>>,
    transcript: RefCell<Vec<Exchange>>,
}

impl Table {
    pub fn new() -> Self {
        Self::open(Location::Memory, DiceSource::seeded(SEED))
    }

    pub fn open(database: Location, fair: DiceSource) -> Self {
        Self::with_quota(database, fair, Quota::default())
    }

    pub fn with_quota(database: Location, fair: DiceSource, quota: Quota) -> Self {
        let (now, loaded) = (Arc::new(AtomicI64::new(FIRST_EVENING.0)), Arc::<Mutex<Loaded>>::default());
        let (seconds, faces) = (now.clone(), loaded.clone());
        let clock = Clock::new(move || Time(seconds.load(Ordering::Relaxed)));
        let dice = DiceSource::new(move |request, stream| {
            let next = faces.lock().unwrap().of(stream).take();
            match next {
                Some(faces) => Box::new(Scripted::new(faces)),
                None => fair.dice(request, stream),
            }
        });
        let app = App::open(Setup { database, dice, clock, quota }).unwrap();
        let runtime = Builder::new_current_thread().build().unwrap();
        let next_request = Cell::new(runtime.block_on(app.last_request()).map_or(1_000, |last| last.0 + 1));
        Self {
            app,
            runtime,
            now,
            loaded,
            next_request,
            closed_dms: RefCell::default(),
            transcript: RefCell::default(),
        }
    }

    /// A campaign run by `gm`, in which `ann` plays Anya and `bob` plays Boris.
    pub fn playing(system: &str, fate: &str) -> Self {
        Self::new().with_campaign(system, fate)
    }

    /// Starts the campaign of [`Self::playing`] at this table.
    pub fn with_campaign(self, system: &str, fate: &str) -> Self {
        let [gm, ann, bob] = self.seats(["gm", "ann", "bob"]);
        gm.run(&format!("/campaign create name:Hive Tertius system:{system} fate:{fate}")).public();
        ann.run("/character create name:Anya method:quick").public();
        bob.run("/character create name:Boris method:quick").public();
        self.clear_transcript();
        self
    }

    pub fn seat(&self, name: &'static str) -> Seat<'_> {
        Seat {
            table: self,
            name,
            place: Place { server: Some(SERVER), channel: HOME, parent: None, is_private_thread: false },
        }
    }

    pub fn seats<const N: usize>(&self, names: [&'static str; N]) -> [Seat<'_>; N] {
        names.map(|name| self.seat(name))
    }

    /// The faces of the next dice that are taken from this stream.
    pub fn load(&self, stream: Stream, faces: &[u32]) {
        *self.loaded.lock().unwrap().of(stream) = Some(faces.into());
    }

    pub fn wait_days(&self, days: i64) {
        self.wait_minutes(days * 24 * 60);
    }

    pub fn wait_minutes(&self, minutes: i64) {
        self.now.fetch_add(minutes * 60, Ordering::Relaxed);
    }

    /// Sends the reminders that are due.
    pub fn reminders(&self) -> Vec<Message> {
        let due = self.block_on(self.app.remind());
        let sent = due.iter().map(|letter| (letter.id, Delivery::Sent(MessageId(letter.id.0))));
        self.block_on(self.app.settle(sent.collect()));
        due.into_iter().map(|one| one.message).collect()
    }

    /// All that was done and seen since the transcript was last read or cleared.
    pub fn transcript(&self) -> String {
        let told = |Exchange { name, said, seen }| format!("{name}> {said}\n{}\n", seen.describe(name));
        self.transcript.take().into_iter().map(told).collect()
    }

    pub fn clear_transcript(&self) {
        self.transcript.take();
    }

    pub fn block_on<T>(&self, work: impl Future<Output = T>) -> T {
        self.runtime.block_on(work)
    }

    pub fn close(self) {
        self.block_on(self.app.close());
    }

    /// Handles a request and delivers its letters, as Discord's side does.
    pub fn send(&self, request: Request) -> Seen {
        let id = request.id;
        let response = self.block_on(self.app.handle(request));
        limits::check(&response);
        let is_fault =
            matches!(&response.reply, Reply::Private(reply) if reply.text.contains("went wrong on my side"));
        assert!(!is_fault, "request {id} faulted after\n{}", self.transcript());
        if let Some(panel) = response.panel {
            self.block_on(self.app.place_panel(panel, MessageId(id.0)));
        }
        let deliveries = response.outbox.iter().map(|letter| match letter.to {
            Address::Member(member) if self.closed_dms.borrow().contains(&member) => {
                (letter.id, Delivery::Failed)
            }
            Address::Message(_, message) => (letter.id, Delivery::Sent(message)),
            _ => (letter.id, Delivery::Sent(MessageId(letter.id.0))),
        });
        let follow_up = self.block_on(self.app.settle(deliveries.collect()));
        Seen { response, follow_up }
    }
}
