-- A note is what an author wrote about a trace or a span, perhaps about some words in it.
CREATE TABLE notes (
  project    BIGINT NOT NULL,
  trace      BIGINT NOT NULL,
  id         TEXT NOT NULL,
  part       TEXT NOT NULL,
  trace_id   TEXT NOT NULL,
  author     TEXT NOT NULL,
  reply_to   TEXT NOT NULL, -- '' if it is no reply
  thread     TEXT NOT NULL, -- the id of the note that its thread began with
  own_key    TEXT NOT NULL, -- what its author calls it, so that sending it again makes no second one
  question   TEXT NOT NULL, -- the queue's question that it answers, in the words it was asked in
  created_at BIGINT NOT NULL,
  updated_at BIGINT NOT NULL,
  quote      TEXT NOT NULL, -- JSON, or ''
  body       TEXT NOT NULL,
  PRIMARY KEY (project, trace, id)
);
CREATE UNIQUE INDEX notes_by_id ON notes (project, id);
CREATE INDEX notes_replying ON notes (project, id) WHERE reply_to <> '';

-- A failure mode exists while a note has it, so its name is deleted and hidden with those notes.
CREATE TABLE note_modes (
  project BIGINT NOT NULL,
  trace   BIGINT NOT NULL,
  note    TEXT NOT NULL,
  mode    TEXT NOT NULL, -- the name, folded
  name    TEXT NOT NULL,
  place   BIGINT NOT NULL, -- among the note's modes
  author  TEXT NOT NULL,   -- of the note
  PRIMARY KEY (project, trace, note, mode)
) {{.Clustered}};
CREATE INDEX note_modes_by_mode ON note_modes (project, mode, trace, author);

-- A mode that a lead has described also exists without notes.
CREATE TABLE modes (
  project     BIGINT NOT NULL,
  mode        TEXT NOT NULL,
  name        TEXT NOT NULL,
  description TEXT NOT NULL,
  PRIMARY KEY (project, mode)
) {{.Clustered}};
