//! The classes that a build makes of layouts and navigation graphs: view bindings and Safe Args.
//!
//! The layout `main_screen` gives `databinding.MainScreenBinding`, with a field for each id. No file
//! declares that class, so the resolver cannot type a value as one. It is followed here.

use rkg_graph::{DeclId, DeclKind, Expr, ExprId, Name, Site, SymbolId};
use rkg_resolve::{FileRef, Reader, Trails};
use rustc_hash::FxHashMap;

use super::files::{camel_key, whole, without_case};
use super::modules::Finder;
use crate::apps::resources::qualified;
use crate::frameworks::Scene;

/// The last name of the package that holds a module's bindings.
pub(super) const BINDINGS: &str = "databinding";

/// The functions that give a binding, or hand it to their lambda, when called on it or its class.
const PASSERS: &[&str] = &["also", "apply", "bind", "inflate", "let", "run"];

/// How far a value is followed, and through how many scopes a name is sought.
const MAX_STEPS: usize = 32;

pub(super) struct Bindings {
    finder: Finder,
    /// The ids of each file, by their names [without case](without_case).
    ids: FxHashMap<Name, FxHashMap<String, Name>>,
    /// The layout that each expression of the file is a binding of.
    layouts: FxHashMap<ExprId, Option<Name>>,
}

impl Bindings {
    pub fn new(reader: &mut Reader<'_>) -> Bindings {
        Bindings {
            finder: Finder::new(reader),
            ids: FxHashMap::default(),
            layouts: FxHashMap::default(),
        }
    }

    /// The layout of a binding's class, the id of one of its fields, or the action of a direction.
    pub fn named_by(
        &mut self,
        scene: &mut Scene<'_, '_>,
        site: &Site,
        trails: &Trails,
    ) -> Option<SymbolId> {
        if let Some(path) = self.layout_in(scene.reader(), trails, &[]) {
            let qualified = whole(&path);
            return Some(SymbolId { path, qualified });
        }
        let action = self.action_in(scene.reader(), trails);
        action.or_else(|| self.field(scene, site.expr))
    }

    fn action_in(&mut self, reader: &mut Reader<'_>, trails: &Trails) -> Option<SymbolId> {
        let mut members = trails.iter().filter_map(|trail| trail.rsplit_once('.'));
        let (_, action) = members.find(|(class, _)| class.ends_with("Directions"))?;
        let key = camel_key(&qualified("id", action));
        let graph = self.finder.provider(reader, key, None)?;
        self.id_in(reader, graph, action)
    }

    /// `binding.title`, or a bare `title` where a binding is `this`.
    fn field(&mut self, scene: &mut Scene<'_, '_>, expr: ExprId) -> Option<SymbolId> {
        let file = scene.file();
        let (name, holders) = match file.facts()[expr] {
            Expr::Member { of, name, .. } => (name, vec![of]),
            Expr::Name { name, scope, .. } => {
                let scopes = file.scope(scope).outwards().take(MAX_STEPS);
                let inner = scopes.take_while(|it| *it != file.top());
                let globs = inner.flat_map(|it| &it.get().globs).take(MAX_STEPS);
                (name, globs.map(|glob| glob.of).collect())
            }
            _ => return None,
        };
        holders.into_iter().find_map(|holder| {
            let layout = self.layout_of(scene, holder)?;
            self.id_in(scene.reader(), layout, &name)
        })
    }

    fn layout_of(&mut self, scene: &mut Scene<'_, '_>, value: ExprId) -> Option<Name> {
        if let Some(known) = self.layouts.get(&value) {
            return *known;
        }
        let mut next = Some(value);
        let mut layout = None;
        for _ in 0..MAX_STEPS {
            let Some(expr) = next.filter(|_| layout.is_none()) else {
                break;
            };
            let trails = scene.trails(expr);
            let property = property_named(scene, expr);
            layout = (self.layout_in(scene.reader(), &trails, PASSERS))
                .or_else(|| self.delegated(scene, property?));
            next = match property {
                Some(property) => Some(scene.file().facts()[property].value),
                None => origin_of(scene.file(), expr),
            };
        }
        self.layouts.insert(value, layout);
        layout
    }

    /// Each app has a delegate of its own for a binding, such as `by viewBinding(MainBinding::bind)`,
    /// and all of them name its class.
    fn delegated(&mut self, scene: &mut Scene<'_, '_>, property: DeclId) -> Option<Name> {
        let span = scene
            .symbol(scene.file().facts()[property].symbol?)
            .locations[0]
            .span;
        let sites = scene.sites_between((span.start_line, 0), (span.end_line, u32::MAX));
        let sites = Vec::from_iter(sites.iter().copied().take(MAX_STEPS));
        sites.iter().find(|site| site.name == "getValue")?;
        sites.into_iter().find_map(|site| {
            let trails = scene.trails(site.expr);
            self.layout_in(scene.reader(), &trails, &[])
        })
    }

    /// The layout of a trail that ends in a binding's class, and then in nothing but `calls`.
    fn layout_in(
        &mut self,
        reader: &mut Reader<'_>,
        trails: &Trails,
        calls: &[&str],
    ) -> Option<Name> {
        trails.iter().find_map(|trail| {
            let (package, rest) = trail.split_once(BINDINGS)?;
            let mut names = rest.strip_prefix('.')?.split('.');
            let layout = qualified("layout", names.next()?.strip_suffix("Binding")?);
            let package = Name::from(package.strip_suffix('.')?);
            let is_it = names.all(|name| calls.contains(&name));
            is_it.then(|| {
                self.finder
                    .provider(reader, camel_key(&layout), Some(package))
            })?
        })
    }

    /// The id of a file that generated code spells as `camel`.
    fn id_in(&mut self, reader: &mut Reader<'_>, path: Name, camel: &str) -> Option<SymbolId> {
        let ids = self.ids.entry(path).or_insert_with(|| {
            let file = reader.file(&path).into_iter();
            let ids = file.flat_map(|file| &file.top().get().bindings);
            ids.map(|id| (without_case(&id.name), id.name)).collect()
        });
        let id = qualified("id", ids.get(&without_case(camel))?);
        self.finder.resource(reader, id, None)
    }
}

/// The property of this file that a name or a member is.
fn property_named(scene: &mut Scene<'_, '_>, expr: ExprId) -> Option<DeclId> {
    let file = scene.file();
    if !matches!(file.facts()[expr], Expr::Name { .. } | Expr::Member { .. }) {
        return None;
    }
    let (home, decl) = *scene.declarations(file, expr).first()?;
    (home == file && file.facts()[decl].kind == DeclKind::Data).then_some(decl)
}

/// The expression that this one has its type from, where that leaves no mark on a trail.
fn origin_of(file: FileRef<'_>, expr: ExprId) -> Option<ExprId> {
    let facts = file.facts();
    match &facts[expr] {
        Expr::Instance(of)
        | Expr::TypeOf(of)
        | Expr::Receiver(of)
        | Expr::Parameter { of, .. }
        | Expr::Expected { call: of, .. }
        | Expr::Exclude { value: of, .. } => Some(*of),
        Expr::FirstOf(choices) => choices.first().copied(),
        Expr::Call { callee, arguments } => match &facts[*callee] {
            Expr::Name { name, .. } if *name == "with" => Some(arguments.first()?.value),
            Expr::Member { of, name, .. } if PASSERS.contains(&name.as_str()) => Some(*of),
            // As in `DataBindingUtil.inflate<MainBinding>(…)`.
            Expr::Apply { generic, arguments } => match facts[*generic] {
                Expr::Member { name, .. }
                    if ["bind", "inflate", "setContentView"].contains(&name.as_str()) =>
                {
                    Some(arguments.first()?.value)
                }
                _ => None,
            },
            _ => None,
        },
        _ => None,
    }
}
