//! Tests a game's trees from `cargo test`, with scripted tasks in place of the game.
//!
//! A scenario is a JSON file that names a tree, scripts its tasks' answers and says what each tick must do. Gumption's
//! manual describes the fields. [`test()`] runs them as `gumption test` does, and fails with the same report.
//!
//! ```
//! # let folder = tempfile::tempdir()?;
//! # std::env::set_current_dir(&folder)?;
//! # std::fs::create_dir_all("tests/ai")?;
//! std::fs::write("tests/ai/guard.json", r#"{
//!   "tree": ["tree guard pace=2", "  chase speed=($pace * 2)"],
//!   "script": { "chase": "R" },
//!   "expect": [{ "active": ["chase"], "settings": { "chase": { "speed": 4 } } }]
//! }"#)?;
//!
//! gumption_scenario::test("tests/ai");
//! # Ok::<(), std::io::Error>(())
//! ```

// The hidden modules are for gumption's program and its editor, and change without notice.
#[doc(hidden)]
pub mod datum;
#[doc(hidden)]
pub mod error;
#[doc(hidden)]
pub mod load;
#[doc(hidden)]
pub mod record;
#[doc(hidden)]
pub mod scenario;
#[doc(hidden)]
pub mod schema;
#[doc(hidden)]
pub mod source;
#[doc(hidden)]
pub mod style;
#[doc(hidden)]
pub mod suite;
#[doc(hidden)]
pub mod time;
#[doc(hidden)]
pub mod watch;

use std::{io::Write, num::NonZeroU32, path::Path};

use anstream::StripStream;

/// Runs a scenario file, or all those under a folder. In `cargo test` a relative path starts at the package's folder.
///
/// # Panics
/// If a scenario fails or cannot be read, with the first difference in each such one; or if there is no scenario.
#[track_caller]
pub fn test(path: impl AsRef<Path>) {
    assert_passes(path.as_ref(), None);
}

/// [`test()`], with every tick cut into calls of this many steps, which must change nothing.
///
/// # Panics
/// As [`test()`] does, and if `steps` is zero.
#[track_caller]
pub fn test_with_budget(path: impl AsRef<Path>, steps: u32) {
    assert_passes(path.as_ref(), Some(NonZeroU32::new(steps).expect("the budget must be at least 1 step").get()));
}

#[track_caller]
fn assert_passes(path: &Path, budget: Option<u32>) {
    let mut report = StripStream::new(Vec::new());
    let summary = suite::run(&[path.into()], budget, &mut report).expect("memory can be written");
    if let Some(mistake) = summary.mistake() {
        _ = writeln!(report, "{mistake}");
    }
    _ = write!(report, "{summary}");
    let report = String::from_utf8_lossy(&report.into_inner()).into_owned();
    assert!(summary.is_success(), "in {}:\n\n{report}", path.display());
    println!("{report}");
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/scenarios.md")]
struct Manual;
