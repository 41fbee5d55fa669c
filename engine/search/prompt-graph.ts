// The prompt as a graph of everything that a reader may do with it. Before each part there is a gap:
//
//   part before ──► gap ──► entry ──► the part's readings, side by side ──► next gap
//                   │ ▲       ▲
//                   ├─┼─ pause┘        A phone is two states in a row, so it lasts 40 ms at least.
//                   ├─┴─ other speech  A word that is linked to the next goes straight to that one's entry.
//                   └──► skip ──► a later gap;   a part's end ──► back ──► its own gap, or an earlier one

import { PHONE_ID, type Phone, parseSounds, SILENCE, type Sound } from '../../shared/phones.ts';
import type { PromptPart, PromptWord } from '../artifacts.ts';
import type { Graph } from '../kernels/kernels.ts';
import { sum } from '../numbers.ts';
import { soundsOf } from '../prompt/accents.ts';
import { type Allowance, allowances } from '../prompt/accepted-speech.ts';
import { ANY_SPEECH, GUESSED, HESITATION } from './emissions.ts';
import { GraphBuilder } from './graph-builder.ts';

/** Log likelihoods, chosen on development speakers. */
const ARC_COSTS = {
  pause: 1,
  hesitation: 5,
  allowance: 1.5,
  otherSpeech: 10.5,
  skip: 12,
  skippedPhone: 2,
  stop: 26,
  back: 20,
  eachFurtherPart: 1,
};
const OTHER_SPEECH_FRAMES = 6;
const LONG_WORD_PHONES = 6;

/** One pronunciation of one word of one reading. */
export interface Variant {
  part: number;
  /** The word's place in its reading. */
  position: number;
  word: PromptWord;
  sounds: Sound[];
  allowed: Allowance[][];
}

/** What a state stands for: a phone of a variant, as the lexicon has it or as a rule allows. */
export interface Slot {
  variant: Variant;
  index: number;
  phone: Phone;
  rule?: string;
}

export interface PromptGraph extends Graph {
  slots: (Slot | undefined)[];
}

interface Exit {
  state: number;
  cost: number;
  linked: boolean;
}

/** How many phones must be read. */
export function phoneCount(part: PromptPart): number {
  if (part.optional) return 0;
  return sum(part.readings[0]!.map((word) => word.pronunciations[0]!.split(' ').length));
}

function firstPhones(words: readonly (PromptWord | undefined)[]): Phone[] {
  return words.flatMap((word) => word?.pronunciations.map((phones) => parseSounds(phones)[0]!.phone) ?? []);
}

class Layout extends GraphBuilder {
  readonly slots: (Slot | undefined)[] = [];
  readonly #withOtherSpeech: boolean;

  constructor(withOtherSpeech: boolean) {
    super();
    this.#withOtherSpeech = withOtherSpeech;
  }

  #variant(entry: number, variant: Variant): Exit[] {
    let exits: Exit[] = [{ state: entry, cost: 0, linked: false }];
    variant.sounds.forEach(({ phone }, index) => {
      const before = exits;
      const hesitation = index && !variant.word.guessed ? this.state(HESITATION) : undefined;
      if (hesitation) for (const { state, cost } of before) this.arc(state, hesitation, cost + ARC_COSTS.hesitation);
      exits = [{ as: phone, linked: false, rule: undefined }, ...variant.allowed[index]!].flatMap(
        ({ as, linked, rule }) => {
          const extra = rule ? ARC_COSTS.allowance : 0;
          if (as === null) return before.map(({ state, cost }) => ({ state, cost: cost + extra, linked }));
          const column = PHONE_ID[as] + (variant.word.guessed ? GUESSED : 0);
          const [first, second] = [this.state(column), this.state(column)];
          this.slots[first] = this.slots[second] = { variant, index, phone: as, rule };
          for (const { state, cost } of before) this.arc(state, first, cost + extra);
          if (hesitation) this.arc(hesitation, first, extra);
          this.arc(first, second);
          return [{ state: second, cost: 0, linked }];
        },
      );
    });
    return exits;
  }

  /** Joins the words that end at `exits` to what follows, through an optional pause or other speech. */
  gap(exits: readonly Exit[]): { gap: number; pause: number; entry: number } {
    const [gap, pause, entry] = [this.junction(), this.state(SILENCE), this.junction()];
    for (const { state, cost, linked } of exits) this.arc(state, linked ? entry : gap, cost);
    this.arc(gap, entry);
    this.arc(gap, pause, ARC_COSTS.pause);
    this.arc(pause, entry);
    if (this.#withOtherSpeech) this.#otherSpeech(gap, pause);
    return { gap, pause, entry };
  }

  reading(entry: number, part: number, words: readonly PromptWord[], following: readonly Phone[]): Exit[] {
    return words.reduce<Exit[]>((exits, word, position) => {
      const from = position ? this.gap(exits).entry : entry;
      const next = position + 1 < words.length ? firstPhones([words[position + 1]]) : following;
      return word.pronunciations.flatMap((pronunciation) => {
        const sounds = soundsOf(word, pronunciation);
        const allowed = word.guessed ? sounds.map(() => []) : allowances(word, sounds, next);
        return this.#variant(from, { part, position, word, sounds, allowed });
      });
    }, []);
  }

  #otherSpeech(gap: number, pause: number): void {
    let state = this.state(ANY_SPEECH);
    for (const from of [gap, pause]) this.arc(from, state, ARC_COSTS.otherSpeech);
    for (let frame = 1; frame < OTHER_SPEECH_FRAMES; frame++) this.arc(state++, this.state(ANY_SPEECH));
    this.arc(state, gap);
  }
}

/** The graph of `parts[first..end)`. Without miscues, every part must be read once, in order. */
export function promptGraph(
  parts: readonly PromptPart[],
  first: number,
  end: number,
  withMiscues: boolean,
): PromptGraph {
  const layout = new Layout(withMiscues);
  let exits: Exit[] = [{ state: layout.junction(), cost: 0, linked: false }];
  const backs: number[] = [];
  for (let part = end - 1; withMiscues && part >= first; part--) backs[part] = layout.junction();
  let skips: Omit<Exit, 'linked'>[] = [];

  for (let part = first; part <= end; part++) {
    const skipped = layout.junction();
    const { gap, pause, entry } = layout.gap(exits);
    if (part === end || withMiscues) {
      for (const state of [gap, pause]) layout.final(state, part === end ? 0 : ARC_COSTS.stop);
    }
    if (withMiscues) {
      layout.arc(skipped, gap);
      for (const { state, cost } of skips) layout.arc(state, skipped, cost);
    }
    if (part === end) break;

    const following = part + 1 < end ? firstPhones(parts[part + 1]!.readings.map(([word]) => word)) : [];
    const ends = parts[part]!.readings.flatMap((words) => layout.reading(entry, part, words, following));
    exits = parts[part]!.optional ? [...ends, { state: entry, cost: 0, linked: false }] : ends;
    const back = backs[part];
    if (back === undefined) continue;
    // A long word that is hard to find was more likely said badly than skipped.
    const skip = ARC_COSTS.skip + ARC_COSTS.skippedPhone * Math.min(phoneCount(parts[part]!), LONG_WORD_PHONES);
    skips = [gap, pause].map((state) => ({ state, cost: skip }));
    skips.push({ state: skipped, cost: ARC_COSTS.eachFurtherPart });
    for (const { state, cost, linked } of ends) if (!linked) layout.arc(state, back, cost + ARC_COSTS.back);
    layout.arc(back, gap);
    if (part > first) layout.arc(back, backs[part - 1]!, ARC_COSTS.eachFurtherPart);
  }
  return { ...layout.build(), slots: layout.slots };
}
