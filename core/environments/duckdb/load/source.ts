import type { Column, Loaded } from "../../../../schemas/loaded-evidence.ts";

/** A table is stored in segments of about this size, so that a clock need copy only one. */
export const SEGMENT_ROWS = 2_000_000;

/** Files that are ready for DuckDB. */
export interface Source {
  columns: Column[];
  notes?: Loaded["notes"];
  segments: {
    /** With the columns as c0, c1, … */
    select: string;
    /** A file that only this segment reads. */
    file?: string;
  }[];
}
