//! What a file is for: source, a test, docs, generated code or a manifest.

use rkg_graph::{FileFacts, FileRole, Language};

use crate::{FileType, adapter, file_type, generated, paths};

/// Whether a file is source, a test, docs, generated or a manifest.
pub fn role(path: &str, language: Language, facts: &FileFacts) -> FileRole {
    match (adapter(language).role)(paths::file_name(path)) {
        FileRole::Docs => FileRole::Docs,
        _ if facts.manifest.is_some() => FileRole::Manifest,
        _ if facts.generated || generated::is_by_path(path) => FileRole::Generated,
        FileRole::Source if is_in_test_folder(path) => FileRole::Test,
        role => role,
    }
}

/// The role of a file in any language, as far as its path tells.
pub fn role_by_path(path: &str) -> FileRole {
    let by_name = |found: FileType| (adapter(found.language).role)(paths::file_name(path));
    match file_type(path).map_or(FileRole::Source, by_name) {
        role if role != FileRole::Docs && generated::is_by_path(path) => FileRole::Generated,
        FileRole::Source if is_in_test_folder(path) => FileRole::Test,
        role => role,
    }
}

fn is_in_test_folder(path: &str) -> bool {
    const TEST_FOLDERS: &[&str] = &["test", "tests", "__tests__", "testdata", "spec", "e2e"];
    let is_test_folder = |name: &str| {
        TEST_FOLDERS.contains(&name) || name.ends_with("-tests") || name.ends_with("Tests")
    };
    let folders = paths::folder(path).split('/');
    // Gradle's source sets, as in `src/commonTest` and `src/testDebug`.
    let is_test_set = |(outer, set): (&str, &str)| {
        let variant = set.strip_prefix("test").unwrap_or_default();
        outer == "src"
            && (set.contains("Test") || variant.starts_with(char::is_uppercase))
            && set.starts_with(char::is_lowercase)
    };
    folders.clone().any(is_test_folder) || folders.clone().zip(folders.skip(1)).any(is_test_set)
}
