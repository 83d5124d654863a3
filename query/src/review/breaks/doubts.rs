//! The ways in which a site that looks broken may yet be sound.

use anyhow::Result;
use rkg_graph::{Certainty, EdgeKind, Language, Name};

use crate::review::likeness::words;
use crate::review::pairing::Pairing;
use crate::symbol::Declared;
use crate::uses::Edge;

impl Pairing<'_> {
    /// A declaration can hide in code that does not parse.
    pub(super) fn unparsed(&self, site: &Edge, target: &Declared) -> Option<&'static str> {
        let is_newly_broken = |path: Name| {
            let has_problem = |view: &crate::View| {
                let file = view.snapshot.file(&path);
                file.is_some_and(|file| file.problem.is_some())
            };
            let mut skipped = self.new.snapshot.skipped().iter();
            has_problem(self.new) && !has_problem(self.base) || skipped.any(|it| path == *it.path)
        };
        let declaring = self.successor_id(target.id).path;
        let is_in_doubt = is_newly_broken(declaring) || is_newly_broken(site.from.path);
        is_in_doubt.then_some("its file does not parse")
    }

    /// Where no compiler checks a receiver's declared type, a subclass's member will do.
    pub(super) fn is_supplied_below(&self, was: &Declared) -> Result<bool> {
        if !matches!(was.language, Language::Python | Language::JavaScript) {
            return Ok(false);
        }
        let Some(owner) = self.base.owner(was)? else {
            return Ok(false);
        };
        let owner = self.successor_id(owner.id);
        for member in self.new.snapshot.symbols_named(&was.name)? {
            if let Some(class) = self.new.owner(member)?
                && self.new.ancestors(class.id)?.contains(&owner)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A JavaScript host has globals that nothing declares. Dropping the import of a stand-in for
    /// one is sound, and so is dropping a stand-in for one that other code uses.
    pub(super) fn may_be_global(&self, site: &Edge, was: &Declared) -> Result<bool> {
        let is_open = was.language.family() == Language::TypeScript;
        if !is_open || site.kind == EdgeKind::Imports || site.certainty != Certainty::External {
            return Ok(false);
        }
        let imports = |view: &crate::View| -> Result<bool> {
            let edges = view.snapshot.edges_in(&site.from.path)?;
            let mut imports = edges.iter().filter(|edge| edge.kind == EdgeKind::Imports);
            Ok(imports.any(|edge| words(&edge.name).last() == Some(site.name.as_str())))
        };
        let elsewhere = self.base.snapshot.edges_written(site.kind, &site.name)?;
        let is_global = |edge: &Edge| edge.flaw == site.flaw && edge.certainty == site.certainty;
        Ok(imports(self.base)? && !imports(self.new)? || elsewhere.iter().any(is_global))
    }

    /// A header of a library declares names that the graph does not know. So one that the change
    /// includes, in the site's file or in a header of that, may take over from what it removes.
    pub(super) fn may_be_included(&self, site: &Edge, was: &Declared) -> Result<bool> {
        if was.language.family() != Language::C.family() {
            return Ok(false);
        }
        let includes = |view: &crate::View, path: Name| -> Result<Vec<Edge>> {
            let mut edges = view.snapshot.edges_in(&path)?;
            edges.retain(|edge| edge.kind == EdgeKind::Imports);
            Ok(edges)
        };
        let own = includes(self.new, site.from.path)?;
        let headers = own.iter().filter_map(|edge| Some(edge.target?.path));
        for path in headers.chain([site.from.path]) {
            let before = includes(self.base, path)?;
            let is_new = |edge: &Edge| {
                edge.target.is_none() && before.iter().all(|old| old.name != edge.name)
            };
            if self.old_file(path).is_some() && includes(self.new, path)?.iter().any(is_new) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// An F# `open` brings in names that it does not spell, so a new one of a library may supply this.
    pub(super) fn may_be_opened(&self, site: &Edge, was: &Declared) -> Result<bool> {
        if was.language != Language::FSharp {
            return Ok(false);
        }
        let libraries = |view: &crate::View| -> Result<Vec<Name>> {
            let edges = view.snapshot.edges_in(&site.from.path)?;
            let imports = edges.iter().filter(|edge| {
                edge.kind == EdgeKind::Imports && edge.certainty == Certainty::External
            });
            Ok(imports.map(|edge| edge.name).collect())
        };
        let before = libraries(self.base)?;
        Ok(site.kind != EdgeKind::Imports
            && libraries(self.new)?
                .iter()
                .any(|name| !before.contains(name)))
    }

    /// A member of a class with a library's base may be removed in favour of the one that it
    /// overrode. But if it lives on under another name, and nothing shows that a library has the
    /// old one, its callers were left behind.
    pub(super) fn is_stranded(&self, site: &Edge, was: &Declared) -> Result<bool> {
        let is_member = self.base.owner(was)?.is_some_and(|it| it.kind.is_type());
        let is_renamed = self
            .successor(was.id)?
            .is_some_and(|is| is.name != was.name);
        if !is_member || !is_renamed || self.is_supplied_below(was)? {
            return Ok(false);
        }
        let namesakes = self.base.snapshot.edges_written(site.kind, &site.name)?;
        Ok(namesakes
            .iter()
            .all(|it| it.certainty != Certainty::External))
    }
}
