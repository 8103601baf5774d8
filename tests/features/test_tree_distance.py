from tests.texts import features, topic


def test_the_answering_sentence_is_closest():
    table = features(topic("Who built the dam?", "Cats sleep.\nChina built the dam."), "tree-distance")
    assert table["TREE_DISTANCE_MIN"].tolist() == [485, 20]
    assert table["TREE_CLOSENESS_MAX"].tolist() == table["TREE_CLOSENESS_FIRST"].tolist() == [0, 1]


def test_each_statement_counts():
    parsed = topic("Who built the dam? Who feeds cats?", "Ann feeds cats.\nChina built the dam.")
    table = features(parsed, "tree-distance")
    assert table["TREE_CLOSENESS_MEAN"].tolist() == [0.5, 0.5]
    assert table["TREE_CLOSENESS_FIRST"].tolist() == [0, 1]


def test_nothing_to_match():
    assert features(topic("Who?", ""), "tree-distance").values.shape == (0, 4)
    assert not features(topic("?", ". . .\n* * *"), "tree-distance")["TREE_CLOSENESS_MAX"].any()
