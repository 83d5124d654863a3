//! Tests of the built binary.

mod bench;
mod callbacks;
mod cli;
mod coverage;
mod cpp;
mod csharp;
mod docs;
mod ecosystem;
mod explore;
#[cfg(unix)]
mod faults;
mod freshness;
mod fsharp;
mod go;
mod history;
mod hook;
#[cfg(unix)]
mod install;
mod java;
mod journal;
mod kotlin;
mod limits;
mod mcp;
mod mojo;
mod notebooks;
mod packs;
mod places;
mod queries;
mod review;
#[cfg(target_os = "linux")]
mod serving;
pub mod support;
mod swift;
mod testing;
#[cfg(unix)]
mod tui;
