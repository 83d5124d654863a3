//! Overloading in languages where every expression has a declared type, and types fit by name.
//!
//! There a method's name stands for all its overloads, and a call runs the best of those that its
//! arguments fit. Whether one type fits another is known only as far as their declarations can be
//! seen, so the answer may be "maybe", and a choice that hangs on one is left open.
//!
//! | question | modules |
//! |---|---|
//! | Which overloads does a name have? | `inherited`, `extensions`, `tiers`, `restricted` |
//! | Does a value fit a parameter? | `subtypes`, `conversions`, `functional`, `tupled`, `builtins` |
//! | Which is best? | `choice`, then by [`Ranking`]: `candidate`, `costs` or `instantiated` |
//! | Which of two with the same parameters? | `read_only`, `temporaries` |
//!
//! Under [`Nominal::conformance`], `conformance`, `witnesses` and `additions` find the members, and
//! `labelled` and `context` narrow the choice.

pub(crate) mod additions;
mod builtins;
mod candidate;
mod choice;
mod conformance;
mod context;
mod conversions;
mod costs;
mod extensions;
mod functional;
mod inherited;
mod instantiated;
mod labelled;
pub mod markers;
mod read_only;
mod restricted;
mod subtypes;
mod temporaries;
mod tiers;
mod tupled;
mod witnesses;

use rkg_graph::Passing;

pub use read_only::{COPY, READ_ONLY};
pub use temporaries::{REFERENCE, TEMPORARY};

pub(crate) use self::inherited::is_private;
use crate::calls::Call;
use crate::evaluate::Evaluator;

/// The prelude's declarations that such a type system is built on, and the rules that it follows.
///
/// A prelude type lists all its supertypes, and a class there is abstract if libraries extend it.
#[derive(Debug, Clone, Copy)]
pub struct Nominal {
    /// The supertype of the types that are not references. Widening is inheritance among them.
    pub primitive_type: &'static str,
    /// The field whose type a value converts to when it does not fit as it is: its box, or what
    /// it is the box of.
    pub conversion_member: &'static str,
    /// Generic over its elements. One can be passed for all the arguments of a variadic parameter.
    pub array_type: &'static str,
    /// The result of a function that gives none.
    pub void_type: &'static str,
    /// The field that marks a type whose members are all listed, so that it explains no others.
    pub complete_member: &'static str,
    /// The member that an interface needs for a lambda to implement it, if it needs one.
    pub lambda_member: Option<&'static str>,
    /// The type of a literal collection, which fits each of its bases. They are listed best first.
    pub collection_type: Option<&'static str>,
    /// The supertype of those that are not of the root type, and so cannot be type arguments.
    pub unboxed_type: Option<&'static str>,
    /// The type of an argument that becomes whatever its parameter wants.
    pub untyped_type: Option<&'static str>,
    pub ranking: Ranking,
    pub hiding: Hiding,
    /// Whether extensions give any type members, initialisers and interfaces (`conformance`), and
    /// labels are part of a function's name (`labelled`).
    pub conformance: bool,
    /// Whether members are spelt as types are, so that a name says nothing of a library's value.
    pub capitalised_members: bool,
    /// Whether a value has an interface's members only once it is cast to the interface.
    pub explicit_interfaces: bool,
    /// Whether a method's arguments are one tuple, so that a tuple may be passed for several and
    /// several for one. A variable's type may then be inferred from the parameter that it is passed to.
    pub tupled_arguments: bool,
    /// Whether methods are overloaded by their receiver's being [read-only](READ_ONLY).
    pub read_only: bool,
    /// Whether a method is overridden only if it is marked `is_abstract`, or itself overrides one.
    pub explicit_virtuals: bool,
    /// Whether data and functions have a namespace each, and a call still finds data that can be
    /// called.
    pub calls_data: bool,
}

impl Nominal {
    /// The usual names, for a language's own to be written as changes to.
    pub const PLAIN: Nominal = Nominal {
        primitive_type: "$Primitive",
        conversion_member: "$converted",
        array_type: "Array",
        void_type: "void",
        complete_member: "$complete",
        lambda_member: None,
        collection_type: None,
        unboxed_type: None,
        untyped_type: None,
        ranking: Ranking::AsDeclared,
        hiding: Hiding::BySignature,
        conformance: false,
        capitalised_members: false,
        explicit_interfaces: false,
        tupled_arguments: false,
        read_only: false,
        explicit_virtuals: false,
        calls_data: false,
    };
}

/// What the parameters of two overloads are compared as.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ranking {
    /// Without type arguments. A variadic overload is tried only if no other fits.
    Erased,
    /// A type parameter stands for its bound, so it loses to a supertype of the argument.
    AsDeclared,
    /// A type parameter stands for the argument's own type, so it wins over a supertype.
    AsInferred,
    /// They are not compared. The overload that needs the fewest conversions wins, then one that is
    /// not variadic, then the one with the fewest type parameters.
    ByConversions,
    /// With all the type arguments that the call infers, argument by argument. A conversion is no
    /// drawback in itself, and what a lambda returns counts.
    Instantiated,
}

/// Which inherited overloads a type's own methods put out of reach.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Hiding {
    /// Those with the same parameters.
    BySignature,
    /// All of them, in a call that fits one of its own.
    ByFit,
    /// All of them.
    ByName,
}

impl Evaluator<'_> {
    pub fn nominal(&self) -> Nominal {
        self.semantics().nominal.unwrap_or(Nominal::PLAIN)
    }

    pub fn ranking(&self) -> Ranking {
        self.nominal().ranking
    }
}

impl Call<'_> {
    /// A reference to a method is a call that passes on what a function type is given.
    pub fn is_reference(&self) -> bool {
        matches!(self.arguments, [only] if only.passing == Passing::Forwarded)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    No,
    Maybe,
    Yes,
}

impl Fit {
    fn certain(fits: bool) -> Fit {
        if fits { Fit::Yes } else { Fit::No }
    }

    fn at_best_maybe(might: bool) -> Fit {
        if might { Fit::Maybe } else { Fit::No }
    }
}
