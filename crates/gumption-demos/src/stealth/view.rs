use std::time::Duration;

use gumption::{Kind, Value};
use ratatui::{
    buffer::Buffer,
    crossterm::event::KeyCode,
    layout::Rect,
    style::{Color, Stylize},
    text::{Line, Span},
};

use super::{
    Event, Stealth,
    body::REACH,
    compound::{BLAST_REACH, CRACKING, FLASH_REACH, FLASH_RECHARGE, FLIGHT, FUSE, SLOW_RECHARGE},
    intruder::HEALTH,
    map::{self, Ground},
    roster::{self, INTRUDER, ROSTER, SQUADS, squad_of},
};
use crate::{
    AgentId, AgentView, CharacterView, Point, View,
    screen::{
        canvas::Canvas,
        palette::{BLUE, CYAN, FAINT, GOLD, GREEN, NIGHT, ORANGE, RED, TEXT, VIOLET, WHITE, gauge, mix},
    },
    tile::Tile,
};

const FLOOR: Color = Color::from_u32(0x20242c);
const WALL: Color = Color::from_u32(0x566074);
const CRATE: Color = Color::from_u32(0x8a633c);
const BUSH: Color = Color::from_u32(0x1f4029);

impl View for Stealth {
    const ABOUT: &str = "Stand on the gold safe to crack it. Keep out of the torches, and hide in bushes. A guard who \
        is sure of you calls the squad: two attack at a time, and the rest take cover. A stunned guard goes on afterwards \
        where they were.";
    const KEYS: &[(&str, &str)] = &[("←↑↓→", "move"), ("f", "stun"), ("t", "slow time")];

    fn draw(&self, selected: usize, area: Rect, buffer: &mut Buffer) {
        let compound = &self.compound;
        let torches: Vec<_> = (0..ROSTER.len()).map(|who| light(self.mood(who))).collect();
        let mut canvas = Canvas::of_map(area, buffer);
        canvas.paint(|place| Tile::at(place).map_or(NIGHT, |tile| self.colour(tile, place, &torches)));

        let [you, _, _, safe, bush, gate, grenade] = signs();
        map::all(Ground::Bush).for_each(|tile| canvas.put(nudged(tile.middle()), &bush));
        map::all(Ground::Gate).for_each(|tile| canvas.put(nudged(tile.middle()), &gate));
        map::all(Ground::Safe).for_each(|tile| canvas.put(nudged(tile.middle()), &"$".fg(FAINT)));
        canvas.put(nudged(compound.safe.middle()), &safe);
        for thrown in compound.grenades.iter().filter(|thrown| thrown.age < FUSE) {
            let flown = thrown.age.div_duration_f32(FLIGHT).min(1.0);
            canvas.put(nudged(thrown.from + (thrown.to - thrown.from) * flown), &grenade);
        }
        self.draw_captions(&mut canvas);
        // The selected guard is drawn last, over any other in the same place.
        for who in (1..=ROSTER.len()).map(|turn| (selected + turn) % ROSTER.len()) {
            let sign = self.sign(who);
            canvas.put(nudged(compound.guards[who].place()), &if who == selected { sign.reversed() } else { sign });
        }
        compound.intruder().into_iter().for_each(|place| canvas.put(nudged(place), &you));
    }

    fn legend() -> Vec<(Span<'static>, &'static str)> {
        let meanings = [
            "you, unaided until you move",
            "a veteran; b is a rookie",
            "suspicious; ! attacks, _ covers",
            "the safe to crack",
            "a bush",
            "a gate",
            "a grenade",
        ];
        let areas = [(CRATE, "a crate"), (light(GOLD), "a torch's light"), (mix(FLOOR, RED, 0.5), "about to be hit")];
        signs().into_iter().zip(meanings).chain(areas.map(|(colour, meaning)| ("██".fg(colour), meaning))).collect()
    }

    fn headline(&self) -> String {
        let health = self.compound.intruder.health as usize;
        let hearts = "♥".repeat(health) + &"·".repeat((HEALTH as usize).saturating_sub(health));
        format!("{hearts}   safes {}   caught {}", self.compound.robberies, self.compound.catches)
    }

    fn tint(event: &Event) -> Color {
        match event {
            Event::Enters(..) => FAINT,
            Event::Says(..) => TEXT,
            Event::Swings(_, true) | Event::Explodes(true) | Event::Caught => RED,
            Event::Swings(..) | Event::Explodes(_) | Event::Throws(_) => ORANGE,
            Event::Flashes(_) | Event::Staggers(_) | Event::SlowsTime => CYAN,
            Event::Robs => GOLD,
        }
    }

    fn subject(event: &Event) -> Option<usize> {
        if let Event::Enters(who, _) = event { Some(*who) } else { None }
    }

    fn characters(&self) -> usize {
        self.agents.len()
    }

    fn character_view(&self, who: usize) -> CharacterView<'_> {
        let (recruit, squad, intruder) = (&ROSTER[who], squad_of(who), &self.compound.intruder);
        let mut facts = Line::default();
        for member in roster::members(squad) {
            let sign = self.sign(member);
            facts.push_span(Span::styled(format!("{:3}", sign.content), sign.style));
        }
        facts.extend(charge("stun ", intruder.flash_in, FLASH_RECHARGE));
        facts.extend(charge("  slow ", intruder.slow_in, SLOW_RECHARGE));
        let rank = if recruit.is_veteran { "veteran" } else { "rookie" };
        CharacterView {
            name: format!("{}, {rank}, {} squad", recruit.name, SQUADS[squad]),
            facts: vec![facts],
            minds: vec![AgentView::of(AgentId::of(who), &self.agents[who])],
        }
    }

    fn describe(&self, value: &Value) -> Option<String> {
        if value.get() == Some(INTRUDER) {
            Some("you".into())
        } else {
            value.get::<Tile>().map(|tile| tile.to_string())
        }
    }

    fn press(&mut self, key: KeyCode, _: usize) {
        let step = match key {
            KeyCode::Char('f') => return self.compound.wants_flash = true,
            KeyCode::Char('t') => return self.compound.wants_slow = true,
            KeyCode::Left => (-1, 0),
            KeyCode::Right => (1, 0),
            KeyCode::Up => (0, -1),
            KeyCode::Down => (0, 1),
            _ => return,
        };
        (self.compound.intruder.is_steered, self.compound.intruder.wish) = (true, Some(step));
    }
}

impl Stealth {
    /// The colour of a guard's state. One that an edit has added looks like a patrol.
    fn mood(&self, who: usize) -> Color {
        match self.activity(who).states().next() {
            Some("suspicious" | "search") => ORANGE,
            Some("respond") => VIOLET,
            Some("combat") => RED,
            _ => GOLD,
        }
    }

    /// A guard's initial, and a mark for what they are at.
    fn sign(&self, who: usize) -> Span<'static> {
        let (recruit, activity) = (&ROSTER[who], self.activity(who));
        let mut running = activity.active().flat_map(|leaf| leaf.path()).map(|place| place.node());
        let claim = running.find(|node| node.kind() == Kind::Claim).and_then(|claim| claim.subject());
        let (mark, colour) = match (claim, self.mood(who)) {
            _ if self.compound.guards[who].is_stunned => ("*", CYAN),
            (Some("attack"), _) => ("!", WHITE),
            (Some("cover"), mood) => ("_", mood),
            (_, ORANGE) => ("?", ORANGE),
            (_, mood) => ("", mood),
        };
        let initial = if recruit.is_veteran { recruit.name[..1].into() } else { recruit.name[..1].to_lowercase() };
        (initial + mark).fg(colour).bold()
    }

    fn colour(&self, tile: Tile, place: Point, torches: &[Color]) -> Color {
        let compound = &self.compound;
        let mut colour = match map::ground(tile) {
            Ground::Wall if compound.time_scale() < 1.0 => return mix(WALL, CYAN, 0.5),
            Ground::Wall => return WALL,
            Ground::Crate => return CRATE,
            Ground::Bush | Ground::Gate => BUSH,
            Ground::Safe if tile == compound.safe => {
                mix(FLOOR, GOLD, 0.2 + 0.5 * compound.cracked.div_duration_f32(CRACKING))
            }
            Ground::Floor | Ground::Safe => FLOOR,
        };
        let reaches = |from: Point, reach: f32| from.distance(place) <= reach && map::is_clear(from, place);
        let mut lit = compound.guards.iter().zip(torches).filter(|(guard, _)| guard.lights(place));
        if let Some((_, &torch)) = lit.next().filter(|_| !map::hides(tile)) {
            colour = mix(colour, torch, if colour == FLOOR { 1.0 } else { 0.3 });
        }
        if compound.guards.iter().any(|guard| guard.is_swinging && reaches(guard.place(), REACH)) {
            colour = mix(colour, RED, 0.4);
        }
        for grenade in compound.grenades.iter().filter(|it| it.age >= FLIGHT && reaches(it.to, BLAST_REACH)) {
            colour = if grenade.age < FUSE { mix(colour, RED, 0.4) } else { mix(ORANGE, WHITE, 0.4) };
        }
        let is_flashed = compound.is_flashing() && compound.intruder().is_some_and(|from| reaches(from, FLASH_REACH));
        if is_flashed { mix(colour, WHITE, 0.6) } else { colour }
    }

    fn draw_captions(&self, canvas: &mut Canvas<'_>) {
        let compound = &self.compound;
        let is_quiet = !compound.intruder.is_steered && compound.guards.iter().all(|guard| !guard.is_armed);
        if let Some(place) = compound.intruder().filter(|_| is_quiet) {
            canvas.caption(nudged(place), &"you".fg(CYAN));
        }
        for guard in &compound.guards {
            guard.speech.iter().for_each(|(line, _)| canvas.caption(nudged(guard.place()), &line.as_str().fg(WHITE)));
        }
    }
}

/// The floor under a torch. These keep their hue in a terminal of 256 colours, where a mix would turn grey.
fn light(mood: Color) -> Color {
    Color::from_u32(match mood {
        ORANGE => 0x604222,
        RED => 0x542428,
        VIOLET => 0x48285c,
        _ => 0x4c4824,
    })
}

/// Just left of a place, so that a sign of two letters fills a tile of two cells.
fn nudged(place: Point) -> Point {
    place - Point::new(0.01, 0.01)
}

/// How far a gadget has recharged.
fn charge(name: &'static str, left: Duration, whole: Duration) -> impl Iterator<Item = Span<'static>> {
    let colour = if left.is_zero() { CYAN } else { FAINT };
    [name.fg(FAINT)].into_iter().chain(gauge(1.0 - left.div_duration_f64(whole), 5, colour))
}

fn signs() -> [Span<'static>; 7] {
    [
        "@".fg(CYAN).bold(),
        "A".fg(GOLD).bold(),
        "A?".fg(ORANGE).bold(),
        "$".fg(GOLD).bold(),
        "\"\"".fg(mix(BUSH, GREEN, 0.5)),
        "∩".fg(BLUE),
        "●".fg(WHITE),
    ]
}
