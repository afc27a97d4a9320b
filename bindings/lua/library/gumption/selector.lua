local runtime = require("gumption.runtime")
local saves = require("gumption.saves")

local request = runtime.request

---Chooses by score as a `utility` node does, and runs nothing.
---@class gumption.Selector
---@field _handle userdata
local Selector = {}
Selector.__index = Selector

---A choice stays for `hold` seconds, and until another leads by `margin`.
---@param options string[]
---@param settings? { margin?: number, hold?: number }
---@return gumption.Selector
function Selector._new(options, settings)
  return setmetatable({ _handle = runtime.own(request("selector.new", options, settings)) }, Selector)
end

---Returns the choice. With every score at 0 there is none.
---@param seconds number
---@param scores table<string, number>|number[] From 0 to 1, by name or in order.
---@return string?
function Selector:update(seconds, scores)
  return request("selector.update", self._handle, seconds, scores)
end

---@return string?
function Selector:choice()
  return request("selector.choice", self._handle)
end

function Selector:reset()
  request("selector.reset", self._handle)
end

---@return string
function Selector:save()
  return saves.save(self)
end

---@param bytes string
---@return string[]
function Selector:load(bytes)
  return saves.load(self, bytes)
end

---@return string
function Selector:hash()
  return saves.hash(self)
end

return Selector
