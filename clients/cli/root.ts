import { resolve } from 'node:path';

/** The checkout, or the installed package. */
export const ROOT = resolve(import.meta.dirname, '../..');
export const SHIPPED_MODELS = resolve(ROOT, 'models/assets');
