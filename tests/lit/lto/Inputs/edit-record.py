"""usage: edit-record.py OBJECT OUTPUT version|flag|module

Changes the record in an object made with -flto, following docs/lto.md.  A new version or flag gets a right hash,
and a changed module does not.
"""

import sys
from pathlib import Path

HEADER_SIZE = 32


def fnv1a(data):
    value = 0xCBF29CE484222325
    for byte in data:
        value = (value ^ byte) * 0x100000001B3 % 2**64
    return value.to_bytes(8, "little")


source, output, change = sys.argv[1:]
data = bytearray(Path(source).read_bytes())
start = data.index(b"hilo-lto\1\0\0\0")
# The record is the last section of this 32-bit, little-endian object.
header = int.from_bytes(data[32:36], "little") + 40 * (int.from_bytes(data[48:50], "little") - 1)
end = start + int.from_bytes(data[header + 20 : header + 24], "little")
assert data[start + 16 : start + 24] == fnv1a(data[:start] + data[end:])

if change == "module":
    data[end - 100] ^= 1
else:
    if change == "version":
        data[start + 8] = 2
    else:
        data[data.index(b"-O2\0", start) + 1] = ord("Z")
    data[start + 24 : start + 32] = fnv1a(data[start : start + 16] + data[start + HEADER_SIZE : end])
Path(output).write_bytes(data)
