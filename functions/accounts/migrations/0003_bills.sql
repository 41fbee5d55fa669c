-- The ledger, in order of time, so that one row both bills an assessment and lists it.
-- The table named ledger keeps the rows of earlier releases until their days are closed.
CREATE TABLE bills (
  tenant TEXT NOT NULL,
  position TEXT NOT NULL, -- as in records
  day TEXT NOT NULL,
  seconds INTEGER NOT NULL,
  listed_until INTEGER NOT NULL, -- milliseconds, or 0 once it is erased
  PRIMARY KEY (tenant, position)
) WITHOUT ROWID;

-- The latest of the day, so that a list does not read the bills of days that have all expired.
ALTER TABLE usage_days ADD COLUMN listed_until INTEGER NOT NULL DEFAULT 0;

CREATE TRIGGER sum_new_bill AFTER INSERT ON bills BEGIN INSERT INTO usage_days (tenant, day, assessments, seconds, listed_until) VALUES (NEW.tenant, NEW.day, 1, NEW.seconds, NEW.listed_until) ON CONFLICT DO UPDATE SET assessments = assessments + 1, seconds = seconds + NEW.seconds, listed_until = max(listed_until, NEW.listed_until); END;

CREATE TRIGGER sum_raised_bill AFTER UPDATE ON bills WHEN NEW.seconds > OLD.seconds OR NEW.listed_until > OLD.listed_until BEGIN UPDATE usage_days SET seconds = seconds + NEW.seconds - OLD.seconds, listed_until = max(listed_until, NEW.listed_until) WHERE tenant = NEW.tenant AND day = NEW.day; END;
