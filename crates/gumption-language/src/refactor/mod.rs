//! Changes across files that keep the behaviour.
