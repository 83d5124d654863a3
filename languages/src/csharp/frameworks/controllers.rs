//! ASP.NET Core's controllers with attribute routing.
//!
//! A class holds its actions, and is held by its base class if it has no template of its own. So
//! `[controller]` and `[action]` are filled in only when the whole path is known.

use rkg_graph::{EdgeKind, LabelKind, SymbolIndex};

use super::bindings::{self, PACKAGE, marks};
use super::syntax::{last_name, path_of};
use crate::csharp::has_modifier;
use crate::frameworks::routes::{Named, Path, Route};
use crate::frameworks::{Annotation, Rule, Scene, Sign};
use crate::syntax::Node;

pub const RULE: Rule = Rule {
    name: "aspnet",
    signs: &[Sign::Use {
        package: PACKAGE,
        words: &[
            "Route",
            "RouteAttribute",
            "HttpGet",
            "HttpPost",
            "HttpPut",
            "HttpPatch",
            "HttpDelete",
            "HttpHead",
            "HttpOptions",
            "AcceptVerbs",
        ],
    }],
    derive,
};

const VERBS: [&str; 7] = ["Get", "Post", "Put", "Patch", "Delete", "Head", "Options"];
/// The most templates of one class.
const MAX_TEMPLATES: usize = 8;

struct Controller<'t> {
    symbol: SymbolIndex,
    templates: Vec<Path<'t>>,
    /// Whether an action without a template is routed by the class's, and not by convention.
    has_prefix: bool,
    placeholders: Vec<(&'static str, String)>,
    dependencies: Vec<Named<'t>>,
}

fn derive(scene: &mut Scene<'_, '_>) {
    let all = scene.root.descendants();
    for class in all.filter(|node| node.kind() == "class_declaration") {
        read_class(scene, class);
    }
}

fn read_class<'t>(scene: &mut Scene<'t, '_>, class: Node<'t>) -> Option<()> {
    let (name, body) = (class.field("name")?, class.field("body")?);
    let symbol = scene.declared_at(name);
    let marked = marks(scene, class);
    let routes = marked.iter().filter(|(word, _)| word == "Route");
    let written = routes.filter_map(|(_, it)| it.arguments.of(0, "template"));
    let written: Vec<_> = written.take(MAX_TEMPLATES).collect();
    let templates: Vec<_> = written.iter().map(|it| template(scene, *it).0).collect();

    let base = class.child("base_list").and_then(Node::first_child);
    let base = base.map(|it| last_name(it.field("type").unwrap_or(it)));
    let parents = base.map(|it| scene.targets_of(it)).unwrap_or_default();
    // The base of a controller with views seldom has a template.
    let has_views = base.is_some_and(|it| scene.trails_of(it).is(PACKAGE, "Controller"));
    let is_api = marked.iter().any(|(word, _)| word == "ApiController");

    let short = name
        .text()
        .strip_suffix("Controller")
        .unwrap_or(name.text());
    let mut placeholders = vec![("[controller]", short.to_owned())];
    placeholders.extend(text_in(scene, &marked, "Area").map(|area| ("[area]", area)));
    let mut dependencies = bindings::guards(scene, &marked);
    let constructors = body.children_of("constructor_declaration").chain([class]);
    let parameters = constructors
        .flat_map(|it| it.child("parameter_list"))
        .flat_map(Node::children);
    let injected = parameters.filter_map(|it| Some(scene.named_type(it.field("type")?)));
    dependencies.extend(injected.filter(|it| !it.targets.is_empty()));
    let controller = Controller {
        symbol,
        has_prefix: !templates.is_empty() || !parents.is_empty() && (is_api || !has_views),
        templates,
        placeholders,
        dependencies,
    };

    let methods = body.children_of("method_declaration");
    let actions = methods.filter_map(|method| action(scene, &controller, method));
    if actions.count() == 0 && written.is_empty() {
        return None;
    }
    scene.link_named(symbol, EdgeKind::DependsOn, &controller.dependencies);
    match &controller.templates[..] {
        [] => scene.link_holders(symbol, &parents, name),
        [only] => scene.add_prefix(symbol, only, written[0]),
        _ => {}
    }
    Some(())
}

/// A template, and whether it starts from the root.
fn template<'t>(scene: &mut Scene<'t, '_>, node: Node<'t>) -> (Path<'t>, bool) {
    let mut path = path_of(scene, node);
    let is_absolute = path.text.starts_with('/') || path.text.starts_with("~/");
    path.text = path
        .text
        .trim_start_matches('~')
        .trim_matches('/')
        .to_owned();
    (path, is_absolute)
}

fn text_in<'t>(
    scene: &mut Scene<'t, '_>,
    marked: &[(String, Annotation<'t>)],
    word: &str,
) -> Option<String> {
    let (_, attribute) = marked.iter().find(|(it, _)| it == word)?;
    Some(path_of(scene, attribute.arguments.at(0)?).text)
}

/// An attribute that routes an action.
struct Mapping<'t> {
    at: Node<'t>,
    methods: Vec<String>,
    template: Option<Node<'t>>,
}

/// A verb with a template is a route of its own. Those without one restrict each `[Route]`.
fn mappings<'t>(marked: &[(String, Annotation<'t>)]) -> Vec<Mapping<'t>> {
    let all = marked.iter().filter_map(|(word, attribute)| {
        let arguments = &attribute.arguments;
        let (methods, template) = match word.strip_prefix("Http").filter(|it| VERBS.contains(it)) {
            Some(verb) => (vec![verb.to_owned()], arguments.of(0, "template")),
            None if word == "Route" => (Vec::new(), arguments.of(0, "template")),
            None if word == "AcceptVerbs" => {
                let verbs = arguments
                    .positional()
                    .map(|it| it.text().trim_matches('"').to_owned());
                (verbs.collect(), arguments.labelled("Route"))
            }
            None => return None,
        };
        Some(Mapping {
            at: attribute.node,
            methods,
            template,
        })
    });
    let (mut own, bare): (Vec<_>, Vec<_>) = all.partition(|it| it.template.is_some());
    let methods: Vec<_> = bare.iter().flat_map(|it| it.methods.clone()).collect();
    let mut is_used = false;
    for route in own.iter_mut().filter(|it| it.methods.is_empty()) {
        route.methods = methods.clone();
        is_used = true;
    }
    let first = bare.into_iter().next().filter(|_| !is_used);
    own.extend(first.map(|first| Mapping { methods, ..first }));
    own
}

/// Gives nothing if the method has no route.
fn action<'t>(
    scene: &mut Scene<'t, '_>,
    controller: &Controller<'t>,
    method: Node<'t>,
) -> Option<()> {
    let name = method.field("name")?;
    let marked = marks(scene, method);
    let has = |modifier| has_modifier(method, modifier);
    if !has("public") || has("static") || marked.iter().any(|(word, _)| word == "NonAction") {
        return None;
    }
    let mut mappings = mappings(&marked);
    if mappings.is_empty()
        && !controller.templates.is_empty()
        && !has("override")
        && name.text() != "Dispose"
    {
        mappings.push(Mapping {
            at: name,
            methods: Vec::new(),
            template: None,
        });
    }
    mappings.retain(|it| it.template.is_some() || controller.has_prefix);
    mappings.first()?;

    let plain = name.text().strip_suffix("Async").unwrap_or(name.text());
    let action = text_in(scene, &marked, "ActionName").unwrap_or(plain.to_owned());
    let mut placeholders = controller.placeholders.clone();
    placeholders.push(("[action]", action));
    let targets = vec![scene.id_of(scene.declared_at(name))];
    let mut common = Route {
        handlers: vec![Named { at: name, targets }],
        dependencies: bindings::guards(scene, &marked),
        ..Route::default()
    };
    bindings::read_action(scene, &mut common, method, &marked);

    for mapping in mappings {
        let at = mapping.at;
        for route in routes_of(scene, controller, mapping, &common, &placeholders) {
            let symbol = scene.add_route(controller.symbol, at, route);
            for (token, value) in &placeholders {
                let label = format!("{token}={value}");
                scene.label(symbol, LabelKind::Placeholder, &label, name);
            }
        }
    }
    Some(())
}

/// Several templates of the class are spelt out in each route, as a holder has only one.
fn routes_of<'t>(
    scene: &mut Scene<'t, '_>,
    controller: &Controller<'t>,
    mapping: Mapping<'t>,
    common: &Route<'t>,
    placeholders: &[(&str, String)],
) -> Vec<Route<'t>> {
    let written = mapping.template.map(|it| template(scene, it));
    let (path, is_absolute) = written.unwrap_or_default();
    let mut route = Route {
        methods: mapping.methods,
        ..common.clone()
    };
    match is_absolute {
        true => route.dependencies = [&controller.dependencies[..], &common.dependencies].concat(),
        false => route.holders.push(scene.id_of(controller.symbol)),
    }
    let paths = match &controller.templates[..] {
        _ if is_absolute => vec![path],
        [] => vec![path],
        [only] => {
            route.prefix = filled(&only.text, placeholders);
            vec![path]
        }
        several => several.iter().map(|prefix| prefix.join(&path)).collect(),
    };
    let at = |mut path: Path<'t>| {
        path.text = filled(&path.text, placeholders);
        Route {
            path,
            ..route.clone()
        }
    };
    paths.into_iter().map(at).collect()
}

fn filled(template: &str, placeholders: &[(&str, String)]) -> String {
    let fill = |text: String, (token, value): &(&str, String)| {
        rkg_graph::fill_placeholder(&text, token, value)
    };
    placeholders.iter().fold(template.to_owned(), fill)
}
