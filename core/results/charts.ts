// Figures and charts that the console's page shares with the report. They need nothing of Node.
export { runsBehind, type VariantCount } from "./browse/runs-behind.ts";
export { heatCell, SPLIT_TITLES } from "./html/charts/heat-map.ts";
export { costChart, errorBarChart, keyOf, pointOf, reliabilityChart } from "./html/charts/plots.ts";
export {
  count,
  dollars,
  duration,
  percent,
  placeOf,
  range,
  spent,
  unfinishedGroups,
  unjudgedCaution,
} from "./scores/figures.ts";
export {
  describeBound,
  describeLead,
  LEAD_TITLE,
  leadCell,
  truthNotes,
  weighsLeads,
} from "./scores/lead-wording.ts";
