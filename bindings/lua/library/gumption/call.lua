local objects = require("gumption.objects")
local runtime = require("gumption.runtime")
local values = require("gumption.values")

local request = runtime.request

---A task's last argument. That of a coroutine or an object lasts for its run, and any other until the task returns.
---@class gumption.Call
---@field agent gumption.Agent The one that is being ticked. An agent of a game in Rust has none of the methods.
---@field dt number The seconds handed to the action in this tick.
---@field is_first boolean Whether the action starts in this tick.
---@field _is_live boolean Whether the engine is waiting for this task.
---@field _is_kept? boolean Whether it belongs to one run.
---@field _sleep? number
---@field _state? table
---@field _loaded? table The fields that a save had for its state.
---@field _thread? thread
---@field _deferred? function[]
local Call = {}
Call.__index = Call

---@return gumption.Call
function Call._new()
  return setmetatable({ agent = false, dt = 0, is_first = false, _is_live = false }, Call)
end

---The call of a run that goes on from a save.
---@param fields? table
---@return gumption.Call
function Call._revive(fields)
  local call = Call._new()
  call._is_kept, call._loaded = true, fields
  return call
end

---@param seconds? number|gumption.Duration
---@return number?
local function seconds_of(seconds)
  seconds = type(seconds) == "table" and seconds.seconds or seconds
  if seconds ~= nil and (type(seconds) ~= "number" or seconds ~= seconds) then
    runtime.raise("a wait takes a number of seconds, and not " .. tostring(seconds))
  end
  return seconds and math.max(seconds --[[@as number]], 0)
end

---@param call gumption.Call
---@param name string
---@param ... any
---@return any
local function ask(call, name, ...)
  if not call._is_live or runtime.cast ~= (call.agent.crowd or call.agent) then
    runtime.raise("a task's call is good only while that task is being called")
  end
  return request(name, ...)
end

---All the seconds handed to the action since it started.
---@return number
function Call:elapsed()
  return ask(self, "call.elapsed")
end

---Whether the action has stood still since its last tick.
---@return boolean
function Call:was_paused()
  return ask(self, "call.was_paused")
end

---In a coroutine, goes on after this much of the agent's own time. With none, in its next tick.
---@async
---@param seconds? number|gumption.Duration
function Call:wait(seconds)
  if not self._thread or self._thread ~= coroutine.running() then
    runtime.raise("only a task that is bound as a coroutine can wait")
  end
  coroutine.yield(seconds_of(seconds))
end

---Leaves the action alone for this long, or until the agent is woken or signalled. A plain action returns the result.
---@async
---@param seconds? number|gumption.Duration
---@return gumption.Status
function Call:sleep(seconds)
  self._sleep = seconds_of(seconds) or math.huge
  if self._thread then
    self:wait()
  end
  return values.RUNNING
end

---Has a function called when this run ends, whether it finishes, fails or is aborted. The last one comes first.
---@param clean_up function
function Call:defer(clean_up)
  ask(self, "call.elapsed")
  self._is_kept, self._deferred = true, self._deferred or {}
  table.insert(self._deferred, clean_up)
end

---@param key string
---@return any
function Call:get(key)
  if self._is_kept and self.agent.get then
    return self.agent:get(key)
  end
  return ask(self, "call.get", key)
end

---@param key string
---@param value gumption.Value
function Call:set(key, value)
  if (self._is_live or self._is_kept) and self.agent.set then
    return self.agent:set(key, value)
  end
  ask(self, "call.set", key, objects.refer(value))
end

---Writes the key that the tree gives for a setting of the type `output`.
---@param setting string
---@param value gumption.Value
function Call:write(setting, value)
  ask(self, "call.write", setting, objects.refer(value))
end

---A number from 0 up to 1, from the agent's own stream. The task must be bound with `draws`.
---@return number
function Call:random()
  return ask(self, "call.random")
end

return Call
