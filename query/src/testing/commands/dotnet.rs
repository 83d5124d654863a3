//! `dotnet test`, whose filter means the same to xUnit, NUnit and MSTest.

use anyhow::Result;
use rkg_graph::{EdgeKind, SymbolKind};

use super::{Invocation, Selection, as_argument};
use crate::View;
use crate::symbol::Declared;

impl View {
    /// A namespace is no symbol, so a test is selected by the end of its full name.
    pub(super) fn dotnet(&self, test: &Declared) -> Result<Invocation> {
        let mut names = Vec::new();
        for class in self.concrete_classes_with(test)? {
            names.push(match self.has_fixture_arguments(class)? {
                true => format!(".{}", test.name),
                false => format!("{}.{}", self.nested_name(class, "+")?, test.name),
            });
        }
        if names.is_empty() {
            names.push(format!(".{}", test.name));
        }
        let selectors = names.iter().map(|name| selector(name)).collect();
        let start = ["dotnet", "test"];
        let mut invocation = Invocation::new(&start, Selection::Pattern("--filter"), selectors);
        let project = self.manifest_of(&test.id.path)?;
        invocation.command.start.extend(project.map(as_argument));
        Ok(invocation)
    }

    /// NUnit writes a fixture's arguments and type arguments after the name of its class.
    fn has_fixture_arguments(&self, class: &Declared) -> Result<bool> {
        let mut marks = self
            .lineage_edges(class, EdgeKind::DecoratedBy)?
            .into_iter();
        let is_constructor = |kind| matches!(kind, SymbolKind::Constructor | SymbolKind::Fixture);
        let members = self.outline(class)?;
        let mut named = members.iter().filter(|one| one.name == class.name);
        Ok(marks.any(|mark| mark.name.contains("TestFixture"))
            && (class.signature.contains(['(', '<']) || named.any(|one| is_constructor(one.kind))))
    }
}

/// With a backslash before whatever the filter's grammar has a use for.
fn selector(name: &str) -> String {
    let mut selector = String::from("FullyQualifiedName~");
    for letter in name.chars() {
        if "\\()&|=!~".contains(letter) {
            selector.push('\\');
        }
        selector.push(letter);
    }
    selector
}
