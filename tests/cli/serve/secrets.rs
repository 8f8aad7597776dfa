//! Two games that differ only in what a seat may not see must send that seat the same messages.

use serde_json::{Value, json};

use super::client::{Page, Server};
use super::{serve, text};
use crate::sandbox::Sandbox;

/// What anyone can ask at any time, to learn more than the board shows.
const QUESTIONS: &str = "position; history; score; moves; why; undo; redo; first; back; last; review";

/// Two seats, then an onlooker and the host's screen, which only watches.
struct Evening {
    pages: [Page; 4],
    _server: Server,
    _sandbox: Sandbox,
}

impl Evening {
    fn of(flags: &str) -> Self {
        let sandbox = Sandbox::new();
        let server = serve(&sandbox, &format!("{flags} --lan --players human,human"));
        let pages = [0, 1, 2, 3].map(|index| {
            let mut page = server.links.get(index).map_or_else(|| server.page(&server.host), |link| server.guest(link));
            page.next("table");
            page
        });
        Self { pages, _server: server, _sandbox: sandbox }
    }

    /// Returns when the table has dealt with all that this page has sent, since it answers in order.
    fn settle(&mut self, page: usize) {
        self.pages[page].say("save");
        self.pages[page].next(if page == 2 { "refused" } else { "remark" });
    }

    /// The seat types a line, and then both ask all that they can.
    fn play(&mut self, seat: usize, line: &str, questions: &str) {
        self.pages[seat].say(line);
        self.settle(seat);
        let heard = self.pages[seat].heard.iter().rev().find(|message| message["type"] == "table").unwrap();
        assert!(!heard["notices"].to_string().contains("Refused"), "{line}: {}", heard["notices"]);
        for asker in [0, 1] {
            let page = &mut self.pages[asker];
            QUESTIONS.split(';').chain(questions.split(';')).for_each(|question| page.say(question));
            self.settle(asker);
        }
    }

    /// What each page has received, but for the host's own secrets.
    fn received(mut self) -> [Vec<Value>; 4] {
        (0..4).for_each(|page| self.settle(page));
        self.pages.map(|mut page| {
            page.heard.retain(|message| message["type"] != "address");
            page.heard.iter_mut().for_each(|message| _ = message.as_object_mut().unwrap().remove("invitations"));
            page.heard
        })
    }
}

/// Only the second seat may be able to tell the two apart.
#[track_caller]
fn assert_alike([one, other]: [[Vec<Value>; 4]; 2]) {
    for page in [0, 2, 3] {
        for (index, (one, other)) in one[page].iter().zip(&other[page]).enumerate() {
            assert!(one == other, "message {index} to page {page} differs:\n{one}\n{other}");
        }
        assert_eq!(one[page].len(), other[page].len(), "page {page}");
    }
    assert!(one[1] != other[1]);
}

#[test]
fn a_seat_at_durak_learns_nothing_of_the_other_hand_or_of_the_stock() {
    // In the first, the second seat could beat the jack and throw in a six. In the other it has no choice.
    let deals = [("QH 6H AC 8S", "7C 7D 8D 8C"), ("7D 7H 8D 8C", "7C AC QH 6H")];
    assert_alike(deals.map(|(hand, stock)| {
        let position = format!("turn=p1; p1 hand: 9C 9D JH JD QD KD; p2 hand: 10C 6D {hand}; stock: {stock} KS");
        let mut evening = Evening::of(&format!("durak --seed 1 --position \"{position}\""));
        evening.pages[0].say("hint");
        evening.pages[0].notice("Reply");
        for (seat, line) in [(0, "9C"), (1, "10C"), (0, "done"), (1, "6D"), (0, "take"), (1, "done")] {
            evening.play(seat, line, "why QH; why 7D; why AC; moves AC; why take; 10H");
        }
        evening.received()
    }));
}

#[test]
fn a_seat_at_sea_battle_learns_nothing_of_the_other_fleet_or_of_the_seed() {
    let fleets = [
        (987_654_321, "a10 across; a8 across; a6 across; a4 across; a2 across"),
        (123_456_789, "a10 down; c9 down; e7 down; g5 across; h2 down"),
    ];
    assert_alike(fleets.map(|(seed, fleet)| {
        let mut evening = Evening::of(&format!("sea-battle --set fleet=classic --seed {seed}"));
        let own = "j10 down; i10 down; h10 down; g10 down; f10 down";
        for (seat, line) in [(0, own), (1, fleet), (0, "a10"), (1, "j10"), (0, "j1")] {
            evening.play(seat, line, "why b10; why a9 across; moves b10; k11");
        }
        evening.received()
    }));
}

#[test]
fn a_download_waits_for_the_end_and_does_not_tell_the_deal_of_the_rematch() {
    let mut evening = Evening::of("durak --seed 987654321");
    let [one, other, _, host] = &mut evening.pages;
    assert!(text(&host.ask(json!({ "type": "record" }), "refused")).contains("once it is over"));
    one.say("resign; yes");
    host.until("table", |table| table["view"]["ending"].is_object());
    assert!(text(&host.ask(json!({ "type": "record" }), "file")).contains("shuffle"));
    one.say("rematch");
    other.until("table", |table| table["view"]["question"]["proposal"] == "Rematch");
    other.say("yes");
    let dealt = |table: &Value| table["view"]["ending"].is_null() && table["view"]["wait"].get("Person").is_some();
    let seen = |page: &mut Page| {
        let table = page.until("table", |table| table["view"]["tally"].is_object() && dealt(table));
        let cards =
            table["view"]["board"]["piles"].as_array().unwrap().iter().flat_map(|pile| pile.as_array().unwrap());
        cards.filter(|card| !card.is_null()).count()
    };
    // The trump at the bottom is seen, and the lowest may be, besides one's own six.
    let seen = evening.pages.each_mut().map(seen);
    assert!(matches!(seen, [7..=8, 7..=8, 1..=2, 1..=2]), "{seen:?}");
    assert!(!serde_json::to_string(&evening.received()).unwrap().contains("987654321"));
}
