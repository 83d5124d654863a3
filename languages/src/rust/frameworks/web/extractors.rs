//! What the signature of an Axum or Actix handler says: its models, and what is injected into it.

use rustc_hash::FxHashSet;

use crate::frameworks::Scene;
use crate::frameworks::routes::{Named, Route};
use crate::rust::frameworks::syntax::as_call;
use crate::syntax::Node;

/// Gives a route the handler that is written as `node`.
pub fn handle<'t>(scene: &mut Scene<'t, '_>, route: &mut Route<'t>, node: Node<'t>, package: &str) {
    let mut head = node;
    while let Some(call) = as_call(head) {
        head = call
            .receiver
            .or(head.field("function"))
            .unwrap_or(call.name);
    }
    // `{ let state = state.clone(); move |body| … }`
    let last = head.children().last().filter(|_| head.kind() == "block");
    let head = last.unwrap_or(head);
    if head.kind() == "closure_expression" {
        read_signature(scene, route, head, package);
    } else {
        let function = head.field("function").unwrap_or(head);
        route.handlers.push(scene.named(function));
    }
    route.inline = Some(node).filter(|_| route.handlers.is_empty());
}

/// Describes the functions that are among `handlers` or take an extractor. The routes of the
/// latter may be in any file.
pub fn describe_handlers<'t>(scene: &mut Scene<'t, '_>, handlers: &[Named<'t>], package: &str) {
    let known: FxHashSet<_> = handlers.iter().flat_map(|it| &it.targets).collect();
    let all = scene.root.descendants();
    for function in all.filter(|node| node.kind() == "function_item") {
        let Some(name) = function.field("name") else {
            continue;
        };
        let symbol = scene.declared_at(name);
        let mut found = Route::default();
        if read_signature(scene, &mut found, function, package)
            || known.contains(&scene.id_of(symbol))
        {
            scene.describe_handler(symbol, &found);
        }
    }
}

/// Whether it names one of the framework's extractors.
fn read_signature<'t>(
    scene: &mut Scene<'t, '_>,
    route: &mut Route<'t>,
    function: Node<'t>,
    package: &str,
) -> bool {
    let mut has_extractor = false;
    let parameters = function
        .field("parameters")
        .into_iter()
        .flat_map(Node::children);
    for ty in parameters.filter_map(|parameter| parameter.field("type")) {
        let found = extractor_in(scene, ty, package);
        has_extractor |= found.is_some();
        match found {
            Some((Extracts::Body, _, inner)) => route.requests.push(scene.named_type(inner)),
            Some((Extracts::Query, whole, _)) => route.requests.push(scene.named_type(whole)),
            Some((Extracts::State, _, inner)) => route.dependencies.push(scene.named_type(inner)),
            Some((Extracts::Path, ..)) => {}
            // Any other parameter is an extractor too, and the repository's own are of interest.
            None => {
                let own = scene.named_type(ty);
                route
                    .dependencies
                    .extend((!own.targets.is_empty()).then_some(own));
            }
        }
    }
    let result = function.field("return_type");
    if let Some((Extracts::Body, _, inner)) = result.and_then(|it| extractor_in(scene, it, package))
    {
        route.responses.push(scene.named_type(inner));
        has_extractor = true;
    }
    has_extractor
}

#[derive(Clone, Copy)]
enum Extracts {
    Body,
    Query,
    Path,
    State,
}

const EXTRACTORS: [(Extracts, &[&str]); 4] = [
    (Extracts::Body, &["Json", "Form"]),
    (Extracts::Query, &["Query"]),
    (Extracts::Path, &["Path"]),
    (
        Extracts::State,
        &["State", "Extension", "Data", "ThinData", "ReqData"],
    ),
];

/// The first extractor in a type such as `Option<Json<Cart>>`, with its type argument.
fn extractor_in<'t>(
    scene: &mut Scene<'t, '_>,
    ty: Node<'t>,
    package: &str,
) -> Option<(Extracts, Node<'t>, Node<'t>)> {
    let all = std::iter::once(ty).chain(ty.descendants());
    let mut generics = all.filter(|it| it.kind() == "generic_type");
    generics.find_map(|generic| {
        let trails = scene.trails_of(generic.field("type")?);
        let mut known = EXTRACTORS.into_iter();
        let (extracts, _) = known.find(|(_, names)| trails.is_any(package, names))?;
        let inner = generic.field("type_arguments")?.first_child()?;
        Some((extracts, generic, inner))
    })
}
