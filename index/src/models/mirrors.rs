//! Mirrors: models in different languages that describe the same record.
//!
//! Two models mirror each other where their names agree and their serialised fields mostly do. A
//! change to either may break the other, so edges lead both ways, and between their fields too.

use std::collections::BTreeMap;

use anyhow::Result;
use rkg_db::Lookup;
use rkg_graph::{Certainty, EdgeKind, FileRole, LabelKind, Name, SymbolId, SymbolKind, Wiring};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{folded, is_common, once, record_name, wire_name};
use crate::{Link, Snapshot, Symbol};

const RULE: &str = "mirror";
/// A name that more models share than this says nothing of which belong together.
const MAX_NAMESAKES: usize = 32;

#[derive(Default)]
pub(super) struct Mirrors {
    by_target: FxHashMap<SymbolId, Vec<Link>>,
    by_path: FxHashMap<Name, Vec<Link>>,
    pairs: FxHashSet<(SymbolId, SymbolId)>,
}

impl Mirrors {
    pub(super) fn starting_in(&self, path: Name) -> impl Iterator<Item = Link> {
        self.by_path.get(&path).into_iter().flatten().copied()
    }

    fn add(&mut self, from: &Symbol, to: &Symbol) {
        // Subclasses that inherit a field each join it anew.
        if !self.pairs.insert((from.id, to.id)) {
            return;
        }
        let line = from.location().name_line;
        let edge = Link {
            from: from.id,
            line,
            column: 0,
            kind: EdgeKind::Mirrors,
            name: from.name,
            certainty: Certainty::Heuristic,
            target: Some(to.id),
            arguments: None,
            is_exact: true,
            flaw: None,
            wiring: Some(Wiring {
                rule: RULE.into(),
                path: from.id.path,
                line,
            }),
        };
        self.by_target.entry(to.id).or_default().push(edge);
        self.by_path.entry(from.id.path).or_default().push(edge);
    }
}

/// A model, with its fields by their folded serialised names.
struct Shape<'a> {
    model: &'a Symbol,
    fields: BTreeMap<String, &'a Symbol>,
}

impl Snapshot {
    /// The edges to a model or a field from each of its mirrors.
    pub fn mirrors_of(&self, id: SymbolId) -> Result<impl Iterator<Item = Link>> {
        let edges = self.mirrors()?.by_target.get(&id);
        Ok(edges.into_iter().flatten().copied())
    }

    pub(super) fn mirrors(&self) -> Result<&Mirrors> {
        once(&self.joins.mirrors, || {
            let mut mirrors = Mirrors::default();
            for namesakes in self.namesakes()? {
                let shapes = namesakes.into_iter().map(|model| self.shape(model));
                let shapes: Vec<_> = shapes.collect::<Result<_>>()?;
                let models = shapes.iter().map(|it| (it.model.name, it.model.language));
                let models: FxHashSet<_> = models.collect();
                let has_twin = |one: &Symbol, beside: &Symbol| {
                    one.name != beside.name && models.contains(&(one.name, beside.language))
                };
                for one in &shapes {
                    for other in shapes.iter().filter(|other| one.mirrors(other)) {
                        // Where both languages have `Config` and `ConfigOut`, each has its own.
                        if has_twin(one.model, other.model) && has_twin(other.model, one.model) {
                            continue;
                        }
                        mirrors.add(one.model, other.model);
                        for (name, field) in &one.fields {
                            if let Some(twin) = other.fields.get(name) {
                                mirrors.add(field, twin);
                            }
                        }
                    }
                }
            }
            Ok(mirrors)
        })
    }

    /// The groups of models with one name and more than one language.
    fn namesakes(&self) -> Result<Vec<Vec<&Symbol>>> {
        let files = self
            .store
            .holders(Lookup::Labels(LabelKind::Model).term())?;
        let languages: FxHashSet<_> = files.iter().map(|it| it.file.language).collect();
        if languages.len() < 2 {
            return Ok(Vec::new());
        }
        let mut groups: BTreeMap<_, Vec<&Symbol>> = BTreeMap::new();
        for model in self.symbols_labelled(LabelKind::Model)? {
            if model.role != FileRole::Test {
                groups.entry(record_name(model)).or_default().push(model);
            }
        }
        let is_mixed = |group: &Vec<&Symbol>| {
            group.len() <= MAX_NAMESAKES && group.iter().any(|it| it.language != group[0].language)
        };
        Ok(groups.into_values().filter(is_mixed).collect())
    }

    fn shape<'a>(&'a self, model: &'a Symbol) -> Result<Shape<'a>> {
        let fields = self.serialised_fields(model)?.into_iter();
        let fields = fields.map(|field| (folded(&wire_name(field)), field));
        Ok(Shape {
            model,
            fields: fields.collect(),
        })
    }
}

impl Shape<'_> {
    /// One side often declares only the fields that it needs, so the smaller counts for more.
    fn mirrors(&self, other: &Shape<'_>) -> bool {
        let is_enum = |shape: &Shape<'_>| shape.model.kind == SymbolKind::Enum;
        if self.model.language == other.model.language || is_enum(self) != is_enum(other) {
            return false;
        }
        let names = self.fields.keys();
        let shared: Vec<_> = names.filter(|it| other.fields.contains_key(*it)).collect();
        let sizes = [self.fields.len(), other.fields.len()];
        let (smaller, larger) = (sizes[0].min(sizes[1]), sizes[0].max(sizes[1]));
        let is_telling = shared.len() > 2 || shared.iter().any(|name| !is_common(name));
        let is_mostly = shared.len() * 2 > smaller && shared.len() * 4 >= larger;
        match shared.len() {
            0 => false,
            all if all == larger => true,
            1 if self.model.name != other.model.name => false,
            _ => is_mostly && is_telling,
        }
    }
}
