// The states of one part of the prompt: its readings, their words' pronunciations, and each of their phones.
// A phone is two states in a row, so it lasts 40 ms at least. Arcs go round it where it may be left unsaid.

import { isVowel, PHONE_ID, type Phone, parseSounds, SILENCE, type Sound } from '../../shared/phones.ts';
import type { PromptPart, PromptWord } from '../artifacts.ts';
import { soundsOf } from '../prompt/accents.ts';
import { type Allowance, allowances, type Neighbours } from '../prompt/accepted-speech.ts';
import { GUESSED, HESITATION, OTHER_SPEECH } from './emissions.ts';
import { GraphBuilder } from './graph-builder.ts';
import type { Costs } from './settings.ts';
import { type LatticeNode, wordLattice } from './word-lattice.ts';

/** The least that a phone lasts, even where there is no sign of it. */
export const PHONE_FRAMES = 2;
/** Longer words cost no more to skip, and need no more frames to be swapped. */
export const LONG_WORD_PHONES = 6;
/** An added word lasts 120 ms at least. */
const OTHER_SPEECH_FRAMES = 6;
/** The longest run of unsaid phones at a word's edge, as in "inter-" or "-ment", and the longest inside it. */
const MOST_UNSAID_PHONES = 4;
const MOST_UNSAID_INSIDE = 2;

/** One pronunciation of one word. */
export interface Variant {
  part: number;
  startsPart: boolean;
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

/** A way out of a phone or a word. */
export interface Exit {
  state: number;
  cost: number;
  /** The next word must follow without a pause. */
  linked?: boolean;
  /** How many phones in a row it has left unsaid. */
  unsaid?: number;
}

/** The place between two words. Paths come in at `start` and leave from `end`, which is the next word's entry. */
export interface Gap {
  start: number;
  pause: number;
  end: number;
}

export function firstPhones(words: readonly PromptWord[]): Phone[] {
  return words.flatMap((word) => word.pronunciations.map((phones) => parseSounds(phones.split(' ', 1)[0]!)[0]!.phone));
}

export function skipCost(phones: number, costs: Costs): number {
  return costs.skip + costs.skippedPhone * Math.min(phones, LONG_WORD_PHONES);
}

/**
 * Of a run of unsaid phones, in a word of this many. A vowel with a consonant or more is a syllable, such as a prefix,
 * which readers drop as one. It costs at least its share of a skip, so that dropping all but one phone of a word, and
 * finding that one in a neighbour, costs more than skipping the word.
 */
function unsaidCost(run: readonly Sound[], phones: number, costs: Costs): number {
  if (run.length === 0) return 0;
  if (run.length === 1 || !run.some(({ phone }) => isVowel(phone)))
    return costs.unsaid + costs.unsaidFurther * (run.length - 1);
  const share = run.length / (phones - 1.5);
  return Math.max(costs.unsaidSyllable + costs.unsaidFurther * (run.length - 2), share * skipCost(phones, costs));
}

export class WordGraph extends GraphBuilder {
  readonly slots: (Slot | undefined)[] = [];
  readonly #costs: Costs;

  constructor(costs: Costs) {
    super();
    this.#costs = costs;
  }

  /** Joins the words that end at `exits` to what follows, through an optional pause or other speech. */
  gap(exits: readonly Exit[]): Gap {
    const start = this.junction();
    const pause = this.state(SILENCE);
    const end = this.junction();
    for (const { state, cost, linked } of exits) this.arc(state, linked ? end : start, cost);
    this.arc(start, end);
    this.arc(start, pause, this.#costs.pause);
    this.arc(pause, end);
    const { first, last } = this.chain(OTHER_SPEECH, OTHER_SPEECH_FRAMES);
    for (const from of [start, pause]) this.arc(from, first, this.#costs.otherSpeech);
    this.arc(last, start);
    return { start, pause, end };
  }

  /** Every reading of the part numbered `index`. */
  readings(
    { readings, optional }: PromptPart,
    { index, entry, beside }: { index: number; entry: Exit; beside: Neighbours },
  ): Exit[] {
    const nodes = wordLattice(readings);
    const arrivals = new Map<LatticeNode, Exit[]>(nodes.map((node) => [node, []]));
    for (const node of nodes) {
      if (node.next.length === 0) continue;
      const startsPart = node === nodes[0];
      const from = startsPart ? entry : { state: this.gap(arrivals.get(node)!).end, cost: 0 };
      const previous = startsPart ? beside.previous : [];
      for (const { word, node: target } of node.next) {
        const next = [...firstPhones(target.next.map((edge) => edge.word)), ...(target.isEnd ? beside.next : [])];
        for (const pronunciation of word.pronunciations) {
          const sounds = soundsOf(word, pronunciation);
          const allowed = word.guessed ? sounds.map(() => []) : allowances(word, sounds, { previous, next });
          const variant = { part: index, startsPart, word, sounds, allowed };
          // Half of an optional word could be found in any "um".
          arrivals.get(target)!.push(...this.#variant(from, variant, !word.guessed && !optional));
        }
      }
    }
    return nodes.flatMap((node) => (node.isEnd ? arrivals.get(node)! : []));
  }

  #variant(entry: Exit, variant: Variant, mayDropPhones: boolean): Exit[] {
    const { sounds, word, allowed } = variant;
    const costs = this.#costs;
    // With more than half gone, a skipped word could be found in the ending of its neighbour.
    const mostUnsaid = mayDropPhones ? Math.min(sounds.length >> 1, MOST_UNSAID_PHONES) : 0;
    let exits = [entry];
    sounds.forEach(({ phone }, index) => {
      const before = exits;
      exits = [];
      const hesitation = index && !word.guessed ? this.state(HESITATION) : undefined;
      for (const { state, cost, unsaid = 0 } of before) {
        if (hesitation && !unsaid && state !== entry.state) this.arc(state, hesitation, cost + costs.hesitation);
        const reachesEdge = state === entry.state || unsaid + sounds.length - index <= mostUnsaid;
        if (unsaid >= mostUnsaid || (unsaid >= MOST_UNSAID_INSIDE && !reachesEdge)) continue;
        const run = sounds.slice(index - unsaid, index + 1);
        const added = unsaidCost(run, sounds.length, costs) - unsaidCost(run.slice(0, -1), sounds.length, costs);
        exits.push({ state, cost: cost + added, unsaid: unsaid + 1 });
      }
      for (const { as, linked, rule } of [{ as: phone, linked: false, rule: undefined }, ...allowed[index]!]) {
        const extra = rule ? costs.allowance : 0;
        if (as === null) {
          for (const exit of before)
            if (!exit.unsaid) exits.push({ state: exit.state, cost: exit.cost + extra, linked });
          continue;
        }
        const { first, last } = this.chain(PHONE_ID[as] + (word.guessed ? GUESSED : 0), PHONE_FRAMES);
        this.slots[first] = this.slots[last] = { variant, index, phone: as, rule };
        for (const { state, cost, unsaid = 0 } of before)
          if (unsaid <= MOST_UNSAID_INSIDE || state === entry.state) this.arc(state, first, cost + extra);
        if (hesitation) this.arc(hesitation, first, extra);
        exits.push({ state: last, cost: 0, linked });
      }
    });
    // A word with no phone left was skipped, which has an arc of its own.
    return exits.filter(({ state }) => state !== entry.state);
  }
}
