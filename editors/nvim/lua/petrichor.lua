-- Neovim's side of `petrichor lsp`, which does all the work.
local M = {}

---@class PetrichorOptions
---@field program string
---@field socket string|nil the player's, where several are running
---@field lights boolean
---@field evaluate_key string|false
---@field block_key string|false
---@field stop_key string|false
---@field hush_key string|false

---@alias Position { line: integer, character: integer }
---@alias Range { start: Position, ["end"]: Position }

---@type PetrichorOptions
local options = {
  program = "petrichor",
  lights = true,
  evaluate_key = "<C-e>",
  block_key = "<M-e>",
  stop_key = "<LocalLeader>s",
  hush_key = "<LocalLeader>h",
}

---@type integer
local namespace = vim.api.nvim_create_namespace("petrichor")
---@type integer|nil
local client_id

---@param given table|nil any of the fields of PetrichorOptions
function M.setup(given)
  options = vim.tbl_extend("force", options, given or {})
end

---@param buffer integer
---@param position Position
---@return integer
local function byte_column(buffer, position)
  local line = vim.api.nvim_buf_get_lines(buffer, position.line, position.line + 1, true)[1]
  return vim.str_byteindex(line, position.character, true)
end

---@param buffer integer
---@param range Range
---@param group string
local function light(buffer, range, group)
  vim.api.nvim_buf_set_extmark(buffer, namespace, range.start.line, byte_column(buffer, range.start), {
    end_row = range["end"].line,
    end_col = byte_column(buffer, range["end"]),
    hl_group = group,
  })
end

---@param lights { uri: string, steps: Range[], firings: Range[] }
local function show_lights(_, lights)
  local buffer = vim.uri_to_bufnr(lights.uri)
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  for group, ranges in pairs({ PetrichorStep = lights.steps, PetrichorFiring = lights.firings }) do
    for _, range in ipairs(ranges) do
      -- It fails where the text has been deleted and the server has yet to hear of it.
      pcall(light, buffer, range, group)
    end
  end
end

---@param command string
local function send(command)
  local position = { line = vim.api.nvim_win_get_cursor(0)[1] - 1, character = 0 }
  local parameters = { command = command, arguments = { vim.uri_from_bufnr(0), position } }
  vim.lsp.buf_request(0, "workspace/executeCommand", parameters, function(failure, answer)
    -- More than a line would stop the performer with "Press ENTER".
    local line = (failure or answer).message:match("[^\n]*")
    local level = not failure and answer.done and "INFO" or "WARN"
    vim.notify(vim.fn.strcharpart(line, 0, vim.v.echospace), vim.log.levels[level])
  end)
end

function M.evaluate()
  send("petrichor.evaluate")
end

function M.evaluate_block()
  send("petrichor.evaluateBlock")
end

function M.stop_block()
  send("petrichor.stopBlock")
end

function M.undo()
  send("petrichor.undo")
end

function M.redo()
  send("petrichor.redo")
end

function M.hush()
  send("petrichor.hush")
end

---@return integer|nil
local function start()
  return vim.lsp.start_client({
    name = "petrichor",
    cmd = { options.program, "lsp", options.socket and "--socket", options.socket },
    init_options = { lights = options.lights },
    flags = { debounce_text_changes = 20 },
    handlers = { ["petrichor/lights"] = show_lights },
  })
end

---@param buffer integer
local function bind_keys(buffer)
  for name, action in pairs({
    Evaluate = { run = M.evaluate, key = options.evaluate_key, modes = { "n", "i" } },
    Block = { run = M.evaluate_block, key = options.block_key, modes = { "n", "i" } },
    Stop = { run = M.stop_block, key = options.stop_key },
    Hush = { run = M.hush, key = options.hush_key },
    Undo = { run = M.undo },
    Redo = { run = M.redo },
  }) do
    vim.api.nvim_buf_create_user_command(buffer, "Petrichor" .. name, action.run, {})
    if action.key then
      vim.keymap.set(action.modes or "n", action.key, action.run, { buffer = buffer })
    end
  end
  vim.keymap.set("n", "K", vim.lsp.buf.hover, { buffer = buffer })
end

---@param buffer integer
function M.attach(buffer)
  if vim.fn.executable(options.program) == 0 then
    vim.notify("petrichor is not on the PATH; name it with require('petrichor').setup{ program = … }")
    return
  end
  client_id = client_id and vim.lsp.get_client_by_id(client_id) and client_id or start()
  vim.lsp.buf_attach_client(buffer, client_id)
  vim.bo[buffer].omnifunc = "v:lua.vim.lsp.omnifunc"
  vim.bo[buffer].tagfunc = "v:lua.vim.lsp.tagfunc"
  vim.cmd("highlight default link PetrichorStep IncSearch")
  vim.cmd("highlight default link PetrichorFiring Visual")
  bind_keys(buffer)
  vim.api.nvim_create_autocmd("DiagnosticChanged", {
    group = vim.api.nvim_create_augroup("petrichor" .. buffer, {}),
    buffer = buffer,
    callback = function()
      vim.api.nvim_buf_call(buffer, vim.lsp.codelens.refresh)
    end,
  })
end

return M
