//! The extensions that apply to a type wherever it is used, and so are layers of its lineage.
//!
//! Those that apply only where their name is in scope are in `nominal::extensions`.

use std::rc::Rc;

use rkg_graph::{DeclKind, Key, Language, Name};
use rustc_hash::FxHashMap;

use crate::FileRef;
use crate::evaluate::Evaluator;
use crate::inference::Inference;
use crate::lineage::{Layer, Lineage, could_be_same};
use crate::ty::{Subst, Ty};
use crate::world::DeclRef;

/// A file with this many declarations has its extensions sorted by name before they are sought.
const MANY_DECLS: usize = 2_000;

/// Provided by a file that extends a type of this name. The empty name stands for any type.
pub(crate) fn extension_key(language: Language, name: Name) -> Key {
    Key::new("extension", &[language.family().as_str(), &name])
}

impl<'w> Evaluator<'w> {
    /// The extensions that apply to a type by name: those that only add members, then those that
    /// implement a supertype.
    pub fn extensions_of(&mut self, ty: &Ty<'w>) -> Vec<Layer<'w>> {
        let name = match ty {
            Ty::Instance(decl, _) => decl.get().name,
            Ty::External(foreign) => foreign.name,
            Ty::Tuple(_) => self.semantics().tuple_type.unwrap_or_default().into(),
            _ => return Vec::new(),
        };
        if name.is_empty() {
            return Vec::new();
        }
        let mut candidates = self.extensions_named(name);
        for alias in self.aliases_of(name) {
            candidates = [candidates, self.extensions_named(alias)].concat().into();
        }
        if !self.guard.may_scan(candidates.len()) {
            return Vec::new();
        }
        let applied = candidates.iter().filter_map(|one| self.extend(*one, ty));
        let mut layers: Vec<_> = applied.collect();
        layers.sort_by_key(|layer| !layer.decl.get().bases.is_empty());
        layers
    }

    /// The extensions of a type parameter that `ty` can stand for, each followed by what it
    /// implements.
    pub fn blanket_layers(&mut self, ty: &Ty<'w>) -> Vec<Layer<'w>> {
        let mut layers = Vec::new();
        let extensions = self.extensions_named(Name::default());
        if !self.guard.may_scan(extensions.len()) {
            return layers;
        }
        for extension in extensions.iter() {
            if let Some(layer) = self.extend(*extension, ty) {
                let bases = self.bases(layer.decl, &layer.subst);
                let mut lineage = Lineage::default();
                self.inherit(&mut lineage, &bases);
                layers.push(layer);
                layers.extend(lineage.layers);
            }
        }
        layers
    }

    fn extend(&mut self, extension: DeclRef<'w>, ty: &Ty<'w>) -> Option<Layer<'w>> {
        // A type that is declared once for each platform is extended on all of them.
        let twins = self.own_type(extension);
        let mut targets = twins.alternatives().iter();
        let target = targets.find(|twin| could_be_same(twin, ty));
        let target = target.unwrap_or(&twins).clone();
        let applies = match (&target, ty) {
            (Ty::Var(parameter), _) => self.satisfies(ty, *parameter),
            (Ty::Instance(..), Ty::Instance(..)) | (Ty::Tuple(_), Ty::Tuple(_)) => {
                could_be_same(&target, ty)
            }
            (Ty::External(_), Ty::External(_)) => true,
            _ => false,
        };
        if !applies {
            return None;
        }
        let mut inference = Inference::default();
        match (&target, ty) {
            // Not through `unify`, which would ask for the lineage that is being traced.
            (Ty::Instance(_, wanted), Ty::Instance(_, actual)) => {
                for (var, pattern) in wanted.entries() {
                    if let Some(argument) = actual.get(*var) {
                        self.unify(pattern, argument, &mut inference);
                    }
                }
            }
            _ => self.unify(&target, ty, &mut inference),
        }
        Some(Layer {
            decl: extension,
            subst: inference.into_subst(),
            distance: 0,
        })
    }

    /// Whether `ty` meets the parameter's bounds, as far as the repository declares them.
    fn satisfies(&mut self, ty: &Ty<'w>, parameter: DeclRef<'w>) -> bool {
        let lineage = self.lineage(ty);
        let bounds = self.bases(parameter, &Subst::default());
        bounds.iter().all(|bound| match bound {
            Ty::Instance(decl, _) => {
                let unseen = decl.file.is_prelude() && !lineage.opaque.is_empty();
                unseen || lineage.layer(*decl).is_some()
            }
            Ty::Function(_) => !self.overloads_of(ty).is_empty(),
            _ => true,
        })
    }

    fn extensions_named(&mut self, name: Name) -> Rc<[DeclRef<'w>]> {
        if !self.semantics().extensions {
            return Rc::default();
        }
        let language = self.file.language;
        let collect = |this: &mut Self| {
            let mut paths = this.reader.provider_paths(extension_key(language, name));
            paths.retain(|path| {
                let rules = this.rules(language);
                rules.sees_extensions(&mut this.reader, this.file, *path)
            });
            let mut files: Vec<_> = paths.iter().filter_map(|it| this.reader.file(it)).collect();
            files.retain(|file| this.rules(language).built_together(this.file, *file));
            let prelude = this.rules(language).prelude().iter().map(FileRef);
            let mut found = Vec::new();
            for file in files.into_iter().chain(prelude) {
                found.extend(this.extensions_in(file, name));
            }
            found.into()
        };
        self.memoised(|this| &mut this.extensions, name, collect)
            .unwrap_or_default()
    }

    fn extensions_in(&mut self, file: FileRef<'w>, name: Name) -> Vec<DeclRef<'w>> {
        let all = || {
            file.decls()
                .filter(|decl| decl.get().kind == DeclKind::Extension)
        };
        if file.facts().decls.len() < MANY_DECLS {
            return all().filter(|decl| decl.get().name == name).collect();
        }
        let by_name = self.extensions_by_file.entry(file).or_insert_with(|| {
            let mut by_name: FxHashMap<Name, Vec<DeclRef<'w>>> = FxHashMap::default();
            for decl in all() {
                by_name.entry(decl.get().name).or_default().push(decl);
            }
            by_name
        });
        by_name.get(&name).cloned().unwrap_or_default()
    }
}
