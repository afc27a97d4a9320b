//! A compiled tree as a game has it: with tasks in several modules, and with edits.

use std::{path::Path, time::Duration};

use gumption::{Behavior, Crowd, Plain, Status, Tick, Tree};

#[derive(Default)]
struct Guard {
    distance: u32,
    log: Vec<String>,
}

#[gumption::tasks(compile("tests/guard.bt"), include(senses::Senses, #[cfg(false)] cheats::Cheats, Legs))]
impl Guard {
    fn chase(&mut self, speed: f32) -> Status {
        self.log.push(format!("chase {speed}"));
        Status::Running
    }
}

#[gumption::tasks(group = Legs)]
impl Guard {
    fn walk(&mut self, to: &str) -> Status {
        self.log.push(format!("walk {to}"));
        Status::Running
    }
}

mod senses {
    use gumption::Co;

    use super::Guard;

    #[gumption::tasks(group = Senses, include(Magic))]
    impl Guard {
        fn sees(&self, range: u32) -> bool {
            self.distance <= range
        }
    }

    #[gumption::tasks(group = Magic)]
    impl Guard {
        fn hears(&self) -> bool {
            self.distance == 5
        }

        async fn chant(co: Co<Self>) {
            co.next_tick().await;
        }
    }
}

struct Veteran;

#[gumption::tasks(compile("tests/guard.bt", per_agent("pace")))]
impl Veteran {
    fn sees(&self, range: u32) -> bool {
        range > 0
    }

    fn hears(&self) -> bool {
        false
    }

    fn chase(&mut self, speed: f32) -> Status {
        if speed > 2.0 { Status::Running } else { Status::Failure }
    }

    #[task(action)]
    fn chant(&mut self) {}

    #[task(action)]
    fn walk(&mut self, to: &str) -> bool {
        to.is_empty()
    }
}

/// The guard's tree, with one text in place of another.
fn edited(from: &str, to: &str) -> Tree {
    let read = |path: &Path| std::fs::read_to_string(path).map(|text| text.replace(from, to).into_bytes());
    Tree::read_file_with("tests/guard.bt", read)
}

fn tree() -> Tree {
    Tree::load("tests/guard.bt").unwrap()
}

fn calls_at(behavior: &Behavior<Guard>, distances: &[u32]) -> String {
    let (mut agent, mut guard) = (behavior.spawn(), Guard::default());
    for &distance in distances {
        guard.distance = distance;
        agent.tick(Duration::from_millis(10), &mut guard);
    }
    guard.log.join(", ")
}

#[test]
fn a_tree_that_is_loaded_as_ever_finds_its_code() {
    let behavior = Behavior::<Guard>::new(&tree()).unwrap();
    assert!(behavior.is_compiled());
    assert_eq!(calls_at(&behavior, &[9, 9, 5, 4, 4]), "walk north, walk north, chase 2, chase 2");
    assert!(!Behavior::<Plain<()>>::builder(&tree()).allow_unbound().build().unwrap().is_compiled());
}

#[test]
fn a_changed_setting_is_never_served_by_old_code() {
    for (from, to, calls) in [
        ("range=4", "range=9", "chase 2, chase 2, chase 2, chase 2"),
        ("pace=2.0", "pace=2.5", "walk north, walk north, chase 2.5, chase 2.5"),
        ("sees? range=4", "hears?", "walk north, walk north, walk north, walk north"),
    ] {
        let behavior = Behavior::<Guard>::new(&edited(from, to)).unwrap();
        assert!(!behavior.is_compiled());
        assert_eq!(calls_at(&behavior, &[9, 9, 4, 4]), calls);
    }
}

#[test]
fn an_edit_that_leaves_the_code_true_keeps_it() {
    let behavior = Behavior::<Guard>::new(&edited("to=north", "to=south # Not in the code.")).unwrap();
    assert!(behavior.is_compiled());
    assert_eq!(calls_at(&behavior, &[9, 9]), "walk south, walk south");
}

#[test]
fn a_reload_leaves_the_code_and_comes_back_to_it() {
    let mut behavior = Behavior::<Guard>::new(&tree()).unwrap();
    let (mut agent, mut guard) = (behavior.spawn(), Guard::default());
    for (tree, is_compiled) in [(tree(), true), (edited("pace=2.0", "pace=3.0"), false), (tree(), true)] {
        behavior.reload(&tree).unwrap();
        (0..2).for_each(|_| _ = agent.tick(Duration::ZERO, &mut guard));
        assert_eq!(agent.behavior().is_compiled(), is_compiled);
    }
    assert_eq!(guard.log.join(", "), "chase 2, chase 2, chase 3, chase 3, chase 2, chase 2");
}

#[test]
fn parameters_can_be_given_per_agent() {
    let behavior = Behavior::<Veteran>::builder(&tree()).per_agent(["pace"]).build().unwrap();
    assert!(behavior.is_compiled());
    for (pace, status) in [(3.0, Status::Running), (1.0, Status::Failure)] {
        let mut agent = behavior.spawn_with([("pace", pace)]).unwrap();
        assert_eq!([(); 2].map(|()| agent.tick(Duration::ZERO, &mut Veteran)), [status; 2]);
    }
}

/// Its first action fails in its fourth tick.
#[derive(Default)]
struct Cook {
    ticks: u32,
    next: &'static str,
}

#[gumption::tasks]
impl Cook {
    fn boil(&mut self) -> Status {
        self.ticks += 1;
        if self.ticks < 4 { Status::Running } else { Status::Failure }
    }

    fn roast(&mut self, tick: &mut Tick) -> Status {
        let (status, hunger) = (self.boil(), tick.blackboard().get::<f64>("hunger").unwrap());
        if status == Status::Failure {
            tick.blackboard().set("hunger", 1.0 - hunger).unwrap();
        }
        status
    }

    fn eat(&mut self) -> Status {
        self.next = "eat";
        Status::Running
    }

    fn rest(&mut self) -> Status {
        self.next = "rest";
        Status::Running
    }
}

#[test]
fn after_a_failure_the_next_option_goes_by_the_scores_at_the_start_of_that_agents_tick() {
    for first in ["boil", "roast"] {
        let options =
            "option eat weight=0.5\n      consider $hunger\n      eat\n    option rest weight=0.25\n      rest";
        let text = format!("tree cook\n  key $hunger float\n  utility\n    option work\n      {first}\n    {options}");
        let mut crowd = Crowd::new(&Behavior::<Cook>::new(&Tree::parse(&text).unwrap()).unwrap());
        let cooks = [0.0, 1.0].map(|hunger| {
            let cook = crowd.spawn(Cook::default());
            crowd.get_mut(cook).unwrap().0.blackboard().set("hunger", hunger).unwrap();
            cook
        });
        (0..4).for_each(|_| _ = crowd.tick(Duration::from_millis(10), |member, cook| _ = member.tick(cook)));
        assert_eq!(cooks.map(|cook| crowd.get(cook).unwrap().1.next), ["rest", "eat"], "{first}");
    }
}
