//! What a change breaks, in each language but Python.

use super::*;

#[test]
fn rust_methods_beside_fields_and_in_traits() {
    let lib = "\
mod report;

pub struct Stats {
    lines: u64,
}

impl Stats {
    pub fn lines(&self) -> u64 {
        self.lines
    }

    pub fn add(&mut self, count: u64) {
        self.lines += count;
    }
}

pub trait Sink {
    fn flush(&self) -> bool {
        true
    }
}

impl Sink for Stats {
    fn flush(&self) -> bool { // ! override_mismatch
        false
    }
}
";
    let report = "\
use crate::{Sink, Stats};

pub fn print(stats: &mut Stats, sink: &impl Sink) -> u64 {
    stats.add(1); // ! broken_call
    sink.flush(); // ! broken_call
    stats.lines() // ! broken_call
}
";
    let manifest = "[package]\nname = \"stats\"\nedition = \"2021\"\n";
    let review = check(
        &[
            ("Cargo.toml", manifest),
            ("src/lib.rs", lib),
            ("src/report.rs", report),
        ],
        &[
            ("src/lib.rs", "fn lines", "fn line_count"),
            ("src/lib.rs", "count: u64)", "count: u64, more: u64)"),
            ("src/lib.rs", "fn flush", "fn finish"),
        ],
    );
    let expected = [
        "renamed src/lib.rs::Sink.finish",
        "renamed src/lib.rs::Stats.line_count",
        "signature src/lib.rs::Stats.add",
    ];
    assert_eq!(crate::review::changes(&review), expected);
}

#[test]
fn typescript_imports_methods_and_globals() {
    let api = "\
export function load(path: string) {
  return path.trim()
}

export class Client {
  send(body: string) {
    return body
  }
}

export function fetch(url: string) {
  return [url, url.length]
}
";
    let page = "\
import { load } from './api' // ! broken_import
import { Client } from './api'
import { fetch } from './api'

export function show() {
  load('a') // ! broken_call
  new Client().send('b') // ! broken_call
  fetch('c') // ! possibly_broken
  return structuredClone(1)
}
";
    let stand_in = "export function fetch(url: string) {\n  return [url, url.length]\n}\n";
    check(
        &[("api.ts", api), ("page.ts", page)],
        &[
            ("api.ts", "function load", "function read"),
            ("api.ts", "body: string", "body: string, retries: number"),
            ("api.ts", stand_in, ""),
            ("page.ts", "import { fetch } from './api'\n", ""),
        ],
    );
}

#[test]
fn go_functions_and_methods_across_a_package() {
    let cello = "\
package band

type Cello struct{}

func (c *Cello) Play(note int) {}

func Tune(c *Cello) int {
\treturn 440
}

type Strings []Cello

func (s Strings) Len() int { return 4 }
";
    let stage = "\
package band

func Perform(c *Cello) {
\tTune(c) // ! broken_call
\tc.Play(1) // ! broken_call
\tStrings{}.Len() // ! broken_call
}
";
    check(
        &[
            ("go.mod", "module example.com/band\n"),
            ("cello.go", cello),
            ("stage.go", stage),
        ],
        &[
            ("cello.go", "func Tune", "func Retune"),
            ("cello.go", "func (s Strings) Len() int { return 4 }", ""),
            ("cello.go", "note int", "note int, loud bool"),
        ],
    );
}

#[test]
fn fsharp_calls_break_unless_a_new_open_may_supply_them() {
    let sums = "\
module Shop.Sums
type Rule = int -> int
module Rule =
    let twice n = n * 2
let add a b = a + b
let round n = n
type Till() =
    member _.Ring(cents: int) = ()
";
    let main = "\
module Shop.Main
open Sums
let run (till: Till) =
    Rule.twice 1 // ! broken_call
    till.Ring 5 // ! broken_call
    add 1 2 // ! unedited_caller
";
    let other = "module Shop.Other\nopen Sums\nlet one = round 1 // ! possibly_broken\n";
    check(
        &[("Sums.fs", sums), ("Main.fs", main), ("Other.fs", other)],
        &[
            ("Sums.fs", "let twice", "let double"),
            ("Sums.fs", "cents: int", "cents: int, note: string"),
            ("Sums.fs", "add a b", "add a b c"),
            ("Sums.fs", "let round n = n\n", ""),
            ("Other.fs", "open Sums", "open Sums\nopen Numerics"),
        ],
    );
}

#[test]
fn java_overloads_are_told_apart() {
    let writer = "\
package io;

public class Writer {
  public Writer(int size) {}

  public void write(String text) {
    System.out.println(text);
  }

  public void write(String text, int times) {
    System.err.print(text.repeat(times));
  }
}
";
    let main = "\
package io;

class Main {
  void run() {
    Writer writer = new Writer(1); // ! broken_call
    writer.write(\"a\");
    writer.write(\"a\", 2); // ! broken_call
  }
}
";
    let review = check(
        &[("io/Writer.java", writer), ("io/Main.java", main)],
        &[
            ("io/Writer.java", "(int size)", "()"),
            (
                "io/Writer.java",
                "write(String text, int",
                "repeat(String text, int",
            ),
        ],
    );
    let broken = findings(&review, "broken_call");
    assert!(
        broken
            .iter()
            .any(|it| it.ends_with("was renamed to `repeat`")),
        "{broken:#?}"
    );
    assert_eq!(list(&review, "changes").len(), 2);
}

#[test]
fn csharp_extensions_and_parts_break_their_callers() {
    let words = "\
static class Words
{
    public static string Shout(this Horn horn, int times)
    {
        return new string('!', times);
    }
}
";
    let part = "partial class Horn\n{\n    public void Blow(int force) { }\n}\n";
    let main = "\
partial class Horn
{
    void Play(Horn other)
    {
        other.Shout(2); // ! broken_call
        Blow(1); // ! broken_call
    }
}
";
    let review = check(
        &[
            ("Words.cs", words),
            ("Horn.Air.cs", part),
            ("Horn.cs", main),
        ],
        &[
            ("Words.cs", "Shout", "Yell"),
            ("Horn.Air.cs", "int force", "int force, int length"),
        ],
    );
    let broken = findings(&review, "broken_call");
    assert_eq!(broken.len(), 2, "{broken:#?}");
    for reason in ["was renamed to `Yell`", "length"] {
        assert!(broken.iter().any(|it| it.contains(reason)), "{broken:#?}");
    }
}

#[test]
fn swift_calls_whose_name_or_label_is_gone() {
    let oven = "\
import UIKit
struct Oven {
    func heat(to degrees: Int) {}
    func open() { print(\"the door swings\") }
    func light(for minutes: Int) {}
}
class Panel: UIViewController {
    override func viewDidLoad() {}
}
func sweep() { print(\"crumbs everywhere\") }
";
    let cook = "\
import Foundation
func cook(oven: Oven, panel: Panel) {
    oven.heat(to: 200) // ! broken_call
    oven.open() // ! broken_call
    sweep() // ! broken_call
    oven.light(for: 2) // ! unedited_caller
    panel.viewDidLoad() // ! possibly_broken
}
";
    check(
        &[("Oven.swift", oven), ("Cook.swift", cook)],
        &[
            ("Oven.swift", "to degrees", "until degrees"),
            ("Oven.swift", "func open", "func unlatch"),
            ("Oven.swift", "func sweep", "func brush"),
            ("Oven.swift", "minutes: Int", "time: Int, dim: Bool = false"),
            ("Oven.swift", "    override func viewDidLoad() {}\n", ""),
        ],
    );
}

#[test]
fn c_calls_break_with_their_prototype() {
    let main = "\
#include \"pump.h\"
int main(void) {
  prime(1); // ! broken_call
  drain(); // ! broken_call
  return stop();
}
";
    let header = "void prime(int strokes);\nvoid drain(void);\nint stop(void);\n";
    let source = "#include \"pump.h\"\nvoid prime(int strokes) {}\nvoid drain(void) {}\nint stop(void) { return 0; }\n";
    check(
        &[("main.c", main), ("pump.h", header), ("pump.c", source)],
        &[
            ("pump.h", "int strokes", "int strokes, int force"),
            ("pump.c", "int strokes", "int strokes, int force"),
            ("pump.h", "void drain(void);\n", ""),
            ("pump.c", "void drain(void) {}\n", ""),
        ],
    );
}

#[test]
fn a_call_that_no_longer_fits_an_extension_of_a_librarys_type_is_doubted() {
    let kotlin = "\
fun String.slug(gap: Char = '-') = this
fun title() = \"a\".slug() // ! possibly_broken
";
    let csharp = "\
static class Money {
    public static decimal Cents(this decimal sum, int places = 2) => sum;
    static decimal Due() => 1m.Cents(); // ! possibly_broken
}
";
    check(
        &[("Text.kt", kotlin), ("Money.cs", csharp)],
        &[("Text.kt", " = '-'", ""), ("Money.cs", " = 2", "")],
    );
}

#[test]
fn a_missing_argument_needs_no_name() {
    let source = "void prime(int) {}\nvoid start() { prime(1); } // ! broken_call\n";
    let review = check(
        &[("pump.cc", source)],
        &[("pump.cc", "(int)", "(int, int)")],
    );
    let message = text(&list(&review, "findings")[0], "message");
    assert!(message.ends_with("misses an argument"), "{message}");
}
