//! Reads files into a [`Tree`], telling the formats apart by content, and writes them.

#[cfg(feature = "json")]
mod behavior3;
#[cfg(feature = "text")]
mod bt;
pub(crate) mod encoding;
mod errors;
#[cfg(feature = "std")]
mod files;
mod foreign;
#[cfg(feature = "json")]
pub(crate) mod json;
mod load;
#[cfg(feature = "xml")]
mod neighbours;
mod postfix;
mod read;
mod syntax;
#[cfg(feature = "text")]
pub(crate) mod text;
#[cfg(any(feature = "json", feature = "xml"))]
mod unconverted;
#[cfg(feature = "std")]
pub(crate) mod uses;
#[cfg(feature = "std")]
mod watch;
mod write;
#[cfg(feature = "xml")]
pub(crate) mod xml;

#[cfg(feature = "save")]
pub(crate) use self::postfix::bytecode::is_same_tree;
#[cfg(feature = "xml")]
pub(crate) use self::syntax::Syntax;
#[cfg(feature = "std")]
pub use self::watch::TreeFile;
pub use self::write::Format;
