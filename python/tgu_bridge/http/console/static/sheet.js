// The dialogs, and the facts and tables in them.

import { html, recoverFocus } from "./dom.js";
import { close, place, watch } from "./place.js";
import { moment, phrase } from "./words.js";

/** Keeps a dialog open for as long as the address has its id. `follow` is called at each change. */
export function startSheet(dialog, follow) {
  dialog.querySelector("header button").addEventListener("click", () => dialog.close());
  dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
  dialog.addEventListener("close", () => {
    if (!dialog.open && place[dialog.id]) close(dialog.id);
    recoverFocus(document.querySelector("#fleet"));
  });
  watch([dialog.id], () => {
    if (!place[dialog.id]) dialog.close();
    else if (!dialog.open) dialog.showModal();
    follow();
  });
}

export const fact = (name, value) => (value ? [html("dt", {}, name), html("dd", {}, value)] : null);
export const note = (text) => (text ? html("small", {}, text) : null);

/** On a narrow screen each cell is a line of its own, beside its data-heading. */
export const table = (caption, headings, rows) => [
  html("h3", {}, caption),
  rows.length
    ? html("table", { "aria-label": caption },
      html("thead", {}, html("tr", {}, headings.map((heading) => html("th", {}, heading)))),
      html("tbody", {}, rows.map((cells) =>
        html("tr", {}, cells.map((cell, at) => html("td", { "data-heading": headings[at] }, html("div", {}, cell)))))))
    : html("p", { class: "quiet" }, "None."),
];

/** Changes of status, and what operators did, in one order. `subject(change)` names what changed. */
export function historyTable({ history, actions }, subject) {
  const entries = [
    ...history.map((change) => [change, `${subject(change)}: ${phrase(change.status)}`, change.cause]),
    ...actions.map((action) => [action, `Operator: ${action.verb}`, action.note]),
  ].sort(([a], [b]) => Date.parse(a.at) - Date.parse(b.at));
  return table("History", ["When, UTC", "What", "Why"],
    entries.map(([{ at, actor }, what, why]) => [moment(at), what, [why, note(actor)]]));
}
