-- An author is who scores are by. Credentials are the ways to prove being one,
-- and roles say what one may do in each project.

CREATE TABLE authors (
  id          TEXT PRIMARY KEY,
  org         BIGINT NOT NULL,
  name        TEXT NOT NULL,
  folded_name TEXT NOT NULL,
  kind        TEXT NOT NULL,
  email       TEXT NOT NULL DEFAULT '',
  password    TEXT NOT NULL DEFAULT '',       -- its argon2id hash
  identity    TEXT NOT NULL DEFAULT '',       -- an OpenID Connect issuer and subject, a line each
  owner       BOOLEAN NOT NULL DEFAULT FALSE, -- has the role of lead in every project of the org, new ones too
  sample      BOOLEAN NOT NULL DEFAULT FALSE,
  imported    BOOLEAN NOT NULL DEFAULT FALSE, -- named in a file of labels, and has no credential
  revoked     BOOLEAN NOT NULL DEFAULT FALSE,
  approver    TEXT NOT NULL DEFAULT '',       -- for an author made by div login: who approved it
  computer    TEXT NOT NULL DEFAULT '',       -- and the computer's name and id, a line each
  created_at  BIGINT NOT NULL
) {{.Clustered}};
CREATE INDEX authors_by_name ON authors (org, folded_name);
CREATE INDEX authors_by_email ON authors (email);
CREATE INDEX authors_by_identity ON authors (identity);

CREATE TABLE roles (
  project BIGINT NOT NULL,
  author  TEXT NOT NULL,
  scopes  TEXT NOT NULL, -- none for someone who has left this project
  PRIMARY KEY (project, author)
) {{.Clustered}};
CREATE INDEX roles_by_author ON roles (author);

CREATE TABLE credentials (
  hash       {{.Bytes}} PRIMARY KEY, -- of the secret
  author     TEXT NOT NULL,
  kind       TEXT NOT NULL,            -- a 'key', a browser's 'session', or a single-use 'link'
  project    BIGINT NOT NULL,          -- where it works when a call names no project
  id         TEXT NOT NULL DEFAULT '', -- of a session,
  method     TEXT NOT NULL DEFAULT '', -- how it began,
  device     TEXT NOT NULL DEFAULT '', -- and on what
  maker      TEXT NOT NULL DEFAULT '', -- the lead who made a link
  created_at BIGINT NOT NULL,
  expires_at BIGINT                    -- null for never
) {{.Clustered}};
CREATE INDEX credentials_by_author ON credentials (author);
CREATE INDEX credentials_by_maker ON credentials (maker);

-- An invitation from format 1 gives what it promised.
ALTER TABLE invites ADD COLUMN scopes TEXT NOT NULL DEFAULT 'review';
ALTER TABLE invites ADD COLUMN email TEXT NOT NULL DEFAULT '';

-- The project that a login was approved for.
ALTER TABLE logins ADD COLUMN project BIGINT NOT NULL DEFAULT 0;
UPDATE logins SET project = (SELECT org FROM api_keys WHERE id = approver) WHERE approver <> '';

INSERT INTO authors (id, org, name, folded_name, kind, owner, sample, revoked, created_at)
SELECT id, org, name, folded_name, kind, scopes LIKE '%admin%', sample, revoked, created_at FROM api_keys;

INSERT INTO roles (project, author, scopes)
SELECT org, id, scopes FROM api_keys;

INSERT INTO credentials (hash, author, kind, project, created_at)
SELECT hash, id, 'key', org, created_at FROM api_keys WHERE hash IS NOT NULL;

-- A step in Go then fills in approver and computer, and drops api_keys.
