//! What a change to a symbol may affect, what the symbol relies on, and what tests, docs and
//! history say about it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use anyhow::{Result, ensure};
use rkg_graph::{Certainty, EdgeKind, FileRole, LabelKind, SymbolId};
use serde::Serialize;

use crate::render::wording::number;
use crate::symbol::Declared;
use crate::uses::{Dispatch, Edge, standing};
use crate::{
    AffectedPackage, CochangedFile, Coverage, DocSection, EntryPoints, Hop, Listing, Page, Symbol,
    Tests, View,
};

pub const DEFAULT_DEPTH: u32 = 2;
pub const MAX_DEPTH: u32 = 20;
/// Every method of one name is a candidate for every possible call of it, so one level can be vast.
const MAX_HOPS: usize = 500_000;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Impact {
    pub symbol: Symbol,
    /// The derives that generate code for it, as written.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub derives: Vec<String>,
    pub depth: u32,
    /// What a change to the symbol may affect.
    pub dependents: Reach,
    /// What the symbol relies on.
    pub dependencies: Reach,
    /// Those that hold it or its dependents, and those that depend on them. It takes no offset.
    pub packages: Page<AffectedPackage>,
    /// Whether the repository has several. If not, the text has no need to name the only one.
    #[serde(skip)]
    pub has_many_packages: bool,
    /// The routes and commands that reach it, at any depth.
    pub entry_points: EntryPoints,
    /// The tests that reach it, at any depth. This list, `docs` and `cochange` take no offset.
    pub tests: Tests,
    /// `None` if no imported report has its file.
    pub coverage: Option<Coverage>,
    /// The sections that name it. Changelogs are left out: no change outdates them.
    pub docs: Page<DocSection>,
    /// The files that usually change with its file. Without history there are none.
    pub cochange: Page<CochangedFile>,
    /// How many recent commits changed its file.
    pub commits: usize,
    /// Why a part is missing.
    pub warnings: Vec<String>,
}

/// The symbols on one side of an [`Impact`]. The counts are of the whole list.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Reach {
    /// Nearest first. At one distance: resolved before possible, source before tests, and then
    /// those that are joined by the most uses.
    #[serde(flatten)]
    pub symbols: Page<Reached>,
    pub direct: usize,
    pub possible: usize,
    pub tests: usize,
    pub files: usize,
    /// How many the filters hide.
    pub hidden: usize,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Reached {
    pub symbol: Symbol,
    /// `Possible` if any hop is.
    pub certainty: Certainty,
    /// From this symbol to the target. Never empty: its length is the distance.
    pub hops: Vec<Hop>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    Dependents,
    Dependencies,
}

/// A symbol that the walk reached, and the best way to it.
struct Step<'a> {
    symbol: &'a Declared,
    hop: Hop,
    /// The step before it, by position. A direct neighbour has none.
    previous: Option<usize>,
    certainty: Certainty,
    uses: usize,
}

impl View {
    /// The members of a type or a file count as part of it.
    pub fn impact(&self, id: SymbolId, depth: u32, listing: &Listing) -> Result<Impact> {
        ensure!(
            (1..=MAX_DEPTH).contains(&depth),
            "a depth of {depth} is out of range: choose one from 1 to {MAX_DEPTH}"
        );
        let target = self.declared(id)?;
        let (dependents, up) = self.walk(target, Direction::Dependents, depth)?;
        let (dependencies, down) = self.walk(target, Direction::Dependencies, depth)?;
        let filter = self.filter(listing)?;
        let from_the_start = Listing {
            offset: 0,
            ..listing.clone()
        };
        let mut docs = self.docs_of(id)?;
        docs.retain(|found| !found.changelog && filter.keeps(&found.path, FileRole::Docs));
        let mut history = self.cochanged_files(&id.path)?;
        let is_kept = |file: &CochangedFile| file.is_usual() && filter.keeps(&file.path, file.role);
        history.items.retain(is_kept);
        let mut warnings = Vec::new();
        if up.min(down) < depth {
            let (reached, most) = (up.min(down), number(MAX_HOPS));
            warnings.push(format!(
                "The walk stopped at depth {reached}: the next has over {most} uses."
            ));
        }
        let coverage = self.coverage_of(id).unwrap_or_else(|error| {
            warnings.push(format!("Coverage is left out: {error:#}"));
            None
        });
        let mut entry_points = self.entry_points(&[target])?;
        let mut entries = entry_points.found.items;
        entries.retain(|it| filter.keeps(&it.reached.symbol.path, it.reached.symbol.role));
        entry_points.found = listing.page(entries);
        let code = (target.role != FileRole::Docs).then_some(id);
        let derives = target.labels_of(LabelKind::Generated);
        let is_sure = |step: &&Step<'_>| step.certainty != Certainty::Possible;
        let users = dependents.iter().filter(is_sure);
        let packages = self.packages_affected([id.path], users.map(|it| it.symbol.id.path))?;
        Ok(Impact {
            symbol: Symbol::of(target),
            derives: derives.map(|label| label.value.clone()).collect(),
            depth,
            dependents: self.reach(&dependents, listing)?,
            dependencies: self.reach(&dependencies, listing)?,
            entry_points,
            tests: self.tests_of(code.as_slice(), &[], &from_the_start)?,
            coverage,
            packages: from_the_start.page(packages),
            has_many_packages: self.snapshot.package_count()? > 1,
            docs: from_the_start.page(docs),
            cochange: from_the_start.page(history.items),
            commits: history.commits,
            warnings,
        })
    }

    /// Breadth first, so the steps come out in the order of their rank. With them comes the depth
    /// to which they are complete.
    fn walk(
        &self,
        target: &Declared,
        direction: Direction,
        depth: u32,
    ) -> Result<(Vec<Step<'_>>, u32)> {
        let parts = self.with_members(target)?;
        let mut seen: HashSet<_> = parts.iter().map(|part| part.id).collect();
        let mut steps: Vec<Step<'_>> = Vec::new();
        let first = match direction {
            Direction::Dependents => self.uses_of_whole(target)?,
            Direction::Dependencies => self.needs(&self.edges_of_whole(target)?)?,
        };
        let mut hops: Vec<_> = first.into_iter().map(|hop| (hop, None)).collect();
        for distance in 1..=depth {
            let start = steps.len();
            let level = self.level(std::mem::take(&mut hops), direction, &steps, &seen)?;
            seen.extend(level.iter().map(|step| step.symbol.id));
            steps.extend(level);
            if distance == depth {
                break;
            }
            for (position, step) in steps.iter().enumerate().skip(start) {
                let onward = self.onward(step, direction)?;
                hops.extend(onward.into_iter().map(|hop| (hop, Some(position))));
                if hops.len() > MAX_HOPS {
                    return Ok((steps, distance));
                }
            }
        }
        Ok((steps, depth))
    }

    fn onward(&self, step: &Step<'_>, direction: Direction) -> Result<Vec<Hop>> {
        match direction {
            // Nobody in particular runs the code at the top of a file, or needs all of it.
            _ if step.symbol.parent.is_none() => Ok(Vec::new()),
            // What calls a framework does not depend on the callbacks of the framework's tests.
            Direction::Dependents if self.calls_back_a_test(&step.hop)? => Ok(Vec::new()),
            Direction::Dependents => {
                let mut hops = self.uses_of(step.symbol)?;
                hops.retain(|hop| hop.carries_on(&step.hop));
                Ok(hops)
            }
            // What builds a router uses much that any one route of it does not.
            Direction::Dependencies
                if step.hop.kind == EdgeKind::MountedOn && !step.symbol.is_derived =>
            {
                Ok(Vec::new())
            }
            // One possible call stands for many candidates, most of them wrong. What they in turn
            // rely on would bury the rest.
            Direction::Dependencies if step.certainty == Certainty::Possible => Ok(Vec::new()),
            Direction::Dependencies => {
                let mut hops = Vec::new();
                for hop in self.needs(&self.edges_of(step.symbol.id)?)? {
                    hops.extend((!self.calls_back_a_test(&hop)?).then_some(hop));
                }
                Ok(hops)
            }
        }
    }

    /// What these edges lead to, and the overrides that their calls may be dispatched to.
    fn needs(&self, edges: &[Edge]) -> Result<Vec<Hop>> {
        let is_test = |id| self.declared(id).map(|it| it.role == FileRole::Test);
        let mut dispatch = Dispatch::default();
        let mut hops = self.follow(edges)?;
        // Mirrors go both ways, and are among the dependents already.
        hops.retain(|hop| hop.kind != EdgeKind::Mirrors);
        for edge in edges {
            for hop in dispatch.hops(self, edge)? {
                // Source code does not rely on a test's stand-in.
                if is_test(hop.from)? || !is_test(hop.to)? {
                    hops.push(hop);
                }
            }
        }
        Ok(hops)
    }

    /// The new symbols that these hops reach, each by its best hop, ranked.
    fn level(
        &self,
        hops: Vec<(Hop, Option<usize>)>,
        direction: Direction,
        earlier: &[Step<'_>],
        seen: &HashSet<SymbolId>,
    ) -> Result<Vec<Step<'_>>> {
        let mut ways: BTreeMap<SymbolId, Vec<_>> = BTreeMap::new();
        for (hop, previous) in hops {
            let id = match direction {
                Direction::Dependents => self.snapshot.main_of(hop.from)?,
                Direction::Dependencies => hop.to,
            };
            if !seen.contains(&id) {
                let so_far = previous.map_or(Certainty::Resolved, |at| earlier[at].certainty);
                let certainty = so_far.max(hop.certainty);
                ways.entry(id).or_default().push((certainty, previous, hop));
            }
        }
        let mut level = Vec::new();
        for (id, ways) in ways {
            // That code is generated from a symbol says more than that it uses it.
            let best = ways.iter().min_by_key(|(certainty, previous, hop)| {
                let is_origin = hop.kind == EdgeKind::GeneratedFrom && previous.is_none();
                (!is_origin, *certainty, *previous, hop.strength())
            });
            if let (Some(&best), Some(symbol)) = (best, self.snapshot.symbol(id)?) {
                let (certainty, previous, hop) = best;
                level.push(Step {
                    symbol,
                    hop,
                    previous,
                    certainty,
                    uses: ways.len(),
                });
            }
        }
        level.sort_by_key(|step| {
            let is_data = matches!(step.hop.kind, EdgeKind::Reads | EdgeKind::Writes);
            let rank = (step.hop.via.is_some(), is_data);
            let place = (step.hop.remoteness(), step.hop.path, step.hop.line);
            let standing = standing(step.certainty, step.symbol.role);
            (standing, rank, Reverse(step.uses), place)
        });
        Ok(level)
    }

    fn reach(&self, steps: &[Step<'_>], listing: &Listing) -> Result<Reach> {
        let filter = self.filter(listing)?;
        let mut kept: Vec<_> = steps.iter().collect();
        kept.retain(|step| filter.keeps(&step.symbol.id.path, step.symbol.role));
        let count = |test: fn(&Step<'_>) -> bool| kept.iter().filter(|step| test(step)).count();
        let files: HashSet<_> = kept.iter().map(|step| step.symbol.id.path).collect();
        Ok(Reach {
            direct: count(|step| step.previous.is_none()),
            possible: count(|step| step.certainty == Certainty::Possible),
            tests: count(|step| step.symbol.role == FileRole::Test),
            files: files.len(),
            hidden: steps.len() - kept.len(),
            symbols: listing.page(kept).try_map(|step| {
                let way = std::iter::successors(Some(step), |step| steps.get(step.previous?));
                Ok(Reached {
                    symbol: Symbol::of(step.symbol),
                    certainty: step.certainty,
                    hops: way.map(|step| step.hop).collect(),
                })
            })?,
        })
    }
}
