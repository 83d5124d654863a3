//! `routes`, and how routes show in other answers.

use serde_json::{Value, json};

use crate::support::{Scratch, assert_holds};

const FLASK: &str = include_str!("../freshness/projects/flask.txt");
const FASTAPI: &str = include_str!("../freshness/projects/fastapi.txt");
const DJANGO: &str = include_str!("../freshness/projects/django.txt");
const REST_FRAMEWORK: &str = include_str!("../freshness/projects/rest-framework.txt");
const EXPRESS: &str = include_str!("../freshness/projects/express.txt");
const HONO: &str = include_str!("../freshness/projects/hono.txt");
const GIN: &str = include_str!("../freshness/projects/gin.txt");

/// The listing up to its first empty line, with one space between its columns.
pub(super) fn rows(scratch: &Scratch, arguments: &[&str]) -> Vec<String> {
    let text = scratch.rkg(&[&["routes"], arguments].concat());
    let rows = text.lines().take_while(|line| !line.is_empty());
    let squeezed = |row: &str| Vec::from_iter(row.split_whitespace()).join(" ");
    rows.map(squeezed).collect()
}

fn paths(scratch: &Scratch, arguments: &[&str]) -> Vec<String> {
    let answer = scratch.json(&[&["routes"], arguments].concat());
    texts(&answer["routes"]["items"], "/route")
}

fn texts(items: &Value, pointer: &str) -> Vec<String> {
    let text = |item: &Value| item.pointer(pointer).unwrap().as_str().unwrap().to_owned();
    items.as_array().unwrap().iter().map(text).collect()
}

#[test]
fn flask_joins_blueprints_and_splits_a_view_by_its_methods() {
    let expected = [
        "GET /staff/users shop/admin.py:6 users",
        "GET / shop/app.py:11 create_app.index",
        "GET /health/live shop/app.py:14 create_app.live",
        "GET /about shop/app.py:20 about shop/views.py:5",
        "GET /items/<id> shop/app.py:22 Readable.get shop/views.py:9",
        "PUT /items/<id> shop/app.py:22 Item.put shop/views.py:13",
        "GET,POST /cart/ shop/cart.py:9 show; needs login_required",
        "DELETE /cart/lines/<int:number> shop/lines.py:4 remove",
        "1 more in tests: add --tests.",
    ];
    assert_eq!(rows(&Scratch::case(FLASK), &[]), expected);
}

#[test]
fn fastapi_gives_models_and_the_dependencies_of_each_level() {
    let expected = [
        "GET /api/v1/items api/items.py:9 read_all; returns list[Item]; needs check_key, Paging, get_session",
        "POST /api/v1/items/ api/items.py:13 create; takes NewItem; returns Item; needs check_key, audit, current_user",
        "WS /api/v1/items/${UNKNOWN}/feed api/items.py:17 feed; needs check_key",
        "HEAD /ping api/main.py:8 ping api/items.py:21",
    ];
    assert_eq!(rows(&Scratch::case(FASTAPI), &[]), expected);
}

#[test]
fn django_follows_each_form_of_include() {
    let expected = [
        "ANY /blog/feed/ blog/urls.py:5 Feed blog/views.py:10",
        "ANY /blog/ blog/urls.py:8 index blog/views.py:4",
        "ANY /blog/<int:pk>/ blog/urls.py:9 Post blog/views.py:13; needs login_required",
        "ANY /reports/daily/ mysite/urls.py:5 daily blog/views.py:5",
        "ANY /admin/ mysite/urls.py:8 admin.site.urls",
        "ANY /help/faq/ mysite/urls.py:11 faq blog/views.py:6",
        r"ANY /legacy/(?P<slug>\w+)/ mysite/urls.py:12 faq blog/views.py:6",
    ];
    assert_eq!(rows(&Scratch::case(DJANGO), &[]), expected);
}

#[test]
fn a_router_of_rest_framework_serves_the_actions_that_a_view_set_has() {
    let expected = [
        "GET /api/orders/ shop/api.py:5 Orders shop/views.py:10",
        "POST /api/orders/ shop/api.py:5 Orders.create shop/views.py:13",
        "GET /api/orders/<number>/ shop/api.py:5 Orders shop/views.py:10",
        "DELETE /bare/tags/<pk> shop/bare.py:5 Tags shop/views.py:19",
        "GET /api/orders/count/ shop/views.py:6 Counted.count",
        "GET /bare/tags/count shop/views.py:6 Counted.count",
        "POST /api/orders/<number>/pay-now/ shop/views.py:15 Orders.pay",
    ];
    assert_eq!(rows(&Scratch::case(REST_FRAMEWORK), &[]), expected);
}

#[test]
fn express_follows_routers_through_exports_factories_and_parameters() {
    let expected = [
        "POST /admin/jobs admin.ts:6 start admin.ts:16; needs cors, signedIn",
        "ANY /admin/status admin.ts:13 start admin.ts:16; needs cors, signedIn",
        "GET /v0/reports reports.js:1 inline; needs cors",
        "GET /health server.js:7 inline",
        "GET /api/users users.js:5 listUsers shared.js:3; needs cors",
        "GET /api/people users.js:5 listUsers shared.js:3; needs cors",
        "GET /api/users/:id users.js:8 inline; needs cors",
        "DELETE /api/users/:id users.js:9 inline; needs cors, shared.signedIn",
    ];
    assert_eq!(rows(&Scratch::case(EXPRESS), &[]), expected);
}

#[test]
fn hono_follows_chains_and_gives_middleware_to_the_paths_that_fit() {
    let expected = [
        "GET /v1/books src/books.ts:6 listBooks src/shared.ts:3; needs logger",
        "POST /v1/books src/books.ts:7 inline; takes bookSchema; needs logger, zValidator",
        "GET /v1/private/key src/index.ts:9 inline; needs logger, guard",
        "PUT,PATCH /v1/cache src/index.ts:10 inline; needs logger",
    ];
    assert_eq!(rows(&Scratch::case(HONO), &[]), expected);
}

#[test]
fn gin_and_net_http_follow_routers_into_the_functions_that_take_them() {
    let expected = [
        "PUT,PATCH /api/v2/name main.go:22 List users/users.go:17; needs users.SignedIn, users.Audit",
        "ANY /api/ping main.go:24 inline; needs users.SignedIn",
        "GET /v1/notes/{id} plain/notes.go:8 showNote plain/notes.go:12",
        "POST /v1/notes plain/notes.go:9 showNote plain/notes.go:12; needs logged",
        "ANY /files/ plain/server.go:14 Files plain/server.go:5",
        "ANY /health plain/server.go:15 inline",
        "GET /staff/notes plain/server.go:17 showNote plain/notes.go:12; needs logged",
        "ANY /old/ plain/server.go:19 legacy plain/server.go:22",
        "GET /old/note plain/server.go:24 showNote plain/notes.go:12",
        "GET /api/users users/users.go:6 List users/users.go:17",
        "DELETE /api/users/:id/ users/users.go:7 List users/users.go:17; needs Audit",
        "GET /open/news users/users.go:11 List users/users.go:17",
        "GET /api/me users/users.go:12 List users/users.go:17; needs users.SignedIn",
    ];
    assert_eq!(rows(&Scratch::case(GIN), &[]), expected);
}

#[test]
fn a_name_narrows_by_path_method_symbol_or_file() {
    let scratch = Scratch::case(FASTAPI);
    let created = ["/api/v1/items/"];
    for name in ["post /items", "POST", "create", "NewItem", "audit"] {
        assert_eq!(paths(&scratch, &[name]), created, "{name}");
    }
    assert_eq!(paths(&scratch, &["pin"]), ["/ping"]);
    assert_eq!(paths(&scratch, &["api/main.py"]), ["/ping"]);

    let missing = scratch.run(&["routes", "/orders"]);
    assert_eq!(missing.code, Some(1));
    assert_eq!(missing.stdout, "No route matches \"/orders\".\n");
}

#[test]
fn routes_in_tests_are_listed_when_asked_for() {
    let scratch = Scratch::case(FLASK);
    assert_eq!(paths(&scratch, &["--tests", "tests"]), ["/only-in-tests"]);
    let bare = Scratch::case("--- app.py\ndef f(): ...\n");
    assert_holds(&bare.rkg(&["routes"]), &["No routes found."]);
}

#[test]
fn json_places_each_part_of_a_route() {
    let answer = Scratch::case(FASTAPI).json(&["routes", "POST"]);
    let route = &answer["routes"]["items"][0];
    assert_eq!(route["methods"], json!(["POST"]));
    assert_eq!(route["framework"], "fastapi");
    let new_item = json!({"id": "api/models.py::NewItem", "path": "api/models.py", "line": 5});
    let requests = json!([{"name": "NewItem", "targets": [new_item]}]);
    assert_eq!(route["requests"], requests);
    let prefixes = texts(&route["prefixes"], "/path");
    assert_eq!(prefixes, ["api/main.py", "api/items.py"]);
}

#[test]
fn a_route_is_named_by_its_full_path_and_shows_it() {
    let scratch = Scratch::case(FASTAPI);
    for name in ["POST /api/v1/items/", "create"] {
        assert_holds(
            &scratch.rkg(&["show", name]),
            &["Answers POST /api/v1/items/"],
        );
    }
    let found = scratch.json(&["find", "/api/v1/items"]);
    assert_eq!(
        found["symbols"]["items"][0]["id"],
        "api/items.py::GET /items"
    );
}

#[test]
fn a_change_reaches_the_routes_that_run_it_and_not_their_neighbours() {
    let scratch = Scratch::case(GIN);
    let routes_reached = |name| {
        let impact = scratch.json(&["impact", name, "--depth", "4"]);
        let reached = &impact["matches"][0]["dependents"]["items"];
        let mut names = texts(reached, "/symbol/name");
        names.retain(|name| name.contains('/') && !name.starts_with("mount"));
        names.sort();
        names
    };
    assert_eq!(routes_reached("Count"), ["ANY /api/ping"]);
    let guarded = ["ANY /api/ping", "GET /me", "PUT,PATCH /api/v2/name"];
    assert_eq!(routes_reached("SignedIn"), guarded);

    let callers = scratch.json(&["callers", "showNote"]);
    let callers = &callers["matches"][0]["callers"]["items"];
    assert_eq!(texts(callers, "/kind"), ["handled_by"; 4]);
}

#[test]
fn a_constant_fills_a_path_only_where_its_whole_value_is_written() {
    let paths_file = "import os\r\nROOT: str = '/v1'  # The first.\r\nUSERS = ROOT + '/users'\r\n\
        CHOSEN = '/a' if os.name else '/b'\r\nLOOP = LOOP + LOOP\r\n";
    let app = "from flask import Flask\nfrom paths import CHOSEN, LOOP, USERS\napp = Flask('app')\n\
        @app.get(USERS)\n@app.get(CHOSEN)\ndef view(): ...\n@app.get(LOOP)\ndef other(): ...\n";
    let scratch = Scratch::new(&[("paths.py", paths_file), ("app.py", app)]);
    assert_eq!(paths(&scratch, &["view"]), ["/v1/users", "/${CHOSEN}"]);
    assert!(paths(&scratch, &["other"])[0].starts_with("/${LOOP}"));

    scratch.write("paths.py", paths_file.replace("v1", "v2"));
    assert_eq!(paths(&scratch, &["users"]), ["/v2/users"]);
}

#[test]
fn a_review_names_the_routes_that_are_gone_or_have_another_path() {
    let scratch = Scratch::case(GIN);
    scratch.commit("Serve users");
    let edit = |path: &str, from: &str, to: &str| {
        let text = std::fs::read_to_string(scratch.root.join(path)).unwrap();
        scratch.write(path, text.replace(from, to));
    };
    edit("main.go", "/open", "/public");
    edit("main.go", "http.MethodPut, ", "");
    edit("users/users.go", "\tgroup.GET(\"\", List)\n", "");
    edit("users/users.go", "closed.GET", "closed.Any");
    scratch.git(&["rm", "-q", "plain/notes.go"]);

    let review = scratch.json(&["review"]);
    let findings = review["findings"].as_array().unwrap().iter();
    let lost = findings.filter(|finding| finding["kind"] == "lost_route");
    let row = |it: &Value| format!("{}:{} {}", it["path"], it["line"], it["message"]);
    let lost: Vec<_> = lost.map(|it| row(it).replace('"', "")).collect();
    let expected = [
        "main.go:22 `PUT /api/v2/name` is no longer served",
        "plain/notes.go:8 `GET /v1/notes/{id}` is no longer served",
        "plain/notes.go:9 `POST /v1/notes` is no longer served",
        "users/users.go:6 `GET /api/users` is no longer served",
        "users/users.go:10 `GET /open/news` is now `/public/news`",
    ];
    assert_eq!(lost, expected);
    assert_holds(&scratch.rkg(&["review"]), &["5 routes removed or moved"]);
}
