//! What the definitions of functions and classes have in common: a symbol, a binding and docs.

use rkg_graph::{DeclId, DeclKind, Exposure, ScopeId, SymbolIndex, SymbolKind, Visibility};

use super::decorators::Marks;
use super::expressions::plain_string;
use super::{Frame, FrameKind, NAMES, Walker};
use crate::builder::NewSymbol;
use crate::comments::clean_doc;
use crate::syntax::Node;

/// A function or a class that a later one of the same name may belong with.
#[derive(Clone, Copy)]
pub(super) struct Definition {
    symbol: SymbolIndex,
    is_overload: bool,
}

impl<'t> Walker<'t> {
    pub(super) fn definition(&mut self, whole: Node<'t>) {
        let node = whole.field("definition").unwrap_or(whole);
        let Some(name) = node.field("name") else {
            return self.block(whole);
        };
        let decorators = whole.children_of("decorator");
        let decorators: Vec<_> = decorators.filter_map(Node::first_child).collect();
        let marks = Marks {
            part: self.part_in_tests(node),
            ..self.marks(&decorators)
        };
        let in_class = matches!(self.frame().kind, FrameKind::Class(_));
        let (kind, decl_kind) = match (node.kind(), name.text()) {
            ("class_definition", _) => (SymbolKind::Class, DeclKind::Type),
            _ if let Some(part) = marks.part.filter(|_| !marks.is_property) => {
                (part.kind(), DeclKind::Function)
            }
            _ if !in_class => (SymbolKind::Function, DeclKind::Function),
            _ if marks.is_property => (SymbolKind::Property, DeclKind::Data),
            (_, "__init__" | "__new__") => (SymbolKind::Constructor, DeclKind::Function),
            _ => (SymbolKind::Method, DeclKind::Function),
        };

        let decl = self.b.decl(name.name(), decl_kind);
        let new = NewSymbol {
            start: Some(whole),
            ..NewSymbol::new(kind, name, node)
        };
        let (symbol, follows_overloads) = self.definition_symbol(decl, new, &marks);
        let outer_symbol = std::mem::replace(&mut self.b.symbol, symbol);
        let wrappers = decorators.iter().map(|it| self.decorator(*it, decl));
        self.b.facts[decl].decorators = wrappers.collect();
        if let Some(part) = marks.part {
            self.wire(part, node, decl);
        }

        // Callers see a function's overloads, not the signature that implements them.
        let is_hidden = marks.accessor.is_some() || follows_overloads && !marks.is_overload;
        let scope = self.b.scope;
        if is_hidden {
            self.b.facts[decl].owner = self.b.facts[scope].owner;
        } else if self.in_function() && !marks.is_overload {
            let value = self.b.named(decl);
            self.assign_name(name, value);
        } else {
            self.b.bind_decl(scope, decl, NAMES, Exposure::PUBLIC);
        }

        if let Some(list) = node.field("type_parameters") {
            self.b.enter_scope();
            self.type_parameters(decl, &list.children().collect::<Vec<_>>());
        }
        // What a module or class body has narrowed no longer holds when a function runs.
        let flow =
            (!self.frames.iter().any(Frame::is_function)).then(|| std::mem::take(&mut self.b.flow));
        match kind {
            SymbolKind::Class => self.class(node, decl, &marks),
            _ => self.function(node, decl, &marks),
        }
        if let Some(flow) = flow {
            self.b.flow = flow;
        }
        self.b.scope = scope;
        self.b.symbol = outer_symbol;
    }

    /// The definition's symbol, and whether it continues a run of overloads.
    fn definition_symbol(
        &mut self,
        decl: DeclId,
        new: NewSymbol<'t>,
        marks: &Marks<'t>,
    ) -> (SymbolIndex, bool) {
        let name = new.name.name();
        let earlier = self.frame().definitions.get(&name).copied();
        let follows_overloads = earlier.is_some_and(|earlier| earlier.is_overload);
        // Definitions in the branches of an `if` or a `try` are twins: one of them is the symbol.
        let holder = new.start.and_then(Node::parent).and_then(Node::parent);
        let is_twin = !self.in_function()
            && holder.is_some_and(|holder| holder.kind() != "class_definition")
            && marks.accessor.is_none();
        let symbol = match earlier {
            Some(earlier) if follows_overloads || is_twin => {
                let is_main = follows_overloads && !marks.is_overload;
                self.b.extend_symbol(earlier.symbol, decl, new, is_main)
            }
            _ => self.b.symbol(decl, new),
        };
        if let Some(accessor) = marks.accessor {
            self.b.distinguish(symbol, accessor);
        }
        let is_overload = marks.is_overload;
        let definition = Definition {
            symbol,
            is_overload,
        };
        self.frame().definitions.insert(name, definition);

        let is_mangled = name.starts_with("__") && !name.ends_with("__");
        let in_local_class = self.frames.iter().any(Frame::is_function);
        let facts = &mut self.b.facts[symbol];
        facts.doc = new.body.and_then(docstring).or(facts.doc.take());
        if is_mangled && new.kind == SymbolKind::Method || in_local_class {
            facts.visibility = Visibility::File;
        }
        (symbol, follows_overloads)
    }

    /// The body of a method sees its type parameters, but not the names in its class.
    pub(super) fn leave_class_scope(&mut self) {
        let parent = |scope: ScopeId| self.b.facts[scope].parent.unwrap_or(ScopeId::FILE);
        let (inner, outer) = (self.b.scope, parent(self.b.scope));
        if self.b.facts[inner].owner.is_some() {
            self.b.scope = outer;
        } else {
            self.b.facts[inner].parent = Some(parent(outer));
        }
    }
}

pub(crate) fn docstring(body: Node<'_>) -> Option<String> {
    doc_of_statement(body.first_child()?)
}

/// The text of a statement that is a string and nothing else.
pub(crate) fn doc_of_statement(statement: Node<'_>) -> Option<String> {
    let string = statement
        .first_child()
        .filter(|_| statement.kind() == "expression_statement")?;
    clean_doc(plain_string(string)?.text().lines())
}
