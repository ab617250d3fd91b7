"""The store's schema. Append a step to change it; never edit one that has been released."""

MIGRATIONS = (
    """
    CREATE TABLE household (name TEXT PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE devices (
        id TEXT PRIMARY KEY,
        name TEXT NOT NULL,
        role TEXT NOT NULL,
        secret_hash TEXT NOT NULL UNIQUE,
        paired_at TEXT NOT NULL,
        last_seen TEXT NOT NULL
    );
    CREATE TABLE pairing_codes (
        code_hash TEXT PRIMARY KEY,
        role TEXT NOT NULL,
        owner_if_first INTEGER NOT NULL,
        made_by TEXT REFERENCES devices ON DELETE CASCADE,
        expires_s REAL NOT NULL
    );
    CREATE TABLE rooms (name TEXT PRIMARY KEY, settings TEXT NOT NULL, posting TEXT NOT NULL);
    -- AUTOINCREMENT: an offset is never used again, so a page can resume across a clearing.
    CREATE TABLE events (
        position INTEGER PRIMARY KEY AUTOINCREMENT,
        room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
        id TEXT NOT NULL UNIQUE,
        type TEXT NOT NULL,
        turn_id TEXT,
        body TEXT NOT NULL
    );
    CREATE INDEX events_of_room ON events (room, position);
    """,
    """
    ALTER TABLE events ADD COLUMN at_s REAL NOT NULL DEFAULT 0;
    UPDATE events SET at_s = strftime('%s', json_extract(body, '$.at'));
    UPDATE events SET body = json_insert(body, '$.reason', NULL, '$.scores', json('{}')) WHERE type = 'heard';
    UPDATE events SET body = json_insert(body, '$.text', NULL, '$.scores', json('{}')) WHERE type = 'ignored';
    -- The journal counts on in this row when it keeps its events in memory.
    INSERT INTO sqlite_sequence SELECT 'events', 0 WHERE 'events' NOT IN (SELECT name FROM sqlite_sequence);
    DROP INDEX events_of_room;
    CREATE INDEX events_of_room ON events (room, position, type);
    CREATE INDEX events_by_age ON events (at_s);
    CREATE TABLE timers (
        id TEXT PRIMARY KEY,
        room TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
        body TEXT NOT NULL
    );
    CREATE TABLE list_items (
        id TEXT PRIMARY KEY,
        list TEXT NOT NULL,
        text TEXT NOT NULL,
        done INTEGER NOT NULL
    );
    CREATE TABLE memories (id TEXT PRIMARY KEY, text TEXT NOT NULL, speaker TEXT NOT NULL, at TEXT NOT NULL);
    """,
    """
    DROP INDEX events_of_room;
    CREATE INDEX events_of_room ON events (room, type, position);
    """,
    """
    ALTER TABLE devices ADD COLUMN label TEXT NOT NULL DEFAULT '';
    ALTER TABLE devices ADD COLUMN stays_in TEXT;
    ALTER TABLE rooms ADD COLUMN is_temporary INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE rooms ADD COLUMN voices TEXT NOT NULL DEFAULT '{}';
    ALTER TABLE list_items ADD COLUMN title TEXT;
    CREATE TABLE changes (id TEXT PRIMARY KEY, ends_s REAL NOT NULL, body TEXT NOT NULL, result TEXT);
    """,
)
