//! What tells namesakes apart: where the page lies, what else its section names, and what a
//! variable is called.

use std::collections::HashMap;

use anyhow::Result;
use rkg_graph::{EdgeKind, Name, SymbolId, Visibility};

use super::meaning::{are_one, owners, prefer};
use crate::View;
use crate::paths::stem;
use crate::symbol::Declared;
use crate::uses::Edge;

/// Folders of code that is no part of what the repository offers.
const SIDE_FOLDERS: [&str; 8] = [
    "benches",
    "benchmarks",
    "demo",
    "demos",
    "example",
    "examples",
    "samples",
    "testdata",
];

/// How many of a type's subtypes a variable's name is compared with.
const MOST_SUBTYPES: usize = 50;

/// How many lines apart a plain word and its type's name may be, in a section of any length.
const NEAR: u32 = 20;

/// The lines on which each section of a page has each part of a name.
type Written = HashMap<(SymbolId, &'static str), Vec<u32>>;

/// Whether a page can mean code in this file. An example's `login` or `create_app` is meant only by
/// the pages beside it, and by those that share its name: `docs/tutorial` and `examples/tutorial`.
pub(super) fn is_within_reach(code: &str, page: &str) -> bool {
    let mut parts = code.split('/');
    if !parts.any(|part| SIDE_FOLDERS.contains(&part)) {
        return true;
    }
    let example = parts.next().and_then(|name| name.split('.').next());
    let is_beside =
        code.starts_with(folder(page)) && page.split('/').any(|part| SIDE_FOLDERS.contains(&part));
    is_beside || page.split(['/', '.']).any(|part| Some(part) == example)
}

fn folder(path: &str) -> &str {
    path.trim_end_matches(|letter| letter != '/')
}

/// How a variable's name fits a type's, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// `cart` for `Cart`.
    Whole,
    /// `cart` for `ShoppingCart`.
    LastWord,
    /// Both of the next two.
    FileAndLoose,
    /// `cart` for any type in `cart.py`.
    File,
    /// `cart` for `CartGroup`, `req` for `WebRequest`, `ctx` or `c` for `Context`.
    Loose,
}

pub(super) struct Surroundings<'v> {
    view: &'v View,
    written: HashMap<Name, Written>,
    /// For each type, its name and those of its subtypes, and how often it is used.
    families: HashMap<SymbolId, (Vec<Name>, usize)>,
}

impl<'v> Surroundings<'v> {
    pub(super) fn new(view: &'v View) -> Surroundings<'v> {
        Surroundings {
            view,
            written: HashMap::new(),
            families: HashMap::new(),
        }
    }

    /// Of several namesakes, those below the page's folder, whose owner the section names, and that
    /// are public, as far as there are such.
    pub(super) fn narrow(
        &mut self,
        mut found: Vec<&'v Declared>,
        mention: &Edge,
    ) -> Result<Vec<&'v Declared>> {
        if are_one(&found) {
            return Ok(found);
        }
        let folder = folder(&mention.from.path);
        prefer(&mut found, |symbol| symbol.id.path.starts_with(folder));
        let written = self.written_in(mention.from.path)?;
        prefer(&mut found, |symbol| {
            !owner_lines(written, symbol, mention).is_empty()
        });
        prefer(&mut found, |symbol| symbol.visibility == Visibility::Public);
        Ok(found)
    }

    /// Those of `members` whose type is named near the mention, in its section.
    pub(super) fn with_owner_near(
        &mut self,
        mut members: Vec<&'v Declared>,
        mention: &Edge,
    ) -> Result<Vec<&'v Declared>> {
        let written = self.written_in(mention.from.path)?;
        let is_near = |line: &u32| line.abs_diff(mention.line) <= NEAR;
        members.retain(|member| owner_lines(written, member, mention).iter().any(is_near));
        Ok(members)
    }

    /// Those of `members` whose type, or a subtype of it, the variable is best named after. Of
    /// several types that it only hints at, the most used one. Also says whether the fit is close.
    pub(super) fn held_by(
        &mut self,
        variable: &str,
        members: &[&'v Declared],
        mention: &Edge,
    ) -> Result<(Vec<&'v Declared>, bool)> {
        let variable = variable.to_lowercase();
        let mut fits = HashMap::new();
        for member in members {
            let Some(owner) = self.view.owner(member)? else {
                continue;
            };
            let (names, uses) = self.family(owner)?;
            let by_type = names.iter().filter_map(|name| fit(&variable, name)).min();
            let by_file = stem(&member.id.path) == variable;
            let fit = match (by_type, by_file) {
                (Some(Fit::Loose), true) => Some(Fit::FileAndLoose),
                (None, true) => Some(Fit::File),
                _ => by_type,
            };
            if let Some(fit) = fit {
                fits.insert(member.id, (fit, *uses));
            }
        }
        let mut found = members.to_vec();
        found.retain(|member| fits.contains_key(&member.id));
        let best = fits.values().map(|(fit, _)| *fit).min();
        found.retain(|member| Some(fits[&member.id].0) == best);
        let mut found = self.narrow(found, mention)?;
        let most = found.iter().map(|member| fits[&member.id].1).max();
        found.retain(|member| best == Some(Fit::Whole) || Some(fits[&member.id].1) == most);
        Ok((found, best != Some(Fit::Loose)))
    }

    fn written_in(&mut self, page: Name) -> Result<&Written> {
        if !self.written.contains_key(&page) {
            let mut written = Written::new();
            let edges = self.view.snapshot.edges_in(&page)?.into_iter();
            for edge in edges.filter(|edge| edge.kind == EdgeKind::Mentions) {
                for part in edge.name.as_str().split(['.', ':']) {
                    written
                        .entry((edge.from, part))
                        .or_default()
                        .push(edge.line);
                }
            }
            self.written.insert(page, written);
        }
        Ok(&self.written[&page])
    }

    fn family(&mut self, base: &Declared) -> Result<&(Vec<Name>, usize)> {
        if !self.families.contains_key(&base.id) {
            let snapshot = &self.view.snapshot;
            let uses = snapshot.edges_into(base.id)?.len();
            let (mut ids, mut names) = (vec![base.id], Vec::new());
            while let Some(&id) = ids.get(names.len()).filter(|_| names.len() < MOST_SUBTYPES) {
                names.push(self.view.declared(id)?.name);
                for edge in snapshot.edges_into(id)? {
                    if edge.kind == EdgeKind::Inherits && !ids.contains(&edge.from) {
                        ids.push(edge.from);
                    }
                }
            }
            self.families.insert(base.id, (names, uses));
        }
        Ok(&self.families[&base.id])
    }
}

fn owner_lines<'w>(written: &'w Written, member: &Declared, mention: &Edge) -> &'w [u32] {
    let owner = owners(member).pop();
    let lines = owner.and_then(|owner| written.get(&(mention.from, owner)));
    lines.map_or(&[], Vec::as_slice)
}

/// `variable` is in lower case.
fn fit(variable: &str, type_name: &str) -> Option<Fit> {
    let whole = type_name.to_lowercase();
    let last = type_name.rfind(char::is_uppercase).unwrap_or(0);
    let last = type_name[last..].to_lowercase();
    if whole == variable.replace('_', "") {
        return Some(Fit::Whole);
    }
    if variable.len() > 2 && variable.rsplit('_').next() == Some(&last) {
        return Some(Fit::LastWord);
    }
    let mut letters = last.chars();
    let is_short_for = variable.len() == 3
        && variable.chars().next() == last.chars().next()
        && variable
            .chars()
            .all(|one| letters.any(|other| other == one));
    (is_short_for || whole.starts_with(variable)).then_some(Fit::Loose)
}
