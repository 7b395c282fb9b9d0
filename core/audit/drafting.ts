// Drafting cases from briefs.
export { drafterSettingsOf } from "./drafting/context.ts";
export { draftEnvironment } from "./drafting/draft-environment.ts";
export { recordIncident, type IncidentRequest } from "./drafting/incident.ts";
export {
  gatherDrafting,
  isPending,
  summariseDrafting,
  type DraftingFacts,
} from "./drafting/standing.ts";
