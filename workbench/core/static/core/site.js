// A form with data-confirm asks first. One that uploads says so, since a large file takes a while.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) return event.preventDefault();
  if (form.enctype === "multipart/form-data") form.querySelector("[data-uploading]")?.removeAttribute("hidden");
});

document.addEventListener("change", (event) => {
  if (event.target.form?.hasAttribute("data-submit-on-change")) event.target.form.requestSubmit();
});

document.addEventListener("change", ({ target }) => {
  if (!target.dataset.tooLarge) return;
  const bytes = [...target.files].reduce((sum, file) => sum + file.size, 0);
  target.setCustomValidity(bytes > Number(target.dataset.limit) ? target.dataset.tooLarge : "");
  if (bytes) target.reportValidity();
});

document.addEventListener("click", async ({ target }) => {
  const field = document.getElementById(target.dataset.copy);
  if (!field) return;
  // Over plain HTTP there is no clipboard to write to, so the text is also left selected.
  field.select();
  const copied = await navigator.clipboard?.writeText(field.value).then(() => true, () => false);
  target.textContent = copied ? "Copied" : "Press Ctrl+C";
});
