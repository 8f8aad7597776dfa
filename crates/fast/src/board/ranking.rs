//! `most` and `fewest` rules that count pieces, in a turn of one move. All moves that take and change nothing score
//! alike, so only one of them has to be tried.

use houserules_engine::Action;
use houserules_engine::machine::{Code, MoveStep, Op, State, Unobserved};
use houserules_engine::plan::Plan;
use houserules_rules::{Cond, Form, LimitKind, Node, Num, PlayerId, Selection, Set, Stmt, Which};

use super::geometry::Word;

pub(super) struct Ranking {
    /// For each pattern, whether its rules leave the number of each piece as it is.
    keeps_counts: Vec<bool>,
}

impl Ranking {
    /// `None` unless the player has such rules, and no other that looks ahead.
    pub fn new<B: Word>(code: &Code<B>, player: PlayerId) -> Option<Self> {
        let (rules, entrances) = (&*code.rules, code.entrances[player.index()]);
        let turn = &code.ops[entrances.judge as usize + 1..entrances.turn_end as usize];
        let is_one_move = matches!(turn, [Op::Move(MoveStep { way_out: None, random: false, .. })]);
        let whole_board = Set::fixed(rules.board.on_board);
        let mut asks_more = |node| match node {
            Node::Num(Num::CountPieces(pieces)) => !matches!(&**pieces,
                Selection { owners: Which::Among(_), kinds: Which::Among(_), places } if *places == whole_board),
            Node::Num(Num::Const(_) | Num::Arithmetic(..) | Num::Total(..)) | Node::Set(Set::Const(_)) => false,
            _ => true,
        };
        let only_count = rules.sides[player.index()].limits.iter().all(|limit| match &limit.kind {
            LimitKind::Most { value, among } => {
                *among == Cond::Const(true) && !Node::Num(value).contains(&mut asks_more)
            }
            LimitKind::ForbidTurn(_) => false,
            LimitKind::Forbid(_) | LimitKind::Prefer { .. } => true,
        });
        let fits = is_one_move && only_count && rules.board.areas.is_empty() && !code.goals[player.index()].is_empty();
        fits.then(|| Self { keeps_counts: code.plans.iter().map(keeps_counts).collect() })
    }

    /// Keeps the moves with the best score.
    pub fn keep_best<B: Word>(&self, code: &Code<B>, state: &mut State<B>, player: PlayerId, list: &mut Vec<Action>) {
        let (mut quiet, mut best, mut kept) = (None, None, 0);
        for index in 0..list.len() {
            let action = list[index];
            let is_quiet = action.as_move().is_some_and(|made| {
                made.victim().is_none()
                    && made.becomes().is_none()
                    && self.keeps_counts[usize::from(code.pattern_of(player, &made).index)]
            });
            let mut look = || code.outlook(state, player, action, Unobserved);
            let score = if is_quiet { *quiet.get_or_insert_with(look) } else { look() };
            if score > best {
                (best, kept) = (score, 0);
            }
            if score == best {
                list[kept] = action;
                kept += 1;
            }
        }
        list.truncate(kept);
    }
}

fn keeps_counts(plan: &Plan) -> bool {
    let mut stirs = |node| {
        matches!(node, Node::Stmt(stmt) if !matches!(stmt,
            Stmt::Rule(..) | Stmt::If(..) | Stmt::Let(..) | Stmt::SetCounter(..) | Stmt::SetMark(..)))
    };
    matches!(plan.rule.form, Form::Go { .. })
        && !plan.before.iter().chain(&plan.after).any(|stmt| Node::Stmt(stmt).contains(&mut stirs))
}
