//! Debugging changes nothing that a game could notice.

use gumption::Tree;
use gumption_link::message::{Run, Trigger};

use crate::support::*;

const BUSY: &str = "tree main
  key $mood int initial=0
  utility margin=0.1
    option hunt
      consider alarm
      parallel
        chase
        sequence
          set $mood += 1
          send noise
          wait 1s..3s
    option rest weight=0.5
      selector
        sequence
          check $unset > 0
          step!
        cooldown 4s
          timeout 3s
            doze
        sequence
          receive noise
          wait 2s..6s
        wait 3s
";

#[test]
fn with_everything_on_each_frame_has_the_hashes_of_a_game_with_no_link() {
    in_each_game(BUSY, |rig, mut seen, count| {
        let mut plain = build(rig.behavior.tree());
        let mut unseen = Guards::new(&plain, count, matches!(seen, Guards::Crowd(_)));
        for frame in 0..18 {
            let agent = rig.find("$mood >= 0").listed.get(frame % 5).map(|agent| agent.id);
            agent.inspect(|&id| rig.game.watch(Some(id)).and(rig.game.snapshot(id)).map(drop).unwrap());
            rig.game.statistics(1).unwrap();
            let whom = [None, Some(Whom::Selected), Some(Whom::Anybody)][frame / 2 % 3];
            rig.break_at(whom.map(|whom| (4, Trigger::Start, whom, "$mood % 2 == 0")).as_slice());
            rig.game.run([Run::Free, Run::Step, Run::Free, Run::Pause, Run::Free][frame % 5]).unwrap();
            if frame == 9 {
                let edited = Tree::parse(&BUSY.replace("wait 3s", "wait 2s")).unwrap();
                [&mut plain, &mut rig.behavior.clone()]
                    .into_iter()
                    .for_each(|behavior| behavior.reload(&edited).unwrap());
            }
            for guards in [&mut seen, &mut unseen] {
                if let Guards::Crowd(crowd) = guards {
                    crowd.set_sleeping(true);
                    crowd.set_budget((frame > 11).then_some(count as u64 * 3));
                    let (handle, ..) = crowd.iter().nth(frame).unwrap();
                    crowd.set_time_scale(handle, (frame % 3) as f64 / 2.0).unwrap();
                }
                guards.see(|index| (frame + index) % 7 < 3);
            }
            assert!(seen.state() == unseen.state(), "frame {frame}");
            let state = rig.look();
            for watched in state.watched.iter().chain(&state.others) {
                let recording = gumption::record::Recording::from_bytes(&watched.recording).unwrap();
                let end = recording.ticks().next_back();
                end.inspect(|&last| recording.replay().unwrap().explain(last).map(drop).unwrap());
            }
        }
    });
}
