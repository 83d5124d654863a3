//! Mojo, where a file of tests is a program, and the compiler must be told where packages are.

use std::collections::BTreeSet;

use anyhow::Result;
use rkg_graph::{EdgeKind, Language};

use super::{Invocation, Selection, as_argument, folders_above};
use crate::View;
use crate::symbol::Declared;

impl View {
    pub(super) fn mojo(&self, test: &Declared) -> Result<Invocation> {
        let mut symbols = self.snapshot.symbols_in(&test.id.path)?.iter();
        // Until release 25.7, the compiler ran the tests of a file that had no `main`.
        let is_program = symbols.any(|symbol| symbol.id.qualified == "main");

        let roots = self.import_roots(&test.id.path)?;
        let file = as_argument(&test.id.path);
        let mut start = vec!["mojo", if is_program { "run" } else { "test" }, "-I", "."];
        start.extend(roots.iter().flat_map(|root| ["-I", root]));
        start.push(&file);
        let mut selectors = Vec::new();
        if is_program {
            start.push("--only");
            selectors.push(test.name.to_string());
        }
        Ok(Invocation::new(&start, Selection::Arguments, selectors))
    }

    /// The folders that hold the packages which a file imports, but for the root and its own.
    fn import_roots(&self, path: &str) -> Result<BTreeSet<String>> {
        let is_package = |folder: &&str| {
            let mut names = ["__init__.mojo", "__init__.🔥"].iter();
            names.any(|name| self.has_file(&format!("{folder}{name}")))
        };
        let is_mojo = |path: &str| {
            let file = self.snapshot.file(path);
            file.is_some_and(|file| file.language == Language::Mojo)
        };
        let own = folders_above(path).next();
        let mut roots = BTreeSet::new();
        for edge in self.snapshot.edges_in(path)? {
            if let (EdgeKind::Imports, Some(target)) = (edge.kind, edge.target)
                && is_mojo(&target.path)
                && let Some(root) = folders_above(&target.path).find(|it| !is_package(it))
                && !root.is_empty()
                && Some(root) != own
            {
                roots.insert(as_argument(root));
            }
        }
        Ok(roots)
    }
}
