//! The repository's packages: which holds a file, and what each depends on.

use anyhow::Result;
use rkg_db::{Lookup, StoredFile};
use rkg_graph::{LabelKind, Language, SymbolKind};
use rkg_languages::packages::{Description, Lock, describe};
use rkg_resolve::{FileRef, Reader};
use rustc_hash::FxHashMap;

use crate::world::StoredWorld;
use crate::{Snapshot, Symbol};

/// For each folder that has any, with its final `/`, the paths of the manifests of packages.
pub(crate) type PackageFolders = FxHashMap<&'static str, Vec<&'static str>>;

impl Snapshot {
    /// The nearest package around a file that builds its language. A manifest is in its own.
    pub fn package_holding(&self, path: &str) -> Result<Option<&Symbol>> {
        let Some(file) = self.file(path) else {
            return Ok(None);
        };
        let manifests = self.package_folders()?;
        let folders = path.rmatch_indices('/').map(|(slash, _)| &path[..=slash]);
        for folder in folders.chain([""]) {
            let here = manifests.get(folder).into_iter().flatten();
            let mut here: Vec<&str> = here.copied().collect();
            here.retain(|it| {
                self.file(it)
                    .is_some_and(|it| builds(it.language, file.language))
            });
            let own = here.iter().find(|manifest| **manifest == path);
            if let Some(manifest) = own.or(here.first()) {
                let mut symbols = self.symbols_in(manifest)?.iter();
                return Ok(symbols.find(|symbol| symbol.kind == SymbolKind::Package));
            }
        }
        Ok(None)
    }

    /// The name that code knows [that package](Self::package_holding) by.
    pub fn package_of(&self, path: &str) -> Result<Option<String>> {
        let Some(package) = self.package_holding(path)? else {
            return Ok(None);
        };
        let facts = self.store.file(&package.id.path);
        let facts = facts.map(|it| self.store.facts(it.id)).transpose()?;
        let imported = facts.and_then(|facts| facts.manifest?.package);
        Ok(Some(imported.unwrap_or_else(|| package.name.to_string())))
    }

    /// No manifest is unpacked for this.
    pub fn package_count(&self) -> Result<usize> {
        Ok(self.package_folders()?.values().map(Vec::len).sum())
    }

    /// Every package with its dependencies, by path.
    pub fn packages(&self) -> Result<Vec<Description>> {
        let world = StoredWorld::new(&self.store, Vec::new());
        let mut packages = Vec::new();
        for stored in self.package_manifests()? {
            let file = FileRef(world.load(stored)?);
            packages.extend(describe(&mut Reader::new(&world, file)));
        }
        world.finish()?;
        Ok(packages)
    }

    /// The inner error says why the lockfile gives no versions. `None` if there is none there.
    pub fn lock(&self, path: &str) -> Result<Option<Result<Lock, String>>> {
        let Some(stored) = self.store.file(path) else {
            let skipped = self.skipped().iter().find(|file| file.path == path);
            return Ok(skipped.map(|file| Err(file.reason.clone())));
        };
        Ok(Some(Lock::read(path, &self.store.source(stored.id)?)))
    }

    fn package_manifests(&self) -> Result<Vec<&StoredFile>> {
        self.store
            .holders(Lookup::Labels(LabelKind::Package).term())
    }

    fn package_folders(&self) -> Result<&PackageFolders> {
        if let Some(folders) = self.package_folders.get() {
            return Ok(folders);
        }
        let mut folders = PackageFolders::default();
        for stored in self.package_manifests()? {
            let path = stored.file.path.as_str();
            let folder = path.trim_end_matches(|letter| letter != '/');
            folders.entry(folder).or_default().push(path);
        }
        Ok(self.package_folders.get_or_init(|| folders))
    }
}

/// A manifest has the language of the code that it builds.
fn builds(manifest: Language, code: Language) -> bool {
    let is_dotnet = |language| matches!(language, Language::CSharp | Language::FSharp);
    manifest.family() == code.family() || is_dotnet(manifest) && is_dotnet(code)
}
