//! Measures what the debugger costs a job board of 100,000 requests, and how soon it answers. Build it with `--release`.

use std::{
    error::Error,
    thread,
    time::{Duration, Instant},
};

use gumption::{
    Behavior, DebugLink, EntityId, Plain, Tree,
    jobs::{JobBoard, Request},
};
use gumption_link::{Directory, board::JobSearch};

const FRAME: Duration = Duration::from_millis(16);
const FRAMES: u32 = 180;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let (link, mut jobs) = (DebugLink::named_in("board", folder.path())?, JobBoard::<Plain<()>>::new());
    jobs.add_job("miner", [("dig", &Behavior::new(&Tree::parse("tree dig face\n  running")?)?)])?;
    for face in (0..100_000).map(EntityId) {
        link.name(face, format_args!("Face {}", face.0));
        jobs.post(Request::new("dig").with("face", face))?;
    }
    link.show_jobs("board", &jobs);

    let page = Directory::at(folder.path()).games().remove(0);
    for has_page in [false, true] {
        let (mut total, mut worst) = (Duration::ZERO, Duration::ZERO);
        for frame in 0..FRAMES {
            if has_page && frame % 20 == 0 {
                page.jobs(JobSearch::default())?;
            }
            let start = Instant::now();
            link.show_jobs("board", &jobs);
            (total, worst) = (total + start.elapsed(), worst.max(start.elapsed()));
            thread::sleep(FRAME);
        }
        println!("{} page: {:?} a frame, at worst {worst:?}", if has_page { "a" } else { "no" }, total / FRAMES);
    }
    for words in ["", "face 99999"] {
        let start = Instant::now();
        let board = page.jobs(JobSearch { words: words.into(), most: 60, ..JobSearch::default() })?;
        println!("{words:?} finds {} in {:?}", board.ok_or("there is no board")?.requests.count, start.elapsed());
    }
    Ok(())
}
