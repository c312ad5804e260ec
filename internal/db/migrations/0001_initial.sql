-- Times are Unix microseconds unless named _ns. Absent text is ''.
-- A column named trace holds a trace's arrival: the microsecond its first span
-- was received, made unique. Rows keyed by it append, and expire from the front.

CREATE TABLE settings (
  name  TEXT PRIMARY KEY,
  value TEXT NOT NULL
) {{.Clustered}};

CREATE TABLE orgs (
  id          BIGINT PRIMARY KEY,
  name        TEXT NOT NULL,
  folded_name TEXT NOT NULL UNIQUE,
  feed_seq    BIGINT NOT NULL DEFAULT 0, -- the last seq given out
  feed_pruned BIGINT NOT NULL DEFAULT 0  -- the last seq dropped
) {{.Clustered}};

-- Apart from orgs, so that ingest and scoring don't lock the same row.
CREATE TABLE arrival_clocks (
  org    BIGINT PRIMARY KEY,
  latest BIGINT NOT NULL
) {{.Clustered}};

CREATE TABLE api_keys (
  id          TEXT PRIMARY KEY,
  org         BIGINT NOT NULL,
  name        TEXT NOT NULL,
  folded_name TEXT NOT NULL,
  kind        TEXT NOT NULL,
  scopes      TEXT NOT NULL,
  hash        {{.Bytes}} UNIQUE, -- null when no secret opens the key
  login       TEXT NOT NULL,     -- for a key from div login: its approver and computer
  sample      BOOLEAN NOT NULL,
  revoked     BOOLEAN NOT NULL,
  created_at  BIGINT NOT NULL
) {{.Clustered}};
CREATE INDEX api_keys_by_name ON api_keys (org, folded_name);

-- A login belongs to no org until someone approves it.
CREATE TABLE logins (
  code        TEXT PRIMARY KEY,
  hash        {{.Bytes}} NOT NULL UNIQUE,
  computer    TEXT NOT NULL,
  computer_id TEXT NOT NULL,
  approver    TEXT NOT NULL,
  expires_at  BIGINT NOT NULL
) {{.Clustered}};

CREATE TABLE invites (
  org        BIGINT NOT NULL,
  id         TEXT NOT NULL,
  hash       {{.Bytes}} NOT NULL UNIQUE,
  inviter    TEXT NOT NULL,
  queue      TEXT NOT NULL,
  expires_at BIGINT NOT NULL,
  PRIMARY KEY (org, id)
) {{.Clustered}};

CREATE TABLE traces (
  trace          {{if .Postgres}}BIGINT NOT NULL{{else}}INTEGER PRIMARY KEY{{end}},
  org            BIGINT NOT NULL,
  trace_id       {{.Bytes}} NOT NULL,
  retained_from  BIGINT, -- null while a queue holds the trace
  touched_at     BIGINT, -- when spans last came after the first ones, or it joined a queue that a rule watches
  sample         BOOLEAN NOT NULL,
  start_ns       BIGINT NOT NULL,
  end_ns         BIGINT NOT NULL,
  span_count     BIGINT NOT NULL,
  error_count    BIGINT NOT NULL,
  input_tokens   BIGINT NOT NULL,
  output_tokens  BIGINT NOT NULL,
  name           TEXT NOT NULL,
  session_id     TEXT NOT NULL,
  user_id        TEXT NOT NULL,
  environment    TEXT NOT NULL,
  input_preview  TEXT NOT NULL,
  output_preview TEXT NOT NULL,
  rollup         {{.Bytes}} NOT NULL -- what merging later spans needs: see package rollup
  {{if .Postgres}}, PRIMARY KEY (org, trace){{end}}
);
{{if not .Postgres}}CREATE INDEX traces_by_arrival ON traces (org, trace);{{end}}
CREATE UNIQUE INDEX traces_by_id ON traces (org, trace_id);
CREATE INDEX traces_by_retention ON traces (org, retained_from) WHERE retained_from IS NOT NULL;
CREATE INDEX traces_by_touch ON traces (org, touched_at) WHERE touched_at IS NOT NULL;
CREATE INDEX traces_in_sample ON traces (org, trace) WHERE sample;

-- Hashes of a trace's words and filter values: see package search.
{{if .Postgres -}}
CREATE TABLE trace_terms (
  org   BIGINT NOT NULL,
  trace BIGINT NOT NULL,
  terms BIGINT[] NOT NULL,
  PRIMARY KEY (org, trace)
);
ALTER TABLE trace_terms ALTER COLUMN terms SET STORAGE MAIN;
CREATE INDEX trace_terms_by_term ON trace_terms USING gin (terms);
{{- else -}}
CREATE VIRTUAL TABLE trace_terms USING fts5 (terms, content = '', contentless_delete = 1, detail = none, tokenize = 'ascii');
-- Merging is paced by mergeTerms. A level is rewritten once half of it is deleted.
INSERT INTO trace_terms (trace_terms, rank) VALUES ('automerge', 0), ('crisismerge', 64), ('usermerge', 8), ('deletemerge', 50);
{{- end}}

CREATE TABLE spans (
  org           BIGINT NOT NULL,
  trace         BIGINT NOT NULL,
  start_ns      BIGINT NOT NULL,
  span_id       BIGINT NOT NULL,
  parent_id     BIGINT NOT NULL, -- 0 for a root
  duration_ns   BIGINT NOT NULL,
  name          TEXT NOT NULL,
  model         TEXT NOT NULL,
  class         BIGINT NOT NULL, -- kind and status
  input_tokens  BIGINT NOT NULL, -- -1 if unknown
  output_tokens BIGINT NOT NULL,
  usage_below   BIGINT,          -- see rollup.Mark
  block         BIGINT NOT NULL,
  PRIMARY KEY (org, trace, start_ns, span_id)
) {{.Clustered}};
CREATE UNIQUE INDEX spans_by_id ON spans (org, trace, span_id);

-- Parents that haven't arrived, and have usage below them.
CREATE TABLE awaited_spans (
  org         BIGINT NOT NULL,
  trace       BIGINT NOT NULL,
  span_id     BIGINT NOT NULL,
  usage_below BIGINT NOT NULL,
  PRIMARY KEY (org, trace, span_id)
) {{.Clustered}};

-- Spans as they were sent, compressed together: see package block.
CREATE TABLE span_blocks (
  org   BIGINT NOT NULL,
  trace BIGINT NOT NULL,
  block BIGINT NOT NULL,
  data  {{.Bytes}} NOT NULL,
  PRIMARY KEY (org, trace, block)
);
{{if .Postgres}}ALTER TABLE span_blocks ALTER COLUMN data SET STORAGE EXTERNAL, SET (toast_tuple_target = 8160);{{end}}

-- GenAI log records. They may come before their trace, so they go by its id.
CREATE TABLE span_logs (
  org         BIGINT NOT NULL,
  trace_id    {{.Bytes}} NOT NULL,
  span_id     BIGINT NOT NULL,
  fingerprint BIGINT NOT NULL,
  received_at BIGINT NOT NULL,
  joined      BOOLEAN NOT NULL, -- whether the trace has arrived
  data        {{.Bytes}} NOT NULL,
  PRIMARY KEY (org, trace_id, span_id, fingerprint)
);
CREATE INDEX span_logs_waiting ON span_logs (org, received_at) WHERE NOT joined;

-- Traces that are gone, whose spans are still being deleted a batch at a time.
CREATE TABLE purges (
  org   BIGINT NOT NULL,
  trace BIGINT NOT NULL,
  PRIMARY KEY (org, trace)
) {{.Clustered}};

CREATE TABLE deleted_traces (
  org        BIGINT NOT NULL,
  trace_id   {{.Bytes}} NOT NULL,
  trace      BIGINT NOT NULL,
  deleted_at BIGINT NOT NULL,
  PRIMARY KEY (org, trace_id)
) {{.Clustered}};
CREATE INDEX deleted_traces_by_time ON deleted_traces (org, deleted_at);

-- A value is three columns: its type, a number (1 or 0 for a boolean) and a category.
CREATE TABLE scores (
  org        BIGINT NOT NULL,
  trace      BIGINT NOT NULL,
  name       TEXT NOT NULL,
  span_id    TEXT NOT NULL,
  author     TEXT NOT NULL,
  id         TEXT NOT NULL,
  trace_id   TEXT NOT NULL,
  data_type  TEXT NOT NULL,
  number     DOUBLE PRECISION NOT NULL,
  category   TEXT NOT NULL,
  created_at BIGINT NOT NULL,
  updated_at BIGINT NOT NULL,
  comment    TEXT NOT NULL,
  PRIMARY KEY (org, trace, name, span_id, author)
) {{.Clustered}};
CREATE UNIQUE INDEX scores_by_id ON scores (org, id);
CREATE INDEX scores_by_name_and_id ON scores (org, name, id);
CREATE INDEX scores_by_author_and_id ON scores (org, author, id);
CREATE INDEX scores_by_name ON scores (org, name, trace, data_type, number, category);
CREATE INDEX scores_by_value ON scores (org, name, data_type, category, number, trace);
CREATE INDEX scores_by_author ON scores (org, author, trace);

-- A change, with the columns of its score if it has one. updated_at is the time of the change.
CREATE TABLE score_changes (
  org        BIGINT NOT NULL,
  seq        BIGINT NOT NULL,
  op         TEXT NOT NULL,
  trace      BIGINT NOT NULL,
  name       TEXT NOT NULL,
  span_id    TEXT NOT NULL,
  author     TEXT NOT NULL,
  id         TEXT NOT NULL,
  trace_id   TEXT NOT NULL,
  data_type  TEXT NOT NULL,
  number     DOUBLE PRECISION NOT NULL,
  category   TEXT NOT NULL,
  created_at BIGINT NOT NULL,
  updated_at BIGINT NOT NULL,
  comment    TEXT NOT NULL, -- erased with the trace
  PRIMARY KEY (org, seq)
) {{.Clustered}};
CREATE INDEX score_changes_with_comment ON score_changes (org, trace) WHERE comment <> '';

CREATE TABLE history (
  org            BIGINT NOT NULL,
  at             BIGINT NOT NULL, -- made unique
  op             TEXT NOT NULL,
  actor          TEXT NOT NULL,
  author         TEXT NOT NULL,
  trace_id       TEXT NOT NULL,
  span_id        TEXT NOT NULL,
  name           TEXT NOT NULL,
  old_value      TEXT NOT NULL, -- JSON
  new_value      TEXT NOT NULL,
  old_comment    TEXT NOT NULL,
  new_comment    TEXT NOT NULL,
  scores_deleted BIGINT,
  PRIMARY KEY (org, at)
) {{.Clustered}};
CREATE INDEX history_by_trace ON history (org, trace_id, at);
CREATE INDEX history_by_name ON history (org, name, at);
CREATE INDEX history_by_author ON history (org, author, at);
CREATE INDEX history_by_actor ON history (org, actor, at);

CREATE TABLE rulings (
  org        BIGINT NOT NULL,
  trace      BIGINT NOT NULL,
  name       TEXT NOT NULL,
  span_id    TEXT NOT NULL,
  trace_id   TEXT NOT NULL,
  author     TEXT NOT NULL,
  data_type  TEXT NOT NULL,
  number     DOUBLE PRECISION NOT NULL,
  category   TEXT NOT NULL,
  updated_at BIGINT NOT NULL,
  comment    TEXT NOT NULL,
  PRIMARY KEY (org, trace, name, span_id)
) {{.Clustered}};

-- Traces on which people disagree and no lead has ruled. Derived from scores and rulings.
CREATE TABLE disputed_traces (
  org   BIGINT NOT NULL,
  trace BIGINT NOT NULL,
  PRIMARY KEY (org, trace)
) {{.Clustered}};

CREATE TABLE corrections (
  org        BIGINT NOT NULL,
  trace      BIGINT NOT NULL,
  span_id    TEXT NOT NULL,
  author     TEXT NOT NULL,
  trace_id   TEXT NOT NULL,
  updated_at BIGINT NOT NULL,
  answer     TEXT NOT NULL,
  PRIMARY KEY (org, trace, span_id, author)
);

CREATE TABLE criteria (
  org  BIGINT NOT NULL,
  name TEXT NOT NULL,
  rule TEXT NOT NULL, -- JSON
  PRIMARY KEY (org, name)
) {{.Clustered}};

CREATE TABLE queues (
  org           BIGINT NOT NULL,
  id            TEXT NOT NULL,
  blind         BOOLEAN NOT NULL, -- as in settings, for SQL to test
  sample        BOOLEAN NOT NULL,
  created_at    BIGINT NOT NULL,
  items         BIGINT NOT NULL DEFAULT 0,
  done          BIGINT NOT NULL DEFAULT 0,
  reviews       BIGINT NOT NULL DEFAULT 0,
  last_position BIGINT NOT NULL DEFAULT 0,
  rule_author   TEXT NOT NULL DEFAULT '',
  rule_added    BIGINT NOT NULL DEFAULT 0,
  rule_seen     BIGINT NOT NULL DEFAULT 0, -- the rule has examined traces that went quiet up to this time
  rule_seq      BIGINT NOT NULL DEFAULT 0, -- and those whose scores changed up to this seq
  settings      TEXT NOT NULL,             -- JSON
  PRIMARY KEY (org, id)
) {{.Clustered}};

CREATE TABLE queue_items (
  org      BIGINT NOT NULL,
  queue    TEXT NOT NULL,
  position BIGINT NOT NULL,
  id       TEXT NOT NULL,
  trace    BIGINT NOT NULL,
  trace_id TEXT NOT NULL,
  span_id  TEXT NOT NULL,
  reviews  BIGINT NOT NULL DEFAULT 0,
  done     BOOLEAN NOT NULL DEFAULT FALSE,
  chosen   TEXT NOT NULL, -- JSON
  PRIMARY KEY (org, queue, position)
) {{.Clustered}};
CREATE UNIQUE INDEX queue_items_by_id ON queue_items (org, id);
CREATE UNIQUE INDEX queue_items_by_trace ON queue_items (org, trace, queue, span_id);
CREATE INDEX queue_items_by_queue ON queue_items (org, queue, trace);
CREATE INDEX queue_items_by_state ON queue_items (org, queue, done, position);

-- Where one reviewer stands with one item.
CREATE TABLE queue_work (
  org           BIGINT NOT NULL,
  queue         TEXT NOT NULL,
  position      BIGINT NOT NULL,
  author        TEXT NOT NULL,
  state         TEXT NOT NULL,
  lease_until   BIGINT NOT NULL,
  claimed_at    BIGINT NOT NULL,
  updated_at    BIGINT NOT NULL,
  took          BIGINT NOT NULL, -- from claim to first submission; 0 if unknown
  flagged       BOOLEAN NOT NULL,
  reason        TEXT NOT NULL,
  note          TEXT NOT NULL DEFAULT '', -- a lead's, on sending the item back
  answers       TEXT NOT NULL,   -- JSON: the last submission
  PRIMARY KEY (org, queue, position, author)
) {{.Clustered}};
CREATE INDEX queue_work_flagged ON queue_work (org, queue, position) WHERE flagged;

-- Each reviewer's first submission, which later amendments don't change. "Can't judge" has no row.
CREATE TABLE queue_answers (
  org       BIGINT NOT NULL,
  queue     TEXT NOT NULL,
  position  BIGINT NOT NULL,
  name      TEXT NOT NULL,
  author    TEXT NOT NULL,
  trace     BIGINT NOT NULL,
  span_id   TEXT NOT NULL,
  data_type TEXT NOT NULL,
  number    DOUBLE PRECISION NOT NULL,
  category  TEXT NOT NULL,
  PRIMARY KEY (org, queue, position, name, author)
) {{.Clustered}};

CREATE TABLE queue_reviewers (
  org      BIGINT NOT NULL,
  queue    TEXT NOT NULL,
  author   TEXT NOT NULL,
  frontier BIGINT NOT NULL, -- no item before this position is left for this reviewer
  claimed  BIGINT NOT NULL, -- the position last leased
  previous BIGINT NOT NULL, -- the position last submitted
  reviewed BIGINT NOT NULL,
  PRIMARY KEY (org, queue, author)
) {{.Clustered}};
