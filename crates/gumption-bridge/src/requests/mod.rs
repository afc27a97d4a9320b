//! What a script can ask for. A request's name is a sort of thing, a point, and what to do.

mod agent;
mod behavior;
mod board;
mod call;
#[cfg(feature = "native")]
mod native;
mod save;
mod selector;
mod tree;

use crate::{
    data::{Arguments, Data},
    failure::Failure,
    objects::readable,
    runtime::Runtime,
};

impl Runtime {
    /// Does one of the things in `requests/`. It may call tasks, and leave [notices](Self::take_notices).
    pub fn request(&self, name: &str, arguments: Vec<Data>) -> Result<Data, Failure> {
        let (arguments, (sort, what)) = (Arguments(arguments.into_iter()), name.split_once('.').unwrap_or_default());
        let reply = match sort {
            "agent" => agent::request(self, what, arguments),
            "behavior" => behavior::request(self, what, arguments),
            "board" => board::request(self, what, arguments),
            "call" => call::request(self, what, arguments),
            "crowd" => agent::request_of_crowd(self, what, arguments),
            "save" => save::request(self, what, arguments),
            "selector" => selector::request(self, what, arguments),
            "tree" => tree::request(self, what, arguments),
            #[cfg(feature = "native")]
            "file" | "link" => native::request(self, name, arguments),
            _ => Err(unknown(name)),
        };
        reply.map_err(|failure| Failure { message: readable(&failure.message), ..failure })
    }
}

fn unknown(what: &str) -> Failure {
    format!("there is no request `{what}`, so the script and the library are of different versions").into()
}
