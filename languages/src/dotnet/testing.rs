//! The attributes by which xUnit, NUnit and MSTest find tests and hooks.

use rkg_graph::SymbolKind;

/// What a runner makes of a method with this attribute, which may be written with its namespace
/// and its `Attribute` ending.
pub fn part_in_tests(attribute: &str) -> Option<SymbolKind> {
    match short_name(attribute) {
        "Test" | "TestCase" | "TestCaseSource" => Some(SymbolKind::Test),
        // Projects derive their own from these, as `SkippableFact` and `DataTestMethod` are.
        name if ["Fact", "Theory", "TestMethod"]
            .iter()
            .any(|base| name.ends_with(base)) =>
        {
            Some(SymbolKind::Test)
        }
        "SetUp" | "TearDown" | "OneTimeSetUp" | "OneTimeTearDown" => Some(SymbolKind::Fixture),
        "TestInitialize" | "TestCleanup" | "ClassInitialize" | "ClassCleanup" => {
            Some(SymbolKind::Fixture)
        }
        "AssemblyInitialize" | "AssemblyCleanup" => Some(SymbolKind::Fixture),
        _ => None,
    }
}

/// Whether the attribute's string argument names the member that gives a test its cases.
pub fn names_a_source(attribute: &str) -> bool {
    matches!(
        short_name(attribute),
        "MemberData" | "TestCaseSource" | "ValueSource" | "DynamicData"
    )
}

/// Whether xUnit runs a test class's method of this name around each of its tests, as it does the
/// class's constructor.
pub fn is_lifetime_method(name: &str) -> bool {
    matches!(name, "Dispose" | "DisposeAsync" | "InitializeAsync")
}

fn short_name(attribute: &str) -> &str {
    let name = attribute.rsplit('.').next().unwrap_or(attribute);
    name.strip_suffix("Attribute").unwrap_or(name)
}
