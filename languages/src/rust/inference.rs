//! The types that Rust infers from a value's surroundings rather than from the value itself.
//!
//! What a place [expects](Expected) is handed down to the expression in it. A variable that starts
//! empty is [open](Open): its expression is rewritten as later statements show what it holds.

use rkg_graph::{Expr, ExprId, Space};

use super::Walker;
use super::types::last_name;
use crate::syntax::Node;

/// How many of a variable's uses may add to its type.
const MAX_HINTS: u8 = 4;

/// The type that a place expects. Few expressions ask, so it is spelt out only on demand.
#[derive(Clone, Copy, Default)]
pub(super) struct Expected {
    source: Source,
    /// How many `Some` or `Ok` lie between the source and the place.
    wrappers: u32,
}

#[derive(Clone, Copy, Default)]
enum Source {
    #[default]
    Nothing,
    Type(ExprId),
    Argument(ExprId, u32),
}

impl Expected {
    pub const NOTHING: Expected = Expected::from(Source::Nothing);

    const fn from(source: Source) -> Expected {
        Expected {
            source,
            wrappers: 0,
        }
    }

    pub fn of(ty: ExprId) -> Expected {
        match ty {
            ExprId::UNKNOWN => Expected::NOTHING,
            _ => Expected::from(Source::Type(ty)),
        }
    }

    pub fn argument(call: ExprId, index: u32) -> Expected {
        Expected::from(Source::Argument(call, index))
    }

    pub fn unwrapped(self) -> Expected {
        Expected {
            wrappers: self.wrappers + 1,
            ..self
        }
    }

    pub fn is_nothing(self) -> bool {
        matches!(self.source, Source::Nothing)
    }
}

#[derive(Clone, Copy)]
pub(super) enum Open {
    /// A value whose type is `known` so far.
    Value { known: ExprId, hints: u8 },
    /// A closure whose parameters wait, at `expected`, for its first use.
    Closure { expected: ExprId },
}

impl Walker {
    pub(super) fn expected_type(&mut self, expected: Expected) -> ExprId {
        let outermost = match expected.source {
            Source::Nothing => return ExprId::UNKNOWN,
            Source::Type(ty) => ty,
            Source::Argument(call, index) => self.b.expr(Expr::Expected { call, index }),
        };
        (0..expected.wrappers).fold(outermost, |ty, _| self.tried(ty))
    }

    /// A `let`, as a statement or in a condition.
    pub(super) fn variable(&mut self, node: Node<'_>) {
        let (written, ty) = (node.field("value"), node.field("type"));
        let is_plain = node.field("pattern").map(Node::kind) == Some("identifier");
        let value = match (ty, written) {
            (Some(ty), _) if has_hole(ty) => {
                let value = self.optional(written, Expected::NOTHING);
                self.annotated(ty, value)
            }
            (Some(ty), _) => {
                let declared = self.ty(ty);
                self.optional(written, Expected::of(declared));
                declared
            }
            (None, Some(closure)) if closure.kind() == "closure_expression" => {
                let expected = self.b.reserve();
                let value = self.closure(closure, Expected::of(expected));
                self.open.insert(value, Open::Closure { expected });
                value
            }
            (None, Some(none)) if none.text() == "None" => {
                let option = self.b.builtin_instance("Option", &[]);
                self.open_value(option)
            }
            (None, _) => {
                let value = self.optional(written, Expected::NOTHING);
                match is_plain && written.is_none_or(starts_empty) {
                    true => self.open_value(value),
                    false => value,
                }
            }
        };
        self.optional(node.field("alternative"), Expected::NOTHING);
        if let Some(pattern) = node.field("pattern") {
            self.pattern(pattern, value);
        }
    }

    /// `value` under an annotation, whose `_` leave parts of its type to it.
    pub(super) fn annotated(&mut self, ty: Node<'_>, value: ExprId) -> ExprId {
        if !has_hole(ty) {
            return self.ty(ty);
        }
        if let Some(iterator) = self.collected_from(value) {
            let item = self.item_of(iterator);
            return self.filled(ty, item);
        }
        let to = self.ty(ty);
        self.b.expr(Expr::Narrow { value, to })
    }

    /// The iterator, if `value` is a `collect` of one.
    fn collected_from(&self, value: ExprId) -> Option<ExprId> {
        let Expr::Call { callee, .. } = self.b.facts[value] else {
            return None;
        };
        match self.b.facts[callee] {
            Expr::Member { of, name, .. } if name == "collect" => Some(of),
            _ => None,
        }
    }

    fn open_value(&mut self, known: ExprId) -> ExprId {
        let variable = self.b.reserve();
        self.b.facts[variable] = Expr::Union([known].into());
        self.open.insert(variable, Open::Value { known, hints: 0 });
        variable
    }

    /// Notes that `variable` is put where `expected` is, or is assigned a value of that type.
    pub(super) fn hint_by_place(&mut self, variable: ExprId, expected: Expected) {
        if expected.is_nothing() {
            return;
        }
        match self.open.get(&variable).copied() {
            Some(Open::Value { known, hints }) => {
                let value = self.expected_type(expected);
                self.hint(variable, value, known, hints);
            }
            Some(Open::Closure { expected: place }) => {
                let ty = self.expected_type(expected);
                self.b.facts[place] = Expr::Union([ty].into());
                self.open.remove(&variable);
            }
            None => {}
        }
    }

    /// Notes that `variable` is called, if it is a closure.
    pub(super) fn hint_by_call(&mut self, variable: ExprId, arguments: &[ExprId]) {
        if let Some(Open::Closure { .. }) = self.open.get(&variable) {
            let ty = self.b.function_type(arguments, ExprId::UNKNOWN);
            self.hint_by_place(variable, Expected::of(ty));
        }
    }

    /// Notes a call of a method of `variable`. Where such a call tells what a collection holds,
    /// the prelude has a twin of the method, `__name`, that returns the collection.
    pub(super) fn hint_by_method(&mut self, variable: ExprId, name: &str, arguments: &[ExprId]) {
        if let Some(Open::Value { known, hints }) = self.open.get(&variable).copied()
            && known != ExprId::UNKNOWN
            && !arguments.is_empty()
        {
            let twin = self
                .b
                .member(known, format!("__{name}").as_str(), Space::FUNCTION);
            let value = self.b.call(twin, arguments);
            self.hint(variable, value, known, hints);
        }
    }

    /// Takes `value` as the variable's type, if it turns out to be of the type that is `known`.
    fn hint(&mut self, variable: ExprId, value: ExprId, known: ExprId, hints: u8) {
        let known = self.b.expr(Expr::Narrow { value, to: known });
        self.b.facts[variable] = Expr::Union([known].into());
        let hints = hints + 1;
        if hints < MAX_HINTS {
            self.open.insert(variable, Open::Value { known, hints });
        } else {
            self.open.remove(&variable);
        }
    }
}

fn has_hole(ty: Node<'_>) -> bool {
    let mut nodes = ty.subtree();
    nodes.any(|node| node.kind() == "type_identifier" && node.text() == "_")
}

/// Whether an initialiser is spelt as one that says nothing of what its value will hold.
fn starts_empty(value: Node<'_>) -> bool {
    match (value.field("function"), value.field("arguments")) {
        (Some(path), Some(arguments)) if path.kind() == "scoped_identifier" => {
            arguments.first_child().is_none() || last_name(path).text() == "with_capacity"
        }
        _ => value.text() == "vec![]",
    }
}
