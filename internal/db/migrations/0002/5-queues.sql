-- A rule has examined the traces with keys up to rule_seen, and those touched up to the time rule_touched.
ALTER TABLE queues ADD COLUMN rule_touched BIGINT NOT NULL DEFAULT 0;
UPDATE queues SET rule_touched = rule_seen;
UPDATE queues SET rule_seen = (SELECT max(latest) FROM arrival_clocks)
WHERE rule_seen > (SELECT max(latest) FROM arrival_clocks);

ALTER TABLE queues ADD COLUMN mixes_gold BOOLEAN NOT NULL DEFAULT FALSE; -- as in settings, for SQL to test
ALTER TABLE queues ADD COLUMN gold_salt TEXT NOT NULL DEFAULT '';        -- a secret that decides when gold is dealt

-- A reviewer holds an item until lease_until. One that was sent back stays 'reopened' while they hold it.
UPDATE queue_work SET lease_until = 0 WHERE state <> 'leased';
UPDATE queue_work SET state = 'reopened' WHERE state = 'leased' AND (note <> '' OR answers LIKE '[{%');

ALTER TABLE queue_work ADD COLUMN submitted_at BIGINT NOT NULL DEFAULT 0;    -- the last submission
ALTER TABLE queue_work ADD COLUMN stands BOOLEAN NOT NULL DEFAULT FALSE;     -- its answers haven't been withdrawn
ALTER TABLE queue_work ADD COLUMN by_flag BOOLEAN NOT NULL DEFAULT FALSE;    -- given up by a flag, and not by a skip
ALTER TABLE queue_work ADD COLUMN gold_answers TEXT NOT NULL DEFAULT '';     -- JSON: the first answers to a gold item
ALTER TABLE queue_work ADD COLUMN aside TEXT NOT NULL DEFAULT '';            -- JSON: how to undo setting it aside
UPDATE queue_work SET submitted_at = updated_at, stands = TRUE WHERE answers LIKE '[{%';
CREATE INDEX queue_work_waiting ON queue_work (project, queue, author, position) WHERE state IN ('reopened', 'given');
CREATE INDEX queue_work_on_gold ON queue_work (project, queue, author, position) WHERE gold_answers <> '';

-- A first answer is withdrawn while its review is set aside, or once the item has gone to someone else.
ALTER TABLE queue_answers ADD COLUMN withdrawn BOOLEAN NOT NULL DEFAULT FALSE;

-- The role is '' for an ordinary item, 'gold' or 'practice'. The last two are always done, and in no count.
ALTER TABLE queue_items ADD COLUMN role TEXT NOT NULL DEFAULT '';
ALTER TABLE queue_items ADD COLUMN needed BIGINT NOT NULL DEFAULT 1;  -- reviews
ALTER TABLE queue_items ADD COLUMN waiting BIGINT NOT NULL DEFAULT 0; -- people whom it was sent back or given to
ALTER TABLE queue_items ADD COLUMN handled BIGINT NOT NULL DEFAULT 0; -- people who won't be given it again
-- JSON, as chosen is: the first filter or rule that drew the item, even if it was in the queue by then.
ALTER TABLE queue_items ADD COLUMN drawn TEXT NOT NULL DEFAULT '';
-- Whether being in the queue tells how the trace was scored.
ALTER TABLE queue_items ADD COLUMN telling BOOLEAN NOT NULL DEFAULT FALSE;

UPDATE queue_items SET
  needed = (
    SELECT {{if .Postgres}}CAST(substring(q.settings FROM '"reviews_per_item":([0-9]+)') AS BIGINT)
      {{- else}}json_extract(q.settings, '$.reviews_per_item'){{end}}
    FROM queues q WHERE q.project = queue_items.project AND q.id = queue_items.queue
  ),
  waiting = (
    SELECT count(*) FROM queue_work w
    WHERE w.project = queue_items.project AND w.queue = queue_items.queue AND w.position = queue_items.position
      AND w.state = 'reopened'
  ),
  handled = (
    SELECT count(*) FROM queue_work w
    WHERE w.project = queue_items.project AND w.queue = queue_items.queue AND w.position = queue_items.position
      AND w.state IN ('submitted', 'skipped')
  ),
  drawn = CASE WHEN chosen LIKE '%"filter":{%' THEN chosen ELSE '' END,
  telling = chosen LIKE '%"score":[%' OR chosen LIKE '%"disputed":true%';

-- With the counts in it, adding up the reviews that are left reads no row.
DROP INDEX queue_items_by_state;
CREATE INDEX queue_items_by_state ON queue_items (project, queue, done, position, needed, reviews, waiting);
CREATE INDEX queue_items_begun ON queue_items (project, queue, position) WHERE NOT done AND handled + waiting > 0;
CREATE INDEX queue_items_known ON queue_items (project, queue, role, position) WHERE role <> '';
CREATE INDEX queue_items_telling ON queue_items (project, queue, position) WHERE telling;

-- Items that a lead took out, which the queue's rule must not put back.
CREATE TABLE queue_removals (
  project BIGINT NOT NULL,
  trace   BIGINT NOT NULL,
  queue   TEXT NOT NULL,
  part    TEXT NOT NULL,
  PRIMARY KEY (project, trace, queue, part)
) {{.Clustered}};
CREATE INDEX queue_removals_by_queue ON queue_removals (project, queue);

ALTER TABLE queue_reviewers ADD COLUMN skipped BIGINT NOT NULL DEFAULT 0; -- the position given up last, if none since
ALTER TABLE queue_reviewers ADD COLUMN turns BIGINT NOT NULL DEFAULT 0;   -- items handled, which decides when gold comes
ALTER TABLE queue_reviewers ADD COLUMN recent TEXT NOT NULL DEFAULT '';   -- a letter for each recent review's speed
ALTER TABLE queue_reviewers ADD COLUMN paused TEXT NOT NULL DEFAULT '';   -- why, if they are
ALTER TABLE queue_reviewers ADD COLUMN resumed_at BIGINT NOT NULL DEFAULT 0;
ALTER TABLE queue_reviewers ADD COLUMN set_aside BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE queue_reviewers ADD COLUMN practice_passed BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE queue_reviewers ADD COLUMN practice_failures BIGINT NOT NULL DEFAULT 0;
UPDATE queue_reviewers SET turns = reviewed;

-- An answer to a gold item is stored as a score like any other, so that its author can't tell. Figures leave it out.
ALTER TABLE scores ADD COLUMN on_gold BOOLEAN NOT NULL DEFAULT FALSE;
CREATE INDEX scores_on_gold ON scores (project, name, trace) WHERE on_gold;

-- "Can't judge", with its comment. Like a score, it outlives its queue.
CREATE TABLE abstentions (
  project    BIGINT NOT NULL,
  trace      BIGINT NOT NULL,
  part       TEXT NOT NULL,
  name       TEXT NOT NULL,
  author     TEXT NOT NULL,
  queue      TEXT NOT NULL,
  trace_id   TEXT NOT NULL,
  updated_at BIGINT NOT NULL,
  comment    TEXT NOT NULL,
  PRIMARY KEY (project, trace, part, name, author, queue)
) {{.Clustered}};
CREATE INDEX abstentions_by_queue ON abstentions (project, queue, name);

INSERT INTO abstentions (project, trace, part, name, author, queue, trace_id, updated_at, comment)
SELECT w.project, i.trace, i.part, a.value ->> 'name', w.author, w.queue, i.trace_id, w.updated_at,
  COALESCE(a.value ->> 'comment', '')
FROM queue_work w
JOIN queue_items i ON i.project = w.project AND i.queue = w.queue AND i.position = w.position
CROSS JOIN {{if .Postgres}}json_array_elements(CAST(w.answers AS JSON)){{else}}json_each(w.answers){{end}} a
WHERE w.answers LIKE '%"value":null%' AND a.value ->> 'value' IS NULL;
