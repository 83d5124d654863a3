//! Types as they are written, each as a value that has it, and the constraints on generic ones.

use rkg_graph::{Argument, DeclId, DeclKind, Expr, ExprId, Name, Passing, SiteKind, Space};

use super::{Walker, name_of};
use crate::syntax::Node;

pub(super) const OPTIONAL: &str = "Optional";
pub(super) const VOID: &str = "Void";

impl Walker {
    pub(super) fn ty(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "user_type" => match self.named_type(node) {
                Some((name, applied)) => {
                    self.b.site(SiteKind::Read, applied, name);
                    let applied = self.with_own_arguments(applied, node);
                    self.b.instance(applied)
                }
                None => ExprId::UNKNOWN,
            },
            "optional_type" => {
                let wrapped = self.type_in(node);
                self.b.builtin_instance(OPTIONAL, &[wrapped])
            }
            "array_type" => {
                let element = self.types_in(node);
                self.b.builtin_instance("Array", &element)
            }
            "dictionary_type" => {
                let parts = self.types_in(node);
                self.b.builtin_instance("Dictionary", &parts)
            }
            "tuple_type" => {
                let items = node.children_of("tuple_type_item");
                let parts = items.map(|item| (item.child("simple_identifier"), self.type_in(item)));
                let parts: Vec<_> = parts.collect();
                match parts.is_empty() && node.children().any(|inner| is_type(&inner)) {
                    true => self.type_in(node),
                    false => self.tuple(&parts),
                }
            }
            "function_type" => self.function_type(node),
            "protocol_composition_type" => {
                let parts = self.types_in(node);
                self.b.expr(Expr::Intersection(parts.into()))
            }
            "metatype" => {
                let instance = self.type_in(node);
                self.b.type_of(instance)
            }
            _ => self.type_in(node),
        }
    }

    /// Inside a generic type, its bare name has its own type parameters as arguments.
    fn with_own_arguments(&mut self, named: ExprId, written: Node<'_>) -> ExprId {
        let holder = self.holder.map(|holder| &self.b.facts[holder.decl]);
        let own = holder.filter(|it| it.kind == DeclKind::Type && it.name == written.text());
        let parameters = own.map(|it| it.type_parameters.clone()).unwrap_or_default();
        self.b.apply(named, &parameters)
    }

    /// The first type among the node's children.
    pub(super) fn type_in(&mut self, node: Node<'_>) -> ExprId {
        let written = node.children().find(is_type);
        written.map_or(ExprId::UNKNOWN, |ty| self.ty(ty))
    }

    pub(super) fn types_in(&mut self, node: Node<'_>) -> Vec<ExprId> {
        let written = node.children().filter(is_type);
        written.map(|ty| self.ty(ty)).collect()
    }

    fn function_type(&mut self, node: Node<'_>) -> ExprId {
        let written: Vec<_> = node.children().filter(is_type).collect();
        let [list, .., result] = written[..] else {
            return ExprId::UNKNOWN;
        };
        let items = list.children_of("tuple_type_item");
        let parameters: Vec<_> = items.map(|item| self.type_in(item)).collect();
        let result = self.ty(result);
        self.b.function_type(&parameters, result)
    }

    /// A tuple with labels is an object that has them as fields, and the plain tuple as its base.
    pub(super) fn tuple(&mut self, parts: &[(Option<Node<'_>>, ExprId)]) -> ExprId {
        let plain = match parts {
            [] => return self.b.builtin_instance(VOID, &[]),
            [(_, only)] => return *only,
            _ => Expr::Tuple(parts.iter().map(|(_, part)| *part).collect()),
        };
        let plain = self.b.expr(plain);
        if parts.iter().all(|(label, _)| label.is_none()) {
            return plain;
        }
        let field = |&(label, part): &(Option<Node<'_>>, ExprId)| Some((name_of(label?), part));
        self.b
            .object(parts.iter().filter_map(field), Space::DATA, Some(plain))
    }

    /// The last name in a dotted type, and the type as a value. There is no site for that name.
    pub(super) fn named_type<'t>(&mut self, node: Node<'t>) -> Option<(Node<'t>, ExprId)> {
        let mut named: Option<(Node<'t>, ExprId)> = None;
        for part in node.children() {
            named = Some(match (part.kind(), named) {
                ("type_arguments", Some((name, generic))) => {
                    let arguments = self.types_in(part);
                    (name, self.b.apply(generic, &arguments))
                }
                ("type_identifier", None) => (part, self.type_named(name_of(part))),
                ("type_identifier", Some((name, outer))) => {
                    self.b.site(SiteKind::Read, outer, name);
                    match part.text() {
                        "Type" | "Protocol" => (part, self.b.type_of(outer)),
                        _ => (part, self.b.member(outer, name_of(part), Space::TYPE)),
                    }
                }
                _ => continue,
            });
        }
        named
    }

    pub(super) fn type_named(&mut self, name: Name) -> ExprId {
        match self.holder.filter(|_| name == "Self") {
            Some(holder) => self.b.type_of(holder.this),
            None => self.b.lookup(name, Space::TYPE),
        }
    }

    /// The value inside an optional. Any other value is left as it is.
    pub(super) fn unwrapped(&mut self, value: ExprId) -> ExprId {
        if value == ExprId::UNKNOWN {
            return value;
        }
        let inner = self.b.unwrapped(value, "$wrapped");
        self.b.like(inner)
    }

    /// The value as an optional, unless it is one already.
    pub(super) fn wrapped(&mut self, value: ExprId) -> ExprId {
        let inner = self.unwrapped(value);
        self.b.builtin_instance(OPTIONAL, &[inner])
    }

    /// Declares the type parameters of a type or a function, in a new scope if it has any.
    pub(super) fn type_parameters(&mut self, decl: DeclId, node: Node<'_>) -> Vec<DeclId> {
        let Some(list) = node.child("type_parameters") else {
            return Vec::new();
        };
        self.b.enter_scope();
        let (mut declared, mut values) = (Vec::new(), Vec::new());
        for written in list.children_of("type_parameter") {
            let mut parts = written.descendants();
            let Some(name) = parts.find(|part| part.kind() == "type_identifier") else {
                continue;
            };
            let (parameter, value) = self.b.type_parameter(name_of(name));
            let mut bounds = self.types_in(written);
            bounds.extend(self.bounds_in(node, name.text()));
            if let Some(first) = bounds.first_mut() {
                *first = self.with_associated_types(*first, node, name.text(), None);
            }
            self.b.facts[parameter].bases = bounds.into();
            declared.push(parameter);
            values.push(value);
        }
        self.b.facts[decl].type_parameters = values.into();
        declared
    }

    /// What the `where` clause of `node` says that `name` conforms to or is.
    pub(super) fn bounds_in(&mut self, node: Node<'_>, name: &str) -> Vec<ExprId> {
        let own = constraints(node).filter(|(subject, _)| subject.text() == name);
        own.map(|(_, whole)| self.type_in(whole)).collect()
    }

    /// `self` in an extension with a `where` clause, where it would be `plain` without one.
    pub(super) fn constrained_self(
        &mut self,
        node: Node<'_>,
        extended: ExprId,
        plain: ExprId,
    ) -> ExprId {
        let mut parts = self.bounds_in(node, "Self");
        let narrowed = self.with_associated_types(extended, node, "Self", Some(plain));
        parts.extend((narrowed != extended).then_some(narrowed));
        parts.push(plain);
        self.b.expr(Expr::Intersection(parts.into()))
    }

    /// The `where` clause of an extension, as a pair for each constraint: what it constrains in
    /// `this`, and what that must be.
    pub(super) fn conditions_of(&mut self, node: Node<'_>, this: ExprId) -> Option<ExprId> {
        let mut pairs = Vec::new();
        for (subject, whole) in constraints(node) {
            let mut actual = this;
            for name in subject.children().filter(|name| name.text() != "Self") {
                let named = self.b.member(actual, name_of(name), Space::TYPE);
                actual = self.b.instance(named);
            }
            let wanted = self.type_in(whole);
            pairs.push(self.b.expr(Expr::Tuple([actual, wanted].into())));
        }
        (!pairs.is_empty()).then(|| self.b.expr(Expr::Tuple(pairs.into())))
    }

    /// `bound`, with what the `where` clause says of the associated types of `owner`. Those of
    /// `this` are named without their owner, and keep the bounds that they were declared with.
    fn with_associated_types(
        &mut self,
        bound: ExprId,
        node: Node<'_>,
        owner: &str,
        this: Option<ExprId>,
    ) -> ExprId {
        let mut arguments = Vec::new();
        for (subject, whole) in constraints(node) {
            let name = match subject.text().split_once('.') {
                Some((outer, name)) if outer == owner => name,
                None if this.is_some() && subject.text() != owner => subject.text(),
                _ => continue,
            };
            let mut value = self.type_in(whole);
            if let (Some(this), "inheritance_constraint") = (this, whole.kind()) {
                let declared = self.b.member(this, name, Space::TYPE);
                let declared = self.b.instance(declared);
                value = self.b.expr(Expr::Intersection([declared, value].into()));
            }
            let passing = Passing::Labelled(name.into());
            arguments.push(Argument { value, passing });
        }
        if arguments.is_empty() {
            return bound;
        }
        let (generic, arguments) = (self.b.type_of(bound), arguments.into());
        let applied = self.b.expr(Expr::Apply { generic, arguments });
        self.b.instance(applied)
    }
}

/// How many constraints of one `where` clause are read. Each type parameter looks through them.
const MAX_CONSTRAINTS: usize = 64;

/// Each constraint of a `where` clause, after what it constrains.
fn constraints(node: Node<'_>) -> impl Iterator<Item = (Node<'_>, Node<'_>)> {
    let each = node
        .children_under("type_constraints")
        .take(MAX_CONSTRAINTS);
    each.filter_map(Node::first_child)
        .filter_map(|whole| Some((whole.field("constrained_type")?, whole)))
}

pub(super) fn is_type(node: &Node<'_>) -> bool {
    let kind = node.kind();
    kind.ends_with("_type") && kind != "lambda_function_type"
        || matches!(kind, "metatype" | "type_pack_expansion")
}
