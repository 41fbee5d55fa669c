import type { Graph } from '../kernels/kernels.ts';

/** Collects states and arcs for the Viterbi kernel. A junction's arcs to other junctions must lead to later ones. */
export class GraphBuilder {
  readonly #columns: number[] = [];
  readonly #finals: number[] = [];
  readonly #arcs = { from: [] as number[], to: [] as number[], cost: [] as number[] };

  /** A state that takes one frame or more. */
  state(column: number): number {
    this.#finals.push(-Infinity);
    return this.#columns.push(column) - 1;
  }

  /** A state that takes no time. The first one made is the start. */
  junction(): number {
    return this.state(-1);
  }

  /** States in a row, which together take `frames` or more. */
  chain(column: number, frames: number): { first: number; last: number } {
    const first = this.state(column);
    for (let state = first; state < first + frames - 1; state++) this.arc(state, this.state(column));
    return { first, last: first + frames - 1 };
  }

  arc(from: number, to: number, cost = 0): void {
    this.#arcs.from.push(from);
    this.#arcs.to.push(to);
    this.#arcs.cost.push(cost);
  }

  final(state: number, cost = 0): void {
    this.#finals[state] = -cost;
  }

  build(): Graph {
    const { from, to, cost } = this.#arcs;
    const firstArcs = new Int32Array(this.#columns.length + 1);
    for (const state of from) firstArcs[state + 1]!++;
    for (let state = 1; state < firstArcs.length; state++) firstArcs[state]! += firstArcs[state - 1]!;
    const next = firstArcs.slice();
    const targets = new Int32Array(from.length);
    const weights = new Float32Array(from.length);
    from.forEach((state, arc) => {
      targets[next[state]!] = to[arc]!;
      weights[next[state]!++] = -cost[arc]!;
    });
    return {
      columns: Int32Array.from(this.#columns),
      finals: Float32Array.from(this.#finals),
      firstArcs,
      targets,
      weights,
    };
  }
}
