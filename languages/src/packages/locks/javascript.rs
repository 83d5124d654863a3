//! The lockfiles of npm, pnpm, Yarn and Bun.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{Asker, Lock};
use crate::packages::Data;
use crate::packages::data::Lines;
use crate::packages::npm::split_version;

/// The most bytes of the part of pnpm's lockfile that lists the workspace's own packages.
const MAX_IMPORTERS: usize = 4 << 20;

/// Only this much of `package-lock.json` is kept while it is parsed.
#[derive(Deserialize)]
struct NpmLock<'t> {
    /// By the folder that each is installed in.
    #[serde(borrow, default)]
    packages: BTreeMap<String, Installed<'t>>,
    /// By name. The first format has only these.
    #[serde(borrow, default)]
    dependencies: BTreeMap<String, Installed<'t>>,
}

#[derive(Deserialize)]
struct Installed<'t> {
    /// A part of the text, which gives its line.
    version: Option<&'t str>,
}

pub(super) fn npm(text: &str, lock: &mut Lock) -> Result<(), String> {
    let file: NpmLock<'_> = serde_json::from_str(text).map_err(|error| error.to_string())?;
    let lines = Lines::of(text);
    let mut add = |name: &str, installed: &Installed<'_>, asker| {
        if let Some(version) = installed.version {
            let offset = version.as_ptr().addr() - text.as_ptr().addr();
            lock.add(name, version, lines.at(offset), asker);
        }
    };
    for (folder, installed) in &file.packages {
        match folder.rsplit_once("node_modules/") {
            Some(("", name)) => add(name, installed, Asker::Any),
            Some((holder, name)) => {
                let holder = holder.trim_end_matches('/').to_owned();
                add(name, installed, Asker::Folder(holder));
            }
            None => {}
        }
    }
    if file.packages.is_empty() {
        for (name, installed) in &file.dependencies {
            add(name, installed, Asker::Any);
        }
    }
    Ok(())
}

/// The versions of direct dependencies come before the long list of all packages, which is not
/// parsed. A document about pnpm itself may come first.
pub(super) fn pnpm(text: &str, lock: &mut Lock) -> Result<(), String> {
    let mut lines_before = 0;
    for document in text.split_inclusive("\n---\n") {
        let head = document.split("\npackages:").next().unwrap_or_default();
        if head.len() > MAX_IMPORTERS {
            return Err("its importers are larger than the limit of 4 MiB".to_owned());
        }
        let root = Data::yaml(head)?;
        for importer in root.get("importers").children.iter().chain([&root]) {
            let folder = crate::paths::join("", &importer.key);
            let lists = ["dependencies", "devDependencies", "optionalDependencies"];
            for entry in lists.iter().flat_map(|list| &importer.get(list).children) {
                // The peers that it was installed with follow the version.
                let written = entry.text_of("version").unwrap_or(&entry.text);
                let version = written.split(['(', '_']).next().unwrap_or_default();
                let line = lines_before + entry.line.max(entry.get("version").line);
                lock.add(&entry.key, version, line, Asker::Folder(folder.clone()));
            }
        }
        lines_before += document.matches('\n').count() as u32;
    }
    Ok(())
}

/// In every version of the format, a line of `name@range` keys has an indented `version` below it.
/// The first version is no YAML.
pub(super) fn yarn(text: &str, lock: &mut Lock) -> Result<(), String> {
    let mut keys = "";
    for (line, whole) in (1..).zip(text.lines()) {
        if !whole.starts_with([' ', '#']) {
            keys = whole.trim_end().trim_end_matches(':');
        } else if let Some(rest) = whole.strip_prefix("  version")
            && rest.starts_with([' ', ':'])
        {
            let version = rest.trim_matches([' ', ':', '"']);
            for key in std::mem::take(&mut keys).split(',') {
                let (name, range) = split_version(key.trim_matches([' ', '"']));
                let range = range.strip_prefix("npm:").unwrap_or(range);
                // An alias has the real name before its range.
                let range = range.rsplit('@').next().unwrap_or(range);
                lock.add(name, version, line, Asker::Range(range.to_owned()));
            }
        }
    }
    Ok(())
}

/// A key is a name, after those of the packages that it is installed under.
pub(super) fn bun(text: &str, lock: &mut Lock) -> Result<(), String> {
    for entry in &Data::json(text)?.get("packages").children {
        let (name, version) = split_version(&entry.get("").text);
        let holder = entry
            .key
            .strip_suffix(name)
            .and_then(|it| it.strip_suffix('/'));
        match holder.filter(|holder| !holder.starts_with('@') || holder.contains('/')) {
            Some(holder) => lock.add(name, version, entry.line, Asker::Package(holder.to_owned())),
            None => lock.add(&entry.key, version, entry.line, Asker::Any),
        }
    }
    Ok(())
}
