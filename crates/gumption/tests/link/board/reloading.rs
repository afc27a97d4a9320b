use std::fs;

use gumption::{EntityId, Tree};
use gumption_link::message::{BehaviorInfo, Cursor};

use super::mine::*;

fn behaviors(mine: &Mine) -> Vec<BehaviorInfo> {
    mine.game.look(Cursor::default()).unwrap().behaviors
}

fn versions(mine: &Mine) -> Vec<u64> {
    behaviors(mine).iter().map(|behavior| behavior.version).collect()
}

/// Saves an edit together with one of the miner, and asks for that behavior alone to take it.
fn save(mine: &Mine, from: &str, to: &str) -> Result<(), String> {
    fs::write(&mine.file, TREES.replace("wait 2s", "wait 9s").replace(from, to)).unwrap();
    mine.game.reload(behaviors(mine)[0].id, &mine.file).map_err(|failure| failure.to_string())
}

#[test]
fn a_file_goes_live_in_the_worker_and_all_its_abilities_or_in_none() {
    for is_posted in [false, true] {
        let mut mine = Mine::new();
        if is_posted {
            mine.post("dig", EntityId(3));
            mine.play();
        }
        for (from, to, error) in [
            ("enter!", "entre!", "entre"),
            ("dig face", "dig face depth", "it needs `depth`"),
            ("blast face", "blast", "has the key `face`"),
            ("tree blast", "tree boom", "there is no tree `blast`"),
            ("work", "wrok", "wrok"),
        ] {
            let refusal = save(&mine, from, to).unwrap_err();
            assert!(refusal.contains(error), "{refusal}");
            assert_eq!(versions(&mine), [0, 0, 0]);
            let refusals: Vec<_> = behaviors(&mine).into_iter().filter_map(|behavior| behavior.refusal).collect();
            assert!(!refusals.is_empty() && refusals.iter().all(|refusal| refusal.contains(error)), "{refusals:?}");
        }
        save(&mine, "wait 1h", "wait 3s").unwrap();
        assert_eq!(versions(&mine), [1, 1, 1]);
        assert!(behaviors(&mine).iter().all(|behavior| behavior.refusal.is_none()));
        let text = |behavior: &gumption::Behavior<_>| behavior.spawn().behavior().tree().to_string();
        assert!(text(&mine.miner).contains("wait 9s") && text(&mine.dig).contains("wait 3s"));
    }
}

#[test]
fn the_games_own_rule_can_refuse_a_file() {
    let mine = Mine::new();
    mine.link.check_reloads(|path, tree| match tree.to_string().contains("wait 5h") {
        true => Err(format!("{} digs too long", path.file_name().unwrap().display())),
        false => Ok(()),
    });
    assert_eq!(save(&mine, "wait 1h", "wait 5h").unwrap_err(), "mine.bt digs too long");
    assert_eq!(versions(&mine), [0, 0, 0]);
    save(&mine, "wait 1h", "wait 2h").unwrap();
}

#[test]
fn a_refusal_of_the_games_own_reload_is_shown_until_it_takes_another() {
    let mut mine = Mine::new();
    mine.miner.reload(&Tree::parse("tree miner\n  wrok").unwrap()).unwrap_err();
    assert!(behaviors(&mine)[0].refusal.as_ref().unwrap().contains("wrok"));
    mine.miner.reload(&Tree::parse("tree miner\n  work").unwrap()).unwrap();
    assert_eq!(behaviors(&mine)[0].refusal, None);
}
