// A recording that is chosen as a file, or dropped on the page.

import { byId } from './dom.ts';

export function watchFiles(take: (file: File) => void): void {
  const input = byId<HTMLInputElement>('file');
  byId('choose').onclick = () => input.click();
  input.onchange = () => {
    const chosen = input.files?.[0];
    if (chosen) take(chosen);
    input.value = '';
  };
  for (const type of ['dragover', 'dragleave', 'drop'] as const) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      document.body.classList.toggle('dropping', type === 'dragover');
      const dropped = event.dataTransfer.files[0];
      if (type === 'drop' && dropped) take(dropped);
    });
  }
}
