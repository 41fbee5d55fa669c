// The states of one part of the prompt: its readings, their words' pronunciations, and each of their phones.
// A phone is two states in a row, so it lasts 40 ms at least. Arcs go round it where it may be left unsaid.

import { PHONE_ID, type Phone, parseSounds, SILENCE, type Sound } from '../../shared/phones.ts';
import type { PromptPart, PromptWord } from '../artifacts.ts';
import { soundsOf } from '../prompt/accents.ts';
import { type Allowance, allowances } from '../prompt/accepted-speech.ts';
import { GUESSED, HESITATION, OTHER_SPEECH } from './emissions.ts';
import { GraphBuilder } from './graph-builder.ts';
import type { Costs } from './settings.ts';
import { type LatticeNode, wordLattice } from './word-lattice.ts';

/** An added word lasts 120 ms at least. */
const OTHER_SPEECH_FRAMES = 6;
/** The longest run of unsaid phones, as in "inter-" or "-ment". Nor may a run be more than half of its word. */
const MOST_UNSAID_PHONES = 4;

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

export class WordGraph extends GraphBuilder {
  readonly slots: (Slot | undefined)[] = [];
  readonly #costs: Costs;

  constructor(costs: Costs) {
    super();
    this.#costs = costs;
  }

  /** States in a row, which together take `frames` or more. */
  chain(column: number, frames: number): { first: number; last: number } {
    const first = this.state(column);
    for (let state = first; state < first + frames - 1; state++) this.arc(state, this.state(column));
    return { first, last: first + frames - 1 };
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

  /** Every reading of the part numbered `index`. `following` are the phones that the next word can begin with. */
  readings(
    { readings }: PromptPart,
    { index, entry, following }: { index: number; entry: Exit; following: readonly Phone[] },
  ): Exit[] {
    const nodes = wordLattice(readings);
    const arrivals = new Map<LatticeNode, Exit[]>(nodes.map((node) => [node, []]));
    for (const node of nodes) {
      if (node.next.length === 0) continue;
      const startsPart = node === nodes[0];
      const from = startsPart ? entry : { state: this.gap(arrivals.get(node)!).end, cost: 0 };
      for (const { word, node: target } of node.next) {
        const next = [...firstPhones(target.next.map((edge) => edge.word)), ...(target.isEnd ? following : [])];
        for (const pronunciation of word.pronunciations) {
          const sounds = soundsOf(word, pronunciation);
          const allowed = word.guessed ? sounds.map(() => []) : allowances(word, sounds, next);
          arrivals.get(target)!.push(...this.#variant(from, { part: index, startsPart, word, sounds, allowed }));
        }
      }
    }
    return nodes.flatMap((node) => (node.isEnd ? arrivals.get(node)! : []));
  }

  #variant(entry: Exit, variant: Variant): Exit[] {
    const { sounds, word, allowed } = variant;
    const costs = this.#costs;
    const mostUnsaid = word.guessed ? 0 : Math.min(sounds.length >> 1, MOST_UNSAID_PHONES);
    let exits = [entry];
    sounds.forEach(({ phone }, index) => {
      const before = exits;
      exits = [];
      const hesitation = index && !word.guessed ? this.state(HESITATION) : undefined;
      for (const { state, cost, unsaid = 0 } of before) {
        if (hesitation && !unsaid && state !== entry.state) this.arc(state, hesitation, cost + costs.hesitation);
        if (unsaid < mostUnsaid)
          exits.push({ state, cost: cost + (unsaid ? costs.unsaidFurther : costs.unsaid), unsaid: unsaid + 1 });
      }
      for (const { as, linked, rule } of [{ as: phone, linked: false, rule: undefined }, ...allowed[index]!]) {
        const extra = rule ? costs.allowance : 0;
        if (as === null) {
          for (const exit of before)
            if (!exit.unsaid) exits.push({ state: exit.state, cost: exit.cost + extra, linked });
          continue;
        }
        const { first, last } = this.chain(PHONE_ID[as] + (word.guessed ? GUESSED : 0), 2);
        this.slots[first] = this.slots[last] = { variant, index, phone: as, rule };
        for (const { state, cost } of before) this.arc(state, first, cost + extra);
        if (hesitation) this.arc(hesitation, first, extra);
        exits.push({ state: last, cost: 0, linked });
      }
    });
    // A word with no phone left was skipped, which has an arc of its own.
    return exits.filter(({ state }) => state !== entry.state);
  }
}
