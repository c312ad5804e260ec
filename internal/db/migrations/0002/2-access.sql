-- An author is who scores are by. Credentials are the ways to prove being one,
-- and roles say what one may do in each project.

CREATE TABLE authors (
  id          TEXT PRIMARY KEY,
  org         BIGINT NOT NULL,
  name        TEXT NOT NULL,
  folded_name TEXT NOT NULL,
  kind        TEXT NOT NULL,
  email       TEXT NOT NULL DEFAULT '',
  owner       BOOLEAN NOT NULL DEFAULT FALSE, -- a lead of every project in the org
  sample      BOOLEAN NOT NULL DEFAULT FALSE,
  imported    BOOLEAN NOT NULL DEFAULT FALSE, -- named in a file of labels, and has no credential
  revoked     BOOLEAN NOT NULL DEFAULT FALSE,
  approver    TEXT NOT NULL DEFAULT '',       -- for an author made by div login: who approved it
  computer    TEXT NOT NULL DEFAULT '',       -- and the computer's name and id, a line each
  created_at  BIGINT NOT NULL
) {{.Clustered}};
CREATE INDEX authors_by_name ON authors (org, folded_name);

CREATE TABLE roles (
  project BIGINT NOT NULL,
  author  TEXT NOT NULL,
  scopes  TEXT NOT NULL,
  PRIMARY KEY (project, author)
) {{.Clustered}};

CREATE TABLE credentials (
  hash       {{.Bytes}} PRIMARY KEY, -- of the secret
  author     TEXT NOT NULL,
  kind       TEXT NOT NULL,
  project    BIGINT NOT NULL, -- where it works when a call names no project
  created_at BIGINT NOT NULL,
  expires_at BIGINT           -- null for never
) {{.Clustered}};
CREATE INDEX credentials_by_author ON credentials (author);

INSERT INTO authors (id, org, name, folded_name, kind, owner, sample, revoked, created_at)
SELECT id, org, name, folded_name, kind, scopes LIKE '%admin%', sample, revoked, created_at FROM api_keys;

INSERT INTO roles (project, author, scopes)
SELECT org, id, scopes FROM api_keys;

INSERT INTO credentials (hash, author, kind, project, created_at)
SELECT hash, id, 'key', org, created_at FROM api_keys WHERE hash IS NOT NULL;

-- A step in Go then fills in approver and computer, and drops api_keys.
