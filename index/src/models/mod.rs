//! Data models, and the edges that join them by name: to their [mirrors] in other languages, and
//! to the [columns] of tables.
//!
//! Neither kind is stored, so a change to one end never sends the other back to the resolver. They
//! are worked out once for a snapshot, and only when a model, a field or a column is asked about.

mod columns;
mod mirrors;

use std::sync::OnceLock;

use anyhow::Result;
use rkg_db::{Store, StoredFile};
use rkg_graph::{EdgeKind, LabelKind, Name, SymbolId, SymbolKind};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::lazy::PerFile;
use crate::{Link, Snapshot, Symbol};
pub use columns::column_of;

/// How many bases and flattened models give one model its fields.
const MAX_PARTS: usize = 64;
/// Past this many fields, a model takes no more from those.
const MAX_FIELDS: usize = 2000;

/// What has been worked out so far.
pub(crate) struct Joins {
    /// The fields of each model or case that a file declares.
    fields: PerFile<FxHashMap<SymbolId, Vec<SymbolId>>>,
    columns: PerFile<Vec<Link>>,
    catalogue: OnceLock<columns::Catalogue>,
    mirrors: OnceLock<mirrors::Mirrors>,
}

impl Joins {
    pub(crate) fn new(store: &Store) -> Joins {
        Joins {
            fields: PerFile::new(store),
            columns: PerFile::new(store),
            catalogue: OnceLock::new(),
            mirrors: OnceLock::new(),
        }
    }
}

impl Snapshot {
    /// The edges to a model or a field from its mirrors and from the columns that stand for it.
    pub fn model_edges_into(&self, symbol: &Symbol) -> Result<Vec<Link>> {
        let is_field = symbol.label(LabelKind::Field).is_some();
        let mut edges = Vec::new();
        if is_field || symbol.label(LabelKind::Model).is_some() {
            edges.extend(self.mirrors_of(symbol.id)?);
        }
        if is_field {
            edges.extend(self.columns_into(symbol)?);
        }
        Ok(edges)
    }

    /// Those edges that start in a file, at the symbols that are `wanted`.
    pub fn model_edges_from(
        &self,
        path: &str,
        wanted: impl Fn(SymbolId) -> bool,
    ) -> Result<Vec<Link>> {
        let Some(stored) = self.store.file(path).filter(|it| it.has_derived) else {
            return Ok(Vec::new());
        };
        let mut edges = self.joined_columns(stored)?.to_vec();
        if !self.fields_in(stored)?.is_empty() {
            edges.extend(self.mirrors()?.starting_in(stored.file.path));
        }
        edges.retain(|edge| wanted(edge.from));
        Ok(edges)
    }

    /// The fields that a model, or a case of one, declares itself.
    pub fn own_fields(&self, model: SymbolId) -> Result<Vec<&Symbol>> {
        let Some(stored) = self.store.file(&model.path) else {
            return Ok(Vec::new());
        };
        let mut fields = Vec::new();
        for id in self.fields_in(stored)?.get(&model).into_iter().flatten() {
            fields.extend(self.symbol(*id)?);
        }
        Ok(fields)
    }

    /// The models that a model inherits from, nearest first.
    pub fn base_models<'a>(&'a self, model: &'a Symbol) -> Result<Vec<&'a Symbol>> {
        let mut found = vec![model];
        let mut done = 0;
        while let Some(next) = found.get(done) {
            for base in self.models_used(next.id, EdgeKind::Inherits)? {
                if found.len() <= MAX_PARTS && found.iter().all(|it| it.id != base.id) {
                    found.push(base);
                }
            }
            done += 1;
        }
        Ok(found.split_off(1))
    }

    /// A model's fields, the inherited ones first. Of two with one name, the nearer is kept.
    pub fn fields_of<'a>(&'a self, model: &'a Symbol) -> Result<Vec<&'a Symbol>> {
        let mut fields = Vec::new();
        let mut names = FxHashSet::default();
        for part in [model].into_iter().chain(self.base_models(model)?) {
            let own = self.own_fields(part.id)?.into_iter().rev();
            fields.extend(own.filter(|field| names.insert(field.name)));
            if fields.len() > MAX_FIELDS {
                break;
            }
        }
        fields.reverse();
        Ok(fields)
    }

    /// The fields that a model is serialised with: a flattened one gives way to those it holds.
    pub fn serialised_fields<'a>(&'a self, model: &'a Symbol) -> Result<Vec<&'a Symbol>> {
        let mut fields = Vec::new();
        let mut parts = vec![model];
        let mut done = 0;
        while let Some(part) = parts.get(done).filter(|_| fields.len() <= MAX_FIELDS) {
            for field in self.fields_of(part)? {
                if field.label(LabelKind::Flattened).is_none() {
                    fields.extend(field.label(LabelKind::Skipped).is_none().then_some(field));
                    continue;
                }
                for held in self.models_used(field.id, EdgeKind::UsesType)? {
                    // An enum's cases are values of one key, and no keys themselves.
                    if held.kind != SymbolKind::Enum
                        && parts.len() <= MAX_PARTS
                        && parts.iter().all(|it| it.id != held.id)
                    {
                        parts.push(held);
                    }
                }
            }
            done += 1;
        }
        Ok(fields)
    }

    fn models_used(&self, by: SymbolId, kind: EdgeKind) -> Result<Vec<&Symbol>> {
        let mut models = Vec::new();
        for edge in self.edges_from(by)?.iter().filter(|it| it.kind == kind) {
            let target = edge.target.map(|id| self.symbol(id)).transpose()?.flatten();
            models.extend(target.filter(|it| it.label(LabelKind::Model).is_some()));
        }
        Ok(models)
    }

    fn fields_in(&self, stored: &StoredFile) -> Result<&FxHashMap<SymbolId, Vec<SymbolId>>> {
        self.joins.fields.get(stored, || {
            let mut fields: FxHashMap<_, Vec<_>> = FxHashMap::default();
            for symbol in self.symbols_of(stored)? {
                if symbol.label(LabelKind::Model).is_some() {
                    fields.entry(symbol.id).or_default();
                }
                if let (Some(parent), Some(_)) = (symbol.parent, symbol.label(LabelKind::Field)) {
                    fields.entry(parent).or_default().push(symbol.id);
                }
            }
            Ok(fields)
        })
    }
}

/// Two threads may both load it. Each then gets the value that came first.
fn once<T>(slot: &OnceLock<T>, load: impl FnOnce() -> Result<T>) -> Result<&T> {
    match slot.get() {
        Some(value) => Ok(value),
        None => load().map(|value| slot.get_or_init(|| value)),
    }
}

/// What a field of a model is called once it is serialised, if it is.
pub fn serialised_name(field: &Symbol) -> Option<Name> {
    field.label(LabelKind::Field)?;
    (field.label(LabelKind::Skipped).is_none()).then(|| wire_name(field))
}

fn wire_name(field: &Symbol) -> Name {
    field
        .label(LabelKind::WireName)
        .map_or(field.name, Name::from)
}

/// A name without what tells snake case from camel case.
fn folded(name: &str) -> String {
    let letters = name.chars().filter(|it| !matches!(it, '_' | '-' | '`'));
    letters.flat_map(char::to_lowercase).collect()
}

/// The record that a model describes: its name, without a suffix that only says what part it plays.
fn record_name(model: &Symbol) -> String {
    const SUFFIXES: &str = "Dto DTO Record Model Schema Entity Payload Data Json JSON Row \
        Message Response Request Public Out";

    let mut suffixes = SUFFIXES.split_ascii_whitespace();
    let stem = suffixes.find_map(|suffix| model.name.strip_suffix(suffix));
    folded(stem.filter(|it| !it.is_empty()).unwrap_or(&model.name))
}

/// Whether records of every sort have a field of this name, so that it tells none from another.
fn is_common(name: &str) -> bool {
    const WORDS: &str = "amount body category code content count created createdat data date day \
        description duration email end id index items key kind label level location message month \
        name number path price score size source start state status tags text time timestamp title \
        total type updated updatedat url user userid uuid value values version x y year z";

    let name = folded(name);
    WORDS.split_ascii_whitespace().any(|word| word == name)
}
