// Labels come from closed sets, so no name, text or secret of a workspace can reach a metric.
import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from "prom-client";
import { GradeOutcome } from "../../schemas/grade.ts";
import { RunOutcome } from "../../schemas/run.ts";
import type { Charge, Store } from "../../core/base/store.ts";

const PURPOSES: readonly Charge["purpose"][] = ["draft", "run", "judge", "council"];
const RUN_SECONDS = [0.1, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300, 600, 1800, 3600];

/** What one process has done since it started. All work ends in the store, so it is counted there. */
export class Metrics {
  readonly registry = new Registry();
  readonly #claims = new Set<string>();
  readonly #runs = this.#counter("runs", "Runs stored.", "outcome", RunOutcome.options);
  readonly #grades = this.#counter("grades", "Grades stored.", "outcome", GradeOutcome.options);
  readonly #calls = this.#counter(
    "model_calls",
    "Model calls, failed ones too.",
    "purpose",
    PURPOSES,
  );
  readonly #unpriced = this.#counter(
    "unpriced_calls",
    "Calls of no known price.",
    "purpose",
    PURPOSES,
  );
  readonly #spend = this.#counter(
    "spend_dollars",
    "The cost of priced calls.",
    "purpose",
    PURPOSES,
  );
  readonly #busy = this.#gauge("slots_busy", "Runs under way.");
  readonly #seconds = new Histogram({
    name: "groundseal_run_seconds",
    help: "How long runs took.",
    buckets: RUN_SECONDS,
    registers: [this.registry],
  });

  constructor(slots: number | undefined) {
    if (slots !== undefined) this.#gauge("slots", "The most runs at once.").set(slots);
    collectDefaultMetrics({ register: this.registry });
    // Prometheus keeps the ending for counters, and these three are gauges.
    for (const kind of ["handles", "requests", "resources"])
      this.registry.removeSingleMetric(`nodejs_active_${kind}_total`);
  }

  /** The same store, with what is written through it counted. */
  meter(store: Store): Store {
    return {
      ...store,
      claim: async (claim, lease) => {
        const state = await store.claim(claim, lease);
        if (state === "claimed") this.#busy.set(this.#claims.add(claim.id).size);
        return state;
      },
      settleClaim: async (claim, run, account) => {
        await store.settleClaim(claim, run, account).finally(() => {
          this.#claims.delete(claim.id);
          this.#busy.set(this.#claims.size);
        });
        this.#runs.inc({ outcome: run.outcome });
        if (run.seconds !== undefined) this.#seconds.observe(run.seconds);
      },
      charge: (charge) => {
        const { purpose, usd } = charge;
        this.#calls.inc({ purpose });
        if (usd === undefined) this.#unpriced.inc({ purpose });
        else this.#spend.inc({ purpose }, usd);
        return store.charge(charge);
      },
      addGrades: async (grades) => {
        await store.addGrades(grades);
        for (const { grade } of grades) this.#grades.inc({ outcome: grade.outcome });
      },
    };
  }

  /** Each series starts at zero, or `rate` would miss its first step. */
  #counter(name: string, help: string, label: string, values: readonly string[]): Counter {
    const counter = new Counter({
      name: `groundseal_${name}_total`,
      help,
      labelNames: [label],
      registers: [this.registry],
    });
    for (const value of values) counter.inc({ [label]: value }, 0);
    return counter;
  }

  #gauge(name: string, help: string): Gauge {
    return new Gauge({ name: `groundseal_${name}`, help, registers: [this.registry] });
  }
}
