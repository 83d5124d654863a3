//! Calls: those that are written, and those of constructors and operators.

use rkg_graph::{Argument, Expr, ExprId, Name, Passing, SiteKind, Space};

use super::Walker;
use super::declarators::Declared;
use super::names::{Path, VALUE};
use super::types::{POINTEE, is_auto, is_primitive};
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
        if let (Expr::Name { name, .. }, Expr::Call { arguments, .. }) =
            (&self.b.facts[callee], &self.b.facts[call])
        {
            let (name, arguments) = (*name, arguments.to_vec());
            let beside = self.beside_types(name, arguments.iter().map(|it| it.value));
            if !beside.is_empty() {
                let choices = [&[callee], &beside[..], &[callee]].concat();
                let callee = self.b.expr(Expr::FirstKnown(choices.into()));
                self.b.fill_call(call, callee, arguments);
            }
        }
        self.b
            .named_site(SiteKind::Call, call, path.identifier(), path.name());
        self.made_by(call, &path);
        call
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
            let member = POINTEE.into();
            let pointee = self.b.expr(Expr::Unwrap { value, member });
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
            let value = self.optional(Some(node));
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

    /// Calls a constructor of `ty`, whose name is `written`. Without arguments in the text, the
    /// call is the language's own.
    fn construct(&mut self, ty: ExprId, written: Node<'_>, list: Option<Node<'_>>) {
        let is_designated = list.is_some_and(|it| it.child("initializer_pair").is_some());
        if self.is_c || is_designated || is_primitive(written) || written.field("body").is_some() {
            self.stored(list, ty, ExprId::UNKNOWN);
            return;
        }
        let class = self.b.type_of(ty);
        let call = self.arguments(class, list);
        let kind = if list.is_some() {
            SiteKind::Call
        } else {
            SiteKind::Implicit
        };
        let path = Path::of(written);
        self.b
            .named_site(kind, call, path.identifier(), path.name());
    }

    pub(super) fn new_expression(&mut self, node: Node<'_>) -> ExprId {
        self.optional(node.field("placement"));
        self.optional(node.field("declarator"));
        let Some(written) = node.field("type") else {
            return ExprId::UNKNOWN;
        };
        let ty = self.type_specifier(written);
        let first_site = self.b.facts.sites.len();
        self.construct(ty, written, node.field("arguments"));
        // `new T` is written out, although it has no brackets.
        if let [only] = &mut self.b.facts.sites[first_site..]
            && node.field("declarator").is_none()
            && node.field("arguments").is_none()
        {
            only.kind = SiteKind::Call;
        }
        self.pointer_to(ty)
    }

    /// `T{a, b}`, and `(T){a, b}`.
    pub(super) fn braced(&mut self, node: Node<'_>) -> ExprId {
        let Some(written) = node.field("type") else {
            return ExprId::UNKNOWN;
        };
        let ty = self.type_specifier(written);
        match written.kind() {
            "type_descriptor" => _ = self.stored(node.field("value"), ty, ExprId::UNKNOWN),
            _ => self.construct(ty, written, node.field("value")),
        }
        ty
    }

    /// Walks what a variable starts as, and gives that value. `place` is the variable, unless it
    /// is local.
    pub(super) fn initialiser(
        &mut self,
        node: Node<'_>,
        declared: &Declared<'_>,
        place: ExprId,
    ) -> ExprId {
        let Some(value) = declared.value else {
            let is_defined =
                node.kind() == "declaration" && !super::types::has_word(node, "extern");
            if is_defined {
                self.construct_variable(node, declared, None);
            }
            return ExprId::UNKNOWN;
        };
        let has_sign = value.preceding().next().is_some_and(|it| it.kind() == "=");
        if has_sign || !matches!(value.kind(), "argument_list" | "initializer_list") {
            return self.stored(Some(value), declared.ty, place);
        }
        if is_auto(node) {
            return self.optional(value.first_child());
        }
        self.construct_variable(node, declared, Some(value));
        declared.ty
    }

    pub(super) fn construct_variable(
        &mut self,
        node: Node<'_>,
        declared: &Declared<'_>,
        list: Option<Node<'_>>,
    ) {
        match node.field("type") {
            Some(written) if !declared.is_indirect && !declared.is_reference => {
                self.construct(declared.ty, written, list);
            }
            _ => _ = self.stored(list, declared.ty, ExprId::UNKNOWN),
        }
    }

    /// Reads as arguments what the grammar took for the parameters of `function`.
    pub(super) fn reread_arguments(
        &mut self,
        function: Node<'_>,
        walk: impl FnOnce(&mut Self, Node<'_>),
    ) {
        let Some(list) = function.field("parameters") else {
            return;
        };
        let code = self.repaired.code.get(list.range()).unwrap_or_default();
        if let Some(tree) = list.reparse_repaired(code, "int _=f", ";") {
            tree.walk(|root| {
                if let Some(arguments) = root.descendants().find(|it| it.kind() == "argument_list")
                {
                    walk(self, arguments);
                }
            });
        }
    }

    /// `: Base(a), count_(0)`. Only that of a class is a call that is written.
    pub(super) fn member_initialiser(&mut self, node: Node<'_>) {
        let Some(path) = node.first_child().map(Path::of) else {
            return;
        };
        let (name, at) = (path.name(), path.identifier());
        let list = node
            .children()
            .last()
            .filter(|it| it.kind().ends_with("_list"));
        let class = self.path(&path, Space::TYPE);
        let field = self.b.member(self.at.receiver, name, Space::DATA);
        self.b.named_site(SiteKind::Write, field, at, name);
        let of_field = self.b.type_of(field);

        let is_class = !path.is_bare()
            || path.arguments().is_some()
            || name == self.b.facts[self.b.symbol].name
            || is_base(node, name);
        let callee = match is_class {
            true => class,
            false => self.b.expr(Expr::FirstKnown(Box::new([class, of_field]))),
        };
        let call = self.arguments(callee, list);
        let kind = if is_class {
            SiteKind::Call
        } else {
            SiteKind::Implicit
        };
        self.b.named_site(kind, call, at, name);
        if let (Some(only), Expr::Call { arguments, .. }) =
            (list.and_then(Node::first_child), &self.b.facts[call])
            && let ([argument], "identifier", false) = (&arguments[..], only.kind(), is_class)
        {
            self.b.store(only, argument.value, field);
        }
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
        matches!(facts[value], Expr::Instance(ty)
            if matches!(&facts[ty], Expr::Apply { arguments, .. }
                if arguments.iter().any(|it| !self.is_builtin(it.value))))
    }

    /// Whether a value is seen to be a number or a pointer, or nothing is known of it.
    fn is_builtin(&self, value: ExprId) -> bool {
        let facts = &self.b.facts;
        let Expr::Instance(mut ty) = facts[value] else {
            return value == ExprId::UNKNOWN;
        };
        if let Expr::Apply { generic, .. } = facts[ty] {
            ty = generic;
        }
        matches!(facts[ty], Expr::Builtin(_))
    }
}

/// Whether an initialiser is that of a base. Outside its class, only its place and spelling tell.
fn is_base(initialiser: Node<'_>, name: Name) -> bool {
    const MAX_STEPS: usize = 6;
    let mut around = std::iter::successors(Some(initialiser), |it| it.parent()).take(MAX_STEPS);
    match around.find(|it| it.kind() == "field_declaration_list") {
        Some(body) => {
            let clause = body
                .parent()
                .and_then(|class| class.child("base_class_clause"));
            clause.is_some_and(|it| it.descendants().any(|base| base.text() == name.as_str()))
        }
        None => {
            name.starts_with(char::is_uppercase)
                && initialiser.preceding().all(|it| it.kind() != ",")
        }
    }
}

/// What is called, without the brackets and the star of `(*function)(a)`.
fn called(mut node: Node<'_>) -> Node<'_> {
    loop {
        let inner = match node.kind() {
            "parenthesized_expression" => node.first_child(),
            "pointer_expression" => node.field("argument"),
            _ => None,
        };
        match inner {
            Some(inner) => node = inner,
            None => return node,
        }
    }
}
