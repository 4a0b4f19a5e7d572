// Modules run only after the page is drawn. This script runs before, and keeps the keys pressed in
// between for `listen` in keys.js. One pressed before any line shows was meant for none of them.
window.earlyKeys = [];
document.addEventListener("keydown", (event) => document.querySelector(".line") && window.earlyKeys?.push(event));
