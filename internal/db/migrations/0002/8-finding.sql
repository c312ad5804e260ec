-- For sorting and for min_duration and min_tokens. The expressions must stay as package traces writes them.
-- On SQLite every index ends with the trace's key by itself.
CREATE INDEX traces_by_duration ON traces (project, ((end_ns - start_ns) / 1000){{if .Postgres}}, trace{{end}});
CREATE INDEX traces_by_tokens ON traces (project, (input_tokens + output_tokens){{if .Postgres}}, trace{{end}});

-- In format 1, q searched only a trace's own input and output, and stored filters go on doing so.
-- It was always a filter's first field, and quotes inside a JSON string are escaped, so no other text can match.
{{$old := `'"filter":{"q":'`}}{{$new := `'"filter":{"q_in":"own","q":'`}}
UPDATE queues SET settings = replace(settings, {{$old}}, {{$new}});
UPDATE queue_items SET chosen = replace(chosen, {{$old}}, {{$new}}), drawn = replace(drawn, {{$old}}, {{$new}})
WHERE chosen LIKE '%"filter":{"q":%';
