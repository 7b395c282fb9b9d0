import { useMemo, useState, useSyncExternalStore } from "react";
import type { Decided } from "../../../schemas/console/disputes.ts";
import type { Failure } from "../../../schemas/error.ts";
import { useSession } from "../components/index.ts";
import { browserStore, onStoredChange, tabStore } from "../hooks/stored-text.ts";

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

export type Where = Pick<Decided, "dataset" | "case">;

function parse<Item = Attempt>(text: string | null): Item[] {
  return JSON.parse(text ?? "[]") as Item[];
}

function isAbout(one: Where, where: Where): boolean {
  return one.dataset === where.dataset && one.case === where.case;
}

/** Under it, a tab keeps its attempts, and the browser the cases of all tabs that are not signed yet. */
function useKey(): string {
  const { workspace, signer } = useSession();
  return `groundseal:signatures:1:${workspace.id}:${signer ?? ""}`;
}

function noteUnsigned(key: string, { dataset, case: id }: Where, isUnsigned: boolean): void {
  const where = { dataset, case: id };
  const others = parse<Where>(browserStore.get(key)).filter((one) => !isAbout(one, where));
  browserStore.set(key, JSON.stringify(isUnsigned ? [...others, where] : others));
}

/** The cases that another tab had yet to sign when this one was opened, and still has. */
export function useLeftUnsigned(): Where[] {
  const key = useKey();
  const { attempts } = useSigning();
  const text = useSyncExternalStore(onStoredChange, () => browserStore.get(key));
  const [atOpening] = useState(() => parse<Where>(text));
  return parse<Where>(text).filter(
    (where) =>
      atOpening.some((one) => isAbout(one, where)) &&
      !attempts.some(({ decided }) => isAbout(decided, where)),
  );
}

/** This tab's signatures, of one dataset or of all. They survive a reload, and `Outbox` sends them. */
export function useSigning(dataset?: string): Signing {
  const key = useKey();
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
    sign(decided) {
      change((all) => [
        ...all.filter((one) => one.state !== "signed" && !isAbout(one.decided, decided)),
        { decided, state: "pending" },
      ]);
      noteUnsigned(key, decided, true);
    },
    update(attempt) {
      if (attempt.state === "signed") noteUnsigned(key, attempt.decided, false);
      change((all) => all.map((one) => (isAbout(one.decided, attempt.decided) ? attempt : one)));
    },
    forget(where) {
      noteUnsigned(key, where, false);
      change((all) => all.filter((one) => !isAbout(one.decided, where)));
    },
  };
}
