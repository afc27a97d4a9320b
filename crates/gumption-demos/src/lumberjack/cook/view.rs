//! How the cook and the camp look.

use std::time::Duration;

use fastrand::Rng;
use ratatui::{
    style::{Color, Stylize},
    text::{Line, Span},
};

use super::{
    COOK, Cook,
    camp::Camp,
    chore::{BRAMBLES, HEARTH, ROOT_BED, SPRING, THICKET, WOODPILE},
};
use crate::{
    AgentId, AgentView, CharacterView, Point,
    lumberjack::{
        clearing::{Clearing, TREE_LINE},
        event::CampEvent,
    },
    screen::{
        canvas::Canvas,
        palette::{self, BLUE, FAINT, GOLD, GREEN, NIGHT, ORANGE, RED, TEXT, VIOLET, mix},
    },
};

const BARK: Color = Color::from_u32(0xd2a26b);
const POND: Color = Color::from_u32(0x2f5f94);
const CANVAS: Color = Color::from_u32(0x4f6f78);

/// In metres.
const FIRELIGHT: f32 = 2.8;
const TARP: Point = Point::new(2.6, 1.4);

pub(in crate::lumberjack) fn legend() -> [(Span<'static>, &'static str); 9] {
    [
        ("C".fg(VIOLET).bold(), "the cook"),
        ("▲".fg(ORANGE).bold(), "the fire"),
        (" ".bg(CANVAS), "a tarp over it"),
        ("%".fg(RED), "a carcass"),
        ("≡".fg(BARK).bold(), "logs"),
        ("//".fg(BARK), "sticks"),
        ("ψψ".fg(GREEN), "roots"),
        (" ".bg(POND), "water"),
        ("∴∴".fg(RED).bold(), "berries"),
    ]
}

pub(in crate::lumberjack) fn tint(event: &CampEvent) -> Color {
    match event {
        CampEvent::Plans { is_again: false, .. } => TEXT,
        CampEvent::Plans { .. } => GOLD,
        CampEvent::RainStarts | CampEvent::RainStops => BLUE,
        CampEvent::FireBurnsDown => FAINT,
        CampEvent::FireIsDoused | CampEvent::IsDrivenOff => RED,
        CampEvent::Serves(_) => GREEN,
    }
}

impl Camp {
    /// The ground at a place, with the spring, the tarp, the firelight and the gloom of the rain.
    pub(in crate::lumberjack) fn shade(&self, place: Point, ground: Color) -> Color {
        let off = place - HEARTH;
        let ground = match ground {
            _ if place.distance(SPRING) < 1.2 => POND,
            _ if self.has_tarp && off.x.abs() < TARP.x && off.y.abs() < TARP.y => mix(ground, CANVAS, 0.7),
            _ => ground,
        };
        let ground = if self.is_raining { mix(ground, NIGHT, 0.3) } else { ground };
        // It dies down in its last seconds.
        let glow = (1.0 - off.length() / FIRELIGHT).max(0.0) * (self.fire.as_secs_f32() / 4.0).min(1.0);
        mix(ground, ORANGE, 0.45 * glow)
    }

    /// Draws what lies and falls around the lumberjack, who is at `middle`.
    pub(in crate::lumberjack) fn draw(
        &self,
        clearing: &Clearing,
        clock: Duration,
        middle: Point,
        canvas: &mut Canvas<'_>,
    ) {
        if self.is_raining {
            let (mut dice, side) = (Rng::with_seed(1), 5.0 * TREE_LINE);
            let fallen = (clock.as_secs_f64() * 14.0 % f64::from(side)) as f32;
            for _ in 0..220 {
                let drop = Point::new(dice.f32() * side, (dice.f32() * side + fallen) % side);
                canvas.put(middle + drop - Point::new(side, side) * 0.5, &"╎".fg(BLUE));
            }
        }
        let [_, fire, _, carcass, logs, sticks, roots, _, berries] = legend().map(|(sign, _)| sign);
        let logs = Span::styled(format!("{logs}{}", self.logs(clearing)), logs.style);
        let flicker = if (clock.as_millis() / 160).is_multiple_of(2) { GOLD } else { ORANGE };
        let fire = if self.has_fire() { fire.fg(flicker) } else { "○".fg(FAINT) };
        for (place, sign) in
            [(WOODPILE, logs), (THICKET, sticks), (ROOT_BED, roots), (BRAMBLES, berries), (HEARTH, fire)]
        {
            canvas.put(middle + place, &sign);
        }
        self.carcasses.iter().for_each(|each| canvas.put(middle + each.place, &carcass));
    }
}

impl Cook {
    /// The one who is selected also says what it is doing.
    pub(in crate::lumberjack) fn draw(&self, is_selected: bool, middle: Point, canvas: &mut Canvas<'_>) {
        let ([(sign, _), ..], place) = (legend(), middle + self.camp.cook);
        if let Some(task) = self.agent.activity().active().next().filter(|_| is_selected) {
            canvas.caption(place, &task.node().name().replace('_', " ").fg(VIOLET));
        }
        canvas.put(place, &sign);
    }

    pub(in crate::lumberjack) fn character_view(&self) -> CharacterView<'_> {
        let share = self.camp.chore.map_or(0.0, |(chore, spent)| spent.div_duration_f64(chore.time()));
        let mut state = Line::from(palette::gauge(share, 5, VIOLET).to_vec());
        state.push_span(format!(" {}", self.meals()));
        let minds = vec![AgentView::of(AgentId::of(COOK), &self.agent)];
        CharacterView { name: "The cook".into(), facts: vec![state], minds }
    }
}
