//! The tasks and queues of asyncio, and the threads and queues that it works with.

use rkg_graph::{EdgeKind, Name, Slot};
use rkg_resolve::Trails;

use super::syntax::{argument, callee, callee_name, items, keyword, positionals, receiver};
use crate::frameworks::channels::{Dialect, Flow, Held, NewChannel, Task, has, trace};
use crate::frameworks::{Rule, Sign};
use crate::python::expressions::last_name;
use crate::syntax::Node;

const ASYNCIO: &str = "asyncio";
const QUEUES: &str = "Queue LifoQueue PriorityQueue SimpleQueue";
/// Those that are given coroutines, and those that are given a function and its arguments.
const SPAWNS: &str = "create_task ensure_future run_coroutine_threadsafe gather";
const THREADS: &str = "to_thread run_in_executor Thread";

const WORDS: &[&str] = &[
    "Queue",
    "LifoQueue",
    "PriorityQueue",
    "SimpleQueue",
    "Thread",
    "create_task",
    "ensure_future",
    "gather",
    "wait",
    "to_thread",
    "run_in_executor",
    "run_coroutine_threadsafe",
];

pub(super) const RULE: Rule = Rule {
    name: ASYNCIO,
    signs: &[
        Sign::Use {
            package: ASYNCIO,
            words: WORDS,
        },
        Sign::Use {
            package: "queue",
            words: WORDS,
        },
        Sign::LocalUse {
            package: "threading",
            words: &["Thread"],
        },
        Sign::Where(|deriver| DIALECT.is_used(deriver)),
    ],
    derive: |scene| trace(scene, &DIALECT),
};

static DIALECT: Dialect = Dialect {
    read,
    lambdas: "lambda",
    read_lambda: |flow, node, _| read(flow, node),
    is_untyped: true,
    ends: QUEUES,
    sends: "put put_nowait",
    receives: "get get_nowait",
    closes: "shutdown",
    same: "values items copy",
    takes: "get pop popleft setdefault",
    keeps: "append appendleft add insert setdefault",
    wrappers: "list tuple set sorted reversed enumerate cast field",
    collectors: "defaultdict",
    inert: "task_done join qsize empty full len print isinstance id remove discard",
    ..Dialect::BARE
};

fn read(flow: &mut Flow<'_, '_, '_>, node: Node<'_>) -> Held {
    match node.kind() {
        "identifier" => flow.name(node),
        "attribute" => {
            let (of, name) = (flow.read(node.field("object")), last_name(node));
            // `loop.call_soon(queue.put_nowait, item)` sends too.
            if has(DIALECT.sends, name.text()) {
                flow.send(of, None, name, None, false);
            }
            flow.field_read(name)
        }
        "call" => call(flow, node),
        "await" | "parenthesized_expression" => flow.read_all(node),
        "keyword_argument" | "pair" => flow.read(node.field("value")),
        "boolean_operator" => flow.read_either(node.children()),
        "conditional_expression" => {
            flow.read(node.children().nth(1));
            flow.read_either(node.children().step_by(2))
        }
        "tuple" | "expression_list" => flow.read_tuple(node.children()),
        "list" | "set" | "dictionary" => flow.read_items(node.children()),
        "subscript" => {
            let (container, index) = (flow.read(node.field("value")), node.field("subscript")?);
            flow.read(index);
            flow.unwrap(
                container,
                index.text().parse().map_or(Slot::Item, Slot::Part),
            )
        }
        kind if is_comprehension(kind) => flow.block(|flow| {
            for clause in node.children().filter(|it| it.role() != "body") {
                flow.read(clause);
            }
            flow.read_items(node.field("body"))
        }),
        "lambda" => flow.lambda(|flow| {
            let parameters = node
                .field("parameters")
                .into_iter()
                .flat_map(Node::children);
            for parameter in parameters {
                let default = flow.read(parameter.field("value"));
                flow.declare(parameter.field("name").unwrap_or(parameter), default);
            }
            flow.read(node.field("body"))
        }),
        "assignment" | "named_expression" => {
            let target = node.field("left").or(node.field("name"))?;
            let right = node.field("right").or(node.field("value"))?;
            let named = last_name(target.field("value").unwrap_or(target));
            let named = Some(named).filter(|it| it.kind() == "identifier");
            let value = flow.naming(named, |flow| flow.read(right));
            assign(flow, target, value, false);
            value
        }
        _ => statement(flow, node).and(None),
    }
}

fn is_comprehension(kind: &str) -> bool {
    kind.ends_with("_comprehension") || kind == "generator_expression"
}

fn statement(flow: &mut Flow<'_, '_, '_>, node: Node<'_>) -> Option<()> {
    match node.kind() {
        "function_definition" => flow.function(node.field("name")?, |flow| {
            for parameter in node.field("parameters")?.children() {
                let mut names = [parameter].into_iter().chain(parameter.descendants());
                if let Some(name) = names.find(|it| it.kind() == "identifier") {
                    let values = [
                        flow.parameter(0, name.name()),
                        flow.read(parameter.field("value")),
                    ];
                    let value = flow.either(values);
                    flow.declare(name, value);
                }
            }
            flow.read(node.field("body"))
        }),
        "class_definition" => drop(flow.block(|flow| flow.read(node.field("body")))),
        "for_statement" | "for_in_clause" => {
            let source = flow.read(node.field("right"));
            let item = flow.unwrap(source, Slot::Item);
            assign(flow, node.field("left")?, item, true);
            flow.read(node.field("body"));
            flow.read(node.field("alternative"));
        }
        "as_pattern" => {
            flow.read(node.first_child());
            assign(flow, node.field("alias")?.first_child()?, None, false);
        }
        "return_statement" => {
            let value = flow.read_all(node);
            flow.give_back(value, node);
        }
        "nonlocal_statement" | "global_statement" => {
            node.children().for_each(|name| flow.share(name));
        }
        _ => drop(flow.read_all(node)),
    }
    None
}

fn assign(flow: &mut Flow<'_, '_, '_>, target: Node<'_>, value: Held, is_entry: bool) {
    match target.kind() {
        "identifier" if flow.is_own(target) => flow.assign(target, value),
        "identifier" if flow.target_at(target, &[EdgeKind::Writes]).is_some() => {
            flow.store(value, flow.field_written(target), target);
        }
        "identifier" => flow.declare(target, value),
        "attribute" => flow.store_in_field(value, last_name(target)),
        "pattern_list" | "tuple_pattern" | "list_pattern" => {
            let count = target.children().count();
            for (place, inner) in target.children().enumerate() {
                let part = flow.part(value, place, count, is_entry);
                assign(flow, inner, part, false);
            }
        }
        _ => {
            let place = flow.read(target);
            flow.store_through(value, place, target);
        }
    }
}

/// The library that a trail is from, and its last word, if that is one of `words`.
fn library_word<'a>(trails: &'a Trails, words: &str) -> Option<(&'static str, &'a str)> {
    [ASYNCIO, "queue", "threading"]
        .into_iter()
        .find_map(|package| {
            let mut last = trails
                .within(package)
                .filter_map(|it| it.rsplit('.').next());
            Some((package, last.find(|word| has(words, word))?))
        })
}

fn call(flow: &mut Flow<'_, '_, '_>, node: Node<'_>) -> Held {
    // `Queue[Job]()` names its class before the brackets.
    let generic = Some(callee(node)).filter(|it| it.kind() == "subscript");
    let name = generic
        .and_then(|it| it.field("value"))
        .map_or(callee_name(node), last_name);
    let trails = flow.trails_at(name);
    if let Some(queue) = queue(flow, node, &trails, generic).or_else(|| factory(flow, node)) {
        return Some(queue);
    }
    let of = flow.read(receiver(node));
    if name.first_child().is_some() {
        flow.read(name);
    }
    if let Some((library, form)) = library_word(&trails, THREADS) {
        return thread(flow, node, library, form).and(None);
    }
    if let Some((_, form)) = library_word(&trails, SPAWNS) {
        tasks(flow, node, name, form);
    }
    if trails
        .iter()
        .any(|it| has("asyncio.wait asyncio.tasks.wait", it))
    {
        let awaited = positionals(node).take(1).flat_map(coroutines);
        let arms = Vec::from_iter(awaited.map(|it| (it.line(), it.text())));
        flow.select(ASYNCIO, "wait", name, &arms);
    }
    flow.call_with(name, arguments_of(node), of)
}

fn arguments_of(call: Node<'_>) -> Vec<Node<'_>> {
    match call.field("arguments") {
        Some(list) if list.kind() == "argument_list" => list.children().collect(),
        generator => Vec::from_iter(generator),
    }
}

/// A spawn for each coroutine. What is a task already is listed where it is made.
fn tasks(flow: &mut Flow<'_, '_, '_>, node: Node<'_>, name: Node<'_>, form: &str) {
    let known = flow.scene.call_at(name).map(|call| call.arguments);
    let count = if form == "gather" { usize::MAX } else { 1 };
    for (place, written) in arguments_of(node).into_iter().enumerate().take(count) {
        let value = known.and_then(|all| all.get(place));
        let trails = value.map(|it| flow.scene.trails(it.value));
        let is_task = library_word(&trails.unwrap_or_default(), SPAWNS).is_some();
        if is_task || written.kind() == "keyword_argument" {
            continue;
        }
        for task in coroutines(written).into_iter().map(callee_name) {
            if library_word(&flow.trails_at(task), SPAWNS).is_none() {
                flow.spawn(ASYNCIO, form, name, Task::Named(task));
            }
        }
    }
}

/// What an argument lists, or else the argument itself.
fn coroutines(node: Node<'_>) -> Vec<Node<'_>> {
    let inner = node.first_child().filter(|_| node.kind() == "list_splat");
    let inner = inner.unwrap_or(node);
    match Vec::from_iter(items(inner)) {
        _ if is_comprehension(inner.kind()) => Vec::from_iter(inner.field("body")),
        listed if listed.is_empty() => vec![node],
        listed => listed,
    }
}

fn queue(
    flow: &mut Flow<'_, '_, '_>,
    node: Node<'_>,
    trails: &Trails,
    generic: Option<Node<'_>>,
) -> Held {
    let (framework, kind) = library_word(trails, QUEUES)?;
    let annotation = node.parent().and_then(|it| it.field("type"));
    let message = generic.or(annotation).and_then(|written| {
        let (_, rest) = written.text().split_once('[')?;
        rest.rsplit_once(']').map(|(inside, _)| inside)
    });
    flow.channel(NewChannel {
        framework,
        kind,
        capacity: argument(node, 0, "maxsize").map(Node::text),
        message,
        at: node,
    })
}

/// `field(default_factory=Queue)` and `defaultdict(Queue)`.
fn factory(flow: &mut Flow<'_, '_, '_>, node: Node<'_>) -> Held {
    let is_table = callee_name(node).text() == "defaultdict";
    let class =
        keyword(node, "default_factory").or(positionals(node).next().filter(|_| is_table))?;
    let trails = flow.trails_at(last_name(class));
    library_word(&trails, QUEUES).filter(|_| has("identifier attribute", class.kind()))?;
    let made = queue(flow, class, &trails, None);
    if is_table {
        flow.wrap(made, Slot::Item)
    } else {
        made
    }
}

/// A function, and the arguments that a thread calls it with.
fn thread(flow: &mut Flow<'_, '_, '_>, node: Node<'_>, library: &str, form: &str) -> Option<()> {
    let mut written = positionals(node).skip(usize::from(form == "run_in_executor"));
    let (function, given): (_, Vec<_>) = match form {
        "Thread" => (
            keyword(node, "target")?,
            keyword(node, "args").into_iter().flat_map(items).collect(),
        ),
        _ => (written.next()?, written.collect()),
    };
    flow.read(function);
    let values = Vec::from_iter(given.into_iter().map(|it| (it, flow.read(it))));
    let choices = match function.kind() {
        "conditional_expression" => function.children().step_by(2).collect(),
        _ => vec![function],
    };
    for function in choices {
        let name = last_name(function);
        let task = match function.kind() {
            "lambda" => Task::Inline(function),
            _ => Task::Named(name),
        };
        flow.spawn(library, form, callee_name(node), task);

        let target = flow.target_at(name, &[EdgeKind::References]);
        let parameters = parameters_of(flow, function);
        for (place, &(node, value)) in values.iter().enumerate() {
            let taker = target.zip(parameters.get(place));
            match taker.map(|(symbol, called)| flow.parameter_of(symbol, place, *called)) {
                None => flow.lose(value, name),
                parameter => flow.store(value, parameter, node),
            }
        }
    }
    None
}

fn parameters_of(flow: &mut Flow<'_, '_, '_>, function: Node<'_>) -> Vec<Name> {
    let (file, expr) = (flow.scene.file(), flow.scene.expr_of(function));
    let named = expr.map(|expr| flow.scene.declarations(file, expr));
    let first = named.unwrap_or_default().first().copied();
    let signature = first.and_then(|(file, decl)| file.facts()[decl].signature.as_deref());
    let parameters = signature.iter().flat_map(|it| &it.parameters);
    parameters.map(|parameter| parameter.name).collect()
}
