// What the figures are meant to reach, by their names in JSON.

export interface Goal {
  title: string;
  better: 'higher' | 'lower';
  target: number;
  /** For the gate: how much worse than the shipped models counts as chance. Without it, the figure is too noisy to gate. */
  slack?: number;
  /** For the gate: a worse value is a fault, whatever the shipped models do. */
  fault?: number;
}

type Limits = Omit<Goal, 'title' | 'better'>;

const atLeast = (title: string, limits: Limits): Goal => ({ title, better: 'higher', ...limits });
const atMost = (title: string, limits: Limits): Goal => ({ title, better: 'lower', ...limits });

const CAUGHT = { target: 0.85, slack: 0.04, fault: 0.65 };
const RIGHT_FLAGGED = { target: 0.025, slack: 0.015, fault: 0.1 };

export const GOALS: Record<string, Goal> = {
  aloneCaught: atLeast('minimal pairs caught: words alone', CAUGHT),
  sentenceCaught: atLeast('minimal pairs caught: in sentences', CAUGHT),
  plantedCaught: atLeast('minimal pairs caught: a synthetic voice', CAUGHT),
  aloneWorstPair: atLeast('the worst pair: words alone', { target: 0.5 }),
  sentenceWorstPair: atLeast('the worst pair: in sentences', { target: 0.5 }),
  plantedWorstPair: atLeast('the worst pair: a synthetic voice', { target: 0.5 }),
  aloneRightFlagged: atMost('the right word flagged: words alone', RIGHT_FLAGGED),
  sentenceRightFlagged: atMost('the right word flagged: in sentences', RIGHT_FLAGGED),
  plantedRightFlagged: atMost('the right word flagged: a synthetic voice', RIGHT_FLAGGED),
  aloneRefused: atMost('a single word refused', { target: 0.005, slack: 0.01 }),
  prefixCaught: atLeast('an unsaid prefix caught', { target: 0.9, slack: 0.06, fault: 0.6 }),
  accuracyLost: atLeast('accuracy lost with a third of the words wrong', { target: 15, slack: 2, fault: 5 }),
  fluencyPaused: atMost('fluency with 2 s after every second word', { target: 60, slack: 3, fault: 80 }),
  phoneR: atLeast('lenient: phone r', { target: 0.69, slack: 0.015, fault: 0.5 }),
  phoneF1: atLeast('lenient: phone F1', { target: 0.58, slack: 0.02 }),
  wordF1: atLeast('lenient: word F1', { target: 0.61, slack: 0.02 }),
  sentenceR: atLeast('lenient: sentence r', { target: 0.8, slack: 0.02, fault: 0.5 }),
  candidateR: atLeast("a candidate's result: r with the experts' mean", { target: 0.92 }),
  standardErrorsFound: atLeast("standard: the experts' errors found", { target: 0.67, slack: 0.03 }),
  standardPassedFlagged: atMost('standard: phones that all passed, flagged', { target: 0.04, slack: 0.005 }),
  anotherSentenceRefused: atLeast('another sentence refused', { target: 0.98, slack: 0.02 }),
  trueReadingRefused: atMost('a true reading refused', { target: 0.01, slack: 0.005, fault: 0.05 }),
  nativesAboveAdults: atLeast('natives above other adults (AUC)', { target: 0.87, slack: 0.03 }),
  wrongStressCaught: atLeast('wrong stress caught', { target: 0.75, slack: 0.05 }),
  rightStressFlagged: atMost('right stress flagged', { target: 0.03, slack: 0.01 }),
  nativeWordsFlagged: atMost("natives' words flagged, in audiobooks", { target: 0.02, slack: 0.005 }),
  americanWordsFlagged: atMost("Americans' words flagged", { target: 0.02 }),
  britishWordsFlagged: atMost("Britons' words flagged", { target: 0.04 }),
  passageVerdictsKept: atLeast('verdicts kept when sentences are joined', { target: 0.97, slack: 0.015 }),
  silenceVerdictsKept: atLeast('verdicts kept after silence', { target: 0.97, slack: 0.015 }),
  pairAloneChosen: atLeast('the choice that was said: a minimal pair', { target: 0.97 }),
  rhymeChosen: atLeast('the choice that was said: six rhymes', { target: 0.97 }),
  choiceCalibration: atMost("the calibration error of a choice's probability", { target: 0.03 }),
  readingCountError: atMost("words correct a minute, from the experts' count", { target: 3 }),
};

/** How much worse `value` is than `other`; negative where it is better. */
export function shortfall({ better }: Goal, value: number, other: number): number {
  return better === 'higher' ? other - value : value - other;
}

export function isMet(goal: Goal, value: number | null): boolean {
  return value !== null && shortfall(goal, value, goal.target) <= 0;
}

export function describeTarget({ better, target }: Goal, format: (value: number) => string = String): string {
  return `${format(target)} ${better === 'higher' ? 'or more' : 'at most'}`;
}
