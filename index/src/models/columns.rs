//! Joins the columns of tables to the fields of models, by name.
//!
//! A name alone proves little: most tables have an `id`. So a column is joined to a model only
//! where its table looks like that model, and then to the models that the table is most like.

use std::collections::BTreeMap;

use anyhow::Result;
use rkg_db::{Lookup, StoredFile};
use rkg_graph::{EdgeKind, FileRole, LabelKind, Name, SymbolId, SymbolKind, is_distinctive};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{is_common, once, record_name, wire_name};
use crate::{Link, Snapshot, Symbol};

/// A column that fits more fields than this equally well stands for none of them.
const MAX_TIES: usize = 8;
/// How many records may share a distinctive name for that name alone to be enough.
const FEW_RECORDS: usize = 3;
/// How many columns a table may have for one plain word among them to be enough.
const FEW_COLUMNS: usize = 3;

/// The fields of every model, under their own and their serialised names.
#[derive(Default)]
pub(super) struct Catalogue(FxHashMap<Name, Vec<Holder>>);

/// A model that has a field, which may be an inherited one.
#[derive(Clone, Copy)]
struct Holder {
    model: SymbolId,
    record: Name,
    field: SymbolId,
    is_in_test: bool,
}

/// How a table's columns agree with one model's fields.
#[derive(Clone, Copy, Default)]
struct Likeness {
    shared: usize,
    /// Whether any of those is no common word.
    is_telling: bool,
    /// Whether any of those would be enough alone.
    is_sure: bool,
}

/// The table and the column of a stored use of one.
pub fn column_of(edge: &Link) -> Option<(&'static str, &'static str)> {
    let is_column = matches!(edge.kind, EdgeKind::ReadsColumn | EdgeKind::WritesColumn);
    edge.name.as_str().split_once('.').filter(|_| is_column)
}

impl Snapshot {
    /// The uses of columns that join no field, by path and position.
    pub fn unjoined_columns(&self) -> Result<Vec<Link>> {
        let mut unjoined = Vec::new();
        let term = Lookup::Labels(LabelKind::Columns).term();
        for stored in self.store.holders(term)? {
            let joined = self.joined_columns(stored)?.iter();
            let joined: FxHashSet<_> = joined.map(|it| (it.line, it.column)).collect();
            let edges = self.stored_edges(stored)?.iter();
            let columns = edges.filter(|edge| column_of(edge).is_some());
            unjoined.extend(columns.filter(|it| !joined.contains(&(it.line, it.column))));
        }
        unjoined.sort_by_key(|edge: &Link| (edge.from.path, edge.line, edge.column));
        Ok(unjoined)
    }

    pub(super) fn columns_into(&self, field: &Symbol) -> Result<Vec<Link>> {
        let mut files = Vec::new();
        for name in names_of(field) {
            files.extend(self.store.holders(Lookup::Column(&name).term())?);
        }
        files.sort_by_key(|stored| stored.file.path);
        files.dedup_by_key(|stored| stored.id);
        let mut edges = Vec::new();
        for stored in files {
            let joined = self.joined_columns(stored)?.iter();
            edges.extend(joined.filter(|edge| edge.target == Some(field.id)));
        }
        Ok(edges)
    }

    /// A file's uses of columns, as reads and writes of the fields that they stand for.
    pub(super) fn joined_columns(&self, stored: &StoredFile) -> Result<&Vec<Link>> {
        self.joins.columns.get(stored, || {
            let mut tables: BTreeMap<_, BTreeMap<_, Vec<&Link>>> = BTreeMap::new();
            for edge in self.stored_edges(stored)? {
                if let Some((table, column)) = column_of(edge) {
                    let columns = tables.entry(table).or_default();
                    columns.entry(column).or_default().push(edge);
                }
            }
            let mut joined = Vec::new();
            for columns in tables.values() {
                let names = Vec::from_iter(columns.keys().copied());
                let fields = self.catalogue()?.fields_for(&names, stored);
                for (edges, fields) in columns.values().zip(fields) {
                    for field in fields {
                        joined.extend(edges.iter().map(|edge| as_use_of(field, edge)));
                    }
                }
            }
            joined.sort_by_key(|edge| (edge.line, edge.column, edge.kind, edge.target));
            Ok(joined)
        })
    }

    fn catalogue(&self) -> Result<&Catalogue> {
        once(&self.joins.catalogue, || {
            let mut catalogue = Catalogue::default();
            let models = self.symbols_labelled(LabelKind::Model)?.into_iter();
            for model in models.filter(|model| model.kind != SymbolKind::Enum) {
                let record = Name::from(&record_name(model));
                for field in self.serialised_fields(model)? {
                    for name in names_of(field) {
                        catalogue.0.entry(name).or_default().push(Holder {
                            model: model.id,
                            record,
                            field: field.id,
                            is_in_test: model.role == FileRole::Test,
                        });
                    }
                }
            }
            Ok(catalogue)
        })
    }
}

impl Catalogue {
    /// The fields that each of one table's columns stands for.
    fn fields_for(&self, columns: &[&str], user: &StoredFile) -> Vec<Vec<SymbolId>> {
        let holders_of = |column: &&str| -> Vec<Holder> {
            let all = self.0.get(&Name::from(column)).into_iter().flatten();
            let is_seen = |it: &&Holder| !it.is_in_test || it.model.path == user.file.path;
            all.filter(is_seen).copied().collect()
        };
        let holders: Vec<_> = columns.iter().map(holders_of).collect();

        let mut likenesses: FxHashMap<SymbolId, Likeness> = FxHashMap::default();
        for (column, holders) in columns.iter().zip(&holders) {
            let is_telling = !is_common(column);
            let is_sure = is_telling
                && match (is_distinctive(column), count_records(holders)) {
                    (true, records) => records <= FEW_RECORDS,
                    (false, records) => records == 1 && columns.len() <= FEW_COLUMNS,
                };
            for holder in holders {
                let likeness = likenesses.entry(holder.model).or_default();
                likeness.shared += 1;
                likeness.is_telling |= is_telling;
                likeness.is_sure |= is_sure;
            }
        }
        likenesses.retain(|_, it| {
            let is_mostly = it.shared > 2 && it.shared * 3 >= columns.len() * 2;
            it.is_sure || it.is_telling && it.shared > 1 || is_mostly
        });
        let best = |holders: &Vec<Holder>| best_fields(holders, &likenesses);
        holders.iter().map(best).collect()
    }
}

/// The fields of the likest models, and of the other fitting models of the same records.
fn best_fields(holders: &[Holder], fitting: &FxHashMap<SymbolId, Likeness>) -> Vec<SymbolId> {
    let shared = |holder: &Holder| fitting.get(&holder.model).map(|it| it.shared);
    let most = holders.iter().filter_map(shared).max();
    let holders = holders.iter().filter(|holder| shared(holder).is_some());
    let likest = holders.clone().filter(|holder| shared(holder) == most);
    let records: FxHashSet<_> = likest.map(|holder| holder.record).collect();
    let holders = holders.filter(|holder| records.contains(&holder.record));
    let mut fields: Vec<_> = holders.map(|holder| holder.field).collect();
    fields.sort();
    fields.dedup();
    if fields.len() > MAX_TIES {
        fields.clear();
    }
    fields
}

/// Models that inherit one field are one record, as far as that field can tell.
fn count_records(holders: &[Holder]) -> usize {
    let mut fields = FxHashSet::default();
    let firsts = holders.iter().filter(|holder| fields.insert(holder.field));
    FxHashSet::from_iter(firsts.map(|holder| holder.record)).len()
}

fn names_of(field: &Symbol) -> Vec<Name> {
    let mut names = vec![field.name, wire_name(field)];
    names.dedup();
    names
}

fn as_use_of(field: SymbolId, edge: &Link) -> Link {
    Link {
        kind: match edge.kind {
            EdgeKind::WritesColumn => EdgeKind::Writes,
            _ => EdgeKind::Reads,
        },
        name: column_of(edge).map_or(edge.name, |(_, column)| column.into()),
        target: Some(field),
        ..*edge
    }
}
