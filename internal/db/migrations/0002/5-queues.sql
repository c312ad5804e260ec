-- A rule has examined the traces with keys up to rule_seen, and those touched up to the time rule_touched.
ALTER TABLE queues ADD COLUMN rule_touched BIGINT NOT NULL DEFAULT 0;
UPDATE queues SET rule_touched = rule_seen;
UPDATE queues SET rule_seen = (SELECT max(latest) FROM arrival_clocks)
WHERE rule_seen > (SELECT max(latest) FROM arrival_clocks);
