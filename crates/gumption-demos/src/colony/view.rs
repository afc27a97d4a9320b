use gumption::{Value, jobs::State};
use ratatui::{
    buffer::Buffer,
    crossterm::event::KeyCode,
    layout::Rect,
    style::{Color, Stylize},
    text::{Line, Span},
};

use super::{
    Colony, Event, Ground, HANDYMAN, Tile,
    camp::{NAMES, SATED_FOR},
    tasks::{ability_mind, worker},
};
use crate::{
    AgentId, AgentView, CharacterView, Point, View,
    screen::{
        canvas::Canvas,
        palette::{BLUE, CYAN, FAINT, GOLD, GREEN, NIGHT, ORANGE, RED, TEXT, VIOLET, WHITE, gauge, mix},
    },
};

const GRASS: [Color; 2] = [Color::from_u32(0x1f2e24), Color::from_u32(0x233328)];
const WATER: Color = Color::from_u32(0x1f4468);
const TIMBER: Color = Color::from_u32(0xa9794a);

/// The planks in a crate that the player sets down.
const CRATE: u32 = 9;

impl View for Colony {
    const ABOUT: &str = "Mark grass to build, a tree to chop, a wall to demolish, or a mark to cancel it. Each mark is \
        a request on a job board. With no planks it waits at the back of the queue, and hunger interrupts anyone.";
    const KEYS: &[(&str, &str)] = &[("←↑↓→", "cursor"), ("m", "mark"), ("c", "crate"), ("j", "job")];

    fn draw(&self, selected: usize, area: Rect, buffer: &mut Buffer) {
        let mut canvas = Canvas::of_map(area, buffer);
        canvas.paint(|place| Tile::at(place).map_or(NIGHT, |tile| self.colour(tile)));
        // Just left of the middle, so that a sign of two letters fills a tile of two cells.
        let mut put = |tile: Tile, sign: Span<'_>| {
            canvas.put(Point::new(f32::from(tile.x) + 0.49, f32::from(tile.y) + 0.49), &sign);
        };
        for tile in Tile::all() {
            match self.camp.ground(tile) {
                Ground::Tree => put(tile, tree()),
                Ground::Fire => put(tile, fire()),
                Ground::Water => put(tile, "~".fg(BLUE)),
                Ground::Grass | Ground::Wall => {}
            }
        }
        for (&tile, &planks) in &self.camp.crates {
            put(tile, crate_of(planks));
        }
        // The selected colonist is drawn last, over any other on the same tile.
        for who in (1..=NAMES.len()).map(|turn| (selected + turn) % NAMES.len()) {
            let body = &self.camp.bodies[who];
            let load = if body.planks > 0 { "≡" } else { "" };
            let sign = format!("{}{load}", &NAMES[who][..1]).fg(self.job_colour(who)).bold();
            put(body.tile, if who == selected { sign.reversed() } else { sign });
        }
    }

    fn legend() -> Vec<(Span<'static>, &'static str)> {
        vec![
            ("A".fg(CYAN).bold(), "a Handyman"),
            ("D".fg(VIOLET).bold(), "a Woodcutter"),
            (crate_of(9), "a crate; ≡ is carried"),
            (tree(), "a tree"),
            (fire(), "the fire, for meals"),
            ("██".fg(TIMBER), "a wall"),
            ("██".fg(marked(GRASS[0], State::Waiting)), "a request in the queue"),
            ("██".fg(marked(GRASS[0], State::Taken(worker(0)))), "one that is taken"),
            ("██".fg(marked(GRASS[0], State::Postponed(SATED_FOR))), "one that is put off"),
            ("██".fg(under_cursor(GRASS[0])), "your cursor"),
        ]
    }

    fn headline(&self) -> String {
        format!("walls {}   requests {}   planks {}", self.camp.walls(), self.requests().len(), self.camp.stock())
    }

    fn tint(event: &Event) -> Color {
        match event {
            Event::Done(..) => GREEN,
            Event::BreaksOff(..) => ORANGE,
            Event::Waits(..) | Event::GivesUp(..) => RED,
            Event::Eats(_) => FAINT,
            Event::Cancelled(_) | Event::Becomes(..) => TEXT,
            Event::Delivery(_) => GOLD,
        }
    }

    fn characters(&self) -> usize {
        self.agents.len()
    }

    fn character_view(&self, who: usize) -> CharacterView<'_> {
        let body = &self.camp.bodies[who];
        let hunger = body.since_meal.div_duration_f64(SATED_FOR);
        let mut facts = Line::from(vec!["planks ".fg(FAINT), body.planks.to_string().into(), "   hunger ".fg(FAINT)]);
        facts.extend(gauge(hunger, 12, if hunger < 1.0 { GOLD } else { RED }));
        let ability = self.jobs.ability(worker(who)).map(|agent| AgentView::of(ability_mind(who), agent));
        CharacterView {
            name: format!("{}, {}", NAMES[who], self.jobs.job(worker(who)).unwrap_or_default()),
            facts: vec![facts],
            minds: [AgentView::of(AgentId::of(who), &self.agents[who])].into_iter().chain(ability).collect(),
        }
    }

    fn describe(&self, value: &Value) -> Option<String> {
        value.get::<Tile>().map(|tile| tile.to_string())
    }

    fn press(&mut self, key: KeyCode, selected: usize) {
        let (x, y) = match key {
            KeyCode::Char('m') | KeyCode::Enter => return self.mark(self.cursor),
            KeyCode::Char('c') => return self.deliver(self.cursor, CRATE),
            KeyCode::Char('j') => return self.change_job(selected),
            KeyCode::Left => (-1, 0),
            KeyCode::Right => (1, 0),
            KeyCode::Up => (0, -1),
            KeyCode::Down => (0, 1),
            _ => return,
        };
        self.cursor = self.cursor.offset(x, y).unwrap_or(self.cursor);
    }
}

impl Colony {
    fn colour(&self, tile: Tile) -> Color {
        let mut colour = match self.camp.ground(tile) {
            Ground::Water => WATER,
            Ground::Wall => TIMBER,
            Ground::Fire => mix(GRASS[0], ORANGE, 0.25),
            Ground::Grass | Ground::Tree => GRASS[usize::from(tile.x + tile.y) % 2],
        };
        if let Some(site) = self.camp.sites.get(&tile)
            && let Some((_, state)) = self.jobs.request(site.request)
        {
            colour = mix(marked(colour, state), TIMBER, site.planks as f32 / Ground::Wall.planks() as f32);
        }
        if tile == self.cursor { under_cursor(colour) } else { colour }
    }

    fn job_colour(&self, who: usize) -> Color {
        if self.jobs.job(worker(who)) == Some(HANDYMAN) { CYAN } else { VIOLET }
    }
}

fn marked(ground: Color, state: State) -> Color {
    match state {
        State::Taken(_) => mix(ground, CYAN, 0.45),
        State::Postponed(_) => mix(ground, RED, 0.35),
        _ => mix(ground, BLUE, 0.3),
    }
}

fn under_cursor(ground: Color) -> Color {
    mix(ground, WHITE, 0.38)
}

fn crate_of(planks: u32) -> Span<'static> {
    if planks < 10 { format!("▪{planks}") } else { planks.min(99).to_string() }.fg(GOLD).bold()
}

fn tree() -> Span<'static> {
    "♣".fg(GREEN)
}

fn fire() -> Span<'static> {
    "▲".fg(ORANGE).bold()
}
