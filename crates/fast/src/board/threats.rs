//! Which pieces can capture on a place, found by looking outward from it.

use houserules_engine::Piece;
use houserules_engine::bits::Bits;
use houserules_engine::machine::layout::{Layout, NOWHERE, OCCUPIED, Register};
use houserules_engine::machine::tables::{Cross, Geometry, Movement, Part, Paths, Table, bounds, open_ends, starts};
use houserules_engine::machine::{Code, State};
use houserules_engine::plan::{Capture, Plan};
use houserules_rules::{Cond, Form, KindId, PlaceId, PlayerId, Test};

/// False if pieces that attack nothing are on the board, since their player is out of the game.
#[inline(always)]
pub(super) fn all_may_attack<B: Bits>(code: &Code<B>, state: &State<B>) -> bool {
    let is_gone = |player| !state.low_set(Layout::<B>::owner(player)).any();
    u32::from(state.head.playing) + 1 == 1 << code.layout.players
        || code.rules.player_ids().all(|player| state.head.is_playing(player) || is_gone(player))
}

/// Pieces of one or two kinds that capture along the same lines.
pub(super) struct Riders<B> {
    registers: [Register; 2],
    from: B,
    /// From the place that is attacked.
    pub lines: Table<Cross<B>>,
    /// From the place of the piece.
    pub outward: Table<Cross<B>>,
}

impl<B: Bits> Riders<B> {
    #[inline(always)]
    pub fn places(&self, state: &State<B>) -> B {
        let [first, second] = self.registers;
        (state.low_set(first) | state.low_set(second)) & self.from
    }

    /// Those that are in line with a place, whatever stands between.
    #[inline(always)]
    pub fn facing(&self, state: &State<B>, place: PlaceId) -> B {
        self.places(state) & self.lines.at(place).all
    }
}

/// All that can capture one player's piece of one kind. Each table is indexed by the place of that piece.
pub(super) struct Threats<B> {
    pub leapers: Vec<(Register, Table<B>)>,
    pub sliders: Vec<Riders<B>>,
    /// Few games have any.
    pub rare: Option<Rare<B>>,
}

pub(super) struct Rare<B> {
    pub hoppers: Vec<Riders<B>>,
    pub lame: Vec<(Register, Table<Paths<B>>)>,
    /// Where the pieces would have to stand whose captures only the machine can judge.
    strangers: Vec<(Register, Table<B>)>,
}

impl<B: Bits> Rare<B> {
    #[inline(always)]
    pub fn is_in_doubt(&self, state: &State<B>, place: PlaceId) -> bool {
        self.strangers.iter().any(|(register, sources)| (state.low_set(*register) & *sources.at(place)).any())
    }
}

impl<B: Bits> Threats<B> {
    /// Whether a place would be attacked if these were the occupied places and the piece on `gone` were taken. `None` if
    /// only the machine can tell.
    #[inline(always)]
    pub fn attack(&self, state: &State<B>, place: PlaceId, occupied: B, gone: B) -> Option<bool> {
        let mut attackers = B::NONE;
        for (register, sources) in &self.leapers {
            attackers |= state.low_set(*register) & *sources.at(place);
        }
        for riders in &self.sliders {
            let facing = riders.facing(state, place);
            if facing.any() {
                attackers |= riders.lines.at(place).slide(occupied) & facing;
            }
        }
        if let Some(rare) = &self.rare {
            for riders in &rare.hoppers {
                let facing = riders.facing(state, place);
                if facing.any() {
                    attackers |= riders.lines.at(place).hop(occupied) & facing;
                }
            }
            for (register, paths) in &rare.lame {
                attackers |= open_ends(paths.at(place), occupied) & state.low_set(*register);
            }
            if !(attackers & !gone).any() && rare.is_in_doubt(state, place) {
                return None;
            }
        }
        Some((attackers & !gone).any())
    }

    /// With several kinds, a rule that can capture only some is a stranger.
    pub fn new(code: &Code<B>, player: PlayerId, kinds: &[Option<KindId>]) -> Self {
        let (layout, movements) = (&code.layout, &code.tables().movements);
        let mut threats = Self { leapers: Vec::new(), sliders: Vec::new(), rare: None };
        let mut rare = Rare { hoppers: Vec::new(), lame: Vec::new(), strangers: Vec::new() };
        for (index, plan) in code.plans.iter().enumerate().filter(|(_, plan)| plan.player != player) {
            let victims = |kind: &Option<KindId>| victims(code, plan, movements[index].as_ref(), (player, *kind));
            let (to, possible) =
                kinds.iter().map(victims).fold((B::ALL, B::NONE), |all, one| (all.0 & one.0, all.1 | one.1));
            if !possible.any() {
                continue;
            }
            let register = starts::<B>(plan).map(|_| code.layout.piece(Piece { owner: plan.player, kind: plan.kind }));
            let is_plain = to == possible && plan.rule.condition == Cond::Const(true);
            let movement = movements[index].as_ref().filter(|movement| {
                let is_lowered = |reverse: &Geometry<B>| match reverse {
                    Geometry::Slide(_) | Geometry::Hop(_) => to == code.layout.on_board,
                    other => !matches!(other, Geometry::Anywhere),
                };
                is_plain && movement.parts.iter().all(|part| is_lowered(&part.reverse))
            });
            let (Some(movement), Some(register), Some(from)) = (movement, register, starts::<B>(plan)) else {
                let spans = code.patterns[index].spans(&code.layout, plan);
                let reaches = |place, from: &PlaceId| spans[from.index()].victims.has(place);
                let sources = Table::new(layout, |place| match register {
                    Some(_) => code
                        .layout
                        .everywhere
                        .places()
                        .filter(|from| reaches(place, from))
                        .fold(B::NONE, |all, from| all | B::one(from)),
                    None => B::ALL,
                });
                rare.strangers.push((register.unwrap_or(OCCUPIED), sources));
                continue;
            };
            let within = |place, sources: B| if to.has(place) { sources & from } else { B::NONE };
            for part in &movement.parts {
                match &part.reverse {
                    Geometry::Leap(table) => {
                        add_leaper(layout, &mut threats.leapers, register, |place| within(place, *table.at(place)))
                    }
                    Geometry::Slide(_) => add_riders(&mut threats.sliders, register, from, part),
                    Geometry::Hop(_) => add_riders(&mut rare.hoppers, register, from, part),
                    Geometry::Lame(table) => {
                        let paths = |place| table.at(place).iter().map(move |&(ends, via)| (within(place, ends), via));
                        rare.lame.push((
                            register,
                            Table::new(layout, |place| paths(place).filter(|(ends, _)| ends.any()).collect()),
                        ));
                    }
                    Geometry::Anywhere => {}
                }
            }
        }
        threats.rare =
            (!rare.hoppers.is_empty() || !rare.lame.is_empty() || !rare.strangers.is_empty()).then_some(rare);
        threats
    }
}

/// The places on which a plan can surely capture such a piece if it gets there, and those on which it may.
fn victims<B: Bits>(
    code: &Code<B>,
    plan: &Plan,
    movement: Option<&Movement<B>>,
    piece: (PlayerId, Option<KindId>),
) -> (B, B) {
    let mut tests = plan.legs().iter().flat_map(|leg| &leg.tests);
    let taken = tests.find_map(|test| if let Test::Take(set) = test { Some(set) } else { None });
    match (&plan.rule.form, taken.or(movement.map(|movement| &movement.landings))) {
        _ if plan.capture == Capture::Never => (B::NONE, B::NONE),
        (_, Some(set)) | (Form::Go { landings: set, .. } | Form::Put { places: set, .. } | Form::Take(set), None) => {
            bounds(code, set, Some(piece))
        }
        (Form::Point(_) | Form::Plain, None) => (B::NONE, B::NONE),
    }
}

fn add_leaper<B: Bits>(
    layout: &Layout<B>,
    leapers: &mut Vec<(Register, Table<B>)>,
    register: Register,
    sources: impl Fn(PlaceId) -> B,
) {
    match leapers.iter_mut().find(|(known, _)| *known == register) {
        Some((_, table)) => *table = Table::new(layout, |place| *table.at(place) | sources(place)),
        None => leapers.push((register, Table::new(layout, sources))),
    }
}

fn add_riders<B: Bits>(all: &mut Vec<Riders<B>>, register: Register, from: B, part: &Part<B>) {
    let (Some(outward), Some(lines)) = (part.geometry.lines(), part.reverse.lines()) else { return };
    let alike = all.iter_mut().filter(|riders| riders.lines.is(lines) && riders.from == from);
    match alike.flat_map(|riders| &mut riders.registers).find(|slot| **slot == NOWHERE) {
        Some(free) => *free = register,
        None => {
            all.push(Riders { registers: [register, NOWHERE], from, lines: lines.clone(), outward: outward.clone() })
        }
    }
}
