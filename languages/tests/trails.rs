//! What the last call on a line is called in its library. `~> a.b` gives one of its trails, and
//! `~> not a` says that none starts in `a`.

#[expect(dead_code)]
mod support;

use rkg_graph::SiteKind;
use rkg_resolve::resolve;
use support::{Repository, files_of};

#[test]
fn each_call_has_the_trail_that_is_written_beside_it() {
    let files = files_of(include_str!("trails.txt"));
    let mut repository = Repository::default();
    for (path, _, lines) in &files {
        repository.add(path, &(lines.join("\n") + "\n"));
    }
    let (mut faults, mut checked) = (Vec::new(), 0);
    for (path, _, lines) in &files {
        resolve(&repository, &repository.files[*path], |deriver| {
            for (number, line) in (1..).zip(lines) {
                let Some((_, wanted)) = line.split_once("~> ") else {
                    continue;
                };
                let sites = deriver.sites_between((number, 0), (number, u32::MAX));
                let is_use = |kind| matches!(kind, SiteKind::Call | SiteKind::Decorator);
                let site = sites.iter().rfind(|site| is_use(site.kind));
                let trails = site.map(|it| it.expr).map(|it| deriver.trails(it));
                let trails = trails.unwrap_or_default();
                let holds = match wanted.strip_prefix("not ") {
                    Some(package) => !trails.is_from(package),
                    None => trails.iter().any(|trail| trail == wanted),
                };
                faults.extend((!holds).then(|| format!("{path}: {line}: {trails:?}")));
                checked += 1;
            }
        });
    }
    assert!(checked > 20);
    assert!(faults.is_empty(), "\n{}\n", faults.join("\n"));
}
