//! Links the module as Lua needs it.

fn main() {
    match std::env::var("CARGO_CFG_TARGET_OS").unwrap_or_default().as_str() {
        // Lua's own functions are in the program that loads it.
        "macos" => println!("cargo::rustc-link-arg-cdylib=-Wl,-undefined,dynamic_lookup"),
        // Lua unloads it when a state closes, and the debug link's threads may not have ended by then.
        "linux" => println!("cargo::rustc-link-arg-cdylib=-Wl,-z,nodelete"),
        _ => {}
    }
}
