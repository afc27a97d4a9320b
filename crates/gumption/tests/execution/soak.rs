//! Squads of random trees, among all that a game can do to them: every start has one end, every `enter` one `exit`,
//! and no place is left taken or granted twice.
//!
//! The world itself refuses an abort of what is not running, and an `exit` of a state that was not entered.

use std::{cell::Cell, sync::LazyLock};

use gumption::{Agent, Behavior, Crowd, Handle, Kind, Options, SharedBlackboard, Status};

use crate::{
    generate::{Place, Sample, Stream},
    properties::{ENOUGH, active_actions, any_signal, for_seeds, frame_time, send},
    versions::reload,
    world::{Game, World, behavior},
};

const SQUADS: usize = 2;

/// What the game keeps of an agent.
#[derive(Clone)]
struct Soldier {
    world: World,
    squad: usize,
    /// It alone has been rolled back, and learns in its next tick whether its places are still free.
    is_behind: bool,
    /// Its last tick ran out of steps, perhaps between taking a place and telling the world.
    was_suspended: bool,
}

impl Soldier {
    fn assert_stopped(&self) {
        assert_eq!((&self.world.live, &self.world.open), (&vec![], &vec![]));
    }
}

/// Soldiers are numbered, and an agent's data is its soldier's number.
#[derive(Clone)]
struct Army {
    loners: Vec<(Agent<Game>, usize)>,
    crowd: Crowd<Game, usize>,
    soldiers: Vec<Soldier>,
}

struct Battle {
    behavior: Behavior<Game>,
    sample: Sample,
    boards: [SharedBlackboard; SQUADS],
    army: Army,
    stream: Stream,
}

/// How often the things that the soak is about have happened.
#[derive(Default)]
struct Tally {
    refusals: Cell<u64>,
    exits: Cell<u64>,
    signals: Cell<u64>,
}

fn text(sample: &Sample) -> String {
    sample.text().replace("initial=0 global", "initial=0 shared")
}

/// Whether an agent that came along now would get the place.
fn is_free(board: &SharedBlackboard, claim: usize) -> bool {
    const CLAIMS: [&str; 6] = ["post", "attack slots=2", "cover of=0", "cover of=1", "cover of=2", "cover of=3"];
    static SCOUTS: LazyLock<[Behavior<Game>; 6]> =
        LazyLock::new(|| CLAIMS.map(|claim| behavior(&format!("tree main\n claim {claim}\n  running"))));
    let mut scout = SCOUTS[claim].spawn();
    scout.share(board);
    scout.tick(Default::default(), &mut World::default()) == Status::Running
}

impl Battle {
    fn new(seed: u64) -> Self {
        let sample = Sample::for_squad(seed);
        let behavior = behavior(&text(&sample));
        let army = Army { loners: Vec::new(), crowd: Crowd::new(&behavior), soldiers: Vec::new() };
        let mut battle = Self { behavior, sample, boards: Default::default(), army, stream: Stream(!seed) };
        battle.army.crowd.set_sleeping(seed.is_multiple_of(2));
        (0..6).for_each(|_| battle.spawn());
        battle
    }

    fn spawn(&mut self) {
        let (Army { loners, crowd, soldiers }, stream) = (&mut self.army, &mut self.stream);
        let (number, squad, seed) = (soldiers.len(), stream.pick(&[0, 0, 1]), stream.next());
        soldiers.push(Soldier { world: World::seeded(seed), squad, is_behind: false, was_suspended: false });
        if stream.one_in(2) {
            loners.push((self.behavior.spawn_seeded(seed), number));
            loners.last_mut().unwrap().0.share(&self.boards[squad]);
        } else {
            let handle = crowd.spawn_seeded(seed, number);
            crowd.share(handle, &self.boards[squad]);
            crowd.set_interval(handle, stream.pick(&[1, 1, 1, 3]));
        }
    }

    fn members(&self) -> Vec<(Handle, usize)> {
        self.army.crowd.iter().map(|(handle, _, &number)| (handle, number)).collect()
    }

    fn despawn_member(&mut self, handle: Handle) {
        let Army { crowd, soldiers, .. } = &mut self.army;
        let number = crowd.despawn(handle, |leaving, &mut number| leaving.abort(&mut soldiers[number].world));
        soldiers[number.unwrap()].assert_stopped();
    }

    fn despawn_loner(&mut self, index: usize) {
        let (agent, number) = self.army.loners.remove(index);
        agent.despawn(&mut self.army.soldiers[number].world);
        self.army.soldiers[number].assert_stopped();
    }

    fn despawn_all(&mut self) {
        (0..self.army.loners.len()).for_each(|_| self.despawn_loner(0));
        self.members().into_iter().for_each(|(handle, _)| self.despawn_member(handle));
    }

    /// Returns the hashes and the calls.
    fn frame(&mut self, tally: &Tally) -> (Vec<u64>, Vec<String>) {
        let (members, dt) = (self.members(), frame_time(&mut self.stream));
        let (Army { loners, crowd, soldiers }, stream) = (&mut self.army, &mut self.stream);
        for index in 0..loners.len() {
            let (agent, number) = &mut loners[index];
            let (soldier, budget) = (&mut soldiers[*number], stream.pick(&[1, 2, 5, 13, ENOUGH, ENOUGH, ENOUGH]));
            agent.tick_with(dt, &mut soldier.world, Options::new().budget(budget));
            (soldier.is_behind, soldier.was_suspended) = (false, agent.is_suspended());
            agent.take_fault();
            let mut active = active_actions(agent.active());
            active.sort();
            assert_eq!(active, soldier.world.live);

            let squad = soldier.squad;
            while let Some(signal) = loners[index].0.take_sent() {
                tally.signals.update(|count| count + 1);
                let (name, value) = (signal.name(), || signal.value().cloned());
                for (agent, _) in loners.iter_mut().filter(|(_, number)| soldiers[*number].squad == squad) {
                    agent.signal_with(name, value());
                }
                for &(handle, _) in members.iter().filter(|(_, number)| soldiers[*number].squad == squad) {
                    crowd.get_mut(handle).unwrap().0.signal_with(name, value());
                }
            }
        }
        crowd.set_budget(stream.pick(&[None, None, Some(7), Some(40)]));
        crowd.tick(dt, |member, &mut number| {
            member.tick(&mut soldiers[number].world);
            soldiers[number].was_suspended = member.activity().is_suspended();
            member.take_fault();
        });
        let hashes = loners.iter().map(|(agent, _)| agent.state_hash()).chain([crowd.state_hash()]).collect();
        let logs: Vec<_> = soldiers.iter_mut().map(|soldier| soldier.world.take_log()).collect();
        tally.exits.update(|count| count + logs.iter().filter(|log| log.contains("close_state")).count() as u64);
        self.assert_places_are_counted(tally);
        (hashes, logs)
    }

    fn assert_places_are_counted(&self, tally: &Tally) {
        let Army { loners, crowd, soldiers } = &self.army;
        let mut living = loners.iter().map(|&(_, number)| number).chain(crowd.iter().map(|(.., &number)| number));
        let is_exact = living.all(|number| !soldiers[number].is_behind && !soldiers[number].was_suspended);
        for (squad, board) in self.boards.iter().enumerate() {
            for (claim, place) in [Place::Post, Place::Attack].into_iter().enumerate() {
                let holds = |soldier: &&Soldier| soldier.world.open.iter().any(|open| open == place.name());
                let holders =
                    soldiers.iter().filter(|soldier| soldier.squad == squad && !soldier.is_behind).filter(holds);
                let (holders, is_free) = (holders.count(), is_free(board, claim));
                assert!(holders + usize::from(is_free) <= place.slots(), "`{}` is granted too often", place.name());
                assert!(is_free || holders == place.slots() || !is_exact, "`{}` is left taken", place.name());
                tally.refusals.update(|count| count + u64::from(!is_free));
            }
        }
    }

    fn reload(&mut self) {
        match self.stream.one_in(3) {
            true => self.sample = Sample::for_squad(self.stream.next()),
            false => self.sample.edit(&mut self.stream),
        }
        reload(&mut self.behavior, &text(&self.sample));
        if self.stream.one_in(2) {
            self.army.crowd.catch_up();
        }
    }

    /// A plain drop calls nothing, so the game forgets the soldier's world with it.
    fn drop_agents(&mut self, loner: Option<usize>) {
        let numbers: Vec<_> = match loner {
            Some(index) => vec![self.army.loners.remove(index).1],
            None => self.members().into_iter().map(|(_, number)| number).collect(),
        };
        if loner.is_none() {
            self.army.crowd = Crowd::new(&self.behavior);
        }
        numbers.into_iter().for_each(|number| self.army.soldiers[number].world = World::default());
    }

    fn restore(&mut self, index: usize, snapshot: &Agent<Game>) {
        let (agent, number) = &mut self.army.loners[index];
        // An agent whose tree has lost its last `claim` cannot tell that it is no snapshot itself.
        let can_tell = agent.behavior().tree().nodes().any(|node| node.kind() == Kind::Claim);
        agent.clone_from(snapshot);
        if !can_tell {
            agent.share(&self.boards[self.army.soldiers[*number].squad]);
        }
    }

    /// Plays on from a snapshot, rolls back to it, and plays the same frames again.
    fn roll_back(&mut self, tally: &Tally) {
        let (army, boards, stream) =
            (self.army.clone(), self.boards.each_ref().map(SharedBlackboard::snapshot), self.stream);
        let first: Vec<_> = (0..3).map(|_| self.frame(tally)).collect();
        self.army.crowd.clone_from(&army.crowd);
        (0..).zip(&army.loners).for_each(|(index, (snapshot, _))| self.restore(index, snapshot));
        self.boards.iter().zip(&boards).for_each(|(own, old)| own.restore(old));
        (self.army.soldiers, self.stream) = (army.soldiers, stream);
        self.assert_places_are_counted(tally);
        assert_eq!((0..3).map(|_| self.frame(tally)).collect::<Vec<_>>(), first);
    }

    /// Rolls one agent back while the others play on.
    fn roll_back_alone(&mut self, index: usize, tally: &Tally) {
        let (agent, number) = self.army.loners[index].clone();
        let soldier = self.army.soldiers[number].clone();
        (0..2).for_each(|_| _ = self.frame(tally));
        self.restore(index, &agent);
        self.army.soldiers[number] = Soldier { is_behind: true, ..soldier };
        self.frame(tally);
    }

    /// Saves, plays on, perhaps with another tree, and loads.
    fn save_and_load(&mut self, tally: &Tally) {
        let Army { loners, crowd, soldiers } = &self.army;
        let saves: Vec<_> = loners.iter().map(|(agent, number)| (agent.save().unwrap(), *number)).collect();
        let (crowd, soldiers) = (crowd.save().unwrap(), soldiers.clone());
        if self.stream.one_in(3) {
            self.reload();
        }
        self.frame(tally);

        (0..saves.len()).for_each(|_| self.despawn_loner(0));
        let Army { crowd: live, soldiers: leaving, .. } = &mut self.army;
        live.load(&crowd, |member, &mut number| member.abort(&mut leaving[number].world)).unwrap();
        leaving.iter().for_each(Soldier::assert_stopped);
        self.assert_all_free();

        for (handle, number) in self.members() {
            self.army.crowd.share(handle, &self.boards[soldiers[number].squad]);
        }
        for (save, number) in saves {
            let (mut agent, _) = Agent::from_save(&self.behavior, &save).unwrap();
            agent.share(&self.boards[soldiers[number].squad]);
            self.army.loners.push((agent, number));
        }
        self.army.soldiers = soldiers;
    }

    fn assert_all_free(&self) {
        assert!(self.boards.iter().all(|board| (0..6).all(|claim| is_free(board, claim))), "a place is left taken");
    }

    fn step(&mut self, tally: &Tally) {
        let (members, stream) = (self.members(), &mut self.stream);
        let member = members.get(stream.below(4) as usize).map(|&(handle, _)| handle);
        let loner = Some(stream.below(4) as usize).filter(|&index| index < self.army.loners.len());
        match (stream.below(32), loner, member) {
            (0, Some(index), _) => self.despawn_loner(index),
            (1, _, Some(handle)) => self.despawn_member(handle),
            (2, Some(_), _) => self.drop_agents(loner),
            (3, None, None) => self.drop_agents(None),
            (4..7, ..) => self.spawn(),
            (7 | 8, ..) => self.reload(),
            (9 | 10, ..) => self.roll_back(tally),
            (11, Some(index), _) => self.roll_back_alone(index, tally),
            (12, ..) => self.save_and_load(tally),
            (13, Some(index), _) => send(&mut self.army.loners[index].0, any_signal(stream)),
            (14, Some(index), _) => {
                let (agent, number) = &mut self.army.loners[index];
                let node = agent.behavior().tree().find(&format!("n{}", stream.below(12))).map(|node| node.id());
                agent.reset_with(node, &mut self.army.soldiers[*number].world, Options::new());
            }
            _ => _ = self.frame(tally),
        }
        self.assert_places_are_counted(tally);
    }
}

#[test]
fn squads_lose_no_abort_no_exit_and_no_place() {
    let tally = Tally::default();
    for_seeds(40, |seed| {
        let mut battle = Battle::new(seed);
        (0..60).for_each(|_| battle.step(&tally));
        battle.despawn_all();
        battle.assert_all_free();
    });
    let counts = [tally.refusals.get(), tally.exits.get(), tally.signals.get()];
    assert!(counts.iter().all(|&count| count > 100), "too little has happened: {counts:?}");
}
