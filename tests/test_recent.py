from qfsdb.pipeline.recent import Recent


def test_only_what_is_missing_is_loaded_and_the_least_recently_used_goes_first():
    recent, asked = Recent(35_000, keep=1), []

    def load(keys):
        asked.append("".join(keys))
        return [key.upper() for key in keys]

    for keys in ("aba", "bc", "a", "d", "acb", "", "vwxyz", "z"):
        assert "".join(recent.many(keys, load, lambda _: 10_000)) == keys.upper()
    assert asked == ["ab", "c", "d", "b", "vwxyz"]
