//! Edits of lines and of a tree's structure.
