//! A commit's snapshot equals a checkout of it, and leaves the stored graph alone.

use rkg_index::{Revision, Update};

use crate::support::{CART, Project, TILL, dump, paths, skipped, users};

fn shop() -> Project {
    Project::repository(&[("cart.py", CART), ("till.py", TILL)])
}

#[test]
fn a_commit_shows_its_own_files_edges_and_text() {
    let project = shop();
    project.write("gone.py", TILL);
    project.commit();
    let checkout = project.snapshot();
    let (expected, identity) = (dump(&checkout), checkout.identity());

    project.write("cart.py", CART.replace("total", "subtotal"));
    project.write("new.py", TILL.replace("total", "subtotal"));
    project.remove("gone.py");

    let commit = project.at("HEAD");
    assert_eq!(dump(&commit), expected);
    assert_eq!(commit.identity(), identity);
    assert_eq!(commit.commit().map(str::len), Some(40));
    assert!(commit.search("subtotal").unwrap().is_empty());

    let work_tree = project.snapshot();
    assert_eq!(work_tree.update(), Update::default());
    assert_eq!(users(&work_tree, "cart.py::subtotal").len(), 2);
    assert!(!work_tree.search("subtotal").unwrap().is_empty());
}

#[test]
fn converted_line_ends_are_no_difference() {
    let project = shop();
    project.write(".gitattributes", "cart.py text eol=crlf\ntill.py -text\n");
    project.write("cart.py", CART.replace('\n', "\r\n"));
    project.write("till.py", TILL.replace('\n', "\r\n"));
    project.commit();
    project.snapshot();
    assert_eq!(project.at("main").update(), Update::default());
}

#[test]
fn a_commit_goes_by_its_own_ignore_rules() {
    let project = shop();
    project.write("src/old.py", CART);
    project.commit();
    project.write("src/.gitignore", "old.py\n");
    project.write(".rkgignore", "till.py\n");
    project.commit();
    project.remove("src/.gitignore");
    project.write(".rkgignore", "cart.py\n");

    assert_eq!(
        paths(&project.at("HEAD~")),
        ["cart.py", "src/old.py", "till.py"]
    );
    assert_eq!(paths(&project.at("HEAD")), ["cart.py"]);
    assert_eq!(paths(&project.snapshot()), ["src/old.py", "till.py"]);
}

#[cfg(unix)]
#[test]
fn links_executables_and_large_files_are_treated_as_in_a_checkout() {
    let project = shop();
    std::os::unix::fs::symlink("cart.py", project.root.join("link.py")).unwrap();
    project.write("data.py", vec![b'#'; (4 << 20) + 1]);
    project.git(&["add", "-A"]);
    project.git(&["update-index", "--chmod=+x", "till.py"]);
    project.git(&["commit", "-q", "-m", "Change"]);
    let expected = dump(&project.snapshot());

    for path in ["link.py", "data.py", "till.py"] {
        project.remove(path);
    }
    assert_eq!(dump(&project.at("HEAD")), expected);
    assert_eq!(skipped(&project.at("HEAD")).len(), 2);
}

#[test]
fn a_submodule_is_indexed_by_its_own_rules_at_its_recorded_commit() {
    let library = Project::repository(&[("money.py", CART)]);
    library.commit();
    let project = shop();
    project.write(".gitignore", "money.py\n");
    project.git(&[
        "submodule",
        "add",
        "-q",
        library.root.to_str().unwrap(),
        "lib",
    ]);
    project.commit();
    let checkout = project.snapshot();
    assert_eq!(paths(&checkout), ["cart.py", "lib/money.py", "till.py"]);

    project.write("lib/money.py", "def changed(): ...\n");
    assert_eq!(dump(&project.at("HEAD")), dump(&checkout));

    project.git(&["submodule", "deinit", "-q", "-f", "lib"]);
    assert!(skipped(&project.at("HEAD"))[0].starts_with("lib: a submodule whose commit"));
}

#[test]
fn what_is_not_a_commit_is_named_before_anything_is_indexed() {
    let failure = |project: &Project, name: &str| {
        let revision = Revision::Commit(name.to_owned());
        let error = project.index().snapshot(&revision, &|_| {}).err().unwrap();
        assert!(!project.index().exists());
        error.to_string()
    };
    let project = shop();
    assert!(failure(&project, "HEAD").starts_with("`HEAD` is not a commit"));
    project.commit();
    for name in ["mian", "HEAD:cart.py", ""] {
        assert!(failure(&project, name).starts_with(&format!("`{name}` is not a commit")));
    }
    assert!(failure(&Project::plain(&[]), "HEAD").contains("is not a git work tree"));
}

#[test]
fn a_commit_laid_over_another_equals_a_checkout_of_it() {
    let project = shop();
    let mut checkouts = Vec::new();
    let mut record = || {
        project.commit();
        let commit = project.at("HEAD").commit().unwrap().to_owned();
        checkouts.push((commit, dump(&project.snapshot())));
    };
    record();
    project.write("cart.py", CART.replace("total", "subtotal"));
    record();
    project.remove("till.py");
    record();
    project.write("other.py", format!("{TILL}    total([])\n"));
    project.write("cart.py", CART);
    record();

    let mut snapshot = project.snapshot();
    for at in [2, 0, 3, 1, 0, 2, 1, 3] {
        let (commit, expected) = &checkouts[at];
        snapshot = project.index().snapshot_from(snapshot, commit).unwrap();
        assert_eq!(dump(&snapshot), *expected, "at {at}");
    }
}
