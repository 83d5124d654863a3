//! What the repository's prose says about its code: the sections that name a symbol, and a search
//! of sections and doc comments.

mod meaning;
mod render;
mod surroundings;

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use rkg_graph::{Certainty, EdgeKind, FileRole, Name, SymbolId};
use serde::Serialize;

use crate::lookup::check_length;
use crate::symbol::Declared;
use crate::uses::Edge;
use crate::verbs::search::Hit;
use crate::view::is_within;
use crate::{Listing, Page, Symbol, View};
use meaning::Meanings;

#[derive(Debug, Clone, Serialize)]
pub(crate) struct Docs {
    pub symbol: Symbol,
    pub doc: Option<String>,
    pub sections: Page<DocSection>,
    /// For a page or a section, the code that it names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub names: Option<Page<Named>>,
}

/// A symbol that a section names, at its most certain mention there.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct Named {
    pub symbol: Symbol,
    pub path: Name,
    pub line: u32,
    pub text: String,
    pub certainty: Certainty,
}

/// A section that names a symbol, at the mention that tells the most.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct DocSection {
    /// Its signature is its title. Text before any heading belongs to the file.
    pub section: Symbol,
    pub path: Name,
    pub line: u32,
    /// That line, trimmed.
    pub text: String,
    /// The symbol that was asked about, or the member of it that the line names.
    pub named: SymbolId,
    /// `Possible` where the name may as well mean something else.
    pub certainty: Certainty,
    /// How many of the section's lines name the symbol.
    pub mentions: usize,
    /// Whether it tells of past versions, and so need not follow the code.
    pub changelog: bool,
}

impl DocSection {
    /// Whether it surely speaks of the symbol as it is now, and is more than a directive that
    /// includes the symbol's own doc comment.
    pub fn is_telling(&self) -> bool {
        let includes = [".. auto", ":members:", "::: "];
        let only_includes = includes.iter().any(|start| self.text.starts_with(start));
        self.certainty == Certainty::Resolved && !self.changelog && !only_includes
    }

    pub fn title(&self) -> &str {
        match self.section.signature.as_str() {
            "" => self.section.label(),
            title => title,
        }
    }
}

/// One place where a page names a symbol.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Mention {
    pub section: SymbolId,
    pub path: Name,
    pub line: u32,
    /// The name, with a dot between its parts.
    pub written: Name,
    /// The line, trimmed.
    pub text: String,
}

impl View {
    /// The sections that name a symbol, best first. A type or a file is named by its members too.
    pub fn docs_of(&self, id: SymbolId) -> Result<Vec<DocSection>> {
        let id = self.snapshot.main_of(id)?;
        let symbol = self.declared(id)?;
        let mut subjects = vec![symbol];
        if symbol.parent.is_none() || symbol.kind.is_type() {
            subjects.extend(self.outline(symbol)?);
        }
        let mut by_section: BTreeMap<SymbolId, Vec<Edge>> = BTreeMap::new();
        for edge in self.mentions_of(&subjects)? {
            by_section.entry(edge.from).or_default().push(edge);
        }

        let mut ranked = Vec::new();
        for (section, edges) in by_section {
            let section = self.declared(section)?;
            let is_of_a_part = |edge: &Edge| edge.target != Some(id);
            let strength = |edge: &&Edge| {
                (
                    is_of_a_part(edge),
                    edge.certainty,
                    !edge.is_exact,
                    edge.line,
                )
            };
            let Some(best) = edges.iter().min_by_key(strength) else {
                continue;
            };
            let lines: HashSet<_> = edges.iter().map(|edge| edge.line).collect();
            let is_titled = lines.contains(&section.location().name_line);
            let changelog = is_changelog(&best.from.path);
            let closeness = (is_of_a_part(best), best.certainty);
            let rank = (changelog, closeness, !is_titled, !best.is_exact);
            let found = DocSection {
                section: Symbol::of(section),
                path: best.from.path,
                line: best.line,
                text: self.lines_of(best.from.path)?.quote(best.line),
                named: best.target.unwrap_or(id),
                certainty: best.certainty,
                mentions: lines.len(),
                changelog,
            };
            ranked.push(((rank, Reverse(lines.len()), found.path, found.line), found));
        }
        ranked.sort_by_key(|(rank, _)| *rank);
        Ok(ranked.into_iter().map(|(_, found)| found).collect())
    }

    /// Where this view's docs still name `gone`, a symbol of `base`, and so now name nothing.
    /// Changelogs and mentions that were only possible are left out.
    pub fn stale_docs(&self, base: &View, gone: SymbolId) -> Result<Vec<Mention>> {
        let symbol = base.declared(gone)?;
        let mut before = base.mentions_of(&[symbol])?;
        before.retain(|edge| edge.certainty == Certainty::Resolved);
        // A section may have been retitled, or its page moved.
        let stood = |edge: &Edge| {
            before.iter().any(|old| {
                let is_there =
                    old.from.path == edge.from.path || old.from.qualified == edge.from.qualified;
                old.name == edge.name && is_there
            })
        };
        let mut meanings = Meanings::new(self);
        let mut stale = Vec::new();
        for edge in self.written_as(symbol.name)? {
            if !stood(&edge) || is_changelog(&edge.from.path) || !meanings.of(&edge)?.is_empty() {
                continue;
            }
            stale.push(Mention {
                section: edge.from,
                path: edge.from.path,
                line: edge.line,
                written: meaning::split(&edge).1.into(),
                text: self.lines_of(edge.from.path)?.quote(edge.line),
            });
        }
        stale.dedup_by_key(|mention| (mention.path, mention.line));
        Ok(stale)
    }

    pub(crate) fn docs(&self, id: SymbolId, listing: &Listing) -> Result<Docs> {
        let symbol = self.declared(id)?;
        let filter = self.filter(listing)?;
        let mut sections = self.docs_of(id)?;
        sections.retain(|found| filter.keeps(&found.path, FileRole::Docs));
        let mut names = self.named_in(symbol)?;
        names.retain(|named| filter.keeps(&named.symbol.path, named.symbol.role));
        Ok(Docs {
            symbol: Symbol::of(symbol),
            doc: self.doc_of(symbol)?,
            sections: listing.page(sections),
            names: (symbol.role == FileRole::Docs).then(|| listing.page(names)),
        })
    }

    /// What a page or a section names, in the order of its text, and once for each section.
    pub(crate) fn named_in(&self, whole: &Declared) -> Result<Vec<Named>> {
        if whole.role != FileRole::Docs {
            return Ok(Vec::new());
        }
        let mut meanings = Meanings::new(self);
        let mut found = Vec::new();
        for edge in self.snapshot.edges_in(&whole.id.path)? {
            if edge.kind == EdgeKind::Mentions && is_within(edge.from, whole.id) {
                let meant = meanings.of(&edge)?.into_iter();
                found.extend(meant.map(|(id, certainty)| (edge.from, id, certainty, edge.line)));
            }
        }
        found.sort();
        found.dedup_by_key(|&mut (section, id, ..)| (section, id));
        found.sort_by_key(|&(.., line)| line);
        let source = self.lines_of(whole.id.path)?;
        let named = found.into_iter().map(|(_, id, certainty, line)| {
            Ok(Named {
                symbol: Symbol::of(self.declared(id)?),
                path: whole.id.path,
                line,
                text: source.quote(line),
                certainty,
            })
        });
        named.collect()
    }

    pub(crate) fn search_docs(&self, text: &str, listing: &Listing) -> Result<Page<Hit>> {
        check_length(text)?;
        let filter = self.filter(listing)?;
        let mut hits = self.snapshot.search_docs(text)?;
        hits.retain(|hit| filter.keeps(&hit.id.path, hit.role));
        hits.sort_by_key(|hit| hit.role == FileRole::Docs && is_changelog(&hit.id.path));
        let hits = self.one_per_symbol(hits, |hit| hit.id)?;
        let wanted = rkg_index::words(text);
        listing.page(hits).try_map(|hit| {
            let symbol = self.declared(hit.id)?;
            let source = self.lines_of(hit.id.path)?;
            let cells = self.notebooks().cells(hit.id.path);
            let lines = match symbol.role {
                FileRole::Docs => self.own_lines(symbol)?,
                _ if symbol.parent.is_none() && cells.is_some() => 1..source.line_count() + 1,
                _ => source.doc_lines(symbol),
            };
            let is_doc =
                |line: &u32| symbol.doc.is_some() || cells.is_none_or(|it| it.is_prose(*line));
            self.hit(symbol, lines.filter(is_doc), &wanted)
        })
    }

    /// A section's lines, up to its first subsection.
    fn own_lines(&self, section: &Declared) -> Result<std::ops::Range<u32>> {
        let span = section.location().span;
        let mut all = self.snapshot.symbols_in(&section.id.path)?.iter();
        let inner = all.find(|other| other.parent == Some(section.id));
        let end = inner.map_or(span.end_line + 1, |inner| inner.location().span.start_line);
        Ok(span.start_line..end)
    }

    /// The mentions that may mean one of `symbols`, each with that target and its certainty.
    fn mentions_of(&self, symbols: &[&Declared]) -> Result<Vec<Edge>> {
        let mut meanings = Meanings::new(self);
        let mut found = Vec::new();
        for symbol in symbols.iter().filter(|it| it.role != FileRole::Docs) {
            for edge in self.written_as(symbol.name)? {
                let mut meant = meanings.of(&edge)?.into_iter();
                let meant = meant.find(|(id, _)| *id == symbol.id);
                found.extend(meant.map(|(id, certainty)| Edge {
                    certainty,
                    target: Some(id),
                    ..edge
                }));
            }
        }
        Ok(found)
    }

    fn written_as(&self, name: Name) -> Result<Vec<Edge>> {
        self.snapshot.edges_written(EdgeKind::Mentions, &name)
    }
}

/// Whether the file, or a folder around it, has one of the usual names for a record of releases.
pub(crate) fn is_changelog(path: &str) -> bool {
    const NAMES: [&str; 8] = [
        "changelog",
        "changelogs",
        "changes",
        "history",
        "news",
        "releasenotes",
        "releases",
        "whatsnew",
    ];
    path.split(['/', '.']).any(|part| {
        let letters = part.replace(|letter: char| !letter.is_alphabetic(), "");
        NAMES.contains(&letters.to_lowercase().as_str())
    })
}
