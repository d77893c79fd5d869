import copy
import pickle
from collections.abc import Callable
from functools import partial
from pathlib import Path

import lifeplane as lp
import naive
import numpy as np
import pytest

GUN, GLIDER = lp.Pattern("gosper-glider-gun"), lp.Pattern("glider")


def cells(pattern: lp.Pattern | lp.Universe) -> naive.Cells:
    return set(map(tuple, pattern.cells().tolist()))


def test_every_source_gives_the_same_glider(tmp_path: Path) -> None:
    rows = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]
    sources = ["bo$2bo$3o!", rows, np.array(rows, float), GLIDER, lp.Universe(rows)]
    for name in ("a.rle", "a.mc.gz", "a.cells", "a.lif", "a.json", "a.csv", "a.npy"):
        GLIDER.save(tmp_path / name)
        sources += [tmp_path / name, str(tmp_path / name)]
    for source in sources:
        assert cells(lp.Pattern(source)) == {(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)}
    assert lp.Pattern([np.zeros((3, 3)), rows], frame=-1).same_cells(GLIDER)
    assert lp.Pattern.from_cells(cells(GLIDER)).to_array().tolist() == rows
    assert "gosper-glider-gun" in lp.names() and lp.names("galaxy") == ["Kok's galaxy"]


def test_a_run_follows_the_definition_and_big_numbers_are_exact() -> None:
    assert cells(GUN.advance(77)) == naive.advance(cells(GUN), 77)
    far = GUN.advance(3 * 10**17)
    assert (far.population, far.generation, GUN.generation) == (36 + 5 * 10**16, 3 * 10**17, 0)
    assert GLIDER.advance(4 * 10**18).bounds == (10**18, 10**18, 3, 3)


def test_patterns_combine_like_sets() -> None:
    other = GUN.turned("flip-y").translated(0, 8)
    assert cells(other) == {(x, 8 - y) for x, y in cells(GUN)}
    assert cells(GUN | other) == cells(GUN) | cells(other)
    assert cells(GUN & other) == cells(GUN) & cells(other)
    assert cells(GUN - other) == cells(GUN) - cells(other)
    assert GUN.cropped(0, 0, 5, 9).population == 4
    assert lp.Pattern("block", "glider@9,9").same_cells(lp.Pattern("block") | GLIDER.translated(9, 9))


def test_views_agree_with_the_definition() -> None:
    window, wanted = (-4, -4, 48, 32), np.zeros((5, 32, 48), int)
    for frame, generation in enumerate((0, 10, 20, 30, 35)):
        for x, y in naive.advance(cells(GUN), generation):
            wanted[frame, y + 4, x + 4] = 1
    for start in (GUN, lp.Universe(GUN)):
        assert np.array_equal(start.film(35, every=10, window=window), wanted)
        assert np.array_equal(start.heat_map(35, every=10, window=window), wanted.sum(0))
        assert [row["population"] for row in start.stats(35, every=10)] == wanted.sum((1, 2)).tolist()
        zoomed = start.window(*window, zoom=16)
        assert zoomed.dtype == np.uint16
        assert np.array_equal(zoomed, wanted[0].reshape(2, 16, 3, 16).sum((1, 3)))
        assert start.generation == 0
    assert GLIDER.bounds_over(40) == (0, 0, 13, 13)
    assert (GLIDER.film(400, every=4, follow=True) == GLIDER.to_array()).all()


def test_an_empty_plane_can_be_shown() -> None:
    empty = lp.Pattern()
    assert (empty.bounds, empty.cells().shape, empty.to_array().shape) == (None, (0, 2), (0, 0))
    assert empty.stats(0)[0]["x"] is None and empty.film(2).shape == (3, 1, 1)
    assert empty._repr_png_().startswith(b"\x89PNG")


def test_pictures_have_the_size_asked_for(tmp_path: Path) -> None:
    from matplotlib.image import imread

    GLIDER.picture(scale=2).save(tmp_path / "glider.png")
    assert np.array_equal(imread(tmp_path / "glider.png")[::2, ::2, 1] > 0.5, GLIDER.to_array())
    GUN.save(tmp_path / "gun.png")
    assert (tmp_path / "gun.png").read_bytes() == GUN._repr_png_()
    assert "image/gif;base64,R0lGOD" in GLIDER.animation(4)._repr_html_()
    assert GLIDER.picture()._repr_png_() == GLIDER.animation(4)._repr_png_() == GLIDER.picture()
    assert lp.picture(np.ones((2, 3, 3), np.uint8))._repr_png_() == lp.picture(np.ones((3, 3), np.uint8))


def test_analysis_gives_published_facts() -> None:
    assert (GUN.analyze()["kind"], GUN.analyze()["period"]) == ("gun", 30)
    assert lp.Universe("diehard").analyze()["lifespan"] == 130
    assert lp.Pattern("acorn").analyze(100)["kind"] == "undecided"
    assert [part["apgcode"] for part in GLIDER.objects()] == ["xq4_153"]


def test_a_universe_changes_in_place() -> None:
    universe = lp.Universe(engine="sparse")
    for x in range(4):
        universe.set(x, 0)
    universe.set(3, 0, False)
    universe.place("block", 10, 10)
    twin = copy.copy(universe)
    universe.advance()
    assert cells(universe) == naive.advance(cells(twin), 1)
    assert (universe.get(1, -1), universe.get(0, 0), twin.generation) == (True, False, 0)


def test_a_pickle_keeps_everything() -> None:
    for pattern in (GUN.advance(10**15), lp.Pattern("acorn", rule="HighLife:T40,40"), lp.Pattern()):
        twin = pickle.loads(pickle.dumps(pattern))
        assert twin == pattern and hash(twin) == hash(pattern) and twin != GLIDER
        assert pickle.loads(pickle.dumps(lp.Universe(pattern))).to_pattern() == pattern


def test_notes_are_warnings() -> None:
    with pytest.warns(UserWarning, match="overlaps") as caught:
        lp.Pattern("block", "block@1,1")
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("call", "kind", "words"),
    [
        (lambda: lp.Pattern("glidre"), FileNotFoundError, "glider"),
        (lambda: lp.Pattern(Path("glider")), FileNotFoundError, "glider"),
        (lambda: lp.Pattern("x = 3, y = 1\n2o?!"), ValueError, "line 2, column 3"),
        (lambda: lp.Pattern([[0, 3]]), ValueError, "row 1, column 2"),
        (lambda: lp.Pattern(np.zeros((2, 2, 2))), ValueError, "pick a frame"),
        (lambda: lp.Pattern(GUN, GUN), TypeError, "unite"),
        (lambda: lp.Pattern.from_cells([(0.5, 1)]), ValueError, "integers"),
        (lambda: GUN | lp.Pattern(rule="Seeds"), ValueError, "rules differ"),
        (lambda: GUN.turned("over"), ValueError, "no turn"),
        (lambda: GUN.translated(2**62, 0), OverflowError, "plane"),
        (lambda: GUN.window(0, 0, 10**6, 10**6), ValueError, "limit"),
        (lambda: GUN.window(0, 0, -1, 1), ValueError, "width"),
        (lambda: GUN.advance(10**12).cells(), ValueError, "limit"),
        (lambda: GUN.film(10**18), MemoryError, "frames"),
        (lambda: GUN.stats(2**64 - 1), MemoryError, "frames"),
        (lambda: GUN.save("/no/such/folder/gun.rle"), FileNotFoundError, "gun.rle"),
        (lambda: lp.Universe("acorn", rule="Seeds", memory=2**20).advance(10**9), MemoryError, "limit"),
    ],
)
def test_errors_are_the_usual_exceptions(
    call: Callable[[], object], kind: type[Exception], words: str
) -> None:
    with pytest.raises(kind, match=words):
        call()


def test_heat_maps_add_and_subtract_without_wrapping() -> None:
    short, long = (lp.Pattern("block").heat_map(generations) for generations in (199, 249))
    assert (short + long).max() == 450 and (short - long).min() == -50


def test_a_picture_under_the_name_of_another_kind_gets_a_warning(tmp_path: Path) -> None:
    with pytest.warns(UserWarning, match="a GIF, though its name ends in .png"):
        GLIDER.animation(4).save(tmp_path / "a.png")
    assert (tmp_path / "a.png").read_bytes().startswith(b"GIF")


def test_a_set_is_places_and_a_list_of_pairs_is_a_board_with_a_warning() -> None:
    pairs = [(0, 0), (0, 1), (1, 0), (1, 1)]
    assert cells(lp.Pattern(set(pairs))) == cells(lp.Universe(frozenset(pairs))) == set(pairs)
    with pytest.warns(UserWarning, match="rows of a board"):
        assert lp.Pattern(pairs).bounds == (0, 1, 2, 3)


@pytest.mark.parametrize(
    "call",
    [lp.Pattern, lp.Universe, lp.search, partial(lp.step, [[1]]), partial(lp.explain, [[1]])],
)
def test_a_rule_that_is_no_text_is_named(call: Callable[..., object]) -> None:
    with pytest.raises(TypeError, match=r"rule must be a text, and not \[3, 6\]"):
        call(rule=[3, 6])


def test_an_array_on_its_own_torus_is_centred_and_filmed_whole() -> None:
    board = np.zeros((8, 10), np.uint8)
    board[2:5, 3:6] = GLIDER.to_array()
    pattern = lp.Pattern(board, rule="Life:T10,8")
    assert pattern.bounds == (-2, -2, 3, 3) and pattern.bounds_over(4) == (-5, -4, 10, 8)
    assert np.array_equal(pattern.film(4), lp.step(board, 4, every=1, edges="wrap"))
    assert lp.Pattern(board, rule="Life:T1000000,1000000").film(4).shape == (5, 4, 4)


def test_patterns_are_like_sets_and_have_eight_turns() -> None:
    later = GLIDER.advance()
    assert set(GLIDER ^ later) == set(GLIDER) ^ set(later)
    assert GLIDER and not GLIDER ^ GLIDER and not lp.Universe()
    images = {next(iter(lp.Pattern({(1, 2)}).turned(turn))) for turn in lp.TURNS}
    assert images == {(x, y) for a, b in [(1, 2), (2, 1)] for x in (a, -a) for y in (b, -b)}
