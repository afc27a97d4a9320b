use std::{
    fs,
    io::{Read, Write},
    net::TcpStream,
};

use serde_json::json;

use crate::client::{Client, NAP};

const SECRET: &str = "tree secret\n  success\n";

fn get(client: &Client, path: &str, headers: &str) -> u16 {
    client.send(&format!("GET {path} HTTP/1.1\r\n{headers}\r\n\r\n")).0
}

#[test]
fn it_listens_on_loopback_with_a_fresh_token() {
    let [one, other] = [(); 2].map(|()| Client::new(&[]));
    assert!(one.host.starts_with("127.0.0.1:"));
    assert_eq!(one.token.len(), 32);
    assert_ne!(one.token, other.token);
}

#[test]
fn every_path_needs_the_token() {
    let client = Client::new(&[]);
    let (host, token) = (format!("Host: {}", client.host), &client.token);
    assert_eq!(get(&client, &format!("/{token}/main.js"), &host), 200);
    for path in
        ["/".into(), "/main.js".into(), "//".into(), format!("/{}/", &token[1..]), format!("/{}/", "0".repeat(32))]
    {
        assert_eq!(get(&client, &path, &host), 403, "{path}");
    }
    assert_eq!(client.send(&format!("POST /api/folder HTTP/1.1\r\n{host}\r\nContent-Length: 0\r\n\r\n")).0, 403);
    assert_eq!(get(&client, &format!("/{token}/../Cargo.toml"), &host), 404);
    assert_eq!(get(&client, &format!("/{token}/api/folder"), &host), 400);
}

#[test]
fn another_host_or_origin_is_refused() {
    let client = Client::new(&[]);
    let (page, host, port) = (format!("/{}/", client.token), &client.host, &client.host["127.0.0.1:".len()..]);
    for headers in [format!("Host: localhost:{port}"), format!("Host: {host}\r\nOrigin: http://{host}")] {
        assert_eq!(get(&client, &page, &headers), 200, "{headers}");
    }
    for headers in [
        "Accept: */*".into(),
        "Host: 127.0.0.1".into(),
        format!("Host: other.example:{port}"),
        format!("Host: localhost.other.example:{port}"),
        format!("Host: {host}\r\nHost: other.example"),
        format!("Host: {host}\r\nOrigin: null"),
        format!("Host: {host}\r\nOrigin: http://other.example:{port}"),
        format!("Host: {host}\r\nOrigin: http://127.0.0.1:1"),
    ] {
        assert_eq!(get(&client, &page, &headers), 403, "{headers}");
    }
}

#[test]
fn the_page_may_run_only_its_own_scripts() {
    let client = Client::new(&[]);
    let (_, head, _) = client.send(&format!("GET /{}/ HTTP/1.1\r\nHost: {}\r\n\r\n", client.token, client.host));
    assert!(head.contains("default-src 'self'") && head.contains("frame-ancestors 'none'"), "{head}");
}

#[test]
fn large_and_malformed_requests_are_refused() {
    let client = Client::new(&[]);
    let start = format!("POST /{}/api/open HTTP/1.1\r\nHost: {}", client.token, client.host);
    assert_eq!(client.send(&format!("{start}\r\nContent-Length: 40000000\r\n\r\n")).0, 413);
    assert_eq!(client.send(&format!("{start}\r\nCookie: {}\r\n\r\n", "a".repeat(40_000))).0, 413);
    assert_eq!(client.send(&format!("{start}\r\nTransfer-Encoding: chunked\r\n\r\n")).0, 400);
    assert_eq!(client.send(&format!("{start}\r\nContent-Length: 1\r\n\r\n{{")).0, 400);
    assert_eq!(client.send("\0\0 what\r\n\r\n").0, 400);

    fs::File::create(client.path("huge.bt")).unwrap().set_len(17 << 20).unwrap();
    assert_eq!(client.open("huge.bt").unwrap_err(), (413, "huge.bt is larger than the editor's limit of 16 MB".into()));
}

/// More connections than the server has threads for, each of which has sent `start` and no more.
fn crowd(client: &Client, start: &str) -> Vec<TcpStream> {
    let connect = |_| {
        let mut stream = TcpStream::connect(&client.host).unwrap();
        stream.write_all(start.as_bytes()).unwrap();
        stream
    };
    (0..150).map(connect).collect()
}

#[test]
#[cfg_attr(target_os = "macos", ignore = "needs more open files than macOS allows by default")]
fn connections_with_no_token_make_room_for_those_with_one() {
    let client = Client::new(&[]);
    let (page, host) = (format!("/{}/", client.token), format!("Host: {}", client.host));
    for start in ["", "GET / HTTP/1.1\r\nHo", "GET / HTTP/1.1\r\n\r\n"] {
        // One that has shown the token keeps its place.
        let mut slow = TcpStream::connect(&client.host).unwrap();
        write!(slow, "POST {page}api/folder HTTP/1.1\r\n{host}\r\nContent-Length: 2\r\n\r\n").unwrap();

        let _crowd = crowd(&client, start);
        assert_eq!(get(&client, &page, &host), 200, "{start:?}");

        // Had the page waited for the crowd to time out, this request would have timed out before them.
        let mut response = String::new();
        slow.write_all(b"{}").and_then(|()| slow.read_to_string(&mut response)).unwrap();
        assert!(response.starts_with("HTTP/1.1 200"), "{start:?}: {response}");
    }
}

#[track_caller]
fn assert_out_of_reach(client: &Client, path: &str) {
    assert_eq!(client.open(path).unwrap_err().0, 403, "{path}");
    assert_eq!(client.export(path, "bt", NAP, true).unwrap_err().0, 403, "{path}");
    assert_eq!(client.call("poll", json!({ "paths": [path] }))["versions"], json!([null]), "{path}");
    let outline = client.outline(&format!("use {}\ntree main\n  success\n", json!(path)), &[], &[]);
    assert_eq!((&outline["problems"][0]["line"], outline["trees"].as_array().unwrap().len()), (&json!(1), 1), "{path}");
}

#[test]
fn nothing_outside_the_folder_is_read_or_written() {
    let client = Client::new(&[("../secret.bt", SECRET), ("../trees2/secret.bt", SECRET), ("sub/nap.bt", NAP)]);
    let absolute = client.path("../secret.bt").canonicalize().unwrap();
    for path in ["../secret.bt", "sub/../../secret.bt", "../trees2/secret.bt", "../made.bt", absolute.to_str().unwrap()]
    {
        assert_out_of_reach(&client, path);
    }
    for path in ["../new/made.bt", "new/../../made.bt", "new/.hidden/made.bt"] {
        assert_out_of_reach(&client, path);
    }
    assert_eq!(client.text("../secret.bt"), SECRET);
    assert!(["../made.bt", "../new", "new"].iter().all(|path| !client.path(path).exists()));
    assert_eq!(client.open("sub/../sub/nap.bt").unwrap()["text"], NAP);
}

#[cfg(unix)]
#[test]
fn links_lead_only_to_trees_in_the_folder() {
    let client = Client::new(&[("../secret.bt", SECRET), ("notes.txt", SECRET), ("nap.bt", NAP)]);
    let links = [("out.bt", "../secret.bt"), ("up", ".."), ("loose.bt", "../made.bt"), ("notes.bt", "notes.txt")];
    for (link, target) in links.into_iter().chain([("alias.bt", "nap.bt")]) {
        std::os::unix::fs::symlink(target, client.path(link)).unwrap();
    }
    for path in ["out.bt", "up/secret.bt", "up/made.bt", "up/new/made.bt", "loose.bt", "loose.bt/a.bt", "notes.bt"] {
        assert_out_of_reach(&client, path);
    }
    assert_eq!([client.text("../secret.bt"), client.text("notes.txt")], [SECRET; 2]);
    assert!(!client.path("../made.bt").exists());
    assert_eq!(client.call("folder", json!({}))["files"], json!(["alias.bt", "nap.bt"]));

    client.save("alias.bt", &client.open("alias.bt").unwrap(), "# new").unwrap();
    assert!(client.path("alias.bt").is_symlink());
    assert_eq!(client.text("nap.bt"), "# new");
}

#[test]
fn other_kinds_of_file_are_left_alone() {
    let package = r#"{ "name": "game" }"#;
    let files = [("build.sh", SECRET), ("package.json", package), ("pom.xml", "<project/>"), (".git/a.bt", SECRET)];
    let client = Client::new(&files);
    for (path, text) in files {
        assert_out_of_reach(&client, path);
        assert_eq!(client.export(path, "behavior3", "tree a\n  success", true).unwrap_err().0, 403);
        assert_eq!(client.text(path), text);
    }
    assert_eq!(client.export("new.json", "bt", package, true).unwrap_err().0, 403);
    assert_eq!(client.call("folder", json!({}))["files"], json!([]));
}
