//! Everything that is known about a file from its bytes and its language alone.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Decl, Expr, Handover, Manifest, Packaging, Scope, Site, SymbolFacts};

/// The facts of one file. They hold no path, so files with the same bytes have the same facts.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileFacts {
    /// The file's own module first, and each symbol after its parent. Empty for a manifest.
    pub symbols: Vec<SymbolFacts>,
    pub decls: Vec<Decl>,
    pub scopes: Vec<Scope>,
    pub exprs: Vec<Expr>,
    pub sites: Vec<Site>,
    pub handovers: Vec<Handover>,
    pub manifest: Option<Manifest>,
    /// Present for a manifest of a package manager, even one that is code too.
    pub packaging: Option<Box<Packaging>>,
    /// Whether the file says that a program wrote it.
    pub generated: bool,
    /// Why these facts are partial, if they are.
    pub problem: Option<Problem>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Problem {
    /// The first line that does not parse. The rest of the file is still read.
    Syntax { line: u32 },
    /// The file went past a limit, or is a manifest that does not parse, and nothing was read.
    Skipped { reason: String },
    /// Resolving it panicked. It has its symbols, and at best the edges that no rule makes.
    Unresolved,
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Problem::Syntax { line } => write!(formatter, "syntax error at line {line}"),
            Problem::Skipped { reason } => formatter.write_str(reason),
            Problem::Unresolved => formatter.write_str("resolving it ran into a bug in rkg"),
        }
    }
}
