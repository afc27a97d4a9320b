-- Builds gumption.so, or gumption.dll, for the Lua that runs this: `luajit build.lua [FOLDER]`. It needs Rust.
-- With PROFILE=dev the build is quick, and the library slow.
local here = arg[0]:match("^(.*)[/\\]") or "."
local folder, profile = arg[1] or here, os.getenv("PROFILE") or "release"
local feature = rawget(_G, "jit") and "luajit" or _VERSION == "Lua 5.4" and "lua54"
assert(feature, "gumption needs Lua 5.4 or LuaJIT, and this is " .. _VERSION)

local command = 'cargo build --quiet --locked --manifest-path "%s/Cargo.toml" --target-dir "%s/target" --profile %s'
local status = os.execute(command:format(here, here, profile) .. " --features module," .. feature)
assert(status == true or status == 0, "Cargo could not build gumption. Rust comes from https://rustup.rs")

local built = here .. "/target/" .. (profile == "dev" and "debug" or profile) .. "/"
for name, ending in pairs({
  ["libgumption_lua.so"] = "so",
  ["libgumption_lua.dylib"] = "so",
  ["gumption_lua.dll"] = "dll",
}) do
  local library, path = io.open(built .. name, "rb"), folder .. "/gumption." .. ending
  if library then
    -- A game may be running the old one.
    os.remove(path)
    local copy = assert(io.open(path, "wb"))
    assert(copy:write(library:read("*a")))
    assert(copy:close())
  end
end
