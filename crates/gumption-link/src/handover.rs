//! Lets a page outlive its server, though each server has a new token.
//!
//! A server gives its page a key, and leaves a copy in a private file. The next server of that project and port takes
//! the copy away, and shows its token under that key in every refusal. The key is a one-time pad, so nobody else can read
//! the token. The page never sends the key, so a program that holds the port in between learns only a dead token.

use std::{
    fs,
    io::{self, Write},
    time::Duration,
};

use crate::{
    directory::{Directory, create_private},
    server::{Server, new_token},
};

/// A key's file outlasts its server, so it is cleared away after this long.
const LONGEST_KEPT: Duration = Duration::from_secs(30 * 24 * 3600);

impl Server {
    /// Lets in the page of this project's last server on this port, and returns the key for its own page.
    ///
    /// A key is two secrets in hex: one by which the page knows the next server, and the pad for that one's token.
    pub fn take_over(&mut self, directory: &Directory, project: &str) -> io::Result<String> {
        let path = directory.path().join(format!("{}.key", self.port()));
        let earlier = fs::read_to_string(&path).unwrap_or_default();
        fs::create_dir_all(directory.path())?;
        clear_old_keys(directory);
        let key = format!("{} {}", new_token()?, new_token()?);
        // Before the old one is used, since it must not be used twice.
        write!(create_private(&path)?, "{key}\n{project}")?;

        let number = |hex| u128::from_str_radix(hex, 16).ok();
        let earlier = earlier.split_once('\n').filter(|&(_, other)| other == project);
        if let Some((proof, pad)) = earlier.and_then(|(key, _)| key.split_once(' '))
            && let Some(sealed) = number(pad).zip(number(self.token())).map(|(pad, token)| pad ^ token)
        {
            self.add_to_refusals(&format!("\n\n(For a page of the server before: {proof} {sealed:032x})"));
        }
        Ok(key)
    }
}

fn clear_old_keys(directory: &Directory) {
    let age = |file: &fs::DirEntry| file.metadata().ok()?.modified().ok()?.elapsed().ok();
    let files = fs::read_dir(directory.path()).into_iter().flatten().flatten();
    for file in files.filter(|file| age(file) > Some(LONGEST_KEPT)) {
        let name = file.file_name();
        if name.to_str().and_then(|name| name.strip_suffix(".key")).is_some_and(|port| port.parse::<u16>().is_ok()) {
            _ = fs::remove_file(file.path());
        }
    }
}
