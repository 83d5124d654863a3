//! What the resolver starts from: the uses of names, and the values that are handed on.

use serde::{Deserialize, Serialize};

use crate::{DeclId, ExprId, Name, SymbolIndex};

/// A place in the text that may become an edge.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Site {
    pub kind: SiteKind,
    pub expr: ExprId,
    /// As written: a callee's last name, or the whole path of an import or a decorator.
    pub name: Name,
    pub line: u32,
    pub column: u32,
    pub from: SymbolIndex,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum SiteKind {
    /// `expr` is the whole [`Expr::Call`](crate::Expr::Call).
    Call,
    /// A name or member that is used but not called, in a type or a value. A reference to an
    /// overloaded method is the [`Expr::Call`](crate::Expr::Call) that it stands for.
    Read,
    Write,
    /// `expr` names a supertype of `of`, a type or an extension.
    Base {
        of: DeclId,
    },
    /// A name in the docs. It is explicit where markup or a call's brackets say that it is code.
    Mention {
        is_explicit: bool,
    },
    /// `expr` names a decorator of the symbol `from`.
    Decorator,
    Import,
    /// `expr` names fixtures of the test or fixture `from`.
    Fixture,
    /// `expr` is the [`Expr::Member`](crate::Expr::Member) that the language calls here or, to choose among overloads,
    /// the [`Expr::Call`](crate::Expr::Call).
    Implicit,
    /// `expr` names the main place of the symbol `from`. It makes no edge where that is `from`.
    PartOf,
    /// `expr` names a declaration without a body, which the symbol `from` supplies for one platform.
    Fulfils,
}

/// A value that goes somewhere, where the expressions do not show it: they hold no assignments,
/// and a parameter is only its type there.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Handover {
    pub value: ExprId,
    /// The function and its parameter, if the value is one.
    pub parameter: Option<(SymbolIndex, Name)>,
    pub to: Destination,
    /// Where the value starts.
    pub line: u32,
    pub column: u32,
    pub from: SymbolIndex,
}

impl Handover {
    pub fn is_of_a_call(&self) -> bool {
        matches!(
            self.to,
            Destination::Argument { .. } | Destination::Receiver { .. }
        )
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Destination {
    Argument {
        call: ExprId,
        index: u32,
    },
    Receiver {
        call: ExprId,
    },
    /// A field, a variable or an element, as reading it would be written.
    Place(ExprId),
    /// The caller of the symbol `from`.
    Result,
}
