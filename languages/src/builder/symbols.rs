//! Symbols and their places.

use rkg_graph::{
    Arity, DeclId, Location, Name, Parameter, Span, SymbolFacts, SymbolIndex, SymbolKind,
    Visibility,
};

use super::Builder;
use super::ids::Naming;
use super::signatures::one_line;
use crate::syntax::Node;

#[derive(Clone, Copy)]
pub struct NewSymbol<'t> {
    pub kind: SymbolKind,
    pub name: Node<'t>,
    /// The declaration, without decorators or attributes that the grammar puts beside it.
    pub node: Node<'t>,
    /// Where the signature ends. Without one, all of `node` is the signature.
    pub body: Option<Node<'t>>,
    /// The first decorator, attribute or keyword that belongs to it and lies outside `node`.
    pub start: Option<Node<'t>>,
}

impl<'t> NewSymbol<'t> {
    /// A declaration whose body, if it has one, is its field `body`.
    pub fn new(kind: SymbolKind, name: Node<'t>, node: Node<'t>) -> NewSymbol<'t> {
        NewSymbol {
            kind,
            name,
            node,
            body: node.field("body"),
            start: None,
        }
    }

    fn location(&self) -> Location {
        let end_line = self.node.span().end_line;
        let before_body = self.body.and_then(|body| {
            let previous = body.preceding().find(|token| !token.is_comment());
            previous.map(|token| token.span().end_line)
        });
        Location {
            span: Span {
                start_line: self.start.unwrap_or(self.node).line().min(self.name.line()),
                end_line,
            },
            name_line: self.name.line(),
            header_end_line: before_body.unwrap_or(end_line).max(self.name.line()),
        }
    }
}

impl Builder {
    pub(super) fn module_symbol(&mut self, root: Node<'_>) {
        let location = Location {
            span: Span {
                start_line: 1,
                ..root.span()
            },
            name_line: 1,
            header_end_line: 1,
        };
        self.push_symbol(Name::default(), SymbolKind::Module, location);
        self.facts[SymbolIndex::MODULE].parent = None;
    }

    /// Makes a declaration a symbol, inside the current one and under the declaration's name.
    pub fn symbol(&mut self, decl: DeclId, new: NewSymbol<'_>) -> SymbolIndex {
        let index = self.push_symbol(self.facts[decl].name, new.kind, new.location());
        self.facts[index].signature = new.signature();
        self.facts[decl].symbol = Some(index);
        index
    }

    /// Makes a declaration one more place of an existing symbol: an overload or a twin. The place
    /// that is shown is the first, unless a later one `is_main`.
    pub fn extend_symbol(
        &mut self,
        index: SymbolIndex,
        decl: DeclId,
        new: NewSymbol<'_>,
        is_main: bool,
    ) -> SymbolIndex {
        self.facts[decl].symbol = Some(index);
        let symbol = &mut self.facts[index];
        if is_main {
            symbol.locations.insert(0, new.location());
            symbol.signature = new.signature();
        } else {
            symbol.locations.push(new.location());
        }
        index
    }

    fn push_symbol(&mut self, name: Name, kind: SymbolKind, location: Location) -> SymbolIndex {
        let parent = self.facts.symbols.get(self.symbol.0 as usize);
        // What is declared inside a function cannot be named from another file.
        let is_local = parent
            .is_some_and(|parent| parent.kind.is_callable() || parent.kind == SymbolKind::Suite);
        let symbol = SymbolFacts {
            name,
            parent: Some(self.symbol),
            visibility: match is_local && !matches!(kind, SymbolKind::Method) {
                true => Visibility::File,
                false => Visibility::Public,
            },
            test_only: parent.is_some_and(|parent| parent.test_only),
            ..SymbolFacts::new(kind, location)
        };
        self.facts.symbols.push(symbol);
        self.naming.push(Naming::default());
        SymbolIndex(self.facts.symbols.len() as u32 - 1)
    }

    /// Gives a symbol a signature that no one node holds.
    pub fn set_header(&mut self, index: SymbolIndex, text: &str) {
        self.facts[index].signature = one_line(text.split_whitespace());
    }
}

pub fn arity(parameters: &[Parameter]) -> Arity {
    let is_required = |one: &&Parameter| !one.optional && one.variadic.is_none();
    let is_variadic = parameters.iter().any(|one| one.variadic.is_some());
    Arity {
        min: parameters.iter().filter(is_required).count() as u16,
        max: (!is_variadic).then_some(parameters.len() as u16),
    }
}
