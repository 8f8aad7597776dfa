//! Which pieces can capture on a place, found by looking outward from it.

use houserules_engine::Piece;
use houserules_engine::bits::Bits;
use houserules_engine::cpu::{Cpu, Portable};
use houserules_engine::machine::layout::{Layout, NOWHERE, OCCUPIED, Register};
use houserules_engine::machine::tables::{Cross, Geometry, Movement, Part, Paths, Table, bounds, open_ends, starts};
use houserules_engine::machine::{Code, Exposure, State};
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
    /// The same leapers and sliders, a few at a time.
    pub bands: Vec<Band<B>>,
    /// Few games have any.
    pub rare: Option<Box<Rare<B>>>,
}

const LEAPERS_IN_A_BAND: usize = 3;
const RIDERS_IN_A_BAND: usize = 2;

/// A fixed number of attackers, so that looking for them takes one table and no loop.
pub(super) struct Band<B> {
    leapers: [Register; LEAPERS_IN_A_BAND],
    riders: [[Register; 2]; RIDERS_IN_A_BAND],
    /// Where the leapers would have to stand, and then the riders.
    sources: Table<[B; LEAPERS_IN_A_BAND + RIDERS_IN_A_BAND]>,
    pub lines: [Table<Cross<B>>; RIDERS_IN_A_BAND],
}

impl<B: Bits> Band<B> {
    fn all(layout: &Layout<B>, leapers: &[(Register, Table<B>)], sliders: &[Riders<B>]) -> Vec<Self> {
        let bands = leapers.len().div_ceil(LEAPERS_IN_A_BAND).max(sliders.len().div_ceil(RIDERS_IN_A_BAND));
        let band = |band: usize| {
            let leaper = |index: usize| leapers.get(band * LEAPERS_IN_A_BAND + index);
            let rider = |index: usize| sliders.get(band * RIDERS_IN_A_BAND + index);
            let sources = |place, index: usize| match index.checked_sub(LEAPERS_IN_A_BAND) {
                None => leaper(index).map_or(B::NONE, |(_, sources)| *sources.at(place)),
                Some(index) => rider(index).map_or(B::NONE, |riders| riders.lines.at(place).all & riders.from),
            };
            Self {
                leapers: std::array::from_fn(|index| leaper(index).map_or(NOWHERE, |(register, _)| *register)),
                riders: std::array::from_fn(|index| rider(index).map_or([NOWHERE; 2], |riders| riders.registers)),
                sources: Table::new(layout, |place| std::array::from_fn(|index| sources(place, index))),
                lines: std::array::from_fn(|index| rider(index).map(|riders| riders.lines.clone()).unwrap_or_default()),
            }
        };
        (0..bands).map(band).collect()
    }

    /// The leapers that attack a place, and the riders that are in line with it, whatever stands between.
    #[inline(always)]
    pub fn around(&self, state: &State<B>, place: PlaceId) -> (B, [B; RIDERS_IN_A_BAND]) {
        let (sources, mut leapers) = (self.sources.at(place), B::NONE);
        for (&register, &sources) in self.leapers.iter().zip(sources) {
            leapers |= state.low_set(register) & sources;
        }
        let facing = |index: usize| {
            let [first, second] = self.riders[index];
            (state.low_set(first) | state.low_set(second)) & sources[LEAPERS_IN_A_BAND + index]
        };
        (leapers, [facing(0), facing(1)])
    }
}

pub(super) struct Rare<B> {
    pub hoppers: Vec<Riders<B>>,
    pub lame: Vec<(Register, Table<Paths<B>>)>,
    /// Where the pieces would have to stand whose captures only the machine can judge.
    strangers: Vec<(Register, Table<B>)>,
}

impl<B: Bits> Rare<B> {
    /// As [`Threats::attack`], for these attackers alone.
    #[inline(never)]
    fn attack(&self, state: &State<B>, place: PlaceId, occupied: B, gone: B) -> Option<bool> {
        let mut attackers = B::NONE;
        for riders in &self.hoppers {
            let facing = riders.facing(state, place);
            if facing.any() {
                attackers |= riders.lines.at(place).hop(occupied) & facing;
            }
        }
        for (register, paths) in &self.lame {
            attackers |= open_ends(paths.at(place), occupied) & state.low_set(*register);
        }
        let is_attacked = (attackers & !gone).any();
        (is_attacked || !self.is_in_doubt(state, place)).then_some(is_attacked)
    }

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
        self.attack_on(Portable, state, place, occupied, gone)
    }

    #[inline(always)]
    pub fn attack_on(&self, cpu: impl Cpu, state: &State<B>, place: PlaceId, occupied: B, gone: B) -> Option<bool> {
        for band in &self.bands {
            let (mut attackers, facing) = band.around(state, place);
            for (&facing, lines) in facing.iter().zip(&band.lines) {
                if facing.any() {
                    attackers |= lines.at(place).slide_on(cpu, occupied) & facing;
                }
            }
            if (attackers & !gone).any() {
                return Some(true);
            }
        }
        self.rare.as_ref().map_or(Some(false), |rare| rare.attack(state, place, occupied, gone))
    }

    /// Adds what it hangs on whether these places are attacked, while at least the `occupied` places are.
    #[inline(always)]
    pub fn expose(&self, cpu: impl Cpu, state: &State<B>, places: B, occupied: B, exposure: &mut Exposure<B>) {
        exposure.add_lines(if self.rare.is_some() { B::ALL } else { places });
        for (register, sources) in self.leapers.iter().filter(|(register, _)| state.low_set(*register).any()) {
            let posts = places.places().fold(B::NONE, |all, place| all | *sources.at(place));
            exposure.add_posts(*register, posts);
            exposure.add_attackers(posts & state.low_set(*register));
        }
        for riders in &self.sliders {
            let ([first, second], mut posts) = (riders.registers, B::NONE);
            let pieces = state.low_set(first) | state.low_set(second);
            for place in if pieces.any() { places } else { B::NONE }.places() {
                let lines = riders.lines.at(place);
                posts |= lines.slide_on(cpu, occupied);
                for rider in (pieces & lines.all).places() {
                    let between = lines.between(B::at(place), B::at(rider));
                    // No move takes two pieces out of the way.
                    if !(between & occupied).without_first().any() {
                        exposure.add_lines(between);
                    }
                }
            }
            exposure.add_attackers(posts & pieces & riders.from);
            riders.registers.iter().filter(|&&it| it != NOWHERE).for_each(|&it| exposure.add_posts(it, posts));
        }
    }

    /// With several kinds, a rule that can capture only some is a stranger.
    pub fn new(code: &Code<B>, player: PlayerId, kinds: &[Option<KindId>]) -> Self {
        let (layout, movements) = (&code.layout, &code.tables().movements);
        let mut threats = Self { leapers: Vec::new(), sliders: Vec::new(), bands: Vec::new(), rare: None };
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
            (!rare.hoppers.is_empty() || !rare.lame.is_empty() || !rare.strangers.is_empty()).then(|| Box::new(rare));
        threats.bands = Band::all(layout, &threats.leapers, &threats.sliders);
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
