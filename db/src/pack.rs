//! A file's sections in their stored form. Packing needs no database, so any thread can do it.

use std::mem;

use anyhow::Result;
use rkg_graph::{
    Certainty, Derived, Edge, EdgeKind, FileFacts, Flaw, Key, Name, Part, Passage, SymbolId,
    Terminal, Wire, Wiring,
};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::postings::Held;
use crate::{Link, Lookup, blob};

/// The parts of a file that are stored, and read, apart from each other.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Section {
    Source,
    Symbols,
    /// The facts without their symbols.
    Facts,
    /// The terms that come from the facts, kept so that their postings can be taken away.
    ContentTerms,
    Edges,
    /// Only of a file that [has any](crate::StoredFile::has_derived).
    Derived,
    /// The terms that come from resolving.
    EdgeTerms,
}

impl Section {
    pub const COUNT: i64 = Section::EdgeTerms as i64 + 1;
}

/// All that follows from a file's path and text.
pub struct PackedContent {
    pub(crate) sections: [(Section, Vec<u8>); 4],
    pub(crate) terms: Held,
}

impl PackedContent {
    /// `module` names the file's own module. `facts` is left as it was.
    pub fn new(
        text: &str,
        facts: &mut FileFacts,
        module: &str,
        provides: &[Key],
    ) -> Result<PackedContent> {
        let mut lookups: Vec<Lookup> = provides.iter().copied().map(Lookup::Provides).collect();
        for symbol in &facts.symbols {
            let name = symbol.parent.map_or(module, |_| symbol.name.as_str());
            lookups.push(Lookup::Declares(name));
            if symbol.member_arity.is_some() {
                lookups.push(Lookup::DeclaresMember(name));
            }
        }
        let terms = Held::count(lookups.into_iter().map(Lookup::term).collect());

        let symbols = mem::take(&mut facts.symbols);
        let rest = blob::encode(facts);
        facts.symbols = symbols;

        let sections = [
            (Section::Source, blob::encode(text)?),
            (Section::Symbols, blob::encode(&facts.symbols)?),
            (Section::Facts, rest?),
            (Section::ContentTerms, blob::encode(&terms)?),
        ];
        Ok(PackedContent { sections, terms })
    }
}

/// All that follows from resolving a file.
pub struct PackedEdges {
    pub(crate) sections: Vec<(Section, Vec<u8>)>,
    pub(crate) terms: Held,
    pub(crate) has_derived: bool,
    pub(crate) count: u32,
}

impl PackedEdges {
    pub fn new(
        path: Name,
        facts: &FileFacts,
        derived: &Derived,
        edges: &[Edge],
        wires: &[Wire],
        reads: &[Key],
    ) -> Result<PackedEdges> {
        let mut lookups: Vec<Lookup> = reads.iter().copied().map(Lookup::Reads).collect();
        for edge in edges {
            if edge.kind == EdgeKind::PartOf {
                let main = edge
                    .target
                    .map(|main| Lookup::PartOfFile(main.path.as_str()));
                lookups.extend(main.into_iter().chain([Lookup::PartOfAny]));
            } else if let Some(target) = edge.target {
                lookups.push(Lookup::Targets(target));
                lookups.push(Lookup::TargetsFile(target.path.as_str()));
            } else if edge.certainty == Certainty::Possible && edge.kind != EdgeKind::Mentions {
                lookups.push(Lookup::Possibly(edge.name.as_str()));
            }
            lookups.extend(Lookup::written(edge.kind, edge.name.as_str()));
        }
        let ends = wires
            .iter()
            .flat_map(|wire| [wire.from.symbol, wire.to.symbol]);
        lookups.extend(ends.filter(|end| end.path != path).map(Lookup::Wires));
        lookups.extend(derived.symbols.iter().map(|it| Lookup::Derives(&it.name)));
        lookups.extend(derived.labels.iter().map(|(_, it)| Lookup::Labels(it.kind)));
        let terms = Held::count(lookups.into_iter().map(Lookup::term).collect());

        let symbols = facts.symbols.iter().chain(&derived.symbols);
        let sources: Vec<Name> = symbols.map(|symbol| symbol.qualified).collect();
        let table = EdgeTable::new(&sources, edges, wires);
        let mut sections = vec![
            (Section::Edges, blob::encode(&table)?),
            (Section::EdgeTerms, blob::encode(&terms)?),
        ];
        let has_derived = !derived.is_empty();
        if has_derived {
            sections.push((Section::Derived, blob::encode(derived)?));
        }
        let count = edges.len() as u32;
        Ok(PackedEdges {
            sections,
            terms,
            has_derived,
            count,
        })
    }
}

/// A file's edges and wires, with each name spelt once.
#[derive(Serialize, Deserialize)]
pub(crate) struct EdgeTable {
    names: Vec<Name>,
    rows: Vec<EdgeRow>,
    wires: Vec<WireRow>,
}

/// Each name is a position in [`EdgeTable::names`].
#[derive(Serialize, Deserialize)]
struct EdgeRow {
    line: u32,
    column: u32,
    kind: EdgeKind,
    certainty: Certainty,
    from: usize,
    name: usize,
    target: Option<(usize, usize)>,
    arguments: Option<u16>,
    is_exact: bool,
    flaw: Option<Flaw>,
    rule: Option<usize>,
}

#[derive(Serialize, Deserialize)]
struct WireRow {
    line: u32,
    column: u32,
    /// Where it starts and ends: a symbol's path and qualified name, and the part.
    ends: [(usize, usize, Part); 2],
    key: Option<usize>,
    passage: Passage,
    builds: Option<(usize, usize)>,
}

impl EdgeTable {
    /// `sources` are the qualified names of the file's symbols.
    fn new(sources: &[Name], edges: &[Edge], wires: &[Wire]) -> EdgeTable {
        let mut names = Vec::new();
        let mut positions = FxHashMap::default();
        let mut position = |name: Name| {
            *positions.entry(name).or_insert_with(|| {
                names.push(name);
                names.len() - 1
            })
        };
        let rows = edges.iter().map(|edge| EdgeRow {
            line: edge.line,
            column: edge.column,
            kind: edge.kind,
            certainty: edge.certainty,
            from: position(sources[edge.from.0 as usize]),
            name: position(edge.name),
            target: edge
                .target
                .map(|target| (position(target.path), position(target.qualified))),
            arguments: edge.arguments,
            is_exact: edge.is_exact,
            flaw: edge.flaw,
            rule: edge.rule.map(&mut position),
        });
        let rows = rows.collect();
        let wires = wires.iter().map(|wire| WireRow {
            line: wire.line,
            column: wire.column,
            ends: [wire.from, wire.to].map(|Terminal { symbol, part }| {
                (position(symbol.path), position(symbol.qualified), part)
            }),
            key: wire.key.map(&mut position),
            passage: wire.passage,
            builds: wire
                .builds
                .map(|class| (position(class.path), position(class.qualified))),
        });
        let wires = wires.collect();
        EdgeTable { names, rows, wires }
    }

    fn symbol(&self, path: usize, qualified: usize) -> SymbolId {
        SymbolId {
            path: self.names[path],
            qualified: self.names[qualified],
        }
    }

    pub fn wires(&self) -> Vec<Wire> {
        let wire = |row: &WireRow| {
            let [from, to] = row.ends.map(|(path, qualified, part)| Terminal {
                symbol: self.symbol(path, qualified),
                part,
            });
            Wire {
                line: row.line,
                column: row.column,
                from,
                to,
                key: row.key.map(|key| self.names[key]),
                passage: row.passage,
                builds: row.builds.map(|(path, name)| self.symbol(path, name)),
            }
        };
        self.wires.iter().map(wire).collect()
    }

    pub fn links(&self, path: Name) -> Vec<Link> {
        let link = |row: &EdgeRow| Link {
            from: SymbolId {
                path,
                qualified: self.names[row.from],
            },
            line: row.line,
            column: row.column,
            kind: row.kind,
            name: self.names[row.name],
            certainty: row.certainty,
            target: row
                .target
                .map(|(path, qualified)| self.symbol(path, qualified)),
            arguments: row.arguments,
            is_exact: row.is_exact,
            flaw: row.flaw,
            wiring: row.rule.map(|rule| Wiring {
                rule: self.names[rule],
                path,
                line: row.line,
            }),
        };
        self.rows.iter().map(link).collect()
    }
}
