//! All the features of one game, and the eye that finds them in a position.

use std::ops::Range;
use std::sync::Arc;

use houserules_engine::bits::Bits;
use houserules_engine::cpu::{Cpu, Modern};
use houserules_engine::{Action, Game, Piece};
use houserules_rules::{Holding, PlayerId};

use super::attacks::Attacks;
use super::battle::{Battle, Impression};
use super::board::Board;
use super::counts::Counts;
use super::finer::{Finer, Notes, Scene};
use super::lines::Lines;
use super::places::Places;
use super::race::Race;
use super::recall::Recall;
use super::room::{Groups, Territory};
use super::tables::{Feature, Sink, Tables};
use super::weights::{Balance, Scales, Sums, Term, Weights};
use crate::study::{Material, Study, UNIT};

const FORMATIONS: usize = 2048;

/// Features whose sets of places have some width.
pub(super) trait Lens: Send + Sync {
    /// It serves one set of weights only.
    fn eye(self: Arc<Self>) -> Box<dyn Eye>;

    /// Whether the derived weights say anything about who is ahead.
    fn is_guided(&self, study: &Study) -> bool;

    /// Roughly the nanoseconds that a look at a position takes.
    fn cost(&self, study: &Study) -> u64;
}

pub(super) trait Eye: Send {
    /// The sums of each player's weights, and the stage of the game.
    fn weigh(&mut self, game: &dyn Game, weights: &Weights) -> (Sums, i32);

    /// Gives the stage of the game.
    fn list(&mut self, game: &dyn Game, weights: &Weights, tables: &Tables, terms: &mut Vec<Term>) -> i32;

    /// Of the position last looked at, as are all that follow.
    fn foresee(&self, me: PlayerId, actions: &[Action], seen: &mut Vec<Impression>);

    /// No less than what a capture or a promotion gains, unless that seems to lose more. `None` if it cannot tell.
    fn best_gain(&self, player: PlayerId) -> Option<i32>;

    /// False only if no royal piece of the player's is attacked.
    fn may_be_in_check(&self, player: PlayerId) -> bool;

    /// Whether a player has a piece that is neither royal nor a soldier, and so is unlikely to run out of harmless moves.
    fn has_officers(&self, player: PlayerId) -> bool;
}

pub(super) struct Features<B> {
    pub players: usize,
    /// Those of the troops: for each player, each kind.
    pub pieces: Vec<Piece>,
    kinds: usize,
    pub worths: Vec<i32>,
    pub on_board: B,
    /// The places that hold any number of pieces.
    pub shared: B,
    pub places: Places,
    pub lines: Lines,
    battle: Option<Battle<B>>,
    finer: Option<Finer<B>>,
    territory: Option<Territory<B>>,
    groups: Option<Groups<B>>,
    race: Option<Race>,
    counts: Counts,
    /// Being the mover, before the turn has begun and after.
    tempo: Feature,
    /// Being each player, in a game where that may matter.
    seats: Feature,
    /// The lead in force as a share of all that is left, which makes whoever is ahead exchange.
    share: Option<Feature>,
    /// For each troop: a piece under one of its owner's, and under a rival's.
    buried: Vec<Feature>,
}

impl<B: Bits> Features<B> {
    pub fn new(study: &Study, tables: &mut Tables) -> Self {
        let (rules, army) = (study.rules, &study.army);
        let (board, is_prized) = (&rules.board, army.material == Material::Good);
        let stacked = army.troops.iter().filter(|_| board.holding == Holding::Stacked && is_prized);
        let buried = stacked.map(|troop| {
            let derived = [[troop.worth * 4 / 5; 2], [-10; 2]];
            tables.add(&format!("buried.{}", study.name(troop)), study.signature(troop), 1, &derived)
        });
        let mut features = Self {
            buried: buried.collect(),
            players: rules.players.len(),
            pieces: army.troops.iter().map(|troop| troop.piece).collect(),
            kinds: rules.kinds.len(),
            worths: army.troops.iter().map(|troop| if troop.is_royal { 20 * UNIT } else { troop.worth }).collect(),
            on_board: B::of(&board.on_board),
            shared: B::of(&if board.holding == Holding::Shared { board.on_board | board.areas } else { board.areas }),
            places: Places::new(study, tables),
            lines: Lines::new(study, tables),
            battle: Battle::new(study, tables),
            finer: None,
            territory: Territory::new(study, tables),
            groups: Groups::new(study, tables),
            race: Race::new(study, tables),
            counts: Counts::new(study, tables),
            tempo: tables.blank("tempo", 0, 1, 2),
            seats: tables.blank("seat", 0, 1, rules.players.len()),
            share: (is_prized && rules.players.len() == 2).then(|| tables.add("share", 0, 64, &[[UNIT / 2; 2]])),
        };
        if const { Finer::<B>::FITS } {
            features.finer = features.battle.as_ref().and_then(|battle| Finer::new(study, battle, tables));
        }
        features
    }

    #[inline(always)]
    pub fn troops_of(&self, owner: usize) -> Range<usize> {
        owner * self.kinds..(owner + 1) * self.kinds
    }

    #[inline(always)]
    pub fn troop(&self, piece: Piece) -> usize {
        piece.owner.index() * self.kinds + piece.kind.index()
    }
}

impl<B: Bits> Lens for Features<B> {
    fn eye(self: Arc<Self>) -> Box<dyn Eye> {
        let (board, attacks) = (Board::empty(&self), Attacks::empty(&self));
        let formations = Recall::new(if self.battle.is_some() { FORMATIONS } else { 1 }, B::NONE);
        Box::new(Look { features: self, board, attacks, formations, notes: None, fronts: Vec::new() })
    }

    fn is_guided(&self, study: &Study) -> bool {
        // Where the board fills up, playing games out says more than counting what is there so far.
        let has_aim = study.army.has_aim || self.groups.is_some() || self.counts.is_wished;
        self.lines.is_wished || !study.traits.fills_board && has_aim
    }

    fn cost(&self, study: &Study) -> u64 {
        let (pieces, squares) = (study.rules.setup.len().min(64), self.on_board.count() as usize);
        let crossings = self.lines.crossing.iter().map(Vec::len).max().unwrap_or(0);
        let parts = [
            (true, 30 + 5 * self.pieces.len() + 8 * self.counts.len() + 8 * crossings),
            (study.traits.has_side_effects, 10 * crossings),
            (self.battle.is_some(), 12 * pieces + 12 * self.pieces.len()),
            (self.territory.is_some(), 8 * squares),
            (self.groups.is_some(), 300),
            (self.race.is_some(), 150 * self.players * self.players),
            (!self.buried.is_empty(), 30 * pieces),
        ];
        let words = (B::WIDTH / 64).min(4) as u64;
        parts.iter().filter(|part| part.0).map(|part| part.1 as u64).sum::<u64>() * (1 + words) / 2
    }
}

struct Look<B> {
    features: Arc<Features<B>>,
    board: Board<B>,
    attacks: Attacks<B>,
    /// Soldiers move seldom, so what their places alone come to is remembered.
    formations: Recall<B>,
    notes: Option<Notes<B>>,
    fronts: Vec<B>,
}

impl<B: Bits> Look<B> {
    /// Finds the features that the board does not keep up itself, and gives the stage of the game.
    #[inline(always)]
    fn survey(&mut self, game: &dyn Game, is_fine: bool, sink: &mut impl Sink) -> i32 {
        let (features, board, mover) = (&*self.features, &self.board, game.mover().index());
        sink.add(mover, features.tempo + usize::from(game.turn_begun()), 1);
        (0..features.players).for_each(|player| sink.add(player, features.seats + player, 1));
        for (troop, piece) in features.pieces.iter().enumerate() {
            let number = features.places.number(troop, board.numbers[troop]);
            number.into_iter().for_each(|feature| sink.add(piece.owner.index(), feature, 1));
        }
        if let Some(share) = features.share {
            let [first, second] = [0, 1].map(|player| i64::from(board.force[player]));
            sink.add(0, share, (256 * (first - second) / (first + second).max(1)) as i32);
        }
        for (troop, &buried) in features.buried.iter().enumerate() {
            let piece = features.pieces[troop];
            for place in board.occupied.places() {
                let under = game.count(place, piece) as i32 - i32::from(board.sets[troop].has(place));
                sink.add(
                    piece.owner.index(),
                    buried + usize::from(!board.owned[piece.owner.index()].has(place)),
                    under,
                );
            }
        }
        if let Some(battle) = &features.battle {
            battle.royals.count_checks(game, &mut self.attacks);
            battle.judge(features, board, &mut self.attacks, &mut self.formations, mover, sink);
            if const { Finer::<B>::FITS }
                && let Some(finer) = features.finer.as_ref().filter(|_| is_fine)
            {
                let scene = Scene { features, battle, board, attacks: &self.attacks, mover };
                finer.judge(scene, self.notes.get_or_insert_with(Notes::new), sink);
            }
        }
        if let Some(territory) = &features.territory {
            territory.judge(features, board, &mut self.fronts, mover, sink);
        }
        if let Some(groups) = &features.groups {
            groups.judge(board, sink);
        }
        if let Some(race) = &features.race {
            race.judge(features, board, mover, sink);
        }
        let by_counters = features.counts.judge(game, sink);
        features.places.stage(board.progress).unwrap_or(by_counters)
    }

    /// As [`Eye::weigh`], for two players.
    #[inline(always)]
    fn balance(&mut self, game: &dyn Game, weights: &Weights) -> (Sums, i32) {
        self.board.update(game, &self.features, weights);
        let (mut balance, mut sums) =
            (Balance { weights: &weights.features, lead: self.board.sums[0] }, self.board.sums);
        let stage = self.survey(game, weights.are_learned, &mut balance);
        sums[0] = balance.lead;
        (sums, stage)
    }
}

impl<B: Bits> Eye for Look<B> {
    fn weigh(&mut self, game: &dyn Game, weights: &Weights) -> (Sums, i32) {
        if const { cfg!(target_arch = "x86_64") && B::WIDTH <= 128 }
            && self.features.players == 2
            && let Some(cpu) = Modern::detect()
        {
            return cpu.run(
                #[inline(always)]
                || self.balance(game, weights),
            );
        }
        self.board.update(game, &self.features, weights);
        let mut scales = Scales { weights: &weights.features, sums: self.board.sums, players: self.features.players };
        let stage = self.survey(game, weights.are_learned, &mut scales);
        (scales.sums, stage)
    }

    fn list(&mut self, game: &dyn Game, weights: &Weights, tables: &Tables, terms: &mut Vec<Term>) -> i32 {
        self.board.update(game, &self.features, weights);
        terms.clear();
        self.board.list(&self.features, tables, terms);
        self.survey(game, true, terms)
    }

    fn foresee(&self, me: PlayerId, actions: &[Action], seen: &mut Vec<Impression>) {
        let features = &*self.features;
        let worth = |kind| features.worths[features.troop(Piece { owner: me, kind })];
        seen.clear();
        seen.extend(actions.iter().map(|action| {
            let (mut seen, Action::Move(made)) = (Impression::default(), action) else { return Impression::default() };
            seen.worth = made.piece().map_or(0, worth);
            if let Some(victim) = made.victim() {
                seen.gain = features.worths[usize::from(self.board.troop_at[victim.index()])];
            }
            seen.gain += made.becomes().map_or(0, |kind| (worth(kind) - seen.worth).max(0));
            if let Some(battle) = &features.battle {
                battle.foresee(features, &self.attacks, me, made, &mut seen);
            }
            seen
        }));
    }

    fn best_gain(&self, player: PlayerId) -> Option<i32> {
        let battle = self.features.battle.as_ref().filter(|battle| battle.is_whole)?;
        Some(battle.best_gain(&self.features, &self.board, &self.attacks, player.index()))
    }

    fn has_officers(&self, player: PlayerId) -> bool {
        let owner = player.index();
        let officers = self.board.owned[owner] & !self.attacks.soldiers[owner] & !self.attacks.royals;
        self.features.battle.is_some() && officers.any()
    }

    fn may_be_in_check(&self, player: PlayerId) -> bool {
        let Some(battle) = self.features.battle.as_ref().filter(|battle| battle.is_whole) else { return true };
        let royal = self.features.troops_of(player.index()).filter(|&troop| battle.units[troop].is_royal);
        let royals = royal.fold(B::NONE, |all, troop| all | self.board.sets[troop]);
        !royals.any() || (royals & self.attacks.hostile[player.index()]).any()
    }
}
