// The conditions that a task runs under: its clock, and the evidence that it sees.
export {
  clockOf,
  conditionsKey,
  conditionsOf,
  hasEvidence,
  isRemote,
  type Conditions,
  type TableConditions,
} from "./loading/conditions.ts";
