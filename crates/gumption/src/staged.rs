use alloc::boxed::Box;
use core::any::Any;

use gumption_script::diagnostic::Error;

/// A behavior's next version, whatever its tasks, which has been built and is not live yet.
pub(crate) trait Staged: Any {
    fn commit(self: Box<Self>) -> Result<(), Error>;
}
