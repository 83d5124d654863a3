//! The coroutines, channels and shared flows of kotlinx.coroutines.

use rkg_graph::{EdgeKind, Name, Part, Slot, SymbolId, Terminal};

use super::syntax::as_call;
use crate::frameworks::channels::{Dialect, Flow, Held, NewChannel, Task, has, trace};
use crate::frameworks::{Rule, Sign, WrittenCall};
use crate::kotlin::expressions::last_name;
use crate::syntax::Node;

const COROUTINES: &str = "kotlinx.coroutines";
/// The kinds of channel that have a `value`.
const STATES: &str = "MutableStateFlow stateIn";
const CHANNELS: &str = "Channel MutableSharedFlow MutableStateFlow";
/// Each makes a channel, and gives it to its lambda as `this`.
const BUILDERS: &str = "produce actor channelFlow callbackFlow";
/// Each collects a flow, and sends what it gets to a channel that it makes.
const SHARERS: &str = "stateIn shareIn";
const THIS: &str = "this";

pub(super) const RULE: Rule = Rule {
    name: COROUTINES,
    signs: &[
        Sign::Text(COROUTINES),
        Sign::Text("suspend "),
        Sign::Where(|deriver| DIALECT.is_used(deriver)),
    ],
    derive: |scene| trace(scene, &DIALECT),
};

static DIALECT: Dialect = Dialect {
    read,
    lambdas: "lambda_literal",
    read_lambda,
    ends: "Channel SendChannel ReceiveChannel SharedFlow MutableSharedFlow StateFlow \
        MutableStateFlow",
    sends: "send trySend trySendBlocking onSend emit tryEmit update updateAndGet getAndUpdate \
        compareAndSet",
    receives: "receive tryReceive receiveCatching onReceive onReceiveCatching consumeEach collect \
        collectLatest collectIndexed collectAsState collectAsStateWithLifecycle launchIn \
        first firstOrNull toList",
    closes: "close",
    same: "asSharedFlow asStateFlow receiveAsFlow consumeAsFlow onEach onStart onCompletion catch \
        map mapLatest mapNotNull filter filterNotNull filterIsInstance flatMapLatest debounce \
        distinctUntilChanged buffer conflate flowOn take drop withIndex also apply toList",
    takes: "get getValue getOrPut remove removeFirst first last random",
    keeps: "add put set getOrPut",
    lends: "let also use",
    visits: "forEach map",
    wrappers: "lazy remember requireNotNull checkNotNull",
    collectors: "listOf mutableListOf arrayOf setOf List MutableList Array",
    mergers: "combine combineTransform merge zip",
    inert: "cancel cancelChildren invokeOnClose awaitClose resetReplayCache println",
    ..Dialect::BARE
};

fn read(flow: &mut Flow<'_, '_, '_>, node: Node<'_>) -> Held {
    match node.kind() {
        "simple_identifier" | "interpolated_identifier" => {
            let own = flow.variable(THIS).filter(|_| node.text() == "channel");
            flow.name(node).or(own)
        }
        "this_expression" => flow.variable(THIS),
        "navigation_expression" => {
            let (of, name) = (flow.read(node.first_child()), last_name(node)?);
            match name.text() {
                _ if let Some(field) = flow.field_read(name) => Some(field),
                "value" => flow.receive(of, name, Some(STATES), false),
                "values" | "channel" => of,
                _ => None,
            }
        }
        "call_expression" if let Some(written) = as_call(node) => call(flow, &written),
        "lambda_literal" => read_lambda(flow, node, None).and(None),
        "statements" => flow.block(|flow| flow.read_all(node)),
        "parenthesized_expression"
        | "control_structure_body"
        | "property_delegate"
        | "postfix_expression"
        | "when_entry" => flow.read_all(node),
        "as_expression" => flow.read(node.first_child()),
        "elvis_expression" => flow.read_either(node.children()),
        "if_expression" | "when_expression" => {
            let (branches, tests): (Vec<_>, Vec<_>) = node
                .children()
                .partition(|it| has("control_structure_body when_entry", it.kind()));
            flow.read_either(tests);
            flow.read_either(branches)
        }
        "indexing_expression" => {
            let container = flow.read(node.first_child());
            flow.read(node.child("indexing_suffix"));
            flow.unwrap(container, Slot::Item)
        }
        _ => statement(flow, node).and(None),
    }
}

fn statement(flow: &mut Flow<'_, '_, '_>, node: Node<'_>) -> Option<()> {
    match node.kind() {
        "function_declaration" => function(flow, node, node.child("simple_identifier")?),
        "secondary_constructor" => function(flow, node, node.child("constructor")?),
        "class_declaration" | "object_declaration" => flow.block(|flow| {
            constructor(flow, node);
            flow.read_either(
                node.children()
                    .filter(|it| it.kind() != "primary_constructor"),
            );
        }),
        "property_declaration" => property(flow, node)?,
        "assignment" => {
            let target = node.first_child()?;
            let name = target.children().last().and_then(last_name);
            let value = flow.naming(name, |flow| flow.read(node.children().nth(1)));
            if target.children().count() == 1 {
                flow.assign(name?, value);
                return None;
            }
            let of = flow.read(target.first_child());
            match name.map(|name| (name, flow.field_written(name))) {
                None => flow.store_item(value, of, target),
                Some((name, None)) if name.text() == "value" => {
                    flow.send(of, value, name, Some(STATES), false)
                }
                Some((name, None)) => flow.lose(value, name),
                Some((name, field)) => flow.store(value, field, name),
            }
        }
        "for_statement" => flow.block(|flow| {
            let mut parts = node.children().filter(|it| it.kind() != "annotation");
            let (pattern, source) = (parts.next()?, flow.read(parts.next()));
            let item = flow.each(source, node.child("for")?);
            bind(flow, pattern, item);
            flow.read(parts.next()).map(drop)
        })?,
        "jump_expression" => {
            let value = flow.read_all(node);
            flow.give_back(value, node);
        }
        "import_list" | "package_header" | "user_type" | "getter" => {}
        _ => drop(flow.read_all(node)),
    }
    None
}

fn function(flow: &mut Flow<'_, '_, '_>, node: Node<'_>, name: Node<'_>) {
    flow.function(name, |flow| {
        let symbol = flow.scene.id_of(flow.owner(name));
        flow.imply(THIS, node.field("receiver").and(Some(receiver_of(symbol))));
        let parameters = node
            .child("function_value_parameters")?
            .children_of("parameter");
        for (place, name) in parameters.filter_map(Node::first_child).enumerate() {
            flow.declare(name, flow.parameter(place, name.name()));
        }
        body(flow, node)
    });
}

/// Gives the value of a body that is an expression.
fn body(flow: &mut Flow<'_, '_, '_>, holder: Node<'_>) -> Held {
    let body = holder.child("function_body").unwrap_or(holder);
    let value = flow.read(body.children().last());
    value.filter(|_| body.child("=").is_some())
}

/// What an extension is called on.
fn receiver_of(symbol: SymbolId) -> Terminal {
    let part = Part::Parameter(Name::from(THIS));
    Terminal { symbol, part }
}

/// The parameters of the primary constructor are in scope for the whole class.
fn constructor(flow: &mut Flow<'_, '_, '_>, class: Node<'_>) -> Option<()> {
    let node = class.child("primary_constructor")?;
    let line = node.child("constructor").unwrap_or(node).line();
    let symbol = flow.constructor_of(class.child("type_identifier")?, line)?;
    for (place, parameter) in node.children_of("class_parameter").enumerate() {
        let name = parameter.child("simple_identifier")?;
        let default = parameter.child("=").and(parameter.children().last());
        let default = flow.naming(Some(name), |flow| flow.read(default));
        let value = flow.either([Some(flow.parameter_of(symbol, place, name.name())), default]);
        flow.declare(name, value);
    }
    None
}

fn property(flow: &mut Flow<'_, '_, '_>, node: Node<'_>) -> Option<()> {
    let mut parts = node
        .children()
        .skip_while(|it| !it.kind().ends_with("variable_declaration"));
    let pattern = parts.next()?;
    let name = pattern.child("simple_identifier");
    let mut value = None;
    for part in parts {
        match (part.kind(), name) {
            ("getter", Some(name)) => flow.function(name, |flow| body(flow, part)),
            ("setter", _) => drop(flow.read(part)),
            _ => value = flow.naming(name, |flow| flow.read(part)),
        }
    }
    // On a line of its own, a getter may be parsed as the next member.
    let next = node
        .following()
        .find(|it| !it.is_comment() && !it.range().is_empty());
    if let (Some(getter), Some(name)) = (next.filter(|it| it.kind() == "getter"), name) {
        flow.function(name, |flow| body(flow, getter));
    }
    bind(flow, pattern, value);
    None
}

fn bind(flow: &mut Flow<'_, '_, '_>, pattern: Node<'_>, value: Held) {
    if let Some(name) = pattern.child("simple_identifier") {
        return flow.declare(name, value);
    }
    let count = pattern.children().count();
    for (place, inner) in pattern.children().enumerate() {
        let part = flow.part(value, place, count, true);
        bind(flow, inner, part);
    }
}

fn read_lambda(flow: &mut Flow<'_, '_, '_>, node: Node<'_>, given: Held) -> Held {
    flow.lambda(|flow| {
        match node.child("lambda_parameters") {
            Some(list) => bind(flow, list, given),
            None if given.is_some() => flow.imply("it", given),
            None => {}
        }
        flow.read(node.child("statements"))
    })
}

fn call(flow: &mut Flow<'_, '_, '_>, call: &WrittenCall<'_>) -> Held {
    let of = match call.receiver {
        Some(receiver) => flow.read(receiver),
        None => flow
            .variable(THIS)
            .filter(|_| is_operation(call.name.text())),
    };
    let trails = flow.trails_at(call.name);
    let mut words = trails
        .within(COROUTINES)
        .filter_map(|it| it.rsplit('.').next());
    let word = words.find(|it| {
        [CHANNELS, BUILDERS, SHARERS, "launch async select"]
            .iter()
            .any(|all| has(all, it))
    });
    let word = word.unwrap_or_default();
    let block = call.trailing.or(call.arguments.labelled("block"));
    if let Some(block) = block.filter(|_| has("launch async produce actor", word)) {
        let task = match block.kind() {
            "lambda_literal" => Task::Inline(block),
            _ => Task::Named(last_name(block).unwrap_or(block)),
        };
        flow.spawn(COROUTINES, word, call.name, task);
    }
    if let ("select", Some(lambda)) = (word, call.trailing) {
        flow.select(COROUTINES, word, call.name, &arms(lambda));
    }
    if has(SHARERS, word) {
        let (message, shared) = (
            flow.receive(of, call.name, None, false),
            channel(flow, call, word),
        );
        flow.send(shared, message, call.name, None, false);
        return shared;
    }
    if has(CHANNELS, word) || has(BUILDERS, word) {
        let channel = channel(flow, call, word);
        flow.block(|flow| {
            flow.imply(THIS, channel);
            flow.naming(None, |flow| flow.read(call.trailing));
        });
        return channel;
    }
    if let Some(extension) = flow.target_at(call.name, &[EdgeKind::Calls]) {
        let of = of.filter(|_| !is_operation(call.name.text()));
        flow.store(of, Some(receiver_of(extension)), call.name);
    }
    flow.call(call, of)
}

fn is_operation(word: &str) -> bool {
    let operations = [DIALECT.sends, DIALECT.receives, DIALECT.closes];
    operations.iter().any(|words| has(words, word))
}

fn channel(flow: &mut Flow<'_, '_, '_>, call: &WrittenCall<'_>, kind: &str) -> Held {
    let capacity = match kind {
        "Channel" => call.arguments.of(0, "capacity"),
        "MutableSharedFlow" => call.arguments.of(1, "extraBufferCapacity"),
        _ if has(BUILDERS, kind) => call.arguments.of(1, "capacity"),
        _ => None,
    };
    let declared = || {
        let variable = call.node.parent()?.child("variable_declaration")?;
        variable.child("user_type")?.child("type_arguments")
    };
    let message = call
        .type_arguments
        .or_else(declared)
        .and_then(Node::first_child);
    flow.channel(NewChannel {
        framework: COROUTINES,
        kind,
        capacity: capacity.map(Node::text),
        message: message.map(Node::text),
        at: call.name,
    })
}

/// The clauses, also those in a loop or a condition.
fn arms(lambda: Node<'_>) -> Vec<(u32, &str)> {
    const CLAUSES: &str = "onReceive onReceiveCatching onSend onAwait onJoin onTimeout onLock";

    let (mut arms, mut covered) = (Vec::new(), 0);
    for call in lambda.descendants().filter_map(as_call) {
        if call.node.range().start >= covered && has(CLAUSES, call.name.text()) {
            covered = call.node.range().end;
            let end = call.trailing.map_or(covered, |it| it.range().start);
            let head = call.node.text().get(..end - call.node.range().start);
            arms.push((call.name.line(), head.unwrap_or_default()));
        }
    }
    arms
}
