// A request for a token -> its grant, and the part of that which the subject's object keeps.

import type { Caller, Grant } from '../../shared/accounts.ts';
import { digest, promptDigest } from '../../shared/digest.ts';
import { Problem } from '../../shared/problem.ts';
import type { Pronunciations } from '../../shared/pronunciations.ts';
import type { TokenRequest } from '../../shared/requests.ts';
import { requireModel } from '../../shared/validate.ts';
import { newTokenId } from '../accounts/credentials.ts';
import { engine } from '../engine.ts';
import type { KeptGrant } from '../subject/rows.ts';
import { inPromptTurn, textsOf } from '../upload/prompt.ts';
import { requireAudioWithin } from '../upload/terms.ts';
import { ownerOf } from './context.ts';

type Asked = Omit<TokenRequest, 'ttlSeconds'>;

/** Stands in for the prompt of a token that names none, so that its pronunciations are still checked. */
const ANY_PROMPT = 'a';

/** A token's pronunciations serve all of its prompts, so no one prompt need have each word. */
function asOptional(pronunciations?: Pronunciations): Pronunciations | undefined {
  return pronunciations?.map((entry) => ({ ...entry, optional: true }));
}

/** Reads each prompt as an assessment will. A pronunciation whose word is in none of them is taken for a slip. */
async function requireReadable(caller: Caller, { text, texts, choices, accent, pronunciations }: Asked): Promise<void> {
  const fields = { text, choices, accent, pronunciations };
  await inPromptTurn(ownerOf(caller), textsOf(fields) + (texts ?? []).join(''), (options): Promise<unknown> => {
    if (text !== undefined || choices) return engine.readTask(fields, options);
    if (texts) return engine.requireReadable({ texts, accent, pronunciations }, options);
    return engine.readTask({ text: ANY_PROMPT, pronunciations: asOptional(pronunciations) });
  });
}

function withDigests(texts: readonly string[]): Promise<KeptGrant['texts']> {
  return Promise.all(texts.map(async (text) => ({ prompt: await promptDigest(text), text })));
}

/** What a token could never score is refused now, and not when a candidate has recorded. */
export async function grantOf(caller: Caller, asked: Asked): Promise<{ grant: Grant; kept?: KeptGrant }> {
  const { text, texts, choices, pronunciations, ...small } = asked;
  if (text !== undefined && texts) throw new Problem('invalid_request', 'Send "text" or "texts", and not both.');
  if (texts && choices)
    throw new Problem('invalid_request', 'A token with "choices" scores only those, so it takes no "texts".');
  requireModel(asked.model, await engine.modelName());
  requireAudioWithin(caller.tenant.retainSeconds, asked.retainAudioSeconds);
  const kept = {
    text,
    texts: texts && (await withDigests(texts)),
    choices,
    pronunciations: asOptional(pronunciations),
  };
  const isPartlyKept = Object.values(kept).some((part) => part !== undefined) || undefined;
  if (isPartlyKept) await requireReadable(caller, asked);
  const grant: Grant = {
    ...small,
    id: newTokenId(),
    issuedAt: Date.now(),
    prompt: text && (await promptDigest(text)),
    textCount: texts?.length,
    choicesDigest: choices && (await digest(choices)),
    isPartlyKept,
  };
  return { grant, kept: isPartlyKept && kept };
}
