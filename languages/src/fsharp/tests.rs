use rkg_graph::{FileFacts, Problem, SymbolFacts};

use crate::syntax::{Node, Tree};

fn facts(path: &str, text: &str) -> FileFacts {
    crate::extract(crate::file_type(path).unwrap(), text)
}

/// The text with brackets around each node that has children.
fn shape(text: &str) -> String {
    fn write(node: Node<'_>) -> String {
        let parts: Vec<_> = node.code_tokens().map(write).collect();
        match parts.is_empty() {
            true => node.text().to_owned(),
            false => format!("‹{}›", parts.join(" ")),
        }
    }
    let tree = Tree::parse(&super::GRAMMAR, text).unwrap();
    assert_eq!(tree.error_line, None, "{text}");
    tree.root()
        .children()
        .map(write)
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn application_binds_tighter_than_operators() {
    for (text, expected) in [
        ("a = f x && b", "‹‹a = ‹f x›› && b›"),
        ("x |> f a |> g", "‹‹x |> ‹f a›› |> g›"),
        ("f a.B(c).D -1", "‹f ‹‹‹a . B› ‹( c )›› . D› ‹- 1››"),
        ("f a - 1", "‹‹f a› - 1›"),
        ("a < b, c > d", "‹‹a < b› , ‹c > d››"),
        ("f<a<b>>.C", "‹‹f ‹< ‹a ‹< b >›› >›› . C›"),
        ("2.<m> * x", "‹‹2. ‹< m >›› * x›"),
        ("f [0]; g[0]", "‹f ‹[ 0 ]›› ‹g ‹[ 0 ]››"),
        ("$\"{f x:N2} {{y}}\"", "‹$\"{ ‹f x› :N2} {{y}}\"›"),
        ("f (* \"*)\" (* *) *) '\"' (*)", "‹f '\"' (*)›"),
    ] {
        assert_eq!(shape(text), expected);
    }
}

#[test]
fn columns_decide_what_a_line_belongs_to() {
    for (text, expected) in [
        ("f\n  a\ng", "‹f a› g"),
        (
            "if a then\n  if b then c\nelse d",
            "‹if a then ‹if b then c› else d›",
        ),
        (
            "match a with\n| B -> c\n|> f",
            "‹‹match a with ‹| B -> c›› |> f›",
        ),
        (
            "function\n| A ->\n  function\n  | B -> c\n| D -> e",
            "‹function ‹| A -> ‹function ‹| B -> c››› ‹| D -> e››",
        ),
        ("[\n  1\n; 2 ]", "‹[ 1 ; 2 ]›"),
        ("(\n  a\n  : b)", "‹( ‹a : b› )›"),
        ("let a =\n    b\n  + c", "‹‹let a = ‹b + c›››"),
        (
            "run (fun x ->\n  a\n  b) c",
            "‹run ‹( ‹fun x -> ‹a b›› )› c›",
        ),
    ] {
        assert_eq!(shape(text), expected);
    }
}

const SHOP: &str = "\
/// Sells things.
module Town.Shop

/// <summary>What is sold.</summary>
[<Struct>]
type Item = { Name: string }
and Size =
    | Small
    | Large of inches: int

type Till(cash: int) =
    let mutable count = 0
    new() = Till 0
    member _.Ring(item: Item) = count <- count + 1
    member private _.Ring(items: Item list, ?note) = ()
    member val Open = true with get, set
    interface System.IDisposable with
        member _.Dispose() = ()

module private Sums =
    let private limit = 3
    let rec total (items: Item list) : int =
        let price item = $\"{item.Name}\".Length
        List.sumBy price items
    let (|Big|_|) = function Large _ -> Some() | _ -> None

[<Fact>]
let ``it sums`` () = ()
let all = testList \"sums\" [ testCase \"of 1.5\" <| fun () -> () ]
";

#[test]
fn symbols_have_their_kinds_spans_and_signatures() {
    let facts = facts("Shop.fs", SHOP);
    let describe = |symbol: &SymbolFacts| {
        let span = symbol.locations[0].span;
        let SymbolFacts {
            visibility,
            kind,
            qualified,
            signature,
            ..
        } = symbol;
        format!(
            "{}-{} {visibility} {kind} {qualified}: {signature}",
            span.start_line, span.end_line
        )
    };
    let outline: Vec<_> = facts.symbols.iter().skip(1).map(describe).collect();
    let expected = [
        "5-6 public struct Item: type Item",
        "7-9 public enum Size: and Size",
        "6-6 public field Item.Name: Name: string",
        "8-8 public variant Size.Small: Small",
        "9-9 public variant Size.Large: Large of inches: int",
        "11-18 public class Till: type Till(cash: int)",
        "12-12 file field Till.count: let mutable count",
        "13-13 public constructor Till.new: new()",
        "14-14 public method Till.Ring(Item): member _.Ring(item: Item)",
        "15-15 file method Till.Ring(Item list,_): member private _.Ring(items: Item list, ?note)",
        "16-16 public property Till.Open: member val Open",
        "18-18 public method Till.Dispose: member _.Dispose()",
        "20-25 file module Sums: module private Sums",
        "21-21 file constant Sums.limit: let private limit",
        "22-24 public function Sums.total: let rec total (items: Item list) : int",
        "23-23 file function Sums.total.price: let price item",
        "25-25 public function Sums.|Big|_|: let (|Big|_|)",
        "27-28 public test it sums: let ``it sums`` ()",
        "29-29 public constant all: let all",
        "29-29 public suite all.sums: testList \"sums\"",
        "29-29 file test all.sums.\"of 1.5\": testCase \"of 1.5\"",
    ];
    assert_eq!(outline, expected);
    assert_eq!(facts.symbols[0].doc.as_deref(), Some("Sells things."));
    assert_eq!(facts.symbols[1].doc.as_deref(), Some("What is sold."));
}

#[test]
fn line_endings_change_nothing() {
    let clean = facts("Shop.fs", SHOP);
    assert_eq!(clean.problem, None);
    assert_eq!(facts("Shop.fs", &SHOP.replace('\n', "\r\n")), clean);
}

#[test]
fn a_file_that_is_cut_anywhere_keeps_its_places_inside_it() {
    for end in 0..SHOP.len() {
        let facts = facts("Shop.fs", &SHOP[..end]);
        let lines = SHOP[..end].lines().count() as u32;
        assert!(
            !matches!(facts.problem, Some(Problem::Skipped { .. })),
            "{end}"
        );
        assert!(facts.sites.iter().all(|site| site.line <= lines), "{end}");
    }
}

#[test]
fn a_mistake_is_named_by_its_line_and_spares_the_rest() {
    for broken in [
        "let b = (1",
        "let b = 1)",
        "let b =",
        "let b = c.",
        "type B = { C }",
    ] {
        let facts = facts(
            "A.fs",
            &format!("module A =\n  let a = 1\n  {broken}\n  let z = 1\n"),
        );
        assert_eq!(facts.problem, Some(Problem::Syntax { line: 3 }), "{broken}");
        assert_eq!(facts.symbols.last().unwrap().qualified, "A.z", "{broken}");
    }
}

#[test]
fn a_branch_that_cannot_follow_its_twin_is_left_out() {
    let text = "#if A\ntype T(a: int) =\n#else\ntype T() =\n#endif\n  member _.M = 1\n";
    let facts = facts("A.fs", text);
    assert_eq!(facts.problem, None);
    assert_eq!(facts.symbols.last().unwrap().qualified, "T.M");
}

#[test]
fn deep_nesting_is_skipped_with_a_reason() {
    for (open, close) in [
        ("(", ")"),
        ("fun x -> ", ""),
        ("a :: ", ""),
        ("- ", ""),
        ("", ".B"),
    ] {
        let text = format!("let a = {}x{}", open.repeat(10_000), close.repeat(10_000));
        let problem = facts("A.fs", &text).problem.unwrap().to_string();
        assert!(
            problem.starts_with("it nests more than"),
            "{open}{close}: {problem}"
        );
    }
}

#[test]
fn a_reference_to_packages_may_span_lines() {
    let facts = facts("build.fsx", "#r \"paket:\nnuget A 1.2.3 //\"\nlet a = 1\n");
    assert_eq!((facts.problem, facts.symbols.len()), (None, 2));
}

#[test]
fn a_fragment_shader_is_not_taken_for_broken_code() {
    let facts = facts(
        "blur.fs",
        "#version 330\nvoid main() { gl_FragColor = vec4(1.0); }\n",
    );
    assert_eq!((facts.problem, facts.sites.len()), (None, 0));
}
