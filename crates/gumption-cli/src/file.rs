//! Writes files so that a crash leaves the old contents or the new.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::Path,
    process,
};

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
    replace(path, bytes).map_err(|cause| Error::unwritable(path, cause))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = path.metadata().ok();
    // A device or a pipe cannot be renamed over.
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fs::write(path, bytes);
    }
    let target = if old.is_some() { &path.canonicalize()? } else { path };
    let draft = target.with_file_name(format!(".gumption-draft-{}", process::id()));
    let mut file = File::create_new(&draft)?;
    old.map_or(Ok(()), |old| file.set_permissions(old.permissions()))
        .and_then(|()| file.write_all(bytes))
        .and_then(|()| file.sync_all())
        .and_then(|()| fs::rename(&draft, target))
        .inspect_err(|_| _ = fs::remove_file(&draft))
}
