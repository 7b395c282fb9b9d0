/**
 * The names that these activities have in Temporal's histories. A running workflow replays only if
 * it asks for the same names again, so they outlive the names in our code.
 */
const ALWAYS = { findPendingWork: "takeStock" };
const WITH_SHARED_QUEUES = { ...ALWAYS, planRuns: "planShares", runBatch: "runShare" };

export function recordedName(name: string, hasSharedQueues: boolean): string {
  const names: Record<string, string> = hasSharedQueues ? WITH_SHARED_QUEUES : ALWAYS;
  return names[name] ?? name;
}

/** For a worker, which must answer to either. */
export function underRecordedNames(activities: object): object {
  const named = (hasSharedQueues: boolean): [string, unknown][] =>
    Object.entries(activities).map(([name, run]) => [recordedName(name, hasSharedQueues), run]);
  return Object.fromEntries([...named(false), ...named(true)]);
}
