// A part's readings with their common beginnings and endings merged. A year has a dozen readings that differ in a word
// or two, and the search's cost follows the number of words that it holds.

import type { PromptWord } from '../artifacts.ts';

/** A place between two words. */
export interface LatticeNode {
  next: { word: PromptWord; node: LatticeNode }[];
  /** A reading may end here. */
  isEnd: boolean;
}

/** The lattice whose paths are exactly these readings. The start is first, and every word leads to a later node. */
export function wordLattice(readings: readonly (readonly PromptWord[])[]): LatticeNode[] {
  const key = (word: PromptWord): string => (readings.length > 1 ? JSON.stringify(word) : '');
  const nodes = new Map<string, { node: LatticeNode; id: number }>();
  const nodeOf = (group: readonly (readonly PromptWord[])[], position: number): { node: LatticeNode; id: number } => {
    const longer = group.filter((words) => words.length > position);
    const names = longer.map((words) => key(words[position]!));
    const branches = [...new Set(names)].map((name) => {
      const same = longer.filter((_, index) => names[index] === name);
      return { name, word: same[0]![position]!, ...nodeOf(same, position + 1) };
    });
    const isEnd = longer.length < group.length;
    const continuations = `${isEnd} ${branches.map(({ name, id }) => name + id).sort()}`;
    if (!nodes.has(continuations))
      nodes.set(continuations, {
        node: { next: branches.map(({ word, node }) => ({ word, node })), isEnd },
        id: nodes.size,
      });
    return nodes.get(continuations)!;
  };
  nodeOf(readings, 0);
  return [...nodes.values()].map(({ node }) => node).reverse();
}
