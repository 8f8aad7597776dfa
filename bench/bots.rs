//! The bots' matches among themselves, and their seat in those against other programs. `bench/matches` runs it.
//!
//!     strength random GAMES LEVEL [GAME…]      against random play
//!     strength ladder GAMES LEVEL GAME…        against the level below
//!     strength step GAMES STEP WORK GAME…      with a step against without it, with so many microseconds of work
//!     strength time TURNS LEVEL [GAME…]        the processor time of whole turns, and the time on the clock
//!     strength sorts                           the games for two that offer choices, and whether each has dice or secrets
//!     strength seat                            plays by the lines of its input
//!
//! A game may carry options, like `ludo,players=4`. With none named, all are played. Each gets one line of output: its
//! name and some numbers. The weights in the folder `WEIGHTS`, if that is set, are used before the built-in ones.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;
use houserules_bots::{Lessons, Player, Sight, Sights, Step, bot, random_player, set_shelf, trial_bot};
use houserules_check::Program;
use houserules_engine::{Action, Game, Next, Rng, interpreter};
use houserules_notation::{play_text, read_position, write_position};
use houserules_rules::{PlayerId, Rules};

const MOST_TURNS: u32 = 600;
/// Between bots that make no mistakes on purpose, a game without chance opens with so many random decisions.
const RANDOM_OPENING: usize = 4;
const STEPS: [Step; 11] = {
    use Step::*;
    [Learning, Quiescence, Table, History, Reductions, NullMove, Futility, Exchanges, Checks, Replies, Partner]
};

type Maker<'a> = &'a dyn Fn(&Arc<Rules>) -> Box<dyn Player>;

fn start(name: &str) -> Box<dyn Game> {
    let (id, settings) = name.split_once(',').unwrap_or((name, ""));
    let pairs = settings.split(',').filter_map(|pair| pair.split_once('='));
    let settings: Vec<_> = pairs.map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
    let program = Program::built_in(id).unwrap_or_else(|| panic!("there is no game `{id}`"));
    let rules = Arc::new(program.resolve(&settings).unwrap_or_else(|mistakes| panic!("{name}: {mistakes:?}")));
    let compiled = houserules_fast::compile(&rules).ok().filter(|_| std::env::var_os("INTERPRET").is_none());
    compiled.unwrap_or_else(|| interpreter(rules))
}

/// Gives one seat's share of the win: a win shared by two is a half, and a draw is shared by all.
fn play(game: &mut dyn Game, seat: PlayerId, [ours, theirs]: [Maker; 2], opening: usize, seed: u64) -> f64 {
    let rules = game.rules().clone();
    let mut players: Vec<_> =
        rules.player_ids().map(|player| if player == seat { ours } else { theirs }(&rules)).collect();
    let (mut luck, mut minds) = (Rng::new(seed), Rng::new(!seed));
    let (mut sights, mut played) = (Sights::default(), Vec::new());
    game.restart();
    game.set_single_game(true);
    for made in 0.. {
        let action = match game.next() {
            Next::Choose(player) if rules.has_secrets() => (sights.of(game, &played))
                .and_then(|mut sight| players[player.index()].decide(&mut sight, &mut minds, &|| false)),
            Next::Choose(player) if made >= opening => players[player.index()].choose(game, &mut minds),
            _ => game.random_action(&mut luck),
        };
        let Some(action) = action.filter(|_| game.turns() < MOST_TURNS) else { break };
        game.apply(action);
        played.push(action);
    }
    assert_eq!(game.fault(), None, "{}", rules.title);
    match game.next() {
        Next::Over(outcome) if outcome.winners != 0 => {
            f64::from(outcome.won_by(seat)) / f64::from(outcome.winners.count_ones())
        }
        _ => 1.0 / rules.players.len() as f64,
    }
}

/// Prints the share of each game. The first player takes each seat in turn, with the same luck.
fn contest(name: &str, games: usize, makers: [Maker; 2], opening: usize) {
    let mut game = start(name);
    let (seats, opening) = (game.rules().players.len(), if game.rules().has_chance() { 0 } else { opening });
    let share = |index: usize| {
        play(game.as_mut(), PlayerId::new(index % seats), makers, opening, (index / seats) as u64).to_string()
    };
    println!("{name} {}", (0..games).map(share).collect::<Vec<_>>().join(" "));
}

/// Makes all the decisions of a turn that fall to the player who has the first, or if `throws` all its actions.
fn play_turn(game: &mut dyn Game, player: &mut dyn Player, throws: bool, rng: &mut Rng) -> Vec<Action> {
    let (turn, first, mut played) = (game.turns(), game.next(), Vec::new());
    while game.turns() == turn
        && (throws || game.next() == first)
        && let Some(action) = player.choose(game, rng)
    {
        game.apply(action);
        played.push(action);
    }
    played
}

/// Times a turn after every 30 random actions. Each has a fresh bot, which must first go through all that its seat has seen.
fn time_with_secrets(game: &mut dyn Game, turns: u32, level: u8) -> Vec<(Duration, Duration)> {
    let (mut rng, mut played, mut times) = (Rng::new(1), Vec::new(), Vec::new());
    while times.len() < turns as usize {
        let until = played.len() + 30;
        while played.len() < until || !matches!(game.next(), Next::Choose(_)) {
            let Some(action) = game.random_action(&mut rng) else { break };
            game.apply(action);
            played.push(action);
        }
        while played.len() > 1 && !matches!(game.next(), Next::Choose(_)) && game.undo() {
            played.pop();
        }
        let (mut player, turn, first) = (bot(game.rules(), level), game.turns(), game.next());
        let (started, on_clock) = (ProcessTime::now(), Instant::now());
        while (game.turns(), game.next()) == (turn, first)
            && let Some(mut sight) = Sight::of(game, &played)
            && let Some(action) = player.decide(&mut sight, &mut rng, &|| false)
        {
            game.apply(action);
            played.push(action);
        }
        times.push((started.elapsed(), on_clock.elapsed()));
        if matches!(game.next(), Next::Over(_)) {
            game.restart();
            played.clear();
        }
    }
    times
}

/// Prints the milliseconds of the mean turn and of the longest in processor time, and of the longest on the clock.
/// Between the turns that are timed come a few random ones.
fn time(name: &str, turns: u32, level: u8) {
    let (mut game, mut rng) = (start(name), Rng::new(1));
    let (mut player, mut times) = (bot(game.rules(), level), Vec::new());
    if game.rules().has_secrets() {
        times = time_with_secrets(game.as_mut(), turns, level);
    }
    while times.len() < turns as usize {
        if matches!(game.next(), Next::Over(_)) {
            game.restart();
        }
        let (started, on_clock) = (ProcessTime::now(), Instant::now());
        play_turn(game.as_mut(), player.as_mut(), true, &mut rng);
        times.push((started.elapsed(), on_clock.elapsed()));
        (0..6).for_each(|_| _ = play_turn(game.as_mut(), random_player().as_mut(), true, &mut rng));
    }
    let (used, on_clock): (Vec<Duration>, Vec<Duration>) = times.into_iter().unzip();
    let [longest, on_clock] = [&used, &on_clock].map(|times| times.iter().max().map_or(0, Duration::as_millis));
    println!("{name} {} {longest} {on_clock}", (used.iter().sum::<Duration>() / turns).as_millis());
}

/// Prints nothing unless the game is for two, and some random games offer more than one choice for each.
fn sort(name: &str) {
    let (mut game, mut rng, mut actions) = (start(name), Rng::new(1), Vec::new());
    let rules = game.rules().clone();
    let has_choices = (0..20).any(|_| {
        let mut choices = 0;
        game.restart();
        while choices <= rules.players.len()
            && game.turns() < MOST_TURNS
            && let Some(action) = game.random_action(&mut rng)
        {
            if matches!(game.next(), Next::Choose(_)) {
                game.actions(&mut actions);
                choices += usize::from(actions.len() > 1);
            }
            game.apply(action);
        }
        choices > rules.players.len()
    });
    match (has_choices && rules.players.len() == 2, rules.has_secrets(), rules.has_chance_in_play()) {
        (false, ..) => {}
        (_, true, _) => println!("{name} with secrets"),
        (.., true) => println!("{name} with dice"),
        _ => println!("{name} without chance"),
    }
}

/// As its two places, like `e2>e4` or `>d3`, or else its word.
fn spell(rules: &Rules, action: Action) -> String {
    let Action::Move(made) = action else { return format!("{action:?}").to_lowercase() };
    [made.from(), made.to()].map(|place| place.map_or("", |place| rules.board.name(place))).join(">")
}

/// Answers each line with one: `new GAME LEVEL SEED`, `load POSITION`, `type MOVES` as a person would, `do DECISION`,
/// `legal`, `winning`, `position`, `winners`, and `go`, which gives the seconds of processor time and the decisions of a turn.
fn seat() {
    let (mut game, mut player, mut rng, mut legal) = (start("tic-tac-toe"), random_player(), Rng::new(0), Vec::new());
    for line in std::io::stdin().lines().map_while(Result::ok) {
        let ((command, rest), rules) = (line.split_once(' ').unwrap_or((&line, "")), game.rules().clone());
        let spelt = |actions: &[Action]| actions.iter().map(|&action| spell(&rules, action)).collect::<Vec<_>>();
        let mut answer = Vec::new();
        match (command, &rest.split(' ').collect::<Vec<_>>()[..]) {
            ("new", &[name, level, seed]) => {
                game = start(name);
                (player, rng) = (bot(game.rules(), number(level)), Rng::new(number(seed)));
            }
            ("load", _) => game.load(&read_position(&rules, rest).expect("a position")).expect("a possible position"),
            ("type", _) => _ = play_text(game.as_mut(), rest, None).unwrap_or_else(|error| panic!("{rest}: {error}")),
            ("do" | "legal", _) => {
                game.actions(&mut legal);
                match spelt(&legal).iter().position(|word| word == rest) {
                    Some(index) => game.apply(legal[index]),
                    None => answer = spelt(&legal),
                }
            }
            ("winning", _) => {
                game.actions(&mut legal);
                legal.retain(|&action| {
                    let me = game.mover();
                    game.apply(action);
                    let wins = matches!(game.next(), Next::Over(outcome) if outcome.won_by(me));
                    game.undo() && wins
                });
                answer = spelt(&legal);
            }
            ("position", _) => answer.push(write_position(&rules, &game.position())),
            ("winners", _) => answer.extend(if let Next::Over(outcome) = game.next() {
                Some(outcome.winners.to_string())
            } else {
                None
            }),
            ("go", _) => {
                let started = ProcessTime::now();
                let played = play_turn(game.as_mut(), player.as_mut(), false, &mut rng);
                answer = [vec![started.elapsed().as_secs_f64().to_string()], spelt(&played)].concat();
            }
            _ => panic!("unknown command: {line}"),
        }
        println!("{}", answer.join(" "));
    }
}

fn number<T: std::str::FromStr>(word: &str) -> T {
    word.parse().unwrap_or_else(|_| panic!("`{word}` is not a number"))
}

fn each_game(names: &[&str], measure: impl FnMut(&str)) {
    let all = houserules_games::games().map(|file| file.id).filter(|_| names.is_empty());
    all.chain(names.iter().copied()).for_each(measure);
}

fn main() {
    set_shelf(|source| {
        let file = Path::new(Path::new(&source.name).file_name()?).with_extension("weights");
        Lessons::read(&std::fs::read_to_string(Path::new(&std::env::var_os("WEIGHTS")?).join(file)).ok()?).ok()
    });
    let words: Vec<String> = std::env::args().skip(1).collect();
    match &words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["random", games, level, names @ ..] => each_game(names, |name| {
            contest(name, number(games), [&|rules| bot(rules, number(level)), &|_| random_player()], 0);
        }),
        ["ladder", games, level, names @ ..] => each_game(names, |name| {
            let level: u8 = number(level);
            contest(name, number(games), [&|rules| bot(rules, level), &|rules| bot(rules, level - 1)], 0);
        }),
        ["step", games, step, work, names @ ..] => each_game(names, |name| {
            let step = STEPS.into_iter().find(|known| format!("{known:?}") == *step).expect("the name of a step");
            let new = |rules: &Arc<Rules>, without| {
                trial_bot(rules, 1000 * number::<u64>(work), step == Step::Partner, without)
            };
            contest(name, number(games), [&|rules| new(rules, None), &|rules| new(rules, Some(step))], RANDOM_OPENING);
        }),
        ["time", turns, level, names @ ..] => each_game(names, |name| time(name, number(turns), number(level))),
        ["sorts"] => each_game(&[], sort),
        ["seat"] => seat(),
        _ => panic!("the top of bench/bots.rs says how it is run"),
    }
}
