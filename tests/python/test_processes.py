"""Ctrl-C, other threads, and fork."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import lifeplane as lp
import numpy as np
import pytest

SOUP = np.random.default_rng(2).integers(0, 2, (1500, 1500), np.uint8)
EXPLOSION = lp.Pattern("acorn", rule="Seeds")


def interrupted(endless: Callable[[], object]) -> KeyboardInterrupt:
    """The timer's thread can send the signal only if the call has let go of the GIL."""
    timer = threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT))
    with pytest.raises(KeyboardInterrupt) as caught:
        timer.start()
        try:
            endless()
        finally:
            timer.cancel()
    return caught.value


@pytest.mark.parametrize(
    "endless",
    [
        lambda: lp.step(SOUP, 10**12, rule="Seeds", edges="wrap"),
        lambda: lp.step(SOUP.reshape(-1, 150, 150), 10**12, rule="Seeds", edges="wrap"),
        lambda: lp.Pattern("acorn@0,0,+1e9", rule="Seeds"),
        lambda: lp.Pattern(SOUP).analyze(),
        lambda: lp.Pattern("blinker").heat_map(10**15),
        lambda: lp.Pattern().heat_map(10**15),
        lambda: EXPLOSION.animation(10**6),
    ],
)
def test_ctrl_c_ends_a_long_call(endless: Callable[[], object]) -> None:
    interrupted(endless)


def test_ctrl_c_ends_a_wait_for_a_file(tmp_path: Path) -> None:
    os.mkfifo(tmp_path / "pipe")
    interrupted(lambda: lp.Pattern(tmp_path / "pipe"))
    (tmp_path / "pipe").write_text("o!")


def test_an_interrupted_save_leaves_the_old_file(tmp_path: Path) -> None:
    path, soups = tmp_path / "soups.csv.gz", lp.Pattern(np.tile(SOUP, (4, 4)))
    path.write_text("old")
    interrupted(lambda: soups.save(path))
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_large_result_is_not_shared_with_a_forked_process() -> None:
    blocks = lp.step(np.ones((1 << 20, 2, 2), np.uint8))
    child = multiprocessing.get_context("fork").Process(target=blocks.fill, args=(0,))
    child.start()
    child.join(60)
    assert child.exitcode == 0 and blocks.all()


def test_a_large_result_keeps_its_memory_while_the_process_exits() -> None:
    script = """if True:
        import atexit
        atexit.register(lambda: print(lp.step(0 * blocks).any(), blocks.all()))
        import lifeplane as lp, numpy as np
        blocks = lp.step(np.ones((1 << 20, 2, 2), np.uint8))"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False True\n"


def test_standard_input_is_a_pattern() -> None:
    script = "import lifeplane; print(lifeplane.Pattern('-@5,6').bounds)"
    assert subprocess.check_output([sys.executable, "-c", script], input="3o!", text=True) == "(5, 6, 3, 1)\n"


def test_an_interrupted_universe_is_exact() -> None:
    universe = lp.Universe(EXPLOSION)
    interrupted(lambda: universe.advance(10**9))
    assert universe.generation > 0
    assert universe.to_pattern() == EXPLOSION.advance(universe.generation)


@pytest.mark.parametrize("has_executor", [False, True])
def test_an_interrupted_search_keeps_its_haul(has_executor: bool, tmp_path: Path) -> None:
    with ThreadPoolExecutor(2) as pool:
        options = {"executor": pool if has_executor else None, "shard_size": 5}
        haul = interrupted(lambda: lp.search("k_a", path=tmp_path / "haul.json", **options)).haul
    assert haul == lp.Haul.load(tmp_path / "haul.json") == lp.search("k_a", haul.soups)


def test_a_universe_in_use_is_refused_and_not_waited_for() -> None:
    universe = lp.Universe(EXPLOSION)
    usual = signal.signal(signal.SIGALRM, lambda *_: universe.population)
    signal.setitimer(signal.ITIMER_REAL, 0.2)
    with pytest.raises(RuntimeError, match="in use"):
        universe.advance(10**9)
    signal.signal(signal.SIGALRM, usual)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_what_had_threads_works_after_a_fork() -> None:
    universes = [lp.Universe(SOUP, engine="tiles", threads=2)]
    universes[0].advance(20)
    wanted = lp.step(SOUP, 40, edges="infinite", threads=2), lp.search("k_a", 20, threads=2)

    def go_on() -> None:
        universes[0].advance(20)
        assert np.array_equal(universes.pop().window(0, 0, 1500, 1500), wanted[0])
        assert np.array_equal(lp.step(SOUP, 40, edges="infinite", threads=2), wanted[0])
        assert lp.search("k_a", 20, threads=2) == wanted[1]

    child = multiprocessing.get_context("fork").Process(target=go_on, daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_process_that_is_forked_while_a_thread_saves_can_save(tmp_path: Path) -> None:
    glider, is_over = lp.Pattern("glider"), threading.Event()

    def keep_saving() -> None:
        while not is_over.is_set():
            glider.save(tmp_path / "parent.rle")

    with ThreadPoolExecutor(4) as pool:
        for _ in range(4):
            pool.submit(keep_saving)
        try:
            for _ in range(100):
                fork = multiprocessing.get_context("fork")
                child = fork.Process(target=glider.save, args=(tmp_path / "child.rle",), daemon=True)
                child.start()
                child.join(20)
                assert child.exitcode == 0
        finally:
            is_over.set()


def test_ctrl_c_in_the_first_call_that_returns_an_array_is_no_panic() -> None:
    script = """if True:
        import lifeplane as lp, signal
        gun = lp.Pattern("gosper-glider-gun").advance(10**7)
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        try:
            signal.setitimer(signal.ITIMER_REAL, 0.005)
            while True:
                gun.cells()
        except KeyboardInterrupt:
            print("stopped")"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "stopped\n"
