//! Running a game in real time with no screen, for a debugger to watch.

use std::{
    io::{self, Write},
    thread,
    time::{Duration, Instant},
};

use gumption::{DebugLink, TreeFile};

use crate::{
    Observer, View,
    game::{narrate_step, summarize},
};

const FRAME: Duration = Duration::from_millis(33);

/// As [`narrate`](crate::narrate), but at the game's own pace, taking up edits and pausing when the debugger does.
pub fn narrate_live<G: View>(
    game: &mut G,
    length: Duration,
    (link, tree_file): (&DebugLink, &mut TreeFile),
    observer: &Observer,
    output: &mut impl Write,
) -> io::Result<()> {
    let mut due = game.clock();
    while game.clock() < length {
        let start = Instant::now();
        if let Some(Err(error)) = tree_file.changed().map(|tree| game.reload(&tree, observer)) {
            writeln!(output, "the old tree goes on:\n{error}")?;
        }
        due += G::PACE.mul_f64(FRAME.as_secs_f64());
        while game.clock() < due.min(length) && !link.is_paused() && start.elapsed() < FRAME {
            narrate_step(game, observer, output)?;
        }
        game.show(link);
        // Time that a pause or a slow frame has lost is not made up.
        due = due.min(game.clock());
        output.flush()?;
        thread::sleep(FRAME.saturating_sub(start.elapsed()));
    }
    summarize(game, output)
}
