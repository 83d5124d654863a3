//! Which file an `#include` means, and which files a translation unit is made of.
//!
//! No build is consulted for its search path. A path is tried beside the file that has it, and then
//! as the end of any path in the repository.

use rkg_graph::{Expr, Key, Name};
use rkg_resolve::{FileRef, Inclusions, Reader};

use super::tables::{self, INCLUDES};
use crate::paths;

/// How many files of one translation unit are read.
const MAX_FILES: usize = 5_000;

/// How a file comes into a translation unit. Less is surer.
pub(super) const USUALLY: u8 = 0;
const UNUSUALLY: u8 = 1;

pub(super) fn name_key(file_name: &str) -> Key {
    Key::new("c file", &[file_name])
}

/// `written` has its opening quote or angle bracket, and not its closing one.
pub(super) fn find<'w>(reader: &mut Reader<'w>, from: &str, written: &str) -> Option<FileRef<'w>> {
    let (mark, path) = written.split_at_checked(1)?;
    if mark == "\""
        && let Some(file) = reader.file(&paths::join(paths::folder(from), path))
    {
        return Some(file).filter(|file| super::file_type(&file.path).is_some());
    }
    if mark == "<" && includes_of(super::rules::prelude_file()).any(|(it, _)| it == written) {
        return None;
    }
    let path = paths::join("", path);
    let ending = path.trim_start_matches("../");
    let mut found = reader.provider_paths(name_key(paths::file_name(ending)));
    found.retain(|one| {
        let folder = one.strip_suffix(ending);
        *one != from && folder.is_some_and(|it| it.is_empty() || it.ends_with('/'))
    });
    let distance = |one: &&Name| (usize::MAX - shared_folders(one, from), one.len());
    reader.file(found.iter().min_by_key(distance)?)
}

/// `file`, and all that it includes at any depth.
pub(super) fn translation_unit<'w>(reader: &mut Reader<'w>, file: FileRef<'w>) -> Inclusions {
    let mut unit = Inclusions::default();
    let (mut usual, mut unusual) = (vec![file], Vec::new());
    while unit.len() < MAX_FILES {
        let next = usual.pop().map(|file| (file, USUALLY));
        let Some((file, rank)) = next.or_else(|| Some((unusual.pop()?, UNUSUALLY))) else {
            break;
        };
        if unit.contains_key(&file.path) {
            continue;
        }
        unit.insert(file.path, rank);
        for (written, is_usual) in includes_of(file) {
            let included = find(reader, &file.path, &written);
            match is_usual && rank == USUALLY {
                true => usual.extend(included),
                false => unusual.extend(included),
            }
        }
    }
    unit
}

fn includes_of(file: FileRef<'_>) -> impl Iterator<Item = (Name, bool)> {
    let bindings = file.top().get().named(INCLUDES.into()).iter();
    bindings.filter_map(move |binding| match file.facts()[binding.value] {
        Expr::Module { path, .. } => Some((path, tables::is_usual(binding))),
        _ => None,
    })
}

/// How many folders, from the root down, two files have in common.
pub(super) fn shared_folders(one: &str, other: &str) -> usize {
    let folders = |path| paths::folder(path).split_terminator('/');
    let pairs = folders(one).zip(folders(other));
    pairs.take_while(|(one, other)| one == other).count()
}
