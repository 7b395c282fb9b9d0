/** The page that shows a chart defines these, for light and for dark. */
export const COLOURS = {
  accent: "var(--accent)",
  faint: "var(--faint)",
  paper: "var(--paper)",
  rule: "var(--rule)",
} as const;

export const SHARE_AXIS = { domain: [0, 1], ticks: [0, 0.5, 1], tickFormat: ".0%", tickSize: 0 };
