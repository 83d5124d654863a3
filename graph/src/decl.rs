//! Declarations and their signatures, as the resolver sees them.

use serde::{Deserialize, Serialize};

use crate::{ExprId, Name, ScopeId, SymbolIndex, index_type};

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
    /// A position in [`FileFacts::decls`](crate::FileFacts::decls).
    DeclId, decls: Decl
}

/// Which other arguments for a type parameter give a subtype.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Variance {
    Invariant,
    Covariant,
    Contravariant,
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
