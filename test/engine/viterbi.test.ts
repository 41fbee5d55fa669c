import fc from 'fast-check';
import { expect, test } from 'vitest';
import { accounts, withoutMiddle } from '../../engine/evidence/alternatives.ts';
import { Kernels } from '../../engine/kernels/kernels.ts';
import { GraphBuilder } from '../../engine/search/graph-builder.ts';
import { atOnce } from '../../engine/steps.ts';
import { Random } from '../../models/evaluation/random.ts';
import { engine } from '../support/engine.ts';

const kernels = new Kernels(await engine.models.wasm('signal'));
const WIDTH = 3;

function build(columns, arcs, finals) {
  const builder = new GraphBuilder();
  for (const column of columns) builder.state(column);
  for (const arc of arcs) builder.arc(...arc);
  for (const final of finals) builder.final(...final);
  return builder.build();
}

/** The best score over every path, or over those that take the states of `along`. */
function exhaustive(columns, arcs, finals, emissions, along) {
  const frames = emissions.length / WIDTH;
  const finalCosts = new Map(finals);
  const enter = (state, frame) => {
    if (columns[state] < 0) return leave(state, frame);
    if (frame === frames || (along && along[frame] !== state)) return -Infinity;
    return emissions[frame * WIDTH + columns[state]] + leave(state, frame + 1);
  };
  const leave = (state, frame) =>
    Math.max(
      frame === frames ? -(finalCosts.get(state) ?? Infinity) : -Infinity,
      columns[state] < 0 ? -Infinity : enter(state, frame),
      ...arcs.filter(([from]) => from === state).map(([, to, cost]) => enter(to, frame) - cost),
    );
  return leave(0, 0) + 0;
}

const graphs = fc.array(fc.integer({ min: -1, max: WIDTH - 1 }), { minLength: 1, maxLength: 6 }).chain((rest) => {
  const columns = [-1, ...rest];
  const state = fc.nat(rest.length);
  const allowed = ([from, to]) => columns[from] >= 0 || columns[to] >= 0 || from < to;
  const arcs = fc.array(fc.tuple(state, state, fc.nat(4)).filter(allowed), {
    minLength: 4,
    maxLength: 10,
    size: 'max',
  });
  const rows = fc.array(fc.array(fc.integer({ min: -9, max: 0 }), { minLength: WIDTH, maxLength: WIDTH }), {
    minLength: 1,
    maxLength: 4,
  });
  return fc.tuple(
    fc.constant(columns),
    arcs,
    fc.array(fc.tuple(state, fc.nat(3)), { minLength: 1 }),
    rows.map((all) => all.flat()),
  );
});

test('Viterbi finds what an exhaustive search does', () => {
  let withPath = 0;
  fc.assert(
    fc.property(graphs, ([columns, arcs, finals, emissions]) => {
      const best = exhaustive(columns, arcs, finals, emissions);
      const path = atOnce(kernels.viterbi(Float32Array.from(emissions), WIDTH, build(columns, arcs, finals), Infinity));
      expect((path?.score ?? -Infinity) + 0).toBe(best);
      if (!path) return;
      withPath++;
      expect(exhaustive(columns, arcs, finals, emissions, path.states)).toBe(best);
    }),
    { numRuns: 600 },
  );
  expect(withPath).toBeGreaterThan(200);
});

/** The best score, by the recurrence itself over every state, dropping what falls `beam` below the frame before's best. */
function byRecurrence(columns, arcs, final, emissions, beam) {
  let [scores, best] = [columns.map((_, state) => (state ? -Infinity : 0)), 0];
  for (let row = 0; ; row += WIDTH) {
    const next = scores.map((score, state) => (columns[state] < 0 ? -Infinity : score));
    for (const fromJunctions of [false, true]) {
      for (const [from, to, cost] of arcs) {
        const into = columns[to] < 0 ? scores : next;
        if (columns[from] < 0 === fromJunctions && scores[from] - cost > best - beam)
          into[to] = Math.max(into[to], scores[from] - cost);
      }
    }
    if (row === emissions.length) return scores[final] > best - beam ? scores[final] : -Infinity;
    scores = next.map((score, state) => score + (emissions[row + columns[state]] ?? 0));
    scores = scores.map((score) => (score > best - beam ? score : -Infinity));
    best = Math.max(...scores);
  }
}

test('a beam drops just what falls out of it, in graphs of many blocks', () => {
  let withPath = 0;
  for (let seed = 0; seed < 150; seed++) {
    const random = new Random(seed);
    const columns = [-1, ...Array.from({ length: 150 }, () => random.below(WIDTH + 1) - 1)];
    const arcs = columns.flatMap((column, from) =>
      [from + 1, random.below(columns.length)]
        .filter((to) => to < columns.length && (column >= 0 || columns[to] >= 0 || from < to))
        .map((to) => [from, to, to === from + 1 ? 0 : 3 + random.below(8)]),
    );
    const emissions = Float32Array.from({ length: 60 * WIDTH }, () => -random.below(5));
    const [final, beam] = [random.below(columns.length), 6.5 + random.below(14)];
    const path = atOnce(kernels.viterbi(emissions, WIDTH, build(columns, arcs, [[final, 0]]), beam));
    expect(path?.score ?? -Infinity, `seed ${seed}`).toBe(byRecurrence(columns, arcs, final, emissions, beam));
    withPath += Number(path !== null);
  }
  expect(withPath).toBeGreaterThan(40);
  expect(withPath).toBeLessThan(140);
});

test('a path through runs of like states takes only arcs that there are, and may end within a run', () => {
  let endedWithinRun = 0;
  for (let seed = 0; seed < 150; seed++) {
    const random = new Random(seed);
    const runs = Array.from({ length: 40 }, () => Array(1 + random.below(6)).fill(random.below(WIDTH)));
    const columns = [-1, ...runs.flat()];
    const anywhere = () => 1 + random.below(columns.length - 1);
    const arcs = [
      ...columns.slice(1).map((_, from) => [from, from + 1, Number(random.below(12) === 0)]),
      ...Array.from({ length: 25 }, () => [anywhere(), anywhere(), 2 + random.below(4)]),
    ];
    const emissions = Float32Array.from({ length: 150 * WIDTH }, () => -random.below(5));
    const final = anywhere();
    const path = atOnce(kernels.viterbi(emissions, WIDTH, build(columns, arcs, [[final, 0]]), Infinity));
    expect(path.score, `seed ${seed}`).toBe(byRecurrence(columns, arcs, final, emissions, Infinity));
    const costOf = (from, to) =>
      from === to ? 0 : Math.min(...arcs.filter((arc) => arc[0] === from && arc[1] === to).map((arc) => arc[2]));
    const walked = path.states.reduce(
      (score, state, t) => score - costOf(path.states[t - 1] ?? 0, state) + emissions[t * WIDTH + columns[state]],
      0,
    );
    expect([walked, path.states.at(-1)], `seed ${seed}`).toEqual([path.score, final]);
    endedWithinRun += Number(columns[final + 1] === columns[final]);
  }
  expect(endedWithinRun).toBeGreaterThan(50);
});

test('the path survives pauses and the sweeping of records', () => {
  // Every state of a long chain is entered anew on nearly every frame, which fills the records many times over.
  const states = 1500;
  const columns = [-1, ...Array.from({ length: states }, (_, state) => state % WIDTH)];
  const arcs = columns.slice(1).map((_, state) => [state, state + 1, 0]);
  const random = new Random(3);
  const truth = columns.slice(1).flatMap((_, state) => Array(1 + random.below(4)).fill(state + 1));
  const emissions = Float32Array.from(
    truth.flatMap((state) => [0, 1, 2].map((column) => (column === columns[state] ? 0 : random.between(-2, -1)))),
  );
  expect([...atOnce(kernels.viterbi(emissions, WIDTH, build(columns, arcs, [[states, 0]]), Infinity)).states]).toEqual(
    truth,
  );
});

test('the free decode around a phone tries every boundary', () => {
  const rows = fc.array(fc.array(fc.integer({ min: -9, max: 0 }), { minLength: 40, maxLength: 40 }), {
    minLength: 2,
    maxLength: 8,
  });
  fc.assert(
    fc.property(rows, fc.nat(38), fc.nat(38), fc.nat(38), (frames, a, q, b) => {
      const total = (id, start, end) => frames.slice(start, end).reduce((sum, row) => sum + row[id], 0);
      const cuts = [...frames.keys()].slice(1);
      const scores = (least, most) =>
        cuts.flatMap((i) =>
          cuts.filter((j) => j - i >= least && j - i <= most).map((j) => total(a, 0, i) + total(q, i, j) + total(b, j)),
        );
      const inputs = [
        Float32Array.from(frames.flat()),
        { id: a, startFrame: 0, endFrame: 1 },
        { id: b, startFrame: 1, endFrame: frames.length },
      ];
      expect(accounts(...inputs, 2).scores[q]).toBe(Math.max(...scores(2, 99)));
      expect(withoutMiddle(...inputs)).toBe(Math.max(...scores(0, 0)));
    }),
  );
});
