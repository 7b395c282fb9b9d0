import { useMemo, useSyncExternalStore } from "react";
import type { Decided } from "../../../schemas/console/disputes.ts";
import type { Failure } from "../../../schemas/error.ts";
import { useSession } from "../components/index.ts";
import { onStoredChange, tabStore } from "../hooks/stored-text.ts";

/** A decision that a person has ordered signed, and what has come of it. */
export type Attempt = { decided: Decided } & (
  | { state: "pending"; wasSent?: boolean }
  | { state: "signed"; remark: string }
  | { state: "refused"; failure: Failure }
);

export interface Signing {
  /** The latest for each case, oldest first. */
  attempts: Attempt[];
  attemptOn: (id: string) => Attempt | undefined;
  sign: (decided: Decided) => void;
  update: (attempt: Attempt) => void;
  forget: (where: Where) => void;
}

type Where = Pick<Decided, "dataset" | "case">;

const parse = (text: string | null): Attempt[] => JSON.parse(text ?? "[]") as Attempt[];

function isAbout({ decided }: Attempt, where: Where): boolean {
  return decided.dataset === where.dataset && decided.case === where.case;
}

/** This tab's signatures, of one dataset or of all. They survive a reload, and `Outbox` sends them. */
export function useSigning(dataset?: string): Signing {
  const { workspace, signer } = useSession();
  const key = `groundseal:signatures:1:${workspace.id}:${signer ?? ""}`;
  const text = useSyncExternalStore(onStoredChange, () => tabStore.get(key));
  const attempts = useMemo(
    () => parse(text).filter(({ decided }) => decided.dataset === (dataset ?? decided.dataset)),
    [text, dataset],
  );
  const change = (edit: (all: Attempt[]) => Attempt[]): void =>
    tabStore.set(key, JSON.stringify(edit(parse(tabStore.get(key)))));
  return {
    attempts,
    attemptOn: (id) => attempts.find(({ decided }) => decided.case === id),
    sign: (decided) =>
      change((all) => [
        ...all.filter((one) => one.state !== "signed" && !isAbout(one, decided)),
        { decided, state: "pending" },
      ]),
    update: (attempt) =>
      change((all) => all.map((one) => (isAbout(one, attempt.decided) ? attempt : one))),
    forget: (where) => change((all) => all.filter((one) => !isAbout(one, where))),
  };
}
