"""A result's file is written whole or not at all."""

from pathlib import Path

import pytest

from qfsdb.report.output import write_text


def test_a_failure_leaves_the_earlier_file_and_a_private_one_stays_private(tmp_path):
    def pieces():
        yield "half"
        raise KeyboardInterrupt

    path = tmp_path / "summaries.jsonl"
    path.write_text("earlier")
    path.chmod(0o600)
    with pytest.raises(KeyboardInterrupt):
        write_text(path, pieces())
    assert [each.read_text() for each in tmp_path.iterdir()] == ["earlier"]
    write_text(path, ["later"])
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("later", 0o600)


def test_a_stream_that_leads_to_a_log_is_added_to(tmp_path):
    path = tmp_path / "log"
    path.write_text("earlier, ")
    with path.open("a") as log:
        write_text(Path(f"/dev/fd/{log.fileno()}"), ["later"])
    assert path.read_text() == "earlier, later"
