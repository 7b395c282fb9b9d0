import {
  keepPreviousData,
  useMutation,
  useQuery,
  useQueryClient,
  type QueryClient,
  type UseMutationResult,
  type UseQueryResult,
} from "@tanstack/react-query";
import type { OutputOf, RequestOf, RouteName } from "../../schemas/console/routes.ts";
import type { Failure } from "../../schemas/error.ts";

const TOKEN = new URLSearchParams(location.search).get("token") ?? "";

const UNREACHABLE: Failure = {
  code: "io-failed",
  message: "The console's server does not answer.",
  hint: "Start it again with `groundseal serve`, and open the link that it prints.",
};

export class ApiError extends Error {
  readonly failure: Failure;

  constructor(failure: Failure) {
    super(failure.message);
    this.failure = failure;
  }
}

/** The server answered, so it is known that nothing more will come of the call. */
export function isRefusal(error: unknown): error is ApiError {
  return error instanceof ApiError && error.failure !== UNREACHABLE;
}

export async function call<Name extends RouteName>(
  name: Name,
  input: RequestOf<Name>,
): Promise<OutputOf<Name>> {
  const [method, path = ""] = name.split(" ");
  const headers = { authorization: `Bearer ${TOKEN}`, "content-type": "application/json" };
  const sent =
    method === "GET"
      ? fetch(`${path}?${queryString(input)}`, { headers })
      : fetch(path, { method, headers, body: JSON.stringify(input) });
  const response = await sent.catch(() => Promise.reject(new ApiError(UNREACHABLE)));
  const body: unknown = await response.json();
  if (!response.ok) throw new ApiError((body as { error: Failure }).error);
  return body as OutputOf<Name>;
}

interface ReadOptions {
  enabled?: boolean;
  /** Goes on showing the last page of a list while the next one loads. */
  keepsPrevious?: boolean;
}

export function useRead<Name extends RouteName>(
  name: Name,
  input: RequestOf<Name>,
  { enabled, keepsPrevious }: ReadOptions = {},
): UseQueryResult<OutputOf<Name>, ApiError> {
  return useQuery<OutputOf<Name>, ApiError>({
    queryKey: [name, input],
    queryFn: () => call(name, input),
    enabled,
    ...(keepsPrevious && { placeholderData: keepPreviousData }),
  });
}

/**
 * Reads whatever is on the screen again, and forgets the other views. They would otherwise open as
 * they were, and ask for a signature that was just made.
 */
export function readAfresh(client: QueryClient): Promise<void> {
  client.removeQueries({ type: "inactive" });
  return client.invalidateQueries();
}

/** A change. Everything is read afresh after it, whether or not it succeeded. */
export function useChange<Name extends RouteName>(
  name: Name,
): UseMutationResult<OutputOf<Name>, ApiError, RequestOf<Name>> {
  const client = useQueryClient();
  return useMutation<OutputOf<Name>, ApiError, RequestOf<Name>>({
    mutationFn: (input) => call(name, input),
    onSettled: () => void readAfresh(client),
  });
}

function queryString(input: object): string {
  const given = Object.entries(input).filter(([, value]) => value !== undefined);
  return new URLSearchParams(given.map(([key, value]) => [key, String(value)])).toString();
}
