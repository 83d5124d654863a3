//! Spring's annotated controllers, in Java and in Kotlin.
//!
//! A class holds the routes of its methods. It also mounts its supertypes, since it serves their
//! mapped methods too, under its own prefix if it has one.

use rkg_graph::EdgeKind;

use super::syntax;
use crate::frameworks::routes::{Mount, Named, Path, Route};
use crate::frameworks::{Annotation, Rule, Scene, Sign, last_word};
use crate::syntax::Node;

pub const RULE: Rule = Rule {
    name: "spring",
    signs: SIGNS,
    derive: |scene| derive(scene, &JAVA),
};

pub const SIGNS: &[Sign] = &[Sign::Use {
    package: PACKAGE,
    words: &[
        "RequestMapping",
        "GetMapping",
        "PostMapping",
        "PutMapping",
        "PatchMapping",
        "DeleteMapping",
        "RestController",
    ],
}];

const PACKAGE: &str = "org.springframework";
/// The most paths of one method.
const MAX_PATHS: usize = 64;

/// A class or an interface, as it is written in either language.
pub struct Class<'t> {
    pub name: Node<'t>,
    /// The last name of each.
    pub supertypes: Vec<Node<'t>>,
    /// The types of its instance fields.
    pub fields: Vec<Node<'t>>,
    pub methods: Vec<Method<'t>>,
}

pub struct Method<'t> {
    pub node: Node<'t>,
    pub name: Node<'t>,
    /// Each with its type.
    pub parameters: Vec<(Node<'t>, Node<'t>)>,
    pub result: Option<Node<'t>>,
}

pub struct Dialect {
    pub class: for<'t> fn(Node<'t>) -> Option<Class<'t>>,
    pub annotations: for<'t> fn(Node<'t>) -> Vec<Annotation<'t>>,
    pub items: for<'t> fn(Node<'t>) -> Vec<Node<'t>>,
    pub path: for<'t> fn(&mut Scene<'t, '_>, Node<'t>) -> Path<'t>,
}

pub fn derive(scene: &mut Scene<'_, '_>, dialect: &Dialect) {
    for node in scene.root.descendants() {
        if let Some(class) = (dialect.class)(node) {
            controller(scene, dialect, node, &class);
        }
    }
}

/// The annotations of a declaration that are Spring's, each after what Spring calls it.
fn marks<'t>(
    scene: &mut Scene<'t, '_>,
    dialect: &Dialect,
    node: Node<'t>,
) -> Vec<(String, Annotation<'t>)> {
    let all = (dialect.annotations)(node).into_iter();
    let known = all.filter_map(|annotation| {
        let word = scene
            .trails_of(annotation.name)
            .last_name_in(PACKAGE)?
            .to_owned();
        Some((word, annotation))
    });
    known.collect()
}

fn controller<'t>(scene: &mut Scene<'t, '_>, dialect: &Dialect, node: Node<'t>, class: &Class<'t>) {
    let marked = marks(scene, dialect, node);
    let find = |name: &str| {
        marked
            .iter()
            .find(|(word, _)| word == name)
            .map(|(_, it)| it)
    };
    // Its mappings are the requests that it sends.
    if find("FeignClient").is_some() {
        return;
    }
    let symbol = scene.declared_at(class.name);
    let mapping = find("RequestMapping");
    let prefixes = mapping.map_or(vec![Path::default()], |it| paths(scene, dialect, it));
    let methods = mapping
        .map(|it| http_methods(dialect, it))
        .unwrap_or_default();
    // Several prefixes are spelt out in each route, as a holder has only one.
    let (prefix, spelt) = match &prefixes[..] {
        [only] => (only.clone(), &[][..]),
        several => (Path::default(), several),
    };

    let mut has_routes = false;
    for method in &class.methods {
        for (annotation, mut route) in routes(scene, dialect, method, spelt) {
            route.prefix = prefix.text.clone();
            route.holders = vec![scene.id_of(symbol)];
            route.methods.extend(methods.iter().cloned());
            route.methods.sort();
            route.methods.dedup();
            scene.add_route(symbol, annotation, route);
            has_routes = true;
        }
    }
    let mark = mapping.or(find("RestController")).or(find("Controller"));
    if !has_routes && mark.is_none() {
        return;
    }
    let mut dependencies = guards(&marked);
    let injected = class.fields.iter().map(|ty| scene.named_type(*ty));
    dependencies.extend(injected.filter(|it| !it.targets.is_empty()));
    scene.link_named(symbol, EdgeKind::DependsOn, &dependencies);
    let at = mapping.map_or(class.name, |it| it.node);
    scene.add_prefix(symbol, &prefix, at);

    let supertypes = class.supertypes.iter().map(|name| scene.named(*name));
    let routers: Vec<_> = supertypes.filter(|it| !it.targets.is_empty()).collect();
    for path in prefixes.into_iter().filter(|_| !routers.is_empty()) {
        let mount = Mount {
            path,
            replaces: mapping.is_some(),
            routers: routers.clone(),
            dependencies: dependencies.clone(),
            ..Mount::default()
        };
        scene.add_mount(symbol, at, mount);
    }
}

/// One for each path of the method's mapping, below each of `prefixes` if there are any.
fn routes<'t>(
    scene: &mut Scene<'t, '_>,
    dialect: &Dialect,
    method: &Method<'t>,
    prefixes: &[Path<'t>],
) -> Vec<(Node<'t>, Route<'t>)> {
    let marked = marks(scene, dialect, method.node);
    let mapping = marked.iter().find_map(|(word, annotation)| {
        let methods = match word.strip_suffix("Mapping")? {
            "Request" => http_methods(dialect, annotation),
            verb @ ("Get" | "Post" | "Put" | "Patch" | "Delete") => vec![verb.to_uppercase()],
            _ => return None,
        };
        Some((annotation, methods))
    });
    let Some((annotation, methods)) = mapping else {
        return Vec::new();
    };
    let mut requests = Vec::new();
    for (parameter, ty) in &method.parameters {
        let (marked, model) = (marks(scene, dialect, *parameter), scene.named_type(*ty));
        let is_body = |word: &str| matches!(word, "RequestBody" | "RequestPart" | "ModelAttribute");
        // Where no annotation gives it a source, a class is bound from the form or the query.
        let mut annotations = (dialect.annotations)(*parameter).into_iter();
        let is_plain = annotations.all(|it| matches!(it.name.text(), "Valid" | "Validated"));
        if marked.iter().any(|(word, _)| is_body(word)) || is_plain && !model.targets.is_empty() {
            requests.push(model);
        }
    }
    let result = method.result.map(|ty| scene.named_type(ty));
    let responses = Vec::from_iter(result.filter(|it| !it.targets.is_empty()));
    let handler = Named {
        at: method.name,
        targets: vec![scene.id_of(scene.declared_at(method.name))],
    };

    let mut paths = paths(scene, dialect, annotation);
    if !prefixes.is_empty() {
        let below = |prefix| paths.iter().map(move |path| Path::join(prefix, path));
        paths = prefixes.iter().flat_map(below).take(MAX_PATHS).collect();
    }
    let routes = paths.into_iter().map(|path| Route {
        methods: methods.clone(),
        path,
        handlers: vec![handler.clone()],
        requests: requests.clone(),
        responses: responses.clone(),
        dependencies: guards(&marked),
        ..Route::default()
    });
    routes.map(|route| (annotation.node, route)).collect()
}

/// There is at least one.
fn paths<'t>(
    scene: &mut Scene<'t, '_>,
    dialect: &Dialect,
    mapping: &Annotation<'t>,
) -> Vec<Path<'t>> {
    let arguments = &mapping.arguments;
    let labelled = arguments.labelled("value").or(arguments.labelled("path"));
    let written = labelled.into_iter().chain(arguments.positional());
    let written = written.flat_map(dialect.items).take(MAX_PATHS);
    let mut paths: Vec<_> = written.map(|node| (dialect.path)(scene, node)).collect();
    paths.extend(paths.is_empty().then(Path::default));
    paths
}

fn http_methods(dialect: &Dialect, mapping: &Annotation<'_>) -> Vec<String> {
    let written = mapping.arguments.labelled("method").into_iter();
    let all = written.flat_map(dialect.items);
    all.map(|it| last_word(it.text()).to_owned()).collect()
}

fn guards<'t>(marked: &[(String, Annotation<'t>)]) -> Vec<Named<'t>> {
    let all = marked.iter();
    let guards =
        all.filter(|(word, _)| matches!(&**word, "PreAuthorize" | "PostAuthorize" | "Secured"));
    let named = guards.map(|(_, guard)| Named {
        at: guard.name,
        targets: Vec::new(),
    });
    named.collect()
}

static JAVA: Dialect = Dialect {
    class: java_class,
    annotations: syntax::annotations,
    items: syntax::items,
    path: java_path,
};

fn java_class(node: Node<'_>) -> Option<Class<'_>> {
    matches!(node.kind(), "class_declaration" | "interface_declaration").then_some(())?;
    let body = node.field("body")?;
    let clauses = ["superclass", "super_interfaces", "extends_interfaces"];
    let clauses = clauses.into_iter().filter_map(|kind| node.child(kind));
    let supertypes = clauses.flat_map(|it| it.child("type_list").unwrap_or(it).children());
    let supertypes = supertypes.filter_map(|ty| match ty.kind() {
        "generic_type" => ty.first_child(),
        _ => Some(ty),
    });
    let fields = body.children_of("field_declaration");
    let fields = fields.filter(|it| !crate::java::classes::has_modifier(*it, "static"));
    let methods = body.children_of("method_declaration").filter_map(|node| {
        let parameters = node.field("parameters")?.children();
        Some(Method {
            node,
            name: node.field("name")?,
            parameters: parameters
                .filter_map(|it| Some((it, it.field("type")?)))
                .collect(),
            result: node.field("type"),
        })
    });
    Some(Class {
        name: node.field("name")?,
        supertypes: supertypes.collect(),
        fields: fields.filter_map(|it| it.field("type")).collect(),
        methods: methods.collect(),
    })
}

fn java_path<'t>(scene: &mut Scene<'t, '_>, node: Node<'t>) -> Path<'t> {
    if let Some(text) = syntax::string_text(node) {
        return Path::literal(text);
    }
    if !matches!(
        node.kind(),
        "binary_expression" | "parenthesized_expression"
    ) {
        return Path::computed(scene.named(node));
    }
    let mut path = Path::default();
    node.children()
        .for_each(|part| path.push(java_path(scene, part)));
    path
}
