//! The one way in which files are written.

use alloc::format;
use std::{
    fs::{self, File},
    hash::{BuildHasher, RandomState},
    io::{self, Write},
    path::Path,
};

/// Writes a file beside `path` and renames it, so that a crash leaves the old contents or the new.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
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
    // A random name, since asking for the process's id panics in WebAssembly.
    let draft = target.with_file_name(format!(".gumption-draft-{:016x}", RandomState::new().hash_one(())));
    let mut file = File::create_new(&draft)?;
    old.map_or(Ok(()), |old| file.set_permissions(old.permissions()))
        .and_then(|()| file.write_all(bytes))
        .and_then(|()| file.sync_all())
        .and_then(|()| fs::rename(&draft, &target))
        .inspect_err(|_| _ = fs::remove_file(&draft))
}
