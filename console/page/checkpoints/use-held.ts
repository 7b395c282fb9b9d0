import { useMutation, useQueryClient, type UseQueryResult } from "@tanstack/react-query";
import { useState } from "react";
import type { CheckpointView } from "../../../schemas/console/checkpoints.ts";
import type { Failure } from "../../../schemas/error.ts";
import { readAfresh, type ApiError } from "../api.ts";

export interface Held<View extends CheckpointView = CheckpointView> {
  /** What is on the screen, and so what a signature names. */
  shown: View;
  /** What has replaced it on disk, if anything has. */
  newer?: View;
  /** False once it is replaced, and while the checkpoint cannot be read. */
  isCurrent: boolean;
  showNewer: () => void;
  send: (act: () => Promise<unknown>) => void;
  isSending: boolean;
  refusal?: Failure;
}

/** Other views follow the files. A checkpoint holds still until its reader asks to move on. */
export function useHeld<View extends CheckpointView>(
  read: UseQueryResult<View, ApiError>,
): Held<View> | undefined {
  const client = useQueryClient();
  const [shown, setShown] = useState<View>();
  const sending = useMutation<View | undefined, ApiError, () => Promise<unknown>>({
    mutationFn: (act) => act().then(async () => (await read.refetch()).data),
    // A push can fail after its pin was signed, so what is shown must be read again first.
    onError: () => read.refetch(),
    // One's own signature changes the claims, and needs no second look.
    onSuccess: (view) => setShown((held) => (view?.hash === held?.hash ? view : held)),
    onSettled: () => void readAfresh(client),
  });
  // What is cached from an earlier visit would be replaced at once.
  const latest = read.isFetchedAfterMount ? read.data : undefined;
  if (latest && latest !== shown && (!shown || mayFollow(shown, latest))) setShown(latest);
  if (!shown) return undefined;

  return {
    shown,
    newer: latest === shown || sending.isPending ? undefined : latest,
    isCurrent: latest === shown && !read.isError,
    showNewer() {
      setShown(latest);
      sending.reset();
    },
    send: sending.mutate,
    isSending: sending.isPending,
    refusal: shown.isPassed ? undefined : sending.error?.failure,
  };
}

/** True unless it would swap something that the person may be about to sign. */
function mayFollow(shown: CheckpointView, latest: CheckpointView): boolean {
  if (shown.isPassed || (latest.isSigned && latest.subject === shown.subject)) return true;
  return latest.hash === shown.hash && (shown.claims === null || shown.claims === latest.claims);
}
