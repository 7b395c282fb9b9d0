// A dataset's signed statements: filing them, and telling which are authentic.
export {
  authenticate,
  authenticateText,
  isRevoked,
  listStatements,
  ofKind,
  readRecords,
  writeStatement,
  type Authentic,
  type Reader,
  type Records,
  type StatementFile,
} from "./records/statements.ts";
