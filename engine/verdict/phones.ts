// One phone's verdict and score. A wrong phone is one of Yoon's (2010) kinds: substitution, distortion or deletion.

import type { Accent, AssessedPhone, NamedPhone, Strictness } from '../../shared/assessment.ts';
import { areNear, CLASSES, classOf, ipa, isVowel, PHONE_ID, PHONES, SILENCE, type Sound } from '../../shared/phones.ts';
import { type AlignedPhone, FRAME_SECONDS, type Frames } from '../artifacts.ts';
import type { Thresholds } from '../manifest.ts';
import { argmax, logit, percent, round, sigmoid } from '../numbers.ts';
import { soundIn } from '../prompt/accents.ts';
import { ceilingIfMarked, ceilingIfWrong, PASS_MARKS } from './severity.ts';

export const UNTIMED = { start: null, end: null };

/** A sound that was surely another loses this share of what an examiner would give it. */
const WRONG_SOUND_LOSS = 0.5;
/** Half of that is lost this far beyond "plainly wrong", in log odds. */
const HALF_LOSS_LOG_ODDS = 3;
/** What twice a rival's gain adds. So half of `standard`'s gain is about as likely wrong as right, which fails `strict`. */
const RIVAL_LOG_ODDS_A_DOUBLING = 2;

export interface Terms {
  thresholds: Thresholds;
  strictness: Strictness;
  accent: Accent;
}

/** The classifier's two answers about a phone. */
export interface Answers {
  /** The probability of each phone having been said, and then of nothing. */
  said: Float32Array;
  /** That it was another phone, or missing. */
  wrong: number;
  /** That an examiner would mark it. */
  marked: number;
  /** What an examiner would give it. */
  rating: number;
}

export function timed({ startFrame, endFrame }: Frames): { start: number; end: number } {
  return { start: round(startFrame * FRAME_SECONDS, 2), end: round(endFrame * FRAME_SECONDS, 2) };
}

export function named(sound: Sound): NamedPhone {
  return { phone: sound.phone, ipa: ipa(sound) };
}

export function isUnsaid(phone: AlignedPhone): boolean {
  return phone.startFrame === phone.endFrame;
}

export function wrongProbability({ phone }: Sound, said: Float32Array): number {
  const own = PHONE_ID[phone];
  let wrong = 0;
  for (let id = 0; id < said.length; id++) if (id !== own) wrong += said[id]!;
  return Math.min(wrong, 1);
}

/** The answers, raised by a rival that has something else here. Its gain fails the phone where an added phone's would. */
export function withRival(answers: Answers, { rival }: AlignedPhone, thresholds: Thresholds): Answers {
  if (!rival) return answers;
  const { lenient, standard } = thresholds.extraPhoneGain;
  const reaching = (probability: number, gain: number): number =>
    sigmoid(logit(probability) + RIVAL_LOG_ODDS_A_DOUBLING * Math.log2(rival.gain / gain));
  const wrong = reaching(thresholds.plainlyWrong, standard);
  const marked = Math.max(answers.marked, reaching(thresholds.errorProbability, lenient));
  if (wrong <= answers.wrong) return { ...answers, marked };
  const said = new Float32Array(CLASSES);
  said[classOf(rival.phone)] = wrong;
  return { ...answers, said, wrong, marked };
}

/** The most that a word with this phone can score. */
export function ceilingOf({ marked, wrong }: Answers, thresholds: Thresholds): number {
  return Math.min(ceilingIfMarked(marked, thresholds), ceilingIfWrong(wrong, thresholds));
}

/** A sound is named only when it is likelier than all others together, and could stand for the one that was asked for. */
function fault(phone: AlignedPhone, said: Float32Array, accent: Accent): Partial<AssessedPhone> {
  const likeliest = argmax(said);
  const isLikely = said[likeliest]! > 0.5;
  if (isUnsaid(phone) || (isLikely && likeliest === SILENCE))
    return { ...UNTIMED, verdict: 'omitted', errorType: 'deletion' };
  const heard = isLikely ? PHONES[likeliest]! : phone.phone;
  return heard !== phone.phone && (isVowel(heard) === isVowel(phone.phone) || areNear(heard, phone.phone))
    ? { errorType: 'substitution', heard: named(soundIn(accent, heard)) }
    : { errorType: 'distortion' };
}

export function judgedPhone(
  phone: AlignedPhone,
  answers: Answers,
  { thresholds, strictness, accent }: Terms,
): AssessedPhone {
  const { said, wrong, marked, rating } = answers;
  const sureness = sigmoid(logit(wrong) - logit(thresholds.plainlyWrong) - HALF_LOSS_LOG_ODDS);
  const { start, end } = timed(phone);
  const judged: AssessedPhone = {
    phone: phone.phone,
    ipa: ipa(phone),
    start,
    end,
    score: percent(rating * (1 - WRONG_SOUND_LOSS * sureness)),
    errorProbability: round(strictness === 'lenient' ? marked : Math.max(marked, wrong), 3),
    verdict: 'correct',
  };
  if (ceilingOf(answers, thresholds) < PASS_MARKS[strictness])
    return { ...judged, verdict: 'mispronounced', ...fault(phone, said, accent) };
  return phone.acceptedAs ? { ...judged, acceptedAs: phone.acceptedAs } : judged;
}
