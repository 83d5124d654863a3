//! C and C++, whose tests are programs that the build system knows.
//!
//! Which program holds a test is not known, so all are run. GoogleTest takes a filter from the
//! environment, which any build system passes on.

use super::{Invocation, Selection, folders_above};
use crate::View;
use crate::symbol::Declared;

/// The file that marks a project, what builds its tests if running them does not, and what runs them.
const BUILDS: &[(&str, Option<&str>, &[&str])] = &[
    (
        "CMakeLists.txt",
        Some("cmake --build build"),
        &["ctest", "--test-dir", "build"],
    ),
    ("meson.build", None, &["meson", "test", "-C", "build"]),
    ("MODULE.bazel", None, BAZEL),
    ("WORKSPACE", None, BAZEL),
    ("Makefile.am", None, &["make", "check"]),
    ("Makefile", None, &["make", "test"]),
];
const BAZEL: &[&str] = &["bazel", "test", "//...", "--test_env=GTEST_FILTER"];

impl View {
    pub(super) fn native(&self, test: &Declared) -> Option<Invocation> {
        // The inner folders of a project have build files too.
        let folders: Vec<_> = folders_above(test.id.path.as_str()).collect();
        let (folder, (_, preparation, start)) = folders.into_iter().rev().find_map(|folder| {
            let is_there = |file: &str| self.has_file(&format!("{folder}{file}"));
            Some((folder, BUILDS.iter().find(|(file, ..)| is_there(file))?))
        })?;
        let mut invocation = match google_filter(test) {
            Some(filter) => {
                Invocation::new(start, Selection::Variable("GTEST_FILTER"), vec![filter])
            }
            None => Invocation::new(start, Selection::Arguments, Vec::new()),
        };
        invocation.command.preparation = *preparation;
        invocation.command.folder = (!folder.is_empty()).then(|| super::as_argument(folder));
        Some(invocation)
    }
}

/// A test with parameters or types has them around the name of its suite, and after its own.
fn google_filter(test: &Declared) -> Option<String> {
    let (suite, _) = test.id.qualified.split_once('.')?;
    match test.signature.split('(').next()?.trim() {
        _ if test.signature.contains('"') => None,
        "TEST" | "TEST_F" => Some(format!("{suite}.{}", test.name)),
        "TEST_P" | "TYPED_TEST" | "TYPED_TEST_P" => Some(format!("*{suite}*.{}*", test.name)),
        _ => None,
    }
}
