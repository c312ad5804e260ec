-- Home reads a sample of these rows, by their trace's lot: see internal/audit/lots.go.
{{$lot := `trace % 499 * 191 % 499`}}
{{$band := printf `(%[1]s - %[1]s %% CASE WHEN %[1]s < 8 THEN 1 WHEN %[1]s < 64 THEN 8 ELSE 64 END)` $lot}}
CREATE INDEX scores_by_lot ON scores (project, author, name, {{$band}}, trace);
CREATE INDEX holds_by_lot ON holds (project, {{$band}}, trace) WHERE reason = 'judged';
CREATE INDEX queue_items_by_lot ON queue_items (project, {{$band}}, trace)
WHERE drawn <> '' AND reviews > 0;
CREATE INDEX queue_items_waiting_by_lot ON queue_items (project, queue, {{$band}}, trace)
WHERE drawn <> '' AND reviews = 0;
CREATE INDEX preferences_by_lot ON preferences (project, author, name, {{$band}}, trace);
{{- if not .Postgres}}

-- Compare and the audit read these of every scored trace, and a whole row of traces is many times as large.
DROP INDEX traces_by_arrival;
CREATE INDEX traces_by_arrival ON traces (project, trace, input_hash, start_ns, received_at);
{{- end}}

-- The author of an event that replaced a ruling is whose ruling that was.
UPDATE history SET author = COALESCE((
  SELECT earlier.actor FROM history earlier
  WHERE earlier.project = history.project AND earlier.trace_id = history.trace_id AND earlier.at < history.at
    AND earlier.part = history.part AND earlier.name = history.name AND earlier.op = 'ruling_set'
  ORDER BY earlier.at DESC LIMIT 1
), author)
WHERE op = 'ruling_set' AND old_value <> '';

CREATE TABLE snapshots (
  project         BIGINT NOT NULL,
  id              TEXT NOT NULL,
  name            TEXT NOT NULL,
  author          TEXT NOT NULL,
  created_at      BIGINT NOT NULL,
  items           BIGINT NOT NULL DEFAULT 0,
  removed         BIGINT NOT NULL DEFAULT 0, -- lines taken out since it was made
  sha256          TEXT NOT NULL DEFAULT '',  -- '' from when a line is taken out until it is next needed
  original_sha256 TEXT NOT NULL DEFAULT '',  -- '' while it is being made or deleted
  trace_filter    TEXT NOT NULL,             -- JSON
  PRIMARY KEY (project, id)
) {{.Clustered}};

CREATE TABLE snapshot_lines (
  project  BIGINT NOT NULL,
  snapshot TEXT NOT NULL,
  position BIGINT NOT NULL,
  line     {{.Bytes}} NOT NULL,
  PRIMARY KEY (project, snapshot, position)
);

-- The traces whose content is in a line. It has no column named trace, because a line outlives its trace's expiry.
CREATE TABLE snapshot_sources (
  project  BIGINT NOT NULL,
  snapshot TEXT NOT NULL,
  position BIGINT NOT NULL,
  trace_id TEXT NOT NULL,
  PRIMARY KEY (project, snapshot, position, trace_id)
) {{.Clustered}};
CREATE INDEX snapshot_sources_by_trace ON snapshot_sources (project, trace_id);
