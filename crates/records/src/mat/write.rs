//! Writes the games of a match in two columns, with each player's own numbers for the points.

use houserules_engine::{Action, Game, Move, Next, Piece};
use houserules_notation::{Course, Cube, write_choice};
use houserules_rules::{KindId, PlayerId};

use super::{POINTS_TAG, setup};
use crate::portable::tags;
use crate::record::{OPTIONS_TAG, RULES_TAG};
use crate::replay::Stage;
use crate::{Note, Record, Replay};

/// The tags that follow from the rules and the games, and so are never copied.
const SPELLED_OUT: [&str; 6] = ["White", "Black", "Result", POINTS_TAG, RULES_TAG, OPTIONS_TAG];

/// Remembers how the match stands, since a game that goes on from there needs no new heading.
#[derive(Default)]
pub(crate) struct Writer {
    heading: String,
    scores: [i32; 2],
    games: usize,
}

/// One game. Each pair is by the seats at which the players began.
#[derive(Default)]
struct Sheet {
    scores: [i32; 2],
    entries: Vec<(usize, String)>,
    /// Who has won, and how many points.
    won: Option<(usize, i32)>,
}

impl Writer {
    /// `ours` are the tags that name the rules. The error says why the format cannot hold the game.
    pub fn write(
        &mut self,
        game: &mut dyn Game,
        record: &Record,
        replay: &Replay,
        ours: &[(&str, String)],
    ) -> Result<String, String> {
        let mut sheets = sheets(game, replay)?;
        let rules = game.rules().clone();
        let cube = Cube::of(&rules);
        let given = record.tag(POINTS_TAG).and_then(|points| points.parse().ok());
        if let Some(last) = sheets.last_mut() {
            if let (None, Some(&[winner])) = (last.won, replay.winners(game).as_deref()) {
                last.won = Some((
                    game.seat_of(winner).index(),
                    given.or(cube.as_ref().map(|cube| cube.value(game))).unwrap_or(1),
                ));
            }
            // Play for money has its own rules for the points, and a score that the game knows nothing of.
            if let Some(stakes) = &record.stakes {
                last.scores = stakes.scores;
                last.won =
                    last.won.map(|(winner, points)| (winner, given.filter(|_| stakes.length == 0).unwrap_or(points)));
            }
        }

        let is_kept = |name: &str| !SPELLED_OUT.contains(&name) && ours.iter().all(|(other, _)| *other != name);
        let kept =
            record.tags.iter().map(|(name, value)| (name.as_str(), value.clone())).filter(|(name, _)| is_kept(name));
        let mut heading: String =
            kept.chain(ours.iter().cloned()).map(|(name, value)| format!("; {}", tags::write(name, &value))).collect();
        let length = record.stakes.as_ref().map(|stakes| stakes.length as i32).or(cube.map(|cube| cube.length));
        heading += &format!("{} {} point match\n\n", if heading.is_empty() { "" } else { "\n" }, length.unwrap_or(1));
        let name = |tag, seat: usize| {
            record
                .tag(tag)
                .unwrap_or(&rules.players[seat].name)
                .replace(|sign: char| sign == ':' || sign.is_control(), " ")
        };
        let names = [name("White", 0), name("Black", 1)];

        let (mut out, identity) = (Vec::new(), format!("{heading}{names:?}"));
        for sheet in &sheets {
            if (&self.heading, self.scores) != (&identity, sheet.scores) {
                *self = Self { heading: identity.clone(), ..Self::default() };
            }
            self.games += 1;
            self.scores = sheet.scores;
            // After a game that nobody has won, the next is of another match.
            let (winner, points) = sheet.won.unwrap_or((0, i32::MIN));
            self.scores[winner] = self.scores[winner].saturating_add(points);
            out.push(format!(
                "{} Game {}\n{}",
                if self.games == 1 { &heading } else { "" },
                self.games,
                sheet.write(&names)
            ));
        }
        let comments = record
            .notes
            .iter()
            .filter_map(|(_, note)| if let Note::Comment(text) = note { Some(format!("; {text}\n")) } else { None });
        Ok(out.join("\n") + &comments.collect::<String>())
    }
}

fn sheets(game: &mut dyn Game, replay: &Replay) -> Result<Vec<Sheet>, String> {
    let rules = game.rules().clone();
    let (courses, cube) = (Course::opposed(&rules).ok_or("it is no game of backgammon")?, Cube::of(&rules));
    let scores = |game: &dyn Game| {
        let mut scores = [0; 2];
        cube.iter().for_each(|cube| {
            rules.player_ids().for_each(|side| scores[game.seat_of(side).index()] = cube.score(game, side))
        });
        scores
    };
    let (mut sheets, mut refusal) = (Vec::<Sheet>::new(), None);
    replay.walk(game, |game, stage| {
        let actions = match stage {
            Stage::Start => {
                sheets.push(Sheet { scores: scores(game), ..Sheet::default() });
                let is_usual = game.position().pieces == setup(&rules).pieces
                    && game.dice().is_empty()
                    && cube.as_ref().is_none_or(|cube| cube.value(game) == 1 && cube.owner(game).is_none());
                refusal = (!is_usual).then_some("a game in a match file starts from the setup");
                return;
            }
            Stage::Turn(_, actions) | Stage::Unfinished(actions) => actions,
            Stage::Reached(_) | Stage::SetUp(_) => return,
        };
        for &action in actions {
            let (number, Some(sheet)) = (game.game_number(), sheets.last_mut()) else { return };
            if !game.in_opening() && sheet.note(game, action, &courses, cube.as_ref()).is_none() {
                refusal = Some("it has a move for which a match file has no word");
            }
            game.apply(action);
            let now = scores(game);
            let gain = (0..2).map(|seat| (seat, now[seat] - sheet.scores[seat])).find(|&(_, points)| points > 0);
            if let Next::Over(outcome) = game.next() {
                let winner = rules.player_ids().find(|&side| outcome.won_by(side));
                sheet.won = gain.or(winner.map(|side| (game.seat_of(side).index(), 1)));
            } else if game.game_number() != number {
                sheet.won = gain;
                sheets.push(Sheet { scores: now, ..Sheet::default() });
            }
        }
        actions.iter().for_each(|_| _ = game.undo());
    });
    if sheets.len() > 1 {
        sheets.pop_if(|last| last.entries.is_empty());
    }
    refusal.map_or(Ok(sheets), |refusal| Err(refusal.to_owned()))
}

impl Sheet {
    /// `None` if the format has no place for the action.
    fn note(&mut self, game: &dyn Game, action: Action, courses: &[Course; 2], cube: Option<&Cube>) -> Option<()> {
        let (Next::Choose(side) | Next::Throw(side, _)) = game.next() else { return None };
        let text = match action {
            Action::Throw(dice) => <[u8; 2]>::try_from(dice.faces()).ok().map(|[high, low]| format!("{high}{low}:"))?,
            Action::Move(made) if made.from().is_some() => {
                let (course, enemy) = (&courses[side.index()], Piece { owner: PlayerId(1 - side.0), kind: KindId(0) });
                let hits = game.rules().board.on_board.contains(made.to) && game.count(made.to, enemy) > 0;
                let step = format!(
                    " {}/{}{}",
                    course.number(made.from)?,
                    course.number(made.to)?,
                    if hits { "*" } else { "" }
                );
                self.entries.last_mut()?.1 += &step;
                return Some(());
            }
            Action::Move(made) => cube_entry(game, &made, cube?)?,
            Action::Keep(_) => return None,
            _ => return Some(()),
        };
        let seat = game.seat_of(side).index();
        let alternates = self.entries.last().is_none_or(|&(last, _)| last != seat);
        alternates.then(|| self.entries.push((seat, text)))
    }

    fn write(&self, names: &[String; 2]) -> String {
        let [left, right] = [0, 1].map(|seat| format!("{} : {}", names[seat], self.scores[seat]));
        let mut rows: Vec<[String; 2]> = Vec::new();
        for (seat, text) in &self.entries {
            if *seat == 0 || rows.is_empty() {
                rows.push(Default::default());
            }
            rows.last_mut().into_iter().for_each(|row| row[*seat].clone_from(text));
        }
        let mut ending = None;
        if let Some((seat, points)) = self.won {
            let text = format!(" Wins {points} point{}", if points == 1 { "" } else { "s" });
            match rows.last_mut().filter(|row| seat == 1 && row[1].is_empty()) {
                Some(row) => row[1] = text,
                None => ending = Some(format!("{}{text}", " ".repeat(if seat == 0 { 5 } else { 33 }))),
            }
        }
        let rows = (1..).zip(rows).map(|(number, [left, right]): (u32, _)| format!("{number:3}) {left:27} {right}"));
        let lines = std::iter::once(format!(" {left:30} {right}")).chain(rows).chain(ending);
        lines.map(|line| format!("{}\n", line.trim_end())).collect()
    }
}

fn cube_entry(game: &dyn Game, made: &Move, cube: &Cube) -> Option<String> {
    let (rules, name) = (game.rules(), &game.rules().moves[made.rule.index()]);
    let word = name.choices.first().map_or(name.name.clone(), |choice| write_choice(rules, choice, made.choices[0]));
    match word.as_str() {
        "double" => Some(format!(" Doubles => {}", 2 * cube.value(game))),
        "take" => Some(" Takes".to_owned()),
        "drop" => Some(" Drops".to_owned()),
        _ => None,
    }
}
