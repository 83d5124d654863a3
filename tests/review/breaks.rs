//! What a change breaks. A line that must be reported ends in a comment `! kind`, and no other
//! line may be.

mod languages;

use std::collections::BTreeSet;

use serde_json::Value;

use super::{Edit, edited, findings, list, text};

#[track_caller]
fn check(files: &[(&str, &str)], edits: &[Edit<'_>]) -> Value {
    let scratch = edited(files, edits);
    let mut expected = BTreeSet::new();
    for (path, _) in files {
        let source = std::fs::read_to_string(scratch.root.join(path)).unwrap();
        for (line, number) in source.lines().zip(1..) {
            let marks = line.split(" ! ").skip(1);
            expected.extend(marks.map(|kind| format!("{path}:{number} {kind}")));
        }
    }
    let run = scratch.run(&["review", "--check", "--json"]);
    let review: Value = serde_json::from_str(&run.stdout).expect(&run.stderr);
    let placed = list(&review, "findings").iter();
    let placed = placed.filter(|it| it["kind"] != "no_test_found");
    let found =
        placed.map(|it| format!("{}:{} {}", text(it, "path"), it["line"], text(it, "kind")));
    assert_eq!(
        found.collect::<BTreeSet<_>>(),
        expected,
        "{:#}",
        review["findings"]
    );
    let is_broken = expected.iter().any(|it| it.contains(" broken_"));
    assert_eq!(run.code, Some(is_broken.into()));
    review
}

#[test]
fn python_calls_that_dangle_or_no_longer_fit() {
    let cart = "\
class Cart:
    def total(self):
        return 1

    def discount(self):
        return self.total() * 0.1  # ! broken_call

    def add(self, item, count=1):
        return item

    def clear(self):
        return None


class Gift:
    pass


def rate_for(region):
    return len(region) + 2
";
    let invoice = "\
from cart import Cart
from cart import rate_for  # ! broken_import
from cart import Gift  # ! broken_import


class Voucher(Gift):  # ! broken_base
    pass


def render(cart: Cart):
    cart.total()  # ! broken_call
    cart.add(1, count=2)  # ! broken_call
    cart.add(1, 2)  # ! unedited_caller
    cart.clear()  # ! broken_call
    return rate_for('eu')  # ! broken_call
";
    let untyped = "\
def export(thing):
    thing.total()  # ! possibly_broken
    thing.clear()  # ! possibly_broken
    thing.discount()
";
    let review = check(
        &[
            ("cart.py", cart),
            ("invoice.py", invoice),
            ("report.py", untyped),
        ],
        &[
            ("cart.py", "total(self)", "total(self, region)"),
            ("cart.py", "count=1", "quantity=1"),
            (
                "cart.py",
                "\n    def clear(self):\n        return None\n",
                "",
            ),
            ("cart.py", "class Gift:\n    pass\n", ""),
            ("cart.py", "def rate_for", "def tax_rate"),
        ],
    );
    let broken = findings(&review, "broken_call");
    for message in [
        "invoice.py:11 the call of `Cart.total` misses `region`",
        "invoice.py:12 the call of `Cart.add` passes `count`, which is no parameter",
        "invoice.py:14 `Cart.clear` was removed",
        "invoice.py:15 `rate_for` was renamed to `tax_rate`",
    ] {
        assert!(broken.iter().any(|it| it == message), "{broken:#?}");
    }
}

#[test]
fn a_member_that_a_library_may_supply_is_broken_only_if_it_lives_on() {
    let store = "\
from orm import Model


class Store(Model):
    def save(self):
        return super().save()

    def restock(self, count):
        self.count = count + self.reserve


def run(store: Store):
    store.save()  # ! possibly_broken
    store.restock(1)  # ! broken_call
";
    check(
        &[("store.py", store)],
        &[
            (
                "store.py",
                "    def save(self):\n        return super().save()\n\n",
                "",
            ),
            ("store.py", "def restock", "def refill"),
        ],
    );
}

#[test]
fn overrides_that_come_apart_and_calls_that_change_their_meaning() {
    let shapes = "\
class Shape:
    def area(self):
        return 0

    def scale(self, by):
        return self

    def name(self):
        return 'shape'


class Square(Shape):
    def area(self):  # ! override_mismatch
        return 4

    def scale(self, by):  # ! override_mismatch
        return Square()

    def name(self):  # ! override_mismatch
        return 'a square with four sides'


def describe(square: Square):
    return square.name()  # ! possibly_broken
";
    check(
        &[("shapes.py", shapes)],
        &[
            ("shapes.py", "def area", "def surface"),
            ("shapes.py", "scale(self, by)", "scale(self, by, origin)"),
            ("shapes.py", "name(self):  #", "title(self):  #"),
        ],
    );
}

#[test]
fn old_flaws_and_finished_refactorings_raise_no_alarm() {
    let tools = "def pad(text, width):\n    return text.ljust(width)\n";
    let page = "\
from tools import pad


def head():
    return pad('a', 2) + missing()


def foot():
    return pad('b', 1, 2, 3)
";
    check(
        &[("tools.py", tools), ("page.py", page)],
        &[
            ("tools.py", "ljust", "rjust"),
            ("page.py", "def head():\n", "def head():\n    print()\n"),
            ("page.py", "def foot", "def tail"),
        ],
    );
    check(
        &[
            ("tools.py", tools),
            ("page.py", "from tools import pad\n\npad('a', 2)\n"),
        ],
        &[
            ("tools.py", "def pad", "def fill"),
            ("page.py", "pad\n\npad", "fill\n\nfill"),
        ],
    );
}

#[test]
fn a_new_call_of_what_the_change_removes_is_broken() {
    let tools = "def pad(text):\n    return text\n\n\ndef trim(text):\n    return text.strip()\n";
    check(
        &[("tools.py", tools), ("page.py", "import tools\n")],
        &[
            ("tools.py", "def pad(text):\n    return text\n", ""),
            (
                "page.py",
                "tools\n",
                "tools\n\ntools.pad('a')  # ! broken_call\n",
            ),
        ],
    );
}

#[test]
fn a_new_call_that_never_fitted_is_only_doubted() {
    let tools = "def pad(text, width):\n    return text\n";
    check(
        &[("tools.py", tools), ("page.py", "import tools\n")],
        &[(
            "page.py",
            "tools\n",
            "tools\n\ntools.pad('a')  # ! possibly_broken\n",
        )],
    );
}

#[test]
fn a_file_that_does_not_parse_proves_nothing() {
    let page = "from tools import pad\n\npad('a')\n";
    let files = [
        ("tools.py", "def pad(text):\n    return text\n"),
        ("page.py", page),
    ];
    let scratch = edited(&files, &[("tools.py", "def pad(text):", "def (pad text")]);
    let review = scratch.json(&["review", "--check"]);
    assert_eq!(findings(&review, "syntax_error").len(), 1);
    assert_eq!(findings(&review, "possibly_broken").len(), 2, "{review:#}");
}
