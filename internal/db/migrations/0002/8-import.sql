-- A change's updated_at is when the feed got it. This is the score's own, where an import gave it another.
ALTER TABLE score_changes ADD COLUMN dated_at BIGINT;
