//! Everything that is known about a file from its bytes and its language alone.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Expr, ExprId, Manifest, Name, Packaging, Space, SymbolFacts, SymbolIndex, index_type};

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

/// Anything with members, parameters or a type of its own. Not all are symbols: lambdas, type
/// parameters and object literals are declarations too.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Decl {
    pub name: Name,
    pub kind: DeclKind,
    /// Overload signatures and conditional twins share one symbol.
    pub symbol: Option<SymbolIndex>,
    /// The type or extension that this is a member of.
    pub owner: Option<DeclId>,
    pub members: Option<ScopeId>,
    /// Each evaluates to a type parameter. One that does not is passed over.
    pub type_parameters: Box<[ExprId]>,
    /// Supertypes, in order. For a type parameter, its bounds.
    pub bases: Box<[ExprId]>,
    /// What is called to wrap a Python function. Only rules about frameworks read them.
    pub decorators: Box<[ExprId]>,
    pub signature: Option<Box<Signature>>,
    /// What this means depends on the [kind](DeclKind).
    pub value: ExprId,
    /// A member of the type itself, not of its instances.
    pub is_static: bool,
    /// A member without a body, which implementers must supply.
    pub is_abstract: bool,
    /// Data whose type is not written, and gives way to one that a supertype declares.
    pub is_inferred: bool,
    /// Declared only for builds whose library lacks it, so that others call the library.
    pub is_polyfill: bool,
    /// A private or protected member: no code outside its type and that type's subtypes can use it.
    pub is_restricted: bool,
    pub variance: Variance,
}

/// Which other arguments for a type parameter give a subtype.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Variance {
    Invariant,
    Covariant,
    Contravariant,
}

impl Decl {
    pub fn new(name: Name, kind: DeclKind) -> Decl {
        Decl {
            name,
            kind,
            symbol: None,
            owner: None,
            members: None,
            type_parameters: Box::default(),
            bases: Box::default(),
            decorators: Box::default(),
            signature: None,
            value: ExprId::UNKNOWN,
            is_static: false,
            is_abstract: false,
            is_inferred: false,
            is_polyfill: false,
            is_restricted: false,
            variance: Variance::Invariant,
        }
    }
}

index_type! {
    /// A position in [`FileFacts::decls`].
    DeclId, decls: Decl
}

/// How the resolver treats a declaration.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum DeclKind {
    /// A namespace inside a file.
    Module,
    /// A class, struct or enum. With a `signature`, calling it takes those parameters.
    Type,
    /// A type that states what others implement.
    Interface,
    /// An object literal or a structural type: naming it gives an instance.
    Object,
    /// One case of the enum that is its `owner`. Its members are its fields.
    Variant,
    /// Members and supertypes added to the type of `value`, from outside that type. Its `name`
    /// is the declared name of that type, or empty if it extends a type parameter.
    Extension,
    /// Another name for the type of `value`. Each of its `bases` is a tuple: a type, a pattern to
    /// match it with once it has its arguments, and the type parameters that the pattern infers.
    Alias,
    /// A type parameter or an associated type. Its `value` is its default.
    TypeParameter,
    /// Its `value` may be the collection that its variadic parameter is.
    Function,
    /// A function without a name, whose parameters may take their types from its surroundings.
    /// Its `value` is what is expected of the call that it is an argument of.
    Lambda,
    /// Data with the type of `value`: a variable, a constant, a field or a property.
    Data,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signature {
    /// Without the receiver.
    pub parameters: Vec<Parameter>,
    /// The declared result, or else the union of what the body returns.
    pub result: ExprId,
    /// Whether a call through the type passes the receiver first, as in `Base.save(self)`.
    pub takes_receiver: bool,
    /// Whether a call may be sound without fitting the parameters: the language does not check
    /// them, or a decorator may have changed them.
    pub lenient: bool,
    /// Whether a call with fewer arguments gives a function of the rest, and one with more passes
    /// them to the result.
    pub is_curried: bool,
    /// Whether any other overload that fits wins over it.
    pub is_disfavoured: bool,
    /// Whether, of overloads that are otherwise alike, it is the one for callers that can wait.
    pub is_async: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Parameter {
    pub name: Name,
    /// The declared type. For a variadic parameter, that of one argument.
    pub value: ExprId,
    pub optional: bool,
    pub label_only: bool,
    pub variadic: Option<Variadic>,
}

impl Parameter {
    pub fn required(name: Name, value: ExprId) -> Parameter {
        Parameter {
            name,
            value,
            optional: false,
            label_only: false,
            variadic: None,
        }
    }
}

/// Which leftover arguments a parameter collects.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Variadic {
    Positional,
    Labelled,
}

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
    /// A position in [`FileFacts::scopes`].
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
    /// `expr` is the whole [`Expr::Call`].
    Call,
    /// A name or member that is used but not called, in a type or a value. A reference to an
    /// overloaded method is the [`Expr::Call`] that it stands for.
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
    /// `expr` is the [`Expr::Member`] that the language calls here or, to choose among overloads,
    /// the [`Expr::Call`].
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
