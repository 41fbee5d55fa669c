// What a web page or a terminal leaves in copied text.

import { decodeHTML } from 'entities/decode';
import { RAISED_DIGITS } from './characters.ts';
import type { MappedText } from './mapped-text.ts';

/** A page that was escaped twice has "&amp;nbsp;". Only the commonest entities are trusted without their semicolon. */
const ENTITY = /&(?:amp;){0,3}(#?\w{1,32};|nbsp|amp\b|quot\b)/g;

const tag = (names: string): RegExp =>
  new RegExp(String.raw`</?(?:${names.replaceAll(' ', '|')})(?:\s+[\w:-]+=[^<>]*)?\s{0,2}/?>`, 'gi');
const INLINE_TAG = tag('a abbr b big cite code del em font i ins label mark o:p q s small span strong sub sup u wbr');
const BLOCK_TAG = tag(
  'article aside blockquote body br caption center dd div dl dt figcaption figure footer h[1-6] head header hr html ' +
    'img input li link main meta nav ol p pre section table tbody td tfoot th thead title tr ul',
);
const UNSEEN = /<!--.*?(?:-->|$)|<(script|style)\b.*?(?:<\/\1>|$)|<!doctype[^<>]*>/gis;
const COLOUR_CODE = /\p{Cc}\[[\d;]{0,20}m/gu;

function raised(written: string): string {
  return [...written].map((sign) => RAISED_DIGITS[Number(sign)] ?? (sign === 'n' ? 'ⁿ' : '⁻')).join('');
}

export function withoutHtml(typed: MappedText): MappedText {
  return typed
    .replace(ENTITY, ([, name]) => decodeHTML(`&${name}`))
    .replace(UNSEEN, ' ')
    .replace(/<sup>([-−]?\d{1,3}|n)<\/sup>/gi, ([, written = '']) => raised(written))
    .replace(/<sup>([a-z])<\/sup>/gi, ({ 1: letter, index, input }) =>
      /[a-z][a-z.,]$/i.test(input.slice(Math.max(index - 2, 0), index)) ? `[${letter}]` : `^${letter}`,
    )
    .replace(INLINE_TAG, '')
    .replace(BLOCK_TAG, '\n')
    .replace(COLOUR_CODE, '');
}
