-- Calls the task that the engine asks for, and tells it the outcome. No error gets out of here.
local Call = require("gumption.call")
local objects = require("gumption.objects")
local runtime = require("gumption.runtime")
local values = require("gumption.values")
local versions = require("gumption.versions")

local request = runtime.request
local SUCCESS, FAILURE, RUNNING = values.SUCCESS, values.FAILURE, values.RUNNING
local traceback = debug and debug.traceback
-- LuaJIT has no way to close a coroutine, and nothing in one to close.
local close = rawget(coroutine, "close")

-- The steps and the outcomes are those of `Script::call` in `gumption-bridge`.
local CONDITION, SCORER, TARGETS, START, RESUME, ABORT = 0, 2, 3, 4, 6, 7
local FAILED, SUCCEEDED, IS_RUNNING, IS_KEPT = 0, 1, 2, 3

---One place in a tree that calls a task.
---@class gumption.Use: gumption.BoundTask
---@field name string
---@field names string[]
---@field fixed? gumption.Settings

---It serves all the tasks that take no call. Any other might keep its call, and so gets a new one.
local UNSEEN = Call._new()

---Where the last error was raised.
---@type string?
local last_traceback

---@param raised any Anything can be raised, even what cannot be made text.
---@param thread? thread
---@return string
local function describe(raised, thread)
  local is_text, message = pcall(tostring, raised)
  message = is_text and type(message) == "string" and message or "an error that cannot be shown"
  if message:find("attempt to yield") then
    message = message .. ": only a task that is bound as a coroutine can yield"
  end
  last_traceback = last_traceback or traceback and (thread and traceback(thread) or traceback("", 3):sub(2))
  return message
end

---@param behavior any
---@param place integer
---@return gumption.Use
local function learn(behavior, place)
  local use = request("call.place")
  for field, value in pairs(versions.find_task(runtime.cast, use.task)) do
    use[field] = value
  end
  use.fixed = use.fixed and values.settings(use.names, request("call.settings")) or nil
  behavior._uses[place] = behavior._tasks[use.task] and use
  return use
end

---@param use gumption.Use
---@param body function
---@param state? table
---@param call gumption.Call
---@return any ...
local function invoke(use, body, state, call)
  local settings = use.fixed or values.settings(use.names, request("call.settings"))
  local context = use.is_coroutine and call.agent._lasting_context or call.agent.context
  if state then
    return body(state, context, settings, call)
  end
  return body(context, settings, call)
end

---@param use gumption.Use
---@param result any
---@param wanted string
---@return string
local function wrong(use, result, wanted)
  if rawequal(result, RUNNING) then
    return ("`%s` cannot go on in the next tick: only an action's tick can return RUNNING"):format(use.name)
  end
  local got = objects.is_plain(result) and tostring(result) or "a " .. type(result)
  return ("`%s` returned %s, and must return %s"):format(use.name, got, wanted)
end

---@param use gumption.Use
---@param result any
---@param reason any As in `return nil, "no path"`.
---@return integer
local function finish(use, result, reason)
  if type(result) == "string" or (not result and reason) then
    request("call.fail", result or tostring(reason))
  elseif rawequal(result, nil) or rawequal(result, true) or rawequal(result, SUCCESS) then
    return SUCCEEDED
  elseif result and not rawequal(result, FAILURE) then
    error(wrong(use, result, "nothing, a boolean or a reason"), 0)
  end
  return FAILED
end

---@param step integer
---@param use gumption.Use
---@param call gumption.Call
---@return number
local function ask(step, use, call)
  local result, reason = invoke(use, use.body, use.class and use.class.__index, call)
  if rawequal(result, true) and step ~= TARGETS then
    return SUCCEEDED
  elseif rawequal(result, false) and not reason and step ~= TARGETS then
    return FAILED
  elseif step == SCORER then
    return type(result) == "number" and result or error(wrong(use, result, "a number"), 0)
  elseif step == TARGETS then
    if type(result) ~= "table" or rawequal(result, RUNNING) then
      error(wrong(use, result, "a list"), 0)
    end
    local offered = {}
    for index, target in ipairs(result) do
      offered[index] = objects.refer(target)
    end
    request("call.offer", offered)
    return SUCCEEDED
  elseif
    step == CONDITION
    and type(result) ~= "string"
    and not rawequal(result, FAILURE)
    and not rawequal(result, RUNNING)
  then
    -- As anywhere in Lua, a condition that has found nothing does not hold.
    result = result and true or false
  end
  return finish(use, result, reason)
end

---@param use gumption.Use
---@param call gumption.Call
---@return table?
local function state_of(use, call)
  return call._state or (use.class and setmetatable(call._loaded or {}, use.class))
end

---@param call gumption.Call
---@return integer
local function go_on(call)
  if call._sleep then
    request(call._is_kept and "call.sleep_kept" or "call.sleep", call._sleep)
  end
  return call._is_kept and IS_KEPT or IS_RUNNING
end

---@param use gumption.Use
---@param call gumption.Call
---@return integer
local function resume(use, call)
  local thread = call._thread
  local is_ok, result, reason
  if thread then
    is_ok, result, reason = coroutine.resume(thread, call.dt)
  else
    thread = coroutine.create(invoke)
    call._is_kept, call._thread, call._state = true, thread, state_of(use, call)
    is_ok, result, reason = coroutine.resume(thread, use, use.body, call._state, call)
  end
  if not is_ok then
    describe(result, thread)
    error(result, 0)
  elseif coroutine.status(thread) == "dead" then
    return finish(use, result, reason)
  elseif type(result) == "number" then
    -- A wait that is over already is one for the next tick.
    if result > 0 or result ~= result then
      request("call.wait", result)
    end
  elseif not rawequal(result, nil) and not rawequal(result, RUNNING) then
    error(("`%s` yielded a %s, and must yield nothing or seconds"):format(use.name, type(result)), 0)
  end
  return go_on(call)
end

---@param use gumption.Use
---@param call gumption.Call
---@return integer
local function act(use, call)
  call._sleep = nil
  if use.is_coroutine then
    return resume(use, call)
  end
  local state = use.class and state_of(use, call)
  local result, reason = invoke(use, use.body, state, call)
  if not rawequal(result, RUNNING) then
    return finish(use, result, reason)
  elseif state then
    call._is_kept, call._state = true, state
  end
  return go_on(call)
end

---@param step integer
---@param use gumption.Use
---@param call gumption.Call
---@return integer
local function hook(step, use, call)
  local body = use[step == ABORT and "abort" or "pause"]
  if body then
    invoke(use, body, state_of(use, call), call)
  end
  return FAILED
end

---@param step integer
---@param use gumption.Use
---@param call gumption.Call
---@return number
local function perform(step, use, call)
  if step < START then
    return ask(step, use, call)
  elseif step < ABORT then
    return act(use, call)
  end
  return hook(step, use, call)
end

---Ends a run: closes its coroutine, and calls what it has deferred. Returns the first error.
---@param call gumption.Call
---@return string?
local function clean_up(call)
  local thread, first = call._thread, nil
  call._thread = nil
  if thread and close then
    local is_ok, raised = close(thread)
    first = not is_ok and describe(raised) or nil
  end
  while call._deferred and call._deferred[1] do
    local is_ok, message = xpcall(table.remove(call._deferred), describe)
    first = first or (not is_ok and message) or nil
  end
  return first
end

---@param step integer
---@param place integer
---@param member integer
---@param run integer
---@param seconds number
---@return number
return function(step, place, member, run, seconds)
  local cast = runtime.cast
  local behavior = cast.behavior
  local use = place > 0 and behavior._uses[place] or learn(behavior, math.abs(place))
  local call = UNSEEN
  if step >= RESUME and run ~= 0 then
    call = cast._runs and cast._runs[run] or Call._revive(request("call.loaded", run))
  elseif not use.is_blind then
    call = Call._new()
  end
  local agent = member == 0 and cast or cast._members[member]
  call.agent, call.dt, call.is_first, call._is_live = agent, seconds, step == START, true

  -- An aborted coroutine is closed first, so that nothing which its hook does can resume it.
  local failure = step == ABORT and call._is_kept and clean_up(call) or nil
  local is_ok, result = xpcall(perform, describe, step, use, call)
  local outcome = is_ok and result or FAILED
  failure = failure or not is_ok and tostring(result) or nil
  if call == UNSEEN then
    call.agent = nil
  elseif outcome == IS_KEPT and step >= START then
    cast._runs = cast._runs or {}
    cast._runs[run] = call
  elseif call._is_kept and (step <= ABORT or run == 0) then
    local late = clean_up(call)
    failure, call._is_kept = failure or late, false
    if step >= RESUME and cast._runs then
      cast._runs[run] = nil
    end
  end
  call._is_live = false
  if failure then
    local fault = request("call.fault", failure)
    fault.traceback, last_traceback = last_traceback, nil
    runtime.listen(not cast._is_guest and behavior:_reporter(fault, agent) or nil)
  end
  return outcome
end
