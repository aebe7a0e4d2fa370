vim.bo.commentstring = "// %s"
require("petrichor").attach(vim.api.nvim_get_current_buf())
