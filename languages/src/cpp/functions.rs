//! Functions, methods, constructors and lambdas.

use rkg_graph::{DeclId, DeclKind, Exposure, ExprId, Name, Parameter, Space, SymbolKind};
use rkg_resolve::{Nominal, READ_ONLY, markers};
use rustc_hash::FxHashSet;

use super::declarations::Prefix;
use super::declarators::Declared;
use super::linking::{WHOLE, link_name};
use super::names::Path;
use super::symbols::Identity;
use super::types::{POINTEE, has_word, is_auto};
use super::{C_SOURCE, Home, Walker, joined, testing};
use crate::builder::{NewSymbol, Walk, arity};
use crate::spelling::CONSTRUCTOR;
use crate::syntax::Node;

impl Walker<'_> {
    /// A prototype or a definition. It leaves its symbol as the current one.
    pub(super) fn function(
        &mut self,
        node: Node<'_>,
        prefix: &Prefix<'_>,
        declared: Declared<'_>,
        (name, declarator): (Node<'_>, Node<'_>),
    ) {
        let path = Path::of(name);
        let decl = self.b.decl(path.name(), DeclKind::Function);
        let kind = self.function_kind(node, &path);
        let first_site = self.b.facts.sites.len();
        let outside = self.b.scope;
        self.enter_qualifiers(&path);
        let parameters = self.parameters(declarator);
        let trailing = declarator
            .child("trailing_return_type")
            .and_then(Node::first_child);
        self.declare_parameters(&parameters.list);
        let result = trailing.map_or(declared.ty, |it| self.type_specifier(it));

        let is_const = has_word(declarator, "const");
        let suffix = declarator.child("ref_qualifier").map_or("", Node::text);
        let suffix = format!("{suffix}{}", if is_const { " const" } else { "" });
        let shape = format!("({}){suffix}", parameters.types);
        let outer = path.outer("::");
        let identity = Identity {
            outer: &outer,
            shape: if self.file_type == C_SOURCE {
                "()"
            } else {
                &shape
            },
            is_definition: node.kind() == "function_definition" && !is_pure(node),
        };
        let new = NewSymbol {
            body: node.child("field_initializer_list").or(body_of(node)),
            start: prefix.start,
            ..NewSymbol::new(kind, path.identifier(), node)
        };
        self.enter_symbol(decl, new, &identity);
        let symbol = self.b.symbol;
        self.b
            .give_sites(first_site..self.b.facts.sites.len(), symbol);
        self.b
            .distinguish(symbol, format!("{}{suffix}", parameters.types).trim());

        let is_member = matches!(self.at.home, Home::Class(_));
        let is_static = has_word(node, "static");
        if is_static && !is_member {
            self.keep_to_file();
        }
        // A method that is defined in its class has no other place.
        let is_whole = if is_member {
            identity.is_definition
        } else {
            is_static
        };
        if self.is_linked() && !is_whole {
            let shape = if self.file_type == C_SOURCE {
                ""
            } else {
                &shape
            };
            let link_name = link_name(&self.full_path(&outer), shape);
            self.link(decl, &link_name, identity.is_definition, new.name);
        } else if self.is_linked() && identity.is_definition {
            self.link(decl, &link_name(WHOLE, ""), true, new.name);
        }
        if is_member && kind != SymbolKind::Constructor {
            self.b.facts[symbol].member_arity = Some(arity(&parameters.list));
        }
        if kind == SymbolKind::Fixture && is_member {
            self.hook(decl, new.name);
        }

        let facts = &mut self.b.facts[decl];
        facts.type_parameters = prefix.parameters.as_slice().into();
        facts.is_abstract =
            has_word(node, "virtual") || declarator.child("virtual_specifier").is_some();
        if is_const {
            self.enter_const_method(decl);
        }
        self.b.mark_parameters(&parameters.list);
        let returned = self.function_body(node, declarator);
        let result = match is_auto(node) && trailing.is_none() {
            true => self.deduced(node, &declared, returned),
            false => result,
        };
        let is_reference =
            declared.is_reference || trailing.is_some_and(|it| it.text().ends_with('&'));
        let result = if is_reference {
            self.reference(result)
        } else {
            result
        };
        // Before C23, empty brackets say nothing of the parameters.
        let is_unsaid = declarator
            .field("parameters")
            .is_some_and(|it| it.first_child().is_none());
        self.b.set_signature(decl, parameters.list, result).lenient = self.is_c && is_unsaid;

        self.b.scope = outside;
        if path.is_bare() && path.arguments().is_none() {
            self.bind_function(decl, kind, node, &path);
        }
    }

    fn function_kind(&self, node: Node<'_>, path: &Path<'_>) -> SymbolKind {
        let class = match (path.scopes.last(), self.at.home) {
            (Some(_), _)
                if self
                    .tables
                    .contains_key(&joined(&self.namespace(), &path.outer("::"))) =>
            {
                None
            }
            (Some(outer), _) => Some(Path::of(*outer).name()),
            (None, Home::Class(class)) => Some(self.b.facts[class].name),
            (None, _) => None,
        };
        match class {
            None => SymbolKind::Function,
            Some(class) if class == path.name() && node.field("type").is_none() => {
                SymbolKind::Constructor
            }
            Some(_) if testing::is_hook(&path.name()) => SymbolKind::Fixture,
            Some(_) => SymbolKind::Method,
        }
    }

    /// Brings into scope the classes and namespaces that a definition is written outside of.
    pub(super) fn enter_qualifiers(&mut self, path: &Path<'_>) {
        for outer in self.qualifiers(path) {
            self.b.enter_scope();
            self.b.glob(outer, Exposure::LOCAL).privileged = true;
            self.at.receiver = self.b.instance(outer);
        }
    }

    fn enter_const_method(&mut self, decl: DeclId) {
        self.b.facts[decl].value = self.builtin_type(READ_ONLY);
        self.at.receiver = self.read_only(self.at.receiver);
        self.b.enter_scope();
        self.b.glob(self.at.receiver, Exposure::LOCAL);
    }

    fn bind_function(&mut self, decl: DeclId, kind: SymbolKind, node: Node<'_>, path: &Path<'_>) {
        let (name, at) = (path.name(), path.identifier());
        let Some(signature) = self.b.facts[decl].signature.as_deref() else {
            return;
        };
        let (result, takes) = (signature.result, arity(&signature.parameters));
        let is_implicit = node.child("explicit_function_specifier").is_none();
        if kind == SymbolKind::Constructor {
            if is_implicit && takes.accepts(Some(1)) {
                let converter = markers::CONVERTER.into();
                self.bind_decl_as(converter, decl, Space::FUNCTION, at);
            }
            return self.bind_decl_as(CONSTRUCTOR.into(), decl, Space::FUNCTION, at);
        }
        self.bind_decl(decl, Space::FUNCTION, at);
        if let Some(renamed) = self.repaired.renames.get(&name).filter(|it| **it != name) {
            self.bind_decl_as(*renamed, decl, Space::FUNCTION, at);
        }
        let Home::Class(class) = self.at.home else {
            return;
        };
        match name.as_str() {
            "operator->" => {
                let pointee = self.pointee(result);
                self.hidden_field(class, POINTEE, pointee);
            }
            "operator*" if takes.accepts(Some(0)) => self.hidden_field(class, POINTEE, result),
            _ if path.last.kind() == "operator_cast" && is_implicit => {
                self.hidden_field(class, Nominal::PLAIN.conversion_member, result);
            }
            _ => {}
        }
    }

    fn declare_parameters(&mut self, parameters: &[Parameter]) {
        for parameter in parameters {
            // Inside, what was given as a temporary has a name.
            let ty = match self.has_mark(parameter.value, READ_ONLY) {
                true => parameter.value,
                false => self.unmarked(parameter.value),
            };
            self.b.declare(parameter.name, ty);
        }
    }

    /// Walks a definition's body, and gives what it returns.
    fn function_body(&mut self, node: Node<'_>, declarator: Node<'_>) -> ExprId {
        self.in_function(|this| {
            for part in node
                .children()
                .filter(|_| node.kind() == "function_definition")
            {
                match part.kind() {
                    "field_initializer_list" | "compound_statement" | "try_statement" => {
                        this.statement(part)
                    }
                    // The types of the parameters, in the oldest C.
                    "declaration" if part.range().start > declarator.range().start => {
                        this.local_declaration(part)
                    }
                    _ => {}
                }
            }
        })
    }

    pub(super) fn in_function(&mut self, walk: impl FnOnce(&mut Self)) -> ExprId {
        let outer = std::mem::take(&mut self.returns);
        self.in_block(|this| {
            (this.at.home, this.at.function) = (Home::Block, this.b.symbol);
            walk(this);
        });
        let returned = std::mem::replace(&mut self.returns, outer);
        // Every `return` gives the same type, so one that is known speaks for all.
        let first = returned.into_iter().find(|it| *it != ExprId::UNKNOWN);
        first.unwrap_or(ExprId::UNKNOWN)
    }

    pub(super) fn lambda(&mut self, node: Node<'_>) -> ExprId {
        self.in_block(|this| {
            let captures = node.children_in("captures");
            for capture in captures {
                if let Some(name) = capture.field("left") {
                    let value = this.optional(capture.field("right"));
                    let ty = this.b.like(value);
                    this.b.declare(name.name(), ty);
                }
            }
            if let Some(list) = node.field("template_parameters") {
                this.template_parameters(Some(list));
            }
            let declarator = node.field("declarator");
            let parameters = declarator
                .map(|it| this.parameters(it).list)
                .unwrap_or_default();
            this.declare_parameters(&parameters);
            let written = declarator.and_then(|it| it.child("trailing_return_type")?.first_child());
            let written = written.map(|it| this.type_specifier(it));
            let returned = this.in_function(|this| {
                node.field("body")
                    .into_iter()
                    .for_each(|it| this.statement(it))
            });
            this.b
                .function_value(parameters, written.unwrap_or(returned))
        })
    }
}

pub(super) fn defined_in(file: Node<'_>) -> FxHashSet<Name> {
    let definitions = file.children_of("function_definition");
    let names = definitions.map(|definition| definition.innermost(|it| it.field("declarator")));
    names
        .filter(|it| it.kind() == "identifier")
        .map(Node::name)
        .collect()
}

fn body_of(definition: Node<'_>) -> Option<Node<'_>> {
    definition
        .field("body")
        .or(definition.child("try_statement"))
}

fn is_pure(definition: Node<'_>) -> bool {
    definition.child("pure_virtual_clause").is_some()
}
