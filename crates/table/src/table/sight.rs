//! What each party may see. Every channel to a client is made here, or from the log.

use houserules_engine::{Action, Game, Move, Next, Position, Viewer};
use houserules_notation::{is_shuffling, list_moves, write_position};
use houserules_rules::{PlaceId, Places, PlayerId, Rules, Slot, Unit};
use houserules_view::{Accent, Layout, Scene, Style};

use super::log::{Entry, Eyes, turns};
use super::witness::seen_counters;
use super::{Handover, Table, keeps_to};
use crate::command::{self, OFFER_DRAW};
use crate::pointing::Flicks;
use crate::{Board, Dice, Party, Prompt, Sitter, State, Tally, View, Wait};

/// In frames.
const LINGERING: usize = 50;

impl Table {
    pub fn view(&self, party: Party) -> View {
        let (mut game, log) = self.moment(party);
        let (position, browsing, eyes) = (self.visible(game.as_mut(), party), self.browsing(party), self.eyes(party));
        let counters = seen_counters(game.as_ref(), &position);
        let is_asked = self.turn_of(party).is_some() && browsing.is_none();
        let (facing, tally) = (self.facing(party), self.tally());
        let this_game = log.rsplit(|entry| entry.ends_game).next().unwrap_or_default();
        let sitter = |player: PlayerId| Sitter {
            name: self.name(player).to_owned(),
            seat: self.terms.seats[game.seat_of(player).index()],
            is_you: facing.is_some_and(|side| self.game.seat_of(side) == game.seat_of(player)),
            time_left: self.clocks.left.get(game.seat_of(player).index()).copied(),
            pips: self.course.pips(&position, player),
            match_points: self.rules.match_slot(player).and_then(|slot| counters[slot.index()]),
            captured: this_game
                .iter()
                .filter(|entry| entry.player == player)
                .flat_map(|it| it.to(eyes).captured.clone())
                .collect(),
        };
        let sitters = self.rules.player_ids().map(sitter).collect();
        let mut accents = self.accents(game.as_ref(), this_game, eyes, self.better_move(party));
        if is_asked {
            accents.extend(self.pointed_accents());
        }
        let latest = self.log.last().filter(|entry| entry.is_news(eyes));
        let cover = if let Some(Handover::Covered(next)) = self.handover(party) { Some(self.name(next)) } else { None };
        View {
            revision: self.revision,
            wait: self.wait(),
            status: browsing.as_ref().map_or_else(|| self.status(party), |browsing| browsing.heading()),
            sitters,
            facing,
            cover: cover.map(Into::into),
            accents,
            finish: self.course.finish.iter().collect(),
            labels: self.labels(is_asked, facing.unwrap_or(game.mover())),
            dice: self.dice(game.as_ref(), &position, this_game, eyes),
            prompt: is_asked.then(|| self.prompt(party)),
            question: self.question_for(party).cloned(),
            buttons: self.buttons(party).into_iter().map(|(button, _)| button).collect(),
            controls: self.controls(party).into_iter().map(Into::into).collect(),
            turns: self.listed_turns(eyes),
            latest: latest.map(|entry| (self.with_lessons(entry, eyes), !entry.closed)),
            sheet: self.sheet(game.as_mut(), this_game, eyes),
            browsing,
            ending: self.ending(),
            tally: (tally.games > 0).then(|| Tally {
                wins: self.rules.player_ids().map(|side| tally.wins[game.seat_of(side).index()]).collect(),
                ..tally
            }),
            game_number: self.rules.course.is_match().then(|| game.game_number()),
            elapsed: self.clocks.elapsed,
            board: Board::of(position, &counters),
        }
    }

    /// The present state of play, with the moves in the spelling that programs rely on.
    pub fn state(&self, party: Party) -> State {
        let mut game = self.game.fork();
        let mut moves = self.turn_of(party).map(|_| list_moves(game.as_mut())).unwrap_or_default();
        moves.retain(|(_, actions)| actions.first().is_none_or(|first| keeps_to(self.touched, first)));
        let scores = self.rules.players.iter().zip(self.scores(game.as_mut(), self.eyes(party)));
        State {
            to_move: if let Wait::Person(player) = self.wait() { Some(self.name(player).to_owned()) } else { None },
            moves: moves.into_iter().map(|(text, _)| text).collect(),
            position: write_position(&self.rules, &self.visible(game.as_mut(), party)),
            scores: scores.filter_map(|(player, score)| Some((player.name.clone(), score?))).collect(),
        }
    }

    /// The board at even intervals while the discs of the latest move slide. If that move ended a game of a match, its
    /// last position stays for a while. After any other move there is nothing to show.
    pub fn slide(&self) -> Vec<Board> {
        let latest = self.log.last().filter(|_| !self.secret);
        if let Some(last) = latest.and_then(|entry| entry.to(Eyes::All).last_board.clone()) {
            return vec![last; LINGERING];
        }
        let frames = || {
            let entry = latest.filter(|_| self.rules.board.disc_shift.is_some())?;
            let ([.., Action::Move(made)], mut game) = (&entry.actions[..], self.game.fork()) else { return None };
            game.undo();
            Flicks::of(&self.rules, entry.player, made)?.frames(
                game.as_ref(),
                made,
                &board(game.as_ref(), game.position()),
            )
        };
        frames().unwrap_or_default()
    }

    /// As `--position` takes it.
    pub(super) fn position_text(&self, party: Party) -> String {
        write_position(&self.rules, &self.visible(self.moment(party).0.as_mut(), party))
    }

    /// The position without what is hidden from the party, unless everybody is having a look at that.
    pub(crate) fn visible(&self, game: &mut dyn Game, party: Party) -> Position {
        let mut view = through(game, self.eyes(party));
        let Some(unseen) = view.unseen.as_mut().filter(|_| self.wait() == Wait::Look) else { return view };
        for &(place, piece) in self.glimpse() {
            unseen.face_down.retain(|&other| other != (place, piece.owner));
            view.pieces[place.index()].push(piece);
        }
        unseen.fog = Places::NONE;
        view
    }

    /// Each player's, if the game keeps a score and it is seen.
    pub(super) fn scores(&self, game: &mut dyn Game, eyes: Eyes) -> Vec<Option<i32>> {
        let view = (eyes != Eyes::All).then(|| through(game, eyes));
        let seen = view.map(|view| seen_counters(game, &view));
        let value = |slot: Slot| seen.as_ref().map_or_else(|| Some(game.counter(slot)), |seen| seen[slot.index()]);
        self.rules.player_ids().map(|player| self.rules.score_slot(player).and_then(value)).collect()
    }

    fn accents(&self, game: &dyn Game, log: &[Entry], eyes: Eyes, better: Option<Move>) -> Vec<(PlaceId, Accent)> {
        let places = |turn: &[Entry]| turn.iter().fold(Places::NONE, |all, entry| all | entry.to(eyes).places);
        let last_move = turns(log).rev().take(self.rules.players.len()).map(places).find(|all| !all.is_empty());
        let under_way = log.last().filter(|entry| !entry.closed && !self.secret).into_iter();
        let victims = under_way.flat_map(|entry| &entry.actions).filter_map(|action| action.as_move()?.victim());
        let jumped = victims.filter(|&place| game.top(place).is_some_and(|piece| piece.owner != game.mover()));
        let marked = [
            (last_move.unwrap_or_default(), Accent::LastMove),
            (jumped.collect(), Accent::Jumped),
            (log.last().map(|entry| entry.to(eyes).checks).unwrap_or_default(), Accent::Check),
            (better.iter().flat_map(|made| [made.from(), made.to()]).flatten().collect(), Accent::Chosen),
        ];
        marked.into_iter().flat_map(|(places, accent)| places.iter().map(move |place| (place, accent))).collect()
    }

    /// What to type for the places that are chosen by a number, or else the reader's own numbers.
    fn labels(&self, is_asked: bool, reader: PlayerId) -> Vec<(PlaceId, String)> {
        let board = &self.rules.board;
        let numbered = if is_asked { self.numbered_moves() } else { Vec::new() };
        if !numbered.is_empty() {
            return numbered
                .into_iter()
                .take(board.places.len())
                .map(|(place, it)| (place, self.spell(&[it])))
                .collect();
        }
        let is_renumbered = board.on_board.iter().any(|place| self.scribe.name(reader, place) != board.name(place));
        let places = (board.on_board | board.areas).iter().filter(|_| is_renumbered);
        places.map(|place| (place, self.scribe.name(reader, place))).collect()
    }

    fn dice(&self, game: &dyn Game, view: &Position, log: &[Entry], eyes: Eyes) -> Option<Dice> {
        let seen = || view.progress.as_ref().map(|progress| progress.dice.clone()).unwrap_or_default();
        let in_play = if eyes == Eyes::All { game.dice() } else { seen() };
        if matches!(game.next(), Next::Choose(_)) && !in_play.is_empty() {
            return Some(Dice { faces: in_play, thrown_by: None });
        }
        // Dice that a counter holds are drawn with it.
        let log = if self.rules.counters.iter().any(|counter| counter.unit == Unit::Dice) { &[] } else { log };
        let mut latest = turns(log).rev().take(2).flat_map(|turn| turn.iter().rev()).map(|entry| entry.to(eyes));
        latest.find_map(|it| Some(Dice { faces: it.dice()?, thrown_by: Some(it.told.player.clone()) }))
    }

    fn prompt(&self, party: Party) -> Prompt {
        let offers = |test: fn(&Action) -> bool| self.decisions().any(|action| test(&action));
        let words = [
            (offers(|action| matches!(action, Action::Keep(_))), "keep FACES"),
            (offers(|action| *action == Action::Roll), "roll"),
            (offers(|action| *action == Action::Stop), "stop"),
            (offers(|action| *action == Action::Pass), "pass"),
            (offers(|action| *action == Action::Skip), if self.skips_to_throw() { "roll" } else { "skip" }),
        ];
        let mut words: Vec<String> = words.into_iter().filter(|word| word.0).map(|word| word.1.to_owned()).collect();
        let choices = self.choices_to_name().unwrap_or_default();
        let named = if choices.is_empty() { self.named_moves() } else { self.words_among_many() };
        let later = self.named_after_skipping().into_iter().map(|(text, _)| text);
        words.splice(..0, named.iter().map(|&action| self.spell(&[action])).chain(later));
        let shuffling = self.rules.cards.shuffling.filter(|_| is_shuffling(self.game()));
        Prompt {
            opens_turn: !self.game.turn_begun(),
            formality: self.formality(party),
            wants_dice: self.terms.real_dice && matches!(self.game.next(), Next::Throw(..)),
            wants_cards: shuffling.map_or(0, |shuffling| self.game.mark(shuffling.left).len()),
            words,
            has_moves: self.decisions().any(|action| action.as_move().is_some() && !named.contains(&action)),
            example: self.example(party),
            choices,
            obligations: self.obligations(),
            ..self.pointed_prompt()
        }
    }

    /// The commands of the sitting that the party can give now.
    pub(crate) fn controls(&self, party: Party) -> Vec<&'static str> {
        let (is_seated, is_on) = (party.overlaps(self.everybody()), self.wait() != Wait::Nobody);
        let steps = self.may_browse();
        let all = [("<", steps), (">", steps), ("hint", is_seated && is_on), ("undo", is_seated && !self.secret)];
        let draw = if command::parse(&self.rules, "draw").is_some() { "draw" } else { OFFER_DRAW };
        let all = all.into_iter().chain([draw, "resign"].map(|word| (word, is_seated && is_on)));
        all.filter(|control| control.1).map(|control| control.0).collect()
    }
}

/// A position or a view in ASCII, with the viewer's own cards nearest.
pub fn draw_for(rules: &Rules, position: &Position, viewer: Viewer) -> String {
    let layout = Layout::of(rules);
    let mut scene = Scene::new(rules, &layout, position, Style::default());
    scene.viewer = viewer.unwrap_or_default();
    scene.to_text()
}

fn through(game: &mut dyn Game, eyes: Eyes) -> Position {
    let viewer = match eyes {
        Eyes::All => return game.position(),
        Eyes::Seat(seat) => game.rules().player_ids().find(|&side| game.seat_of(side).index() == seat),
        Eyes::Onlooker => None,
    };
    let veil = game.veil(viewer);
    game.view_through(&veil)
}

pub(super) fn board(game: &dyn Game, position: Position) -> Board {
    let counters = seen_counters(game, &position);
    Board::of(position, &counters)
}
