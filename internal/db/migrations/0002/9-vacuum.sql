-- Expiry deletes as fast as ingest writes. By default PostgreSQL reclaims a table's room only once a fifth of its
-- rows are dead, and at a pace that a busy project outruns.
{{if .Postgres}}
{{- range list "traces" "trace_terms" "spans" "span_blocks" "span_outlines" "span_logs"
  "pieces" "piece_uses" "word_pages"}}
ALTER TABLE {{.}} SET (autovacuum_vacuum_scale_factor = 0.05, autovacuum_vacuum_cost_limit = 2000);
{{- end}}
-- Every write leaves a dead row in these, which are read whole.
{{- range list "arrival_clocks" "word_debts" "word_segments"}}
ALTER TABLE {{.}} SET (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_cost_delay = 0);
{{- end}}
{{end}}
