-- Plays the scenarios in one file with tasks in Lua, and writes what they saw to another.
local json = require("dkjson")
local gumption = require("gumption")

local STATUSES = { S = gumption.SUCCESS, F = gumption.FAILURE, R = gumption.RUNNING }
local MOST_CALLS = 1000000

local function scripted(task)
  local function next_of(script, answers)
    if #answers == 0 then
      script.mistake = ("`%s` was called, but the scenario has no answer for it"):format(task.name)
      return nil
    end
    script.calls[task.name] = (script.calls[task.name] or 0) + 1
    return answers[(script.calls[task.name] - 1) % #answers + 1]
  end
  local function note(script, what, seconds, result)
    table.insert(script.events, { what = what, task = task.name, seconds = seconds, result = result })
  end
  local letters = {}
  for letter in (task.is_sure and task.results == "" and "S" or task.results):gmatch(".") do
    letters[#letters + 1] = letter
  end

  local bound = { kind = task.kind, sure = task.is_sure }
  function bound.tick(_, script, _, call)
    if task.kind == "scorer" then
      note(script, "score")
      return next_of(script, task.scores) or 0
    end
    local result = next_of(script, letters) or "F"
    local what = ({ condition = "test", instant = "do" })[task.kind] or (call.is_first and "start" or "tick")
    note(script, what, call.dt, result)
    return STATUSES[result]
  end
  for _, hook in ipairs(task.kind == "action" and { "abort", "pause" } or {}) do
    bound[hook] = function(_, script)
      note(script, hook)
    end
  end
  return bound
end

local function tick(agent, given, settle)
  agent.context.events = {}
  if given.reset then
    agent:reset()
  end
  for _, name in ipairs(given.signals) do
    agent:signal(name)
  end
  local status = agent:tick(given.seconds, given.budget)
  for _ = 1, settle and MOST_CALLS or 0 do
    if not agent:is_suspended() then
      break
    end
    status = agent:tick(0, given.budget)
  end
  local active, blackboard = {}, setmetatable({}, { __jsontype = "object" })
  for _, place in ipairs(agent:active()) do
    active[#active + 1] = place.kind == "action" and place.name or nil
  end
  for _, key in ipairs(agent:keys()) do
    local value = agent:get(key)
    blackboard[key] = value == nil and json.null or value
  end
  return {
    status = status.name:sub(1, 1):upper(),
    suspended = agent:is_suspended(),
    active = active,
    states = agent:states(),
    blackboard = blackboard,
    events = agent.context.events,
  }
end

local function play(setup)
  local tree = (setup.file and gumption.load or gumption.parse)(setup.file or setup.text, { main = setup.main })
  -- One name can be a task of several kinds, so they are bound one by one.
  local behavior = gumption.behavior("tree main\n  success", {}, { on_fault = function() end })
  for _, task in ipairs(setup.tasks) do
    behavior:bind(task.name, scripted(task))
  end
  behavior:reload(tree)
  local script, ticks = { calls = {}, events = {} }, {}
  local agent = behavior:spawn(script, { seed = setup.seed })
  for _, key in ipairs(setup.blackboard) do
    agent:set(key.name, key.value)
  end
  for index, given in ipairs(setup.ticks) do
    ticks[index] = tick(agent, given, setup.settle)
  end
  return script.mistake and { error = script.mistake } or { ticks = ticks }
end

local played = assert(io.open(arg[2], "w"))
for line in io.lines(arg[1]) do
  local is_ok, result = pcall(play, (json.decode(line)))
  played:write(json.encode(is_ok and result or { error = tostring(result) }), "\n")
  played:flush()
end
