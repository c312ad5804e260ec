-- A column named trace holds a trace's key, which orders traces as they arrived.
-- It is not a time, though it equals received_at unless the clock has gone back.

-- Null on a trace from format 1, whose key is when it was received.
ALTER TABLE traces ADD COLUMN received_at BIGINT;
CREATE INDEX traces_out_of_step ON traces (project, trace, received_at) WHERE received_at <> trace;

-- The version of package rollup that made the summary, the span rows and the search terms.
ALTER TABLE traces ADD COLUMN reader BIGINT NOT NULL DEFAULT 1;

-- How far the background pass has come in bringing a project's traces up to a reader, newest first.
CREATE TABLE rereads (
  project BIGINT PRIMARY KEY,
  reader  BIGINT NOT NULL,
  below   BIGINT NOT NULL -- traces with this key or a higher one are done
) {{.Clustered}};

-- It has all that sessions are sorted by, so that adding them up reads no row.
CREATE INDEX traces_by_session ON traces (project, session_id, start_ns, trace, end_ns, input_tokens, output_tokens)
WHERE session_id <> '';

-- Why a trace outlives the ordinary retention: it is 'judged' or 'queued'. A hold
-- also keeps the earlier turns of its session, so it repeats its trace's session and start.
CREATE TABLE holds (
  project    BIGINT NOT NULL,
  trace      BIGINT NOT NULL,
  reason     TEXT NOT NULL,
  session_id TEXT NOT NULL,
  start_ns   BIGINT NOT NULL,
  PRIMARY KEY (project, trace, reason)
) {{.Clustered}};
CREATE INDEX holds_by_session ON holds (project, session_id, reason, start_ns) WHERE session_id <> '';

INSERT INTO holds (project, trace, reason, session_id, start_ns)
SELECT t.project, t.trace, held.reason, t.session_id, t.start_ns
FROM (
  SELECT project, trace, 'queued' AS reason FROM queue_items
  {{- range list "scores" "corrections" "rulings"}}
  UNION SELECT project, trace, 'judged' FROM {{.}} WHERE author IN (SELECT id FROM authors WHERE kind = 'person')
  {{- end}}
) held
JOIN traces t ON t.project = held.project AND t.trace = held.trace;

-- Set once expiry has found that a judgement keeps the trace, so that it isn't examined in every sweep.
ALTER TABLE traces ADD COLUMN spared BOOLEAN NOT NULL DEFAULT FALSE;
DROP INDEX traces_by_retention;
CREATE INDEX traces_by_retention ON traces (project, spared, retained_from) WHERE retained_from IS NOT NULL;

-- For the log to name a trace whose spans can't be deleted.
ALTER TABLE purges ADD COLUMN trace_id TEXT NOT NULL DEFAULT '';
