import {
  DuckDBTypeId,
  JsonDuckDBValueConverter,
  type DuckDBType,
  type DuckDBValue,
  type Json,
} from "@duckdb/node-api";
import { exactly, parseExactly } from "../../../base/system/exact-numbers.ts";

const TIMESTAMP = /^(\d{4}-\d\d-\d\d) ([\d:.]+)(\+00)?$/;

/** A value as JSON, in which a number is a number unless that would change it. */
export function toJson(value: DuckDBValue, type: DuckDBType): Json {
  if (value === null) return null;
  if (typeof value === "bigint") return exactly(value.toString());
  if (typeof value === "string") return type.alias === "JSON" ? parseCell(value) : value;
  switch (type.typeId) {
    case DuckDBTypeId.DECIMAL:
      return exactly(
        String(value)
          .replace(/(\.\d*?)0*$/, "$1")
          .replace(/\.$/, ""),
      );
    case DuckDBTypeId.INTERVAL:
      return String(value);
    case DuckDBTypeId.TIMESTAMP:
    case DuckDBTypeId.TIMESTAMP_S:
    case DuckDBTypeId.TIMESTAMP_MS:
    case DuckDBTypeId.TIMESTAMP_NS:
    case DuckDBTypeId.TIMESTAMP_TZ:
    case DuckDBTypeId.TIMESTAMP_TZ_NS:
      return String(value).replace(TIMESTAMP, "$1T$2Z");
    default:
      return JsonDuckDBValueConverter(value, type, toJson);
  }
}

function parseCell(json: string): Json {
  try {
    return parseExactly(json) as Json;
  } catch {
    // DuckDB's JSON also takes NaN and a trailing comma.
    return json;
  }
}
