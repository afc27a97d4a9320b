-- Makes requests, and passes on what the engine has to tell after each.
local engine = require("gumption.engine")
local objects = require("gumption.objects")

local runtime = {}

---One of those that `Runtime::take_notices` describes.
---@alias gumption.Notice table<string, any>

---The agent or the crowd whose tasks the engine calls now.
---@type any
runtime.cast = nil

---Agents, crowds and shared blackboards by their numbers. The `_heed` of one may return a call of a game's listener.
---@type table<integer, any>
local holders = setmetatable({}, { __mode = "v" })

---They wait until no agent is in the middle of a tick.
---@type function[]
local listeners = {}

local engine_request, engine_tick = engine.request, engine.tick

---Raises an error at the line of the game's that has led to it.
---@param message string
function runtime.raise(message)
  local level = 2
  while debug and debug.getinfo and (debug.getinfo(level, "S") or { source = "" }).source:find("^=%[gumption") do
    level = level + 1
  end
  error(message, level)
end

---Refuses options that are misspelt.
---@generic T
---@param options T?
---@param known string Their names, with spaces between.
---@return T
function runtime.options(options, known)
  if options ~= nil and type(options) ~= "table" then
    runtime.raise("options must be a table, and not a " .. type(options))
  end
  for name in pairs(options or {}) do
    if not (" " .. known .. " "):find(" " .. tostring(name) .. " ", 1, true) then
      runtime.raise(("there is no option `%s`, only: %s"):format(tostring(name), known))
    end
  end
  return options or {}
end

---Has the engine drop what has this number once the result is garbage.
---@param number integer
---@param holder? table One that notices can be about.
---@return userdata
function runtime.own(number, holder)
  holders[number] = holder
  return engine.own(number)
end

---@param listener? function
function runtime.listen(listener)
  listeners[#listeners + 1] = listener
end

---One listener's error must not keep the others from hearing.
local function call_listeners()
  local waiting, errors = listeners, {}
  listeners = {}
  for _, listener in ipairs(waiting) do
    local is_ok, message = pcall(listener)
    errors[#errors + 1] = not is_ok and { message } or nil
  end
  if errors[1] then
    error(errors[1][1], 0)
  end
end

---Is called whenever the engine has returned.
---@param failure? string
---@param has_notices? boolean
function runtime.conclude(failure, has_notices)
  if has_notices then
    for _, notice in ipairs(engine.take_notices()) do
      local holder = holders[notice.number]
      runtime.listen(holder and holder:_heed(notice))
    end
  end
  if not runtime.cast then
    objects.in_transit = nil
    if listeners[1] then
      call_listeners()
    end
  end
  if failure then
    runtime.raise(failure)
  end
end

local conclude = runtime.conclude

---@param name string One of those in `gumption-bridge`.
---@param ... any
---@return any
function runtime.request(name, ...)
  local reply, failure, has_notices = engine_request(name, ...)
  conclude(failure, has_notices)
  return reply
end

---A request that may call the tasks of this agent or crowd.
---@param cast table
---@param accept? fun(reply: any) Is called with a good reply before any listener is. It raises no error.
---@param name string
---@param ... any
---@return any
function runtime.request_for(cast, accept, name, ...)
  local outer = runtime.cast
  runtime.cast = cast
  -- Lua itself may fail, with its stack or its memory full.
  local is_ok, reply, failure, has_notices = pcall(engine_request, name, ...)
  if is_ok and accept and not failure then
    accept(reply)
  end
  runtime.cast = outer
  if not is_ok then
    error(reply, 0)
  end
  conclude(failure, has_notices)
  return reply
end

---Returns 1 for failure, 2 for success and 3 for running.
---@param cast table
---@param seconds number
---@param budget integer
---@return integer
function runtime.tick(cast, seconds, budget)
  if type(seconds) ~= "number" then
    runtime.raise("a tick takes the seconds that have passed")
  end
  local outer = runtime.cast
  runtime.cast = cast
  local is_ok, code, failure, has_notices = pcall(engine_tick, cast._handle, seconds, budget)
  runtime.cast = outer
  if not is_ok then
    error(code, 0)
  end
  conclude(failure, has_notices)
  return code
end

return runtime
