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
