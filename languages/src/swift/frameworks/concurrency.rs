//! Tasks, task groups, and streams with their continuations.

use rkg_graph::{EdgeKind, Name, Slot};

use crate::frameworks::channels::{Dialect, Flow, Held, NewChannel, Task, call_of, has, trace};
use crate::frameworks::{Rule, Sign, WrittenArgument, WrittenCall};
use crate::swift::calls::arguments_in;
use crate::swift::pieces::{Piece, pieces_of};
use crate::syntax::Node;

const SWIFT: &str = "swift";
const STREAMS: &str = "AsyncStream AsyncThrowingStream";

pub(super) const RULE: Rule = Rule {
    name: SWIFT,
    signs: &[
        Sign::Text("Task"),
        Sign::Text("async let"),
        Sign::Text("AsyncStream"),
        Sign::Text("AsyncThrowingStream"),
        Sign::Text("for await"),
        Sign::Text("for try await"),
        Sign::Text(".yield("),
        Sign::Text(".finish("),
        Sign::Text("makeAsyncIterator"),
    ],
    derive: |scene| trace(scene, &DIALECT),
};

static DIALECT: Dialect = Dialect {
    read,
    lambdas: "lambda_literal",
    read_lambda,
    ends: "Continuation",
    sends: "yield",
    receives: "next first contains reduce",
    closes: "finish",
    same: "makeAsyncIterator map compactMap filter prefix dropFirst enumerated",
    takes: "removeValue removeFirst removeLast popLast remove",
    keeps: "append insert",
    visits: "forEach",
    inert: "print",
    ..Dialect::BARE
};

fn read(flow: &mut Flow<'_, '_, '_>, node: Node<'_>) -> Held {
    match node.kind() {
        "simple_identifier" => flow.name(node),
        "lambda_literal" => read_lambda(flow, node, None).and(None),
        "statements" => flow.block(|flow| flow.read_all(node)),
        "tuple_expression" => match Vec::from_iter(node.fields("value"))[..] {
            [only] => flow.read(only),
            _ => flow.read_tuple(node.fields("value")),
        },
        "array_literal" | "dictionary_literal" => flow.read_items(node.children()),
        _ => match &pieces_of(&[node])[..] {
            [Piece::Primary(same)] if *same == node => statement(flow, node).and(None),
            pieces => operation(flow, pieces),
        },
    }
}

fn statement(flow: &mut Flow<'_, '_, '_>, node: Node<'_>) -> Option<()> {
    match node.kind() {
        "function_declaration" | "init_declaration" => flow.function(node.field("name")?, |flow| {
            let parameters = node.children_of("parameter");
            let names = parameters.filter_map(|it| it.children_of("simple_identifier").last());
            for (place, name) in names.enumerate() {
                flow.declare(name, flow.parameter(place, Name::default()));
            }
            body(flow, node.field("body")?)
        }),
        "class_declaration" => drop(flow.block(|flow| flow.read_all(node))),
        "property_declaration" => property(flow, node),
        "guard_statement" => conditions(flow, node),
        "if_statement" | "while_statement" => flow.block(|flow| conditions(flow, node)),
        "for_statement" => flow.block(|flow| {
            let source = flow.read(node.field("collection"));
            let item = flow.each(source, node.child("for")?);
            bind(flow, node.field("item")?, item, true);
            flow.read(node.child("statements")).map(drop)
        })?,
        "switch_entry" => drop(flow.block(|flow| flow.read_all(node))),
        "switch_pattern" => payloads(flow, node.first_child()?),
        "control_transfer_statement" => {
            let value = flow.read_all(node);
            flow.give_back(value, node);
        }
        _ => drop(flow.read_all(node)),
    }
    None
}

/// A body of one expression returns it.
fn body(flow: &mut Flow<'_, '_, '_>, holder: Node<'_>) -> Held {
    let Some(statements) = holder.child("statements") else {
        let getter = holder.child("computed_getter")?;
        return body(flow, getter);
    };
    let value = flow.read(statements);
    value.filter(|_| statements.children().nth(1).is_none())
}

fn property(flow: &mut Flow<'_, '_, '_>, node: Node<'_>) {
    let is_spawn = node.child("async").is_some() || node.text().starts_with("async ");
    let mut pattern = None;
    for part in node.children() {
        let name = pattern.and_then(|it: Node<'_>| it.descendants().find(is_name));
        match (part.role(), pattern) {
            ("name", _) => {
                pattern = Some(part);
                let mut rest = part.following().take_while(|it| it.role() != "name");
                if !rest.any(|it| it.role() == "value") {
                    bind(flow, part, None, false);
                }
            }
            ("value", Some(pattern)) => {
                let value = flow.naming(name, |flow| flow.read(part));
                bind(flow, pattern, value, false);
                if is_spawn {
                    flow.spawn(SWIFT, "async let", node, task_of(part));
                }
            }
            ("computed_value", _) if let Some(name) = name => {
                flow.function(name, |flow| body(flow, part));
            }
            _ => drop(flow.read(part)),
        }
    }
}

fn is_name(node: &Node<'_>) -> bool {
    node.kind() == "simple_identifier"
}

fn task_of(value: Node<'_>) -> Task<'_> {
    match pieces_of(&[value])[..] {
        [
            ..,
            Piece::Primary(name) | Piece::Member(name),
            Piece::Arguments(_),
        ] if is_name(&name) => Task::Named(name),
        _ => Task::Inline(value),
    }
}

/// `let name = value` and `let name` among the conditions declare it.
fn conditions(flow: &mut Flow<'_, '_, '_>, node: Node<'_>) {
    if node.child("case").is_some() {
        payloads(flow, node);
    }
    let mut parts = node.children().peekable();
    while let Some(part) = parts.next() {
        if part.role() != "bound_identifier" {
            flow.read(part);
            continue;
        }
        parts.next_if(|it| it.kind() == "type_annotation");
        let mut rest = part.following().filter(|it| it.kind() != "type_annotation");
        let value = match rest.next().is_some_and(|it| it.kind() == "=") {
            true => flow.read(parts.next()),
            false => flow.name(part),
        };
        flow.declare(part, value);
    }
}

/// What `.running(let stream)` declares is what that case was given. Its tokens are `holder`'s.
fn payloads(flow: &mut Flow<'_, '_, '_>, holder: Node<'_>) {
    let (mut case, mut place) = (None, 0);
    for token in holder.tokens() {
        match token.kind() {
            "." => {
                let name = token.following().next();
                case = name
                    .and_then(|it| flow.target_at(it, &[EdgeKind::Reads, EdgeKind::References]));
                place = 0;
            }
            "pattern" => {
                if let Some(name) = token.descendants().find(is_name) {
                    let given = case.map(|it| flow.parameter_of(it, place, Name::default()));
                    flow.declare(name, given);
                }
                place += 1;
            }
            _ => {}
        }
    }
}

fn bind(flow: &mut Flow<'_, '_, '_>, pattern: Node<'_>, value: Held, is_entry: bool) {
    if let Some(name) = pattern.children().find(is_name) {
        return flow.declare(name, value);
    }
    let count = pattern.children_of("pattern").count();
    for (place, inner) in pattern.children_of("pattern").enumerate() {
        let part = flow.part(value, place, count, is_entry);
        bind(flow, inner, part, false);
    }
}

fn read_lambda(flow: &mut Flow<'_, '_, '_>, node: Node<'_>, given: Held) -> Held {
    flow.lambda(|flow| {
        for capture in node.field("captures").into_iter().flat_map(Node::children) {
            if let (Some(name), Some(value)) = (capture.field("name"), capture.field("value")) {
                let value = flow.read(value);
                flow.declare(name, value);
            }
        }
        flow.imply("$0", given);
        let list = node
            .field("type")
            .and_then(|it| it.child("lambda_function_type_parameters"));
        let parameters = list.into_iter().flat_map(Node::children);
        let names =
            Vec::from_iter(parameters.filter_map(|it| it.children().filter(is_name).last()));
        for (place, name) in names.iter().enumerate() {
            flow.declare(*name, given.filter(|_| place + 1 == names.len()));
        }
        body(flow, node)
    })
}

fn operation(flow: &mut Flow<'_, '_, '_>, pieces: &[Piece<'_>]) -> Held {
    let is_equals = |it: &Piece<'_>| matches!(it, Piece::Infix(op) if op.text() == "=");
    if let Some(at) = pieces.iter().position(is_equals) {
        let name = assigned_name(&pieces[..at]);
        let value = flow.naming(name, |flow| alternatives(flow, &pieces[at + 1..]));
        assign(flow, &pieces[..at], value);
        return None;
    }
    alternatives(flow, pieces)
}

/// Of a tuple, that of its first part.
fn assigned_name<'t>(target: &[Piece<'t>]) -> Option<Node<'t>> {
    match target.last()? {
        Piece::Primary(tuple) if tuple.kind() == "tuple_expression" => {
            assigned_name(&pieces_of(&[tuple.field("value")?]))
        }
        Piece::Primary(name) | Piece::Member(name) => Some(*name).filter(is_name),
        _ => None,
    }
}

/// Only `??` and `?:` give one of their operands.
fn alternatives(flow: &mut Flow<'_, '_, '_>, pieces: &[Piece<'_>]) -> Held {
    let mut values = Vec::new();
    for run in pieces.split_inclusive(|it| matches!(it, Piece::Infix(_) | Piece::Branch(_))) {
        let value = operand(flow, run);
        values.push(match run.last() {
            Some(Piece::Branch(nodes)) => flow.read_either(nodes.iter().copied()),
            _ => value,
        });
    }
    let is_other = |it: &Piece<'_>| matches!(it, Piece::Infix(op) if op.text() != "??");
    flow.either(values).filter(|_| !pieces.iter().any(is_other))
}

fn assign(flow: &mut Flow<'_, '_, '_>, target: &[Piece<'_>], value: Held) {
    match target {
        [Piece::Primary(name)] if is_name(name) => flow.assign(*name, value),
        [Piece::Primary(tuple)] if tuple.kind() == "tuple_expression" => {
            for (place, inner) in (0..).zip(tuple.fields("value")) {
                let part = flow.unwrap(value, Slot::Part(place));
                assign(flow, &pieces_of(&[inner]), part);
            }
        }
        [before @ .., Piece::Member(name)] => {
            operand(flow, before);
            flow.store_in_field(value, *name);
        }
        [before @ .., Piece::Arguments(index)] => {
            let container = operand(flow, before);
            let written = match before.last() {
                Some(Piece::Primary(name) | Piece::Member(name)) => flow.field_written(*name),
                _ => None,
            };
            flow.store_item(value, container.or(written), *index);
        }
        _ => drop(operand(flow, target)),
    }
}

fn operand(flow: &mut Flow<'_, '_, '_>, mut pieces: &[Piece<'_>]) -> Held {
    // The last name, what stands before it, and the last type argument.
    let (mut value, mut named, mut message) = (None, None, None);
    while let [piece, rest @ ..] = pieces {
        let mut taken = 1;
        match piece {
            Piece::Primary(node) if node.kind() == "user_type" => {
                named = node
                    .children_of("type_identifier")
                    .last()
                    .map(|it| (it, None));
                message = node
                    .child("type_arguments")
                    .and_then(Node::first_child)
                    .map(Node::text);
            }
            Piece::Primary(node) => (value, named) = (flow.read(*node), Some((*node, None))),
            Piece::Member(name) => {
                named = Some((*name, value));
                value = match name.text().parse() {
                    Ok(place) => flow.unwrap(value, Slot::Part(place)),
                    Err(_) => flow
                        .field_read(*name)
                        .or(value.filter(|_| has("stream continuation values", name.text()))),
                };
            }
            Piece::TypeArgument(inner) => message = text_of(inner),
            Piece::Arguments(list) if list.text().starts_with('[') => {
                flow.read_all(*list);
                value = flow.unwrap(value, Slot::Item);
            }
            Piece::Arguments(_) | Piece::Trailing { .. } => {
                taken += rest
                    .iter()
                    .take_while(|it| matches!(it, Piece::Trailing { .. }))
                    .count();
                let (name, of) = named.take().unzip();
                let written = written_call(name, &pieces[..taken]);
                value = written.and_then(|it| call(flow, &it, of.flatten(), message.take()));
            }
            _ => {}
        }
        pieces = &pieces[taken..];
    }
    value
}

fn text_of<'t>(pieces: &[Piece<'t>]) -> Option<&'t str> {
    let mut nodes = pieces.iter().filter_map(|piece| match piece {
        Piece::Primary(node) | Piece::Member(node) => Some(*node),
        _ => None,
    });
    let first = nodes.next()?;
    Some(first.text_through(nodes.next_back().unwrap_or(first)))
}

/// Its trailing closures are among its arguments.
fn written_call<'t>(name: Option<Node<'t>>, pieces: &[Piece<'t>]) -> Option<WrittenCall<'t>> {
    let mut arguments = Vec::new();
    for piece in pieces {
        match piece {
            Piece::Arguments(list) => {
                arguments.extend(arguments_in(*list).iter().filter_map(|it| {
                    let (label, value) = (it.label.map(Node::text), *it.value.first()?);
                    Some(WrittenArgument { label, value })
                }))
            }
            Piece::Trailing { closure, .. } => arguments.push(WrittenArgument {
                label: None,
                value: *closure,
            }),
            _ => {}
        }
    }
    let name = name.or(arguments.first().map(|it| it.value))?;
    Some(call_of(name, arguments.into_iter().collect()))
}

fn call(
    flow: &mut Flow<'_, '_, '_>,
    call: &WrittenCall<'_>,
    of: Held,
    message: Option<&str>,
) -> Held {
    let mut values = call.arguments.0.iter().map(|it| it.value);
    let closure = values.rfind(|it| it.kind() == "lambda_literal");
    let trails = flow.trails_at(call.name);
    let stream = trails.iter().find_map(|trail| {
        let kind = trail
            .trim_end_matches(".makeStream")
            .trim_end_matches(".init");
        has(STREAMS, kind).then_some(kind)
    });
    if let Some(kind) = stream {
        let written = call
            .arguments
            .of(0, "of")
            .and_then(|it| it.text().strip_suffix(".self"));
        let channel = flow.channel(NewChannel {
            framework: SWIFT,
            kind,
            capacity: call.arguments.labelled("bufferingPolicy").map(Node::text),
            message: message.or(written),
            at: call.name,
        });
        if let Some(closure) = closure {
            flow.naming(None, |flow| read_lambda(flow, closure, channel));
            return channel;
        }
        // The parts of the pair are taken by their places or by their names.
        let pair = flow.tuple(vec![channel; 2]);
        return flow.either([pair, channel]);
    }
    let form = trails
        .iter()
        .find_map(|trail| match trail.rsplit_once('.') {
            _ if has("Task Task.detached", trail) => Some(trail),
            Some((group, method))
                if group.ends_with("TaskGroup") && method.starts_with("addTask") =>
            {
                Some(method)
            }
            _ => None,
        });
    let operation = call.arguments.labelled("operation").map(Task::Named);
    if let (Some(form), Some(task)) = (form, closure.map(Task::Inline).or(operation)) {
        flow.spawn(SWIFT, form, call.name, task);
    }
    flow.call(call, of)
}
