-- An org holds projects, and a project holds the data. Each org's data becomes
-- its project "default", which takes over the org's id, so no row is rewritten.

CREATE TABLE projects (
  id          BIGINT PRIMARY KEY,
  org         BIGINT NOT NULL,
  slug        TEXT NOT NULL,
  name        TEXT NOT NULL,
  feed_seq    BIGINT NOT NULL DEFAULT 0, -- the last seq given out
  feed_pruned BIGINT NOT NULL DEFAULT 0, -- the last seq dropped
  UNIQUE (org, slug)
) {{.Clustered}};

INSERT INTO projects (id, org, slug, name, feed_seq, feed_pruned)
SELECT id, id, 'default', 'Default', feed_seq, feed_pruned FROM orgs;

ALTER TABLE orgs DROP COLUMN feed_seq;
ALTER TABLE orgs DROP COLUMN feed_pruned;

{{range list "arrival_clocks" "invites" "traces" "spans" "awaited_spans" "span_blocks" "span_logs" "purges"
  "deleted_traces" "scores" "score_changes" "history" "rulings" "disputed_traces" "corrections" "criteria"
  "queues" "queue_items" "queue_work" "queue_answers" "queue_reviewers"}}
ALTER TABLE {{.}} RENAME COLUMN org TO project;
{{- end}}
{{if .Postgres}}ALTER TABLE trace_terms RENAME COLUMN org TO project;{{end}}
