//! Moves: what is chosen, how the piece goes, and where it lands.

use houserules_rules::body::{Noun, Op, Term};
use houserules_rules::{DeclarationId, EntryKind, Holding};

use crate::english::{indefinite, plural, sentence, series, so_many, spoken};
use crate::reader::Reader;
use crate::settle::{does_nothing, truth};
use crate::sorts::Sort;
use crate::ways::are_steps;

/// The words of a move that is only an answer.
pub fn answers(body: &Term) -> Option<&Term> {
    let among = &body[3][1];
    (body[0].is_absent() && body.parts.len() == 4 && matches!(among[0].op, Op::Text(_))).then_some(among)
}

impl Reader<'_> {
    pub fn movement(&self, body: &Term) -> String {
        let (action, condition, block) = (&body[0], &body[1], &body[2]);
        let choices = self.choices(body);
        let mut said = Vec::new();
        let deed = match action.op {
            _ if self.is_with_cards(action) => Some(self.playing(action)),
            Op::Goes => Some(self.going(action)),
            Op::Put { under } => Some(format!("you put {}", self.placing(action, under))),
            Op::Take => Some(format!("you capture {} without moving", self.things(&action[0]).one())),
            _ => None,
        };
        said.extend(choices.iter().chain(&deed).map(|clause| sentence(clause)));
        if said.is_empty() {
            let declaration = self.declaration(self.subject);
            let word = declaration.spelling.clone().unwrap_or_else(|| spoken(&declaration.name));
            let idle = if self.rules.kinds.is_empty() { "" } else { ", and move no piece" };
            said.push(format!("You say “{word}”{idle}."));
        }
        if self.declaration(self.subject).once {
            said.push("Each player may do this once in a game.".into());
        }
        match truth(condition) {
            Some(false) => said.push("This is never allowed.".into()),
            None if !condition.is_absent() => {
                said.push(sentence(&format!("this is allowed only if {}", self.clause(condition))))
            }
            _ => {}
        }
        said.extend((!does_nothing(block)).then(|| self.sentences("then ", block)));
        said.join(" ")
    }

    /// Like `you choose a number from 1 to 6`. It gives the choices their names.
    fn choices(&self, body: &Term) -> Option<String> {
        let choices = body.rest(3);
        let sorts: Vec<_> = choices.iter().map(|choice| self.sort(&choice[1])).collect();
        let mut said = Vec::new();
        for (choice, &sort) in choices.iter().zip(&sorts) {
            let (among, is_alone) = (&choice[1], sorts.iter().filter(|&&other| other == sort).count() == 1);
            let noun = match &choice[0].op {
                Op::Local(local) if !is_alone => spoken(&local.name),
                _ => self.noun_of(sort).to_owned(),
            };
            said.push(match (sort, &among.op) {
                (Sort::Place | Sort::Pieces | Sort::Cards, _) => self.things(among).one(),
                (Sort::Number, Op::Range) => format!("{} from {}", indefinite(&noun), self.value(among)),
                (Sort::Way, _) => indefinite(&self.members(among, false)),
                (_, Op::List | Op::Or) => self.items(among, "or"),
                _ => indefinite(&self.members(among, false)),
            });
            self.name_local(&choice[0], sort.of_one(), format!("the chosen {noun}"));
            if matches!(sort, Sort::Place | Sort::Pieces | Sort::Cards) {
                self.chosen.replace(Some(format!("the chosen {noun}")));
            }
        }
        (!said.is_empty()).then(|| {
            format!("you {} {}", if answers(body).is_some() { "answer" } else { "choose" }, series(&said, "and"))
        })
    }

    fn mover(&self, pieces: &Term) -> String {
        let things = self.things(pieces);
        things.bare(false).map_or_else(|| things.one(), |(_, words)| indefinite(&words))
    }

    fn going(&self, action: &Term) -> String {
        let (mover, legs) = (self.mover(&action[0]), action.rest(2));
        let Some((last, before)) = legs.split_last() else {
            return format!("{mover} moves directly {}", self.landing(&action[1]));
        };
        let mut ways: Vec<_> = before.iter().map(|leg| self.leg(leg, false)).collect();
        ways.push(self.leg(last, true));
        let way = ways.join(", and from there ");
        let joint = match last.parts.last().map(|pass| &pass.op) {
            Some(Op::Take) => ", and then one step further",
            Some(Op::Over | Op::Via) if last.parts.len() > 3 && way.contains(": ") => ", and then",
            _ => ",",
        };
        format!("{mover} {way}{joint} {}", self.landing(&action[1]))
    }

    /// A leg that is not the last ends on the last place that it passes.
    fn leg(&self, leg: &Term, is_last: bool) -> String {
        let (ways, distance, passes) = (&leg[0], &leg[1], leg.rest(2));
        let one = |pass: &Term| self.things(&pass[0]).one();
        let several = |pass: &Term| self.things(&pass[0]).several();
        let ops: Vec<_> = passes.iter().map(|pass| &pass.op).collect();
        let verb = match are_steps(ways) {
            Some(true) => "steps",
            Some(false) => "leaps",
            None => "moves",
        };
        match (&ops[..], distance.is_absent()) {
            ([], true) => format!("{verb} {}", self.stride(ways, distance)),
            ([], false) => format!("moves {}, over anything", self.stride(ways, distance)),
            (_, false) => format!("moves {}, passing only {}", self.stride(ways, distance), several(&passes[0])),
            ([Op::Over], _) => format!("slides any distance {} over {}", self.heading(ways), several(&passes[0])),
            ([Op::Take], _) => {
                let verb = if is_last { "jumps" } else { "moves" };
                format!(
                    "{verb} {} {} {} next to it, which it captures",
                    self.heading(ways),
                    if is_last { "over" } else { "onto" },
                    one(&passes[0])
                )
            }
            ([Op::Via], _) if !is_last => format!("{verb} {} to {}", self.stride(ways, distance), one(&passes[0])),
            _ if is_last && ops.iter().all(|op| **op == Op::Via) && passes.iter().all(|pass| *pass == passes[0]) => {
                let steps = Term::new(Op::Number(passes.len() as i32 + 1), [], leg.span);
                let passed = if passes.len() == 1 { one(&passes[0]) } else { several(&passes[0]) };
                format!("moves {}, passing {passed}", self.stride(ways, &steps))
            }
            _ => {
                let pass = |pass: &Term| match pass.op {
                    Op::Over => format!("over any number of {}", several(pass)),
                    Op::Take => format!("over {}, which it captures", one(pass)),
                    _ => {
                        let things = self.things(&pass[0]);
                        things.bare(false).filter(|bare| bare.0.is_none()).map_or_else(
                            || format!("over {}", things.one()),
                            |bare| format!("over exactly one {}", bare.1),
                        )
                    }
                };
                format!("moves {}: {}", self.heading(ways), passes.iter().map(pass).collect::<Vec<_>>().join(", then "))
            }
        }
    }

    fn landing(&self, places: &Term) -> String {
        let place = self.place;
        let capture = if self.rules.board.holding == Holding::Shared { "" } else { ", which it captures" };
        if places.op == Op::On && self.word(&places[0]) == "open" {
            let within = self.things(&Term::new(Op::On, places.rest(1).iter().cloned(), places.span));
            return format!("{}. It must land {}", self.landing(&places[0]), within.whereabouts(place));
        }
        match self.word(places) {
            "open" => format!("to an empty {place} or onto an enemy piece{capture}"),
            _ if places.op == Op::Noun(Noun::Board) => format!("to any {place}"),
            _ if self.sort(places).is_pieces() => format!("onto {}{capture}", self.things(places).one()),
            _ => format!("to {}", self.destination(places)),
        }
    }

    /// A move in a few words, like `a pawn's move of two squares forward`, for the rules that name it.
    pub fn gist(&self, id: DeclarationId) -> String {
        let declaration = self.declaration(id);
        let spelling = declaration.spelling.as_deref().unwrap_or_default();
        let word = spelling.split('{').next().unwrap_or_default().trim();
        let by_name = || format!("the “{}” move", spoken(&declaration.name));
        if word.len() > 2 && word.chars().all(char::is_lowercase) {
            return format!("a “{word}”");
        }
        // A move that says where it goes by naming a move could go on for ever.
        let action = self.settled(&declaration.body()[0]);
        if action.all().any(|term| self.named(term, EntryKind::Move).is_some() || matches!(term.op, Op::Local(_)))
            && action.op != Op::Goes
            || action.all().any(|term| self.named(term, EntryKind::Move).is_some())
        {
            return by_name();
        }
        let is_brief = |term: &Term| term.all().count() <= 5;
        match action.op {
            _ if self.is_with_cards(&action) => by_name(),
            Op::Goes => {
                let (mover, leg) = (self.mover(&action[0]), &action[2]);
                let takes = action.all().any(|term| term.op == Op::Take) || self.sort(&action[1]).is_pieces();
                let noun = if takes { "capture" } else { "move" };
                let way = match are_steps(&leg[0]) {
                    _ if leg.is_absent() && is_brief(&action[1]) => {
                        format!(" directly to {}", self.destination(&action[1]))
                    }
                    Some(_)
                        if action.parts.len() == 3
                            && leg.parts.len() == 2
                            && leg[1].parts.is_empty()
                            && !matches!(leg[1].op, Op::Local(_)) =>
                    {
                        format!(" going {}", self.stride(&leg[0], &leg[1]))
                    }
                    Some(true) if leg[2].op == Op::Via && leg.parts.len() == 3 && action.parts.len() == 3 => {
                        format!(" going {} {}", so_many(2, self.place), self.heading(&leg[0]))
                    }
                    Some(true) if action.parts.len() == 3 => format!(" going {}", self.heading(&leg[0])),
                    _ => return format!("{} by {mover}", by_name()),
                };
                format!("a {noun} by {mover}{way}")
            }
            Op::Put { .. } => format!("a placing of {}", self.new_pieces(&action[0], false)),
            Op::Take => format!("a removal of {}", self.things(&action[0]).one()),
            _ => by_name(),
        }
    }

    /// Like `these squares`, for a list of what competing moves must agree in.
    pub fn agreeing(&self, per: &[Term]) -> String {
        let item = |term: &Term| match term.op {
            Op::Noun(Noun::From) => "the piece that moves".into(),
            Op::Noun(Noun::Board) => plural(self.place),
            _ => self.value(term),
        };
        series(&per.iter().map(item).collect::<Vec<_>>(), "and")
    }
}
