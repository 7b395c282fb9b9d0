import { html } from "./markup.ts";

// prettier-ignore
export const STYLE = html`
:root {
  color-scheme: light dark;
  --paper: #fff; --panel: #f4f6f8; --ink: #16202a; --faint: #5a6774; --rule: #dde2e7;
  --accent: #14608f; --alarm: #a3341b; --caution: #fdf3e1;
  --heat-1: #fdf0e6; --heat-2: #f9d5bc; --heat-3: #f0a97f; --heat-4: #b04a24; --heat-5: #7d2a12;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --paper: #12171d; --panel: #1b232b; --ink: #e6ebf0; --faint: #9aa8b5; --rule: #2e3944;
    --accent: #6db9ea; --alarm: #ff9f85; --caution: #30261a;
    --heat-1: #2d221d; --heat-2: #4d2e1e; --heat-3: #7d4022; --heat-4: #dd8a58; --heat-5: #f7b88f;
  }
}
* { box-sizing: border-box; print-color-adjust: exact; }
body {
  max-width: 1040px; margin: 0 auto; padding: 44px 24px 64px; overflow-wrap: anywhere;
  background: var(--paper); color: var(--ink); font: 15px/1.5 system-ui, sans-serif;
}
h1 { margin: 0; font-size: 2.3rem; line-height: 1.2; letter-spacing: -.02em; }
h2 { margin: 44px 0 2px; font-size: 1.25rem; }
h3 { margin: 20px 0 4px; font-size: .95rem; }
p, ul { margin: 8px 0 12px; }
ul { padding-left: 20px; }
small, .aside { color: var(--faint); font-weight: 400; }
small { display: block; font-size: .8rem; }
code, pre { font: .82rem/1.5 ui-monospace, monospace; }
pre { margin: 6px 0; padding: 10px 12px; border-radius: 6px; background: var(--panel); white-space: pre-wrap; }
pre, td, th, ul, dd, h3, figcaption { overflow: clip; }
.kicker { margin: 0; color: var(--accent); font-size: .78rem; font-weight: 600; letter-spacing: .08em; text-transform: uppercase; }
.finding { margin: 18px 0; font-size: 1.15rem; }
.caution { margin: 10px 0; padding: 9px 14px; border-left: 4px solid var(--alarm); background: var(--caution); }
.total { display: inline-block; margin: 0 4px 4px 0; padding: 2px 10px; border: 1px solid; border-radius: 6px; }
.alarm { color: var(--alarm); font-weight: 600; }
.tiles, .multiples, .pair { display: grid; gap: 12px; }
.tiles { grid-template-columns: repeat(auto-fit, minmax(150px, 1fr)); }
.tiles div { padding: 12px 16px; border-radius: 8px; background: var(--panel); }
.tiles b { display: block; font-size: 1.7rem; line-height: 1.25; }
.multiples { grid-template-columns: repeat(auto-fill, minmax(160px, 1fr)); gap: 20px; }
.pair { grid-template-columns: repeat(auto-fit, minmax(min(400px, 100%), 1fr)); gap: 8px 24px; }
figure { margin: 0; }
figcaption { font-size: .9rem; font-weight: 600; }
.chart { display: block; max-width: 100%; height: auto; font: 11px system-ui, sans-serif; }
td .chart { margin-left: auto; width: clamp(100px, 19vw, 200px); max-width: none; }
.scrolls { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: .9rem; font-variant-numeric: tabular-nums; }
th, td { padding: 6px 7px; border-bottom: 1px solid var(--rule); text-align: right; }
td { white-space: nowrap; }
th:first-child { min-width: clamp(125px, 22vw, 190px); padding-left: 0; text-align: left; }
thead th { color: var(--faint); font-size: .74rem; vertical-align: bottom; overflow-wrap: normal; }
.rank { float: left; width: 2.2em; height: 2.6em; color: var(--faint); }
.heat th, .heat td { padding: 2px 4px; border: 2px solid var(--paper); font-size: .78rem; text-align: center; }
.heat { margin-bottom: 14px; }
.heat thead th:not(:first-child) { min-width: 2.4em; }
.heat thead th { overflow-wrap: anywhere; }
.heat th:first-child { width: 32%; text-align: left; }
.heat tbody th { font-weight: 400; }
@media (min-width: 900px) { .heat { table-layout: fixed; } }
.upright { max-height: 150px; writing-mode: vertical-rl; rotate: 180deg; text-align: left; }
.shade-0 { background: var(--panel); color: var(--faint); }
.shade-1 { background: var(--heat-1); }
.shade-2 { background: var(--heat-2); }
.shade-3 { background: var(--heat-3); }
.shade-4 { background: var(--heat-4); color: var(--paper); }
.shade-5 { background: var(--heat-5); color: var(--paper); }
article { margin: 14px 0; padding: 0 16px 10px; border: 1px solid var(--rule); border-radius: 8px; }
dl { display: grid; grid-template-columns: 7em 1fr; gap: 6px 12px; }
dt { color: var(--faint); }
dd { grid-column: 2; margin: 0; }
@media (max-width: 600px) {
  body { padding: 24px 14px; }
  th, td { padding: 6px 4px; }
  td small { font-size: .7rem; }
  .heat td { padding: 2px; }
  .heat thead:has(th:nth-child(5)) span { max-height: 150px; writing-mode: vertical-rl; rotate: 180deg; text-align: left; }
}
@media print {
  body { padding: 0; font-size: 12px; }
  h2, h3, h2 + p { break-after: avoid; }
  tr, figure, pre, .tiles { break-inside: avoid; }
  .scrolls { overflow: visible; }
  th, td, thead th, small { font-size: 9px; }
  th, td { padding: 3px; }
  td .chart { width: 110px; }
}
`;
