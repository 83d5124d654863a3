//! Types, each lowered to an expression that has it.
//!
//! Only what decides where a member is found is kept: a literal type is its primitive, and a
//! conditional type is either of its branches.

use rkg_graph::{DeclId, DeclKind, Expr, ExprId, Name, Parameter, SiteKind, Space, SymbolKind};

use super::definitions::Standing;
use super::expressions::string_content;
use super::{Walker, protocol};
use crate::syntax::Node;

/// A type guard's result is a tuple, with the type that it proves of its first parameter here.
/// No tuple that is written out and then used as a condition is this long.
pub(super) const GUARD_PLACE: u32 = 16;

impl<'t> Walker<'t> {
    pub(super) fn ty(&mut self, node: Node<'t>) -> ExprId {
        match node.kind() {
            "type_identifier"
            | "nested_type_identifier"
            | "generic_type"
            | "member_expression"
            | "call_expression" => self.named_type(node, SiteKind::Read),
            "predefined_type" | "literal_type" => self.primitive(node),
            "this_type" => self.frame.this,
            "union_type" => {
                let parts = self.types(node);
                self.b.union(parts)
            }
            "intersection_type" => {
                let parts = self.types(node);
                self.b.expr(Expr::Intersection(parts.into()))
            }
            "array_type" => {
                let item = self.types(node);
                self.b.builtin_instance("Array", &item)
            }
            "tuple_type" => self.tuple_type(node),
            "function_type" | "constructor_type" => self.function_type(node),
            "object_type" => self.object_type(node),
            "type_query" => {
                let value = match node.first_child() {
                    Some(import) if import.kind() == "call_expression" => {
                        self.entity(import, Space::VALUE)
                    }
                    other => self.optional(other),
                };
                self.b.like(value)
            }
            "lookup_type" => self.lookup_type(node),
            "conditional_type" => self.conditional_type(node),
            "infer_type" => self.optional_type(node.first_child()),
            "template_literal_type" | "index_type_query" => {
                self.types(node);
                self.b.builtin_instance("String", &[])
            }
            "required_parameter" | "optional_parameter" => self.optional_type(node.field("type")),
            "type_predicate" | "asserts" => {
                self.types(node);
                ExprId::UNKNOWN
            }
            // Annotations, parentheses, `readonly` and their like.
            _ => self.types(node).pop().unwrap_or(ExprId::UNKNOWN),
        }
    }

    fn optional_type(&mut self, node: Option<Node<'t>>) -> ExprId {
        node.map_or(ExprId::UNKNOWN, |node| self.ty(node))
    }

    fn types(&mut self, node: Node<'t>) -> Vec<ExprId> {
        node.children().map(|child| self.ty(child)).collect()
    }

    fn primitive(&mut self, node: Node<'t>) -> ExprId {
        let word = node
            .first_child()
            .map_or(node.text(), |literal| literal.kind());
        self.keyword_type(word).unwrap_or(ExprId::UNKNOWN)
    }

    pub(super) fn keyword_type(&mut self, word: &str) -> Option<ExprId> {
        Some(match word {
            "string" => self.b.builtin_instance("String", &[]),
            "number" | "bigint" | "unary_expression" => self.b.builtin_instance("Number", &[]),
            "boolean" | "true" | "false" => self.b.builtin_instance("Boolean", &[]),
            "null" | "undefined" | "void" | "never" => self.b.expr(Expr::Null),
            _ => return None,
        })
    }

    /// A type that is written by name, with a site of the given kind at that name.
    pub(super) fn named_type(&mut self, node: Node<'t>, site: SiteKind) -> ExprId {
        let path = match node.kind() {
            "generic_type" => node.field("name").unwrap_or(node),
            _ => node,
        };
        let named = self.entity(path, Space::TYPE);
        let at = path
            .field("name")
            .or(path.field("property"))
            .unwrap_or(path);
        let written = if site == SiteKind::Read { at } else { path };
        self.b.named_site(site, named, at, written.name());
        let applied = self.applied(named, node.field("type_arguments"));
        self.b.instance(applied)
    }

    /// A dotted name, which may start with `import("path")`.
    pub(super) fn entity(&mut self, node: Node<'t>, space: Space) -> ExprId {
        let outer = node.field("module").or(node.field("object"));
        match (outer, node.field("name").or(node.field("property"))) {
            (Some(outer), Some(name)) => {
                let of = self.entity(outer, Space::ANY);
                self.b.member(of, name.name(), space)
            }
            _ if node.kind() == "call_expression" => {
                let path = node.field("arguments").and_then(Node::first_child);
                self.source(path)
                    .map_or(ExprId::UNKNOWN, |(module, _)| module)
            }
            _ => self.b.lookup(node.name(), space),
        }
    }

    pub(super) fn applied(&mut self, generic: ExprId, arguments: Option<Node<'t>>) -> ExprId {
        let arguments = arguments.map_or(Vec::new(), |list| self.types(list));
        self.b.apply(generic, &arguments)
    }

    /// Declares the type parameters of `node` in the current scope, as those of `decl`.
    pub(super) fn type_parameters(&mut self, decl: DeclId, node: Node<'t>) {
        let mut parameters = Vec::new();
        for one in node.children_in("type_parameters") {
            let name = one.field("name").map_or(Name::default(), Node::name);
            self.type_variables.insert(name.as_str());
            let (parameter, instance) = self.b.type_parameter(name);
            let bound = one.field("constraint").map(|bound| self.ty(bound));
            self.b.add_bases(parameter, bound);
            self.b.facts[parameter].value = self.optional_type(one.field("value"));
            parameters.push(instance);
        }
        self.b.facts[decl].type_parameters = parameters.into();
    }

    pub(super) fn alias(&mut self, node: Node<'t>, standing: Standing<'t>) {
        let Some(name) = node.field("name") else {
            return self.descend(node);
        };
        let decl = self.b.decl(name.name(), DeclKind::Alias);
        let value = node.field("value");
        let mut new = standing.symbol(SymbolKind::TypeAlias, name, node);
        new.body = value.filter(|value| value.span().line_count() > 1);
        let symbol = self.new_symbol(decl, new);
        self.b.distinguish(symbol, "type");
        self.bind(decl, Space::TYPE, standing);

        let outer = (
            self.b.enter_scope(),
            std::mem::replace(&mut self.b.symbol, symbol),
        );
        self.type_parameters(decl, node);
        self.inferences.clear();
        self.b.facts[decl].value = self.optional_type(value);
        self.b.facts[decl].bases = std::mem::take(&mut self.inferences).into();
        (self.b.scope, self.b.symbol) = outer;
    }

    /// The declared result of a function that has these parameters.
    pub(super) fn result_type(&mut self, node: Node<'t>, parameters: &[Parameter]) -> ExprId {
        let predicate = match node.kind() {
            "type_predicate_annotation" => node.first_child().unwrap_or(node),
            _ => node,
        };
        let subject = predicate
            .field("name")
            .filter(|_| predicate.kind() == "type_predicate");
        if subject.is_none() || subject.map(Node::name) != parameters.first().map(|one| one.name) {
            return self.ty(node);
        }
        let mut parts = vec![self.b.expr(Expr::Null); GUARD_PLACE as usize];
        parts.push(self.optional_type(predicate.field("type")));
        self.b.expr(Expr::Tuple(parts.into()))
    }

    fn tuple_type(&mut self, node: Node<'t>) -> ExprId {
        let mut parts = self.types(node);
        let mut has_rest = false;
        for (part, written) in parts.iter_mut().zip(node.children()) {
            if written.text().starts_with("...") {
                *part = self.part_of(*part, protocol::ITEM);
                has_rest = true;
            }
        }
        if !has_rest {
            return self.b.expr(Expr::Tuple(parts.into()));
        }
        let item = self.b.union(parts);
        self.b.builtin_instance("Array", &[item])
    }

    fn object_type(&mut self, node: Node<'t>) -> ExprId {
        if let Some(source) = copied_type(node) {
            return self.ty(source);
        }
        let decl = self.b.decl(Name::default(), DeclKind::Object);
        let outer = self.b.scope;
        self.b.scope = self.b.member_scope(decl);
        self.members(decl, node);
        self.b.scope = outer;
        self.b.named(decl)
    }

    fn lookup_type(&mut self, node: Node<'t>) -> ExprId {
        let [of, key] = node.children().collect::<Vec<_>>()[..] else {
            return ExprId::UNKNOWN;
        };
        let of = self.ty(of);
        self.ty(key);
        match (
            key.first_child().and_then(string_content),
            key.text().parse(),
        ) {
            (Some(name), _) => self.part_of(of, name),
            (_, Ok(index)) => self.element_of(of, index, protocol::INDEX),
            _ => self.part_of(of, protocol::INDEX),
        }
    }

    fn conditional_type(&mut self, node: Node<'t>) -> ExprId {
        let checked = self.optional_type(node.field("left"));
        let outer = self.b.enter_scope();
        // What the pattern infers is declared here, though it may be written in a function type.
        let mut inferred = Vec::new();
        for name in node.fields("right").flat_map(inferred_names) {
            inferred.push(self.b.type_parameter(name).1);
        }
        let pattern = self.optional_type(node.field("right"));
        if !inferred.is_empty() {
            let parts = [checked, pattern].into_iter().chain(inferred).collect();
            let inference = self.b.expr(Expr::Tuple(parts));
            self.inferences.push(inference);
        }
        let chosen = self.optional_type(node.field("consequence"));
        self.b.scope = outer;
        let other = self.optional_type(node.field("alternative"));
        self.b.union([chosen, other])
    }
}

/// The names after `infer` in the first part of a pattern.
fn inferred_names(pattern: Node<'_>) -> impl Iterator<Item = Name> {
    const MAX_PATTERN_NODES: usize = 1_000;
    let nodes = pattern.subtree().take(MAX_PATTERN_NODES);
    let marks = nodes.filter(|node| node.kind() == "infer_type");
    marks.filter_map(Node::first_child).map(Node::name)
}

/// The `T` of `{ [K in Keys]: T[K] }`, which has the members of `T`.
fn copied_type(object: Node<'_>) -> Option<Node<'_>> {
    let signature = object.first_child()?;
    let key = signature.child("mapped_type_clause")?.field("name")?;
    let value = signature.field("type")?.first_child()?;
    let is_copy = value.kind() == "lookup_type" && value.children().nth(1)?.text() == key.text();
    value.first_child().filter(|_| is_copy)
}

/// How many parts of a rest parameter's tuple type a call must pass.
pub(super) fn required_parts(parameter: Node<'_>) -> usize {
    let tuple = parameter.field("type").and_then(Node::first_child);
    let parts = tuple.into_iter().flat_map(Node::children);
    parts
        .take_while(|part| !part.kind().starts_with("optional_"))
        .count()
}
