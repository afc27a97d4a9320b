//! Writes and reads recordings.

use std::path::Path;

use gumption::record::{Recorder, Recording};
pub(crate) use gumption_scenario::watch::Watch;

use crate::{
    error::{Error, Result},
    show::terminal::{self, ALERT, Printable, paint},
};

/// Writes what a recorder has kept, and says what that is.
pub(crate) fn write(recorder: &Recorder, path: &Path) -> Result<()> {
    let recording = recorder.recording()?;
    recording.write(path).map_err(|cause| Error::unwritable(path, cause))?;
    let dropped = if recording.ticks().start > 0 { "; the older ones did not fit" } else { "" };
    terminal::tell(format_args!(
        "Recorded {} in {}{dropped}.",
        span(recording.ticks()),
        Printable(&path.to_string_lossy())
    ));
    Ok(())
}

pub(crate) fn read(path: &Path) -> Result<Recording> {
    let recording = Recording::read(path)?;
    if recording.is_cut_short() {
        let (warning, name) = (paint(ALERT.bold(), "warning"), path.to_string_lossy());
        terminal::tell(format_args!(
            "{warning}: {} is cut short, and holds {}",
            Printable(&name),
            span(recording.ticks())
        ));
    }
    Ok(recording)
}

/// `ticks 0 to 59`
pub(crate) fn span(ticks: std::ops::Range<u64>) -> String {
    match ticks.end - ticks.start {
        0 => "no tick".into(),
        1 => format!("tick {}", ticks.start),
        _ => format!("ticks {} to {}", ticks.start, ticks.end - 1),
    }
}
