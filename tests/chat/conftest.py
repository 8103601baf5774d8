import pytest

from tests.chat.stub import KEY, serving


@pytest.fixture
def stub(monkeypatch):
    """The only endpoint that the test can reach."""
    with serving() as stub:
        monkeypatch.setenv("OPENAI_BASE_URL", stub.url)
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        for name in ("QFSDB_CHAT_REQUESTS", "QFSDB_CHAT_TIMEOUT"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setattr("qfsdb.backends.chat.sender.FIRST_WAIT_SECONDS", 0.01)
        yield stub
