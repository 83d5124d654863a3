//! XCTest and Swift Testing, through the package manager or else through Xcode.

use anyhow::Result;

use super::{Invocation, Selection, as_argument, folders_above};
use crate::View;
use crate::symbol::Declared;

impl View {
    pub(super) fn swift(&self, test: &Declared) -> Result<Option<Invocation>> {
        let path = test.id.path.as_str();
        let Some(package) = self.project_of(path)? else {
            return self.xcode(test);
        };
        // A name that is no identifier keeps its backticks at run time.
        let name = match test.name.chars().all(is_word_part) {
            true => format!("{}\\b", test.name),
            false => format!("`{}", test.name).replace(|letter| !is_word_part(letter), "."),
        };
        let suites = self.classes_with(test)?;
        let mut selectors: Vec<_> = suites
            .iter()
            .map(|it| format!("{}/{name}", it.name))
            .collect();
        // It is at the top of its file, or in an extension of a class that others may inherit from.
        if suites.is_empty() {
            selectors.push(format!("[./]{name}"));
        }
        let folder = as_argument(package);
        let start: &[&str] = match package {
            "" => &["swift", "test"],
            _ => &["swift", "test", "--package-path", &folder],
        };
        let selection = Selection::Pattern("--filter");
        Ok(Some(Invocation::new(start, selection, selectors)))
    }

    /// Only for the layout that Xcode makes: `AppTests` beside `App.xcodeproj`, with a scheme `App`.
    fn xcode(&self, test: &Declared) -> Result<Option<Invocation>> {
        let found = folders_above(test.id.path.as_str()).find_map(|folder| {
            let target = folder.trim_end_matches('/').rsplit('/').next()?;
            let scheme = target
                .strip_suffix("UITests")
                .or(target.strip_suffix("Tests"))?;
            let parent = &folder[..folder.len() - target.len() - 1];
            let project = format!("{parent}{scheme}.xcodeproj");
            self.has_file(&format!("{project}/project.pbxproj"))
                .then_some((project, scheme, target))
        });
        let Some((project, scheme, target)) = found else {
            return Ok(None);
        };
        // The two frameworks spell a test's own name differently, so its whole suite is run.
        let mut selectors = Vec::new();
        for suite in self.classes_with(test)? {
            let suite = self.nested_name(suite, "/")?;
            selectors.push(format!("-only-testing:{target}/{suite}"));
        }
        if selectors.is_empty() {
            selectors.push(format!("-only-testing:{target}"));
        }
        let project = as_argument(&project);
        let start = [
            "xcodebuild",
            "test",
            "-project",
            &project,
            "-scheme",
            scheme,
        ];
        Ok(Some(Invocation::new(
            &start,
            Selection::Arguments,
            selectors,
        )))
    }
}

fn is_word_part(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}
