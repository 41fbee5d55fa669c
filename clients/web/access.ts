// The token, from the link's fragment or pasted in. It lasts as long as the tab, and is never a key.

import { byId } from './dom.ts';

const STORED = 'phonemark-token';
const TOKEN = /eyJ[\w-]+\.[\w-]+\.[\w-]+/;

export function currentToken(): string | null {
  return sessionStorage.getItem(STORED);
}

export function setToken(token: string | undefined): void {
  if (token) sessionStorage.setItem(STORED, token);
  else sessionStorage.removeItem(STORED);
  byId('access').hidden = Boolean(token);
}

/** A link is #token=…, and may add &text=… for the prompt. */
function readLink(): void {
  const link = new URLSearchParams(location.hash.slice(1));
  setToken(TOKEN.exec(link.get('token') ?? currentToken() ?? '')?.[0]);
  if (link.has('text')) byId<HTMLTextAreaElement>('prompt').value = link.get('text')!;
  // Out of the address bar, so that it is not shared by mistake.
  link.delete('token');
  history.replaceState(null, '', link.has('text') ? `#${link}` : location.pathname);
}

export function watchAccess(): void {
  const field = byId<HTMLInputElement>('token');
  byId('access').onsubmit = (event) => {
    event.preventDefault();
    setToken(TOKEN.exec(field.value)?.[0]);
    field.value = '';
    if (currentToken()) byId('trouble').textContent = '';
    else
      byId('access-help').textContent =
        'That is not a token. A token begins with "eyJ". A key must never be put in a page.';
    byId(currentToken() ? 'prompt' : 'token').focus();
  };
  addEventListener('hashchange', readLink);
  readLink();
}
