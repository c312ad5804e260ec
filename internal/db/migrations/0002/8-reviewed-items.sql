-- Counting failure modes needs the traces that were reviewed, and most of a large queue has not been.
CREATE INDEX queue_items_reviewed ON queue_items (project, trace) WHERE reviews > 0;
