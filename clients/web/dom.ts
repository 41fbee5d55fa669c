type Child = Node | string | false | undefined;

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

function filled<T extends Element>(made: T, attributes: Record<string, string | number>, children: Child[]): T {
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children.filter((child) => child !== false && child !== undefined));
  return made;
}

/** Strings become text, never markup. */
export function element(
  tag: string,
  attributes: Record<string, string | number> = {},
  ...children: Child[]
): HTMLElement {
  return filled(document.createElement(tag), attributes, children);
}

export function shape(tag: string, attributes: Record<string, string | number> = {}, ...children: Child[]): SVGElement {
  return filled(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

export function fill(id: string, ...children: Child[]): void {
  byId(id).replaceChildren();
  filled(byId(id), {}, children);
}

export function button(attributes: Record<string, string>, ...children: Child[]): HTMLElement {
  return element('button', { type: 'button', ...attributes }, ...children);
}

/** A finding in bold, and what to do about it. */
export function note(title: string, text?: string): HTMLElement {
  return element('p', { class: 'note' }, element('b', {}, title), text);
}
