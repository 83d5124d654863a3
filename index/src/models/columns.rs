//! Joins the columns of tables to the fields of models, by name.
//!
//! A name alone proves little: most tables have an `id`. So a column is joined to a model only
//! where its table is named after that model or looks like it, and then to the models that the
//! table is most like.

use std::collections::BTreeMap;

use anyhow::Result;
use rkg_db::{Lookup, StoredFile};
use rkg_graph::{EdgeKind, FileRole, LabelKind, Name, SymbolId, SymbolKind, is_distinctive};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{is_common, once, record_name, wire_name};
use crate::search::words;
use crate::{Link, Snapshot, Symbol};

/// A column that fits more fields than this equally well stands for none of them.
const MAX_TIES: usize = 8;
/// A name that more models have than this is evidence of none.
const MAX_HOLDERS: usize = 1000;
/// How many records may share a distinctive name for that name alone to be enough.
const FEW_RECORDS: usize = 3;

#[derive(Default)]
pub(super) struct Catalogue {
    /// The fields of every model, under their own and their serialised names.
    holders: FxHashMap<Name, Vec<Holder>>,
    /// Those that models outside tests describe.
    records: FxHashSet<String>,
}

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
    /// How many of those have a name that would be enough alone.
    sure: usize,
}

impl Likeness {
    /// Whether a table of so many columns is taken to hold the model.
    fn fits(self, columns: usize) -> bool {
        let is_partly = self.shared > 1 && self.shared * 3 >= columns;
        let is_mostly = self.shared > 2 && self.shared * 3 >= columns * 2;
        self.sure > 1 || self.is_telling && is_partly || is_mostly
    }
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
            for (table, columns) in &tables {
                let names = Vec::from_iter(columns.keys().copied());
                let fields = self.catalogue()?.fields_for(table, &names, stored);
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
                if model.role != FileRole::Test {
                    catalogue.records.insert(record_name(model));
                }
                for field in self.serialised_fields(model)? {
                    for name in names_of(field) {
                        catalogue.holders.entry(name).or_default().push(Holder {
                            model: model.id,
                            record,
                            field: field.id,
                            is_in_test: model.role == FileRole::Test,
                        });
                    }
                }
            }
            (catalogue.holders).retain(|_, holders| holders.len() <= MAX_HOLDERS);
            Ok(catalogue)
        })
    }
}

impl Catalogue {
    /// The fields that each of one table's columns stands for.
    fn fields_for(&self, table: &str, columns: &[&str], user: &StoredFile) -> Vec<Vec<SymbolId>> {
        let holders_of = |column: &&str| -> Vec<Holder> {
            let all = self.holders.get(&Name::from(column)).into_iter().flatten();
            let is_seen = |it: &&Holder| !it.is_in_test || it.model.path == user.file.path;
            all.filter(is_seen).copied().collect()
        };
        let holders: Vec<_> = columns.iter().map(holders_of).collect();
        let is_sure = |column: &str, holders: &[Holder]| {
            is_distinctive(column) && !is_common(column) && count_records(holders) <= FEW_RECORDS
        };

        let mut likenesses: FxHashMap<SymbolId, Likeness> = FxHashMap::default();
        for (column, holders) in columns.iter().zip(&holders) {
            let (is_telling, is_sure) = (!is_common(column), is_sure(column, holders));
            for holder in holders {
                let likeness = likenesses.entry(holder.model).or_default();
                likeness.shared += 1;
                likeness.is_telling |= is_telling;
                likeness.sure += usize::from(is_sure);
            }
        }
        let named = self.record_named_by(table);
        let best = |(column, holders): (&&str, &Vec<Holder>)| {
            let is_own = |it: &&Holder| named == Some(it.record.as_str());
            let own = distinct_fields(holders.iter().filter(is_own));
            // A table that is named after one record has another's field only by a rare name.
            if !own.is_empty() || named.is_some() && !is_distinctive(column) {
                return own;
            }
            let is_sure = is_sure(column, holders);
            best_fields(holders, |holder| {
                let likeness = likenesses.get(&holder.model)?;
                (is_sure || likeness.fits(columns.len())).then_some(likeness.shared)
            })
        };
        columns.iter().zip(&holders).map(best).collect()
    }

    /// `patient`, for a table called `patients`, `new_patients_df` or `patients_by_ward`.
    fn record_named_by(&self, table: &str) -> Option<&str> {
        const LINKS: &str = "by for from in of per to with without";
        const FILLERS: &str = "dataframe dataset df dfs ds frame input lf output result results \
            row rows table";

        let is_among = |list: &str, word: &str| list.split_ascii_whitespace().any(|it| it == word);
        let mut words = words(table.split('#').next()?);
        words.truncate(words.iter().take_while(|it| !is_among(LINKS, it)).count());
        let is_filler = |word: &mut String| word == "data" || is_among(FILLERS, word);
        while words.pop_if(is_filler).is_some() {}
        let mut endings = (0..words.len()).map(|start| words[start..].concat());
        let record = endings.find_map(|name| {
            let plurals = [("", ""), ("s", ""), ("es", ""), ("ies", "y")].into_iter();
            let singular = |(plural, end)| Some([name.strip_suffix::<&str>(plural)?, end].concat());
            (plurals.filter_map(singular)).find_map(|it| self.records.get(&it))
        });
        record.map(String::as_str).filter(|it| !is_common(it))
    }
}

/// The fields of the likest models, and of the other fitting models of the same records.
/// `shared` says how many columns a model has, if it fits.
fn best_fields(holders: &[Holder], shared: impl Fn(&Holder) -> Option<usize>) -> Vec<SymbolId> {
    let most = holders.iter().filter_map(&shared).max();
    let holders = holders.iter().filter(|holder| shared(holder).is_some());
    let likest = holders.clone().filter(|holder| shared(holder) == most);
    let records: FxHashSet<_> = likest.map(|holder| holder.record).collect();
    distinct_fields(holders.filter(|holder| records.contains(&holder.record)))
}

fn distinct_fields<'a>(holders: impl Iterator<Item = &'a Holder>) -> Vec<SymbolId> {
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
