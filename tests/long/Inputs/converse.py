"""usage: converse.py PROMPT LINE... -- COMMAND...

Runs a command, types each line at its prompt, and prints all that it says up to the prompt after the last line.
"""

import sys

import pexpect

split = sys.argv.index("--")
prompt, *lines = sys.argv[1:split]
program, *arguments = sys.argv[split + 1 :]
with pexpect.spawn(program, arguments, timeout=60) as child:
    child.logfile_read = sys.stdout.buffer
    child.expect_exact(prompt)
    for line in lines:
        child.sendline(line)
        child.expect_exact(prompt)
