-- A session is judged through its last turn so far, so its rows can be on different traces.
CREATE UNIQUE INDEX scores_by_session ON scores (project, part, name, author) WHERE part LIKE 'session:%';
CREATE UNIQUE INDEX rulings_by_session ON rulings (project, part, name) WHERE part LIKE 'session:%';
CREATE UNIQUE INDEX queue_items_by_session ON queue_items (project, part, queue) WHERE part LIKE 'session:%';

-- A session's id is erased from the feed with its trace.
CREATE INDEX score_changes_of_sessions ON score_changes (project, trace) WHERE part LIKE 'session:%';

-- For the list of sessions, which would otherwise read every trace that has none.
CREATE INDEX traces_in_sessions ON traces (project, trace, session_id) WHERE session_id <> '';
