-- A filter and a sort that a project's people share under a name.
CREATE TABLE saved_views (
  project     BIGINT NOT NULL,
  id          TEXT NOT NULL,
  folded_name TEXT NOT NULL,
  author      TEXT NOT NULL,
  created_at  BIGINT NOT NULL,
  updated_at  BIGINT NOT NULL,
  settings    TEXT NOT NULL, -- JSON
  PRIMARY KEY (project, id)
);
CREATE UNIQUE INDEX saved_views_by_name ON saved_views (project, folded_name);
