//! A script's tasks in the behaviors of a game that is written in Rust, which ticks its agents itself.

use std::sync::Arc;

use gumption::{Call, Context, Registry, Tasks};
use gumption_host::{Answer, Role, Task, Turn};

use crate::{bindings::Bindings, declaration::Declaration, run::Run, runtime::Runtime};

/// Finds the script's runtime in a context, and lends the context to the script while it calls back.
type Enter<T> =
    dyn Fn(&mut Context<'_, '_, '_, T>, &mut dyn FnMut(&Runtime)) -> Result<(), String> + Send + Sync + 'static;

/// What a script had bound at one moment.
#[derive(Clone, Default)]
pub struct Guests(Bindings);

impl Guests {
    /// Those of the set with this number, which the request `behavior.new` gave.
    pub fn of(runtime: &Runtime, tasks: u32) -> Self {
        Self(runtime.things.tasks(tasks, |tasks| tasks.bindings.clone()).unwrap_or_default())
    }

    /// Makes that set these again.
    pub fn restore(&self, runtime: &Runtime, tasks: u32) {
        _ = runtime.things.tasks(tasks, |tasks| tasks.bindings.restore(&self.0));
    }

    /// Whether nothing has been bound, unbound, added or removed between the two.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.0.is_same_as(&other.0)
    }

    /// Brings a registry that has `old` up to date.
    pub fn apply<T: Tasks + 'static>(
        &self,
        old: &Self,
        registry: &mut Registry<T>,
        enter: impl Fn(&mut Context<'_, '_, '_, T>, &mut dyn FnMut(&Runtime)) -> Result<(), String> + Send + Sync + 'static,
    ) {
        let enter: Arc<Enter<T>> = Arc::new(enter);
        self.0.apply(&old.0, registry, |task| Guest::<T>(task, Arc::clone(&enter)));
    }
}

struct Guest<T: Tasks>(Arc<Declaration>, Arc<Enter<T>>);

impl<T: Tasks + 'static> Task<T> for Guest<T> {
    type Run = Run;

    fn call(
        &self,
        context: &mut Context<'_, '_, '_, T>,
        role: Role,
        run: &mut Option<Run>,
        call: &mut Call<'_>,
    ) -> Option<Answer> {
        let mut answer = None;
        let entered = self.1(context, &mut |runtime| {
            let frame = runtime.enter(GUEST);
            frame.scope.member.set(0);
            answer = frame.scope.call(&self.0, role, run, call);
        });
        entered.map_err(|message| call.fault(message)).ok().and(answer)
    }

    fn turn<'a>(&self, _: &'a Context<'_, '_, '_, T>) -> Option<&'a Turn> {
        None
    }
}

/// In a frame, stands for an agent of the game's.
pub(crate) const GUEST: u32 = 0;
