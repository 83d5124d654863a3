//! What `go.mod` and `go.work` say about imports.

use rkg_graph::Manifest;

/// Keeps the module's path, and the sections `require` (by module), `replace` (a module and the
/// local folder that stands for it) and `use` (by folder).
pub(super) fn read(text: &str) -> Result<Manifest, String> {
    let mut manifest = Manifest::default();
    for directive in crate::packages::go::directives(text)? {
        let (verb, Some(&subject)) = (directive.verb, directive.words.first()) else {
            continue;
        };
        match (verb, directive.replacement()) {
            ("module", _) => manifest.package = Some(subject.to_owned()),
            ("require" | "use", _) => manifest.push(verb, subject, ""),
            ("replace", [folder, ..]) if folder.starts_with('.') => {
                manifest.push(verb, subject, folder);
            }
            _ => {}
        }
    }
    Ok(manifest)
}
