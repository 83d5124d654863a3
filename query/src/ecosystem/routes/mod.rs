//! The HTTP routes, each once for every full path that it is served at.

mod constants;
pub(crate) mod full_path;
mod render;

use anyhow::Result;
use rkg_graph::{EdgeKind, LabelKind, Name, SymbolId, SymbolKind};
use serde::Serialize;

use super::Asked;
use crate::listing::is_under;
use crate::symbol::{Declared, OtherPlace};
use crate::uses::Edge;
use crate::view::is_within;
use crate::{NoMatch, Page, Reply, View};
use full_path::Served;

#[derive(Clone, Serialize)]
struct Routes {
    routes: Page<Route>,
    in_tests: usize,
}

#[derive(Clone, Serialize)]
struct Route {
    id: SymbolId,
    /// Empty where it answers every method.
    methods: Vec<String>,
    /// With every prefix.
    route: String,
    framework: String,
    path: Name,
    line: u32,
    /// Empty where the handler is written in the route.
    handlers: Vec<Part>,
    requests: Vec<Part>,
    responses: Vec<Part>,
    /// From the outermost router's to the handler's own.
    dependencies: Vec<Part>,
    /// Where each of its prefixes is written, outermost first.
    prefixes: Vec<OtherPlace>,
    /// Whether it is a decorator or an attribute of its handler, so that the two have one place.
    #[serde(skip)]
    is_on_handler: bool,
}

#[derive(Clone, PartialEq, Serialize)]
struct Part {
    /// As written.
    name: String,
    /// What it names in the repository.
    targets: Vec<OtherPlace>,
}

impl View {
    pub(super) fn routes(&self, asked: &Asked<'_>) -> Result<Reply> {
        let listed = self.listed(LabelKind::Route, asked.listing)?;
        let mut served = Vec::new();
        for symbol in listed.symbols {
            served.extend(self.served(symbol)?);
        }
        if let Some(subject) = asked.subject {
            served = self.narrow_routes(served, subject)?;
            if served.is_empty() {
                return Err(no_route(subject, listed.in_tests).into());
            }
        }
        let answer = Routes {
            routes: asked.listing.page(served).try_map(|it| self.route(&it))?,
            in_tests: listed.in_tests,
        };
        asked.output.write(self.notebooks(), &answer)
    }

    /// By a method and a part of the path, or else by a symbol, a file or a folder.
    fn narrow_routes<'v>(&'v self, all: Vec<Served<'v>>, text: &str) -> Result<Vec<Served<'v>>> {
        let (found, all): (Vec<_>, Vec<_>) = all.into_iter().partition(|it| it.holds(text));
        if !found.is_empty() {
            return Ok(found);
        }
        let named = self.try_named(text)?;
        let folder = self.place(text).ok().filter(|_| named.is_empty());
        let is_meant = |id: SymbolId| match &folder {
            Some(folder) => is_under(&id.path, folder),
            None => named.iter().any(|symbol| is_within(id, symbol.id)),
        };
        let mut found = Vec::new();
        for served in all {
            let route = self.route(&served)?;
            let mut related = vec![route.id];
            related.extend(route.handlers.iter().flat_map(Part::ids));
            // A file has the routes that it declares or handles, not all that use what it has.
            if named.iter().any(|symbol| symbol.parent.is_some()) {
                related.extend(route.needs().flat_map(Part::ids));
                related.extend(served.way.iter().map(|holder| holder.id));
            }
            found.extend(related.into_iter().any(is_meant).then_some(served));
        }
        Ok(found)
    }

    fn route(&self, served: &Served<'_>) -> Result<Route> {
        let symbol = served.symbol;
        let mut handled = self.edges_of_kind_from(symbol.id, EdgeKind::HandledBy)?;
        // A class stands for its methods.
        let is_type = |edge: &Edge| {
            let target = edge.target.and_then(|id| self.declared(id).ok());
            target.is_some_and(|target| target.kind.is_type())
        };
        if handled.iter().any(is_type) {
            handled.retain(is_type);
        }

        let mut owners = vec![symbol];
        for handler in handled.iter().filter_map(|edge| edge.target) {
            owners.extend(self.snapshot.symbol(handler)?);
        }
        let mut needed = Vec::new();
        for holder in served.way.iter().chain(&owners[1..]) {
            needed.extend(self.edges_of_kind_from(holder.id, EdgeKind::DependsOn)?);
        }
        for handler in &owners[1..] {
            needed.extend(self.injected_by_aliases(handler)?);
        }
        let above = served.way.iter().filter(|it| it.id != symbol.id);
        let prefixed = above.filter(|holder| holder.label(LabelKind::Segment).is_some());
        let line = symbol.location().name_line;
        let is_around =
            |it: &&Declared| it.id.path == symbol.id.path && it.location().span.contains(line);
        Ok(Route {
            is_on_handler: owners[1..].iter().all(is_around),
            id: symbol.id,
            methods: served.methods.iter().map(|it| it.to_string()).collect(),
            route: served.path.clone(),
            framework: symbol.label(LabelKind::Route).unwrap_or_default().into(),
            path: symbol.id.path,
            line,
            handlers: self.route_parts(&handled)?,
            requests: self.route_models(&owners, LabelKind::Request)?,
            responses: self.route_models(&owners, LabelKind::Response)?,
            dependencies: self.route_parts(&needed)?,
            prefixes: prefixed.map(|holder| place_of(holder)).collect(),
        })
    }

    /// In the order of their sites.
    fn edges_of_kind_from(&self, id: SymbolId, kind: EdgeKind) -> Result<Vec<Edge>> {
        let mut edges = self.snapshot.edges_from(id)?;
        edges.retain(|edge| edge.kind == kind);
        edges.sort_by_key(|edge| (edge.line, edge.column, edge.target));
        Ok(edges)
    }

    /// An alias of a type can say what is injected wherever that type is asked for.
    fn injected_by_aliases(&self, handler: &Declared) -> Result<Vec<Edge>> {
        let mut edges = Vec::new();
        for used in self.edges_of_kind_from(handler.id, EdgeKind::UsesType)? {
            if let Some(alias) = used.target
                && used.line <= handler.location().header_end_line
                && self
                    .snapshot
                    .symbol(alias)?
                    .is_some_and(|it| it.kind == SymbolKind::TypeAlias)
            {
                edges.extend(self.edges_of_kind_from(alias, EdgeKind::DependsOn)?);
            }
        }
        Ok(edges)
    }

    /// One for each name.
    fn route_parts(&self, edges: &[Edge]) -> Result<Vec<Part>> {
        let mut parts: Vec<Part> = Vec::new();
        for edge in edges {
            let index = parts
                .iter()
                .position(|part| edge.name == part.name.as_str());
            let index = index.unwrap_or_else(|| {
                parts.push(Part::named(&edge.name));
                parts.len() - 1
            });
            let target = edge.target.map(|id| self.snapshot.symbol(id)).transpose()?;
            let targets = &mut parts[index].targets;
            targets.extend(
                target
                    .flatten()
                    .map(place_of)
                    .filter(|it| !targets.contains(it)),
            );
        }
        Ok(parts)
    }

    /// A model's label has the text of the edges to the types in it.
    fn route_models(&self, owners: &[&Declared], kind: LabelKind) -> Result<Vec<Part>> {
        let mut models = Vec::new();
        for owner in owners {
            for label in owner.labels_of(kind) {
                let mut edges = self.edges_of_kind_from(owner.id, EdgeKind::UsesType)?;
                edges.retain(|edge| edge.name == label.value.as_str());
                let model = self.route_parts(&edges)?.pop();
                let model = model.unwrap_or_else(|| Part::named(&label.value));
                models.extend((!models.contains(&model)).then_some(model));
            }
        }
        Ok(models)
    }
}

impl Route {
    /// Its models and its dependencies.
    fn needs(&self) -> impl Iterator<Item = &Part> {
        let models = self.requests.iter().chain(&self.responses);
        models.chain(&self.dependencies)
    }
}

impl Part {
    fn named(name: &str) -> Part {
        Part {
            name: name.to_owned(),
            targets: Vec::new(),
        }
    }

    fn ids(&self) -> impl Iterator<Item = SymbolId> {
        self.targets.iter().map(|target| target.id)
    }
}

fn place_of(symbol: &Declared) -> OtherPlace {
    OtherPlace {
        id: symbol.id,
        path: symbol.id.path,
        line: symbol.location().name_line,
    }
}

fn no_route(subject: &str, in_tests: usize) -> NoMatch {
    let hint = match in_tests {
        0 => "",
        _ => " outside tests: add --tests to look there",
    };
    NoMatch {
        query: subject.to_owned(),
        message: format!("No route matches \"{subject}\"{hint}"),
        nearest: Vec::new(),
    }
}
