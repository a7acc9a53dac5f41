-- What it takes to know who may see a roll or a reason, and who may act for a campaign.

ALTER TABLE campaigns ADD founder INTEGER;      -- it counts against their limit
ALTER TABLE campaigns ADD imported_at INTEGER;
ALTER TABLE campaigns ADD notice_at INTEGER;    -- when a manager gave notice of clearing it away
UPDATE campaigns SET founder = (SELECT min(member) FROM members WHERE campaign = id AND gm);

ALTER TABLE channels ADD forum INTEGER NOT NULL DEFAULT 0;

-- The lowest has been a GM the longest. Those from before this was kept are equals.
ALTER TABLE members ADD seniority INTEGER NOT NULL DEFAULT 0;

-- The name as it is searched.
ALTER TABLE characters ADD words TEXT NOT NULL DEFAULT '';
CREATE INDEX npcs_by_words ON characters (campaign, words) WHERE owner IS NULL AND status <> 'erased';

-- The creation, advance or purchase that it finished.
ALTER TABLE changes ADD draft INTEGER;
CREATE INDEX changes_by_draft ON changes (draft) WHERE draft IS NOT NULL;

-- Its character was an NPC at the time.
ALTER TABLE entries ADD as_npc INTEGER NOT NULL DEFAULT 0;
CREATE INDEX edits_of_owners ON edits (character, change) WHERE part = 'owner';
UPDATE entries SET as_npc = 1 WHERE coalesce(
    (SELECT before = 'null' FROM edits WHERE part = 'owner' AND character = entries.character AND change > entries.change
     ORDER BY change LIMIT 1),
    (SELECT owner IS NULL AND sheet <> '{}' FROM characters WHERE id = entries.character)
);
CREATE INDEX entries_of_nothing ON entries (character) WHERE amount = 0 AND account = 'money';

ALTER TABLE rolls ADD room INTEGER NOT NULL DEFAULT 0;  -- the only channel that may see it, or 0 for the table
ALTER TABLE rolls ADD name TEXT;                        -- its character's, as it was shown
ALTER TABLE rolls ADD brief TEXT;                       -- all that the table learns, if it used an NPC's figures
UPDATE rolls SET name = (SELECT name FROM characters WHERE id = character AND sheet <> '{}') WHERE character IS NOT NULL;
DROP INDEX rolls_by_number;
CREATE INDEX rolls_by_number ON rolls (campaign, room, number, at);

-- Each macro is read in the style that it was saved in.
ALTER TABLE macros ADD style TEXT NOT NULL DEFAULT 'fatekeeper';
CREATE TABLE styles (member INTEGER PRIMARY KEY, style TEXT NOT NULL) STRICT;

CREATE INDEX panels_by_author ON panels (author, kind);
