//! Files as people save them give the graph of clean ones.

use super::{assert_holds, words};
use crate::support::Scratch;

/// In each language, a call that resolves only through a manifest. `§` stands for a word that
/// is not ASCII, in a comment or a description.
const FILES: &[(&str, &str)] = &[
    (".gitignore", "built/\n# §\nscrap.py\n"),
    (".rkgignore", "vendor/\n# §\ndraft.py\n"),
    ("built/a.py", "def ignored(): pass\n"),
    ("scrap.py", "def ignored(): pass\n"),
    ("vendor/a.py", "def ignored(): pass\n"),
    ("draft.py", "def ignored(): pass\n"),
    ("README.md", "# Band\n\nCall `bow()` §.\n"),
    (
        "py/pyproject.toml",
        "[project]\n# §\nname = \"band\"\n[tool.setuptools.packages.find]\nwhere = [\"lib\"]\n",
    ),
    ("py/lib/cello/__init__.py", "def bow():\n    pass  # §\n"),
    ("py/app.py", "from cello import bow\n# §\nbow()\n"),
    ("rs/Cargo.toml", "[package]\n# §\nname = \"oboe\"\n"),
    ("rs/src/lib.rs", "pub fn blow() {\n    // §\n}\n"),
    (
        "rs/src/main.rs",
        "fn main() {\n    // §\n    oboe::blow();\n}\n",
    ),
    (
        "ts/package.json",
        "{\n\"description\": \"§ \",\n\"name\": \"harp\"\n}\n",
    ),
    (
        "ts/tsconfig.json",
        "{\n// §\n\"compilerOptions\": {\"paths\": {\"@/*\": [\"./src/*\"]}}\n}\n",
    ),
    ("ts/src/harp.ts", "export function pluck() {\n  // §\n}\n"),
    (
        "ts/main.ts",
        "import { pluck } from \"@/harp\";\n// §\npluck();\n",
    ),
    ("go/go.mod", "module example.com/band\n// §\ngo 1.22\n"),
    (
        "go/drum/drum.go",
        "package drum\n\nfunc Beat() {\n\t// §\n}\n",
    ),
    (
        "go/main.go",
        "package main\nimport \"example.com/band/drum\"\nfunc main() {\n\t// §\n\tdrum.Beat()\n}\n",
    ),
    (
        "cs/Band.csproj",
        "<Project>\n<!-- § -->\n<ItemGroup><Using Include=\"Band\" /></ItemGroup>\n</Project>\n",
    ),
    (
        "cs/Gong.cs",
        "namespace Band;\nclass Gong {\n  // §\n  public static void Bang() {}\n}\n",
    ),
    (
        "cs/Program.cs",
        "#if LOUD\nGong.Bang();\n#else\n// §\nreturn;\n#endif\n",
    ),
    (
        "c/horn.c",
        "#define TWICE(n) \\\n  (toot(n) + \\\n  1)\n// Toots.\nint toot(int n) {\n  // §\n  return TWICE(n);\n}\n",
    ),
    (
        "fs/Band.fsproj",
        "<Project>\n<!-- § -->\n<ItemGroup><Compile Include=\"Drum.fs\" /></ItemGroup></Project>\n",
    ),
    (
        "fs/Drum.fs",
        "module Drum\nlet rec beat () =\n    // §\n    beat ()\n",
    ),
    (
        "java/pom.xml",
        "<project>\n<!-- § -->\n<artifactId>band</artifactId>\n</project>\n",
    ),
    (
        "java/src/main/java/band/Horn.java",
        "package band;\nclass Horn {\n  static void toot() {\n    // §\n    toot();\n  }\n}\n",
    ),
];

type Save = fn(&str) -> Vec<u8>;

const WAYS: &[(&str, Save)] = &[
    ("byte-order mark", |text| format!("\u{feff}{text}").into()),
    ("CRLF", |text| text.replace('\n', "\r\n").into()),
    ("no final newline", |text| text.trim_end().into()),
    ("UTF-16 LE", |text| utf16(text, u16::to_le_bytes)),
    ("UTF-16 BE", |text| utf16(text, u16::to_be_bytes)),
    ("Latin-1", |text| with_word(text, b"caf\xe9")),
    ("Shift-JIS", |text| {
        with_word(text, b"\x93\xfa\x96\x7b\x8c\xea")
    }),
];

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    text.encode_utf16().flat_map(bytes).collect()
}

fn with_word(text: &str, word: &[u8]) -> Vec<u8> {
    let pieces: Vec<_> = text.split('§').map(str::as_bytes).collect();
    pieces.join(word)
}

#[test]
fn sources_manifests_and_ignore_files_are_read_however_they_were_saved() {
    let clean = Scratch::new(FILES);
    let graph = clean.rkg(&["export", "graph"]);
    assert!(!graph.contains("ignored"));
    let calls = clean.rkg(&["export", "calls"]);
    assert_eq!(calls.matches("\"resolved\"").count(), 9, "{calls}");

    for (way, save) in WAYS {
        let scratch = Scratch::new(&[]);
        for (path, text) in FILES {
            scratch.write(path, save(text));
        }
        assert_eq!(scratch.rkg(&["export", "graph"]), graph, "{way}");
        assert_holds(&scratch.rkg(&["review", "--pack"]), "drum.Beat()");
    }
}

#[test]
fn spaces_and_other_scripts_in_paths_change_nothing_but_the_paths() {
    let calls = |folder: &str| {
        let scratch = Scratch::new(&[]);
        for (path, text) in FILES {
            scratch.write(&format!("{folder}/{path}"), text);
        }
        scratch.commit("Form the band");
        let file = format!("{folder}/rs/src/lib.rs");
        scratch.write(&file, "pub fn blow(hard: bool) {}\n");
        assert_eq!(scratch.run(&words("review --check")).code, Some(1));
        assert_holds(&scratch.rkg(&["git", &file]), "1 commit");
        assert_holds(
            &scratch.rkg(&["callers", &format!("{file}:1")]),
            "main.rs:3",
        );
        scratch.rkg(&words("export calls")).replace(folder, "plain")
    };
    assert_eq!(calls("楽団 my band"), calls("plain"));
}

#[test]
fn the_configuration_is_read_however_it_was_saved() {
    let shop = Scratch::shop();
    let expected = shop.rkg(&words("context Cart --budget 150"));
    for (way, save) in WAYS {
        shop.write(
            "../home/.config/rkg/config.toml",
            save("budget = 150\n# §\n"),
        );
        assert_eq!(shop.rkg(&["context", "Cart"]), expected, "{way}");
    }
}
