//! Goroutines, channels and selects.

use rkg_graph::{EdgeKind, Expr, Slot};
use rkg_resolve::{Deriver, Trails};

use crate::frameworks::channels::{Dialect, Flow, Held, NewChannel, Task, has, trace};
use crate::frameworks::{Rule, Sign};
use crate::go::expressions::{KEY, last_name};
use crate::syntax::Node;

const GO: &str = "go";
/// Those whose groups start a goroutine with `Go`, each with its short name.
const GROUPS: [(&str, &str); 2] = [("sync", "sync"), ("golang.org/x/sync/errgroup", "errgroup")];

pub(super) const RULE: Rule = Rule {
    name: GO,
    signs: &[
        Sign::Text("chan "),
        Sign::Text("<-"),
        Sign::Text("close("),
        Sign::Text("\tgo "),
        Sign::Text("  go "),
        Sign::Text("{ go "),
        Sign::Text(".Go("),
        Sign::Text(".TryGo("),
        Sign::Where(ranges_over_a_channel),
    ],
    derive: |scene| trace(scene, &DIALECT),
};

static DIALECT: Dialect = Dialect {
    read,
    lambdas: "func_literal",
    read_lambda: |flow, node, _| literal(flow, node, &[]),
    inert: "len cap delete Print Printf Println Logf",
    ..Dialect::BARE
};

fn ranges_over_a_channel(deriver: &mut Deriver<'_>) -> bool {
    deriver.file().facts().exprs.iter().any(|expr| {
        matches!(expr, Expr::Member { of, name, .. } if *name == KEY && is_channel(&deriver.trails(*of)))
    })
}

fn is_channel(trails: &Trails) -> bool {
    trails.iter().any(|trail| trail == "_chan")
}

fn read(flow: &mut Flow<'_, '_, '_>, node: Node<'_>) -> Held {
    match node.kind() {
        "identifier" => flow.name(node),
        "selector_expression" => {
            flow.read(node.field("operand"));
            flow.field_read(last_name(node))
        }
        "call_expression" => call(flow, node),
        "func_literal" => literal(flow, node, &[]).and(None),
        "unary_expression" => {
            let operand = flow.read(node.field("operand"));
            match node.child("<-") {
                Some(arrow) => flow.receive(operand, arrow, None, operand.is_some()),
                None => operand,
            }
        }
        "index_expression" => {
            let container = flow.read(node.field("operand"));
            flow.read(node.field("index"));
            flow.unwrap(container, Slot::Item)
        }
        "slice_expression" | "type_assertion_expression" | "type_conversion_expression" => {
            flow.read(node.field("operand"))
        }
        "parenthesized_expression" | "literal_element" => flow.read_all(node),
        "variadic_argument" => {
            let all = flow.read_all(node);
            flow.unwrap(all, Slot::Item)
        }
        "composite_literal" => flow.read(node.field("body")),
        "literal_value" => {
            let items: Vec<_> = node.children().map(|it| element(flow, it)).collect();
            let item = flow.either(items);
            flow.wrap(item, Slot::Item)
        }
        _ => statement(flow, node).and(None),
    }
}

/// Its value, unless that goes to a field.
fn element(flow: &mut Flow<'_, '_, '_>, node: Node<'_>) -> Held {
    let key = node.field("key").and_then(Node::first_child);
    let Some((key, field)) = key.and_then(|key| Some((key, flow.field_written(key)?))) else {
        return flow.read(node.field("value").unwrap_or(node));
    };
    let value = flow.naming(Some(key), |flow| flow.read(node.field("value")));
    flow.store(value, Some(field), key);
    None
}

fn statement(flow: &mut Flow<'_, '_, '_>, node: Node<'_>) -> Option<()> {
    match node.kind() {
        "function_declaration" | "method_declaration" => {
            flow.function(node.field("name")?, |flow| {
                for (place, name) in names_in(node.field("parameters")) {
                    flow.declare(name, flow.parameter(place, name.name()));
                }
                body(flow, node)
            })
        }
        "var_spec" => assignment(
            flow,
            node.fields("name").collect(),
            node.field("value"),
            true,
        ),
        "short_var_declaration" | "assignment_statement" | "receive_statement" => {
            let targets = node.field("left").into_iter().flat_map(Node::children);
            let declares = node.child(":=").is_some();
            assignment(flow, targets.collect(), node.field("right"), declares);
        }
        "send_statement" => {
            let (end, message) = (
                flow.read(node.field("channel")),
                flow.read(node.field("value")),
            );
            flow.send(end, message, node.child("<-")?, None, true);
        }
        "range_clause" => {
            let source = flow.read(node.field("right"));
            let targets = Vec::from_iter(node.field("left").into_iter().flat_map(Node::children));
            let values = match targets.len() {
                2 => [None, flow.unwrap(source, Slot::Item)],
                _ => [
                    flow.receive(source, node.child("range")?, None, false),
                    None,
                ],
            };
            for (target, value) in targets.into_iter().zip(values) {
                put(flow, target, value, node.child(":=").is_some());
            }
        }
        "return_statement" => {
            let values = node
                .first_child()?
                .children()
                .map(|it| flow.read(it))
                .collect();
            let value = results(flow, values);
            flow.give_back(value, node);
        }
        "go_statement" => {
            flow.read_all(node);
            let function = node.first_child()?.field("function")?;
            flow.spawn(GO, "statement", node, task_of(function));
        }
        "select_statement" => {
            let cases = node.children().map(|case| {
                let head = case.field("communication");
                (case.line(), head.map_or("default", Node::text))
            });
            flow.select(GO, "select", node, &Vec::from_iter(cases));
            flow.read_all(node);
        }
        kind if kind == "block" || kind.ends_with("_case") || is_compound(kind) => {
            flow.block(|flow| flow.read_all(node));
        }
        _ => drop(flow.read_all(node)),
    }
    None
}

fn task_of(function: Node<'_>) -> Task<'_> {
    match function.kind() {
        "func_literal" => Task::Inline(function),
        _ => Task::Named(last_name(function)),
    }
}

fn is_compound(kind: &str) -> bool {
    matches!(kind, "if_statement" | "for_statement") || kind.ends_with("switch_statement")
}

/// The names in a list of parameters or results, each with its place.
fn names_in(list: Option<Node<'_>>) -> impl Iterator<Item = (usize, Node<'_>)> {
    let list = list.filter(|list| list.kind() == "parameter_list");
    let groups = list.into_iter().flat_map(Node::children);
    groups.flat_map(|group| group.fields("name")).enumerate()
}

/// Gives what the named results hold.
fn body(flow: &mut Flow<'_, '_, '_>, function: Node<'_>) -> Held {
    let named = Vec::from_iter(names_in(function.field("result")).map(|(_, name)| name));
    named.iter().for_each(|name| flow.declare(*name, None));
    flow.read(function.field("body"));
    let values = named.iter().map(|it| flow.variable(it.text())).collect();
    results(flow, values)
}

fn results(flow: &mut Flow<'_, '_, '_>, values: Vec<Held>) -> Held {
    match values[..] {
        [only] => only,
        _ => flow.tuple(values),
    }
}

fn literal(flow: &mut Flow<'_, '_, '_>, node: Node<'_>, given: &[Held]) -> Held {
    flow.lambda(|flow| {
        for (place, name) in names_in(node.field("parameters")) {
            flow.declare(name, given.get(place).copied().flatten());
        }
        body(flow, node)
    })
}

fn assignment(
    flow: &mut Flow<'_, '_, '_>,
    targets: Vec<Node<'_>>,
    right: Option<Node<'_>>,
    declares: bool,
) {
    let written: Vec<_> = match right {
        Some(list) if list.kind() == "expression_list" => list.children().collect(),
        _ => Vec::from_iter(right),
    };
    let mut values = Vec::new();
    for (place, node) in written.iter().enumerate() {
        let target = targets.get(place).map(|it| {
            it.field("operand")
                .filter(|_| it.kind() == "index_expression")
                .unwrap_or(*it)
        });
        values.push(flow.naming(target.map(last_name), |flow| flow.read(*node)));
    }
    if let ([call], [_, _, ..]) = (&written[..], &targets[..])
        && call.kind() == "call_expression"
    {
        let (whole, count) = (values[0], targets.len());
        values = (0..count)
            .map(|it| flow.part(whole, it, count, false))
            .collect();
    }
    values.resize(targets.len(), None);
    for (target, value) in targets.into_iter().zip(values) {
        put(flow, target, value, declares);
    }
}

fn put(flow: &mut Flow<'_, '_, '_>, target: Node<'_>, value: Held, declares: bool) {
    match target.kind() {
        "identifier" if declares => flow.declare(target, value),
        "identifier" => flow.assign(target, value),
        "selector_expression" => flow.store_in_field(value, last_name(target)),
        _ => {
            let place = flow.read(target);
            flow.store_through(value, place, target);
        }
    }
}

fn call(flow: &mut Flow<'_, '_, '_>, node: Node<'_>) -> Held {
    let function = node.field("function")?;
    let written: Vec<_> = node.field("arguments")?.children().collect();
    let name = last_name(function);
    let is_builtin =
        flow.target_at(name, &[EdgeKind::Calls]).is_none() && flow.variable(name.text()).is_none();
    match (function.text(), &written[..]) {
        _ if function.kind() == "func_literal" => {
            let given: Vec<_> = written.iter().map(|it| flow.read(*it)).collect();
            literal(flow, function, &given)
        }
        ("make", [ty, rest @ ..]) if is_builtin => {
            let is_written = ty.kind() == "channel_type";
            (is_written || names_a_channel(flow, *ty)).then_some(())?;
            flow.channel(NewChannel {
                framework: GO,
                kind: "chan",
                capacity: rest.first().map(|it| it.text()),
                message: ty.field("value").filter(|_| is_written).map(Node::text),
                at: node,
            })
        }
        ("close", [end]) if is_builtin => {
            let end = flow.read(*end);
            flow.close(end, name, true);
            None
        }
        ("append", [slice, rest @ ..]) if is_builtin => {
            let parts = [flow.read(*slice), flow.read_items(rest.iter().copied())];
            flow.either(parts)
        }
        _ => {
            flow.read(function.field("operand"));
            group_spawn(flow, name, &written);
            flow.call_with(name, written, None)
        }
    }
}

/// As `Results` does after `type Results chan int`.
fn names_a_channel(flow: &mut Flow<'_, '_, '_>, ty: Node<'_>) -> bool {
    let is_name = has("type_identifier qualified_type", ty.kind());
    let (file, expr) = (flow.scene.file(), flow.scene.expr_of(ty));
    let expr = expr.filter(|_| is_name);
    let named = expr.map(|expr| flow.scene.declarations(file, expr));
    let mut named = named.into_iter().flatten();
    named.any(|(file, decl)| is_channel(&flow.scene.trails_in(file, file.facts()[decl].value)))
}

fn group_spawn(flow: &mut Flow<'_, '_, '_>, name: Node<'_>, written: &[Node<'_>]) {
    let ("Go" | "TryGo", [function]) = (name.text(), written) else {
        return;
    };
    let trails = flow.trails_at(name);
    if let Some((_, library)) = GROUPS.iter().find(|(path, _)| trails.is_from(path)) {
        flow.spawn(library, name.text(), name, task_of(*function));
    }
}
