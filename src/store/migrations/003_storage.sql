-- What it takes to keep the database within bounds.

-- What each member has added to each campaign. Member 0 is those who have erased their data.
CREATE TABLE usage (
    campaign INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    member   INTEGER NOT NULL,
    server   INTEGER NOT NULL,
    bytes    INTEGER NOT NULL,
    PRIMARY KEY (campaign, member)
) STRICT, WITHOUT ROWID;
CREATE INDEX usage_by_member ON usage (member);
CREATE INDEX usage_by_server ON usage (server) WHERE bytes >= 1048576;

-- Erasures that have begun and not finished.
CREATE TABLE erasures (
    member INTEGER PRIMARY KEY,
    at     INTEGER NOT NULL,
    logged INTEGER NOT NULL DEFAULT 0     -- the last campaign in whose log it stands
) STRICT;

-- These are pruned by age.
ALTER TABLE panels ADD saved_at INTEGER;
ALTER TABLE outbox ADD failed_at INTEGER;
ALTER TABLE rules ADD proposed_at INTEGER;
UPDATE panels SET saved_at = unixepoch();
UPDATE outbox SET failed_at = unixepoch() WHERE failed;
UPDATE rules SET proposed_at = unixepoch() WHERE NOT adopted;

CREATE INDEX entries_spent ON entries (character, change) WHERE amount < 0;
CREATE INDEX drafts_by_character ON drafts (plan ->> '$.advance.character');
CREATE INDEX members_who_run ON members (campaign) WHERE gm;
