//! `pyproject.toml`, as far as it says where imports are found.

use rkg_graph::Manifest;

/// Keeps the folders that build backends and tools are told to import from.
pub(super) fn read(text: &str) -> Result<Manifest, toml::de::Error> {
    const SETTINGS: &[&[&str]] = &[
        &["setuptools", "package-dir", ""],
        &["setuptools", "packages", "find", "where"],
        &["poetry", "packages", "from"],
        &["hatch", "build", "sources"],
        &["pdm", "build", "package-dir"],
        &["maturin", "python-source"],
        &["pytest", "pythonpath"],
        &["pytest", "ini_options", "pythonpath"],
        &["pyright", "extraPaths"],
    ];
    let document: toml::Table = text.parse()?;
    let mut manifest = Manifest::default();
    let document = toml::Value::Table(document);
    let names = [&["project", "name"][..], &["tool", "poetry", "name"]];
    let name = names
        .iter()
        .flat_map(|keys| strings_at(&document, keys))
        .next();
    // A project is by convention imported under its own name.
    manifest.package = name.map(|name| name.to_lowercase().replace(['-', '.'], "_"));
    for keys in SETTINGS {
        for root in document
            .get("tool")
            .map(|tool| strings_at(tool, keys))
            .unwrap_or_default()
        {
            manifest.push("roots", keys[0], root);
        }
    }
    Ok(manifest)
}

/// The strings at a path of keys, through any arrays on the way.
fn strings_at<'a>(value: &'a toml::Value, keys: &[&str]) -> Vec<&'a str> {
    match (value, keys) {
        (toml::Value::Array(items), _) => {
            items.iter().flat_map(|one| strings_at(one, keys)).collect()
        }
        (_, []) => value.as_str().into_iter().collect(),
        (_, [key, rest @ ..]) => value
            .get(key)
            .map(|inner| strings_at(inner, rest))
            .unwrap_or_default(),
    }
}
