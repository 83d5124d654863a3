//! The lockfiles of Cargo, Python, Gradle, SwiftPM and NuGet.

use rustc_hash::FxHashMap;

use super::{Asker, Lock};
use crate::packages::{Data, swift_identity};

/// The most bytes of one package's table. Only its list of files is ever long.
const MAX_TABLE: usize = 4 << 20;

/// TOML with a `[[package]]` table for each, as Cargo, uv, Poetry and PDM write. Each table is
/// parsed by itself, so memory follows the largest and not the file.
pub(super) fn packages(text: &str, lock: &mut Lock) -> Result<(), String> {
    let starts = text.match_indices("[[package]]").map(|(at, _)| at);
    let starts =
        starts.filter(|&at| at == 0 || text[..at].trim_end_matches([' ', '\t']).ends_with('\n'));
    let (mut start, mut lines_before) = (0, 0);
    let mut lines = FxHashMap::default();
    let mut choices = Vec::new();
    for end in starts.chain([text.len()]) {
        let part = &text[start..end];
        if part.len() > MAX_TABLE {
            return Err(format!(
                "the table at line {} is too large",
                lines_before + 1
            ));
        }
        let root = Data::toml(part)
            .map_err(|_| format!("the table at line {} is not valid TOML", lines_before + 1))?;
        for package in &root.get("package").children {
            let (name, version) = (&package.get("name").text, package.get("version"));
            let line = lines_before + version.line;
            lock.add(name, &version.text, line, Asker::Any);
            lines.insert(format!("{name} {}", version.text), line);
            // Where Cargo has two versions of a name, each that needs it says which.
            for needed in &package.get("dependencies").children {
                let mut words = needed.text.split(' ');
                if let (Some(other), Some(version), true) =
                    (words.next(), words.next(), needed.key.is_empty())
                {
                    choices.push((other.to_owned(), version.to_owned(), name.clone()));
                }
            }
        }
        lines_before += part.matches('\n').count() as u32;
        start = end;
    }
    for (name, version, asker) in choices {
        if let Some(&line) = lines.get(&format!("{name} {version}")) {
            lock.add(&name, &version, line, Asker::Package(asker));
        }
    }
    Ok(())
}

/// Lines of `group:artifact:version=configurations`.
pub(super) fn gradle(text: &str, lock: &mut Lock) -> Result<(), String> {
    for (line, entry) in (1..).zip(text.lines().map(str::trim)) {
        let coordinates = entry.split(['=', '#']).next().unwrap_or_default();
        if let Some((name, version)) = coordinates.rsplit_once(':') {
            lock.add(name, version, line, Asker::Any);
        }
    }
    Ok(())
}

pub(super) fn swift(text: &str, lock: &mut Lock) -> Result<(), String> {
    let root = Data::json(text)?;
    let first_format = root.at(&["object", "pins"]);
    for pin in root
        .get("pins")
        .children
        .iter()
        .chain(&first_format.children)
    {
        let address = pin.text_of("repositoryURL").map(swift_identity);
        let name = pin.text_of("identity").or(address).unwrap_or_default();
        let states = ["version", "revision"].map(|key| pin.at(&["state", key]));
        if let Some(state) = states.iter().find(|state| !state.text.is_empty()) {
            lock.add(name, &state.text, state.line, Asker::Any);
        }
    }
    Ok(())
}

pub(super) fn nuget(text: &str, lock: &mut Lock) -> Result<(), String> {
    let root = Data::json(text)?;
    let frameworks = root.get("dependencies").children.iter();
    for package in frameworks.flat_map(|framework| &framework.children) {
        let version = package.get("resolved");
        lock.add(&package.key, &version.text, version.line, Asker::Any);
    }
    Ok(())
}
