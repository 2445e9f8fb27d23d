//! The broker's rules, seen through the SDK and its local runner.

mod harness;
mod membership;
mod objects;
mod outside;
mod points;
mod receive_order;
mod requests;
mod routing;
mod time;
mod timing;
