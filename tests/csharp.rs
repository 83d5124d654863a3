//! C# through the built binary: its symbols, its tests, and edges that depend on other files.

use crate::support::Scratch;

const PROJECT: &str = "<Project Sdk=\"Microsoft.NET.Sdk\" />\n";

const SCALE: &str = "namespace Market;

/// <summary>Weighs <see cref=\"Fruit\"/>.</summary>
[Serializable]
public class Scale
{
    int tare;

    public Scale() { }

    public int Limit { get; set; }

    /// <summary>In grams.</summary>
    public int Weigh(Fruit fruit) => tare;

    internal int Weigh(Fruit fruit, int count)
#if EXACT
        => Weigh(fruit) * count;
#else
        => 0;
#endif

    public record Ticket(int Grams);
}
";

#[test]
fn symbols_have_ids_signatures_and_docs() {
    let scratch = Scratch::new(&[("Scale.cs", SCALE)]);
    let expected = [
        "Scale.cs::Scale | class | public | public class Scale | Weighs `Fruit`.",
        "Scale.cs::Scale.Limit | property | public | public int Limit | -",
        "Scale.cs::Scale.Scale | constructor | public | public Scale() | -",
        "Scale.cs::Scale.Ticket | class | public | public record Ticket(int Grams) | -",
        "Scale.cs::Scale.Ticket.Grams | property | public | int Grams | -",
        "Scale.cs::Scale.Weigh(Fruit) | method | public | public int Weigh(Fruit fruit) | In grams.",
        "Scale.cs::Scale.Weigh(Fruit,int) | method | public | internal int Weigh(Fruit fruit, int count) | -",
        "Scale.cs::Scale.tare | field | file | int tare | -",
    ];
    assert_eq!(scratch.symbols(), expected);
}

/// No edit touches `Stall.cs`, and it has no usings, yet each one changes its callee.
#[test]
fn a_call_follows_edits_to_global_usings_and_to_other_parts() {
    let stall = "class Stall { void Sell(Till till) => till.Ring(1); }";
    let bells = "namespace Bells; static class Loud { public static void Ring(this Till till, int times) {} }";
    let scratch = Scratch::new(&[
        ("Market.csproj", PROJECT),
        ("Stall.cs", stall),
        ("Till.cs", "partial class Till { public void Ring() {} }"),
        ("Bells.cs", bells),
        ("Box.cs", "class Box { public void Ring(long times) {} }"),
    ]);
    let edits = [
        ("global using Bells;", "Bells.cs::Loud.Ring"),
        ("partial class Till : Box {}", "Box.cs::Box.Ring"),
        (
            "partial class Till { public void Ring(int times) {} }",
            "More.cs::Till.Ring",
        ),
    ];

    scratch.rkg(&["index"]);
    for (text, id) in edits {
        scratch.write("More.cs", text);
        let updated = scratch.rkg(&["export", "calls"]);
        let target = format!(r#""resolved","target":{{"id":"{id}""#);
        assert!(updated.contains(&target), "{text}\n{updated}");
        scratch.rkg(&["index", "--force"]);
        assert_eq!(updated, scratch.rkg(&["export", "calls"]), "{text}");
    }
}

#[test]
fn raising_an_event_calls_back_its_handlers() {
    let bell = "class Bell { public event Action Rung; public void Ring() => Rung?.Invoke(); }";
    let door = "class Door { void Open() {} void Fit(Bell bell) { bell.Rung += Open; } }";
    let scratch = Scratch::new(&[("Bell.cs", bell), ("Door.cs", door)]);
    let graph = scratch.rkg(&["export", "graph"]);
    let parts = ["calls_back", "Bell.cs::Bell.Ring", "Door.cs::Door.Open"];
    let is_wired = |line: &str| parts.iter().all(|part| line.contains(part));
    assert!(graph.lines().any(is_wired), "{graph}");
}
