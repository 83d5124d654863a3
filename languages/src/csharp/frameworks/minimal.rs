//! ASP.NET Core's minimal APIs. A method that extends or takes a route builder holds what it maps,
//! and is mounted wherever it is called.

use rkg_graph::{EdgeKind, LabelKind, SymbolId, SymbolIndex};
use rkg_resolve::Trails;
use rustc_hash::FxHashMap;

use super::bindings::{self, PACKAGE};
use super::syntax::{as_call, path_of};
use crate::frameworks::routes::{Mount, Route};
use crate::frameworks::{Call, Rule, Scene, Sign, WrittenCall, last_word};
use crate::syntax::Node;

pub const RULE: Rule = Rule {
    name: "aspnet",
    signs: &[Sign::Where(|deriver| {
        let sites = deriver.file().facts().sites.iter();
        let mut names = sites.map(|site| site.name.as_str());
        names.any(|name| BUILDERS.contains(&name) || name == "MapGroup" || verb_of(name).is_some())
    })],
    derive,
};

/// The prelude declares them, so their trails have no namespace.
const BUILDERS: [&str; 3] = [
    "WebApplication",
    "IEndpointRouteBuilder",
    "RouteGroupBuilder",
];

/// A route or a mount, as the value of an expression.
#[derive(Clone)]
struct Mapped {
    symbol: SymbolIndex,
    prefix: String,
}

struct Walk<'s, 't, 'w> {
    scene: &'s mut Scene<'t, 'w>,
    variables: FxHashMap<&'t str, Mapped>,
    /// The file's methods and local functions.
    functions: FxHashMap<SymbolId, Node<'t>>,
}

fn derive(scene: &mut Scene<'_, '_>) {
    let root = scene.root;
    let functions = root.descendants().filter(|node| is_function(*node));
    let id_of = |node: Node<'_>| Some(scene.id_of(scene.declared_at(node.field("name")?)));
    let functions = functions
        .filter_map(|node| Some((id_of(node)?, node)))
        .collect();
    let variables = FxHashMap::default();
    Walk {
        scene,
        variables,
        functions,
    }
    .value(root);
}

fn is_function(node: Node<'_>) -> bool {
    matches!(
        node.kind(),
        "method_declaration" | "local_function_statement"
    )
}

fn verb_of(name: &str) -> Option<&str> {
    let verb = name.strip_prefix("Map")?;
    matches!(
        verb,
        "Get" | "Post" | "Put" | "Patch" | "Delete" | "Methods"
    )
    .then_some(verb)
}

fn is_builder(trails: &Trails) -> bool {
    trails
        .iter()
        .any(|trail| BUILDERS.contains(&last_word(trail)))
}

impl<'t> Walk<'_, 't, '_> {
    fn value(&mut self, node: Node<'t>) -> Option<Mapped> {
        match node.kind() {
            "identifier" => self.variables.get(node.text()).cloned(),
            "invocation_expression" => self.call(&as_call(node)?),
            "argument" | "parenthesized_expression" => self.value(node.children().last()?),
            "variable_declarator" | "assignment_expression" => {
                let name = node.first_child()?.text();
                let value = self.value(node.children().skip(1).last()?);
                match value {
                    Some(value) => self.variables.insert(name, value),
                    None => self.variables.remove(name),
                };
                None
            }
            _ => {
                let outer = is_function(node).then(|| std::mem::take(&mut self.variables));
                node.children().for_each(|child| _ = self.value(child));
                if let Some(outer) = outer {
                    self.variables = outer;
                }
                None
            }
        }
    }

    fn call(&mut self, call: &WrittenCall<'t>) -> Option<Mapped> {
        let receiver = call.receiver.and_then(|it| self.value(it));
        let given = call
            .arguments
            .0
            .iter()
            .filter_map(|it| self.value(it.value));
        let given = given.reduce(|first, _| first);
        let site = self.scene.call_at(call.name)?;
        let word = call.name.text();
        let top = Mapped {
            symbol: site.from,
            prefix: String::new(),
        };

        if self.scene.takes(site.callee, is_builder) {
            let on = receiver.or(given).unwrap_or(top);
            let routers = vec![self.scene.named(call.name)];
            let mount = Mount {
                routers,
                ..Mount::default()
            };
            return Some(self.mount(call, site.from, &on, mount));
        }
        if !matches!(word, "Map" | "MapGroup") && verb_of(word).is_none() {
            self.convention(call, receiver.as_ref()?.symbol);
            return receiver;
        }
        let on = receiver.or_else(|| self.is_mapping(&site, word).then_some(top))?;
        let mut path = path_of(self.scene, call.arguments.0.first()?.value);
        path.text = path.text.trim_end_matches('/').to_owned();
        if word == "MapGroup" {
            let mount = Mount {
                path,
                ..Mount::default()
            };
            return Some(self.mount(call, site.from, &on, mount));
        }
        let route = Route {
            start: Some(call.name),
            methods: methods_of(call),
            path,
            prefix: on.prefix,
            holders: vec![self.scene.id_of(on.symbol)],
            ..Route::default()
        };
        let symbol = self.route(call, site.from, route)?;
        Some(Mapped {
            symbol,
            prefix: String::new(),
        })
    }

    /// Whether a call on something that is no known group is the framework's.
    fn is_mapping(&mut self, site: &Call<'t, '_>, word: &str) -> bool {
        if !self.scene.targets(site.callee).is_empty() {
            return false;
        }
        let trails = site
            .receiver
            .map(|it| self.scene.trails(it))
            .unwrap_or_default();
        // `UseEndpoints` hands a builder to a lambda. A bare `Map` is too common to go by a using.
        is_builder(&trails)
            || trails
                .iter()
                .any(|trail| last_word(trail) == "UseEndpoints")
            || word != "Map" && self.scene.trails(site.callee).is_from(PACKAGE)
    }

    fn mount(
        &mut self,
        call: &WrittenCall<'t>,
        parent: SymbolIndex,
        on: &Mapped,
        mut mount: Mount<'t>,
    ) -> Mapped {
        let prefix = mount.path.below(&on.prefix);
        mount.start = Some(call.name);
        mount.holders = vec![self.scene.id_of(on.symbol)];
        let symbol = self.scene.add_mount(parent, call.node, mount);
        Mapped { symbol, prefix }
    }

    fn route(
        &mut self,
        call: &WrittenCall<'t>,
        parent: SymbolIndex,
        mut route: Route<'t>,
    ) -> Option<SymbolIndex> {
        let handler = call.arguments.0[1..].last()?.value;
        let function = match handler.kind() {
            "lambda_expression" | "anonymous_method_expression" => {
                route.inline = Some(handler);
                Some(handler)
            }
            _ => {
                let named = self.scene.named(handler);
                let function = named.targets.iter().find_map(|id| self.functions.get(id));
                let function = function.copied();
                route.handlers.push(named);
                function
            }
        };
        if let Some(function) = function {
            let marked = bindings::marks(self.scene, function);
            route.dependencies = bindings::guards(self.scene, &marked);
            bindings::read_minimal(self.scene, &mut route, function);
        }
        let methods = route.methods.clone();
        let symbol = self.scene.add_route(parent, call.node, route);
        if function.is_none() {
            bindings::read_foreign(self.scene, symbol, &methods, handler);
        }
        Some(symbol)
    }

    /// A call that says more of a route or a group.
    fn convention(&mut self, call: &WrittenCall<'t>, on: SymbolIndex) {
        let ty = call.type_arguments.and_then(Node::first_child);
        let ty = ty.map(|ty| self.scene.named_type(ty));
        match (call.name.text(), ty) {
            ("AddEndpointFilter", Some(filter)) => {
                self.scene.link_named(on, EdgeKind::DependsOn, &[filter])
            }
            ("RequireAuthorization", _) => {
                let guard = self.scene.named(call.name);
                self.scene.link_named(on, EdgeKind::DependsOn, &[guard]);
            }
            ("Produces", Some(model)) => self.scene.add_models(on, LabelKind::Response, &[model]),
            ("Accepts", Some(model)) => self.scene.add_models(on, LabelKind::Request, &[model]),
            _ => {}
        }
    }
}

fn methods_of(call: &WrittenCall<'_>) -> Vec<String> {
    match verb_of(call.name.text()) {
        Some("Methods") => {
            let parts = call.arguments.at(1).into_iter().flat_map(Node::descendants);
            let methods = parts.filter_map(|part| match part.kind() {
                "string_literal_content" => Some(part.text()),
                _ => part
                    .text()
                    .strip_prefix("HttpMethods.")
                    .filter(|_| part.field("name").is_some()),
            });
            methods.map(str::to_owned).collect()
        }
        verb => verb.into_iter().map(str::to_owned).collect(),
    }
}
