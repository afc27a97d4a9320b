-- The game's objects, as the engine knows them: by number. Nothing here keeps one alive for longer than a request.
local values = require("gumption.values")

local objects = {}

---The metatable of what stands for an object among a request's arguments.
objects.Reference = {}

---Stands for an object that is gone.
objects.NOTHING = setmetatable({ 0 }, objects.Reference)

---@type table<integer, any>
objects.by_number = setmetatable({}, { __mode = "v" })

---What the engine may still be moving from one holder to another. It is dropped when the outermost request ends.
---@type table<any, true>?
objects.in_transit = nil

---@type table<any, integer>
local numbers = setmetatable({}, { __mode = "k" })
local count = 0

local PLAIN_TYPES = { ["nil"] = true, boolean = true, number = true, string = true }
local PLAIN_CLASSES = { [values.Vector] = true, [values.Entity] = true, [values.Duration] = true }

---@param value any
---@return boolean
function objects.is_plain(value)
  return PLAIN_TYPES[type(value)] or PLAIN_CLASSES[getmetatable(value)] or false
end

---@param object any
---@return table
local function reference_to(object)
  if not numbers[object] then
    count = count + 1
    numbers[object] = count
  end
  return setmetatable({ numbers[object] }, objects.Reference)
end

---Keeps something until the outermost request ends.
---@param object any
function objects.keep(object)
  if object then
    objects.in_transit = objects.in_transit or {}
    objects.in_transit[object] = true
  end
end

---Any value, as a request takes one for a key.
---@param value gumption.Value
---@return any
function objects.refer(value)
  if objects.is_plain(value) then
    return value
  end
  local reference = reference_to(value)
  objects.by_number[reference[1]] = value
  objects.keep(value)
  return reference
end

---The entity by which signals find the agent that has this context.
---@param context any
---@return table?
function objects.entity_of(context)
  if getmetatable(context) == values.Entity then
    return context
  elseif values.is_id(context) then
    return values.entity(context)
  end
  return not objects.is_plain(context) and reference_to(context) or nil
end

return objects
