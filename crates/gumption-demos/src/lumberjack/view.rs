use std::time::Duration;

use fastrand::Rng;
use gumption::Value;
use ratatui::{
    buffer::Buffer,
    crossterm::event::KeyCode,
    layout::Rect,
    style::{Color, Stylize},
    text::{Line, Span},
};

use super::{
    Lumberjack,
    clearing::{Blow, FULL_HEALTH, TREE_LINE, WOLF_HEALTH},
    cook::{self, COOK},
    event::Event,
    weapon::Weapon,
};
use crate::{
    AgentId, AgentView, CharacterView, Point, View,
    screen::{
        canvas::Canvas,
        palette::{self, CYAN, FAINT, GOLD, GREEN, ORANGE, RED, WHITE, mix},
    },
};

const GRASS: Color = Color::from_u32(0x33502f);
const SAWDUST: Color = Color::from_u32(0x6b5535);
const FOREST: Color = Color::from_u32(0x14281c);
const PINE: Color = Color::from_u32(0x356e42);

/// How long an attack takes to fade from the ground.
const FLASH: Duration = Duration::from_millis(700);

/// Wolves that the player calls stop coming at this many.
const MOST_WOLVES: usize = 40;

impl View for Lumberjack {
    const ABOUT: &str = "Before each attack, the lumberjack scores every weapon against every wolf. The knife is \
        quickest but must be close, the shotgun is slow but hits a whole pack, and the pistol does for the rest. \
        Call wolves, and see each one win. The cook plans the cheapest meal, and plans again when rain or a wolf \
        spoils a step.";
    const KEYS: &[(&str, &str)] = &[("w", "wolf"), ("p", "pack"), ("r", "rain")];

    fn draw(&self, selected: usize, area: Rect, buffer: &mut Buffer) {
        let (clearing, camp) = (&self.clearing, &self.cook.camp);
        let middle = Point::new(TREE_LINE, TREE_LINE);
        let mut canvas = Canvas::fitting(middle * 2.0, area, buffer);
        canvas.paint(|place| {
            let ground = camp.shade(place - middle, ground(place - middle));
            clearing.blow.as_ref().map_or(ground, |blow| flash(blow, place - middle, ground))
        });
        let mut dice = Rng::with_seed(0);
        for _ in 0..1200 {
            let place = Point::new(dice.f32() - 0.5, dice.f32() - 0.5) * (5.0 * TREE_LINE);
            if place.length() > TREE_LINE + 0.5 {
                canvas.put(middle + place, &"▲".fg(mix(PINE, FOREST, 0.5 * dice.f32())));
            }
        }
        camp.draw(clearing, self.clock, middle, &mut canvas);
        self.cook.draw(selected == COOK, middle, &mut canvas);

        let [jack, wolf, wounded, dead] = signs();
        if let Some(blow) = &clearing.blow {
            if blow.weapon == Weapon::Pistol && blow.age < FLASH / 2 {
                (1..=24_u8)
                    .for_each(|step| canvas.put(middle + blow.aim * (f32::from(step) / 24.0), &"·".fg(GOLD).bold()));
            }
            blow.fallen.iter().for_each(|&place| canvas.put(middle + place, &dead));
        }
        for each in clearing.wolves.values() {
            canvas.put(middle + each.place, if each.health < WOLF_HEALTH { &wounded } else { &wolf });
        }
        canvas.put(middle, &jack);
    }

    fn legend() -> Vec<(Span<'static>, &'static str)> {
        let weapons = Weapon::ALL.map(|weapon| (" ".bg(colour(weapon)), weapon.name()));
        let signs = signs().into_iter().zip(["the lumberjack", "a wolf", "a wounded wolf", "a dead one"]);
        signs.chain(weapons).chain(cook::view::legend()).collect()
    }

    fn headline(&self) -> String {
        format!("wolves killed {}   logs split {}", self.clearing.kills, self.clearing.logs)
    }

    fn tint(event: &Event) -> Color {
        match *event {
            Event::WolvesCome(_) => FAINT,
            Event::Attacks { weapon, .. } => colour(weapon),
            Event::IsMauled => RED,
            Event::InCamp(ref event) => cook::view::tint(event),
        }
    }

    fn subject(event: &Event) -> Option<usize> {
        Some(if matches!(event, Event::InCamp(_)) { COOK } else { 0 })
    }

    fn characters(&self) -> usize {
        2
    }

    fn character_view(&self, character: usize) -> CharacterView<'_> {
        if character == COOK {
            return self.cook.character_view();
        }
        let health = f64::from(self.clearing.health) / f64::from(FULL_HEALTH);
        let mut state = Line::from(palette::gauge(health, 10, if health < 0.5 { RED } else { GREEN }).to_vec());
        state.push_span(format!(" {}/{FULL_HEALTH}", self.clearing.health));
        let share = |weapon: Weapon| {
            format!("{} {:.0}% ", weapon.name(), 100.0 * self.choices.share(weapon.name())).fg(colour(weapon))
        };
        let facts = vec![state, Weapon::ALL.into_iter().map(share).collect()];
        CharacterView { name: "The lumberjack".into(), facts, minds: vec![AgentView::of(AgentId::of(0), &self.agent)] }
    }

    fn describe(&self, value: &Value) -> Option<String> {
        let wolf = self.clearing.wolves.get(&value.get()?);
        Some(wolf.map_or("a dead wolf".into(), |wolf| format!("a wolf at {:.1} m", wolf.place.length())))
    }

    fn press(&mut self, key: KeyCode, _: usize) {
        match key {
            KeyCode::Char('r') => self.cook.camp.change_weather(),
            _ if self.clearing.wolves.len() >= MOST_WOLVES => {}
            KeyCode::Char('w') => self.clearing.loose_wolves(1),
            KeyCode::Char('p') => self.clearing.loose_wolves(5),
            _ => {}
        }
    }
}

fn signs() -> [Span<'static>; 4] {
    ["@".fg(GOLD).bold(), "W".fg(WHITE).bold(), "w".fg(RED).bold(), "×".fg(WHITE)]
}

fn colour(weapon: Weapon) -> Color {
    match weapon {
        Weapon::Knife => CYAN,
        Weapon::Pistol => GOLD,
        Weapon::Shotgun => ORANGE,
    }
}

/// Each weapon's range is a ring of its own shade.
fn ground(place: Point) -> Color {
    let distance = place.length();
    let rings = Weapon::ALL.into_iter().filter(|weapon| distance > weapon.range()).count();
    match rings {
        _ if distance > TREE_LINE => FOREST,
        0 => SAWDUST,
        _ => mix(GRASS, FOREST, 0.2 * (rings - 1) as f32),
    }
}

/// The ground, lit by an attack that swept over it. A bullet leaves a trail instead.
fn flash(blow: &Blow, place: Point, ground: Color) -> Color {
    let is_lit = match blow.weapon {
        Weapon::Knife => place.length() <= blow.weapon.range() && place.dot(blow.aim) > 0.0,
        Weapon::Pistol => false,
        Weapon::Shotgun => blow.weapon.hits(blow.aim, place),
    };
    let glow = (1.0 - blow.age.div_duration_f32(FLASH)).max(0.15);
    if is_lit { mix(ground, colour(blow.weapon), 0.7 * glow) } else { ground }
}
