//! Squads of five, of which two may attack at a time.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use gumption::{Behavior, Crowd, EntityId, Member, Random, SharedBlackboard, Status, Tick, Tree};

use crate::{
    versions::reload,
    world::{Run, World, behavior, ms},
};

const SOLDIER: &str = "
tree soldier
  key $buddy entity
  key $shoves int initial=0
  key $shove int
  states
    to flinch urgent
      receive shove into=$shove
    state circle
      to fight after=100ms..400ms
      to fight
        receive opening within=100ms
    state fight
      to circle after=success
      to circle after=failure
      claim attack slots=2
        sequence
          uninterrupted
            strike
          send opening to=squad
          cooldown 300ms name=shove shared
            send shove value=($shoves + 1) to=$buddy
    state flinch
      to circle after=success
      enter
        set $shoves = $shove
      wait 50ms..150ms";

#[derive(Default)]
struct Squad {
    attackers: AtomicU32,
    most_attackers: AtomicU32,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Record {
    squad: usize,
    strikes: u32,
    aborts: u32,
}

struct Soldier<'a> {
    record: &'a mut Record,
    squad: &'a Squad,
}

#[gumption::tasks]
impl Soldier<'_> {
    fn strike(&mut self, tick: &mut Tick, mut random: Random) -> Status {
        if tick.is_first() {
            self.record.strikes += 1;
            self.squad.most_attackers.fetch_max(self.squad.attackers.fetch_add(1, Relaxed) + 1, Relaxed);
        }
        if random.below(4) > 0 {
            return Status::Running;
        }
        self.squad.attackers.fetch_sub(1, Relaxed);
        Status::Success
    }

    #[abort(strike)]
    fn stagger(&mut self) {
        self.record.aborts += 1;
        self.squad.attackers.fetch_sub(1, Relaxed);
    }
}

type Soldiers = Crowd<Soldier<'static>, Record>;

/// A squad's members are as far apart in the crowd as they can be. Each one's buddy is in the next squad.
fn muster(squads: usize) -> (Soldiers, Vec<Squad>) {
    let mut crowd = Crowd::new(&Behavior::new(&Tree::parse(SOLDIER).unwrap()).unwrap());
    let boards: Vec<_> = (0..squads).map(|_| SharedBlackboard::new()).collect();
    let spawn = |index| crowd.spawn(Record { squad: index % squads, ..Record::default() });
    let handles: Vec<_> = (0..5 * squads).map(spawn).collect();
    for (index, &handle) in handles.iter().enumerate() {
        let buddy = EntityId::from(handles[(index + 1) % handles.len()]);
        crowd.share(handle, &boards[index % squads]);
        crowd.get_mut(handle).unwrap().0.blackboard().set("buddy", buddy).unwrap();
    }
    (crowd, (0..squads).map(|_| Squad::default()).collect())
}

fn turn(squads: &[Squad]) -> impl Fn(&mut Member<'_, Soldier<'static>>, &mut Record) + Sync {
    |member, record| {
        member.tick(&mut Soldier { squad: &squads[record.squad], record });
        assert!(member.take_fault().is_none());
    }
}

fn records(crowd: &Soldiers) -> Vec<Record> {
    crowd.iter().map(|(.., record)| record.clone()).collect()
}

#[test]
fn a_squad_of_five_with_two_places_never_has_three_attackers() {
    for budget in [None, Some(9)] {
        let (mut crowd, squads) = muster(1);
        crowd.set_budget(budget);
        (0..2000).for_each(|_| _ = crowd.tick(ms(if budget.is_some() { 2 } else { 20 }), turn(&squads)));
        assert_eq!(squads[0].most_attackers.load(Relaxed), 2);
        assert!(records(&crowd).iter().all(|record| record.strikes > 1), "{:?}", records(&crowd));
    }
}

#[test]
fn what_an_earlier_version_has_yet_to_abort_keeps_its_place_through_a_rollback() {
    let (mut crowd, board) = (Crowd::new(&behavior("tree main\n claim post\n  guard")), SharedBlackboard::new());
    let (mut rival, mut world) = (Run::new("claim post\n  work", "work=R"), World::default());
    world.scripts.insert("guard".into(), "R".into());
    let handle = crowd.spawn(world);
    crowd.share(handle, &board);
    rival.agent.share(&board);
    crowd.tick(ms(10), |member, world| _ = member.tick(world));

    reload(&mut crowd.behavior().clone(), "tree main\n running");
    crowd.catch_up();
    let snapshot = crowd.clone();
    crowd.clone_from(&snapshot);
    assert_eq!(rival.tick(10), "failure:");
    crowd.tick(ms(10), |member, world| _ = member.tick(world));
    assert_eq!(rival.tick(10), "running: start work 10ms R");
}

#[cfg(all(feature = "rayon", feature = "save"))]
#[test]
fn squads_that_span_blocks_and_signal_each_other_have_the_same_hash_on_one_thread_and_on_two() {
    let [in_turn, on_one, on_two] = [0, 1, 2].map(|threads| {
        let (mut crowd, squads) = muster(450);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.max(1)).build().unwrap();
        let frame = |_| {
            match threads {
                0 => crowd.tick(ms(50), turn(&squads)),
                _ => pool.install(|| crowd.par_tick(ms(50), turn(&squads))),
            };
            crowd.state_hash()
        };
        let hashes: Vec<_> = (0..20).map(frame).collect();
        assert_eq!(squads.iter().map(|squad| squad.most_attackers.load(Relaxed)).max(), Some(2));
        (hashes, records(&crowd))
    });
    // Only a shove from another squad aborts a strike.
    assert!(in_turn.1.iter().filter(|record| record.aborts > 0).count() > 100);
    assert!(on_one == in_turn && on_two == in_turn);
}
