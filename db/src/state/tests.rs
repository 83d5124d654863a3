use std::collections::BTreeMap;
use std::fs;

use rkg_graph::{Span, SymbolId};
use tempfile::TempDir;

use super::*;

fn version_1() -> (TempDir, State) {
    state_from(include_str!("../../fixtures/state-v1.sql"))
}

fn version_2() -> (TempDir, State) {
    state_from(include_str!("../../fixtures/state-v2.sql"))
}

fn state_from(script: &str) -> (TempDir, State) {
    let (folder, state) = state_with(b"");
    let connection = Connection::open(&state.path).unwrap();
    connection.execute_batch(script).unwrap();
    (folder, state)
}

fn state_with(bytes: &[u8]) -> (TempDir, State) {
    let folder = tempfile::tempdir().unwrap();
    let state = State::at(&folder.path().join("state.db"));
    fs::write(&state.path, bytes).unwrap();
    (folder, state)
}

fn sets(name: &str, ranges: &[(u32, u32)]) -> BTreeMap<String, Vec<Span>> {
    let spans = ranges.iter().map(|&(start_line, end_line)| Span {
        start_line,
        end_line,
    });
    BTreeMap::from([(name.to_owned(), spans.collect())])
}

fn line(ran: Option<bool>, branches: u32, branches_taken: u32) -> LineCoverage {
    LineCoverage {
        ran,
        branches,
        branches_taken,
    }
}

fn suite(name: &str, format: &str) -> Suite {
    Suite {
        name: name.to_owned(),
        format: format.to_owned(),
    }
}

fn unit_measurement() -> Measurement {
    Measurement {
        text_hash: Some(u64::MAX - 1),
        lines: BTreeMap::from([
            (2, line(Some(true), 2, 1)),
            (3, line(Some(false), 0, 0)),
            (4, line(None, 2, 2)),
        ]),
        tests: sets("tests/test_cart.py::test_total[é]", &[(2, 2), (4, 5)]),
        symbols: sets("Cart.total", &[(2, 5)]),
    }
}

#[track_caller]
fn assert_holds_the_fixture(state: &State) {
    let marks = [
        ("README.md".to_owned(), 7),
        ("cart.py::Cart.total".to_owned(), u64::MAX),
    ];
    assert_eq!(state.marks().unwrap(), BTreeMap::from(marks));
    assert_eq!(
        state.suites().unwrap(),
        [suite("browser", "lcov"), suite("unit", "coverage.py")]
    );

    let browser = Measurement {
        lines: BTreeMap::from([(3, line(Some(true), 0, 0))]),
        ..Measurement::default()
    };
    let expected = [("browser", browser), ("unit", unit_measurement())];
    let expected = expected.map(|(suite, measurement)| Measured {
        suite: suite.to_owned(),
        measurement,
    });
    assert_eq!(
        state.measurements(&["cart.py"]).unwrap()["cart.py"],
        expected
    );
}

#[test]
fn version_1_opens_whole() {
    let (_folder, state) = version_1();
    assert_holds_the_fixture(&state);
    assert_eq!(calls(&state), []);
}

fn calls(state: &State) -> Vec<Call> {
    let calls = state.calls(i64::MIN, &[]).unwrap();
    calls.iter().map(|call| Call::clone(call)).collect()
}

fn fixture_call() -> Call {
    let symbol = |path: &str, qualified: &str, text_hash, lines| CallSymbol {
        id: SymbolId {
            path: path.into(),
            qualified: qualified.into(),
        },
        text_hash,
        lines,
    };
    let lines = vec![(2, 1), (3, u32::MAX), (5, 3)];
    Call {
        id: 7,
        connection: -5,
        time: 1_798_200_004,
        client: "codex".to_owned(),
        tool: "get_symbol".to_owned(),
        arguments: r#"{"name":"é"}"#.to_owned(),
        reply: "2  def total():\n".to_owned(),
        failed: false,
        is_evidence: true,
        tokens: 9,
        symbols: vec![
            symbol("cart.py", "Cart.total", Some(u64::MAX - 1), lines),
            symbol("rates.toml", "", None, Vec::new()),
        ],
    }
}

#[test]
fn version_2_opens_whole_and_takes_another_call() {
    let (_folder, state) = version_2();
    assert_holds_the_fixture(&state);
    assert!(state.try_append_calls(&[fixture_call()]).unwrap());
    let again = Call {
        id: 8,
        ..fixture_call()
    };
    assert_eq!(calls(&state), [fixture_call(), again]);

    assert_eq!(state.clear_calls().unwrap(), 2);
    assert_holds_the_fixture(&state);
    let bytes = fs::read(&state.path).unwrap();
    assert!(!String::from_utf8_lossy(&bytes).contains("def total"));
}

#[test]
fn version_1_is_read_as_it_is_while_it_cannot_be_migrated() {
    let (_folder, state) = version_1();
    let other = Connection::open(&state.path).unwrap();
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    assert_eq!(state.marks().unwrap().len(), 2);
    assert!(!state.try_append_calls(&[fixture_call()]).unwrap());
}

#[test]
fn the_oldest_calls_make_room_by_number_and_by_size() {
    let (_folder, state) = version_2();
    let many = vec![fixture_call(); Call::MOST as usize];
    state.try_append_calls(&many).unwrap();
    let kept = calls(&state);
    assert_eq!((kept.len(), kept[0].id), (many.len(), 8));

    let of_size = |bytes: u32| Call {
        reply: "x".repeat(bytes as usize),
        ..fixture_call()
    };
    let third = of_size(Call::MOST_BYTES / 3);
    state.try_append_calls(&vec![third; 3]).unwrap();
    assert_eq!(calls(&state).len(), 2);
    state
        .try_append_calls(&[of_size(Call::MOST_BYTES)])
        .unwrap();
    assert_eq!(calls(&state).len(), 1);
    let count = |connection: &Connection| {
        let query = "SELECT count(*) FROM journal_symbols";
        Ok(connection.query_row(query, [], |row| row.get::<_, u32>(0))?)
    };
    assert_eq!(state.read(count).unwrap(), 2);
}

#[test]
fn a_new_database_has_the_schema_of_a_migrated_one() {
    let schema = |(_folder, state): (TempDir, State)| {
        let query = "SELECT group_concat(sql, ';\n' ORDER BY name) FROM sqlite_schema";
        let read = |connection: &Connection| {
            Ok(connection.query_row(query, [], |row| row.get::<_, String>(0))?)
        };
        let text = state.write(read).unwrap();
        let code = text.lines().filter(|line| !line.trim().starts_with("--"));
        code.map(str::to_owned).collect::<Vec<_>>()
    };
    assert_eq!(schema(state_with(b"")), schema(version_1()));
    assert_eq!(schema(state_with(b"")), schema(version_2()));
}

#[test]
fn a_later_release_migrates_on_reading_and_this_one_then_refuses() {
    const LATER: &[&str] = &[STEPS[0], STEPS[1], "ALTER TABLE marks ADD COLUMN note TEXT"];
    let (_folder, state) = version_1();
    let later = State {
        steps: LATER,
        ..State::at(&state.path)
    };
    assert_holds_the_fixture(&later);
    assert_refused(&state, "a newer rkg wrote it (version 3");
}

#[test]
fn a_failed_migration_changes_nothing() {
    const BROKEN: &[&str] = &[STEPS[0], STEPS[1], "DELETE FROM marks; DROP TABLE missing"];
    let (_folder, mut state) = version_1();
    state.steps = BROKEN;
    assert_refused(&state, "no such table");
}

#[track_caller]
fn assert_refused(state: &State, cause: &str) {
    let before = fs::read(&state.path).unwrap();
    for error in [
        state.marks().unwrap_err(),
        state.set_mark("a", 1).unwrap_err(),
    ] {
        assert!(error.to_string().contains(cause), "{error}");
        assert!(!is_damage(&error), "the graph would be rebuilt for it");
    }
    assert_eq!(fs::read(&state.path).unwrap(), before);
}

#[test]
fn a_damaged_or_foreign_file_is_refused_and_left_alone() {
    let (_whole, state) = version_1();
    let whole = fs::read(&state.path).unwrap();
    let mut overwritten = whole.clone();
    overwritten[4096..].fill(0xAA);
    for bytes in [b"not a database", &whole[..6000], &overwritten] {
        assert_refused(&state_with(bytes).1, "is damaged");
    }

    let (_folder, state) = state_with(b"");
    let foreign = Connection::open(&state.path).unwrap();
    foreign.execute_batch("CREATE TABLE notes (text)").unwrap();
    assert_refused(&state, "another program's database");
}

#[test]
fn a_suite_replaces_its_namesake_and_leaves_no_rows_behind() {
    let (_folder, state) = version_1();
    let files = BTreeMap::from([("tax.py".to_owned(), unit_measurement())]);
    assert!(state.put_suite(&suite("unit", "lcov"), &files).unwrap());

    let found = state.measurements(&["cart.py", "tax.py"]).unwrap();
    assert_eq!(found["cart.py"].len(), 1);
    assert_eq!(found["tax.py"][0].measurement, unit_measurement());
    let count = |connection: &Connection| {
        let query = "SELECT count(*) FROM coverage_lines";
        Ok(connection.query_row(query, [], |row| row.get::<_, u32>(0))?)
    };
    assert_eq!(state.read(count).unwrap(), 4);
}

#[test]
fn the_generation_follows_suites_and_not_marks() {
    let (_folder, state) = version_1();
    let mut seen = vec![state.coverage_generation().unwrap()];
    state.set_mark("a", 1).unwrap();
    assert_eq!(state.coverage_generation().unwrap(), seen[0]);

    let mut assert_is_new = || {
        let generation = state.coverage_generation().unwrap();
        assert!(!seen.contains(&generation));
        seen.push(generation);
    };
    let again = state.put_suite(&suite("browser", "lcov"), &BTreeMap::new());
    assert!(again.unwrap());
    assert_is_new();
    assert!(state.remove_suite("unit").unwrap());
    assert_is_new();
}

#[test]
fn only_a_write_creates_it_and_racing_writers_lose_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let state = &State::at(&folder.path().join("state.db"));
    assert!(state.marks().unwrap().is_empty());
    state.clear_mark("0").unwrap();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);

    std::thread::scope(|scope| {
        for writer in 0..6 {
            scope.spawn(move || {
                state.set_mark(&writer.to_string(), writer).unwrap();
                assert_eq!(state.marks().unwrap()[&writer.to_string()], writer);
            });
        }
    });
    state.clear_mark("0").unwrap();
    assert_eq!(state.marks().unwrap().len(), 5);
}
