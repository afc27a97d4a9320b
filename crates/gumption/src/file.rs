//! The one way in which files are written.

use alloc::format;
use core::sync::atomic::{AtomicU32, Ordering};
use std::{
    fs::{self, File},
    io::{self, Write},
    path::Path,
};

/// Writes a file beside `path` and renames it, so that a crash leaves the old contents or the new.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    static DRAFTS: AtomicU32 = AtomicU32::new(0);

    let target = path.canonicalize().unwrap_or_else(|_| path.into());
    let old = target.metadata().ok();
    match &old {
        // A device or a pipe cannot be renamed over.
        Some(old) if !old.is_file() => return fs::write(path, bytes),
        // Renaming would get round it, and version control uses it as a lock.
        Some(old) if old.permissions().readonly() => {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
        }
        _ => {}
    }
    let name = format!(".gumption-draft-{}-{}", std::process::id(), DRAFTS.fetch_add(1, Ordering::Relaxed));
    let draft = target.with_file_name(name);
    // One that a crash has left may be in the way.
    _ = fs::remove_file(&draft);
    let mut file = File::create_new(&draft)?;
    old.map_or(Ok(()), |old| file.set_permissions(old.permissions()))
        .and_then(|()| file.write_all(bytes))
        .and_then(|()| file.sync_all())
        .and_then(|()| fs::rename(&draft, &target))
        .inspect_err(|_| _ = fs::remove_file(&draft))
}
