use gumption::Kind;
use ratatui::{
    buffer::Buffer,
    crossterm::event::KeyCode,
    layout::Rect,
    style::{Color, Stylize},
    text::Span,
};

use super::{
    Guard,
    yard::{Event, GATES, Post, SIZE},
};
use crate::{
    AgentId, AgentView, CharacterView, Point, View,
    screen::{
        canvas::Canvas,
        palette::{BLUE, CYAN, FAINT, GOLD, GREEN, NIGHT, ORANGE, RED, TEXT, WHITE, mix},
    },
};

const GROUND: Color = Color::from_u32(0x262b30);
const BEAT: Color = Color::from_u32(0x3a3d3e);

/// The metres that a key moves the player: at least a row, even on a small screen.
const STRIDE: f32 = 1.5;

impl View for Guard {
    const ABOUT: &str = "Take the coins. The guard walks to and fro and rests 2 s at each end, chases you when you \
        come within 4 m, and gives up beyond 6 m. Watch the hunt interrupt the rounds, and the rounds go on after it.";
    const KEYS: &[(&str, &str)] = &[("←↑↓→", "move")];

    fn draw(&self, _: usize, area: Rect, buffer: &mut Buffer) {
        let yard = &self.yard;
        let (west, east) = (Post::West.place(), Post::East.place());
        // The lantern's light reaches as far as the tree now looks.
        let (key, light) = if yard.is_alarmed { ("follows", RED) } else { ("notices", GOLD) };
        let reach = self.agent.activity().keys().find(|&(name, _)| name == key);
        let reach = reach.and_then(|(_, metres)| metres?.get()).unwrap_or(0.0_f32);
        let mut canvas = Canvas::fitting(SIZE, area, buffer);
        canvas.paint(|place| {
            if !(0.0..SIZE.x).contains(&place.x) || !(0.0..SIZE.y).contains(&place.y) {
                return NIGHT;
            }
            let is_beat = place.distance(Point::new(place.x.clamp(west.x, east.x), west.y)) < 1.0;
            match place.distance(yard.guard) / reach {
                ..0.5 => mix(GROUND, light, 0.36),
                ..1.0 => mix(GROUND, light, 0.24),
                _ if is_beat => BEAT,
                _ => GROUND,
            }
        });

        let [you, guard, coin, post, gate] = signs();
        [west, east].into_iter().for_each(|place| canvas.put(place, &post));
        GATES.into_iter().for_each(|place| canvas.put(place, &gate));
        canvas.put(yard.coin, &coin);
        if yard.is_alarmed {
            canvas.caption(yard.guard, &"Halt!".fg(WHITE).bold());
        } else if self.agent.active().any(|leaf| leaf.node().kind() == Kind::Wait) {
            canvas.caption(yard.guard, &"zZz".fg(TEXT));
        }
        if !yard.is_steered {
            canvas.caption(yard.intruder, &"you".fg(CYAN));
        }
        canvas.put(yard.guard, &guard);
        canvas.put(yard.intruder, &you);
    }

    fn legend() -> Vec<(Span<'static>, &'static str)> {
        let meanings = ["you, unaided until you move", "the guard", "a coin", "a post", "a gate"];
        signs().into_iter().zip(meanings).collect()
    }

    fn headline(&self) -> String {
        format!("coins {}   caught {}", self.yard.coins, self.yard.catches)
    }

    fn tint(event: &Event) -> Color {
        match event {
            Event::Rests(_) => FAINT,
            Event::Chases { .. } => ORANGE,
            Event::GivesUp { .. } => GREEN,
            Event::Catches => RED,
            Event::TakesCoin => GOLD,
        }
    }

    fn character_view(&self, _: usize) -> CharacterView<'_> {
        CharacterView {
            name: "The guard".into(),
            facts: Vec::new(),
            minds: vec![AgentView::of(AgentId::of(0), &self.agent)],
        }
    }

    fn press(&mut self, key: KeyCode, _: usize) {
        let (x, y) = match key {
            KeyCode::Left => (-1.0, 0.0),
            KeyCode::Right => (1.0, 0.0),
            KeyCode::Up => (0.0, -1.0),
            KeyCode::Down => (0.0, 1.0),
            _ => return,
        };
        self.yard.steer(Point::new(x, y) * STRIDE);
    }
}

fn signs() -> [Span<'static>; 5] {
    ["@".fg(CYAN).bold(), "G".fg(WHITE).bold(), "●".fg(GOLD), "◆".fg(FAINT), "∩".fg(BLUE)]
}
