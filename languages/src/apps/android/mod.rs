//! Android: the manifest, values, the resources that are whole files, and their uses in code.

mod bindings;
pub(crate) mod code;
pub(super) mod files;
pub(super) mod manifest;
mod modules;
mod references;
pub(super) mod values;

use crate::paths;

const PLATFORM: &str = "android";

/// The type of the resources in a file of XML: `layout`, for `res/layout-land/main.xml`.
fn folder_type(path: &str) -> Option<&str> {
    let folder = paths::folder(path.strip_suffix(".xml")?);
    let kind = paths::file_name(folder).split('-').next();
    kind.filter(|_| paths::file_name(paths::folder(folder)) == "res")
}
