-- The ledger holds any track, and no longer four accounts. Each campaign's part of it lies together.

UPDATE campaigns SET state = 'incomplete' WHERE state = 'importing';

ALTER TABLE petitions RENAME TO inbox_items;
ALTER TABLE inbox_items RENAME matter TO request;
DROP INDEX petitions_by_campaign;
CREATE INDEX inbox_items_by_campaign ON inbox_items (campaign, member, kind);

-- The upper 32 bits of a change's id, and of an entry's, are its campaign. So a page of the ledger is one or two
-- pages of the file, however many campaigns were being played at the time.

-- One command's worth of entries and edits, which an undo reverses whole.
CREATE TABLE new_changes (
    id       INTEGER PRIMARY KEY,          -- (campaign << 32) + number
    campaign INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    number   INTEGER NOT NULL,
    kind     TEXT NOT NULL,
    author   INTEGER,
    approver INTEGER,                      -- the GM who let a player's request through
    at       INTEGER NOT NULL,
    told     TEXT NOT NULL,
    reverses INTEGER,                      -- the number of the change that this one undoes
    summary  TEXT NOT NULL,
    draft    INTEGER,                      -- the creation, advance, purchase or action that it finished
    UNIQUE (campaign, number)
) STRICT;
INSERT INTO new_changes
SELECT (campaign << 32) + number, campaign, number, kind, author, approver, at, told, reverses, summary, draft
FROM changes ORDER BY campaign, number;

-- A balance is its track's last entry, so it has nowhere to drift to.
CREATE TABLE new_entries (
    id        INTEGER PRIMARY KEY,
    change    INTEGER NOT NULL REFERENCES new_changes ON DELETE CASCADE,
    character INTEGER NOT NULL REFERENCES characters ON DELETE CASCADE,
    track     TEXT NOT NULL,
    amount    INTEGER NOT NULL,
    balance   INTEGER NOT NULL CHECK (balance >= 0),
    other     INTEGER,                    -- the character at the other end of a payment
    reason    TEXT NOT NULL,
    as_npc    INTEGER NOT NULL DEFAULT 0  -- its character was an NPC at the time
) STRICT;
INSERT INTO new_entries
SELECT (campaign << 32) + entries.id, (campaign << 32) + number, character, account, amount, balance, other, reason, as_npc
FROM changes CROSS JOIN entries ON change = changes.id ORDER BY campaign, number;

CREATE TABLE new_edits (
    change    INTEGER NOT NULL REFERENCES new_changes ON DELETE CASCADE,
    character INTEGER NOT NULL REFERENCES characters ON DELETE CASCADE,
    part      TEXT NOT NULL,
    before    TEXT,
    after     TEXT
) STRICT;
INSERT INTO new_edits
SELECT (campaign << 32) + number, character, part, before, after
FROM edits CROSS JOIN changes ON id = change ORDER BY edits.rowid;

DROP TABLE entries;
DROP TABLE edits;
DROP TABLE changes;
ALTER TABLE new_changes RENAME TO changes;
ALTER TABLE new_entries RENAME TO entries;
ALTER TABLE new_edits RENAME TO edits;

CREATE INDEX changes_by_author ON changes (author, campaign, number);
CREATE INDEX changes_by_approver ON changes (approver, campaign, number) WHERE approver IS NOT NULL;
CREATE INDEX changes_by_draft ON changes (draft) WHERE draft IS NOT NULL;
CREATE UNIQUE INDEX changes_reversed_once ON changes (campaign, reverses) WHERE reverses IS NOT NULL;

CREATE INDEX edits_by_change ON edits (change);
CREATE INDEX edits_by_character ON edits (character, change);
CREATE INDEX edits_of_owners ON edits (character, change) WHERE part = 'owner';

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
