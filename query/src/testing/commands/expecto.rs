//! Expecto, whose tests are a program. It takes one filter a run, so each test has its own line.

use anyhow::Result;

use super::{Invocation, Selection, as_argument};
use crate::View;
use crate::symbol::Declared;

impl View {
    pub(super) fn fsharp(&self, test: &Declared) -> Result<Invocation> {
        // Expecto's tests have a title where others have parameters.
        if !test.signature.ends_with('"') {
            return self.dotnet(test);
        }
        let project = self.manifest_of(&test.id.path)?.map(as_argument);
        let mut start = vec!["dotnet", "run"];
        start.extend(project.iter().flat_map(|project| ["--project", project]));
        // A theory is a list, with a case for each of its values.
        let function = test.signature.split(' ').next().unwrap_or_default();
        let option = match function.contains("Theory") {
            true => "--filter-test-list",
            false => "--filter-test-case",
        };
        // A filter matches any part of a title, so the part before an escape will do.
        let title = test.name.split(['\\', '"']).next().unwrap_or_default();
        start.extend(["--", option, title]);
        Ok(Invocation::new(&start, Selection::Arguments, Vec::new()))
    }
}
