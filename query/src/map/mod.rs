//! `map`: the symbols that the most code depends on, as signatures by folder.

mod render;

use std::collections::BTreeMap;

use anyhow::Result;
use rayon::prelude::*;
use rkg_graph::{Certainty, EdgeKind, FileRole, Name, SymbolId, SymbolKind};
use rkg_index::File;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::listing::is_under;
use crate::paths::folder_of;
use crate::symbol::Declared;
use crate::{Listing, Output, Page, Reply, Symbol, View};

/// The budget of a map, in tokens, where nobody has chosen one.
const MAP_BUDGET: usize = 2000;
/// No row of a map has fewer tokens than this.
const ROW_TOKENS: usize = 5;

/// What a file's uses count for if it is the symbol's own file, and if it is a test.
const OWN_FILE: f64 = 0.5;
const TEST_FILE: f64 = 0.05;
/// What a function gains from the calls that it makes: one that directs others is central too.
const CALLING: f64 = 0.7;
/// The share of its members' weight that a type gets.
const FROM_MEMBERS: f64 = 0.5;
/// What a constant or a variable counts for, beside a function or a type.
const DATA: f64 = 0.3;
/// The weight that a symbol has for being inside the centre, and what one outside counts for.
const INSIDE: f64 = 0.5;
const OUTSIDE: f64 = 0.2;
/// How much each symbol of a file holds back the next, so that no file takes the whole map.
const CROWDING: f64 = 0.25;

#[derive(Debug, Clone, Serialize)]
pub(crate) struct Map {
    /// The file or folder that it is centred on.
    pub centre: Option<String>,
    /// The most central first, but a member never before its type.
    pub symbols: Page<Central>,
    /// The folders that hold source inside the centre, the largest first.
    pub folders: Page<Folder>,
}

#[derive(Debug, Clone, Serialize)]
pub(crate) struct Central {
    #[serde(flatten)]
    pub symbol: Symbol,
    /// The type that it is a member of.
    #[serde(skip)]
    pub owner: Option<SymbolId>,
}

#[derive(Debug, Clone, Serialize)]
pub(crate) struct Folder {
    /// Empty for the root.
    pub path: &'static str,
    pub files: usize,
}

impl View {
    /// The budget alone decides how many symbols a map has.
    pub(crate) fn reply_with_map(&self, output: &Output) -> Result<Reply> {
        let budget = output.budget.unwrap_or(MAP_BUDGET);
        let listing = Listing {
            limit: Some(budget / ROW_TOKENS),
            ..output.listing.clone()
        };
        let output = Output {
            budget: Some(budget),
            ..output.clone()
        };
        output.write(self.notebooks(), &self.map(&listing)?)
    }

    /// `listing.path` is the centre. The map then has its symbols, and those that it uses.
    fn map(&self, listing: &Listing) -> Result<Map> {
        let filter = self.filter(listing)?;
        let mut inside: Vec<_> = self.snapshot.files().collect();
        inside.retain(|file| filter.keeps(&file.path, file.role));
        // A map is of the source, unless the centre holds none.
        let roles = inside.iter().map(|file| file.role);
        let role = roles.min().unwrap_or(FileRole::Source);
        inside.retain(|file| file.role == role);

        let mut weights = self.weights(&filter.under)?;
        for file in &inside {
            for symbol in self.snapshot.symbols_in(&file.path)? {
                let main = self.snapshot.main_of(symbol.id)?;
                *weights.entry(main).or_default() += INSIDE;
            }
        }
        let mut ranked = self.by_weight(weights)?;
        ranked.retain(|symbol| symbol.role <= role);

        let mut seen = FxHashSet::default();
        let mut ordered = Vec::new();
        for symbol in ranked {
            let owner = self.owner(symbol)?.filter(|owner| owner.kind.is_type());
            let pair = owner.map(|owner| (owner, None)).into_iter();
            let pair = pair.chain([(symbol, owner.map(|owner| owner.id))]);
            ordered.extend(pair.filter(|(symbol, _)| seen.insert(symbol.id)));
        }
        let central = |(symbol, owner)| {
            let symbol = Symbol::of(symbol);
            Ok(Central { symbol, owner })
        };
        Ok(Map {
            centre: Some(filter.under).filter(|centre| !centre.is_empty()),
            symbols: listing.page(ordered).try_map(central)?,
            folders: Listing::default().page(folders(&inside)),
        })
    }

    /// Each file that surely uses a symbol adds the root of its number of uses, so that many
    /// users count for more than one eager one.
    fn weights(&self, centre: &str) -> Result<FxHashMap<SymbolId, f64>> {
        let files: Vec<_> = self.snapshot.files().collect();
        let of_file = |file: &&File| {
            let is_inside = is_under(&file.path, centre);
            let mut uses: FxHashMap<SymbolId, f64> = FxHashMap::default();
            let mut calls: FxHashMap<SymbolId, f64> = FxHashMap::default();
            for edge in self.snapshot.edges_in(&file.path)? {
                let is_use =
                    edge.certainty == Certainty::Resolved && edge.kind != EdgeKind::Imports;
                if let Some(target) = edge.target.filter(|_| is_use) {
                    *uses.entry(target).or_default() += 1.0;
                    if is_inside && edge.kind == EdgeKind::Calls {
                        *calls.entry(edge.from).or_default() += 1.0;
                    }
                }
            }
            let weigh = |(target, count): (SymbolId, f64)| {
                let share = match file.role {
                    _ if target.path == file.path => OWN_FILE,
                    FileRole::Source => 1.0,
                    _ => TEST_FILE,
                };
                let nearness = match is_under(&target.path, centre) {
                    true => 1.0,
                    false if is_inside => OUTSIDE,
                    false => return None,
                };
                Some((target, count.sqrt() * share * nearness))
            };
            let calling = |(caller, count): (SymbolId, f64)| (caller, CALLING * count.sqrt());
            let used = uses.into_iter().filter_map(weigh);
            Ok(used.chain(calls.into_iter().map(calling)).collect())
        };
        let by_file: Vec<Vec<_>> = files.par_iter().map(of_file).collect::<Result<_>>()?;
        let mut weights = FxHashMap::default();
        for (target, weight) in by_file.into_iter().flatten() {
            *weights.entry(target).or_default() += weight;
        }
        Ok(weights)
    }

    fn by_weight(&self, weights: FxHashMap<SymbolId, f64>) -> Result<Vec<&Declared>> {
        // Sums of fractions depend on their order.
        let mut weights = Vec::from_iter(weights);
        weights.sort_unstable_by_key(|(id, _)| *id);
        let mut totals: FxHashMap<SymbolId, (&Declared, f64)> = FxHashMap::default();
        for (id, weight) in weights {
            let Some(symbol) = self.snapshot.symbol(id)? else {
                continue;
            };
            if symbol.parent.is_none() || !symbol.part_of.is_empty() || self.is_local(symbol)? {
                continue;
            }
            let owner = self.owner(symbol)?.filter(|owner| owner.kind.is_type());
            let mut add = |to, weight| {
                let to: &Declared = to;
                totals.entry(to.id).or_insert((to, 0.0)).1 += weight;
            };
            if let Some(owner) = owner {
                add(owner, weight * FROM_MEMBERS);
            }
            match symbol.kind {
                SymbolKind::Field | SymbolKind::Variant => {}
                kind if kind.is_type() || kind.is_callable() => add(symbol, weight),
                _ => add(symbol, weight * DATA),
            }
        }

        let mut ranked = Vec::from_iter(totals.into_values());
        let sort = |ranked: &mut Vec<(&Declared, f64)>| {
            ranked.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.id.cmp(&b.0.id)));
        };
        sort(&mut ranked);
        let mut ahead: FxHashMap<Name, f64> = FxHashMap::default();
        for (symbol, weight) in &mut ranked {
            let count = ahead.entry(symbol.id.path).or_default();
            *weight /= 1.0 + CROWDING * *count;
            *count += 1.0;
        }
        sort(&mut ranked);
        Ok(ranked.into_iter().map(|(symbol, _)| symbol).collect())
    }
}

fn folders(files: &[&File]) -> Vec<Folder> {
    let mut counts = BTreeMap::new();
    for file in files {
        *counts.entry(folder_of(file.path.as_str())).or_default() += 1;
    }
    let folder = |(path, files)| Folder { path, files };
    let mut folders: Vec<_> = counts.into_iter().map(folder).collect();
    folders.sort_by_key(|folder| std::cmp::Reverse(folder.files));
    folders
}
