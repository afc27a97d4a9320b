//! The lumberjack's cook, who plans.

use std::{sync::LazyLock, time::Duration};

use gumption::{Fate, Tree};
use gumption_demos::{
    Game, Observer, Shell,
    lumberjack::{CampEvent, Dish, Event, Lumberjack},
};

use crate::{
    screen::{SECOND, line, pass, press, screen},
    support::{SEEDS, story},
};

type Story = Vec<(Duration, CampEvent)>;

static RUNS: LazyLock<Vec<Story>> =
    LazyLock::new(|| SEEDS.map(|seed| in_camp(&mut Lumberjack::new(seed).unwrap(), Lumberjack::LENGTH)).collect());

fn in_camp(game: &mut Lumberjack, length: Duration) -> Story {
    let of_camp = |(time, event)| if let Event::InCamp(event) = event { Some((time, event)) } else { None };
    story(game, length).into_iter().filter_map(of_camp).collect()
}

fn dishes(story: &Story) -> Vec<Dish> {
    story.iter().filter_map(|(_, event)| if let CampEvent::Serves(dish) = event { Some(*dish) } else { None }).collect()
}

/// The plans that took the place of another in the very frame of such an event.
fn plans_after(cause: &CampEvent) -> Vec<&'static [String]> {
    let pairs = RUNS.iter().flat_map(|story| story.windows(2));
    let plan = |pair: &'static [(Duration, CampEvent)]| match pair {
        [(then, event), (now, CampEvent::Plans { steps, is_again: true })] if then == now && event == cause => {
            Some(&steps[..])
        }
        _ => None,
    };
    pairs.filter_map(plan).collect()
}

fn has(plan: &[String], step: &str) -> bool {
    plan.iter().any(|it| it == step)
}

fn tree(text: &str) -> Tree {
    Tree::read("edited.bt", text.as_bytes())
}

fn edited(from: &str, to: &str) -> Tree {
    assert!(Lumberjack::TREE.contains(from), "{from}");
    tree(&Lumberjack::TREE.replace(from, to))
}

fn without_cook() -> &'static str {
    Lumberjack::TREE.split_once("tree cook").unwrap().0.rsplit_once("##").unwrap().0
}

#[test]
fn meals_keep_coming_and_every_chore_has_its_day() {
    for story in &*RUNS {
        assert!(dishes(story).len() >= 7, "{story:?}");
    }
    let steps = RUNS.iter().flatten().flat_map(|(_, event)| match event {
        CampEvent::Plans { steps, .. } => &steps[..],
        _ => &[],
    });
    let steps: Vec<_> = steps.collect();
    let chores = "take_logs gather_sticks rig_tarp light_fire butcher dig_roots fetch_water roast boil pick_berries";
    for chore in chores.split(' ') {
        assert!(steps.iter().filter(|step| **step == chore).count() >= 10, "{chore}");
    }
}

#[test]
fn a_fire_that_the_rain_put_out_is_lit_again_only_under_a_tarp() {
    let plans = plans_after(&CampEvent::FireIsDoused);
    let relit: Vec<_> =
        plans.iter().filter_map(|plan| Some(&plan[..plan.iter().position(|it| it == "light_fire")?])).collect();
    assert!(relit.len() >= 5, "{plans:?}");
    assert!(relit.iter().all(|before| has(before, "rig_tarp") && !has(before, "gather_sticks")), "{relit:?}");
}

#[test]
fn a_cook_who_is_driven_off_a_carcass_makes_something_else() {
    let plans = plans_after(&CampEvent::IsDrivenOff);
    assert!(plans.len() >= 5, "{plans:?}");
    assert!(plans.iter().all(|plan| !has(plan, "butcher") && (has(plan, "boil") || has(plan, "pick_berries"))));
}

#[test]
fn the_lumberjack_does_the_same_whatever_the_cook_does() {
    let idle = tree(&format!("{}tree cook\n  wait 1h", without_cook()));
    for seed in 0..3 {
        let [usual, alone] = [&Lumberjack::own_tree(), &idle].map(|tree| {
            let mut story = story(&mut Lumberjack::with_tree(seed, tree).unwrap(), Lumberjack::LENGTH);
            story.retain(|(_, event)| !matches!(event, Event::InCamp(_)));
            story
        });
        assert!(usual.len() > 100 && usual == alone);
    }
}

#[test]
fn a_file_with_no_cook_leaves_the_cook_the_usual_tree() {
    let mut game = Lumberjack::with_tree(0, &tree(without_cook())).unwrap();
    assert_eq!(in_camp(&mut game, Lumberjack::LENGTH), RUNS[0]);
}

#[test]
fn an_edited_cost_keeps_the_running_step_and_changes_the_menu() {
    let mut game = Lumberjack::new(0).unwrap();
    story(&mut game, SECOND);
    let report = game.reload(&edited("cost=20", "cost=0.5"), &Observer::default()).unwrap();
    assert!(report.items().any(|(fate, what, _)| fate == Fate::Kept && what.contains("gather_sticks")), "{report}");
    let dishes = dishes(&in_camp(&mut game, 60 * SECOND));
    assert!(dishes.len() > 3 && dishes[1..].iter().all(|&dish| dish == Dish::Berries), "{dishes:?}");
}

#[test]
fn a_mistake_in_either_tree_leaves_both_as_they_were() {
    let mut game = Lumberjack::new(0).unwrap();
    story(&mut game, 3 * SECOND);
    let before = game.save().unwrap();
    let both = Lumberjack::TREE.replace("cost=20", "cost=2").replace("margin=0.05", "margin=0.1");
    for (task, slip) in [("  boil\n", "  broil\n"), ("  chop\n", "  chomp\n")] {
        let error = game.reload(&tree(&both.replace(task, slip)), &Observer::default()).unwrap_err();
        assert!(error.to_string().contains(slip.trim()), "{error}");
        assert!(game.save().unwrap() == before);
    }
}

#[test]
fn a_game_that_is_loaded_again_and_again_tells_the_same_story() {
    let (mut game, mut told, tree) = (Lumberjack::new(1).unwrap(), Vec::new(), Lumberjack::own_tree());
    for _ in 0..100 {
        told.extend(in_camp(&mut game, Lumberjack::LENGTH / 100));
        let (loaded, report) = Lumberjack::from_save(&game.save().unwrap(), &tree).unwrap();
        assert!(report.is_whole(), "{report}");
        game = loaded;
    }
    assert_eq!(told, RUNS[1]);
}

#[test]
fn the_pane_shows_the_plan_in_order_and_why_it_changed() {
    let mut shell = Shell::new(Lumberjack::new(0).unwrap());
    press(&mut shell, "\t");
    while !screen(&shell, 150, 46).contains("✓light_fire") {
        assert!(pass(&mut shell, SECOND / 5) > Duration::ZERO && shell.game().clock() < 10 * SECOND);
    }
    let shown = screen(&shell, 150, 46);
    assert!(line(&shown, "✓gather_sticks  ✓light_fire").contains(" dig_roots   4 fetch_water"), "{shown}");
    assert!(line(&shown, "└ dig_roots").contains('◀'), "{shown}");
    line(&shown, "the cheapest way, at 13");
    for (width, height) in [(80, 24), (150, 46)] {
        let shown = screen(&shell, width, height);
        assert!(line(&shown, "effect $water").ends_with(" 4 │"), "{shown}");
    }
    line(&screen(&shell, 60, 16), " dig_roots ");

    press(&mut shell, "r.");
    let shown = screen(&shell, 150, 46);
    for text in ["The rain puts out the fire", "The cook plans again", "planned again because"] {
        line(&shown, text);
    }
    assert!(!shown.contains("✓gather_sticks"), "{shown}");
}
