//! A snapshot's symbols, declared and derived: by id, by file, by name and by label.

use std::sync::OnceLock;

use anyhow::Result;
use rayon::prelude::*;
use rkg_db::{Lookup, StoredFile};
use rkg_graph::{FileRole, LabelKind, Name, SymbolFacts, SymbolId, SymbolKind};

use crate::positions::Positions;
use crate::{Snapshot, Symbol, SymbolRow};

pub(crate) struct FileSymbols {
    list: Vec<Symbol>,
    by_id: Positions,
    by_name: Positions,
    /// The positions in `list`, in the order of the qualified names.
    sorted: OnceLock<Vec<usize>>,
}

impl Snapshot {
    pub fn symbol(&self, id: SymbolId) -> Result<Option<&Symbol>> {
        let Some(stored) = self.store.file(&id.path) else {
            return Ok(None);
        };
        let FileSymbols { list, by_id, .. } = self.file_symbols(stored)?;
        let mut found = by_id.find(list, |symbol| symbol.id.qualified, id.qualified);
        Ok(found.next())
    }

    /// The file's own module first, and each symbol after its parent. Empty for an unknown path.
    pub fn symbols_in(&self, path: &str) -> Result<&[Symbol]> {
        match self.store.file(path) {
            Some(stored) => self.symbols_of(stored),
            None => Ok(&[]),
        }
    }

    /// The symbols whose ids start with this one, in the order of their file.
    pub fn symbols_starting_with(&self, id: SymbolId) -> Result<Vec<&Symbol>> {
        // Sorting costs as much as a dozen scans, which only a large file is likely to get.
        const SCANNED: usize = 1000;

        let Some(stored) = self.store.file(&id.path) else {
            return Ok(Vec::new());
        };
        let FileSymbols { list, sorted, .. } = self.file_symbols(stored)?;
        let name = |at: &usize| list[*at].id.qualified.as_str();
        let fits = |at: &usize| name(at).starts_with(id.qualified.as_str());
        let mut found: Vec<usize>;
        if list.len() <= SCANNED {
            found = (0..list.len()).filter(fits).collect();
        } else {
            let sorted = sorted.get_or_init(|| {
                let mut all = Vec::from_iter(0..list.len());
                all.sort_by_key(name);
                all
            });
            let start = sorted.partition_point(|at| name(at) < id.qualified.as_str());
            found = sorted[start..].iter().copied().take_while(fits).collect();
            found.sort_unstable();
        }
        Ok(found.into_iter().map(|at| &list[at]).collect())
    }

    /// By exact [`Symbol::name`], files' own modules included, in path order. A symbol with
    /// several places is given once, at its main one. A package or a manifest is no code, and is
    /// left out.
    pub fn symbols_named(&self, name: &str) -> Result<Vec<&Symbol>> {
        let mut found = Vec::new();
        let mut holders = self.store.holders(Lookup::Declares(name).term())?;
        holders.extend(self.store.holders(Lookup::Derives(name).term())?);
        holders.sort_by_key(|stored| stored.file.path);
        holders.dedup_by_key(|stored| stored.id);
        for stored in holders {
            found.extend(self.named_in(stored, name.into())?);
        }
        found.retain(|it| {
            it.role != FileRole::Manifest || it.kind != SymbolKind::Package && it.parent.is_some()
        });
        self.as_wholes(found)
    }

    /// Whether any file but a test has a label of this kind. None is unpacked.
    pub fn has_labelled(&self, kind: LabelKind) -> Result<bool> {
        let holders = self.store.holders(Lookup::Labels(kind).term())?;
        Ok(holders.iter().any(|it| it.file.role != FileRole::Test))
    }

    /// The symbols that have a label of this kind, by path and line.
    pub fn symbols_labelled(&self, kind: LabelKind) -> Result<Vec<&Symbol>> {
        let mut found = Vec::new();
        for stored in self.store.holders(Lookup::Labels(kind).term())? {
            let symbols = self.symbols_of(stored)?.iter();
            found.extend(symbols.filter(|symbol| symbol.label(kind).is_some()));
        }
        found.sort_by_key(|symbol| (symbol.id.path, symbol.location().name_line));
        Ok(found)
    }

    /// Every place of every symbol, files' own modules included, in path order.
    pub fn symbol_rows(&self) -> Result<Vec<SymbolRow>> {
        let incoming = self.store.incoming()?;
        let row = |symbol: Symbol| {
            Ok(SymbolRow {
                id: symbol.id,
                name: symbol.name,
                kind: symbol.kind,
                role: symbol.role,
                incoming: incoming.of(symbol.id),
                part_of: self.mains_of(symbol.id)?.first().copied(),
            })
        };
        let by_file = self.store.files().par_iter().map(|stored| {
            let symbols = self.unpack_symbols(stored)?;
            symbols.into_iter().map(row).collect()
        });
        Ok(by_file.collect::<Result<Vec<Vec<_>>>>()?.concat())
    }

    pub(crate) fn symbols_of(&self, stored: &StoredFile) -> Result<&[Symbol]> {
        Ok(&self.file_symbols(stored)?.list)
    }

    pub(crate) fn named_in(
        &self,
        stored: &StoredFile,
        name: Name,
    ) -> Result<impl Iterator<Item = &Symbol> + use<'_>> {
        let FileSymbols { list, by_name, .. } = self.file_symbols(stored)?;
        Ok(by_name.find(list, |symbol| symbol.name, name))
    }

    fn file_symbols(&self, stored: &StoredFile) -> Result<&FileSymbols> {
        self.symbols.get(stored, || {
            let mut list = self.unpack_symbols(stored)?;
            for symbol in &mut list {
                symbol.part_of = self.mains_of(symbol.id)?;
                symbol.also_in = self.lesser_places(symbol.id)?.to_vec();
            }
            Ok(FileSymbols {
                list,
                by_id: Positions::default(),
                by_name: Positions::default(),
                sorted: OnceLock::new(),
            })
        })
    }

    /// As their own file has them: no places are joined.
    fn unpack_symbols(&self, stored: &StoredFile) -> Result<Vec<Symbol>> {
        let file = &stored.file;
        let mut facts = self.store.symbols(stored.id)?;
        let declared = facts.len();
        let derived = self.store.derived(stored)?;
        facts.extend(derived.symbols);
        let id_of = |facts: &SymbolFacts| SymbolId {
            path: file.path,
            qualified: facts.qualified,
        };
        let ids: Vec<SymbolId> = facts.iter().map(id_of).collect();

        let symbols = facts.into_iter().enumerate().map(|(at, facts)| Symbol {
            id: id_of(&facts),
            name: match facts.parent {
                Some(_) => facts.name,
                None => Name::from(module_name(&file.path)),
            },
            kind: facts.kind,
            parent: facts.parent.map(|parent| ids[parent.0 as usize]),
            locations: facts.locations,
            signature: facts.signature,
            doc: facts.doc,
            visibility: facts.visibility,
            member_arity: facts.member_arity,
            language: file.language,
            role: match file.role {
                _ if facts.kind == SymbolKind::Section => FileRole::Docs,
                _ if facts.kind == SymbolKind::Package => FileRole::Manifest,
                FileRole::Source if facts.test_only => FileRole::Test,
                role => role,
            },
            is_only_declared: facts.is_only_declared,
            part_of: Vec::new(),
            also_in: Vec::new(),
            is_derived: at >= declared,
            labels: Vec::new(),
        });
        let mut symbols: Vec<Symbol> = symbols.collect();
        for (index, label) in derived.labels {
            symbols[index.0 as usize].labels.push(label);
        }
        Ok(symbols)
    }
}

/// The name of a file's own module: its stem, unless the file stands for its folder.
pub(crate) fn module_name(path: &str) -> &str {
    let mut parts = path.rsplit('/');
    let file = parts.next().unwrap_or(path);
    let stem = match file.rsplit_once('.') {
        Some((stem, _)) if !stem.is_empty() => stem,
        _ => file,
    };
    match (stem, parts.next()) {
        ("__init__" | "mod" | "index", Some(folder)) => folder,
        _ => stem,
    }
}
