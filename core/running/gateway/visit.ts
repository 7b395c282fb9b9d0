import { setMaxListeners } from "node:events";
import type { Step } from "../../../schemas/transcript.ts";
import type { Ending } from "./ending.ts";
import { Deadline } from "./deadline.ts";
import type { Admission, FinishedRun, UnstampedStep } from "./door.ts";
import { decideEnding, pastLimit } from "./decide-ending.ts";
import { Outages } from "./outages.ts";
import type { Pacer } from "./pace.ts";

/** All that the gateway knows of one run under way. */
export class Visit {
  readonly admission: Admission;
  readonly calls = { queries: 0, others: 0 };
  readonly outages = new Outages();

  readonly #pacer: Pacer;
  readonly #deadline: Deadline;
  readonly #startedAt = performance.now();
  readonly #stopping = new AbortController();
  readonly #steps: Step[] = [];
  readonly #underWay = new Set<Promise<unknown>>();
  #submission: { answer: string; at: number } | undefined;
  #stop: Ending | undefined;
  #error: { thrown: unknown } | undefined;

  constructor(admission: Admission, pacer: Pacer) {
    this.admission = admission;
    this.#pacer = pacer;
    this.#deadline = new Deadline(admission.limits.seconds, () =>
      this.stop(pastLimit("time", admission.limits)),
    );
    setMaxListeners(0, this.signal);
  }

  get signal(): AbortSignal {
    return this.#stopping.signal;
  }

  get submitted(): string | undefined {
    return this.#submission?.answer;
  }

  /** Seconds since the start. */
  now(): number {
    return Math.round(performance.now() - this.#startedAt) / 1000;
  }

  /** Seconds since an earlier `now()`. */
  since(start: number): number {
    return Math.round((this.now() - start) * 1000) / 1000;
  }

  record(unstamped: UnstampedStep, at = Math.max(0, this.since(unstamped.seconds))): void {
    const step = { ...unstamped, at };
    this.#steps.push(step);
    this.admission.onStep?.(step);
  }

  /** The run is not over until `call` is, so that no step or cost goes unrecorded. */
  async attend<Value>(call: Promise<Value>): Promise<Value> {
    this.#underWay.add(call);
    try {
      return await call;
    } finally {
      this.#underWay.delete(call);
    }
  }

  /** Waiting behind other runs is not the agent's doing, so it costs none of its time. */
  excuse<Value>(wait: () => Promise<Value>): Promise<Value> {
    return this.#deadline.excluding(wait());
  }

  async paced<Value>(query: () => Promise<Value>): Promise<Value> {
    const leave = await this.excuse(() => this.#pacer.turn(this.signal));
    return query().finally(leave);
  }

  submit(answer: string): void {
    this.#submission = { answer, at: performance.now() };
  }

  /** Ends the run with this ending, unless it has ended already. */
  stop(ending: Ending): void {
    if (this.signal.aborted) return;
    this.#stop = ending;
    this.#stopping.abort();
  }

  /** Ends the run with no ending: it was cancelled, or no retry could help. */
  abandon(thrown: unknown): void {
    this.#error ??= { thrown };
    this.#stopping.abort();
  }

  async conduct(run: () => Promise<Ending>): Promise<FinishedRun> {
    const reported = await run().catch((error: unknown) => {
      // A run that was stopped may throw on its way out.
      if (!this.signal.aborted) this.abandon(error);
      return undefined;
    });
    const seconds = this.now();
    this.#deadline.cancel();
    this.#stopping.abort();
    await Promise.allSettled(this.#underWay);

    const ending = reported ?? this.#stop;
    if (this.#error || !ending) throw this.#error?.thrown;
    const outage = this.outages.unmended(this.#submission?.at);
    const seen = { stop: this.#stop, outage, submitted: this.submitted };
    return {
      ending: decideEnding(ending, seen, this.admission.limits),
      steps: this.#steps.toSorted((left, right) => left.at - right.at),
      seconds,
    };
  }
}
