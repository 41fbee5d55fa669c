/** What meter.ts counts inside the Worker, and bill.ts prices. A month is 30 days. */
export const NOTHING_USED = {
  requests: 0,
  logEvents: 0,
  objectRequests: 0,
  objectSeconds: 0,
  objectRows: 0,
  databaseRows: 0,
  rowsRead: 0,
  objectKbMonths: 0,
  databaseKbMonths: 0,
  /** That a caller waits for, one after another. */
  commits: 0,
};

export type Used = typeof NOTHING_USED;
