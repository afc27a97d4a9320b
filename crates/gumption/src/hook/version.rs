use alloc::{boxed::Box, string::String, sync::Arc};

use gumption_script::diagnostic::Error;

use crate::{program::Program, staged::Staged, task::Manifest, tree::Tree};

/// A version of a behavior, whatever its tasks.
pub(crate) trait AnyVersion: Send + Sync {
    fn program(&self) -> &Program;
    /// As the game gave it.
    fn tree(&self) -> &Tree;
    fn manifest(&self) -> Manifest;
    fn newest(self: Arc<Self>) -> Arc<dyn AnyVersion>;
    fn stage(self: Arc<Self>, tree: &Tree) -> Result<Box<dyn Staged>, Error>;
    /// Why the last try to follow it with another tree has failed.
    fn refusal(&self) -> &spin::mutex::SpinMutex<Option<String>>;
}
