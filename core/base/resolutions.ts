// What signed resolutions decided about each case, and where they clash.
export {
  closesDispute,
  conflictedCases,
  conflictsOf,
  resolutionsByCase,
  resolutionsLeadingTo,
  rewritesCase,
  whoDidWhat,
  type SignedResolution,
} from "./records/resolutions.ts";
