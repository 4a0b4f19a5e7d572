// Turns key presses into commands that run strictly in order. A command that waits, for the next
// screen or for a dialog, holds back the keys typed after it, so none lands on a line not yet drawn.

export function keyQueue(handle) {
  const queue = [];
  let running = false;
  return async function push(key) {
    // While the server is away the next lines may be minutes off, so nobody is typing ahead for them.
    const stalled = running && typeof key === "string" && document.body.classList.contains("unsaved");
    if (stalled) return document.getElementById("failure-keys").removeAttribute("hidden");
    queue.push(key);
    if (running) return;
    running = true;
    try {
      while (queue.length) {
        const next = queue.shift();
        const waiting = typeof next === "function" ? next() : handle(next);
        if (waiting) await waiting;
      }
    } finally {
      running = false;
    }
  };
}

// Calls `handle` for each key press, beginning with those that early.js has kept.
export function listen(handle) {
  const early = window.earlyKeys ?? [];
  window.earlyKeys = null;
  document.addEventListener("keydown", handle);
  early.forEach(handle);
}

// The key's name: "j", "Enter", "3" or "Shift+3". Digits go by position, which suits any layout.
export function nameOf(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return null;
  if (event.target.matches("input, select, textarea")) return null;
  if (event.key === "Enter" && event.target.matches("a, button, summary")) return null;
  const digit = event.code.match(/^(?:Digit|Numpad)(\d)$/)?.[1];
  // On a layout without Latin letters, letters go by position too.
  const letter = /^[\x20-\x7e]|^.{2,}/.test(event.key) ? event.key : event.code.replace("Key", "");
  const name = digit ?? (/^[a-z]$/i.test(letter) ? letter.toLowerCase() : letter);
  return event.shiftKey && /^[a-z0-9]$|^Arrow|^Enter|^Tab/.test(name) ? `Shift+${name}` : name;
}

// Shows a dialog. Resolves with its fields, or with null if it is cancelled.
export function ask(id) {
  const dialog = document.getElementById(id);
  const form = dialog.querySelector("form");
  form.reset();
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(dialog.returnValue === "ok" ? Object.fromEntries(new FormData(form)) : null);
  });
}

export function showTree(html) {
  const drawing = document.getElementById("whole-tree");
  drawing.innerHTML = html;
  const closed = ask("tree-dialog");
  drawing.querySelector(".word.marked")?.scrollIntoView({ inline: "center", block: "nearest" });
  return closed;
}
