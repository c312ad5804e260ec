-- Old traces gain these when the background pass reads them again.
ALTER TABLE traces ADD COLUMN input_hash BIGINT NOT NULL DEFAULT 0; -- equal for equal inputs; 0 if it has no text
ALTER TABLE traces ADD COLUMN traits {{.Bytes}};                    -- versions, tags and attributes: see package rollup

CREATE INDEX traces_by_start ON traces (project, start_ns{{if .Postgres}}, trace{{end}});
