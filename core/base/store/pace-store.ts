/** One query's place among all that share a pace, in whichever process they are made. */
export interface QueryTurn {
  id: string;
  /** Names the pace. */
  key: string;
  /** How many may be under way at once. */
  concurrent: number;
  /** The least time between two starts. */
  gapMilliseconds: number;
  /** A turn that is not asked for again within this time lapses. */
  leaseMilliseconds: number;
}

export interface PaceStore {
  /**
   * Joins the line, or renews a place in it or a turn under way. Returns 0 once the turn has begun,
   * and until then the milliseconds after which to ask again.
   */
  askTurn(turn: QueryTurn): Promise<number>;
  endTurn(id: string): Promise<void>;
}

/** Times are milliseconds by the store's clock. An ended turn has expired. */
export interface TurnRow {
  id: string;
  startedAt: number | null;
  expiresAt: number;
}

const POLL_MILLISECONDS = 25;

/** What `askTurn` answers, given the pace's turns in order of arrival. */
export function waitOf(turn: QueryTurn, rows: readonly TurnRow[], now: number): number {
  const live = rows.filter(({ expiresAt }) => expiresAt > now);
  const running = live.filter(({ startedAt }) => startedAt !== null);
  if (running.some(({ id }) => id === turn.id)) return 0;
  const lastStart = Math.max(...rows.flatMap(({ startedAt }) => startedAt ?? []));
  const gapLeft = Math.max(0, Math.ceil(lastStart + turn.gapMilliseconds - now));
  const isNext = live.find(({ startedAt }) => startedAt === null)?.id === turn.id;
  return isNext && running.length < turn.concurrent
    ? gapLeft
    : Math.max(gapLeft, POLL_MILLISECONDS);
}
