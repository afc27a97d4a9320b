//! Actions written as `async` functions.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, Mutex},
    time::Duration,
};

use gumption::{
    Behavior, Co, Plain, Registry, Setting,
    Status::{Failure, Running, Success},
};

use crate::world::{Run, World, behavior_with, bt, crowd_of, frame_calls, ms};

/// The action `co`, which logs its abort.
fn coroutine<R>(body: &str, task: impl Fn(Co<World>) -> R + Send + Sync + 'static) -> Behavior<World>
where
    R: Future<Output = ()> + Send + 'static,
{
    behavior_with(body, |registry| registry.bind("co").coroutine(task).on_abort(|world| world.say("abort")))
}

fn say(co: Co<World>, words: &str) {
    co.with(|world| world.say(words));
}

/// Invariant in `'s`.
struct Greeting<'w, 's> {
    word: &'s str,
    heard: &'w mut Vec<&'s str>,
}

#[gumption::tasks]
impl Greeting<'_, '_> {
    async fn expect(co: Co<Self>, #[default("hello")] word: &str) -> bool {
        co.with(|greeting| greeting.heard.push(greeting.word));
        co.next_tick().await;
        co.with(|greeting| greeting.word == word)
    }
}

#[test]
fn each_tick_lends_its_own_context() {
    let mut registry = Registry::<Greeting>::new();
    registry.bind("bound").with(Setting::<String>::new("word").default("hello")).coroutine(|co, word| async move {
        co.with(|greeting| greeting.heard.push(greeting.word));
        co.next_tick().await;
        co.with(|greeting| greeting.word == word)
    });
    for task in ["expect", "bound"] {
        let mut agent = Behavior::builder(&bt(task)).registry(&registry).build().unwrap().spawn();
        let ticks = ["hi", "hello", "hello", "bye"].map(|word| {
            let (word, mut heard) = (word.to_owned(), Vec::new());
            (agent.tick(ms(1), &mut Greeting { word: &word, heard: &mut heard }), heard.concat())
        });
        let expected = [(Running, "hi"), (Success, ""), (Running, "hello"), (Failure, "")];
        assert_eq!(ticks, expected.map(|(status, heard)| (status, heard.to_owned())), "{task}");
    }
}

#[test]
fn a_context_may_be_unsized() {
    let mut registry = Registry::<Plain<str>>::new();
    registry.bind("co").coroutine(|co| async move {
        co.with(|word| word.make_ascii_uppercase());
        co.next_tick().await;
        co.with(|word| word == "hello")
    });
    let mut agent = Behavior::builder(&bt("co")).registry(&registry).build().unwrap().spawn();
    let mut words = ["hi", "hello"].map(String::from);
    assert_eq!(words.each_mut().map(|word| agent.tick(ms(1), word)), [Running, Success]);
    assert_eq!(words, ["HI", "hello"]);
}

/// A context whose log outlives the tick, so that a drop can write to it.
#[derive(Clone, Default)]
struct Diary(Arc<Mutex<Vec<String>>>);

struct Local(Diary);

impl Drop for Local {
    fn drop(&mut self) {
        self.0.note("drop");
    }
}

#[gumption::tasks]
impl Diary {
    async fn hold(co: Co<Self>, id: &str) {
        let local = Local(co.with(|diary| diary.clone()));
        local.0.note(id);
        co.woken().await;
    }

    #[abort(hold)]
    fn let_go(&mut self, id: &str) {
        self.note(&format!("abort {id}"));
    }

    #[task(instant)]
    fn note(&self, words: &str) {
        self.0.lock().unwrap().push(words.into());
    }
}

#[test]
fn the_abort_handler_runs_once_and_then_the_locals_are_dropped() {
    let tree = bt("selector memory\n  timeout 20ms\n    hold a\n  hold b");
    let (mut agent, mut diary) = (Behavior::<Diary>::new(&tree).unwrap().spawn(), Diary::default());
    for _ in 0..3 {
        agent.tick(ms(10), &mut diary);
    }
    agent.reset(&mut diary);
    diary.note("reset");
    agent.despawn(&mut diary);
    assert_eq!(*diary.0.lock().unwrap(), ["a", "abort a", "drop", "b", "abort b", "drop", "reset"]);
}

#[test]
fn it_and_its_handler_keep_the_settings_that_it_started_with() {
    let mut agent = Behavior::<Diary>::new(&bt("key $id text initial=\"a\"\nhold id=$id")).unwrap().spawn();
    let mut diary = Diary::default();
    agent.tick(ms(1), &mut diary);
    agent.blackboard().set("id", "b").unwrap();
    let mut copy = agent.clone();
    agent.blackboard().clear("id").unwrap();
    copy.tick(ms(1), &mut diary);
    copy.reset(&mut diary);
    assert_eq!(*diary.0.lock().unwrap(), ["a", "abort a", "a", "abort a", "drop"]);
    agent.wake();
    assert_eq!(agent.tick(ms(1), &mut diary), Success);
}

#[test]
fn a_plain_drop_frees_the_locals_and_calls_no_handler() {
    let mut diary = Diary::default();
    Behavior::<Diary>::new(&bt("hold a")).unwrap().spawn().tick(ms(1), &mut diary);
    assert_eq!(*diary.0.lock().unwrap(), ["a", "drop"]);
}

#[test]
fn a_copy_is_aborted_and_starts_again() {
    let behavior = coroutine("co", |co| async move {
        say(co, "start");
        co.wait(ms(30)).await;
        say(co, "end");
    });
    let mut run = Run::new(&behavior);
    assert_eq!([run.calls(10), run.calls(10)], ["start", ""]);
    let mut copy = run.clone();
    assert_eq!(run.calls(10), "end");
    assert_eq!([(); 3].map(|()| copy.calls(10)), ["abort, start", "", "end"]);

    let (mut crowd, [_]) = crowd_of(&behavior);
    crowd.set_sleeping(true);
    assert_eq!(frame_calls(&mut crowd, 10), ["start"]);
    assert_eq!(frame_calls(&mut crowd.clone(), 10), ["abort, start"]);
    assert_eq!(frame_calls(&mut crowd, 20), ["end"]);
}

#[test]
fn what_it_remembers_outlasts_a_copy_or_a_save_but_not_its_run() {
    let behavior = coroutine("co", |co| async move {
        for crate_number in co.recall("next").unwrap_or(0)..3 {
            say(co, &format!("lift {crate_number}"));
            co.remember("next", crate_number + 1);
            co.next_tick().await;
        }
    });
    let mut run = Run::new(&behavior);
    assert_eq!([run.calls(1), run.calls(1)], ["lift 0", "lift 1"]);
    let mut copy = run.clone();
    assert_eq!([(); 3].map(|()| copy.calls(1)), ["abort, lift 2", "", "lift 0"]);
    #[cfg(feature = "save")]
    {
        let (agent, _) = gumption::Agent::from_save(&behavior, &run.agent.save().unwrap()).unwrap();
        assert_eq!(agent.state_hash(), run.agent.state_hash());
        assert_eq!(Run { agent, ..run.clone() }.calls(1), "abort, lift 2");
    }
    let mut copy = run.clone();
    copy.reset();
    assert_eq!(copy.calls(1), "abort, lift 0");
}

#[test]
fn waits_keep_time_across_frames() {
    let mut run = Run::new(&coroutine("co", |co| async move {
        loop {
            co.wait(ms(25)).await;
            say(co, &co.elapsed().as_millis().to_string());
        }
    }));
    assert_eq!([(); 10].map(|()| run.calls(10)), ["", "", "30", "", "50", "", "", "80", "", "100"]);
    assert_eq!(run.calls(80), "180, 180, 180");
    assert_eq!(run.agent.activity().idle_time(), ms(20));
}

#[test]
fn a_wait_does_not_count_the_time_of_the_await_before_it() {
    let mut run = Run::new(&coroutine("co", |co| async move {
        co.woken().await;
        co.wait(ms(30)).await;
        say(co, "rested");
        co.until(|world| world.alarm).await;
        co.wait(ms(30)).await;
    }));
    run.tick(0);
    run.tick(500);
    assert_eq!(run.agent.activity().idle_time(), Duration::MAX);
    run.agent.wake();
    assert_eq!([run.calls(0), run.calls(29), run.calls(1)], ["", "", "rested"]);
    run.world.alarm = true;
    assert_eq!([run.tick(500), run.tick(29), run.tick(1)], [Running, Running, Success]);
}

#[test]
fn waking_does_not_cut_a_wait_short() {
    let mut run = Run::new(&coroutine("co", |co| co.wait(ms(30))));
    run.tick(10);
    run.agent.wake();
    assert_eq!([run.tick(10), run.tick(10)], [Running, Success]);
}

#[test]
fn a_loop_of_empty_waits_does_not_hang_a_frame() {
    let mut run = Run::new(&coroutine("co", |co| async move {
        loop {
            co.wait(Duration::ZERO).await;
            say(co, "pass");
        }
    }));
    assert_eq!([run.tick(1), run.tick(1)], [Running; 2]);
    assert_eq!(run.world.log.len(), 128);
}

#[test]
fn the_code_that_makes_the_future_can_use_its_co() {
    let mut run = Run::new(&coroutine("co", |co| {
        say(co, "made");
        co.next_tick()
    }));
    assert_eq!([run.calls(1), run.calls(1), run.calls(1)], ["made", "", "made"]);
}

#[test]
fn it_reaches_the_board_and_gives_a_reason() {
    let mut run = Run::new(&behavior_with("key $coins int initial=1\nco", |registry| {
        registry.bind("co").coroutine(|co| async move {
            co.blackboard(|board| board.set("coins", board.get::<i64>("coins").unwrap() + 1))?;
            co.next_tick().await;
            co.blackboard(|board| board.set("gems", 1))
        });
    }));
    assert_eq!([run.tick(1), run.tick(1)], [Running, Failure]);
    assert_eq!(run.agent.blackboard().get("coins"), Some(2));
    assert_eq!(run.agent.failure().unwrap().1, "the tree has no key `$gems`");
}

#[test]
fn it_can_ask_for_a_reset() {
    let mut run = Run::new(&coroutine("co", |co| async move {
        say(co, "start");
        co.request_reset();
        co.next_tick().await;
        say(co, "end");
    }));
    assert_eq!([run.calls(1), run.calls(1)], ["start, abort"; 2]);
}

#[test]
fn one_that_panics_is_aborted_and_starts_again() {
    let mut run = Run::new(&coroutine("co", |co| async move {
        say(co, "start");
        co.next_tick().await;
        co.with(|world| assert!(!world.alarm));
    }));
    run.tick(1);
    run.world.alarm = true;
    assert!(catch_unwind(AssertUnwindSafe(|| run.tick(1))).is_err());
    run.world.alarm = false;
    assert_eq!([run.tick(1), run.tick(1)], [Running, Success]);
    assert_eq!(run.world.calls(), "start, abort, start");
}

fn panic_of(action: impl FnOnce()) -> String {
    let payload = catch_unwind(AssertUnwindSafe(action)).unwrap_err();
    payload
        .downcast_ref::<&str>()
        .map_or_else(|| payload.downcast_ref::<String>().unwrap().clone(), |&text| text.into())
}

#[test]
fn a_co_reaches_nothing_but_its_own_context_and_only_once_at_a_time() {
    let mut nested = Run::new(&coroutine("co", |co| async move { co.with(|_| say(co, "twice")) }));
    assert!(panic_of(|| _ = nested.tick(1)).contains("inside `with`"));

    let kept = Arc::new(Mutex::new(None));
    let keeper = Arc::clone(&kept);
    Run::new(&coroutine("co", move |co| keeper.lock().unwrap().insert(co).next_tick())).tick(1);
    let stray = kept.lock().unwrap().unwrap();
    assert!(panic_of(|| say(stray, "late")).contains("only in its coroutine's own code"));

    let mut registry = Registry::<Plain<u8>>::new();
    registry.bind("co").coroutine(move |_| async move { say(stray, "elsewhere") });
    let mut other = Behavior::builder(&bt("co")).registry(&registry).build().unwrap().spawn();
    assert!(panic_of(|| _ = other.tick(ms(1), &mut 0)).contains("another context type"));
}

#[test]
fn a_coroutine_can_tick_an_agent_that_runs_another() {
    let inner = coroutine("co", |co| async move { say(co, "inner") });
    let mut run = Run::new(&coroutine("co", move |co| {
        let mut agent = inner.spawn();
        async move {
            co.with(|world| agent.tick(ms(1), world));
            say(co, "outer");
        }
    }));
    assert_eq!(run.calls(1), "inner, outer");
}
