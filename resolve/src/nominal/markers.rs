//! The names of members that tell the resolver something, and that no program can spell.
//!
//! A prelude or an adapter declares them. Those that a language may have to spell its own way are
//! fields of [`Nominal`](crate::Nominal).

/// The field that holds the object which a type's name also stands for. That object is called when
/// no constructor fits, and its extensions apply to the type.
pub const COMPANION: &str = "$companion";

/// The field of an extension that applies only where the first type of each of its pairs fits the
/// second.
pub const CONDITIONS: &str = "$where";

/// The functions of a type that make one of it from their argument, without being asked to.
pub const CONVERTER: &str = "$from";

/// The field that marks the type of a literal. One fits whatever inherits the field's type.
pub const LITERAL: &str = "$literal";

/// The member of a generic function whose signature says what it takes between square brackets.
pub const PARAMETERS: &str = "$parameters";
