-- What the trees can ask and do. The context of each task is its animal.
local gumption = require("gumption")
local pasture = require("pasture")

local RUNNING, distance, move = gumption.RUNNING, pasture.distance, pasture.move

---@type table<string, gumption.Branch>
local tasks = { is_penned = pasture.is_in_pen, strays = pasture.strays }

function tasks.loneliness(animal, settings)
  return distance(settings.of or animal, pasture.flock())
end

tasks.notice = gumption.instant(function(sheep, settings, call)
  for _, threat in ipairs({ pasture.dog, pasture.wolf }) do
    -- The wolf keeps low, and so is seen only from half as far.
    if distance(sheep, threat) < settings.reach / (threat == pasture.wolf and 2 or 1) then
      return call:write("into", threat)
    end
  end
  return false
end, { settings = { { "reach", type = "float" }, { "into", type = "output" } } })

function tasks.flee(sheep, settings, call)
  move(sheep, settings.from, -settings.speed * call.dt)
  return RUNNING
end

function tasks.follow_flock(sheep, settings, call)
  return move(sheep, pasture.flock(), settings.speed * call.dt) or RUNNING
end

-- An object: each stroll has a `self` of its own, and so a goal of its own.
tasks.stroll = {
  draws = true,
  tick = function(self, sheep, settings, call)
    if call.is_first then
      local angle = 2 * math.pi * call:random()
      self.x, self.y = sheep.x + settings.reach * math.cos(angle), sheep.y + settings.reach * math.sin(angle)
    end
    if pasture.is_in_pen(sheep) and not pasture.is_in_pen(self) then
      return "the fence is in the way"
    end
    return move(sheep, self, 25 * call.dt) or call:elapsed() > 3 or RUNNING
  end,
}

function tasks.dog_is_near(wolf, settings)
  return wolf.x > pasture.WOODS and distance(wolf, pasture.dog) < settings.reach
end

tasks.prowl = gumption.coroutine(function(wolf, settings, call)
  while true do
    local goal = { x = 35, y = 20 + (pasture.HEIGHT - 40) * call:random() }
    while not move(wolf, goal, settings.speed * call.dt) do
      call:wait()
    end
    call:wait(1)
  end
end, { draws = true })

function tasks.creep_to(wolf, settings, call)
  move(wolf, settings[1], settings.speed * call.dt)
  return distance(wolf, settings[1]) < settings.within or RUNNING
end

-- A coroutine. If the dog comes in time it is aborted, and the wolf stands up again.
tasks.pounce = gumption.coroutine(function(wolf, settings, call)
  wolf.is_crouching = true
  call:defer(function()
    wolf.is_crouching = false
  end)
  call:wait(1.2)
  while not move(wolf, settings.on, settings.speed * call.dt) do
    if pasture.is_in_pen(settings.on) then
      return "it has got into the pen"
    end
    call:wait()
  end
  pasture.carry_off(settings.on)
end)

function tasks.go_to_woods(wolf, settings, call)
  return move(wolf, { x = 35, y = wolf.y }, settings.speed * call.dt) or RUNNING
end

return tasks
