import * as duckdb from "@duckdb/node-api";

const DAY_MICROSECONDS = 86_400_000_000n;

/**
 * Replaces the functions that read the machine's clock. Under their own names they also reach
 * views, macros, keywords such as `current_date`, and `system.main.now()`.
 */
export async function pinClock(connection: duckdb.DuckDBConnection, clock: string): Promise<void> {
  const parsed = await connection.runAndReadAll("SELECT epoch_us(CAST($1 AS TIMESTAMPTZ))", [
    clock,
  ]);
  const now = BigInt(String(parsed.value(0, 0)));
  const time = ((now % DAY_MICROSECONDS) + DAY_MICROSECONDS) % DAY_MICROSECONDS;
  const pin = (names: string[], returnType: duckdb.DuckDBType, value: duckdb.DuckDBValue): void => {
    for (const name of names) connection.registerScalarFunction(constant(name, returnType, value));
  };
  pin(
    ["now", "get_current_timestamp", "transaction_timestamp"],
    duckdb.TIMESTAMPTZ,
    duckdb.timestampTZValue(now),
  );
  pin(
    ["current_date", "today"],
    duckdb.DATE,
    duckdb.dateValue(Number((now - time) / DAY_MICROSECONDS)),
  );
  pin(["current_localtimestamp"], duckdb.TIMESTAMP, duckdb.timestampValue(now));
  pin(["current_localtime"], duckdb.TIME, duckdb.timeValue(time));
  pin(["get_current_time"], duckdb.TIMETZ, duckdb.timeTZValue(time, 0));
  await connection.run(
    `CREATE MACRO age(since) AS system.main.age(CAST(current_date AS TIMESTAMP), CAST(since AS TIMESTAMP)),
       (until, since) AS system.main.age(until, since)`,
  );
}

function constant(
  name: string,
  returnType: duckdb.DuckDBType,
  value: duckdb.DuckDBValue,
): duckdb.DuckDBScalarFunction {
  return duckdb.DuckDBScalarFunction.create({
    name,
    returnType,
    mainFunction(_info, input, output) {
      for (let row = 0; row < input.rowCount; row++) output.setItem(row, value);
      output.flush();
    },
  });
}
