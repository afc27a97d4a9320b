use gumption::{EntityId, jobs::JobBoard};
use gumption_link::{
    Directory,
    board::{BoardInfo, Group, JobSearch, MOST_ROWS},
    message::{Cursor, Run, Search},
};

use super::mine::*;
use crate::support::{SECOND, eventually};

/// Ann has failed at the first request and refused the third. Bob has the second.
fn troubled() -> Mine {
    let mut mine = Mine::new();
    for (id, name) in (1..).zip(["Grim Hollow", "Far Ledge", "North Face"]) {
        mine.link.name(EntityId(id), name);
    }
    [("dig", FLOODED), ("dig", EntityId(3)), ("dig", FAR), ("blast", EntityId(4))]
        .into_iter()
        .for_each(|(kind, face)| mine.post(kind, face));
    (0..3).for_each(|_| mine.frame());
    mine
}

fn titles(board: &BoardInfo) -> Vec<&str> {
    board.requests.rows.iter().map(|request| &*request.title).collect()
}

#[test]
fn each_stuck_request_has_its_reason_and_each_worker_its_agent() {
    let mine = troubled();
    let board = mine.find("");
    assert_eq!(titles(&board), ["dig Grim Hollow", "dig Far Ledge", "blast #4", "dig North Face"]);
    assert_eq!(board.groups, [3, 1, 0]);
    let [flooded, far, blast, taken] = &board.requests.rows[..] else { panic!() };
    let failure = flooded.failure.as_ref().unwrap();
    assert_eq!((&*flooded.state, flooded.back_in), ("put off", Some(57.0)));
    assert_eq!((&*failure.worker.name, failure.reason.as_deref(), failure.count), ("Ann", Some("flooded"), 1));
    assert_eq!((&far.refused_by.rows, far.is_unserved), (&vec![failure.worker.clone()], false));
    assert!(blast.is_unserved && blast.refused_by.count == 0);

    let listed = mine.game.find(Search { most_listed: 9, ..Search::default() }).unwrap().listed;
    let agents: Vec<_> = listed.into_iter().map(|agent| (agent.name, Some(agent.id))).collect();
    let bob = taken.worker.clone().unwrap();
    assert_eq!(agents, [("Ann".into(), failure.worker.agent), (bob.name.clone(), bob.agent)]);
    let [held] = &board.reservations.rows[..] else { panic!() };
    assert_eq!(
        (&*held.resource, held.amount, &held.worker, &*held.request),
        ("North Face", Some(3), &bob, "dig North Face")
    );
}

#[test]
fn a_search_takes_kinds_names_states_workers_reasons_and_ids() {
    let mine = troubled();
    for (words, title) in [
        ("BLAST", "blast #4"),
        ("hollow dig", "dig Grim Hollow"),
        ("put off", "dig Grim Hollow"),
        ("flooded", "dig Grim Hollow"),
        ("bob", "dig North Face"),
        ("refused", "dig Far Ledge"),
        ("#3", "dig Far Ledge"),
    ] {
        assert_eq!(titles(&mine.find(words)), [title], "{words}");
    }
    assert_eq!([mine.find("bob").reservations.count, mine.find("ann").reservations.count], [1, 0]);
    let taken = mine.search(JobSearch { group: Some(Group::Taken), most: 9, ..JobSearch::default() });
    assert_eq!((titles(&taken), taken.requests.count, taken.groups), (vec!["dig North Face"], 1, [3, 1, 0]));
}

#[test]
fn a_long_board_is_listed_in_part_and_searched_whole() {
    let mut mine = Mine::new();
    (10..5_010).for_each(|face| mine.post("dig", EntityId(face)));
    mine.post("blast", FAR);
    mine.frame();
    let all = mine.search(JobSearch { most: usize::MAX, ..JobSearch::default() });
    assert_eq!((all.requests.rows.len(), all.requests.count, all.groups), (MOST_ROWS, 5_001, [1, 2, 4_998]));
    assert_eq!(titles(&all)[..4], ["blast #2", "dig #10", "dig #11", "dig #12"]);
    assert_eq!(titles(&mine.find("500")), ["dig #500"]);
}

#[test]
fn a_paused_game_has_shown_the_frame_in_which_it_stopped() {
    let mut mine = Mine::new();
    (10..2_010).for_each(|face| mine.post("dig", EntityId(face)));
    mine.frame();
    mine.game.run(Run::Pause).unwrap();
    mine.play();
    assert_eq!(mine.game.jobs(JobSearch::default()).unwrap().unwrap().seconds, 2.0);
}

#[test]
fn a_board_that_is_loaded_takes_the_place_of_the_old_and_boards_go_by_name() {
    let mut mine = troubled();
    let save = mine.world.jobs.save().unwrap();
    mine.post("dig", EntityId(9));
    mine.frame();
    assert_eq!(mine.find("").requests.count, 5);
    mine.world.jobs = JobBoard::from_save(&mine.world.jobs, &save).unwrap().0;
    assert_eq!(titles(&mine.find("flooded")), ["dig Grim Hollow"]);

    let other = JobBoard::<gumption::Plain<()>, u8>::new();
    eventually(|| {
        mine.link.show_jobs("mine", &mine.world.jobs);
        mine.link.show_jobs("rivals", &other);
        let found = mine.game.jobs(JobSearch { board: "rivals".into(), ..JobSearch::default() }).unwrap();
        found.is_some_and(|found| found.boards == ["mine", "rivals"] && found.requests.count == 0)
    });
}

#[test]
fn an_ability_is_recorded_with_its_worker_by_the_name_of_its_request() {
    let mine = troubled();
    let board = mine.find("");
    let [ann, bob] =
        [board.requests.rows[0].failure.as_ref().map(|it| &it.worker), board.requests.rows[3].worker.as_ref()];
    for (worker, name, count) in [(ann, "dig Grim Hollow", 1), (bob, "dig North Face", 3)] {
        mine.game.watch(worker.unwrap().agent).unwrap();
        let spans = mine.game.look(Cursor::default()).unwrap().watched.unwrap().abilities.unwrap().spans;
        let spans: Vec<_> = spans.iter().map(|span| (&*span.name, span.worker_tick, span.count)).collect();
        assert_eq!(spans, [(name, 0, count)]);
    }
}

#[test]
fn a_page_changes_no_hash_and_no_save() {
    let (mut watched, mut alone) = (Mine::new(), Mine::new());
    for mine in [&mut watched, &mut alone] {
        mine.world.jobs.set_back_off(SECOND, SECOND);
        [FLOODED, FAR, EntityId(3)].into_iter().for_each(|face| mine.post("dig", face));
    }
    for _ in 0..20 {
        watched.frame();
        alone.play();
        assert_eq!(watched.world.jobs.state_hash(), alone.world.jobs.state_hash());
    }
    assert!(watched.find("flooded").requests.rows[0].failure.as_ref().unwrap().count > 3);
    assert_eq!(watched.world.jobs.save().unwrap(), alone.world.jobs.save().unwrap());
}

#[test]
fn with_no_page_no_request_is_copied() {
    let mut mine = Mine::new();
    let object = std::sync::Arc::new(0_u8);
    mine.world.jobs.post(gumption::jobs::Request::new("blast").with("face", object.clone())).unwrap();
    mine.play();
    assert_eq!(std::sync::Arc::strong_count(&object), 2);
    assert!(mine.game.jobs(JobSearch::default()).unwrap().is_none());
}

#[test]
fn a_board_that_has_been_shown_does_not_keep_its_link_open() {
    let Mine { folder, world, link, miner, dig, agents, .. } = troubled();
    drop((world, link, miner, dig, agents));
    eventually(|| Directory::at(folder.path()).games().is_empty());
}
