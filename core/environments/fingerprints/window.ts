import type { CertifiedWindow } from "../../../schemas/fingerprint.ts";
import { clockOf } from "../../dataset/loading/conditions.ts";
import type { Environment } from "../../dataset/loading/dataset.ts";
import { taskOf } from "../../dataset/loading/briefs.ts";

/** From the earliest start of a case's window to the latest clock. One open end leaves it open. */
export function certifiedWindow(environment: Environment): CertifiedWindow {
  const tasks = [
    ...environment.cases.map(({ content }) => content.task),
    ...environment.briefs.map(({ content }) => taskOf(content)),
  ];
  const from = inOrder(tasks.map(({ window }) => window?.from)).at(0);
  const to = inOrder(tasks.map((task) => clockOf(environment, task) ?? task.window?.to)).at(-1);
  return { ...(from && { from }), ...(to && { to }) };
}

/** Empty if any of them is missing. */
function inOrder(instants: (string | undefined)[]): string[] {
  if (!instants.every((instant) => instant !== undefined)) return [];
  return instants.toSorted((left, right) => Date.parse(left) - Date.parse(right));
}

export function covers(outer: CertifiedWindow, inner: CertifiedWindow): boolean {
  const start = ({ from }: CertifiedWindow): number => (from ? Date.parse(from) : -Infinity);
  const end = ({ to }: CertifiedWindow): number => (to ? Date.parse(to) : Infinity);
  return start(outer) <= start(inner) && end(outer) >= end(inner);
}
