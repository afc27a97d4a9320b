//! What must not allocate. Every check is in this one thread, since the allocator counts for the whole process.

use std::{alloc::System, time::Duration};

use gumption::{Agent, Behavior, Co, Crowd, Options, Progress, SharedBlackboard, Status, Tick, Tree};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const DT: Duration = Duration::from_millis(10);
const TICKS: usize = 1000;

/// Counts the times that a tree gets to its point, so that none passes by doing nothing.
struct Tally(usize);

#[gumption::tasks]
impl Tally {
    fn count(&mut self) {
        self.0 += 1;
    }

    fn greet(&mut self, name: &str, times: usize) -> Status {
        self.0 += (name == "Ada") as usize * times;
        Status::Running
    }

    fn two_steps(&mut self, steps: &mut u32) -> Status {
        *steps += 1;
        self.0 += 1;
        if *steps < 2 { Status::Running } else { Status::Success }
    }

    fn refuse(&mut self) -> Result<(), &'static str> {
        self.0 += 1;
        Err("not today")
    }

    fn nap(&mut self, _: &mut Tick) -> Progress {
        self.0 += 1;
        Progress::Sleep(2 * DT)
    }

    #[task(targets)]
    fn foes(&self, index: usize) -> Option<i64> {
        (index < 3).then_some(index as i64)
    }

    fn threat(&self, foe: usize) -> f64 {
        if foe == self.0 / 10 % 3 { 0.9 } else { 0.1 }
    }

    async fn recite(co: Co<Self>, words: String) {
        loop {
            co.with(|tally| tally.0 += words.len());
            co.next_tick().await;
        }
    }

    async fn pace(co: Co<Self>) {
        loop {
            co.with(|tally| tally.0 += 1);
            co.next_tick().await;
            co.wait(DT).await;
            co.until(|_| true).await;
        }
    }
}

fn behavior(body: &str) -> Behavior<Tally> {
    let lines: Vec<_> = body.lines().map(|line| format!("  {line}\n")).collect();
    Behavior::new(&Tree::parse(&format!("tree main\n{}", lines.concat())).unwrap()).unwrap()
}

fn allocations(work: impl FnOnce()) -> usize {
    let region = Region::new(ALLOCATOR);
    work();
    let change = region.change();
    change.allocations + change.reallocations
}

/// Ticks from the very first, with a shared board and a signal for every tick.
fn ticks(body: &str, count: usize) {
    let (mut agent, board) = (behavior(body).spawn(), SharedBlackboard::new());
    agent.share(&board);
    let tick = |agent: &mut Agent<Tally>, tally: &mut Tally| {
        agent.signal("hit");
        agent.tick(DT, tally);
    };
    assert_eq!(measure(&mut agent, tick), (0, count), "{body}");
}

/// The allocations and the tally of many ticks.
fn measure(agent: &mut Agent<Tally>, tick: impl Fn(&mut Agent<Tally>, &mut Tally)) -> (usize, usize) {
    let mut tally = Tally(0);
    let allocations = allocations(|| (0..TICKS).for_each(|_| tick(agent, &mut tally)));
    assert!(agent.take_fault().is_none());
    (allocations, tally.0)
}

/// The same, for a tree that may allocate as it starts.
fn later_ticks(body: &str, count: usize) {
    let mut agent = behavior(body).spawn();
    (0..4).for_each(|_| _ = agent.tick(DT, &mut Tally(0)));
    assert_eq!(measure(&mut agent, |agent, tally| _ = agent.tick(DT, tally)), (0, count), "{body}");
}

fn suspension() {
    let mut agent = behavior("sequence\n  count!\n  count!\n  two_steps").spawn();
    let (allocations, count) =
        measure(
            &mut agent,
            |agent, tally| {
                while agent.tick_with(DT, tally, Options::new().budget(1)) == Status::Running {}
            },
        );
    assert_eq!((allocations, count), (0, 4 * TICKS));
}

fn a_reserved_crowd() {
    let behavior =
        behavior("key $name text initial=\"Ada\"\nkey $ours int shared\nparallel\n  two_steps\n  set $ours = 1");
    let (mut crowd, board, mut tally) = (Crowd::new(&behavior), SharedBlackboard::new(), Tally(0));
    behavior.spawn().share(&board);
    crowd.reserve(3000);
    let allocations = allocations(|| {
        for _ in 0..3000 {
            let handle = crowd.spawn(());
            crowd.share(handle, &board);
        }
        crowd.tick(DT, |member, ()| _ = member.tick(&mut tally));
    });
    assert_eq!((allocations, tally.0, board.get("ours")), (0, 3000, Some(1)));
}

fn main() {
    assert_eq!(allocations(|| drop(std::hint::black_box(Box::new(0)))), 1);

    ticks("key $n int initial=0\nsequence\n  set $n += 1\n  check $n > 400 && $n * 0.5 <= 300\n  count!", 200);
    ticks("key $mood text\nsequence\n  set $mood = \"calm\"\n  switch $mood\n    case \"calm\"\n      count!", TICKS);
    ticks("key $name text initial=\"Ada\"\nkey $n int initial=1\ngreet name=$name times=$n", TICKS);
    ticks("utility hold=0s\n  option hit each=foes into=$foe\n    consider threat foe=$foe\n    two_steps", TICKS);
    ticks("key $ours int initial=0 shared\nsequence\n  set $ours += 1\n  check $ours > 400\n  count!", 600);
    ticks("sequence\n  on hit\n  count!", TICKS);
    ticks("two_steps", TICKS);
    ticks("refuse!", TICKS);
    ticks("finally\n  timeout 20ms\n    nap\n  success", TICKS);
    suspension();
    a_reserved_crowd();

    ticks("states\n  state a\n    to a after=10ms\n    exit\n      count!", TICKS - 1);
    ticks("pause\n  failure\n  uninterrupted\n    nap", TICKS);
    later_ticks("repeat\n  sequence\n    send hit value=1\n    await hit into=$x\n    claim bell\n      count!", TICKS);
    let goal = "achieve $n == 3\n    sequence\n      check $n < 9\n      effect $n += 1\n        count!";
    later_ticks(&format!("key $n int initial=0\nsequence\n  set $n = 0\n  {goal}"), 3 * TICKS);
    later_ticks("key $n int initial=0\nselector\n  plan\n    check $n < 0\n  effect $n = 1 - $n\n    count!", TICKS);
    later_ticks("plan\n  selector\n    refuse!\n    count!", 2 * TICKS);
    later_ticks("pace", TICKS / 2);
    later_ticks("key $name text initial=\"Ada\"\nrecite words=$name", 3 * TICKS);
    // A tree that calls itself last runs in constant memory, far past the recursion limit.
    later_ticks("sequence\n  count!\n  run main", TICKS);
}
