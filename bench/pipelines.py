"""For slow-links: runs the programs of examples/median on three pictures at once, and prints the seconds that it took.

Usage: pipelines.py PLACER SEED

  symq    as component applications
  random  as plain jobs, each on a host that is drawn for it, where it waits its turn
  free    each on a host that is drawn from those that are idle
  replay  each on the host where symq last had it, which shows what this script itself costs
"""

import hashlib
import json
import random
import shutil
import subprocess
import sys
import time
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path
from typing import Optional

HOSTS = ["host0", "host1"]
PICTURES = ["a", "b", "c"]
SCALE = 3
PICTURE_BYTES = 640 * 480 * SCALE * SCALE
FETCHING = Path(__file__).with_name("fetching")
QSUB = ["qsub", "-z", "-W", "block=true", "-j", "oe", "-o", "/dev/null"]


@dataclass(frozen=True)
class Step:
    name: str
    program: str
    source: Optional[str]
    seconds: int

    @property
    def words(self) -> list[str]:
        operands = [self.name, str(SCALE)] if self.source is None else [self.source, self.name]
        return [str(FETCHING), self.program, *operands]


def pipeline(picture: str) -> list[Step]:
    """The edges of the picture as it is and once it is cleaned, and a preview of each."""
    return [
        Step(f"{picture}-scene", "scene", None, 1),
        Step(f"{picture}-smooth", "median", f"{picture}-scene", 2),
        Step(f"{picture}-edges", "edges", f"{picture}-smooth", 1),
        Step(f"{picture}-preview", "preview", f"{picture}-edges", 1),
        Step(f"{picture}-raw-edges", "edges", f"{picture}-scene", 1),
        Step(f"{picture}-raw-preview", "preview", f"{picture}-raw-edges", 1),
    ]


def submit_application(picture: str) -> None:
    steps = pipeline(picture)
    lines = [f'<component name="{step.name}" work="{step.seconds}s" command="{" ".join(step.words)}"/>' for step in steps]
    lines += [f'<connect from="{step.source}" to="{step.name}" data="{PICTURE_BYTES}b"/>' for step in steps if step.source]
    file = Path(f"{picture}.xml")
    file.write_text(f'<application name="{picture}">\n' + "\n".join(lines) + "\n</application>\n")
    subprocess.run([*QSUB, str(file)], check=True)


def run_on(host: str, step: Step) -> None:
    subprocess.run([*QSUB, "-l", f"select=1:host={host}", "--", *step.words], check=True)


def place_by_hand(placer: str, dice: random.Random, pool: ThreadPoolExecutor) -> None:
    waiting = [step for picture in PICTURES for step in pipeline(picture)]
    chosen: dict[str, str] = json.loads(Path("chosen.json").read_text()) if placer == "replay" else {}
    running: dict[Future[None], tuple[Step, str]] = {}
    done: set[Optional[str]] = {None}
    while waiting or running:
        for step in [step for step in waiting if step.source in done]:
            busy = {host for _, host in running.values()}
            hosts = {"random": HOSTS, "free": [host for host in HOSTS if host not in busy]}.get(placer)
            if hosts != []:
                host = chosen[step.name] if hosts is None else dice.choice(hosts)
                running[pool.submit(run_on, host, step)] = (step, host)
                waiting.remove(step)
        for job in wait(running, return_when=FIRST_COMPLETED).done:
            job.result()
            done.add(running.pop(job)[0].name)


def check_results(hosts: dict[str, str]) -> None:
    """Every placer must give the same previews as the first."""
    previews = sorted(name for name in hosts if name.endswith("preview"))
    digest = hashlib.sha256(b"".join(Path("disk", hosts[name], name).read_bytes() for name in previews)).hexdigest()
    first = Path("digest")
    if not first.exists():
        first.write_text(digest)
    if len(previews) != 2 * len(PICTURES) or first.read_text() != digest:
        sys.exit("pipelines.py: the previews are not those of the first run")


def main(placer: str, seed: int) -> None:
    for file in Path("disk").glob("*/*"):
        file.unlink()
    shutil.rmtree("made", ignore_errors=True)
    Path("made").mkdir()
    start = time.monotonic()
    with ThreadPoolExecutor(16) as pool:
        if placer == "symq":
            list(pool.map(submit_application, PICTURES))
        else:
            place_by_hand(placer, random.Random(seed), pool)
    print(time.monotonic() - start)
    hosts = {file.name: file.read_text().strip() for file in Path("made").iterdir()}
    check_results(hosts)
    if placer == "symq":
        Path("chosen.json").write_text(json.dumps(hosts))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
