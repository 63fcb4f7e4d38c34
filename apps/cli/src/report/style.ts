import { Markup } from "./html.js";

export const STYLE: Markup = new Markup(`
body { margin: 0; font: 16px/1.5 system-ui, sans-serif; color: #1c1c1c; background: #fff; }
main { max-width: 60rem; margin: auto; padding: 1rem 1rem 3rem; }
h1, p, li, figcaption { overflow-wrap: anywhere; }
h1 { font-size: 1.6rem; margin-bottom: 0; }
h2 { font-size: 1.2rem; margin: 2rem 0 0.5rem; padding-top: 1rem; border-top: 1px solid #ddd; }
h3 { font-size: 1rem; margin: 0; }
figure { margin: 0; break-inside: avoid; }
figcaption, .note { color: #555; font-size: 0.9rem; }
svg { width: 100%; margin-bottom: 0.5rem; overflow: visible; }
.side-by-side { display: grid; gap: 1.5rem 2rem; grid-template-columns: repeat(auto-fill, minmax(min(22rem, 100%), 1fr)); align-items: start; }
.warning { padding: 0.5rem 0.75rem; background: #fff4d6; border-left: 4px solid #e69f00; }
.scroller { overflow-x: auto; margin: 0.5rem 0; }
table { border-collapse: collapse; font-size: 0.9rem; font-variant-numeric: tabular-nums; }
th, td { padding: 0.3rem 0.7rem; border-bottom: 1px solid #e4e4e4; text-align: left; white-space: nowrap; }
.scores td:last-child { color: #555; white-space: normal; min-width: 16rem; }
.scores th::first-letter { text-transform: uppercase; }
.figures td, .figures thead th + th { text-align: right; }
@media (max-width: 40rem) {
  th, td { padding: 0.3rem 0.4rem; }
  .scores :is(th, td), .figures th { white-space: normal; }
  .scores tr > :last-child { display: none; }
}
`);
