//! C and C++ through the built binary: symbols, faults, tests, callbacks and edits to headers.

use crate::support::Scratch;

const SCALE: &str = "#pragma once
/** The most that fits. */
#define MAX_GRAMS 500
#define HEAVIER(a, b) \\
  ((a) > (b))
namespace market {
typedef struct { int grams; } Ticket;
enum class Unit { Gram };

// Weighs fruit.
class MARKET_API Scale {
 public:
  Scale();
  /// In grams.
  int Weigh(const Fruit& fruit) const;
  int Weigh(const Fruit& fruit, int count) { return count; }
 private:
  int tare_ GUARDED_BY(mutex_); // Not its docs.
  int most_;
};
inline Scale::Scale() : tare_(0) {}
}
";

#[test]
fn symbols_have_ids_signatures_and_docs() {
    let source =
        "static int count;\nint market::Scale::Weigh(const Fruit& fruit) const { return 1; }\n";
    let scratch = Scratch::new(&[("scale.h", SCALE), ("scale.cc", source)]);
    let expected = [
        "scale.cc::count | variable | file | static int count | -",
        "scale.cc::market.Scale.Weigh | method | public | int market::Scale::Weigh(const Fruit& fruit) const | -",
        "scale.h::HEAVIER | macro | public | #define HEAVIER(a, b) | -",
        "scale.h::MAX_GRAMS | macro | public | #define MAX_GRAMS 500 | The most that fits.",
        "scale.h::Scale | class | public | class MARKET_API Scale | Weighs fruit.",
        "scale.h::Scale.Scale | constructor | public | inline Scale::Scale() | -",
        "scale.h::Scale.Weigh(const Fruit& const) | method | public | int Weigh(const Fruit& fruit) const | In grams.",
        "scale.h::Scale.Weigh(const Fruit&,int) | method | public | int Weigh(const Fruit& fruit, int count) | -",
        "scale.h::Scale.most_ | field | public | int most_ | -",
        "scale.h::Scale.tare_ | field | public | int tare_ GUARDED_BY(mutex_) | -",
        "scale.h::Ticket | struct | public | typedef struct Ticket | -",
        "scale.h::Ticket.grams | field | public | int grams | -",
        "scale.h::Unit | enum | public | enum class Unit | -",
        "scale.h::Unit.Gram | variant | public | Gram | -",
    ];
    assert_eq!(scratch.symbols(), expected);
}

#[test]
fn a_malformed_file_is_named_and_one_with_macros_is_not() {
    let scratch = Scratch::new(&[
        (
            "open.c",
            "int sound(void) { return 1; }\nint cut(void) { return sound(;\n",
        ),
        ("typo.cpp", "int sum(int a) {\n  return a + * / 2;\n}\n"),
        ("scale.h", SCALE),
        (
            "lists.c",
            "void walk(void) {\n  LIST_EACH(struct item *, at) { visit(at); }\n}\n",
        ),
    ]);
    let status = scratch.rkg(&["status"]);
    let named = ["open.c", "typo.cpp", "scale.h", "lists.c"].map(|path| status.contains(path));
    assert_eq!(named, [true, true, false, false], "{status}");
}

#[test]
fn damage_is_named_even_beside_macros() {
    let files = [
        (
            "cut_head.c",
            "API int one(void) { return ONE; }\nAPI int tw",
        ),
        ("cut_comment.c", "int one(void) { return 1; }\n/* The sec"),
        (
            "cut_guard.h",
            "#ifndef GUARD\n#define GUARD\nint one(void);\n",
        ),
        ("cut_text.cc", "void Run() {\n  LOG(\"never closed);\n}\n"),
        ("brace.cc", "TEST(Sum, Adds) {\n  CHECK(1);\n}\n}\n"),
        (
            "operand.c",
            "int one(void) {\n  int a = MAX_SIZE + ;\n  return a;\n}\n",
        ),
        (
            "twice.cc",
            "void Run() {\n  std::vector<int> a = = SIZE;\n}\n",
        ),
        (
            "sound_bits.h",
            "struct flags {\n  int on : 1;\n  uint8_t : 0;\n  const Word(Sym) *at;\n};\n",
        ),
        (
            "sound_marks.cc",
            "struct A : B { using B::operator=; };\nvoid Run() {\n  APPLY(+, =, );\n  for (;;) [=, &a] { a++; }();\n}\n",
        ),
    ];
    let status = Scratch::new(&files).rkg(&["status"]);
    for (path, _) in files {
        assert_eq!(
            status.contains(path),
            !path.starts_with("sound"),
            "{path}\n{status}"
        );
    }
}

/// No edit touches `stall.cc`, yet each one changes its callee.
#[test]
fn a_call_follows_edits_to_the_headers_and_the_definitions_behind_it() {
    let scratch = Scratch::new(&[
        (
            "stall.cc",
            "#include \"market.h\"\nvoid Sell() { Ring(1); }\n",
        ),
        ("market.h", ""),
        ("till.h", "void Ring(int pence);\n"),
        ("bell.h", "void Ring(int times);\n"),
    ]);
    let edits = [
        ("market.h", "#include \"till.h\"\n", "till.h::Ring"),
        ("till.cc", "void Ring(int pence) {}\n", "till.cc::Ring"),
        (
            "till.cc",
            "static void Ring(int pence) {}\n",
            "till.h::Ring",
        ),
        ("market.h", "#include <bell.h>\n", "bell.h::Ring"),
    ];

    scratch.rkg(&["index"]);
    for (path, text, callee) in edits {
        scratch.write(path, text);
        let updated = scratch.rkg(&["export", "calls"]);
        let target = format!(r#""resolved","target":{{"id":"{callee}""#);
        assert!(updated.contains(&target), "{text}\n{updated}");
        scratch.rkg(&["index", "--force"]);
        assert_eq!(updated, scratch.rkg(&["export", "calls"]), "{text}");
    }
}

#[test]
fn a_function_that_is_stored_is_called_where_its_pointer_is() {
    let header = "struct door { void (*on_open)(void); };\nvoid greet(void);\nvoid wave(void);\n\
                  void watch(struct door *door, void (*hook)(void));\n";
    let door = "#include \"door.h\"\n\
                void watch(struct door *door, void (*hook)(void)) { door->on_open = hook; }\n\
                void swing(struct door *door) { door->on_open(); }\n";
    let main = "#include \"door.h\"\nvoid hire(struct door *door) {\n  watch(door, greet);\n  watch(door, &wave);\n}\n";
    let porter = "#include \"door.h\"\nvoid greet(void) {}\nvoid wave(void) {}\n";
    let scratch = Scratch::new(&[
        ("door.h", header),
        ("door.c", door),
        ("main.c", main),
        ("porter.c", porter),
    ]);
    for hook in ["porter.c::greet", "porter.c::wave"] {
        let callers = scratch.rkg(&["callers", hook]);
        assert!(callers.contains("swing"), "{callers}");
    }
}
