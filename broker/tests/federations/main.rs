//! The broker's core, driven frame by frame: in random federations, and in a few handmade ones.
//!
//! A random federation follows from its seed alone, and a failure prints that seed.

mod departures;
mod dice;
mod managed;
mod mixed;
mod model;
mod network;
mod nonsense;
mod queues;
mod table;
mod tally;
