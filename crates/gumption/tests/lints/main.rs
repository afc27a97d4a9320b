//! Each lint on a tree that has its fault, and on one that nearly does.

#![cfg(all(feature = "std", feature = "text", feature = "json"))]

mod allowing;
mod flow;
mod keys;
mod manual;
mod planning;
mod reactivity;
mod squads;
mod states;
mod steps;
mod support;
mod tasks;
mod utility;
mod values;
mod writes;
