import type { Hash } from "../../../../schemas/primitives.ts";
import type { RunWriter, TaskRef } from "../../../base/store.ts";
import { importedVariant, makeRun } from "../../../running/runs.ts";
import { quote } from "../../../base/values.ts";
import type { Source } from "../../../dataset/editing.ts";
import type { Answer } from "./answers.ts";

export const STALE_NOTE =
  "left with the task as it was before an edit; --rebind if made for the new one";
export const VARIANT_NAME = /^\P{Cc}{1,200}$/u;

/** Puts answers into their slots, and keeps count of how each fared. */
export class RunIntake {
  imported = 0;
  duplicates = 0;
  hasConflicts = false;
  /** Lines whose output was first imported for a task that has since been edited. */
  readonly staleLines: number[] = [];
  readonly families = new Map<string, string | undefined>();
  readonly #hashes = new Map<string, Hash>();
  readonly #writer: RunWriter;
  readonly #source: Source;
  readonly #rebind: boolean;

  constructor(writer: RunWriter, source: Source, rebind: boolean) {
    this.#writer = writer;
    this.#source = source;
    this.#rebind = rebind;
  }

  async take({ caseId, taskHash }: TaskRef, answer: Answer, line: number): Promise<void> {
    const { variant, family, round, output, costUsd, seconds } = answer;
    const variantHash = this.#admitVariant(variant, family, line);
    if (variantHash === undefined) return;
    const slot = { caseId, taskHash, variantHash, round };
    const run = makeRun(slot, { outcome: "answered", output, costUsd, seconds });

    const earlier = await this.#writer.earlierRuns(slot);
    const filling = earlier.find((other) => other.taskHash === taskHash);
    if (filling?.outputHash === run.outputHash) {
      this.duplicates++;
    } else if (!this.#rebind && earlier.some((other) => other.outputHash === run.outputHash)) {
      this.duplicates++;
      this.staleLines.push(line);
    } else if (filling) {
      const message = `${variant} already has another output for case ${quote(caseId)} in round ${round}`;
      this.hasConflicts = true;
      this.#source.reject(line, message);
    } else {
      await this.#writer.addRun(run);
      this.imported++;
    }
  }

  #admitVariant(name: string, family: string | undefined, line: number): Hash | undefined {
    const admitted = this.#hashes.get(name);
    if (admitted && (family === undefined || family === this.families.get(name))) return admitted;
    if (!VARIANT_NAME.test(name) || !VARIANT_NAME.test(family ?? name)) {
      this.#source.reject(line, "a variant or family needs a one-line name of 1 to 200 characters");
      return undefined;
    }
    const known = this.families.get(name);
    if (known === undefined) this.families.set(name, family);
    else if (family !== undefined && family.toLowerCase() !== known.toLowerCase()) {
      this.#source.reject(line, `${name} is of the family ${known} above, and ${family} here`);
    }
    const hash = admitted ?? importedVariant(name, "").hash;
    this.#hashes.set(name, hash);
    return hash;
  }
}
