return {
  cmd = { "gumption", "lsp" },
  filetypes = { "gumption" },
  root_markers = { ".git", "Cargo.toml" },
}
