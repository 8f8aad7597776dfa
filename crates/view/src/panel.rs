//! What lies beside the board: the players with their scores and areas, the other counters, and the legend.

use houserules_engine::Piece;
use houserules_rules::{Counter, Figure, Num, PlaceId, PlayerId, Scope, Unit};
use serde::Serialize;

use crate::contents::{CROWD, kinds_of};
use crate::text::spoken;
use crate::{Line, Paint, Patch, Picture, Scene, palette, symbols};

/// A counter as players read it. One that holds yes or no has only a label.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Fact {
    pub label: String,
    pub value: String,
    /// The faces, if it holds dice.
    #[serde(skip)]
    pub(crate) dice: Vec<u8>,
}

impl Fact {
    pub(crate) fn new(label: String, value: String) -> Self {
        Self { label, value, dice: Vec::new() }
    }

    pub(crate) fn bare(label: String) -> Self {
        Self::new(label, String::new())
    }
}

/// Lines that are filled with items, and broken between them.
struct Flow {
    width: usize,
    lines: Vec<Line>,
    patches: Vec<Patch>,
}

impl Flow {
    fn new(width: usize) -> Self {
        Self { width, lines: Vec::new(), patches: Vec::new() }
    }

    fn start(&mut self, heading: Line) {
        self.lines.push(heading);
    }

    /// Gives the column and the line at which the item starts.
    fn add(&mut self, gap: &str, item: Line) -> (usize, usize) {
        let mut line = self.lines.pop().unwrap_or_default();
        if line.width() + gap.len() + item.width() > self.width {
            self.lines.push(line);
            line = Line::plain("   ");
        } else {
            line = line.with(gap, Paint::PLAIN);
        }
        let start = (line.width(), self.lines.len());
        self.lines.push(line.then(item));
        start
    }

    fn add_words(&mut self, text: &str) {
        text.split_whitespace().for_each(|word| _ = self.add(" ", Line::plain(word)));
    }
}

impl Scene<'_> {
    /// Each player's name with what they have, then the game's counters and whatever the board could not show.
    pub fn panel(&self, width: usize) -> Picture {
        self.players_and_counters(width, true)
    }

    /// The same without the signs that only a drawing needs.
    pub(crate) fn spoken_panel(&self) -> Vec<Line> {
        self.players_and_counters(usize::MAX / 2, false).lines
    }

    fn players_and_counters(&self, width: usize, with_signs: bool) -> Picture {
        let mut flow = Flow::new(width);
        let names = self.rules.players.iter().map(|player| Line::plain(&player.name).width()).max().unwrap_or(0);
        for player in self.rules.player_ids() {
            let pointer = if player == self.decider && with_signs { self.pick("> ", "▸ ") } else { "  " };
            let name = Line::new(&self.rules.players[player.index()].name, Paint::BOLD).padded(names);
            let heading = Line::plain(pointer).then(name);
            flow.start(heading.clone());
            if let Some(piece) = self.typical_piece(player).filter(|_| with_signs) {
                flow.add(" ", self.chip(self.symbol(piece)));
            }
            let remarks = self.remarks.get(player.index()).cloned().unwrap_or_default();
            if with_signs && !remarks.who.is_empty() {
                flow.add(" ", Line::new(&remarks.who, Paint::ink(palette::MARGIN)));
            }
            if let Some((face, is_short)) = &remarks.clock {
                flow.add("  ", Line::new(face, Paint { ink: is_short.then_some(palette::CHECK), ..Paint::BOLD }));
            }
            self.describe_player(&mut flow, player);
            if let Some(pips) = remarks.pips {
                flow.add("  ", Line::plain("pips ").with(&pips.to_string(), Paint::BOLD));
            }
            self.list_captured(&mut flow, remarks.captured, with_signs);
            flow.lines.pop_if(|line| !with_signs && *line == heading);
        }
        let mut counters = self.facts(Scope::Game, 0).into_iter().map(|fact| self.fact_line(&fact));
        if let Some(first) = counters.next() {
            flow.start(Line::plain("  ").then(first));
            counters.for_each(|counter| _ = flow.add("  ", counter));
        }
        self.list_crowds(&mut flow);
        Picture::of(flow.lines, flow.patches)
    }

    fn fact_line(&self, fact: &Fact) -> Line {
        let label = Line::plain(&fact.label);
        match (&fact.dice[..], fact.value.as_str()) {
            ([], "") => label,
            ([], value) => label.with(" ", Paint::PLAIN).with(value, Paint::BOLD),
            (dice, _) => {
                dice.iter().fold(label, |line, &it| line.with(" ", Paint::PLAIN).then(self.small_face(Some(it))))
            }
        }
    }

    /// A piece away from the board keeps a bit of board under it, or a black one would vanish on a black screen.
    fn chip(&self, line: Line) -> Line {
        if self.style.colour && !self.has_tokens() { line.with(" ", Paint::PLAIN).on(palette::WOOD[0]) } else { line }
    }

    /// The kind that a player starts with most of.
    pub(crate) fn typical_piece(&self, player: PlayerId) -> Option<Piece> {
        let at_start =
            |piece: &Piece| self.rules.setup.iter().filter(|set| (set.1, set.2) == (player, piece.kind)).count();
        let on_board = |piece: &Piece| self.position.pieces.iter().flatten().any(|there| there == piece);
        kinds_of(self.rules, player).rev().max_by_key(|piece| (at_start(piece), on_board(piece)))
    }

    fn describe_player(&self, flow: &mut Flow, player: PlayerId) {
        for fact in self.facts(Scope::Player, player.index()) {
            flow.add("  ", self.fact_line(&fact));
        }
        let board = &self.rules.board;
        for place in self.layout.beside(board, player).iter() {
            for (index, heap) in self.heaps(place, player).iter().enumerate() {
                if index == 0 {
                    flow.add("  ", Line::plain(&format!("{}:", spoken(board.name(place)))));
                }
                self.add_heap(flow, place, heap[0], heap.len());
            }
        }
        if let Some(fate) = self.fate(player) {
            flow.add("  ", Line::plain(&fate));
        }
    }

    /// Of a player who has left the game.
    pub(crate) fn fate(&self, player: PlayerId) -> Option<String> {
        let order = self.position.finished.iter().position(|&other| other == player);
        let out = self.position.lost.contains(&player).then(|| "out".to_owned());
        order.map(|order| format!("place {}", order + 1)).or(out)
    }

    fn list_captured(&self, flow: &mut Flow, mut captured: Vec<Piece>, with_signs: bool) {
        captured.sort_unstable();
        for (index, alike) in captured.chunk_by(Piece::eq).enumerate() {
            let name = || Line::plain(&spoken(&self.rules.kinds[alike[0].kind.index()].name));
            let times =
                if alike.len() > 1 { format!("{}{}", self.pick("*", "×"), alike.len()) } else { String::new() };
            let item = if with_signs { self.chip(self.symbol(alike[0])) } else { name() }.with(&times, Paint::PLAIN);
            match index {
                0 => flow.add("  ", Line::new("took ", Paint::ink(palette::MARGIN)).then(item)),
                _ => flow.add(" ", item),
            };
        }
    }

    fn add_heap(&self, flow: &mut Flow, place: PlaceId, piece: Piece, count: usize) {
        let times = if count > 1 { format!("{}{count}", self.pick("*", "×")) } else { String::new() };
        let item = match (self.held == Some((place, piece.kind)) && piece.owner == self.decider, self.style.colour) {
            (true, true) => self.chip(self.symbol(piece)).on(palette::CURSOR),
            (true, false) => Line::plain("[").then(self.symbol(piece)).with("]", Paint::PLAIN),
            (false, _) => self.chip(self.symbol(piece)),
        };
        let item = item.with(&times, Paint::PLAIN);
        let width = item.width();
        let (x, y) = flow.add(" ", item);
        flow.patches.push(Patch { heap: Some((place, piece)), ..Patch::at(x, y, width, 1) });
    }

    /// The score, and any other counter that matters to the position and is neither 0 nor still at a fixed start.
    pub(crate) fn facts(&self, scope: Scope, index: usize) -> Vec<Fact> {
        self.facts_but(scope, index, |_| false)
    }

    pub(crate) fn facts_but(&self, scope: Scope, index: usize, is_left_out: fn(&Counter) -> bool) -> Vec<Fact> {
        let fact = |counter: &Counter| {
            let value = self.value(counter, index);
            let is_score = scope == Scope::Player && counter.name == "score";
            if self.hides(counter.slot(index)) {
                return Some(Fact::new(counter.label(), "?".into()));
            }
            let at_rest = match counter.unit {
                Unit::Number | Unit::Suit | Unit::Rank | Unit::Dice => value == 0,
                _ => counter.natural[index] == Num::Const(value),
            };
            let (name, index) = (counter.label(), usize::try_from(value).unwrap_or(usize::MAX));
            let text = match counter.unit {
                _ if !is_score && (at_rest || !counter.identifies) => return None,
                Unit::Number => value.to_string(),
                Unit::Switch if value != 0 => return Some(Fact::bare(name)),
                Unit::Switch => return Some(Fact::bare(format!("not {name}"))),
                Unit::Player => self.rules.players.get(index)?.name.clone(),
                Unit::Suit => {
                    let suit = self.rules.cards.suit(value)?;
                    let symbol = suit.symbol.iter().filter(|_| self.style.unicode).map(|symbol| format!("{symbol} "));
                    symbol.collect::<String>() + &spoken(&suit.name)
                }
                Unit::Rank | Unit::Dice => houserules_notation::write_value(self.rules, counter.unit, value),
                Unit::Kind => self.rules.kinds.get(index)?.name.clone(),
            };
            let dice = if counter.unit == Unit::Dice { self.rules.dice_held(value) } else { Vec::new() };
            Some(Fact { label: name, value: text, dice })
        };
        self.rules
            .counters
            .iter()
            .filter(|it| it.scope == scope && self.is_told(it) && !is_left_out(it))
            .filter_map(fact)
            .collect()
    }

    pub(crate) fn is_told(&self, counter: &Counter) -> bool {
        counter.entry.is_some_and(|id| !self.rules.entry(id).is_aside())
    }

    fn list_crowds(&self, flow: &mut Flow) {
        for cell in &self.layout.cells {
            let pieces = self.pieces(cell);
            if pieces.chunk_by(Piece::eq).count() > 1 && self.heap(&pieces, CROWD).width() > CROWD {
                let name = Line::plain(&format!("  {}: ", self.rules.board.name(cell.place)));
                flow.start(name.then(self.chip(self.heap(&pieces, 2 * CROWD))));
            }
        }
    }

    /// What the symbols on the board stand for.
    pub fn keys(&self, width: usize) -> Vec<Line> {
        self.legend(width, false)
    }

    /// The same, and if `in_full` where links lead.
    pub(crate) fn legend(&self, width: usize, in_full: bool) -> Vec<Line> {
        let mut flow = Flow::new(width);
        for (index, drawing) in self.rules.board.drawings.iter().enumerate() {
            if matches!(drawing.figure, Figure::Marked(_)) {
                for marked in self.marked.iter().filter(|marked| marked.drawing == index) {
                    flow.start(Line::plain("  ").then(self.chip(self.mark_symbol(marked))));
                    flow.add_words(&symbols::name_of_drawing(self.rules, drawing));
                }
                continue;
            }
            let jumps: Vec<_> = self.layout.jumps.iter().filter(|jump| jump.drawing == index).collect();
            let symbol = symbols::of_drawing(drawing, self.style.unicode);
            let tinted = matches!(drawing.figure, Figure::Zone(_)) && self.style.colour;
            if symbol.is_none() && jumps.is_empty() && !tinted {
                continue;
            }
            let mut key = Line::new(symbol.as_deref().unwrap_or(" "), Paint::ink(palette::LABEL));
            if self.style.colour {
                key = key.on(palette::of_drawing(index));
            }
            flow.start(Line::plain("  ").then(key));
            let jumps = if in_full || symbol.is_none() { jumps } else { Vec::new() };
            flow.add_words(&(symbols::name_of_drawing(self.rules, drawing) + if jumps.is_empty() { "" } else { ":" }));
            for jump in jumps {
                let [from, to] = [jump.from, jump.to].map(|place| self.rules.board.name(place));
                flow.add_words(&[from, self.pick(">", "→"), to].concat());
            }
        }
        if self.layout.cells.iter().any(|cell| self.is_fogged(cell)) {
            let key = Line::plain(self.fog_symbol());
            flow.start(Line::plain("  ").then(if self.style.colour { key.on(palette::FOG[0]) } else { key }));
            flow.add_words("out of sight");
        }
        if !self.finish.is_empty() {
            let key = Line::new(self.finish_symbol(), Paint::ink(palette::LABEL));
            flow.start(Line::plain("  ").then(if self.style.colour { key.on(palette::FINISH) } else { key }));
            flow.add_words("finish");
        }
        flow.lines
    }
}
