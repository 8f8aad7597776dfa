//! A scene as SVG: the ground, the pieces as sprites that a page can move, and the spots that can be pointed at.

mod accents;
mod cards;
pub(crate) mod colours;
mod felt;
mod glyphs;
mod ground;
mod pieces;
mod plan;
mod shows;
mod standings;
pub(crate) mod svg;
mod thumbnail;
mod trays;

use houserules_engine::Position;
use houserules_rules::{KindId, PlaceId, PlayerId, Rules, Scope};
use serde::Serialize;

use crate::panel::Fact;
use crate::{Accent, Layout, Scene, Style};
use plan::Plan;
use standings::{Key, Standing};
use svg::{Point, Rect};
pub use thumbnail::thumbnail;

/// The side of a square, and of the box that a piece is drawn in.
pub(crate) const CELL: f64 = 100.0;

/// All that is drawn of a position. Its strings of SVG are safe to put in a page: users' text in them is escaped.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Artwork {
    /// The part of the plane that is drawn on. It is empty in a game with nothing but dice.
    pub frame: Rect,
    /// What seldom changes. The other layers go over it in this order.
    pub ground: String,
    pub under: String,
    pub pieces: Frame,
    pub over: String,
    pub hotspots: Vec<Hotspot>,
    /// Whether the board is seen from the far side, so that angles are half a turn on.
    pub is_turned: bool,
    pub dice: Vec<String>,
    pub players: Vec<Standing>,
    pub facts: Vec<Fact>,
    pub keys: Vec<Key>,
}

/// The pieces at one moment.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Frame {
    /// Each is drawn round the origin.
    pub looks: Vec<String>,
    /// From back to front.
    pub sprites: Vec<Sprite>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Sprite {
    /// An index into the looks.
    pub look: usize,
    pub x: f64,
    pub y: f64,
    pub scale: f64,
    pub place: PlaceId,
    pub owner: Option<PlayerId>,
}

/// Something that can be pointed at. Of two that overlap, the later is meant.
#[derive(Clone, Debug, Serialize)]
pub struct Hotspot {
    pub place: PlaceId,
    /// For the pieces of one kind beside the board.
    pub kind: Option<KindId>,
    /// For a whole pile of cards, its index. The place is then a number that no place has.
    pub pile: Option<usize>,
    pub is_card: bool,
    /// False for what is only there to be read, such as another player's share of an area.
    pub is_open: bool,
    /// With what is there, like `e4, white pawn`.
    pub name: String,
    pub area: Rect,
    /// Of the corners of its area.
    pub radius: f64,
}

impl Frame {
    fn add(&mut self, look: String, (x, y): Point, scale: f64, place: PlaceId, owner: Option<PlayerId>) {
        let known = self.looks.iter().position(|other| *other == look);
        let index = known.unwrap_or(self.looks.len());
        self.looks.extend(known.is_none().then_some(look));
        let scale = (scale * 100.0).round() / 100.0;
        self.sprites.push(Sprite { look: index, x: x.round(), y: y.round(), scale, place, owner });
    }
}

impl Artwork {
    pub fn of(rules: &Rules, position: &Position, accents: &[(PlaceId, Accent)]) -> Self {
        let layout = Layout::of(rules);
        let mut scene = Scene::new(rules, &layout, position, Style::RICH);
        scene.accents = accents.to_vec();
        scene.viewer = if rules.has_secrets() || !rules.cards.is_empty() { position.mover } else { PlayerId(0) };
        scene.artwork()
    }

    /// All the layers but the ground.
    pub(crate) fn contents(&self) -> String {
        let sprite = |it: &Sprite| {
            format!(r#"<g class="piece">{}</g>"#, svg::placed((it.x, it.y), it.scale, &self.pieces.looks[it.look]))
        };
        [self.under.clone(), self.pieces.sprites.iter().map(sprite).collect(), self.over.clone()].concat()
    }
}

impl Scene<'_> {
    pub fn artwork(&self) -> Artwork {
        Painter::new(self).artwork()
    }

    /// The pieces alone.
    pub fn sprites(&self) -> Frame {
        let mut artwork = Artwork::default();
        Painter::new(self).put_pieces(&mut artwork);
        artwork.pieces
    }
}

pub(crate) struct Painter<'a> {
    scene: &'a Scene<'a>,
    rules: &'a Rules,
    layout: &'a Layout,
    plan: Plan,
}

impl<'a> Painter<'a> {
    pub fn new(scene: &'a Scene<'a>) -> Self {
        Self { scene, rules: scene.rules, layout: scene.layout, plan: Plan::of(scene) }
    }

    pub fn artwork(&self) -> Artwork {
        let mut artwork = Artwork {
            frame: self.plan.frame,
            ground: self.ground(),
            is_turned: self.layout.turned,
            dice: self.scene.faces().into_iter().map(glyphs::die).collect(),
            players: self.rules.player_ids().map(|player| self.standing(player)).collect(),
            facts: self.scene.facts_but(Scope::Game, 0, felt::lies_on_felt),
            keys: self.keys(),
            ..Artwork::default()
        };
        self.put_accents(&mut artwork);
        self.put_pieces(&mut artwork);
        artwork
    }
}
