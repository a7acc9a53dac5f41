-- The journal, and who is being waited for.

-- Notes, handouts, finished fights and the ends of sessions, in the order in which they happened.
CREATE TABLE journal (
    place    INTEGER PRIMARY KEY,          -- counts hidden rows too, so it is never shown
    id       INTEGER NOT NULL UNIQUE,
    campaign INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    kind     TEXT NOT NULL,
    at       INTEGER NOT NULL,
    after    INTEGER NOT NULL,             -- the number of the campaign's latest change at the time
    seen_by  TEXT NOT NULL,
    author   INTEGER,
    holder   INTEGER,                      -- the one character who was given a handout
    title    TEXT NOT NULL,
    words    TEXT NOT NULL,                -- what it is found by
    text     TEXT NOT NULL                 -- for a fight, its JSON
) STRICT;
CREATE INDEX journal_by_campaign ON journal (campaign, place, kind, seen_by, author, holder);
CREATE INDEX journal_by_author ON journal (author, campaign) WHERE author IS NOT NULL;
CREATE INDEX journal_sessions ON journal (campaign, place, after) WHERE kind = 'session';
CREATE INDEX journal_fights ON journal (campaign, place) WHERE kind = 'fight';

CREATE VIRTUAL TABLE journal_search USING fts5 (
    words, content = journal, content_rowid = place, tokenize = 'porter ascii', detail = none, columnsize = 0
);
-- Otherwise an erased note's words would stay in the index.
INSERT INTO journal_search (journal_search, rank) VALUES ('secure-delete', 1);

CREATE TRIGGER journal_gains AFTER INSERT ON journal
BEGIN
    INSERT INTO journal_search (rowid, words) VALUES (new.place, new.words);
END;

CREATE TRIGGER journal_loses AFTER DELETE ON journal
BEGIN
    INSERT INTO journal_search (journal_search, rowid, words) VALUES ('delete', old.place, old.words);
END;

CREATE TRIGGER journal_changes AFTER UPDATE OF place, words ON journal
BEGIN
    INSERT INTO journal_search (journal_search, rowid, words) VALUES ('delete', old.place, old.words);
    INSERT INTO journal_search (rowid, words) VALUES (new.place, new.words);
END;

CREATE TABLE pictures (
    handout  INTEGER PRIMARY KEY REFERENCES journal (id) ON DELETE CASCADE,
    campaign INTEGER NOT NULL,
    jpeg     BLOB NOT NULL
) STRICT;

-- The name of the handout's picture that a message shows.
ALTER TABLE outbox ADD picture TEXT;

-- What a recap reads besides the journal.
CREATE INDEX changes_worth_telling ON changes (campaign, number) WHERE kind IN ('advance', 'loot');
CREATE INDEX edits_of_status ON edits (character, change) WHERE part = 'status';

-- A turn or a requested check that the table is waiting on.
CREATE TABLE waits (
    panel     INTEGER PRIMARY KEY REFERENCES panels ON DELETE CASCADE,
    campaign  INTEGER NOT NULL,
    since     INTEGER NOT NULL,
    nudges    INTEGER NOT NULL DEFAULT 0,
    called_at INTEGER NOT NULL,            -- when the last notification of any kind went out
    reminded  INTEGER NOT NULL DEFAULT 0,
    remind_at INTEGER
) STRICT;
CREATE INDEX waits_by_campaign ON waits (campaign);
CREATE INDEX waits_due ON waits (remind_at) WHERE remind_at IS NOT NULL;
INSERT INTO waits (panel, campaign, since, called_at)
SELECT id, campaign, saved_at, saved_at FROM panels WHERE kind IN ('fight', 'call') AND campaign IS NOT NULL;

-- Members who have turned their notifications off.
CREATE TABLE quiet_members (member INTEGER PRIMARY KEY) STRICT;

-- A list of characters is read from this alone, so it takes one page however scattered their rows are.
DROP INDEX characters_by_campaign;
CREATE INDEX characters_by_campaign ON characters (campaign, key, owner, status, name, summary);
