//! Balances equal their ledgers and never go below zero, however requests race and repeat.
//!
//! Requests go in waves to a database on disk, each request on its own thread.
//! The model knows only what each deed is worth and whether its member was told that it was done, so it holds for any
//! order that they arrive in.

use std::collections::BTreeMap;
use std::sync::Barrier;

use fatekeeper::chat::{Arg, Input, Reply, Request, Response};
use fatekeeper::store::{self};
use serde_json::Value;

use crate::harness::{self, Database, Picker, Table, Widget, buttons, is_refusal, menus, render, text_arg};

const WAVES: usize = 25;
const DEEDS_IN_A_WAVE: usize = 16;
const PARTY: [(&str, &str); 2] = [("ann", "Anya"), ("bob", "Boris")];
const ACCOUNTS: [&str; 4] = ["xp", "money", "fate", "secret_fate"];
const GMS: [&str; 2] = ["gm", "dan"];
/// Denarii in a sestertius, which is what a bare amount counts.
const COIN: i64 = 100;

/// A character and one of their accounts.
type Account = (&'static str, &'static str);
type Moves = Vec<(Account, i64)>;

/// Something that may happen once at most, and all the requests that ask for it.
struct Deed {
    requests: Vec<Request>,
    moves: Moves,
    /// The reason on its entries, by which it can be found and undone.
    tag: Option<String>,
}

#[derive(Debug, Default)]
struct Model {
    balances: BTreeMap<Account, i64>,
    entries: usize,
    /// Deeds that were done, by their tags.
    done: Vec<(String, Moves)>,
    repeats: usize,
    overdrafts: usize,
    undos: usize,
}

struct Dealer<'a> {
    table: &'a Table,
    picker: Picker,
    knife: i64,
    tags: usize,
}

/// A command with options of text and, where it takes a whole number, an amount.
fn command(path: &str, texts: &[(&str, &str)], amount: Option<i64>) -> Input {
    let texts = texts.iter().map(|&(name, text)| (name, text_arg(text)));
    harness::command(path, texts.chain(amount.map(|amount| ("amount", Arg::Integer(amount)))))
}

fn ledger(table: &Table, character: &str) -> Vec<Value> {
    table.seat("gm").export(character)["ledger"].as_array().unwrap().clone()
}

impl Dealer<'_> {
    /// A request from each of these members, any of which Discord may deliver again.
    fn ask(&mut self, members: &[&'static str], input: &Input) -> Vec<Request> {
        let requests = members.iter().map(|name| self.table.seat(name).request(input.clone()));
        requests.flat_map(|request| vec![request; self.picker.pick(&[1, 1, 2, 3])]).collect()
    }

    /// Both GMs press the button with this label, one of them twice, on the newest item of a kind in the inbox.
    fn decide(&mut self, kind: &str, label: &str) -> Vec<Request> {
        let gm = self.table.seat("gm");
        let mut inbox = gm.run("/gm inbox");
        while buttons(inbox.message()).any(|button| button.label.contains("Next")) {
            inbox = gm.press(inbox.message(), "Next");
        }
        let item =
            Widget::on(inbox.message()).into_iter().rfind(|widget| widget.label.contains(kind)).unwrap();
        let button = Widget::on(gm.send(kind, item.input()).message())
            .into_iter()
            .find(|widget| widget.label.contains(label));
        button.map(|button| self.ask(&["gm", "dan", "gm"], &button.input())).unwrap_or_default()
    }

    fn deed(&mut self, model: &Model) -> Option<Deed> {
        self.tags += 1;
        let (tag, side, gm) = (format!("deed {}", self.tags), self.picker.below(2), self.picker.pick(&GMS));
        let ((player, name), (_, other)) = (PARTY[side], PARTY[1 - side]);
        let (seat, coins) = (self.table.seat(player), self.picker.pick(&[1, 5, 20, 60]));
        let (target, reached) = self.picker.pick(&[(name, vec![name]), ("party", vec![name, other])]);
        let each = |account, amount| reached.iter().map(|&name| ((name, account), amount)).collect::<Moves>();
        let (whom, why) = (("character", target), ("reason", tag.as_str()));
        let (requests, moves, tagged) = match self.picker.below(14) {
            0 | 1 => {
                let xp = self.picker.pick(&[-200, -100, 50, 150]);
                (self.ask(&[gm], &command("gm xp", &[whom, why], Some(xp))), each("xp", xp), true)
            }
            2 => {
                let input = command("gm money", &[whom, why, ("amount", &coins.to_string())], None);
                (self.ask(&[gm], &input), each("money", coins * COIN), true)
            }
            3 | 4 => {
                let (pool, account) = self.picker.pick(&[("open", "fate"), ("secret", "secret_fate")]);
                let (path, points) = self.picker.pick(&[("gm fate award", 1), ("gm fate spend", -1)]);
                (
                    self.ask(&[gm], &command(path, &[whom, why, ("pool", pool)], None)),
                    each(account, points),
                    true,
                )
            }
            5 => {
                let input = command("pay", &[why, ("amount", &coins.to_string())], None);
                (self.ask(&[player], &input), vec![((name, "money"), -coins * COIN)], true)
            }
            6 => {
                let input = command("gear buy", &[("item", "Knife")], None);
                (self.ask(&[player], &input), vec![((name, "money"), -self.knife)], false)
            }
            7 => {
                seat.run(&format!("/pay amount:{coins} to:{other} reason:{tag}"))
                    .response
                    .changed
                    .then_some(())?;
                let moves = vec![((name, "money"), -coins * COIN), ((other, "money"), coins * COIN)];
                (self.decide("Payment", "Approve"), moves, true)
            }
            8 => {
                seat.run("/fate spend").done();
                (self.decide("Fate request", "Spend"), vec![((name, "secret_fate"), -1)], false)
            }
            9 => {
                let preview = self.table.seat(gm).run(&format!("/gm session amount:40 reason:{tag}"));
                let confirm =
                    Widget::on(preview.message()).into_iter().find(|widget| widget.label == "Confirm")?;
                let moves = PARTY.map(|(_, name)| ((name, "xp"), 40)).into();
                (self.ask(&[gm, gm], &confirm.input()), moves, true)
            }
            10 | 11 => {
                let offers = seat.run("/advance");
                let offer = menus(offers.message())
                    .next()?
                    .options
                    .iter()
                    .find(|offer| offer.label.contains("d10"))?;
                let price: i64 = offer.detail.strip_suffix(" XP").unwrap().parse().unwrap();
                let asked = seat.press(offers.message(), &offer.label);
                let input =
                    Widget::on(asked.message()).iter().find(|widget| widget.label == "Buy").unwrap().input();
                (self.ask(&[player, player], &input), vec![((name, "xp"), -price)], false)
            }
            _ => {
                let (tag, moves) = self.picker.any(&model.done[model.done.len().saturating_sub(10)..])?;
                let entry =
                    ledger(self.table, moves[0].0.0).into_iter().find(|entry| entry["reason"] == *tag)?;
                let input = command("gm undo", &[("entry", &entry["number"].to_string())], None);
                (
                    self.ask(&GMS, &input),
                    moves.iter().map(|&(account, amount)| (account, -amount)).collect(),
                    false,
                )
            }
        };
        Some(Deed { requests, moves, tag: tagged.then_some(tag) })
    }
}

/// Has every deed's requests in flight at once.
fn race(table: &Table, deeds: &[Deed]) -> Vec<Vec<Response>> {
    let (app, start) = (&table.app, &Barrier::new(deeds.iter().map(|deed| deed.requests.len()).sum()));
    let answer = move |request: Request| {
        let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
        start.wait();
        runtime.block_on(app.handle(request))
    };
    std::thread::scope(|scope| {
        let launch = |deed: &Deed| -> Vec<_> {
            deed.requests.iter().cloned().map(|request| scope.spawn(move || answer(request))).collect()
        };
        let running: Vec<_> = deeds.iter().map(launch).collect();
        running
            .into_iter()
            .map(|threads| threads.into_iter().map(|one| one.join().unwrap()).collect())
            .collect()
    })
}

impl Model {
    fn opening(table: &Table) -> Self {
        let accounts = PARTY.into_iter().flat_map(|(_, name)| ACCOUNTS.map(|account| (name, account)));
        let balances =
            accounts.map(|(name, account)| ((name, account), table.seat("gm").balance(name, account)));
        let entries = PARTY.iter().map(|(_, name)| ledger(table, name).len()).sum();
        Self { balances: balances.collect(), entries, ..Self::default() }
    }

    fn record(&mut self, deed: Deed, responses: &[Response]) {
        for response in responses {
            let (Reply::Public(message) | Reply::Private(message) | Reply::Update(message)) = &response.reply
            else {
                assert!(response.reply == Reply::Repeated && !response.changed && response.outbox.is_empty());
                self.repeats += 1;
                continue;
            };
            let text = render(message);
            assert!(response.changed || is_refusal(response) && !text.contains("went wrong"), "{text}");
            self.overdrafts += usize::from(text.contains("below zero") || text.contains("the rest is spent"));
            self.undos += usize::from(text.starts_with("Undid"));
        }
        let times = responses.iter().filter(|response| response.changed).count();
        assert!(times <= 1, "done {times} times: {:?}", deed.requests);
        if times == 1 {
            deed.moves
                .iter()
                .for_each(|(account, amount)| *self.balances.get_mut(account).unwrap() += amount);
            self.entries += deed.moves.len();
            self.done.extend(deed.tag.map(|tag| (tag, deed.moves)));
        }
    }

    fn check(&self, table: &Table) {
        let mut entries = 0;
        for (_, name) in PARTY {
            let file = table.seat("gm").export(name);
            for account in ACCOUNTS {
                let mut sum = 0;
                for entry in
                    file["ledger"].as_array().unwrap().iter().filter(|entry| entry["account"] == account)
                {
                    (sum, entries) = (sum + entry["amount"].as_i64().unwrap(), entries + 1);
                    assert!(sum >= 0 && entry["balance"] == sum, "{name}: {entry}");
                }
                assert_eq!(file["balances"][account], sum, "{name}'s {account} against the ledger");
                assert_eq!(self.balances[&(name, account)], sum, "{name}'s {account} against the model");
            }
        }
        assert_eq!(entries, self.entries);
    }
}

#[test]
fn balances_equal_their_ledgers_and_never_go_negative_whatever_races_or_repeats() {
    let database = Database::new();
    let table = database.open().with_campaign("imperium", "secret");
    let [gm, ann] = table.seats(["gm", "ann"]);
    gm.appoint("dan");
    gm.run("/gm money character:Anya amount:50").done();
    let before = gm.balance("Anya", "money");
    ann.run("/gear buy item:Knife").done();
    let knife = before - gm.balance("Anya", "money");

    let mut model = Model::opening(&table);
    let mut dealer = Dealer { table: &table, picker: Picker::seeded(1), knife, tags: 0 };
    for _ in 0..WAVES {
        let deeds: Vec<_> = (0..DEEDS_IN_A_WAVE).filter_map(|_| dealer.deed(&model)).collect();
        let responses = race(&table, &deeds);
        deeds.into_iter().zip(responses).for_each(|(deed, responses)| model.record(deed, &responses));
        model.check(&table);
    }
    let Model { entries, repeats, overdrafts, undos, .. } = model;
    let advances = PARTY.iter().flat_map(|(_, name)| ledger(&table, name));
    let advances = advances.filter(|entry| entry["reason"].as_str().unwrap().ends_with("advance")).count();
    println!(
        "{entries} entries, {repeats} repeats, {overdrafts} overdrafts, {undos} undos, {advances} advances"
    );
    assert!(entries > 150 && repeats > 50 && overdrafts > 10 && undos > 5 && advances > 0);

    table.close();
    let verified = store::verify(&database.path()).unwrap();
    assert_eq!((verified.problems, verified.entries), (Vec::new(), entries));
    model.check(&database.open());
}
