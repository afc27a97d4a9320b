-- Saves and hashes. The game's objects go into them as the game's own ids.
local Call = require("gumption.call")
local objects = require("gumption.objects")
local runtime = require("gumption.runtime")
local values = require("gumption.values")

local request = runtime.request

local saves = {}

---@class gumption.SaveOptions
---@field id_of? fun(object: any): integer? The game's id for an object. With none it is left out.

---@class gumption.RestoreOptions
---@field find? fun(id: integer): any The object that has an id, or the id itself for an entity.

---The fields of the running actions that can go on from a save.
---@param what table An agent, a crowd, a shared blackboard or a selector.
---@param can_identify boolean
---@return table[]
local function states_of(what, can_identify)
  local states = {}
  for run, call in pairs(what._runs or {}) do
    local state, fields = not call._thread and not call._deferred and (call._state or call._loaded), {}
    for name, field in pairs(state or {}) do
      state = type(name) == "string" and (can_identify or objects.is_plain(field)) and state
      fields[name] = objects.refer(field)
    end
    states[#states + 1] = state and { run, fields } or nil
  end
  return states
end

---@param what table
---@param options? gumption.SaveOptions
---@return string
function saves.save(what, options)
  local id_of = runtime.options(options, "id_of").id_of
  local bytes = request("save.make", what._handle, states_of(what, id_of ~= nil))
  local held, ids = request("save.entities", bytes).objects, {}
  if not next(held) then
    return bytes
  elseif not id_of then
    runtime.raise("the save would hold objects of the game's, so it needs `id_of` to give each an id")
  end
  for _, object in pairs(held) do
    local id = id_of and id_of(object)
    ids[#ids + 1] = id and { objects.refer(object), values.entity(id) } or nil
  end
  return request("save.rename", bytes, ids)
end

---@param what table
---@param options? gumption.SaveOptions
---@return string
function saves.hash(what, options)
  return request("save.hash", what._handle, states_of(what, runtime.options(options, "id_of").id_of ~= nil))
    or request("save.hash", what._handle, nil, saves.save(what, options))
end

---@param what table
---@param bytes string
---@param options? gumption.RestoreOptions
---@param adopt? fun(members: table[]) Is told of a crowd's new members before anyone else is.
---@return string[]
function saves.load(what, bytes, options, adopt)
  local find, entities = runtime.options(options, "find").find, request("save.entities", bytes)
  local found, ids, missing = {}, {}, {}
  for _, entity in ipairs(find and entities.ids or {}) do
    local object = find and find(entity.id)
    if not object then
      ids[#ids + 1] = { entity, objects.NOTHING }
      missing[#missing + 1] = ("dropped: the object with the id %d, which was not found"):format(entity.id)
    elseif not objects.is_plain(object) then
      found[#found + 1], ids[#ids + 1] = object, { entity, objects.refer(object) }
    end
  end
  bytes = request("save.rename", bytes, ids)
  objects.keep(found)

  local function accept(reply)
    what._runs = nil
    for _, state in ipairs(reply.states or {}) do
      what._runs = what._runs or {}
      what._runs[state[1]] = Call._revive(state[2])
    end
    if adopt then
      adopt(reply.members)
    end
  end
  local lost = runtime.request_for(what, accept, "save.load", what._handle, bytes).lost
  lost[#lost + 1] = entities.partial and "dropped: objects that had no id when they were saved" or nil
  for _, line in ipairs(missing) do
    lost[#lost + 1] = line
  end
  return lost
end

return saves
