// The editor's keys for moving, selecting, completing and undoing. Each layer adds its own.

import { ask, keyQueue, nameOf, showTree } from "../annotation/keys.js";
import { insist, request } from "../annotation/outbox.js";
import { entityLayer } from "../entities/entities.js";
import * as bundles from "../morphology/bundles.js";
import { typedAhead } from "./forms.js";
import * as mwes from "./mwes.js";
import { outbox, save } from "./saving.js";
import * as tags from "./tags.js";
import { marksOf, positionsOf, text, towards, wordsOf } from "./text.js";

const byId = (id) => document.getElementById(id);
const { base, layer, undo: undoUrl } = byId("review").dataset;
const wordIn = (url) => Number(new URL(url, location).searchParams.get("word")) || 0;

async function load(url, { position = wordIn(url), push = true } = {}) {
  await outbox.drained();
  const answer = await insist(() => request(url));
  if (!answer?.html) return text.say(answer?.message ?? "");
  if (push) history.pushState(null, "", location.href);
  byId("text").innerHTML = answer.html;
  text.start(position);
}

const reload = () => load(text.url({ at: text.key, word: text.position }), { push: false });

function goTo(number, position = 0) {
  const { start, dataset } = byId("passage");
  const wanted = Math.max(1, Math.min(number, dataset.total));
  if (wanted === text.number) return wanted === number ? undefined : text.say(`This is the ${number < 1 ? "start" : "end"} of the corpus.`);
  const sentence = text.sentences()[wanted - start];
  return sentence ? text.moveTo(sentence, position) : load(text.url({ corpus: dataset.corpus, number: wanted }), { position });
}

function step(by) {
  const position = text.position + by;
  if (wordsOf(text.sentence)[position]) return text.moveTo(text.sentence, position);
  // Moving off the sentence would drop the selection.
  return text.selected.size ? text.paint() : goTo(text.number + by, by > 0 ? 0 : Infinity);
}

function moveToMark(step) {
  const all = text.sentences().flatMap(marksOf);
  const order = (sentence, position) => text.sentences().indexOf(sentence) * 1e6 + position;
  const beyond = (mark) => step * (order(mark.parentElement, positionsOf(mark)[0]) - order(text.sentence, text.position)) > 0;
  const next = text.mark ? all[all.indexOf(text.mark) + step] : step > 0 ? all.find(beyond) : all.findLast(beyond);
  if (!next) return text.say("There are no more in this passage.");
  text.moveTo(next.parentElement, positionsOf(next)[0], next.dataset.occurrence);
}

function toggle() {
  if (text.word && !text.selected.delete(text.position)) text.selected.add(text.position);
  text.paint();
}

function extend(by) {
  if (!text.word) return;
  text.selected.add(text.position);
  step(by);
  text.selected.add(text.position);
  text.paint();
}

function select() {
  toggle();
  text.moveTo(text.sentence, text.position + 1);
}

function complete() {
  save("complete", { complete: true });
  return goTo(text.number + 1);
}

async function jump(next) {
  await load(text.url({ at: text.key, next }));
  const waiting = wordsOf(text.sentence).findIndex((word) => word.matches("[data-unsettled], :has(.disputed)"));
  if (next === "unsettled" && waiting >= 0) text.moveTo(text.sentence, waiting);
}

async function undo() {
  const answer = await outbox.send(undoUrl, {});
  if (!answer) return;
  const place = new URL(answer.place || location.href, location);
  if (place.pathname !== base || (place.searchParams.get("layer") ?? "mwe") !== layer) return location.assign(place);
  await load(place, { push: false });
  text.say(answer.message);
}

const MOVES = {
  h: () => step(towards(-1)),
  l: () => step(towards(+1)),
  "Shift+h": () => extend(towards(-1)),
  "Shift+l": () => extend(towards(+1)),
  j: () => goTo(text.number + 1),
  k: () => goTo(text.number - 1),
  Home: () => text.moveTo(text.sentence, 0),
  End: () => text.moveTo(text.sentence, Infinity),
  PageDown: () => goTo(byId("passage").start + text.sentences().length),
  PageUp: () => goTo(byId("passage").start - 1),
};
const press = keyQueue((key) => {
  text.say("");
  return KEYS[key]();
});

const entities = layer === "entities" && entityLayer({ press, goTo, reload });
const DIALOGS = entities ? entities.dialogs : { ...mwes.DIALOGS, ...tags.DIALOGS };
const KEYS = {
  ...MOVES,
  ...DIALOGS,
  ...(entities ? entities.keys : mwes.KEYS),
  ...(layer === "tags" && bundles.keys(load)),
  w: () => moveToMark(+1),
  b: () => moveToMark(-1),
  " ": select,
  Escape: () => text.selected.clear() ?? text.paint(),
  c: complete,
  o: () => (text.sentence.dataset.complete === "mine" ? save("complete", { complete: false }) : text.say("You have not marked this sentence complete.")),
  n: () => jump("open"),
  d: () => jump("unsettled"),
  g: () => byId("number").select(),
  t: async () => showTree(await text.fetchDetail("&whole")),
  u: undo,
  "?": () => ask("keys-dialog"),
};
const ARROWS = { ArrowLeft: "h", ArrowRight: "l", ArrowDown: "j", ArrowUp: "k" };
const SAME_AS = { ...ARROWS, "Shift+ArrowLeft": "Shift+h", "Shift+ArrowRight": "Shift+l", Enter: entities ? "Enter" : "m", Delete: "0", Backspace: "x" };

function onKey(typed) {
  if (typedAhead.keys) return typedAhead.keys.push(typed);
  const key = SAME_AS[typed.name] ?? typed.name;
  if (!(key in KEYS) || (typed.repeat && !(key in MOVES))) return key in KEYS;
  // While a save is failing, the queue refuses keys, and so nothing is typed ahead.
  if (!(key in DIALOGS) || document.body.classList.contains("unsaved")) return press(key);
  typedAhead.keys = [];
  return press(DIALOGS[key]);
}
typedAhead.replay = onKey;

document.addEventListener("keydown", (event) => {
  const name = nameOf(event);
  if (name === null || (name === " " && event.target.matches("button, summary"))) return;
  if (onKey({ name, key: event.key, repeat: event.repeat })) event.preventDefault();
});

byId("review").addEventListener("click", (event) => {
  const button = event.target.closest("[data-key], [data-label]");
  if (button?.dataset.key) return onKey({ name: button.dataset.key, key: "" });
  if (button) return press(() => mwes.label(button.dataset.label));
  // That layer follows the pointer itself, and a drag ends in a click.
  if (entities && event.target.closest(".sentence p")) return;
  const sentence = event.target.closest(".sentence");
  const position = sentence && wordsOf(sentence).indexOf(event.target.closest(".w"));
  press(() => {
    if (!sentence?.isConnected) return;
    text.say("");
    text.moveTo(sentence, position, event.target.closest("[data-mark]")?.dataset.mark);
    if (event.shiftKey || event.ctrlKey || event.metaKey) toggle();
  });
});

byId("go").addEventListener("submit", (event) => {
  event.preventDefault();
  const number = byId("number").valueAsNumber;
  byId("text").focus();
  press(() => goTo(number));
});

addEventListener("popstate", () => {
  const url = location.href;
  press(() => load(url, { push: false }));
});

addEventListener("discarded", () => press(reload));

text.start(wordIn(location.href));
press(async () => (await outbox.resume()) && reload());
