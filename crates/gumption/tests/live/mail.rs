//! Signals with values: the queue, and `send` from lone agents and in crowds.

use gumption::{Behavior, Crowd, EntityId, FaultKind, Recipient, SharedBlackboard, Status, Value};

use crate::world::{Run, World, behavior, bt, crowd_of, frame, frame_calls, ms};

const LISTEN: &str = "repeat until=failure\n  sequence\n    receive hit into=$x\n    show! $x";

#[test]
fn a_full_queue_drops_the_oldest_and_is_a_fault() {
    let mut run = Run::new(&Behavior::builder(&bt(LISTEN)).signal_limit(2).build().unwrap());
    (1..=2).for_each(|damage| assert!(run.agent.signal_with("hit", Value::from(damage))));
    assert!(run.agent.take_fault().is_none());
    run.agent.signal_with("hit", Value::from(3));
    let fault = run.agent.take_fault().unwrap();
    assert_eq!((fault.kind(), fault.node().name()), (FaultKind::LostSignal, "receive"));
    assert!(run.agent.activity().waiting_signals().eq([("hit", Some(&2.into())), ("hit", Some(&3.into()))]));
    assert_eq!([run.calls(0), run.calls(0), run.calls(0)], ["2", "3", ""]);
}

#[test]
fn a_reload_keeps_the_queue_or_says_that_it_has_not() {
    let mut run = Run::new(&behavior(LISTEN));
    (1..=2).for_each(|damage| _ = run.agent.signal_with("hit", Value::from(damage)));
    run.agent.behavior().clone().reload(&bt("sequence\n  await hit into=$y\n  show! $y")).unwrap();
    assert_eq!(run.calls(0), "1");
    run.agent.behavior().clone().reload(&bt("on hit")).unwrap();
    assert!(run.agent.catch_up(&mut run.world).to_string().contains("dropped: a waiting signal `hit`"));
}

#[test]
fn an_agent_hears_its_own_signal_in_its_next_tick() {
    let mut run = Run::new(&behavior("sequence\n  send ping value=(1 + 2)\n  await ping into=$x\n  show! $x"));
    assert_eq!([run.calls(0), run.calls(0)], ["", "3"]);
    assert_eq!(run.agent.take_sent(), None);
}

#[test]
fn a_lone_agent_hands_the_rest_to_the_game() {
    let mut run =
        Run::new(&behavior("finally\n  sequence\n    send help to=$friend value=7\n    running\n  send died to=squad"));
    run.agent.blackboard().set("friend", EntityId(9)).unwrap();
    run.tick(0);
    run.reset();
    let [help, died] = [(); 2].map(|()| run.agent.take_sent().unwrap());
    assert_eq!((help.name(), help.value(), help.to()), ("help", Some(&7.into()), Recipient::Entity(EntityId(9))));
    assert_eq!((died.name(), died.value(), died.to()), ("died", None, Recipient::Squad));
    run.agent.report_undelivered(&help);
    assert!(run.agent.take_fault().unwrap().to_string().ends_with("a signal was sent to entity 9, which has no agent"));
}

#[test]
fn signals_that_the_game_never_takes_are_a_fault() {
    let mut run = Run::new(&Behavior::builder(&bt("send hit to=squad")).signal_limit(1).build().unwrap());
    (0..64).for_each(|_| assert_eq!(run.tick(0), Status::Success));
    assert!(run.agent.take_fault().is_none());
    run.tick(0);
    assert_eq!(run.agent.take_fault().unwrap().kind(), FaultKind::LostSignal);
}

const CALLER: &str = "\
key $name initial=0
selector
  sequence
    on shout
    send call to=squad value=$name
  sequence
    on whisper
    send call to=$friend value=$name
  finally
    sequence
      await call into=$from
      show! $from
    if
      alarm?
      send call to=squad value=dying";

#[test]
fn a_crowd_delivers_to_squads_and_entities_in_the_order_of_the_senders() {
    for sleeps in [false, true] {
        let (mut crowd, handles) = crowd_of::<4>(&behavior(CALLER));
        let squad = SharedBlackboard::new();
        crowd.set_sleeping(sleeps);
        handles[..3].iter().for_each(|&handle| _ = crowd.share(handle, &squad));
        frame(&mut crowd, 10);
        for (index, signal) in [(2, "shout"), (0, "whisper"), (3, "shout")] {
            let mut member = crowd.get_mut(handles[index]).unwrap().0;
            member.blackboard().set("name", index as i64).unwrap();
            member.blackboard().set("friend", EntityId::from(handles[1])).unwrap();
            member.signal(signal);
        }
        assert_eq!(frame_calls(&mut crowd, 10), [""; 4]);
        assert_eq!(frame_calls(&mut crowd, 10), ["2", "0", "2", "3"]);
        assert_eq!(frame_calls(&mut crowd, 10), ["", "2", "", ""]);

        frame(&mut crowd, 10);
        crowd.data_mut(handles[1]).unwrap().alarm = true;
        crowd.despawn(handles[1], |member, world| member.abort(world));
        assert_eq!(frame_calls(&mut crowd, 10), ["\"dying\"", "\"dying\"", ""]);

        crowd.get_mut(handles[0]).unwrap().0.signal("whisper");
        frame(&mut crowd, 10);
        assert_eq!(crowd.get_mut(handles[0]).unwrap().0.take_fault().unwrap().kind(), FaultKind::LostSignal);
    }
}

#[test]
fn a_crowd_can_go_by_the_games_entities() {
    let mut crowd = Crowd::<World, (u64, World)>::new(&behavior(CALLER));
    let handles = [70, 71].map(|id| crowd.spawn((id, World::default())));
    crowd.set_entities(|_, (id, _)| EntityId(*id));
    let mut sender = crowd.get_mut(handles[0]).unwrap().0;
    sender.blackboard().set("friend", EntityId(71)).unwrap();
    sender.signal("whisper");
    (0..2).for_each(|_| _ = crowd.tick(ms(10), |member, (_, world)| _ = member.tick(world)));
    assert_eq!(handles.map(|handle| crowd.data_mut(handle).unwrap().1.calls()), ["", "0"]);
}

#[test]
fn a_frozen_agents_signals_do_not_grow_old() {
    let (mut crowd, [handle]) = crowd_of(&behavior("sequence\n  await noise within=1s\n  say! heard"));
    let mut hears_after = |scale, millis| {
        crowd.set_time_scale(handle, scale).unwrap();
        crowd.get_mut(handle).unwrap().0.signal("noise");
        let calls = frame_calls(&mut crowd, millis).concat();
        crowd.set_time_scale(handle, 1.0).unwrap();
        calls + &frame_calls(&mut crowd, 0).concat()
    };
    assert_eq!([hears_after(1.0, 1000), hears_after(1.0, 1001), hears_after(0.0, 9000)], ["heard", "", "heard"]);
}

#[test]
fn how_old_a_signal_may_be_can_come_from_a_key() {
    for (memory, calls) in [(400, ""), (500, "7")] {
        let mut run = Run::new(&behavior("sequence\n  receive noise into=$x within=$memory\n  show! $x"));
        run.agent.blackboard().set("memory", ms(memory)).unwrap();
        run.agent.signal_with("noise", Value::from(7));
        assert_eq!(run.calls(500), calls);
    }
}
