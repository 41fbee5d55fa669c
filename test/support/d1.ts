/**
 * Runs SQL as remote D1 is reported to: cut at each semicolon that ends a line, with no regard for a trigger's body
 * (workers-sdk issues 4998 and 14991). It gives each statement's rows.
 */
export function runAsD1(db, sql) {
  const statements = sql.split(/;[ \t]*(?:\r?\n|$)/).filter((statement) => statement.replace(/--.*/g, '').trim());
  return statements.map((statement) => db.prepare(statement).all());
}
