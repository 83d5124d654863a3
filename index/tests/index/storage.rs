//! The database as a cache: damaged, replaced, shared, or kept away from the repository.

use std::fs;
use std::thread;

use rkg_db::Store;
use rkg_index::{Counts, Index, Options, Revision};

use crate::support::{CART, Project, TILL, dump, paths, users};

fn shop() -> Project {
    Project::repository(&[("cart.py", CART), ("till.py", TILL)])
}

#[test]
fn the_folder_ignores_itself_in_git() {
    let project = shop();
    project.snapshot();
    project.commit();
    assert_eq!(project.index().notice(), None);
    project.git(&["check-ignore", "-q", ".rkg/rkg.db"]);
}

#[test]
fn a_database_that_is_not_ours_or_not_whole_is_rebuilt() {
    let project = shop();
    let expected = dump(&project.snapshot());
    let path = project.database();
    let whole = fs::read(&path).unwrap();

    let spoilers: [&dyn Fn(); 6] = [
        &|| fs::write(&path, "").unwrap(),
        &|| {
            fs::write(
                &path,
                "not a database, but long enough to have a header".repeat(9),
            )
            .unwrap()
        },
        &|| fs::write(&path, &whole[..whole.len() / 2]).unwrap(),
        &|| Store::create(&path, "older").unwrap().commit().unwrap(),
        &|| drop(Store::create(&path, rkg_languages::FINGERPRINT).unwrap()),
        &|| {
            fs::remove_file(&path).unwrap();
            rkg_db::TextIndex::open(&path).unwrap();
        },
    ];
    for spoil in spoilers {
        spoil();
        assert_eq!(project.index().database_status().unwrap().counts, None);
        let snapshot = project.snapshot();
        assert!(snapshot.update().cold);
        assert_eq!(dump(&snapshot), expected);
    }
}

/// Changes the stored text of a file in a way that SQLite cannot notice.
fn spoil_text(project: &Project, text: &[u8]) {
    let mut bytes = fs::read(project.database()).unwrap();
    let found: Vec<usize> = memchr::memmem::find_iter(&bytes, text).collect();
    assert!(!found.is_empty());
    for position in found {
        bytes[position] ^= 1;
    }
    fs::write(project.database(), bytes).unwrap();
}

#[test]
fn damage_that_a_reader_meets_is_named_and_cured_by_the_next() {
    let project = shop();
    project.snapshot();
    spoil_text(&project, b"return 0");

    let error = project.snapshot().source("cart.py").unwrap_err();
    assert!(
        error.to_string().contains("is damaged; ask again"),
        "{error}"
    );
    assert_eq!(&*project.snapshot().source("cart.py").unwrap(), CART);
}

#[test]
fn damage_that_an_update_meets_is_cured_at_once() {
    let project = shop();
    project.snapshot();
    spoil_text(&project, b"items");
    project.write("till.py", format!("\n{TILL}"));

    let snapshot = project.snapshot();
    assert!(snapshot.update().cold);
    assert_eq!(users(&snapshot, "cart.py::total").len(), 2);
}

#[test]
fn a_snapshot_outlasts_edits_rebuilds_and_a_reset() {
    let project = shop();
    let expected = dump(&project.snapshot());
    project.index().reset().unwrap();
    let (written, read) = (project.snapshot(), project.snapshot());

    project.write("cart.py", "def other(): ...\n");
    project.snapshot();
    project.index().rebuild(&|_| {}).unwrap();
    project.index().reset().unwrap();
    let newest = project.snapshot();

    assert_eq!(dump(&written), expected);
    assert_eq!(dump(&read), expected);
    drop((written, read));
    assert_eq!(dump(&project.snapshot()), dump(&newest));
}

#[test]
fn status_and_reset_build_nothing() {
    let project = shop();
    let index = project.index();
    assert!(!index.reset().unwrap());
    assert_eq!(index.database_status().unwrap().counts, None);
    assert!(!project.root.join(".rkg").exists());

    project.snapshot();
    let status = index.database_status().unwrap();
    let counts = Counts {
        files: 2,
        symbols: 2,
        edges: project.snapshot().edges_in("till.py").unwrap().len(),
    };
    assert_eq!(
        (status.path, status.counts),
        (project.database(), Some(counts))
    );
    assert!(status.bytes > 0);

    assert!(index.reset().unwrap());
    assert!(!index.exists());
}

#[test]
fn a_reset_takes_a_search_index_whose_graph_is_gone() {
    let project = shop();
    project.snapshot().search("total").unwrap();
    std::fs::remove_file(project.database()).unwrap();

    assert!(project.index().reset().unwrap());
    assert_eq!(project.index().database_status().unwrap().bytes, 0);
}

#[test]
fn many_at_once_each_see_their_own_writes_without_a_lock_error() {
    let project = shop();
    thread::scope(|scope| {
        for worker in 0..6 {
            let project = &project;
            scope.spawn(move || {
                for round in 0..6 {
                    let (path, name) = (format!("w{worker}.py"), format!("w{worker}r{round}"));
                    project.write(&path, TILL.replace("ring", &name));
                    let snapshot = match (worker, round % 2) {
                        (0, 0) => project.index().rebuild(&|_| {}).unwrap(),
                        _ => project.snapshot(),
                    };
                    let call = format!("calls {path}::{name}:4");
                    assert!(users(&snapshot, "cart.py::total").contains(&call));
                    assert_eq!(snapshot.search(&name).unwrap().len(), 1);
                }
            });
        }
    });
    let shared = dump(&project.snapshot());
    assert_eq!(shared, dump(&project.index().rebuild(&|_| {}).unwrap()));
}

#[track_caller]
fn assert_kept_in_the_cache(project: &Project, cause: &str) {
    let notice = project.index().notice().unwrap();
    assert!(notice.starts_with(&format!(".rkg {cause}, so")), "{notice}");
    assert_eq!(paths(&project.snapshot()), ["cart.py", "till.py"]);
    let status = project.index().database_status().unwrap();
    assert!(status.path.starts_with(project.home.join("cache")));
    assert!(status.counts.is_some());
}

#[test]
fn a_tracked_folder_is_left_alone() {
    let project = shop();
    project.write(".gitignore", "");
    project.write(".rkg/rkg.db", "a stranger's");
    project.commit();
    assert_kept_in_the_cache(&project, "is tracked by git");
    project.git(&["update-index", "--index-version", "4"]);
    assert_kept_in_the_cache(&project, "is tracked by git");
    project.git(&["update-index", "--split-index"]);
    assert_kept_in_the_cache(&project, "is tracked by git");
    assert_eq!(fs::read(project.database()).unwrap(), b"a stranger's");

    let homeless = Index::open(&project.root, Options::isolated()).unwrap();
    let error = homeless
        .snapshot(&Revision::WorkTree, &|_| {})
        .err()
        .unwrap();
    assert!(error.to_string().contains("no cache folder"), "{error}");
}

#[test]
fn a_tracked_folder_of_that_name_further_down_is_no_obstacle() {
    let project = shop();
    project.write("fixtures/.rkg/rkg.db", "");
    project.commit();
    assert_eq!(project.index().notice(), None);
}

#[test]
fn a_file_in_place_of_the_folder_is_left_alone() {
    let project = shop();
    project.write(".rkg", "notes");
    assert_kept_in_the_cache(&project, "is not a folder");
}

#[cfg(unix)]
#[test]
fn nothing_is_written_through_a_link() {
    use std::os::unix::fs::symlink;

    let project = shop();
    let elsewhere = project.home.join("elsewhere");
    fs::create_dir(&elsewhere).unwrap();
    symlink(&elsewhere, project.root.join(".rkg")).unwrap();
    assert_kept_in_the_cache(&project, "is a symbolic link");

    project.remove(".rkg");
    fs::create_dir(project.root.join(".rkg")).unwrap();
    symlink(
        elsewhere.join("notes"),
        project.root.join(".rkg/.gitignore"),
    )
    .unwrap();
    assert_kept_in_the_cache(&project, "holds a symbolic link");
    assert_eq!(fs::read_dir(&elsewhere).unwrap().count(), 0);
}

#[test]
fn the_log_is_emptied_although_a_reader_overlaps_every_write() {
    use std::sync::{Mutex, mpsc};
    use std::time::Duration;

    let project = Project::plain(&[("a.py", "")]);
    let mut reader = project.snapshot();
    for round in 0..10u64 {
        // It does not compress, so each write adds a megabyte to the log.
        let hash = |it: u64| xxhash_rust::xxh3::xxh3_64_with_seed(&it.to_le_bytes(), round);
        let noise: String = (0..64_000).map(|it| format!("{:x}", hash(it))).collect();
        project.write("a.py", format!("# {noise}\n"));

        let (writing, is_writing) = mpsc::channel::<()>();
        std::thread::spawn(move || {
            let _ = is_writing.recv();
            std::thread::sleep(Duration::from_millis(100));
            drop(reader);
        });
        let writing = Mutex::new(Some(writing));
        let progress = |step: rkg_index::Progress| {
            if step.phase == rkg_index::Phase::Writing {
                writing.lock().unwrap().take();
            }
        };
        let written = project.index().snapshot(&Default::default(), &progress);
        reader = written.unwrap();
    }
    let log = project.database().with_extension("db-wal");
    assert!(log.metadata().unwrap().len() < 8 << 20);
}
