// Asking the pod again and again, and saying so when it cannot answer.

import { duration, moment } from "./words.js";

const PATIENCE = 20_000;
const feeds = new Set();

class Trouble extends Error {}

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
  throw new Trouble(`The pod answered ${response.status}: ${(await response.json()).detail}.`);
}

function explain(error) {
  if (error instanceof Trouble) return error.message;
  return error.name === "TimeoutError" ? "The pod or the database does not answer." : "The pod is out of reach.";
}

/** Keeps one panel fresh. `ask(signal)` fetches, `draw(data)` shows, and a failure leaves the last picture up. */
export class Feed {
  constructor(panel, seconds, ask, draw) {
    Object.assign(this, { panel, seconds, ask, draw });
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
      this.trouble = explain(error);
    }
    const pause = this.trouble ? 2 : this.seconds;
    this.timer = setTimeout(() => document.hidden || this.refresh(), pause * 1000);
    this.panel.classList.toggle("stale", Boolean(this.trouble));
    report();
    if (data) this.draw(data);
  }

  stop() {
    clearTimeout(this.timer);
    this.asking?.abort();
    feeds.delete(this);
  }
}

function report() {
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
