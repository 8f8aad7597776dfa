//! Two games that differ only in what a seat cannot see give that seat the same bytes on every channel.
//!
//! A random game gets a twin, in which cards of a shuffle have changed places and unseen moves and throws are others.
//! `LEAKS=50` compares so many pairs of each game, and `ONLY_GAME=id` picks one.

use std::sync::Arc;
use std::time::Duration;

use houserules_analysis::new_game;
use houserules_engine::{Action, Game, Move, Next, Observation, Rng, Told, Viewer, observe};
use houserules_notation::{is_shuffling, write_actions, write_position};
use houserules_records::Format;
use houserules_rules::{PlayerId, Rules};
use houserules_table::{Notice, Party, Request, Seat, Spot, Table, Terms, Wait, story};
use houserules_view::{Layout, Style};
use serde_json::json;

use crate::{ASKING, asking_with_copies, rules};

const OWN_GAMES: [(&str, &str); 6] = [
    ("tricks", include_str!("games/tricks.game")),
    ("asking", ASKING),
    ("face-down", include_str!("games/face-down.game")),
    ("bids", include_str!("games/bids.game")),
    ("unseen pawns", "game \"Unseen pawns\" extends chess\nrule fog: hide enemy pawn"),
    ("durak for three", "durak players=3 passing_on=yes"),
];
/// Of a game, in actions after its opening.
const LONGEST: usize = 24;
const CHANGES_TRIED: usize = 24;
/// So many of the last moves are typed at the table, which then tells of them.
const LIVE: usize = 4;
const PROBES: usize = 4;

/// All that a viewer learns from an action: their choices before it, if it is theirs, and their observation.
type Lesson = (Vec<Action>, Observation);

/// With each card as its first copy.
fn plain(rules: &Rules, action: Action) -> Action {
    action.as_move().map_or(action, |made| Action::Move(Move { to: rules.cards.first_copy(made.to), ..made }))
}

fn ends(rules: &Rules, action: Action) -> Action {
    let Action::Move(made) = plain(rules, action) else { return action };
    Action::Move(Move { from: made.from, to: made.to, ..Move::of(made.rule) })
}

fn legal(game: &mut dyn Game) -> Vec<Action> {
    let mut legal = Vec::new();
    game.actions(&mut legal);
    legal
}

fn choices(game: &mut dyn Game, viewer: Viewer) -> Vec<Action> {
    let legal = if viewer.is_some_and(|it| game.next() == Next::Choose(it)) { legal(game) } else { Vec::new() };
    let mut choices: Vec<Action> = legal.into_iter().map(|action| plain(game.rules(), action)).collect();
    choices.sort_unstable();
    choices
}

struct Line {
    actions: Vec<Action>,
    lessons: Vec<Lesson>,
    last_choices: Vec<Action>,
    position: String,
}

impl Line {
    /// `None` if one of the actions is not legal, or teaches the viewer something other than in the model.
    fn play(game: &mut dyn Game, wanted: &[Action], viewer: Viewer, model: Option<&Self>) -> Option<Self> {
        let (rules, mut actions, mut lessons) = (Arc::clone(game.rules()), Vec::new(), Vec::new());
        game.restart();
        for (index, &wanted) in wanted.iter().enumerate() {
            // A piece that lies face down may be of another kind here.
            let alike = legal(game).into_iter().filter(|&it| ends(&rules, it) == ends(&rules, wanted));
            let action = alike.max_by_key(|&it| plain(&rules, it) == plain(&rules, wanted))?;
            let lesson = (choices(game, viewer), observe(game, action, &[viewer]).remove(0));
            model.is_none_or(|model| model.lessons[index] == lesson).then_some(())?;
            actions.push(action);
            lessons.push(lesson);
        }
        let (last_choices, position) = (choices(game, viewer), write_position(&rules, &game.position()));
        let is_alike = model.is_none_or(|model| model.last_choices == last_choices);
        is_alike.then_some(Self { actions, lessons, last_choices, position })
    }

    /// A game that is not over, and waits for a choice: the viewer's, or where `is_asked` is false another's.
    fn random(game: &mut dyn Game, viewer: Viewer, is_asked: bool, rng: &mut Rng) -> Option<Self> {
        let (mut actions, mut stops, mut left) = (Vec::new(), Vec::new(), 1 + rng.below(LONGEST));
        game.restart();
        while (left > 0 || stops.is_empty())
            && let Some(action) = game.random_action(rng)
        {
            left -= usize::from(left > 0 && !game.in_opening());
            game.apply(action);
            actions.push(action);
            let is_stop = matches!(game.next(), Next::Choose(player) if (Some(player) == viewer) == is_asked);
            stops.extend(is_stop.then_some(actions.len()));
        }
        Self::play(game, &actions[..*stops.last()?], viewer, None)
    }

    fn twin(&self, game: &mut dyn Game, viewer: Viewer, rng: &mut Rng) -> Option<Self> {
        let told = |index: usize| self.lessons[index].1.told;
        let unseen: Vec<usize> = (0..self.actions.len()).filter(|&at| !matches!(told(at), Told::Whole(_))).collect();
        let mut twin: Option<Self> = None;
        for _ in (0..CHANGES_TRIED).filter(|_| !unseen.is_empty()) {
            let mut actions = twin.as_ref().unwrap_or(self).actions.clone();
            // A late change is the likeliest to go unnoticed.
            let [one, other] = [(); 2].map(|()| unseen[rng.below(unseen.len()).max(rng.below(unseen.len() * 2) / 2)]);
            if told(one) == Told::Shuffle {
                actions.swap(one, if told(other) == Told::Shuffle { unseen[rng.below(unseen.len())] } else { one });
            } else {
                game.restart();
                actions[..one].iter().for_each(|&action| game.apply(action));
                let (mut others, rules) = (legal(game), game.rules());
                if rng.below(2) == 0 {
                    others.retain(|&it| ends(rules, it) == ends(rules, actions[one]));
                }
                actions[one] = others[rng.below(others.len())];
            }
            twin = Self::play(game, &actions, viewer, Some(self)).or(twin);
        }
        twin.filter(|twin| twin.position != self.position)
    }
}

/// What one party has been sent, with what it answered.
struct Wiretap {
    table: Table,
    party: Party,
    heard: Vec<String>,
}

impl Wiretap {
    /// People sit everywhere, and type the last moves.
    fn after(rules: &Arc<Rules>, actions: &[Action], viewer: Viewer) -> Self {
        let (mut game, mut typed) = (new_game(rules), Vec::new());
        for (index, &action) in actions.iter().enumerate() {
            match game.next() {
                Next::Choose(player) | Next::Throw(player, _) if index + LIVE >= actions.len() => {
                    typed.push((player, write_actions(game.as_mut(), &[action])));
                }
                _ => typed.clear(),
            }
            game.apply(action);
        }
        assert!(!is_shuffling(game.as_ref()));
        let terms = Terms { seats: vec![Seat::Human; rules.players.len()], real_dice: true, ..Terms::default() };
        let table = Table::new(new_game(rules), None, &actions[..actions.len() - typed.len()], terms);
        let heard = viewer.iter().map(|&player| json!(story(game.as_ref(), actions, player)).to_string()).collect();
        let mut tap = Self { party: Party::of(viewer), table, heard };
        if tap.table.wait() == Wait::Look {
            tap.ask_as(Party::of([PlayerId(0)]), Request::Proceed);
        }
        for (player, text) in typed {
            let revision = tap.table.revision();
            tap.ask_as(Party::of([player]), Request::Typed(text.clone()));
            assert_ne!(tap.table.revision(), revision, "`{text}` is refused");
        }
        tap
    }

    fn hear(&mut self, notices: Vec<Notice>) -> String {
        let notices: Vec<Notice> = notices.into_iter().filter(|it| self.table.is_for(self.party, it)).collect();
        self.heard.push(json!(notices).to_string());
        crate::text(&notices)
    }

    fn ask_as(&mut self, party: Party, request: Request) -> String {
        let notices = self.table.ask(party, &request, Duration::ZERO);
        self.hear(notices)
    }

    fn say(&mut self, line: &str) -> String {
        self.ask_as(self.party, Request::Typed(line.into()))
    }

    fn look(&mut self) {
        let (view, rules) = (self.table.view(self.party), self.table.rules());
        let (layout, position) = (Layout::of(rules), view.board.to_position(rules));
        let drawn = view.scene(rules, &layout, &position, Style::default()).to_text();
        let (state, completions) = (self.table.state(self.party), self.table.completions(self.party)());
        let exported = Format::ALL.map(|format| self.table.export(format));
        let all = [json!(view), json!(view.question_line()), json!(drawn), json!(view.artwork(rules, false))];
        let more = [json!(state), json!(completions), json!(exported), json!(self.table.slide())];
        self.heard.extend(all.iter().chain(&more).map(ToString::to_string));
    }

    /// Tries all that does not change the game.
    fn probe(&mut self, wants_advice: bool, rng: &mut Rng) {
        let rules = Arc::clone(self.table.rules());
        let commands =
            ["moves", "position", "history", "score", "why", "undo", "redo", "back", "first", "help", "review"];
        for line in commands.into_iter().chain(wants_advice.then_some("hint")) {
            self.say(&format!("/{line}"));
            while let Some(errand) = self.table.errand() {
                let notices = self.table.deliver(errand.run(&|| Duration::ZERO), Duration::ZERO);
                self.hear(notices);
            }
        }
        self.look();
        let places: Vec<_> = (rules.board.on_board | rules.board.cards).iter().collect();
        let mut texts: Vec<String> = rules.moves.iter().map(|name| name.name.clone()).collect();
        texts.extend(["pass", "stop", "roll", "1x1", "offer 9"].map(String::from));
        let moves = self.table.state(self.party).moves;
        texts.extend(moves.iter().take(3).map(|first| format!("{first} {}", moves[rng.below(moves.len())])));
        let live = self.table.view(self.party).prompt.map(|prompt| prompt.live).unwrap_or_default();
        for _ in (0..PROBES).filter(|_| !places.is_empty()) {
            let [one, other] = [(); 2].map(|()| places[rng.below(places.len())]);
            let [name, target] = [one, other].map(|place| rules.board.name(place));
            let start = moves.get(rng.below(moves.len().max(1))).and_then(|text| text.split('-').next());
            texts.extend([name.to_owned(), format!("{name}-{target}"), format!("{}-{target}", start.unwrap_or(name))]);
            let spot = Spot::Place(rules.cards.first_copy(one));
            // A card that may be asked for is played by pointing at it, though it is not in sight.
            if !live.contains(&spot) && !moves.iter().any(|text| text.contains(name)) {
                self.ask_as(self.party, Request::Point(spot));
                self.ask_as(self.party, Request::Cancel);
            }
        }
        for text in texts.iter().filter(|text| !["draw", "help"].contains(&text.as_str())) {
            if !self.say(&format!("why {text}")).contains("is legal") {
                self.say(text);
            }
        }
        self.look();
    }
}

/// What a bot does in the viewer's seat.
fn decision(rules: &Arc<Rules>, actions: &[Action], viewer: Viewer) -> Option<String> {
    let seat = |player| if Some(player) == viewer { Seat::Bot(1) } else { Seat::Human };
    let terms = Terms { seats: rules.player_ids().map(seat).collect(), ..Terms::default() };
    let mut table = Table::new(new_game(rules), None, actions, terms);
    table.ask(table.everybody(), &Request::Proceed, Duration::ZERO);
    let finding = table.errand()?.run(&|| Duration::ZERO);
    table.deliver(finding, Duration::ZERO);
    table.to_saved().moves.pop()
}

fn compare(id: &str, rules: &Arc<Rules>, pairs: u64) {
    let (mut game, mut twins) = (new_game(rules), 0);
    for seed in 0.. {
        assert!(seed < 30 * pairs, "only {twins} games of {id} had a twin");
        let mut rng = Rng::new(seed);
        let viewer = (twins % 4 != 3).then(|| PlayerId::new(rng.below(rules.players.len())));
        let is_asked = twins % 4 < 2;
        let Some(line) = Line::random(game.as_mut(), viewer, is_asked, &mut rng) else { continue };
        let Some(twin) = line.twin(game.as_mut(), viewer, &mut rng) else { continue };
        let [one, other] = [&line, &twin].map(|line| {
            let mut tap = Wiretap::after(rules, &line.actions, viewer);
            tap.probe(twins == 0, &mut rng.clone());
            tap.heard.extend(is_asked.then(|| decision(rules, &line.actions, viewer).expect("the bot is to move")));
            tap.heard
        });
        for (one, other) in one.iter().zip(&other) {
            assert_eq!(one, other, "{id}, seed {seed}, {viewer:?}:\n{}\n{}", line.position, twin.position);
        }
        assert_eq!(one.len(), other.len(), "{id}, seed {seed}");
        twins += 1;
        if twins == pairs {
            return;
        }
    }
}

#[test]
fn what_a_seat_cannot_see_makes_no_difference_to_it() {
    let (pairs, only) = (std::env::var("LEAKS").map_or(4, |it| it.parse().unwrap()), std::env::var("ONLY_GAME").ok());
    let (built_in, copies) = (houserules_games::games().map(|file| (file.id, file.id)), asking_with_copies());
    for (id, text) in built_in.chain(OWN_GAMES).chain([("copies", copies.as_str())]) {
        // Sniper shows every pawn and then every hit, so there is nothing that a seat has not seen.
        let text = if id == "sniper" { "game \"No look\" extends sniper\nremove one_look" } else { text };
        let rules = only.as_ref().is_none_or(|only| only == id).then(|| rules(text));
        rules.iter().filter(|rules| rules.has_secrets()).for_each(|rules| compare(id, rules, pairs));
    }
}
