use std::fmt;

/// Why a game cannot be made, saved or loaded, or cannot take a tree.
#[derive(Debug)]
pub enum Error {
    /// The engine found fault with a tree or a save.
    Engine(gumption::Error),
    /// The game did.
    Game(String),
}

impl From<gumption::Error> for Error {
    fn from(error: gumption::Error) -> Self {
        Self::Engine(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Engine(error) => error.fmt(f),
            Self::Game(why) => f.write_str(why),
        }
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match self {
            Self::Engine(error) => Some(error),
            Self::Game(_) => None,
        }
    }
}
