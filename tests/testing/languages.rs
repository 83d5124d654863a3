//! The tests of Rust, JavaScript, Go and Java, and the commands that run them.

use crate::support::Scratch;

const CARGO: (&str, &str) = ("Cargo.toml", "[package]\nname = \"till\"\n");

#[test]
fn rust_tests_are_known_by_an_attribute_or_by_the_macro_that_makes_them() {
    let sums = "\
pub fn add() {}

#[cfg(test)]
mod tests {
    use super::*;
    macro_rules! case {
        ($name:ident, $value:expr) => { #[test] fn $name() { $value; } };
    }
    #[test]
    fn plain() { add(); }
    #[tokio::test(flavor = \"multi_thread\")]
    async fn awaited() { add(); }
    case!(local, add());
    check!(foreign, || add());
    proptest! {
        #[test]
        fn any(n in 0..9) { add(); }
    }
    #[fixture]
    fn sum() { add() }
    #[rstest]
    fn given(sum: ()) {}
    fn helper() { add(); }
}
register!(no_test, add());
";
    let scratch = Scratch::new(&[CARGO, ("src/lib.rs", "mod sums;\n"), ("src/sums.rs", sums)]);
    let expected = [
        "tests.plain: calls add",
        "tests.awaited: calls add",
        "tests.local: calls add",
        "tests.foreign: calls add",
        "tests.any: calls add",
        "tests.given: uses the fixture tests.sum → add",
    ];
    assert_eq!(scratch.tests_of("add"), expected);
    let commands = [
        "cargo test -- --exact sums::tests::plain sums::tests::awaited",
        "cargo test -- sums::tests::local sums::tests::foreign sums::tests::any sums::tests::given",
    ];
    assert_eq!(scratch.commands_for("add"), commands);
}

#[test]
fn a_test_that_starts_the_built_program_reaches_what_main_does() {
    let test = "const TILL: &str = env!(\"CARGO_BIN_EXE_till\");\n\
                clitest!(starts, || Command::new(TILL));\n";
    let main = "fn main() { open(); }\nfn open() {}\n";
    let scratch = Scratch::new(&[CARGO, ("src/main.rs", main), ("tests/cli.rs", test)]);
    let expected = ["starts: reads TILL → main (as a program) → open"];
    assert_eq!(scratch.tests_of("open"), expected);
}

#[test]
fn javascript_blocks_are_named_by_their_titles_and_get_the_hooks_around_them() {
    let tests = "\
import { describe, it, beforeEach } from 'vitest'
import { add, reset } from './till'
describe('till', () => {
  beforeEach(() => reset())
  it('adds 1.5 (twice)', () => { add() })
  describe.each([1])('of %i', () => {
    beforeEach(() => {})
    it.skip('it\\'s empty', async () => {})
  })
})
test('alone', function () { add() })
function matches(test) { test('no test', () => add()) }
";
    let scratch = Scratch::new(&[
        (
            "web/package.json",
            r#"{"devDependencies": {"vitest": "3"}}"#,
        ),
        (
            "web/till.ts",
            "export function add() {}\nexport function reset() {}\n",
        ),
        ("web/till.test.ts", tests),
    ]);
    let mut adds = scratch.tests_of("add");
    adds.sort();
    let expected = ["alone: calls add", "till.\"adds 1.5 (twice)\": calls add"];
    assert_eq!(adds, expected);
    let resets = [
        "till.\"adds 1.5 (twice)\": uses the fixture till.beforeEach → reset",
        "till.of %i.it\\'s empty: uses the fixture till.beforeEach → reset",
    ];
    assert_eq!(scratch.tests_of("reset"), resets);

    let command = &scratch.commands_for("adds 1.5 (twice)")[0];
    let expected = r"(cd web/ && npx vitest run till.test.ts -t 'till.+adds 1\.5 \(twice\)$')";
    assert_eq!(command, expected);
}

#[test]
fn go_tests_are_known_by_their_names_and_get_test_main() {
    let tests = "\
package till
import \"testing\"
func TestAdd(t *testing.T) { t.Run(\"one\", func(t *testing.T) { Add() }) }
func BenchmarkAdd(b *testing.B) { Add() }
func Testify(t *testing.T) { Add() }
";
    let main = "package till\nimport \"testing\"\nfunc TestMain(m *testing.M) { Reset() }\n";
    let source = "package till\nfunc Add() {}\nfunc Reset() {}\nfunc TestLine(n int) { Add() }\n";
    let scratch = Scratch::new(&[
        ("go.mod", "module example.com/shop\n"),
        ("till/till.go", source),
        ("till/till_test.go", tests),
    ]);
    let commands = [
        "go test ./till/ -run '^TestAdd$'",
        "go test -run '^$' ./till/ -bench '^BenchmarkAdd$'",
    ];
    assert_eq!(scratch.commands_for("Add"), commands);
    assert_eq!(scratch.tests_of("Reset"), [""; 0]);
    scratch.write("till/main_test.go", main);
    assert_eq!(
        scratch.tests_of("Reset")[0],
        "TestAdd: uses the fixture TestMain → Reset"
    );
}

#[test]
fn junit_tests_get_the_hooks_of_their_bases_and_run_under_concrete_classes() {
    let base = "\
abstract class BaseTest {
  @BeforeEach void prepare() { Till.reset(); }
  @Test void shared() { Till.add(); }
}
";
    let test = "\
class TillTest extends BaseTest {
  @ParameterizedTest @MethodSource(\"sums\") void sums(int sum) {}
  @Nested class Empty { @org.junit.jupiter.api.Test void stays() {} }
  void helper() { Till.add(); }
}
";
    let till = "class Till { static void add() {} static void reset() {} }\n";
    let scratch = Scratch::new(&[
        ("core/pom.xml", "<project/>\n"),
        ("core/src/main/java/Till.java", till),
        ("core/src/test/java/BaseTest.java", base),
        ("core/src/test/java/TillTest.java", test),
    ]);
    assert_eq!(scratch.tests_of("add"), ["BaseTest.shared: calls Till.add"]);
    let command = ["mvn -f core/ test '-Dtest=TillTest#shared'"];
    assert_eq!(scratch.commands_for("add"), command);
    let mut resets = scratch.tests_of("reset");
    resets.sort();
    let way = "uses the fixture BaseTest.prepare → Till.reset";
    let tests = ["BaseTest.shared", "TillTest.Empty.stays", "TillTest.sums"];
    assert_eq!(resets, tests.map(|test| format!("{test}: {way}")));
}

#[test]
fn kotlin_tests_run_under_the_task_of_their_source_set() {
    let test = |class: &str| {
        format!(
            "class {class} {{\n  @BeforeTest fun prepare() = reset()\n  @Test fun `adds up`() = add()\n}}\n"
        )
    };
    let scratch = Scratch::new(&[
        ("core/build.gradle.kts", ""),
        (
            "core/src/commonMain/Till.kt",
            "fun add() {}\nfun reset() {}\n",
        ),
        ("core/src/commonTest/Shared.kt", &test("Shared")),
        ("app/build.gradle.kts", "plugins {}\nandroid {}\n"),
        ("app/src/test/Local.kt", &test("Local")),
        ("app/src/androidTest/Device.kt", &test("Device")),
    ]);
    let mut commands = scratch.commands_for("add");
    commands.sort();
    let expected = [
        "gradle -p app/ connectedAndroidTest",
        "gradle -p app/ testDebugUnitTest --tests '*Local.adds up'",
        "gradle -p core/ jvmTest --tests '*Shared.adds up'",
    ];
    assert_eq!(commands, expected);
    let hooked = "Shared.adds up: uses the fixture Shared.prepare → reset".to_owned();
    assert!(scratch.tests_of("reset").contains(&hooked));
}

#[test]
fn dotnet_tests_get_their_hooks_and_run_by_the_end_of_their_names() {
    let xunit = "\
public abstract class Shared { [Fact] public void Adds() => Till.Add(); }
public class TillTests : Shared {
  public TillTests() { Till.Reset(); }
  public class Empty { [Xunit.Theory] public void Stays(int sum) => Till.Add(); }
  [Fact] public void Opens() {}
  void Helper() => Till.Add();
}
";
    let others = "\
[TestFixture(1)] public class Sized {
  public Sized(int size) {}
  [SetUp] public void Prepare() => Till.Reset();
  [TestCase(2)] public void Grows(int by) => Till.Add();
}
[TestClass] public class Plain { [TestMethod] public void Sums() => Till.Add(); }
";
    let till = "static class Till { public static void Add() {} public static void Reset() {} }\n";
    let scratch = Scratch::new(&[
        ("Till.cs", till),
        ("unit/Unit.csproj", "<Project />\n"),
        ("unit/deep/TillTests.cs", xunit),
        ("others/Others.csproj", "<Project />\n"),
        ("others/Checks.cs", others),
    ]);
    let mut commands = scratch.commands_for("Add");
    commands.sort();
    let expected = [
        "dotnet test others/Others.csproj --filter 'FullyQualifiedName~.Grows|FullyQualifiedName~Plain.Sums'",
        "dotnet test unit/Unit.csproj --filter 'FullyQualifiedName~TillTests.Adds|FullyQualifiedName~TillTests+Empty.Stays'",
    ];
    assert_eq!(commands, expected);
    let resets = scratch.tests_of("Reset");
    for test in [
        "Sized.Grows: uses the fixture Sized.Prepare → Till.Reset",
        "TillTests.Opens: uses the fixture TillTests.TillTests → Till.Reset",
    ] {
        assert!(resets.iter().any(|one| one == test), "{resets:#?}");
    }
}

#[test]
fn swift_tests_run_through_the_package_manager_or_xcode() {
    let old = "\
import XCTest
final class TillTests: XCTestCase {
    override func setUp() { reset() }
    func testSums() { add() }
    func testHelper(with count: Int) { add() }
}
";
    let new = "\
import Testing
struct Drawer {
    @Test(\"opens\") func opens() { unlock() }
}
@Test func `stays shut`() { lock() }
";
    let till = "func add() {}\nfunc reset() {}\nfunc unlock() {}\nfunc lock() {}\n";
    let files = [
        ("shop/Till/Till.swift", till),
        ("shop/TillTests/Old.swift", old),
        ("shop/TillTests/New.swift", new),
        ("shop/Till.xcodeproj/project.pbxproj", ""),
    ];
    let scratch = Scratch::new(&files);
    assert_eq!(scratch.tests_of("add"), ["TillTests.testSums: calls add"]);
    let way = "TillTests.testSums: uses the fixture TillTests.setUp → reset";
    assert_eq!(scratch.tests_of("reset"), [way]);
    let xcode = "xcodebuild test -project shop/Till.xcodeproj -scheme Till";
    let command = format!("{xcode} -only-testing:TillTests/Drawer");
    assert_eq!(scratch.commands_for("unlock"), [command]);

    scratch.write("shop/Package.swift", "// swift-tools-version:6.0\n");
    for (function, filter) in [
        ("add", r"TillTests/testSums\b"),
        ("unlock", r"Drawer/opens\b"),
        ("lock", "[./].stays.shut"),
    ] {
        let command = format!("swift test --package-path shop/ --filter '{filter}'");
        assert_eq!(scratch.commands_for(function), [command]);
    }
}

#[test]
fn cpp_tests_run_through_the_outermost_build_with_a_filter_for_googletest() {
    let google = "\
#include \"till.h\"
struct TillTest : testing::Test { void SetUp() override { Reset(); } };
TEST_F(TillTest, Adds) { EXPECT_EQ(Add(), 1); }
TEST_P(Sums, Add) { Add(); }
";
    let catch = "#include \"till.h\"\nTEST_CASE(\"it rings\") { SECTION(\"once\") { Ring(); } }\n";
    let scratch = Scratch::new(&[
        ("CMakeLists.txt", ""),
        ("test/CMakeLists.txt", ""),
        ("till.h", "int Add();\nvoid Reset();\nvoid Ring();\n"),
        ("test/till_test.cc", google),
        ("test/bell.cpp", catch),
    ]);
    let filtered = "cmake --build build && env 'GTEST_FILTER=TillTest.Adds' ctest --test-dir build";
    assert_eq!(scratch.commands_for("Reset"), [filtered]);
    let both = scratch.commands_for("till.h::Add").concat();
    assert!(
        both.contains("TillTest.Adds") && both.contains("*Sums*.Add*"),
        "{both}"
    );
    assert_eq!(
        scratch.commands_for("Ring"),
        ["cmake --build build && ctest --test-dir build"]
    );
}

#[test]
fn fsharp_tests_run_by_attribute_or_by_title() {
    let facts = "module Facts\n[<Fact>]\nlet ``it adds`` () = Sums.add 1 2\n";
    let lists = "\
module Lists
let all =
    testList \"sums\" [
        testCase \"adds up\" <| fun () -> Sums.add 1 2
        testTheory \"adds each\" [ 1; 2 ] <| fun n -> Sums.add n n
    ]
";
    let scratch = Scratch::new(&[
        ("tests/All.fsproj", "<Project/>\n"),
        ("tests/Sums.fs", "module Sums\nlet add a b = a + b\n"),
        ("tests/Facts.fs", facts),
        ("tests/Lists.fs", lists),
    ]);
    let mut commands = scratch.commands_for("add");
    commands.sort();
    let expected = [
        "dotnet run --project tests/All.fsproj -- --filter-test-case 'adds up'",
        "dotnet run --project tests/All.fsproj -- --filter-test-list 'adds each'",
        "dotnet test tests/All.fsproj --filter 'FullyQualifiedName~.it adds'",
    ];
    assert_eq!(commands, expected);
}
