// The token, from the link's fragment or pasted in. It is checked before anyone records, and is never a key.

import { Phonemark, type TokenStatus } from '../library/index.ts';
import { byId, fill } from './dom.ts';
import { codeOf, explain } from './messages.ts';
import { save, saved } from './saved.ts';
import { showView } from './views.ts';

/** What a valid link opens. */
export interface Access {
  service: Phonemark;
  status: TokenStatus;
  /** Those of the link, which may have none. */
  texts: string[];
}

const TOKEN = /eyJ[\w-]+\.[\w-]+\.[\w-]+/;
const CHECK_MS = 10_000;
const NEW_LINK = 'Ask your teacher, or whoever sent it, for a new one.';

const NOTICES = {
  missing: ['Open your link to begin', 'This page works with a link from your teacher or school.'],
  checking: ['Checking your link…', ''],
  malformed: ['This link is not complete', 'Part of it is missing or changed. Copy the whole link and try again.'],
  key: ['That is a secret key', 'A key must never go into a page. Make a token with it, and use that.'],
  unauthorized: ['This link does not work', `It may have been copied wrongly, or cancelled. ${NEW_LINK}`],
  token_expired: ['This link has expired', NEW_LINK],
  attempts_used: ['This link has no tries left', NEW_LINK],
  unchecked: ['We could not check your link', ''],
};

export type Notice = keyof typeof NOTICES;

let checking: AbortController | undefined;

export function showNotice(notice: Notice, reason = NOTICES[notice][1]): void {
  const mayWork = notice === 'checking' || notice === 'unchecked';
  fill('access-title', NOTICES[notice][0]);
  fill('access-reason', reason);
  byId('access').dataset.notice = notice;
  byId('access-form').hidden = mayWork;
  byId('access-retry').hidden = notice !== 'unchecked';
  byId('tabs').hidden = true;
  showView('access');
}

/** If the error means that the link is of no more use, the notice that says so. */
export function noticeFor(error: unknown): Notice | undefined {
  const code = codeOf(error);
  return code === 'unauthorized' || code === 'token_expired' ? code : undefined;
}

/** A link is #token=…, and may add &text=… for each prompt. False if its token is malformed. */
function saveLink(link: URLSearchParams): boolean {
  if (link.has('token') || link.has('text')) save('texts', JSON.stringify(link.getAll('text').filter(Boolean)));
  if (link.get('text')) save('text', link.get('text')!);
  if (!link.has('token')) return true;
  const token = TOKEN.exec(link.get('token')!)?.[0];
  save('token', token);
  return Boolean(token);
}

async function check(): Promise<Access | undefined> {
  const token = saved('token');
  if (!token) return void showNotice('missing');
  showNotice('checking');
  const { signal } = checking!;
  const service = new Phonemark({ url: location.origin, token, retries: 2 });
  try {
    const status = await service.checkToken({ signal, timeoutMs: CHECK_MS });
    return { service, status, texts: JSON.parse(saved('texts') ?? '[]') };
  } catch (error) {
    if (signal.aborted) return;
    // A token of Azure's protocol is forbidden here.
    const notice = codeOf(error) === 'forbidden' ? 'unauthorized' : noticeFor(error);
    if (notice) showNotice(notice);
    else showNotice('unchecked', explain(error));
  }
}

export function watchAccess({ onLeave, onEnter }: { onLeave(): void; onEnter(access: Access): unknown }): void {
  const follow = async (link: URLSearchParams): Promise<void> => {
    onLeave();
    checking?.abort();
    checking = new AbortController();
    if (!saveLink(link)) return showNotice(link.get('token')!.startsWith('pm_') ? 'key' : 'malformed');
    const access = await check();
    if (access) onEnter(access);
  };
  const followAddress = (): void => {
    const link = new URLSearchParams(location.hash.slice(1));
    // Out of the address bar, so that it is not shared by mistake.
    history.replaceState(null, '', location.pathname);
    follow(link);
  };
  byId('access-form').onsubmit = (event) => {
    event.preventDefault();
    const field = byId<HTMLInputElement>('token');
    const pasted = field.value.trim();
    const link = new URLSearchParams(pasted.slice(pasted.indexOf('#') + 1));
    field.value = '';
    follow(link.has('token') ? link : new URLSearchParams({ token: pasted }));
  };
  byId('access-retry').onclick = () => follow(new URLSearchParams());
  addEventListener('hashchange', followAddress);
  followAddress();
}
