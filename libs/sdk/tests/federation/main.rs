//! The broker's rules, seen through the SDK and its local runner.

mod harness;
mod outside;
mod random;
mod routing;
mod time;
