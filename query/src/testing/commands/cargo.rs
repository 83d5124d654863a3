//! `cargo test`, which knows a test by its path from the root of its crate.

use std::collections::HashSet;

use anyhow::Result;
use rkg_graph::{EdgeKind, Name};

use super::{Invocation, Selection, as_argument};
use crate::View;
use crate::symbol::Declared;
use crate::view::module_of;

impl View {
    pub(super) fn cargo(&self, test: &Declared) -> Result<Invocation> {
        let package = self.project_of(&test.id.path)?;
        let package = package.unwrap_or_default();
        let manifest = as_argument(&format!("{package}Cargo.toml"));
        let mut start = vec!["cargo", "test"];
        if !package.is_empty() {
            start.extend(["--manifest-path", &manifest]);
        }
        start.push("--");

        let (mut name, mut file) = (self.nested_name(test, "::")?, test.id.path);
        let mut seen = HashSet::from([file]);
        while let Some((parent, module)) = self.module_declaration(file)?
            && seen.insert(parent)
        {
            (name, file) = (format!("{module}::{name}"), parent);
        }
        let is_root = file.strip_prefix(package).is_some_and(is_crate_root);
        if is_root && self.keeps_its_name(test)? {
            start.push("--exact");
        }
        Ok(Invocation::new(&start, Selection::Arguments, vec![name]))
    }

    /// The file whose `mod name;` brings in this one, and the module's path inside that file.
    fn module_declaration(&self, file: Name) -> Result<Option<(Name, String)>> {
        let mut found = Vec::new();
        for edge in self.snapshot.edges_into(module_of(file))? {
            let source = self.lines_of(edge.from.path)?;
            let declares = source
                .line(edge.line)
                .contains(&format!("mod {};", edge.name));
            if edge.kind == EdgeKind::Imports && declares {
                let parts = [
                    edge.from.qualified.replace('.', "::"),
                    edge.name.to_string(),
                ];
                let path = parts.join("::").trim_start_matches(':').to_owned();
                found.push((edge.from.path, path));
            }
        }
        // A file that several crates share has a path in each.
        Ok(found.pop().filter(|_| found.is_empty()))
    }

    /// Whether it has a plain `#[test]`. A macro may make a module of its name, with a test for
    /// each case.
    fn keeps_its_name(&self, test: &Declared) -> Result<bool> {
        let edges = self.snapshot.edges_from(test.id)?.into_iter();
        let marks = edges.filter(|edge| edge.kind == EdgeKind::DecoratedBy);
        let mut marks = marks.filter(|edge| edge.name.contains("test"));
        let is_plain = |name: Name| name == "test" || name == "tokio::test";
        Ok(marks.next().is_some_and(|mark| is_plain(mark.name)) && marks.next().is_none())
    }
}

/// By Cargo's conventions, for a path inside a package.
fn is_crate_root(path: &str) -> bool {
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    matches!(name, "lib.rs" | "main.rs") || matches!(folder, "tests" | "src/bin")
}
