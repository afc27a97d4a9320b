//! The native library of gumption's Godot addon. The addon's node and its editor plugin are in `addons/gumption`.

mod agent;
mod coroutine;
mod debugger;
mod directory;
mod files;
mod host;
mod loader;
mod log;
mod save;
mod script;
mod squad;
mod task;
mod tick;
mod tools;
mod tree;
mod value;

use godot::{init::InitStage, prelude::*};

struct Extension;

#[expect(unsafe_code, reason = "Godot's entry point")]
mod entry {
    use super::*;

    // SAFETY: The library is loaded as a GDExtension, and by nothing else.
    #[gdextension(entry_symbol = gumption_init)]
    unsafe impl ExtensionLibrary for Extension {
        fn on_stage_init(stage: InitStage) {
            if stage == InitStage::Scene {
                value::register();
                loader::add();
            }
        }

        fn on_stage_deinit(stage: InitStage) {
            match stage {
                // These hold scripts' objects, which must go before GDScript does.
                InitStage::MainLoop => {
                    debugger::close();
                    coroutine::release_all();
                    script::stop_listening();
                }
                InitStage::Scene => loader::remove(),
                _ => {}
            }
        }

        fn on_main_loop_frame() {
            tree::reload_changed();
            debugger::follow_pause();
            debugger::describe_agents();
            coroutine::release_orphans();
        }
    }
}
