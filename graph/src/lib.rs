//! The vocabulary of the code graph, shared by every other crate and depending on none of them.
//!
//! A file's text becomes [`FileFacts`]: its [symbols](SymbolFacts), which people see, and the
//! [scopes](Scope), [declarations](Decl), [expressions](Expr) and [sites](Site) from which the
//! resolver works out each [`Edge`].

mod cells;
mod decl;
mod derived;
mod edge;
mod expr;
mod facts;
mod language;
mod manifest;
mod packaging;
mod scope;
mod site;
mod symbol;
mod unsafety;
mod wire;

pub use cells::{Cell, CellKind, CellLine, Cells};
pub use decl::{Decl, DeclId, DeclKind, Parameter, Signature, Variadic, Variance};
pub use derived::{Derived, Label, LabelKind, fill_placeholder, join_route};
pub use edge::{Certainty, Edge, EdgeKind, Flaw, Key};
pub use expr::{Argument, Expr, ExprId, Passing, Space};
pub use facts::{FileFacts, Problem};
pub use language::{FileRole, Language};
pub use manifest::{Manifest, Setting};
pub use packaging::{Dependency, DependencyKind, Ecosystem, Member, Origin, Package, Packaging};
pub use scope::{Binding, Exposure, Glob, Scope, ScopeId};
pub use site::{Destination, Handover, Site, SiteKind};
pub use symbol::{
    Arity, Location, Span, SymbolFacts, SymbolId, SymbolIndex, SymbolKind, Visibility,
    is_distinctive, title_in_id,
};
pub use unsafety::Unsafety;
pub use wire::{Carry, Part, Passage, Slot, Terminal, Wire, Wiring};

/// An interned identifier or path: one word wide, and compared by address.
pub type Name = ustr::Ustr;

/// Declares an enum of plain words, each with the spelling that answers and the database use.
macro_rules! vocabulary {
    (
        $(#[$meta:meta])*
        $name:ident { $($(#[$word_meta:meta])* $word:ident = $text:literal,)* }
    ) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        pub enum $name {
            $($(#[$word_meta])* #[serde(rename = $text)] $word,)*
        }

        impl $name {
            /// Every word, in the order of its discriminant.
            pub const ALL: &[Self] = &[$(Self::$word),*];

            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$word => $text,)*
                }
            }

            pub fn parse(text: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|word| word.as_str() == text)
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.pad(self.as_str())
            }
        }
    };
}

/// Declares the type of a position in one of the lists of [`FileFacts`].
macro_rules! index_type {
    ($(#[$meta:meta])* $name:ident, $list:ident: $item:ty) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        pub struct $name(pub u32);

        impl std::ops::Index<$name> for $crate::FileFacts {
            type Output = $item;

            fn index(&self, id: $name) -> &$item {
                &self.$list[id.0 as usize]
            }
        }

        impl std::ops::IndexMut<$name> for $crate::FileFacts {
            fn index_mut(&mut self, id: $name) -> &mut $item {
                &mut self.$list[id.0 as usize]
            }
        }
    };
}

pub(crate) use {index_type, vocabulary};
