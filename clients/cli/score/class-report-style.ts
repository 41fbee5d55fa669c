/** For a screen of any width, and for paper. */
export const STYLE = `
  :root { --ink: #1c2430; --soft: #5b6675; --line: #dde2e8; --blue: #1f5fa8; --red: #b3261e; --amber: #8a5300; --green: #1b6b3a }
  body { font: 16px/1.5 system-ui, sans-serif; color: var(--ink); background: #fff; max-width: 56rem; margin: 2rem auto; padding: 0 1rem;
    overflow-wrap: break-word; print-color-adjust: exact }
  h1 { font-size: 1.6rem; line-height: 1.25; margin: 0 }
  h2 { font-size: 1.2rem; margin: 2.2rem 0 .6rem }
  h3 { font-size: 1.1rem; margin: 0 }
  p { margin: .4rem 0 }
  a { color: var(--blue) }
  small, .aside, .key, thead, summary { color: var(--soft); font-size: .875rem; font-weight: normal }
  .note { color: var(--amber); text-align: left }
  .scroll { overflow-x: auto; margin: 1rem 0 }
  table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }
  th, td { padding: .4rem .6rem; text-align: right; border-bottom: 1px solid var(--line); font-weight: normal; vertical-align: baseline }
  thead th { vertical-align: bottom; line-height: 1.25 }
  tr > :nth-child(-n + 2) { text-align: left }
  tr > :first-child { padding-left: 0; min-width: 6rem }
  .rate { display: flex; align-items: center; gap: .6rem; width: min(14rem, 22vw) }
  .rate b { width: 3ch; text-align: right }
  .rate em { width: 1ch; margin: 0 -.3rem 0 -.5rem; font-style: normal }
  .rate span { flex: 1 }
  .rate i { display: block; height: .6rem; border-radius: 2px; background: var(--blue) }
  .hard, .key { display: flex; flex-wrap: wrap; gap: .4rem 1.5rem; list-style: none; padding: 0; margin: 0 0 1rem }
  .hard { gap: .4rem; color: var(--soft) }
  .hard li { background: #f1f4f8; border-radius: 4px; padding: .15rem .6rem }
  .hard b { color: var(--ink); margin-right: .2rem }
  section { border-top: 1px solid var(--line); padding: 1.1rem 0; break-inside: avoid }
  .passage, .key span { font-family: Georgia, serif; font-size: 1.15rem; color: var(--ink) }
  .passage { line-height: 1.9; white-space: pre-line }
  sup { font: bold .7rem system-ui, sans-serif; line-height: 0; margin-left: 1px }
  span.misread, span.skipped, span.late { color: var(--red); background: #fdecea; border-radius: 3px }
  .misread { text-decoration: underline 2px; text-underline-offset: .2em }
  .skipped { text-decoration: line-through }
  span.selfCorrected { color: var(--green) }
  .accented { text-decoration: underline dotted 2px var(--amber); text-underline-offset: .2em }
  span.added { color: var(--blue) }
  span.unreached { color: #6d7784; font-style: italic }
  .unreached::before { content: "] "; color: var(--ink); font: bold 1.3rem system-ui, sans-serif }
  summary { cursor: pointer }
  details ul { margin: .3rem 0; font-size: .9rem }
  @media (max-width: 40rem) { .rate { width: auto } .rate span { display: none } tr > :first-child { min-width: 0 } th, td { padding: .4rem .3rem } }
  @media print { body { margin: 0; max-width: none; font-size: 13px } details { display: none } a { color: inherit; text-decoration: none } }`;
