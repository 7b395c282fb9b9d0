import type { Provenance } from "../../../schemas/drafting.ts";
import type { Environment } from "./dataset.ts";
import { unique } from "../../base/values.ts";

export const PROVENANCE_FOLDER = "hidden/drafts";

/** Relative to the environment's folder. */
export function provenancePath(caseId: string): string {
  return `${PROVENANCE_FOLDER}/${caseId}.json`;
}

export function provenanceOf({ provenance }: Environment, caseId: string): Provenance | undefined {
  return provenance.find((record) => record.case === caseId);
}

/** The model families that wrote truth for an environment, or for one of its cases. */
export function drafterFamiliesOf({ provenance }: Environment, caseId?: string): string[] {
  const families = provenance
    .filter((record) => record.case === (caseId ?? record.case))
    .flatMap(({ draft }) => (draft && draft.by !== "code" ? draft.by.family : []));
  return unique(families).sort();
}

/** The files that drafting has written for a case, or had begun to. */
export function draftedPaths(record: Provenance | undefined): string[] {
  return Object.keys({ ...record?.draft?.files, ...record?.writing });
}
