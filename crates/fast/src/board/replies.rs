//! Counting a player's moves in many positions that differ from one by a quiet move of another player.
//!
//! The moves are counted once, in parts, each with the places that bear on it. After a move only the parts that it
//! touches are counted again, by the same generator.

use houserules_engine::bits::Bits;
use houserules_engine::cpu::Cpu;
use houserules_engine::machine::tables::Cross;
use houserules_engine::machine::{Code, Exposure, State};
use houserules_engine::{Move, Piece};
use houserules_rules::PlayerId;

use super::Side;
use super::danger::Survey;
use super::generate::Outset;
use super::program::Program;
use super::sinks::Count;

/// With more sliding pieces than this, each position is counted afresh.
const MOST_SLIDERS: usize = 16;

/// The moves of a program in the position that the others differ from.
pub(super) struct Baseline<'p, B, C> {
    cpu: C,
    code: &'p Code<B>,
    side: &'p Side<B>,
    program: &'p Program<B>,
    outset: Outset<B>,
    total: u32,
    steps: u32,
    /// The places that bear on the steps, and on the slides.
    in_front: B,
    in_sight: B,
    /// The lines of each free piece that slides, and how far it gets.
    sliders: [Option<(&'p Cross<B>, B)>; MOST_SLIDERS],
    /// The number of [`Program::other_moves`].
    others: u32,
    of_others: Exposure<B>,
    of_safety: Exposure<B>,
}

impl<'p, B: Bits, C: Cpu> Baseline<'p, B, C> {
    pub const fn new(cpu: C, code: &'p Code<B>, side: &'p Side<B>, program: &'p Program<B>, outset: Outset<B>) -> Self {
        Self {
            cpu,
            code,
            side,
            program,
            outset,
            total: 0,
            steps: 0,
            in_front: B::NONE,
            in_sight: B::NONE,
            sliders: [None; MOST_SLIDERS],
            others: 0,
            of_others: Exposure::NONE,
            of_safety: Exposure::NONE,
        }
    }

    /// Counts the position as it stands. `None` if it is too intricate to be counted in parts.
    #[inline(always)]
    pub fn count(&mut self, state: &mut State<B>) -> Option<()> {
        let (Outset { occupied, own, safety, .. }, free, plain) =
            (self.outset, self.outset.free(), &self.program.plain);
        (safety.allowed == B::ALL && !safety.doubtful_to.any() && self.program.offer.from.as_fixed().is_some())
            .then_some(())?;
        (self.steps, self.in_front) = (self.count_steps(state, occupied), plain.in_front(state, free));
        self.others = self.count_others(state, occupied);
        let (mut total, mut slots) = (Count(self.steps + self.others), self.sliders.iter_mut());
        plain.leap(state, free, !own, &mut total);
        for (gait, table) in &plain.slides {
            for lines in (state.low_set(gait.register) & free).places().map(|from| table.at(from)) {
                let reach = lines.slide_on(self.cpu, occupied);
                *slots.next()? = Some((lines, reach));
                (total.0, self.in_sight) = (total.0 + (reach & !own).count(), self.in_sight | reach);
            }
        }
        self.total = total.0;
        if self.expose_others(state).is_none() {
            self.of_others.add_lines(B::ALL);
        }
        if let Some(guard) = &self.side.guard {
            // Checks come along open lines, and pins through the player's own pieces.
            guard.threats.expose(self.cpu, state, B::one(safety.royal), occupied & !own, &mut self.of_safety);
            guard.foreign.iter().for_each(|&register| self.of_safety.add_posts(register, B::ALL));
        }
        Some(())
    }

    /// Notes what bears on the other moves while checks and pins stay as they are. `None` if anything may.
    #[inline(always)]
    fn expose_others(&mut self, state: &State<B>) -> Option<()> {
        let (program, Outset { from, occupied, own, safety }) = (self.program, self.outset);
        (!program.has_rarer_moves(state, &safety)).then_some(())?;
        // The places on which an attack would matter, and those that their pieces may have left by then.
        let (mut guarded, mut vacated) = (B::NONE, B::one(safety.royal));
        if let Some((gait, table)) = &program.plain.royal {
            (state.low_set(gait.register) & own).places().for_each(|from| guarded |= *table.at(from) & !own);
        }
        if safety.pinned.any() {
            self.of_others.add_lines(program.plain.in_front(state, safety.pinned));
            for (_, table) in
                program.plain.slides.iter().filter(|(it, _)| (state.low_set(it.register) & safety.pinned).any())
            {
                self.of_others.add_lines(table.at(safety.pinned.first()).slide_on(self.cpu, occupied));
            }
        }
        for scripted in program.scripted.iter().filter(|it| state.low_set(it.needed).any()) {
            let scripts = (scripted.movers(state) & from).places().flat_map(|from| scripted.scripts.at(from));
            for script in scripts.filter(|script| !script.is_blocked(state, own)) {
                self.of_others.add_lines(script.tested());
                if script.fits(state, occupied) {
                    let is_plain = scripted.is_royal
                        && program.plain.royal.is_some()
                        && !(script.safe & own & !B::one(safety.royal)).any();
                    is_plain.then(|| {
                        scripted.is_legal(self.code, self.side, state, script, (safety.royal, &Survey::NONE))
                    })??;
                    self.of_others.add_lines(script.concerns() | script.destination());
                    guarded |= script.safe | B::one(script.made.to);
                    vacated |= script.concerns();
                }
            }
        }
        if let Some(guard) = &self.side.guard {
            guard.threats.expose(self.cpu, state, guarded, occupied & !vacated, &mut self.of_others);
        }
        Some(())
    }

    #[inline(always)]
    fn count_steps(&self, state: &State<B>, occupied: B) -> u32 {
        let mut count = Count(0);
        self.program.plain.step(state, [occupied, self.outset.own], [self.outset.free(), B::ALL], &mut count);
        count.0
    }

    #[inline(always)]
    fn count_others(&self, state: &mut State<B>, occupied: B) -> u32 {
        self.cpu.run(
            #[inline(always)]
            move || {
                let (mut count, outset) = (Count(0), Outset { occupied, ..self.outset });
                self.program.other_moves(self.cpu, self.code, self.side, state, outset, &mut count);
                count.0
            },
        )
    }

    /// The number of moves after one of another player. `None` if that changes a check or a pin.
    #[inline(always)]
    pub fn after(&self, state: &mut State<B>, owner: PlayerId, made: &Move) -> Option<u32> {
        let (layout, piece) = (&self.code.layout, Piece { owner, kind: made.piece });
        let (register, changed) = (layout.piece(piece), B::one(made.from) | B::at(made.to));
        let (occupied, open, mut total) = (self.outset.occupied ^ changed, !self.outset.own, self.total);
        // A piece that is put may be the first of its kind, which no exposure reckons with.
        (made.from != Move::NO_PLACE).then_some(())?;
        let [checks, hinders] = [&self.of_safety, &self.of_others].map(|it| (it.of(register) & changed).any());
        if checks || hinders {
            state.toggle(layout, piece, changed);
            let guard = self.side.guard.as_ref().filter(|_| checks);
            let is_alike = guard
                .is_none_or(|it| it.safety(self.code, state, occupied, self.outset.own) == Some(self.outset.safety));
            if is_alike && hinders {
                total = total - self.others + self.count_others(state, occupied);
            }
            state.toggle(layout, piece, changed);
            is_alike.then_some(())?;
        }
        if (changed & self.in_front).any() {
            total = total - self.steps + self.count_steps(state, occupied);
        }
        if (changed & self.in_sight).any() {
            for (lines, reach) in self.sliders.iter().map_while(|slider| *slider) {
                if (changed & reach).any() {
                    total = total - (reach & open).count() + (lines.slide_on(self.cpu, occupied) & open).count();
                }
            }
        }
        Some(total)
    }
}
