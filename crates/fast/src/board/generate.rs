//! Generates the legal moves of a program.

use std::hint::cold_path;

use houserules_engine::Move;
use houserules_engine::bits::Bits;
use houserules_engine::cpu::Cpu;
use houserules_engine::machine::layout::{Layout, OCCUPIED};
use houserules_engine::machine::{Code, Narrowing, State};
use houserules_rules::{PlaceId, limits};

use super::Side;
use super::danger::Survey;
use super::gaits::{ALL_PLACES, EMPTY, ENEMY, FIRST_OWN_MASK, Gait, MASKS, MaskId, OPEN};
use super::guard::Guard;
use super::guard::Safety;
use super::program::{Program, Roster};
use super::sinks::{Lot, Sink};

/// One position, as the generator sees it.
struct Scene<'p, B, C> {
    cpu: C,
    code: &'p Code<B>,
    side: &'p Side<B>,
    program: &'p Program<B>,
    masks: [B; MASKS],
    occupied: B,
    safety: Safety<B>,
}

/// Which pieces a pass over the gaits moves, where they may go, and which of those moves are tested one by one.
#[derive(Clone, Copy)]
struct Pass<B> {
    from: B,
    allowed: B,
    doubtful: B,
}

impl<B: Bits> Program<B> {
    /// The machine's word on one move of a lot.
    pub fn passes(&self, code: &Code<B>, state: &mut State<B>, lot: &Lot<B>, made: Move) -> bool {
        code.passes(state, &self.offer.moves[usize::from(lot.gait.offered)], &made)
    }

    /// False if the machine has to list the moves of this position.
    #[inline(always)]
    pub fn generate<'p, C: Cpu, S: Sink<B>>(
        &'p self,
        cpu: C,
        code: &'p Code<B>,
        side: &'p Side<B>,
        state: &mut State<B>,
        sink: &mut S,
    ) -> bool {
        let from = self.offer.from.get(code, state);
        let occupied = state.low_set(OCCUPIED) & code.layout.on_board;
        let own = state.low_set(Layout::<B>::owner(self.offer.player)) & occupied;
        let safety = match &side.guard {
            Some(guard) => guard.safety(code, state, occupied, own),
            None => Some(Safety::FREE),
        };
        let Some(safety) = safety else { return false };
        let free = from & own & !(safety.pinned | safety.doubtful_from);
        if !safety.doubtful_to.any() {
            self.plain.generate(cpu, state, [occupied, own], [free, safety.allowed], sink);
        }
        let mut survey = Survey::NONE;
        if let (Some((gait, table)), Some(guard)) = (&self.plain.royal, &side.guard) {
            for from in (state.low_set(gait.register) & own & from).places() {
                let mut targets = *table.at(from) & !own;
                if targets.any() && safety.royal != Move::NO_PLACE {
                    targets = self.safe_among(cpu, guard, state, (from, targets), (occupied, &safety), &mut survey);
                }
                sink.lot(Lot::new(gait, from, targets));
            }
        }
        let mut stirring = safety.pinned | safety.doubtful_from | safety.doubtful_to;
        for &(register, places) in &self.wakers {
            stirring |= state.low_set(register) & places;
        }
        if stirring.any() || self.is_restless {
            let scene = Scene { cpu, code, side, program: self, masks: [B::NONE; MASKS], occupied, safety };
            let state = &mut *state;
            sink.lend(
                #[inline(always)]
                move |sink| {
                    cpu.run(
                        #[inline(always)]
                        move || scene.rarer_moves(state, from, own, sink),
                    )
                },
            );
        }
        for scripted in &self.scripted {
            if state.low_set(scripted.needed).any() {
                for from in (scripted.movers(state) & from).places() {
                    for script in scripted.scripts.at(from) {
                        if !script.fits(state, occupied) {
                            continue;
                        }
                        match scripted.is_legal(code, side, state, script, (safety.royal, &survey)) {
                            Some(true) => sink.single(script.made),
                            Some(false) => {}
                            None => sink.lend(|sink| {
                                self.by_machine(
                                    code,
                                    state,
                                    scripted.offered,
                                    [B::one(from), B::one(script.made.to)],
                                    sink,
                                )
                            }),
                        }
                    }
                }
            }
        }
        true
    }

    /// The targets on which the royal piece is not attacked, for a guard that knows its danger. It notes what it
    /// learns about attacks in the position as it stands.
    #[inline(always)]
    fn safe_among(
        &self,
        cpu: impl Cpu,
        guard: &Guard<B>,
        state: &State<B>,
        (from, targets): (PlaceId, B),
        (occupied, safety): (B, &Safety<B>),
        survey: &mut Survey<B>,
    ) -> B {
        let Some(danger) = &guard.danger else { return targets };
        let (places, others) = (targets | *self.crossed.at(from), occupied ^ B::at(from));
        let attacked = danger.among(cpu, &guard.threats, state, places, others);
        // Out of check, the royal piece shelters no place.
        if safety.allowed == B::ALL {
            *survey = Survey { known: places & !others, calm: places & !attacked };
        }
        targets & !attacked
    }

    #[cold]
    #[inline(never)]
    fn by_machine(
        &self,
        code: &Code<B>,
        state: &mut State<B>,
        offered: u16,
        [from, to]: [B; 2],
        sink: &mut impl Sink<B>,
    ) {
        let offered = &self.offer.moves[usize::from(offered)];
        let (pattern, narrowing) = code.narrowing(offered, from);
        code.generate(state, pattern, &Narrowing { to, ..narrowing }, &mut |state, batch| {
            for to in batch.targets.places() {
                let tried = code.complete(state, &batch, to);
                if code.passes(state, offered, &tried) && !code.is_repeat(state, &self.offer, pattern, tried) {
                    sink.single(tried);
                }
            }
            state.fault.is_some() || sink.len() > limits::ACTIONS
        });
    }
}

impl<'p, B: Bits, C: Cpu> Scene<'p, B, C> {
    #[inline(always)]
    fn mask(&self, id: MaskId) -> B {
        self.masks[usize::from(id) % MASKS]
    }

    #[inline(always)]
    fn movers(&self, state: &State<B>, gait: &Gait<B>, from: B) -> B {
        state.low_set(gait.register) & gait.from & self.mask(gait.starts) & from
    }

    /// Where a gait's moves may end, and which of those need a closer look.
    #[inline(always)]
    fn ends(&self, gait: &Gait<B>, pass: Pass<B>) -> (B, B) {
        let suspect = self.mask(gait.suspect);
        (self.mask(gait.lands) & gait.to & (pass.allowed | suspect), suspect | gait.promotions.zone | pass.doubtful)
    }

    #[inline(always)]
    fn emit<S: Sink<B>>(&self, state: &mut State<B>, lot: Lot<'p, B>, special: B, doubtful: B, sink: &mut S) {
        if (lot.targets & special).any() {
            cold_path();
            sink.lend(
                #[inline(always)]
                |sink| self.refine_apart(state, lot.gait, (lot.from, lot.targets), doubtful, sink),
            );
        } else {
            sink.lot(lot);
        }
    }

    /// A whole lot would be passed through memory, and written there even when there is no call.
    #[inline(never)]
    fn refine_apart<S: Sink<B>>(
        &self,
        state: &mut State<B>,
        gait: &'p Gait<B>,
        (from, targets): (PlaceId, B),
        doubtful: B,
        sink: &mut S,
    ) {
        self.cpu.run(
            #[inline(always)]
            || self.refine(state, Lot::new(gait, from, targets), doubtful, sink),
        )
    }

    #[inline(always)]
    fn pass<S: Sink<B>>(&self, state: &mut State<B>, roster: &'p Roster<B>, pass: Pass<B>, sink: &mut S) {
        for (gait, shift, is_double) in &roster.steps {
            let (mut movers, (ends, special)) = (self.movers(state, gait, pass.from), self.ends(gait, pass));
            if *is_double {
                movers = shift.apply(movers) & !self.occupied;
            }
            self.emit(state, Lot::new(gait, Move::NO_PLACE, shift.apply(movers) & ends), special, pass.doubtful, sink);
        }
        for (gait, geometry) in &roster.others {
            if !(state.low_set(gait.register) & gait.from & pass.from).any() {
                continue;
            }
            let (movers, (ends, special)) = (self.movers(state, gait, pass.from), self.ends(gait, pass));
            for from in movers.places() {
                let targets = geometry.targets(self.cpu, from, self.occupied) & ends;
                self.emit(state, Lot::new(gait, from, targets), special, pass.doubtful, sink);
            }
        }
    }

    #[inline(always)]
    fn royal_moves<S: Sink<B>>(&self, state: &mut State<B>, from: B, sink: &mut S) {
        let Some(guard) = &self.side.guard else { return };
        let pass = Pass { from, allowed: B::ALL, doubtful: B::NONE };
        for (gait, geometry) in &self.program.royal {
            let (movers, (ends, suspect)) = (self.movers(state, gait, from), self.ends(gait, pass));
            for from in movers.places() {
                let (mut targets, mut doubtful) = (geometry.targets(self.cpu, from, self.occupied) & ends, B::NONE);
                let tested = if self.safety.royal == Move::NO_PLACE { B::NONE } else { targets & !suspect };
                let others = self.occupied ^ B::one(from);
                if let Some(danger) = guard.danger.as_ref().filter(|_| tested.without_first().any()) {
                    targets ^= danger.among(self.cpu, &guard.threats, state, tested, others);
                } else {
                    for to in tested.places() {
                        match guard.threats.attack(state, to, others, B::one(to)) {
                            Some(attacked) => targets ^= if attacked { B::one(to) } else { B::NONE },
                            None => doubtful |= B::one(to),
                        }
                    }
                }
                self.emit(state, Lot::new(gait, from, targets), suspect | doubtful, doubtful, sink);
            }
        }
    }

    /// All moves but the scripted ones, and the plain ones of the royal piece and of those that are free to move.
    #[inline(always)]
    fn rarer_moves<S: Sink<B>>(mut self, state: &mut State<B>, from: B, own: B, sink: &mut S) {
        let (program, safety, occupied) = (self.program, self.safety, self.occupied);
        for (id, places) in [(EMPTY, !occupied), (ENEMY, occupied ^ own), (OPEN, !own), (ALL_PLACES, B::ALL)] {
            self.masks[usize::from(id)] = places;
        }
        for (slot, mask) in self.masks[FIRST_OWN_MASK..].iter_mut().zip(&program.masks) {
            *slot = mask.get(self.code, state);
        }
        let bound = safety.pinned | safety.doubtful_from;
        let free = Pass { from: from & !bound, allowed: safety.allowed, doubtful: safety.doubtful_to };
        let pinned =
            Pass { from: from & safety.pinned & !safety.doubtful_from, allowed: free.allowed & safety.pin, ..free };
        let doubtful = Pass { from: from & safety.doubtful_from, allowed: B::ALL, doubtful: B::ALL };
        let unsure = Pass { from: if free.doubtful.any() { free.from } else { B::NONE }, ..free };
        for (roster, passes) in
            [(&program.usual, [unsure, pinned, doubtful]), (&program.unusual, [free, pinned, doubtful])]
        {
            for pass in passes {
                if pass.from.any() {
                    self.pass(state, roster, pass, sink);
                }
            }
        }
        self.royal_moves(state, from, sink);
        for gait in program.placements.iter().filter(|gait| self.mask(gait.starts).any()) {
            let (ends, special) = self.ends(gait, free);
            self.emit(state, Lot::new(gait, Move::NO_PLACE, ends), special, free.doubtful, sink);
        }
        for &offered in &program.foreign {
            program.by_machine(self.code, state, offered, [from, B::ALL], sink);
        }
    }

    /// Promotes, and tests the moves that are suspect or doubtful.
    #[inline(always)]
    fn refine<S: Sink<B>>(&self, state: &mut State<B>, lot: Lot<'p, B>, doubtful: B, sink: &mut S) {
        let (gait, mut targets) = (lot.gait, lot.targets);
        let mut suspect = self.mask(gait.suspect) | if gait.is_royal { doubtful } else { B::NONE };
        if let Some(guard) = &self.side.guard {
            for to in (targets & doubtful & !suspect).places() {
                let (from, gone) = (B::one(lot.complete(to, self.occupied).from), B::one(to));
                match guard.threats.attack(state, self.safety.royal, self.occupied & !from | gone, gone) {
                    Some(attacked) => targets ^= if attacked { gone } else { B::NONE },
                    None => suspect |= gone,
                }
            }
        }
        gait.promotions.split(lot.from, targets, |becomes, mut targets| {
            let lot = Lot { becomes, ..lot };
            if (targets & suspect).any() {
                targets ^= self.refused(state, &lot, targets & suspect);
            }
            sink.lot(Lot { targets, ..lot });
            false
        });
    }

    /// The targets among these that the machine refuses.
    #[inline(never)]
    fn refused(&self, state: &mut State<B>, lot: &Lot<B>, targets: B) -> B {
        let is_refused = |&to: &PlaceId| !self.program.passes(self.code, state, lot, lot.complete(to, self.occupied));
        targets.places().filter(is_refused).fold(B::NONE, |all, to| all | B::one(to))
    }
}
