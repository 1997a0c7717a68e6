// Asking the pod again and again, and saying so when it cannot answer.

import { html, onPress } from "./dom.js";
import { moveTo } from "./place.js";
import { duration, moment } from "./words.js";

const PATIENCE = 20_000;
const feeds = new Set();

class Trouble extends Error {}

/** The pod refuses what the address asks for, so asking again is no use. */
class BadLink extends Error {
  constructor({ detail, field }) {
    super(detail);
    this.field = field;
  }
}

/** Says what is wrong with the address, with a button that leaves that part out. */
export const linkFault = (detail, name) =>
  html("p", { class: "empty fault", role: "status" },
    `▲ This link is wrong: ${detail}${/[.)]$/.test(detail) ? "" : "."} `,
    name && html("button", { "data-reset": name }, "Leave that out"));

onPress(document, "reset", (name) => moveTo({ [name]: "" }));

export async function get(path, parameters = {}, signal = AbortSignal.timeout(PATIENCE)) {
  // Not relative: fetch refuses an address that inherits a password from the page's.
  const url = new URL(`console/${path}`, location.origin + location.pathname);
  url.search = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value !== ""));
  const response = await fetch(url, { signal, cache: "no-store" });
  if (response.ok) return response.json();
  if (response.status === 401) throw new Trouble("The token is no longer accepted. Reload the page to give another.");
  // Without a problem document, the answer is a proxy's and not the pod's.
  if (response.headers.get("content-type") !== "application/problem+json") throw new Error(response.statusText);
  if (response.status === 503) throw new Trouble("The database is out of reach.");
  if ([404, 422].includes(response.status)) throw new BadLink(await response.json());
  throw new Trouble(`The pod answered ${response.status}: ${(await response.json()).detail}.`);
}

function explain(error) {
  if (error instanceof Trouble) return error.message;
  return error.name === "TimeoutError" ? "The pod or the database does not answer." : "The pod is out of reach.";
}

/**
 * Keeps one panel fresh. `ask(signal)` fetches and `draw(data)` shows; a failure leaves the last picture up.
 * If the link is at fault, `refuse(message, field)` says so instead, and the asking stops.
 */
export class Feed {
  constructor(panel, seconds, ask, draw, refuse) {
    Object.assign(this, { panel, seconds, ask, draw, refuse });
  }

  /** Forgets the last picture, and follows another subject or none. */
  restart(subject) {
    this.stop();
    this.picture = this.trouble = null;
    this.report();
    if (subject) this.refresh();
  }

  async refresh() {
    this.stop();
    feeds.add(this);
    const { signal } = (this.asking = new AbortController());
    let data;
    try {
      data = await this.ask(AbortSignal.any([signal, AbortSignal.timeout(PATIENCE)]));
      this.trouble = null;
      this.picture = { now: data.now, receivedAt: performance.now() };
    } catch (error) {
      if (signal.aborted) return;
      if (error instanceof BadLink) {
        this.restart(null);
        return this.refuse(error.message, error.field);
      }
      this.trouble = explain(error);
    }
    const pause = this.trouble ? 2 : this.seconds;
    this.timer = setTimeout(() => document.hidden || this.refresh(), pause * 1000);
    this.report();
    if (data) this.draw(data);
  }

  report() {
    this.panel.classList.toggle("stale", Boolean(this.trouble));
    reportAll();
  }

  stop() {
    clearTimeout(this.timer);
    this.asking?.abort();
    feeds.delete(this);
  }
}

function reportAll() {
  if (!feeds.size) return;
  const failing = [...feeds].filter((feed) => feed.trouble);
  const pictures = (some) => some.flatMap((feed) => feed.picture ?? []).sort((a, b) => a.receivedAt - b.receivedAt);
  const newest = pictures([...feeds]).at(-1);
  const [oldest] = pictures(failing);
  const banner = document.querySelector("#trouble");
  const [cause, age] = banner.children;

  if (newest) document.querySelector("#clock").textContent = `${moment(newest.now)} UTC`;
  document.querySelector("#link").textContent = failing.length ? "▲ Not live" : "● Live";
  document.body.dataset.live = banner.hidden = !failing.length;
  if (!failing.length) return;
  // A screen reader repeats an alert each time that it is written.
  if (cause.textContent !== failing[0].trouble) cause.textContent = failing[0].trouble;
  age.textContent = oldest
    ? `This picture is ${duration(performance.now() - oldest.receivedAt)} old, `
      + `from ${moment(oldest.now)} UTC. Trying again.`
    : "There is no picture yet. Trying again.";
}

document.addEventListener("visibilitychange", () => {
  if (!document.hidden) for (const feed of [...feeds]) feed.refresh();
});
