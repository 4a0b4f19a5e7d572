// The editor's keys and mouse for entities. An edit is drawn at once, so later keys need not wait for it.

import { fill } from "../editor/forms.js";
import { outbox, save } from "../editor/saving.js";
import { marksOf, positionsOf, text, towards, wordsOf } from "../editor/text.js";
import { reviewMentions, reviewSuggested } from "./mentions.js";

const byId = (id) => document.getElementById(id);
const range = (start, end) => Array.from({ length: end - start }, (_, offset) => start + offset);
const spanOf = (positions) => ({ start: positions[0], end: positions.at(-1) + 1 });
const typeOf = (digit) => (digit === "0" ? "O" : document.querySelector(`#types [data-digit="${digit}"]`)?.dataset.type);
const hueOf = (type) => [...byId("type-names").options].find((option) => option.value === type)?.dataset.hue;
const waiting = () => marksOf(text.sentence).filter((mark) => mark.dataset.style === "open");
const inHand = () => (text.selected.size ? undefined : text.mark);

function erase(mark) {
  for (const stroke of text.sentence.querySelectorAll(`[data-mark="${mark.dataset.occurrence}"]`)) stroke.remove();
  mark.remove();
}

function draw({ start, end }, type) {
  const [key, positions, style] = [`${start}-${end}`, range(start, end), type === "O" ? "literal" : "entity"];
  const replaced = (mark) => mark.dataset.occurrence === key || (type !== "O" && positionsOf(mark).some((at) => positions.includes(at)));
  marksOf(text.sentence).filter(replaced).forEach(erase);
  const mark = document.createElement("template");
  Object.assign(mark.dataset, { occurrence: key, positions: positions.join("."), style, type: type === "O" ? "" : type, own: "" });
  text.sentence.insertBefore(mark, marksOf(text.sentence).find((other) => positionsOf(other)[0] > start) ?? null);
  for (const position of positions) {
    const stroke = wordsOf(text.sentence)[position].appendChild(document.createElement("i"));
    stroke.className = `${style} hue-${hueOf(type)} ${position === start ? "opens" : ""} ${position === end - 1 ? "closes" : ""}`;
    stroke.dataset.mark = key;
    if (position === start) stroke.appendChild(document.createElement("b")).textContent = mark.dataset.type;
  }
  return key;
}

function give(type, span = spanOf(text.positions)) {
  if (!text.word) return;
  if (!type) return text.say("No type has this key.");
  const key = draw(span, type);
  save("entities", { ...span, type });
  text.selected.clear();
  text.moveTo(text.sentence, Math.max(span.start, Math.min(text.position, span.end - 1)), key);
}

async function giveByName() {
  const fields = await fill("type-dialog", { type: "" });
  if (fields) hueOf(fields.type) ? give(fields.type) : text.say(`“${fields.type}” is not one of the project's types.`);
}

function accept() {
  const type = inHand()?.dataset.type;
  return type ? give(type) : text.say("There is nothing to accept here. Press a type's number.");
}

function acceptAll(complete) {
  const entities = waiting().map((mark) => ({ ...spanOf(positionsOf(mark)), type: mark.dataset.type }));
  if (!entities.length && !complete) return text.say("Nothing is suggested in this sentence.");
  for (const entity of entities) draw(entity, entity.type);
  if (complete) text.sentence.dataset.complete = "mine";
  save("accept", { entities, complete });
  text.paint();
}

function moveEdge(edge, by) {
  const mark = inHand();
  if (!mark?.dataset.type) return text.say("No entity is underlined here.");
  const span = spanOf(positionsOf(mark));
  span[edge] += by;
  const fits = span.start >= 0 && span.start < span.end && span.end <= wordsOf(text.sentence).length;
  return fits ? give(mark.dataset.type, span) : text.say("The edge cannot move that way.");
}

// What a withdrawal uncovers is known only to the server.
function withdraw() {
  if (inHand()?.dataset.own === undefined) return text.say("You have given no answer here.");
  save("entities", { ...spanOf(text.positions), type: "" });
  return outbox.drained();
}

function selectTo(position) {
  const { start, end } = spanOf(text.selected.size ? text.positions : [text.position]);
  const anchor = text.position === start ? end - 1 : text.position === end - 1 ? start : text.position;
  text.moveTo(text.sentence, position);
  text.selected = new Set(text.word ? range(Math.min(anchor, text.position), Math.max(anchor, text.position) + 1) : []);
  text.paint();
}

function followMouse(press) {
  let dragged = null; // the key of the sentence in which the button went down
  const place = ({ target }) => {
    const [word, sentence] = [target.closest(".w"), target.closest(".sentence")];
    return word && { key: sentence.dataset.sentence, position: wordsOf(sentence).indexOf(word) };
  };
  byId("text").addEventListener("pointerdown", (event) => {
    const at = event.button === 0 && place(event);
    dragged = at?.key;
    if (!at) return;
    press(() => {
      if (event.shiftKey && at.key === text.key) return selectTo(at.position);
      text.selected.clear();
      if (text.find(at.key)) text.moveTo(text.find(at.key), at.position, event.target.closest("[data-mark]")?.dataset.mark);
    });
  });
  byId("text").addEventListener("pointerover", (event) => {
    const at = event.buttons === 1 && place(event);
    if (at && at.key === dragged) press(() => at.key === text.key && at.position !== text.position && selectTo(at.position));
  });
  byId("types").addEventListener("click", ({ target }) => {
    const type = target.closest("[data-type]")?.dataset.type;
    if (type) press(() => give(type));
  });
}

export function entityLayer({ press, goTo, reload }) {
  followMouse(press);
  const mentions = (type = inHand()?.dataset.type) => reviewMentions({ sentence: text.key, ...spanOf(text.positions), type }, reload);
  const dialogs = { m: giveByName, s: mentions, q: () => reviewSuggested(reload) };
  const keys = {
    a: accept,
    "Shift+a": () => acceptAll(false),
    async Enter() {
      acceptAll(true);
      const { key } = text;
      await goTo(text.number + 1);
      if (text.key !== key && waiting().length) text.moveTo(text.sentence, positionsOf(waiting()[0])[0]);
    },
    e: () => moveEdge("end", +1),
    "Shift+e": () => moveEdge("end", -1),
    f: () => moveEdge("start", -1),
    "Shift+f": () => moveEdge("start", +1),
    x: withdraw,
    "Shift+h": () => selectTo(text.position + towards(-1)),
    "Shift+l": () => selectTo(text.position + towards(+1)),
  };
  for (const digit of "0123456789") {
    keys[digit] = () => give(typeOf(digit));
    dialogs[`Shift+${digit}`] = () => mentions(typeOf(digit));
  }
  return { keys, dialogs };
}
