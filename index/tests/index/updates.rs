//! An update does what the edit calls for, and no more.

use std::fs;
use std::sync::Mutex;
use std::time::Duration;

use rkg_db::{PackedContent, PackedEdges, Store};
use rkg_graph::FileFacts;
use rkg_index::{Phase, Revision, Update};

use crate::support::{CART, Project, TILL, dump, paths, users};

const RING: [&str; 2] = ["imports till.py:1", "calls till.py::ring:4"];

fn shop() -> Project {
    let project = Project::plain(&[("cart.py", CART), ("till.py", TILL), ("other.py", "")]);
    assert!(project.snapshot().update().cold);
    project
}

fn update(read: usize, resolved: usize, removed: usize) -> Update {
    Update {
        read,
        resolved,
        removed,
        cold: false,
    }
}

#[test]
fn nothing_is_done_for_files_that_were_only_saved_again() {
    let project = shop();
    let before = project.snapshot().identity();
    project.write("cart.py", CART);

    let after = project.snapshot();
    assert_eq!(after.update(), Update::default());
    assert_eq!(after.identity(), before);
}

#[test]
fn a_pull_is_seen_though_it_leaves_the_work_tree_clean() {
    let origin = Project::repository(&[("cart.py", CART), ("old.py", TILL)]);
    origin.commit();
    let clone = Project::repository(&[]);
    let pull = || clone.git(&["pull", "-q", origin.root.to_str().unwrap(), "main"]);
    pull();
    assert_eq!(paths(&clone.snapshot()), ["cart.py", "old.py"]);

    origin.remove("old.py");
    origin.write("till.py", TILL.replace("total", "subtotal"));
    origin.write("cart.py", CART.replace("total", "subtotal"));
    origin.commit();
    pull();
    let pulled = clone.snapshot();
    assert_eq!(pulled.update(), update(2, 2, 1));
    assert_eq!(users(&pulled, "cart.py::subtotal"), RING);
    assert_eq!(dump(&pulled), dump(&origin.snapshot()));
}

#[test]
fn a_new_export_reaches_unchanged_callers() {
    let project = Project::plain(&[
        ("shop/__init__.py", ""),
        ("shop/cart.py", CART),
        ("till.py", &TILL.replace("cart", "shop")),
    ]);
    assert!(users(&project.snapshot(), "shop/cart.py::total").is_empty());

    project.write("shop/__init__.py", "from .cart import total\n");
    let exported = project.snapshot();
    assert_eq!(exported.update(), update(1, 2, 0));
    assert_eq!(users(&exported, "shop/cart.py::total")[1..], RING);
}

#[test]
fn an_older_extractors_index_is_rebuilt_though_no_file_has_changed() {
    let project = shop();
    let expected = dump(&project.snapshot());

    // The older extractor had the same files, and found nothing in them.
    let current = Store::open(&project.database(), rkg_languages::FINGERPRINT);
    let files = current.unwrap().unwrap().files().to_vec();
    let ids: Vec<_> = files.iter().map(|stored| stored.id).collect();
    let nothing = FileFacts::default;
    let content = || PackedContent::new("", &mut nothing(), "", &[]).unwrap();
    let edges =
        || PackedEdges::new("".into(), &nothing(), &Default::default(), &[], &[], &[]).unwrap();
    let mut older = Store::create(&project.database(), "older").unwrap();
    let contents = files.into_iter().map(|stored| (stored, content()));
    older.stage_files(contents.collect(), &[]).unwrap();
    let resolved = ids.into_iter().map(|id| (id, edges()));
    older.stage_edges(resolved.collect()).unwrap();
    older.commit().unwrap();
    drop(older);

    let snapshot = project.snapshot();
    assert!(snapshot.update().cold);
    assert_eq!(dump(&snapshot), expected);
}

#[test]
fn a_docstring_edit_resolves_one_file_and_keeps_its_incoming_edges() {
    let project = shop();
    let before = project.snapshot().identity();
    project.write(
        "cart.py",
        "\n\ndef total(items):\n    \"Adds up.\"\n    return 0\n",
    );

    let after = project.snapshot();
    assert_eq!(after.update(), update(1, 1, 0));
    assert_ne!(after.identity(), before);
    assert_eq!(users(&after, "cart.py::total"), RING);
}

#[test]
fn a_rename_reaches_unchanged_callers_and_so_does_its_undoing() {
    let project = shop();
    project.write("cart.py", CART.replace("total", "subtotal"));
    let renamed = project.snapshot();
    assert_eq!(renamed.update(), update(1, 2, 0));
    assert!(users(&renamed, "cart.py::total").is_empty());

    project.write("cart.py", CART);
    assert_eq!(users(&project.snapshot(), "cart.py::total"), RING);
}

#[test]
fn a_file_that_goes_and_comes_back_leaves_the_same_graph() {
    let project = shop();
    let before = dump(&project.snapshot());

    fs::rename(project.root.join("cart.py"), project.root.join("basket.py")).unwrap();
    let moved = project.snapshot();
    assert_eq!(moved.update(), update(1, 2, 1));
    assert_eq!(paths(&moved), ["basket.py", "other.py", "till.py"]);
    assert!(users(&moved, "cart.py::total").is_empty());

    project.remove("basket.py");
    project.remove("till.py");
    project.snapshot();
    project.write("till.py", TILL);
    project.snapshot();
    project.write("cart.py", CART);
    assert_eq!(dump(&project.snapshot()), before);
}

#[test]
fn edits_of_one_size_within_one_tick_are_all_seen() {
    let project = shop();
    for round in 10..40 {
        let text = format!("def total{round}(): ...\n");
        project.write("other.py", &text);
        assert_eq!(*project.snapshot().source("other.py").unwrap(), text);
    }
}

#[cfg(unix)]
#[test]
fn an_edit_that_restores_the_size_and_the_time_is_seen() {
    let project = shop();
    let path = project.root.join("cart.py");
    let modified = path.metadata().unwrap().modified().unwrap();
    // Long enough for stamps to be trusted, so that they are what has to notice the edit.
    let settle = || std::thread::sleep(Duration::from_millis(150));
    settle();
    project.snapshot();

    let text = CART.replace("total", "grand");
    project.write("cart.py", &text);
    let file = fs::File::options().write(true).open(&path).unwrap();
    file.set_modified(modified).unwrap();
    settle();
    assert_eq!(*project.snapshot().source("cart.py").unwrap(), text);
}

#[test]
fn a_file_as_other_editors_save_it_is_the_same_file() {
    let project = shop();
    let clean = dump(&project.snapshot());
    let utf16 = format!("\u{feff}{TILL}");
    let saved = [
        format!("\u{feff}{TILL}").into_bytes(),
        TILL.replace('\n', "\r\n").into_bytes(),
        TILL.replace('\n', "\r").into_bytes(),
        utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        utf16.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for bytes in saved {
        project.write("till.py", bytes);
        assert_eq!(dump(&project.index().rebuild(&|_| {}).unwrap()), clean);
    }

    project.write("till.py", [TILL.as_bytes(), b"# caf\xe9"].concat());
    assert_eq!(users(&project.snapshot(), "cart.py::total"), RING);
}

#[test]
fn progress_counts_each_phase_and_is_silent_without_work() {
    let project = Project::plain(&[("cart.py", CART), ("till.py", TILL)]);
    let finished = || {
        let seen = Mutex::new(Vec::new());
        let note = |progress| seen.lock().unwrap().push(progress);
        project
            .index()
            .snapshot(&Revision::WorkTree, &note)
            .unwrap();
        let seen = seen.into_inner().unwrap().into_iter();
        let ends = seen.filter(|progress| progress.done == progress.total);
        ends.map(|end| (end.phase, end.total)).collect::<Vec<_>>()
    };
    assert_eq!(
        finished(),
        [
            (Phase::Reading, 2),
            (Phase::Resolving, 2),
            (Phase::Writing, 0)
        ]
    );
    assert_eq!(finished(), []);
}
