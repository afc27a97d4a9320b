//! How `#[tasks]` reads a block, and what it says of one that it cannot use.

use std::time::Duration;

use gumption::{Behavior, Manifest, Status, TaskKind, Tick, Tree};

/// Each file draws only this macro's own messages, so the output holds across compiler versions.
#[test]
fn wrong_blocks_are_refused() {
    trybuild::TestCases::new().compile_fail("tests/refused/*.rs");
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
