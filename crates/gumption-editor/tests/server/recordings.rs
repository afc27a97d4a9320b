use std::{fs, time::Duration};

use gumption::{
    Behavior, Options, Plain, Registry, Status, Tree,
    record::{Recorder, Recording},
};
use serde_json::{Value, json};

use crate::client::{Client, NAP};

const PET: &str = "tree pet
  key $meals int initial=0
  utility memory
    option eat
      consider hunger
      run meal
    option play weight=0.5
      wait 70s

tree spare
  wait 1s

tree meal
  sequence
    munch
    set $eaten = 1
";

/// Its keyframes fall between the server's checkpoints.
fn recording(ticks: u32) -> Recording {
    let mut registry = Registry::<Plain<u32>>::new();
    registry.bind("hunger").scorer(|tick| f64::from(*tick % 7) / 7.0);
    registry.bind("munch").action(|tick, _| if *tick % 5 == 0 { Status::Success } else { Status::Running });
    let mut agent = Behavior::builder(&Tree::parse(PET).unwrap()).registry(&registry).build().unwrap().spawn();
    let mut recorder = Recorder::within(200_000);
    for mut tick in 0..ticks {
        agent.blackboard().set("meals", i64::from(tick / 100)).unwrap();
        agent.tick_with(Duration::from_secs(1), &mut tick, Options::new().trace(&mut recorder));
    }
    recorder.recording().unwrap()
}

fn replay(client: &Client, bytes: &[u8]) -> Result<Value, (u16, String)> {
    fs::write(client.path("pet.rec"), bytes).unwrap();
    client.try_call("replay", json!({ "path": "pet.rec" }))
}

#[test]
fn any_tick_is_told_as_a_replay_from_the_start_tells_it() {
    let (client, recording) = (Client::new(&[("nap.bt", NAP), ("ai/pet.bt", PET)]), recording(900));
    let opened = replay(&client, recording.as_bytes()).unwrap();
    assert_eq!((&opened["tape"]["end"], &opened["tape"]["home"]["files"]), (&json!(900), &json!(["ai/pet.bt"])));
    let session = &opened["session"];
    client.call("draft", json!({ "session": session, "path": "ai/pet.bt", "text": PET, "marks": {} }));

    let mut replay = recording.replay().unwrap();
    for tick in [899, 0, 256, 255, 257, 600, 601, 513, 300] {
        let view = client.call("view", json!({ "session": session, "tick": tick, "span": 50, "heat": true }));
        let why = replay.explain(tick).unwrap().why();
        let lines: Vec<_> = view["why"].as_array().unwrap().iter().map(|line| line[1].as_str().unwrap()).collect();
        assert_eq!(lines.join("\n"), why.to_string(), "{tick}");
        assert_eq!(view["frame"]["scores"]["7"], 0.5, "{tick}");
        let changes =
            if tick % 300 == 0 && tick > 0 { json!([["meals", (tick / 100 - 1).to_string()]]) } else { json!([]) };
        assert_eq!(view["changes"], changes, "{tick}");
        assert_eq!(view["statistics"]["nodes"]["3"]["visits"], 900);
        assert!(view["statistics"]["nodes"]["15"].is_object() && view["statistics"]["nodes"]["11"].is_null());
    }

    let chart = |span: u64| client.call("view", json!({ "session": session, "from": 0, "span": span, "heat": false }));
    assert_eq!(chart(60)["chart"]["lanes"], json!([[[0, 60, "play"]], [[0, 60, "wait"]]]));
    assert_eq!(chart(u64::MAX)["chart"]["lanes"][0].as_array().unwrap().last().unwrap()[1], 900);
    assert_eq!(chart(0)["chart"]["lanes"], json!([[], []]));
}

#[test]
fn a_cut_recording_opens_and_a_damaged_one_says_so() {
    let (client, recording) = (Client::new(&[]), recording(30));
    let bytes = recording.as_bytes();
    let cut = &replay(&client, &bytes[..bytes.len() - 30]).unwrap()["tape"];
    assert_eq!((&cut["end"], &cut["trouble"]), (&json!(29), &json!("the end of the file is missing")));
    assert_eq!(replay(&client, &bytes[..20]).unwrap_err().1, "cannot open pet.rec: the recording holds no whole tick");
    for at in (4..bytes.len()).step_by(97) {
        let mut damaged = bytes.to_vec();
        damaged[at] ^= 0x55;
        assert!(replay(&client, &damaged).unwrap_err().1.starts_with("cannot open pet.rec: the recording is "), "{at}");
    }
}

#[test]
fn recordings_keep_to_the_rules_of_the_folder() {
    let (client, recording) = (Client::new(&[("notes.rec", "title: mine"), ("nap.bt", NAP)]), recording(3));
    let session = replay(&client, recording.as_bytes()).unwrap()["session"].clone();
    for hidden in ["../out.rec", ".hidden.rec"] {
        recording.write(client.path(hidden)).unwrap();
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink("../out.rec", client.path("link.rec")).unwrap();
    let write = |path: &str, replace: bool| {
        client.try_call("write", json!({ "format": "recording", "session": session, "path": path, "replace": replace }))
    };
    for path in ["../out.rec", ".hidden.rec", "notes.rec", "nap.bt"].into_iter().chain(cfg!(unix).then_some("link.rec"))
    {
        assert_eq!(client.try_call("replay", json!({ "path": path })).unwrap_err().0, 403, "{path}");
        assert_eq!(write(path, true).unwrap_err().0, 403, "{path}");
    }
    assert_eq!([client.text("notes.rec"), client.text("nap.bt")], ["title: mine", NAP]);
    assert_eq!(client.open("pet.rec").unwrap_err().0, 403);
    assert_eq!(write("pet.rec", false).unwrap_err().0, 409);

    write("copy.rec", false).unwrap();
    assert_eq!(fs::read(client.path("copy.rec")).unwrap(), recording.as_bytes());
    let listing = client.call("folder", json!({}));
    assert_eq!((&listing["files"], &listing["recordings"]), (&json!(["nap.bt"]), &json!(["copy.rec", "pet.rec"])));
}

#[test]
fn figures_cover_the_ticks_of_every_version_and_scores_only_their_own() {
    let text = |weight: u32| format!("tree pet\n  utility memory\n    option play weight=0.{weight}\n      wait 99s\n");
    let mut behavior = Behavior::<Plain<()>>::new(&Tree::parse(&text(1)).unwrap()).unwrap();
    let (mut agent, mut recorder) = (behavior.spawn(), Recorder::new());
    for (weight, ticks) in [(2, 300), (3, 1), (2, 5), (4, 7)] {
        behavior.reload(&Tree::parse(&text(weight)).unwrap()).unwrap();
        for _ in 0..ticks {
            agent.tick_with(Duration::from_millis(10), &mut (), Options::new().trace(&mut recorder));
        }
    }
    let client = Client::new(&[("pet.bt", &text(4))]);
    let session = &replay(&client, recorder.recording().unwrap().as_bytes()).unwrap()["session"];
    client.call("draft", json!({ "session": session, "path": "pet.bt", "text": text(4), "marks": {} }));
    let view = |tick: u64| client.call("view", json!({ "session": session, "tick": tick, "span": 50, "heat": true }));
    let statistics = &view(0)["statistics"];
    assert_eq!([&statistics["totals"]["ticks"], &statistics["nodes"]["4"]["visits"]], [313, 313]);
    assert_eq!(statistics["nodes"]["3"]["share"], json!([313.0, 313.0]));
    assert_eq!([0, 300, 305, 306].map(|tick| view(tick)["differs"] == true), [true, true, true, false]);
    assert_eq!([&view(299)["frame"]["scores"], &view(312)["frame"]["scores"]], [&json!({ "3": 0.2 }), &json!({})]);

    let drawn =
        |tick| client.call("outline-as-run", json!({ "session": session, "tick": tick, "folds": {} })).to_string();
    assert!(drawn(299).contains("weight=0.2") && drawn(300).contains("weight=0.3"));
}
