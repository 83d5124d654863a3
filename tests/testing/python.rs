//! pytest and unittest: what is a test, and which fixture a name means.

use std::fs;

use serde_json::json;

use crate::support::{Mcp, Scratch};

const TILL: &str = "\
class Till:
    def open(self): ...
    def __enter__(self): return self
    def __exit__(self, *error): ...
    def __len__(self): return 0

class Safe:
    def open(self): ...

def audit(): ...
def unused(): ...
";

const CONFTEST: &str = "\
import pytest
from till import Till

@pytest.fixture
def store():
    with Till() as till:
        yield till
";

const NEARER_CONFTEST: &str = "\
import pytest
from till import Safe, audit

@pytest.fixture(name='store')
def safe():
    return Safe()

@pytest.fixture(autouse=True)
def audited():
    audit()
";

const TESTS: &str = "\
import pytest

def test_opens(store):
    store.open()

class TestCount:
    @pytest.mark.parametrize('store', [[]])
    def test_given(self, store):
        len(store)

    def test_empty(self, store):
        assert len(store) == 0
";

fn shop() -> Scratch {
    Scratch::new(&[
        ("till.py", TILL),
        ("conftest.py", CONFTEST),
        ("tests/test_till.py", TESTS),
    ])
}

#[test]
fn a_fixture_gives_its_type_and_its_calls_to_the_tests_that_ask_for_it() {
    let scratch = shop();
    let opens = ["test_opens: calls Till.open"];
    assert_eq!(scratch.tests_of("Till.open"), opens);
    assert_eq!(scratch.tests_of("Safe.open"), [""; 0]);
    assert_eq!(
        scratch.tests_of("Till.__len__")[0],
        "TestCount.test_empty: implicitly calls Till.__len__"
    );
    let exits = [
        "test_opens: uses the fixture store → Till.__exit__",
        "TestCount.test_empty: uses the fixture store → Till.__exit__",
    ];
    assert_eq!(scratch.tests_of("Till.__exit__"), exits);
}

#[test]
fn the_three_commands_and_the_tool_on_a_small_suite() {
    let scratch = shop();
    let questions: [&[&str]; 5] = [
        &["tests", "Till"],
        &["tests", "unused"],
        &["test-deps", "test_opens"],
        &["fixtures"],
        &["fixtures", "store"],
    ];
    let answers = questions.map(|one| format!("$ rkg {}\n{}", one.join(" "), scratch.rkg(one)));
    insta::assert_snapshot!(answers.join("\n"));

    let test = &scratch.json(&["tests", "test_given"])["tests"][0];
    assert_eq!(test["id"], "tests/test_till.py::TestCount.test_given");
    assert_eq!(test["path"], "tests/test_till.py");
    assert_eq!(test["line"], 7);
    assert_eq!(
        Mcp::start(&scratch).call("get_tests", json!({"name": "Till"})),
        scratch.rkg(&["tests", "Till", "--format", "markdown"])
    );
}

#[test]
fn an_updated_index_follows_each_conftest_as_a_cold_one_does() {
    let scratch = shop();
    let check = |opened: &str, audits: usize| {
        assert_eq!(
            scratch.tests_of(opened),
            [format!("test_opens: calls {opened}")]
        );
        assert_eq!(scratch.tests_of("audit").len(), audits);
        let updated = scratch.rkg(&["export", "graph"]);
        scratch.rkg(&["index", "--force"]);
        assert_eq!(updated, scratch.rkg(&["export", "graph"]));
    };
    check("Till.open", 0);
    scratch.write("tests/conftest.py", NEARER_CONFTEST);
    check("Safe.open", 3);
    let on_request = NEARER_CONFTEST.replace("True", "False");
    scratch.write("tests/conftest.py", &on_request);
    check("Safe.open", 0);
    let passed_on = on_request.replace("():\n    return Safe()", "(store):\n    return store");
    scratch.write("tests/conftest.py", passed_on);
    check("Till.open", 0);
    scratch.write("plugin.py", NEARER_CONFTEST);
    scratch.write("tests/conftest.py", "pytest_plugins = ['plugin']\n");
    check("Safe.open", 3);
    fs::remove_file(scratch.root.join("tests/conftest.py")).unwrap();
    check("Till.open", 0);
}

#[test]
fn an_overriding_fixture_runs_for_inherited_tests_but_not_for_a_sibling_class() {
    let tests = "\
import unittest
from till import audit

class Base(unittest.TestCase):
    def setUp(self): ...
    def test_shared(self): ...

class Audited(Base):
    def setUp(self):
        audit()

class Sibling(Base):
    def test_own(self): ...
";
    let scratch = Scratch::new(&[("till.py", TILL), ("test_till.py", tests)]);
    let callers = scratch.rkg(&["callers", "Audited.setUp"]);
    assert!(callers.contains("Base.test_shared"), "{callers}");
    assert!(!callers.contains("test_own"), "{callers}");
}

#[test]
fn an_inherited_test_is_run_under_the_classes_that_a_runner_collects() {
    let tests = "\
import unittest
from till import Till, audit

class Mixin:
    def setUp(self):
        audit()

    def test_opens(self):
        Till().open()

class Front(Mixin, unittest.TestCase): ...

class Back(Mixin, unittest.TestCase):
    def test_opens(self): ...
";
    let scratch = Scratch::new(&[("till.py", TILL), ("test_till.py", tests)]);
    let command = ["pytest test_till.py::Front::test_opens"];
    assert_eq!(scratch.commands_for("Till.open"), command);
    let audits = [
        "Mixin.test_opens: uses the fixture Mixin.setUp → audit",
        "Back.test_opens: uses the fixture Mixin.setUp → audit",
    ];
    assert_eq!(scratch.tests_of("audit"), audits);
}

#[cfg(unix)]
#[test]
fn a_shell_passes_a_hostile_path_on_as_one_argument() {
    let path = "-x $(touch made) `touch made`;'\"/test_till.py";
    let test = "from till import audit\ndef test_audit():\n    audit()\n";
    let scratch = Scratch::new(&[("till.py", TILL), (path, test)]);
    let command = &scratch.commands_for("audit")[0];
    let script = format!("pytest() {{ printf '<%s>' \"$@\"; }}; {command}");
    let run = crate::support::Run::of(scratch.command("sh").args(["-c", &script]));
    assert_eq!(run.succeeded(), format!("<./{path}::test_audit>"));
    assert!(!scratch.root.join("made").exists());
}

#[test]
fn a_module_holds_tests_however_it_imports_pytest() {
    for import in ["import pytest as pt", "import os, pytest"] {
        let tests = format!("{import}\nfrom till import audit\ndef test_audit():\n    audit()\n");
        let scratch = Scratch::new(&[("till.py", TILL), ("checks.py", &tests)]);
        let command = ["pytest checks.py::test_audit"];
        assert_eq!(scratch.commands_for("audit"), command, "{import}");
    }
}
