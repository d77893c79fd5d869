"""command.py PROGRAM VERSION: tries an installed `lifeplane` command, with nothing but itself on the PATH."""

import os
import signal
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

PATIENCE = 60
program, version = Path(sys.argv[1]).resolve(), sys.argv[2]


def start(*arguments):
    environment = os.environ | {"PATH": str(program.parent), "XDG_DATA_HOME": folder}
    process = subprocess.Popen(
        [program, *arguments],
        cwd=folder,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        encoding="utf-8",
    )
    deadline = threading.Timer(PATIENCE, process.kill)
    deadline.daemon = True
    deadline.start()
    return process


def run(*arguments):
    process = start(*arguments)
    return process.communicate()[0], process.returncode


def check(what, got, expected):
    assert got == expected, f"{what}: expected {expected!r}, got {got!r}"


with tempfile.TemporaryDirectory() as folder:
    check("the version", run("--version"), (f"lifeplane {version}\n", 0))
    check("a blinker", run("step", "[[0,0,0],[1,1,1],[0,0,0]]"), ("[[0,1,0],[0,1,0],[0,1,0]]\n", 0))
    check("a GIF", run("run", "gosper-glider-gun", "--loop", "-o", "gun.gif")[1], 0)
    check("its signature", Path(folder, "gun.gif").read_bytes()[:6], b"GIF89a")
    check("a missing file", run("run", "missing.rle"), ("", 1))
    check("wrong usage", run("--no-such-flag"), ("", 2))

    server = start("open", "--no-browser")
    address = server.stdout.readline().strip()
    page = build_opener(ProxyHandler({})).open(address, timeout=PATIENCE).read().decode()
    check("the page's licences", "Permission is hereby granted" in page, True)
    server.terminate()
    server.wait()

    if os.name == "posix":
        for ending, status in [(signal.SIGINT, 130), (signal.SIGTERM, 130), (None, 141)]:
            endless = start("run", "glider", "-g", "1e18", "--every", "1", "--to", "stats")
            endless.stdout.readline()
            if ending:
                endless.send_signal(ending)
                endless.stdout.read()
            endless.stdout.close()
            check(ending or "a closed pipe", endless.wait(), status)
print(f"{program.name} works")
