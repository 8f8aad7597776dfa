//! A view as a scene, which a terminal and a page both paint.

use std::time::Duration;

use houserules_engine::Position;
use houserules_rules::Rules;
use houserules_view::{Artwork, Frame, Layout, Remarks, Scene, Style};

use crate::{Board, Seat, Sitter, Spot, View, Wait, wording};

const SHORT_OF_TIME: Duration = Duration::from_secs(20);

impl View {
    /// A position, with all that the view puts beside it.
    pub fn scene<'a>(&self, rules: &'a Rules, layout: &'a Layout, position: &'a Position, style: Style) -> Scene<'a> {
        let mut scene = Scene::new(rules, layout, position, style);
        let remarks = |sitter: &Sitter| Remarks {
            who: match sitter.seat {
                _ if sitter.is_you => "you".into(),
                Seat::Human => String::new(),
                computer => computer.to_string(),
            },
            clock: sitter.time_left.map(|left| (wording::clock_face(left), left < SHORT_OF_TIME)),
            pips: sitter.pips,
            captured: sitter.captured.clone(),
        };
        scene.remarks = self.sitters.iter().map(remarks).collect();
        scene.finish = self.finish.iter().copied().collect();
        scene.labels.clone_from(&self.labels);
        scene.grid = self.prompt.as_ref().and_then(|prompt| prompt.grid);
        scene.viewer = self.facing.unwrap_or_default();
        scene
    }

    fn layout(&self, rules: &Rules, is_flipped: bool) -> Layout {
        let layout = self.facing.map_or_else(|| Layout::of(rules), |player| Layout::facing(rules, player));
        if is_flipped { layout.turned() } else { layout }
    }

    pub fn artwork(&self, rules: &Rules, is_flipped: bool) -> Artwork {
        let (layout, position) = (self.layout(rules, is_flipped), self.board.to_position(rules));
        let mut scene = self.scene(rules, &layout, &position, Style::RICH);
        scene.accents.clone_from(&self.accents);
        scene.dice = self.dice.as_ref().map(|dice| dice.faces.clone()).unwrap_or_default();
        if let (Wait::Person(player) | Wait::Computer(player), None) = (self.wait, &self.browsing) {
            scene.decider = player;
        }
        let prompt = self.prompt.as_ref();
        if let Some(Spot::Held(place, kind)) = prompt.and_then(|prompt| prompt.chosen) {
            scene.held = Some((place, kind));
        }
        if let Some(aimed) = prompt.and_then(|prompt| prompt.aimed.as_ref())
            && let Some((x, y)) = scene.disc_centre(aimed.disc)
        {
            let ((sine, cosine), length) =
                (f64::from(aimed.angle).to_radians().sin_cos(), f64::from(aimed.distance) / 100.0);
            scene.aim = vec![(x, y), (x + length * cosine, y + length * sine)];
        }
        scene.artwork()
    }
}

impl Board {
    /// Its pieces, where the artwork of a view would have them.
    pub fn sprites(&self, view: &View, rules: &Rules, is_flipped: bool) -> Frame {
        view.scene(rules, &view.layout(rules, is_flipped), &self.to_position(rules), Style::RICH).sprites()
    }
}
