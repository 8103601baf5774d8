-- The views over summaries, scores and judgements. Released ones are replaced and never dropped, since users'
-- own may depend on them.

CREATE OR REPLACE VIEW sentence_features AS
SELECT o.collection, o.topic, feature.sentence_id, x.feature_group, x.name AS feature, feature.value, x.parameters
FROM topic_outputs o
JOIN features x USING (job_id)
JOIN sentence_sets members ON members.job_id = x.sentence_set_id
CROSS JOIN LATERAL unnest(members.sentence_ids, x.numbers) AS feature (sentence_id, value);

-- Summaries

CREATE OR REPLACE VIEW summary_texts AS
SELECT r.experiment, r.system, r.collection, t.topic, s.text, s.words, s.notes, t.fold, r.sees_references, s.metadata
FROM experiment_runs r
JOIN run_topics t USING (run_id)
JOIN summaries s ON s.job_id = t.summary_job_id;

CREATE OR REPLACE VIEW summary_sentences AS
SELECT r.experiment, r.system, r.collection, t.topic, l.position + 1 AS position, l.sentence_id, l.text, l.edits,
       l.evidence,
       CASE WHEN cardinality(l.sources) < 2 THEN array_remove(ARRAY[l.sentence_id], NULL) ELSE ARRAY(
           SELECT members.sentence_ids[source + 1]
           FROM unnest(l.sources) AS source, summaries s JOIN sentence_sets members ON members.job_id = s.sentence_set_id
           WHERE s.job_id = l.job_id
       ) END AS sentence_ids,
       l.citations
FROM experiment_runs r
JOIN run_topics t USING (run_id)
JOIN summary_lines l ON l.job_id = t.summary_job_id;
COMMENT ON VIEW summary_sentences IS
'A row a line of a summary, with the sentences that it cites (sentence_id is the first) and its citations as written.';

-- Jobs

CREATE VIEW run_jobs AS
SELECT b.experiment, b.system, c.name AS collection, t.summary_job_id AS job_id, b.run_id
FROM bindings b
JOIN collections c ON c.id = b.collection_id
JOIN run_topics t USING (run_id)
WHERE t.summary_job_id IS NOT NULL
UNION ALL
SELECT b.experiment, b.system, c.name, scored.job_id, b.run_id
FROM bindings b
JOIN collections c ON c.id = b.collection_id
JOIN evaluations e USING (experiment, system, collection_id)
JOIN (
    SELECT evaluation_id, job_id FROM evaluation_jobs
    UNION ALL SELECT evaluation_id, uncut_job_id FROM evaluation_jobs WHERE uncut_job_id IS NOT NULL
) AS scored ON scored.evaluation_id = e.id;
COMMENT ON VIEW run_jobs IS 'Internal: the jobs that each named run ends in.';

CREATE OR REPLACE VIEW unfinished_runs AS
SELECT DISTINCT run_id FROM run_jobs JOIN jobs ON id = job_id WHERE state = 'pending';
COMMENT ON VIEW unfinished_runs IS 'The named runs that have summaries or scores pending.';

CREATE VIEW unfinished_evaluations AS
SELECT DISTINCT evaluation_id FROM evaluation_jobs JOIN jobs ON id = job_id WHERE state = 'pending';
COMMENT ON VIEW unfinished_evaluations IS 'Internal: the metrics of runs that have work pending, whose means are not shown.';

CREATE OR REPLACE VIEW job_states AS
WITH RECURSIVE wanted (id) AS (
    SELECT id FROM (
        SELECT job_id FROM run_jobs
        UNION ALL SELECT job_id FROM text_jobs WHERE stage = 'parse'
    ) AS named (id)
    JOIN jobs USING (id)
    WHERE state <> 'done'
    UNION
    SELECT unnest(input_ids) FROM wanted JOIN jobs USING (id) WHERE state <> 'done'
), locked AS (
    SELECT (classid::bigint << 32) | objid::bigint AS id
    FROM pg_locks
    WHERE locktype = 'advisory' AND objsubid = 1 AND granted
      AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
)
SELECT id AS job_id, stage, label, state, attempts, seconds, error FROM jobs WHERE state = 'done'
UNION ALL
SELECT id, stage, label, CASE WHEN state = 'pending' AND id IN (SELECT id FROM locked) THEN 'running' ELSE state END,
       attempts, seconds, error
FROM wanted
JOIN jobs USING (id)
WHERE state <> 'done';

-- Judgements

CREATE VIEW current_judgements AS
-- By text. A rating counts for any summary with the text, and a score for the system that it names.
-- Each OFFSET 0 keeps a look-up by index. Fresh judgements are not in the statistics, and any other plan is then quadratic.
SELECT b.experiment, b.system, c.name AS collection, t.topic, b.run_id, j.id, present.kind, j.name, j.statistic, j.rater,
       j.unit, j.value, coalesce(j.words, s.words) AS words, j.system = b.system AS is_own, held.is_uncut
FROM (SELECT DISTINCT collection_id, kind FROM judgements) AS present
JOIN bindings b USING (collection_id)
JOIN collections c ON c.id = b.collection_id
JOIN run_topics t USING (run_id)
-- A bundle's run has no summaries, and a stand-in for the uncut text.
LEFT JOIN summaries s ON s.job_id = t.summary_job_id
CROSS JOIN LATERAL (
    SELECT s.fingerprint, false
    UNION ALL SELECT md5(translate(body, E' \t\n\r', '')), true FROM texts
    WHERE t.uncut_text_id IS NOT NULL AND id = t.uncut_text_id
    OFFSET 0
) AS held (fingerprint, is_uncut)
CROSS JOIN LATERAL (
    SELECT * FROM judgements
    WHERE (collection_id, topic, fingerprint, kind) = (b.collection_id, t.topic, held.fingerprint, present.kind)
    OFFSET 0
) AS j
WHERE j.kind = 'rating' OR (j.system = b.system AND j.experiment IN ('', b.experiment))
UNION ALL
-- By name, where no summary is stored. An annotation holds its own text, so its system need not be imported.
SELECT coalesce(b.experiment, nullif(j.experiment, ''), 'imported'), j.system, c.name, j.topic, b.run_id, j.id, j.kind,
       j.name, j.statistic, j.rater, j.unit, j.value, j.words, true, false
FROM judgements j
JOIN collections c ON c.id = j.collection_id
JOIN topics ON (topics.collection_id, topics.name) = (c.id, j.topic)
LEFT JOIN bindings b ON (b.collection_id, b.system) = (c.id, j.system) AND j.experiment IN ('', b.experiment)
WHERE (j.text IS NULL OR (j.kind = 'pyramid' AND coalesce(b.experiment, 'imported') = 'imported'))
  AND NOT EXISTS (
      SELECT FROM run_topics t
      WHERE (t.run_id, t.topic) = (b.run_id, j.topic) AND coalesce(summary_job_id, uncut_text_id) IS NOT NULL
  );
COMMENT ON VIEW current_judgements IS 'Internal: each judgement, with each named summary that it counts for now.';

CREATE VIEW summary_marks AS
SELECT experiment, system, collection, topic, name AS criterion, rater, unit, value AS rating, run_id, is_own, is_uncut,
       id AS mark_id
FROM (
    SELECT *, bool_or(is_own) OVER (PARTITION BY collection, experiment, system, topic, name) AS has_own,
           -- A rater who has marked an import both cut and uncut counts once.
           rank() OVER (PARTITION BY collection, experiment, system, topic, name, rater ORDER BY is_own DESC, is_uncut DESC)
    FROM current_judgements
    WHERE kind = 'rating'
) AS marks
WHERE rank = 1 AND is_own = has_own;
COMMENT ON VIEW summary_marks IS
'A row a rater''s mark of a current summary. One without marks of its own has those of the same text (not is_own).';

CREATE VIEW summary_ratings AS
SELECT experiment, system, collection, topic, criterion, avg(rating::numeric)::float8 AS rating,
       count(DISTINCT rater) AS raters, run_id, is_own, bool_or(is_uncut) AS is_uncut
FROM summary_marks
GROUP BY experiment, system, collection, topic, criterion, run_id, is_own;
COMMENT ON VIEW summary_ratings IS 'A row a current summary and criterion, with the mean of its marks.';

CREATE VIEW rater_marks AS
SELECT c.name AS collection, j.system, j.topic, j.name AS criterion, j.rater, j.unit, j.value AS rating, j.text,
       j.text IS NULL OR j.id IN (SELECT id FROM current_judgements WHERE is_own) AS is_current, j.created_at,
       nullif(j.experiment, '') AS experiment, j.fingerprint
FROM judgements j
JOIN collections c ON c.id = j.collection_id
WHERE j.kind = 'rating';
COMMENT ON VIEW rater_marks IS 'A row for every mark ever stored, with the text that was rated.';

CREATE OR REPLACE VIEW topic_ratings AS
SELECT collection, system, topic, criterion,
       CASE count(*) WHEN 1 THEN min(rating) ELSE avg(rating::numeric)::float8 END AS rating
FROM rater_marks
JOIN topic_texts USING (collection, topic)
WHERE is_current
GROUP BY collection, system, topic, criterion, fingerprint;
COMMENT ON VIEW topic_ratings IS 'A row a rated summary that its system still has, and criterion; raters are averaged.';

CREATE OR REPLACE VIEW pyramid_results AS
SELECT DISTINCT collection, system, topic, name AS metric, value AS score, words
FROM current_judgements
WHERE kind = 'pyramid';

-- Scores

CREATE VIEW score_rows AS
SELECT b.experiment, b.system, c.name AS collection, t.topic, s.metric, s.statistics, s.numbers, s.words,
       r.sees_references, b.run_id, e.id AS evaluation_id, t.uncut_job_id, false AS is_pyramid
FROM bindings b
JOIN collections c ON c.id = b.collection_id
JOIN runs r ON r.id = b.run_id
JOIN evaluations e ON (e.experiment, e.system, e.collection_id) = (b.experiment, b.system, b.collection_id)
JOIN evaluation_jobs t ON t.evaluation_id = e.id
JOIN score_arrays s USING (job_id)
UNION ALL
SELECT experiment, system, collection, topic, name, array_agg(statistic ORDER BY id), array_agg(value ORDER BY id),
       max(words)::float8, coalesce((SELECT sees_references FROM runs WHERE id = run_id), false),
       -- A pyramid's scores never waited for a run, nor had its settings.
       CASE WHEN kind = 'score' THEN run_id END, NULL::bigint, NULL::bigint, kind = 'pyramid'
FROM (
    -- A score may have been imported both under a bare name and as EXPERIMENT/SYSTEM.
    SELECT DISTINCT ON (collection, experiment, system, topic, name, statistic) * FROM current_judgements
    WHERE kind <> 'rating' ORDER BY collection, experiment, system, topic, name, statistic, id DESC
) AS j
WHERE NOT EXISTS (
    SELECT FROM evaluations e JOIN collections c ON c.id = e.collection_id
    WHERE (e.experiment, e.system, c.name) = (j.experiment, j.system, j.collection) AND e.signatures ? j.name
)
GROUP BY experiment, system, collection, topic, name, kind, run_id;
COMMENT ON VIEW score_rows IS 'Internal: a row a summary and metric, computed or imported, with its statistics as arrays.';

CREATE OR REPLACE VIEW topic_results AS
SELECT experiment, system, collection, topic, metric,
       numbers[coalesce(array_position(statistics, 'recall'), array_position(statistics, 'value'))] AS recall,
       numbers[coalesce(array_position(statistics, 'precision'), array_position(statistics, 'value'))] AS "precision",
       numbers[coalesce(array_position(statistics, 'f1'), array_position(statistics, 'value'))] AS f1,
       words, sees_references, run_id, evaluation_id
FROM score_rows;
COMMENT ON VIEW topic_results IS
'A row a summary and metric. A metric with one value has it in recall, precision and f1 alike; see also scores.';

CREATE VIEW scorable_topics AS
SELECT c.name AS collection, count(*) AS topics,
       count(*) FILTER (WHERE EXISTS (SELECT FROM reference_summaries WHERE topic_id = t.id)) AS referenced
FROM collections c
JOIN topics t ON t.collection_id = c.id
GROUP BY c.name;
COMMENT ON VIEW scorable_topics IS 'Internal: how many topics an imported score or a pyramid could cover.';

CREATE OR REPLACE VIEW results AS
WITH means AS NOT MATERIALIZED (
    SELECT experiment, system, collection, metric, run_id, sees_references, evaluation_id,
           avg(recall::numeric) AS recall, avg("precision"::numeric) AS "precision", avg(f1::numeric) AS f1,
           count(*) AS topics, avg(words::numeric) AS mean_words
    FROM topic_results
    GROUP BY experiment, system, collection, metric, run_id, sees_references, evaluation_id
)
SELECT m.experiment, m.system, m.collection, m.metric, m.recall::float8, m.precision::float8, m.f1::float8,
       m.topics, m.mean_words::float8,
       greatest(coalesce(e.topics, (
           SELECT CASE WHEN m.metric LIKE 'pyramid-%' THEN referenced ELSE topics END
           FROM scorable_topics WHERE collection = m.collection
       )) - m.topics, 0) AS missing_topics,
       m.sees_references, r.summarizer, r.measure, r.learner, r.features, r.split, r.words AS word_limit,
       r.parameters, r.scorer, m.run_id
FROM means m
LEFT JOIN evaluations e ON e.id = m.evaluation_id
LEFT JOIN runs r ON r.id = m.run_id
WHERE coalesce(m.evaluation_id, 0) NOT IN (SELECT evaluation_id FROM unfinished_evaluations);
COMMENT ON VIEW results IS
'The means of topic_results, once a metric has no work pending. missing_topics could be scored and were not.';

-- The planner expects one rating where there are thousands, so any join here must be by index.
CREATE VIEW rated_scores AS
SELECT r.experiment, r.system, r.collection, r.topic, s.metric, part.statistic, part.score, r.criterion, r.rating,
       r.run_id, false AS is_pyramid, s.words
FROM summary_ratings r
JOIN collections c ON c.name = r.collection
JOIN evaluations e ON (e.experiment, e.system, e.collection_id) = (r.experiment, r.system, c.id)
JOIN evaluation_jobs t ON (t.evaluation_id, t.topic) = (e.id, r.topic)
JOIN score_arrays s ON s.job_id = coalesce(CASE WHEN r.is_uncut THEN t.uncut_job_id END, t.job_id)
CROSS JOIN LATERAL unnest(s.statistics, s.numbers) AS part (statistic, score)
WHERE r.is_own AND e.id NOT IN (SELECT evaluation_id FROM unfinished_evaluations)
UNION ALL
SELECT experiment, system, collection, topic, metric, part.statistic, part.score, rated.criterion, rated.rating,
       rated.run_id, is_pyramid, words
FROM (
    SELECT *, array_agg(criterion) FILTER (WHERE metric IS NULL) OVER summary AS criteria,
           array_agg(rating) FILTER (WHERE metric IS NULL) OVER summary AS ratings,
           array_agg(run_id) FILTER (WHERE metric IS NULL) OVER summary AS run_ids
    FROM (
        SELECT experiment, system, collection, topic, metric, statistics, numbers, is_pyramid, words,
               NULL AS criterion, NULL AS rating, NULL AS run_id
        FROM score_rows WHERE evaluation_id IS NULL
        UNION ALL
        SELECT experiment, system, collection, topic, NULL, NULL, NULL, NULL, NULL, criterion, rating, run_id
        FROM summary_ratings WHERE is_own
    ) AS judged
    WINDOW summary AS (PARTITION BY collection, experiment, system, topic)
) AS imported
CROSS JOIN LATERAL unnest(statistics, numbers) AS part (statistic, score)
CROSS JOIN LATERAL unnest(criteria, ratings, run_ids) AS rated (criterion, rating, run_id);
COMMENT ON VIEW rated_scores IS 'A rated summary''s score beside its mean rating. It is scored as it was rated, uncut.';

CREATE OR REPLACE VIEW rated_means AS
SELECT DISTINCT ON (collection, system, metric, named.statistic, criterion)
       collection, system, metric, named.statistic, criterion, avg(score::numeric)::float8 AS score,
       avg(rating::numeric)::float8 AS rating, count(*) AS topics
FROM rated_scores s
CROSS JOIN LATERAL unnest(CASE WHEN is_pyramid THEN '{recall,precision,f1}' ELSE ARRAY[s.statistic] END)
    AS named (statistic)
GROUP BY collection, system, metric, named.statistic, criterion, experiment
-- Experiments may share a name and its summaries, which count once.
ORDER BY collection, system, metric, named.statistic, criterion, count(*) DESC, experiment <> 'imported', experiment;

CREATE OR REPLACE VIEW correlations AS
WITH ranked AS (
    SELECT *,
           rank() OVER (cell ORDER BY score)
               + (count(*) OVER (PARTITION BY collection, metric, statistic, criterion, score) - 1) / 2.0 AS score_rank,
           rank() OVER (cell ORDER BY rating)
               + (count(*) OVER (PARTITION BY collection, metric, statistic, criterion, rating) - 1) / 2.0 AS rating_rank
    FROM rated_means
    WINDOW cell AS (PARTITION BY collection, metric, statistic, criterion)
)
SELECT collection, metric, statistic, criterion, count(*) AS systems,
       CASE WHEN count(*) >= 4 THEN corr(score, rating) END AS pearson,
       CASE WHEN count(*) >= 4 THEN corr(score_rank, rating_rank) END AS spearman
FROM ranked
GROUP BY collection, metric, statistic, criterion;
COMMENT ON VIEW correlations IS 'Correlation between systems'' mean scores and their mean ratings, given four systems.';

DROP TABLE scores, ratings, pyramid_scores;
ALTER TABLE run_topics DROP score_job_id;

CREATE VIEW scores AS
SELECT experiment, system, collection, topic, metric, part.statistic, part.value, words, sees_references, run_id,
       evaluation_id
FROM score_rows
CROSS JOIN LATERAL unnest(statistics, numbers) AS part (statistic, value);
COMMENT ON VIEW scores IS 'A row a summary, metric and statistic, whether computed or imported.';

CREATE VIEW mean_scores AS
-- A run's numbers are stacked into a matrix and summed by column, which is twice as quick as grouping `scores`.
WITH stacked AS NOT MATERIALIZED (
    SELECT experiment, system, collection, metric, run_id, sees_references, evaluation_id, statistics,
           array_agg(numbers) AS numbers, count(*) AS topics, sum(words)::numeric AS words, count(words) AS lengths
    FROM score_rows
    WHERE cardinality(numbers) > 0
    GROUP BY experiment, system, collection, metric, run_id, sees_references, evaluation_id, statistics
), means AS NOT MATERIALIZED (
    SELECT experiment, system, collection, metric, statistic, run_id, sees_references, evaluation_id,
           (sum((SELECT sum(x::numeric) FROM (SELECT unnest(numbers[:][place:place])) AS part (x)))
               / sum(topics))::float8 AS value,
           sum(topics)::bigint AS topics, (sum(words) / nullif(sum(lengths), 0))::float8 AS mean_words
    FROM stacked
    CROSS JOIN LATERAL unnest(statistics) WITH ORDINALITY AS named (statistic, place)
    GROUP BY experiment, system, collection, metric, statistic, run_id, sees_references, evaluation_id
)
SELECT m.experiment, m.system, m.collection, m.metric, m.statistic, m.value, m.topics,
       greatest(coalesce(e.topics, (
           SELECT CASE WHEN m.metric LIKE 'pyramid-%' THEN referenced ELSE topics END
           FROM scorable_topics WHERE collection = m.collection
       )) - m.topics, 0) AS missing_topics,
       coalesce(e.signatures ->> m.metric, 'imported') AS signature,
       coalesce(e.higher_is_better, (
           SELECT d.higher_is_better FROM score_directions d JOIN collections c ON c.id = d.collection_id
           WHERE (c.name, d.metric) = (m.collection, m.metric)
       ), true) AS higher_is_better,
       m.mean_words, m.sees_references, m.run_id
FROM means m
LEFT JOIN evaluations e ON e.id = m.evaluation_id
WHERE coalesce(m.evaluation_id, 0) NOT IN (SELECT evaluation_id FROM unfinished_evaluations);
COMMENT ON VIEW mean_scores IS
'The means of scores, once a metric has no work pending. missing_topics could be scored and were not.';

CREATE VIEW summary_words AS
SELECT b.experiment, b.system, c.name AS collection, t.topic,
       -- `human` and a bundle's runs have scores but no summaries.
       coalesce(s.words, (
           SELECT x.words FROM evaluations e
           JOIN evaluation_jobs scored ON (scored.evaluation_id, scored.topic) = (e.id, t.topic)
           JOIN score_arrays x USING (job_id)
           WHERE (e.experiment, e.system, e.collection_id) = (b.experiment, b.system, b.collection_id)
           LIMIT 1
       )) AS words, t.fold
FROM bindings b
JOIN collections c ON c.id = b.collection_id
JOIN run_topics t USING (run_id)
LEFT JOIN summaries s ON s.job_id = t.summary_job_id;
COMMENT ON VIEW summary_words IS 'A row a topic of a named run, with the length of what was scored.';

CREATE VIEW run_measures AS
SELECT e.experiment, e.system, c.name AS collection, 'metric' AS kind, metric.key AS name,
       (
           SELECT statistics FROM evaluation_jobs JOIN score_arrays x USING (job_id)
           WHERE evaluation_id = e.id AND x.metric = metric.key ORDER BY topic LIMIT 1
       ) AS statistics,
       metric.value AS signature, e.higher_is_better, e.topics,
       e.id IN (SELECT evaluation_id FROM unfinished_evaluations) AS pending, e.name AS family
FROM evaluations e
JOIN collections c ON c.id = e.collection_id
CROSS JOIN LATERAL jsonb_each_text(e.signatures) AS metric
UNION ALL
SELECT experiment, system, collection, kind, name, array_agg(statistic ORDER BY first), 'imported',
       kind = 'rating' OR coalesce((
           SELECT d.higher_is_better FROM score_directions d JOIN collections c ON c.id = d.collection_id
           WHERE (c.name, d.metric) = (judged.collection, judged.name)
       ), true), NULL, false, NULL
FROM (
    SELECT experiment, system, collection, CASE kind WHEN 'rating' THEN kind ELSE 'metric' END AS kind, name, statistic,
           min(id) AS first
    FROM current_judgements
    GROUP BY 1, 2, 3, 4, 5, 6
) AS judged
GROUP BY experiment, system, collection, kind, name;
COMMENT ON VIEW run_measures IS 'A row for each metric and rating criterion that a named run has, with its statistics.';

CREATE VIEW unit_scores AS
SELECT e.experiment, e.system, c.name AS collection, t.topic, x.metric, part.kind, part.unit, part.value, part.weight,
       nullif(part.line, -1) + 1 AS line, nullif(part.decided_by, '') AS decided_by, part.position::integer
FROM evaluations e
JOIN collections c ON c.id = e.collection_id
JOIN evaluation_jobs t ON t.evaluation_id = e.id
JOIN unit_score_arrays x USING (job_id)
CROSS JOIN LATERAL unnest(x.kinds, x.texts, x.numbers, x.weights, x.lines, x.decided_by)
    WITH ORDINALITY AS part (kind, unit, value, weight, line, decided_by, position);
COMMENT ON VIEW unit_scores IS
'How far each content unit is covered, or each statement backed, with the line and the text that decided it.';
