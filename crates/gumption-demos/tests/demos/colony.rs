use std::time::Duration;

use gumption::jobs::State;
use gumption_demos::{
    Game, View,
    colony::{Colony, Event, Ground, Tile},
};
use ratatui::crossterm::event::KeyCode;

use crate::support::{SEEDS, story, watch};

fn seconds(count: u64) -> Duration {
    Duration::from_secs(count)
}

fn tiles(game: &Colony, ground: Ground) -> Vec<Tile> {
    Tile::all().filter(|&tile| game.camp().ground(tile) == ground).collect()
}

/// The top row is always grass, and so is a way to it.
fn top(x: i32) -> Tile {
    Tile::new(x, 0).unwrap()
}

/// Every plank, wherever it is.
fn material(game: &Colony) -> u32 {
    let camp = game.camp();
    let standing = Tile::all().map(|tile| camp.ground(tile).planks());
    let loose = camp.crates.values().copied().chain(camp.bodies.iter().map(|body| body.planks));
    standing.chain(loose).chain(camp.sites().map(|(_, planks)| planks)).sum()
}

fn delivered(events: &[Event]) -> u32 {
    events.iter().map(|event| if let Event::Delivery(planks) = event { *planks } else { 0 }).sum()
}

#[test]
fn all_sites_get_built_though_planks_run_out_and_meals_interrupt() {
    for seed in SEEDS {
        let mut game = Colony::new(seed).unwrap();
        let marked = game.camp().sites().map(|(tile, _)| (tile, game.camp().ground(tile)));
        let (trees, sites): (Vec<_>, Vec<_>) = marked.partition(|&(_, ground)| ground == Ground::Tree);
        assert_eq!((sites.len(), trees.len()), (24, 3), "seed {seed}");

        let (mut total, mut story) = (material(&game), Vec::new());
        watch(&mut game, Colony::LENGTH, |game, events| {
            total += delivered(&events);
            assert_eq!(material(game), total, "seed {seed}");
            for event in &events {
                if let Event::Done(who, chore) = event {
                    assert_eq!(chore.kind, if *who == 3 { "chop" } else { "build" }, "seed {seed}");
                    assert!(game.camp().bodies[*who].tile.touches(chore.site), "seed {seed}");
                }
            }
            story.extend(events);
        });
        assert!(sites.iter().all(|&(tile, _)| game.camp().ground(tile) == Ground::Wall), "seed {seed}");
        assert_eq!((game.requests().len(), game.reservations().count()), (0, 0), "seed {seed}");
        assert!(story.iter().any(|event| matches!(event, Event::Waits(..))), "seed {seed}");
        let broke_off_to_eat = |(index, event): (usize, &Event)| matches!(event, Event::BreaksOff(who, _) if story[index..].contains(&Event::Eats(*who)));
        assert!(story.iter().enumerate().any(broke_off_to_eat), "seed {seed}");
    }
}

#[test]
fn with_no_material_requests_wait_and_are_built_when_a_crate_arrives() {
    for seed in SEEDS {
        let mut game = Colony::bare(seed).unwrap();
        (8..12).for_each(|x| game.mark(top(x)));
        let mut waits = 0;
        watch(&mut game, seconds(30), |game, events| {
            waits +=
                events.iter().filter(|event| matches!(event, Event::Waits(_, _, why) if why == "no material")).count();
            assert!(game.requests().all(|(_, state)| !matches!(state, State::Taken(_))), "seed {seed}");
        });
        assert_eq!((waits, game.requests().len(), tiles(&game, Ground::Wall).len()), (4, 4, 0), "seed {seed}");

        // Just enough, so the last planks may be in anyone's arms.
        game.deliver(top(3), 8);
        story(&mut game, seconds(30));
        assert_eq!(tiles(&game, Ground::Wall), [8, 9, 10, 11].map(top), "seed {seed}");
        assert_eq!((game.requests().len(), game.camp().crates.len()), (0, 0), "seed {seed}");
    }
}

#[test]
fn a_builder_takes_an_armful_from_the_nearest_crate() {
    let mut game = Colony::bare(0).unwrap();
    game.mark(top(0));
    game.deliver(top(1), 9);
    game.deliver(top(10), 9);
    story(&mut game, seconds(3));
    assert_eq!([top(1), top(10)].map(|tile| game.camp().crates[&tile]), [9, 6]);
    story(&mut game, seconds(10));
    assert_eq!(tiles(&game, Ground::Wall), [top(0)]);
}

#[test]
fn a_meddling_player_loses_no_plank_and_no_request() {
    for seed in SEEDS {
        let (mut game, mut dice) = (Colony::new(seed).unwrap(), fastrand::Rng::with_seed(seed));
        let mut total = material(&game);
        for _ in 0..150 {
            let anywhere = Tile::new(dice.i32(0..20), dice.i32(0..15)).unwrap();
            let underfoot = game.camp().bodies[dice.usize(0..4)].tile;
            let site = dice.choice(game.camp().sites().map(|(tile, _)| tile).collect::<Vec<_>>());
            match dice.u8(0..8) {
                0 => game.change_job(dice.usize(0..4)),
                1 => game.deliver(site.unwrap_or(anywhere), 2),
                2 => game.mark(site.unwrap_or(anywhere)),
                3 => game.mark(dice.choice(tiles(&game, Ground::Wall)).unwrap_or(anywhere)),
                4 => game.mark(underfoot),
                _ => game.mark(anywhere),
            }
            watch(&mut game, Duration::from_millis(400), |game, events| {
                let camp = game.camp();
                total += delivered(&events);
                assert_eq!(material(game), total, "seed {seed}");
                assert_eq!(game.requests().len(), camp.sites().len(), "seed {seed}");
                let mut occupied = camp.bodies.iter().map(|body| body.tile).chain(camp.crates.keys().copied());
                assert!(occupied.all(|tile| camp.ground(tile) == Ground::Grass), "seed {seed}");
                for (&tile, &stock) in &camp.crates {
                    let holds = game.reservations().filter(|&(at, _)| at == tile).map(|(_, planks)| planks);
                    assert!(holds.sum::<u32>() <= stock, "seed {seed}");
                }
            });
        }
    }
}

#[test]
fn a_site_on_water_is_given_up_with_the_reason() {
    let mut game = Colony::bare(0).unwrap();
    game.mark(tiles(&game, Ground::Water)[0]);
    game.deliver(top(10), 2);
    let story = story(&mut game, seconds(20));
    assert!(story.iter().any(|(_, event)| matches!(event, Event::GivesUp(_, _, why) if why == "too wet")));
    assert_eq!((game.requests().len(), game.camp().sites().len()), (0, 0));
}

#[test]
fn the_keys_mark_deliver_and_change_the_selected_colonists_job() {
    let mut game = Colony::bare(0).unwrap();
    (0..20).flat_map(|_| [KeyCode::Up, KeyCode::Left]).for_each(|key| game.press(key, 0));
    [KeyCode::Char('m'), KeyCode::Right, KeyCode::Char('c')].into_iter().for_each(|key| game.press(key, 0));
    (0..4).for_each(|who| game.press(KeyCode::Char('j'), who));
    let story = story(&mut game, seconds(20));
    let done: Vec<_> = story.iter().filter(|(_, event)| matches!(event, Event::Done(..))).collect();
    assert!(matches!(done[..], [(_, Event::Done(3, chore))] if chore.site == top(0)), "{story:?}");
}

#[test]
fn a_copy_made_in_mid_run_ends_as_the_original_does() {
    let mut game = Colony::new(1).unwrap();
    story(&mut game, seconds(10));
    assert!(game.requests().any(|(_, state)| matches!(state, State::Taken(_))));
    assert_eq!(story(&mut game.clone(), seconds(60)), story(&mut game, seconds(60)));
}
