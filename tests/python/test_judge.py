"""`judge`, on naive solutions with known mistakes."""

import time

import lifeplane as lp
import numpy as np
import pytest


def step(board, lowest=0):
    """With `lowest` at -1 it has Python's classic mistake: a negative index wraps."""
    height, width = len(board), len(board[0])

    def lives(x, y):
        near = [(i, j) for i in (x - 1, x, x + 1) for j in (y - 1, y, y + 1)]
        count = sum(board[j][i] for i, j in near if lowest <= i < width and lowest <= j < height)
        return count == 3 or (count == 4 and board[y][x] == 1)

    return [[lives(x, y) for x in range(width)] for y in range(height)]


def in_place(board):
    board[:] = step(board)


@pytest.mark.parametrize("solution", [step, in_place, lambda board: np.array(step(board), float)])
def test_a_right_solution_passes(solution):
    report = lp.judge(solution)
    assert (report.wrong, report.case) == (0, None)
    assert report.cases > 1000


def test_a_wrong_solution_gets_its_smallest_case():
    report = lp.judge(lambda board: step(board, -1))
    assert (report.case, report.expected, report.got) == ([[1]], [[0]], [[1]])
    assert "0 live neighbours dies" in repr(report)


def test_sets_on_the_plane():
    report = lp.judge(
        lambda live: {cell for cell in lp.Pattern(live).advance() if min(cell) >= 0}, edges="infinite"
    )
    assert len(report.case) == 3
    assert report.got < report.expected


def test_a_crash_and_a_hang_come_with_their_case():
    report = lp.judge(lambda board: step(board) if len(board) != 2 else board[2])
    assert (report.case, report.got) == ([[0], [0]], None)
    assert "IndexError" in repr(report)

    report = lp.judge(lambda board: time.sleep(600) if board == [[1]] else lp.step(board))
    assert (report.case, report.got) == ([[1]], None)


def test_ctrl_c_is_no_crash():
    def interrupted(_board):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        lp.judge(interrupted)
