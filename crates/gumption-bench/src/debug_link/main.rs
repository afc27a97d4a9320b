//! Measures what the debug link costs a large game, and how soon it answers a page: `debug-link [AGENTS]`.

mod town;

use std::{
    env,
    error::Error,
    fs, process,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    thread,
    time::{Duration, Instant},
};

use cpu_time::ThreadTime;
use gumption::DebugLink;
use gumption_link::{
    Directory, Failure, Game,
    message::{Breakpoint, LEASE, NodeName, Search, Trigger},
};

use crate::town::{FRAME, Town};

const FRAMES: u32 = 300;
/// The page looks this often, and after so many looks it searches and asks for the statistics.
const LOOKS: (Duration, u32) = (Duration::from_millis(50), 5);
const SEARCHES: [&str; 3] = ["rest citizen", "is:dithering", "work $coins > 0"];

fn main() -> Result<(), Box<dyn Error>> {
    let agents = env::args().nth(1).map_or(Ok(100_000), |count| count.parse())?;
    let folder = env::temp_dir().join(format!("gumption-bench-{}", process::id()));
    println!(
        "{agents} agents. A frame is the mean time of the game's thread, and an answer the slowest by the clock.\n"
    );
    println!(
        "| Agents | Frame, no link | No page | A page | Of 1/60 s | A breakpoint for all | Words | Suspects | Keys | Statistics |"
    );
    println!("| --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: |");
    for (name, is_crowd) in [("in a crowd", true), ("lone", false)] {
        // Twins that take turns, so that both meet the same frames and the same machine.
        let [unlinked, linked] = [town::behavior()?, town::behavior()?];
        let mut towns = [&unlinked, &linked].map(|behavior| Town::new(behavior, agents, is_crowd));
        DebugLink::named_in(name, &folder)?.attach(&linked);
        let game = Directory::at(&folder)
            .games()
            .into_iter()
            .find(|game| game.name == name)
            .ok_or("the link is not listed")?;

        let closed = play(&mut towns, FRAMES);
        let (open, answers) = with_page(&game, || play(&mut towns, FRAMES))?;
        let node = NodeName { tree: "citizen".into(), index: 0 };
        game.set_breakpoints(
            1,
            0,
            vec![Breakpoint { node, trigger: Trigger::Start, any_agent: true, condition: "$coins < 0".into() }],
        )?;
        let (traced, _) = with_page(&game, || play(&mut towns, FRAMES / 30))?;

        let more = |[without, with]: [Duration; 2]| 100.0 * (with.div_duration_f64(without) - 1.0);
        let of_frame = 100.0 * open[1].saturating_sub(open[0]).div_duration_f64(FRAME);
        print!(
            "| {name} | {:.2?} | {:+.1}% | {:+.1}% | {of_frame:.1}% | {:.1?} |",
            closed[0],
            more(closed),
            more(open),
            traced[1]
        );
        answers.iter().for_each(|time| print!(" {time:.0?} |"));
        println!();
        thread::sleep(LEASE);
    }
    Ok(fs::remove_dir_all(folder)?)
}

/// The mean time of each town's frames, at no more than 60 a second.
fn play(towns: &mut [Town; 2], frames: u32) -> [Duration; 2] {
    let (mut times, warm_up) = ([Duration::ZERO; 2], frames / 5);
    for frame in 0..warm_up + frames {
        let start = Instant::now();
        for index in if frame % 2 == 0 { [0, 1] } else { [1, 0] } {
            let before = ThreadTime::now();
            towns[index].frame();
            times[index] += if frame < warm_up { Duration::ZERO } else { before.elapsed() };
        }
        thread::sleep(FRAME.saturating_sub(start.elapsed()));
    }
    times.map(|time| time / frames)
}

/// Also returns the longest wait for each of the searches, and for the statistics.
fn with_page<V>(game: &Game, play: impl FnOnce() -> V) -> Result<(V, [Duration; 4]), Failure> {
    let is_over = AtomicBool::new(false);
    thread::scope(|scope| {
        let page = scope.spawn(|| browse(game, &is_over));
        let played = play();
        is_over.store(true, Relaxed);
        Ok((played, page.join().expect("the page does not panic")?))
    })
}

fn browse(game: &Game, is_over: &AtomicBool) -> Result<[Duration; 4], Failure> {
    let (mut longest, mut cursors) = ([Duration::ZERO; 4], Vec::new());
    for round in (0..).take_while(|_| !is_over.load(Relaxed)) {
        for _ in 0..LOOKS.1 {
            cursors = game.look_since(cursors)?.watched.map(|watched| watched.cursor).into_iter().collect();
            thread::sleep(LOOKS.0);
        }
        let (start, which) = (Instant::now(), round % SEARCHES.len());
        let found = game.find(Search {
            words: SEARCHES[which].into(),
            most_listed: 100,
            most_mapped: 2000,
            ..Search::default()
        })?;
        let searched = Instant::now();
        game.statistics(1)?;
        longest[which] = longest[which].max(searched - start);
        longest[3] = longest[3].max(searched.elapsed());
        if let Some(first) = found.listed.first().filter(|_| cursors.is_empty()) {
            game.watch(Some(first.id))?;
        }
    }
    Ok(longest)
}
