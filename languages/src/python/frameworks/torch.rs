//! PyTorch: what a module's `forward` applies, and the layers of an `nn.Sequential`.

use rkg_graph::{Decl, DeclKind, Name, SymbolId};
use rkg_resolve::Deriver;
use rustc_hash::FxHashMap;

use super::syntax::{call_around, callee, callee_name, positionals, string};
use crate::frameworks::pipelines::{FEWEST_STEPS, Step};
use crate::frameworks::{Rule, Scene, Sign};
use crate::syntax::Node;

pub const RULE: Rule = Rule {
    name: "torch",
    signs: &[
        Sign::Use {
            package: "torch",
            words: &["Sequential"],
        },
        Sign::Where(|deriver| !forwards(deriver).is_empty()),
    ],
    derive,
};

const FORWARD: &str = "forward";
/// Those whose classes are modules.
const PACKAGES: [&str; 4] = ["torch", "pytorch_lightning", "lightning", "transformers"];

/// The lines that name the `forward` of each module.
fn forwards(deriver: &mut Deriver<'_>) -> Vec<u32> {
    let facts = deriver.file().facts();
    let methods = facts.decls.iter().filter(|decl| decl.name == FORWARD);
    let line_of = |method: &Decl| {
        let is_module = facts[method.owner?].bases.iter().any(|base| {
            let trails = deriver.trails(*base);
            // Its `forward` is one operation's own arithmetic.
            !trails.is("torch", "Function") && PACKAGES.iter().any(|it| trails.is_from(it))
        });
        let location = facts[method.symbol?].locations.first()?;
        is_module.then_some(location.name_line)
    };
    methods.filter_map(line_of).collect()
}

fn derive(scene: &mut Scene<'_, '_>) {
    for call in scene.calls_of("torch", &["Sequential"]) {
        let node = call_around(call.name);
        let layers = Vec::from_iter(node.into_iter().flat_map(positionals));
        // Applying one has its trail too.
        if layers.len() >= FEWEST_STEPS && layers.iter().any(|it| it.kind() == "call") {
            let steps = layers.into_iter().map(|layer| Step {
                functions: forward_of(scene, layer),
                ..scene.step(layer)
            });
            let steps = steps.collect();
            scene.add_pipeline(call.name, None, steps);
        }
    }
    let lines = forwards(scene);
    for class in scene.root.descendants() {
        let body = class
            .field("body")
            .filter(|_| class.kind() == "class_definition");
        let methods = body.into_iter().flat_map(Node::children);
        let mut methods = methods.map(|it| it.field("definition").unwrap_or(it));
        let is_forward = |name: Node<'_>| name.text() == FORWARD && lines.contains(&name.line());
        if let Some(method) = methods.find(|it| it.field("name").is_some_and(is_forward)) {
            forward(scene, method, layers_of(class));
        }
    }
}

/// What made each layer, by the way that `forward` spells it, as `self.blocks.norm`.
type Layers<'t> = FxHashMap<String, Node<'t>>;

fn layers_of(class: Node<'_>) -> Layers<'_> {
    let mut layers = Layers::default();
    for node in class.descendants().filter(|it| it.kind() == "assignment") {
        let Some((left, right)) = node.field("left").zip(node.field("right")) else {
            continue;
        };
        if left.kind() != "attribute" || !matches!(right.kind(), "call" | "conditional_expression")
        {
            continue;
        }
        layers.entry(left.text().to_owned()).or_insert(right);
        // The entries of a `ModuleDict`, written as `{..}` or as `dict(..)`.
        let table = positionals(right).next();
        let entries = table.map(|table| table.field("arguments").unwrap_or(table));
        for entry in entries.into_iter().flat_map(Node::children) {
            let name = entry.field("name").map(|name| name.text().to_owned());
            let name = name.or_else(|| string(entry.field("key")?));
            if let Some((name, value)) = name.zip(entry.field("value")) {
                layers.insert(format!("{}.{name}", left.text()), value);
            }
        }
    }
    layers
}

fn forward<'t>(scene: &mut Scene<'t, '_>, method: Node<'t>, mut layers: Layers<'t>) {
    let mut calls = Vec::new();
    let mut skipped_until = 0;
    for node in method.field("body").into_iter().flat_map(Node::descendants) {
        match node.kind() {
            _ if node.range().start < skipped_until => {}
            "function_definition" | "assert_statement" | "raise_statement" => {
                skipped_until = node.range().end;
            }
            "for_statement" | "for_in_clause" => {
                let looped = loop_variable(node, &layers);
                layers.extend(looped);
            }
            "call" => calls.push(node),
            _ => {}
        }
    }
    // Arguments run before their call.
    calls.sort_by_key(|call| call.range().end);
    let applied = calls
        .into_iter()
        .filter_map(|it| applied(scene, it, &layers));
    let steps: Vec<_> = applied.collect();
    if let Some(name) = method.field("name").filter(|_| !steps.is_empty()) {
        scene.add_pipeline(name, None, steps);
    }
}

/// `for block in self.blocks`, also through `enumerate`.
fn loop_variable<'t>(node: Node<'t>, layers: &Layers<'t>) -> Option<(String, Node<'t>)> {
    let (mut variable, mut source) = (node.field("left")?, node.field("right")?);
    if source.kind() == "call" && callee(source).text() == "enumerate" {
        (variable, source) = (variable.children().nth(1)?, positionals(source).next()?);
    }
    let list = *layers.get(source.text())?;
    Some((variable.text().to_owned(), item_of(list)))
}

/// What makes each item of `ModuleList([Block() for ..])`, or else the list itself.
fn item_of(list: Node<'_>) -> Node<'_> {
    let given = positionals(list).next().or(list.field("arguments"));
    given.and_then(|it| it.field("body")).unwrap_or(list)
}

/// The step of a call, if that applies a layer, one of torch's functions or one of ours.
fn applied<'t>(scene: &mut Scene<'t, '_>, call: Node<'t>, layers: &Layers<'t>) -> Option<Step<'t>> {
    let function = callee(call);
    let layer = match function.field("value") {
        Some(list) => {
            let key = function.field("subscript").and_then(string);
            let entry = key.and_then(|key| layers.get(&format!("{}.{key}", list.text())));
            entry
                .copied()
                .or_else(|| layers.get(list.text()).map(|it| item_of(*it)))
        }
        None => layers.get(function.text()).copied(),
    };
    let name = callee_name(call);
    let functions = match layer {
        Some(layer) => forward_of(scene, layer),
        None => {
            let sites = scene.sites_between(name.position(), name.position());
            let site = *sites.first()?;
            scene.functions_at(site)
        }
    };
    let object = function.field("object");
    let is_own = object.is_some_and(|it| it.text() == "self");
    if layer.is_none() && functions.is_empty() && !is_own && !is_torchs(scene, function) {
        return None;
    }
    Some(Step {
        at: function,
        text: function.text(),
        functions,
        layer,
    })
}

/// `F.relu` or `torch.cat`, and not a tensor's method or a class.
fn is_torchs<'t>(scene: &mut Scene<'t, '_>, function: Node<'t>) -> bool {
    let trails = scene.trails_of(function);
    trails.within("torch").any(|rest| {
        let (module, name) = rest.rsplit_once('.').unwrap_or_default();
        matches!(
            module,
            "" | ".nn.functional" | ".fft" | ".linalg" | ".special"
        ) && name.starts_with(char::is_lowercase)
    })
}

/// The `forward` of the repository's class that `layer` constructs, or else what it calls.
fn forward_of<'t>(scene: &mut Scene<'t, '_>, layer: Node<'t>) -> Vec<SymbolId> {
    let Some(made) = scene.call_at(callee_name(layer)) else {
        return Vec::new();
    };
    let file = scene.file();
    let own = scene.declarations(file, made.callee).pop();
    let method = own.and_then(|(file, class)| {
        let class = &file.facts()[class];
        let members = class.members.filter(|_| class.kind == DeclKind::Type)?;
        let binding = file.facts()[members].named(Name::from(FORWARD)).last()?;
        let (file, method) = scene.declarations(file, binding.value).pop()?;
        file.target(method)
    });
    method.map_or_else(|| scene.targets(made.callee), |it| vec![it])
}
