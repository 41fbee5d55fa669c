import { z } from 'zod';
import { SCORING_VERSION } from './artifacts.ts';
import { Loaded } from './loaded.ts';

const fileSchema = z.object({ name: z.string(), sha256: z.string(), bytes: z.number() });

/** models/assets/manifest.json. */
export const manifestSchema = z.object({
  format: z.literal(2),
  /** A hash of the files and thresholds. */
  id: z.string(),
  files: z.object({ acoustic: fileSchema, classifier: fileSchema, lexicon: fileSchema, speller: fileSchema }),
  thresholds: z.object({
    errorProbability: z.number(),
    extraPhoneGain: z.number(),
    promptMatch: z.number(),
    /** Null where wrong stress cannot be flagged with a precision of one half. */
    stressError: z.number().nullable(),
  }),
});

export type Manifest = z.infer<typeof manifestSchema>;
export type ModelFile = keyof Manifest['files'];
export type Thresholds = Manifest['thresholds'];

/** The ASSETS binding. */
export interface Assets {
  fetch(url: string): Promise<Pick<Response, 'ok' | 'arrayBuffer'>>;
}

/** Names the weights, lexicon, thresholds and scoring code. */
export function modelName(manifest: Manifest): string {
  return `en-us.${SCORING_VERSION}.${manifest.id}`;
}

export function hex(digest: ArrayBuffer): string {
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, '0')).join('');
}

async function readAsset(assets: Assets, name: string): Promise<Uint8Array<ArrayBuffer>> {
  const response = await assets.fetch(`https://assets.invalid/${name}`);
  if (!response.ok) throw new Error(`The static assets have no ${name}: deploy the whole of models/assets.`);
  return new Uint8Array(await response.arrayBuffer());
}

const manifest = new Loaded<Manifest>();

export function loadManifest(assets: Assets): Promise<Manifest> {
  return manifest.get(async () =>
    manifestSchema.parse(JSON.parse(new TextDecoder().decode(await readAsset(assets, 'manifest.json')))),
  );
}

export async function readModelFile(assets: Assets, file: ModelFile): Promise<Uint8Array> {
  const { name, sha256 } = (await loadManifest(assets)).files[file];
  const bytes = await readAsset(assets, name);
  if (hex(await crypto.subtle.digest('SHA-256', bytes)) !== sha256) {
    throw new Error(`${name} does not have the hash that manifest.json gives it.`);
  }
  return bytes;
}
