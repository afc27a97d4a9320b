-- Draws the pasture.
local pasture = require("pasture")

local graphics = love.graphics

local view = {}

---@param animal Animal
---@param coat number[]
---@param face number[]
---@param width number
local function draw_animal(animal, coat, face, width)
  graphics.push()
  graphics.translate(animal.x, animal.y)
  graphics.rotate(animal.heading)
  graphics.setColor(0, 0, 0, 0.15)
  graphics.ellipse("fill", 0, 0, 17, width + 2)
  graphics.setColor(coat)
  graphics.ellipse("fill", 0, 0, animal.is_crouching and 10 or 14, width)
  graphics.setColor(face)
  graphics.circle("fill", 13, 0, 6)
  graphics.pop()
end

---@param text string
---@param y number
---@param colour number[]
local function draw_panel(text, y, colour)
  local width, lines = graphics.getFont():getWrap(text, pasture.WIDTH - 120)
  local height = #lines * graphics.getFont():getHeight() + 16
  y = y < 0 and pasture.HEIGHT + y - height or y
  graphics.setColor(colour)
  graphics.rectangle("fill", 80, y, width + 20, height, 6)
  graphics.setColor(1, 1, 1)
  graphics.printf(text, 90, y + 8, pasture.WIDTH - 120)
end

---@param watched Animal
---@param mistake? string
function view.draw(watched, mistake)
  local pen = pasture.PEN
  graphics.clear(0.47, 0.67, 0.36)
  graphics.setColor(0.17, 0.36, 0.22)
  for y = 0, pasture.HEIGHT, 40 do
    graphics.circle("fill", pasture.WOODS - 50 + y % 3 * 6, y, 44)
  end
  graphics.setColor(0.76, 0.68, 0.42)
  graphics.rectangle("fill", pen.x, pen.y, pen.width, pen.height)
  graphics.setColor(0.4, 0.27, 0.15)
  graphics.setLineWidth(5)
  graphics.line(
    pen.x,
    pen.y,
    pen.x + pen.width,
    pen.y,
    pen.x + pen.width,
    pen.y + pen.height,
    pen.x,
    pen.y + pen.height
  )

  for _, sheep in ipairs(pasture.sheep) do
    draw_animal(sheep, { 0.96, 0.95, 0.9 }, { 0.2, 0.18, 0.18 }, 11)
  end
  draw_animal(
    pasture.wolf,
    { 0.55, 0.57, 0.62 },
    pasture.wolf.is_crouching and { 0.85, 0.2, 0.15 } or { 0.35, 0.36, 0.4 },
    8
  )
  draw_animal(pasture.dog, { 0.12, 0.12, 0.12 }, { 1, 1, 1 }, 7)
  graphics.setColor(1, 0.85, 0.2)
  graphics.setLineWidth(2)
  graphics.circle("line", watched.x, watched.y, 24)

  local strays = #pasture.strays()
  local score = ("%d in the pen, %d to go."):format(#pasture.sheep - strays, strays)
  draw_panel(score .. " The dog follows the mouse. Click on an animal to ask it why.", 10, { 0, 0, 0, 0.6 })
  if mistake then
    draw_panel(mistake, -10, { 0.55, 0.1, 0.1, 0.9 })
  else
    draw_panel(watched.name .. ":\n" .. watched.agent:why(), -10, { 0, 0, 0, 0.6 })
  end
end

return view
