//! The language service: what the page and the language server know about a project of `.bt` files.
