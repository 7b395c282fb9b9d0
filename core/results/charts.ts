// Figures and charts that the console's page shares with the report. They need nothing of Node.
export { runsBehind, type VariantCount } from "./browse/runs-behind.ts";
export { heatCell, SPLIT_TITLES } from "./html/charts/heat-map.ts";
export {
  costChart,
  costNote,
  errorBarChart,
  isWorthPlotting,
  keyOf,
  pointOf,
  reliabilityChart,
} from "./html/charts/plots.ts";
export { judgeFacts, PIN_NOTE } from "./scores/basis-wording.ts";
export { describeRounds, findingOf, incompleteCautions } from "./scores/finding.ts";
export { metricTable, reliabilityTable, ungrouped, type Figures } from "./scores/tables.ts";
export {
  columnName,
  count,
  dollars,
  duration,
  leaderboardNote,
  percent,
  placeOf,
  range,
  spent,
  unfinishedGroups,
} from "./scores/figures.ts";
export {
  describeBound,
  describeLead,
  LEAD_TITLE,
  leadCell,
  truthNotes,
  weighsLeads,
} from "./scores/lead-wording.ts";
