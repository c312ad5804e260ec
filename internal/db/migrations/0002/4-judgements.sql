-- Whatever is judged is a trace and a part. The part is '' for the whole trace,
-- a span's id, 'session:' and its id for the conversation up to that turn, or 'pair:'
-- and the id of the trace that it is compared with.
--
-- Deleting a trace deletes the rows of every table that has a column named trace
-- or other_trace, so each such column needs an index that starts with project and it.
{{range list "scores" "score_changes" "history" "rulings" "corrections" "queue_items" "queue_answers"}}
ALTER TABLE {{.}} RENAME COLUMN span_id TO part;
{{- end}}
