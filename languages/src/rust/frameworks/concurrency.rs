//! The tasks, threads and channels of tokio and of the standard library.

use rkg_graph::{EdgeKind, Slot, SymbolKind};
use rkg_resolve::Trails;

use super::macro_flow;
use super::syntax::as_call;
use crate::frameworks::channels::{Dialect, Flow, Held, NewChannel, Task, has, trace};
use crate::frameworks::{Rule, Sign, WrittenCall};
use crate::rust::types::last_name;
use crate::syntax::Node;

const WORDS: &[&str] = &[
    "spawn",
    "spawn_blocking",
    "spawn_local",
    "spawn_scoped",
    "select",
    "channel",
    "sync_channel",
    "unbounded_channel",
    "Sender",
    "SyncSender",
    "UnboundedSender",
    "Receiver",
    "UnboundedReceiver",
];

pub(super) const RULE: Rule = Rule {
    name: "tokio",
    signs: &[
        Sign::Use {
            package: "tokio",
            words: WORDS,
        },
        Sign::Use {
            package: "std",
            words: WORDS,
        },
        Sign::Where(|deriver| DIALECT.is_used(deriver)),
    ],
    derive: |scene| trace(scene, &DIALECT),
};

static DIALECT: Dialect = Dialect {
    read,
    lambdas: "closure_expression async_block",
    read_lambda,
    ends: "Sender SyncSender UnboundedSender Receiver UnboundedReceiver",
    sends: "send try_send blocking_send send_timeout send_replace send_modify send_if_modified",
    receives: "recv try_recv blocking_recv recv_timeout recv_many poll_recv changed wait_for \
        borrow_and_update borrow:watch next:mpsc next:broadcast next:watch poll:oneshot \
        try_iter:mpsc",
    same: "clone cloned to_owned subscribe resubscribe downgrade upgrade reserve reserve_owned \
        try_reserve unwrap expect ok ok_or ok_or_else map_err context as_ref as_mut as_deref take \
        lock read write borrow borrow_mut get get_mut into into_inner iter iter_mut into_iter \
        values values_mut drain entry or_default or_insert or_insert_with collect \
        enumerate filter rev fuse boxed",
    takes: "get get_mut remove swap_remove pop pop_front pop_back first last next or_insert \
        or_insert_with",
    keeps: "push push_back push_front insert or_insert or_insert_with",
    lends: "map and_then map_or map_or_else is_some_and",
    visits: "map for_each filter_map retain",
    wrappers: "Some Ok new pin from clone take timeout",
    inert: "drop len is_empty is_some is_none is_closed closed close capacity receiver_count \
        has_changed same_channel",
    ..Dialect::BARE
};

fn read(flow: &mut Flow<'_, '_, '_>, node: Node<'_>) -> Held {
    match node.kind() {
        "identifier" => flow.name(node),
        "scoped_identifier" => flow.field_read(last_name(node)),
        "field_expression" => field(flow, node),
        "call_expression" => call(flow, node),
        "macro_invocation" => macro_flow::invocation(flow, node),
        "closure_expression" | "async_block" => read_lambda(flow, node, None),
        "await_expression" => awaited(flow, node.first_child()?, node.child("await")?),
        "block" => flow.block(|flow| flow.read_all(node)),
        "expression_statement" => flow.read_all(node).filter(|_| node.child(";").is_none()),
        "parenthesized_expression"
        | "reference_expression"
        | "try_expression"
        | "unary_expression"
        | "unsafe_block"
        | "else_clause" => flow.read_all(node),
        "type_cast_expression" => flow.read(node.field("value")),
        "tuple_expression" => flow.read_tuple(node.children()),
        "array_expression" => flow.read_items(node.children()),
        "index_expression" => {
            let container = flow.read(node.first_child());
            flow.read(node.children().nth(1));
            flow.unwrap(container, Slot::Item)
        }
        "if_expression" => {
            let chosen = flow.block(|flow| {
                flow.read(node.field("condition"));
                flow.read(node.field("consequence"))
            });
            let other = flow.read(node.field("alternative"));
            flow.either([chosen, other])
        }
        "match_expression" => {
            let value = flow.read(node.field("value"));
            let arms = node.field("body")?.children_of("match_arm");
            let values: Vec<_> = arms.map(|it| arm(flow, it, value)).collect();
            flow.either(values)
        }
        _ => statement(flow, node).and(None),
    }
}

fn statement(flow: &mut Flow<'_, '_, '_>, node: Node<'_>) -> Option<()> {
    match node.kind() {
        "function_item" => flow.function(node.field("name")?, |flow| {
            let parameters = node.field("parameters")?.children_of("parameter");
            let patterns = parameters.filter_map(|it| it.field("pattern"));
            for (place, pattern) in patterns.filter(|it| it.kind() != "self").enumerate() {
                bind(flow, pattern, flow.parameter(place, pattern.name()), false);
            }
            flow.read(node.field("body"))
        }),
        "let_declaration" | "let_condition" | "static_item" | "const_item" => {
            let pattern = node.field("pattern").or(node.field("name"))?;
            let mut names = [pattern].into_iter().chain(pattern.descendants());
            let name = names.find(|it| it.kind() == "identifier" && it.role() != "type");
            let value = flow.naming(name, |flow| flow.read(node.field("value")));
            flow.read(node.field("alternative"));
            match node.kind().ends_with("_item") {
                true => flow.store(value, flow.field_written(pattern), pattern),
                false => bind(flow, pattern, value, false),
            }
        }
        "assignment_expression" => {
            let (left, right) = (node.field("left")?, node.field("right")?);
            let value = flow.read(right);
            assign(flow, left, value);
        }
        "struct_expression" => {
            for entry in node.field("body")?.children() {
                let name = entry.field("field").or(entry.first_child())?;
                let value = flow.read(entry.field("value").unwrap_or(name));
                match flow.field_written(name) {
                    None => flow.lose(value, last_name(node.field("name")?)),
                    field => flow.store(value, field, name),
                }
            }
        }
        "return_expression" => {
            let value = flow.read_all(node);
            flow.give_back(value, node);
        }
        "for_expression" => flow.block(|flow| {
            let source = flow.read(node.field("value"));
            let item = flow.each(source, node.child("for")?);
            bind(flow, node.field("pattern")?, item, true);
            flow.read(node.field("body")).map(drop)
        })?,
        "while_expression" => drop(flow.block(|flow| flow.read_all(node))),
        "macro_definition" | "use_declaration" | "attribute_item" => {}
        _ => drop(flow.read_all(node)),
    }
    None
}

fn arm(flow: &mut Flow<'_, '_, '_>, arm: Node<'_>, value: Held) -> Held {
    let pattern = arm.field("pattern")?;
    flow.block(|flow| {
        bind(flow, pattern.first_child().unwrap_or(pattern), value, false);
        flow.read(pattern.field("condition"));
        flow.read(arm.field("value"))
    })
}

/// To wait for the receiver of a oneshot channel is to receive. To wait for a call is not.
pub(super) fn awaited(flow: &mut Flow<'_, '_, '_>, future: Node<'_>, at: Node<'_>) -> Held {
    let value = flow.read(future);
    let name = as_call(future).map(|call| call.name);
    match name {
        Some(name) if !has("timeout unwrap expect", name.text()) => value,
        _ => {
            let message = flow.receive(value, at, Some("oneshot"), false);
            flow.either([message, value.filter(|_| name.is_some())])
        }
    }
}

fn field(flow: &mut Flow<'_, '_, '_>, node: Node<'_>) -> Held {
    let (of, name) = (node.field("value")?, node.field("field")?);
    let whole = flow.read(of);
    let Ok(place) = name.text().parse() else {
        return flow.field_read(name);
    };
    if of.kind() != "self" {
        return flow.unwrap(whole, Slot::Part(place));
    }
    // The parts of a tuple struct are the arguments that it was built with.
    let record = flow.scene.symbol(flow.owner(node)).parent?;
    let is_struct = flow.scene.symbol(record).kind == SymbolKind::Struct;
    is_struct.then(|| flow.parameter_of(flow.scene.id_of(record), place as usize, name.name()))
}

fn assign(flow: &mut Flow<'_, '_, '_>, target: Node<'_>, value: Held) {
    match target.kind() {
        "identifier" => flow.assign(target, value),
        "field_expression" if let Some(field) = flow.field_written(last_name(target)) => {
            flow.read(target.field("value"));
            flow.store(value, Some(field), target);
        }
        _ => {
            let place = flow.read(target);
            flow.store_through(value, place, target);
        }
    }
}

/// An `Option`, and any other of a library's enums, is what it holds.
pub(super) fn bind(flow: &mut Flow<'_, '_, '_>, pattern: Node<'_>, value: Held, is_entry: bool) {
    let parts = pattern
        .tokens()
        .filter(|it| it.role() != "type" && !it.is_comment());
    let parts: Vec<_> = parts.filter(|it| !has("( ) { } ,", it.kind())).collect();
    match pattern.kind() {
        "identifier" if !pattern.text().starts_with(char::is_uppercase) => {
            flow.declare(pattern, value);
        }
        "tuple_pattern" => {
            for (place, inner) in parts.iter().enumerate() {
                let part = flow.part(value, place, parts.len(), is_entry);
                bind(flow, *inner, part, false);
            }
        }
        "tuple_struct_pattern" if let Some(name) = pattern.field("type").map(last_name) => {
            let kinds = [EdgeKind::Reads, EdgeKind::UsesType, EdgeKind::References];
            let record = flow.target_at(name, &kinds);
            for (place, inner) in parts.into_iter().enumerate() {
                let own = record.map(|it| flow.parameter_of(it, place, name.name()));
                let part = own.or(value.filter(|_| name.text() != "Err"));
                bind(flow, inner, part, false);
            }
        }
        "field_pattern" if let Some(name) = pattern.field("name") => {
            let field = flow.field_read(name);
            match pattern.field("pattern") {
                Some(inner) => bind(flow, inner, field, false),
                None => flow.declare(name, field),
            }
        }
        "scoped_identifier" => {}
        _ => parts
            .into_iter()
            .for_each(|inner| bind(flow, inner, value, is_entry)),
    }
}

fn read_lambda(flow: &mut Flow<'_, '_, '_>, node: Node<'_>, given: Held) -> Held {
    flow.lambda(|flow| {
        let parameters = node
            .field("parameters")
            .into_iter()
            .flat_map(Node::children);
        for (place, parameter) in parameters.enumerate() {
            let pattern = parameter.field("pattern").unwrap_or(parameter);
            bind(flow, pattern, given.filter(|_| place == 0), true);
        }
        flow.read(node.field("body").or(node.child("block")))
    })
}

fn call(flow: &mut Flow<'_, '_, '_>, node: Node<'_>) -> Held {
    let call = as_call(node)?;
    if call.name.first_child().is_some() {
        flow.read(call.name);
    }
    let receiver = flow.read(call.receiver);
    let trails = flow.trails_at(call.name);
    if let Some(channel) = channel(flow, &call, &trails) {
        return flow.tuple(vec![Some(channel); 2]);
    }
    spawn(flow, &call, &trails);
    flow.call(&call, receiver)
}

fn channel(flow: &mut Flow<'_, '_, '_>, call: &WrittenCall<'_>, trails: &Trails) -> Held {
    let (framework, kind, function) = ["tokio", "std"].into_iter().find_map(|framework| {
        trails.within(framework).find_map(|rest| {
            let (kind, function) = rest.strip_prefix(".sync.")?.split_once('.')?;
            let is_it = has("channel sync_channel unbounded_channel", function);
            is_it.then_some((framework, kind, function))
        })
    })?;
    let argument = call.arguments.at(0);
    flow.naming(None, |flow| flow.read(argument));
    let capacity = match (kind, function) {
        ("oneshot" | "watch", _) => None,
        _ => Some(argument.map_or("unbounded", Node::text)),
    };
    let declared = call.node.parent().and_then(|it| it.field("type"));
    let arguments = call
        .type_arguments
        .or_else(|| declared?.first_child()?.field("type_arguments"));
    flow.channel(NewChannel {
        framework,
        kind,
        capacity,
        message: arguments.and_then(Node::first_child).map(Node::text),
        at: call.node,
    })
}

fn spawn(flow: &mut Flow<'_, '_, '_>, call: &WrittenCall<'_>, trails: &Trails) -> Option<()> {
    let libraries = [("tokio", "tokio"), ("std", "std.thread")];
    let (framework, form) = libraries.into_iter().find_map(|(framework, package)| {
        let mut words = trails
            .within(package)
            .filter_map(|it| it.rsplit('.').next());
        let form = words.find(|it| has("spawn spawn_blocking spawn_local spawn_scoped", it))?;
        Some((framework, form))
    })?;
    let mut task = call.arguments.positional().last()?;
    // A library's adapter, as in `serve().instrument(span)`, runs what it is called on.
    while let Some(adapter) = as_call(task)
        && flow.target_at(adapter.name, &[EdgeKind::Calls]).is_none()
        && let Some(inner) = adapter.receiver
        && has("call_expression async_block", inner.kind())
    {
        task = inner;
    }
    let task = match as_call(task) {
        _ if has(DIALECT.lambdas, task.kind()) || task.kind() == "block" => Task::Inline(task),
        Some(inner) => Task::Named(inner.name),
        None => Task::Named(last_name(task)),
    };
    flow.spawn(framework, form, call.name, task);
    None
}
