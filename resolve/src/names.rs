//! Names: through scopes, imports, glob imports and the prelude.

use std::rc::Rc;

use rkg_graph::{Exposure, Glob, Language, Name, Space};

use crate::evaluate::Evaluator;
use crate::memo::ENTRIES_PER_STEP;
use crate::nominal::is_private;
use crate::ty::{Origin, Subst, Ty, Value};
use crate::{FileRef, Located, Module, ScopeRef};

/// A glob is a search of a whole module, and counts as this many entries of a list.
const ENTRIES_PER_GLOB: usize = 4;

/// The way in which a lookup comes to a scope.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Access {
    Inside,
    ByName,
    ByGlob,
}

impl Access {
    fn sees(self, exposure: Exposure) -> bool {
        match self {
            Access::Inside => exposure.inside,
            Access::ByName => exposure.by_name,
            Access::ByGlob => exposure.by_glob,
        }
    }
}

impl<'w> Evaluator<'w> {
    /// What a bare name means in a scope.
    pub fn lookup(&mut self, from: ScopeRef<'w>, name: Name, space: Space) -> Value<'w> {
        // A glob of a library may hold any name, but counts only if nothing else has it.
        let mut fallback = Value::MISSING;
        let mut dangling = false;
        for (passed, scope) in from.outwards().enumerate() {
            if !self.may_pass_scope(passed) {
                return Value::UNSURE;
            }
            let bound = self.bound(scope, name, space, Access::Inside);
            if bound.exists() {
                return bound;
            }
            let mut bindings = scope.get().named(name).iter();
            dangling |= bindings.any(|one| one.exposure.inside && one.space.meets(space));
            let globbed = self.globbed(scope, name, space, Access::Inside);
            if globbed.is_declared() {
                return globbed;
            }
            if !fallback.exists() {
                fallback = globbed;
            }
        }

        let language = from.file.language;
        let builtin = self.builtin(language, name, space);
        if builtin.exists() {
            return builtin;
        }
        let rules = self.rules(language);
        if !dangling {
            let scopes = rules.global_scopes(&mut self.reader, name).into_iter();
            let globals = scopes.map(|scope| self.bound(scope, name, space, Access::ByName));
            let global = Value::overloads(globals.collect());
            if global.exists() {
                return global;
            }
        }
        if space.meets(Space::TYPE) {
            let global = located(rules.global(&mut self.reader, from.file, name), name);
            if global.exists() {
                return global;
            }
        }
        let is_unseen =
            rules.semantics().unseen_variables && !space.meets(Space::TYPE.with(Space::FUNCTION));
        if !fallback.exists() && !dangling && !is_unseen && rules.semantics().open_globals {
            return Value {
                ty: Ty::external(name),
                origin: Origin::Undeclared,
            };
        }
        fallback
    }

    /// Counts the scopes that a lookup has `passed`, where each declaration can add one to a chain.
    pub fn may_pass_scope(&mut self, passed: usize) -> bool {
        const BATCH: usize = 64;
        !(passed + 1).is_multiple_of(BATCH) || self.guard.may_scan(BATCH)
    }

    /// Where each import has a scope of its own, one alone must not round down to nothing.
    pub fn may_search_globs(&mut self, scope: ScopeRef<'w>) -> bool {
        let entries = scope.get().globs.len() * ENTRIES_PER_GLOB;
        self.guard
            .may_scan(match self.semantics().shadowing_imports {
                true => entries.next_multiple_of(ENTRIES_PER_STEP),
                false => entries,
            })
    }

    /// What the scope's own bindings make of a name.
    pub fn bound(
        &mut self,
        scope: ScopeRef<'w>,
        name: Name,
        space: Space,
        access: Access,
    ) -> Value<'w> {
        let bindings = scope.get().named(name);
        if !self.guard.may_scan(bindings.len()) {
            return Value::UNSURE;
        }
        let mut values = Vec::new();
        let is_abroad = scope.file.language != self.file.language;
        let mut has_stand_in = false;
        for binding in bindings {
            let is_foreign = binding.space.meets(Space::FOREIGN);
            if binding.space.meets(space)
                && access.sees(binding.exposure)
                && (is_abroad || !is_foreign)
            {
                has_stand_in |= is_foreign;
                values.push(self.value_in(scope.file, binding.value, space));
            }
        }
        // A getter stands in for the private field of its name.
        if has_stand_in {
            values.retain(|value| !value.decls().iter().copied().any(is_private));
        }
        // An import from a library is in every space, for all we know. A declaration beside it
        // shows that it is not in this one.
        Value::overloads(declared_if_any(values))
    }

    pub fn globbed(
        &mut self,
        scope: ScopeRef<'w>,
        name: Name,
        space: Space,
        access: Access,
    ) -> Value<'w> {
        if !self.may_search_globs(scope) {
            return Value::MISSING;
        }
        let mut found = Vec::new();
        let mut fallback = Value::MISSING;
        for glob in &scope.get().globs {
            if access.sees(glob.exposure) {
                let value = self.through_glob(scope.file, glob, name, space);
                if value.is_declared() {
                    if self.imports_shadow(space) {
                        return value;
                    }
                    found.push(value);
                } else if value.origin.is_external() && !self.semantics().shadowing_imports {
                    fallback = value;
                }
            }
        }
        if found.is_empty() {
            return fallback;
        }
        Value::overloads(found)
    }

    fn through_glob(
        &mut self,
        file: FileRef<'w>,
        glob: &Glob,
        name: Name,
        space: Space,
    ) -> Value<'w> {
        let access = if glob.privileged {
            Access::ByName
        } else {
            Access::ByGlob
        };
        let source = self.value(file, glob.of).ty;
        let mut values = Vec::new();
        for alternative in source.alternatives() {
            values.push(match alternative {
                Ty::Module(module) => self.module_member(module, name, space, access),
                other => self.member(other, name, space),
            });
            if self.imports_shadow(space)
                && let Some(nearest) = values.pop_if(|value| value.is_declared())
            {
                return nearest;
            }
        }
        Value::union(values)
    }

    pub fn module_member(
        &mut self,
        module: &Module<'w>,
        name: Name,
        space: Space,
        access: Access,
    ) -> Value<'w> {
        let rules = self.rules(module.language);
        let more = rules.parts_binding(&mut self.reader, module, name);
        let parts = module.parts.iter().chain(&more);
        let shadows = self.imports_shadow(space);
        let mut exports = parts.map(|part| self.export(*part, name, space, access));
        let exported = match rules.semantics().nominal {
            _ if shadows => exports.find(Value::exists).unwrap_or(Value::MISSING),
            Some(_) => Value::overloads(declared_if_any(exports.collect())),
            None => Value::union(exports.collect()),
        };
        if exported.is_declared() {
            return exported;
        }
        if access == Access::ByName && space.meets(Space::TYPE) {
            let inner = located(rules.submodule(&mut self.reader, module, name), name);
            if inner.exists() {
                return inner;
            }
        }
        // A prelude lists only what types flow through.
        if !exported.exists() && module.parts.iter().any(|part| part.file.is_prelude()) {
            return Value::external(name);
        }
        exported
    }

    fn export(
        &mut self,
        scope: ScopeRef<'w>,
        name: Name,
        space: Space,
        access: Access,
    ) -> Value<'w> {
        let bound = self.bound(scope, name, space, access);
        if bound.exists() || scope.get().globs.is_empty() {
            return bound;
        }
        // Globs may import one another in a circle.
        let key = (scope, name, space, access);
        let search = |this: &mut Self| this.globbed(scope, name, space, access);
        self.memoised(|this| &mut this.exports, key, search)
            .unwrap_or(Value::MISSING)
    }

    pub fn module(&mut self, from: ScopeRef<'w>, path: Name) -> Value<'w> {
        let rules = self.rules(from.file.language);
        located(rules.module(&mut self.reader, from, path), path)
    }

    pub fn builtin(&mut self, language: Language, name: Name, space: Space) -> Value<'w> {
        match self.rules(language).prelude().first() {
            Some(file) => self.bound(FileRef(file).top(), name, space, Access::Inside),
            None => Value::MISSING,
        }
    }

    /// A built-in name as the file that is being resolved has it, if that is in another language
    /// of the same family: what is `int` to Java is `Int` to Kotlin.
    pub fn builtin_of_family(&mut self, language: Language, name: Name) -> Value<'w> {
        let own = self.file.language;
        if own != language && own.family() == language.family() {
            let found = self.builtin(own, name, Space::ANY);
            if found.exists() {
                return found;
            }
        }
        self.builtin(language, name, Space::ANY)
    }

    /// An instance of a prelude type that [`Semantics`](crate::Semantics) names.
    pub fn builtin_instance(
        &mut self,
        language: Language,
        name: Option<&str>,
        argument: Option<Ty<'w>>,
    ) -> Ty<'w> {
        let name = Name::from(name.unwrap_or_default());
        match self.builtin(language, name, Space::TYPE).ty.instance() {
            Ty::Instance(decl, _) => {
                let parameters = self.type_parameters(decl).into_iter();
                Ty::Instance(decl, parameters.zip(argument).collect::<Subst>())
            }
            _ => Ty::external(name),
        }
    }
}

pub(crate) fn located<'w>(located: Located<'w>, name: Name) -> Value<'w> {
    match located {
        Located::Module(module) => Ty::Module(Rc::new(module)).into(),
        Located::External => Value::external(name),
        Located::Missing => Value::MISSING,
    }
}

fn declared_if_any(mut values: Vec<Value<'_>>) -> Vec<Value<'_>> {
    if values.iter().any(Value::is_declared) {
        values.retain(Value::is_declared);
    }
    values
}
