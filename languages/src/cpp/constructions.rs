//! Calls of constructors: by `new`, by braces, for a variable, and for a base or a field.

use rkg_graph::{Expr, ExprId, Name, SiteKind, Space};

use super::Walker;
use super::declarators::Declared;
use super::names::Path;
use super::types::{has_word, is_auto, is_primitive};
use crate::syntax::Node;

impl Walker<'_> {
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
            let is_defined = node.kind() == "declaration" && !has_word(node, "extern");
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
}

/// Whether an initialiser is that of a base. Outside its class, only its place and spelling tell.
fn is_base(initialiser: Node<'_>, name: Name) -> bool {
    const MAX_STEPS: usize = 5;
    let mut around = initialiser.ancestors().take(MAX_STEPS);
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
