//! The places beside the board, such as a hand.

use super::colours::{self, GO, INK, LIGHT};
use super::plan::Tray;
use super::svg::{Rect, badge, breadth, circle, edged, fitted, placed, rect, stroke, tint};
use super::{Artwork, CELL, Hotspot, Painter};
use crate::Accent;
use crate::text::spoken;

const HEADING: f64 = 32.0;
/// Of a game's only kind, so many are drawn one by one.
const MOST_SPREAD: usize = 12;

impl Painter<'_> {
    fn tray_name(&self, tray: &Tray) -> String {
        spoken(&format!("{}: {}", self.rules.players[tray.owner.index()].name, self.name_of(tray.place)))
    }

    pub(super) fn empty_trays(&self) -> String {
        let draw = |tray: &Tray| {
            let (area, name, livery) = (tray.area, self.tray_name(tray), colours::of_player(self.rules, tray.owner));
            let width = (24.0 * breadth(&name)).min(area.width - 50.0);
            rect(area.grown(-2.0), 16.0, &edged(LIGHT, colours::DARK, 3.0))
                + &circle((area.x + 22.0, area.y + 20.0), 8.0, &edged(livery.body, livery.edge, 2.0))
                + &fitted((area.x + 36.0 + width / 2.0, area.y + 20.0), 24.0, width, INK, &name)
        };
        self.plan.trays.iter().map(draw).collect()
    }

    pub(super) fn fill_trays(&self, artwork: &mut Artwork) {
        for tray in &self.plan.trays {
            let (Tray { place, owner, area }, is_open) = (*tray, tray.owner == self.scene.decider);
            let heaps = self.scene.heaps(place, owner);
            artwork.hotspots.push(Hotspot {
                place,
                kind: None,
                pile: None,
                is_card: false,
                is_open,
                name: self.tray_name(tray),
                area,
                radius: 16.0,
            });
            if is_open && self.scene.accent(place) == Some(Accent::Target) {
                artwork.under += &rect(area.grown(-4.0), 16.0, &stroke(GO, 8.0));
            }
            let is_spread = self.rules.kinds.len() == 1;
            let room = area.width - 16.0;
            let pitch = if is_spread { room } else { (room / heaps.len().max(1) as f64).min(CELL) };
            let (scale, y) = ((pitch / CELL).min(0.88), area.y + HEADING.midpoint(area.height) - 2.0);
            for (index, heap) in heaps.iter().enumerate() {
                let shown = if is_spread { heap.len().min(MOST_SPREAD) } else { 1 };
                let step = ((pitch - CELL * scale) / (shown.max(2) - 1) as f64).min(0.8 * CELL);
                let (left, width) = (area.x + 8.0 + pitch * index as f64, CELL * scale + step * (shown - 1) as f64);
                let reach = Rect::new(left, y - 45.0, width, 90.0);
                if is_open && self.scene.held == Some((place, heap[0].kind)) {
                    artwork.under += &rect(reach, 14.0, &tint(GO, 0.55));
                }
                for at in 0..shown {
                    self.put(artwork, heap[0], place, (left + CELL * scale / 2.0 + step * at as f64, y), scale);
                }
                if heap.len() > shown || shown > 4 {
                    let count = badge((0.0, 0.0), &heap.len().to_string());
                    artwork.over += &placed((reach.right() - 16.0, y + 26.0), 0.8, &count);
                }
                let name = format!("{}, {}", spoken(self.name_of(place)), self.spoken_heap(heap));
                artwork.hotspots.push(Hotspot {
                    place,
                    kind: Some(heap[0].kind),
                    pile: None,
                    is_card: false,
                    is_open,
                    name,
                    area: reach,
                    radius: 14.0,
                });
            }
        }
    }
}
