// What outlasts a reload. It ends with the tab, because a school's computer has many users.

type Name = 'token' | 'text' | 'texts' | 'accent' | 'strictness' | 'language' | 'contrast';

export function saved(name: Name): string | null {
  return sessionStorage.getItem(`phonemark-${name}`);
}

export function save(name: Name, value: string | undefined): void {
  if (value === undefined) sessionStorage.removeItem(`phonemark-${name}`);
  else sessionStorage.setItem(`phonemark-${name}`, value);
}
