//! What a server shows of its token to the page of the one before.

use std::{
    io::{Read, Write},
    net::TcpStream,
    thread,
};

use gumption_link::{
    Directory,
    http::{Response, Status},
    server::Server,
};
use tempfile::TempDir;

/// Each project starts on one port in turn. Returns their keys, the last one's token, and its answers to a stranger on its
/// own site and on another.
fn start_in_turn(projects: &[&str]) -> (Vec<String>, String, [String; 2]) {
    let (folder, mut server) = (TempDir::new().unwrap(), Server::bind(0).unwrap());
    let directory = Directory::at(folder.path().join("links"));
    let keys = projects.iter().map(|project| server.take_over(&directory, project).unwrap()).collect();
    let (host, token) = (format!("127.0.0.1:{}", server.port()), server.token().to_owned());
    #[cfg(unix)]
    for file in std::fs::read_dir(folder.path().join("links")).unwrap() {
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&file.unwrap().metadata().unwrap()) & 0o077, 0);
    }
    thread::spawn(|| server.serve(|| true, |_| Err(Response::refusal(Status::NotFound, "let in"))));
    let ask = |origin: &str| {
        let (mut stream, mut answer) = (TcpStream::connect(&host).unwrap(), String::new());
        write!(stream, "GET / HTTP/1.1\r\nHost: {host}\r\nOrigin: http://{origin}\r\n\r\n").unwrap();
        stream.read_to_string(&mut answer).unwrap();
        assert!(answer.starts_with("HTTP/1.1 403"), "{answer}");
        answer
    };
    (keys, token, [ask(&host), ask("elsewhere.invalid")])
}

fn unseal(refusal: &str, key: &str) -> Option<String> {
    let (proof, pad) = key.split_once(' ')?;
    let [pad, sealed] = [pad, &refusal.split_once(proof)?.1[1..33]].map(|hex| u128::from_str_radix(hex, 16).unwrap());
    Some(format!("{:032x}", pad ^ sealed))
}

#[test]
fn only_the_last_key_of_the_same_project_reads_the_token() {
    let (keys, token, [own, foreign]) = start_in_turn(&["ai", "ai"]);
    assert_eq!(unseal(&own, &keys[0]), Some(token.clone()));
    assert_eq!([unseal(&own, &keys[1]), unseal(&foreign, &keys[0])], [None, None]);
    assert!(!own.contains(&token) && !own.contains(&keys[0][33..]), "{own}");

    let (keys, _, [own, _]) = start_in_turn(&["ai", "other", "ai"]);
    assert!(keys.iter().all(|key| unseal(&own, key).is_none()), "{own}");
}
