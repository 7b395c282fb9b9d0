// Drafting cases from briefs.
export { draftEnvironment } from "./drafting/draft-environment.ts";
export { drafterSettingsOf } from "./drafting/drafter.ts";
export { recordIncident, type IncidentRequest } from "./drafting/incident.ts";
export {
  gatherDrafting,
  isPending,
  summariseDrafting,
  type DraftingFacts,
} from "./drafting/standing.ts";
