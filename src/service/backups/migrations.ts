/** Append only: migration N leads to format version N + 1. */
export const backupMigrations = [
  `
  CREATE TABLE salt (value BLOB NOT NULL);
  INSERT INTO salt VALUES (randomblob(32));
  CREATE TABLE snapshots (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    home TEXT NOT NULL,
    at INTEGER NOT NULL,
    reason TEXT NOT NULL,
    label TEXT,
    changed TEXT NOT NULL DEFAULT '[]'
  );
  CREATE INDEX snapshots_by_home ON snapshots (home, id);
  -- A file's content belongs to every snapshot of its home from "since" up to, and without, "until".
  CREATE TABLE versions (
    home TEXT NOT NULL,
    file TEXT NOT NULL,
    since INTEGER NOT NULL,
    until INTEGER,
    mode INTEGER NOT NULL,
    fingerprint TEXT NOT NULL,
    key_references TEXT NOT NULL,
    PRIMARY KEY (home, file, since)
  ) WITHOUT ROWID;
  CREATE INDEX versions_by_end ON versions (home, until);
  CREATE TABLE contents (fingerprint TEXT PRIMARY KEY, bytes BLOB NOT NULL);
  CREATE TABLE good (home TEXT NOT NULL, profile TEXT NOT NULL, snapshot INTEGER NOT NULL, PRIMARY KEY (home, profile));
  CREATE TABLE keychain_entries (reference TEXT PRIMARY KEY)
  `,
]
