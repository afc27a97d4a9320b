//! How `#[tasks]` reads a block, and what it says of one that it cannot use.

use std::time::Duration;

use gumption::{Behavior, FromValue, Manifest, Status, TaskKind, Tick, Tree, Value};

/// Each file draws only this macro's own messages, so the output holds across compiler versions.
#[test]
fn wrong_blocks_are_refused() {
    trybuild::TestCases::new().compile_fail("tests/refused/*.rs");
}

/// The compiler lays these errors out, and each version does so a little differently.
#[rustversion::attr(not(stable(1.95)), ignore = "the expected output is that of Rust 1.95")]
#[test]
fn wrong_types_say_what_to_do() {
    trybuild::TestCases::new().compile_fail("tests/mistyped/*.rs");
}

struct Kinds;

#[gumption::tasks]
impl Kinds {
    fn new() -> Self {
        Self
    }

    fn asks(&self) -> bool {
        self.helper(true)
    }

    fn r#move(&mut self) {}

    fn scores(&self) -> f32 {
        1.0
    }

    fn ticks(&self, _: &Tick) {}

    fn runs(&self) -> Result<Status, String> {
        Ok(Status::Running)
    }

    #[task(condition, name = "Looks Around")]
    fn looks(&mut self) -> bool {
        true
    }

    #[task(skip)]
    fn helper<T>(&self, value: T) -> T {
        value
    }

    #[cfg(false)]
    fn absent(&self) {}
}

#[test]
fn the_manifest_says_where_each_method_is() {
    let manifest = Manifest::from_json(&Manifest::of::<Kinds>().to_json()).unwrap();
    let (file, line) = manifest.tasks()[0].source().unwrap();
    assert_eq!(file, file!().replace('\\', "/"));
    assert!(include_str!("tasks.rs").lines().nth(line as usize - 1).unwrap().contains("fn asks("));
}

#[test]
fn the_signature_decides_the_kind() {
    let manifest = Manifest::of::<Kinds>();
    assert_eq!(
        manifest.tasks().iter().map(|task| (task.name(), task.kind())).collect::<Vec<_>>(),
        [
            ("asks", TaskKind::Condition),
            ("move", TaskKind::Instant),
            ("scores", TaskKind::Scorer),
            ("ticks", TaskKind::Action),
            ("runs", TaskKind::Action),
            ("Looks Around", TaskKind::Condition),
        ]
    );
    let mut agent = Behavior::<Kinds>::new(&Tree::parse("tree main\n  runs").unwrap()).unwrap().spawn();
    assert_eq!(agent.tick(Duration::ZERO, &mut Kinds::new()), Status::Running);
}

struct Walker(String);

macro_rules! walker {
    ($text:ty, $number:ty, $output:ty) => {
        #[gumption::tasks]
        impl Walker {
            #[cfg(false)]
            fn walk(&mut self, to: $text, steps: $number) -> $output {}

            #[cfg(true)]
            fn walk(&mut self, to: $text, steps: $number) -> $output {
                self.0 += &to.repeat(steps);
                Ok(Status::Running)
            }

            #[cfg(false)]
            #[abort(walk)]
            fn stop(&mut self) {}

            #[cfg(true)]
            #[abort(walk)]
            fn stop(&mut self) {
                self.0 += " stopped";
            }
        }
    };
}

walker!(&str, usize, Result<Status, String>);

#[test]
fn a_block_may_come_from_a_macro_and_have_methods_under_cfg() {
    let mut agent = Behavior::<Walker>::new(&Tree::parse("tree main\n  walk on 2").unwrap()).unwrap().spawn();
    let mut walker = Walker(String::new());
    agent.tick(Duration::ZERO, &mut walker);
    agent.despawn(&mut walker);
    assert_eq!(walker.0, "onon stopped");
}

#[derive(Clone, Copy, Debug, PartialEq, FromValue)]
enum Rank {
    Guard,
    TownCrier,
    NPCLeader,
    Tier2Boss,
}

struct Roll(Vec<Rank>);

#[gumption::tasks]
impl Roll {
    fn call(&mut self, #[default(Rank::TownCrier)] rank: Rank) {
        self.0.push(rank);
    }
}

#[test]
fn a_derived_enum_is_a_choice_of_words() {
    let build = |lines| Behavior::<Roll>::new(&Tree::parse(&format!("tree main\n  sequence\n    {lines}")).unwrap());
    let mut agent = build("call! guard\n    call!\n    call! npc_leader\n    call! rank=$rank").unwrap().spawn();
    agent.blackboard().set("rank", Rank::Tier2Boss).unwrap();
    let mut roll = Roll(Vec::new());
    agent.tick(Duration::ZERO, &mut roll);
    assert_eq!(roll.0, [Rank::Guard, Rank::TownCrier, Rank::NPCLeader, Rank::Tier2Boss]);
    assert_eq!(Value::from(Rank::Tier2Boss).as_text(), Some("tier2_boss"));
    assert_eq!(Rank::from_value("Guard".into()), None);

    let error = build("call! king").err().unwrap().to_string();
    assert!(error.contains("town_crier"), "{error}");
}
