//! Kotlin through the built binary: its symbols, its tests, and what Java sees of it.

use crate::support::Scratch;

const SCALE: &str = "package market

/** Weighs fruit. */
@Checked
internal open class Scale private constructor(private var tare: Int) {
    /** In grams. */
    fun weigh(fruit: Fruit): Int = tare

    fun weigh(vararg fruit: Fruit) = 0

    val isLevel: Boolean
        get() = tare == 0

    companion object {
        const val LIMIT = 9
    }
}

fun List<Fruit>.total() = 0
";

#[test]
fn symbols_have_ids_signatures_and_docs() {
    let expected = [
        "List.total | function | public | fun List<Fruit>.total() | -",
        "Scale | class | public | internal open class Scale private constructor(private var tare: Int) | Weighs fruit.",
        "Scale.Companion | class | public | companion object | -",
        "Scale.Companion.LIMIT | constant | public | const val LIMIT | -",
        "Scale.Scale | constructor | file | private constructor(private var tare: Int) | -",
        "Scale.isLevel | property | public | val isLevel: Boolean | -",
        "Scale.tare | field | file | private var tare: Int | -",
        "Scale.weigh(Fruit) | method | public | fun weigh(fruit: Fruit): Int | In grams.",
        "Scale.weigh(Fruit...) | method | public | fun weigh(vararg fruit: Fruit) | -",
    ];
    let with_crlf = format!("\u{feff}{}", SCALE.replace('\n', "\r\n"));
    for text in [SCALE, &with_crlf] {
        let scratch = Scratch::new(&[("Scale.kt", text)]);
        assert_eq!(
            scratch.symbols(),
            expected.map(|row| format!("Scale.kt::{row}"))
        );
    }
}

#[test]
fn only_a_malformed_file_is_named() {
    let scratch = Scratch::new(&[
        ("Sound.kt", "class Tap { fun run(f: @Wet () -> Unit) {} }\n"),
        ("build.gradle.kts", "plugins { kotlin(\"jvm\") }\n"),
        ("Torn.kt", "fun drip() {}\nfun pour() { drip() ) }\n"),
    ]);
    let status = scratch.rkg(&["status"]);
    assert!(status.contains("Torn.kt"), "{status}");
    assert!(
        !status.contains("Sound.kt") && !status.contains(".kts"),
        "{status}"
    );
    assert!(scratch.rkg(&["callers", "drip"]).contains("Torn.kt:2"));
}

#[test]
fn a_call_from_java_follows_the_name_of_a_files_class() {
    let caller = "package shed; class Job { void run() { Tools.sweep(); } }";
    let scratch = Scratch::new(&[("Job.java", caller)]);
    for (name, is_found) in [("Tools", true), ("Gear", false), ("Tools", true)] {
        let text = format!("@file:JvmName(\"{name}\")\npackage shed\nfun sweep() {{}}\n");
        scratch.write("broom.kt", &text);
        let calls = scratch.rkg(&["export", "calls"]);
        assert_eq!(calls.contains("broom.kt::sweep"), is_found, "{calls}");
    }
}
