//! A recording's file: its bound, and what becomes of one that is cut, damaged or foreign.

use gumption::{
    Options,
    record::{Recorder, Recording},
};

use crate::{
    replays::record,
    world::{Run, ms},
};

const GUARD: &str = "selector\n  sequence reactive\n   can_see?\n   chase\n  patrol";
const SCRIPTS: &str = "can_see=FFS chase=R patrol=R";

fn refusal(bytes: &[u8]) -> String {
    Recording::from_bytes(bytes).unwrap_err().diagnostics()[0].message().into()
}

#[test]
fn a_recording_cut_at_any_byte_opens_up_to_its_last_whole_tick() {
    let whole = record(GUARD, SCRIPTS, 6);
    let bytes = whole.as_bytes();
    // A shorter run's file is the start of this one, up to its end mark.
    let shared = |ticks| record(GUARD, SCRIPTS, ticks).as_bytes().iter().zip(bytes).take_while(|(a, b)| a == b).count();
    let end_mark = Recorder::new().recording().unwrap().as_bytes().len() - 6;
    let ends: Vec<_> = (1..6).map(shared).chain([bytes.len() - end_mark]).collect();
    for length in 0..bytes.len() {
        let cut = Recording::from_bytes(&bytes[..length]).unwrap();
        let ticks = ends.iter().filter(|&&end| end <= length).count();
        assert_eq!((cut.ticks(), cut.is_cut_short()), (0..ticks as u64, true), "{length} bytes");
        match cut.replay() {
            Ok(mut replay) => assert_eq!(std::iter::from_fn(|| replay.step(()).unwrap()).count(), ticks),
            Err(error) => assert!(ticks == 0 && error.to_string().contains("no whole tick")),
        }
    }
    assert!(!whole.is_cut_short());
}

#[test]
fn a_damaged_foreign_or_newer_recording_is_refused_by_name() {
    let bytes = record(GUARD, SCRIPTS, 3).as_bytes().to_vec();
    for (index, bit) in (0..bytes.len()).flat_map(|index| [(index, 1), (index, 0x80)]) {
        let mut damaged = bytes.clone();
        damaged[index] ^= bit;
        let expected = match index {
            0..4 => "not a gumption recording",
            4 | 5 => "this gumption reads up to version 2",
            _ => "the recording is damaged",
        };
        assert!(refusal(&damaged).contains(expected), "byte {index}: {}", refusal(&damaged));
    }
    assert!(refusal(&[&bytes[..], b"!"].concat()).contains("something follows its end"));
    assert_eq!(refusal(Run::new(GUARD, "").agent.save().unwrap().as_bytes()), "this is not a gumption recording");
}

#[test]
fn a_replay_that_parts_from_its_recording_says_so() {
    // Whole entries of a run of another tree, after this one's keyframe.
    let [own, other] =
        [GUARD, "sequence\n  sequence reactive\n   can_see?\n   chase\n  patrol"].map(|root| record(root, SCRIPTS, 1));
    let keyframe_end = |bytes: &[u8]| 6 + 16 + u32::from_le_bytes(*bytes[6..].first_chunk().unwrap()) as usize;
    let [own, other] = [own.as_bytes(), other.as_bytes()];
    let spliced = Recording::from_bytes(&[&own[..keyframe_end(own)], &other[keyframe_end(other)..]].concat()).unwrap();
    let error = spliced.replay().unwrap().step(()).unwrap_err();
    assert!(error.to_string().contains("the replay differs from the recording in tick 0"));
}

#[test]
fn a_recorder_stays_within_its_bound() {
    let (mut run, mut recorder) = (Run::new(GUARD, SCRIPTS), Recorder::within(20_000));
    for tick in 1..=3000 {
        run.agent.tick_with(ms(16), &mut run.world, Options::new().trace(&mut recorder));
        if tick % 500 == 0 {
            let recording = recorder.recording().unwrap();
            assert!((15_000..20_100).contains(&recording.as_bytes().len()), "{recording:?}");
            assert_eq!(recording.ticks().end, tick);
        }
    }
}

#[test]
fn a_file_is_replaced_by_rename() {
    let folder = tempfile::tempdir().unwrap();
    let [path, link] = ["guard.btr", "old.btr"].map(|name| folder.path().join(name));
    record(GUARD, SCRIPTS, 2).write(&path).unwrap();
    // Writing in place would show through the link.
    std::fs::hard_link(&path, &link).unwrap();
    record(GUARD, SCRIPTS, 5).write(&path).unwrap();
    assert_eq!([link, path].map(|path| Recording::read(path).unwrap().ticks().end), [2, 5]);
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}
