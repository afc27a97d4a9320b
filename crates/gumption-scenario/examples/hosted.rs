//! Judges the scenarios that a binding plays: `hosted FOLDER... -- PLAYER ARGUMENT...`.

fn main() -> std::process::ExitCode {
    gumption_scenario::scenario::hosted::main()
}
