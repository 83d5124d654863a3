//! Which file an `#include` means, and which files a translation unit is made of.
//!
//! No build is consulted for its search path. A path is tried beside the file that has it, and then
//! as the end of any path in the repository.

use rkg_graph::{Expr, Key, Name};
use rkg_resolve::{FileRef, Inclusions, Reader};

use super::tables::{self, FOREIGN_INCLUDES, INCLUDES};
use crate::paths;

/// How many files of one translation unit are read.
const MAX_FILES: usize = 5_000;

/// How a file comes into a translation unit. Less is surer.
pub(super) const USUALLY: u8 = 0;
const UNUSUALLY: u8 = 1;
/// Only on a foreign platform.
pub(super) const ABROAD: u8 = 2;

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
    let distance = |one: &&Name| (usize::MAX - paths::shared_folders(one, from), one.len());
    reader.file(found.iter().min_by_key(distance)?)
}

/// `file`, and all that it includes at any depth.
pub(super) fn translation_unit<'w>(reader: &mut Reader<'w>, file: FileRef<'w>) -> Inclusions {
    let mut unit = Inclusions::default();
    // The files that are still to be read, by their rank.
    let mut pending = [vec![file], Vec::new(), Vec::new()];
    while unit.len() < MAX_FILES {
        let mut ranks = (USUALLY..).zip(&mut pending);
        let Some((rank, file)) = ranks.find_map(|(rank, files)| Some((rank, files.pop()?))) else {
            break;
        };
        if unit.contains_key(&file.path) {
            continue;
        }
        unit.insert(file.path, rank);
        for (written, own_rank) in includes_of(file) {
            pending[usize::from(rank.max(own_rank))].extend(find(reader, &file.path, &written));
        }
    }
    unit
}

fn includes_of(file: FileRef<'_>) -> impl Iterator<Item = (Name, u8)> {
    let lists = [INCLUDES, FOREIGN_INCLUDES].into_iter();
    let bindings = lists.flat_map(move |list| file.top().get().named(list.into()));
    bindings.filter_map(move |binding| match file.facts()[binding.value] {
        Expr::Module { path, .. } if binding.name == FOREIGN_INCLUDES => Some((path, ABROAD)),
        Expr::Module { path, .. } if tables::is_usual(binding) => Some((path, USUALLY)),
        Expr::Module { path, .. } => Some((path, UNUSUALLY)),
        _ => None,
    })
}
