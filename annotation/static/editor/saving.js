// Saves an edit in the background, and redraws its sentence as the server then has it.

import { Outbox } from "../annotation/outbox.js";
import { text } from "./text.js";

const { base, owner, layer } = document.getElementById("review").dataset;
export const outbox = new Outbox(owner);
const latest = new Map(); // each sentence's last edit

export function save(kind, body, key = text.key) {
  const sent = outbox.send(`${base}${key}/${kind}/`, { ...body, layer });
  latest.set(key, sent);
  sent.then((answer) => {
    if (!answer) return dispatchEvent(new Event("discarded"));
    // An earlier answer would wipe out what is already drawn of the later edits.
    if (latest.get(key) === sent) text.redraw(key, answer.html);
    text.say(answer.message);
    document.getElementById("unsettled")?.replaceChildren(answer.unsettled);
  });
}
