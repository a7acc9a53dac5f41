-- The ledger holds any track, and no longer four accounts.

UPDATE campaigns SET state = 'incomplete' WHERE state = 'importing';

ALTER TABLE petitions RENAME TO inbox_items;
ALTER TABLE inbox_items RENAME matter TO request;
DROP INDEX petitions_by_campaign;
CREATE INDEX inbox_items_by_campaign ON inbox_items (campaign, member, kind);

-- A balance is its track's last entry, so it has nowhere to drift to.
CREATE TABLE new_entries (
    id        INTEGER PRIMARY KEY,
    change    INTEGER NOT NULL REFERENCES changes ON DELETE CASCADE,
    character INTEGER NOT NULL REFERENCES characters ON DELETE CASCADE,
    track     TEXT NOT NULL,
    amount    INTEGER NOT NULL,
    balance   INTEGER NOT NULL CHECK (balance >= 0),
    other     INTEGER,                    -- the character at the other end of a payment
    reason    TEXT NOT NULL,
    as_npc    INTEGER NOT NULL DEFAULT 0  -- its character was an NPC at the time
) STRICT;
INSERT INTO new_entries SELECT id, change, character, account, amount, balance, other, reason, as_npc FROM entries;
DROP TABLE entries;
ALTER TABLE new_entries RENAME TO entries;

CREATE INDEX entries_by_track ON entries (character, track);
CREATE INDEX entries_by_change ON entries (change);
CREATE INDEX entries_of_nothing ON entries (character) WHERE amount = 0 AND track = 'money';
CREATE INDEX entries_spent ON entries (character, change) WHERE amount < 0;

CREATE TRIGGER entries_never_change BEFORE UPDATE OF id, change, character, track, amount, balance ON entries
BEGIN
    SELECT RAISE(ABORT, 'the ledger is append-only');
END;

CREATE TRIGGER entries_go_only_with_their_campaign BEFORE DELETE ON entries
WHEN EXISTS (
    SELECT 1 FROM characters JOIN campaigns ON campaigns.id = campaign
    WHERE characters.id = old.character AND state <> 'incomplete'
)
BEGIN
    SELECT RAISE(ABORT, 'the ledger is append-only');
END;

ALTER TABLE characters ADD stance TEXT NOT NULL DEFAULT '{}';    -- conditions, and the weapon in hand
ALTER TABLE characters ADD counters TEXT NOT NULL DEFAULT '[]';  -- the tracks that members added, hidden ones too
CREATE INDEX campaign_clocks ON characters (campaign) WHERE status = 'campaign';

CREATE INDEX fights_by_campaign ON panels (campaign) WHERE kind = 'fight';
