local objects = require("gumption.objects")
local runtime = require("gumption.runtime")
local saves = require("gumption.saves")

local request = runtime.request

---The keys that trees declare as `shared`. The agents that have one are a squad.
---@class gumption.Blackboard
---@field _handle userdata
---@field _held? any[] The objects that its keys hold.
local Blackboard = {}
Blackboard.__index = Blackboard

---@return gumption.Blackboard
function Blackboard._new()
  local blackboard = setmetatable({}, Blackboard)
  blackboard._handle = runtime.own(request("board.new"), blackboard)
  return blackboard
end

---@param key string
---@return any
function Blackboard:get(key)
  return request("board.get", self._handle, key)
end

---Writes a key, or with nil clears it.
---@param key string
---@param value gumption.Value
function Blackboard:set(key, value)
  request("board.set", self._handle, key, objects.refer(value))
end

---Signals the whole squad.
---@param name string
---@param value? gumption.Value
function Blackboard:signal(name, value)
  request("board.signal", self._handle, name, objects.refer(value))
end

---@param options? gumption.SaveOptions
---@return string
function Blackboard:save(options)
  return saves.save(self, options)
end

---Load it after its agents. Returns a line for each thing that was lost.
---@param bytes string
---@param options? gumption.RestoreOptions
---@return string[]
function Blackboard:load(bytes, options)
  return saves.load(self, bytes, options)
end

---@param options? gumption.SaveOptions
---@return string
function Blackboard:hash(options)
  return saves.hash(self, options)
end

---@param notice gumption.Notice
function Blackboard:_heed(notice)
  objects.keep(self._held)
  self._held = notice.objects
end

return Blackboard
