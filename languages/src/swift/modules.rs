//! Which module a file is in, and how a name finds its file there.
//!
//! A module is a target of the nearest `Package.swift`. A file that is in no target, as in an Xcode
//! project, is *loose*: all loose files see one another, except that only tests see tests.
//! A module is never loaded whole. Each file provides a key for each of its top-level names.

use std::sync::LazyLock;

use rkg_graph::{FileRole, Key, Language, Name, Space};
use rkg_resolve::{
    FileRef, Located, Module, Nominal, Reader, Rules, ScopeRef, Semantics, SourceFile,
};

use super::imports::{OWN_MODULE, WHOLE, imports_of};
use super::manifests::{DEPENDENCIES, FOLDERS};
use super::targets::{
    MANIFEST_NAME, Target, conventional_target, exporters_key, folder_key, manifest_in,
    packages_key, target_key, target_named, target_of, with_exported, within,
};
use crate::modules::{top_bindings, unloaded};
use crate::{paths, prelude};

pub(super) struct SwiftRules;

const SEMANTICS: Semantics = Semantics {
    constructors: &[super::INITIALISER],
    call_member: Some("callAsFunction"),
    root_type: Some("Any"),
    string_type: Some("String"),
    extensions: true,
    open_globals: true,
    nominal: Some(Nominal {
        void_type: super::types::VOID,
        conformance: true,
        ..Nominal::PLAIN
    }),
    events: crate::events::EMITTER,
    ..Semantics::PLAIN
};

static PRELUDE: LazyLock<Vec<SourceFile>> = LazyLock::new(|| {
    let text = concat!(
        include_str!("prelude/core.swift"),
        include_str!("prelude/collections.swift"),
        include_str!("prelude/foundation.swift"),
        include_str!("prelude/interface.swift"),
    );
    prelude::read(super::PRELUDE, &[("Swift", text)])
});

/// The modules that the prelude stands for.
const IN_PRELUDE: [&str; 5] = ["Swift", "Foundation", "Dispatch", "_Concurrency", "SwiftUI"];

/// Starts the [`Module::place`] of loose files, before the path of the one that asks. Any other
/// place is a target's name, this, and its package's folder.
const SEPARATOR: char = '\0';

impl Rules for SwiftRules {
    fn semantics(&self) -> &'static Semantics {
        &SEMANTICS
    }

    fn prelude(&self) -> &'static [SourceFile] {
        &PRELUDE
    }

    fn provides(&self, file: &SourceFile) -> Vec<Key> {
        if let Some(manifest) = &file.facts.manifest {
            if paths::file_name(&file.path) != MANIFEST_NAME {
                return Vec::new();
            }
            let targets = manifest.section(FOLDERS).map(|(name, _)| target_key(name));
            return targets.chain([packages_key()]).collect();
        }
        let bindings = top_bindings(&file.facts).iter();
        let shared = bindings.filter(|one| one.exposure.by_name);
        let mut keys: Vec<_> = shared.map(|one| name_key(&one.name)).collect();
        if imports_of(&file.facts).any(|import| import.is_exported) {
            keys.push(exporters_key());
        }
        let by_convention = paths::ancestors(&file.path)
            .filter_map(|folder| conventional_target(within(folder, &file.path)?));
        keys.extend(by_convention.map(folder_key));
        keys
    }

    fn module<'w>(&self, reader: &mut Reader<'w>, from: ScopeRef<'w>, path: Name) -> Located<'w> {
        let asker = from.file.path.as_str();
        if from.file.is_prelude() {
            return Located::Module(Module::of(from.file.top()));
        }
        if path == OWN_MODULE {
            return match target_of(reader, asker) {
                Some(target) => target.located(),
                None => unloaded(Language::Swift, &format!("{SEPARATOR}{asker}")),
            };
        }
        // Any name may be a library's, imported or not, so its glob has nothing to add.
        if let Some(name) = path.as_str().strip_suffix(WHOLE) {
            return target_named(reader, name, asker).map_or(Located::Missing, Target::located);
        }
        match self.global(reader, from.file, path) {
            Located::Missing => Located::External,
            found => found,
        }
    }

    fn parts_binding<'w>(
        &self,
        reader: &mut Reader<'w>,
        module: &Module<'w>,
        name: Name,
    ) -> Vec<ScopeRef<'w>> {
        let Some((target, place)) = module.place.as_str().split_once(SEPARATOR) else {
            return Vec::new();
        };
        let mut declaring = reader.provider_paths(name_key(&name));
        if declaring.is_empty() {
            return Vec::new();
        }
        if target.is_empty() {
            declaring.retain(|path| sees_loose(place, path) && target_of(reader, path).is_none());
            return nearest_loose(reader, &declaring, name, place);
        }
        let target = Target {
            name: target,
            package: place,
        };
        let homes: Vec<_> = declaring.iter().map(|it| target_of(reader, it)).collect();
        let nearest = match homes.contains(&Some(target)) {
            true => vec![target],
            false => with_exported(reader, target),
        };
        let found = declaring.iter().zip(homes);
        let found = found.filter(|(_, home)| home.is_some_and(|home| nearest.contains(&home)));
        let files = found.filter_map(|(path, _)| reader.file(path));
        files.map(FileRef::top).collect()
    }

    fn sees_extensions<'w>(&self, reader: &mut Reader<'w>, from: FileRef<'w>, path: Name) -> bool {
        let own = target_of(reader, &from.path);
        let Some(other) = target_of(reader, &path) else {
            return own.is_none() && sees_loose(&from.path, &path);
        };
        if own == Some(other) {
            return true;
        }
        // An extension leaks through every module on the way to it.
        let imported = imports_of(from.facts()).map(|import| import.module);
        let mut reached: Vec<&str> = imported.chain(own.map(|own| own.name)).collect();
        let manifests = [own, Some(other)].map(|target| manifest_in(reader, target?.package));
        let mut done = 0;
        while let Some(&name) = reached.get(done).filter(|_| !reached.contains(&other.name)) {
            let manifests = manifests.iter().flatten();
            for (user, used) in manifests.flat_map(|one| one.section(DEPENDENCIES)) {
                if user == name && !reached.contains(&used) {
                    reached.push(used);
                }
            }
            done += 1;
        }
        reached.contains(&other.name)
    }

    fn global<'w>(&self, reader: &mut Reader<'w>, from: FileRef<'w>, name: Name) -> Located<'w> {
        let is_named = imports_of(from.facts()).any(|import| import.module == name.as_str())
            || target_of(reader, &from.path).is_some_and(|own| own.name == name.as_str())
            || !reader.provider_paths(target_key(&name)).is_empty();
        match is_named.then(|| target_named(reader, name.as_str(), &from.path)) {
            Some(Some(target)) => target.located(),
            _ if IN_PRELUDE.contains(&name.as_str()) => {
                Located::Module(Module::of(FileRef(&PRELUDE[0]).top()))
            }
            _ => Located::Missing,
        }
    }
}

impl Target {
    fn located<'w>(self) -> Located<'w> {
        let place = format!("{}{SEPARATOR}{}", self.name, self.package);
        unloaded(Language::Swift, &place)
    }
}

/// Several apps may each declare a type, and the nearest is the one that is built with `asker`.
/// Functions may be overloads of one another, so all are kept.
fn nearest_loose<'w>(
    reader: &mut Reader<'w>,
    declaring: &[Name],
    name: Name,
    asker: &str,
) -> Vec<ScopeRef<'w>> {
    let best = declaring
        .iter()
        .map(|path| paths::shared_parts(path, asker))
        .max();
    let files = declaring.iter().filter_map(|path| reader.file(path));
    let is_kept = |top: &ScopeRef<'w>| {
        let mut bindings = top.get().named(name).iter();
        Some(paths::shared_parts(&top.file.path, asker)) == best
            || bindings.all(|one| one.space == Space::FUNCTION)
    };
    files.map(FileRef::top).filter(is_kept).collect()
}

fn sees_loose(asker: &str, path: &str) -> bool {
    let is_test = |path| crate::role_by_path(path) == FileRole::Test;
    asker == path || is_test(asker) || !is_test(path)
}

fn name_key(name: &str) -> Key {
    Key::new("swift name", &[name])
}
