//! The table through its requests, notices and views alone, with a clock that the tests wind themselves.

mod every_game;
mod leaks;
mod parties;
mod pointing;
mod secrets;
mod sitting;
mod telling;

use std::sync::Arc;
use std::time::Duration;

use houserules_analysis::{load_position, new_game};
use houserules_check::{NoFiles, Program};
use houserules_rules::Rules;
use houserules_table::{Event, Notice, Party, Request, Spot, Table, Terms, View};

const ASKING: &str = include_str!("games/asking.game");

/// With two packs, and so with asking only for what one holds.
fn asking_with_copies() -> String {
    ASKING
        .replace("[hearts, spades] by [1..9]", "2 [hearts, spades] by [1..5]")
        .replace("card in cards", "card in hand")
}

struct Sitting {
    table: Table,
    now: Duration,
}

/// A built-in game with any options after its id, like `pig roll_off=no`, or the text of a rule file.
fn rules(name: &str) -> Arc<Rules> {
    if name.contains('"') {
        return Arc::new(Program::read("test.game", name, &NoFiles).resolve(&[]).unwrap());
    }
    let mut words = name.split(' ');
    let program = Program::built_in(words.next().unwrap()).unwrap();
    let settings: Vec<_> = words.map(|word| word.split_once('=').unwrap()).map(|(a, b)| (a.into(), b.into())).collect();
    Arc::new(program.resolve(&settings).unwrap())
}

fn terms(seats: &str) -> Terms {
    Terms { seats: seats.split(',').map(|seat| seat.parse().unwrap()).collect(), seed: 1, ..Terms::default() }
}

/// Two people who throw their own dice.
fn at_a_real_table(name: &str) -> Sitting {
    Sitting::new(name, "", Terms { real_dice: true, ..terms("human,human") })
}

fn text(notices: &[Notice]) -> String {
    notices.iter().map(|notice| notice.text.as_str()).collect::<Vec<_>>().join("\n")
}

fn is_refused(notices: &[Notice]) -> bool {
    notices.iter().any(|notice| matches!(notice.event, Event::Refused(_)))
}

impl Sitting {
    /// The position may be empty.
    fn new(name: &str, position: &str, terms: Terms) -> Self {
        let mut game = new_game(&rules(name));
        let start = (!position.is_empty()).then(|| load_position(game.as_mut(), position).unwrap());
        let mut sitting = Self { table: Table::new(game, start, &[], terms), now: Duration::ZERO };
        sitting.wait(0);
        sitting
    }

    /// Lets so many seconds pass, and runs every errand.
    fn wait(&mut self, seconds: u64) -> Vec<Notice> {
        self.now += Duration::from_secs(seconds);
        let mut notices = self.table.tick(self.now);
        while let Some(errand) = self.table.errand() {
            notices.extend(self.table.deliver(errand.run(&|| self.now), self.now));
        }
        notices
    }

    fn ask_as(&mut self, party: Party, request: Request) -> Vec<Notice> {
        [self.table.ask(party, &request, self.now), self.wait(0)].concat()
    }

    fn ask(&mut self, request: Request) -> Vec<Notice> {
        self.ask_as(self.table.everybody(), request)
    }

    /// Types lines that have `;` between them, and gives what the last one led to.
    fn say(&mut self, lines: &str) -> String {
        Request::split(lines).into_iter().map(|line| text(&self.ask(Request::Typed(line)))).last().unwrap()
    }

    /// Points at places that have spaces between them.
    fn click(&mut self, places: &str) -> String {
        let board = self.table.rules().board.clone();
        places
            .split(' ')
            .map(|name| {
                text(&self.ask(Request::Point(Spot::Place(houserules_notation::place_named(&board, name).unwrap()))))
            })
            .last()
            .unwrap()
    }

    fn press(&mut self, label: &str) -> String {
        text(&self.ask(Request::Press(label.into())))
    }

    fn view(&self) -> View {
        self.table.view(self.table.everybody())
    }

    fn buttons(&self) -> Vec<String> {
        self.view().buttons.into_iter().map(|button| button.label).collect()
    }

    fn position(&self) -> String {
        self.table.state(self.table.everybody()).position
    }

    /// The same game, saved and opened again.
    fn reopened(&self) -> Self {
        let saved = houserules_records::SavedGame::from_ron(&self.table.to_saved().to_ron()).unwrap();
        let rules = self.table.rules();
        let table = Table::from_saved(new_game(rules), &saved, Terms::of_saved(&saved, rules, 0).unwrap()).unwrap();
        Self { table, now: Duration::ZERO }
    }
}

#[track_caller]
fn assert_holds(text: &str, part: &str) {
    assert!(text.contains(part), "no `{part}` in:\n{text}");
}
