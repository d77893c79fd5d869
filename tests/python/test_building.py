import pickle

import lifeplane as lp
import numpy as np
import pytest

GLIDER = lp.Pattern("glider")
MARKED = "x = 7, y = 1, rule = LifeHistory\nCEA.D.F!"


def delays(gif: bytes) -> list[int]:
    """Of each frame, in hundredths of a second."""
    return [int.from_bytes(block[1:3], "little") for block in gif.split(b"\x21\xf9\x04")[1:]]


def test_marks_are_read_run_and_pickled() -> None:
    start = lp.Pattern(MARKED)
    assert start.has_history and start.states().tolist() == [[3, 5, 1, 0, 4, 0, 6]]
    assert start.advance().states((0, -1, 3, 3)).tolist() == [[0, 1, 0], [4, 5, 2], [0, 1, 0]]
    assert pickle.loads(pickle.dumps(start)) == start == lp.Pattern(str(start), history=True)
    assert not start.without_history().has_history
    with pytest.warns(UserWarning, match="not kept|read as dead"):
        assert not lp.Pattern(MARKED, rule="Life").has_history


def test_saving_loses_no_states_in_silence(tmp_path) -> None:
    with pytest.warns(UserWarning, match="only the live cells"):
        lp.Pattern(MARKED).save(tmp_path / "post.cells")
    (file := tmp_path / "post.rle").write_text("x = 5, y = 1, rule = LifeSuper\n3A.H!")
    with pytest.warns(UserWarning, match="not all states"):
        pattern = lp.Pattern(file)
    with pytest.raises(ValueError, match="will not replace"):
        pattern.save(file)


def test_the_envelope_is_where_the_heat_map_is_not_0() -> None:
    universe, window = lp.Universe("r-pentomino", history=True), (-30, -30, 60, 60)
    heat = universe.heat_map(80, window=window)
    universe.advance(80)
    assert np.array_equal(universe.states(window) > 0, heat > 0)


def test_placing_copies_no_universe_and_keeps_marks_once_there_are_any(
    monkeypatch: pytest.MonkeyPatch,
) -> None:
    universe = lp.Universe("block")
    with monkeypatch.context() as patch:
        patch.setattr(lp.Universe, "_pattern", None)
        universe.place("o!", 0, 9)
    universe.place(GLIDER.with_state(GLIDER, 3), 0, 20)
    universe.place(MARKED, 0, 30)
    assert set(universe.in_state(6)) == {(6, 30)}


def test_states_are_set_and_picked() -> None:
    marked = GLIDER.with_state({(9, 9)}, 4)
    assert set(marked.in_state(4)) == {(9, 9)} and marked.in_state(1).same_cells(GLIDER)
    with pytest.raises(ValueError, match="0 to 6"):
        GLIDER.with_state(GLIDER, 300)


def test_matches_are_placements_and_can_be_replaced() -> None:
    ship = lp.Pattern("glider@20,3,rot90,+1")
    scene = ship | lp.Pattern("fishhook")
    (found,) = scene.find("glider")
    assert lp.Pattern("glider" + found["placement"]).same_cells(ship)
    assert scene.replace(GLIDER, GLIDER.translated(1, 1)).same_cells(scene.advance(4))
    assert all(part["placement"].startswith("@") for part in scene.objects())


def test_objects_go_back() -> None:
    assert GLIDER.rewind(40).same_cells(GLIDER.translated(-10, -10))
    with pytest.raises(ValueError, match="cannot go back"):
        lp.Pattern("acorn").rewind()


def test_animations_loop_track_and_keep_their_pace() -> None:
    assert delays(lp.Pattern("pulsar").animation(loop=True, fps=5, theme="light", margin=1)) == [20] * 3
    assert delays(lp.picture(lp.step(np.eye(3), 2, every=1))) == [50] * 3
    film = lp.Pattern("loafer").film(14, track=True)
    assert np.array_equal(film[0], film[14])
    with pytest.raises(ValueError, match="no theme"):
        GLIDER.picture(theme="pink")
