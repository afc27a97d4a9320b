-- The Pasture: herd the sheep into the pen, and keep the wolf off them. With `--debug`, `gumption edit` finds the game.
local gumption = require("gumption")
local pasture = require("pasture")
local tasks = require("tasks")
local view = require("view")

local NAMES = "Ada Bea Cleo Dot Edda Flo Gert Hattie Ida Joy Kit Lulu"

---@type gumption.Crowd, gumption.Link?
local flock, link
---@type (fun(): boolean?, string?)[]
local polls = {}
---@type Animal, string?
local watched, mistake = pasture.wolf, nil

---@param file string
---@return gumption.Behavior
local function build(file)
  -- A game that ships in one file would say `{ read = love.filesystem.read }`, and watch nothing.
  local path = love.filesystem.getSource() .. "/" .. file
  local behavior = gumption.behavior(gumption.load(path), tasks)
  polls[#polls + 1] = behavior:watch(path)
  if link then
    link:attach(behavior)
  end
  return behavior
end

---@param animal Animal
local function watch(animal)
  watched.agent:explain(false)
  watched = animal
  watched.agent:explain()
end

---@param arguments string[]
function love.load(arguments)
  link = arguments[1] == "--debug" and gumption.debug_link("The Pasture") or nil
  love.graphics.setNewFont(14)
  flock = build("sheep.bt"):crowd()
  for name in NAMES:gmatch("%a+") do
    local sheep = { name = name, x = love.math.random(220, 620), y = love.math.random(80, 500), heading = #name }
    sheep.agent, pasture.sheep[#pasture.sheep + 1] = flock:spawn(sheep), sheep
    if link then
      link:name(sheep, name)
    end
  end
  pasture.wolf.agent = build("wolf.bt"):spawn(pasture.wolf)
  watch(pasture.wolf)
end

---@param dt number
function love.update(dt)
  for _, poll in ipairs(polls) do
    local is_reloaded, message = poll()
    mistake = is_reloaded == nil and mistake or message
  end
  if link then
    link:describe(pasture.wolf.agent, pasture.wolf.name, pasture.wolf.x, pasture.wolf.y)
    for _, sheep in ipairs(pasture.sheep) do
      link:describe(sheep.agent, sheep.name, sheep.x, sheep.y)
    end
    if link:is_paused() then
      return
    end
  end
  dt = math.min(dt, 0.1)
  pasture.move(pasture.dog, { x = love.mouse.getX(), y = love.mouse.getY() }, 240 * dt)
  flock:tick(dt)
  pasture.jostle(dt)
  pasture.wolf.agent:tick(dt)
  if watched.agent.is_despawned then
    watch(pasture.wolf)
  end
end

---@param x number
---@param y number
function love.mousepressed(x, y)
  local nearest, click = pasture.wolf, { x = x, y = y }
  for _, sheep in ipairs(pasture.sheep) do
    nearest = pasture.distance(sheep, click) < pasture.distance(nearest, click) and sheep or nearest
  end
  watch(nearest)
end

function love.draw()
  view.draw(watched, mistake)
end
