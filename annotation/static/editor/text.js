// The passage as drawn: the cursor, the selected words, the expression in hand and the detail pane.
// The cursor is a sentence's key and a position, so that it outlives the redrawing of its sentence.

const byId = (id) => document.getElementById(id);
const { base, layer } = byId("review").dataset;

export const positionsOf = (mark) => mark.dataset.positions.split(".").map(Number);
export const marksOf = (sentence) => [...sentence.querySelectorAll("template")];
export const formOf = (word) => word?.firstChild.dataset.form ?? word?.firstChild.textContent;
export const wordsOf = (sentence) => [...sentence.querySelectorAll(".w")];

// Left and right are as they are on the screen, whichever way the text runs.
export const towards = (side) => (text.sentence.querySelector("p[dir=rtl]") ? -side : side);

export const text = {
  key: null,
  position: 0,
  selected: new Set(),
  preferred: null, // which of the expressions under the cursor was moved to
  sentences: () => [...byId("passage").children],
  find: (key) => document.querySelector(`[data-sentence="${key}"]`),

  get sentence() {
    return this.find(this.key);
  },

  get word() {
    return wordsOf(this.sentence)[this.position];
  },

  get number() {
    return byId("passage").start + this.sentences().indexOf(this.sentence);
  },

  get mark() {
    const here = marksOf(this.sentence).filter((mark) => positionsOf(mark).includes(this.position));
    const preferred = here.find((mark) => mark.dataset.occurrence === this.preferred);
    return preferred ?? here.find((mark) => mark.dataset.style !== "literal") ?? here[0];
  },

  // The words that a command is about.
  get positions() {
    if (this.selected.size) return [...this.selected].sort((a, b) => a - b);
    return this.mark ? positionsOf(this.mark) : [this.position];
  },

  url: (query) => `${base}?${new URLSearchParams(layer === "mwe" ? query : { ...query, layer })}`,

  start(position = 0) {
    const { at, total, corpus } = byId("passage").dataset;
    byId("total").textContent = Number(total).toLocaleString("en");
    document.querySelector(".toolbar [name=corpus]").value = corpus;
    this.moveTo(this.find(at), position);
  },

  moveTo(sentence, position = 0, preferred = null) {
    if (sentence.dataset.sentence !== this.key) this.selected.clear();
    const last = wordsOf(sentence).length - 1;
    Object.assign(this, { key: sentence.dataset.sentence, position: Math.max(0, Math.min(position, last)), preferred });
    this.paint();
    sentence.scrollIntoView({ block: "nearest" });
    this.word?.scrollIntoView({ block: "nearest" });
    byId("text").focus({ preventScroll: true });
  },

  redraw(key, html) {
    if (this.find(key)) this.find(key).outerHTML = html;
    this.paint();
  },

  paint() {
    const { sentence, word, mark } = this;
    for (const element of document.querySelectorAll("#text .current")) element.classList.remove("current");
    for (const element of document.querySelectorAll("#text [aria-selected]")) element.removeAttribute("aria-selected");
    const strokes = sentence.querySelectorAll(`[data-mark="${mark?.dataset.occurrence}"]`);
    for (const element of [sentence, word, ...strokes]) element?.classList.add("current");
    for (const position of this.selected) wordsOf(sentence)[position].setAttribute("aria-selected", "true");
    byId("text").setAttribute("aria-activedescendant", word?.id ?? "");
    byId("bar").replaceChildren(((!this.selected.size && mark) || byId("plain-bar")).content.cloneNode(true));
    if (document.activeElement !== byId("number")) byId("number").value = this.number;
    byId("at").value = this.key;
    // A burst of keys asks only for the word that it ends on.
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.rest(), 40);
  },

  async rest() {
    history.replaceState(null, "", this.url({ at: this.key, word: this.position }));
    const { timer } = this;
    const html = await this.fetchDetail();
    if (timer === this.timer) byId("detail").innerHTML = html;
  },

  async fetchDetail(more = "") {
    const url = `${base}${this.key}/word/?layer=${layer}&word=${this.position}&words=${this.positions.join(".")}${more}`;
    const response = await fetch(url).catch(() => null);
    return response?.ok && !response.redirected ? response.text() : "";
  },

  say(message) {
    byId("message").textContent = message;
  },
};
