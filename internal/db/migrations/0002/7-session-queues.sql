-- For a session that nobody has been given yet: when it will be quiet, unless it has another turn. Otherwise 0.
ALTER TABLE queue_items ADD COLUMN quiet_at BIGINT NOT NULL DEFAULT 0;
CREATE INDEX queue_items_unsettled ON queue_items (project, queue, quiet_at) WHERE quiet_at > 0;

CREATE INDEX queue_removals_by_session ON queue_removals (project, part, queue) WHERE part LIKE 'session:%';
