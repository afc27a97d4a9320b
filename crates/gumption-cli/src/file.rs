//! Writes files so that a crash leaves the old contents or the new.

use std::path::Path;

use gumption::__private::replace_file;

use crate::error::{Error, Result};

/// [`write`] for what was made from `source`, which it must not replace.
pub(crate) fn write_result(path: &Path, source: &Path, bytes: &[u8]) -> Result<()> {
    keep_apart(path, source, "tree")?;
    write(path, bytes)
}

/// Fails if the two are one file. `what` is what the error calls the source.
pub(crate) fn keep_apart(result: &Path, source: &Path, what: &str) -> Result<()> {
    if matches!((result.canonicalize(), source.canonicalize()), (Ok(a), Ok(b)) if a == b) {
        return Err(Error::new(format!("the result would overwrite the {what}, {}", result.display())));
    }
    Ok(())
}

pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    replace_file(path, bytes).map_err(|cause| Error::unwritable(path, cause))
}
