//! Trails: the way from a library to a value, whatever the repository calls it on the way.
//!
//! After `from fastapi import APIRouter as Router` and `api = Router()`, the trail of `api.get` is
//! `fastapi.APIRouter.get`, in any file that imports `api`. Calls and type arguments leave no mark.
//! A value has a trail for each base of its class and for each glob import that may hold its name.
//! What a package of the repository declares starts a trail too, so that a framework is known in
//! its own repository.

use std::rc::Rc;

use rkg_graph::{DeclKind, Exposure, Expr, ExprId, Glob, Name, Space};

use crate::evaluate::Evaluator;
use crate::ty::{Ty, Value};
use crate::world::DeclRef;
use crate::{FileRef, ScopeRef};

const MAX_TRAILS: usize = 64;
/// A glob may be relative to each one before it, so that their trails would double with each.
const MAX_TRAILS_OF_GLOB: usize = 3;
/// Past this many bytes, as in a long chain of calls, each name takes the place of the last.
const LONG_TRAIL: usize = 160;

#[derive(Debug, Clone, Default)]
pub struct Trails(Vec<Rc<str>>);

impl Trails {
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|trail| &**trail)
    }

    /// Whether one starts in `package` and ends in the names `ending`, which have dots between them.
    pub fn is(&self, package: &str, ending: &str) -> bool {
        let ends_so = |trail: &str| {
            trail
                .strip_suffix(ending)
                .is_some_and(|it| it.ends_with('.'))
        };
        self.within(package).any(ends_so)
    }

    pub fn is_any(&self, package: &str, endings: &[&str]) -> bool {
        endings.iter().any(|ending| self.is(package, ending))
    }

    /// The rest of each that starts in `package`, from the dot or the slash after it.
    pub fn within(&self, package: &str) -> impl Iterator<Item = &str> {
        let rests = self.iter().filter_map(move |it| it.strip_prefix(package));
        rests.filter(|rest| rest.is_empty() || rest.starts_with(['.', '/']))
    }

    pub fn is_from(&self, package: &str) -> bool {
        self.within(package).next().is_some()
    }

    /// What `package` calls it, whatever alias it is written under.
    pub fn last_name_in(&self, package: &str) -> Option<&str> {
        let (_, name) = self.within(package).next()?.rsplit_once('.')?;
        Some(name)
    }

    fn add(&mut self, trail: Rc<str>) {
        if self.0.len() < MAX_TRAILS && !self.0.contains(&trail) {
            self.0.push(trail);
        }
    }

    fn add_all(&mut self, others: Trails) {
        others.0.into_iter().for_each(|trail| self.add(trail));
    }

    fn then(&self, name: &str) -> Trails {
        let longer = self.iter().map(|trail| match trail.rsplit_once('.') {
            Some((kept, _)) if trail.len() > LONG_TRAIL => format!("{kept}.{name}").into(),
            _ => format!("{trail}.{name}").into(),
        });
        Trails(longer.collect())
    }
}

impl<'w> Evaluator<'w> {
    pub(crate) fn trails(&mut self, file: FileRef<'w>, expr: ExprId) -> Trails {
        let follow = |this: &mut Self| {
            let value = this.value(file, expr);
            let mut trails = this.written_trails(file, expr, &value);
            for decl in value.decls() {
                trails.add_all(this.declared_trails(*decl));
            }
            for ty in value.ty.alternatives() {
                if let Ty::Instance(decl, _) | Ty::Var(decl) = ty {
                    trails.add_all(this.declared_trails(*decl));
                }
            }
            trails
        };
        self.memoised(|this| &mut this.trails, (file, expr), follow)
            .unwrap_or_default()
    }

    fn trails_of_all(&mut self, file: FileRef<'w>, exprs: &[ExprId]) -> Trails {
        let mut trails = Trails::default();
        for expr in exprs {
            trails.add_all(self.trails(file, *expr));
        }
        trails
    }

    fn written_trails(&mut self, file: FileRef<'w>, expr: ExprId, value: &Value<'w>) -> Trails {
        let rules = self.rules(file.language);
        // Without manifests, a namespace has the same name everywhere.
        let is_published = is_ours(value) && rules.semantics().manifest.is_some();
        match &file.facts()[expr] {
            Expr::Module { .. } | Expr::Name { .. } if is_published => self.published(value),
            Expr::Module { path, .. } => match rules.library_name(path) {
                "" => Trails::default(),
                name => Trails(vec![name.into()]),
            },
            Expr::Name { name, scope, space } if is_ours(value) => {
                match self.imported(file.scope(*scope), *name, *space) {
                    (trails, true) => trails,
                    _ => Trails::default(),
                }
            }
            Expr::Member { of, name, .. } if name.parse::<u32>().is_ok() => self.trails(file, *of),
            Expr::Name { name, scope, space } => self.named(file.scope(*scope), *name, *space),
            Expr::Member {
                of,
                name,
                space,
                extended_in,
            } => {
                let mut trails = self.member_trails(file, *of, *name, *space);
                if let Some(scope) = extended_in.filter(|_| !is_ours(value)) {
                    trails.add_all(self.imported(file.scope(scope), *name, Space::ANY).0);
                }
                trails
            }
            Expr::Call { callee, .. } | Expr::Result(callee) => self.result_trails(file, *callee),
            Expr::Union(parts)
            | Expr::Intersection(parts)
            | Expr::FirstKnown(parts)
            | Expr::FirstOf(parts) => self.trails_of_all(file, parts),
            Expr::Narrow { value, to } => self.trails_of_all(file, &[*to, *value]),
            Expr::Apply { generic: of, .. }
            | Expr::Instance(of)
            | Expr::TypeOf(of)
            | Expr::Qualifier { of, .. }
            | Expr::Element { of, .. }
            | Expr::Implementation { member: of, .. }
            | Expr::Unwrap { value: of, .. }
            | Expr::Exclude { value: of, .. }
            | Expr::Destructure { value: of, .. }
            // What a library hands to a lambda comes from the call that was given the lambda.
            | Expr::Parameter { of, .. }
            | Expr::Receiver(of)
            | Expr::Expected { call: of, .. } => self.trails(file, *of),
            _ => Trails::default(),
        }
    }

    fn member_trails(&mut self, file: FileRef<'w>, of: ExprId, name: Name, space: Space) -> Trails {
        let spelt = self.rules(file.language).library_name(&name);
        let mut trails = self.trails(file, of).then(spelt);
        // One of our modules may pass on what it imports from a library.
        if let Ty::Module(module) = self.ty(file, of) {
            let rules = self.rules(module.language);
            let more = rules.parts_binding(&mut self.reader, &module, name);
            for part in module.parts.iter().chain(&more) {
                if !part.file.is_prelude() {
                    trails.add_all(self.imported(*part, name, space).0);
                }
            }
        }
        trails
    }

    fn result_trails(&mut self, file: FileRef<'w>, callee: ExprId) -> Trails {
        let mut trails = self.trails(file, callee);
        for decl in self.value(file, callee).decls() {
            if let Some(signature) = decl.get().signature.as_deref()
                && !decl.file.is_prelude()
            {
                trails.add_all(self.trails(decl.file, signature.result));
            }
        }
        trails
    }

    /// For a name that the repository does not declare. One that nothing binds is its own trail.
    fn named(&mut self, from: ScopeRef<'w>, name: Name, space: Space) -> Trails {
        let (imported, is_bound) = self.imported(from, name, space);
        let mut trails = Trails::default();
        if !is_bound {
            trails.add(self.rules(from.file.language).library_name(&name).into());
        }
        trails.add_all(imported);
        trails
    }

    /// The trails of the nearest binding of a name, or else of each glob, and whether it is bound.
    fn imported(&mut self, from: ScopeRef<'w>, name: Name, space: Space) -> (Trails, bool) {
        let spelt = self.rules(from.file.language).library_name(&name);
        let mut globbed = Trails::default();
        for (passed, scope) in from.outwards().enumerate() {
            if !self.may_pass_scope(passed) || !self.may_search_globs(scope) {
                break;
            }
            let bindings = scope.get().named(name).iter();
            let bindings = bindings.filter(|binding| binding.space.meets(space));
            let values: Vec<_> = bindings.map(|binding| binding.value).collect();
            if !values.is_empty() {
                return (self.trails_of_all(scope.file, &values), true);
            }
            for glob in &scope.get().globs {
                let mut opened = self.trails(scope.file, glob.of);
                opened.0.truncate(MAX_TRAILS_OF_GLOB);
                globbed.add_all(opened.then(spelt));
                globbed.add_all(self.passed_on(scope.file, glob, name, space));
            }
        }
        (globbed, false)
    }

    /// What a glob of one of our modules brings of that module's own imports, as a crate's prelude
    /// or a project's global usings do.
    fn passed_on(&mut self, file: FileRef<'w>, glob: &Glob, name: Name, space: Space) -> Trails {
        let mut trails = Trails::default();
        let Ty::Module(module) = self.ty(file, glob.of) else {
            return trails;
        };
        let rules = self.rules(module.language);
        let spelt = rules.library_name(&name);
        let is_seen = |it: Exposure| it.by_glob || glob.privileged && it.by_name;
        for namespace in rules.namespaces_in(&module) {
            trails.add(format!("{namespace}.{spelt}").into());
        }
        for part in module.parts.iter().filter(|it| !it.file.is_prelude()) {
            if !self.may_search_globs(*part) {
                break;
            }
            for binding in part.get().named(name) {
                if is_seen(binding.exposure) && binding.space.meets(space) {
                    trails.add_all(self.trails(part.file, binding.value));
                }
            }
            for inner in part.get().globs.iter().filter(|it| is_seen(it.exposure)) {
                trails.add_all(self.trails(part.file, inner.of).then(spelt));
            }
        }
        trails
    }

    fn declared_trails(&mut self, decl: DeclRef<'w>) -> Trails {
        let qualified = decl.symbol().map(|symbol| symbol.qualified);
        if decl.file.is_prelude() {
            return Trails(Vec::from_iter(qualified.map(|it| it.as_str().into())));
        }
        let mut trails = self.trails_of_all(decl.file, &decl.get().bases);
        if matches!(
            decl.get().kind,
            DeclKind::Data | DeclKind::Alias | DeclKind::Extension
        ) {
            trails.add_all(self.trails(decl.file, decl.get().value));
        }
        if let Some(qualified) = qualified {
            trails.add_all(self.package_of(decl.file).then(&qualified));
        }
        trails
    }

    /// The trail of one of our modules: the name of its package.
    fn published(&mut self, value: &Value<'w>) -> Trails {
        match &value.ty {
            Ty::Module(module) if let Some(part) = module.parts.first() => {
                self.package_of(part.file)
            }
            _ => Trails::default(),
        }
    }

    fn package_of(&mut self, file: FileRef<'w>) -> Trails {
        let Some(manifest) = self.rules(file.language).semantics().manifest else {
            return Trails::default();
        };
        let folders = file.path.rmatch_indices('/').map(|(at, _)| at + 1);
        let nearest = folders.chain([0]).find_map(|end| {
            let found = self.reader.file(&[&file.path[..end], manifest].concat())?;
            found.facts().manifest.as_ref()?.package.as_deref()
        });
        Trails(Vec::from_iter(nearest.map(Rc::from)))
    }
}

fn is_ours(value: &Value<'_>) -> bool {
    let in_repository = |file: FileRef<'_>| !file.is_prelude();
    match &value.ty {
        Ty::Module(module) => module.parts.iter().any(|part| in_repository(part.file)),
        _ => value.decls().iter().any(|decl| in_repository(decl.file)),
    }
}
