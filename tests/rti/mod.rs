//! The broker as a process, with federates that have nothing to do with warfare.

mod control;
mod federations;
mod nonsense;
mod ticker;
mod tools;
