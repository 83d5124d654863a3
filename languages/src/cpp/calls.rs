//! Calls: those that are written, and those of operators.

use rkg_graph::{Argument, Expr, ExprId, Name, Passing, SiteKind, Space};

use super::Walker;
use super::names::{Path, VALUE};
use super::types::{POINTEE, is_primitive};
use crate::syntax::Node;

const CASTS: &[&str] = &[
    "static_cast",
    "dynamic_cast",
    "const_cast",
    "reinterpret_cast",
];
/// The library's functions that call a constructor of their first template argument.
const MAKER: &str = "$make";
/// The field of a type that is the namespace around it.
pub(super) const NAMESPACE: &str = "$namespace";
/// How many of a call's arguments have their namespaces searched.
const MAX_NAMESPACES: usize = 2;

impl Walker<'_> {
    pub(super) fn call_expression(&mut self, node: Node<'_>) -> ExprId {
        let Some(written) = node.field("function") else {
            self.statements(node);
            return ExprId::UNKNOWN;
        };
        let (function, list) = (called(written), node.field("arguments"));
        let path = Path::of(function);
        if is_primitive(function)
            || path.arguments().is_some() && CASTS.contains(&path.name().as_str())
        {
            let ty = match path.arguments() {
                Some(_) => self.template_arguments(path.arguments()).pop(),
                None => Some(self.type_specifier(function)),
            };
            self.optional(list);
            return ty.unwrap_or(ExprId::UNKNOWN);
        }
        let named = match function.kind() {
            "field_expression" => self.field(function, Space::VALUE),
            "identifier" | "qualified_identifier" | "template_function" => {
                // In C a struct may have the name of a function. Brackets keep a macro out.
                let space = if function == written {
                    VALUE
                } else {
                    Space::VALUE
                };
                let space = if self.is_c {
                    space
                } else {
                    space.with(Space::TYPE)
                };
                Some((self.path(&path, space), path))
            }
            _ => {
                let callee = self.expression(function);
                let call = self.arguments(callee, list);
                self.b.named_site(
                    SiteKind::Implicit,
                    call,
                    list.unwrap_or(node),
                    "operator()".into(),
                );
                return call;
            }
        };
        let Some((callee, path)) = named else {
            self.optional(list);
            return ExprId::UNKNOWN;
        };
        let call = self.arguments(callee, list);
        if may_be_cast(written, list) && !self.b.is_local(path.name()) {
            self.b.site(SiteKind::Read, call, function);
            let cast = self.named_type(function, Space::TYPE);
            return self.b.expr(Expr::FirstKnown(Box::new([cast, call])));
        }
        self.seek_beside_arguments(call);
        self.b
            .named_site(SiteKind::Call, call, path.identifier(), path.name());
        self.made_by(call, &path);
        call
    }

    /// Lets a bare name that is not in scope be found beside the types of the call's arguments.
    fn seek_beside_arguments(&mut self, call: ExprId) {
        let Expr::Call { callee, arguments } = self.b.facts[call].clone() else {
            return;
        };
        let Expr::Name { name, .. } = self.b.facts[callee] else {
            return;
        };
        let beside = self.beside_types(name, arguments.iter().map(|it| it.value));
        if !beside.is_empty() {
            let choices = [&[callee], &beside[..], &[callee]].concat();
            let callee = self.b.expr(Expr::FirstKnown(choices.into()));
            self.b.fill_call(call, callee, arguments.into());
        }
    }

    /// A function's name in the namespaces of its arguments' types, where C++ seeks it too.
    fn beside_types(&mut self, name: Name, arguments: impl Iterator<Item = ExprId>) -> Vec<ExprId> {
        if self.is_c || super::repair::is_macro(&name) {
            return Vec::new();
        }
        let may_have_class = |value: &ExprId| !self.is_builtin(*value) || self.is_pointer(*value);
        let values: Vec<_> = arguments
            .filter(may_have_class)
            .take(MAX_NAMESPACES)
            .collect();
        let members = values.into_iter().map(|value| {
            let pointee = self.b.unwrapped(value, POINTEE);
            let namespace = self.b.member(pointee, NAMESPACE, Space::DATA);
            self.b.member(namespace, name, Space::FUNCTION)
        });
        members.collect()
    }

    /// `make_unique<T>(a)` constructs a `T`. The prelude marks such functions' results.
    fn made_by(&mut self, call: ExprId, path: &Path<'_>) {
        let (Some(list), Expr::Call { arguments, .. }) = (path.arguments(), &self.b.facts[call])
        else {
            return;
        };
        let arguments = arguments.clone();
        let Some(class) = list
            .first_child()
            .and_then(|it| it.field("type"))
            .map(Path::of)
        else {
            return;
        };
        let made = self.b.member(call, MAKER, Space::DATA);
        let callee = self.b.type_of(made);
        let construction = self.b.expr(Expr::Call { callee, arguments });
        (self.b).named_site(
            SiteKind::Implicit,
            construction,
            class.identifier(),
            class.name(),
        );
    }

    /// A call with the arguments in `list`, without a site.
    pub(super) fn arguments(&mut self, callee: ExprId, list: Option<Node<'_>>) -> ExprId {
        let call = self.b.reserve();
        let mut arguments = Vec::new();
        for node in list.into_iter().flat_map(Node::children) {
            let mut value = self.optional(Some(node));
            if is_temporary(node) {
                value = self.temporary(value);
            }
            self.b.pass(node, value, call, arguments.len());
            let is_many = node.kind() == "parameter_pack_expansion" || node.text() == "__VA_ARGS__";
            let passing = if is_many {
                Passing::Spread
            } else {
                Passing::Positional
            };
            arguments.push(Argument { value, passing });
        }
        self.b.fill_call(call, callee, arguments);
        call
    }

    /// The call of a member that an operator may be. A free function may be it too.
    pub(super) fn operator(
        &mut self,
        sign: Node<'_>,
        left: ExprId,
        others: &[ExprId],
    ) -> Option<ExprId> {
        let operands = [&[left], others].concat();
        if self.is_c || operands.iter().all(|it| self.is_builtin(*it)) {
            return None;
        }
        let name = Name::from(&format!("operator{}", sign.kind()));
        if !others.is_empty() && sign.kind() != "=" {
            let mut choices = self.beside_types(name, operands.iter().copied());
            choices.push(self.b.lookup(name, Space::FUNCTION));
            let free = self.b.expr(Expr::FirstKnown(choices.into()));
            let call = self.b.call(free, &operands);
            self.b.named_site(SiteKind::Implicit, call, sign, name);
        }
        Some(self.member_operator(name, sign, left, others))
    }

    pub(super) fn member_operator(
        &mut self,
        name: Name,
        at: Node<'_>,
        of: ExprId,
        arguments: &[ExprId],
    ) -> ExprId {
        let call = self.b.call_method(of, &name, arguments);
        if !self.is_builtin(of) {
            self.b.named_site(SiteKind::Implicit, call, at, name);
        }
        call
    }

    /// Whether a value is seen to be a pointer to something that may be a class.
    fn is_pointer(&self, value: ExprId) -> bool {
        let facts = &self.b.facts;
        matches!(facts[self.unmarked(value)], Expr::Instance(ty)
            if matches!(&facts[ty], Expr::Apply { arguments, .. }
                if arguments.iter().any(|it| !self.is_builtin(it.value))))
    }

    /// Whether a value is seen to be a number or a pointer, or nothing is known of it.
    fn is_builtin(&self, value: ExprId) -> bool {
        let facts = &self.b.facts;
        let Expr::Instance(mut ty) = facts[self.unmarked(value)] else {
            return value == ExprId::UNKNOWN;
        };
        if let Expr::Apply { generic, .. } = facts[ty] {
            ty = generic;
        }
        matches!(facts[ty], Expr::Builtin(_))
    }
}

/// `(Unit)(a)` is a cast, unless the name turns out to be a function's.
fn may_be_cast(function: Node<'_>, arguments: Option<Node<'_>>) -> bool {
    function.kind() == "parenthesized_expression"
        && function
            .first_child()
            .is_some_and(|it| it.kind() == "identifier")
        && arguments.is_some_and(|it| it.children().count() == 1)
}

/// Whether an argument is seen to be a temporary.
fn is_temporary(argument: Node<'_>) -> bool {
    let is_move = |function: Node<'_>| matches!(function.text(), "std::move" | "move");
    matches!(
        argument.kind(),
        "compound_literal_expression"
            | "binary_expression"
            | "unary_expression"
            | "new_expression"
            | "number_literal"
            | "char_literal"
            | "true"
            | "false"
            | "null"
            | "this"
    ) || argument.child("&").is_some()
        || argument.field("function").is_some_and(is_move)
}

/// What is called, without the brackets and the star of `(*function)(a)`.
fn called(node: Node<'_>) -> Node<'_> {
    node.innermost(|it| match it.kind() {
        "parenthesized_expression" => it.first_child(),
        "pointer_expression" => it.field("argument"),
        _ => None,
    })
}
