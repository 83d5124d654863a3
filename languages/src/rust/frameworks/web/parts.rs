//! The routes and mounts that a [flow](super::flow) has found, and their symbols.

use rkg_graph::{SymbolIndex, join_route};

use super::extractors;
use crate::frameworks::routes::{Mount, Named, Path, Route};
use crate::frameworks::{Scene, WrittenCall};
use crate::syntax::Node;

/// The most mounts that hold one part, and the most that lead to it.
pub const MAX_HOLDERS: usize = 32;

/// A route or a mount.
#[derive(Clone)]
pub struct Part<'t> {
    pub call: WrittenCall<'t>,
    /// A route that never gets one, as a fallback does not, is left out.
    pub path: Option<Path<'t>>,
    pub is_mount: bool,
    pub methods: Vec<String>,
    pub handler: Option<Node<'t>>,
    pub routers: Vec<Named<'t>>,
    pub dependencies: Vec<Named<'t>>,
    /// The places of the mounts that it is in, among the parts.
    pub holders: Vec<usize>,
}

/// Makes symbols of the parts of the function `owner`. Gives the handlers that they name.
pub fn emit<'t>(
    scene: &mut Scene<'t, '_>,
    parts: &[Part<'t>],
    owner: SymbolIndex,
    package: &str,
) -> Vec<Named<'t>> {
    let mut handlers = Vec::new();
    let symbols = parts.iter().map(|part| {
        let path = part.path.clone()?;
        let (node, start) = (part.call.node, Some(part.call.name));
        let dependencies = part.dependencies.clone();
        if part.is_mount {
            let routers = part.routers.clone();
            let mount = Mount {
                path,
                start,
                routers,
                dependencies,
                ..Mount::default()
            };
            return Some(scene.add_mount(owner, node, mount));
        }
        let mut route = Route {
            methods: part.methods.clone(),
            prefix: prefix_of(parts, part),
            path,
            start,
            dependencies,
            ..Route::default()
        };
        extractors::handle(scene, &mut route, part.handler?, package);
        handlers.extend(route.handlers.iter().cloned());
        Some(scene.add_route(owner, node, route))
    });
    let symbols: Vec<_> = symbols.collect();
    for (part, symbol) in parts.iter().zip(&symbols) {
        let Some(symbol) = *symbol else { continue };
        let holders = part.holders.iter().filter_map(|holder| symbols[*holder]);
        let holders = holders.chain(part.holders.is_empty().then_some(owner));
        let holders: Vec<_> = holders.map(|holder| scene.id_of(holder)).collect();
        scene.link_holders(symbol, &holders, part.call.name);
    }
    handlers
}

fn prefix_of(parts: &[Part<'_>], part: &Part<'_>) -> String {
    let outwards = std::iter::successors(Some(part), |it| Some(&parts[*it.holders.first()?]));
    let paths = outwards.skip(1).take(MAX_HOLDERS).flat_map(|it| &it.path);
    let segments: Vec<_> = paths.map(|path| &*path.text).collect();
    join_route(segments.into_iter().rev())
}
