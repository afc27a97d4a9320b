//! Shows the page the game's job boards, and lets the game have its say in a reload.

use core::{
    fmt::{Debug, Display},
    sync::atomic::Ordering::Relaxed,
};
use std::path::Path;

use super::{jobs::Attention, open::DebugLink};
use crate::{
    jobs::{JobBoard, ability::Job},
    task::Tasks,
    tree::Tree,
};

impl DebugLink {
    /// Shows the page a job board under this name, with its requests and reservations, and attaches its abilities.
    ///
    /// Call it at the end of each frame, also while the game is paused. With no page open it copies no request. With
    /// one it takes about a hundredth of the game's time, whatever the size of the board.
    pub fn show_jobs<T: Tasks + 'static, R: Ord + Clone + Debug + 'static>(&self, name: &str, jobs: &JobBoard<T, R>) {
        let attention = match self.0.page.is_looking.load(Relaxed) {
            false => Attention::None,
            true if self.0.watch.is_pausing() => Attention::Pausing,
            true => Attention::Looking,
        };
        if self.0.boards.show(name, jobs, attention, &self.0.page.names) {
            jobs.jobs.iter().flat_map(Job::abilities).for_each(|(_, ability)| self.attach(ability));
        }
    }

    /// Adds a rule of the game's own for the files that the editor saves. If `check` refuses one, no behavior takes it,
    /// and the page shows why. It is called on the link's thread, once all the file's behaviors have been built.
    pub fn check_reloads<E: Display>(&self, check: impl Fn(&Path, &Tree) -> Result<(), E> + Send + Sync + 'static) {
        self.0.checks.add(check);
    }
}
