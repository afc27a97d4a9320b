//! A context whose tasks are in several blocks.

use std::time::Duration;

use gumption::{Behavior, Manifest, Registry, Status, Tree};

pub(crate) struct Guard<'a> {
    log: &'a mut Vec<String>,
}

#[gumption::tasks(include(combat::Combat, #[cfg(false)] cheats::Cheats, movement::Movement, Nothing))]
impl Guard<'_> {
    fn say(&mut self, words: &str) {
        self.log.push(words.into());
    }
}

#[gumption::tasks(group = Nothing)]
impl Guard<'_> {}

mod combat {
    use gumption::{Co, FromValue, Value};

    use super::Guard;

    #[derive(Clone, Copy, Debug, FromValue)]
    enum Weapon {
        Bow,
        Sword,
    }

    #[gumption::tasks(group = Combat, include(Magic))]
    impl Guard<'_> {
        const SIDEARM: Weapon = Weapon::Sword;

        fn draw(&mut self, #[default(Self::SIDEARM)] weapon: Weapon) {
            self.say(&format!("draws {weapon:?}"));
        }

        #[cfg(false)]
        fn walk(&self) {}

        #[task(targets)]
        fn foes(&self, index: usize) -> Option<Value> {
            [2, 9, 4].get(index).map(|&foe| foe.into())
        }

        fn threat(&self, of: u8) -> f32 {
            f32::from(of) / 10.0
        }

        fn strike(&mut self, foe: u8) {
            self.say(&format!("strikes {foe}"));
        }
    }

    #[gumption::tasks(group = Magic)]
    impl Guard<'_> {
        async fn chant(co: Co<Self>) {
            co.next_tick().await;
            co.with(|guard| guard.say("chants"));
        }
    }
}

mod movement {
    use gumption::{Cue, Next, Question, Status};

    #[gumption::tasks(group = Movement)]
    impl super::Guard<'_> {
        fn fresh(&self) -> bool {
            self.log.is_empty()
        }

        fn walk(&mut self, steps: &mut u32) -> Status {
            *steps += 1;
            Status::Running
        }

        #[abort(walk)]
        fn halt(&mut self, steps: &mut u32) {
            self.say(&format!("halts after {steps}"));
        }

        #[task(name = "Last Child")]
        fn last(&self, question: &Question) -> Next {
            if question.cue == Cue::Start { Next::Child(question.children - 1) } else { Next::Success }
        }
    }
}

fn behavior(lines: &str) -> Behavior<Guard<'static>> {
    Behavior::new(&Tree::parse(&format!("tree guard\n{lines}")).unwrap()).unwrap()
}

/// What the tasks say in two ticks.
fn story(lines: &str) -> Vec<String> {
    let (mut agent, mut log) = (behavior(lines).spawn(), Vec::new());
    for _ in 0..2 {
        if agent.tick(Duration::from_secs(1), &mut Guard { log: &mut log }) != Status::Running {
            break;
        }
    }
    log
}

#[test]
fn a_tree_calls_the_tasks_of_every_block() {
    let tree = "  sequence\n    say! halt\n    draw!\n    draw! bow\n    chant\n    `Last Child`\n      say! first\n      say! last";
    assert_eq!(story(tree), ["halt", "draws Sword", "draws Bow", "chants", "last"]);
}

#[test]
fn a_group_can_offer_and_score_targets() {
    let tree = "  utility\n    option attack each=foes into=$foe\n      consider threat of=$foe\n      strike! $foe";
    assert_eq!(story(tree), ["strikes 9"]);
}

#[test]
fn a_groups_condition_guards_an_action_that_gets_its_abort() {
    let (mut agent, mut log) = (behavior("  sequence reactive\n    fresh?\n    walk").spawn(), Vec::new());
    for _ in 0..3 {
        assert_eq!(agent.tick(Duration::ZERO, &mut Guard { log: &mut log }), Status::Running);
    }
    log.push("noise".into());
    assert_eq!(agent.tick(Duration::ZERO, &mut Guard { log: &mut log }), Status::Failure);
    assert_eq!(log, ["noise", "halts after 3"]);
}

#[test]
fn the_manifest_lists_the_main_block_then_the_groups_and_then_a_registry() {
    let mut registry = Registry::<Guard>::new();
    registry.bind("yawn").instant(|guard, _| guard.say("yawns"));
    let manifest = registry.manifest();
    let names: Vec<_> = manifest.tasks().iter().map(|task| task.name()).collect();
    assert_eq!(names, ["say", "draw", "foes", "threat", "strike", "chant", "fresh", "walk", "Last Child", "yawn"]);
    assert_eq!(Manifest::of::<Guard>().tasks(), &manifest.tasks()[..9]);

    let (tree, mut log) = (Tree::parse("tree guard\n  yawn!").unwrap(), Vec::new());
    let mut agent = Behavior::builder(&tree).registry(&registry).build().unwrap().spawn();
    agent.tick(Duration::ZERO, &mut Guard { log: &mut log });
    assert_eq!(log, ["yawns"]);
}

struct Porter<'a, 'b, M>(&'a mut Vec<M>, &'b M);

#[gumption::tasks(group = Carrying)]
impl<'a, M: Clone + 'static> Porter<'a, '_, M> {
    fn carry(&mut self) {
        self.0.push(self.1.clone());
    }
}

#[gumption::tasks(include(Carrying))]
impl<M> Porter<'_, '_, M> where M: Clone + 'static {}

#[test]
fn a_generic_context_can_have_groups() {
    let behavior = Behavior::<Porter<char>>::new(&Tree::parse("tree porter\n  carry!").unwrap()).unwrap();
    let mut load = Vec::new();
    behavior.spawn().tick(Duration::ZERO, &mut Porter(&mut load, &'x'));
    assert_eq!(load, ['x']);
}
