-- A small trace is packed: the rows of its spans are in an outline for each block, and not in spans.
ALTER TABLE traces ADD COLUMN packed BOOLEAN NOT NULL DEFAULT FALSE;
CREATE TABLE span_outlines (
  project BIGINT NOT NULL,
  trace   BIGINT NOT NULL,
  block   BIGINT NOT NULL,
  outline {{.Bytes}} NOT NULL, -- see package rollup
  PRIMARY KEY (project, trace, block)
) {{.Clustered}};

-- Stretches of large spans that were sent more than once: see package block.
CREATE TABLE pieces (
  project BIGINT NOT NULL,
  piece   {{.Bytes}} NOT NULL,
  data    {{.Bytes}} NOT NULL,
  PRIMARY KEY (project, piece)
);
{{if .Postgres}}ALTER TABLE pieces ALTER COLUMN data SET STORAGE EXTERNAL, SET (toast_tuple_target = 8160);{{end}}

-- A piece goes with the last trace that uses it.
CREATE TABLE piece_uses (
  project BIGINT NOT NULL,
  trace   BIGINT NOT NULL,
  piece   {{.Bytes}} NOT NULL,
  bytes   BIGINT NOT NULL, -- before compression
  PRIMARY KEY (project, trace, piece)
) {{.Clustered}};
CREATE INDEX piece_uses_by_piece ON piece_uses (project, piece);

-- The index of traces' words: see packages wordindex and postings.
CREATE TABLE word_segments (
  project     BIGINT NOT NULL,
  segment     BIGINT NOT NULL,
  first_key   BIGINT NOT NULL, -- of its traces
  last_key    BIGINT NOT NULL,
  trace_count BIGINT NOT NULL,
  page_count  BIGINT NOT NULL,
  bytes       BIGINT NOT NULL,
  gone        BIGINT NOT NULL, -- how many of its traces have been deleted or have expired
  gone_since  BIGINT NOT NULL, -- when the first of those went, or 0
  PRIMARY KEY (project, segment)
) {{.Clustered}};

CREATE TABLE word_pages (
  project BIGINT NOT NULL,
  page    BIGINT NOT NULL, -- its segment plus its number; the list of traces comes after the last page
  data    {{.Bytes}} NOT NULL,
  PRIMARY KEY (project, page)
);
{{if .Postgres}}ALTER TABLE word_pages ALTER COLUMN data SET STORAGE EXTERNAL;{{end}}

-- Spans that are stored, and whose words aren't in a segment yet. A write adds one row for all its traces.
CREATE TABLE word_debts (
  project    BIGINT NOT NULL,
  debt       BIGINT NOT NULL,
  created_at BIGINT NOT NULL,
  spans      {{.Bytes}} NOT NULL, -- for each trace, varints of its key and of the first block that is owed
  PRIMARY KEY (project, debt)
);
