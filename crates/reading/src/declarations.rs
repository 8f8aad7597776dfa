//! A whole reading, for each kind of declaration.

use houserules_rules::body::{Event, Noun, Op, Per, Term};
use houserules_rules::words::in_words;
use houserules_rules::{Declaration, DeclarationId, EntryKind, OptionRange, OptionValue, Verdict};

use crate::english::{cardinal, indefinite, is_plural, of_it, ordinal, plural, sentence, series, spoken};
use crate::names::player_title;
use crate::reader::{Reader, Who};
use crate::settle::{does_nothing, number, truth};
use crate::sorts::Sort;

/// More definitions than this are named but not explained.
const LONGEST_GLOSSARY: usize = 16;

impl Reader<'_> {
    pub fn read(&self) -> String {
        let mut said = vec![self.main()];
        let mut explained = 0;
        while explained < LONGEST_GLOSSARY {
            let Some((id, sorts)) = self.glossary.borrow().get(explained).cloned() else { break };
            said.extend(
                (id != self.subject)
                    .then(|| self.definition(id, &sorts, Some(if explained == 0 { "here, " } else { "and " }))),
            );
            explained += 1;
        }
        said.join(" ")
    }

    fn main(&self) -> String {
        let (id, declaration) = (self.subject, self.declaration(self.subject));
        let body = || self.settled(declaration.body());
        match declaration.kind {
            EntryKind::Note => "This is a note for the rulebook, and changes nothing in play.".into(),
            EntryKind::Option => self.option(declaration),
            EntryKind::Players => self.players(),
            EntryKind::Board => self.board(&body()),
            EntryKind::Area => {
                let area = self.area(id);
                sentence(&format!(
                    "{}{area} is a place off the board, which holds any pieces",
                    if area == "hand" { "the " } else { "" }
                ))
            }
            EntryKind::Piece => sentence(&format!("the {} is a kind of piece", spoken(&declaration.name))),
            EntryKind::Cards => crate::packs::reading(self.rules, id),
            EntryKind::Pile => self.pile_declared(&body()),
            EntryKind::Dice => match body() {
                faces if faces.op == Op::Range => sentence(&format!("a die shows {}", self.value(&faces))),
                faces => sentence(&format!("a die has the faces {}", self.value(&faces))),
            },
            EntryKind::Setup if declaration.body().op == Op::Shuffle => self.shuffle(declaration.body()),
            EntryKind::Setup => self.setup(declaration.body()),
            EntryKind::Show => self.drawing(declaration, &body()),
            EntryKind::Counter => self.memory(declaration, &body()),
            EntryKind::Mark => self.marks(declaration, &body()),
            EntryKind::Definition => self.definition(id, &self.sorts_of_arguments(), None),
            EntryKind::Move => self.movement(&body()),
            EntryKind::Turn => self.sentences("in your turn, ", &body()),
            EntryKind::Rule | EntryKind::Ending => self.rule(&body()),
        }
    }

    fn rule(&self, body: &Term) -> String {
        let condition = &body[0];
        let is_never = body.condition().and_then(truth) == Some(false);
        let is_always = body.condition().is_none_or(|condition| truth(condition) == Some(true));
        sentence(&match body.op {
            _ if is_never => "this rule never applies".into(),
            Op::ForbidMove if is_always => "no move is allowed".into(),
            Op::ForbidMove if condition.op == Op::Afterwards => {
                format!("you may not make a move after which {}", self.clause(&condition[0]))
            }
            Op::ForbidMove if let Some((kinds, rest)) = self.by_kind(condition) => match rest {
                Some(rest) => format!("a move by {kinds} is not allowed if {}", of_it(&self.clause(&rest))),
                None => format!("{kinds} may not move"),
            },
            Op::ForbidMove => format!("a move is not allowed if {}", of_it(&self.clause(condition))),
            Op::ForbidTurn => format!("you may not play your turn so that, at its end, {}", self.clause(condition)),
            Op::Prefer => {
                let rule = match self.word(condition) {
                    "captures" => "if you can capture, you must".to_owned(),
                    _ => format!(
                        "whenever you can, you must make {}",
                        self.some_move(&Term::new(
                            Op::CanMove,
                            [Term::default(), Term::default(), condition.clone()],
                            body.span
                        ))
                    ),
                };
                match body.rest(1) {
                    [] => rule,
                    per => format!("{rule}. This compares only moves that agree in {}", self.agreeing(per)),
                }
            }
            Op::Most { fewest } => {
                let among = match self.word(&body[1]) {
                    _ if is_always => String::new(),
                    "captures" => "if you capture, ".into(),
                    _ => format!("among the moves in which {}, ", self.clause(&body[1])),
                };
                let extreme = if fewest { "low" } else { "high" };
                format!(
                    "{among}you must play your turn so that, at its end, {} is as {extreme} as it can be",
                    self.value(condition)
                )
            }
            Op::Becomes => self.promotion(body),
            Op::Trigger(event) => return self.trigger(event, body, is_always),
            Op::Ending { verdict, .. } => {
                let outcome = match verdict {
                    Verdict::Win => "you win",
                    Verdict::Lose if self.rules.players.len() > 2 => "you are out of the game",
                    Verdict::Lose => "you lose",
                    Verdict::Draw => "the game is drawn",
                    Verdict::Finish => "you take the best place that is still free, and leave the game,",
                };
                if is_always {
                    format!("{outcome} at once")
                } else {
                    format!("{outcome} when {}", self.clause(condition))
                }
            }
            Op::Hide => self.hiding(body),
            _ => "this rule does nothing".into(),
        })
    }

    fn promotion(&self, body: &Term) -> String {
        // In `rook on (to where c)` it is the condition that matters.
        let is_proviso = |part: &Term| part.op == Op::Where && part[0].is_absent() && part[1].op == Op::Noun(Noun::To);
        let (pieces, proviso) = match &body[0].parts[..] {
            [pieces, last] if body[0].op == Op::On && is_proviso(last) => {
                (pieces, format!("if {}, ", self.clause(&last[2])))
            }
            _ => (&body[0], String::new()),
        };
        let mut things = self.things(pieces);
        let there = things.tail();
        things.tails.clear();
        let choice = if matches!(body[1].op, Op::Or | Op::List) { ", as its owner chooses" } else { "" };
        format!("{proviso}{} that ends a move{there} becomes {}{choice}", things.one(), self.new_piece(&body[1]))
    }

    fn trigger(&self, event: Event, body: &Term, is_always: bool) -> String {
        let when = match event {
            Event::BeforeGame => "before the game begins",
            Event::BeforeRound => "before each round",
            Event::BeforeTurn => "at the start of your turn",
            Event::BeforeMove => "just before each of your moves",
            Event::OnCapture => "when you capture a piece, it does not simply leave the board; instead",
            Event::AfterMove => "after each of your moves",
            Event::AfterTurn => "at the end of your turn",
            Event::AfterRound => "after each round",
            Event::AfterGame => "when the game has ended",
        };
        if is_always || does_nothing(&body[1]) {
            return self.sentences(&format!("{when}, "), &body[1]);
        }
        sentence(&format!("{when}, if {}, {}", self.clause(&body[0]), self.inner(&body[1])))
    }

    /// Those of the first use that the game makes of the definition being read.
    fn sorts_of_arguments(&self) -> Vec<Sort> {
        let is_user = |user: &&Declaration| user.references.iter().any(|(used, _)| *used == self.subject);
        let terms: Vec<_> = self.rules.declarations.iter().filter(is_user).flat_map(|user| user.body().all()).collect();
        for choice in terms.iter().filter(|term| term.op == Op::Choose) {
            self.name_local(&choice[0], self.sort(&choice[1]).of_one(), String::new());
        }
        let calls = terms.iter().copied().filter(|term| term.declared() == Some(self.subject)).take(LONGEST_GLOSSARY);
        let sorts = calls.map(|call| call.parts.iter().map(|argument| self.sort(argument)).collect::<Vec<_>>());
        sorts.min_by_key(|sorts| sorts.iter().filter(|&&sort| sort == Sort::Unknown).count()).unwrap_or_default()
    }

    fn definition(&self, id: DeclarationId, sorts: &[Sort], cited: Option<&str>) -> String {
        let declaration = self.declaration(id);
        let mut given = Vec::new();
        for (index, parameter) in declaration.parameters.iter().enumerate() {
            let sort = sorts.get(index).copied().unwrap_or(Sort::Unknown);
            let noun = match &parameter.op {
                _ if sort != Sort::Unknown && sorts.iter().filter(|&&other| other == sort).count() == 1 => {
                    self.noun_of(sort).into()
                }
                _ if sort != Sort::Unknown => format!("{} {}", ordinal(index as i32 + 1), self.noun_of(sort)),
                Op::Local(local) if local.name.len() > 3 && local.name != "other" && !is_plural(&local.name) => {
                    spoken(&local.name)
                }
                _ if declaration.parameters.len() == 1 => "value".into(),
                _ => format!("{} value", ordinal(index as i32 + 1)),
            };
            self.name_local(parameter, sort, format!("the given {noun}"));
            given.push(format!("a given {noun}"));
        }
        let body = self.settled(declaration.body());
        let name = match (cited, series(&given, "and")) {
            (Some(start), given) if given.is_empty() => format!("{start}{}", self.label(id)),
            (Some(start), given) => format!("{start}{} of {given}", self.label(id)),
            (None, given) if given.is_empty() => "this".into(),
            (None, given) => format!("for {given}, this"),
        };
        match self.sort(&body) {
            Sort::Steps => self.sentences(&format!("{name} means these steps: "), &body),
            Sort::Truth if truth(&body).is_some() => {
                sentence(&format!("{name} {} holds", if body.op == Op::Truth(true) { "always" } else { "never" }))
            }
            Sort::Truth => sentence(&format!("{name} means that {}", self.clause(&body))),
            Sort::Way => sentence(&format!("{name} means going {}", self.heading(&body))),
            _ => sentence(&format!("{name} means {}", self.value(&body))),
        }
    }

    fn option(&self, declaration: &Declaration) -> String {
        let entry = self.rules.entry_of(self.subject);
        let name = format!("the players agree on “{}”", spoken(&declaration.name));
        let Some(option) = self.rules.options.iter().find(|option| Some(option.entry) == entry) else {
            return sentence(&name);
        };
        let said = |value: &OptionValue| spoken(&value.to_string());
        let range = match &option.range {
            OptionRange::Between(low, high) => format!("a number from {low} to {high}"),
            OptionRange::OneOf(values) => series(&values.iter().map(said).collect::<Vec<_>>(), "or"),
        };
        sentence(&format!("{name}, which may be {range}. Here it is {}", said(&option.value)))
    }

    fn players(&self) -> String {
        let rules = self.rules;
        let names: Vec<_> = rules.players.iter().map(|player| player_title(&player.name)).collect();
        let option = rules.options.iter().find(|option| Some(option.entry) == rules.entry_of(self.subject));
        let count = match option.map(|option| &option.range) {
            Some(OptionRange::Between(fewest, most)) => format!("{} to {}", cardinal(*fewest), cardinal(*most)),
            Some(OptionRange::OneOf(values)) => {
                let number =
                    |value: &OptionValue| if let OptionValue::Number(n) = value { Some(cardinal(*n)) } else { None };
                series(&values.iter().filter_map(number).collect::<Vec<_>>(), "or")
            }
            None if names.len() == 1 => return "The game is for one player.".into(),
            None => in_words(names.len()),
        };
        match self.declaration(self.subject).body().op {
            Op::Values => {
                let has_pieces = rules
                    .entries
                    .iter()
                    .any(|entry| entry.kind == EntryKind::Move && rules.body(entry)[0].op == Op::Goes)
                    && !rules.kinds.is_empty();
                let deed = if has_pieces { " to move their own pieces" } else { "" };
                format!("The game is for {count} players, {}, who take turns{deed}.", series(&names, "and"))
            }
            Op::Spread => format!("The game is for {count} players, who sit round the board and take turns."),
            _ => format!("The game is for {count} players, who take turns."),
        }
    }

    fn board(&self, body: &Term) -> String {
        let (shape, places) = (&body[0], plural(self.place));
        let size = |term: &Term| number(term).map_or_else(|| self.operand(term), cardinal);
        let mut said = vec![match shape.op {
            Op::Grid { hex } => {
                let cells = if hex { "hexagons" } else { &places };
                format!("the board is {} {cells} wide and {} deep", size(&shape[0]), size(&shape[1]))
            }
            _ => format!("the board is a track of {places} numbered {}", self.value(&shape[0])),
        }];
        said.extend((!body[1].is_absent()).then(|| format!("play is only on {}", self.things(&body[1]).all())));
        if let Op::Board { shared, stacked, numbered } = body.op {
            said.extend(shared.then(|| format!("any number of pieces may share {}", indefinite(self.place))));
            said.extend(stacked.then(|| "pieces pile up in columns, and a column moves as its top piece does".into()));
            said.extend(numbered.then(|| format!("the {places} are numbered")));
        }
        said.iter().map(|clause| sentence(clause)).collect::<Vec<_>>().join(" ")
    }

    fn setup(&self, body: &Term) -> String {
        let placements = if body.op == Op::Values { &body.parts[..] } else { std::slice::from_ref(body) };
        let mut by_owner: Vec<(String, Vec<String>)> = Vec::new();
        for (pieces, places) in placements.iter().filter_map(split_placement) {
            let (mut pieces, places) = (self.settled(&pieces), self.settled(&places));
            if pieces.op == Op::Nothing {
                continue;
            }
            let named =
                pieces.parts.iter().position(|word| pieces.op == Op::Beside && matches!(word.op, Op::Player(_)));
            let owner = named.map_or("each player".into(), |at| self.value(&pieces.parts.remove(at)));
            let seer = Who(if named.is_some() { owner.clone() } else { "that player".into() });
            let text = self.as_seen_by(seer.clone(), || self.dealt(&pieces, &places)).replace(&seer.owns(""), "their ");
            match by_owner.last_mut().filter(|last| last.0 == owner) {
                Some(last) => last.1.push(text),
                None => by_owner.push((owner, vec![text])),
            }
        }
        let said = by_owner.iter().map(|(owner, all)| sentence(&format!("{owner} starts with {}", series(all, "and"))));
        Some(said.collect::<Vec<_>>().join(" ")).filter(|text| !text.is_empty()).unwrap_or("Nothing is set up.".into())
    }

    fn shuffle(&self, body: &Term) -> String {
        let setup = self.setup(&body[0]).replace(", from the left.", ".").replace(", in that order.", ".");
        let condition = self.settled(&body[1]);
        let proviso =
            if condition.is_absent() { String::new() } else { format!(", such that {}", self.clause(&condition)) };
        format!("{setup} They stand in a random order{proviso}.")
    }

    fn dealt(&self, pieces: &Term, places: &Term) -> String {
        let (what, there) = (self.new_pieces(pieces, true), self.things(places));
        match pieces.all().any(|word| word.op == Op::List) {
            true if places.op == Op::List => format!("{what} on {}, in that order", there.all()),
            true => format!("{what} {}, from the left", there.whereabouts(self.place)),
            false if there.is_one() => format!("{what} {}", there.whereabouts(self.place)),
            false => format!(
                "{what} on {}",
                there.each().replacen(&format!("{} on ", self.place), &format!("{} of ", self.place), 1)
            ),
        }
    }

    fn drawing(&self, declaration: &Declaration, body: &Term) -> String {
        let sign = declaration.spelling.as_deref().and_then(|signs| signs.split(' ').next());
        let sign = sign.map(|sign| format!(" with “{sign}”")).unwrap_or_default();
        sentence(&match self.sort(body) {
            Sort::Word => format!("the {} are laid out as the drawing of the board shows", plural(self.place)),
            _ if body.op == Op::Noun(Noun::Players) => "each player's pieces are drawn on a board of their own".into(),
            Sort::Way => format!("the drawing of the board shows{sign} the ways that run {}", self.heading(body)),
            _ => format!("the drawing of the board marks {}{sign}", self.things(body).all()),
        })
    }

    fn lasting(declaration: &Declaration) -> &'static str {
        match declaration.per.iter().find(|per| matches!(per, Per::Turn | Per::Match)) {
            Some(Per::Turn) => "each turn",
            Some(_) => "the match",
            None => "the game",
        }
    }

    fn memory(&self, declaration: &Declaration, start: &Term) -> String {
        let lasting = Self::lasting(declaration);
        if self.sort(start) == Sort::Truth {
            let state = |holds| self.switch(self.subject, holds);
            let at_first = truth(start).map_or_else(
                || format!("that is so if {}", self.clause(start)),
                |holds| format!("that is {}so", if holds { "" } else { "not " }),
            );
            return sentence(&format!("keep track of whether {}. At the start of {lasting}, {at_first}", state(true)));
        }
        if start.op == Op::Noun(Noun::Dice) {
            return sentence(&format!(
                "keep track of {}. At the start of {lasting}, there are none",
                self.counter(self.subject)
            ));
        }
        let each =
            if declaration.per.contains(&Per::Place) { format!(" for each {}", self.place) } else { String::new() };
        let start = match start.op {
            Op::Absent => "0".into(),
            Op::Noun(Noun::Me) if !declaration.per.contains(&Per::Player) => "the first player".into(),
            _ => self.value(start),
        };
        let range = self.settled(&declaration.range);
        let bounds =
            if range.is_absent() { String::new() } else { format!(", and it stays within {}", self.value(&range)) };
        sentence(&format!(
            "keep track of {}{each}. At the start of {lasting} it is {start}{bounds}",
            self.counter(self.subject)
        ))
    }

    fn marks(&self, declaration: &Declaration, start: &Term) -> String {
        let start = match start.op {
            Op::Absent | Op::Nothing if self.mark(self.subject).is_one() => "there is none".into(),
            Op::Absent | Op::Nothing => "there are none".into(),
            _ => format!("these are {}", self.value(start)),
        };
        let mark = self.mark(self.subject).all();
        sentence(&format!("keep track of {mark}. At the start of {}, {start}", Self::lasting(declaration)))
    }
}

/// `a on b except c` is the pieces `a` and the places `b except c`.
fn split_placement(term: &Term) -> Option<(Term, Term)> {
    if term.op == Op::On {
        let places = match term.rest(1) {
            [only] => only.clone(),
            several => Term::new(Op::On, several.iter().cloned(), term.span),
        };
        return Some((term[0].clone(), places));
    }
    let (pieces, places) = split_placement(term.parts.first()?)?;
    Some((pieces, Term::new(term.op.clone(), [places].into_iter().chain(term.rest(1).iter().cloned()), term.span)))
}
