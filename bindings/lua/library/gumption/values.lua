-- The values that keys, signals and settings can hold, beside Lua's own.
local values = {}

---Any other table, function or userdata is an `entity` to the tree, and comes back as itself.
---@alias gumption.Value gumption.Plain|table|function|userdata
---@alias gumption.Plain boolean|number|string|gumption.Vector|gumption.Entity|gumption.Duration|nil

---How a tick has ended. There are three, so compare them with `==`.
---@class gumption.Status
---@field name "success"|"failure"|"running"
local Status = {}

function Status:__tostring()
  return self.name
end

---@type gumption.Status
values.SUCCESS = setmetatable({ name = "success" }, Status)
---@type gumption.Status
values.FAILURE = setmetatable({ name = "failure" }, Status)
---@type gumption.Status
values.RUNNING = setmetatable({ name = "running" }, Status)

---A tree's `vector`. The engine keeps its parts as 32-bit floats.
---@class gumption.Vector
---@field x number
---@field y number
---@field z number
values.Vector = {
  __tostring = function(vector)
    return ("vec(%g, %g, %g)"):format(vector.x, vector.y, vector.z)
  end,
  __eq = function(a, b)
    return getmetatable(a) == getmetatable(b) and a.x == b.x and a.y == b.y and a.z == b.z
  end,
}

---An entity that the game knows by a number.
---@class gumption.Entity
---@field id integer
---@field package high integer
---@field package low integer
values.Entity = {
  __tostring = function(entity)
    return ("#%d"):format(entity.id)
  end,
  __eq = function(a, b)
    return getmetatable(a) == getmetatable(b) and a.high == b.high and a.low == b.low
  end,
}

---@class gumption.Duration
---@field seconds number
values.Duration = {}

---@param x number
---@param y number
---@param z? number
---@return gumption.Vector
function values.vector(x, y, z)
  if type(x) ~= "number" or type(y) ~= "number" or type(z or 0) ~= "number" then
    error("a vector is two or three numbers", 2)
  end
  return setmetatable({ x = x, y = y, z = z or 0 }, values.Vector)
end

---@param id unknown
---@return boolean
function values.is_id(id)
  return type(id) == "number" and id >= 0 and id < 2 ^ 63 and id % 1 == 0
end

---@param id integer
---@return gumption.Entity
function values.entity(id)
  if not values.is_id(id) then
    error("an entity's id is a whole number from 0, and not " .. tostring(id), 2)
  end
  local low = id % 0x100000000
  return setmetatable({ id = id, high = math.floor((id - low) / 0x100000000), low = low }, values.Entity)
end

---A duration, for a signal or a key with no declared type. The engine hands durations back as numbers of seconds.
---@param seconds number
---@return gumption.Duration
function values.duration(seconds)
  if type(seconds) ~= "number" or seconds < 0 or seconds ~= seconds then
    error("a duration cannot be " .. tostring(seconds) .. " seconds", 2)
  end
  return setmetatable({ seconds = seconds }, values.Duration)
end

---A node's settings by name, with its bare values from 1. Durations are in seconds.
---@alias gumption.Settings table<string|integer, any>

---@param names string[] A bare value's is empty.
---@param given any[]
---@return gumption.Settings
function values.settings(names, given)
  local settings, bare = {}, 0
  for index, name in ipairs(names) do
    if name == "" then
      bare = bare + 1
      settings[bare] = given[index]
    else
      settings[name] = given[index]
    end
  end
  return settings
end

return values
