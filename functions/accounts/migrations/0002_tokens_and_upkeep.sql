-- The release before is still running when this is applied, so it only adds.
-- D1 splits a migration by its own rules. Keep a trigger on one line, and quotes and semicolons out of comments.

-- For listing by token. It is a table of its own because release 0.3.0 fills records without naming their columns.
CREATE TABLE token_records (
  tenant TEXT NOT NULL,
  token_id TEXT NOT NULL,
  position TEXT NOT NULL,
  PRIMARY KEY (tenant, token_id, position)
) WITHOUT ROWID;

-- A closed day takes no more bills, so its rows in the ledger can be deleted and its sums stay exact.
ALTER TABLE usage_days ADD COLUMN closed INTEGER NOT NULL DEFAULT 0;

-- So that a batch for a mistyped customer can follow its tenant to the right one.
ALTER TABLE stripe_batches ADD COLUMN tenant TEXT;
UPDATE stripe_batches SET tenant = (
  SELECT min(id) FROM tenants WHERE settings ->> 'stripeCustomerId' = customer HAVING count(*) = 1
);

-- One row, which npm run deploy writes, so that it never replaces custom models unasked.
CREATE TABLE deployed_models (
  id INTEGER PRIMARY KEY CHECK (id = 1),
  name TEXT NOT NULL,
  shipped INTEGER NOT NULL
);
