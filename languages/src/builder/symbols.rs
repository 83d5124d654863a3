//! Symbols: their places, signatures, docs, and the qualified names that make up their ids.

use rkg_graph::{
    Arity, DeclId, Location, Name, Parameter, Problem, Span, SymbolFacts, SymbolIndex, SymbolKind,
    Visibility, title_in_id,
};
use rustc_hash::FxHashMap;

use super::Builder;
use crate::syntax::Node;

const MAX_SIGNATURE: usize = 300;
/// An id spells out every name around it, so a small file can have gigabytes of them.
const MAX_IDS_MIB: usize = 32;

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

    fn signature(&self) -> String {
        let whole = self.node.range();
        let end = self.body.map_or(whole.end, |body| body.range().start);
        let text = self.node.text();
        let slice = |from: usize, to: usize| text.get(from - whole.start..to - whole.start);

        let mut pieces = Vec::new();
        let mut from = whole.start;
        let limit = end.min(whole.start + 8 * MAX_SIGNATURE);
        let header = self.node.descendants();
        // The comments before a body may be children of its first token.
        let header = header.take_while(|node| node.range().start <= limit);
        for node in header.filter(|node| node.range().start < limit) {
            let kind = node.kind();
            let is_modifier = || node.parent().is_some_and(|list| list.kind() == "modifiers");
            let is_decorator = (matches!(kind, "decorator" | "annotation" | "marker_annotation")
                || kind == "attribute" && is_modifier())
                && node.text().starts_with(['@', '['])
                || kind == "attribute_list";
            let is_decorator = is_decorator && node.range().end <= self.name.range().start;
            if (node.is_comment() || is_decorator) && node.range().start >= from {
                pieces.extend(slice(from, node.range().start));
                from = node.range().end;
            }
        }
        // Many names may share one long declaration, so only its start is read for each.
        let cut = end.min(from + 8 * MAX_SIGNATURE).max(from) - whole.start;
        pieces.extend(slice(from, whole.start + text.floor_char_boundary(cut)));
        one_line(pieces.into_iter().flat_map(str::split_whitespace))
    }
}

/// Joins words as if the declaration had been written on one line.
fn one_line<'a>(words: impl Iterator<Item = &'a str>) -> String {
    let mut line = String::new();
    for word in words {
        let closes = word.starts_with([')', ']']) || word.starts_with('>') && line.ends_with(',');
        if closes && line.ends_with(',') {
            line.pop();
        }
        let is_operator = line.ends_with(" <") || line.ends_with("<<");
        let opens = line.ends_with(['(', '[', '<']) && !is_operator;
        if !line.is_empty() && !closes && !opens {
            line.push(' ');
        }
        line.push_str(word);
        if line.len() > MAX_SIGNATURE {
            line.truncate(line.floor_char_boundary(MAX_SIGNATURE));
            line.push('…');
            return line;
        }
    }
    line.trim_end_matches([':', ';', ',', '=', ' ']).to_owned()
}

#[derive(Default)]
pub(super) struct Naming {
    /// What comes between the parent's name and its own, for a member written outside its type.
    qualifier: Option<Name>,
    /// What tells it from others of its name.
    distinction: Option<String>,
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

    /// Names a symbol `Parent.qualifier.name`: a member whose type is declared elsewhere.
    pub fn qualify(&mut self, index: SymbolIndex, qualifier: Name) {
        self.naming[index.0 as usize].qualifier = Some(qualifier);
    }

    /// Gives what to add in brackets to a symbol's id if another has the same name: its trait,
    /// its role as an accessor, or its parameter types.
    pub fn distinguish(&mut self, index: SymbolIndex, distinction: &str) {
        let mut line = one_line(distinction.split_whitespace());
        // A label keeps its colon.
        line.extend(distinction.ends_with(':').then_some(':'));
        self.naming[index.0 as usize].distinction = Some(line);
    }

    pub(super) fn check_length_of_ids(&self) -> Result<(), Problem> {
        let mut lengths: Vec<usize> = Vec::with_capacity(self.naming.len());
        for (symbol, naming) in self.facts.symbols.iter().zip(&self.naming) {
            let outer = symbol.parent.map_or(0, |index| lengths[index.0 as usize]);
            let qualifier = naming.qualifier.map_or(0, |name| name.len());
            let distinction = naming.distinction.as_ref().map_or(0, String::len);
            lengths.push(outer + qualifier + distinction + symbol.name.len() + 1);
        }
        if lengths.iter().sum::<usize>() > MAX_IDS_MIB << 20 {
            let reason = format!("the ids of its symbols take more than {MAX_IDS_MIB} MiB");
            return Err(Problem::Skipped { reason });
        }
        Ok(())
    }

    pub(super) fn qualify_symbols(&mut self) {
        let symbols = &mut self.facts.symbols;
        let path_in = |parent: &str, naming: &Naming, name: Name| {
            let parts = [parent, naming.qualifier.unwrap_or_default().as_str(), &name];
            let parts: Vec<&str> = parts.into_iter().filter(|part| !part.is_empty()).collect();
            parts.join(".")
        };
        let parent_of = |symbol: &SymbolFacts| symbol.parent.map_or(0, |index| index.0 as usize);

        let mut plain = vec![String::new()];
        for (symbol, naming) in symbols.iter().zip(&self.naming).skip(1) {
            plain.push(path_in(&plain[parent_of(symbol)], naming, symbol.name));
        }
        let mut namesakes: FxHashMap<&str, u32> = FxHashMap::default();
        for name in &plain {
            *namesakes.entry(name).or_default() += 1;
        }

        let mut taken: FxHashMap<String, u32> = FxHashMap::default();
        taken.insert(String::new(), 1);
        for (index, naming) in self.naming.iter().enumerate().skip(1) {
            let parent = symbols[parent_of(&symbols[index])].qualified;
            let mut name = path_in(&parent, naming, spelt_in_id(&symbols[index]));
            if let Some(distinction) = &naming.distinction
                && namesakes[plain[index].as_str()] > 1
            {
                name = format!("{name}({distinction})");
            }
            // A name may itself end as an ordinal does, so the result is checked again.
            while let Some(count) = taken.get_mut(&name) {
                *count += 1;
                name = format!("{name}#{count}");
            }
            symbols[index].qualified = Name::from(&name);
            taken.insert(name, 1);
        }
    }
}

fn spelt_in_id(symbol: &SymbolFacts) -> Name {
    match symbol.kind {
        SymbolKind::Test | SymbolKind::Suite => title_in_id(symbol.name),
        _ => symbol.name,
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
