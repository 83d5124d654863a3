//! Swift through the built binary: its symbols, its modules, its tests and its limits.

use crate::support::Scratch;

const KILN: &str = "/// Fires pots.
@MainActor
public final class Kiln {
    private var heat = 0
    static let limit = 1300
    var isHot: Bool { heat > 0 }

    public init() {}

    /// In degrees.
    @discardableResult
    func fire(to degrees: Int) -> Int { degrees }
    func fire(_ pot: Pot) {}
    func fire(_ tile: Tile) {}
}

enum Glaze { case matte(depth: Int) }

private extension Kiln {
    func cool() {}
}
";

const PACKAGE: &str = "// swift-tools-version:5.9
let package = Package(name: \"Pottery\", targets: [.target(name: \"Clay\", path: \"lib\")])
";

#[test]
fn symbols_have_ids_signatures_and_docs() {
    let scratch = Scratch::new(&[("K.swift", KILN)]);
    let expected = [
        "K.swift::Glaze | enum | public | enum Glaze | -",
        "K.swift::Glaze.matte | variant | public | case matte(depth: Int) | -",
        "K.swift::Kiln | class | public | public final class Kiln | Fires pots.",
        "K.swift::Kiln.cool | method | file | func cool() | -",
        "K.swift::Kiln.fire(_:Pot) | method | public | func fire(_ pot: Pot) | -",
        "K.swift::Kiln.fire(_:Tile) | method | public | func fire(_ tile: Tile) | -",
        "K.swift::Kiln.fire(to:) | method | public | func fire(to degrees: Int) -> Int | In degrees.",
        "K.swift::Kiln.heat | field | file | private var heat | -",
        "K.swift::Kiln.init | constructor | public | public init() | -",
        "K.swift::Kiln.isHot | property | public | var isHot: Bool | -",
        "K.swift::Kiln.limit | constant | public | static let limit | -",
    ];
    assert_eq!(scratch.symbols(), expected);

    let saved = format!("\u{feff}{}", KILN.replace('\n', "\r\n"));
    assert_eq!(Scratch::new(&[("K.swift", &saved)]).symbols(), expected);
}

#[test]
fn an_edit_of_the_manifest_moves_a_module() {
    let scratch = Scratch::new(&[
        ("Package.swift", PACKAGE),
        ("lib/Wheel.swift", "public func spin() {}"),
        ("old/Wheel.swift", "public func spin() {}"),
        ("Sources/Shop/main.swift", "import Clay\nspin()"),
    ]);
    for folder in ["lib", "old"] {
        scratch.write("Package.swift", PACKAGE.replace("lib", folder));
        let calls = scratch.rkg(&["export", "calls"]);
        let target = format!(r#""resolved","target":{{"id":"{folder}/Wheel.swift::spin""#);
        assert!(calls.contains(&target), "{calls}");
        assert_eq!(calls.lines().count(), 1, "{calls}");
    }
}

#[test]
fn only_files_that_are_malformed_or_too_deep_are_named() {
    let valid = "#if DEBUG\n@available(*, deprecated)\n#endif\nfunc f() { g((), (() throws -> Int).self) }\n";
    let nest = |open: &str, close: &str, depth| {
        format!("let x = {}1{}", open.repeat(depth), close.repeat(depth))
    };
    let cases: Vec<_> = (0..20_000).map(|index| format!("c{index}")).collect();
    let scratch = Scratch::new(&[
        ("valid.swift", valid),
        ("calls.swift", &nest("f(", ")", 900)),
        ("closures.swift", &nest("f { ", " }", 900)),
        (
            "cases.swift",
            &format!("enum E {{ case {} }}", cases.join(", ")),
        ),
        ("deep.swift", &nest("(", ")", 5_000)),
        (
            "merged.swift",
            "<<<<<<< HEAD\nlet a = 1\n=======\n>>>>>>> b\n",
        ),
        ("torn.swift", "func kept() {}\nfunc torn( {\n"),
        ("Package.swift", &PACKAGE.replace("])", "")),
    ]);
    let status = scratch.rkg(&["status"]);
    for named in ["deep.swift", "merged.swift", "torn.swift", "Package.swift"] {
        assert!(status.contains(named), "{named}\n{status}");
    }
    for sound in [
        "valid.swift",
        "calls.swift",
        "closures.swift",
        "cases.swift",
    ] {
        assert!(!status.contains(sound), "{sound}\n{status}");
    }
    assert!(scratch.rkg(&["find", "kept"]).contains("torn.swift"));
}
