import pytest


@pytest.fixture(params=[None, 1, 450, 2000, 8000])
def batches(request: pytest.FixtureRequest, monkeypatch: pytest.MonkeyPatch) -> None:
    if request.param:
        monkeypatch.setattr("lifeplane._boards.BATCH_CELLS", request.param)
        monkeypatch.setattr("lifeplane._measures.BATCH_CELLS", request.param)
        monkeypatch.setattr("lifeplane._results.SMALLEST", 1)
