//! Features of a race with dice: the lead, the pieces that a throw could hit, and the places held against a rival.
//!
//! A rival's course is one word, in which bit `n` is the place from which that rival has `n` pips to go.

use houserules_engine::bits::Bits;
use houserules_rules::{Node, Num, Stmt};

use super::board::Board;
use super::features::Features;
use super::tables::{Feature, Sink, Tables};
use crate::study::{Contact, Study};

const LONGEST: i32 = 63;
/// With more, the throws are too many to go through.
const MOST_FACES: usize = 8;
/// The value of a feature that is a certainty, or the whole of something.
const WHOLE: i32 = 64;
const LONGEST_WALL: usize = 6;

pub(super) struct Race {
    contact: Contact,
    faces: Vec<u32>,
    has_two_dice: bool,
    /// For each troop that races, how far it has to go from each place.
    to_go: Vec<Option<Vec<i32>>>,
    /// For each player, one such troop.
    courses: Vec<Option<usize>>,
    /// The pips to go against the rival's, once the two have passed each other, and before. Each with the owner to move
    /// and not.
    lead: Feature,
    /// With the owner to move and not: the chance of being hit, the pips at stake, and that chance times the rival's walls.
    peril: Feature,
    /// The length of the longest wall before a rival.
    wall: Feature,
    /// The share of throws that stop the rival's last piece, that squared, and that times the pieces there; then the
    /// same for all the rival's pieces, the places held, and the lone pieces.
    blocks: Feature,
    /// How far the last piece has to go, in sixths of the course; then having passed every rival.
    last: Feature,
}

impl Race {
    pub fn new(study: &Study, tables: &mut Tables) -> Option<Self> {
        let (rules, troops) = (study.rules, &study.army.troops);
        let is_short = |to_go: &Vec<i32>| to_go.iter().all(|&left| left <= LONGEST);
        let to_go: Vec<_> = troops.iter().map(|troop| troop.to_go.clone().filter(is_short)).collect();
        if !rules.has_chance_in_play() || rules.faces.len() > MOST_FACES || to_go.iter().all(Option::is_none) {
            return None;
        }
        let course =
            |player| (0..troops.len()).find(|&troop| troops[troop].piece.owner == player && to_go[troop].is_some());
        let mut throws_two = |node| matches!(node, Node::Stmt(Stmt::Roll { dice: Num::Const(2..), .. }));
        let walls: Vec<_> = (0..=LONGEST_WALL as i32).map(|length| [3 * length * length; 2]).collect();
        Some(Self {
            contact: Contact::of(rules),
            faces: rules.faces.iter().map(|&face| u32::from(face).min(LONGEST as u32 / 4)).collect(),
            has_two_dice: rules.sides[0].turn.iter().any(|step| Node::Stmt(step).contains(&mut throws_two)),
            courses: rules.player_ids().map(course).collect(),
            lead: tables.blank("lead", 0, WHOLE, 4),
            peril: tables.add("peril", 0, WHOLE, &[-10, -20, 0, -50, -200, -50].map(|weight| [weight; 2])),
            wall: tables.add("wall", 0, 1, &walls),
            blocks: tables.add("blocks", 0, WHOLE, &[30, 0, 0, 30, 100, 0].map(|weight| [weight; 2])),
            last: tables.blank("last", 0, 1, 8),
            to_go,
        })
    }

    pub fn judge<B: Bits>(&self, features: &Features<B>, board: &Board<B>, mover: usize, sink: &mut impl Sink) {
        let courses = || self.courses.iter().enumerate().filter_map(|(player, troop)| Some((player, (*troop)?)));
        let pieces = |troop: usize| {
            let counts = &board.counts[troop * features.places.count..];
            board.sets[troop].places().map(move |place| (place, counts[place.index()]))
        };
        let (mut pips, mut spots, mut walls) = ([0; 8], [0u64; 8], [0; 8]);
        for (player, troop) in courses() {
            let to_go = self.to_go[troop].as_deref().unwrap_or_default();
            for (place, count) in pieces(troop) {
                pips[player] += to_go[place.index()] * count;
                spots[player] |= 1 << to_go[place.index()];
                walls[player] += i32::from((1..=6).contains(&to_go[place.index()]) && self.holds(count));
            }
        }
        for (owner, troop) in courses() {
            let (own_course, tempo) = (self.to_go[troop].as_deref().unwrap_or_default(), usize::from(owner != mover));
            let mut is_engaged = false;
            for (rival, theirs) in courses().filter(|&(rival, _)| rival != owner) {
                let (course, hindmost) =
                    (self.to_go[theirs].as_deref().unwrap_or_default(), (spots[rival] | 1).ilog2());
                let (mut held, mut lone, mut stakes) = (0u64, 0u64, [0u8; 64]);
                for (place, count) in pieces(troop).filter(|&(place, _)| features.on_board.has(place)) {
                    let spot = course[place.index()] as usize;
                    if (1..hindmost as usize).contains(&spot) {
                        *(if self.holds(count) { &mut held } else { &mut lone }) |= 1 << spot;
                        stakes[spot] = own_course[place.index()] as u8;
                    }
                }
                let is_met = held | lone != 0 && self.contact != Contact::default();
                let spread = ((pips[owner] + pips[rival]) as u32 * 16).isqrt().max(1) as i32;
                let lead = (4 * WHOLE * (pips[rival] - pips[owner]) / spread).clamp(-4 * WHOLE, 4 * WHOLE);
                sink.add(owner, self.lead + 2 * usize::from(is_met) + tempo, lead);
                if !is_met {
                    continue;
                }
                is_engaged = true;
                if self.contact.hits && lone != 0 {
                    let length = own_course.iter().copied().max().unwrap_or(1).max(1);
                    let (mut hits, mut lost) = (0, 0);
                    let all = self.each_throw(spots[rival] & !1, held, |reached, ways| {
                        if reached & lone != 0 {
                            hits += ways;
                            lost += ways * (length - i32::from(stakes[(reached & lone).ilog2() as usize]));
                        }
                    });
                    sink.add(owner, self.peril + 3 * tempo, WHOLE * hits / all);
                    sink.add(owner, self.peril + 3 * tempo + 1, WHOLE * lost / (all * length));
                    sink.add(owner, self.peril + 3 * tempo + 2, WHOLE * hits * walls[rival].pow(2) / (all * 16));
                    sink.add(owner, self.blocks + 5, WHOLE / 4 * lone.count_ones() as i32);
                }
                if held != 0 {
                    let stragglers = pieces(theirs).filter(|(place, _)| course[place.index()] as u32 + 2 >= hindmost);
                    self.judge_walls(owner, held, spots[rival], stragglers.map(|(_, count)| count).sum(), sink);
                }
            }
            let length = own_course.iter().copied().max().unwrap_or(1).max(1) as u32;
            sink.add(owner, self.last + (6 * (spots[owner] | 1).ilog2() / length) as usize, 1);
            sink.add(owner, self.last + 7, (!is_engaged).into());
        }
    }

    fn holds(&self, count: i32) -> bool {
        self.contact.holders.is_some_and(|holders| count as usize >= holders)
    }

    fn judge_walls(&self, owner: usize, held: u64, rivals: u64, stragglers: i32, sink: &mut impl Sink) {
        let longest = std::iter::successors(Some(held), |run| Some(run & run >> 1)).take_while(|&run| run != 0).count();
        sink.add(owner, self.wall + longest.min(LONGEST_WALL), 1);
        let (last, faces) = (1u64 << (rivals | 1).ilog2(), self.faces.len() as i32);
        // A throw frees the last piece if that can get past the places which one die reaches.
        let (beyond, mut stopped) = (last >> self.faces.last().unwrap_or(&1), 0);
        let all = self.each_throw(last, held, |reached, ways| {
            stopped += ways * i32::from(reached & (2 * beyond).saturating_sub(1) == 0);
        });
        let share = WHOLE * stopped / all;
        sink.add(owner, self.blocks, share);
        sink.add(owner, self.blocks + 1, share * share / WHOLE);
        sink.add(owner, self.blocks + 2, share * share / WHOLE * stragglers.min(8) / 2);
        let barred: u32 = self.faces.iter().map(|&face| (rivals >> face & held).count_ones()).sum();
        sink.add(owner, self.blocks + 3, WHOLE * barred as i32 / (2 * faces));
        sink.add(owner, self.blocks + 4, WHOLE / 4 * held.count_ones() as i32);
    }

    /// Tells where each throw lets the pieces land, and in how many ways it comes up. Gives the sum of those.
    #[inline]
    fn each_throw(&self, pieces: u64, held: u64, mut tell: impl FnMut(u64, i32)) -> i32 {
        let step = |from: u64, face: u32| from >> face & !held;
        for (index, &face) in self.faces.iter().enumerate() {
            let once = step(pieces, face);
            if !self.has_two_dice {
                tell(once, 1);
                continue;
            }
            tell((0..3).fold(once, |reached, _| reached | step(reached, face)), 1);
            for &other in &self.faces[..index] {
                tell(once | step(pieces, other) | step(once, other) | step(step(pieces, other), face), 2);
            }
        }
        (self.faces.len() as i32).pow(1 + u32::from(self.has_two_dice)).max(1)
    }
}
