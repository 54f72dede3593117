"""usage: with_distccd.py LINK ARGUMENT...

Compiles through distcc, on a server of its own on the loopback address and with no fallback.
"""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

with tempfile.TemporaryDirectory(dir="/tmp") as folder, socket.create_server(("127.0.0.1", 0)) as listener:
    # The server does not run as root, so it gets a copy of the compiler that any user can reach.
    os.chmod(folder, 0o755)
    compiler, commands = shutil.copy(sys.argv[1], folder), Path(folder, "commands")
    commands.write_text(f"{compiler}\n")
    commands.chmod(0o644)
    environment = os.environ | {
        "DISTCC_HOSTS": f"127.0.0.1:{listener.getsockname()[1]}",
        "DISTCC_FALLBACK": "0",
        "DISTCC_DIR": os.getcwd(),
        "DISTCC_CMDLIST": str(commands),
    }
    client = subprocess.Popen(["distcc", compiler, *sys.argv[2:]], env=environment)
    listener.settimeout(120)
    connection, _ = listener.accept()
    server = ["distccd", "--inetd", "--allow", "127.0.0.1", "--log-stderr"]
    subprocess.run(server, stdin=connection, stdout=connection, env=environment | {"TMPDIR": "/tmp"}, check=True)
    sys.exit(client.wait())
