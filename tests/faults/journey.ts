import { setTimeout as sleep } from "node:timers/promises";
import { endingOf, type Ending } from "./ending.ts";
import type { Command } from "./processes.ts";
import { COMMANDS, STEPS, type Step } from "./quiz.ts";
import type { Fault, Schedule } from "./schedule.ts";
import type { Site } from "./site.ts";
import { STRIKES, type Bout } from "./strikes.ts";

/** What a person does to take the quiz to its pin, while the schedule's faults strike. */
export class Journey {
  readonly struck = new Set<Fault>();
  /** The codes of the clear errors that the person met. */
  readonly errors: string[] = [];
  readonly log: string[] = [];
  readonly #site: Site;
  readonly #schedule: Schedule;
  readonly #matches = new Map<Fault, number>();
  readonly #began = performance.now();
  #workers: Command[] = [];

  constructor(site: Site, schedule: Schedule) {
    this.#site = site;
    this.#schedule = schedule;
  }

  async travel(): Promise<void> {
    for (const step of STEPS) await this.#take(step);
    for (const worker of this.#workers) worker.kill("SIGTERM");
    for (const worker of this.#workers) await endingOf(worker);
  }

  /** After any mishap comes `start`. The step is given again only if its signature was not kept. */
  async #take(step: Step): Promise<void> {
    const { args, reaches } = COMMANDS[step];
    for (;;) {
      let ending = await this.#attempt(step, [...args, "--yes", "--json"]);
      const wasInterrupted = ending.kind !== "done";
      while (ending.kind !== "done") {
        ending = await this.#attempt(step, ["start", "quiz", "--json"]);
      }
      const { stage, awaitsPush } = ending.json;
      if (stage === reaches && !awaitsPush) return;
      if (wasInterrupted && stage === step) continue;
      throw new Error(`The step ${step} led to ${JSON.stringify(ending.json, null, 2)}`);
    }
  }

  /** A command may only fail if a fault was let loose on it, and each is let loose once. */
  async #attempt(step: Step, args: string[]): Promise<Ending> {
    const site = this.#site;
    await this.#replaceWorkers();
    const command = site.groundseal(...args);
    const bout: Bout = { site, args, command, rivals: [], workers: this.#workers, repairs: [] };
    const strikes: Promise<void>[] = [];
    site.onEvent = async (event) => {
      for (const fault of this.#dueAt(step, event)) {
        strikes.push(this.#strike(bout, fault));
        if (fault.delayMilliseconds === 0) await strikes.at(-1);
      }
    };
    this.#note(args.join(" "));
    await site.onEvent("launch");
    const ending = await endingOf(command);
    site.onEvent = () => Promise.resolve();
    await Promise.all(strikes);
    this.#noteEnding("it", ending);
    for (const rival of bout.rivals) this.#noteEnding("its rival", await endingOf(rival));
    for (const repair of bout.repairs) await repair();
    if (ending.kind === "error" && strikes.length === 0) {
      throw new Error(`\`${command.name}\` failed with no fault in its way.`);
    }
    return ending;
  }

  #dueAt(step: Step, event: string): Fault[] {
    return this.#schedule.faults.filter((fault) => {
      if (fault.step !== step || !fault.event.test(event)) return false;
      this.#matches.set(fault, (this.#matches.get(fault) ?? 0) + 1);
      return this.#matches.get(fault) === fault.nth;
    });
  }

  async #strike(bout: Bout, fault: Fault): Promise<void> {
    if (fault.delayMilliseconds > 0) await sleep(fault.delayMilliseconds);
    if (!bout.command.isRunning()) return;
    this.#note(`  ${fault.kind}`);
    await STRIKES[fault.kind](bout, fault, () => this.struck.add(fault));
  }

  /** As a service manager would. */
  async #replaceWorkers(): Promise<void> {
    for (const worker of this.#workers.filter((it) => !it.isRunning())) {
      this.#noteEnding("a worker", await endingOf(worker));
    }
    this.#workers = this.#workers.filter((worker) => worker.isRunning());
    while (this.#workers.length < this.#schedule.workers) {
      this.#workers.push(await this.#site.startWorker());
    }
    for (const worker of this.#workers) {
      while (worker.isRunning() && !worker.stderr.includes("Working on")) await sleep(20);
      if (!worker.isRunning())
        throw new Error(`No worker started:\n${worker.stdout}${worker.stderr}`);
    }
  }

  #noteEnding(who: string, ending: Ending): void {
    if (ending.kind === "killed") return this.#note(`  ${who} was killed`);
    if (ending.kind === "done") return this.#note(`  ${who} reached ${ending.json.stage}`);
    this.errors.push(ending.failure.code);
    this.#note(`  ${who} failed (${ending.failure.code}): ${ending.failure.message}`);
  }

  #note(text: string): void {
    this.log.push(
      `${((performance.now() - this.#began) / 1000).toFixed(1).padStart(6)} s  ${text}`,
    );
  }
}
