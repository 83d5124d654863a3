//! What C# and F# share: MSBuild's project files, and the test frameworks of .NET.

pub mod msbuild;
mod project;
pub mod testing;

pub use project::{Project, Settings, Using, usings_in};
