return { cmd = { "houserules", "lsp" }, filetypes = { "houserules" } }
