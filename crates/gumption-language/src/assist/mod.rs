//! Help while typing.
