//! Type annotations, with the special forms of `typing`.

use rkg_graph::{DeclId, Expr, ExprId, Name, Space};

use super::expressions::{last_name, plain_string};
use super::{NAMES, Walker};
use crate::syntax::Node;

/// The name of a generic type and its arguments, whichever way the grammar parsed them.
pub(super) fn generic_parts(node: Node<'_>) -> Option<(Node<'_>, Vec<Node<'_>>)> {
    match node.kind() {
        "type" => generic_parts(node.first_child()?),
        "subscript" => Some((node.field("value")?, node.fields("subscript").collect())),
        "generic_type" => {
            let arguments = node.child("type_parameter")?.children();
            Some((node.first_child()?, arguments.collect()))
        }
        _ => None,
    }
}

impl<'t> Walker<'t> {
    /// Walks what follows the type in each `Annotated`, which is code that runs.
    fn metadata(&mut self, annotation: Node<'t>) {
        match generic_parts(annotation) {
            Some((generic, arguments)) if self.special_form(generic) == "Annotated" => {
                for (index, argument) in arguments.into_iter().enumerate() {
                    let inner = argument.first_child().filter(|_| argument.kind() == "type");
                    match index {
                        0 => self.metadata(argument),
                        _ => _ = self.expression(inner.unwrap_or(argument)),
                    }
                }
            }
            _ => annotation.children().for_each(|part| self.metadata(part)),
        }
    }

    /// As [`annotation`](Self::annotation), with its metadata.
    pub(super) fn whole_annotation(&mut self, node: Node<'t>) -> ExprId {
        self.metadata(node);
        self.annotation(node)
    }
}

// These take nodes of any lifetime, because a quoted annotation is a tree of its own.
impl Walker<'_> {
    /// A value of the annotated type.
    pub(super) fn annotation(&mut self, node: Node<'_>) -> ExprId {
        if let Some((generic, arguments)) = generic_parts(node) {
            return self.generic_annotation(generic, &arguments);
        }
        match (node.kind(), node.first_child()) {
            ("type" | "parenthesized_expression" | "expression_statement", Some(inner)) => {
                self.annotation(inner)
            }
            ("union_type" | "binary_operator", _) => {
                let choices = self.annotations(&node.children().collect::<Vec<_>>());
                self.b.union(choices)
            }
            ("none", _) => self.b.expr(Expr::Null),
            ("string", _) => self.quoted_annotation(node).unwrap_or(ExprId::UNKNOWN),
            _ => match (self.special_form(node), self.enclosing_class()) {
                ("Self", Some(class)) => self.b.expr(Expr::This(class)),
                _ => {
                    let class = self.type_name(node);
                    self.b.instance(class)
                }
            },
        }
    }

    fn annotations(&mut self, nodes: &[Node<'_>]) -> Vec<ExprId> {
        nodes.iter().map(|node| self.annotation(*node)).collect()
    }

    fn quoted_annotation(&mut self, string: Node<'_>) -> Option<ExprId> {
        let tree = plain_string(string)?.reparse("(", ")")?;
        tree.error_line.is_none().then_some(())?;
        tree.walk(|root| Some(self.annotation(root.first_child()?)))
    }

    /// The class that a name or a dotted name stands for.
    fn type_name(&mut self, node: Node<'_>) -> ExprId {
        let mut parts = node.children();
        match (node.kind(), parts.next(), parts.next()) {
            ("identifier", ..) => self.b.read_name(node, NAMES),
            ("type", Some(inner), _) => self.type_name(inner),
            ("attribute" | "member_type", Some(of), Some(name)) => {
                let of = self.type_name(of);
                let member = self.b.member(of, name.name(), NAMES);
                self.b.read(member, name)
            }
            _ => ExprId::UNKNOWN,
        }
    }

    fn generic_annotation(&mut self, generic: Node<'_>, arguments: &[Node<'_>]) -> ExprId {
        match (self.special_form(generic), arguments) {
            ("Optional" | "Union", _) => {
                let choices = self.annotations(arguments);
                self.b.union(choices)
            }
            (
                "Annotated" | "ClassVar" | "Final" | "InitVar" | "NotRequired" | "ReadOnly"
                | "Required",
                [inner, ..],
            ) => self.annotation(*inner),
            ("Literal", [first, ..]) => {
                match first.descendants().find(|one| one.kind() == "string_start") {
                    Some(_) => self.b.builtin_instance("str", &[]),
                    None => ExprId::UNKNOWN,
                }
            }
            ("Type" | "type", [inner]) => {
                let instance = self.annotation(*inner);
                self.b.type_of(instance)
            }
            ("Tuple" | "tuple", [item, rest]) if rest.text() == "..." => {
                let item = self.annotation(*item);
                self.b.builtin_instance("tuple", &[item])
            }
            ("Tuple" | "tuple", _) => {
                let parts = self.annotations(arguments);
                self.b.expr(Expr::Tuple(parts.into()))
            }
            ("Callable", [parameters, result]) => {
                let list = parameters.child("list").unwrap_or(*parameters);
                let listed = list.children().filter(|_| list.kind() == "list");
                let parameters = self.annotations(&listed.collect::<Vec<_>>());
                let result = self.annotation(*result);
                self.b.function_type(&parameters, result)
            }
            _ => {
                let class = self.type_name(generic);
                let arguments = self.annotations(arguments);
                let applied = self.b.apply(class, &arguments);
                self.b.instance(applied)
            }
        }
    }

    /// The name that `typing` has for this, where the file imports it from there.
    pub(super) fn typing_name(&self, node: Node<'_>) -> Option<&'static str> {
        let imported = |name: Node<'_>| {
            let name = (name.kind() == "identifier").then(|| name.name())?;
            self.typing.get(&name).map(Name::as_str)
        };
        match node.field("object") {
            Some(module) => imported(module)?
                .is_empty()
                .then(|| last_name(node).name().as_str()),
            None => imported(node),
        }
    }

    /// As [`typing_name`](Self::typing_name), or else the last name as it is spelt, since projects
    /// often import these through a module of their own.
    pub(super) fn special_form<'n>(&self, node: Node<'n>) -> &'n str {
        self.typing_name(node).unwrap_or(last_name(node).text())
    }

    /// Declares the parameters in `def f[T: Bound]` or `class C[T]`, in the current scope.
    pub(super) fn type_parameters(&mut self, decl: DeclId, list: &[Node<'_>]) {
        let mut parameters = Vec::new();
        for entry in list {
            let mut names = entry.descendants();
            let Some(name) = names.find(|node| node.kind() == "identifier") else {
                continue;
            };
            let (parameter, value) = self.b.type_parameter(name.name());
            let constrained = entry.child("constrained_type");
            if let Some(bound) = constrained.and_then(|one| one.children().nth(1)) {
                self.b.facts[parameter].bases = [self.annotation(bound)].into();
            }
            parameters.push(value);
        }
        self.b.facts[decl].type_parameters = parameters.into();
    }

    /// The names in a base's type arguments. Those that are type variables are the class's own.
    pub(super) fn mentioned_types(&mut self, arguments: &[Node<'_>]) -> Vec<ExprId> {
        let mut mentioned = Vec::new();
        for argument in arguments {
            for node in argument.subtree() {
                if node.kind() == "identifier" && node.role() != "attribute" {
                    let named = self.b.name(node.name(), Space::TYPE);
                    mentioned.push(self.b.instance(named));
                }
            }
        }
        mentioned
    }
}
