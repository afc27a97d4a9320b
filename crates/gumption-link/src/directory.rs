//! How an editor finds games: each keeps a file, with its port and its token, that only its user can read.

use std::{
    env,
    fs::{self, File, TryLockError},
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use crate::{
    Game,
    message::{decode, encode},
};

const MOST_FILE_BYTES: u64 = 64 << 10;

/// A folder in which games list themselves.
#[derive(Clone, Debug)]
pub struct Directory(PathBuf);

/// A game's place in a [`Directory`], until it is dropped.
pub struct Listing {
    game: Game,
    path: PathBuf,
    /// The system lets go of it when the game dies, so that no editor calls a port that is now another program's.
    _lock: File,
}

impl Directory {
    /// The one that `GUMPTION_LINKS` names, or else the user's own.
    pub fn usual() -> io::Result<Self> {
        let own = || Some(env::home_dir()?.join(".cache").join("gumption").join("links"));
        let path = env::var_os("GUMPTION_LINKS").filter(|path| !path.is_empty()).map(PathBuf::from).or_else(own);
        path.map(Self).ok_or_else(|| io::Error::other("there is no home folder: set GUMPTION_LINKS to a folder"))
    }

    /// This folder.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self(path.into())
    }

    pub(crate) fn path(&self) -> &Path {
        &self.0
    }

    /// Lists a game.
    pub fn add(&self, game: Game) -> io::Result<Listing> {
        let path = self.0.join(format!("{}-{}.link", game.process, game.port));
        let write = || {
            fs::create_dir_all(&self.0)?;
            // A game that is killed leaves its files behind.
            self.games();
            let lock = create_private(&path.with_extension("lock"))?;
            lock.lock()?;
            create_private(&path)?.write_all(&encode(&game))?;
            Ok(lock)
        };
        let explain =
            |cause: io::Error| io::Error::new(cause.kind(), format!("cannot write {}: {cause}", path.display()));
        Ok(Listing { _lock: write().map_err(explain)?, game, path })
    }

    /// The games that are running, the newest first. It clears away the files of those that have died.
    pub fn games(&self) -> Vec<Game> {
        let paths = fs::read_dir(&self.0).into_iter().flatten().flatten().map(|entry| entry.path());
        let listed = paths.filter(|path| path.extension().is_some_and(|ending| ending == "link") && path.is_file());
        let mut games: Vec<_> =
            listed.filter_map(|path| Some((path.metadata().ok()?.modified().ok()?, read(&path)?))).collect();
        games.sort_by_key(|&(started, _)| std::cmp::Reverse(started));
        games.into_iter().map(|(_, game)| game).collect()
    }
}

fn read(path: &Path) -> Option<Game> {
    let mut bytes = Vec::new();
    File::open(path).ok()?.take(MOST_FILE_BYTES).read_to_end(&mut bytes).ok()?;
    let game = decode(&bytes).ok()?;
    match File::open(path.with_extension("lock")).ok()?.try_lock_shared() {
        Err(TryLockError::WouldBlock) => return Some(game),
        Err(TryLockError::Error(_)) => {}
        Ok(()) => remove(path),
    }
    None
}

fn remove(path: &Path) {
    _ = fs::remove_file(path);
    _ = fs::remove_file(path.with_extension("lock"));
}

pub(crate) fn create_private(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    // One that is there may have other rights, or be a link.
    _ = fs::remove_file(path);
    options.write(true).create_new(true).open(path)
}

impl Drop for Listing {
    fn drop(&mut self) {
        remove(&self.path);
        // Its server looks whether to go on only after a connection.
        _ = self.game.connect();
    }
}
