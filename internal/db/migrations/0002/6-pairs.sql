-- Two traces that are compared, the way round that they were first given. What is said of a pair
-- is stored under its first trace, with the part 'pair:' and the other's id.
CREATE TABLE pairs (
  project        BIGINT NOT NULL,
  trace          BIGINT NOT NULL,
  other_trace    BIGINT NOT NULL,
  trace_id       TEXT NOT NULL,
  other_trace_id TEXT NOT NULL,
  PRIMARY KEY (project, trace, other_trace)
);
CREATE INDEX pairs_by_other_trace ON pairs (project, other_trace);

-- A preference has the columns of a score, and the category a, b or tie. It has a table
-- of its own so that no list, filter or feed of scores can take it for a score of the first trace.
CREATE TABLE preferences (
  project    BIGINT NOT NULL,
  trace      BIGINT NOT NULL,
  name       TEXT NOT NULL,
  part       TEXT NOT NULL,
  author     TEXT NOT NULL,
  id         TEXT NOT NULL,
  trace_id   TEXT NOT NULL,
  data_type  TEXT NOT NULL,
  number     DOUBLE PRECISION NOT NULL,
  category   TEXT NOT NULL,
  created_at BIGINT NOT NULL,
  updated_at BIGINT NOT NULL,
  comment    TEXT NOT NULL,
  on_gold    BOOLEAN NOT NULL DEFAULT FALSE,
  PRIMARY KEY (project, trace, name, part, author)
) {{.Clustered}};
CREATE UNIQUE INDEX preferences_by_id ON preferences (project, id);
CREATE INDEX preferences_by_name_and_id ON preferences (project, name, id);
CREATE INDEX preferences_by_name ON preferences (project, name, trace);
CREATE INDEX preferences_on_gold ON preferences (project, name, trace) WHERE on_gold;

-- Null unless the item is a pair.
ALTER TABLE queue_items ADD COLUMN other_trace BIGINT;
CREATE INDEX queue_items_by_other_trace ON queue_items (project, other_trace) WHERE other_trace IS NOT NULL;
