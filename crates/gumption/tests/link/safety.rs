use std::{
    io::{Read, Write},
    net::TcpStream,
};

use crate::support::*;

fn status(rig: &Rig, path: &str, headers: &str, body: &str) -> u16 {
    let mut stream = TcpStream::connect(("127.0.0.1", rig.game.port)).unwrap();
    write!(stream, "POST {path} HTTP/1.1\r\n{headers}\r\n\r\n{body}").unwrap();
    let mut response = String::new();
    _ = stream.read_to_string(&mut response);
    response["HTTP/1.1 ".len()..][..3].parse().unwrap()
}

#[test]
fn it_needs_its_token_its_host_and_no_other_origin() {
    let rig = Rig::new(GUARD);
    let (path, port) = (format!("/{}/link-2", rig.game.token), rig.game.port);
    // The body is no call, so a request that is let in gets as far as 400.
    let ask = |path: &str, headers: &str| status(&rig, path, &format!("{headers}\r\nContent-Length: 1"), "?");
    let host = format!("Host: 127.0.0.1:{port}");
    assert_eq!(ask(&path, &host), 400);
    assert_eq!(ask("/link-2", &host), 403);
    assert_eq!(ask(&format!("/{}/link-2", "0".repeat(32)), &host), 403);
    assert_eq!(ask(&path, &format!("Host: other.example:{port}")), 403);
    assert_eq!(ask(&path, &format!("{host}\r\nOrigin: http://127.0.0.1:1")), 403);
    assert_eq!(ask(&path.replace("link-2", "link-0"), &host), 404);
    assert_eq!(status(&rig, &path, &format!("{host}\r\nContent-Length: 2000000"), ""), 413);
}

#[test]
fn a_client_that_says_nothing_keeps_nobody_waiting() {
    let rig = Rig::new(GUARD);
    let _silent = TcpStream::connect(("127.0.0.1", rig.game.port)).unwrap();
    assert_eq!(rig.look().behaviors.len(), 1);
}

#[cfg(unix)]
#[test]
fn only_its_user_can_read_the_token() {
    use std::os::unix::fs::PermissionsExt;

    let rig = Rig::new(GUARD);
    let files = rig.folder.path().read_dir().unwrap().flatten().filter(|file| file.file_name() != "tree.bt");
    assert_eq!(files.map(|file| file.metadata().unwrap().permissions().mode() & 0o777).collect::<Vec<_>>(), [0o600; 2]);
}
