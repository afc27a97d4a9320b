-- A task that is no longer bound is still owed its aborts. The agents that owe them keep it, and not their behavior,
-- since it may be a closure that keeps those agents.
--
-- A lone agent or a crowd has the `_tasks` of the version that it was last known to be on, and a list of `_later` ones.
local runtime = require("gumption.runtime")

local versions = {}

---Does something that may move a lone agent or a crowd to its behavior's newest version.
---@generic T
---@param cast table
---@param move fun(cast: table, ...: any): T
---@param ... any
---@return T
function versions.taking_up(cast, move, ...)
  if cast._tasks == cast.behavior._tasks then
    return move(cast, ...)
  end
  local later = cast._later or {}
  later[#later + 1] = later[#later] ~= cast.behavior._tasks and cast.behavior._tasks or nil
  cast._later = later
  local result = move(cast, ...)
  if runtime.request("behavior.is_taken_up", cast._handle) then
    cast._tasks, cast._later = cast.behavior._tasks, nil
  end
  return result
end

---A number that an older version had may have been given out again, so the newest counts.
---@param cast table
---@param number integer
---@return gumption.BoundTask
function versions.find_task(cast, number)
  local task = cast._tasks and cast._tasks[number]
  for _, tasks in ipairs(cast._later or {}) do
    task = tasks[number] or task
  end
  return cast.behavior._tasks[number] or task
end

return versions
