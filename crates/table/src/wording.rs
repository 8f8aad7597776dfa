//! Every sentence that the table says. The names that a rule file gives stand as they are, and take no ending.

use std::fmt::{self, Display, Formatter};
use std::time::Duration;

use houserules_bots::Outlook;
use houserules_rules::words::{counted, listed};
use houserules_rules::{Card, Face, Rules};
use houserules_view::Style;

use crate::{
    Browsing, CardNews, Deed, Effect, Ending, Event, Explained, Lapse, Listed, Prompt, Proposal, Question, Refusal,
    Reply, Seat, Sitter, Tally, Told, View, command,
};

/// More moves than this are not worth reading.
const MOST_LISTED: usize = 400;
const LINE_WIDTH: usize = 78;

impl Display for Event {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Played(told) => told.fmt(out),
            Self::Reply(reply) => reply.fmt(out),
            Self::Refused(refusal) => refusal.fmt(out),
            Self::Asked(question) => question.fmt(out),
            Self::Ended(ending) => ending.fmt(out),
            Self::Began(seats) => {
                write!(out, "A new game: {}.", seating(seats.iter().map(|(name, seat)| (name, *seat))))
            }
            Self::Wanted(_) => Ok(()),
            Self::HandedOver { missed, .. } => {
                out.write_str(&missed.iter().map(Told::to_string).collect::<Vec<_>>().join("\n"))
            }
        }
    }
}

/// Like `white is human, black is bot:3`.
pub fn seating<'a>(seats: impl Iterator<Item = (&'a String, Seat)>) -> String {
    seats.map(|(name, seat)| format!("{name} is {seat}")).collect::<Vec<_>>().join(", ")
}

impl Told {
    /// Like `white plays e4-d5: takes pawn on d5.`
    pub fn sentence(&self) -> String {
        let name = &self.player;
        let deed = match &self.deed {
            Deed::Plays(text) => format!("{name} plays {text}"),
            Deed::Throws { kept, thrown } if kept.is_empty() => format!("{name} throws {}", faces(thrown)),
            Deed::Throws { kept, thrown } => format!("{name} keeps {} and throws {}", faces(kept), faces(thrown)),
            Deed::Stops => format!("{name} stops"),
            Deed::Passes => format!("{name} passes"),
            Deed::Skips => format!("{name} declines"),
            Deed::IsDealt(text) => format!("Chance plays {text} for {name}"),
            Deed::Begins => "The game begins".to_owned(),
            Deed::Shuffles(noun) => format!("The {noun}s are shuffled"),
            Deed::MovesUnseen { from: None, to: None } => format!("{name} moves in secret"),
            Deed::MovesUnseen { from, to } => {
                let end = |word, place: &Option<String>| place.as_ref().map(|it| format!(" {word} {it}"));
                format!("{name} moves{}{}", end("from", from).unwrap_or_default(), end("to", to).unwrap_or_default())
            }
            Deed::ThrowsUnseen => format!("{name} throws in secret"),
            Deed::Time(minutes) => format!("The clock shows {}", counted(minutes, "minute")),
        };
        let sentence = if self.outcomes.is_empty() { deed } else { format!("{deed}: {}", self.phrases()) };
        // Quoted words bring their own full stop.
        if [".\"", "!\"", "?\""].iter().any(|end| sentence.ends_with(end)) { sentence } else { sentence + "." }
    }

    fn phrases(&self) -> String {
        // A phrase with no subject is said of the player who was named last.
        let mut subject = if matches!(self.deed, Deed::Begins | Deed::Shuffles(_)) { "" } else { self.player.as_str() };
        let mut phrases = Vec::new();
        for outcome in &self.outcomes {
            phrases.extend(outcome.effects.iter().map(|effect| phrase(effect, &mut subject)));
            if let (Some(last), Some(rule)) = (phrases.last_mut(), &outcome.rule) {
                *last += &format!(" ({})", rule.replace('_', " "));
            }
        }
        phrases.join("; ")
    }
}

impl Display for Told {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.write_str(&self.sentence())?;
        self.lessons.iter().try_for_each(|lesson| write!(out, "\n  \"{lesson}\""))
    }
}

fn phrase<'a>(effect: &'a Effect, subject: &mut &'a str) -> String {
    let mut by = |player: &'a String| {
        if std::mem::replace(subject, player) == player { String::new() } else { format!("{player} ") }
    };
    let of = |owner: &Option<String>| owner.as_ref().map(|owner| format!(" of {owner}")).unwrap_or_default();
    match effect {
        Effect::Takes { piece, owner, places } => format!("takes {piece}{} on {}", of(owner), places.join(", ")),
        Effect::TakesPieces(count) => format!("takes {}", counted(count, "piece")),
        Effect::LosesPieces(count) => format!("loses {}", counted(count, "piece")),
        Effect::Becomes { piece } => format!("becomes {piece}"),
        Effect::Travels { piece, owner, from, to } => match (from.join(", "), to.join(", ")) {
            (from, to) if from.is_empty() => format!("{piece}{} comes on {to}", of(owner)),
            (from, to) if to.is_empty() => format!("{piece}{} leaves {from}", of(owner)),
            (from, to) => format!("{piece}{} from {from} to {to}", of(owner)),
        },
        Effect::PiecesLost { player, count } => format!("{}loses {}", by(player), counted(count, "piece")),
        Effect::Says(words) => format!("\"{words}\""),
        Effect::ShowsPieces { places, .. } if places.is_empty() => "there is no piece to show".into(),
        Effect::ShowsPieces { piece, owner, places } => format!("{piece} of {owner} is shown on {}", places.join(", ")),
        Effect::ShowsValue { player, label, value } => format!("{label}{} is {value}", of(player)),
        Effect::Cards { player, pile, news } => {
            let (holder, within) = match (player, pile) {
                (Some(player), pile) => (by(player), pile.as_ref().map(|pile| format!(" in {pile}"))),
                (None, Some(pile)) => {
                    *subject = "";
                    (format!("{pile} "), None)
                }
                (None, None) => ("no pile ".to_owned(), None),
            };
            let news = match news {
                CardNews::Gets(cards) => format!("gets {}", cards.join(" ")),
                CardNews::GivesUp(cards) => format!("gives up {}", cards.join(" ")),
                CardNews::Has(cards) => format!("has {}", cards.join(" ")),
                CardNews::Shows(cards) => format!("shows {}", cards.join(" ")),
                CardNews::Grows(count, noun) => format!("now has {}", counted(count, noun)),
            };
            format!("{holder}{news}{}", within.unwrap_or_default())
        }
        Effect::Scores { player, gain, total } => {
            format!("{}{} {}, now {total}", by(player), if *gain > 0 { "scores" } else { "loses" }, gain.abs())
        }
        Effect::Counts { player, label, was, now, adds_up: true }
            if was.abs_diff(*now) > 1 || now < was && *now > 0 =>
        {
            format!("{label}{} {:+}, now {now}", of(player), now - was)
        }
        Effect::Counts { player, label, now, .. } => format!("{label}{} now {now}", of(player)),
        Effect::Grants { label, amount } => format!("{label} {amount:+}"),
        Effect::MatchPoints { player, total } => format!("{}has {total} in the match", by(player)),
        Effect::Forfeits { label, amount } => format!("the {label} of {amount} is lost"),
        Effect::Switches { player, label, on: true } => format!("now {label}{}", of(player).replace(" of ", " for ")),
        Effect::Switches { player, label, .. } => format!("no longer {label}{}", of(player).replace(" of ", " for ")),
        Effect::Names { player, label, name } => format!("{label}{} now {name}", of(player)),
        Effect::GainsNothing => "nothing scores".into(),
        Effect::EndsTurn => "the turn ends".into(),
        Effect::MovesAgain { player } => format!("{}goes again", by(player)),
        Effect::MovesNext { player } => format!("{}goes next", by(player)),
        Effect::MissesTurn { player } => format!("{}misses a turn", by(player)),
        Effect::Starts { player } => format!("{player} starts"),
        Effect::Finishes { player, place } => format!("{}finishes in place {place}", by(player)),
        Effect::IsOut { player } => format!("{}is out", by(player)),
        Effect::EndsGame { number, winners } if winners.is_empty() => format!("game {number} is drawn"),
        Effect::EndsGame { number, winners } => format!("game {number} goes to {}", listed(winners)),
        Effect::SidesChange => "the players change sides".into(),
        Effect::Check => "check".into(),
    }
}

fn faces(dice: &[u8]) -> String {
    dice.iter().map(u8::to_string).collect::<Vec<_>>().join(" ")
}

impl Display for Reply {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::TakenBack(moves) => write!(out, "Taken back: {}.", moves.join("; ")),
            Self::ResignationTakenBack => out.write_str("The resignation is taken back."),
            Self::DrawTakenBack => out.write_str("The draw is taken back."),
            Self::Declined(_, Some(name)) => write!(out, "{name} declines the draw."),
            Self::Declined(proposal, None) => out.write_str(match proposal {
                Proposal::Resign => "The game goes on.",
                Proposal::Draw => "The draw is declined.",
                Proposal::Undo => "The move stands.",
                Proposal::Rematch => "The rematch is declined.",
                Proposal::NewRules => "The game goes on under the rules that it was saved with.",
            }),
            Self::RulesChanged => out.write_str("The game goes on under the new rules."),
            Self::Hint { text, outlook } => match outlook {
                Some(Outlook::Wins) => write!(out, "Hint: {text}, which forces a win."),
                Some(Outlook::Loses) => write!(out, "Hint: {text}, though the game is lost against best play."),
                Some(Outlook::Chance(chance)) => {
                    // The estimate is too rough for single percents, and is never a certainty.
                    let percent = (5.0 * (20.0 * chance).round()).clamp(1.0, 99.0);
                    write!(out, "Hint: {text}, which leaves you a chance of about {percent}%.")
                }
                None => write!(out, "Hint: {text}"),
            },
            Self::Moves { moves, .. } => out.write_str(&move_list(moves)),
            Self::Explained(explained) => explained.fmt(out),
            Self::Rules(text) | Self::Position(text) => out.write_str(text),
            Self::History(turns) => out.write_str(&history(turns)),
            Self::Sheet(sheet) => out.write_str(&self::sheet(sheet, usize::MAX)),
            Self::Help(example) => {
                let example = example.as_ref().map(|text| format!(" such as `{text}`")).unwrap_or_default();
                write!(out, "Type a move{example}, or one of these:\n{}", command::help())
            }
            Self::Review(lapses) if lapses.is_empty() => out.write_str("The review finds no move that gave much away."),
            Self::Review(lapses) => {
                out.write_str("The moves that gave away most, as far as a short search can tell:")?;
                lapses.iter().try_for_each(|lapse| write!(out, "\n{:>4}. {lapse}", lapse.number))
            }
            Self::Browsed(browsing) => browsing.fmt(out),
        }
    }
}

impl Lapse {
    /// `?`, or `??` for one that throws a game away.
    pub fn mark(&self) -> &'static str {
        if self.loss >= 0.25 { "??" } else { "?" }
    }
}

impl Display for Lapse {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let Self { player, played, better, loss, .. } = self;
        write!(out, "{player}: {played}{} lost {:.0}% of a win. Better was {better}.", self.mark(), 100.0 * loss)
    }
}

impl Browsing {
    /// Like `after 3 of 10`.
    pub fn heading(&self) -> String {
        if self.at == 0 { "at the start".into() } else { format!("after {} of {}", self.at, self.of) }
    }
}

impl Display for Browsing {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let told: Vec<String> = self.told.iter().map(Told::sentence).collect();
        write!(out, "Looking back, {}. {}", self.heading(), told.join(" "))?;
        self.lapse.iter().try_for_each(|lapse| write!(out, "\nNext, {lapse}"))
    }
}

/// The latest rounds of a score sheet.
pub fn sheet(sheet: &houserules_view::Sheet, rounds: usize) -> String {
    let lines = sheet.lines(LINE_WIDTH, rounds, Style::default());
    lines.iter().map(|line| line.to_text(false)).collect::<Vec<_>>().join("\n")
}

fn move_list(moves: &[String]) -> String {
    let (heading, step) = match moves.len() {
        0 => return "No moves.".into(),
        all @ ..=MOST_LISTED => (counted(all, "move"), 1),
        all => (format!("{all} moves, among them"), all / 40),
    };
    let mut lines: Vec<String> = Vec::new();
    for text in moves.iter().step_by(step) {
        match lines.last_mut() {
            Some(line) if line.chars().count() + text.chars().count() + 1 < LINE_WIDTH => *line += &format!("; {text}"),
            _ => lines.push(format!("  {text}")),
        }
    }
    format!("{heading}:\n{}", lines.join(";\n"))
}

fn history(turns: &[Listed]) -> String {
    if turns.is_empty() {
        return "Nothing has been played yet.".into();
    }
    let line = |turn: &Listed| {
        let number = turn.number.map_or(String::new(), |number| format!("{number}."));
        format!("\n{number:>4} {}: {}", turn.player, turn.parts.join("; "))
    };
    let count = turns.iter().filter(|turn| turn.number.is_some()).count();
    format!("{} played:{}", counted(count, "turn"), turns.iter().map(line).collect::<String>())
}

impl Display for Explained {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        out.write_str(&self.reason)?;
        self.rules.iter().try_for_each(|quoted| write!(out, "\n  {}", quoted.text))
    }
}

impl Refusal {
    /// In one sentence, with that of the rule that decides. `why` tells the rest.
    pub fn in_brief(&self) -> (String, Option<&str>) {
        let Self::Illegal { why, held_to } = self else { return (self.to_string(), None) };
        let held = held_to.clone().map(|place| format!(" {}", Self::HeldTo(place))).unwrap_or_default();
        (format!("{}.{held}", why.reason.trim_end_matches('.')), why.rules.first().map(|rule| rule.sentence.as_str()))
    }
}

impl Display for Refusal {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Illegal { why, held_to: None } => why.fmt(out),
            Self::Illegal { why, held_to: Some(place) } => write!(out, "{why}\n{}", Self::HeldTo(place.clone())),
            Self::NotUnderstood { cause, command, example } => {
                write!(out, "{}. ", cause.to_string().trim_end_matches('.'))?;
                match (command, example) {
                    (Some(word), _) => write!(out, "Did you mean `{word}`?"),
                    (None, Some(text)) => write!(out, "A move looks like `{text}`; `moves` and `help` tell more."),
                    (None, None) => out.write_str("`moves` and `help` tell more."),
                }
            }
            Self::Wait(status) => write!(out, "Wait: {status}."),
            Self::NoMoveNow(status) => write!(out, "You have no move now: {status}."),
            Self::NothingToChoose(status) => write!(out, "There is nothing to choose: {status}."),
            Self::GameOver => out.write_str("The game is over."),
            Self::GameNotOver => out.write_str("This game is not over yet."),
            Self::OnlyWatching => out.write_str("You have no seat at this table."),
            Self::OnlyComputers => out.write_str("Only computers are playing."),
            Self::TurnOver { before } => write!(out, "The turn was over before `{before}`."),
            Self::HeldTo(place) => write!(out, "Touch-move: you chose the piece on {place}, and must move it."),
            Self::ThrowFirst => out.write_str("The dice must be thrown first."),
            Self::DiceAreThrown => {
                out.write_str("The dice are thrown for you: type `roll`. To throw your own, use `--real-dice`.")
            }
            Self::ClockCalls => out.write_str("The clock calls the time here."),
            Self::TooManyWays { count, example } => {
                write!(out, "{count} moves end there. Type one, such as `{example}`.")
            }
            Self::NothingToUndo => out.write_str("There is nothing to take back."),
            Self::NothingToRedo => out.write_str("There is nothing to play again."),
            Self::UndoWouldReveal => {
                out.write_str("Nothing can be taken back in this game, since a move may show what was hidden.")
            }
            Self::LostOnTime => out.write_str("A loss on time cannot be taken back."),
            Self::PastIsHidden => out.write_str("Earlier positions would show what is hidden. Wait for the end."),
            Self::NoReviewOfSecrets => out.write_str("A game with secrets has no review until it is over."),
            Self::NoMoreMarks => out.write_str("No more moves are marked that way. `review` marks them."),
            Self::NoScore => out.write_str("This game keeps no score."),
            Self::ScoreIsHidden => out.write_str("Some scores are hidden until the end."),
            Self::NoSuchPlace(name) => write!(out, "This board has no place `{name}`."),
            Self::NoSuchRule(word) => write!(out, "No rule speaks of `{word}`."),
            Self::NothingMayFollow => out.write_str("Nothing may follow that command. `help` lists them all."),
            Self::WhichMove => out.write_str("Say which move: `why MOVE`."),
        }
    }
}

impl Display for Question {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let (by, asked) = (&self.by, self.asked.join(", "));
        match self.proposal {
            Proposal::Resign => write!(out, "{by}, do you resign?"),
            Proposal::Draw => write!(out, "{by} offers a draw. {asked}, do you accept?"),
            Proposal::Undo => write!(out, "{by} asks to take a move back. {asked}, do you agree?"),
            Proposal::Rematch => write!(out, "{by} offers a rematch. {asked}, do you accept?"),
            Proposal::NewRules => out.write_str(
                "The rules have been edited since this game was saved, and its moves are still legal. Go on under the new rules?",
            ),
        }?;
        out.write_str(" (yes/no)")
    }
}

impl Ending {
    /// Like `white wins (checkmate)`.
    pub fn headline(&self) -> String {
        let result = match self.winners.as_slice() {
            [] => "a draw".to_owned(),
            [winner] => format!("{winner} wins"),
            several => format!("{} win", listed(several)),
        };
        format!("{result} ({})", self.rule)
    }
}

impl Display for Ending {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        write!(out, "Game over: {}.\n  {}", self.headline(), self.cause)
    }
}

pub(crate) fn card_or_tile(rules: &Rules) -> String {
    let is_tile = |card: &Card| matches!(card.face, Face::Tile { .. });
    if rules.cards.all.iter().all(is_tile) { "tile" } else { "card" }.into()
}

pub(crate) fn resigned(name: &str) -> String {
    format!("{name} resigned.")
}

pub(crate) fn out_of_time(name: &str) -> String {
    format!("{name} ran out of time.")
}

pub(crate) const AGREED: &str = "The players agreed to it.";

pub(crate) fn is_legal(text: &str) -> String {
    format!("`{text}` is legal")
}

/// The state of a game that has no result.
pub(crate) enum Status<'a> {
    Look,
    /// The screen is to go to this player.
    HandOver(&'a str),
    Shuffle,
    ToMove(&'a str, bool),
    ToThrow(&'a str, u8, bool),
    Chance(&'a str),
    Broken,
}

impl Display for Status<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let check = |is_in_check: bool| if is_in_check { ", in check" } else { "" };
        match *self {
            Self::Look => out.write_str("look at the board, and remember it"),
            Self::HandOver(name) => write!(out, "{name} is next"),
            Self::Shuffle => out.write_str("the cards are being shuffled"),
            Self::ToMove(name, is_in_check) => write!(out, "{name} to move{}", check(is_in_check)),
            Self::ToThrow(name, 1, is_in_check) => write!(out, "{name} to throw 1 die{}", check(is_in_check)),
            Self::ToThrow(name, dice, is_in_check) => write!(out, "{name} to throw {dice} dice{}", check(is_in_check)),
            Self::Chance(name) => write!(out, "chance to move for {name}"),
            Self::Broken => out.write_str("the rules have broken down"),
        }
    }
}

impl View {
    /// Whose move it is and what may be typed, like `p1 to move (roll, stop).`
    pub fn question_line(&self) -> String {
        let so_far = match &self.latest {
            Some((told @ Told { deed: Deed::Plays(text), .. }, true)) if !told.outcomes.is_empty() => {
                format!(" after {text}; {}", told.phrases())
            }
            Some((Told { deed: Deed::Plays(text), .. }, true)) => format!(" after {text}"),
            _ => String::new(),
        };
        let aid = self.prompt.as_ref().and_then(Prompt::aid).map(|aid| format!(" ({aid})")).unwrap_or_default();
        let lessons = self.latest.iter().filter(|(_, is_open)| *is_open).flat_map(|(told, _)| &told.lessons);
        let notes = lessons.chain(self.prompt.iter().flat_map(|prompt| &prompt.obligations));
        format!("{}{so_far}{aid}.{}", self.status, notes.map(|note| format!("\n  \"{note}\"")).collect::<String>())
    }

    /// Like `Game 2 of the match: white 0, black 1.`
    pub fn match_line(&self) -> Option<String> {
        let points = self.sitters.iter().filter_map(|it| Some(format!("{} {}", it.name, it.match_points?)));
        let standing = Some(points.collect::<Vec<_>>().join(", ")).filter(|text| !text.is_empty());
        Some(format!(
            "Game {} of the match{}.",
            self.game_number?,
            standing.map(|it| format!(": {it}")).unwrap_or_default()
        ))
    }

    /// Like `Tally of 2 games: you 1, bot 0, 1 draw.`
    pub fn tally_line(&self) -> Option<String> {
        let Tally { games, draws, wins } = self.tally.as_ref()?;
        let computers = self.sitters.iter().filter(|sitter| sitter.seat != Seat::Human).count();
        let entry = |(sitter, wins): (&Sitter, &u32)| match sitter {
            Sitter { is_you: true, .. } => format!("you {wins}"),
            _ if sitter.seat != Seat::Human && computers == 1 => format!("bot {wins}"),
            _ => format!("{} {wins}", sitter.name),
        };
        let mut parts: Vec<String> = self.sitters.iter().zip(wins).map(entry).collect();
        parts.extend((*draws > 0).then(|| counted(draws, "draw")));
        Some(format!("Tally of {}: {}.", counted(games, "game"), parts.join(", ")))
    }
}

impl Prompt {
    pub fn deal_aid(&self) -> String {
        format!("type {} from the top down; `shuffle` leaves the rest to chance", counted(self.wants_cards, "card"))
    }

    fn aid(&self) -> Option<String> {
        match (&self.formality, &self.example) {
            (Some(word), _) if word == "roll" || word == "pass" => Some(format!("Enter to {word}")),
            (Some(text), _) => Some(format!("Enter to play {text}")),
            _ if self.wants_dice => Some("type what came up".into()),
            _ if self.wants_cards > 0 => Some(self.deal_aid()),
            (_, Some(example)) if !self.choices.is_empty() => {
                let others: String = self.words.iter().map(|word| format!(", or {word}")).collect();
                Some(format!("type the {}, as in `{example}`{others}", listed(&self.choices)))
            }
            _ if !self.words.is_empty() => {
                Some(format!("{}{}", if self.has_moves { "a move, " } else { "" }, self.words.join(", ")))
            }
            _ => None,
        }
    }
}

/// Like `4:07` or `1:30:00`, and in tenths for the last ten seconds.
pub fn clock_face(left: Duration) -> String {
    match left.as_secs() {
        seconds @ ..10 => format!("0:0{seconds}.{}", left.subsec_millis() / 100),
        seconds @ ..3600 => format!("{}:{:02}", seconds / 60, seconds % 60),
        seconds => format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60),
    }
}
