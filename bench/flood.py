"""Usage: flood.py INBOX SAMPLE KIND COUNT

Sends copies of a sample request, each under a key of its own: whole if KIND is "refused", else cut in half.
"""

import json
import os
import sys
from pathlib import Path


def table_entry(value: int) -> int:
    for _ in range(8):
        value = (value >> 1) ^ (0x82F63B78 if value & 1 else 0)
    return value


TABLE = [table_entry(byte) for byte in range(256)]


def crc32c(data: bytes, crc: int = 0) -> int:
    crc ^= 0xFFFFFFFF
    for byte in data:
        crc = TABLE[(crc ^ byte) & 0xFF] ^ (crc >> 8)
    return crc ^ 0xFFFFFFFF


def main(inbox: Path, sample: Path, kind: str, count: int) -> None:
    envelope = json.loads(sample.read_text())
    del envelope["body"]["key"]
    # With the key last, most of the checksum is worked out once.
    start = json.dumps(envelope["body"])[:-1] + ', "key": "'
    start_crc = crc32c(start.encode())
    os.umask(0o027)
    for _ in range(count):
        key = os.urandom(8).hex()
        end = key + '"}'
        crc = crc32c(end.encode(), start_crc)
        text = f'{{"spool":"{envelope["spool"]}","crc32c":"{crc:08x}","body":{start}{end}}}\n'
        draft = inbox / f".{key}"
        draft.write_text(text if kind == "refused" else text[: len(text) // 2])
        draft.rename(inbox / f"{key}.ready")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3], int(sys.argv[4]))
