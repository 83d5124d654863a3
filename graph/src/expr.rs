//! The one expression language that every adapter lowers its syntax to.
//!
//! There is no separate language of types. A type is written as an expression that has it: the
//! annotation `Cart` is `Instance(Name("Cart"))`, a tuple type is a [`Expr::Tuple`] of such
//! expressions, and a function type is the [`Expr::Decl`] of a function without a name.
//!
//! Local variables do not appear either. An adapter replaces each use by the expression that
//! reaches it, so the expressions of a file form a graph and the resolver needs no control flow.
//! Protocols are spelt out as calls: a loop variable is the result of the iterator's `next`.

use serde::{Deserialize, Serialize};

use crate::{DeclId, Name, ScopeId, index_type};

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Expr {
    /// A value that may have any type.
    Unknown,
    /// The absent value. It adds nothing to a union.
    Null,
    /// A short string literal.
    Text(Box<str>),
    /// A declaration of this file, as its name would give it.
    Decl(DeclId),
    /// A name to look up from `scope` outwards.
    Name {
        name: Name,
        scope: ScopeId,
        space: Space,
    },
    /// A name at the top of the language's prelude, whatever the file declares.
    Builtin(Name),
    /// A module as an import in `scope` spells it. The language's rules find it.
    Module {
        path: Name,
        scope: ScopeId,
    },
    /// A member of a value, a type or a module. As an argument, one of [`Expr::Null`] is a static
    /// member of whichever type the parameter has.
    Member {
        of: ExprId,
        name: Name,
        space: Space,
        /// Where to look for [extensions](Space::EXTENSION) that stand in for it.
        extended_in: Option<ScopeId>,
    },
    /// The `Member` as the receiver's type implements it for `interface`. On a value, a member of
    /// the type's own still comes first.
    Implementation {
        member: ExprId,
        interface: ExprId,
    },
    Call {
        callee: ExprId,
        arguments: Box<[Argument]>,
    },
    /// A generic type or function with type arguments. A label names an associated type.
    Apply {
        generic: ExprId,
        arguments: Box<[Argument]>,
    },
    /// A value of the type that the expression names.
    Instance(ExprId),
    /// The type of the expression, as a value: the inverse of `Instance`.
    TypeOf(ExprId),
    /// The receiver inside a type: an instance of it, or of whichever subtype a member is used on.
    This(DeclId),
    /// The receiver inside a type, with that type's own members passed over.
    Super(DeclId),
    Tuple(Box<[ExprId]>),
    /// The part at `index` of a tuple, or of the one tuple that a function takes. For any other
    /// value, `otherwise`.
    Element {
        of: ExprId,
        index: u32,
        otherwise: ExprId,
    },
    /// Any one of these.
    Union(Box<[ExprId]>),
    /// All of these at once.
    Intersection(Box<[ExprId]>),
    /// The first of these that exists.
    FirstOf(Box<[ExprId]>),
    /// The first of these whose type is a declared one, a function or a tuple, or else the last.
    FirstKnown(Box<[ExprId]>),
    /// A `Name` or a `Member` before a dot. Unless it names data, it stands for all that is bound
    /// to its name as a [qualifier](Space::QUALIFIER), and a member of it is that of the nearest to
    /// declare one. Modules come before types.
    Qualifier {
        of: ExprId,
        with_types: bool,
    },
    /// The value's `member` if it has one, or else the value itself, as `await` in JavaScript.
    Unwrap {
        value: ExprId,
        member: Name,
    },
    /// The value, where a test has shown it to have the type of `to`.
    Narrow {
        value: ExprId,
        to: ExprId,
    },
    /// The value, where a test has shown it not to have the type of `from`.
    Exclude {
        value: ExprId,
        from: ExprId,
    },
    /// The `field` of a value that matched `pattern`, a variant or a record type.
    Destructure {
        value: ExprId,
        pattern: ExprId,
        field: Name,
    },
    /// What the `Call` expects as its argument at `index`. This is what types a lambda.
    Expected {
        call: ExprId,
        index: u32,
    },
    /// The parameter at `index` of a function, or of a value that can be called as one.
    Parameter {
        of: ExprId,
        index: u32,
    },
    /// The result of a function, or of a value that can be called as one.
    Result(ExprId),
    /// What a function type gives its lambda as `this`: the `value` of the type's declaration, if
    /// its signature [takes a receiver](crate::Signature::takes_receiver). Otherwise it is missing.
    Receiver(ExprId),
    /// The nearest fixture called `name` that a test in `scope` can have, or with the empty name,
    /// all that it gets without asking.
    Fixture {
        name: Name,
        scope: ScopeId,
        /// Passes over the nearest, for a fixture that asks for the one which it overrides.
        overridden: bool,
    },
}

index_type! {
    /// A position in [`FileFacts::exprs`](crate::FileFacts::exprs).
    ExprId, exprs: Expr
}

impl ExprId {
    /// Every file's first expression is [`Expr::Unknown`].
    pub const UNKNOWN: ExprId = ExprId(0);
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Argument {
    pub value: ExprId,
    pub passing: Passing,
}

impl Argument {
    pub fn positional(value: ExprId) -> Argument {
        Argument {
            value,
            passing: Passing::Positional,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Passing {
    Positional,
    Labelled(Name),
    /// Any number of arguments, from a collection.
    Spread,
    /// A lambda after the brackets, which goes to the last parameter.
    Last,
    /// A lambda after the brackets, which goes to the next parameter that needs or takes one.
    Trailing,
    /// The parameters of this function type. It is the only argument of a reference to a method.
    Forwarded,
    /// No argument, but the type that is expected of the result. It comes last.
    Result,
    /// No argument, but a mark that the caller can wait. It comes after all that are arguments.
    Async,
}

/// A set of namespaces. A lookup sees the bindings whose set meets its own, so that a type, a
/// field and a method can share a name where the language lets them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Space(u16);

impl Space {
    /// Types and modules.
    pub const TYPE: Space = Space(1);
    /// Variables and fields.
    pub const DATA: Space = Space(2);
    pub const FUNCTION: Space = Space(4);
    pub const MACRO: Space = Space(8);
    /// Seen only by [`Expr::Fixture`]. A module bound under the empty name lends its fixtures.
    pub const FIXTURE: Space = Space(16);
    /// A member of an [`Extension`](crate::DeclKind::Extension) that applies only where its name is
    /// in scope. It is bound in this space alone, and stands in for a member of any value that fits
    /// the extended type. A bare name that is sought here too is tried on each implicit receiver.
    pub const EXTENSION: Space = Space(32);
    /// Modules and types, as [`Expr::Qualifier`] seeks them.
    pub const QUALIFIER: Space = Space(128);
    /// Added to a binding that only the other languages of its family see, as Java sees a getter
    /// where Kotlin has a property.
    pub const FOREIGN: Space = Space(256);
    pub const VALUE: Space = Space::DATA.with(Space::FUNCTION);
    /// Also the space of an import, which takes on the space of whatever lookup passes through it.
    pub const ANY: Space = Space::TYPE
        .with(Space::VALUE)
        .with(Space::MACRO)
        .with(Space::EXTENSION);

    pub const fn with(self, other: Space) -> Space {
        Space(self.0 | other.0)
    }

    pub const fn without(self, other: Space) -> Space {
        Space(self.0 & !other.0)
    }

    /// Whether a bare name that is sought here may be an extension of an implicit receiver.
    pub fn asks_receivers(self) -> bool {
        self.meets(Space::EXTENSION) && self != Space::EXTENSION && self != Space::ANY
    }

    pub fn meets(self, other: Space) -> bool {
        self.0 & other.0 != 0
    }
}
