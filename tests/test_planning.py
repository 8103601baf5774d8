"""Groups, folds and the order of jobs, without a database."""

from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from qfsdb.execution.schedule import Schedule
from qfsdb.experiments.splits import cross_validation
from qfsdb.grouping.groups import group_numbers
from qfsdb.store.records import Job, StoredDocumentSet, StoredText, StoredTopic

quick = settings(derandomize=True, deadline=None)
document_sets = st.lists(st.sets(st.integers(0, 25), min_size=1, max_size=3), min_size=1, max_size=14)


def topics_of(sets, references=True):
    def text(number):
        return StoredText(number, str(number), 1)

    return [
        StoredTopic(
            n,
            "c",
            f"t{n}",
            (),
            StoredDocumentSet(n, "", tuple(map(text, texts)), ()),
            (text(0),) * references,
        )
        for n, texts in enumerate(sets)
    ]


@quick
@given(document_sets)
def test_groups_are_the_connected_topics(sets):
    reach = [set(texts) for texts in sets]
    for _ in sets:
        reach = [own.union(*(other for other in reach if own & other)) for own in reach]
    numbers = group_numbers(sets)
    for a, b in combinations(range(len(sets)), 2):
        assert (numbers[a] == numbers[b]) == (reach[a] == reach[b])


@quick
@given(document_sets, st.integers(2, 6), st.integers(0, 9))
def test_folds_test_each_topic_once_share_no_text_and_ignore_references(sets, count, seed):
    topics = topics_of(sets)
    folds = cross_validation(topics, count, seed)
    assert sorted(topic.id for fold in folds for topic in fold.tests) == list(range(len(sets)))
    for fold in folds:
        trained, tested = ({text for topic in side for text in topic.documents.texts} for side in fold[1:])
        assert not trained & tested
    unreferenced = cross_validation(topics_of(sets, references=False), count, seed)
    assert [[t.id for t in fold.tests] for fold in folds] == [
        [t.id for t in fold.tests] for fold in unreferenced
    ]


@quick
@given(
    st.lists(st.tuples(st.sets(st.integers(0, 30), max_size=3), st.integers(0, 7)), min_size=1, max_size=30)
)
def test_a_job_runs_once_after_its_inputs_and_a_failure_blocks_only_what_needs_it(outline):
    jobs, failing, doomed = [], set(), set()
    for number, (inputs, luck) in enumerate(outline):
        job = Job(
            ("parse", "train")[luck % 2],
            {"n": number},
            {"in": [jobs[i] for i in inputs if i < number]},
            "",
            id=number,
        )
        jobs.append(job)
        if (failing | doomed) & set(job.dependencies):
            doomed.add(job)
        elif luck == 0:
            failing.add(job)
    schedule, ran = Schedule(jobs), []
    while batch := schedule.next_batch(2):
        assert all(each.state == "done" for job in batch for each in job.dependencies)
        schedule.learn_pace(dict.fromkeys(batch, 0.001))
        for job in batch:
            schedule.settle(job, "failed" if job in failing else "done")
        ran += batch
    assert sorted(job.id for job in ran) == [job.id for job in jobs if job not in doomed]
    assert {job for job in jobs if job.state == "blocked"} == doomed
    assert schedule.remaining == 0


def test_a_kinds_first_job_goes_early_and_its_others_wait_for_it_while_there_is_other_work():
    jobs = [Job("ab"[number // 3], {"n": number}, {}, "", id=number, order=number) for number in range(6)]
    schedule = Schedule(jobs)
    assert schedule.next_batch(2) + schedule.next_batch(2) == [jobs[0], jobs[3]]
    schedule.settle(jobs[3], "done")
    assert [job.id for _ in range(4) for job in schedule.next_batch(2)] == [4, 5, 1, 2]
