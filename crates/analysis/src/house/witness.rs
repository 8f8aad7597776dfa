//! Finding a line of play after which a game differs from the game without a house rule.

use std::collections::HashMap;
use std::sync::Arc;

use houserules_engine::{Action, Game, Next, Position, Rng};
use houserules_notation::{read_position, write_actions, write_value};
use houserules_rules::words::{joined, listed};
use houserules_rules::{Node, Num, Rules};

use super::contrast::Sign;
use super::goals::{Compass, Goal, UNIT, goals};
use super::{Contrast, HouseRule, Settings, users};
use crate::compare::{Aspect, Pair, standing};
use crate::hunt::{Hunt, Sweep, Trail};
use crate::route::quoted;
use crate::{Route, describe_state, scores};

/// The positions that each way of searching looks at.
const SWEEP: usize = 3000;
const WANDER: usize = 12_000;
const STEER: usize = 150_000;
const SHORTEN: usize = 20_000;
const FROM_AN_EXAMPLE: usize = 500;
/// So many decisions are weighed at each step of a steered game.
const WEIGHED: usize = 40;
/// A steered game that comes no nearer in so many steps is given up.
const PATIENCE: usize = 60;
const MOST_MOVES_NAMED: usize = 6;

type Line = Vec<[Action; 2]>;

/// A line of play that shows what a house rule does.
pub struct Witness {
    pub settings: Settings,
    /// Leads to the position before `shown_by`, from the start unless only an example of the game showed the way.
    pub route: Route,
    /// The same, with a position in place of most of a long line.
    pub short_route: Route,
    /// The move or throw that makes the difference, unless the games differ without one.
    pub shown_by: Option<String>,
    /// Whether the game with the house rule refuses that move.
    pub is_refused: bool,
    /// What the difference is, in whole sentences.
    pub text: String,
    pub boards: Vec<Board>,
}

impl Witness {
    /// The command that shows it.
    pub fn command(&self, rules: &Rules) -> String {
        let (mut route, settings) = (self.short_route.clone(), &self.settings);
        match &self.shown_by {
            Some(text) if self.is_refused => format!("{} {}", route.command("why", rules, settings), quoted(text)),
            last => {
                let moves: Vec<_> =
                    [&route.after].into_iter().chain(last).filter(|text| !text.is_empty()).cloned().collect();
                route.after = moves.join("; ");
                route.command("moves", rules, settings)
            }
        }
    }
}

pub struct Board {
    pub caption: String,
    pub rules: Arc<Rules>,
    pub position: Position,
}

/// `thrift` divides the effort. `games` are the game with the rule and the game without it, and `examples` the positions that their files give.
pub(super) fn find(
    rule: &HouseRule,
    games: [&Arc<Rules>; 2],
    examples: &[String],
    settings: &Settings,
    thrift: usize,
) -> Option<Witness> {
    let mut contrast = Contrast::new(games);
    // What a rule does to play tells more than what it does to a counter.
    contrast.heeds_counters = false;
    let mut position = None;
    let line = from_the_start(&mut contrast, rule, games, thrift).or_else(|| {
        contrast.heeds_counters = true;
        shortest(&mut contrast, SWEEP / thrift, WANDER / 4 / thrift)
    });
    let line = line.or_else(|| {
        examples.iter().find_map(|text| {
            let [one, other] = games.map(|rules| read_position(rules, text).ok());
            let start = [one?, other?];
            contrast.pair.load(&start).then_some(())?;
            (contrast.start, position) = (Some(start), Some(text.clone()));
            shortest(&mut contrast, FROM_AN_EXAMPLE, FROM_AN_EXAMPLE)
        })
    })?;
    describe(&mut contrast, &line, position, settings)
}

fn shortest(contrast: &mut Contrast, sweep: usize, wander: usize) -> Option<Line> {
    let mut hunt = Hunt::new(contrast, 0);
    match hunt.sweep(sweep) {
        Sweep::Found(line) => Some(line),
        Sweep::Nowhere => None,
        Sweep::Unsure => hunt.wander(wander).map(|line| hunt.shorten(line, wander * 2)),
    }
}

fn from_the_start(contrast: &mut Contrast, rule: &HouseRule, games: [&Arc<Rules>; 2], thrift: usize) -> Option<Line> {
    shortest(contrast, SWEEP, WANDER / thrift).or_else(|| {
        let compasses = games.map(|rules| Compass::new(rules));
        let mut aims = Vec::new();
        for (side, rules) in games.into_iter().enumerate() {
            let entries = rule.entry_in(rules).map(|id| users(rules, id)).unwrap_or_default();
            aims.extend(entries.into_iter().flat_map(|id| goals(rules, id)).map(|goal| (side, goal)));
        }
        aims.truncate(8);
        let mut helm = Helm { contrast, rng: Rng::new(0), effort: 0 };
        let line = aims.iter().find_map(|(side, goal)| {
            helm.effort = STEER / thrift / aims.len();
            helm.steer(*side, &compasses[*side], goal)
        })?;
        Some(Hunt::new(contrast, 0).shorten(line, SHORTEN / thrift))
    })
}

/// Plays for all the players, and for the dice, toward a goal.
struct Helm<'c> {
    contrast: &'c mut Contrast,
    rng: Rng,
    effort: usize,
}

impl Helm<'_> {
    /// Each game sets out from some point of the one that has come nearest so far.
    fn steer(&mut self, side: usize, compass: &Compass, goal: &Goal) -> Option<Line> {
        let (mut best, mut steps, mut choices) = ((u32::MAX, Line::new()), Vec::new(), Vec::new());
        let wants_repetition = Node::Cond(&goal.cond).contains(&mut |node| matches!(node, Node::Num(Num::Repetitions)));
        let counts_choices =
            Node::Cond(&goal.cond).contains(&mut |node| matches!(node, Node::Cond(houserules_rules::Cond::Can(_))));
        let mut charged = self.contrast.heavy_work();
        while self.effort > 0 {
            let kept =
                best.1.len().saturating_sub([0, 2, 4, 8, 16, 60, usize::MAX][self.rng.below(7)].saturating_add(1));
            let (mut line, mut seen) = (best.1[..kept].to_vec(), HashMap::<u64, u32>::new());
            self.contrast.restart();
            line.iter().for_each(|&step| self.contrast.apply(step));
            self.effort = self.effort.saturating_sub(1 + kept / 4);
            let (mut nearest, mut idle_steps) = (u32::MAX, 0);
            while idle_steps < PATIENCE && self.effort > 0 {
                if self.contrast.look(&mut steps) {
                    return Some(line);
                }
                let heavy_work = self.contrast.heavy_work().saturating_sub(charged);
                charged += heavy_work;
                self.effort = self.effort.saturating_sub(steps.len() / 32 + heavy_work);
                *seen.entry(self.contrast.pair.games[side].hash()).or_default() += 1;
                let mut chosen = None::<(u32, u32, [Action; 2])>;
                let is_shuffling = steps.first().is_some_and(|&step| self.contrast.is_shuffle(step));
                for _ in 0..steps.len().min(if is_shuffling { 1 } else { WEIGHED }) {
                    let step = steps.swap_remove(self.rng.below(steps.len()));
                    self.contrast.apply(step);
                    let [one, other] = self
                        .contrast
                        .pair
                        .games
                        .each_ref()
                        .map(|game| matches!(game.next(), Next::Over(_) | Next::Broken));
                    // Once the goal is met, the step that sets the rule off may well lead away from it.
                    if (one || other || nearest == 0) && self.contrast.look(&mut Vec::new()) {
                        return Some([line, vec![step]].concat());
                    }
                    let game = self.contrast.pair.games[side].as_mut();
                    if counts_choices {
                        game.actions(&mut choices);
                    }
                    let visits = seen.get(&game.hash()).copied().unwrap_or(0);
                    let distance = compass.distance(goal, game, choices.len(), visits + 1);
                    let cost =
                        if one || other { u32::MAX } else { distance + if wants_repetition { 0 } else { 2 * visits } };
                    chosen = chosen.filter(|&(lowest, ..)| lowest <= cost).or(Some((cost, distance, step)));
                    self.contrast.undo();
                    self.effort = self.effort.saturating_sub(1);
                }
                let Some((_, distance, step)) = chosen else { break };
                self.contrast.apply(step);
                line.push(step);
                if is_shuffling {
                    continue;
                }
                // After a setback, it is soon better to go back and try again.
                let is_setback = distance >= nearest.saturating_add(UNIT) && !counts_choices;
                idle_steps =
                    if distance < nearest { 0 } else { idle_steps + if is_setback { PATIENCE / 6 } else { 1 } };
                nearest = nearest.min(distance);
                if distance < best.0 {
                    best = (distance, line.clone());
                }
            }
        }
        None
    }
}

fn describe(contrast: &mut Contrast, line: &Line, position: Option<String>, settings: &Settings) -> Option<Witness> {
    let follow = |contrast: &mut Contrast, line: &[[Action; 2]]| {
        contrast.restart();
        line.iter().for_each(|&step| contrast.apply(step));
    };
    let board = |caption: &str, game: &dyn Game| Board {
        caption: caption.into(),
        rules: game.rules().clone(),
        position: game.position(),
    };
    follow(contrast, line);
    let sign = contrast.sign(&mut Vec::new())?;
    let shuffled = line.iter().rev().take_while(|&&step| contrast.is_shuffle(step)).count();
    let (mut boards, mut shown_by, mut is_refused, mut lead) = (Vec::new(), None, false, &line[..]);
    let text = if sign == Sign::Play(Aspect::Moves) {
        let only = contrast.pair.only(Aspect::Moves);
        let side = usize::from(only[0].is_empty());
        boards.push(board("before", contrast.pair.games[0].as_ref()));
        let mut game = contrast.pair.games[side].fork();
        (shown_by, is_refused) = (only[side].first().cloned(), side == 1);
        if let Some(text) =
            shown_by.as_ref().filter(|text| houserules_notation::play_text(game.as_mut(), text, None).is_ok())
        {
            boards.push(board(&format!("after {text}, {}", ["with it", "without it"][side]), game.as_ref()));
        }
        moves_apart(contrast.pair.games[0].as_ref(), &only)
    } else {
        let text = apart(&contrast.pair, sign);
        boards.extend(
            contrast
                .pair
                .games
                .iter()
                .zip(["with it", "without it"])
                .map(|(game, caption)| board(caption, game.as_ref())),
        );
        // The choice to throw and the throw are written as one.
        let is_choice = |step: &[Action; 2]| matches!(step[0], Action::Roll | Action::Keep(_));
        let taken = if matches!(line[..], [.., choice, [Action::Throw(_), _]] if is_choice(&choice)) {
            2
        } else {
            shuffled.max(1)
        };
        if let Some(length) = line.len().checked_sub(taken) {
            lead = &line[..length];
            follow(contrast, lead);
            let game = contrast.pair.games[0].as_mut();
            let last: Vec<_> = line[length..].iter().map(|step| step[0]).collect();
            shown_by = Some(write_actions(game, &last));
            boards.splice(..0, (shuffled == 0).then(|| board("before", game)));
        }
        text
    };
    let text = match shown_by.as_ref().filter(|_| sign != Sign::Play(Aspect::Moves)) {
        Some(_) if shuffled > 0 => format!("After the shuffle: {text}"),
        Some(last) => format!("After `{last}`: {text}"),
        None => text[..1].to_uppercase() + &text[1..],
    };
    let actions: Vec<_> = lead.iter().map(|step| step[0]).collect();
    contrast.restart();
    let route = Route { after: write_actions(contrast.pair.games[0].as_mut(), &actions), position };
    let short_route =
        if route.position.is_some() { route.clone() } else { shortened(contrast, &actions, shown_by.as_deref(), sign) };
    Some(Witness { settings: settings.clone(), route, short_route, shown_by, is_refused, text, boards })
}

/// The last turns of a line from a position, if the games still part in the same way after them.
fn shortened(contrast: &mut Contrast, actions: &[Action], last: Option<&str>, sign: Sign) -> Route {
    let last = last.filter(|_| sign != Sign::Play(Aspect::Moves)).unwrap_or_default();
    Route::short(contrast.pair.games[0].fork().as_mut(), actions, |route| {
        let whole = Route { after: format!("{}; {last}", route.after), ..route.clone() };
        contrast.pair.games.iter_mut().all(|game| whole.follow(game.as_mut()))
            && contrast.sign(&mut Vec::new()) == Some(sign)
    })
}

fn moves_apart(game: &dyn Game, only: &[Vec<String>; 2]) -> String {
    let named = |moves: &[String], word| {
        let mut shown: Vec<_> = moves.iter().take(MOST_MOVES_NAMED).map(|text| format!("`{text}`")).collect();
        shown.extend((moves.len() > MOST_MOVES_NAMED).then(|| format!("{} more", moves.len() - MOST_MOVES_NAMED)));
        joined(&shown, word)
    };
    let (Next::Choose(player) | Next::Throw(player, _) | Next::Draw(player)) = game.next() else {
        return "the legal moves differ.".into();
    };
    let player = &game.rules().players[player.index()].name;
    match only {
        [new, old] if old.is_empty() => format!("with it, {player} may also play {}.", named(new, "or")),
        [new, old] if new.is_empty() => format!("with it, {player} may no longer play {}.", named(old, "or")),
        [new, old] => format!("with it, {player} may play {}, and no longer {}.", named(new, "or"), named(old, "or")),
    }
}

/// A sentence that starts in lower case.
fn apart(pair: &Pair, sign: Sign) -> String {
    let games = &pair.games;
    let both = |tell: &dyn Fn(usize, &dyn Game) -> String| {
        format!("with it, {}; without it, {}.", tell(0, games[0].as_ref()), tell(1, games[1].as_ref()))
    };
    let numbers =
        |numbers: &mut dyn Iterator<Item = i32>| listed(&numbers.map(|number| number.to_string()).collect::<Vec<_>>());
    match sign {
        Sign::Play(Aspect::Table)
            if games[0].dice() != games[1].dice() && games[0].position().pieces == games[1].position().pieces =>
        {
            both(&|_, game| match game.dice() {
                dice if dice.is_empty() => "no dice are in play".into(),
                dice => format!("the dice are {}", numbers(&mut dice.into_iter().map(i32::from))),
            })
        }
        Sign::Play(Aspect::Table) => {
            both(&|side, game| standing(game, games[1 - side].as_ref()).unwrap_or("the board is as shown".into()))
        }
        Sign::Play(Aspect::State | Aspect::Moves) => both(&|_, game| match game.next() {
            Next::Throw(_, dice @ 2..) => format!("{} {dice} dice", describe_state(game)),
            Next::Choose(_) if game.turn_begun() => format!("the turn goes on, and {}", describe_state(game)),
            _ => describe_state(game),
        }),
        Sign::Play(Aspect::Scores) => {
            both(&|_, game| format!("the scores are {}", numbers(&mut scores(game).unwrap_or_default().into_iter())))
        }
        Sign::Play(Aspect::Odds) => both(&|_, game| {
            format!("a die has the faces {}", numbers(&mut game.rules().faces.iter().map(|&face| face.into())))
        }),
        Sign::Counter(slots) => both(&|side, game| {
            let counter = game.rules().counter_of(slots[side]);
            format!("`{}` is {}", counter.name, write_value(game.rules(), counter.unit, game.counter(slots[side])))
        }),
        Sign::Play(Aspect::Sight) => {
            let told = ["with it", "without it"].into_iter().zip(&pair.sights);
            let told: Vec<_> = told.filter_map(|(game, sight)| Some(format!("{game}, {}", sight.as_ref()?))).collect();
            told.join("; ") + "."
        }
    }
}
