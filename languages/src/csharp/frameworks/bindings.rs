//! Where ASP.NET Core takes the parameters of a handler from: the request, or its services.

use rkg_graph::{DeclId, DeclKind, EdgeKind, Expr, ExprId, LabelKind, SymbolIndex, SymbolKind};
use rkg_resolve::{FileRef, NewEdge};

use super::syntax::{attributes, last_name};
use crate::frameworks::routes::{Named, Route};
use crate::frameworks::{Annotation, Scene};
use crate::syntax::Node;

pub const PACKAGE: &str = "Microsoft.AspNetCore";

/// The attributes of a declaration that are the framework's, each after its short name there.
pub fn marks<'t>(scene: &mut Scene<'t, '_>, node: Node<'t>) -> Vec<(String, Annotation<'t>)> {
    let known = attributes(node).into_iter().filter_map(|attribute| {
        let trails = scene.trails_of(attribute.name);
        let word = trails.last_name_in(PACKAGE)?;
        Some((
            word.strip_suffix("Attribute").unwrap_or(word).to_owned(),
            attribute,
        ))
    });
    known.collect()
}

/// `[Authorize]` and filters.
pub fn guards<'t>(
    scene: &mut Scene<'t, '_>,
    marked: &[(String, Annotation<'t>)],
) -> Vec<Named<'t>> {
    let guards = marked.iter().filter_map(|(word, attribute)| match &**word {
        "Authorize" | "ActionFilter" => Some(scene.named(attribute.name)),
        "ServiceFilter" | "TypeFilter" => Some(scene.named_type(type_in(attribute)?)),
        _ => None,
    });
    guards.collect()
}

/// The `T` of `[A<T>]` or `[A(typeof(T))]`.
fn type_in<'t>(attribute: &Annotation<'t>) -> Option<Node<'t>> {
    let mut all = attribute.node.descendants();
    all.find(|it| matches!(it.kind(), "typeof_expression" | "type_argument_list"))?
        .first_child()
}

/// An action binds each class from the request, unless an attribute says otherwise.
pub fn read_action<'t>(
    scene: &mut Scene<'t, '_>,
    route: &mut Route<'t>,
    method: Node<'t>,
    marked: &[(String, Annotation<'t>)],
) {
    for ty in read_marked(scene, route, method) {
        route.requests.push(scene.named_type(ty));
    }
    let promises = marked
        .iter()
        .filter(|(word, _)| word.starts_with("Produces"));
    let promised = promises
        .filter_map(|(_, it)| type_in(it))
        .map(|ty| scene.named_type(ty));
    route
        .responses
        .extend(promised.filter(|it| !it.targets.is_empty()));
}

/// A minimal handler's class is a service if one is registered, which only running it tells. So
/// the first that is plain data is taken for the body, if the method has one.
pub fn read_minimal<'t>(scene: &mut Scene<'t, '_>, route: &mut Route<'t>, function: Node<'t>) {
    for ty in read_marked(scene, route, function) {
        let (here, expr) = (scene.file(), scene.expr_of(last_name(ty)));
        let declarations = expr
            .map(|it| scene.declarations(here, it))
            .unwrap_or_default();
        // A list or an array has no declaration of ours.
        let is_data = declarations
            .iter()
            .all(|(file, decl)| is_plain_data(*file, *decl));
        match is_data && has_body(&route.methods) && route.requests.is_empty() {
            true => route.requests.push(scene.named_type(ty)),
            false => route.dependencies.push(scene.named_type(ty)),
        }
    }
}

/// Reads the result and the parameters with attributes. Gives the others' types, if they are ours.
fn read_marked<'t>(
    scene: &mut Scene<'t, '_>,
    route: &mut Route<'t>,
    function: Node<'t>,
) -> Vec<Node<'t>> {
    let result = function.field("returns").or(function.field("type"));
    let result = result.map(|ty| scene.named_type(ty));
    route
        .responses
        .extend(result.filter(|it| !it.targets.is_empty()));

    let mut unmarked = Vec::new();
    for parameter in function
        .field("parameters")
        .into_iter()
        .flat_map(Node::children)
    {
        let Some(ty) = parameter.field("type") else {
            continue;
        };
        let (marked, named) = (marks(scene, parameter), scene.named_type(ty));
        let mut words = marked.iter().map(|(word, _)| word.as_str());
        match words.find(|word| word.starts_with("From") || *word == "AsParameters") {
            Some("FromServices" | "FromKeyedServices") => route.dependencies.push(named),
            Some("FromBody") => route.requests.push(named),
            _ if named.targets.is_empty() => {}
            Some("FromForm" | "FromQuery" | "AsParameters") => route.requests.push(named),
            Some(_) => {}
            None => unmarked.push(ty),
        }
    }
    unmarked
}

/// As [`read_minimal`], for a method of another file, whose attributes cannot be seen from here.
pub fn read_foreign<'t>(
    scene: &mut Scene<'t, '_>,
    route: SymbolIndex,
    methods: &[String],
    at: Node<'t>,
) -> Option<()> {
    let (here, expr) = (scene.file(), scene.expr_of(at)?);
    let expr = match here.facts()[expr] {
        Expr::Call { callee, .. } => callee,
        _ => expr,
    };
    let (file, decl) = *scene.declarations(here, expr).first()?;
    let signature = file.facts()[decl].signature.as_deref()?;
    let mut wants_body = has_body(methods);
    let parameters = signature.parameters.iter().map(|it| (it.value, false));
    for (written, is_result) in parameters.chain([(signature.result, true)]) {
        for (file, decl) in types_written(scene, file, written) {
            let (facts, rule) = (file.facts(), scene.rule);
            let symbol = facts[decl].symbol?;
            let label = match is_result {
                true => Some(LabelKind::Response),
                false => (is_plain_data(file, decl) && std::mem::take(&mut wants_body))
                    .then_some(LabelKind::Request),
            };
            let name = facts[symbol].name;
            label
                .into_iter()
                .for_each(|kind| scene.label(route, kind, &name, at));
            scene.add_edge(NewEdge {
                kind: label.map_or(EdgeKind::DependsOn, |_| EdgeKind::UsesType),
                from: route,
                target: Some(file.symbol_id(symbol)),
                name: &name,
                at: at.position(),
                rule,
            });
        }
    }
    Some(())
}

/// The repository's types that a written type names, inside those of a library too.
fn types_written<'w>(
    scene: &mut Scene<'_, 'w>,
    file: FileRef<'w>,
    ty: ExprId,
) -> Vec<(FileRef<'w>, DeclId)> {
    const MAX_PARTS: usize = 32;

    let (mut parts, mut found) = (vec![ty], Vec::new());
    for _ in 0..MAX_PARTS {
        let Some(part) = parts.pop() else { break };
        match &file.facts()[part] {
            Expr::Instance(of) => parts.push(*of),
            Expr::Apply { generic, arguments } => {
                parts.extend(arguments.iter().rev().map(|it| it.value).chain([*generic]));
            }
            _ => found.extend(scene.declarations(file, part)),
        }
    }
    found.retain(|(file, decl)| {
        matches!(
            file.facts()[*decl].kind,
            DeclKind::Type | DeclKind::Interface
        )
    });
    found
}

fn has_body(methods: &[String]) -> bool {
    let is_bodiless =
        |it: &String| ["GET", "HEAD", "DELETE", "OPTIONS"].contains(&&*it.to_uppercase());
    methods.is_empty() || !methods.iter().all(is_bodiless)
}

/// Whether it is a class or a record that declares no method, and is no `DbContext` by its name.
fn is_plain_data(file: FileRef<'_>, decl: DeclId) -> bool {
    let facts = file.facts();
    let is_method = |value: ExprId| match facts[value] {
        Expr::Decl(member) => facts[member]
            .symbol
            .is_some_and(|it| facts[it].kind == SymbolKind::Method),
        _ => false,
    };
    let mut members = facts[decl]
        .members
        .iter()
        .flat_map(|scope| &facts[*scope].bindings);
    facts[decl].kind == DeclKind::Type
        && !facts[decl].name.ends_with("Context")
        && !members.any(|member| is_method(member.value))
}
