import os

import pytest

# As in the workers, so that a result does not depend on which process computes it.
os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"


@pytest.fixture(scope="session", autouse=True)
def _away_from_the_users_database(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in ("QFSDB_URL", "QFSDB_SCHEDULER", "QFSDB_SPACY_MODEL"):
            patch.delenv(name, raising=False)
        patch.setenv("QFSDB_HOME", str(tmp_path_factory.mktemp("home")))
        yield
