//! What a rule adds to a file: symbols, labels on symbols, and edges.

use std::cmp::Reverse;

use rkg_graph::{
    Certainty, Edge, EdgeKind, Label, LabelKind, Location, Name, Span, SymbolFacts, SymbolId,
    SymbolIndex, SymbolKind, title_in_id,
};

use super::{Deriver, Position};

/// The most bytes of a name, a signature or a label.
const MAX_TEXT: usize = 300;

pub struct NewSymbol<'a> {
    pub kind: SymbolKind,
    /// Any text. A second of one name in one parent gains an ordinal in its id.
    pub name: &'a str,
    pub parent: SymbolIndex,
    pub span: Span,
    pub signature: &'a str,
}

#[derive(Clone, Copy)]
pub struct NewEdge<'a> {
    pub kind: EdgeKind,
    pub from: SymbolIndex,
    /// Without one, the edge leaves the repository, or is joined by its name when it is asked for.
    pub target: Option<SymbolId>,
    /// As written at the site.
    pub name: &'a str,
    pub at: Position,
    pub rule: Name,
}

pub(super) struct Adoption {
    by: SymbolIndex,
    first: Position,
    last: Position,
}

impl Deriver<'_> {
    /// The id of the symbol of this name that a rule adds first to the module at `path`.
    pub fn top_level_id(path: Name, name: &str) -> SymbolId {
        let qualified = title_in_id(Name::from(&on_one_line(name)));
        SymbolId { path, qualified }
    }

    /// Gives a manifest the module that its other symbols belong to, unless the file has one.
    pub fn add_module(&mut self, span: Span) {
        if self.file().facts.symbols.is_empty() && self.derived.symbols.is_empty() {
            let module = plain_symbol(SymbolKind::Module, span, span.start_line);
            self.derived.symbols.push(module);
        }
    }

    pub fn add_symbol(&mut self, new: NewSymbol<'_>) -> SymbolIndex {
        let line = new.span.start_line;
        self.add_symbol_named_at(new, line)
    }

    /// For a symbol whose name is not on its first line.
    pub fn add_symbol_named_at(&mut self, new: NewSymbol<'_>, line: u32) -> SymbolIndex {
        let name = Name::from(&on_one_line(new.name));
        let parent = self.symbol(new.parent);
        let test_only = parent.test_only;
        let qualified = match parent.qualified.as_str() {
            "" => title_in_id(name),
            outer => Name::from(&format!("{outer}.{}", title_in_id(name))),
        };
        let symbol = SymbolFacts {
            name,
            qualified: self.unique(qualified),
            parent: Some(new.parent),
            signature: on_one_line(new.signature),
            test_only,
            ..plain_symbol(new.kind, new.span, line)
        };
        self.derived.symbols.push(symbol);
        SymbolIndex((self.file().facts.symbols.len() + self.derived.symbols.len() - 1) as u32)
    }

    fn unique(&mut self, mut qualified: Name) -> Name {
        if self.taken.is_empty() {
            let declared = &self.file().facts().symbols;
            self.taken = declared.iter().map(|it| (it.qualified, 1)).collect();
        }
        while let Some(count) = self.taken.get_mut(&qualified) {
            *count += 1;
            qualified = Name::from(&format!("{qualified}#{count}"));
        }
        self.taken.insert(qualified, 1);
        qualified
    }

    /// For a symbol that other files name by an id which its name alone does not give.
    pub fn add_symbol_as(&mut self, qualified: Name, new: NewSymbol<'_>) -> SymbolIndex {
        let (index, qualified) = (self.add_symbol(new), self.unique(qualified));
        if let Some(added) = self.derived.symbols.last_mut() {
            added.qualified = qualified;
        }
        index
    }

    /// Makes a symbol a lesser place of `main`, as a translation is of its string.
    pub fn add_place(&mut self, place: SymbolIndex, main: SymbolId) {
        let symbol = self.symbol(place);
        let (line, name) = (symbol.locations[0].name_line, symbol.name);
        self.added.push(Edge {
            certainty: Certainty::Resolved,
            target: Some(main),
            ..Edge::new(EdgeKind::PartOf, place, name, (line, 0))
        });
    }

    pub fn add_label(&mut self, symbol: SymbolIndex, kind: LabelKind, value: &str, line: u32) {
        let value = on_one_line(value);
        let label = Label { kind, value, line };
        self.derived.labels.push((symbol, label));
    }

    pub fn add_edge(&mut self, new: NewEdge<'_>) {
        let name = Name::from(&on_one_line(new.name));
        self.added.push(Edge {
            certainty: Certainty::Heuristic,
            target: new.target,
            is_exact: true,
            rule: Some(new.rule),
            ..Edge::new(new.kind, new.from, name, new.at)
        });
    }

    /// Makes a derived symbol the user of what its parent uses from `first` to `last`: a route of
    /// what its inline handler calls. A test keeps its uses, as they say what it tests.
    pub fn adopt(&mut self, by: SymbolIndex, first: Position, last: Position) {
        let parent = self.symbol(by).parent.map(|parent| self.symbol(parent));
        if !parent.is_some_and(|it| matches!(it.kind, SymbolKind::Test | SymbolKind::Fixture)) {
            self.adoptions.push(Adoption { by, first, last });
        }
    }

    pub(super) fn apply_adoptions(&mut self) {
        let mut adoptions = std::mem::take(&mut self.adoptions);
        // Of two that nest, the inner one comes first, and takes its edges from their parent.
        adoptions.sort_by_key(|adoption| (adoption.last, Reverse(adoption.first)));
        for Adoption { by, first, last } in adoptions {
            let parent = self.symbol(by).parent;
            let start = self
                .edges
                .partition_point(|it| (it.line, it.column) < first);
            let rest = self.edges[start..].iter_mut();
            for edge in rest.take_while(|edge| (edge.line, edge.column) <= last) {
                if Some(edge.from) == parent {
                    edge.from = by;
                }
            }
        }
    }
}

fn plain_symbol(kind: SymbolKind, span: Span, name_line: u32) -> SymbolFacts {
    let location = Location {
        span,
        name_line,
        header_end_line: name_line,
    };
    SymbolFacts::new(kind, location)
}

fn on_one_line(text: &str) -> String {
    let mut line = String::new();
    for word in text.split_whitespace() {
        line.extend((!line.is_empty()).then_some(' '));
        line.push_str(&word[..word.floor_char_boundary(MAX_TEXT + 1)]);
        if line.len() > MAX_TEXT {
            line.truncate(line.floor_char_boundary(MAX_TEXT));
            line.push('…');
            break;
        }
    }
    line
}
