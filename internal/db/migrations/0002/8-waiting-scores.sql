-- Evaluations that an app sent ahead of the span, trace or session that they judge.
CREATE TABLE waiting_scores (
  project       BIGINT NOT NULL,
  trace_id      TEXT NOT NULL,    -- in hex; empty for a session's
  session_id    TEXT NOT NULL,
  span_id       TEXT NOT NULL,
  name          TEXT NOT NULL,
  author        TEXT NOT NULL,
  value         TEXT NOT NULL,    -- as JSON
  comment       TEXT NOT NULL,
  root_is_trace BOOLEAN NOT NULL, -- whether it scores the whole trace if the span turns out to be a root
  received_at   BIGINT NOT NULL,
  PRIMARY KEY (project, trace_id, session_id, span_id, name, author)
) {{.Clustered}};
CREATE INDEX waiting_scores_by_age ON waiting_scores (project, received_at);
