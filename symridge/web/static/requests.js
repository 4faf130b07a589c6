// Asking the server, so that a slow reply never replaces a newer one.

import { find, showProblem } from "./tools.js";

export const TYPING_MS = 150;
const PATIENCE_MS = 1500;

async function send(path, type, body, signal) {
  let response, reply;
  try {
    const headers = { "Content-Type": type };
    response = await fetch(`/api/${path}`, { method: "POST", headers, body, signal });
    reply = await response.json();
  } catch {
    throw new Error("The server does not answer. Start symridge serve again; your work is kept.");
  }
  if (!response.ok) throw new Error(reply.error);
  return reply;
}

export const post = (task, fields, signal) =>
  send(task, "application/json", JSON.stringify(fields), signal);

/** The text of a file, decoded as the library decodes it. */
export async function textOf(file) {
  const content = await file.arrayBuffer().catch(() => {
    throw new Error(`${file.name} cannot be read. Is it a folder?`);
  });
  const path = `open?${new URLSearchParams({ name: file.name })}`;
  return (await send(path, "application/octet-stream", content)).text;
}

/**
 * Keeps one pane up to date, with one request at a time and only the latest waiting.
 * A request that holds up a newer one for long is dropped, which stops its work on the server.
 * `show` gets each reply, or null after a failure, and whether it answers the latest request.
 */
export class Lane {
  #waiting = null;
  #running = null;
  #timer;

  constructor(task, pane, show) {
    Object.assign(this, { task, pane, show });
  }

  ask(fields, delay = 0) {
    this.#waiting = fields;
    this.pane.ariaBusy = "true";
    this.#startIn(delay);
  }

  /** Forgets every request, and shows nothing. */
  clear() {
    this.#running?.controller.abort();
    this.#running = this.#waiting = null;
    this.#settle(null, "");
  }

  #startIn(delay) {
    const patience = this.#running ? this.#running.since + PATIENCE_MS - performance.now() : 0;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#waiting && this.#start(), Math.max(delay, patience));
  }

  async #start() {
    this.#running?.controller.abort();
    const run = { controller: new AbortController(), since: performance.now() };
    const answer = post(this.task, this.#waiting, run.controller.signal);
    [this.#running, this.#waiting] = [run, null];
    const [reply, problem] = await answer.then((r) => [r, ""], (error) => [null, error.message]);
    if (this.#running !== run) return;
    this.#running = null;
    if (!this.#waiting) return this.#settle(reply, problem);
    if (reply) this.show(reply, false);
    this.#startIn(0);
  }

  #settle(reply, problem) {
    showProblem(find(":scope > .problem", this.pane), problem);
    find(":scope > .result", this.pane).hidden = !reply;
    this.pane.ariaBusy = "false";
    this.show(reply, true);
  }
}
