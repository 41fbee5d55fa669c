// A path through the prompt's graph, as the words and the other speech that it passes.

import { type Phone, SILENCE, type Sound } from '../../shared/phones.ts';
import type { Frames, PromptWord } from '../artifacts.ts';
import { type Emissions, OTHER_SPEECH, TALK } from './emissions.ts';
import type { PromptGraph } from './prompt-graph.ts';
import type { Slot, Variant } from './word-graph.ts';

/** A silence of a quarter of a second divides talk, so that no inserted word holds a pause. */
const TALK_PAUSE_FRAMES = 12;

/** A phone that went unsaid has no frames: it starts and ends where it would have been. */
export interface SpokenPhone extends Sound, Frames {
  /** The phone itself, or the one that a rule accepted for it. */
  alignedAs: Phone;
  /** The rule that accepted another phone for this one, or none at all. */
  acceptedAs?: string;
  /** All that the rules accept for it here. Null is nothing. */
  allowed: (Phone | null)[];
}

export interface SpokenWord extends Frames {
  word: PromptWord;
  /** Every phone of the pronunciation that fitted best. */
  phones: SpokenPhone[];
}

/** One pass through a part of the prompt. */
export interface Visit extends Frames {
  part: number;
  /** Empty where something else was said in the part's place. */
  words: SpokenWord[];
  /** The mean emission of its frames: 0 when each is the likeliest class. */
  fit: number;
}

interface Pass extends Frames {
  variant: Variant;
  /** By the phone's index. */
  segments: (Frames & { slot: Slot })[];
}

function spokenWord({ variant, segments, startFrame, endFrame }: Pass, touchesNext: boolean): SpokenWord {
  let frame = startFrame;
  const phones = variant.sounds.map((sound, index): SpokenPhone => {
    const segment = segments[index];
    const allowances = variant.allowed[index]!.filter(({ linked }) => touchesNext || !linked);
    const rule = segment ? segment.slot.rule : allowances.find(({ as }) => as === null)?.rule;
    const start = segment?.startFrame ?? frame;
    frame = segment?.endFrame ?? frame;
    const alignedAs = segment?.slot.phone ?? sound.phone;
    const allowed = allowances.map(({ as }) => as);
    return { ...sound, startFrame: start, endFrame: frame, alignedAs, allowed, ...(rule && { acceptedAs: rule }) };
  });
  return { word: variant.word, phones, startFrame, endFrame };
}

/** `states` has the path's state at each frame from `firstFrame` on. */
export function visitsOf(
  { states, firstFrame }: { states: Int32Array; firstFrame: number },
  { slots, swaps, columns }: PromptGraph,
  { scores, width }: Emissions,
): { visits: Visit[]; otherSpeech: Frames[] } {
  const visits: (Omit<Visit, 'words'> & { passes: Pass[] })[] = [];
  const otherSpeech: Frames[] = [];
  let lastState = 0;
  let counted = 0;
  states.forEach((state, step) => {
    const startFrame = firstFrame + step;
    const endFrame = startFrame + 1;
    const slot = slots[state];
    const part = slot?.variant.part ?? swaps.get(state);
    const column = columns[state]!;
    const score = scores[startFrame * width + column]!;
    let visit = visits.at(-1);
    if (part === undefined) {
      if (column !== OTHER_SPEECH && (column !== TALK || score === scores[startFrame * width + SILENCE])) return;
      const last = otherSpeech.at(-1);
      const reach = startFrame - (column === TALK ? TALK_PAUSE_FRAMES : 0);
      if (last && last.endFrame >= reach && last.endFrame > (visit?.endFrame ?? 0)) last.endFrame = endFrame;
      else otherSpeech.push({ startFrame, endFrame });
      return;
    }

    // Within one pass through a word, state numbers only rise.
    const isNewWord = part !== visit?.part || slot?.variant !== visit.passes.at(-1)?.variant || state < lastState;
    lastState = state;
    if (!visit || (isNewWord && (slot?.variant.startsPart ?? true))) {
      visit = { part, passes: [], fit: 0, startFrame, endFrame };
      visits.push(visit);
      counted = 0;
    }
    visit.endFrame = endFrame;
    visit.fit += (score - visit.fit) / ++counted;
    if (!slot) return;
    if (isNewWord) visit.passes.push({ variant: slot.variant, segments: [], startFrame, endFrame });
    const pass = visit.passes.at(-1)!;
    pass.segments[slot.index] ??= { slot, startFrame, endFrame };
    pass.endFrame = pass.segments[slot.index]!.endFrame = endFrame;
  });

  const starts = new Set(visits.flatMap((visit) => [visit, ...visit.passes].map(({ startFrame }) => startFrame)));
  return {
    visits: visits.map(({ passes, ...visit }) => ({
      ...visit,
      words: passes.map((pass) => spokenWord(pass, starts.has(pass.endFrame))),
    })),
    otherSpeech,
  };
}
