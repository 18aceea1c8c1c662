"""Neovim in a terminal, set up as docs/editors.md says: sees a finding, and applies its fix."""

import os
import re
import subprocess
import sys
import time

from editing import ROOT, folder

(folder / "compile_flags.txt").write_text("-Iinclude\n-DTABLE_SIZE=64\n")
(folder / ".launchlint.yaml").write_text("arch: sm_80\n")
setup = re.search(r"```lua\n(.*?)```", (ROOT / "docs/editors.md").read_text(), re.DOTALL)[1]
(folder / "init.lua").write_text(setup)
environment = {**os.environ, "HOME": str(folder), "PATH": f"{sys.argv[2]}:{os.environ['PATH']}"}


def tmux(*words):
    command = ["tmux", "-L", f"launchlint-test-{os.getpid()}", "-f", "/dev/null", *words]
    return subprocess.check_output(command, cwd=folder, env=environment, text=True)


def wait_until(condition):
    for _ in range(600):
        screen = tmux("capture-pane", "-p")
        if condition(screen):
            return print(screen.rstrip())
        time.sleep(0.1)
    raise AssertionError(screen)


tmux("new-session", "-d", "-x", "300", "-y", "24", "nvim", "-n", "-u", "init.lua", "kernels.cu")
try:
    wait_until(lambda screen: "lookUp" in screen)
    tmux("send-keys", ":lua vim.diagnostic.config({virtual_text = true})", "Enter")
    wait_until(lambda screen: "[launchlint-param-copy]" in screen)
    tmux("send-keys", ":lua vim.diagnostic.goto_next({float = false})", "Enter")
    tmux("send-keys", ":lua vim.lsp.buf.code_action()", "Enter")
    wait_until(lambda screen: re.search(r"1: .*__grid_constant__", screen))
    tmux("send-keys", "1", "Enter")
    wait_until(
        lambda screen: "lookUp(const __grid_constant__ Table" in screen
        and "[launchlint-param-copy]" not in screen
        and "[launchlint-host-pointer]" in screen
    )
finally:
    tmux("kill-server")
