// Which models the service has. A deploy replaces them, and with them every score, so the operator's own are never
// replaced unasked.

import { UsageError } from '../../shared/node/usage-error.ts';
import { literal, query } from './wrangler.ts';

const CHOICE = 'Add "-- --models DIR" to deploy your own, or "-- --models models/assets" for the shipped ones.';

/** For a service that exists, when the operator has named no folder. */
export function requireShippedModels(): void {
  const [deployed] = query<{ name: string; shipped: number }>('SELECT name, shipped FROM deployed_models');
  if (deployed?.shipped) return;
  const cause = deployed
    ? `This service has your own models, ${deployed.name}.`
    : 'This service was deployed by a release that did not note whether its models are your own.';
  throw new UsageError(`Nothing was deployed. ${cause} ${CHOICE}`);
}

export function noteModels(name: string, shipped: boolean): void {
  query(`INSERT OR REPLACE INTO deployed_models VALUES (1, ${literal(name)}, ${Number(shipped)})`);
}
