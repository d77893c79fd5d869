import copy
import tracemalloc
from typing import Any

import lifeplane as lp
import naive
import numpy as np
import pytest

CELLS = np.random.default_rng(1).integers(0, 2, (2, 3, 9, 22), np.uint8)
GLIDER = [[0, 1, 0], [0, 0, 1], [1, 1, 1], [0, 0, 0]]


@pytest.mark.usefixtures("batches")
@pytest.mark.parametrize("dtype", ["?", "u1", "i1", ">i2", "i8", "f2", "f4", "c16", "O"])
def test_any_dtype_and_strides_step_as_the_definition_says(dtype: str) -> None:
    cells = CELLS.astype(dtype)
    cells.flags.writeable = False
    repeated = np.broadcast_to(cells[0, 0], (4, 9, 22))
    for boards in (
        cells,
        cells[1, 1],
        cells[::-1, :, ::2, ::-3],
        np.asfortranarray(cells),
        cells.T,
        cells[1, 1].T,
        repeated,
    ):
        for edges in ("dead", "wrap", "infinite"):
            later = lp.step(boards, 5, edges=edges)
            assert later.dtype == boards.dtype
            assert np.array_equal(later, naive.step(boards, 5, edges))


@pytest.mark.usefixtures("batches")
def test_a_film_has_the_first_and_the_last_frame() -> None:
    wanted = np.stack([naive.step(CELLS, generations) for generations in (0, 3, 6, 7)], axis=2)
    assert np.array_equal(lp.step(CELLS, 7, every=3), wanted)
    assert np.array_equal(lp.step(CELLS[0, 0].tolist(), 7, every=3), wanted[0, 0])


@pytest.mark.parametrize("shape", [(0, 3, 3), (3, 0), (2, 0, 4), (10**9, 0, 3, 3)])
def test_no_cells_step_to_no_cells(shape: tuple[int, ...]) -> None:
    assert lp.step(np.zeros(shape)).shape == shape


def test_a_last_axis_of_channels_gets_a_warning() -> None:
    with pytest.warns(UserWarning, match="channel"):
        lp.step(CELLS[0, ..., None])


def test_rules_may_have_b0_or_a_grid() -> None:
    assert lp.step(np.zeros((2, 3), bool), rule="B0/S").all()
    assert np.array_equal(lp.step(CELLS[0, 0], 9, rule="B3/S23:T22,9"), naive.step(CELLS[0, 0], 9, "wrap"))
    with pytest.raises(ValueError, match="not the grid"):
        lp.step(CELLS[0, 0], rule="B3/S23:T64,64")


def test_a_large_stack_is_never_copied_whole(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr("lifeplane._boards.BATCH_CELLS", 1 << 16)
    # Only numpy's own memory is traced.
    monkeypatch.setattr("lifeplane._results.LARGEST", 0)
    boards = np.zeros((4000, 32, 64), np.int16)[..., ::2]
    tracemalloc.start()
    later = lp.step(boards)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 1.1 * later.nbytes


def test_a_large_result_lends_its_memory_only_once_no_view_of_it_is_left() -> None:
    blocks = np.ones((1 << 20, 2, 2), np.uint8)
    result = lp.step(blocks)
    address, view = result.ctypes.data, result.reshape(-1)[5:].view(bool)
    del result
    empty = lp.step(0 * blocks)
    assert view.all() and not empty.any()
    del view
    again = lp.step(0 * blocks)
    assert again.ctypes.data == address and not again.any()


@pytest.mark.usefixtures("batches")
@pytest.mark.parametrize(
    ("dtype", "value"), [("u1", 2), ("i1", -1), ("i8", 256), ("f4", 0.5), ("f8", np.nan), ("O", None)]
)
def test_a_stray_value_is_named_with_its_place(dtype: str, value: Any) -> None:
    boards = CELLS.astype(dtype)
    boards[1, 1, 2, 3] = value
    with pytest.raises(ValueError, match=f"^board 5: row 3, column 4: {value} is not a cell.*1, 1, 2, 3"):
        lp.step(boards)


@pytest.mark.parametrize(
    ("arguments", "kind", "words"),
    [
        ({"boards": [0, 1]}, ValueError, "2 dimensions"),
        ({"boards": [[0, 1], [1]]}, ValueError, "row 2"),
        ({"boards": [["0"]]}, TypeError, "numbers"),
        ({"boards": "boards.npy"}, TypeError, "np.load"),
        ({"boards": lp.Pattern("glider")}, TypeError, "advance"),
        ({"boards": None}, TypeError, "NoneType"),
        ({"generations": -1}, ValueError, "generations"),
        ({"generations": 1.5}, TypeError, "generations"),
        ({"generations": 2**64}, OverflowError, "generations"),
        ({"generations": 10**16, "every": 1}, MemoryError, None),
        ({"every": 0}, ValueError, "every"),
        ({"edges": "round"}, ValueError, "no kind of edge"),
        ({"rule": "B9/S"}, ValueError, None),
        ({"engine": "steam"}, ValueError, "no engine"),
    ],
)
def test_bad_arguments_are_refused(arguments: dict[str, Any], kind: type[Exception], words: str) -> None:
    with pytest.raises(kind, match=words):
        lp.step(**{"boards": GLIDER, **arguments})


def test_game_of_life_changes_the_very_rows() -> None:
    board, array = copy.deepcopy(GLIDER), np.array(GLIDER)
    rows = list(board)
    assert lp.game_of_life(board) is None
    lp.game_of_life(array)
    assert rows == board == array.tolist() == [[0, 0, 0], [1, 0, 1], [0, 1, 1], [0, 1, 0]]
    for empty in ([], [[]]):
        lp.game_of_life(empty)


@pytest.mark.parametrize("board", [[[1, 1], [1, 2]], [[1, 1], [1]], [[1, 1], (1, 0)], [[1, 1, 1]] * 3])
def test_a_refused_board_stays_as_it_was(board: Any) -> None:
    before = copy.deepcopy(board)
    with pytest.raises((ValueError, TypeError)):
        lp.game_of_life(board)
    assert board == before


def test_an_explanation_follows_the_steps() -> None:
    board = CELLS[0, 0]
    for number, step in enumerate(lp.explain(board, 3, edges="wrap")):
        assert np.array_equal(step.before, naive.step(board, number, "wrap"))
        assert np.array_equal(step.after, naive.step(board, number + 1, "wrap"))
        assert np.array_equal(step.neighbours, sum(np.roll(step.before, by, (0, 1)) for by in naive.AROUND))
        assert np.array_equal(step.marks == -2, step.after > step.before)
    assert number == 2


def test_any_byte_but_0_is_a_true_boolean_as_in_pillow() -> None:
    blinker = np.array([[0, 0, 0], [255, 255, 2], [0, 0, 0]], np.uint8).view(bool)
    assert lp.step(blinker).tolist() == [[False, True, False]] * 3
    assert lp.Pattern(blinker).population == 3


def test_one_board_with_a_channel_gets_a_warning() -> None:
    with pytest.warns(UserWarning, match="channel"):
        lp.step(np.zeros((5, 6, 1), np.uint8))


def test_a_bad_value_is_refused_before_anything_is_overwritten():
    boards = np.ones((40_000, 32, 32), np.uint8)
    boards[-1, -1, -1] = 2
    with pytest.raises(ValueError, match="board 40000: row 32, column 32"):
        lp.step(boards, out=boards)
    assert boards.min() == 1


def test_a_memory_map_is_stepped_in_place_without_a_copy(tmp_path):
    boards = np.lib.format.open_memmap(tmp_path / "a.npy", "w+", np.uint8, (200_000, 32, 32))
    boards[:, 1, :3] = 1
    tracemalloc.start()
    lp.step(boards, out=boards)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < boards.nbytes / 2
    assert boards[-1, :3, 1].all()


def test_a_read_only_out_is_named_as_that():
    out = np.zeros((3, 3), np.uint8)
    out.flags.writeable = False
    with pytest.raises(ValueError, match="read-only"):
        lp.step(np.zeros((3, 3), np.uint8), out=out)


def test_a_list_may_mix_small_generations_with_those_from_2_to_the_63():
    blinker = np.array([[0, 0, 0], [1, 1, 1], [0, 0, 0]])
    later = lp.step([blinker, blinker], [2, 2**63 + 1])
    assert (later == [blinker, blinker.T]).all()
