// The dialog in which the mentions of one string are reviewed together.

import { ask } from "../annotation/keys.js";
import { insist, request } from "../annotation/outbox.js";
import { typedAhead } from "../editor/forms.js";
import { outbox, save } from "../editor/saving.js";
import { text } from "../editor/text.js";

const byId = (id) => document.getElementById(id);
const { base } = byId("review").dataset;
const boxes = () => [...document.querySelectorAll("#mentions input")];
const ticked = () => boxes().filter((box) => box.checked);
const chosen = () => document.querySelector("#mention-types :checked")?.value;
let shown = null; // the mention that the dialog is about

function count() {
  const [{ length }, type] = [ticked(), chosen()];
  const mentions = `${length} mention${length === 1 ? "" : "s"}`;
  const textContent = !type ? "Choose a type" : type === "O" ? `Mark ${mentions} as no entity` : `Mark ${mentions} as ${type}`;
  Object.assign(byId("mark-mentions"), { disabled: !length || !type, textContent });
}

async function fetchLines(page) {
  const answer = await insist(() => request(`${base}${shown.sentence}/same/?start=${shown.start}&end=${shown.end}&page=${page}`));
  byId("mentions").innerHTML = answer?.html ?? "";
  return Boolean(answer);
}

function offer() {
  count();
  boxes()[0]?.focus();
}

const turn = (by) => fetchLines(Number(byId("mention-lines").dataset.page) + by).then(offer);

// Resolves with whether the reader went on, by marking or skipping, and did not close it.
async function review(mention) {
  shown = mention;
  await outbox.drained();
  const fetched = await fetchLines(1);
  // Keys typed before the lines were drawn must not answer for them.
  typedAhead.keys = null;
  if (!fetched) return false;
  const closed = ask("mentions-dialog");
  for (const radio of document.querySelectorAll("#mention-types input")) radio.checked = radio.value === mention.type;
  offer();
  const fields = await closed;
  const mentions = ticked().map(({ dataset }) => ({ sentence: dataset.key, start: dataset.start }));
  if (fields) save("mentions", { start: mention.start, end: mention.end, type: fields.type, mentions }, mention.sentence);
  return Boolean(byId("mentions-dialog").returnValue);
}

export async function reviewMentions(mention, reload) {
  byId("skip-string").hidden = true;
  if (!text.word) return void (typedAhead.keys = null);
  if (!(await review(mention))) return;
  text.selected.clear();
  await reload();
}

export async function reviewSuggested(reload) {
  byId("skip-string").hidden = false;
  let next = { cursor: "" };
  do {
    typedAhead.keys = [];
    await outbox.drained();
    next = await insist(() => request(`${base}${text.key}/suggested/?after=${encodeURIComponent(next.cursor)}`));
  } while (next?.cursor && (await review(next)));
  typedAhead.keys = null;
  await reload();
  if (!next?.cursor) text.say("No further suggestion waits for you in this language. A ner model makes them.");
}

function tickAll() {
  const free = boxes().filter((box) => box.dataset.status !== "inside");
  const checked = !free.every((box) => box.checked);
  for (const box of checked ? free : boxes()) box.checked = checked;
}

const move = (by) => boxes()[boxes().indexOf(document.activeElement) + by]?.focus();
const KEYS = {
  KeyJ: () => move(+1),
  KeyK: () => move(-1),
  ArrowDown: () => move(+1),
  ArrowUp: () => move(-1),
  KeyA: tickAll,
  KeyQ: () => byId("skip-string").hidden || byId("skip-string").click(),
  PageDown: () => turn(+1),
  PageUp: () => turn(-1),
};

function onKey(event) {
  if (event.key === "Enter" && event.repeat) return event.preventDefault();
  const digit = event.code.match(/^(?:Digit|Numpad)(\d)$/)?.[1];
  const radio = document.querySelector(`#mention-types [data-digit="${digit}"]`);
  const act = radio ? () => (radio.checked = true) : (KEYS[`Key${event.key.toUpperCase()}`] ?? KEYS[event.code]);
  if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  act();
  count();
}

byId("mentions-dialog")?.addEventListener("keydown", onKey);
byId("mentions-dialog")?.addEventListener("change", count);
byId("mentions")?.addEventListener("click", ({ target }) => target.dataset.turn && turn(Number(target.dataset.turn)));
