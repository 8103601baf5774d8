-- The SQL interface. Every view reaches its rows from a collection and a topic, so a query for one is quick.

-- What was ingested

CREATE VIEW topic_texts AS
SELECT c.name AS collection, t.name AS topic, coalesce(title.body, '') AS title, question.body AS question,
       t.granularity, t.group_number, t.id AS topic_id
FROM topics t
JOIN collections c ON c.id = t.collection_id
JOIN texts question ON question.id = t.question_text_id
LEFT JOIN texts title ON title.id = t.title_text_id;
COMMENT ON VIEW topic_texts IS 'A row a topic. Topics with one group_number are connected by shared documents.';

CREATE VIEW document_texts AS
SELECT c.name AS collection, t.name AS topic, d.name AS document, d.position + 1 AS position, d.title,
       d.source, d.date, x.body AS text
FROM topics t
JOIN collections c ON c.id = t.collection_id
JOIN documents d USING (document_set_id)
JOIN texts x ON x.id = d.text_id;
COMMENT ON VIEW document_texts IS 'A row a document of a topic, with a paragraph a line.';

CREATE VIEW reference_texts AS
SELECT c.name AS collection, t.name AS topic, r.author, x.body AS text
FROM topics t
JOIN collections c ON c.id = t.collection_id
JOIN reference_summaries r ON r.topic_id = t.id
JOIN texts x ON x.id = r.text_id;
COMMENT ON VIEW reference_texts IS 'A row a reference summary.';

-- Sentences and what is known of them

CREATE VIEW sentence_texts AS
SELECT s.id AS sentence_id, c.name AS collection, t.name AS topic, d.name AS document,
       s.position + 1 AS position, s.text, s.paragraph + 1 AS paragraph,
       d.speakers[s.paragraph + 1] AS speaker, d.pages[s.paragraph + 1] AS page, d.text_id
FROM topics t
JOIN collections c ON c.id = t.collection_id
JOIN documents d USING (document_set_id)
JOIN text_jobs parse ON parse.text_id = d.text_id AND parse.stage = 'parse'
JOIN sentences s ON s.job_id = parse.job_id;
COMMENT ON VIEW sentence_texts IS
'A row a sentence of a topic''s documents. Documents with the same text share their sentence ids.';

CREATE VIEW reference_sentences AS
SELECT s.id AS sentence_id, c.name AS collection, t.name AS topic, r.author, s.position + 1 AS position, s.text
FROM topics t
JOIN collections c ON c.id = t.collection_id
JOIN reference_summaries r ON r.topic_id = t.id
JOIN text_jobs parse ON parse.text_id = r.text_id AND parse.stage = 'parse'
JOIN sentences s ON s.job_id = parse.job_id;
COMMENT ON VIEW reference_sentences IS 'A row a sentence of a reference; sentence_id is pair_scores.other_id.';

CREATE VIEW question_sentences AS
SELECT s.id AS sentence_id, c.name AS collection, t.name AS topic, s.position + 1 AS position, s.text
FROM topics t
JOIN collections c ON c.id = t.collection_id
JOIN text_jobs parse ON parse.text_id = t.question_text_id AND parse.stage = 'parse'
JOIN sentences s ON s.job_id = parse.job_id;
COMMENT ON VIEW question_sentences IS 'A row a sentence of a question; sentence_id is pair_scores.other_id.';

CREATE VIEW topic_outputs AS
SELECT c.name AS collection, t.name AS topic, l.slot, l.job_id
FROM topics t
JOIN collections c ON c.id = t.collection_id
JOIN topic_jobs l ON l.topic_id = t.id;
COMMENT ON VIEW topic_outputs IS 'The job that holds each current intermediate result of a topic.';

CREATE VIEW statements AS
SELECT s.id AS sentence_id, o.collection, o.topic, s.position + 1 AS position, s.text,
       s.paragraph + 1 AS question_position
FROM topic_outputs o
JOIN sentences s USING (job_id);
COMMENT ON VIEW statements IS
'A row an *ANSWER* statement, made from the sentence of the question at question_position.';

CREATE VIEW sentence_tokens AS
SELECT s.sentence_id, s.collection, s.topic, s.document, token.position::integer, token.word, token.lemma,
       token.tag, token.pos, token.dep, token.head + 1 AS head, nullif(token.entity, '') AS entity
FROM sentence_texts s
JOIN parses p USING (sentence_id)
CROSS JOIN LATERAL unnest(
    string_to_array(p.words, E'\t'), string_to_array(p.lemmas, E'\t'), string_to_array(p.tags, E'\t'),
    string_to_array(p.pos, E'\t'), string_to_array(p.deps, E'\t'), string_to_array(p.entities, E'\t'), p.heads
) WITH ORDINALITY AS token (word, lemma, tag, pos, dep, entity, head, position);
COMMENT ON VIEW sentence_tokens IS 'A row a token. head is a position; the root is its own head.';

CREATE VIEW sentence_structures AS
SELECT s.sentence_id, s.collection, s.topic, s.document, x.phrase_tree, x.role_trees, x.basic_elements
FROM sentence_texts s
JOIN text_jobs l ON l.text_id = s.text_id AND l.stage = 'structures'
JOIN structures x ON x.job_id = l.job_id AND x.position = s.position - 1;
COMMENT ON VIEW sentence_structures IS 'A sentence''s phrase-structure tree, role trees and basic elements.';

CREATE VIEW reference_structures AS
SELECT s.id AS sentence_id, t.collection, t.topic, r.author, x.phrase_tree, x.role_trees, x.basic_elements
FROM topic_texts t
JOIN reference_summaries r USING (topic_id)
JOIN text_jobs parse ON parse.text_id = r.text_id AND parse.stage = 'parse'
JOIN sentences s ON s.job_id = parse.job_id
JOIN text_jobs l ON l.text_id = r.text_id AND l.stage = 'structures'
JOIN structures x ON x.job_id = l.job_id AND x.position = s.position;
COMMENT ON VIEW reference_structures IS 'The same as sentence_structures, for the sentences of references.';

CREATE VIEW sentence_rewrites AS
SELECT s.sentence_id, s.collection, s.topic, s.document, s.text AS original, x.text AS rewritten, x.edits,
       x.dangling
FROM sentence_texts s
JOIN text_jobs l ON l.text_id = s.text_id AND l.stage = 'smoothing'
JOIN rewrites x ON x.job_id = l.job_id AND x.position = s.position - 1;
COMMENT ON VIEW sentence_rewrites IS
'A row a sentence that smoothing changed, or that still opens on an unresolved pronoun (dangling).';

CREATE VIEW sentence_edits AS
SELECT r.sentence_id, r.collection, r.topic, r.document, e.kind, e.start + 1 AS position,
       substr(r.original, e.start + 1, e."end" - e.start) AS removed, e.replacement
FROM sentence_rewrites r
CROSS JOIN LATERAL jsonb_to_recordset(r.edits) AS e (start integer, "end" integer, replacement text, kind text);
COMMENT ON VIEW sentence_edits IS 'A row a smoothing edit; position counts characters of the original.';

CREATE VIEW word_senses AS
SELECT o.collection, o.topic, word.key AS lemma, word.value AS sense
FROM topic_outputs o
JOIN senses x USING (job_id)
CROSS JOIN LATERAL jsonb_each_text(x.senses) AS word;
COMMENT ON VIEW word_senses IS 'The WordNet sense chosen for each noun of a topic''s documents.';

CREATE VIEW pair_scores AS
SELECT o.collection, o.topic, x.measure, x.parameters, pair.sentence_id, x.other_kind, x.other_id, pair.score
FROM topic_outputs o
JOIN pair_score_arrays x USING (job_id)
JOIN sentence_sets members ON members.job_id = x.sentence_set_id
CROSS JOIN LATERAL unnest(members.sentence_ids, x.scores) AS pair (sentence_id, score);
COMMENT ON VIEW pair_scores IS
'A row for a sentence and a sentence of a reference, the question or a statement, by measure and parameters.';

CREATE VIEW sentence_labels AS
SELECT o.collection, o.topic, x.measure, x.parameters, x.cuts, label.sentence_id, label.score, label.class
FROM topic_outputs o
JOIN labels x USING (job_id)
JOIN sentence_sets members ON members.job_id = x.sentence_set_id
CROSS JOIN LATERAL unnest(members.sentence_ids, x.scores, x.classes) AS label (sentence_id, score, class);
COMMENT ON VIEW sentence_labels IS 'A row an automatic label. class runs from 0 (very weak) to 4 (very strong).';

CREATE VIEW sentence_features AS
SELECT o.collection, o.topic, feature.sentence_id, x.feature_group, x.name AS feature, feature.value
FROM topic_outputs o
JOIN features x USING (job_id)
JOIN sentence_sets members ON members.job_id = x.sentence_set_id
CROSS JOIN LATERAL unnest(members.sentence_ids, x.numbers) AS feature (sentence_id, value);
COMMENT ON VIEW sentence_features IS 'A row a feature value.';

-- Runs and their results

CREATE VIEW experiment_runs AS
SELECT b.experiment, b.system, c.name AS collection, r.summarizer, r.measure, r.learner, r.features, r.split,
       r.words AS word_limit, r.parameters, r.scorer, r.sees_references, r.versions, r.created_at, b.run_id,
       b.collection_id,
       ARRAY(SELECT name FROM run_training JOIN collections ON id = run_training.collection_id
             WHERE run_id = r.id ORDER BY 1) AS trained_on
FROM bindings b
JOIN collections c ON c.id = b.collection_id
JOIN runs r ON r.id = b.run_id;
COMMENT ON VIEW experiment_runs IS 'The run that each experiment, system and collection names, with its settings.';

CREATE VIEW unfinished_runs AS
SELECT t.run_id FROM jobs j JOIN run_topics t ON t.score_job_id = j.id WHERE j.state = 'pending'
UNION
SELECT t.run_id FROM jobs j JOIN run_topics t ON t.summary_job_id = j.id WHERE j.state = 'pending';
COMMENT ON VIEW unfinished_runs IS 'The runs that have work pending, whose means are not shown.';

CREATE VIEW summary_texts AS
SELECT r.experiment, r.system, r.collection, t.topic, s.text, s.words, s.notes, t.fold, r.sees_references
FROM experiment_runs r
JOIN run_topics t USING (run_id)
JOIN summaries s ON s.job_id = t.summary_job_id;
COMMENT ON VIEW summary_texts IS 'A row a summary, with a sentence a line.';

CREATE VIEW summary_sentences AS
SELECT r.experiment, r.system, r.collection, t.topic, l.position + 1 AS position, l.sentence_id, l.text, l.edits,
       l.evidence
FROM experiment_runs r
JOIN run_topics t USING (run_id)
JOIN summary_lines l ON l.job_id = t.summary_job_id;
COMMENT ON VIEW summary_sentences IS 'A row a line of a summary, with the sentence that it came from.';

CREATE VIEW pyramid_results AS
SELECT c.name AS collection, p.system, p.topic, p.metric, p.score, p.words
FROM pyramid_scores p
JOIN collections c ON c.id = p.collection_id
JOIN topics t ON t.collection_id = c.id AND t.name = p.topic;
COMMENT ON VIEW pyramid_results IS 'A row a pyramid score of an annotated summary.';

CREATE VIEW topic_results AS
SELECT r.experiment, r.system, r.collection, t.topic, s.metric, s.recall, s.precision, s.f1, s.words,
       r.sees_references, r.run_id
FROM experiment_runs r
JOIN run_topics t USING (run_id)
JOIN scores s ON s.job_id = t.score_job_id
UNION ALL
SELECT 'imported', system, collection, topic, metric, score, score, score, words, false, NULL
FROM pyramid_results;
COMMENT ON VIEW topic_results IS
'A row a score of a summary. A pyramid score is one number, and stands in recall, precision and f1 alike.';

CREATE VIEW results AS
WITH means AS NOT MATERIALIZED (
    SELECT experiment, system, collection, metric, run_id, sees_references, avg(recall::numeric) AS recall,
           avg("precision"::numeric) AS "precision", avg(f1::numeric) AS f1, count(*) AS topics,
           avg(words::numeric) AS mean_words
    FROM topic_results
    GROUP BY experiment, system, collection, metric, run_id, sees_references
), scorable AS (
    SELECT c.name AS collection, count(*) AS topics
    FROM collections c
    JOIN topics t ON t.collection_id = c.id
    WHERE EXISTS (SELECT FROM reference_summaries WHERE topic_id = t.id)
    GROUP BY c.name
)
SELECT m.experiment, m.system, m.collection, m.metric, m.recall::float8, m.precision::float8, m.f1::float8,
       m.topics, m.mean_words::float8, greatest(scorable.topics - m.topics, 0) AS missing_topics,
       m.sees_references, r.summarizer, r.measure, r.learner, r.features, r.split, r.words AS word_limit,
       r.parameters, r.scorer, m.run_id
FROM means m
LEFT JOIN scorable USING (collection)
LEFT JOIN runs r ON r.id = m.run_id
WHERE coalesce(m.run_id, 0) NOT IN (SELECT run_id FROM unfinished_runs);
COMMENT ON VIEW results IS
'Mean scores over topics, once a run has no work pending. missing_topics have references but no score.';

CREATE VIEW fitted_models AS
SELECT r.experiment, r.system, r.collection, used.fold, m.job_id AS model_id, j.settings,
       (j.settings ->> 'seed')::bigint AS seed, m.feature_names, used.training_topics,
       octet_length(m.saved) AS bytes
FROM experiment_runs r
JOIN run_folds used USING (run_id)
JOIN models m ON m.job_id = used.job_id
JOIN jobs j ON j.id = m.job_id;
COMMENT ON VIEW fitted_models IS 'A row a model that a run used, with its settings, seed and training topics.';

CREATE VIEW grid_choices AS
SELECT r.experiment, r.system, r.collection, used.fold, c.candidate, c.score, c.chosen
FROM experiment_runs r
JOIN run_folds used USING (run_id)
JOIN choices c ON c.job_id = used.job_id;
COMMENT ON VIEW grid_choices IS 'Each candidate of a system with `select`, scored on the training topics alone.';

-- Human judgements

CREATE VIEW topic_ratings AS
SELECT c.name AS collection, r.system, r.topic, r.criterion, r.rating
FROM ratings r
JOIN collections c ON c.id = r.collection_id
JOIN topics t ON t.collection_id = c.id AND t.name = r.topic;
COMMENT ON VIEW topic_ratings IS 'A row an imported rating; several ratings of one summary are averaged.';

CREATE VIEW rated_means AS
WITH rated AS (
    -- A rated name means the imported system, or else the one run that goes by it.
    SELECT collection, system,
           CASE WHEN bool_or(experiment = 'imported') THEN 'imported' ELSE min(experiment) END AS experiment
    FROM (
        SELECT collection, system, experiment, run_id FROM experiment_runs
        UNION SELECT collection, system, 'imported', NULL FROM pyramid_results
    ) AS names
    WHERE (collection, system) IN (SELECT collection, system FROM topic_ratings)
    GROUP BY collection, system
    HAVING bool_or(experiment = 'imported') OR count(DISTINCT run_id) = 1
)
SELECT collection, system, s.metric, part.statistic, r.criterion, avg(part.score::numeric)::float8 AS score,
       avg(r.rating::numeric)::float8 AS rating, count(*) AS topics
FROM rated
JOIN topic_results s USING (collection, system, experiment)
JOIN topic_ratings r USING (collection, system, topic)
CROSS JOIN LATERAL (VALUES ('recall', s.recall), ('precision', s.precision), ('f1', s.f1)) AS part (statistic, score)
WHERE coalesce(s.run_id, 0) NOT IN (SELECT run_id FROM unfinished_runs)
GROUP BY collection, system, s.metric, part.statistic, r.criterion;
COMMENT ON VIEW rated_means IS 'A system''s mean score beside its mean rating, over the topics that have both.';

CREATE VIEW correlations AS
WITH ranked AS (
    SELECT *,
           rank() OVER (cell ORDER BY score)
               + (count(*) OVER (PARTITION BY collection, metric, statistic, criterion, score) - 1) / 2.0 AS score_rank,
           rank() OVER (cell ORDER BY rating)
               + (count(*) OVER (PARTITION BY collection, metric, statistic, criterion, rating) - 1) / 2.0 AS rating_rank
    FROM rated_means
    WINDOW cell AS (PARTITION BY collection, metric, statistic, criterion)
)
SELECT collection, metric, statistic, criterion, count(*) AS systems, corr(score, rating) AS pearson,
       corr(score_rank, rating_rank) AS spearman
FROM ranked
GROUP BY collection, metric, statistic, criterion;
COMMENT ON VIEW correlations IS 'Correlation between systems'' mean scores and their mean ratings.';

CREATE VIEW scu_positions AS
SELECT c.name AS collection, x.topic, x.scu, x.label, weights.weight, x.position, x.text
FROM scu_contributors x
JOIN collections c ON c.id = x.collection_id
JOIN (
    SELECT collection_id, topic, scu, count(DISTINCT reference) AS weight FROM scu_contributors GROUP BY 1, 2, 3
) AS weights USING (collection_id, topic, scu);
COMMENT ON VIEW scu_positions IS 'A row a contributor to a content unit, at its position (0 to 100) in its reference.';

CREATE VIEW scu_position_by_weight AS
SELECT collection, weight, count(*) AS contributors, avg(position) AS mean,
       percentile_cont(0.25) WITHIN GROUP (ORDER BY position) AS lower_quartile,
       percentile_cont(0.5) WITHIN GROUP (ORDER BY position) AS median,
       percentile_cont(0.75) WITHIN GROUP (ORDER BY position) AS upper_quartile
FROM scu_positions
GROUP BY collection, weight;
COMMENT ON VIEW scu_position_by_weight IS 'Where in the references content units of each weight stand.';

-- Jobs

CREATE VIEW job_states AS
WITH RECURSIVE wanted (id) AS (
    SELECT id FROM (
        SELECT coalesce(t.score_job_id, t.summary_job_id) FROM bindings JOIN run_topics t USING (run_id)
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
COMMENT ON VIEW job_states IS 'A row a job that is done or still wanted. It is running while a worker holds its lock.';

CREATE VIEW job_status AS
SELECT stage, state, count(*) AS jobs, sum(seconds) AS seconds FROM job_states GROUP BY stage, state;
COMMENT ON VIEW job_status IS 'Jobs by stage and state, with the time that they took.';
