-- Hashes of the words in a trace's notes and score comments: see remarks.go in package traces.
CREATE TABLE remark_terms (
  project BIGINT NOT NULL,
  trace   BIGINT NOT NULL,
  term    BIGINT NOT NULL, -- or -1 alone, while the trace waits to be indexed
  PRIMARY KEY (project, trace, term)
) {{.Clustered}};
CREATE INDEX remark_terms_by_term ON remark_terms (project, term, trace);

INSERT INTO remark_terms (project, trace, term) SELECT DISTINCT project, trace, -1 FROM scores WHERE comment <> '';
