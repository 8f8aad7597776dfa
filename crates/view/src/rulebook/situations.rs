//! Positions that show how the game starts and what each move does. The engine finds them, so they cannot be wrong.

use std::cmp::Reverse;
use std::sync::Arc;

use houserules_engine::{Action, Game, Move, Next, Piece, Position, Rng, interpreter};
use houserules_rules::{
    Cond, Exit, ExitWord, Form, KindId, LimitKind, MoveId, Offer, PlaceId, PlayerId, Rules, Set, StepId, Stmt, Which,
};

/// The actions of random games in which moves are looked for.
const EFFORT: usize = 12_000;
/// So many of the places nearest the middle are tried for a piece alone, and with enemies.
const LONE_PLACES: usize = 128;
const PLACES_WITH_ENEMIES: usize = 6;
const MOST_ENEMIES: usize = 4;

pub(super) struct Situation {
    pub position: Position,
    pub moves: Vec<Move>,
    pub dice: Vec<u8>,
    /// Where the player's other pieces go from and to, if the only move takes them along.
    pub escorts: Vec<(PlaceId, PlaceId)>,
}

impl Situation {
    pub fn of(position: Position, moves: Vec<Move>) -> Self {
        Self { position, moves, dice: Vec::new(), escorts: Vec::new() }
    }
}

/// The position once the pieces are set out. Where chance does that, it is one of many.
pub(super) fn start(rules: &Arc<Rules>) -> Position {
    let (mut game, mut rng) = (interpreter(rules.clone()), Rng::new(0));
    while game.in_opening()
        && matches!(game.next(), Next::Draw(_))
        && let Some(action) = game.random_action(&mut rng)
    {
        game.apply(action);
    }
    Position { progress: None, ..with_cards_hidden(game.as_mut()) }
}

/// The cards are as the player to decide sees them. Pieces all show, since a diagram is there to explain them.
fn with_cards_hidden(game: &mut dyn Game) -> Position {
    let player = if let Next::Choose(player) = game.next() { player } else { game.mover() };
    match game.rules().cards.is_empty() {
        true => game.position(),
        false => Position { piles: game.view(player).piles, mover: player, ..game.position() },
    }
}

/// For each move rule that touches a place and can be brought about.
pub(super) fn of_moves(rules: &Arc<Rules>) -> Vec<Option<Situation>> {
    let mut probe = interpreter(Arc::new(moves_only(rules)));
    let mut found: Vec<_> = (0..rules.moves.len()).map(|rule| staged(probe.as_mut(), MoveId::new(rule))).collect();
    let touches_place = |rule: usize| {
        !rules.cards.is_shuffle(MoveId::new(rule))
            && rules.sides.iter().any(|side| side.moves[rule].form != Form::Plain)
    };
    let mut missing: Vec<_> = (0..found.len()).filter(|&rule| found[rule].is_none() && touches_place(rule)).collect();
    let (mut game, mut rng, mut actions) = (interpreter(rules.clone()), Rng::new(0), Vec::new());
    for _ in 0..EFFORT {
        if missing.is_empty() {
            break;
        }
        game.actions(&mut actions);
        missing.retain(|&rule| {
            let mut moves = moves_by(&actions, MoveId::new(rule));
            let from = moves.first().map(|first| first.from);
            moves.retain(|made| Some(made.from) == from);
            let played = from.map(|_| Situation {
                dice: game.dice(),
                escorts: escorts(game.as_mut(), &moves),
                ..Situation::of(with_cards_hidden(game.as_mut()), moves)
            });
            found[rule] = played.map(|played| uncluttered(probe.as_mut(), played));
            found[rule].is_none()
        });
        match game.random_action(&mut rng).filter(|_| game.turns() < 300) {
            Some(action) => game.apply(action),
            None => game.restart(),
        }
    }
    found
}

fn escorts(game: &mut dyn Game, moves: &[Move]) -> Vec<(PlaceId, PlaceId)> {
    let &[made] = moves else { return Vec::new() };
    let (before, board) = (game.position(), game.rules().board.on_board);
    game.apply(Action::Move(made));
    let after = game.position();
    game.undo();
    let changed = || {
        board.iter().filter(|&place| ![made.from, made.to].contains(&place) && before.top(place) != after.top(place))
    };
    let journey = |from: PlaceId| {
        let piece = before.top(from).filter(|piece| piece.owner == before.mover)?;
        Some((from, changed().find(|&to| after.top(to).is_some_and(|there| there.owner == piece.owner))?))
    };
    changed().filter(|&from| after.top(from).is_none()).filter_map(journey).collect()
}

fn moves_by(actions: &[Action], rule: MoveId) -> Vec<Move> {
    let mut moves: Vec<_> = actions.iter().filter_map(Action::as_move).filter(|made| made.rule == rule).collect();
    moves.sort_unstable();
    moves.dedup_by_key(|made| (made.from, made.to, made.victim));
    moves
}

fn moves_in(probe: &mut dyn Game, position: &Position, rule: MoveId) -> Vec<Move> {
    let mut actions = Vec::new();
    if probe.load(position).is_ok() {
        probe.actions(&mut actions);
    }
    moves_by(&actions, rule)
}

/// Without the pieces on the board that make no difference to its moves.
fn uncluttered(probe: &mut dyn Game, mut situation: Situation) -> Situation {
    let (first, board) = (situation.moves[0], probe.rules().board.on_board);
    let mut bare = Position { progress: None, ..situation.position.clone() };
    let mut is_same = |position: &Position| {
        moves_in(probe, position, first.rule).iter().filter(|made| made.from == first.from).eq(&situation.moves)
    };
    if board.contains(first.from) && bare.piles.is_empty() && is_same(&bare) {
        // Twice, since a piece may be needed only as a shield against one that goes later.
        for place in board.iter().chain(board.iter()) {
            let pieces = std::mem::take(&mut bare.pieces[place.index()]);
            if !pieces.is_empty() && !is_same(&bare) {
                bare.pieces[place.index()] = pieces;
            }
        }
        situation.position = bare;
    }
    situation
}

/// A game in which any move that is not forbidden may be made, and nothing ends.
fn moves_only(rules: &Rules) -> Rules {
    let mut probe = Rules { opening: Vec::new(), ..rules.clone() };
    for (player, side) in rules.player_ids().zip(&mut probe.sides) {
        let moves = (0..side.moves.len()).filter(|&rule| matches!(side.moves[rule].form, Form::Go { .. }));
        let offer = Offer { player, moves: moves.map(MoveId::new).collect(), from: None, condition: Cond::Const(true) };
        let exit = Some(Exit { word: ExitWord::Pass, optional: true });
        side.turn = vec![Stmt::Move { step: StepId::new(player.index()), offer, random: false, exit }];
        side.limits.retain(|limit| matches!(limit.kind, LimitKind::Forbid(_)));
        side.endings.clear();
        side.after_turn.clear();
        side.after_round.clear();
    }
    probe
}

/// One piece on an open board, with enemies only if it needs them.
fn staged(probe: &mut dyn Game, rule: MoveId) -> Option<Situation> {
    let rules = probe.rules().clone();
    let mut places: Vec<PlaceId> = rules.board.on_board.iter().collect();
    let spots: Vec<_> = places.iter().map(|&place| rules.board.coordinates(place)).collect::<Option<_>>()?;
    let (width, height) = spots.iter().fold((0, 0), |(x, y), &(file, rank)| (file.max(x), rank.max(y)));
    places.sort_by_key(|&place| {
        rules
            .board
            .coordinates(place)
            .map(|(file, rank)| (2 * file).abs_diff(width).pow(2) + (2 * rank).abs_diff(height).pow(2))
    });
    let mut moves_in = |position: &Position| moves_in(probe, position, rule);
    movers(&rules, rule).into_iter().find_map(|(piece, starts)| {
        let alone = |&place: &PlaceId| {
            let mut position = Position { mover: piece.owner, ..Position::empty(&rules) };
            position.pieces[place.index()] = vec![piece];
            position
        };
        let starts: Vec<_> =
            places.iter().copied().filter(|&place| starts.is_none_or(|starts| starts.contains(place))).collect();
        let situation =
            |position: Position, moves: Vec<Move>| (!moves.is_empty()).then_some(Situation::of(position, moves));
        let lone = starts.iter().take(LONE_PLACES).map(alone).filter_map(|position| {
            let moves = moves_in(&position);
            situation(position, moves)
        });
        let best = lone.min_by_key(|lone| Reverse(lone.moves.len()));
        best.or_else(|| {
            let enemy = enemy_of(&rules, piece)?;
            starts.iter().take(PLACES_WITH_ENEMIES).find_map(|start| {
                let (mut position, mut moves) = (alone(start), Vec::new());
                let mut enemies = 0;
                // A move that captures from afar is shown best so.
                for place in places.iter().skip(places.len() / 5).chain(&places) {
                    if enemies < MOST_ENEMIES && position.pieces[place.index()].is_empty() {
                        position.pieces[place.index()].push(enemy);
                        match moves_in(&position) {
                            more if more.len() > moves.len() => (moves, enemies) = (more, enemies + 1),
                            _ => position.pieces[place.index()].clear(),
                        }
                    }
                }
                situation(position, moves)
            })
        })
    })
}

/// The pieces that may make a move, with the places that they must stand on. Those of the setup come first.
fn movers(rules: &Rules, rule: MoveId) -> Vec<(Piece, Option<houserules_rules::Places>)> {
    let of_player = |owner: PlayerId| match &rules.sides[owner.index()].moves[rule.index()].form {
        Form::Go { pieces, .. } => {
            let Which::Among(kinds @ 1..) = pieces.kinds else { return None };
            let starts = if let Set::Const(places) = &pieces.places { Some(**places) } else { None };
            Some((Piece { owner, kind: KindId::new(kinds.trailing_zeros() as usize) }, starts))
        }
        _ => None,
    };
    let mut movers: Vec<_> = rules.player_ids().filter_map(of_player).collect();
    movers.sort_by_key(|(piece, _)| !rules.setup.iter().any(|&(_, owner, kind)| Piece { owner, kind } == *piece));
    movers
}

/// The commonest piece of another player.
fn enemy_of(rules: &Rules, piece: Piece) -> Option<Piece> {
    let others =
        || rules.setup.iter().filter(|set_out| set_out.1 != piece.owner).map(|&(_, owner, kind)| Piece { owner, kind });
    let commonest = others().min_by_key(|&one| Reverse(others().filter(|&other| other == one).take(20).count()));
    commonest.or_else(|| Some(Piece { owner: rules.player_ids().find(|&other| other != piece.owner)?, ..piece }))
}
