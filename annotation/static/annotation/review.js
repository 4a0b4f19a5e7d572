// What each key does on the review screen.

import { ARROWS, BROWSING } from "./browsing.js";
import { ask, keyQueue, listen, nameOf } from "./keys.js";
import { Outbox, insist, request } from "./outbox.js";
import { screen } from "./screen.js";

const byId = (id) => document.getElementById(id);
const { base, owner } = byId("review").dataset;
const outbox = new Outbox(owner);

const labelOf = (line, extra) => ({
  occurrence: line.dataset.occurrence,
  value: line.dataset.value,
  suggestion: line.dataset.suggestion,
  ...extra,
});

// Shows the label at once, moves on, and saves in the background.
function label(lines, value, { comment = "" } = {}) {
  for (const line of lines) screen.setLabel(line, value);
  const body = { labels: lines.map((line) => labelOf(line, { comment })), how: lines.length > 1 ? "group" : "alone" };
  outbox.send(screen.route("act/"), body).then((answer) => {
    if (!answer) return press(reload);
    screen.saved(lines);
    screen.count(answer);
  });
  const all = screen.lines();
  screen.focus(all[all.indexOf(lines.at(-1)) + 1] ?? lines.at(-1));
}

function choose(button, wholeGroup) {
  if (!button) return screen.say("This entry has no such reading. Press r to add one.");
  label(wholeGroup ? screen.groupOf(screen.focused) : [screen.focused], button.dataset.label);
}

async function goOn(accepting) {
  const suggested = screen.lines().filter((line) => accepting && line.dataset.status === "suggested");
  const unlabelled = screen.lines().filter((line) => line.dataset.status === "open").length;
  for (const line of suggested) screen.setLabel(line, line.dataset.value);
  const labels = suggested.map((line) => labelOf(line));
  const answer = await outbox.send(screen.route("act/"), { labels, how: "confirmed", next: true });
  if (!answer) return reload();
  const counts = screen.route("counts/");
  history.pushState(null, "", answer.url);
  screen.draw(answer);
  // Counts that fail to come are put right by the next key.
  request(counts).then(screen.count, () => {});
  if (accepting && unlabelled) screen.say(`Left ${unlabelled} unlabelled ${unlabelled > 1 ? "lines" : "line"} for later.`);
}

async function load(url, occurrence) {
  await outbox.drained();
  const answer = await insist(() => request(url));
  if (!answer) return;
  history.replaceState(null, "", answer.url);
  screen.draw(answer, occurrence);
  screen.count(answer);
}

const reload = () => load(location.href, screen.focused?.dataset.occurrence);

async function undo() {
  const answer = await outbox.send(screen.route("undo/"), {});
  if (!answer) return;
  const place = new URL(answer.place || location.href, location);
  const filters = (url) => ["show", "group", "sort", "corpus", "selection"].map((name) => url.searchParams.get(name)).join();
  if (place.pathname !== base || filters(place) !== filters(new URL(byId("screen").dataset.url, location))) {
    return location.assign(place);
  }
  await load(place, answer.focus);
  screen.say(answer.message);
}

async function markUnsure() {
  const fields = await ask("unsure-dialog");
  if (fields) label([screen.focused], "unsure", fields);
}

async function addReading() {
  const fields = await ask("reading-dialog");
  const line = screen.focused;
  const answer = fields && (await outbox.send(screen.route(`entries/${line.dataset.entry}/readings/`), fields));
  if (!answer) return;
  screen.barOf(line).outerHTML = answer.bar;
  label([line], answer.label);
}

async function labelBeyond() {
  const line = screen.focused;
  if (!line.dataset.value) return screen.say("Label this line first, then press a on it.");
  await outbox.drained();
  const { rule } = line.parentElement.dataset;
  const answer = await insist(() => request(`${screen.route("group/")}&${new URLSearchParams({ key: line.dataset.occurrence, rule })}`));
  if (!answer?.size) return screen.say("No other line of this group is waiting.");
  byId("group-question").textContent = `Label ${answer.size.toLocaleString("en")} lines of this group “${line.dataset.value}”?`;
  if (!(await ask("group-dialog"))) return;
  await outbox.send(screen.route("act/"), { labels: [labelOf(line)], group_size: answer.size, group_rule: rule });
  await reload();
}

const ON_A_LINE = {
  ...BROWSING,
  Enter: () => goOn(true),
  n: () => goOn(false),
  s: markUnsure,
  x: () => label([screen.focused], ""),
  r: addReading,
  a: labelBeyond,
};
for (const digit of "0123456789") {
  const button = () => screen.barOf(screen.focused).querySelector(`[data-digit="${digit}"]`);
  ON_A_LINE[digit] = () => choose(button(), false);
  ON_A_LINE[`Shift+${digit}`] = () => choose(button(), true);
}
const ANYWHERE = { u: undo, "?": () => ask("keys-dialog"), "/": () => byId("find-entry").focus() };
const SAME_AS = { ...ARROWS, Backspace: "x" };

const press = keyQueue((key) => {
  screen.say("");
  return ANYWHERE[key]?.() ?? (screen.focused && ON_A_LINE[key]?.());
});

function onKey(event) {
  const name = nameOf(event);
  const key = SAME_AS[name] ?? name;
  if (!(key in ON_A_LINE || key in ANYWHERE)) return;
  event.preventDefault();
  // A key held down moves, but never labels.
  if (!event.repeat || /^(Shift\+)?[jk]$/.test(key)) press(key);
}

byId("review").addEventListener("click", (event) => {
  const target = event.target.closest(".line, [data-key], [data-label]");
  if (target?.dataset.key) press(target.dataset.key);
  else if (target) press(() => target.isConnected && (target.dataset.label ? choose(target, event.shiftKey) : screen.focus(target)));
});

byId("find-entry").addEventListener("keydown", (event) => {
  if (event.key === "Enter") document.querySelector("#entry-list a")?.click();
  if (event.key === "Escape") byId("lines")?.focus();
});

addEventListener("popstate", () => press(() => load(location.href)));

history.replaceState(null, "", byId("screen").dataset.url);
screen.start();
press(async () => (await outbox.resume()) && reload());
listen(onKey);
