import { useMutation, useMutationState, useQueryClient } from "@tanstack/react-query";
import { useEffect } from "react";
import type { Decided } from "../../../schemas/console/disputes.ts";
import type { Failure } from "../../../schemas/error.ts";
import type { Resolved } from "../../../schemas/resolving.ts";
import { call, type ApiError } from "../api.ts";

interface Order {
  decided: Decided;
  onSigned: () => void;
}

export interface Attempt {
  case: string;
  isPending: boolean;
  resolved?: Resolved;
  failure?: Failure;
}

export interface Signing {
  /** The latest for each case, oldest first. */
  attempts: Attempt[];
  sign: (order: Order) => void;
  forget: (id: string) => void;
}

/** Signs in the background and in order, so that nobody waits for a regrading to read the next case. */
export function useSigning(dataset: string): Signing {
  const client = useQueryClient();
  const mutationKey = ["resolve", dataset];
  const { mutate } = useMutation<Resolved, ApiError, Order>({
    mutationKey,
    scope: { id: dataset },
    gcTime: Infinity,
    mutationFn: ({ decided }) => call("POST /api/disputes/resolve", decided),
    onSuccess: (_, { onSigned }) => onSigned(),
    onSettled: async (_, __, { decided }) => {
      void client.invalidateQueries();
      const queryKey = ["GET /api/disputes/case", { dataset, case: decided.case }];
      await client.refetchQueries({ queryKey, type: "active" }, { cancelRefetch: false });
    },
  });
  const attempts = useMutationState({
    filters: { mutationKey },
    select: ({ state }): Attempt => ({
      case: (state.variables as Order).decided.case,
      isPending: state.status === "pending",
      resolved: state.data as Resolved | undefined,
      failure: (state.error as ApiError | null)?.failure,
    }),
  });

  const isBusy = attempts.some(({ isPending }) => isPending);
  useEffect(() => {
    if (!isBusy) return undefined;
    const warn = (event: Event): void => event.preventDefault();
    addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, [isBusy]);

  function forget(id: string): void {
    const cache = client.getMutationCache();
    for (const earlier of cache.findAll({ mutationKey }))
      if ((earlier.state.variables as Order).decided.case === id) cache.remove(earlier);
  }
  return {
    attempts,
    forget,
    sign(order) {
      forget(order.decided.case);
      mutate(order);
    },
  };
}
