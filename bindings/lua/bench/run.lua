-- The trees of docs/benchmarks.md with tasks in Lua, and the same logic by hand: `luajit bench/run.lua [ROUNDS]`.
local gumption = require("gumption")

local AGENTS, FRAMES, WORD = 10000, 200, 2 ^ 32
local RUNNING = gumption.RUNNING

-- Says whether it is done.
local function work(unit, k)
  if unit.job ~= k or unit.left == 0 then
    unit.job, unit.left = k, 8 + (unit.id + k) % 8
  end
  unit.left, unit.sum = unit.left - 1, (unit.sum * 31 + k) % WORD
  return unit.left == 0
end

-- Each leaf is one of five tasks, so that finding it is real work.
local tasks = {}
for variant = 0, 4 do
  tasks["is" .. variant] = assert(load("return function(unit, settings) return unit.alarm == settings.k end"))()
  local source =
    "local work, RUNNING = ... return function(unit, settings) return work(unit, settings.k) or RUNNING end"
  tasks["work" .. variant] = assert(load(source))(work, RUNNING)
end

local function is(k)
  return ("is%d? k=%d"):format(k % 5, k)
end

local function job(k)
  return ("work%d k=%d"):format(k % 5, k)
end

local function selector(line, branch, last)
  local node = { line }
  for k = 0, 7 do
    node[#node + 1] = branch(k)
  end
  node[#node + 1] = last
  return node
end

local function errand(k)
  return { "sequence", is(k), job(10 * k + 11), job(10 * k + 12), job(10 * k + 13) }
end

local function watch(k)
  return { "sequence reactive", is(k), job(10 * k + 11) }
end

local deep = job(1)
for k = 0, 15 do
  deep = { "sequence", deep, job(k + 2) }
end

local function text(node, indent)
  local lines = { indent .. (type(node) == "table" and node[1] or node) }
  for index = 2, type(node) == "table" and #node or 0 do
    lines[index] = text(node[index], indent .. "  ")
  end
  return table.concat(lines, "\n")
end

local function first_alarm(unit, count)
  for k = 0, count - 1 do
    if unit.alarm == k then
      return k
    end
  end
  return count
end

-- Goes through the steps of a branch, of which the ninth is the rest.
local function follow(unit, state)
  local first, steps = state.branch < 8 and 10 * state.branch + 11 or 1, state.branch < 8 and 3 or 2
  while work(unit, first + state.step) do
    state.step = state.step + 1
    if state.step == steps then
      state.branch = -1
      return
    end
  end
end

local rest = { "sequence", job(1), job(2) }
local workloads = {
  {
    name = "errand",
    tree = selector("selector memory", errand, rest),
    checksum = 2053590296,
    by_hand = function(unit, state)
      if state.branch < 0 then
        state.branch, state.step = first_alarm(unit, 8), 0
      end
      follow(unit, state)
    end,
  },
  {
    name = "deep",
    tree = deep,
    checksum = 1333158200,
    by_hand = function(unit, state)
      while work(unit, state.step + 1) do
        state.step = (state.step + 1) % 17
        if state.step == 0 then
          return
        end
      end
    end,
  },
  {
    name = "soldier",
    tree = selector("selector", errand, rest),
    checksum = 1254049687,
    by_hand = function(unit, state)
      local branch = first_alarm(unit, state.branch < 0 and 8 or state.branch)
      if branch ~= state.branch then
        state.branch, state.step = branch, 0
      end
      follow(unit, state)
    end,
  },
  {
    name = "sentry",
    tree = selector("selector", watch, job(1)),
    checksum = 3309390096,
    by_hand = function(unit)
      local k = first_alarm(unit, 8)
      work(unit, k < 8 and 10 * k + 11 or 1)
    end,
  },
}

-- Each takes a workload and its units, and gives a function that ticks them all.
local engines = {}

function engines.hand(workload, units)
  local states, by_hand = {}, workload.by_hand
  for index = 1, #units do
    states[index] = { branch = -1, step = 0 }
  end
  return function()
    for index = 1, #units do
      by_hand(units[index], states[index])
    end
  end
end

function engines.alone(workload, units)
  local behavior, agents = gumption.behavior("tree main\n" .. text(workload.tree, "  "), tasks), {}
  for index, unit in ipairs(units) do
    agents[index] = behavior:spawn(unit)
  end
  return function()
    for index = 1, #agents do
      agents[index]:tick(1 / 60)
    end
  end
end

function engines.crowd(workload, units)
  local crowd = gumption.behavior("tree main\n" .. text(workload.tree, "  "), tasks):crowd()
  for _, unit in ipairs(units) do
    crowd:spawn(unit)
  end
  return function()
    crowd:tick(1 / 60)
  end
end

-- The product is split, so that it is exact in LuaJIT's numbers too.
local function alarm(id, frame)
  local seed = id + math.floor((frame + id) / 32) * 7919
  return math.floor((seed * 0x9e37 % 0x10000 * 0x10000 + seed * 0x79b1) % WORD / 2 ^ 26)
end

-- Nanoseconds of processor time for one agent's tick. Setting the alarms is left out, since it is slow in Lua.
local function time(engine, workload)
  local units, seconds, checksum = {}, 0, 0
  for id = 0, AGENTS - 1 do
    units[id + 1] = { id = id, alarm = 0, job = 0, left = 0, sum = 0 }
  end
  collectgarbage()
  local tick = engine(workload, units)
  for frame = 0, FRAMES - 1 do
    for _, unit in ipairs(units) do
      unit.alarm = alarm(unit.id, frame)
    end
    local start = os.clock()
    tick()
    seconds = seconds + os.clock() - start
  end
  for _, unit in ipairs(units) do
    checksum = (checksum + unit.sum) % WORD
  end
  assert(checksum == workload.checksum, workload.name .. " has the wrong checksum")
  return seconds * 1e9 / AGENTS / FRAMES
end

print(("%-8s %8s %16s %16s"):format(rawget(_G, "jit") and "LuaJIT" or _VERSION, "by hand", "alone", "in a crowd"))
for _, workload in ipairs(workloads) do
  local best = {}
  for _ = 1, tonumber(arg[1] or 5) do
    for name, engine in pairs(engines) do
      best[name] = math.min(time(engine, workload), best[name] or math.huge)
    end
  end
  local row = "%-8s %5.0f ns %7.0f ns %4.1fx %7.0f ns %4.1fx"
  print(row:format(workload.name, best.hand, best.alone, best.alone / best.hand, best.crowd, best.crowd / best.hand))
end
