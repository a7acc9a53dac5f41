-- Times are Unix seconds. Discord's ids are stored as they are.
-- An id that a player can see is never a counter: it comes from the interaction that made the row.

CREATE TABLE campaigns (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    server     INTEGER NOT NULL,
    name       TEXT NOT NULL,
    system     TEXT NOT NULL,
    fate       TEXT NOT NULL,
    state      TEXT NOT NULL,
    home       INTEGER,           -- the channel for announcements
    rules      INTEGER,           -- house rules in force
    options    TEXT NOT NULL DEFAULT '{}',
    created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX campaigns_by_server ON campaigns (server);

CREATE TABLE channels (
    id       INTEGER PRIMARY KEY,
    campaign INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE
) STRICT;
CREATE INDEX channels_by_campaign ON channels (campaign);

CREATE TABLE members (
    campaign INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    member   INTEGER NOT NULL,
    gm       INTEGER NOT NULL DEFAULT 0,
    present  INTEGER NOT NULL DEFAULT 1,  -- 0 while only an imported file vouches for them
    started  INTEGER NOT NULL DEFAULT 0,  -- characters begun, finished or not
    active   INTEGER,
    PRIMARY KEY (campaign, member)
) STRICT, WITHOUT ROWID;
CREATE INDEX members_by_member ON members (member);

CREATE TABLE takeovers (
    id       INTEGER PRIMARY KEY,
    campaign INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    claimant INTEGER,
    asked_at INTEGER NOT NULL,
    outcome  TEXT NOT NULL
) STRICT;
CREATE INDEX takeovers_by_campaign ON takeovers (campaign);

-- Each is a whole rules file, and never changes: a draft keeps the rules that it began under.
CREATE TABLE rules (
    id       INTEGER PRIMARY KEY,
    campaign INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    previous INTEGER,
    adopted  INTEGER NOT NULL DEFAULT 0,
    summary  TEXT NOT NULL,
    text     TEXT NOT NULL
) STRICT;
CREATE INDEX rules_by_campaign ON rules (campaign);

CREATE TABLE characters (
    id       INTEGER PRIMARY KEY,
    campaign INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    owner    INTEGER,                     -- none for an NPC
    name     TEXT NOT NULL,
    key      TEXT NOT NULL,               -- the name as it is compared
    status   TEXT NOT NULL,
    summary  TEXT NOT NULL,
    origin   TEXT NOT NULL,
    attempt  INTEGER NOT NULL,
    awards   INTEGER NOT NULL DEFAULT 0,
    sheet    TEXT NOT NULL,
    gear     TEXT NOT NULL,
    profile  TEXT NOT NULL
) STRICT;
CREATE INDEX characters_by_campaign ON characters (campaign, key);
CREATE UNIQUE INDEX characters_by_name ON characters (campaign, key, owner IS NULL) WHERE status <> 'erased';
CREATE INDEX characters_by_owner ON characters (owner, campaign) WHERE owner IS NOT NULL;

CREATE TABLE portraits (
    character INTEGER PRIMARY KEY REFERENCES characters ON DELETE CASCADE,
    jpeg      BLOB NOT NULL
) STRICT;

-- One command's worth of entries and edits, which an undo reverses whole.
CREATE TABLE changes (
    id       INTEGER PRIMARY KEY,
    campaign INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    number   INTEGER NOT NULL,
    kind     TEXT NOT NULL,
    author   INTEGER,
    approver INTEGER,                     -- the GM who let a player's request through
    at       INTEGER NOT NULL,
    told     TEXT NOT NULL,
    reverses INTEGER,                     -- the number of the change that this one undoes
    summary  TEXT NOT NULL,
    UNIQUE (campaign, number)
) STRICT;
CREATE INDEX changes_by_author ON changes (author, campaign, number);
CREATE INDEX changes_by_approver ON changes (approver, campaign, number) WHERE approver IS NOT NULL;
CREATE UNIQUE INDEX changes_reversed_once ON changes (campaign, reverses) WHERE reverses IS NOT NULL;

-- A balance is its account's last entry, so it has nowhere to drift to.
CREATE TABLE entries (
    id        INTEGER PRIMARY KEY,
    change    INTEGER NOT NULL REFERENCES changes ON DELETE CASCADE,
    character INTEGER NOT NULL REFERENCES characters ON DELETE CASCADE,
    account   TEXT NOT NULL CHECK (account IN ('xp', 'money', 'fate', 'secret_fate')),
    amount    INTEGER NOT NULL,
    balance   INTEGER NOT NULL CHECK (balance >= 0),
    other     INTEGER,                    -- the character at the other end of a payment
    reason    TEXT NOT NULL
) STRICT;
CREATE INDEX entries_by_account ON entries (character, account);
CREATE INDEX entries_by_change ON entries (change);

CREATE TRIGGER entries_never_change
BEFORE UPDATE OF id, change, character, account, amount, balance ON entries
BEGIN
    SELECT RAISE(ABORT, 'the ledger is append-only');
END;

CREATE TRIGGER entries_go_only_with_their_campaign
BEFORE DELETE ON entries
WHEN EXISTS (
    SELECT 1 FROM characters JOIN campaigns ON campaigns.id = campaign
    WHERE characters.id = old.character AND state <> 'importing'
)
BEGIN
    SELECT RAISE(ABORT, 'the ledger is append-only');
END;

CREATE TABLE edits (
    change    INTEGER NOT NULL REFERENCES changes ON DELETE CASCADE,
    character INTEGER NOT NULL REFERENCES characters ON DELETE CASCADE,
    part      TEXT NOT NULL,
    before    TEXT,
    after     TEXT
) STRICT;
CREATE INDEX edits_by_change ON edits (change);
CREATE INDEX edits_by_character ON edits (character, change);

-- A creation or an advance that is under way.
CREATE TABLE drafts (
    id        INTEGER PRIMARY KEY,
    campaign  INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    owner     INTEGER NOT NULL,
    channel   INTEGER NOT NULL,
    message   INTEGER,
    rules     INTEGER,
    revision  INTEGER NOT NULL,
    asked_gm  INTEGER NOT NULL,
    waiting   TEXT,                       -- the question that a GM must answer
    plan      TEXT NOT NULL,
    steps     TEXT NOT NULL
) STRICT;
CREATE INDEX drafts_by_campaign ON drafts (campaign, owner);

CREATE TABLE petitions (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    campaign INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    member   INTEGER NOT NULL,
    kind     TEXT NOT NULL,
    at       INTEGER NOT NULL,
    matter   TEXT NOT NULL
) STRICT;
CREATE INDEX petitions_by_campaign ON petitions (campaign, member, kind);

-- The state behind a message that is rewritten in place: a fight, a requested check, a session's awards.
CREATE TABLE panels (
    id       INTEGER PRIMARY KEY,
    campaign INTEGER REFERENCES campaigns ON DELETE CASCADE,
    kind     TEXT NOT NULL,
    author   INTEGER,
    channel  INTEGER NOT NULL,
    message  INTEGER,
    revision INTEGER NOT NULL,
    state    TEXT NOT NULL
) STRICT;
CREATE INDEX panels_by_channel ON panels (channel, kind);
CREATE INDEX panels_by_campaign ON panels (campaign);

CREATE TABLE rolls (
    id         INTEGER PRIMARY KEY,
    campaign   INTEGER REFERENCES campaigns ON DELETE CASCADE,
    number     INTEGER,                   -- its place in the public history, once it is public
    member     INTEGER NOT NULL,
    character  INTEGER,
    visibility TEXT NOT NULL,
    revealed   INTEGER NOT NULL DEFAULT 0,
    at         INTEGER NOT NULL,
    luck       TEXT NOT NULL,
    recipe     TEXT NOT NULL,
    summary    TEXT NOT NULL,
    text       TEXT NOT NULL
) STRICT;
CREATE INDEX rolls_by_number ON rolls (campaign, number, at);
CREATE INDEX rolls_by_member ON rolls (member, campaign, at);

CREATE TABLE macros (
    member INTEGER NOT NULL,
    key    TEXT NOT NULL,
    name   TEXT NOT NULL,
    dice   TEXT NOT NULL,
    PRIMARY KEY (member, key)
) STRICT, WITHOUT ROWID;

CREATE TABLE outbox (
    position INTEGER PRIMARY KEY,
    id       INTEGER NOT NULL UNIQUE,
    campaign INTEGER REFERENCES campaigns ON DELETE CASCADE,
    author   INTEGER NOT NULL,
    member   INTEGER,
    channel  INTEGER,
    message  INTEGER,
    panel    INTEGER,
    watch    TEXT NOT NULL,               -- who hears of a failure
    failed   INTEGER NOT NULL DEFAULT 0,
    body     TEXT NOT NULL
) STRICT;
CREATE INDEX outbox_by_campaign ON outbox (campaign);

-- Recent interactions that changed something, so that a second delivery changes nothing.
CREATE TABLE handled (id INTEGER PRIMARY KEY) STRICT;
