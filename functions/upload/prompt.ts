// How reading a long prompt shares the isolate's one thread, and its memory, with other requests.

import type { Fields } from '../../shared/requests.ts';
import { Admission } from '../isolate/admission.ts';
import { Budget, type Owner } from '../isolate/budget.ts';
import { giveWay } from '../isolate/turns.ts';

/** Long prompts that are read at once. Each holds up to a megabyte of readings while it is paused. */
const promptSlots = new Budget({ capacity: 4, keptForOtherTenants: 1, keptForOtherCallers: 1 });

const LONGEST_SENTENCE_CHARACTERS = 200;
/** A long prompt gives way as a recording of this length would. */
const ASSUMED_SECONDS = 60;
/** The engine offers a pause before each word that it must guess, which takes a few milliseconds. */
const GUESSES_A_TURN = 4;

/** All that will be read for a request, as one text. */
export function textsOf({ text = '', choices = [] }: Pick<Fields, 'text' | 'choices'>): string {
  return text + choices.join('');
}

/** Runs `read`, which is one of the engine's calls that read `text`. */
export async function inPromptTurn<T>(
  owner: Owner,
  text: string,
  read: (options: { pause?: () => Promise<void> }) => Promise<T>,
): Promise<T> {
  if (text.length <= LONGEST_SENTENCE_CHARACTERS) return read({});
  const slot = new Admission(promptSlots, owner);
  let guesses = 0;
  const pause = async (): Promise<void> => {
    if (++guesses % GUESSES_A_TURN === 0) await giveWay(ASSUMED_SECONDS);
  };
  try {
    await slot.hold(1);
    await giveWay(ASSUMED_SECONDS);
    const result = await read({ pause });
    await giveWay(ASSUMED_SECONDS);
    return result;
  } finally {
    slot.release();
  }
}
