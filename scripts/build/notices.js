import { readdirSync, readFileSync, writeFileSync } from 'node:fs';

function notice(folder) {
  const { name, version, license, homepage } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice)/i.test(file))
    .map((file) => readFileSync(`${folder}/${file}`, 'utf8').trim());
  return [`== ${name} ${version}, ${license}`, homepage, ...texts].filter(Boolean).join('\n\n');
}

/** The licence of each package whose code is in these bundles. */
export function writeNotices(bundles, path) {
  const inputs = bundles.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const folders = new Set(inputs.flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []));
  writeFileSync(path, `${[...folders].sort().map(notice).join('\n\n\n')}\n`);
}
