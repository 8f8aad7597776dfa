//! What each kind of piece does to each other kind: attacks, attacks to come, and pins. And where an officer is at home.

use houserules_engine::bits::Bits;
use houserules_rules::PlaceId;

use super::forces::Muster;
use super::siege::Besiegers;
use super::{Maker, Scene, cell};
use crate::judge::battle::Battle;
use crate::judge::tables::{Feature, Sink};
use crate::study::{Study, UNIT};

/// The features of a troop and a rival one, each with the first one's owner to move and not. It attacks the other, and
/// does so where that is poorly guarded. It can go safely to where it would attack the other, which is worth more.
pub(super) const HITS: usize = 0;
pub(super) const HURTS: usize = 2;
pub(super) const LOOMS: usize = 4;
/// It would attack the other, which is worth more, but for one piece: the rival's, one attacked twice, or its own.
pub(super) const PINS: usize = 6;

/// The features of one troop. Its pieces that nobody guards, with the owner to move and not, and those that it guards.
const LOOSE: usize = 0;
const GUARDS: usize = 2;
/// What it attacks unopposed in the far half of the board.
const ROAMS: usize = 3;
/// Its pieces that no soldier can drive off, those of them that one backs, and such places that it can go to.
const SETTLED: usize = 4;
/// For a piece that keeps to one shade of square: how many more of its owner's soldiers stand on that, and of the rival's.
const SHADES: usize = 7;
/// By the distance from the rival's royal piece, from its own, and by its safe moves.
const GAPS: usize = 9;
const GAP: usize = 8;
const MOVES: usize = GAPS + 2 * GAP;
const MOST_MOVES: usize = 15;

pub(super) struct Tactics<B> {
    troops: Vec<Troop>,
    /// For each troop, each of the rival's kinds.
    pairs: Vec<Feature>,
    kinds: usize,
    /// For each player.
    far_half: [B; 2],
    /// The squares of one shade, as on a chequered board.
    shade: B,
    /// By who is to move, the number of a player's officers that stand to be lost.
    forks: Feature,
    /// By the leader's officers: the lead, if each player has one piece that keeps to a shade, and they never meet.
    strangers: Feature,
}

struct Troop {
    first: Feature,
    keeps_shade: bool,
    /// The rival's troops that are worth clearly more, if it slides.
    greater: Vec<usize>,
}

impl<B: Bits> Tactics<B> {
    pub fn new(study: &Study, battle: &Battle<B>, maker: &mut Maker) -> Self {
        let (units, kinds) = (&battle.units, battle.units.len() / 2);
        let squares = |player: usize, test: &dyn Fn((i32, i32)) -> bool| {
            let is_one = |&place: &PlaceId| study.views[player].at(place).is_some_and(test);
            B::of(&study.rules.board.on_board.iter().filter(is_one).collect())
        };
        let (shade, mut pairs) = (squares(0, &|(file, rank)| (file + rank) % 2 == 0), Vec::new());
        let troop = |troop: usize| {
            let (patterns, rivals) =
                (&battle.patterns.all[troop], (0..units.len()).filter(|it| it / kinds != troop / kinds));
            pairs.extend(rivals.clone().map(|rival| maker.table("meets", &[troop, rival], 1, PINS + 3)));
            let keeps_shade = study.rules.board.on_board.iter().all(|place| {
                let (pattern, other) = (&patterns[place.index()], if shade.has(place) { !shade } else { shade });
                !((pattern.quiet | pattern.strikes) & other).any()
            });
            let slides = patterns.iter().any(|pattern| pattern.slides());
            let greater = rivals.filter(|&rival| slides && units[rival].lesser.contains(&troop)).collect();
            let is_officer = units[troop].soldier.is_none() && !units[troop].is_royal;
            let first = maker.table("craft", &[troop], 1, if is_officer { MOVES + MOST_MOVES } else { SETTLED });
            Troop { first, keeps_shade: keeps_shade && is_officer, greater }
        };
        Self {
            troops: (0..units.len()).map(troop).collect(),
            pairs,
            kinds,
            far_half: [0, 1].map(|player| squares(player, &|(_, rank)| 2 * rank >= study.views[player].ranks)),
            shade,
            forks: maker.table("forks", &[], 1, 2 * 3),
            strangers: maker.table("strangers", &[], 1, 4),
        }
    }

    /// `swept` is where the rival's soldiers attack or may come to.
    #[inline(always)]
    pub fn judge(&self, scene: Scene<B>, owner: usize, swept: B, sink: &mut impl Sink) -> Besiegers<B> {
        let (Scene { features, battle, board, attacks, .. }, rival) = (scene, 1 - owner);
        let (own, tempo, count) = (board.owned[owner], usize::from(owner != scene.mover), |set: B| set.count() as i32);
        let (guarded, hostile) = (attacks.once[owner], attacks.once[rival]);
        let outnumbered = |player: usize| !attacks.once[player] | attacks.twice[1 - player] & !attacks.twice[player];
        let (weak, exposed, prey) = (outnumbered(rival), outnumbered(owner), board.owned[rival] & !attacks.royals);
        let royals = [scene.royal(rival), scene.royal(owner)];
        let [zone, near] = royals[0].map_or([B::NONE; 2], |royal| battle.royals.zones[royal.index()]);
        let (mut besiegers, mut imperilled) = (Besiegers { close: 0, near: 0, checks: B::NONE }, B::NONE);
        for index in features.troops_of(owner) {
            let (set, unit, troop) = (board.sets[index] & features.on_board, &battle.units[index], &self.troops[index]);
            if !set.any() {
                continue;
            }
            let (struck, first, feared) = (attacks.by_troop[index], troop.first, attacks.by_lesser[index]);
            for place in (struck & prey).places() {
                let pair = self.pair(index, board.troop_at[place.index()].into());
                sink.add(owner, pair + tempo + if weak.has(place) { HURTS } else { HITS }, 1);
            }
            sink.add(owner, first + LOOSE + tempo, count(set & !guarded));
            sink.add(owner, first + GUARDS, count(struck & own));
            sink.add(owner, first + ROAMS, count(struck & self.far_half[owner] & !hostile));
            besiegers.checks |= attacks.checks[index] & struck;
            if unit.is_royal || unit.soldier.is_some() {
                continue;
            }
            imperilled |= set & (feared | hostile & !guarded);
            let outposts = attacks.backed[owner] & !swept;
            sink.add(owner, first + SETTLED, count(set & !swept));
            sink.add(owner, first + SETTLED + 1, count(set & outposts));
            sink.add(owner, first + SETTLED + 2, count(attacks.steps[index] & outposts));
            let safe = !own & !feared & (!hostile | attacks.twice[owner] | board.occupied);
            for place in set.places() {
                let sight = attacks.sights[place.index()];
                besiegers.close += i32::from((sight & zone).any());
                besiegers.near += i32::from((sight & near).any());
                sink.add(owner, first + MOVES + cell([(count(sight & safe), MOST_MOVES)]), 1);
                for (royal, gaps) in royals.into_iter().zip([first + GAPS, first + GAPS + GAP]) {
                    let gap = royal.map_or(0, |royal| battle.royals.gap(royal, place));
                    sink.add(owner, gaps + cell([(gap, GAP)]), 1);
                }
                for &lesser in &unit.lesser {
                    // The owner's piece of the same kind attacks from here just the places from which the rival's would.
                    let reversed =
                        &battle.patterns.all[lesser - rival * self.kinds + owner * self.kinds][place.index()];
                    let safe = attacks.steps[lesser] & (!guarded | exposed & !attacks.by_lesser[lesser]);
                    let looms = (reversed.strikes & (reversed.leaps | sight) & safe).any();
                    sink.add(rival, self.pair(lesser, index) + LOOMS + 1 - tempo, looms.into());
                }
                self.judge_pins(scene, index, place, sink);
            }
        }
        sink.add(owner, self.forks + 3 * tempo + cell([(count(imperilled), 3)]), 1);
        besiegers
    }

    #[inline(always)]
    fn pair(&self, troop: usize, rival: usize) -> Feature {
        self.pairs[troop * self.kinds + if rival < self.kinds { rival } else { rival - self.kinds }]
    }

    #[inline(always)]
    fn judge_pins(&self, scene: Scene<B>, troop: usize, place: PlaceId, sink: &mut impl Sink) {
        let (Scene { board, attacks, .. }, patterns) = (scene, &scene.battle.patterns);
        let (pattern, sight) = (&patterns.all[troop][place.index()], attacks.sights[place.index()]);
        let greater = self.troops[troop].greater.iter().fold(B::NONE, |all, &rival| all | board.sets[rival]);
        for victim in (greater & pattern.strikes & !sight).places() {
            let (screen, owner) =
                (patterns.line_to(pattern, victim) & sight & board.occupied, usize::from(troop >= self.kinds));
            let sort =
                if (screen & board.owned[owner]).any() { 2 } else { (screen & attacks.twice[owner]).any().into() };
            let is_only = patterns.sight(pattern, board.occupied & !screen).has(victim);
            sink.add(owner, self.pair(troop, board.troop_at[victim.index()].into()) + PINS + sort, is_only.into());
        }
    }

    #[inline(always)]
    pub fn judge_shades(&self, scene: Scene<B>, musters: [Muster; 2], sink: &mut impl Sink) {
        let (board, soldiers, mut all) = (scene.board, &scene.attacks.soldiers, B::NONE);
        let bias = |places: B| 2 * (places & self.shade).count() as i32 - places.count() as i32;
        for (index, troop) in self.troops.iter().enumerate().filter(|(_, troop)| troop.keeps_shade) {
            let (set, owner) = (board.sets[index] & scene.features.on_board, usize::from(index >= self.kinds));
            sink.add(owner, troop.first + SHADES, bias(set) * bias(soldiers[owner]));
            sink.add(owner, troop.first + SHADES + 1, bias(set) * bias(soldiers[1 - owner]));
            all |= set;
        }
        if all.count() == 2 && bias(all) == 0 && (all & board.owned[0]).count() == 1 {
            let leader = usize::from(board.force[1] > board.force[0]);
            let lead = (board.force[leader] - board.force[1 - leader]) / UNIT;
            sink.add(leader, self.strangers + cell([(musters[leader].officers / (4 * UNIT), 4)]), lead.min(3));
        }
    }
}
