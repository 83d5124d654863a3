//! Scopes: which names mean what, and who may see each.

use serde::{Deserialize, Serialize};

use crate::{DeclId, ExprId, Name, Space, index_type};

/// A table of names. A lookup tries its bindings, then its globs, then its parent.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scope {
    pub parent: Option<ScopeId>,
    /// The declaration whose members these are. The file's top scope and blocks have none.
    pub owner: Option<DeclId>,
    /// Sorted by name. Bindings of one name keep their order in the source, and all of them count.
    pub bindings: Vec<Binding>,
    pub globs: Vec<Glob>,
}

impl Scope {
    pub fn named(&self, name: Name) -> &[Binding] {
        // Names are equal by address but ordered by text, so a scan wins in all but large scopes.
        const SCANNED: usize = 64;

        let start = match self.bindings.len() {
            ..SCANNED => self
                .bindings
                .iter()
                .take_while(|it| it.name != name)
                .count(),
            _ => self.bindings.partition_point(|other| other.name < name),
        };
        let rest = &self.bindings[start..];
        &rest[..rest.iter().take_while(|other| other.name == name).count()]
    }
}

index_type! {
    /// A position in [`FileFacts::scopes`](crate::FileFacts::scopes).
    ScopeId, scopes: Scope
}

impl ScopeId {
    /// The top of the file.
    pub const FILE: ScopeId = ScopeId(0);
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Binding {
    pub name: Name,
    pub space: Space,
    pub value: ExprId,
    pub exposure: Exposure,
}

/// Which lookups see a binding or a glob.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Exposure {
    /// A bare name, in the scope or below it.
    pub inside: bool,
    /// A member of the scope's module or type, asked for by name.
    pub by_name: bool,
    /// A glob import of the scope's module.
    pub by_glob: bool,
}

impl Exposure {
    pub const PUBLIC: Exposure = Exposure {
        inside: true,
        by_name: true,
        by_glob: true,
    };
    /// Can be imported, but only by naming it.
    pub const UNLISTED: Exposure = Exposure {
        by_glob: false,
        ..Exposure::PUBLIC
    };
    pub const LOCAL: Exposure = Exposure {
        by_name: false,
        ..Exposure::UNLISTED
    };
    /// An export or a member that is not in scope where it is written.
    pub const OUTWARD: Exposure = Exposure {
        inside: false,
        ..Exposure::PUBLIC
    };
}

/// Brings every member of a module, a type or a value into a scope: a star import, or the
/// implicit receiver of a class body.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Glob {
    pub of: ExprId,
    pub exposure: Exposure,
    /// Whether it also brings the names that a module keeps from other glob imports.
    pub privileged: bool,
}
