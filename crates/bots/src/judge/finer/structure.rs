//! How soldiers stand to each other and to the royal pieces, and what helps a passed one along.

use houserules_engine::bits::Bits;
use houserules_rules::PlaceId;

use super::forces::Muster;
use super::{Maker, Notes, Scene, cell};
use crate::hashed::mix;
use crate::judge::battle::Battle;
use crate::judge::soldiers::{FAR, Soldier};
use crate::judge::tables::{Feature, Sink};
use crate::study::{Study, UNIT};

/// The classes of a soldier's moves to go.
const TO_GO: usize = FAR + 1;

pub(super) struct Structure<B> {
    /// For each player, each place: its file and rank as they see them, and how far that file is from the edge.
    seen: [Vec<[i32; 3]>; 2],
    /// For each place, its file and the next ones.
    lanes: Vec<B>,
    soldiers: Vec<Ranks>,
    passers: Feature,
}

/// The tables of one troop of soldiers.
struct Ranks {
    troop: usize,
    /// Another soldier in the same lane: by whose it is, its file, this one's moves to go, and the ranks between them.
    neighbours: Feature,
    /// One that is not passed, by whether a rival's bars its path: by the moves to go and whether it is backed. Then
    /// whether its next step is lost.
    held: Feature,
    backward: Feature,
    /// A royal piece: by whose it is, and the files and the ranks between them.
    royals: Feature,
    /// Beside its own royal piece's file, and beside the rival's: by its distance from the edge and its moves to go.
    screen: Feature,
    /// A passed one by the moves to go: free to step, guarded, with its whole path guarded, and by the rival's officers.
    passed: Feature,
    /// By its distance from the edge, and whether it outruns the rival's lone royal piece.
    wing: Feature,
    outruns: Feature,
}

impl<B: Bits> Structure<B> {
    pub fn new(study: &Study, battle: &Battle<B>, maker: &mut Maker) -> Self {
        let places = || (0..study.rules.board.places.len()).map(PlaceId::new);
        let seen = [0, 1].map(|player| {
            let view = &study.views[player];
            let see = |(file, rank): (i32, i32)| [file, rank, file.min(view.files - 1 - file)];
            places().map(|place| view.at(place).map_or([0; 3], see)).collect::<Vec<_>>()
        });
        let lane = |place: PlaceId| {
            let is_in_lane = |other: &PlaceId| (seen[0][other.index()][0] - seen[0][place.index()][0]).abs() < 2;
            B::of(&study.rules.board.on_board.iter().filter(is_in_lane).collect())
        };
        let ranks = |troop| {
            let mut table = |title, features| maker.table(title, &[troop], 1, features);
            Ranks {
                troop,
                neighbours: table("neighbours", 2 * 2 * TO_GO * 7),
                held: table("held", 2 * TO_GO * 2),
                backward: table("backward", 2),
                royals: table("royals", 2 * 5 * 9),
                screen: table("screen", 2 * 4 * TO_GO),
                passed: table("passed", 7 * TO_GO),
                wing: table("wing", 4),
                outruns: table("outruns", 1),
            }
        };
        let soldiers =
            (0..battle.units.len()).filter(|&troop| battle.units[troop].soldier.is_some()).map(ranks).collect();
        Self { lanes: places().map(lane).collect(), seen, soldiers, passers: maker.table("passers", &[], 1, 4) }
    }

    /// For each player, gives the places that their soldiers attack or may come to attack.
    #[inline(always)]
    pub fn judge(&self, scene: Scene<B>, musters: [Muster; 2], notes: &mut Notes<B>, sink: &mut impl Sink) -> [B; 2] {
        let key = scene.attacks.formation;
        let reach = notes.soldiers.or_find(key, sink, |sink| self.among_themselves(scene, sink));
        let royals = [0, 1].map(|owner| scene.royal(owner).map_or(u16::MAX, |place| place.0));
        let key = mix(key, u64::from(royals[0]) << 16 | u64::from(royals[1]));
        notes.shelters.or_find(key, sink, |sink| self.about_royals(scene, sink));
        for ranks in &self.soldiers {
            for (owner, soldier, place) in ranks.each(scene, scene.attacks.passed) {
                ranks.judge_passed(scene, (owner, soldier, place), musters[1 - owner], sink);
            }
        }
        reach
    }

    fn among_themselves(&self, scene: Scene<B>, sink: &mut impl Sink) -> [B; 2] {
        let (attacks, mut reach) = (scene.attacks, [B::NONE; 2]);
        for ranks in &self.soldiers {
            for (owner, soldier, place) in ranks.each(scene, scene.features.on_board) {
                let (seen, rivals, to_go) = (&self.seen[owner], attacks.soldiers[1 - owner], soldier.to_goal(place));
                let ([file, rank, inset], to_go) = (seen[place.index()], (to_go as i32, TO_GO));
                reach[owner] |= soldier.reach(place);
                for other in (self.lanes[place.index()] & (attacks.soldiers[owner] | rivals) & !B::one(place)).places()
                {
                    let ([other_file, other_rank, _], is_rival) = (seen[other.index()], rivals.has(other));
                    let (aside, ahead) = ((other_file - file).abs(), other_rank - rank);
                    let index = cell([(is_rival.into(), 2), (aside, 2), to_go, (ahead + 1, 7)]);
                    sink.add(owner, ranks.neighbours + index, (is_rival || ahead >= 0).into());
                }
                if attacks.passed.has(place) {
                    sink.add(owner, ranks.wing + cell([(inset, 4)]), 1);
                    continue;
                }
                let barred = (i32::from((soldier.path(place) & rivals).any()), 2);
                sink.add(owner, ranks.held + cell([barred, to_go, (attacks.backed[owner].has(place).into(), 2)]), 1);
                let next = scene.battle.patterns.all[ranks.troop][place.index()].quiet;
                let is_backward = (next & attacks.backed[1 - owner] & !attacks.backed[owner]).any();
                sink.add(owner, ranks.backward + cell([barred]), is_backward.into());
            }
        }
        for owner in 0..2 {
            sink.add(owner, self.passers + cell([((attacks.passed & attacks.soldiers[owner]).count() as i32, 4)]), 1);
        }
        reach
    }

    fn about_royals(&self, scene: Scene<B>, sink: &mut impl Sink) {
        let royals = [0, 1].map(|owner| scene.royal(owner));
        for ranks in &self.soldiers {
            for (owner, soldier, place) in ranks.each(scene, scene.features.on_board) {
                let [file, rank, inset] = self.seen[owner][place.index()];
                for whose in 0..2 {
                    let Some(royal) = royals[owner ^ whose] else { continue };
                    let ([royal_file, royal_rank, _], whose) = (self.seen[owner][royal.index()], (whose as i32, 2));
                    let aside = (royal_file - file).abs();
                    sink.add(owner, ranks.royals + cell([whose, (aside, 5), (royal_rank - rank + 4, 9)]), 1);
                    let index = cell([whose, (inset, 4), (soldier.to_goal(place) as i32, TO_GO)]);
                    sink.add(owner, ranks.screen + index, (aside < 2).into());
                }
            }
        }
    }
}

impl Ranks {
    /// Those of the troop that stand on some places, each with its owner.
    #[inline(always)]
    fn each<'s, B: Bits>(&self, scene: Scene<'s, B>, on: B) -> impl Iterator<Item = (usize, &'s Soldier<B>, PlaceId)> {
        let (owner, soldier) =
            (scene.features.pieces[self.troop].owner.index(), &scene.battle.units[self.troop].soldier);
        (scene.board.sets[self.troop] & on).places().map_while(move |place| Some((owner, soldier.as_ref()?, place)))
    }

    #[inline(always)]
    fn judge_passed<B: Bits>(
        &self,
        scene: Scene<B>,
        (owner, soldier, place): (usize, &Soldier<B>, PlaceId),
        rivals: Muster,
        sink: &mut impl Sink,
    ) {
        let (attacks, to_go) = (scene.attacks, soldier.to_goal(place));
        let (passed, guarded) = (self.passed + 7 * to_go, attacks.once[owner]);
        let next = scene.battle.patterns.all[self.troop][place.index()].quiet & !scene.board.occupied;
        sink.add(owner, passed, (next & (guarded | !attacks.hostile[owner])).any().into());
        sink.add(owner, passed + 1, guarded.has(place).into());
        sink.add(owner, passed + 2, (!(soldier.path(place) & !guarded).any()).into());
        sink.add(owner, passed + 3 + cell([(rivals.officers / (7 * UNIT / 2), 4)]), 1);
        if let Some(royal) = scene.royal(1 - owner).filter(|_| rivals.officers == 0) {
            let steps = scene.battle.royals.gap(royal, soldier.goal(place)) - i32::from(owner != scene.mover);
            sink.add(owner, self.outruns, (steps > to_go as i32).into());
        }
    }
}
