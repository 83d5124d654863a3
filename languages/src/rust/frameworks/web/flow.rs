//! Follows routers through the chains and variables of a function, for Axum and Actix.
//!
//! A router's place is often known only after its routes are, so both are *parts* until the
//! function ends. Whatever is in no other part by then is held by the function.

use rkg_graph::{EdgeKind, SymbolIndex};
use rustc_hash::FxHashMap;

use super::parts::{self, MAX_HOLDERS, Part};
use crate::frameworks::routes::{Named, Path};
use crate::frameworks::{Scene, WrittenCall};
use crate::rust::frameworks::syntax::{as_call, string_text};
use crate::syntax::Node;

/// What differs between the frameworks.
pub struct Dialect {
    pub package: &'static str,
    /// The value of a call, given those of its receiver and its arguments. Closures are left to
    /// it. With `None`, the call is not the framework's.
    pub call: for<'t> fn(&mut Flow<'_, 't, '_>, &Step<'t>) -> Option<Value<'t>>,
    /// The types that make a function which returns one a holder.
    pub results: &'static [&'static str],
}

pub struct Step<'t> {
    pub call: WrittenCall<'t>,
    pub receiver: Value<'t>,
    pub arguments: Vec<Value<'t>>,
}

impl<'t> Step<'t> {
    pub fn argument(&self, index: usize) -> Value<'t> {
        self.arguments.get(index).cloned().unwrap_or_default()
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Shape {
    #[default]
    Other,
    Router,
    /// One path, to which routes are added.
    Resource,
    /// Methods and their handlers, which have no path yet.
    Endpoints,
}

#[derive(Clone, Default)]
pub struct Value<'t> {
    pub shape: Shape,
    pub parts: Vec<usize>,
    /// The repository's functions that it comes from, which hold their own routes.
    pub makers: Vec<Named<'t>>,
}

impl Value<'_> {
    pub fn of(shape: Shape, parts: Vec<usize>) -> Self {
        Value {
            shape,
            parts,
            makers: Vec::new(),
        }
    }

    pub fn add(&mut self, other: Self) {
        self.parts.extend(other.parts);
        self.makers.extend(other.makers);
        self.parts.sort_unstable();
        self.parts.dedup();
        self.makers.sort_by_key(|maker| maker.at.position());
        self.makers.dedup_by_key(|maker| maker.at);
    }
}

pub struct Flow<'s, 't, 'w> {
    pub scene: &'s mut Scene<'t, 'w>,
    pub parts: Vec<Part<'t>>,
    pub variables: FxHashMap<&'t str, Value<'t>>,
    dialect: &'static Dialect,
    returned: Value<'t>,
}

/// Adds the routes and mounts of every function. Gives the handlers that they name.
pub fn follow<'t>(scene: &mut Scene<'t, '_>, dialect: &'static Dialect) -> Vec<Named<'t>> {
    let mut handlers = Vec::new();
    let all = scene.root.descendants();
    for function in all.filter(|node| node.kind() == "function_item") {
        let (Some(name), Some(body)) = (function.field("name"), function.field("body")) else {
            continue;
        };
        let mut flow = Flow {
            scene,
            parts: Vec::new(),
            variables: FxHashMap::default(),
            dialect,
            returned: Value::default(),
        };
        let mut result = flow.value(body);
        result.add(std::mem::take(&mut flow.returned));
        let owner = flow.scene.declared_at(name);
        flow.give_back(result, function, owner);
        handlers.extend(parts::emit(flow.scene, &flow.parts, owner, dialect.package));
    }
    handlers
}

impl<'t> Flow<'_, 't, '_> {
    pub fn value(&mut self, node: Node<'t>) -> Value<'t> {
        match node.kind() {
            "function_item" | "token_tree" => Value::default(),
            "identifier" => self.variables.get(node.text()).cloned().unwrap_or_default(),
            "call_expression" if let Some(call) = as_call(node) => self.call(call),
            "let_declaration" => self.assign(node.field("pattern"), node.field("value")),
            "assignment_expression" => self.assign(node.field("left"), node.field("right")),
            kind => {
                let mut values: Vec<_> = node.children().map(|it| self.value(it)).collect();
                let last = values.pop().unwrap_or_default();
                match kind {
                    "return_expression" => self.returned.add(last),
                    "if_expression" | "match_block" | "tuple_expression" => {
                        return values.into_iter().fold(last, |mut all, other| {
                            all.add(other);
                            all
                        });
                    }
                    "field_expression" | "struct_expression" => {}
                    _ => return last,
                }
                Value::default()
            }
        }
    }

    fn assign(&mut self, place: Option<Node<'t>>, value: Option<Node<'t>>) -> Value<'t> {
        let value = value.map(|node| self.value(node)).unwrap_or_default();
        if let Some(place) = place {
            self.variables.insert(place.text(), value);
        }
        Value::default()
    }

    fn call(&mut self, call: WrittenCall<'t>) -> Value<'t> {
        let is_closure = |node: &Node<'t>| node.kind() == "closure_expression";
        let receiver = call.receiver.map(|it| self.value(it)).unwrap_or_default();
        let arguments = call
            .arguments
            .positional()
            .map(|node| match is_closure(&node) {
                true => Value::default(),
                false => self.value(node),
            });
        let step = Step {
            arguments: arguments.collect(),
            receiver,
            call,
        };
        if let Some(value) = (self.dialect.call)(self, &step) {
            return value;
        }
        for closure in step.call.arguments.positional().filter(is_closure) {
            self.value(closure);
        }
        // Most methods of a router give it back, and so do `Ok` and the functions that take one.
        let mut value = step.receiver;
        let given = step.arguments.into_iter();
        for router in given.filter(|it| it.shape == Shape::Router) {
            value.add(router);
        }
        let maker = self.scene.named(step.call.name);
        if !maker.targets.is_empty() && value.shape == Shape::Other {
            value.makers = vec![maker];
        }
        value
    }

    /// What the framework calls a function, a type or an attribute.
    pub fn word(&mut self, name: Node<'t>) -> Option<String> {
        let trails = self.scene.trails_of(name);
        trails.last_name_in(self.dialect.package).map(str::to_owned)
    }

    /// Whether a call's receiver is declared to have one of the framework's `types`.
    pub fn receiver_is(&mut self, call: &WrittenCall<'t>, types: &[&str]) -> bool {
        let receiver = self.scene.call_at(call.name).and_then(|it| it.receiver);
        receiver.is_some_and(|it| self.scene.trails(it).is_any(self.dialect.package, types))
    }

    pub fn route(&mut self, call: &WrittenCall<'t>, methods: Vec<String>) -> usize {
        self.parts.push(Part {
            call: call.clone(),
            path: None,
            is_mount: false,
            methods,
            handler: None,
            routers: Vec::new(),
            dependencies: Vec::new(),
            holders: Vec::new(),
        });
        self.parts.len() - 1
    }

    pub fn mount(&mut self, call: &WrittenCall<'t>, path: Path<'t>, held: Value<'t>) -> usize {
        let mount = self.route(call, Vec::new());
        self.parts[mount].is_mount = true;
        self.parts[mount].path = Some(path);
        self.hold(mount, held);
        mount
    }

    pub fn hold(&mut self, mount: usize, held: Value<'t>) {
        self.parts[mount].routers.extend(held.makers);
        for part in held.parts {
            let holders = &mut self.parts[part].holders;
            holders.extend((holders.len() < MAX_HOLDERS).then_some(mount));
        }
    }

    /// The routes and mounts that `endpoints` make at a path.
    pub fn place(&mut self, step: &Step<'t>, path: &Path<'t>, endpoints: Value<'t>) -> Value<'t> {
        let mut placed = Vec::new();
        for mut part in endpoints.parts {
            if self.parts[part].is_mount {
                continue;
            }
            // A variable's endpoints may serve at several paths.
            if self.parts[part].path.is_some() {
                self.parts.push(self.parts[part].clone());
                part = self.parts.len() - 1;
                self.parts[part].holders.clear();
            }
            self.parts[part].path = Some(path.clone());
            placed.push(part);
        }
        if !endpoints.makers.is_empty() {
            let mount = self.mount(&step.call, path.clone(), Value::default());
            self.parts[mount].routers = endpoints.makers;
            placed.push(mount);
        }
        Value::of(Shape::Router, placed)
    }

    pub fn path(&mut self, node: Option<Node<'t>>) -> Path<'t> {
        let Some(node) = node else {
            return Path::default();
        };
        match string_text(node) {
            Some(text) => Path::literal(text),
            None if node.kind() == "reference_expression" => self.path(node.field("value")),
            None => Path::computed(self.scene.named(node)),
        }
    }

    /// Endpoints that a function returns take their path from its callers, and the functions
    /// whose routers it returns are mounted on it.
    fn give_back(&mut self, result: Value<'t>, function: Node<'t>, owner: SymbolIndex) {
        let written = function.field("return_type").into_iter();
        let mut names = written.flat_map(|ty| std::iter::once(ty).chain(ty.descendants()));
        let is_holder = names.any(|name| {
            name.kind() == "type_identifier"
                && (self.word(name)).is_some_and(|it| self.dialect.results.contains(&&*it))
        });
        if !is_holder {
            return;
        }
        for part in result.parts {
            self.parts[part].path.get_or_insert_default();
        }
        self.scene
            .link_named(owner, EdgeKind::Mounts, &result.makers);
    }
}
