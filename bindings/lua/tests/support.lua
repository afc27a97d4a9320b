local gumption = require("gumption")

local support = {}

local function show(value)
  if type(value) ~= "table" or (getmetatable(value) or {}).__tostring then
    return type(value) == "string" and ("%q"):format(value) or (tostring(value):gsub("%.0$", ""))
  end
  local fields = {}
  for key, field in pairs(value) do
    fields[#fields + 1] = (type(key) == "number" and ("%03d"):format(key) or key) .. "=" .. show(field)
  end
  table.sort(fields)
  return "{" .. table.concat(fields, ", ") .. "}"
end

function support.same(actual, expected)
  if show(actual) ~= show(expected) then
    error(("expected %s\n but got %s"):format(show(expected), show(actual)), 2)
  end
end

function support.matches(text, pattern)
  if not tostring(text):find(pattern) then
    error(("expected %q in %q"):format(pattern, tostring(text)), 2)
  end
end

function support.raises(pattern, call, ...)
  local is_ok, message = pcall(call, ...)
  if is_ok or not tostring(message):find(pattern) then
    error(("expected an error with %q, but got %s"):format(pattern, is_ok and "none" or tostring(message)), 2)
  end
end

function support.tree(...)
  return table.concat({ "tree main", ... }, "\n  ")
end

-- A behavior whose faults are kept in its `faults`.
function support.build(text, tasks, options)
  local behavior = gumption.behavior(text, tasks, options)
  behavior.faults = {}
  function behavior.on_fault(fault)
    table.insert(behavior.faults, fault)
  end
  return behavior
end

-- An action that never ends, and notes its start and its abort in a context that is a list.
function support.logged(name)
  return {
    tick = function(_, log, _, call)
      log[#log + 1] = call.is_first and "start " .. name or nil
      return gumption.RUNNING
    end,
    abort = function(_, log)
      log[#log + 1] = "abort " .. name
    end,
  }
end

function support.ticks(agent, count, seconds)
  local statuses = {}
  for tick = 1, count do
    statuses[tick] = tostring((agent:tick(seconds))):sub(1, 1)
  end
  return table.concat(statuses)
end

function support.field(list, name)
  local fields = {}
  for index, item in ipairs(list) do
    fields[index] = item[name]
  end
  return fields
end

function support.collect()
  for _ = 1, 4 do
    collectgarbage()
  end
end

function support.write(path, contents)
  local file = assert(io.open(path, "wb"))
  file:write(contents)
  file:close()
  return path
end

function support.read(path)
  local file = assert(io.open(path, "rb"))
  local contents = file:read("*a")
  file:close()
  return contents
end

support.scratch = assert(os.getenv("SCRATCH"), "run the tests with test.sh")

return support
