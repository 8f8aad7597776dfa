//! What an action did and which rule did it, from what the engine notes of each block of steps.

use houserules_engine::{Effect as Steps, Move, Piece, Position, Showing};
use houserules_reading::Readings;
use houserules_rules::{
    Counter, EntryId, EntryKind, Holding, KindId, Node, Num, PlaceId, Places, PlayerId, Rules, Scope, Slot, Stmt, Unit,
};

use crate::{Effect, Outcome};

type Pieces = [Vec<Piece>];

pub(super) struct Change<'a> {
    pub rules: &'a Rules,
    /// What the player calls a place.
    pub name: &'a dyn Fn(PlaceId) -> String,
    pub player: PlayerId,
    pub moves: &'a [Move],
    pub before: &'a Position,
    pub after: &'a Position,
    pub steps: &'a [Steps],
    pub showings: &'a [Showing],
    /// Each player's score before and after.
    pub scores: Vec<(i32, i32)>,
    pub opening: bool,
    pub is_throw: bool,
    pub ends_turn: bool,
    pub ends_game: bool,
}

/// A change of score.
pub(super) struct Gain {
    pub player: PlayerId,
    pub points: i32,
    /// `None` if the move or the turn itself made it.
    pub rule: Option<EntryId>,
}

pub(super) struct Account<'a> {
    pub rules: &'a Rules,
    pub outcomes: Vec<Outcome>,
    pub causes: Vec<EntryId>,
    pub teaches: Vec<EntryId>,
    pub gains: Vec<Gain>,
    pub captured: Vec<Piece>,
}

impl<'a> Account<'a> {
    pub fn new(rules: &'a Rules) -> Self {
        let (outcomes, causes, teaches, gains, captured) = Default::default();
        Self { rules, outcomes, causes, teaches, gains, captured }
    }

    pub fn add(&mut self, rule: Option<EntryId>, effects: impl IntoIterator<Item = Effect>) {
        let (effects, name) = (Vec::from_iter(effects), rule.map(|rule| self.rules.entry(rule).name.clone()));
        if effects.is_empty() {
            return;
        }
        self.teach(rule);
        match self.outcomes.last_mut() {
            Some(last) if last.rule == name => last.effects.extend(effects),
            _ => self.outcomes.push(Outcome { rule: name, effects }),
        }
    }

    fn teach(&mut self, rule: Option<EntryId>) {
        let is_new =
            |rule: &EntryId| !self.rules.is_bookkeeping(self.rules.entry(*rule)) && !self.teaches.contains(rule);
        self.teaches.extend(rule.filter(is_new));
    }
}

fn writes(steps: &Steps, slot: Option<Slot>) -> bool {
    steps.counters.iter().any(|change| Some(change.0) == slot)
}

impl<'a> Change<'a> {
    /// From one view to another, by steps that are not known.
    pub fn seen(
        rules: &'a Rules,
        name: &'a dyn Fn(PlaceId) -> String,
        player: PlayerId,
        [before, after]: [&'a Position; 2],
        showings: &'a [Showing],
    ) -> Self {
        let (moves, steps, scores, [opening, is_throw, ends_turn, ends_game]) = (&[], &[], Vec::new(), [false; 4]);
        Self {
            rules,
            name,
            player,
            moves,
            before,
            after,
            steps,
            showings,
            scores,
            opening,
            is_throw,
            ends_turn,
            ends_game,
        }
    }

    /// For those who see everything.
    pub fn account(&self) -> Account<'a> {
        let (rules, mut account) = (self.rules, Account::new(self.rules));
        // Where a later move of the turn takes, a rule may first have granted that.
        let takes_later = self.moves.first().is_some_and(|it| it.victim().is_none())
            && self.moves.iter().any(|it| it.victim().is_some());
        if !self.moves.is_empty() && !takes_later {
            self.note_captures(&mut account);
        }
        self.note_showings(&mut account);
        account.add(None, self.of_piles());
        let mut is_judged = !self.is_throw || !self.ends_turn;
        for steps in self.steps {
            if !is_judged && self.named(steps.rule).is_some() && self.may_throw_on() {
                is_judged = true;
                self.note_blank_throw(&mut account);
            }
            self.note_steps(&mut account, steps);
        }
        if takes_later {
            self.note_captures(&mut account);
        }
        // The steps are followed without the game's history, so the real scores have the last word.
        // But once the game is set up again, they are those of the next game.
        let restarts = rules.course.closing.as_ref().map(|closing| closing.restarts);
        let is_same_game = !self.steps.iter().any(|steps| writes(steps, restarts));
        for (player, &(was, now)) in rules.player_ids().zip(&self.scores).filter(|_| is_same_game) {
            let told: i32 = account.gains.iter().filter(|gain| gain.player == player).map(|gain| gain.points).sum();
            self.note_score(&mut account, None, player, was + told, now);
        }
        if !is_judged {
            self.note_blank_throw(&mut account);
        }
        let fills_in = self.ends_turn
            && rules.has_chance()
            && rules.cards.is_empty()
            && self.moves.last().is_some_and(|made| made.to().is_none());
        let is_blank = fills_in && account.outcomes.is_empty() && !self.scores.is_empty();
        account.add(None, is_blank.then_some(Effect::GainsNothing));
        account.add(None, self.of_players());
        account
    }

    /// Only a rule needs naming: the move and the turn are what the player has just done.
    pub fn named(&self, entry: EntryId) -> Option<EntryId> {
        (self.rules.entry(entry).kind == EntryKind::Rule).then_some(entry)
    }

    fn note_steps(&self, account: &mut Account, steps: &Steps) {
        let rule = self.named(steps.rule);
        let is_cause = matches!(self.rules.entry(steps.rule).kind, EntryKind::Rule | EntryKind::Turn);
        account.causes.extend((is_cause && !account.causes.contains(&steps.rule)).then_some(steps.rule));
        if steps.stops && rule.is_some() && !steps.turn_begun && !self.opening {
            return account.add(rule, [Effect::MissesTurn { player: self.player_name(steps.mover) }]);
        }
        if self.moves.is_empty() {
            account.add(rule, self.all_pieces().filter_map(|piece| self.journey(piece, steps)));
        }
        // Points that only follow their owners to the other side are no news, and the standing is told afterwards.
        if writes(steps, self.rules.course.sides_changed) {
            return;
        }
        for player in std::iter::once(self.player).chain(self.rules.player_ids().filter(|&it| it != self.player)) {
            if let Some(&(_, was, now)) = steps.counters.iter().find(|it| Some(it.0) == self.rules.score_slot(player)) {
                self.note_score(account, rule, player, was, now);
            }
        }
        if self.opening {
            return;
        }
        account.add(rule, self.of_counters(&steps.counters, !account.gains.is_empty()));
        let turn_order = |next| match self.player_name(next) {
            player if next == steps.mover && next == self.player => Effect::MovesAgain { player },
            player => Effect::MovesNext { player },
        };
        // What the turn itself says of the order of play holds every time, and is no news.
        account.add(rule, steps.next.filter(|_| self.rules.entry(steps.rule).kind != EntryKind::Turn).map(turn_order));
        account.add(rule, (steps.stops && rule.is_some() && self.ends_turn).then_some(Effect::EndsTurn));
    }

    pub fn note_score(&self, account: &mut Account, rule: Option<EntryId>, player: PlayerId, was: i32, now: i32) {
        if was != now {
            account.gains.push(Gain { player, points: now - was, rule });
            account.add(rule, [Effect::Scores { player: self.player_name(player), gain: now - was, total: now }]);
        }
    }

    /// Whether a turn can have throw after throw for as long as they go well.
    fn may_throw_on(&self) -> bool {
        let throws = |node: Node| node.contains(&mut |inner| matches!(inner, Node::Stmt(Stmt::Roll { .. })));
        let mut loops = |node| matches!(node, Node::Stmt(Stmt::While(..))) && throws(node);
        self.rules.sides[self.player.index()].turn.iter().any(|step| Node::Stmt(step).contains(&mut loops))
    }

    /// Says of a throw that ended the turn that it did, and that it brought nothing, where either could be in doubt.
    fn note_blank_throw(&self, account: &mut Account) {
        let is_news = |effect: &Effect| !matches!(effect, Effect::Forfeits { .. });
        let is_blank = !account.outcomes.iter().flat_map(|outcome| &outcome.effects).any(is_news);
        let Some((was, now)) = self.scores.get(self.player.index()).filter(|_| !self.opening) else { return };
        if is_blank && now <= was {
            match account.outcomes.first_mut() {
                Some(first) => first.effects.insert(0, Effect::GainsNothing),
                None => account.add(None, [Effect::GainsNothing]),
            }
        }
        if self.may_throw_on() {
            account.add(None, [Effect::EndsTurn]);
            let turn = self.rules.entries.iter().position(|entry| entry.kind == EntryKind::Turn);
            account.teach(turn.map(EntryId::new));
        }
    }

    /// The counters that the panel shows. One that only goes back to its start is no news after a change of score.
    pub fn of_counters(&self, changes: &[(Slot, i32, i32)], has_scored: bool) -> Vec<Effect> {
        let is_told = |counter: &&Counter| {
            let is_score = Some(counter.first_slot) == self.rules.score_slot(PlayerId(0));
            let is_shown = counter
                .entry
                .map(|entry| self.rules.entry(entry))
                .is_some_and(|it| it.kind == EntryKind::Counter && !it.is_aside());
            // The round that would have come next is no news.
            let is_moot = self.ends_game && counter.scope == Scope::Game;
            is_shown && !is_moot && counter.identifies && counter.scope != Scope::Place && !is_score
        };
        let effect = |&(slot, was, now): &(Slot, i32, i32)| {
            let holds_it = |it: &&Counter| (it.first_slot..it.slot(it.natural.len())).contains(&slot);
            let counter = self.rules.counters.iter().find(holds_it).filter(is_told)?;
            let index = slot.index() - counter.first_slot.index();
            self.of_counter(counter, index, was, now)
                .filter(|_| !has_scored || counter.natural[index] != Num::Const(now))
        };
        changes.iter().filter_map(effect).collect()
    }

    fn of_counter(&self, counter: &Counter, index: usize, was: i32, now: i32) -> Option<Effect> {
        let is_anothers = counter.scope == Scope::Player && index != self.player.index();
        let (player, label) = (is_anothers.then(|| self.player_name(PlayerId::new(index))), counter.label());
        let item = usize::try_from(now).unwrap_or(usize::MAX);
        Some(match counter.unit {
            Unit::Number if counter.per_turn && now < was => {
                (self.is_throw && now == 0).then_some(Effect::Forfeits { label, amount: was })?
            }
            Unit::Number if counter.per_turn && !self.is_throw => Effect::Grants { label, amount: now - was },
            Unit::Number if self.rules.match_slot(PlayerId::new(index)) == Some(counter.slot(index)) => {
                Effect::MatchPoints { player: self.player_name(PlayerId::new(index)), total: now }
            }
            Unit::Number => {
                let adds_up = counter.per_turn || counter.scope == Scope::Player && was != 0 && now != 0;
                Effect::Counts { player, label, was, now, adds_up }
            }
            Unit::Switch => Effect::Switches { player, label, on: now != 0 },
            Unit::Player => Effect::Names { player, label, name: self.rules.players.get(item)?.name.clone() },
            Unit::Suit | Unit::Rank | Unit::Dice => {
                Effect::Names { player, label, name: houserules_notation::write_value(self.rules, counter.unit, now) }
            }
            Unit::Kind => Effect::Names { player, label, name: self.rules.kinds.get(item)?.name.clone() },
        })
    }

    pub fn of_players(&self) -> Vec<Effect> {
        let finished = self.after.finished.iter().zip(1..).skip(self.before.finished.len());
        let finished = finished.map(|(&player, place)| Effect::Finishes { player: self.player_name(player), place });
        let lost = self.after.lost.iter().skip(self.before.lost.len()).filter(|_| self.rules.players.len() > 2);
        finished.chain(lost.map(|&player| Effect::IsOut { player: self.player_name(player) })).collect()
    }

    /// The ends of the moves, or where a throw moved pieces by itself, the places that changed.
    pub fn places(&self) -> Places {
        let differs = |place: &PlaceId| self.before.pieces[place.index()] != self.after.pieces[place.index()];
        if self.moves.is_empty() {
            return self.rules.board.on_board.iter().filter(differs).collect();
        }
        let ends = self.moves.iter().flat_map(|made| [made.from(), made.to()]).flatten();
        ends.map(|place| self.rules.cards.first_copy(place)).collect()
    }

    /// Where a throw by itself has brought the player's pieces.
    pub fn arrival(&self) -> Option<String> {
        let (before, after, board) = (&self.before.pieces, &self.after.pieces, self.rules.board.on_board);
        let own = self.all_pieces().filter(|piece| piece.owner == self.player);
        let reached: Vec<PlaceId> = own.flat_map(|piece| self.surplus(after, before, piece, board)).collect();
        (self.moves.is_empty() && !reached.is_empty()).then(|| self.names(&reached).join(", "))
    }

    fn note_captures(&self, account: &mut Account) {
        let (before, after, board) = (&self.before.pieces, &self.after.pieces, self.rules.board.on_board);
        // A move that captures by itself needs no rule to explain it.
        let takes = |steps: &&Steps| {
            let enemies =
                steps.pieces.iter().filter(|(place, piece, _)| board.contains(*place) && piece.owner != self.player);
            enemies.map(|&(.., more)| more).sum::<i32>() < 0
        };
        let rule = self.steps.iter().find(takes).and_then(|steps| self.named(steps.rule));
        let rule = rule.filter(|_| self.moves.iter().all(|made| made.victim().is_none()));
        for piece in self.all_pieces().filter(|piece| piece.owner != self.player) {
            let (left, reached) =
                (self.surplus(before, after, piece, board), self.surplus(after, before, piece, board));
            let taken = left.len().saturating_sub(reached.len());
            if taken > 0 && reached.is_empty() && self.rules.board.disc_shift.is_none() {
                let owner = (self.rules.players.len() > 2).then(|| self.player_name(piece.owner));
                account.add(rule, [Effect::Takes { piece: self.kind_name(piece), owner, places: self.names(&left) }]);
            } else if taken > 0 {
                account.add(rule, [Effect::TakesPieces(taken)]);
            }
            // One that changed sides, or went to a hand or a bar, is still to be seen.
            let total = |pieces: &Pieces| pieces.iter().flatten().count();
            account.captured.extend(std::iter::repeat_n(piece, if total(after) < total(before) { taken } else { 0 }));
        }
        let own = |pieces: &Pieces| pieces.iter().flatten().filter(|piece| piece.owner == self.player).count();
        let lost = own(before).saturating_sub(own(after));
        account.add(None, (lost > 0).then_some(Effect::LosesPieces(lost)));
        let promotions = self.moves.iter().filter_map(|made| made.becomes().filter(|&kind| kind != made.piece));
        account
            .add(None, promotions.map(|kind| Effect::Becomes { piece: self.rules.kinds[kind.index()].name.clone() }));
    }

    fn journey(&self, piece: Piece, steps: &Steps) -> Option<Effect> {
        let [from, to] = [-1, 1].map(|sign| {
            let changed = steps.pieces.iter().filter(|&&(_, other, more)| other == piece && more.signum() == sign);
            changed.map(|&(place, ..)| (self.name)(place)).collect::<Vec<_>>()
        });
        let owner = (piece.owner != self.player).then(|| self.player_name(piece.owner));
        (!from.is_empty() || !to.is_empty()).then(|| Effect::Travels { piece: self.kind_name(piece), owner, from, to })
    }

    /// Each place once for every such piece that it holds in one position and not in the other.
    fn surplus(&self, one: &Pieces, other: &Pieces, piece: Piece, places: Places) -> Vec<PlaceId> {
        let depth = if self.rules.board.holding == Holding::Stacked { 1 } else { usize::MAX };
        let count = |pieces: &Pieces, place: PlaceId| {
            pieces[place.index()].iter().take(depth).filter(|&&there| there == piece).count()
        };
        let more = |place| std::iter::repeat_n(place, count(one, place).saturating_sub(count(other, place)));
        places.iter().flat_map(more).collect()
    }

    fn all_pieces(&self) -> impl Iterator<Item = Piece> + use<> {
        let kinds = (0..self.rules.kinds.len()).map(KindId::new);
        self.rules.player_ids().flat_map(move |owner| kinds.clone().map(move |kind| Piece { owner, kind }))
    }

    pub fn names(&self, places: &[PlaceId]) -> Vec<String> {
        places.iter().map(|&place| (self.name)(place)).collect()
    }

    pub fn kind_name(&self, piece: Piece) -> String {
        self.rules.kinds[piece.kind.index()].name.clone()
    }

    pub fn player_name(&self, player: PlayerId) -> String {
        self.rules.players[player.index()].name.clone()
    }
}
