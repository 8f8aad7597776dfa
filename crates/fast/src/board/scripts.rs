//! Moves with few paths and intricate conditions, such as castling: each path is worked out beforehand as a few tests.

use houserules_engine::bits::Bits;
use houserules_engine::machine::layout::{Layout, NOWHERE, OCCUPIED, Register};
use houserules_engine::machine::lower::SetCode;
use houserules_engine::machine::tables::{Path, Table, bounds, is_static, needed_mark, paths, starts};
use houserules_engine::machine::{Code, State};
use houserules_engine::plan::{Capture, Plan, Reads, conjuncts};
use houserules_engine::{Move, Piece};
use houserules_rules::{Cond, Form, Node, PlaceId, Set, Stmt, Test};

use super::Side;
use super::calm::Hooks;
use super::danger::Survey;
use super::guard::Guard;
use super::sets::{Factors, factorise};

/// One plan's moves.
pub(super) struct Scripted<B> {
    /// An index into the moves of the offer.
    pub offered: u16,
    pub register: Register,
    /// There is no move while this register is empty.
    pub needed: Register,
    pub scripts: Table<Vec<Script<B>>>,
    /// A mark that every move ends on, with the places from which each place is reached.
    pub marked: Option<(Register, Table<B>)>,
    /// Whether the tests are all that a move needs, beside the guard.
    pub is_complete: bool,
    /// Registers that hold all the pieces that the guard watches, if the position after a move can be foreseen for it.
    watched: Option<[Register; 2]>,
    pub is_royal: bool,
}

pub(super) struct Script<B> {
    pub made: Move,
    /// Whether a `becomes` rule may apply, which is for the machine.
    pub promotes: bool,
    /// Where it starts, ends and captures.
    touched: [B; 3],
    /// These must be empty.
    clear: B,
    /// Sets within some places, each with whether it must hold any.
    needs: Vec<(Factors<B>, B, bool)>,
    /// None of these may be attacked.
    pub safe: B,
    /// A marked piece within some places goes to another.
    sends: Option<(Factors<B>, B, Register, B)>,
}

impl<B: Bits> Script<B> {
    /// The places on which an attack may bear on the move.
    pub fn concerns(&self) -> B {
        let sent = self.sends.map_or(B::NONE, |(_, places, ..)| places);
        self.touched.iter().fold(self.safe | sent, |all, &place| all | place)
    }

    /// Where it sends another piece.
    pub fn destination(&self) -> B {
        self.sends.map_or(B::NONE, |(.., destination)| destination)
    }

    /// The places whose contents bear on whether it fits.
    pub fn tested(&self) -> B {
        self.needs.iter().fold(self.clear, |all, &(_, places, _)| all | places)
    }

    /// Whether one of these pieces stands in its way.
    #[inline(always)]
    pub fn is_blocked(&self, state: &State<B>, pieces: B) -> bool {
        let is_in_the_way =
            |(factors, places, any): &(Factors<B>, B, bool)| !any && factors.within(state, *places & pieces).any();
        (self.clear & pieces).any() || self.needs.iter().any(is_in_the_way)
    }

    #[inline(always)]
    pub fn fits(&self, state: &State<B>, occupied: B) -> bool {
        !(self.clear & occupied).any()
            && self.needs.iter().all(|(factors, places, any)| factors.within(state, *places).any() == *any)
    }
}

impl<B: Bits> Scripted<B> {
    /// The pieces that may have a move.
    #[inline(always)]
    pub fn movers(&self, state: &State<B>) -> B {
        let sources = |(mark, sources): &(Register, Table<B>)| {
            state.low_set(*mark).places().fold(B::NONE, |all, place| all | *sources.at(place))
        };
        state.low_set(self.register) & self.marked.as_ref().map_or(B::ALL, sources)
    }

    /// Whether a move whose script fits is legal. `None` if only the machine can tell.
    #[inline(never)]
    pub fn is_legal(
        &self,
        code: &Code<B>,
        side: &Side<B>,
        state: &State<B>,
        script: &Script<B>,
        (royal, survey): (PlaceId, &Survey<B>),
    ) -> Option<bool> {
        let is_attacked = match (script.safe & !survey.known).any() {
            true => side.attacked(code, state, script.safe)?,
            false => !survey.is_calm(script.safe),
        };
        if is_attacked {
            return Some(false);
        }
        (self.is_complete && !script.promotes).then_some(())?;
        let occupied = state.low_set(OCCUPIED) & code.layout.on_board;
        side.guard.as_ref().map_or(Some(true), |guard| self.is_safe(state, script, guard, royal, *survey, occupied))
    }

    /// Whether the guard lets a move be made.
    #[inline(always)]
    fn is_safe(
        &self,
        state: &State<B>,
        script: &Script<B>,
        guard: &Guard<B>,
        royal: PlaceId,
        survey: Survey<B>,
        occupied: B,
    ) -> Option<bool> {
        let [first, second] = self.watched?;
        let (watched, [from, to, gone]) = (state.low_set(first) | state.low_set(second), script.touched);
        let mut after = occupied & !(from | gone) | to;
        if (gone & watched).any() {
            return None;
        }
        if let Some((factors, places, mark, destination)) = &script.sends {
            let sent = factors.within(state, *places);
            let is_own = (sent & state.low_set(Layout::<B>::owner(guard.player))) == sent;
            let is_clear = !(state.low_set(*mark) & (from | to | gone) | sent & watched | after & *destination).any();
            if !is_own || !is_clear || sent.count() != 1 {
                return None;
            }
            after ^= sent | *destination;
        }
        // Leaving a place that is not attacked opens no line.
        if royal == Move::NO_PLACE || self.is_royal && survey.is_calm(to | occupied & !after) {
            return Some(true);
        }
        guard.threats.attack(state, if self.is_royal { script.made.to } else { royal }, after, gone).map(|it| !it)
    }
}

/// A set as factors within a part that depends on the path.
struct Prepared<B>(Factors<B>, SetCode<B>);

/// Some pieces, the mark that they bear, and where they go.
type Send<B> = (Prepared<B>, Register, SetCode<B>);

fn prepare<B: Bits>(code: &Code<B>, set: &Set) -> Option<Prepared<B>> {
    factorise(code, set).map(|(factors, fixed)| Prepared(factors, code.lowering().set(&fixed)))
}

/// Takes a move's own `marked pieces goes to place` out of its rules, if the rest of them is then calm.
fn take_send<B: Bits>(code: &Code<B>, mut hooks: Hooks) -> Option<Option<Send<B>>> {
    let send = match hooks.after.first() {
        Some(Stmt::Rule(_, body)) if hooks.calm_unless(code).is_none() => match &body[..] {
            [Stmt::Send(pieces, to)] if is_static(Node::Set(to)) => {
                let pieces = prepare(code, &Set::Pieces(Box::new(pieces.clone())))?;
                let is_mark = |&(register, _): &(Register, B)| {
                    (code.layout.mark(Default::default())..NOWHERE).contains(&register)
                };
                let [(mark, flip)] = pieces.0.0.into_iter().filter(is_mark).collect::<Vec<_>>()[..] else {
                    return None;
                };
                let mut writes_mark =
                    |node| matches!(node, Node::Stmt(Stmt::SetMark(slot, _)) if code.layout.mark(*slot) == mark);
                let is_stale = hooks
                    .before
                    .iter()
                    .chain(&hooks.on_capture)
                    .any(|stmt| Node::Stmt(stmt).contains(&mut writes_mark));
                Some((!flip.any() && !is_stale).then(|| (pieces, mark, code.lowering().set(to)))?)
            }
            _ => None,
        },
        _ => None,
    };
    hooks.after.drain(..usize::from(send.is_some()));
    // What would make the rest stir pieces is not among the guard's exceptions.
    hooks.calm_unless(code).filter(Vec::is_empty).map(|_| send)
}

impl<B: Bits> Scripted<B> {
    /// `offer` is the condition of the offer.
    pub fn new(code: &Code<B>, guard: Option<&Guard<B>>, index: usize, offered: u16, offer: &Cond) -> Option<Self> {
        let (plan, board) = (&code.plans[index], code.layout.on_board);
        let Form::Go { legs, landings, .. } = &plan.rule.form else { return None };
        let from = starts::<B>(plan).filter(|from| !(*from & !board).any() && !legs.is_empty())?;
        let mut ways = legs.iter().flat_map(|leg| &leg.ways).map(|way| &code.layout.ways[way.index()]);
        let lands_on_pieces =
            code.layout.pieces(!0, !0).any(|it| bounds(code, landings, Some((it.owner, Some(it.kind)))).1.any());
        if lands_on_pieces || ways.any(|way| (way.step(board) & !board).any()) {
            return None;
        }
        let mut writer = Writer::new(code, guard, plan, offer, landings);
        let send = take_send(code, Hooks::of(plan, plan.capture == Capture::Taking));
        let mut scripts: Vec<Vec<Script<B>>> = (0..code.layout.places).map(|_| Vec::new()).collect();
        let mut sources = vec![B::NONE; code.layout.places];
        for from in from.places() {
            for path in paths(code, legs, from)? {
                // Two paths to one place would give its move twice.
                (!sources[path.to.index()].has(from)).then_some(())?;
                sources[path.to.index()] |= B::one(from);
                let made = Move { from, to: path.to, way: path.way, ..code.patterns[index].blank };
                scripts[from.index()].push(writer.script(made, &path, send.as_ref().and_then(Option::as_ref)));
            }
        }
        let is_royal = guard.is_some_and(|guard| guard.watches(plan.player, plan.kind));
        let foresees = |guard: &&Guard<B>| send.is_some() && (!is_royal || guard.plainly_royal >> plan.kind.0 & 1 == 1);
        let register = |piece| code.layout.piece(piece);
        let items = if let Set::Intersection(items) = landings { &items[..] } else { std::slice::from_ref(landings) };
        let mark =
            items.iter().find_map(|item| if let Set::Mark(slot) = item { Some(code.layout.mark(*slot)) } else { None });
        writer.scratch.fault.is_none().then(|| Self {
            offered,
            register: register(Piece { owner: plan.player, kind: plan.kind }),
            needed: needed_mark(plan)
                .map_or(register(Piece { owner: plan.player, kind: plan.kind }), |slot| code.layout.mark(slot)),
            scripts: Table::new(&code.layout, |from| std::mem::take(&mut scripts[from.index()])),
            marked: mark.map(|mark| (mark, Table::new(&code.layout, |to| sources[to.index()]))),
            is_complete: writer.is_complete,
            watched: guard.filter(foresees).and_then(|guard| match guard.watched_pieces(code)[..] {
                [only] => Some([register(only), NOWHERE]),
                [first, second] => Some([first, second].map(register)),
                _ => None,
            }),
            is_royal,
        })
    }
}

/// Writes the scripts of one plan. A test that it cannot lower is left out, and the machine has the last word.
struct Writer<'c, B> {
    code: &'c Code<B>,
    plan: &'c Plan,
    scratch: Box<State<B>>,
    is_complete: bool,
    landings: Option<Prepared<B>>,
    /// By leg and test.
    tests: Vec<Vec<Option<Prepared<B>>>>,
    needs: Vec<(Prepared<B>, bool)>,
    safe: Vec<SetCode<B>>,
}

impl<'c, B: Bits> Writer<'c, B> {
    fn new(code: &'c Code<B>, guard: Option<&Guard<B>>, plan: &'c Plan, offer: &Cond, landings: &Set) -> Self {
        // A test of an earlier leg sees another direction than the move ends with.
        let of_test = |(Test::Over(set) | Test::Via(set) | Test::Take(set)): &Test| {
            prepare(code, set).filter(|_| !Reads::set(set).any(Reads::MOVE))
        };
        let tests: Vec<Vec<_>> = plan.legs().iter().map(|leg| leg.tests.iter().map(of_test).collect()).collect();
        let stale = Reads::set(landings).any(Reads::TO);
        let landings = prepare(code, landings).filter(|_| !stale);
        let is_guarded = guard.is_none_or(|guard| plan.forbids.iter().any(|(entry, _)| *entry == guard.entry));
        let mut is_complete = is_guarded && landings.is_some() && tests.iter().flatten().all(Option::is_some);
        let forbids = plan.forbids.iter().filter(|(entry, _)| Some(*entry) != guard.map(|guard| guard.entry));
        let forbids = forbids.map(|(_, cond)| Cond::Not(Box::new(cond.clone())));
        let (mut needs, mut safe) = (Vec::new(), Vec::new());
        for cond in
            conjuncts(&Cond::And([plan.rule.condition.clone(), offer.clone()].into_iter().chain(forbids).collect()))
        {
            let (holds, inner) = if let Cond::Not(inner) = &cond { (false, &**inner) } else { (true, &cond) };
            match inner {
                Cond::Any(set) if let Some(set) = prepare(code, set) => needs.push((set, holds)),
                Cond::Attacked(player, places) if !holds && *player == plan.player && is_static(Node::Set(places)) => {
                    safe.push(code.lowering().set(places));
                }
                _ => is_complete = false,
            }
        }
        Self {
            code,
            plan,
            scratch: State::new(&code.layout, code.rules.locals),
            is_complete,
            landings,
            tests,
            needs,
            safe,
        }
    }

    fn script(&mut self, mut made: Move, path: &Path, send: Option<&Send<B>>) -> Script<B> {
        let (code, state) = (self.code, &mut *self.scratch);
        state.focus(made);
        let promotes = self
            .plan
            .promotions
            .iter()
            .any(|rule| !matches!(&rule.places, Set::Const(zone) if !zone.contains(made.to)));
        let mut script = Script {
            made,
            promotes,
            touched: [B::NONE; 3],
            clear: B::one(made.to),
            needs: Vec::new(),
            safe: B::NONE,
            sends: None,
        };
        let mut need = |script: &mut Script<B>, Prepared(factors, fixed): &Prepared<B>, places: B, any| {
            let places = fixed.get(code, state) & places;
            let is_implied = any && factors.is_just_empty() && (places & script.clear).any();
            script.needs.extend((!is_implied).then_some((*factors, places, any)));
        };
        self.needs.iter().for_each(|(set, any)| need(&mut script, set, B::ALL, *any));
        self.landings.iter().for_each(|set| need(&mut script, set, B::one(made.to), true));
        for &(place, leg, test) in &path.passes {
            self.tests[leg][test].iter().for_each(|set| need(&mut script, set, B::one(place), true));
            if let Test::Take(_) = self.plan.legs()[leg].tests[test] {
                made.victim = place;
                let occupied = [(OCCUPIED, B::NONE), (NOWHERE, B::ALL), (NOWHERE, B::ALL)];
                script.needs.push((Factors(occupied), B::one(place), true));
            }
        }
        // What must be empty is the likeliest to fail.
        script.needs.sort_by_key(|&(.., any)| any);
        (script.made, script.touched) = (made, [made.from, made.to, made.victim].map(B::one));
        script.safe = self.safe.iter().fold(B::NONE, |all, places| all | places.get(code, state));
        script.sends = send.map(|(Prepared(factors, fixed), mark, to)| {
            let to: PlaceId = to.get(code, state).first();
            // A piece that stays, or leaves the board, is for the machine: no place is then clear for it.
            (
                *factors,
                fixed.get(code, state) & code.layout.on_board,
                *mark,
                if code.layout.on_board.has(to) { B::one(to) } else { B::ALL },
            )
        });
        script
    }
}
