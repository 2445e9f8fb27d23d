//! The `sandtable` program, used as a user would. Tests that need the corpus, `xmllint`, Python
//! or Docker are ignored unless asked for.

mod aggregate;
mod analyst;
mod bad_input;
mod batch;
mod built_in;
mod check;
mod command;
mod conformance;
mod containers;
mod convert;
mod corpus;
mod documents;
#[cfg(target_os = "linux")]
mod faults;
mod formats;
mod ground;
mod harness;
mod hosting;
mod live;
mod outside_input;
mod outside_tools;
mod plan;
mod python;
mod release;
mod repeatability;
mod rti;
mod terrain;
mod tutorial;
mod viewer;
