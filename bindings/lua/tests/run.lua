-- Runs the tests in cases/, or those whose names have this word: `lua5.4 tests/run.lua [WORD]`.
local here = arg[0]:match("^(.*)[/\\]")
package.path = here .. "/?.lua;" .. package.path

local passed, failed = 0, 0
for _, file in ipairs({ "trees", "tasks", "coroutines", "mods", "crowds", "saves", "survival" }) do
  assert(loadfile(here .. "/cases/" .. file .. ".lua"))(function(name, test)
    if name:find(arg[1] or "", 1, true) then
      local is_ok, message = xpcall(test, debug.traceback)
      passed, failed = passed + (is_ok and 1 or 0), failed + (is_ok and 0 or 1)
      io.write(is_ok and "" or ("FAILED %s: %s\n%s\n\n"):format(file, name, message))
    end
  end)
end
print(("%d passed, %d failed"):format(passed, failed))
os.exit(failed == 0 and passed > 0, true)
