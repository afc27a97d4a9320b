//! Contexts that borrow, and contexts that are generic.

use gumption::{Action, Agent, Behavior, Co, Context, Registry, SizedTasks, Status, Tasks, Tick};

use crate::support::{bt, ms};

/// Invariant in both lifetimes, as an engine's command queue is.
struct Commands<'w, 's> {
    world: &'w mut Vec<&'s str>,
}

struct One<'a>(&'a mut u32);

#[gumption::tasks]
impl One<'_> {
    fn own(&mut self) {
        *self.0 += 1;
    }
}

#[gumption::tasks]
impl<'w, 's> Commands<'w, 's> {
    fn own(&mut self) {
        self.world.push("own");
    }
}

struct Three<'a, 'w, 's> {
    commands: &'a mut Commands<'w, 's>,
    name: &'s str,
}

#[gumption::tasks]
impl Three<'_, '_, '_> {
    fn own(&mut self) {
        self.commands.world.push(self.name);
    }

    async fn twice(co: Co<Self>) {
        co.with(|three| three.own());
        co.next_tick().await;
        co.with(|three| three.own());
    }
}

struct Guard;

impl Action<Three<'static, 'static, 'static>> for Guard {
    type State = ();
    type Outcome = Status;

    fn tick(&self, context: &mut Three<'_, '_, '_>, _: &mut Tick, (): &mut ()) -> Status {
        context.commands.world.push("bound");
        Status::Running
    }

    fn abort(&self, context: &mut Three<'_, '_, '_>, (): &mut ()) {
        context.own();
    }
}

/// An agent that runs the block's `own!` and then the registry's `bound`, where a game would keep it.
fn stored<T: Tasks + 'static>(bind: impl FnOnce(&mut Registry<T>)) -> Box<Agent<T>>
where
    Agent<T>: Send + Sync + 'static,
{
    let mut registry = Registry::new();
    bind(&mut registry);
    Box::new(Behavior::builder(&bt("sequence reactive\n  own!\n  bound")).registry(&registry).build().unwrap().spawn())
}

#[test]
fn one_lifetime() {
    let mut agent = stored::<One<'static>>(|registry| {
        registry.bind("bound").action(|one, _| *one.0 *= 10);
    });
    for frame in 0..3 {
        let mut number = frame;
        agent.tick(ms(1), &mut One(&mut number));
        assert_eq!(number, (frame + 1) * 10);
    }
}

#[test]
fn two_lifetimes() {
    let mut agent = stored::<Commands<'static, 'static>>(|registry| {
        registry.bind("bound").action(|commands, _| commands.world.push(commands.world[0]));
    });
    for frame in 0..3 {
        let name = frame.to_string();
        let mut world = vec![name.as_str()];
        agent.tick(ms(1), &mut Commands { world: &mut world });
        assert_eq!(world, [&name, "own", &name]);
    }
}

#[test]
fn three_lifetimes() {
    let mut agent = stored::<Three<'static, 'static, 'static>>(|registry| registry.bind("bound").object(Guard));
    for frame in 0..3 {
        let (name, mut world) = (frame.to_string(), Vec::new());
        let mut context = Three { commands: &mut Commands { world: &mut world }, name: &name };
        agent.tick(ms(1), &mut context);
        agent.reset(&mut context);
        assert_eq!(world, [&name, "bound", &name]);
    }
}

#[test]
fn a_coroutine_with_three_lifetimes() {
    let mut agent = Behavior::<Three>::new(&bt("twice")).unwrap().spawn();
    for (frame, status) in [Status::Running, Status::Success].into_iter().enumerate() {
        let (name, mut world) = (frame.to_string(), Vec::new());
        assert_eq!(
            agent.tick(ms(1), &mut Three { commands: &mut Commands { world: &mut world }, name: &name }),
            status
        );
        assert_eq!(world, [&name]);
    }
}

#[test]
fn generic_code_can_make_a_context() {
    fn tick<'a, T: SizedTasks>(agent: &mut Agent<T>, make: impl FnOnce() -> Context<'a, 'a, 'a, T>) -> Status {
        agent.tick(ms(1), &mut make())
    }

    let mut number = 0;
    assert_eq!(tick(&mut Behavior::<One>::new(&bt("own!")).unwrap().spawn(), || One(&mut number)), Status::Success);
    assert_eq!(number, 1);
}

struct Stack<'a, T, const MOST: usize>(&'a mut Vec<T>);

#[gumption::tasks]
impl<T, const MOST: usize> Stack<'_, T, MOST>
where
    T: Default + Clone + Send + Sync + 'static,
{
    fn own(&mut self) {
        self.0.truncate(MOST);
    }

    fn push(&mut self, item: &mut T) {
        self.0.push(item.clone());
    }

    async fn rotate(co: Co<Self>) {
        let top = co.with(|stack| stack.0.pop());
        co.next_tick().await;
        co.with(|stack| stack.0.insert(0, top.unwrap_or_default()));
    }
}

#[test]
fn a_generic_context() {
    let mut agent = stored::<Stack<'static, char, 2>>(|registry| {
        registry.bind("bound").action(|stack, _| stack.0.push('z'));
    });
    let mut letters = vec!['a', 'b', 'c'];
    agent.tick(ms(1), &mut Stack(&mut letters));
    assert_eq!(letters, ['a', 'b', 'z']);

    let mut numbers = vec![7];
    Behavior::<Stack<'static, u8, 1>>::new(&bt("push")).unwrap().spawn().tick(ms(1), &mut Stack(&mut numbers));
    assert_eq!(numbers, [7, 0]);
}

#[test]
fn a_coroutine_of_a_generic_context() {
    let mut agent = Behavior::<Stack<'static, char, 2>>::new(&bt("rotate")).unwrap().spawn();
    let mut letters = vec!['a', 'b', 'c'];
    agent.tick(ms(1), &mut Stack(&mut letters));
    agent.tick(ms(1), &mut Stack(&mut letters));
    assert_eq!(letters, ['c', 'a', 'b']);
}
