import { z } from 'zod';
import { hex } from '../shared/digest.ts';
import { SCORING_VERSION } from './artifacts.ts';
import { Loaded } from './hosts/loaded.ts';

const fileSchema = z.object({ name: z.string().regex(/^\w[\w.-]*$/), sha256: z.string(), bytes: z.number() });

/** models/assets/manifest.json. */
export const manifestSchema = z.object({
  format: z.literal(2),
  /** A hash of the files and thresholds. */
  id: z.string(),
  files: z.object({
    acoustic: fileSchema,
    classifier: fileSchema,
    lexicon: fileSchema,
    practice: fileSchema,
    speller: fileSchema,
  }),
  thresholds: z.object({
    errorProbability: z.number().gt(0).lt(1),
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

export async function checkHash(
  bytes: Uint8Array<ArrayBuffer>,
  { name, sha256 }: z.infer<typeof fileSchema>,
): Promise<Uint8Array> {
  if (hex(await crypto.subtle.digest('SHA-256', bytes)) !== sha256) {
    throw new Error(`${name} does not have the hash that manifest.json gives it.`);
  }
  return bytes;
}

export async function readModelFile(assets: Assets, file: ModelFile): Promise<Uint8Array> {
  const listed = (await loadManifest(assets)).files[file];
  return checkHash(await readAsset(assets, listed.name), listed);
}
