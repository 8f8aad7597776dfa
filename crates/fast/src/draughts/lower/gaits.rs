//! Recognises the plans that are steps or jumps.

use std::sync::Arc;

use houserules_engine::bits::Bits;
use houserules_engine::machine::Code;
use houserules_engine::machine::layout::NOWHERE;
use houserules_engine::plan::{Plan, Sieve};
use houserules_engine::{Move, Piece};
use houserules_rules::{DirectionId, EntryId, Form, KindId, Leg, Selection, Set, Test};

use super::zones::Zone;
use crate::draughts::board::{Kind, opponent};
use crate::draughts::gait::{Gait, LANES, Lane, Marks, PLACES};

/// The gaits of a pattern, or the declaration that keeps it on the machine.
pub fn of_pattern<B: Bits>(code: &Code<B>, index: usize) -> Result<Vec<Gait<B>>, EntryId> {
    let (plan, patterns) = (&code.plans[index], &code.patterns);
    let entry = code.rules.moves[plan.id.index()].entry;
    if !patterns[index].twins.is_empty() || patterns.iter().any(|other| other.twins.contains(&(index as u16))) {
        return Err(entry);
    }
    of_plan(code, plan).ok_or_else(|| {
        let fits = |forbids: &[_]| of_plan(code, &Plan { forbids: forbids.to_vec(), ..plan.clone() }).is_some();
        let counts: Vec<_> = (0..=plan.forbids.len()).collect();
        let fitting = counts.partition_point(|&count| fits(&plan.forbids[..count]));
        fitting.checked_sub(1).map_or(entry, |first_misfit| plan.forbids[first_misfit].0)
    })
}

fn of_plan<B: Bits>(code: &Code<B>, plan: &Plan) -> Option<Vec<Gait<B>>> {
    let rules = &*code.rules;
    let Form::Go { pieces, legs, landings } = &plan.rule.form else { return None };
    let [Leg { ways, distance: None, tests }] = &legs[..] else { return None };
    let sieve = Sieve::of_legal_moves(rules, plan);
    if !(plan.rule.choices.is_empty() && sieve.gates.is_empty() && sieve.rest.is_empty()) {
        return None;
    }
    let (approaches, take, overshoots) = match &tests[..] {
        [] => (false, None, false),
        [Test::Over(Set::Empty)] => (true, None, false),
        [Test::Take(take)] => (false, Some(take), false),
        [Test::Over(Set::Empty), Test::Take(take)] => (true, Some(take), false),
        [Test::Take(take), Test::Over(Set::Empty)] => (false, Some(take), true),
        [Test::Over(Set::Empty), Test::Take(take), Test::Over(Set::Empty)] => (true, Some(take), true),
        _ => return None,
    };
    let of_kind = houserules_rules::Which::Among(1 << plan.kind.0);
    let movers = Set::Pieces(Box::new(Selection {
        kinds: of_kind,
        places: Set::Pieces(Box::new(pieces.clone())),
        ..pieces.clone()
    }));
    let movers = Zone::of(rules, sieve.from.iter().chain([&movers]))?;
    let landings = Zone::of(rules, sieve.to.iter().chain([landings]))?;
    let own = Piece { owner: plan.player, kind: plan.kind };
    if movers.contents != [Some(own)] || movers.unless.is_some() || landings.contents != [None] {
        return None;
    }
    let register = |zone: &Zone| zone.unless.map_or(NOWHERE, |slot| code.layout.mark(slot));
    let mut gait = Gait {
        blank: Move { piece: plan.kind, ..Move::of(plan.id) },
        kind: Kind::new(plan.kind),
        lanes: std::array::from_fn(|_| spare_lane()),
        jumps: take.is_some(),
        approaches,
        overshoots,
        origins: B::of(&movers.places),
        landings: B::of(&landings.places),
        victims: B::NONE,
        immune: Vec::new(),
        registers: Marks { spared: NOWHERE, barred: register(&landings) },
        crowns: B::NONE,
        crowned: Kind::new(plan.kind),
    };
    if let Some(take) = take {
        let victims = Zone::of(rules, sieve.victim.iter().chain([take]))?;
        if victims.contents.iter().flatten().any(|piece| piece.owner == plan.player) {
            return None;
        }
        let is_immune =
            |&kind: &KindId| !victims.contents.contains(&Some(Piece { owner: opponent(plan.player), kind }));
        gait.immune = (0..rules.kinds.len()).map(KindId::new).filter(is_immune).map(Kind::new).collect();
        (gait.victims, gait.registers.spared) = (B::of(&victims.places), register(&victims));
    }
    let lanes = ways.iter().map(|&way| lane(code, way, gait.jumps)).collect::<Option<Vec<_>>>()?;
    if overlap(&lanes) {
        return None;
    }
    let with_lanes = |gait: &Gait<B>, lanes: &[Lane<B>]| Gait {
        lanes: std::array::from_fn(|index| lanes.get(index).cloned().unwrap_or_else(spare_lane)),
        ..gait.clone()
    };
    let promoted = promote(code, plan, gait)?;
    let gaits = promoted.iter().flat_map(|gait| lanes.chunks(LANES).map(|lanes| with_lanes(gait, lanes)));
    Some(gaits.collect::<Vec<_>>()).filter(|gaits| !gaits.is_empty())
}

/// The first promotion is part of the gait. Each further one is a gait that lands only where that applies.
fn promote<B: Bits>(code: &Code<B>, plan: &Plan, mut gait: Gait<B>) -> Option<Vec<Gait<B>>> {
    let (mut further, mut unclaimed) = (Vec::new(), gait.landings);
    for promotion in &plan.promotions {
        let crowns = B::of(&Zone::fixed(&code.rules, &promotion.places)?) & unclaimed;
        unclaimed &= !crowns;
        gait.landings &= !crowns;
        for crowned in promotion.into.iter().map(|&kind| Kind::new(kind)) {
            if gait.crowns.any() {
                further.push(Gait { landings: crowns, crowns, crowned, ..gait.clone() });
            } else {
                gait = Gait { landings: gait.landings | crowns, crowns, crowned, ..gait };
            }
        }
    }
    further.insert(0, gait);
    Some(further)
}

fn spare_lane<B: Bits>() -> Lane<B> {
    let rays = Arc::new([B::NONE; PLACES]);
    Lane { way: Move::NO_WAY, by: 0, rises: true, origins: B::NONE, ahead: rays.clone(), behind: rays }
}

fn lane<B: Bits>(code: &Code<B>, id: DirectionId, jumps: bool) -> Option<Lane<B>> {
    let way = &code.layout.ways[id.index()];
    let shift = way.shift?;
    let rays = |id: DirectionId| {
        let rays = code.layout.ways[id.index()].rays();
        Arc::new(std::array::from_fn(|place| rays.get(place).copied().unwrap_or(B::NONE)))
    };
    let second_step = if jumps { shift.sources.rotate(B::WIDTH as u32 - shift.by) } else { B::ALL };
    let (start, origins) = (shift.sources.first(), shift.sources & second_step);
    Some(Lane {
        way: id,
        by: shift.by,
        rises: way.next(start) > start,
        origins,
        ahead: rays(id),
        behind: rays(way.opposite),
    })
}

/// Whether two of the lanes lead from one place to the same other place.
pub fn overlap<'l, B: Bits>(lanes: impl IntoIterator<Item = &'l Lane<B>>) -> bool {
    let mut seen = [B::NONE; PLACES];
    lanes.into_iter().any(|lane| {
        seen.iter_mut().zip(*lane.ahead).any(|(seen, ray)| (std::mem::replace(seen, *seen | ray) & ray).any())
    })
}
