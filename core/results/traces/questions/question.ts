export interface Question {
  description: string;
  /** One SELECT over the catalog. It is printed, so it is written to be read and adapted. */
  sql: string;
}
