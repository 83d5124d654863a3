//! Fixtures: what a test runner prepares for a test, found by name or by place.
//!
//! A *place* is a scope whose fixtures a test can have: its suite or class, that class's bases,
//! its file, and the files that the language's rules add, nearest first.

use rkg_graph::{Expr, Name, Space, SymbolKind};

use crate::ScopeRef;
use crate::evaluate::Evaluator;
use crate::names::Access;
use crate::ty::{Ty, Value};
use crate::world::DeclRef;

impl<'w> Evaluator<'w> {
    /// What an [`Expr::Fixture`] stands for.
    pub fn fixture(&mut self, from: ScopeRef<'w>, name: Name, overridden: bool) -> Value<'w> {
        let places = self.fixture_places(from);
        if name.is_empty() {
            return self.automatic_fixtures(&places);
        }
        let each = places.into_iter().map(|place| self.fixture_in(place, name));
        let nearest = each.filter(Value::is_declared).nth(overridden.into());
        nearest.unwrap_or(Value::MISSING)
    }

    fn fixture_in(&mut self, place: ScopeRef<'w>, name: Name) -> Value<'w> {
        // A fixture that is imported by name is bound as any other function is.
        for space in [Space::FIXTURE, Space::VALUE] {
            let value = self.bound(place, name, space, Access::ByName);
            if value.decls().iter().any(|decl| is_fixture(*decl)) {
                return value;
            }
        }
        Value::MISSING
    }

    fn automatic_fixtures(&mut self, places: &[ScopeRef<'w>]) -> Value<'w> {
        let mut found: Vec<DeclRef<'w>> = Vec::new();
        for place in places {
            let value = self.bound(*place, Name::default(), Space::FIXTURE, Access::ByName);
            let nearer = found.len();
            for decl in value.decls().iter().filter(|decl| is_fixture(**decl)) {
                // A suite's hook has no name of its own to override with.
                let name = decl.get().name;
                let overrides = |other: &DeclRef<'w>| other.get().name == name;
                if name.is_empty() || !found[..nearer].iter().any(overrides) {
                    found.push(*decl);
                }
            }
        }
        let values = found.iter().map(|decl| Value::named(Ty::Unknown, *decl));
        Value::union(values.collect())
    }

    fn fixture_places(&mut self, from: ScopeRef<'w>) -> Vec<ScopeRef<'w>> {
        let mut places = Vec::new();
        for scope in from.outwards() {
            self.add_place(scope, &mut places);
            if let Some(class) = scope.get().owner {
                let lineage = self.lineage(&Ty::Var(scope.file.decl(class)));
                for members in lineage.layers.iter().filter_map(|one| one.decl.members()) {
                    self.add_place(members, &mut places);
                }
            }
        }
        let rules = self.rules(from.file.language);
        for scope in rules.fixture_scopes(&mut self.reader, from.file) {
            self.add_place(scope, &mut places);
        }
        places
    }

    /// Adds a place, and then the modules that it imports whole or loads as plugins.
    fn add_place(&mut self, place: ScopeRef<'w>, places: &mut Vec<ScopeRef<'w>>) {
        let mut pending = vec![place];
        while let Some(scope) = pending.pop() {
            if places.contains(&scope) {
                continue;
            }
            places.push(scope);
            let plugins = scope.get().named(Name::default()).iter();
            let globs = scope.get().globs.iter().map(|glob| glob.of);
            for expr in globs.chain(plugins.map(|binding| binding.value)) {
                if matches!(scope.file.facts()[expr], Expr::Module { .. })
                    && let Ty::Module(module) = self.ty(scope.file, expr)
                {
                    pending.extend(&module.parts);
                }
            }
        }
    }
}

pub(crate) fn is_fixture(decl: DeclRef<'_>) -> bool {
    decl.symbol()
        .is_some_and(|symbol| symbol.kind == SymbolKind::Fixture)
}
