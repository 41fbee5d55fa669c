-- Times are ISO 8601 in UTC. The schema of a released migration never changes: add the next one.

CREATE TABLE tenants (
  id TEXT PRIMARY KEY,
  created_at TEXT NOT NULL,
  settings TEXT NOT NULL, -- JSON of those that differ from the defaults
  webhook_secret TEXT NOT NULL
);

-- The tenant of PHONEMARK_API_KEY.
INSERT INTO tenants VALUES ('default', strftime('%Y-%m-%dT%H:%M:%fZ'), '{"name":"default"}', 'whsec_' || hex(randomblob(24)));

CREATE TABLE keys (
  id TEXT PRIMARY KEY,
  tenant TEXT NOT NULL REFERENCES tenants,
  name TEXT,
  hash TEXT NOT NULL,
  created_at TEXT NOT NULL,
  revoked_at TEXT
);

-- One row for each billed assessment. The day is that of its creation, so a repeat has the same key.
CREATE TABLE ledger (
  tenant TEXT NOT NULL,
  day TEXT NOT NULL,
  assessment TEXT NOT NULL,
  seconds INTEGER NOT NULL,
  PRIMARY KEY (tenant, day, assessment)
) WITHOUT ROWID;

-- The sums of the ledger, so that neither a cap nor a report reads a month of rows.
CREATE TABLE usage_days (
  tenant TEXT NOT NULL,
  day TEXT NOT NULL,
  assessments INTEGER NOT NULL,
  seconds INTEGER NOT NULL,
  batched_seconds INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (tenant, day)
) WITHOUT ROWID;

-- On one line, because D1 has split triggers that span several.
CREATE TRIGGER sum_ledger AFTER INSERT ON ledger BEGIN INSERT INTO usage_days (tenant, day, assessments, seconds) VALUES (NEW.tenant, NEW.day, 1, NEW.seconds) ON CONFLICT DO UPDATE SET assessments = assessments + 1, seconds = seconds + NEW.seconds; END;

-- For listing. Subjects and references are digests, and a row goes when its assessment does.
CREATE TABLE records (
  tenant TEXT NOT NULL,
  position TEXT NOT NULL, -- milliseconds, a dash, and the id of the assessment
  subject TEXT,
  reference TEXT,
  PRIMARY KEY (tenant, position)
) WITHOUT ROWID;
CREATE INDEX records_by_subject ON records (tenant, subject, position) WHERE subject IS NOT NULL;
CREATE INDEX records_by_reference ON records (tenant, reference, position) WHERE reference IS NOT NULL;

CREATE TABLE stripe_batches (
  identifier TEXT PRIMARY KEY,
  customer TEXT NOT NULL,
  day TEXT NOT NULL,
  seconds INTEGER NOT NULL,
  tried_at TEXT, -- the first try that Stripe may have counted
  sent_at TEXT
);
CREATE INDEX unsent_batches ON stripe_batches (day) WHERE sent_at IS NULL;
