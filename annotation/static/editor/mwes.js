// The keys of the MWE layer.

import { fill } from "./forms.js";
import { outbox, save } from "./saving.js";
import { formOf, marksOf, text, wordsOf } from "./text.js";

const BETWEEN_UNSPACED = /(?<=[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}]) (?=[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}])/gu;

async function mark() {
  const { positions, sentence } = text;
  const known = marksOf(sentence).find((mark) => mark.dataset.positions === positions.join("."));
  const spelling = positions.map((position) => formOf(wordsOf(sentence)[position])).join(" ");
  const headword = known?.dataset.headword ?? spelling.toLowerCase().replace(BETWEEN_UNSPACED, "");
  const fields = await fill("mark-dialog", { category: "", headword });
  if (!fields) return;
  // Left as it was offered, the headword is the server's to choose: it knows the lemmas.
  const offered = !known && fields.headword === headword && headword === spelling.toLowerCase();
  save("mwes", { positions, ...fields, ...(offered && { headword: "" }) });
  text.selected.clear();
  text.moveTo(text.sentence, positions.at(-1));
}

// An expression that was only just marked is drawn once it is saved.
async function withMark(act) {
  await outbox.drained();
  return text.mark ? act(text.mark) : text.say("No expression is underlined here. Select words and press m.");
}

export const label = (value) => withMark((mark) => save("labels", { occurrence: mark.dataset.occurrence, value }));

function choose(mark, digit) {
  const button = mark.content.querySelector(`[data-digit="${digit}"]`);
  return button ? label(button.dataset.label) : text.say("This entry has no such reading. Press m to add one.");
}

export const DIALOGS = { m: mark };
export const KEYS = { x: () => label("") };
for (const digit of "0123456789") KEYS[digit] = () => withMark((mark) => choose(mark, digit));
