"""The names and keys that an experiment file gives, without a database."""

import pytest

from qfsdb.base.errors import InputError, UsageError
from qfsdb.experiments.file import metric_entry
from qfsdb.experiments.loading import load_experiment


@pytest.fixture
def load(tmp_path):
    (tmp_path / "mine.py").write_text("def own(documents, note='', count=1): return ''")

    def load(metrics="[]", parameters=""):
        (tmp_path / "e.toml").write_text(
            f'metrics = {metrics}\nplugins.summarizers.own = "mine:own"\n'
            f'[[systems]]\nsummarizer = "own"\nparameters = {{ {parameters} }}'
        )
        return load_experiment(tmp_path / "e.toml")

    return load


@pytest.mark.parametrize("name", ["rouge-2", "rouge", "words"])
def test_a_metric_cannot_take_a_name_whose_scores_it_would_mix_with(load, name):
    with pytest.raises(InputError, match="own names"):
        load(f'[{{ metric = "support", name = "{name}" }}]')


def test_a_text_that_would_not_do_in_a_name_goes_by_its_place(load):
    systems = load(parameters=f'note = ["a b", "a\\nb", "{"x" * 3000}"]').systems
    assert [each.name for each in systems] == ["own[note=a b]", "own[note=2]", "own[note=3]"]


@pytest.mark.parametrize(
    ("given", "cause"),
    [('note = "\\u0000"', "NUL"), (f"count = {10**400}", "too large")],
    ids=["NUL", "large"],
)
def test_a_value_that_cannot_be_stored_is_refused(load, given, cause):
    with pytest.raises(InputError, match=cause):
        load(parameters=given)


def test_a_commands_metric_is_checked_as_a_files_is():
    with pytest.raises(UsageError, match=r"judge: parameters\.scale"):
        metric_entry("judge", None, {"scale": []})


def test_weights_saved_over_the_old_ones_give_new_keys(load, tmp_path):
    def call():
        return (
            load(f'[{{ metric = "bertscore", parameters.model = "{tmp_path}/model" }}]')
            .metrics[0]
            .metric.call
        )

    (tmp_path / "model").mkdir()
    (tmp_path / "model" / "model.safetensors").write_text("old")
    before = call()
    assert call() == before
    (tmp_path / "model" / "model.safetensors").write_text("newer")
    assert call() != before
