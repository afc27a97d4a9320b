rockspec_format = "3.0"
package = "gumption"
version = "0.1.0-1"

-- The library is built from the crates around this folder, so install it from a checkout, with `luarocks make`.
source = { url = "file://." }

description = {
  summary = "Behavior trees, states, utility AI and plans for games",
  detailed = "Every action gets its one abort, no tree can hang a frame, runs are deterministic, and a debugger says why.",
  license = "MIT OR Apache-2.0",
  labels = { "game", "ai", "love" },
}

-- LuaJIT counts as 5.1. build.lua refuses any Lua but that and 5.4.
dependencies = { "lua >= 5.1, < 5.5" }

build = {
  type = "command",
  build_command = '"$(LUA)" build.lua',
  -- The annotations, for the Lua language server.
  copy_directories = { "library" },
  platforms = {
    unix = { install = { lib = { gumption = "gumption.so" } } },
    windows = { install = { lib = { gumption = "gumption.dll" } } },
  },
}
