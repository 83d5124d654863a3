//! The full paths of a route, and the routes at a full path.

use anyhow::Result;
use rkg_graph::{EdgeKind, FileRole, LabelKind, SymbolKind};

use crate::View;
use crate::symbol::Declared;

/// Stands for the method of a route that answers all.
pub(crate) const ANY: &str = "ANY";

/// One method at one full path.
pub(crate) struct Endpoint<'v> {
    pub route: &'v Declared,
    pub method: &'v str,
    pub path: String,
}

/// A route at one of its full paths.
pub(super) struct Served<'v> {
    pub symbol: &'v Declared,
    /// Its own, or else those of the nearest holder that has any.
    pub methods: Vec<&'v str>,
    pub path: String,
    /// The holders and the mounts above it, outermost first, and then itself.
    pub way: Vec<&'v Declared>,
}

impl View {
    /// The routes that `GET /users/{id}` names by their full path. The method may be left out.
    pub(crate) fn routes_at(&self, text: &str) -> Result<Vec<&Declared>> {
        let (method, path) = split_method(text);
        let mut found = Vec::new();
        if path.starts_with('/') {
            for symbol in self.snapshot.symbols_labelled(LabelKind::Route)? {
                let is_it = |served: &Served<'_>| served.path == path && served.answers(method);
                found.extend(self.served(symbol)?.iter().any(is_it).then_some(symbol));
            }
        }
        Ok(found)
    }

    /// The method and the full path of a route, or of each route that a symbol handles.
    pub(crate) fn route_names(&self, symbol: &Declared) -> Result<Vec<String>> {
        let mut routes = vec![symbol];
        for edge in self.snapshot.edges_into(symbol.id)? {
            if edge.kind == EdgeKind::HandledBy {
                routes.extend(self.snapshot.symbol(edge.from)?);
            }
        }
        let mut names = Vec::new();
        for route in routes.into_iter().filter(|it| it.kind == SymbolKind::Route) {
            let name = |it: Served<'_>| format!("{} {}", method_words(&it.methods), it.path);
            names.extend(self.served(route)?.into_iter().map(name));
        }
        names.sort();
        names.dedup();
        Ok(names)
    }

    pub(super) fn served<'v>(&'v self, symbol: &'v Declared) -> Result<Vec<Served<'v>>> {
        let mut all = Vec::new();
        for way in self.ways(symbol)? {
            let mut methods = way.symbols.iter().rev().map(|holder| {
                let labels = holder.labels_of(LabelKind::Method);
                Vec::from_iter(labels.map(|label| label.value.as_str()))
            });
            all.push(Served {
                symbol,
                methods: methods.find(|it| !it.is_empty()).unwrap_or_default(),
                path: self.path_along(&way)?,
                way: way.symbols,
            });
        }
        all.dedup_by(|one, other| one.path == other.path && one.methods == other.methods);
        Ok(all)
    }

    /// What the source serves, once for each method.
    pub(crate) fn endpoints(&self) -> Result<Vec<Endpoint<'_>>> {
        let mut all = Vec::new();
        let routes = self.snapshot.symbols_labelled(LabelKind::Route)?;
        for route in routes.into_iter().filter(|it| it.role == FileRole::Source) {
            for served in self.served(route)? {
                let any = served.methods.is_empty().then_some(ANY);
                let methods = served.methods.iter().copied().chain(any);
                all.extend(methods.map(|method| Endpoint {
                    route,
                    method,
                    path: served.path.clone(),
                }));
            }
        }
        Ok(all)
    }
}

impl Served<'_> {
    /// Whether `text` is its method, a part of its path, or the one and then the other.
    pub fn holds(&self, text: &str) -> bool {
        let (method, part) = split_method(text);
        self.methods.contains(&text) || self.answers(method) && self.path.contains(part)
    }

    /// The empty method is any. Several have commas between them, as in a route's name.
    fn answers(&self, methods: &str) -> bool {
        let is_own = |method| {
            self.methods
                .iter()
                .any(|it| it.eq_ignore_ascii_case(method))
        };
        methods.is_empty() || self.methods.is_empty() || methods.split(',').all(is_own)
    }
}

pub(super) fn method_words<T: std::borrow::Borrow<str>>(methods: &[T]) -> String {
    match methods {
        [] => ANY.to_owned(),
        _ => methods.join(","),
    }
}

fn split_method(text: &str) -> (&str, &str) {
    let is_method = |word: &str| word.chars().all(|it| it.is_ascii_alphabetic() || it == ',');
    match text.split_once(' ') {
        Some((method, path)) if is_method(method) => (method, path.trim_start()),
        _ => ("", text),
    }
}
