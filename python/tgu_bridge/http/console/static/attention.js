// What needs a person, each with the SQL that settles it.

import { html, onPress, show } from "./dom.js";
import { Feed, get } from "./feed.js";
import { showPager } from "./pager.js";
import { moveTo, place } from "./place.js";
import { MINUTE, count, duration, moment, phrase } from "./words.js";

const PAGE = 5;
const panel = document.querySelector("#attention");
let offset = 0;

const feed = new Feed(panel, 5, (signal) => get("attention", { kind: place.kind, limit: PAGE, offset }, signal), draw);

function draw(data) {
  const all = data.kinds.reduce((sum, kind) => sum + kind.count, 0);
  const chip = (kind, label, number) =>
    html("button", { "data-key": kind, "data-kind": kind, "aria-pressed": kind === data.kind },
      label, html("b", {}, count(number)));

  document.title = all ? `(${count(all)}) tgu console` : "tgu console";
  show(panel.querySelector(".kinds"),
    all > 0 && chip("", "All", all), data.kinds.map((kind) => chip(kind.kind, phrase(kind.kind), kind.count)));
  showPager(panel.querySelector(".pager"), data, PAGE);
  show(panel.querySelector(".items"),
    data.items.map((item) => row(item, Date.parse(data.now))),
    !all && html("li", { class: "empty" }, "✓ Nothing needs attention."));
}

function deadline(left) {
  if (left > 0) return `Act within ${duration(left)}`;
  return left > -MINUTE ? "▲ Act now" : `▲ ${duration(-left)} overdue`;
}

function row(item, now) {
  const left = item.actBy && Date.parse(item.actBy) - now;
  const overdue = item.actBy !== null && left <= 0;
  const subject = item.planId ? html("button", { class: "link", "data-plan": item.planId }, "Open the plan")
    : item.spacecraftId
      ? html("button", { class: "link", "data-spacecraft": item.spacecraftId }, `Show ${item.subject}`)
    : html("small", { title: item.subject }, item.subject);

  return html("li", { "data-key": `${item.kind} ${item.subject}`, class: overdue ? "overdue" : null },
    html("div", {}, html("strong", {}, phrase(item.kind)), subject),
    html("div", {},
      html("span", { class: "due", title: item.actBy && `${moment(item.actBy)} UTC` },
        item.actBy ? deadline(left) : "No deadline"),
      item.since && html("small", { title: `${moment(item.since)} UTC` },
        `Began ${duration(Math.max(now - Date.parse(item.since), 0))} ago`)),
    html("p", {}, item.detail),
    item.remedy && html("div", { class: "remedy" },
      html("code", {}, item.remedy), html("button", { "data-copy": "", "aria-live": "polite" }, "Copy")));
}

/** The clipboard API needs HTTPS or localhost. Elsewhere the remedy is left selected. */
async function copy(_, button) {
  const remedy = button.previousSibling;
  getSelection().selectAllChildren(remedy);
  try {
    await navigator.clipboard.writeText(remedy.textContent);
    button.textContent = "Copied";
  } catch {
    button.textContent = "Press Ctrl+C";
  }
}

export function startAttention() {
  onPress(panel, "copy", copy);
  onPress(panel, "offset", (to) => {
    offset = Number(to);
    feed.refresh();
  });
  onPress(panel, "kind", (kind) => {
    offset = 0;
    moveTo({ kind });
    feed.refresh();
  });
  feed.refresh();
}
