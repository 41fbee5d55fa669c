// Agreement with the experts of the learners' corpus.

import type { Strictness } from '../../../shared/assessment.ts';
import { isVowel } from '../../../shared/phones.ts';
import {
  byPromptWord,
  expertPairs,
  MISPRONOUNCED,
  ourPairs,
  type Pairs,
  pronunciationsOf,
  textOf,
} from '../agreement.ts';
import { wordIdentityBaseline } from '../baseline.ts';
import type { Outcome } from '../batches.ts';
import { curvesOf } from '../curves.ts';
import { fairness } from '../fairness.ts';
import { type Figures, meanRow, type Row, row, section } from '../figures.ts';
import { calibrationError, correlation, f1, type Metric, precision, recall } from '../metrics.ts';
import type { Context, Findings } from '../part.ts';

/** Makes rows of one kind of pair, each beside the experts' own figure. */
function rowsOf(ours: Pairs, experts: Pairs): (title: string, metric: Metric, kind: keyof Pairs) => Row {
  return (title, metric, kind) => row(title, metric, ours[kind], experts[kind]);
}

function lenientFigures(given: Pairs, lexicon: Pairs, experts: Pairs): Figures {
  const withPhones = rowsOf(given, experts);
  const withLexicon = rowsOf(lexicon, experts);
  return {
    ...section("Against the experts: lenient, with the corpus's phones", {
      phoneR: withPhones('phone r', correlation, 'phoneScore'),
      phoneF1: withPhones('phone F1', f1, 'phoneVerdict'),
      phonePrecision: withPhones('phone precision', precision, 'phoneVerdict'),
      phoneRecall: withPhones('phone recall', recall, 'phoneVerdict'),
      phoneF1BelowHalf: withPhones('phone F1, experts below 0.5', f1, 'plainlyWrong'),
      calibrationError: withPhones('expected calibration error', calibrationError, 'probability'),
      wordF1: withPhones('word F1', f1, 'wordVerdict'),
      wordR: withPhones('word r', correlation, 'wordScore'),
      stressR: withPhones('stress r', correlation, 'stressScore'),
      stressPrecision: withPhones('stress precision', precision, 'stressVerdict'),
      sentenceR: withPhones('sentence r', correlation, 'sentenceScore'),
      accuracyR: withPhones('accuracy r', correlation, 'accuracy'),
      fluencyR: withPhones('fluency r', correlation, 'fluency'),
      prosodyR: withPhones('prosody r', correlation, 'prosody'),
    }),
    ...section('Against the experts: lenient, with our own lexicon', {
      lexiconWordF1: withLexicon('word F1', f1, 'wordVerdict'),
      lexiconWordPrecision: withLexicon('word precision', precision, 'wordVerdict'),
      lexiconWordRecall: withLexicon('word recall', recall, 'wordVerdict'),
      lexiconWordR: withLexicon('word r', correlation, 'wordScore'),
      lexiconSentenceR: withLexicon('sentence r', correlation, 'sentenceScore'),
    }),
  };
}

function stricterFigures(strictness: Strictness, { phoneVerdict, phoneScore }: Pairs): Figures {
  const passedByAll = phoneVerdict.filter((_, index) => phoneScore[index]!.truth === 2);
  return section(`Against the experts: ${strictness}, with the corpus's phones`, {
    [`${strictness}ErrorsFound`]: row("the experts' errors found", recall, phoneVerdict),
    [`${strictness}PassedFlagged`]: meanRow('phones that all passed, flagged', passedByAll, ({ ours }) => ours),
    [`${strictness}PhonePrecision`]: row('phone precision', precision, phoneVerdict),
  });
}

function heardFigures({ learners }: Context, outcomes: readonly Outcome[]): Figures {
  const phones = learners.flatMap(({ speaker }, index) =>
    (outcomes[index]?.words ?? []).flatMap((word) => word.phones.map((phone) => ({ ...phone, speaker }))),
  );
  const wrong = phones.filter(({ verdict }) => verdict === 'mispronounced');
  return section("The sound that was heard, in learners' mispronounced phones", {
    learnerHeardNamed: meanRow('one is named', wrong, ({ heard }) => heard !== undefined),
    learnerHeardSwapsVowel: meanRow('of those, a vowel for a consonant or the reverse', wrong, ({ phone, heard }) =>
      heard ? isVowel(heard.phone) !== isVowel(phone) : [],
    ),
  });
}

/** A real error is any that the experts marked in the target, whatever was said for it. */
function practiceFigures({ learners }: Context, outcomes: readonly Outcome[]): Figures {
  const entries = learners.flatMap(({ speaker, scores }, index) => {
    const outcome = outcomes[index];
    const assessed = byPromptWord(
      scores.words.map(({ text }) => text),
      outcome,
    );
    return (outcome?.practice?.feedback ?? []).map(({ word, phone, target, heard }) => {
      const at = assessed.findIndex(([first]) => first === outcome!.words[word]);
      return { speaker, rating: scores.words[at]?.['phones-accuracy'][phone], isTarget: heard?.phone === target.phone };
    });
  });
  const passed = entries.filter(({ rating }) => rating === 2);
  const wrong = entries.filter(({ rating = 2 }) => rating < MISPRONOUNCED);
  return section('Practice feedback for Mandarin speakers', {
    practicePassedHeard: meanRow('the target heard, where all experts passed it', passed, ({ isTarget }) => isTarget),
    practiceErrorsHeard: meanRow('not heard, where they marked an error', wrong, ({ isTarget }) => !isTarget),
  });
}

export async function experts(context: Context): Promise<Findings> {
  const { learners, training, judge, traits } = context;
  if (learners.length === 0) return { figures: {} };
  const withPhones = (strictness: Strictness): Promise<Outcome[]> =>
    Promise.all(
      learners.map((one) =>
        judge(one.path, {
          text: textOf(one),
          pronunciations: pronunciationsOf(one.scores.words),
          practice: { firstLanguage: 'zh' },
          strictness,
        }),
      ),
    );
  const [lenient, standard, strict, withLexicon] = await Promise.all([
    withPhones('lenient'),
    withPhones('standard'),
    withPhones('strict'),
    Promise.all(learners.map((one) => judge(one.path, { text: textOf(one), strictness: 'lenient' }))),
  ]);
  const given = ourPairs(learners, lenient);
  const lexicon = ourPairs(learners, withLexicon);
  const baseline = wordIdentityBaseline(training, training.length ? learners : []);
  return {
    figures: {
      ...lenientFigures(given, lexicon, expertPairs(learners)),
      ...stricterFigures('standard', ourPairs(learners, standard)),
      ...stricterFigures('strict', ourPairs(learners, strict)),
      ...heardFigures(context, standard),
      ...practiceFigures(context, standard),
      ...section('Word-identity baseline', {
        baselinePhoneF1: row('phone F1', f1, baseline.phones),
        baselineWordF1: row('word F1', f1, baseline.words),
      }),
    },
    notScored: lenient.filter((outcome) => !outcome?.scores).length,
    fairness: traits.map((trait) => fairness(trait, learners, lexicon.sentenceScore)),
    curves: curvesOf(given),
  };
}
