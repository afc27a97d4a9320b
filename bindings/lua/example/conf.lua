---@param config table
function love.conf(config)
  config.identity = "gumption-pasture"
  config.window.title, config.window.width, config.window.height = "The Pasture", 960, 600
  config.modules.audio, config.modules.sound, config.modules.physics = false, false, false
end
