use std::time::Duration;

use gumption_demos::{
    Game, Point, View,
    guard::{Event, Guard, Post},
};
use ratatui::crossterm::event::KeyCode;

use crate::support::{SEEDS, story, watch};

#[test]
fn a_chase_starts_within_4_and_ends_beyond_6() {
    for seed in SEEDS {
        let mut game = Guard::new(seed).unwrap();
        let (mut guard, mut is_chasing, mut escapes) = (game.yard().guard, false, 0);
        watch(&mut game, Guard::LENGTH, |game, events| {
            // The guard decides after the intruder's move and before their own.
            let seen = std::mem::replace(&mut guard, game.yard().guard).distance(game.yard().intruder);
            if events.contains(&Event::Catches) {
                assert!(is_chasing, "seed {seed}");
                return is_chasing = false;
            }
            let starts = events.iter().any(|event| matches!(event, Event::Chases { .. }));
            let gives_up = events.iter().any(|event| matches!(event, Event::GivesUp { .. }));
            assert_eq!(starts, !is_chasing && seen <= 4.0, "seed {seed}, at {seen} m");
            assert_eq!(gives_up, is_chasing && seen > 6.0, "seed {seed}, at {seen} m");
            is_chasing ^= starts || gives_up;
            escapes += u32::from(gives_up);
        });
        assert!(escapes > 0, "seed {seed}");
    }
}

#[test]
fn left_alone_the_guard_walks_to_and_fro_and_rests_2_seconds() {
    let mut game = Guard::new(0).unwrap();
    game.press(KeyCode::Down, 0);
    let (mut arrivals, mut last_seen_resting) = (Vec::new(), Vec::new());
    watch(&mut game, Duration::from_secs(30), |game, events| {
        if let [Event::Rests(post)] = events[..] {
            arrivals.push((post, game.clock()));
            last_seen_resting.push(game.clock());
        }
        if let Some(((post, _), seen)) = arrivals.last().zip(last_seen_resting.last_mut())
            && game.yard().guard == post.place()
        {
            *seen = game.clock();
        }
    });
    assert_eq!(arrivals.iter().map(|&(post, _)| post).collect::<Vec<_>>(), [Post::East, Post::West, Post::East]);
    for ((_, arrival), departure) in arrivals.into_iter().zip(last_seen_resting) {
        assert_eq!(departure - arrival, Duration::from_secs(2));
    }
}

#[test]
fn the_arrow_keys_move_you_and_standing_in_the_way_gets_you_caught() {
    let mut game = Guard::new(0).unwrap();
    let start = game.yard().intruder;
    for (key, times) in [(KeyCode::Up, 7), (KeyCode::Down, 1), (KeyCode::Left, 7), (KeyCode::Right, 2)] {
        (0..times).for_each(|_| game.press(key, 0));
    }
    assert_eq!(game.yard().intruder, start + Point::new(-7.5, -9.0));
    let events: Vec<_> = story(&mut game, Duration::from_secs(5)).into_iter().map(|(_, event)| event).collect();
    assert!(matches!(events[..], [Event::Chases { .. }, Event::Catches]), "{events:?}");
}
