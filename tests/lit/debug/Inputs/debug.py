"""Runs a MIPS program under qemu, with gdb attached and following a script: debug.py QEMU PROGRAM SCRIPT."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

qemu, program, script = sys.argv[1:]
with tempfile.TemporaryDirectory() as folder:
    socket = Path(folder) / "gdb"
    with subprocess.Popen([qemu, "-g", socket, program]) as guest:
        try:
            while not socket.exists() and guest.poll() is None:
                time.sleep(0.01)
            command = ["gdb-multiarch", "-q", "-nx", "-batch", "-ex", f"target remote {socket}", "-x", script, program]
            subprocess.run(command, check=True, timeout=120, stderr=subprocess.STDOUT)
        finally:
            guest.kill()
