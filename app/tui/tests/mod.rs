//! Send keys, wait until no worker owes an answer, and look at the screen.

mod agent;
mod driver;
mod places;
mod review;

use std::fs;

use insta::assert_snapshot;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use rkg_query::{Activity, Progress};

use super::actions::{self, Action};
use super::event::Event;
use driver::Driver;

#[test]
fn the_first_frame_comes_before_the_index_and_typing_is_kept() {
    let mut driver = Driver::starting(&[("tea.py", "def brew(): pass\ndef pour(): brew()")], None);
    driver.shows("Indexing shop");
    driver.send(Event::Progress(Progress {
        phase: "parsing",
        done: 3,
        total: 1200,
    }));
    driver.shows("parsing 3 of 1,200");
    driver.keys("/ brew enter j").shows("pour calls brew");
}

#[test]
fn three_levels_of_callers_with_the_call_site_marked() {
    let mut driver = Driver::shop(None);
    driver.keys("/ rate_for enter j l j j l j");
    assert_snapshot!(driver.screen());
}

#[test]
fn the_small_layouts() {
    let mut driver = Driver::shop(Some("Cart.total"));
    assert_snapshot!("list_over_code", driver.resize(80, 24).keys("4 j").screen());
    assert_snapshot!("one_pane", driver.resize(56, 14).keys("3").screen());
}

#[test]
fn going_back_restores_the_tree_and_its_selection() {
    let mut driver = Driver::shop(Some("rate_for"));
    let before = driver.keys("j l j").screen();
    driver
        .keys("enter j enter")
        .shows("rate_for › charge › test_charge");
    assert_eq!(driver.keys("backspace backspace").screen(), before);
}

#[test]
fn uncertain_and_indirect_edges_are_labelled() {
    let mut driver = Driver::shop(Some("CardGateway.collect"));
    driver.keys("z").shows("charge via Gateway.collect");
    driver.keys("/ Cart.total enter").shows("? export");
}

#[test]
fn a_cycle_is_labelled_and_does_not_open() {
    let code = "def ping(): pong()\ndef pong(): ping()\n";
    let mut driver = Driver::over(&[("game.py", code)], Some("ping"));
    let before = driver.keys("l l l").shows("ping ↺ cycle").screen();
    assert_eq!(driver.keys("l l").screen(), before);
}

#[test]
fn a_cut_list_says_so_and_gives_the_rest() {
    let callers = (0..25).map(|number| format!("def cup{number:02}(): brew()\n"));
    let code = format!("def brew(): pass\n{}", callers.collect::<String>());
    let mut driver = Driver::over(&[("tea.py", &code)], Some("brew"));
    driver.keys("z").shows("20 of 25").lacks("cup24");
    driver.keys("G k enter").shows("cup24").lacks("20 of 25");
}

#[test]
fn depth_and_tests_change_the_impact() {
    let mut driver = Driver::shop(Some("rate_for"));
    driver.keys("4 z").shows("depth 2").lacks("send_receipt");
    driver.keys("+").shows("3 send_receipt").shows("test_total");
    driver.keys("t").shows("tests hidden").lacks("test_total");
    driver.keys("- - - -").shows("depth 1").lacks("charge");
}

#[test]
fn a_pinned_pack_outlasts_the_subject_and_keeps_the_users_choices() {
    let mut driver = Driver::shop(Some("Cart.total"));
    driver.keys("j a / rate_for enter Y").shows("pinned");
    let targets = "rkg context shop/cart.py::Cart.total shop/checkout.py::charge ";
    assert!(
        driver.clipboard.starts_with(targets),
        "{}",
        driver.clipboard
    );

    driver.keys("5 j a").shows("dropped charge").keys("y");
    assert!(!driver.clipboard.contains("def charge"));
    driver.keys("g a").shows("only target");
    driver.keys("h h y");
    assert!(driver.clipboard.contains("def total"));
    assert!(!driver.clipboard.contains("net = sum"));

    driver
        .keys("x < <")
        .shows("follows subject")
        .shows("/ 1,000 tokens");
    driver
        .keys("Y")
        .shows("$ rkg context shop/tax.py::rate_for --budget 1000");
}

#[test]
fn the_preview_is_the_text_that_is_copied() {
    let mut driver = Driver::shop(Some("rate_for"));
    let screen = driver.resize(200, 200).keys("5 2 z y").screen();
    let rows = screen.lines().skip(2);
    assert!(driver.clipboard.lines().count() > 10);
    for (row, line) in rows.zip(driver.clipboard.lines()) {
        let text: String = row.chars().skip(4).take(195).collect();
        assert_eq!(text.trim_end(), line.trim_end());
    }
}

#[test]
fn an_edit_keeps_the_selection_and_a_removal_is_explained() {
    let code = "def brew(): pass\ndef pour(): brew()\n";
    let mut driver = Driver::over(&[("tea.py", code)], Some("brew"));
    let file = driver.state.root.join("tea.py");
    driver.keys("j a e");
    assert_eq!(driver.edits, [(file.clone(), 2)]);

    fs::write(&file, format!("def boil(): brew()\n\n{code}")).unwrap();
    driver.send(Event::Edited(Ok(())));
    driver.wait().shows("2 callers").shows("❯  4 │ def pour");

    fs::write(&file, "def boil(): pass\ndef pour(): boil()\n").unwrap();
    driver.keys("r").shows("`brew` no longer exists").keys("y");
    assert!(driver.clipboard.contains("def pour(): boil()"));
}

#[test]
fn an_edit_from_outside_keeps_each_cursor_on_its_line_and_its_row() {
    let callers = |names: std::ops::Range<usize>| -> String {
        let caller = |number| format!("def pour_{number}(): brew()\n");
        names.map(caller).collect()
    };
    let steps: String = (0..60).map(|step| format!("    stir({step})\n")).collect();
    let code = format!("def brew():\n{steps}");
    let cups = format!("from tea import brew\n{}", callers(10..26));
    let mut driver = Driver::over(&[("tea.py", &code), ("cups.py", &cups)], Some("brew"));
    let change = |driver: &mut Driver, path, text: String| {
        driver.write(path, &text);
        driver.send(Event::Changed(Activity::Files));
        driver.wait();
    };
    let row_of = |driver: &Driver, text| driver.screen().lines().position(|it| it.contains(text));

    driver
        .keys("2")
        .keys(&"j ".repeat(40))
        .shows("❯ 41 │     stir(39)");
    let row = row_of(&driver, "stir(39)");
    change(&mut driver, "tea.py", format!("import os\n\n{code}"));
    driver.shows("❯ 43 │     stir(39)");
    assert_eq!(row_of(&driver, "stir(39)"), row);

    driver
        .keys("3")
        .keys(&"j ".repeat(14))
        .shows("pour_23 calls brew");
    let row = row_of(&driver, "· pour_23");
    change(
        &mut driver,
        "cups.py",
        format!("from tea import brew\n{}", callers(7..26)),
    );
    driver.shows("19 callers").shows("pour_23 calls brew");
    assert!(row.is_some() && row_of(&driver, "· pour_23") == row);
}

#[test]
fn a_change_during_a_refresh_is_shown_after_it() {
    let mut driver = Driver::over(&[("tea.py", "def brew(): pass\n")], Some("brew"));
    for cups in 0..20 {
        driver.write("tea.py", &format!("def brew(): return {cups}\n"));
        driver.send(Event::Changed(Activity::Files));
    }
    driver.wait().shows("return 19");
}

#[test]
fn a_pack_copied_after_a_pause_has_the_latest_code() {
    let mut driver = Driver::over(&[("tea.py", "def brew(): pass\n")], Some("brew"));
    driver.send(Event::Pause);
    assert!(driver.state.view.is_none());
    fs::write(driver.state.root.join("tea.py"), "def brew(): return 42\n").unwrap();
    assert!(driver.keys("y").clipboard.contains("return 42"));
}

#[test]
fn enter_in_the_code_follows_the_declaration_at_the_cursor() {
    let mut driver = Driver::shop(Some("Cart.total"));
    driver
        .keys("2 k k enter")
        .shows("Cart.total › Cart.discount");
}

#[test]
fn empty_states_say_what_to_do() {
    Driver::over(&[], None)
        .shows("no source code here")
        .keys("j enter a y w");
    let mut driver = Driver::shop(Some("Cart.totl"));
    driver
        .shows("no symbol is named `Cart.totl`")
        .shows("❯ f Cart.total");
    driver
        .keys("/ zzzz")
        .shows("No symbol matches")
        .lacks("callers 4");
    driver.keys("esc esc").shows("most used first");
}

#[test]
fn the_help_filters_and_runs_an_action() {
    let mut driver = Driver::shop(Some("rate_for"));
    assert_snapshot!(driver.resize(80, 24).keys("? / pack").screen());
    driver
        .keys("ctrl-u hide enter enter")
        .shows("tests hidden")
        .lacks("Help");
    driver.keys("? q").lacks("Help");
    assert!(driver.state.ending.is_none());
}

#[test]
fn clicks_select_open_follow_and_switch_tabs() {
    let mut driver = Driver::shop(Some("Cart.total"));
    driver
        .resize(80, 24)
        .click("▸ render")
        .shows("send_receipt");
    driver
        .click("send_receipt")
        .shows("send_receipt calls render");
    driver
        .click("send_receipt")
        .shows("Cart.total › send_receipt");
    driver.click("Pack").shows("[Pack]").shows("pack preview");
}

#[test]
fn control_characters_in_code_and_paths_never_reach_the_screen() {
    let files = [(
        "t\u{1b}[2Jea.py",
        "def brew():\n\treturn '\u{1b}]0;x\u{7}'\n",
    )];
    let mut driver = Driver::over(&files, Some("brew"));
    driver
        .shows("return '\u{fffd}]0;x\u{fffd}'")
        .lacks("\u{1b}");
    driver.keys("5").lacks("\u{1b}");
}

#[test]
fn any_keys_at_any_size_draw_and_come_to_rest() {
    press_at_random(Driver::shop(None));
}

fn press_at_random(driver: Driver) {
    use Action::*;
    let entries = actions::entries();
    let harmless =
        entries.filter(|it| !matches!(it.action, Quit | Suspend | Mouse | Write | Help | Base));
    let keys: Vec<_> = harmless.flat_map(|it| it.keys.split(' ').next()).collect();
    let burst = prop::collection::vec(prop::sample::select(keys), 1..12);

    let driver = std::cell::RefCell::new(driver);
    let config = Config {
        cases: 150,
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    };
    let rng = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let outcome = TestRunner::new_with_rng(config, rng).run(
        &(burst, 1..130u16, 1..40u16),
        |(burst, width, height)| {
            let mut driver = driver.borrow_mut();
            let screen = driver.resize(width, height).keys(&burst.join(" ")).screen();
            prop_assert_eq!(screen.lines().count(), usize::from(height));
            prop_assert!(!screen.contains("a bug in rkg"));
            Ok(())
        },
    );
    outcome.unwrap();
}
