import json
import os
import pickle
import queue
import signal
import threading
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import lifeplane as lp
import pytest
from distributed import Client, LocalCluster

# Without a dashboard, the scheduler still serves its health over HTTP: give that a free port.
LOOPBACK = {
    "host": "127.0.0.1",
    "dashboard_address": None,
    "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"},
}


def test_a_haul_is_the_sum_of_its_soups() -> None:
    haul, counts = lp.search("k_a", 12, symmetry="D2_+1"), Counter()
    for number in range(12):
        for entry in haul.soup(f"k_a{number}").analyze()["census"]:
            counts[entry["apgcode"]] += entry["count"]
    assert haul.counts == counts and haul.soups == 12
    assert haul.soup(haul.longest[0]["id"]).analyze()["lifespan"] == haul.longest[0]["lifespan"]


def test_hauls_add_pickle_and_save(tmp_path: Path) -> None:
    whole, parts = lp.search("k_a", 40), [lp.search("k_a", 20, first=first) for first in (20, 0)]
    assert sum(parts) == parts[0] + parts[1] == whole != parts[0]
    assert pickle.loads(pickle.dumps([whole, lp.Haul()])) == [whole, lp.Haul()]
    whole.save(tmp_path / "haul.json")
    assert lp.Haul.load(tmp_path / "haul.json") == whole
    assert json.loads((tmp_path / "haul.json").read_text()) == whole.to_dict()
    assert whole.rare_finds == [find for find in whole.rare_finds if find["count"] == 1] != []
    assert all(
        text in str(whole) for text in ("xs4_33", whole.rare_finds[0]["apgcode"], whole.longest[0]["id"])
    )
    with pytest.raises(ValueError, match="k_a"):
        whole + parts[0]
    with pytest.raises(ValueError, match="will not replace"):
        parts[0].save(tmp_path / "haul.json")


@pytest.mark.parametrize("pool", [ThreadPoolExecutor, ProcessPoolExecutor])
def test_an_executor_goes_on_from_a_file(pool: type[Executor], tmp_path: Path) -> None:
    path, options = tmp_path / "haul.json", {"first": 7, "symmetry": "C2_4", "rule": "B3/S238"}
    lp.search("k_a", 10, path=path, **options)
    with pool(2) as executor:
        haul = lp.search(count=55, path=path, executor=executor, shard_size=10, **options)
        assert lp.search("k_a", 0, executor=executor).soups == 0
        with pytest.raises(ValueError, match="B0"):
            lp.search(rule="B0/S", executor=executor)
    assert haul == lp.Haul.load(path) == lp.search("k_a", 55, **options)


class Backwards(Executor):
    """Holds the first shard back while it runs the next `overtaking`, and fails at shard `failing`."""

    def __init__(self, overtaking: int, failing: int = -1) -> None:
        self.overtaking, self.failing = overtaking, failing
        self.futures: list[Future] = []

    def submit(self, shard: Callable[[], lp.Haul]) -> Future:
        number, future = len(self.futures), Future()
        self.futures.append(future)
        if number == self.failing:
            future.set_exception(OSError("the worker is gone"))
        elif number == 0:
            self.first = shard()
        else:
            future.set_result(shard())
        if number == self.overtaking:
            self.futures[0].set_result(self.first)
        return future


def test_a_slow_shard_holds_up_no_other() -> None:
    haul = lp.search("k_a", 40, executor=Backwards(overtaking=12), shard_size=2, in_flight=3)
    assert haul == lp.search("k_a", 40)


def test_a_failed_shard_ends_an_endless_search_and_leaves_its_start(tmp_path: Path) -> None:
    executor, path = Backwards(overtaking=1, failing=6), tmp_path / "haul.json"
    with pytest.raises(OSError, match="gone"):
        lp.search("k_a", executor=executor, path=path, shard_size=2, in_flight=4)
    assert len(executor.futures) <= 6 + 4
    assert lp.Haul.load(path) == lp.search("k_a", 12)


def test_a_search_that_ends_saves_first_and_does_not_wait_for_slow_cancels(tmp_path: Path) -> None:
    path, may_cancel, saw_file = tmp_path / "haul.json", threading.Event(), queue.Queue()

    class SlowToCancel(Future):
        def cancel(self) -> bool:
            saw_file.put(path.exists())
            return may_cancel.wait(60)

    futures = [Future(), SlowToCancel(), SlowToCancel()]
    futures[0].set_exception(KeyboardInterrupt())
    with pytest.raises(KeyboardInterrupt):
        lp.search("k_a", executor=SimpleNamespace(submit=lambda _: futures.pop(0)), path=path, in_flight=3)
    assert saw_file.get(timeout=60) and saw_file.empty()
    may_cancel.set()
    assert saw_file.get(timeout=60)


def die_once(shard: Callable[[], lp.Haul], witness: Path) -> lp.Haul:
    """The eleventh shard's first worker is killed before it can answer, and with it all that it holds."""
    haul = shard()
    if haul.ranges[0]["first"] == 200 and not witness.exists():
        witness.touch()
        os.kill(os.getpid(), signal.SIGKILL)
    return haul


def test_a_cluster_that_loses_a_worker_gives_the_same_haul(tmp_path: Path) -> None:
    witness = tmp_path / "killed"
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **LOOPBACK) as cluster,
        Client(cluster) as client,
        client.get_executor() as executor,
    ):
        deadly = SimpleNamespace(submit=lambda shard: executor.submit(die_once, shard, witness))
        haul = lp.search("k_dask", 400, symmetry="D8_1", executor=deadly, shard_size=20, in_flight=8)
    assert witness.exists() and haul == lp.search("k_dask", 400, symmetry="D8_1")


def test_without_a_seed_the_file_names_the_whole_search(tmp_path: Path) -> None:
    lp.search("k_a", 2, symmetry="D4_x1", rule="B38/S23", path=tmp_path / "haul.json")
    whole = lp.search("k_a", 4, symmetry="D4_x1", rule="B38/S23")
    assert lp.search(count=4, path=tmp_path / "haul.json") == whole


def test_seconds_end_a_search_with_the_soups_so_far():
    with ThreadPoolExecutor(2) as pool:
        for more in ({}, {"executor": pool, "shard_size": 20}):
            haul = lp.search("k_time", seconds=0.3, **more)
            assert haul.counts == lp.search("k_time", haul.soups).counts
    with pytest.raises(ValueError, match="seconds"):
        lp.search(seconds=-1)
