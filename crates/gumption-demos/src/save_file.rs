//! A game in a file.

use std::path::Path;

use gumption::{Carryover, Save, Tree};
use serde::{Deserialize, Serialize};

use crate::{Error, Game};

/// Of the games' own data. Agents and job boards are in the engine's format, which has its own.
const VERSION: u32 = 1;

/// This much is the same in every version, so that a file can be refused before its state is misread.
#[derive(Serialize, Deserialize)]
struct SaveFile {
    game: String,
    version: u32,
    state: Save,
}

/// Writes a game by rename, so that a crash leaves the old file whole.
pub fn save<G: Game>(game: &G, path: &Path) -> Result<(), Error> {
    let file = Save::from_data(&SaveFile { game: G::NAME.into(), version: VERSION, state: game.save()? })?;
    file.write(path).map_err(|cause| Error::Game(format!("cannot write {}: {cause}", path.display())))
}

/// Reads what [`save`] wrote. The game goes on with `tree`, and the report says what that did to its agents.
pub fn load<G: Game>(path: &Path, tree: &Tree) -> Result<(G, Carryover), Error> {
    let refuse = |why: String| Error::Game(format!("{}: {why}", path.display()));
    let SaveFile { game, version, state } =
        Save::read(path)?.data().map_err(|_| refuse("this is a gumption save, but not of a demo".into()))?;
    if game != G::NAME {
        return Err(refuse(format!("this is a save of `{game}`, not of `{}`", G::NAME)));
    }
    if version > VERSION {
        return Err(refuse(format!(
            "the save is from version {version} of the game, and this gumption reads up to version {VERSION}"
        )));
    }
    G::from_save(&state, tree)
}
