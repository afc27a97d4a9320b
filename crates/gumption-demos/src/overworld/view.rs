use std::{sync::Arc, time::Duration};

use gumption::Value;
use ratatui::{
    buffer::Buffer,
    layout::Rect,
    style::{Color, Stylize},
    text::{Line, Span},
};

use super::{
    Deed, Event, Overworld,
    map::{Path, Terrain, Tile},
};
use crate::{
    AgentId, AgentView, CharacterView, Point, View,
    screen::{
        canvas::Canvas,
        palette::{self, BLUE, CYAN, GOLD, GREEN, NIGHT, ORANGE, RED, TEXT, VIOLET, WHITE},
    },
};

const BLOOD: Color = Color::from_u32(0xb3262e);
const GLOOM: Color = Color::from_u32(0x3b1d4a);

impl View for Overworld {
    const ABOUT: &str = "Parties of heroes clear dungeons, and heal and buy arms in cities. After every step or blow, \
        a party scores its five options again. A dungeon's level is unknown until it goes in, and an ambush \
        interrupts whatever it is doing.";
    const PACE: Duration = Duration::from_hours(5);

    fn draw(&self, selected: usize, area: Rect, buffer: &mut Buffer) {
        let (world, chosen) = (&self.world, &self.world.parties[selected]);
        let size = Point::new(world.map.width as f32, world.map.height as f32);
        let mut canvas = Canvas::of_tiles(size, place(chosen.tile), area, buffer);
        canvas.paint(|place| colours(world.map.at(tile(place))).0);
        for place in canvas.tiles() {
            canvas.put(place, &scenery(world.map.at(tile(place)), tile(place)));
        }

        let sites: Vec<_> = world.sites.within((area.width / 2 + area.height).into(), chosen.tile).collect();
        let sites = || sites.iter().filter_map(|&(id, _)| Some((id, world.sites.get(id)?)));
        let mut paths =
            self.leaders[selected].agent.activity().keys().filter_map(|(_, value)| value?.get::<Arc<Path>>());
        for &step in paths.next().as_ref().and_then(|path| path.after(chosen.tile)).unwrap_or_default() {
            canvas.put(place(step), &footprint());
        }
        for (_, city) in sites().filter(|(_, site)| site.monsters.is_none()) {
            canvas.caption(place(city.tile), &city.name.to_string().fg(WHITE).bold());
        }
        for (id, site) in sites() {
            let sign = if site.monsters.is_some() { dungeon(chosen.known_levels.get(&id).copied()) } else { city() };
            canvas.put(place(site.tile), &sign);
        }
        for index in (0..world.parties.len()).filter(|&index| index != selected).chain([selected]) {
            canvas.put(place(world.parties[index].tile), &party(index == selected, world.foes(index).is_some()));
        }
    }

    fn legend() -> Vec<(Span<'static>, &'static str)> {
        let land = |terrain| scenery(terrain, Tile { x: 0, y: 0 }).bg(colours(terrain).0);
        vec![
            (party(true, false), "the selected party"),
            (footprint(), "its path"),
            (party(false, false), "another party"),
            (party(false, true), "a party in a fight"),
            (city(), "a city"),
            (dungeon(None), "a dungeon"),
            (dungeon(Some(3)), "one known to be of level 3"),
            (land(Terrain::Road), "road: quick and safe"),
            (land(Terrain::Forest), "forest: slow and risky"),
            (land(Terrain::Mountains), "mountains: no way through"),
        ]
    }

    fn headline(&self) -> String {
        format!("cleared {}   lost {}", self.world.tally.cleared, self.world.tally.deaths)
    }

    fn tint(event: &Event) -> Color {
        match event.deed {
            Deed::Forms(_) | Deed::HeadsFor(_) => TEXT,
            Deed::Enters(..) => VIOLET,
            Deed::Clears(_) | Deed::BeatsAmbush => GREEN,
            Deed::IsAmbushed(_) | Deed::Flees(_) => ORANGE,
            Deed::Heals => CYAN,
            Deed::Buys(_) => GOLD,
            Deed::Dies => RED,
        }
    }

    fn subject(event: &Event) -> Option<usize> {
        Some(event.party)
    }

    fn characters(&self) -> usize {
        self.leaders.len()
    }

    fn character_view(&self, index: usize) -> CharacterView<'_> {
        let party = &self.world.parties[index];
        let [full, empty] = palette::gauge(party.fitness().into(), 6, if party.fitness() < 0.5 { RED } else { GREEN });
        let state = vec![
            full,
            empty,
            format!(" {}/{}", party.health, party.full_health()).into(),
            format!("  power {}", party.power()).fg(BLUE),
            format!("  ● {}", party.gold).fg(GOLD),
        ];
        let foes = self.world.foes(index).map_or(String::new(), |foes| format!(" vs {foes}"));
        let mind = AgentView::of(AgentId::of(index), &self.leaders[index].agent);
        CharacterView { name: format!("{}{foes}", party.name), facts: vec![Line::from(state)], minds: vec![mind] }
    }

    fn describe(&self, value: &Value) -> Option<String> {
        if let &Value::Entity(id) = value {
            return Some(self.world.sites.get(id).map_or("an empty dungeon".into(), |site| site.name.to_string()));
        }
        Some(format!("{} tiles", value.get::<Arc<Path>>()?.0.len()))
    }
}

/// The left one of a tile's two cells.
fn place(tile: Tile) -> Point {
    Point::new(tile.x as f32 + 0.25, tile.y as f32 + 0.5)
}

fn tile(place: Point) -> Tile {
    Tile { x: place.x.floor() as i32, y: place.y.floor() as i32 }
}

fn party(is_selected: bool, is_fighting: bool) -> Span<'static> {
    let (ink, paper) = match (is_selected, is_fighting) {
        (true, false) => (NIGHT, GOLD),
        (true, true) => (GOLD, BLOOD),
        (false, false) => (NIGHT, CYAN),
        (false, true) => (WHITE, BLOOD),
    };
    if is_fighting { "@×" } else { "@ " }.fg(ink).bg(paper).bold()
}

fn dungeon(level: Option<u32>) -> Span<'static> {
    level.map_or("Ω?".into(), |level| format!("Ω{level}")).fg(VIOLET).bg(GLOOM).bold()
}

fn city() -> Span<'static> {
    "⌂⌂".fg(NIGHT).bg(Color::from_u32(0xf0e6d2)).bold()
}

fn footprint() -> Span<'static> {
    "• ".fg(GOLD).bold()
}

/// Of the ground, and of what stands on it.
fn colours(terrain: Terrain) -> (Color, Color) {
    let (ground, ink) = match terrain {
        Terrain::Sea => (0x132c55, 0x28527c),
        Terrain::Shallows => (0x1b4a70, 0x3f78a6),
        Terrain::Sand => (0x8f8558, 0xaaa070),
        Terrain::Plain => (0x47703a, 0x6a9654),
        Terrain::Forest => (0x28522f, 0x4f9452),
        Terrain::Hills => (0x626b40, 0x949b66),
        Terrain::Mountains => (0x5b5a5c, 0xc9c7c9),
        Terrain::Road | Terrain::City => (0x80623c, 0x9a7b50),
    };
    (Color::from_u32(ground), Color::from_u32(ink))
}

/// A number that is the same for a tile on every frame, so that the scenery is uneven but keeps still.
fn grain(Tile { x, y }: Tile) -> u8 {
    fastrand::Rng::with_seed(u64::from(x.cast_unsigned()) << 32 | u64::from(y.cast_unsigned())).u8(..12)
}

fn scenery(terrain: Terrain, tile: Tile) -> Span<'static> {
    let sign = match (terrain, grain(tile)) {
        (Terrain::Sea | Terrain::Shallows, 0) => "~ ",
        (Terrain::Plain, 0) => "\" ",
        (Terrain::Plain, 1) => " ,",
        (Terrain::Forest, ..6) => "♣ ",
        (Terrain::Forest, _) => " ♣",
        (Terrain::Hills, ..4) => "∩ ",
        (Terrain::Hills, ..8) => " ∩",
        (Terrain::Mountains, _) => "/\\",
        _ => "  ",
    };
    sign.fg(colours(terrain).1)
}
