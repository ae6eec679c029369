/** Append only: a released migration never changes. */
export const migrations: readonly string[] = [
  `CREATE TABLE images (
     id TEXT PRIMARY KEY,
     name TEXT NOT NULL,
     format TEXT NOT NULL,
     width INTEGER NOT NULL,
     height INTEGER NOT NULL,
     frames INTEGER NOT NULL,
     bytes INTEGER NOT NULL,
     on_disk INTEGER NOT NULL,
     used_at INTEGER NOT NULL
   ) STRICT;
   CREATE INDEX images_on_disk ON images (used_at, bytes) WHERE on_disk;

   CREATE TABLE thumbnails (
     image TEXT PRIMARY KEY REFERENCES images ON DELETE CASCADE,
     media_type TEXT NOT NULL,
     data BLOB NOT NULL
   ) STRICT;

   CREATE TABLE derivations (
     source TEXT NOT NULL REFERENCES images ON DELETE CASCADE,
     derived TEXT NOT NULL REFERENCES images ON DELETE CASCADE,
     PRIMARY KEY (source, derived)
   ) STRICT, WITHOUT ROWID;
   CREATE INDEX derivations_by_derived ON derivations (derived);

   CREATE TABLE entries (
     id INTEGER PRIMARY KEY AUTOINCREMENT,
     at INTEGER NOT NULL,
     caller TEXT NOT NULL,
     kind TEXT NOT NULL,
     total_ms INTEGER NOT NULL,
     answerer TEXT,
     attempts TEXT NOT NULL,
     image_names TEXT NOT NULL,
     prompt TEXT NOT NULL,
     text TEXT NOT NULL
   ) STRICT;
   CREATE INDEX entries_by_time ON entries (at);

   CREATE TABLE entry_images (
     entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
     position INTEGER NOT NULL,
     image TEXT NOT NULL REFERENCES images,
     PRIMARY KEY (entry, position)
   ) STRICT, WITHOUT ROWID;
   CREATE INDEX entry_images_by_image ON entry_images (image);

   CREATE TABLE cache (
     key TEXT PRIMARY KEY,
     entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
     value TEXT NOT NULL
   ) STRICT;
   CREATE INDEX cache_by_entry ON cache (entry);

   CREATE TABLE pins (
     image TEXT NOT NULL REFERENCES images ON DELETE CASCADE,
     conversation TEXT NOT NULL,
     turn TEXT NOT NULL,
     final INTEGER NOT NULL,
     text TEXT NOT NULL,
     PRIMARY KEY (image, conversation)
   ) STRICT`,
]
