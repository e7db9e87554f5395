"""Usage: typist.py KEYS COMMAND... Runs an interactive job on a pseudo-terminal, and times the echo of each key."""

import math
import os
import pty
import random
import select
import statistics
import sys
import time


def await_text(terminal: int, text: bytes) -> None:
    seen = b""
    while text not in seen:
        if not select.select([terminal], [], [], 60)[0]:
            sys.exit(f"no {text!r} after {seen!r}")
        seen += os.read(terminal, 4096)


def time_key(terminal: int, key: bytes) -> float:
    began = time.perf_counter()
    os.write(terminal, key)
    await_text(terminal, key)
    return (time.perf_counter() - began) * 1000


def main(keys: int, command: list[str]) -> None:
    child, terminal = pty.fork()
    if child == 0:
        os.execvp(command[0], command)
    # The carriage return before the line feed shows that the terminal is raw, so each echo is the job's own.
    await_text(terminal, b"ready\r\n\r\n")
    pauses = random.Random(1)
    delays = []
    for count in range(keys):
        # Now and then long enough for the polling to slow down.
        time.sleep(pauses.uniform(1, 1.5) if count % 20 == 0 else pauses.uniform(0.05, 0.2))
        delays.append(time_key(terminal, bytes([ord("a") + count % 26])))
    os.write(terminal, b"\r\x04")
    await_text(terminal, b"completed")
    os.waitpid(child, 0)
    delays.sort()
    print(
        f"echo from another host: median {statistics.median(delays):.1f} ms, "
        f"95th percentile {delays[math.ceil(0.95 * keys) - 1]:.1f}, worst {delays[-1]:.1f}, {keys} keys"
    )


main(int(sys.argv[1]), sys.argv[2:])
