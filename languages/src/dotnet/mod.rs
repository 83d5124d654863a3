//! What C# and F# share: MSBuild's project files, the test frameworks of .NET, and how it
//! names generic types.

pub mod msbuild;
mod project;
pub mod testing;

use rkg_graph::Name;

pub use project::{Project, Settings, Using, usings_in};

/// The name that something with this many type parameters is bound under, as in ``List`1``.
pub fn with_arity(name: Name, arity: usize) -> Name {
    match arity {
        0 => name,
        _ => Name::from(&format!("{name}`{arity}")),
    }
}
