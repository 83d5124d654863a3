//! The repository's packages: `workspace`, `deps`, and those that a change affects.

mod affected;
mod deps;
mod workspace;

use anyhow::Result;
use rkg_graph::{FileRole, LabelKind, Problem};
use rkg_index::Description;

use super::Asked;
use crate::listing::is_under;
use crate::render::document::{Block, Document, Line};
use crate::symbol::Declared;
use crate::{NoMatch, View};
pub(crate) use affected::write_affected;
pub use affected::{AffectedPackage, PackageReason};

const NONE_FOUND: &str = "No package found. rkg reads Cargo.toml, pyproject.toml, package.json, \
                          go.mod, Gradle's scripts, pom.xml, Package.swift and .NET projects.";

/// The packages that a listing is about.
struct Chosen<'p> {
    packages: Vec<&'p Description>,
    /// How many more are in tests, which were not asked for.
    in_tests: usize,
}

impl View {
    /// For a name that means no code.
    pub(crate) fn packages_named(&self, typed: &str) -> Result<Vec<&Declared>> {
        let packages = self.snapshot.symbols_labelled(LabelKind::Package)?;
        Ok(best_named(packages, typed, |it| it.name.as_str()))
    }

    /// Those that the filters keep.
    fn filtered<'p>(
        &self,
        all: impl IntoIterator<Item = &'p Description>,
        asked: &Asked<'_>,
    ) -> Result<Chosen<'p>> {
        let filter = self.filter(asked.listing)?;
        let mut packages = Vec::from_iter(all);
        packages.retain(|it| filter.keeps(&it.id.path, FileRole::Source));
        let count = packages.len();
        packages.retain(|it| !(it.is_test && filter.no_tests));
        Ok(Chosen {
            in_tests: count - packages.len(),
            packages,
        })
    }

    /// Those in a folder, or else those that hold a file, a folder's files or a symbol.
    fn packages_at<'p>(&self, all: &'p [Description], typed: &str) -> Result<Vec<&'p Description>> {
        let paths = match self.place(typed) {
            Ok(place) => {
                let inside = all.iter().filter(|it| is_under(&it.id.path, &place));
                let inside: Vec<_> = inside.collect();
                if !inside.is_empty() {
                    return Ok(inside);
                }
                let files = self.snapshot.files().map(|file| file.path);
                files.filter(|path| is_under(path, &place)).collect()
            }
            Err(_) => Vec::from_iter(self.try_named(typed)?.iter().map(|it| it.id.path)),
        };
        let holders = self.holders_of(paths)?;
        let is_holder = |package: &&Description| holders.contains_key(&package.id);
        let found: Vec<_> = all.iter().filter(is_holder).collect();
        if found.is_empty() {
            let missing = NoMatch {
                query: typed.to_owned(),
                message: format!("No package or dependency matches \"{typed}\""),
                nearest: Vec::new(),
            };
            return Err(missing.into());
        }
        Ok(found)
    }

    /// A sentence if any manifest does not parse.
    fn manifest_warning(&self) -> Option<String> {
        let mut unread = self.snapshot.files().filter(|file| {
            file.role == FileRole::Manifest && matches!(file.problem, Some(Problem::Skipped { .. }))
        });
        let first = unread.next()?;
        let (path, reason) = (first.path, self.problem_of(first)?);
        Some(match unread.count() {
            0 => format!("{path} could not be read: {reason}"),
            more => format!("{path} and {more} more could not be read: see `rkg status`."),
        })
    }
}

/// Those with the typed name, or else with it as their last part: `gin` for
/// `github.com/gin-gonic/gin`. Case and the kind of dash do not count.
fn best_named<T>(mut items: Vec<T>, typed: &str, name_of: impl Fn(&T) -> &str) -> Vec<T> {
    let plain = |name: &str| {
        name.trim_start_matches(':')
            .to_lowercase()
            .replace('_', "-")
    };
    let typed = plain(typed);
    let distance = |item: &T| {
        let name = plain(name_of(item));
        let unversioned = match name.rsplit_once("/v") {
            Some((module, major)) if major.parse::<u32>().is_ok() => module,
            _ => &name,
        };
        match [&name, unversioned]
            .iter()
            .find_map(|it| it.strip_suffix(&typed))?
        {
            "" => Some(0),
            start => start.ends_with(['/', ':']).then_some(1),
        }
    };
    let best = items.iter().filter_map(distance).min();
    items.retain(|item| best.is_some() && distance(item) == best);
    items
}

fn write_warnings(document: &mut Document, warnings: &[String]) {
    for warning in warnings {
        document.push(Block::Paragraph(Line::new().caution(warning)));
    }
}
